#pragma once

#include <array>
#include <optional>
#include <vector>

#include "meniscus/core/vec.hpp"

namespace meniscus::membrane {

/// A flat bit of the liquid's boundary.
struct Tile {
  Vec3 area;  ///< out of the liquid
  Vec3 centre;
};

/// The plane that fits some tiles. The liquid is behind it.
class Facet {
 public:
  void add(const Tile& tile) {
    const double size = tile.area.norm();
    area_ += tile.area;
    weight_ += size;
    moment_ += size * tile.centre;
  }
  const Vec3& area() const { return area_; }
  Vec3 centre() const { return moment_ / weight_; }
  double distance(const Vec3& point) const { return (point - centre()).dot(area_.normalized()); }
  bool is_flat() const { return area_.norm() > 0.93 * weight_; }  // a third of a wire's girth has 0.83

 private:
  Vec3 area_ = Vec3::Zero();
  double weight_ = 0.0;
  Vec3 moment_ = Vec3::Zero();
};

/// The two faces of a sheet.
struct Fold {
  Vec3 across;  ///< from the liquid of the first face to that of the second
  std::array<Facet, 2> faces;

  /// The face that a tile belongs to, unless it is on the rim.
  std::optional<int> face_of(const Vec3& area) const;
  /// The face that a tile belongs to, or else is nearer to.
  int side_of(const Tile& tile) const;
};

/// The sheet that some tiles of a solid form, if they do.
std::optional<Fold> find_fold(const std::vector<Tile>& tiles);

}  // namespace meniscus::membrane
