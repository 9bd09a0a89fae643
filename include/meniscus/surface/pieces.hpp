#pragma once

#include <array>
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

/// The velocities of the pieces' centres of mass, from those of their vertices. Collective.
std::vector<Vec3> measure_velocities(const Surface& surface, std::size_t count);

/// The velocity that a piece's centre of mass must have. It is known along the axes on which no solid pushes the piece.
struct TargetVelocity {
  Vec3 velocity = Vec3::Zero();
  Eigen::Array<bool, 3, 1> known = {false, false, false};
  Vec3 shortfall = Vec3::Zero();  ///< of the piece's own, at the start of the step that is under way
};

/// A piece too small for the mesh.
struct Droplet {
  Vec3 position;
  Vec3 velocity;
  double volume;
  double soap = 0.0;  ///< as in a Triangle
};

/// What the pieces must keep, and those that have left the mesh. It is the same on every rank.
struct Inheritance {
  std::vector<double> volumes;
  std::vector<TargetVelocity> targets;
  std::vector<Droplet> droplets;
};

/// Labels the vertices anew after the topology may have changed, largest piece first. It deletes shells that are turned
/// inside out or too small for the mesh to follow; those in the air become droplets. The old pieces' volumes and
/// momenta pass to the new ones: pieces that join add theirs, and pieces that part share theirs. Collective.
Inheritance label_pieces(Surface& surface, const std::vector<double>& volumes,
                         const std::vector<TargetVelocity>& targets);

/// The same for liquid at rest, where no droplet flies off: the pieces share its volume. Collective.
std::vector<double> label_pieces(Surface& surface, const std::vector<double>& volumes);

}  // namespace meniscus
