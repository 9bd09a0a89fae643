#pragma once

#include <array>

#include "meniscus/surface/mesh.hpp"

namespace meniscus {

// How each field on the surface crosses a remeshing. The editor does the rest.

/// Calls visit(member) for the values at the vertices. A vertex that is made or moved takes those of its place,
/// linearly.
template <class Visit>
void for_each_interpolated(Visit visit) {
  visit(&Vertex::mean_velocity);
  visit(&Vertex::velocity);
  visit(&Vertex::earlier_velocity);
  visit(&Vertex::coverage);
}

/// An amount in the free triangles. Those that an edit makes or reshapes share what the old ones held: by their areas,
/// times the `density` at their corners if it has one.
struct Conserved {
  double Triangle::*amount;
  double Vertex::*density = nullptr;
};
inline constexpr std::array conserved_fields = {Conserved{&Triangle::swept},
                                                Conserved{&Triangle::soap, &Vertex::coverage}};

}  // namespace meniscus
