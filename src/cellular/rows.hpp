#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace meniscus::cellular {

/// The doubles in the widest vector. Rows are aligned to it, and padded by as many on both sides.
inline constexpr int lanes = 8;

/// The cells of a row from `begin` up to but not including `end`; both are multiples of `lanes`.
struct Span {
  int begin;
  int end;
};

/// Rows of several fields, which start as zeros. The fields of a row lie together in memory.
class Rows {
 public:
  Rows(int fields, int rows, int width)
      : stride_(width + 2 * lanes), row_size_(fields * stride_), values_(rows * row_size_ + lanes) {
    void* start = values_.data();
    std::size_t room = values_.size() * sizeof(double);
    first_ = static_cast<double*>(std::align(lanes * sizeof(double), sizeof(double), start, room));
  }
  Rows(const Rows&) = delete;
  Rows& operator=(const Rows&) = delete;

  double* at(int field, int row) const { return first_ + row * row_size_ + field * stride_ + lanes; }
  /// The first `fields` fields of a row, with their padding.
  std::span<double> leading(int fields, int row) const { return {first_ + row * row_size_, fields * stride_}; }
  void clear() { std::ranges::fill(values_, 0.0); }

 private:
  std::size_t stride_;
  std::size_t row_size_;
  std::vector<double> values_;
  double* first_;
};

/// The latest four rows of quantities that a sweep needs for a moment only. They stay in the cache.
class Ring {
 public:
  Ring(int fields, int width) : rows_(fields, 4, width) {}

  double* operator()(int field, int row) const { return rows_.at(field, row & 3); }
  void clear() { rows_.clear(); }

 private:
  Rows rows_;
};

}  // namespace meniscus::cellular
