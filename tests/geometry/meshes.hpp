#pragma once

#include <fstream>
#include <iterator>
#include <string>

#include "meniscus/core/id.hpp"
#include "meniscus/geometry/shapes.hpp"
#include "meniscus/geometry/union.hpp"
#include "meniscus/mesh_files/mesh_file.hpp"

namespace meniscus {

inline TriangleMesh box_mesh(const Vec3& size, const Vec3& centre = Vec3::Zero()) {
  TriangleMesh mesh = make_box(size)->triangulation();
  for (Vec3& point : mesh.points) point = centre + 0.5 * size.cwiseProduct(point.cwiseSign());
  return mesh;
}

inline TriangleMesh joined(TriangleMesh mesh, const TriangleMesh& other) {
  const int start = static_cast<int>(mesh.points.size());
  mesh.points.insert(mesh.points.end(), other.points.begin(), other.points.end());
  for (const Index3& t : other.triangles) mesh.triangles.push_back({start + t[0], start + t[1], start + t[2]});
  return mesh;
}

inline double signed_volume(const TriangleMesh& mesh) {
  double volume = 0.0;
  for (const Index3& t : mesh.triangles) volume += mesh.area_vector(t).dot(mesh.points[t[0]] - mesh.points[0]) / 3.0;
  return volume;
}

/// A 2 x 2 x 1 block with a V-shaped groove of 53 degrees that runs down to its middle. Its volume is 3.5.
inline constexpr const char* grooved_block_obj = R"(
v 0 0 0
v 2 0 0
v 2 2 0
v 1.5 2 0
v 1 1 0
v 0.5 2 0
v 0 2 0
v 0 0 1
v 2 0 1
v 2 2 1
v 1.5 2 1
v 1 1 1
v 0.5 2 1
v 0 2 1
f 7 6 5 4 3 2 1
f 11 12 13 14 8 9 10
f 1 2 9 8
f 2 3 10 9
f 3 4 11 10
f 4 5 12 11
f 5 6 13 12
f 6 7 14 13
f 7 1 8 14
)";

/// The i-th of a fixed sequence of points scattered over a box.
inline Vec3 scattered_point(const Bounds& box, int i) {
  const Vec3 fractions(unit_fraction(hashed_id(i, 0)), unit_fraction(hashed_id(i, 1)), unit_fraction(hashed_id(i, 2)));
  return box.min() + box.sizes().cwiseProduct(fractions);
}

/// An open cube of five boxes that abut.
inline std::shared_ptr<const Shape> cup_of_boxes(double width, double wall) {
  const double out = 0.5 * (width - wall);
  const auto across = make_box({width, wall, width - wall});
  const auto between = make_box({wall, width - 2.0 * wall, width - wall});
  return make_union({{make_box({width, width, wall}), {0.0, 0.0, -0.5 * width}},
                     {across, {0.0, out, 0.0}},
                     {across, {0.0, -out, 0.0}},
                     {between, {out, 0.0, 0.0}},
                     {between, {-out, 0.0, 0.0}}});
}

/// In mm.
inline TriangleMesh paperclip_mesh() {
  std::ifstream file(MENISCUS_SOURCE_DIR "/inputs/paperclip.stl", std::ios::binary);
  return parse_mesh(std::string(std::istreambuf_iterator<char>(file), {}), "paperclip.stl").front();
}

}  // namespace meniscus
