#pragma once

#include <cmath>
#include <vector>

#include "meniscus/core/disjoint_sets.hpp"
#include "meniscus/surface/components.hpp"

namespace meniscus {

inline constexpr int no_piece = -1;

/// A closed, connected part of the mesh.
struct Shell {
  double volume = 0.0;  ///< negative for an inner shell
  double area = 0.0;
  Vec3 middle = Vec3::Zero();    ///< the mean over its area
  Vec3 velocity = Vec3::Zero();  ///< likewise
  double least_edge = HUGE_VAL;  ///< the least target edge length on it
  double wet_area = 0.0;
  Vec3 summit = Vec3::Constant(-HUGE_VAL);  ///< the centre of its highest triangle
  double soap = 0.0;

  int family = 0;  ///< the lowest of the old pieces that it descends from, or that have joined those
  int piece = no_piece;
  bool is_in_liquid = false;

  bool is_mostly_wet() const { return wet_area > 0.5 * area; }
  bool is_too_small() const { return std::abs(volume) < cube(least_edge); }
};

/// Sorts the shells into pieces, largest first. Each outer shell that is large enough and not in the liquid makes one,
/// with the inner shells that it holds. Also unites, in `families`, the old pieces that now share a shell. Collective.
std::vector<Shell> survey_shells(const Surface& surface, const Components& components, DisjointSets& families);

}  // namespace meniscus
