#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <vector>

#include "meniscus/core/metric.hpp"
#include "meniscus/parallel/columns.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// A box of cells.
struct Lattice {
  Vec3 origin = Vec3::Zero();
  double spacing = 1.0;  ///< the width of cubic cells, or the greatest of graded ones
  Index3 cells = {1, 1, 1};
  std::shared_ptr<const Metric> graded = {};  ///< null for cubes

  /// Coordinates in which the centre of cell (i, j, k) is (i, j, k).
  Vec3 coordinates(const Vec3& point) const {
    return graded ? graded->coordinates(point) : Vec3((point - origin) / spacing - Vec3::Constant(0.5));
  }
  Vec3 point(const Vec3& coordinates) const {
    return graded ? graded->point(coordinates) : Vec3(origin + spacing * (coordinates + Vec3::Constant(0.5)));
  }
  Bounds bounds() const {
    return graded ? graded->bounds() : Bounds(origin, origin + spacing * Vec3(cells[0], cells[1], cells[2]));
  }
  /// That of graded cells, or a new one.
  std::shared_ptr<const Metric> metric() const {
    return graded ? graded : std::make_shared<const Metric>(origin, spacing, cells);
  }
  /// The column that holds a point, or the nearest one.
  Column column(const Vec3& point) const;
};

/// Gives each rank a rectangle of a lattice's columns, by recursive bisection.
class Partition {
 public:
  /// Evens out `loads`, of which each rank passes its own, plus one for every column. Collective.
  /// Throws InputError if there are too few columns for the ranks.
  Partition(const Communicator& ranks, const Lattice& lattice, std::vector<Load> loads = {});
  /// The partition that gave these `cuts()`.
  static Partition from_cuts(const Communicator& ranks, const Lattice& lattice, std::vector<int> cuts);

  const Communicator& ranks() const { return ranks_; }
  const Lattice& lattice() const { return lattice_; }
  /// Where each bisection falls, one fewer than the ranks.
  const std::vector<int>& cuts() const { return cuts_; }

  Rectangle whole() const { return {{0, 0}, {lattice_.cells[0], lattice_.cells[1]}}; }
  const Rectangle& mine() const { return mine_; }
  Rectangle rectangle(int rank) const;
  int owner(const Column& column) const;
  int owner(const Vec3& point) const { return owner(lattice_.column(point)); }
  /// Appends the ranks whose rectangles overlap `area`, in rising order.
  void find_owners(const Rectangle& area, std::vector<int>& owners) const { find_owners(area, root(), owners); }

 private:
  /// The ranks [first, last) and the rectangle that they share.
  struct Branch {
    int first;
    int last;
    Rectangle area;

    bool is_leaf() const { return last - first == 1; }
    int middle() const { return (first + last) / 2; }
    int axis() const { return area.width(1) > area.width(0) ? 1 : 0; }
  };

  Partition(const Communicator& ranks, const Lattice& lattice, std::vector<int> cuts);

  Branch root() const { return {0, ranks_.size(), whole()}; }
  std::array<Branch, 2> halves(const Branch& branch) const;
  void bisect(const Branch& branch, std::span<Load> loads);
  void find_owners(const Rectangle& area, const Branch& branch, std::vector<int>& owners) const;

  Communicator ranks_;
  Lattice lattice_;
  std::vector<int> cuts_;
  Rectangle mine_;
};

}  // namespace meniscus
