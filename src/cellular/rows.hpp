#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>

namespace meniscus::cellular {

/// The doubles in the widest vector. Rows are aligned to it.
inline constexpr int lanes = 8;

/// The cells of a row from `begin` up to but not including `end`.
struct Span {
  int begin = 0;
  int end = 0;

  bool empty() const { return begin >= end; }
  bool contains(int i) const { return i >= begin && i < end; }
  Span padded(int margin) const { return empty() ? Span() : Span{begin - margin, end + margin}; }
  /// The whole vectors that hold it.
  Span aligned() const { return {begin & -lanes, (end + lanes - 1) & -lanes}; }
  Span operator&(const Span& other) const { return {std::max(begin, other.begin), std::min(end, other.end)}; }
  /// The least span that holds both.
  Span operator|(const Span& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
};

/// Rows of several fields, which start as zeros. The fields of a row lie together in memory.
class Rows {
 public:
  /// A row may be used a vector past both its ends, and a stencil there reaches into the next.
  static constexpr int padding = 2 * lanes;

  Rows(int fields, int rows, int width);

  double* at(int field, int row) const { return values_.get() + row * row_size_ + field * stride_ + padding; }
  /// In doubles, from one field to the next, and from one row to the next.
  std::ptrdiff_t stride() const { return stride_; }
  std::ptrdiff_t row_size() const { return row_size_; }
  void clear();

 private:
  std::ptrdiff_t stride_;
  std::ptrdiff_t row_size_;
  std::size_t size_;
  std::unique_ptr<double, void (*)(void*)> values_ = {nullptr, std::free};
};

/// The latest few rows of a panel, of quantities that a sweep needs for a moment only. They stay in the cache.
template <int kept>
class Ring {
 public:
  Ring(int fields, int width) : rows_(fields, kept, width) {}

  /// Indexed by the grid's columns.
  double* operator()(int field, int row) const { return rows_.at(field, (row % kept + kept) % kept) - first_column_; }
  /// Clears it, for the panel that starts at this column.
  void move_to(int first_column) {
    rows_.clear();
    first_column_ = first_column;
  }

 private:
  Rows rows_;
  int first_column_ = 0;
};

}  // namespace meniscus::cellular
