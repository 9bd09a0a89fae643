#include "document.hpp"

#include <fmt/format.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <sstream>
#include <utility>
#include <vector>

#include "meniscus/core/decoded_text.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/core/text.hpp"

namespace meniscus::input {
namespace {

using Kind = Node::Kind;

/// The place of a line, counted from 0.
using Locator = std::function<std::string(int)>;

/// yaml-cpp lets a quote run to the end of the text. This comment is added there, and such a quote swallows it.
constexpr std::string_view end_comment = "#end-of-the-document";

[[noreturn]] void fail(const std::string& place, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", place, cause));
}

/// Builds the tree from the parser's events, where repeated keys, cycles and runaway aliases can still be seen.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(Locator locate) : locate_(std::move(locate)) {}

  Node take_root() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark&) override {}
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { add(new_node(Kind::blank, mark), anchor); }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  void OnScalar(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor, const std::string& text) override {
    if (text.find(end_comment) != std::string::npos) fail(locate_(mark.line), "this quote is never closed");
    add(new_node(Kind::scalar, mark, text), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.contains(anchor)) fail(locate_(mark.line), "this alias stands inside the value that it names");
    add(copy(anchors_.at(anchor), locate_(mark.line), open_.size()), YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value) override {
    open(Kind::list, mark, anchor);
  }

  void OnMapStart(const YAML::Mark& mark, const std::string&, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value) override {
    open(Kind::map, mark, anchor);
  }

 private:
  /// A list or map whose end has not come yet.
  struct Open {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::optional<Node> key = {};  ///< of the value that comes next
    std::set<std::string> keys = {};
    std::list<Node> merged = {};  ///< the entries that `<<` brings in
  };

  void count(const Node& node, const std::string& place, std::size_t depth) {
    if (depth > max_nesting) fail(place, fmt::format("values are nested more than {} deep", max_nesting));
    bytes_ += node.key.size() + node.text.size();
    if (++values_ > max_document_values || bytes_ > max_document_bytes) {
      fail(place, fmt::format("with its aliases expanded the case has more than {} values or {} MiB",
                              max_document_values, max_document_bytes >> 20));
    }
  }

  Node new_node(Kind kind, const YAML::Mark& mark, const std::string& text = {}) {
    Node node{kind, {}, locate_(mark.line), text, {}};
    count(node, node.place, open_.size());
    return node;
  }

  Node copy(const Node& original, const std::string& place, std::size_t depth) {
    count(original, place, depth);
    Node node{original.kind, original.key, original.place, original.text, {}};
    for (const Node& child : original.children) node.children.push_back(copy(child, place, depth + 1));
    return node;
  }

  void open(Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({new_node(kind, mark), anchor});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    for (Node& entry : closed.merged) {
      if (closed.keys.insert(entry.key).second) closed.node.children.push_back(std::move(entry));
    }
    add(std::move(closed.node), closed.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) anchors_[anchor] = copy(node, node.place, 0);
    if (open_.empty()) return add_root(std::move(node));
    Open& parent = open_.back();
    if (parent.node.kind == Kind::list) return parent.node.children.push_back(std::move(node));
    if (!parent.key) return add_key(parent, std::move(node));
    node.key = parent.key->text;
    node.place = parent.key->place;
    parent.key.reset();
    if (node.key == "<<") return merge(parent, node);
    parent.node.children.push_back(std::move(node));
  }

  void add_root(Node node) {
    if (root_.is_empty()) {
      root_ = std::move(node);
    } else if (!node.is_empty()) {
      fail(node.place, "a second YAML document starts here; a file holds one case");
    }
  }

  void add_key(Open& map, Node key) {
    if (key.kind != Kind::scalar) fail(key.place, "expected a key, which is a plain word");
    map.key = std::move(key);
    map.key->text = lower_case(map.key->text);
    if (!map.keys.insert(map.key->text).second) fail(map.key->place, path() + ": repeated key; keep one of them");
  }

  static void merge(Open& map, Node& source) {
    if (source.kind == Kind::map) return map.merged.splice(map.merged.end(), source.children);
    if (source.kind != Kind::list) fail(source.place, "<<: expected the alias of a map, or a list of them");
    for (Node& item : source.children) merge(map, item);
  }

  std::string path() const {
    std::string path;
    for (const Open& level : open_) {
      path += '.';
      path += level.key ? excerpt(level.key->text) : std::to_string(level.node.children.size());
    }
    return path.substr(1);
  }

  Locator locate_;
  Node root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
};

/// Says what is usually behind the parser's complaint about a line.
std::string syntax_fault(const YAML::Exception& error, std::string_view line) {
  if (line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos) {
    return "this line is indented with a tab; YAML needs spaces";
  }
  if (error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW) {
    return "a [ on or before this line lacks its ], or a comma is missing";
  }
  if (error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW) {
    return "a { on or before this line lacks its }, or a comma is missing";
  }
  return fmt::format("this is not YAML ({}); check the indentation, and that a space follows each colon",
                     excerpt(error.msg));
}

/// Makes a no-break space from a web page a space where YAML needs one.
std::string with_plain_blanks(std::string_view text) {
  constexpr std::string_view no_break_space = "\u00a0";
  constexpr std::string_view before_a_blank = " \n:,-[{";
  std::string plain;
  while (!text.empty()) {
    if (text.starts_with(no_break_space) && (plain.empty() || before_a_blank.find(plain.back()) != std::string::npos)) {
      plain += ' ';
      text.remove_prefix(no_break_space.size());
    } else {
      plain += text.front();
      text.remove_prefix(1);
    }
  }
  return plain;
}

Node parse(const std::string& bytes, const Locator& locate) {
  const std::string text = with_plain_blanks(decoded_text(bytes));
  if (text.find('\0') != std::string::npos) fail(locate(0), "this is not plain text; save the case as UTF-8");
  std::istringstream stream(fmt::format("{}\n{}\n", text, end_comment));
  TreeBuilder builder(locate);
  try {
    YAML::Parser parser(stream);
    // Some stray characters make yaml-cpp find empty documents without end.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents > 2) fail(locate(0), "this is not one YAML document; look for a stray comma or ---");
    }
  } catch (const YAML::Exception& error) {
    const Words lines = split(text, '\n');
    const int line = std::clamp(error.mark.line, 0, static_cast<int>(lines.size()) - 1);
    fail(locate(line), syntax_fault(error, lines[line]));
  }
  return builder.take_root();
}

