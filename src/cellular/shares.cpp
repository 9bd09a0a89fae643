#include "shares.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <utility>

#include "tile.hpp"

namespace meniscus::cellular {
namespace {

constexpr int widest_panel = 1024;

/// A cut between panels is coarse. It is taken if it is no more than this much worse than one between rows.
constexpr double tolerated_excess = 1.05;

/// The ranks [first, last), and the panels and rows that they share.
struct Branch {
  int first;
  int last;
  std::array<Span, 2> extent;

  int length(int axis) const { return std::max(extent[axis].end - extent[axis].begin, 0); }
  int middle() const { return (first + last) / 2; }
};

/// Where to part a profile of work between the two halves of a branch's ranks.
struct Cut {
  int place = 0;
  std::array<double, 2> work = {0.0, 0.0};
  double heaviest = 0.0;  ///< for a rank

  Cut(std::span<const double> profile, const Branch& branch) {
    const double whole = std::accumulate(profile.begin(), profile.end(), 0.0);
    const auto load = [&](double before) {
      return std::max(before / (branch.middle() - branch.first), (whole - before) / (branch.last - branch.middle()));
    };
    double before = 0.0;
    for (int k = 0; k < std::ssize(profile); ++k) {
      before += profile[k];
      if (load(before) >= load(work[0])) continue;
      place = k + 1;
      work[0] = before;
    }
    work[1] = whole - work[0];
    heaviest = load(work[0]);
  }
};

/// For each branch, the work in each of its panels and then in each of its rows.
std::vector<double> profiles_of(const std::vector<Branch>& branches, const std::array<Span, 2>& known, const Work& work,
                                const Communicator& ranks) {
  std::vector<double> profiles;
  for (const Branch& branch : branches) {
    const std::size_t first = profiles.size();
    profiles.resize(first + branch.length(0) + branch.length(1));
    const Span panels = branch.extent[0] & known[0];
    const Span rows = branch.extent[1] & known[1];
    for (int panel = panels.begin; panel < panels.end; ++panel) {
      for (int j = rows.begin; j < rows.end; ++j) {
        const double line = work(panel, j);
        profiles[first + panel - branch.extent[0].begin] += line;
        profiles[first + branch.length(0) + j - branch.extent[1].begin] += line;
      }
    }
  }
  ranks.sum_each(profiles);
  return profiles;
}

CellRange cells_of(const Branch& branch, const Panels& panels) {
  const CellRange cells{{panels[branch.extent[0].begin].begin, branch.extent[1].begin},
                        {panels[branch.extent[0].end].begin, branch.extent[1].end}};
  return is_empty(cells) ? CellRange() : cells;
}

}  // namespace

Panels::Panels(int columns) : columns_(columns) {
  const int count = (columns + widest_panel - 1) / widest_panel;
  width_ = Span{0, (columns + count - 1) / count}.aligned().end;
}

// All the branches at one depth share a reduction.
Sharing share_work(const Panels& panels, int rows, const CellRange& known, const Work& work,
                   const Communicator& ranks) {
  const Branch root{0, ranks.size(), {Span{0, panels.count()}, Span{0, rows}}};
  Sharing sharing{std::vector(ranks.size(), cells_of(root, panels))};
  for (std::vector<Branch> branches(ranks.size() > 1 ? 1 : 0, root); !branches.empty();) {
    const std::vector<double> profiles =
        profiles_of(branches, {panels.over(columns_of(known)), rows_of(known)}, work, ranks);
    std::span<const double> rest = profiles;
    for (const Branch& branch : std::exchange(branches, {})) {
      const std::array cuts = {Cut(rest.first(branch.length(0)), branch),
                               Cut(rest.subspan(branch.length(0), branch.length(1)), branch)};
      rest = rest.subspan(branch.length(0) + branch.length(1));
      const bool is_wide = branch.length(0) * std::int64_t{panels.width()} > branch.length(1);
      const int axis = is_wide && cuts[0].heaviest <= tolerated_excess * cuts[1].heaviest ? 0 : 1;
      std::array halves = {branch, branch};
      halves[0].last = halves[1].first = branch.middle();
      halves[0].extent[axis].end = halves[1].extent[axis].begin = branch.extent[axis].begin + cuts[axis].place;
      for (const int side : {0, 1}) {
        if (halves[side].last - halves[side].first > 1) {
          branches.push_back(halves[side]);
        } else {
          sharing.shares[halves[side].first] = cells_of(halves[side], panels);
          sharing.heaviest = std::max(sharing.heaviest, cuts[axis].work[side]);
        }
      }
    }
  }
  return sharing;
}

std::vector<CellRange> even_shares(const Panels& panels, int rows, const Communicator& ranks) {
  const auto start_of = [&](int rank) { return static_cast<int>(std::int64_t{rows} * rank / ranks.size()); };
  const CellRange known{{0, start_of(ranks.rank())}, {panels[panels.count()].begin, start_of(ranks.rank() + 1)}};
  const auto cells = [&](int panel, int) { return panels[panel].end - panels[panel].begin; };
  return share_work(panels, rows, known, cells, ranks).shares;
}

}  // namespace meniscus::cellular
