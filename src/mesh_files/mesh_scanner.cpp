#include "mesh_scanner.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

namespace meniscus {
namespace {

bool is_line_end(char c) { return c == '\n'; }
/// Control characters count too, since old programs pad their files with NUL or Ctrl-Z.
bool is_space(char c) { return static_cast<unsigned char>(c) <= ' '; }

template <class Number>
bool read_whole(std::string_view word, Number& value) {
  if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  return error == std::errc() && end == word.data() + word.size();
}

}  // namespace

bool MeshScanner::at_joined_line_end() const { return rest_.starts_with("\\\n"); }

std::string_view MeshScanner::word_on_line() {
  while (!rest_.empty() && !is_line_end(rest_.front())) {
    if (is_space(rest_.front())) {
      rest_.remove_prefix(1);
    } else if (at_joined_line_end()) {
      skip_line();
    } else {
      break;
    }
  }
  const auto ends_word = [](char c) { return is_space(c) || c == '#'; };
  const std::string_view found(rest_.begin(), std::ranges::find_if(rest_, ends_word));
  rest_.remove_prefix(found.size());
  return found;
}

std::string_view MeshScanner::word() {
  std::string_view found = word_on_line();
  while (found.empty() && !rest_.empty()) {
    skip_line();
    found = word_on_line();
  }
  return found;
}

void MeshScanner::skip_line() {
  rest_ = {std::ranges::find_if(rest_, is_line_end), rest_.end()};
  if (rest_.empty()) return;
  rest_.remove_prefix(1);
  ++line_;
}

bool MeshScanner::completes(std::string_view word, std::string_view first, std::string_view second) {
  if (!equal_ignoring_case(word.substr(0, first.size()), first)) return false;
  return equal_ignoring_case(word.size() > first.size() ? word.substr(first.size()) : word_on_line(), second);
}

void MeshScanner::expect(std::string_view keyword) {
  const std::string_view found = word();
  if (!equal_ignoring_case(found, keyword)) fail_expecting(quoted_word(keyword), found);
}

double MeshScanner::number(std::string_view word) const {
  double value = 0.0;
  if (read_whole(word, value)) return value;
  fail_expecting(word.find(',') == std::string_view::npos ? "a number" : "a number with a decimal point and no comma",
                 word);
}

double MeshScanner::coordinate(std::string_view word) const {
  const double value = number(word);
  if (!std::isfinite(value)) fail_expecting("a finite coordinate", word);
  return value;
}

std::int64_t MeshScanner::integer(std::string_view word) const {
  std::int64_t value = 0;
  if (!read_whole(word, value)) fail_expecting("a whole number", word);
  return value;
}

void MeshScanner::fail_expecting(std::string_view wanted, std::string_view found) const {
  if (rest_.empty()) fail(fmt::format("the file is cut short where {} should be; export or copy it again", wanted));
  fail(fmt::format("expected {}, but found {}; correct the line, or export the mesh again", wanted,
                   found.empty() ? "the end of the line" : quoted_word(found)));
}

}  // namespace meniscus
