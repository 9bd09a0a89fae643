#pragma once

#include <array>
#include <optional>
#include <unordered_map>
#include <vector>

#include "contact.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/particles/particle_set.hpp"
#include "meniscus/sph/boundary_layer.hpp"

namespace meniscus::sph {

/// A point in m, from its position in spacings.
inline Vec3 in_tank(const Domain& domain, const Vec3& position) { return domain.origin + domain.spacing * position; }

/// The nearest place that is clear of the tank's sides.
inline Vec3 within_tank(const Domain& domain, const Vec3& position) {
  const Vec3 lowest = Vec3::Constant(clearance);
  return position.cwiseMax(lowest).cwiseMin(Vec3(domain.cells[0], domain.cells[1], domain.cells[2]) - lowest);
}

/// A heightmap as one rank's particles see it, in spacings. Its exact distance is too slow to find for every particle
/// in every step, so it is kept at the corners of the cells where the liquid has been.
class Ground {
 public:
  struct Place {
    float distance;
    Vec3f normal;
  };

  /// Nothing is known beyond `reach`.
  Ground(const Domain& domain, double reach);

  /// Gets ready for these particles.
  void prepare(const ParticleSet& particles);

  /// Empty if it is out of reach.
  std::optional<Place> nearest(const Vec3& position) const;
  const BoundaryLayer& layer() const { return layer_; }

 private:
  static constexpr int tile_cells = 4;
  static constexpr int tile_nodes = tile_cells + 1;
  using Corner = Eigen::Vector3i;
  /// The places of its nodes; none if it is out of reach.
  using Tile = std::vector<Place>;

  static Corner corner_of(const Vec3& position) { return position.cast<int>() / tile_cells * tile_cells; }
  Id key_of(const Corner& corner) const;
  Tile make_tile(const Corner& corner) const;
  void cover(const Rectangle& columns);

  const Domain& domain_;
  double reach_;
  double ceiling_;  ///< all above this is out of reach
  std::unordered_map<Id, Tile> tiles_;
  Rectangle covered_;  ///< by the layer
  BoundaryLayer layer_;
};

}  // namespace meniscus::sph
