#pragma once

#include <cmath>
#include <vector>

#include "meniscus/surface/mesh.hpp"

namespace meniscus::membrane {

/// Air that liquid and solids enclose. It keeps P V^exponent.
struct Pocket {
  double pressure;        ///< Pa, absolute
  double volume;          ///< that the gas takes up at that pressure
  double earlier_volume;  ///< one step ago
  double room;            ///< the volume that the mesh and the solids leave it, which each step's repair makes the same

  double volume_at(double other_pressure, double exponent) const {
    return volume * std::pow(pressure / other_pressure, 1.0 / exponent);
  }
};

inline constexpr int no_pocket = -1;

/// It is the same on every rank.
struct TrappedAir {
  std::vector<Pocket> pockets;
  std::vector<int> of_sheet;  ///< the pocket that each sheet of the free surface faces, if any

  bool empty() const { return pockets.empty(); }
  int pocket_at(const Vertex& vertex) const {
    return empty() || vertex.sheet == no_sheet ? no_pocket : of_sheet[vertex.sheet];
  }
  /// Of a free triangle. An edit may have given it a corner that has no sheet yet.
  int pocket_at(const Mesh& mesh, const Triangle& triangle) const {
    int pocket = no_pocket;
    for (const int v : triangle.corners) pocket = std::max(pocket, pocket_at(mesh.vertices[v]));
    return pocket;
  }
  /// That of the air at a vertex, above the `ambient` one.
  double pressure_at(const Vertex& vertex, double ambient) const {
    const int pocket = pocket_at(vertex);
    return pocket == no_pocket ? 0.0 : pockets[pocket].pressure - ambient;
  }
};

}  // namespace meniscus::membrane
