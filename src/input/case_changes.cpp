#include "meniscus/input/case_changes.hpp"

#include <algorithm>

#include "document.hpp"
#include "meniscus/core/text.hpp"

namespace meniscus {
namespace {

using input::Node;

/// On one line.
std::string value_text(const Node& node) {
  if (node.is_empty()) return "not given";
  if (node.kind == Node::Kind::scalar) return node.text;
  const bool is_map = node.kind == Node::Kind::map;
  std::string text;
  for (const Node& child : node.children) {
    text += (text.empty() ? "" : ", ") + (is_map ? child.key + ": " : "") + value_text(child);
  }
  return is_map ? '{' + text + '}' : '[' + text + ']';
}

/// Vectors and tables are compared whole.
bool is_list_of_maps(const Node& node) {
  return node.kind == Node::Kind::list &&
         std::ranges::all_of(node.children, [](const Node& item) { return item.kind == Node::Kind::map; });
}

void compare(Node& was, Node& is, const std::string& key, std::vector<CaseChange>& changes) {
  const std::string prefix = key.empty() ? key : key + '.';
  if (was.kind == Node::Kind::map && is.kind == Node::Kind::map) {
    for (const Node& old : was.children) is.child(old.key);
    for (Node& child : is.children) compare(was.child(child.key), child, prefix + child.key, changes);
  } else if (is_list_of_maps(was) && is_list_of_maps(is)) {
    const std::size_t count = std::max(was.children.size(), is.children.size());
    was.children.resize(count);
    is.children.resize(count);
    auto old = was.children.begin();
    int index = 0;
    for (Node& item : is.children) compare(*old++, item, prefix + std::to_string(index++), changes);
  } else if (was.is_empty() && key.ends_with(".contents")) {
    return;  // an earlier release noted no checksum of a table
  } else if (was.is_empty() && key == "sph.device" && is.text == "cpu") {
    return;  // an earlier release had no other
  } else if (value_text(was) != value_text(is)) {
    changes.push_back({key, excerpt(value_text(was)), excerpt(value_text(is))});
  }
}

}  // namespace

std::vector<CaseChange> changes_between(const std::string& earlier, const std::string& later) {
  Node was = input::parse_document(earlier, "the earlier case");
  Node is = input::parse_document(later, "the case");
  std::vector<CaseChange> changes;
  compare(was, is, "", changes);
  return changes;
}

}  // namespace meniscus
