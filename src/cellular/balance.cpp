#include "balance.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace meniscus::cellular {
namespace {

constexpr double tolerated_imbalance = 1.1;
/// No rank holds more than this many times an even share of the rows, however dry they are.
constexpr int most_shares = 4;

std::int64_t total(const std::vector<std::int64_t>& values) {
  return std::accumulate(values.begin(), values.end(), std::int64_t{0});
}

/// The cells that a sweep visits in each of the strip's rows.
std::vector<std::int64_t> swept_cells(const Strip& strip, WetBlocks& wet) {
  std::vector<std::int64_t> cells(strip.end() - strip.begin());
  for (int j = strip.begin(); j < strip.end(); ++j) {
    for (const Span span : wet.spans_near(j)) cells[j - strip.begin()] += span.end - span.begin;
  }
  return cells;
}

}  // namespace

std::optional<std::vector<int>> better_shares(const Strip& strip, WetBlocks& wet) {
  const Communicator& ranks = strip.ranks();
  if (ranks.size() == 1) return std::nullopt;
  std::vector<std::int64_t> loads = swept_cells(strip, wet);
  const std::int64_t work = ranks.sum(total(loads));
  const std::int64_t upkeep = work / (most_shares - 1) / strip.rows() + 1;  // of a row, for its memory
  for (std::int64_t& load : loads) load += upkeep;
  const double share = static_cast<double>(work + upkeep * strip.rows()) / ranks.size();

  // A row cannot be split, so one too many is no imbalance.
  const std::int64_t all_but_one = loads.empty() ? 0 : total(loads) - std::ranges::max(loads);
  if (!ranks.any(static_cast<double>(all_but_one) > tolerated_imbalance * share)) return std::nullopt;

  std::vector<double> rows(ranks.size());
  std::int64_t before = ranks.offset(total(loads));
  for (const std::int64_t load : loads) {
    const std::int64_t middle = before + load / 2;
    ++rows[std::min(static_cast<int>(static_cast<double>(middle) / share), ranks.size() - 1)];
    before += load;
  }
  ranks.sum_each(rows);
  return std::vector<int>(rows.begin(), rows.end());
}

}  // namespace meniscus::cellular
