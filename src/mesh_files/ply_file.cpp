#include <fmt/format.h>

#include <cctype>
#include <cmath>
#include <limits>
#include <optional>
#include <utility>

#include "meniscus/core/decoded_text.hpp"
#include "mesh_scanner.hpp"
#include "polygon_soup.hpp"

namespace meniscus {
namespace {

struct PlyType {
  std::string_view name;
  std::string_view sized_name;
  std::size_t bytes;
  double (*decode)(std::string_view, std::endian);
};

template <class Number>
constexpr PlyType ply_type(std::string_view name, std::string_view sized_name) {
  return {name, sized_name, sizeof(Number),
          [](std::string_view bytes, std::endian order) -> double { return binary_number<Number>(bytes, order); }};
}

constexpr std::array ply_types = {ply_type<std::int8_t>("char", "int8"),    ply_type<std::uint8_t>("uchar", "uint8"),
                                  ply_type<std::int16_t>("short", "int16"), ply_type<std::uint16_t>("ushort", "uint16"),
                                  ply_type<std::int32_t>("int", "int32"),   ply_type<std::uint32_t>("uint", "uint32"),
                                  ply_type<float>("float", "float32"),      ply_type<double>("double", "float64")};

struct PlyProperty {
  std::string_view name;
  const PlyType* type = nullptr;
  const PlyType* length_type = nullptr;  ///< of a list; null for a single value
};

struct PlyElement {
  std::string_view name;
  std::int64_t count = 0;
  std::vector<PlyProperty> properties;

  /// The place of the single value, or of the list, that has one of the names.
  std::size_t find(std::initializer_list<std::string_view> names, bool is_list) const {
    for (std::size_t i = 0; i < properties.size(); ++i) {
      const auto is_its_name = [&](std::string_view n) { return equal_ignoring_case(n, properties[i].name); };
      if (std::ranges::any_of(names, is_its_name) && is_list == (properties[i].length_type != nullptr)) return i;
    }
    throw MeshError(fmt::format("the {} element has no property {}; export the mesh again", name, *names.begin()));
  }
};

struct PlyHeader {
  std::optional<std::endian> byte_order;  ///< empty for ASCII
  std::vector<PlyElement> elements;
};

const PlyType* ply_type_named(const MeshScanner& text, std::string_view name) {
  for (const PlyType& type : ply_types) {
    if (equal_ignoring_case(name, type.name) || equal_ignoring_case(name, type.sized_name)) return &type;
  }
  text.fail_expecting("a type such as float or int", name);
}

PlyProperty read_ply_property(MeshScanner& text) {
  PlyProperty property;
  std::string_view word = text.word_on_line();
  if (equal_ignoring_case(word, "list")) {
    property.length_type = ply_type_named(text, text.word_on_line());
    word = text.word_on_line();
  }
  property.type = ply_type_named(text, word);
  property.name = text.word_on_line();
  return property;
}

PlyElement read_ply_element(MeshScanner& text) {
  PlyElement element;
  element.name = text.word_on_line();
  const std::string_view count = text.word_on_line();
  element.count = text.integer(count);
  if (element.count < 0) text.fail_expecting("a count of 0 or more", count);
  return element;
}

std::optional<std::endian> read_ply_format(MeshScanner& text) {
  const std::string_view word = text.word_on_line();
  if (equal_ignoring_case(word, "binary_little_endian")) return std::endian::little;
  if (equal_ignoring_case(word, "binary_big_endian")) return std::endian::big;
  if (equal_ignoring_case(word, "ascii")) return std::nullopt;
  text.fail_expecting("ascii, binary_little_endian or binary_big_endian", word);
}

/// Any other line is free text.
PlyHeader read_ply_header(MeshScanner& text) {
  text.expect("ply");
  PlyHeader header;
  for (std::string_view word = text.word(); !equal_ignoring_case(word, "end_header"); word = text.word()) {
    if (equal_ignoring_case(word, "format")) {
      header.byte_order = read_ply_format(text);
    } else if (equal_ignoring_case(word, "element")) {
      header.elements.push_back(read_ply_element(text));
    } else if (equal_ignoring_case(word, "property") && !header.elements.empty()) {
      header.elements.back().properties.push_back(read_ply_property(text));
    } else if (word.empty() || equal_ignoring_case(word, "property")) {
      text.fail_expecting(R"("element", its "property" or "end_header")", word);
    }
    text.skip_line();
  }
  text.skip_line();
  return header;
}

/// The values that follow the header, in text or in binary.
class PlyBody {
 public:
  PlyBody(MeshScanner text, std::string_view bytes, std::optional<std::endian> byte_order)
      : text_(text), bytes_(bytes), byte_order_(byte_order) {}

  /// Reads one item of an element, with each property as a list of values.
  void read(const PlyElement& element, std::vector<std::vector<double>>& item) {
    item.resize(element.properties.size());
    for (std::size_t i = 0; i < item.size(); ++i) {
      const PlyProperty& property = element.properties[i];
      item[i].clear();
      const int length = property.length_type != nullptr ? natural(next(*property.length_type)) : 1;
      for (int k = 0; k < length; ++k) item[i].push_back(next(*property.type));
    }
  }

