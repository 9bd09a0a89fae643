#include "shape_reader.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "input_files.hpp"
#include "meniscus/geometry/shapes.hpp"
#include "meniscus/geometry/union.hpp"
#include "meniscus/mesh_files/mesh_file.hpp"

namespace meniscus::input {
namespace {

namespace fs = std::filesystem;

// Far outside this range a shape's integrals overflow or vanish.
constexpr double least_size = 1e-10;
constexpr double largest_size = 1e10;

double read_size(const Entry& entry) {
  const double size = entry.number(quantity::length, Range::positive);
  if (size < least_size || size > largest_size) entry.fail("must be from 1e-10 m to 1e10 m");
  return size;
}

ShapePointer read_sphere(const Entry& entry) {
  entry.expect_keys({"radius"});
  const double radius = read_size(entry["radius"]);
  return entry.locate_errors([&] { return make_sphere(radius); });
}

ShapePointer read_rod(const Entry& entry, ShapePointer (*make)(double, double)) {
  entry.expect_keys({"radius", "length"});
  const double radius = read_size(entry["radius"]);
  const double length = read_size(entry["length"]);
  return entry.locate_errors([&] { return make(radius, length); });
}

ShapePointer read_tube(const Entry& entry) {
  entry.expect_keys({"inner_radius", "outer_radius", "length"});
  const double inner = read_size(entry["inner_radius"]);
  const double outer = read_size(entry["outer_radius"]);
  const double length = read_size(entry["length"]);
  if (outer <= inner) entry["outer_radius"].fail("must be more than the inner_radius");
  return entry.locate_errors([&] { return make_tube(inner, outer, length); });
}

ShapePointer read_torus(const Entry& entry) {
  entry.expect_keys({"radius", "wire_radius"});
  const double radius = read_size(entry["radius"]);
  const double wire_radius = read_size(entry["wire_radius"]);
  if (wire_radius >= radius) entry["wire_radius"].fail("must be less than the radius, or the ring has no hole");
  return make_torus(radius, wire_radius);
}

ShapePointer read_lathe(const Entry& entry) {
  constexpr std::size_t max_points = 1024;
  entry.expect_keys({"profile"});
  const Entry profile = entry["profile"];
  std::vector<Eigen::Vector2d> points;
  Eigen::AlignedBox2d box;
  for (const Entry& point : profile.items()) {
    const std::vector<Entry> r_and_z = point.items(2);
    const double r = r_and_z[0].number(quantity::length, Range::not_negative);
    box.extend(points.emplace_back(r, r_and_z[1].number(quantity::length)));
  }
  if (points.size() < 3 || points.size() > max_points) {
    profile.fail(fmt::format("expected from 3 to {} points [r, z], around the solid's half section", max_points));
  }
  if (box.sizes().minCoeff() < least_size || box.sizes().maxCoeff() > largest_size) {
    profile.fail("its width and its height must be from 1e-10 m to 1e10 m");
  }
  return profile.locate_errors([&] { return make_lathe(points); });
}

ShapePointer read_box(const Entry& entry) {
  entry.expect_keys({"size"});
  const std::vector<Entry> sides = entry["size"].items(3);
  const Vec3 size{read_size(sides[0]), read_size(sides[1]), read_size(sides[2])};
  return entry.locate_errors([&] { return make_box(size); });
}

ShapePointer read_wire(const Entry& entry) {
  entry.expect_keys({"radius", "points"});
  const double radius = read_size(entry["radius"]);
  std::vector<Vec3> points;
  for (const Entry& point : entry["points"].items()) points.push_back(point.vector(quantity::length));
  if (points.size() < 2) entry["points"].fail("expected a list of two or more points [x, y, z]");
  return entry.locate_errors([&] { return make_wire(radius, points); });
}

ShapePointer load_mesh(const fs::path& path, double scale, const Communicator& ranks) {
  std::vector<TriangleMesh> solids = parse_mesh(read_input_file(path, max_mesh_file_bytes, ranks), path.string());
  for (TriangleMesh& solid : solids) {
    for (Vec3& point : solid.points) point *= scale;
  }
  return make_mesh_shape(std::move(solids));
}

}  // namespace

ShapePointer ShapeReader::read(const Entry& shape) {
  const Entry entry =
      shape.choice({"sphere", "cylinder", "capsule", "tube", "torus", "lathe", "box", "wire", "mesh", "union"});
  if (entry.key() == "sphere") return read_sphere(entry);
  if (entry.key() == "cylinder") return read_rod(entry, make_cylinder);
  if (entry.key() == "capsule") return read_rod(entry, make_capsule);
  if (entry.key() == "tube") return read_tube(entry);
  if (entry.key() == "torus") return read_torus(entry);
  if (entry.key() == "lathe") return read_lathe(entry);
  if (entry.key() == "box") return read_box(entry);
  if (entry.key() == "wire") return read_wire(entry);
  if (entry.key() == "union") return read_union(entry);
  return read_mesh(entry);
}

ShapePointer ShapeReader::read_union(const Entry& list) {
  std::vector<Part> parts;
  std::size_t count = 0;
  for (const Entry& entry : list.items()) {
    entry.expect_keys({"shape", "position", "rotation"});
    const Part& part = parts.emplace_back(Part{read(entry["shape"]),
                                               entry["position"].or_vector(Vec3::Zero()).vector(quantity::length),
                                               read_rotation(entry["rotation"]).toRotationMatrix()});
    count += std::max<std::size_t>(parts_of(*part.shape).size(), 1);
    if (count > max_union_parts) list.fail(fmt::format("has more than {} parts; use a mesh file", max_union_parts));
    if (!((part.position - parts.front().position).norm() < 1e6 * part.shape->bounds().diagonal().norm())) {
      entry["position"].fail("is a million times the part's size from the first part (is its unit right?)");
    }
  }
  if (parts.empty()) list.fail("expected a list of parts, each {shape, position, rotation}");
  return make_union(parts);
}

ShapePointer ShapeReader::read_mesh(const Entry& entry) {
  entry.expect_keys({"file", "unit"});
  const Entry file = entry["file"];
  const Entry unit = entry["unit"];
  const fs::path path = entry.folder().path / file.name();
  if (!unit.is_given()) unit.fail("missing; a mesh file does not say its unit, so give one such as mm");
  const std::string unit_name = unit.text();
  const double scale = unit.locate_errors([&] { return parse_unit(unit_name, quantity::length); });
  ShapePointer& shape = meshes_[{path, scale}];
  if (!shape) shape = file.locate_errors([&] { return load_mesh(path, scale, entry.folder().ranks); });
  file.rewrite(path_from_anywhere(path).string());
  return shape;
}

}  // namespace meniscus::input
