#include "meniscus/particles/pair_list.hpp"

#include <algorithm>

#include "meniscus/particles/nearby.hpp"

namespace meniscus {
namespace {

using lanes::Int;
using lanes::Real3;

/// The neighbours of eight particles, as a plain list for each.
class Lists {
 public:
  /// Fills the lists of the cluster's particles. The first of the eight is in the slot `first`.
  void find(const Nearby& nearby, int first, float reach) {
    const int candidates = nearby.count();
    const std::int32_t* slots = nearby.slots();
    for (int slot = nearby.cluster().first; slot < nearby.cluster().last; ++slot) {
      const int lane = slot - first;
      const Real3& own = nearby.own();
      const Real3 centre = {lanes::all(own.x[lane]), lanes::all(own.y[lane]), lanes::all(own.z[lane])};
      std::int32_t* list = room(lane, candidates);
      int count = 0;
      for (int k = 0; k < candidates; k += lanes::width) {
        const Real3 offset = centre - nearby.places(k);
        const Int others = lanes::load<Int>(slots + k);
        const lanes::Selection near((offset.dot(offset) < reach * reach) & (others != slot));
        lanes::store(near.packed(others), list + count);
        count += near.count();
      }
      counts_[lane] = count;
    }
  }

  int longest() const { return *std::max_element(counts_.begin(), counts_.end()); }

  /// Turns the lists into `longest()` rows, and empties them.
  void move_to(PairRow* rows, int first) {
    const int length = longest();
    std::array<const std::int32_t*, lanes::width> lists = {};
    for (int lane = 0; lane < lanes::width; ++lane) lists[lane] = room(lane, length);
    const Int counts = lanes::load<Int>(counts_.data());
    for (int k = 0; k < length; ++k) {
      Int row;
      for (int lane = 0; lane < lanes::width; ++lane) row[lane] = lists[lane][k];
      lanes::store(lanes::offsets_of(k < counts ? row : first + lanes::numbers), rows[k].neighbours.data());
    }
    counts_ = {};
  }

 private:
  std::int32_t* room(int lane, int count) {
    if (const std::size_t size = count + lanes::width; lists_[lane].size() < size) grow(lists_[lane], 2 * size);
    return lists_[lane].data();
  }

  __attribute__((noinline)) static void grow(std::vector<std::int32_t>& list, std::size_t size) { list.resize(size); }

  std::array<std::vector<std::int32_t>, lanes::width> lists_;
  std::array<int, lanes::width> counts_ = {};
};

__attribute__((noinline)) void make_room(std::vector<PairRow>& rows, std::size_t size) {
  if (size > rows.size()) rows.resize(size);
}

}  // namespace

void PairList::find(const ParticleView& particles, const Chunk& chunk, float reach) {
  Nearby nearby(particles, reach);
  Lists lists;
  vectorised<Instructions::avx512>([&] {
    for (int first = chunk.first, group = 0; first < chunk.last; first += lanes::width, ++group) {
      nearby.for_each_cluster(first, [&] { lists.find(nearby, first, reach); });
      starts_[group + 1] = starts_[group] + lists.longest();
      make_room(rows_, starts_[group + 1]);
      lists.move_to(rows_.data() + starts_[group], first);
    }
  });
}

}  // namespace meniscus
