#pragma once

#include <memory>
#include <vector>

#include "meniscus/geometry/shape.hpp"

namespace meniscus {

// Lengths are in m, and positive. Each shape is moved, never turned, so that its centroid is the origin.

std::shared_ptr<const Shape> make_sphere(double radius);
/// Along z.
std::shared_ptr<const Shape> make_cylinder(double radius, double length);
/// Along z; `length` is that of the straight part, and may be 0.
std::shared_ptr<const Shape> make_capsule(double radius, double length);
/// Along z, and open at both ends.
std::shared_ptr<const Shape> make_tube(double inner_radius, double outer_radius, double length);
/// A ring about z. `radius` is that of the wire's centre line, and more than the wire's own.
std::shared_ptr<const Shape> make_torus(double radius, double wire_radius);
/// The closed outline through `points` (r, z), with no negative r, turned about z. Throws InputError if it meets
/// itself.
std::shared_ptr<const Shape> make_lathe(const std::vector<Eigen::Vector2d>& points);
std::shared_ptr<const Shape> make_box(const Vec3& size);
/// Everything within `radius` of the polyline through one or more `points`. Repeat the first point to close a loop.
std::shared_ptr<const Shape> make_wire(double radius, const std::vector<Vec3>& points);
/// The solid inside a closed mesh that faces outward.
std::shared_ptr<const Shape> make_mesh_shape(TriangleMesh mesh);
/// The union of one or more such solids, which may touch or overlap, such as `parse_mesh` returns.
std::shared_ptr<const Shape> make_mesh_shape(std::vector<TriangleMesh> solids);

}  // namespace meniscus
