#include <fmt/format.h>

#include "meniscus/core/decoded_text.hpp"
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

std::size_t facet_count(std::string_view bytes) {
  return binary_number<std::uint32_t>(bytes.substr(stl_title_bytes), std::endian::little);
}

/// The first word proves nothing, since binary files start with "solid" too, and their title may hold any bytes.
/// But their length fits their facet count, and if they are cut short that count still has a byte that no text has.
bool is_binary_stl(std::string_view bytes) {
  const std::string_view header = bytes.substr(0, stl_header_bytes);
  if (header.size() == stl_header_bytes && bytes.size() == stl_header_bytes + stl_facet_bytes * facet_count(bytes)) {
    return true;
  }
  return decoded_text(header).find('\0') != std::string::npos || header.ends_with("\xff");
}

PolygonSoup parse_binary_stl(std::string_view bytes) {
  if (bytes.size() < stl_header_bytes) throw MeshError("the file is cut short in its header; export or copy it again");
  const std::size_t count = facet_count(bytes);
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
  const auto is_outer = [](std::string_view word) { return equal_ignoring_case(word.substr(0, 5), "outer"); };
  std::string_view word = text.word();
  if (equal_ignoring_case(word, "normal")) {
    for (int i = 0; i < 4 && !is_outer(word); ++i) word = text.word();
  }
  if (!text.completes(word, "outer", "loop")) text.fail_expecting("\"outer loop\"", word);
  for (word = text.word(); equal_ignoring_case(word, "vertex"); word = text.word()) {
    Vec3 point;
    for (double& x : point) x = text.coordinate(text.word_on_line());
    add_stl_corner(soup, point);
  }
  if (!text.completes(word, "end", "loop")) text.fail_expecting(R"("vertex" or "endloop")", word);
  if (word = text.word(); !text.completes(word, "end", "facet")) text.fail_expecting("\"endfacet\"", word);
  soup.end_polygon();
}

/// Passes over the lines of free text before a solid's first facet, and returns the word that ends them.
std::string_view word_after_header(MeshScanner& text) {
  for (std::string_view word = text.word();; word = text.word()) {
    const auto is_it = [&](std::string_view keyword) { return equal_ignoring_case(word, keyword); };
    if (word.empty() || std::ranges::any_of(std::array{"facet", "outer", "vertex", "endsolid"}, is_it)) return word;
    if (MeshScanner(text).completes(word, "end", "solid")) return word;
    text.skip_line();
  }
}

PolygonSoup parse_ascii_stl(std::string_view decoded) {
  MeshScanner text(decoded);
  PolygonSoup soup;
  while (!MeshScanner(text).word().empty()) {
    const bool opens_solid = equal_ignoring_case(MeshScanner(text).word(), "solid");
    std::string_view word = word_after_header(text);
    if (word.empty() && !opens_solid) break;  // free text after the last solid
    for (; equal_ignoring_case(word, "facet"); word = text.word()) read_ascii_facet(text, soup);
    if (!text.completes(word, "end", "solid")) text.fail_expecting(R"("facet" or "endsolid")", word);
    text.skip_line();
  }
  return soup;
}

}  // namespace

PolygonSoup parse_stl(std::string_view bytes) {
  return is_binary_stl(bytes) ? parse_binary_stl(bytes) : parse_ascii_stl(decoded_text(bytes));
}

}  // namespace meniscus
