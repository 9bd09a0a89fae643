#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "meniscus/core/id.hpp"
#include "meniscus/parallel/partition.hpp"
#include "meniscus/particles/chunks.hpp"
#include "meniscus/particles/halo.hpp"
#include "meniscus/particles/lanes.hpp"

namespace meniscus {

using Vec3f = Eigen::Vector3f;

/// All that a particle carries from one step to the next.
struct Particle {
  Vec3 position = Vec3::Zero();  ///< in spacings from the tank's origin
  Id id = 0;
  Vec3f velocity = Vec3f::Zero();  ///< m/s
  float pressure = 0.0F;           ///< Pa
  float cohesive_pressure = 0.0F;  ///< Pa: the part of that which only resists the model's own cohesion
  float crowding = 0.0F;           ///< spacings^2: the potential that last moved the particles to their rest density
  float exposure = 0.0F;           ///< 1 at the free surface, and 0 deep inside
};

/// Positions in fixed point, modulo 4096 spacings. The offset between two near particles is then exact in single
/// precision, however far they are from the origin.
namespace site {

inline constexpr float resolution = 0x1p-20F;

inline std::uint32_t coordinate(double x) {
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(x / resolution));
}
/// a - b, in units of the resolution.
inline lanes::Real steps_between(lanes::Word a, lanes::Word b) { return lanes::real(lanes::Int(a - b)); }
/// The same for sites whose coordinates' bits are held in floats.
inline lanes::Real3 steps_between(const lanes::Real3& a, const lanes::Real3& b) {
  using lanes::Word;
  return {steps_between(Word(a.x), Word(b.x)), steps_between(Word(a.y), Word(b.y)),
          steps_between(Word(a.z), Word(b.z))};
}

}  // namespace site

/// The particles of a tank, split over the ranks by columns that are two spacings wide.
///
/// A rank's slots hold the particles that it owns, then blanks up to a multiple of the vector width, then ghosts.
/// Within a column they are sorted by height and id, so a sum over columns has one order on any number of ranks.
class ParticleSet {
 public:
  static constexpr int column_width = 2;
  /// The load of a particle, where an empty column has 1.
  static constexpr int particle_cost = 64;
  /// The columns of a tank of so many spacings.
  static Lattice columns_of(const Index3& cells);

  /// Any rank may bring any of the `particles`. Ghosts cover `reach` spacings. Collective.
  ParticleSet(const Communicator& ranks, const Index3& cells, double reach, std::vector<Particle> particles);

  /// After the particles have moved: evens the ranks' loads, migrates, sorts, and renews the ghosts. Collective.
  void rearrange();

  /// Takes out the particles for which leaves(particle) holds, and brings in any rank's `arrivals`. It returns how many
  /// left over the ranks, and `rearrange` must follow. Collective.
  std::int64_t exchange(const std::function<bool(const Particle&)>& leaves, std::span<const Particle> arrivals);

  const Communicator& ranks() const { return partition_.ranks(); }
  const Processor& processor() const { return processor_; }
  const Partition& partition() const { return partition_; }
  std::int64_t count_over_ranks() const { return count_over_ranks_; }
  int count() const { return count_; }
  int slots() const { return static_cast<int>(particles_.size()); }

  std::span<const Particle> owned() const { return {particles_.data(), static_cast<std::size_t>(count_)}; }
  const Particle& operator[](int slot) const { return particles_[slot]; }
  Particle& operator[](int slot) { return particles_[slot]; }

  /// The slots of a column; none if it is beyond the ghosts.
  IndexRange column(int i, int j) const { return seen_.contains(i, j) ? columns_[place_of({i, j})] : IndexRange{}; }
  Column column_of(const Vec3& position) const;
  bool owns(const Vec3& position) const {
    const Column column = column_of(position);
    return partition_.mine().contains(column[0], column[1]);
  }

  // By slot. The arrays of scalars can be read a vector past their end.
  /// With the pressure as the scalar.
  const lanes::Quad* sites() const { return sites_.data(); }
  const std::uint32_t* coordinates(int axis) const { return coordinates_[axis].data(); }
  const float* heights() const { return heights_.data(); }

  /// Fills the ghosts' slots of a field. Collective.
  template <class Value>
  void share(std::vector<Value>& field) const {
    halo_.share(reinterpret_cast<std::byte*>(field.data()), sizeof(Value), ranks());
  }

  /// Calls visit(slot) for each owned particle, in threads.
  template <class Visit>
  void for_each(const Visit& visit) const {
    for_each_chunk(processor_, count_, [&](const Chunk& chunk) {
      for (int i = chunk.first; i < chunk.last; ++i) visit(i);
    });
  }

  /// Calls visit(slot, offset) for the particles and ghosts within `reach` of a place, with their offsets from it. They
  /// come in the same order on any rank that sees them all.
  template <class Visit>
  void for_each_within(const Vec3& place, double reach, const Visit& visit) const {
    const Column low = column_of(place - Vec3::Constant(reach));
    const Column high = column_of(place + Vec3::Constant(reach));
    for (int i = low[0]; i <= high[0]; ++i) {
      for (int j = low[1]; j <= high[1]; ++j) {
        const auto [first, last] = column(i, j);
        const float* height = std::lower_bound(heights() + first, heights() + last, place.z() - reach);
        for (auto slot = static_cast<int>(height - heights()); slot < last && heights_[slot] < place.z() + reach;
             ++slot) {
          const Vec3 offset = particles_[slot].position - place;
          if (offset.squaredNorm() < reach * reach) visit(slot, offset);
        }
      }
    }
  }

 private:
  struct SortKey {
    float height;
    int slot;
  };

  int place_of(const Column& at) const { return (at[0] - seen_.begin[0]) * seen_.width(1) + at[1] - seen_.begin[1]; }

  void even_out();
  void repartition();
  void migrate();
  void bin_by_column();
  void sort_columns();
  void permute();
  void import_ghosts();
  IndexRange add_ghosts(const std::vector<Particle>& ghosts);
  void find_sites();

  Processor processor_;
  Partition partition_;
  int ghost_columns_;
  std::vector<Particle> particles_;
  int count_;
  std::int64_t count_over_ranks_;
  double least_fullest_ = 0.0;  ///< the lowest count of the fullest rank since the partition was last redrawn

  Rectangle seen_;  ///< this rank's columns and its ghosts'
  std::vector<IndexRange> columns_;
  Halo halo_;
  std::vector<lanes::Quad> sites_;
  std::array<std::vector<std::uint32_t>, 3> coordinates_;
  std::vector<float> heights_;

  // Room for sorting, kept to spare the allocator.
  std::vector<int> places_;
  std::vector<SortKey> keys_;
};

/// Resizes an array whose length wavers from step to step, without doubling its capacity.
template <class Value>
void fit(std::vector<Value>& values, std::size_t size) {
  if (size > values.capacity()) values.reserve(size + size / 16);
  values.resize(size);
}

}  // namespace meniscus
