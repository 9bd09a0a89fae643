#pragma once

#include <functional>

#include "meniscus/geometry/shape.hpp"
#include "meniscus/sph/boundary_layer.hpp"

namespace meniscus::sph {

using TriangleVisitor = std::function<void(const Vec3&, const Vec3&, const Vec3&)>;
/// Calls its argument on each triangle of a surface, with the corners anticlockwise from outside.
using Triangles = std::function<void(const TriangleVisitor&)>;
using NearestPlace = std::function<Nearest(const Vec3&)>;

/// The triangles say roughly where the surface is, and `nearest` exactly. They may be buried, or overlap.
BoundaryLayer make_layer(const Triangles& triangles, const NearestPlace& nearest);
/// In the shape's frame, with a `spacing` in m.
BoundaryLayer make_layer(const Shape& shape, double spacing);

}  // namespace meniscus::sph
