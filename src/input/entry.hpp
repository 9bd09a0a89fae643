#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "document.hpp"
#include "input_files.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/core/text.hpp"
#include "meniscus/core/vector_table.hpp"
#include "meniscus/input/units.hpp"

namespace meniscus::input {

enum class Range { any, not_negative, positive, half_turn };

/// The rule that a value breaks, if any.
std::string_view broken_rule(double value, Range range);

/// A value of the case, with its path for messages. Reading it checks it, and rewrites it in the document in SI, or
/// as its default if it was left out. So a document that has been read is the case as run, to the last bit.
class Entry {
 public:
  Entry(Node& node, const CaseFolder& folder, std::string path = {})
      : node_(&node), folder_(&folder), path_(std::move(path)) {}

  const CaseFolder& folder() const { return *folder_; }
  bool is_given() const { return node_->kind != Node::Kind::absent; }
  bool is_list() const { return node_->kind == Node::Kind::list; }
  bool is_map() const { return node_->kind == Node::Kind::map; }
  const std::string& path() const { return path_; }
  const std::string& key() const { return node_->key; }

  /// Such as "clip.yaml:12: bodies.0.density".
  std::string location() const;
  [[noreturn]] void fail(std::string_view cause) const;
  /// Fails if the value is given.
  void refuse(std::string_view cause) const;

  /// Checks that this is a map, perhaps left out, with no keys but `known`, and puts them in that order.
  void expect_keys(const Words& known) const;
  /// The one entry of a map such as {sphere: ...}.
  Entry choice(const Words& known) const;
  Entry operator[](std::string_view key) const;

  /// The items of a list, perhaps left out.
  std::vector<Entry> items() const;
  std::vector<Entry> items(std::size_t count) const;

  /// Stands in for a value that was left out.
  const Entry& or_text(std::string_view fallback) const;
  const Entry& or_number(double fallback, const Quantity& kind = quantity::number) const;
  const Entry& or_numbers(const std::vector<double>& fallback) const;
  const Entry& or_vector(const Vec3& fallback) const { return or_numbers({fallback.begin(), fallback.end()}); }

  std::string text() const;
  /// Text that can name a row or a column.
  std::string name() const;
  void rewrite(std::string text) const;
  /// Whether the value is this word, in any case.
  bool is_word(std::string_view word) const;
  /// The index of the value among `known`.
  std::size_t keyword(const Words& known) const;
  bool flag(bool fallback) const;
  int integer(int least) const;
  /// Whether the value is a number with a unit of this kind.
  bool has_unit_of(const Quantity& kind) const;
  double number(const Quantity& kind, Range range = Range::any) const;
  std::vector<double> numbers(std::size_t count, const Quantity& kind, Range range = Range::any) const;
  Vec3 vector(const Quantity& kind, Range range = Range::any) const;
  /// [x, y, z], or [x, y] for z = 0.
  Vec3 vector_in_plan(const Quantity& kind) const;
  /// A vector that is not zero, scaled to length 1.
  Vec3 direction() const;
  /// A number, a table {at, value}, a table in a {file}, or a sine {mean, amplitude, frequency}. Collective.
  TimeTable table(const Quantity& kind, Range range) const;
  /// The same with vectors for values.
  VectorTable vector_table(const Quantity& kind) const;
  /// Either of the two, as one table or three.
  std::vector<TimeTable> scalar_or_vector_table(const Quantity& kind) const;

  /// Calls `read`, and adds this entry's location to an InputError from it.
  template <class Read>
  auto locate_errors(Read read) const {
    try {
      return read();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

 private:
  Entry inner(Node& child, std::string_view name) const;
  const std::string& scalar(std::string_view expected) const;

  Node* node_;
  const CaseFolder* folder_;
  std::string path_;
};

}  // namespace meniscus::input
