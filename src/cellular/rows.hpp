#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>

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
  Rows(int fields, int rows, int width);

  double* at(int field, int row) const { return values_.get() + row * row_size_ + field * stride_ + lanes; }
  /// The first `fields` fields of a row, with their padding.
  std::span<double> leading(int fields, int row) const { return {at(0, row) - lanes, fields * stride_}; }
  std::size_t row_size() const { return row_size_; }
  void clear();

 private:
  std::size_t stride_;
  std::size_t row_size_;
  std::size_t size_;
  std::unique_ptr<double, void (*)(void*)> values_ = {nullptr, std::free};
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
