#include "meniscus/parallel/partition.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numeric>
#include <utility>

#include "meniscus/core/error.hpp"

namespace meniscus {

Column Lattice::column(const Vec3& point) const {
  const auto along = [&](int axis) {
    return static_cast<int>(std::clamp((point[axis] - origin[axis]) / spacing, 0.0, cells[axis] - 1.0));
  };
  return {along(0), along(1)};
}

Partition::Partition(const Communicator& ranks, const Lattice& lattice, std::vector<Load> loads)
    : ranks_(ranks), lattice_(lattice), cuts_(ranks.size() - 1) {
  bisect(root(), loads);
  mine_ = rectangle(ranks.rank());
}

Partition::Partition(const Communicator& ranks, const Lattice& lattice, std::vector<int> cuts)
    : ranks_(ranks), lattice_(lattice), cuts_(std::move(cuts)), mine_(rectangle(ranks.rank())) {}

Partition Partition::from_cuts(const Communicator& ranks, const Lattice& lattice, std::vector<int> cuts) {
  return {ranks, lattice, std::move(cuts)};
}

std::array<Partition::Branch, 2> Partition::halves(const Branch& branch) const {
  Branch low = branch;
  Branch high = branch;
  low.last = high.first = branch.middle();
  low.area.end[branch.axis()] = high.area.begin[branch.axis()] = cuts_[branch.middle() - 1];
  return {low, high};
}

void Partition::bisect(const Branch& branch, std::span<Load> loads) {
  if (branch.is_leaf()) return;
  const int axis = branch.axis();
  const int length = branch.area.width(axis);
  const int breadth = branch.area.width(1 - axis);
  const int low_ranks = branch.middle() - branch.first;
  const int high_ranks = branch.last - branch.middle();
  const int earliest = (low_ranks + breadth - 1) / breadth;
  const int latest = length - (high_ranks + breadth - 1) / breadth;
  if (earliest > latest) {
    throw InputError(fmt::format("a grid of {} by {} columns cannot be split over {} ranks; use fewer ranks",
                                 lattice_.cells[0], lattice_.cells[1], ranks_.size()));
  }

  std::vector<double> before(length + 1, 0.0);  // the load before each possible cut
  for (const Load& load : loads) before[load.column[axis] - branch.area.begin[axis] + 1] += load.weight;
  ranks_.sum_each(before);
  for (int i = 1; i <= length; ++i) before[i] += before[i - 1] + breadth;
  const double share = before.back() * low_ranks / (low_ranks + high_ranks);
  const auto best = std::min_element(before.begin() + earliest, before.begin() + latest + 1,
                                     [&](double a, double b) { return std::abs(a - share) < std::abs(b - share); });
  const int cut = branch.area.begin[axis] + static_cast<int>(best - before.begin());
  cuts_[branch.middle() - 1] = cut;

  const auto high = std::partition(loads.begin(), loads.end(), [&](const Load& l) { return l.column[axis] < cut; });
  bisect(halves(branch)[0], {loads.begin(), high});
  bisect(halves(branch)[1], {high, loads.end()});
}

Rectangle Partition::rectangle(int rank) const {
  Branch branch = root();
  while (!branch.is_leaf()) branch = halves(branch)[rank < branch.middle() ? 0 : 1];
  return branch.area;
}

int Partition::owner(const Column& column) const {
  Branch branch = root();
  while (!branch.is_leaf()) branch = halves(branch)[column[branch.axis()] < cuts_[branch.middle() - 1] ? 0 : 1];
  return branch.first;
}

void Partition::find_owners(const Rectangle& area, const Branch& branch, std::vector<int>& owners) const {
  if ((area & branch.area).empty()) return;
  if (branch.is_leaf()) {
    owners.push_back(branch.first);
    return;
  }
  for (const Branch& half : halves(branch)) find_owners(area, half, owners);
}

}  // namespace meniscus
