#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "meniscus/particles/device/device.hpp"

namespace meniscus {

/// Finds what is within reach of one particle, in the order in which the processor finds it.
class ColumnSearch {
 public:
  PORTABLE ColumnSearch(const ParticleView& particles, float reach) : particles_(particles), reach_(reach) {}

  /// Calls visit(x_i - x_j, j) for all the j within reach of a particle i, itself too.
  template <class Visit>
  PORTABLE void for_each(Single particle, const Visit& visit) const {
    constexpr float slack = 0.01F;  // covers the rounding of heights
    const Double3 position = particles_[particle.first].position;
    const Column centre = particles_.column_of(position);
    const Float3 own = particle.load(particles_.sites).vector;
    const float height = particles_.heights[particle.first];
    const int rings = static_cast<int>(std::ceil(reach_ / column_width));
    for (int i = centre[0] - rings; i <= centre[0] + rings; ++i) {
      const float gap_x = gap_to_column(position.x, i);
      for (int j = centre[1] - rings; j <= centre[1] + rings; ++j) {
        const float squared_rise = power<2>(reach_ + slack) - power<2>(gap_x) - power<2>(gap_to_column(position.y, j));
        if (squared_rise <= 0.0F) continue;
        const float rise = std::sqrt(squared_rise);
        particles_.for_each_between(particles_.column(i, j), height - rise, height + rise, [&](int slot) {
          const Float3 x = site::offset(own, Single(slot).load(particles_.sites).vector);
          if (x.dot(x) < reach_ * reach_) visit(x, slot);
        });
      }
    }
  }

 private:
  PORTABLE static float gap_to_column(double x, int index) {
    const auto side = static_cast<float>(index * column_width - x);
    return lanes::positive_part(greater(side, -side - column_width));
  }

  const ParticleView& particles_;
  float reach_;
};

/// A particle's neighbour, with a word that the model keeps for the pair.
struct alignas(8) DevicePair {
  int neighbour;
  std::uint32_t word;

  PORTABLE float gather(const float* field) const { return field[neighbour]; }
  PORTABLE lanes::QuadOf<float> gather(const lanes::Quad* field) const { return Single(neighbour).load(field); }
  PORTABLE std::uint32_t note() const { return word; }
  PORTABLE void set_note(std::uint32_t note) { word = note; }
  PORTABLE bool is_pair(Single /*particle*/) const { return true; }
  PORTABLE void fetch_ahead() const {}
};

/// The neighbours of a device's particles. The k-th pairs of a warp's particles lie side by side, so that its threads
/// read them together, and every particle has room for as many as the most crowded has had.
template <class System>
class DevicePairs {
 public:
  static constexpr int warp = 32;

  /// One particle's pairs, as a range that is its own iterator.
  struct Rows {
    DevicePair* pair;
    int left;

    PORTABLE Rows begin() const { return *this; }
    PORTABLE int end() const { return 0; }
    PORTABLE bool operator!=(int none) const { return left != none; }
    PORTABLE DevicePair& operator*() const { return *pair; }
    PORTABLE void operator++() {
      pair += warp;
      --left;
    }
  };

  /// What a kernel holds.
  struct View {
    DevicePair* pairs;
    int* counts;
    int room;

    PORTABLE DevicePair* first_of(int slot) const {
      return pairs + static_cast<std::size_t>(slot / warp) * warp * room + slot % warp;
    }
    PORTABLE Rows rows(Single particle) const { return {first_of(particle.first), counts[particle.first]}; }

    // The pairs are found already, and their notes are written in place.
    PORTABLE View open(Single /*particle*/) const { return *this; }
    PORTABLE void keep(Single /*particle*/, const View& /*list*/) const {}
  };

  /// Finds the pairs that are closer than `reach`.
  void reset(const ParticleView& particles, float reach) {
    counts_.fit(particles.count);
    while (true) {
      const std::size_t size = (static_cast<std::size_t>(particles.count / warp + 1) * room_ + 1) * warp;
      if (size > pairs_.size()) {
        pairs_ = {};  // before the larger one is made
        pairs_.fit(size + size / 16);
      }
      const std::vector<int> overflows = search(particles, reach, view());
      if (overflows.empty()) return;
      room_ = *std::max_element(overflows.begin(), overflows.end()) * 9 / 8;
    }
  }
  View view() { return {pairs_.data(), counts_.data(), room_}; }

  /// Returns the counts that found no room.
  static std::vector<int> search(const ParticleView& particles, float reach, const View& lists) {
    return Device<System>().template collect<int>(
        particles.count, [=] PORTABLE(const Single& particle, BasketOn<Device<System>, int>& overflows) {
          DevicePair* pairs = lists.first_of(particle.first);
          int count = 0;
          ColumnSearch(particles, reach).for_each(particle, [&](const Float3&, int other) {
            if (other == particle.first) return;
            if (count < lists.room) pairs[static_cast<std::size_t>(warp) * count] = {other, 0};
            ++count;
          });
          lists.counts[particle.first] = count;
          if (count > lists.room) overflows.push_back(count);
        });
  }

 private:
  TargetArray<DevicePair, System> pairs_;
  TargetArray<int, System> counts_;
  int room_ = 44;  ///< a liquid at rest has about 33
};

}  // namespace meniscus
