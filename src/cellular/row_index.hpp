#pragma once

#include <algorithm>
#include <span>
#include <tuple>
#include <utility>
#include <vector>

#include "rows.hpp"

namespace meniscus::cellular {

/// Items that each belong to a cell (i, j), which a sweep finds by row.
template <class Item>
class RowIndex {
 public:
  RowIndex() = default;
  explicit RowIndex(std::vector<Item> items) : items_(std::move(items)) {
    std::ranges::stable_sort(items_, {}, [](const Item& item) { return std::tuple(item.j, item.i); });
    if (items_.empty()) return;
    first_row_ = items_.front().j;
    for (int j = first_row_; j <= items_.back().j + 1; ++j) {
      starts_.push_back(std::ranges::lower_bound(items_, j, {}, &Item::j) - items_.begin());
    }
  }

  std::span<const Item> all() const { return items_; }

  std::span<const Item> in(int j, Span columns) const {
    if (j < first_row_ || j - first_row_ + 1 >= std::ssize(starts_) || columns.empty()) return {};
    const std::span row(items_.begin() + starts_[j - first_row_], items_.begin() + starts_[j - first_row_ + 1]);
    return {std::ranges::lower_bound(row, columns.begin, {}, &Item::i),
            std::ranges::lower_bound(row, columns.end, {}, &Item::i)};
  }

 private:
  std::vector<Item> items_;
  int first_row_ = 0;
  std::vector<std::ptrdiff_t> starts_;
};

}  // namespace meniscus::cellular
