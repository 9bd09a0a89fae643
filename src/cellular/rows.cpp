#include "rows.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace meniscus::cellular {

Rows::Rows(int fields, int rows, int width)
    : stride_(width + 2 * padding), row_size_(fields * stride_), size_(rows * row_size_) {
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t bytes = size_ * sizeof(double);
  const std::size_t alignment = bytes < huge_page / 4 ? lanes * sizeof(double) : huge_page;
  const std::size_t room = (bytes + alignment - 1) / alignment * alignment;
  values_.reset(static_cast<double*>(std::aligned_alloc(alignment, room)));
  if (!values_) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  // A sweep reads many rows at once, and small pages would overflow the processor's table of addresses.
  if (alignment == huge_page) madvise(values_.get(), room, MADV_HUGEPAGE);
#endif
  clear();
}

void Rows::clear() { std::fill_n(values_.get(), size_, 0.0); }

}  // namespace meniscus::cellular
