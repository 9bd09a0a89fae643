#include <fmt/format.h>

#include <utility>

#include "meniscus/core/decoded_text.hpp"
#include "mesh_scanner.hpp"
#include "polygon_soup.hpp"

namespace meniscus {
namespace {

/// Reads vertices and faces, and passes over normals, textures, groups, materials, lines and points.
class ObjReader {
 public:
  explicit ObjReader(std::string_view text) : text_(text) {}

  PolygonSoup read() && {
    for (std::string_view word = text_.word(); !word.empty(); word = text_.word()) {
      if (equal_ignoring_case(word, "v")) read_vertex();
      if (equal_ignoring_case(word, "f")) read_face();
      if (equal_ignoring_case(word, "surf")) text_.fail("free-form surfaces are not read; export the mesh as polygons");
      text_.skip_line();
    }
    if (highest_ > std::ssize(soup_.points)) throw missing_vertex(highest_, line_of_highest_);
    return std::move(soup_);
  }

 private:
  /// A weight or a colour may follow the coordinates.
  void read_vertex() {
    for (double& x : soup_.points.emplace_back()) x = text_.coordinate(text_.word_on_line());
  }

  /// A corner is v, v/vt, v//vn or v/vt/vn. It counts from 1, or back from the latest vertex if negative.
  void read_face() {
    for (std::string_view word = text_.word_on_line(); !word.empty(); word = text_.word_on_line()) {
      const std::int64_t number = text_.integer(word.substr(0, word.find('/')));
      const std::int64_t index = number < 0 ? std::ssize(soup_.points) + number : number - 1;
      if (index < 0) throw missing_vertex(number, text_.line());
      if (number > highest_) {
        highest_ = number;
        line_of_highest_ = text_.line();
      }
      soup_.corners.push_back(static_cast<int>(index));
    }
    soup_.end_polygon();
  }

  MeshError missing_vertex(std::int64_t number, int line) const {
    return MeshError(fmt::format("a face uses vertex {}, but there are {}, numbered from 1; export the mesh again",
                                 number, soup_.points.size()),
                     line);
  }

  MeshScanner text_;
  PolygonSoup soup_;
  std::int64_t highest_ = 0;  ///< checked at the end, since a face may come before its vertices
  int line_of_highest_ = 0;
};

}  // namespace

PolygonSoup parse_obj(std::string_view bytes) { return ObjReader(decoded_text(bytes)).read(); }

}  // namespace meniscus
