#pragma once

#include "membrane/scene.hpp"
#include "membrane/solids.hpp"

namespace meniscus::membrane {

// A piece too small for the mesh is a point mass, held by the rank of its column. Its shape is an icosahedron.

/// Of the icosahedron's corners.
double outer_radius(const Droplet& droplet);
double area_of(const Droplet& droplet);
/// Their icosahedra, whose vertices have the droplet's velocity, and its place in the list as their piece.
Mesh spray_mesh(const std::vector<Droplet>& droplets);

/// A droplet stops against a solid and slides along it, unless that is a side of the tank without slip.
void keep_out_of_solids(Droplet& droplet, const Scene& scene, const Solids& solids, const Domain& domain);
/// Moves the droplets under gravity for a time.
void fly_droplets(Scene& scene, const Case& setup, const Vec3& gravity, double duration);

/// Merges pairs of droplets that touch, and returns whether there were any. Collective.
bool merge_droplets(Scene& scene);
/// Sends each droplet to the rank of its column. Collective.
void redistribute_droplets(Scene& scene);

/// Merges droplets, and gives those that have met the liquid back to it, until none touches anything.
/// Returns whether there were any. Collective.
bool land_droplets(Scene& scene, const Case& setup);

}  // namespace meniscus::membrane
