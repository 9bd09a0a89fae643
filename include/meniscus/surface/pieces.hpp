#pragma once

#include <vector>

#include "meniscus/surface/surface.hpp"

namespace meniscus {

/// A connected body of liquid. It is bounded by one outer shell of the mesh, and by an inner shell for each solid or
/// bubble wholly inside it.
struct Piece {
  double volume = 0.0;
  Vec3 centroid = Vec3::Zero();
  double free_area = 0.0;
  double wet_area = 0.0;
};

/// The pieces as the vertices now label them. Collective.
std::vector<Piece> measure_pieces(const Surface& surface, std::size_t count);

/// Labels the vertices anew after the topology may have changed, largest piece first, and deletes shells too small for
/// the mesh to follow or turned inside out. `volumes` holds the volume that each old piece should have; the result
/// holds the new pieces'. Pieces that join add theirs, and pieces that part share theirs by size. Collective.
std::vector<double> label_pieces(Surface& surface, const std::vector<double>& volumes);

}  // namespace meniscus
