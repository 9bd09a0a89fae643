#pragma once

#include <vector>

#include "membrane/ledger/account.hpp"

namespace meniscus::membrane {

// The triangles carry the soap as the mesh moves and is edited. Between those times the vertices' coverage is its
// measure, and each triangle holds its integral. All these functions are collective.

/// The integral of the coverage over the surface and the droplets, in m^2.
double total_soap(const Scene& scene);

/// Gives each triangle the integral of its corners' coverage. Not collective.
void fill_triangles(Surface& surface);

/// Brings the coverage up to date with what the triangles have carried. The soap of scraps that have left the mesh goes
/// to the rest in proportion, so that the `total` is kept.
void gather_soap(Scene& scene, double total);

/// Adds to the coverage at each owned vertex, and to the triangles.
void add_coverage(Surface& surface, std::vector<double> gains);

/// The coverage of time 0, with the patches and the releases of that time.
void apply_first_soap(Scene& scene, const Case& setup);

/// Ends a step from `time`: gathers the `total` of its start, and lets it diffuse, decay and be added to.
void finish_soap(Scene& scene, const Case& setup, double total, double time, double dt, Account& account);

}  // namespace meniscus::membrane
