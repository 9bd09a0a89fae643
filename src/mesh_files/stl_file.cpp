#include <fmt/core.h>

#include "mesh_scanner.hpp"
#include "polygon_soup.hpp"

namespace meniscus {
namespace {

// A binary file is a title, a count, and for each facet a normal, three corners and two spare bytes.
constexpr std::size_t stl_title_bytes = 80;
constexpr std::size_t stl_header_bytes = 84;
constexpr std::size_t stl_facet_bytes = 50;

void add_stl_corner(PolygonSoup& soup, const Vec3& point) {
  soup.corners.push_back(static_cast<int>(soup.points.size()));
  soup.points.push_back(point);
}

/// The first word proves nothing, since binary files start with "solid" too. But their facet count has a zero byte,
/// as UTF-16 text has; that is told apart by the word after its byte order mark.
bool is_binary_stl(std::string_view bytes) {
  using namespace std::string_view_literals;
  if (bytes.starts_with("\xff\xfes\0"sv) || bytes.starts_with("\xfe\xff\0s"sv)) return false;
  const std::string_view header = bytes.substr(0, stl_header_bytes);
  return header.find('\0') != std::string_view::npos || header.ends_with("\xff");
}

PolygonSoup parse_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header_bytes) throw MeshError("the file is cut short in its header; export or copy it again");
  const std::size_t count = binary_number<std::uint32_t>(bytes.substr(stl_title_bytes), std::endian::little);
  bytes.remove_prefix(stl_header_bytes);
  const std::size_t held = bytes.size() / stl_facet_bytes;
  if (held < count) {
    throw MeshError(
        fmt::format("the file is cut short: it holds {} of {} facets; export or copy it again", held, count));
  }
  if (held > count && bytes.find_first_not_of('\0', count * stl_facet_bytes) != std::string_view::npos) {
    throw MeshError(fmt::format("the header counts {} facets, but the file holds {}; export it again", count, held));
  }

  PolygonSoup soup;
  soup.points.reserve(3 * count);
  for (std::size_t facet = 0; facet < count; ++facet) {
    const auto value = [&](std::size_t i) -> double {
      return binary_number<float>(bytes.substr(facet * stl_facet_bytes + i * sizeof(float)), std::endian::little);
    };
    for (std::size_t i = 3; i < 12; i += 3) add_stl_corner(soup, {value(i), value(i + 1), value(i + 2)});
    soup.end_polygon();
  }
  return soup;
}

/// Reads from after the word "facet". The stated normal is ignored, since the mesh is oriented afresh.
void read_ascii_facet(MeshScanner& text, PolygonSoup& soup) {
  std::string_view word = text.word();
  if (equal_ignoring_case(word, "normal")) {
    for (int i = 0; i < 4 && !equal_ignoring_case(word, "outer"); ++i) word = text.word();
  }
  if (!equal_ignoring_case(word, "outer")) text.fail_expecting("\"outer loop\"", word);
  text.expect("loop");
  for (word = text.word(); equal_ignoring_case(word, "vertex"); word = text.word()) {
    Vec3 point;
    for (double& x : point) x = text.coordinate(text.word_on_line());
    add_stl_corner(soup, point);
  }
  if (!equal_ignoring_case(word, "endloop")) text.fail_expecting(R"("vertex" or "endloop")", word);
  text.expect("endfacet");
  soup.end_polygon();
}

PolygonSoup parse_ascii_stl(std::string_view bytes) {
  MeshScanner text(bytes);
  PolygonSoup soup;
  for (std::string_view word = text.word(); !word.empty(); word = text.word()) {
    if (!equal_ignoring_case(word, "solid")) text.fail_expecting("\"solid\"", word);
    text.skip_line();
    for (word = text.word(); equal_ignoring_case(word, "facet"); word = text.word()) read_ascii_facet(text, soup);
    if (!equal_ignoring_case(word, "endsolid")) text.fail_expecting(R"("facet" or "endsolid")", word);
    text.skip_line();
  }
  return soup;
}

}  // namespace

PolygonSoup parse_stl(std::string_view bytes) {
  return is_binary_stl(bytes) ? parse_binary_stl(bytes) : parse_ascii_stl(bytes);
}

}  // namespace meniscus
