#include "balance.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace meniscus::cellular {
namespace {

constexpr double tolerated_imbalance = 1.1;
/// No rank holds more than this many times an even share of the cells, however dry they are.
constexpr int most_shares = 4;

}  // namespace

std::optional<std::vector<CellRange>> Balance::better_shares(const Tile& tile, WetSpans& wet) {
  const Communicator& ranks = tile.ranks();
  if (ranks.size() == 1) return std::nullopt;
  const Span panels = tile.panels().over(tile.columns());
  const Span rows = tile.rows();
  std::vector<double> swept;  // the cells that a sweep visits, in each row of each panel
  for (int panel = panels.begin; panel < panels.end; ++panel) {
    wet.choose_panel(panel);
    for (int j = rows.begin; j < rows.end; ++j) {
      const Span span = wet.span_near(j) & tile.panels()[panel];
      swept.push_back(std::max(span.end - span.begin, 0));
    }
  }
  const double own_swept = std::accumulate(swept.begin(), swept.end(), 0.0);
  const double all_swept = ranks.sum(own_swept);
  const double lines = 1.0 * tile.panels().count() * tile.grid().end[1];
  const double upkeep = std::floor(all_swept / (most_shares - 1) / lines) + 1.0;  // of a panel's row, for its memory
  const double mean = (all_swept + upkeep * lines) / ranks.size();
  const double heaviest = ranks.max(own_swept + upkeep * static_cast<double>(swept.size()));
  attainable_ = std::min(attainable_, heaviest / mean);
  if (heaviest <= tolerated_imbalance * attainable_ * mean) return std::nullopt;

  const auto work = [&](int panel, int j) {
    return upkeep + swept[static_cast<std::size_t>(panel - panels.begin) * (rows.end - rows.begin) + (j - rows.begin)];
  };
  Sharing best = share_work(tile.panels(), tile.grid().end[1], tile.own(), work, ranks);
  attainable_ = std::min(best.heaviest, heaviest) / mean;
  if (best.heaviest >= heaviest) return std::nullopt;
  return std::move(best.shares);
}

}  // namespace meniscus::cellular
