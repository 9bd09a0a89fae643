#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <regex>

#include "map_formats.hpp"
#include "meniscus/core/text.hpp"

namespace meniscus {
namespace {

constexpr std::string_view header_keys[] = {"ncols",    "nrows", "xllcorner", "yllcorner", "xllcenter",   "yllcenter",
                                            "cellsize", "dx",    "dy",        "nodata",    "nodata_value"};

/// The key in lower case, or empty.
std::string_view header_key(std::string_view word) {
  const auto* key = std::ranges::find_if(header_keys, [&](auto known) { return equal_ignoring_case(word, known); });
  return key == std::end(header_keys) ? std::string_view() : *key;
}

/// That of the .prj file of the same name, if there is one.
Projection projection_beside(std::filesystem::path path) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path.replace_extension(".prj"), absent)) return {};
  std::string text;
  MapText file(path);
  for (std::string line; file.read_line(line);) text += trimmed(line);
  return projection_of(text);
}

/// Values follow the header in reading order, however they are broken into lines.
class EsriMap final : public MapReader {
 public:
  EsriMap(const std::filesystem::path& path, const std::optional<MapWindow>& window) : text_(path) {
    read_header();
    columns_ = count("ncols");
    rows_ = count("nrows");
    window_ = window.value_or(MapWindow{{0, 0}, {columns_, rows_}});
    const Projection system = projection_beside(path);
    projection_ = system.name;
    place_.unit = system.unit;
    place_.pixels = {columns_, rows_};
    place_.pixel = {pixel_size("dx"), pixel_size("dy")};
    place_.corner = {corner("xllcorner", "xllcenter", place_.pixel[0]),
                     corner("yllcorner", "yllcenter", place_.pixel[1])};
    for (const std::string_view key : {"nodata", "nodata_value"}) {
      if (header_.contains(key)) no_data_ = header_.at(key);
    }
  }

  /// The rows outside the window are read too, so that a fault among them is found.
  bool read_row(std::vector<double>& row) override {
    while (rows_read_ < rows_) {
      const int from_south = rows_ - ++rows_read_;
      row.clear();
      for (int i = 0; i < columns_; ++i) {
        const double height = next_height();
        if (i >= window_.begin[0] && i < window_.end[0]) row.push_back(height);
      }
      if (from_south >= window_.begin[1] && from_south < window_.end[1]) return true;
    }
    if (!word_.empty()) text_.fail(fmt::format("there are more values than the header's {} x {}", columns_, rows_));
    return false;
  }

  std::optional<MapPlace> place() const override { return place_; }
  std::string projection() const override { return projection_; }

 private:
  double next_height() {
    if (word_.empty()) text_.fail(fmt::format("the file ends in row {} of {}; export it again", rows_read_, rows_));
    const double height = text_.height(word_, ' ', no_data_);
    text_.read_word(word_);
    return height;
  }

  /// Leaves the first height in `word_`.
  void read_header() {
    for (int last_line = 0; text_.read_word(word_); last_line = text_.line()) {
      if (text_.line() != last_line && !header_key(word_).empty()) break;  // the words before it are a title
    }
    for (; !word_.empty() && !table_number(word_); text_.read_word(word_)) {
      const std::string_view key = header_key(word_);
      if (key.empty()) text_.fail(fmt::format("{} is neither a key of an ESRI grid nor a height", quoted_word(word_)));
      text_.read_word(word_);
      const std::optional<double> value = table_number(word_);
      if (!value) text_.fail(fmt::format("expected a number after {}, but found {}", key, quoted_word(word_)));
      if (!header_.emplace(key, *value).second) text_.fail(fmt::format("the header repeats {}", key));
    }
  }

  double required(std::string_view key) const {
    if (!header_.contains(key)) text_.fail(fmt::format("the header lacks {}", key));
    if (!std::isfinite(header_.at(key))) text_.fail(fmt::format("the header's {} is not finite", key));
    return header_.at(key);
  }

  int count(std::string_view key) const {
    const double value = required(key);
    if (value < 1.0 || value > max_map_side || value != std::floor(value)) {
      text_.fail(fmt::format("the header's {} must be a whole number from 1 to {}", key, max_map_side));
    }
    return static_cast<int>(value);
  }

  double pixel_size(std::string_view key) const {
    const double size = required(header_.contains(key) ? key : "cellsize");
    if (size <= 0.0) text_.fail("the header's cell size must be more than 0");
    return size;
  }

  double corner(std::string_view corner_key, std::string_view centre_key, double pixel) const {
    return header_.contains(centre_key) ? required(centre_key) - 0.5 * pixel : required(corner_key);
  }

  MapText text_;
  std::string word_;  ///< the next one to use; empty at the end
  std::map<std::string_view, double> header_;
  MapPlace place_;
  std::string projection_;
  MapWindow window_;
  double no_data_ = usual_no_data;
  int columns_ = 0;
  int rows_ = 0;
  int rows_read_ = 0;
};

}  // namespace

bool has_esri_header(std::string_view start) {
  static const std::regex key("(^|\n)[ \t]*ncols[ \t;,]", std::regex::icase);
  return std::regex_search(start.begin(), start.end(), key);
}

std::unique_ptr<MapReader> open_esri_map(const std::filesystem::path& path, const std::optional<MapWindow>& window) {
  return std::make_unique<EsriMap>(path, window);
}

}  // namespace meniscus
