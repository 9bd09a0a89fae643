#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "meniscus/core/vec.hpp"

/// The text of an XDMF time series: a head, one line for each frame, and a tail.
namespace meniscus::xdmf {

inline constexpr std::string_view head =
    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
    "<Xdmf Version=\"3.0\"><Domain><Grid GridType=\"Collection\" CollectionType=\"Temporal\">\n";
inline constexpr std::string_view tail = "</Grid></Domain></Xdmf>\n";

/// A dataset that has been written.
struct Array {
  std::string address;  ///< such as "frames/step_000000000012.h5:/surface/points"
  std::vector<std::uint64_t> extents;
};

enum class Center { node, cell };

std::string triangles(const Array& points, const Array& corners);
/// A cell for each point; `numbers` counts them from 0.
std::string particles(const Array& points, const Array& numbers);
/// One point and no cells: the only empty mesh that all of ParaView's readers accept.
std::string nothing();
std::string grid(const Vec3& origin, double spacing, const Index3& cells);
std::string graded_grid(const std::array<std::vector<double>, 3>& faces);
std::string attribute(std::string_view name, int components, Center center, const Array& values);

/// A frame's line, around its mesh and attributes.
std::string frame_line(std::string_view series, double time, std::string_view contents);
/// NaN unless the line is a whole frame.
double time_of_line(std::string_view line);

}  // namespace meniscus::xdmf