/// The item of a list at an index; one past the end adds an item.
Node& list_item(Node& list, std::string_view index_text, const std::string& place) {
  const std::optional<std::size_t> index = parse_digits(index_text);
  const std::size_t count = list.children.size();
  if (!index || *index > count) {
    fail(place,
         fmt::format("there is no item \"{}\" in a list of {}; items are numbered from 0", excerpt(index_text), count));
  }
  return *index == count ? list.children.emplace_back() : *std::next(list.children.begin(), static_cast<int>(*index));
}

bool is_leaf(const Node& node) { return node.children.empty(); }

void emit(YAML::Emitter& out, const Node& node) {
  if (node.kind == Kind::scalar) {
    out << node.text;
    return;
  }
  const bool is_map = node.kind == Kind::map;
  if (std::ranges::all_of(node.children, is_leaf) && (!is_map || node.children.empty())) out << YAML::Flow;
  out << (is_map ? YAML::BeginMap : YAML::BeginSeq);
  for (const Node& child : node.children) {
    if (child.is_empty()) continue;
    if (is_map) out << YAML::Key << child.key << YAML::Value;
    emit(out, child);
  }
  out << (is_map ? YAML::EndMap : YAML::EndSeq);
}

}  // namespace

Node& Node::child(std::string_view child_key) {
  kind = Kind::map;
  const auto found = std::ranges::find(children, child_key, &Node::key);
  if (found != children.end()) return *found;
  return children.emplace_back(Node{Kind::absent, std::string(child_key), place, {}, {}});
}

Node parse_document(const std::string& text, const std::string& file_name) {
  return parse(text, [&](int line) { return fmt::format("{}:{}", file_name, line + 1); });
}

void override_value(Node& document, const std::string& assignment) {
  const std::string place = "--set " + excerpt(assignment);
  const std::size_t equals = assignment.find('=');
  const std::string path = lower_case(trimmed(assignment.substr(0, equals)));
  const Words keys = split(path, '.');
  if (equals == std::string::npos || trimmed(assignment.substr(equals + 1)).empty() ||
      std::ranges::count(keys, "") > 0 || keys.size() > max_nesting) {
    fail(place, "expected KEY=VALUE, such as time.end=2s or bodies.0.density=400");
  }
  Node* parent = nullptr;
  Node* target = &document;
  for (const std::string_view key : keys) {
    parent = target;
    if (parent->kind == Kind::scalar) fail(place, fmt::format("{} is a single value; set it as a whole", parent->key));
    if (parent->is_empty()) {
      parent->kind = parse_digits(key) ? Kind::list : Kind::map;
      parent->place = place;
    }
    target = parent->kind == Kind::list ? &list_item(*parent, key, place) : &parent->child(key);
  }
  Node value = parse(assignment.substr(equals + 1), [&](int) -> const std::string& { return place; });
  value.key = target->key;
  *target = std::move(value);
  if (target->is_empty()) parent->children.remove_if([&](const Node& child) { return &child == target; });
}

std::string document_text(const Node& document) {
  YAML::Emitter out;
  emit(out, document);
  return fmt::format("{}\n", out.c_str());
}

}  // namespace meniscus::input
