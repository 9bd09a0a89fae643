#include <fmt/format.h>
#include <png.h>

#include <csetjmp>
#include <limits>

#include "map_formats.hpp"
#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

/// An interlaced image can only be read whole.
constexpr double max_interlaced_pixels = 1 << 24;

/// Every colour type is widened to red, green, blue and alpha of 16 bits, with no correction for gamma.
constexpr std::size_t pixel_bytes = 8;

/// The weights are those of ITU-R BT.709. They add up to 1 in whole numbers, so a grey keeps its exact value.
double shade_of(const png_byte* pixel) {
  const auto channel = [&](int i) { return 256.0 * pixel[2 * i] + pixel[2 * i + 1]; };
  if (channel(3) == 0.0) return std::numeric_limits<double>::quiet_NaN();
  return (2126.0 * channel(0) + 7152.0 * channel(1) + 722.0 * channel(2)) / (10000.0 * 65535.0);
}

/// libpng's state for one file.
class PngDecoder {
 public:
  explicit PngDecoder(const std::filesystem::path& path) : path_(path.string()), file_(path, std::ios::binary) {
    png_ = png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](png_structp, png_const_charp) {});
    info_ = png_create_info_struct(png_);
    png_set_read_fn(png_, this, on_read);
  }
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;

  /// libpng leaves `action` by longjmp after an error, so it must hold nothing that has a destructor.
  template <class Action>
  void call(Action action) {
    if (setjmp(png_jmpbuf(png_)) != 0) fail(fmt::format("is not a sound PNG ({}); export it again", complaint_));
    action(png_, info_);
  }

  [[noreturn]] void fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", path_, cause)); }

 private:
  static void on_error(png_structp png, png_const_charp message) {
    static_cast<PngDecoder*>(png_get_error_ptr(png))->complaint_ = message;
    png_longjmp(png, 1);
  }

  static void on_read(png_structp png, png_bytep bytes, std::size_t count) {
    std::ifstream& file = static_cast<PngDecoder*>(png_get_io_ptr(png))->file_;
    if (!file.read(reinterpret_cast<char*>(bytes), static_cast<std::streamsize>(count)))
      png_error(png, "it is cut short");
  }

  std::string path_;
  std::ifstream file_;
  std::string complaint_;
  png_structp png_ = nullptr;
  png_infop info_ = nullptr;
};

class PngMap final : public MapReader {
 public:
  explicit PngMap(const std::filesystem::path& path) : decoder_(path) {
    decoder_.call([&](png_structp png, png_infop info) {
      png_set_user_limits(png, max_map_side, max_map_side);
      png_read_info(png, info);
      png_set_expand_16(png);
      png_set_gray_to_rgb(png);
      png_set_add_alpha(png, 0xffff, PNG_FILLER_AFTER);
      passes_ = png_set_interlace_handling(png);
      png_read_update_info(png, info);
      columns_ = png_get_image_width(png, info);
      rows_ = png_get_image_height(png, info);
    });
    if (passes_ == 1) {
      bytes_.resize(columns_ * pixel_bytes);
    } else {
      decode_interlaced();
    }
  }

  bool read_row(std::vector<double>& row) override {
    if (rows_read_ == rows_) {
      decoder_.call([](png_structp png, png_infop) { png_read_end(png, nullptr); });
      return false;
    }
    if (passes_ == 1) decode_row(0);
    const png_byte* pixels = row_bytes(passes_ == 1 ? 0 : rows_read_);
    row.resize(columns_);
    for (std::size_t i = 0; i < columns_; ++i) row[i] = shade_of(pixels + i * pixel_bytes);
    ++rows_read_;
    return true;
  }

  bool is_image() const override { return true; }

 private:
  png_byte* row_bytes(std::size_t row) { return &bytes_[row * columns_ * pixel_bytes]; }

  void decode_row(std::size_t into) {
    decoder_.call([&](png_structp png, png_infop) { png_read_row(png, row_bytes(into), nullptr); });
  }

  void decode_interlaced() {
    if (static_cast<double>(columns_ * rows_) > max_interlaced_pixels) {
      decoder_.fail("is interlaced, and has more than 4096 x 4096 pixels; save it without interlacing");
    }
    bytes_.resize(rows_ * columns_ * pixel_bytes);
    for (int pass = 0; pass < passes_; ++pass) {
      for (std::size_t row = 0; row < rows_; ++row) decode_row(row);
    }
  }

  PngDecoder decoder_;
  std::vector<png_byte> bytes_;
  int passes_ = 1;
  std::size_t columns_ = 0;
  std::size_t rows_ = 0;
  std::size_t rows_read_ = 0;
};

}  // namespace

std::unique_ptr<MapReader> open_png_map(const std::filesystem::path& path) { return std::make_unique<PngMap>(path); }

}  // namespace meniscus
