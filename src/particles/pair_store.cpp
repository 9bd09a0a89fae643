#include "meniscus/particles/pair_store.hpp"

#include <sys/mman.h>

#include <new>

namespace meniscus {

PairStore::Slab::Slab(std::size_t least_rows) {
  constexpr std::size_t huge_page = 2 << 20;
  const std::size_t bytes = (least_rows * sizeof(PairRow) / huge_page + 2) * huge_page;
  capacity = bytes / sizeof(PairRow);
  rows.reset(static_cast<PairRow*>(std::aligned_alloc(huge_page, bytes)));
  if (!rows) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  madvise(rows.get(), bytes, MADV_HUGEPAGE);
#endif
}

void PairStore::reset(const ParticleView& particles, float reach) {
  particles_ = particles;
  reach_ = reach;
  fit(groups_, lanes::padded(particles.count) / lanes::width);
  current_ = used_ = 0;
}

PairList& PairStore::find(const Chunk& chunk) const {
  thread_local PairList list;  // which stays in the cache
  list.find(particles_, chunk, reach_);
  return list;
}

PairRow* PairStore::take(std::size_t count) {
  for (; current_ < slabs_.size() && used_ + count > slabs_[current_].capacity; ++current_) used_ = 0;
  if (current_ == slabs_.size()) slabs_.emplace_back(count);
  used_ += count;
  return slabs_[current_].rows.get() + (used_ - count);
}

void PairStore::keep(const Chunk& chunk, const PairList& list) {
  std::size_t count = 0;
  for (int first = chunk.first; first < chunk.last; first += lanes::width) count += list.rows({first}).size();
  PairRow* next = nullptr;
#pragma omp critical(pair_store)
  next = take(count);
  for (int first = chunk.first; first < chunk.last; first += lanes::width) {
    const std::span<const PairRow> rows = list.rows({first});
    groups_[first / lanes::width] = {next, rows.size()};
    next = std::uninitialized_copy(rows.begin(), rows.end(), next);
  }
}

}  // namespace meniscus
