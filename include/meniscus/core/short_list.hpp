#pragma once

#include <algorithm>
#include <array>
#include <cassert>

namespace meniscus {

/// A list of at most `capacity` items that allocates nothing, and so may be part of a record sent between ranks.
template <class Item, int capacity>
class ShortList {
 public:
  void push_back(const Item& item) {
    assert(size_ < capacity);
    items_[size_++] = item;
  }

  int size() const { return size_; }
  bool empty() const { return size_ == 0; }
  bool full() const { return size_ == capacity; }
  bool contains(const Item& item) const { return std::find(begin(), end(), item) != end(); }
  const Item& operator[](int index) const { return items_[index]; }
  const Item* begin() const { return items_.data(); }
  const Item* end() const { return items_.data() + size_; }

 private:
  std::array<Item, capacity> items_;
  int size_ = 0;
};

}  // namespace meniscus
