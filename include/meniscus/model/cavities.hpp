#pragma once

#include <array>
#include <memory>
#include <vector>

#include "meniscus/geometry/shape.hpp"

namespace meniscus {

/// The hollows of a solid that no path joins to its outside, in the solid's own frame.
///
/// Lines along z cross the solid on a square lattice. Their stretches of empty space are joined wherever a straight
/// path runs between neighbours, and what stays apart from the outside is sealed. So no wall is too thin, but an
/// opening that is narrower than the lattice may count as closed.
class Cavities {
 public:
  /// The lines are `pitch` apart, or further in a very large solid.
  Cavities(std::shared_ptr<const Shape> shape, double pitch);

  bool is_empty() const { return lines_.empty(); }
  /// A point in a wall goes with the nearer side of it.
  bool contain(const Vec3& point) const;

 private:
  struct Stretch {
    double low;
    double high;
    int index;  ///< among those of all lines
  };

  Vec3 on_line(int i, int j, double z) const;
  std::vector<Stretch> stretches_of(int i, int j, int first_index) const;
  bool is_clear(const Vec3& from, const Vec3& to) const;
  bool are_joined(const Vec3& line, const Vec3& other_line, double low, double high) const;
  /// Fills in `is_sealed_`.
  void find_sealed(int stretches);
  const std::vector<Stretch>& line(int i, int j) const { return lines_[i + counts_[0] * j]; }

  std::shared_ptr<const Shape> shape_;
  double pitch_;
  Bounds bounds_;  ///< whose sides are outside the solid
  std::array<int, 2> counts_ = {0, 0};
  std::vector<std::vector<Stretch>> lines_;
  std::vector<bool> is_sealed_;
};

}  // namespace meniscus
