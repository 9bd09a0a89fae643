#include "xdmf.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <limits>

#include "meniscus/io/files.hpp"

namespace meniscus::xdmf {
namespace {

constexpr std::string_view time_tag = "<Time Value=\"";
constexpr std::string_view frame_end = "</Grid>";

std::string escaped(std::string_view text) {
  constexpr std::string_view special = "<>&\"'\t\r\n";
  std::string safe;
  for (const char letter : text) {
    safe += special.find(letter) == std::string_view::npos ? std::string(1, letter) : fmt::format("&#{:d};", letter);
  }
  return safe;
}

std::string stored_item(const Array& array, std::string_view type = "Float") {
  return fmt::format(R"(<DataItem Dimensions="{}" NumberType="{}" Precision="8" Format="HDF">{}</DataItem>)",
                     fmt::join(array.extents, " "), type, escaped(array.address));
}

template <class Values>
std::string inline_item(const Values& values, std::string_view rows = {}) {
  return fmt::format(R"(<DataItem Dimensions="{}{}" NumberType="Float" Precision="8" Format="XML">{}</DataItem>)", rows,
                     values.size(), fmt::join(values, " "));
}

std::string geometry(std::string_view type, std::string_view items) {
  return fmt::format(R"(<Geometry GeometryType="{}">{}</Geometry>)", type, items);
}

std::string_view attribute_type(int components) {
  if (components == 1) return "Scalar";
  return components == 3 ? "Vector" : "Matrix";
}

}  // namespace

std::string triangles(const Array& points, const Array& corners) {
  return fmt::format(R"(<Topology TopologyType="Triangle" NumberOfElements="{}">{}</Topology>{})",
                     corners.extents.front(), stored_item(corners, "Int"), geometry("XYZ", stored_item(points)));
}

std::string particles(const Array& points, const Array& numbers) {
  return fmt::format(R"(<Topology TopologyType="Polyvertex" NumberOfElements="{}" NodesPerElement="1">{}</Topology>{})",
                     numbers.extents.front(), stored_item(numbers, "Int"), geometry("XYZ", stored_item(points)));
}

std::string nothing() {
  return R"(<Topology TopologyType="Polyvertex" NumberOfElements="0" NodesPerElement="1"/>)" +
         geometry("XYZ", inline_item(Vec3(0.0, 0.0, 0.0), "1 "));
}

// Node counts, origin and spacing all go in z, y, x order.
std::string grid(const Vec3& origin, double spacing, const Index3& cells) {
  return fmt::format(
      R"(<Topology TopologyType="3DCoRectMesh" Dimensions="{} {} {}"/>{})", cells[2] + 1, cells[1] + 1, cells[0] + 1,
      geometry("ORIGIN_DXDYDZ", inline_item(Vec3(origin.reverse())) + inline_item(Vec3(spacing, spacing, spacing))));
}

std::string graded_grid(const std::array<std::vector<double>, 3>& faces) {
  const auto& [x, y, z] = faces;
  return fmt::format(R"(<Topology TopologyType="3DRectMesh" Dimensions="{} {} {}"/>{})", z.size(), y.size(), x.size(),
                     geometry("VXVYVZ", inline_item(x) + inline_item(y) + inline_item(z)));
}

std::string attribute(std::string_view name, int components, Center center, const Array& values) {
  return fmt::format(R"(<Attribute Name="{}" AttributeType="{}" Center="{}">{}</Attribute>)", escaped(name),
                     attribute_type(components), center == Center::node ? "Node" : "Cell", stored_item(values));
}

std::string frame_line(std::string_view series, double time, std::string_view contents) {
  return fmt::format("<Grid Name=\"{}\" GridType=\"Uniform\">{}{}\"/>{}{}\n", escaped(series), time_tag, time, contents,
                     frame_end);
}

double time_of_line(std::string_view line) {
  const std::size_t tag = line.find(time_tag);
  if (tag == std::string_view::npos || !line.ends_with(frame_end)) return std::numeric_limits<double>::quiet_NaN();
  return leading_number(line.substr(tag + time_tag.size()));
}

}  // namespace meniscus::xdmf
