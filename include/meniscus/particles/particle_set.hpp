#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "meniscus/particles/processor.hpp"

namespace meniscus {

/// A rank's particles on the processor, sorted into columns as `ParticleView` describes.
class ParticleSet {
 public:
  /// Any rank may bring any of the `particles`. Ghosts cover `reach` spacings. Collective.
  ParticleSet(const Processor& processor, Territory& territory, double reach, std::vector<Particle> particles);

  /// After the particles have moved: evens the ranks' loads, migrates, sorts, and renews the ghosts. Collective.
  void rearrange();

  /// Takes out the particles for which leaves(particle) holds, and brings in any rank's `arrivals`. It returns how many
  /// left over the ranks, and `rearrange` must follow. Collective.
  template <class Leaves>
  std::int64_t exchange(const Leaves& leaves, std::span<const Particle> arrivals) {
    particles_.resize(count_);
    const auto left = static_cast<std::int64_t>(std::erase_if(particles_, leaves));
    admit(arrivals);
    count_over_ranks_ = territory_.sum_of(count_);
    return territory_.sum_of(left);
  }

  const Processor& target() const { return processor_; }
  const Territory& territory() const { return territory_; }
  std::int64_t count_over_ranks() const { return count_over_ranks_; }
  int count() const { return count_; }
  int slots() const { return static_cast<int>(particles_.size()); }
  const ParticleView& view() const { return view_; }
  /// In the host's memory.
  std::span<const Particle> owned() const { return {particles_.data(), static_cast<std::size_t>(count_)}; }

  /// Fills the ghosts' slots of a field. Collective.
  template <class Value>
  void share(Value* field) const {
    territory_.share(halo_, field, sizeof(Value));
  }

 private:
  struct SortKey {
    float height;
    int slot;
  };

  void admit(std::span<const Particle> arrivals);
  void migrate();
  void bin_by_column();
  void sort_columns();
  void permute();
  void import_ghosts();
  void find_sites();

  Processor processor_;
  Territory& territory_;
  int ghost_columns_;
  std::vector<Particle> particles_;
  int count_;
  std::int64_t count_over_ranks_;

  ParticleView view_ = {};
  std::vector<IndexRange> columns_;
  Halo halo_;
  std::vector<lanes::Quad> sites_;
  std::array<std::vector<std::uint32_t>, 3> coordinates_;
  std::vector<float> heights_;

  // Room for sorting, kept to spare the allocator.
  std::vector<int> places_;
  std::vector<SortKey> keys_;
};

}  // namespace meniscus
