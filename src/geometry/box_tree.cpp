#include "meniscus/geometry/box_tree.hpp"

#include <algorithm>

namespace meniscus {

struct BoxTree::Entry {
  Bounds box;
  int item;
};

BoxTree::BoxTree(const std::vector<Bounds>& boxes) : nodes_(1) {
  std::vector<Entry> entries;
  entries.reserve(boxes.size());
  for (const Bounds& box : boxes) entries.push_back({box, static_cast<int>(entries.size())});
  build(0, entries);
}

void BoxTree::build(int index, std::span<Entry> entries) {
  constexpr std::size_t leaf_size = 3;
  Bounds centres;
  for (const Entry& entry : entries) {
    nodes_[index].box.extend(entry.box);
    centres.extend(entry.box.center());
  }
  if (entries.size() <= leaf_size) {
    nodes_[index].first = static_cast<int>(items_.size());
    nodes_[index].count = static_cast<int>(entries.size());
    for (const Entry& entry : entries) items_.push_back(entry.item);
    return;
  }

  int axis = 0;
  centres.sizes().maxCoeff(&axis);
  const std::size_t half = entries.size() / 2;
  const auto centre = [axis](const Entry& entry) { return entry.box.min()[axis] + entry.box.max()[axis]; };
  std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(half), {}, centre);

  const int left = static_cast<int>(nodes_.size());
  nodes_[index].first = left;
  nodes_.resize(nodes_.size() + 2);
  build(left, entries.first(half));
  build(left + 1, entries.subspan(half));
}

}  // namespace meniscus
