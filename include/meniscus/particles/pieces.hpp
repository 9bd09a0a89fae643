#pragma once

#include <span>
#include <vector>

#include "meniscus/particles/piece_numbers.hpp"
#include "meniscus/particles/target.hpp"

namespace meniscus {

/// The particles, in pieces that are more than a column's width apart. The target finds the piles, and the host joins
/// them.
template <class Target>
class Pieces : public PieceNumbers {
 public:
  /// Collective.
  void find(const ParticlesOn<Target>& set, int anchors, std::span<const Tie> ties) {
    std::vector<Pile> piles = find_piles(set);
    PieceNumbers::find(piles, anchors, ties, set.territory(),
                       [&](std::vector<Pile>& named) { share_names(set, named); });
    piles_.assign(piles);
    pieces_.fit(set.count());
    const Pile* numbered = piles_.data();
    int* pieces = pieces_.data();
    set.target().for_each(static_cast<int>(piles.size()), [=] PORTABLE(int k) {
      const Pile pile = numbered[k];
      for (int slot = pile.slots.first; slot < pile.slots.last; ++slot) pieces[slot] = pile.piece;
    });
  }

  /// By slot, without the ghosts.
  const int* of_particles() const { return pieces_.data(); }

  static std::vector<Pile> find_piles(const ParticlesOn<Target>& set) {
    const ParticleView particles = set.view();
    const Rectangle area = particles.mine.padded(1) & particles.seen;
    return set.target().template collect<Pile>(
        column_count(area), [=] PORTABLE(const ChunkOn<Target>& chunk, BasketOn<Target, Pile>& piles) {
          const float* heights = particles.heights;
          for (int k = chunk.first; k < chunk.last; ++k) {
            const Column at = column_numbered(k, area);
            const IndexRange column = particles.column(at[0], at[1]);
            for (int first = column.first, slot = first + 1; first < column.last; ++slot) {
              if (slot < column.last && heights[slot] - heights[slot - 1] <= column_width) continue;
              piles.push_back({at, {first, slot}, heights[first], heights[slot - 1], particles[first].id, -1});
              first = slot;
            }
          }
        });
  }

  // A column of ghosts is whole, so a pile has the same first particle on both ranks.
  void share_names(const ParticlesOn<Target>& set, std::vector<Pile>& piles) {
    piles_.assign(piles);
    names_.fit(set.slots());
    Pile* named = piles_.data();
    Id* names = names_.data();
    const auto count = static_cast<int>(piles.size());
    set.target().for_each(count, [=] PORTABLE(int k) { names[named[k].slots.first] = named[k].name; });
    set.share(names);
    set.target().for_each(count, [=] PORTABLE(int k) { named[k].name = names[named[k].slots.first]; });
    piles = piles_.read();
  }

 private:
  ArrayOn<Target, Pile> piles_;
  ArrayOn<Target, Id> names_;
  ArrayOn<Target, int> pieces_;
};

}  // namespace meniscus
