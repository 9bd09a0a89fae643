#include "arrays.hpp"

namespace meniscus::python {
namespace {

using namespace py::literals;

/// Every rank's records as one array, whose items have the given shape.
template <class Value, class Record>
py::array_t<Value> joined(const std::vector<Record>& mine, std::vector<py::ssize_t> shape, const Communicator& ranks) {
  const std::vector<Record> all = ranks.gather_all(mine);
  auto items = static_cast<py::ssize_t>(all.size() * sizeof(Record) / sizeof(Value));
  for (const py::ssize_t extent : shape) items /= extent;
  shape.insert(shape.begin(), items);
  return py::array_t<Value>(shape, reinterpret_cast<const Value*>(all.data()));
}

py::dict joined(const std::vector<Attribute>& attributes, const Communicator& ranks) {
  py::dict arrays;
  for (const Attribute& attribute : attributes) {
    const std::vector<py::ssize_t> shape(attribute.components > 1 ? 1 : 0, attribute.components);
    arrays[attribute.name.c_str()] = joined<double>(attribute.values, shape, ranks);
  }
  return arrays;
}

py::dict parts_of(const ParticleFrame& cloud, const Communicator& ranks) {
  py::dict parts("points"_a = joined<double>(cloud.points, {3}, ranks));
  parts["point_data"] = joined(cloud.point_data, ranks);
  return parts;
}

py::dict parts_of(const MeshFrame& mesh, const Communicator& ranks) {
  py::dict parts("points"_a = joined<double>(mesh.points, {3}, ranks));
  parts["triangles"] = joined<std::int64_t>(mesh.triangles, {3}, ranks);
  parts["point_data"] = joined(mesh.point_data, ranks);
  parts["triangle_data"] = joined(mesh.triangle_data, ranks);
  return parts;
}

py::dict parts_of(const GridFrame& grid, const Communicator& ranks) {
  py::dict parts("origin"_a = array_of(grid.origin), "spacing"_a = grid.spacing);
  py::list graded_faces;
  for (const std::vector<double>& places : grid.faces) {
    if (!places.empty()) graded_faces.append(py::array_t<double>(std::ssize(places), places.data()));
  }
  parts["graded_faces"] = graded_faces;
  parts["blocks"] = joined<int>(std::vector{grid.block}, {3, 3}, ranks);
  parts["cell_data"] = joined(grid.cell_data, ranks);
  return parts;
}

}  // namespace

py::dict gathered(const Frame& frame, const Communicator& ranks) {
  return std::visit([&](const auto& data) { return parts_of(data, ranks); }, frame.data);
}

}  // namespace meniscus::python
