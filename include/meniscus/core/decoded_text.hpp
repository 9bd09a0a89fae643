#pragma once

#include <array>
#include <memory>
#include <streambuf>
#include <string>
#include <string_view>

struct UConverter;

namespace meniscus {

/// What stands in a decoded text for bytes that are no letter of its encoding.
inline constexpr std::string_view unknown_letter = "\ufffd";

/// The text in a stream of bytes, as UTF-8 with every line ending a line feed. The bytes are in the Unicode encoding
/// that their byte order mark names, or else in UTF-8. Every file of text that a user gives is read through this.
class DecodedText final : public std::streambuf {
 public:
  explicit DecodedText(std::streambuf& bytes);

 private:
  int_type underflow() override;
  void read_bytes();
  /// Unifies the line endings in [first, last) in place, and returns their new end.
  char* with_line_feeds(char* first, const char* last);

  using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;
  static constexpr std::size_t batch = 1 << 14;

  std::streambuf& source_;
  std::array<char, batch> bytes_;
  std::string_view unread_;
  bool is_at_end_ = false;
  Converter from_;
  Converter to_;
  std::array<char16_t, 1024> pivot_;
  char16_t* pivot_source_ = pivot_.data();
  char16_t* pivot_target_ = pivot_.data();
  std::array<char, batch> text_;
  bool follows_return_ = false;
};

/// The same for bytes in memory.
std::string decoded_text(std::string_view bytes);

}  // namespace meniscus
