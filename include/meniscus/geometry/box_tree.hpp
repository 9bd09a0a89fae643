#pragma once

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "meniscus/core/vec.hpp"

namespace meniscus {

/// A bounding-volume hierarchy over items that it knows by their index and their box.
class BoxTree {
 public:
  explicit BoxTree(const std::vector<Bounds>& boxes);

  const Bounds& bounds() const { return nodes_.front().box; }

  /// Calls `visit(item)` for each item that may lie within a squared `reach` of `point`, the nearer ones first.
  /// `visit` returns the squared reach that holds from then on, so that a search for the nearest item can narrow it.
  template <class Visit>
  void visit_near(const Vec3& point, double squared_reach, const Visit& visit) const;

  /// Calls `visit(item)` for each item whose box may meet `region`.
  template <class Visit>
  void visit_overlapping(const Bounds& region, const Visit& visit) const {
    visit_overlapping(nodes_.front(), region, visit);
  }

 private:
  /// A leaf holds `count` items from `first` on. A branch has no items, and its children are `first` and the next.
  struct Node {
    Bounds box;
    int first = 0;
    int count = 0;

    bool is_leaf() const { return count > 0 || first == 0; }
    double squared_distance(const Vec3& point) const {
      return (box.min() - point).cwiseMax(point - box.max()).cwiseMax(0.0).squaredNorm();
    }
  };
  struct Entry;

  void build(int index, std::span<Entry> entries);
  std::span<const int> items_of(const Node& leaf) const { return std::span(items_).subspan(leaf.first, leaf.count); }

  template <class Visit>
  void visit_overlapping(const Node& node, const Bounds& region, const Visit& visit) const;

  std::vector<Node> nodes_;
  std::vector<int> items_;
};

template <class Visit>
void BoxTree::visit_near(const Vec3& point, double squared_reach, const Visit& visit) const {
  struct Pending {
    int node;
    double squared_distance;
  };
  std::array<Pending, 64> stack;  // each split halves the items, so the tree is under 32 deep
  int size = 0;
  stack[size++] = {0, nodes_.front().squared_distance(point)};
  while (size > 0) {
    const Pending top = stack[--size];
    if (top.squared_distance > squared_reach) continue;
    const Node& node = nodes_[top.node];
    if (node.is_leaf()) {
      for (const int item : items_of(node)) squared_reach = visit(item);
      continue;
    }
    const Pending left = {node.first, nodes_[node.first].squared_distance(point)};
    const Pending right = {node.first + 1, nodes_[node.first + 1].squared_distance(point)};
    const bool left_is_nearer = left.squared_distance < right.squared_distance;
    stack[size++] = left_is_nearer ? right : left;
    stack[size++] = left_is_nearer ? left : right;
  }
}

template <class Visit>
void BoxTree::visit_overlapping(const Node& node, const Bounds& region, const Visit& visit) const {
  if (!node.box.intersects(region)) return;
  if (node.is_leaf()) {
    for (const int item : items_of(node)) visit(item);
    return;
  }
  visit_overlapping(nodes_[node.first], region, visit);
  visit_overlapping(nodes_[node.first + 1], region, visit);
}

}  // namespace meniscus
