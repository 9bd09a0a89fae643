#include "meniscus/parallel/partition.hpp"

#include <fmt/format.h>

#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

/// How many of the `rows`, each of `breadth` columns, give the lower ranks their share of the load. None if the ranks
/// cannot each have a column.
std::optional<int> share_rows(std::span<const double> rows, int breadth, int low_ranks, int high_ranks) {
  const int earliest = (low_ranks + breadth - 1) / breadth;
  const int latest = static_cast<int>(rows.size()) - (high_ranks + breadth - 1) / breadth;
  if (earliest > latest) return std::nullopt;
  std::vector<double> before(rows.size() + 1, 0.0);  // the load before each possible cut
  std::partial_sum(rows.begin(), rows.end(), before.begin() + 1);
  const double share = before.back() * low_ranks / (low_ranks + high_ranks);
  const auto best = std::min_element(before.begin() + earliest, before.begin() + latest + 1,
                                     [&](double a, double b) { return std::abs(a - share) < std::abs(b - share); });
  return static_cast<int>(best - before.begin());
}

}  // namespace

Column Lattice::column(const Vec3& point) const {
  const auto along = [&](int axis) {
    if (graded) return (*graded)[axis].cell(point[axis]);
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

// All the branches at one depth share a reduction.
void Partition::bisect(const Branch& branch, std::span<Load> loads) {
  struct Task {
    Branch branch;
    std::span<Load> loads;
  };
  std::vector<Task> tasks;
  if (!branch.is_leaf()) tasks.push_back({branch, loads});
  while (!tasks.empty()) {
    std::vector<double> profiles;  // the load in each row across each branch
    for (const auto& [whole, its_loads] : tasks) {
      const int axis = whole.axis();
      const std::size_t first = profiles.size();
      profiles.resize(first + whole.area.width(axis), ranks_.is_root() ? whole.area.width(1 - axis) : 0.0);
      for (const Load& load : its_loads) profiles[first + load.column[axis] - whole.area.begin[axis]] += load.weight;
    }
    ranks_.sum_each(profiles);
    const double* profile = profiles.data();
    for (const Task& task : std::exchange(tasks, {})) {
      const Branch& whole = task.branch;
      const int axis = whole.axis();
      const std::span<const double> rows(profile, whole.area.width(axis));
      profile += rows.size();
      const std::optional<int> low_rows =
          share_rows(rows, whole.area.width(1 - axis), whole.middle() - whole.first, whole.last - whole.middle());
      if (!low_rows) {
        throw InputError(fmt::format("a grid of {} by {} columns cannot be split over {} ranks; use fewer ranks",
                                     lattice_.cells[0], lattice_.cells[1], ranks_.size()));
      }
      const int cut = cuts_[whole.middle() - 1] = whole.area.begin[axis] + *low_rows;
      const auto middle = std::partition(task.loads.begin(), task.loads.end(),
                                         [&](const Load& load) { return load.column[axis] < cut; });
      const auto [low, high] = halves(whole);
      if (!low.is_leaf()) tasks.push_back({low, {task.loads.begin(), middle}});
      if (!high.is_leaf()) tasks.push_back({high, {middle, task.loads.end()}});
    }
  }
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
