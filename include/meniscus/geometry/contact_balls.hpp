#pragma once

#include <vector>

#include "meniscus/geometry/shape.hpp"

namespace meniscus {

inline constexpr std::size_t max_contact_balls = 4096;

/// Adds balls at most `spacing` apart, or else 256 of them, from `from` up to but not including `to`.
void add_row_of_balls(std::vector<Ball>& balls, const Vec3& from, const Vec3& to, double radius, double spacing);

/// The points as balls of radius 0. Too many are thinned to the outermost ones in each cell of a lattice.
std::vector<Ball> balls_at_points(const std::vector<Vec3>& points);

/// The same for a mesh's vertices, and for points about `spacing` apart along those of its edges that bend.
std::vector<Ball> balls_on_edges(const TriangleMesh& mesh, double spacing);

}  // namespace meniscus
