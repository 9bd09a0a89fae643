#pragma once

#include "meniscus/surface/surface.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus {

/// When remeshing acts. Lengths are in units of the vertices' `edge_length`.
struct RemeshLimits {
  double longest;       ///< longer edges are split
  double shortest;      ///< shorter ones collapse
  double angle_excess;  ///< an edge flips when its opposite angles exceed pi by this
  double off_centre;    ///< a vertex this many edges from its neighbours' centre moves half way there
  bool repairs;         ///< whether to wet, cut and join, and to force collapses that would turn a triangle over

  /// Wide limits, so that nothing happens to a surface at rest.
  static constexpr RemeshLimits running() { return {1.6, 0.45, 0.2, 0.3, true}; }
  /// Narrow ones, for making an even mesh.
  static constexpr RemeshLimits tidying() { return {4.0 / 3.0, 0.8, 0.01, 0.03, false}; }
};

/// Keeps triangles well shaped and contact lines clear, and repairs the topology where the surface meets itself or a
/// solid. The result has the same bits on any number of ranks. Collective.
///
/// The plane is cut into square tiles, and one rank edits the inside of each. Three passes with the tiles shifted
/// diagonally reach every edge. `longest_target` is the largest `edge_length` of the free surface.
void remesh(Surface& surface, const Surroundings& surroundings, const RemeshLimits& limits, double longest_target);

}  // namespace meniscus
