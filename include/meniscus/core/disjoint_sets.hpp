#pragma once

#include <algorithm>
#include <numeric>
#include <vector>

namespace meniscus {

/// The numbers below a count, in sets that can be united. A set is named by its lowest member.
class DisjointSets {
 public:
  explicit DisjointSets(std::size_t count) : parent_(count) { std::iota(parent_.begin(), parent_.end(), 0); }

  int find(int member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }

  void unite(int one, int other) {
    one = find(one);
    other = find(other);
    parent_[std::max(one, other)] = std::min(one, other);
  }

 private:
  std::vector<int> parent_;
};

}  // namespace meniscus
