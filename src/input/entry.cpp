#include "entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "meniscus/core/decoded_text.hpp"

namespace meniscus::input {
namespace {

using Kind = Node::Kind;

std::size_t index_of(std::string_view word, const Words& words) {
  return std::ranges::find(words, word) - words.begin();
}
bool is_among(std::string_view word, const Words& words) { return index_of(word, words) < words.size(); }

/// The shortest text that reads back as `value`. An angle is in degrees where that loses nothing.
std::string exact_text(double value, const Quantity& kind) {
  if (kind.dimension == quantity::angle.dimension) {
    std::string degrees = fmt::format("{:.9f}", std::clamp(value * 180.0 / pi, -1e6, 1e6));
    degrees = exact_text(parse_quantity(degrees, quantity::number), quantity::number);
    return parse_quantity(degrees, kind) == value ? degrees : fmt::format("{} rad", value);
  }
  std::string text = fmt::format("{}", value);
  const std::size_t exponent = text.find('e');
  // Readers of YAML 1.1, such as Python's, take 1e-05 for a word.
  if (exponent != std::string::npos && text.find('.') == std::string::npos) text.insert(exponent, ".0");
  return text;
}

}  // namespace

std::string_view broken_rule(double value, Range range) {
  if (range == Range::not_negative && value < 0.0) return "must not be negative";
  if (range == Range::positive && value <= 0.0) return "must be more than 0";
  if (range == Range::half_turn && (value < 0.0 || value > pi)) return "must be from 0 to 180 degrees";
  return {};
}

std::string Entry::location() const { return path_.empty() ? node_->place : node_->place + ": " + path_; }

void Entry::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", location(), cause)); }

void Entry::refuse(std::string_view cause) const {
  if (is_given()) fail(cause);
}

Entry Entry::inner(Node& child, std::string_view name) const {
  return Entry(child, *folder_, path_.empty() ? excerpt(name) : path_ + "." + excerpt(name));
}

void Entry::expect_keys(const Words& known) const {
  if (!is_map() && !node_->is_empty()) {
    fail(fmt::format("expected \"key: value\" pairs, with keys among {}", fmt::join(known, ", ")));
  }
  for (Node& child : node_->children) {
    if (child.kind == Kind::absent || is_among(child.key, known)) continue;
    const Entry stranger = inner(child, child.key);
    if (child.key.find(':') != std::string::npos) stranger.fail("unknown key (put a space after the colon)");
    stranger.fail("unknown key " + suggestion(child.key, known));
  }
  for (const std::string_view key : known) node_->child(key);
  node_->children.sort([&](const Node& a, const Node& b) { return index_of(a.key, known) < index_of(b.key, known); });
}

Entry Entry::choice(const Words& known) const {
  expect_keys(known);
  const auto is_chosen = [&](std::string_view key) { return (*this)[key].is_given(); };
  if (std::ranges::count_if(known, is_chosen) != 1) {
    fail(fmt::format("expected exactly one of {}", fmt::join(known, ", ")));
  }
  return (*this)[*std::ranges::find_if(known, is_chosen)];
}

Entry Entry::operator[](std::string_view key) const { return inner(node_->child(key), key); }

std::vector<Entry> Entry::items() const {
  if (node_->is_empty()) node_->kind = Kind::list;
  if (!is_list()) fail("expected a list: items in [brackets], or each on a line that starts with \"- \"");
  std::vector<Entry> items;
  for (Node& child : node_->children) items.push_back(inner(child, std::to_string(items.size())));
  return items;
}

std::vector<Entry> Entry::items(std::size_t count) const {
  const std::string expected = fmt::format("expected a list of {} values, in [brackets] with commas between", count);
  if (!is_list()) fail(is_given() ? expected : "missing; " + expected);
  if (node_->children.size() != count) fail(fmt::format("{}, but found {}", expected, node_->children.size()));
  return items();
}

const Entry& Entry::or_text(std::string_view fallback) const {
  if (!is_given()) rewrite(std::string(fallback));
  return *this;
}

const Entry& Entry::or_number(double fallback, const Quantity& kind) const {
  return or_text(exact_text(fallback, kind));
}

const Entry& Entry::or_numbers(const std::vector<double>& fallback) const {
  if (is_given()) return *this;
  node_->kind = Kind::list;
  for (const double value : fallback) Entry(node_->children.emplace_back(), *folder_).or_number(value);
  return *this;
}

const std::string& Entry::scalar(std::string_view expected) const {
  if (node_->is_empty()) fail(fmt::format("{}; expected {}", is_given() ? "has no value" : "missing", expected));
  if (node_->kind != Kind::scalar) fail(fmt::format("expected {}, not a {}", expected, is_list() ? "list" : "map"));
  if (node_->text.find(unknown_letter) != std::string::npos) {
    fail("holds a letter in another encoding; save the file as UTF-8");
  }
  return node_->text;
}

std::string Entry::text() const { return scalar("a text"); }

std::string Entry::name() const {
  const std::string& name = scalar("a name");
  if (trimmed(name).empty() || std::ranges::any_of(name, is_control)) fail("a name is one line of printable text");
  return name;
}

void Entry::rewrite(std::string text) const {
  node_->kind = Kind::scalar;
  node_->text = std::move(text);
}

bool Entry::is_word(std::string_view word) const {
  if (node_->kind != Kind::scalar || lower_case(trimmed(node_->text)) != word) return false;
  rewrite(std::string(word));
  return true;
}

std::size_t Entry::keyword(const Words& known) const {
  const std::string word = lower_case(trimmed(scalar(fmt::format("one of {}", fmt::join(known, ", ")))));
  if (!is_among(word, known)) fail(fmt::format("unknown value \"{}\" {}", excerpt(word), suggestion(word, known)));
  rewrite(word);
  return index_of(word, known);
}

bool Entry::flag(bool fallback) const {
  if (is_word("yes") || is_word("on")) rewrite("true");
  if (is_word("no") || is_word("off")) rewrite("false");
  return or_text(fallback ? "true" : "false").keyword({"false", "true"}) == 1;
}

int Entry::integer(int least) const {
  constexpr int most = 1'000'000;
  const double value = number(quantity::number);
  if (value != std::floor(value) || value < least || value > most) {
    fail(fmt::format("expected a whole number from {} to {}, not {}", least, most, value));
  }
  return static_cast<int>(value);
}

bool Entry::has_unit_of(const Quantity& kind) const {
  return node_->kind == Kind::scalar && is_quantity_of(node_->text, kind);
}

double Entry::number(const Quantity& kind, Range range) const {
  const std::string& text = scalar(fmt::format("{}, such as {}", kind.name, kind.example));
  const double value = locate_errors([&] { return parse_quantity(text, kind); });
  const std::string_view rule = broken_rule(value, range);
  if (!rule.empty()) fail(fmt::format("{}, but is {}", rule, excerpt(text)));
  rewrite(exact_text(value, kind));
  return value;
}

std::vector<double> Entry::numbers(std::size_t count, const Quantity& kind, Range range) const {
  std::vector<double> values;
  for (const Entry& item : items(count)) values.push_back(item.number(kind, range));
  return values;
}

Vec3 Entry::vector(const Quantity& kind, Range range) const { return Vec3(numbers(3, kind, range).data()); }

Vec3 Entry::vector_in_plan(const Quantity& kind) const {
  if (is_list() && node_->children.size() > 2) return vector(kind);
  const std::vector<double> plan = numbers(2, kind);
  return {plan[0], plan[1], 0.0};
}

Vec3 Entry::direction() const {
  const Vec3 along = vector(quantity::number);
  if (along.isZero(0.0)) fail("must not be [0, 0, 0]");
  return along.stableNormalized();
}

}  // namespace meniscus::input
