#pragma once

#include <optional>
#include <vector>

#include "membrane/cut_cells/scraps.hpp"
#include "membrane/thin_walls/fold.hpp"
#include "meniscus/surface/mesh.hpp"

namespace meniscus::membrane {

/// The part of a triangle in one dual cell. Lengths are in units of its sides, from its lowest corner.
struct Shard {
  Shard(int number, const Triangle& whole, const Corners& points, const Scrap& scrap);

  int index;  ///< the triangle's
  Triangle triangle;
  Corners corners;
  const Eigen::Matrix<double, 8, 3>* basis;  ///< the scrap's
  CornerVolumes shares;                      ///< its sums by the dual cell's corners
  Vec3 whole_area;                           ///< the triangle's area vector
  Tile tile;
  int sub_cell = 0;

  bool is_on_body() const { return triangle.solid.is_body(); }
};

/// Liquid that is connected within one dual cell.
struct SubCell {
  CornerVolumes volumes = CornerVolumes::Zero();
  /// Bit 2 axis + (0 or 1) is set if it covers the lower or upper face. This holds for the OpenFaces.
  unsigned faces = 0;
  std::optional<int> twin = {};  ///< a sub-cell that this one joins round the rim of a sheet
};

inline constexpr int most_sub_cells = 4;

/// The faces of a dual cell that no shard crosses, and beyond which there may be liquid; a bit for each, as in SubCell.
struct OpenFaces {
  unsigned wet = 0;     ///< the next dual cell is full
  unsigned unsure = 0;  ///< it has shards of its own
};

/// For a dual cell that has no shards.
inline bool is_full(const CornerVolumes& volumes, const Bounds& box) { return volumes.sum() >= 0.5 * box.volume(); }

/// Sorts the liquid of a dual cell, which has `volumes` in all, into sub-cells, and labels the `shards` with them.
/// `box` is the part of the cell that is in the tank. The sub-cells share the volumes as planes fitted to their walls
/// would. Where a sheet ends within the cell, the liquid on its two sides is a pair of twin sub-cells.
std::vector<SubCell> find_sub_cells(std::vector<Shard>& shards, const CornerVolumes& volumes, const Bounds& box,
                                    const OpenFaces& faces);

}  // namespace meniscus::membrane
