#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "meniscus/particles/pieces.hpp"
#include "motion.hpp"

namespace meniscus::sph {

/// Keeps the momentum of each piece of liquid, with the bodies that it touches, where its own forces do not.
/// Along an axis in which the tank or several bodies hold the piece there is nothing to go by, and nothing is changed.
template <class Target>
class Momentum {
 public:
  using Chunk = ChunkOn<Target>;

  Momentum(const Setting& setting, const Neighbourhood<Target>& near) : setting_(setting), near_(near) {}

  /// Whenever the neighbourhood has changed. Collective.
  void find_pieces() {
    const auto bodies = static_cast<int>(setting_.bodies.size());
    split_.find(near_.set(), bodies, bodies > 0 ? ties() : std::vector<Tie>());
    std::vector<std::int64_t> counts = count_holds();
    for (int k = 0; k < split_.count(); ++k) counts[width * k + 3] = split_.own_size(k);
    split_.join(counts, width, near_.territory());
    pieces_.clear();
    for (std::size_t k = 0; k < counts.size(); k += width) {
      const auto along = [&](int axis) { return counts[k + axis] == 0 ? nothing : unknown; };
      pieces_.push_back({static_cast<double>(counts[k + 3]), {along(0), along(1), along(2)}});
    }
    for (int b = 0; b < bodies; ++b) {
      for (int axis = 0; axis < 3; ++axis) {
        int& holder = pieces_[split_.of_anchor(b)].holders[axis];
        if (setting_.bodies[b].locked[axis]) holder = holder == nothing ? b : unknown;
      }
    }
    std::vector<std::uint8_t> loose;
    for (const Piece& piece : pieces_) loose.push_back(piece.holders != std::array<int, 3>{unknown, unknown, unknown});
    are_loose_.assign(loose);
  }

  /// Takes the net of these impulses off each piece as a uniform acceleration, or off the one body that holds it.
  /// Collective.
  void balance(Quad* on_particles, std::vector<Six>& on_bodies, const std::vector<BodyMotion>& bodies) const {
    std::vector<Double3> excess = totals(on_particles);
    std::vector<double> masses;
    for (const Piece& piece : pieces_) masses.push_back(piece.particles);
    for (int b = 0; b < std::ssize(bodies); ++b) {
      excess[split_.of_anchor(b)] += on_bodies[b].linear;
      masses[split_.of_anchor(b)] += bodies[b].mass;
    }
    for (std::size_t k = 0; k < pieces_.size(); ++k) {
      for (int axis = 0; axis < 3; ++axis) {
        if (const int body = pieces_[k].holders[axis]; body >= 0) on_bodies[body][axis] -= excess[k][axis];
      }
      excess[k] = pieces_[k].free_share(excess[k], masses[k]);
    }
    subtract(excess, on_particles);
    for (int b = 0; b < std::ssize(bodies); ++b) on_bodies[b].linear -= bodies[b].mass * excess[split_.of_anchor(b)];
  }

  /// The same for shifts of the particles, which then leave each free centre of mass in its place. Collective.
  void balance(Quad* shifts) const {
    std::vector<Double3> excess = totals(shifts);
    for (std::size_t k = 0; k < pieces_.size(); ++k) excess[k] = pieces_[k].free_share(excess[k], pieces_[k].particles);
    subtract(excess, shifts);
  }

  // The parts of those.

  std::vector<Tie> ties() const {
    const Near<Target> near = near_.view();
    return near_.set().target().template collect<Tie>(near.particles.count,
                                                      [=] PORTABLE(const Chunk& chunk, BasketOn<Target, Tie>& found) {
                                                        for (const Contact& contact : near.contacts(chunk)) {
                                                          if (contact.is_with_body() && contact.feels_pressure())
                                                            found.push_back({contact.slot, contact.body()});
                                                        }
                                                      });
  }

  /// A flat side holds the liquid along its own axis, and the ground along all.
  std::vector<std::int64_t> count_holds() const {
    const Near<Target> near = near_.view();
    const int* piece_of = split_.of_particles();
    return near_.tally(width * pieces(), [=] PORTABLE(const Chunk& chunk, TallyOn<Target>& counts) {
      for (const Contact& contact : near.contacts(chunk)) {
        if (!contact.feels_pressure() || contact.is_with_body() || contact.is_with_fixture()) continue;
        const bool is_ground = contact.solid == floor_solid && near.solids.has_ground;
        for (int axis = 0; axis < 3; ++axis) {
          counts.add(width * piece_of[contact.slot] + axis, is_ground || contact.solid / 2 == axis);
        }
      }
    });
  }

  /// Over each piece's particles. A step that gives one more than `largest` is going to fail anyway. Collective.
  std::vector<Double3> totals(const Quad* field) const {
    const int* piece_of = split_.of_particles();
    const std::uint8_t* are_loose = are_loose_.data();
    std::vector<std::int64_t> sums = near_.tally(3 * pieces(), [=] PORTABLE(const Chunk& chunk, TallyOn<Target>& part) {
      constexpr float largest = 8.0F;
      for (int i = chunk.first; i < chunk.last; ++i) {
        if (!are_loose[piece_of[i]]) continue;
        const Float3 vector = field[i].vector;
        for (int axis = 0; axis < 3; ++axis) {
          part.add(3 * piece_of[i] + axis, static_cast<std::int64_t>(whole * clamped(vector[axis], -largest, largest)));
        }
      }
    });
    split_.join(sums, 3, near_.territory());
    std::vector<Double3> totals(pieces());
    for (std::size_t k = 0; k < sums.size(); ++k)
      totals[k / 3][static_cast<int>(k % 3)] = static_cast<double>(sums[k]) / whole;
    return totals;
  }

  void subtract(const std::vector<Double3>& means, Quad* field) const {
    const ArrayOn<Target, Double3> shown(means);
    const Double3* mean_of = shown.data();
    const int* piece_of = split_.of_particles();
    near_.for_each([=] PORTABLE(int i) { field[i].vector -= mean_of[piece_of[i]].narrow(); });
  }

 private:
  static constexpr int width = 4;          ///< of a piece's counts: the holds along each axis, and the particles
  static constexpr float whole = 0x1p30F;  ///< 1 in the integers that are summed

  /// What holds a piece along an axis is one of these, or the number of a body.
  enum Holder : int { nothing = -1, unknown = -2 };

  struct Piece {
    double particles;
    std::array<int, 3> holders;

    /// Of a total, for a unit of this mass, along the axes in which nothing holds it.
    Double3 free_share(const Double3& total, double mass) const {
      const auto along = [&](int axis) {
        return holders[axis] == nothing && particles > 0.0 ? total[axis] / mass : 0.0;
      };
      return {along(0), along(1), along(2)};
    }
  };

  std::size_t pieces() const { return split_.count(); }

  const Setting& setting_;
  const Neighbourhood<Target>& near_;
  Pieces<Target> split_;
  std::vector<Piece> pieces_;
  ArrayOn<Target, std::uint8_t> are_loose_;  ///< whether each is not held all round
};

}  // namespace meniscus::sph
