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

/// Far outside this range a shape's integrals overflow or vanish.
double read_size(const Entry& entry) {
  const double size = entry.number(quantity::length, Range::positive);
  if (size < 1e-10 || size > 1e10) entry.fail("must be from 1e-10 m to 1e10 m");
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
  const Entry entry = shape.choice({"sphere", "cylinder", "capsule", "box", "wire", "mesh", "union"});
  if (entry.key() == "sphere") return read_sphere(entry);
  if (entry.key() == "cylinder") return read_rod(entry, make_cylinder);
  if (entry.key() == "capsule") return read_rod(entry, make_capsule);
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