  int natural(double value) const {
    if (value >= 0.0 && value <= std::numeric_limits<int>::max() && value == std::floor(value)) {
      return static_cast<int>(value);
    }
    fail(fmt::format("{} stands where a count or an index should be; export the mesh again", value));
  }

  void expect_end() {
    const bool at_end = byte_order_ ? MeshScanner(bytes_).word().empty() : text_.word().empty();
    if (!at_end) fail("the file holds more than its header counts; export it again");
  }

  [[noreturn]] void fail(const std::string& message) const { throw MeshError(message, byte_order_ ? 0 : text_.line()); }

 private:
  double next(const PlyType& type) {
    if (!byte_order_) return text_.number(text_.word());
    if (bytes_.size() < type.bytes) fail("the file is cut short; export or copy it again");
    const double value = type.decode(bytes_, *byte_order_);
    bytes_.remove_prefix(type.bytes);
    return value;
  }

  MeshScanner text_;
  std::string_view bytes_;
  std::optional<std::endian> byte_order_;
};

template <class Use>
void read_ply_items(PlyBody& body, const PlyElement& element, const Use& use) {
  if (element.properties.empty()) return;
  std::vector<std::vector<double>> item;
  for (std::int64_t i = 0; i < element.count; ++i) {
    body.read(element, item);
    use(item);
  }
}

void read_ply_vertices(PlyBody& body, const PlyElement& element, PolygonSoup& soup) {
  const std::size_t x = element.find({"x"}, false);
  const std::size_t y = element.find({"y"}, false);
  const std::size_t z = element.find({"z"}, false);
  read_ply_items(body, element,
                 [&](const auto& item) { soup.points.emplace_back(item[x][0], item[y][0], item[z][0]); });
}

void read_ply_faces(PlyBody& body, const PlyElement& element, PolygonSoup& soup) {
  const std::size_t indices = element.find({"vertex_indices", "vertex_index"}, true);
  read_ply_items(body, element, [&](const auto& item) {
    for (const double index : item[indices]) soup.corners.push_back(body.natural(index));
    soup.end_polygon();
  });
}

/// Each corner of a strip makes a triangle with the two before it, and -1 starts another strip.
void read_ply_strips(PlyBody& body, const PlyElement& element, PolygonSoup& soup) {
  const std::size_t indices = element.find({"vertex_indices", "vertex_index"}, true);
  read_ply_items(body, element, [&](const auto& item) {
    const std::vector<double>& strip = item[indices];
    for (std::size_t first = 0, k = 0; k < strip.size(); ++k) {
      if (strip[k] == -1.0) first = k + 1;
      if (k < first + 2) continue;
      const std::size_t turn = (k - first) % 2;
      for (const std::size_t corner : {k - 2 + turn, k - 1 - turn, k})
        soup.corners.push_back(body.natural(strip[corner]));
      soup.end_polygon();
    }
  });
}

/// The bytes up to the end of the line "end_header", or all of them.
std::string_view header_bytes(std::string_view bytes) {
  const auto is_alike = [](unsigned char byte, char letter) { return std::tolower(byte) == letter; };
  for (std::string_view rest = bytes; !rest.empty();) {
    constexpr std::string_view word = "end_header";
    const auto found = std::search(rest.begin(), rest.end(), word.begin(), word.end(), is_alike);
    if (found == rest.end()) break;
    rest = {found + word.size(), rest.end()};
    if (found == bytes.begin() || *std::prev(found) > '\r') continue;
    rest.remove_prefix(std::min(rest.find_first_of("\r\n"), rest.size()));
    return bytes.substr(0, bytes.size() - rest.size() + (rest.starts_with("\r\n") ? 2 : 1));
  }
  return bytes;
}

}  // namespace

PolygonSoup parse_ply(std::string_view bytes) {
  const std::string_view start = header_bytes(bytes);
  const std::string start_text = decoded_text(start);
  MeshScanner text(start_text);
  const PlyHeader header = read_ply_header(text);
  const std::string whole_text = header.byte_order ? std::string() : decoded_text(bytes);
  if (!header.byte_order) read_ply_header(text = MeshScanner(whole_text));
  PlyBody body(text, bytes.substr(start.size()), header.byte_order);
  PolygonSoup soup;
  for (const PlyElement& element : header.elements) {
    if (equal_ignoring_case(element.name, "vertex")) {
      read_ply_vertices(body, element, soup);
    } else if (equal_ignoring_case(element.name, "face")) {
      read_ply_faces(body, element, soup);
    } else if (equal_ignoring_case(element.name, "tristrips")) {
      read_ply_strips(body, element, soup);
    } else {
      read_ply_items(body, element, [](const auto&) {});
    }
  }
  body.expect_end();
  for (const int index : soup.corners) {
    if (index < std::ssize(soup.points)) continue;
    throw MeshError(fmt::format("a face uses vertex {}, but there are {}, numbered from 0; export the mesh again",
                                index, soup.points.size()));
  }
  return soup;
}

}  // namespace meniscus
