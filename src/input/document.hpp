#pragma once

#include <list>
#include <string>
#include <string_view>

namespace meniscus::input {

/// A value in a YAML document, with aliases and merges expanded and keys in lower case.
struct Node {
  enum class Kind {
    absent,  ///< asked for, but not in the document
    blank,   ///< a key with nothing after it
    scalar,
    list,
    map,
  };

  Kind kind = Kind::absent;
  std::string key;    ///< in the map that holds it
  std::string place;  ///< where the user wrote it, such as "clip.yaml:12"
  std::string text;
  std::list<Node> children;  ///< a list, so that a child stays put while others are added

  bool is_empty() const { return kind == Kind::absent || kind == Kind::blank; }
  /// Makes this a map if it was empty, and gives it the key, with an absent value, if it lacked it.
  Node& child(std::string_view child_key);
};

inline constexpr int max_nesting = 32;
/// Limits on a document with every use of an alias counted in full.
inline constexpr std::size_t max_document_values = 1'000'000;
inline constexpr std::size_t max_document_bytes = 16 << 20;

/// Throws an InputError that names the file and the line.
Node parse_document(const std::string& text, const std::string& file_name);

/// Carries out one `--set KEY=VALUE`. A null value removes the key or the list's item.
void override_value(Node& document, const std::string& assignment);

/// The document as YAML, without its empty values.
std::string document_text(const Node& document);

}  // namespace meniscus::input
