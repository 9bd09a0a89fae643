#pragma once

#include <span>

#include "meniscus/sph/pair_physics.hpp"
#include "touching.hpp"

namespace meniscus::sph {

using lanes::Quad;

template <class Target>
using Real3On = Vector3<RealOn<Target>>;

/// grad W of a pair in one word, to 11, 11 and 10 bits. The solves are bound by how fast they can read their pairs, and
/// this spares them the positions. The word of the reversed pair is the negative, so pushes stay equal and opposite.
namespace packed_gradient {

inline constexpr float unit = 0x1p-31F / 3.0F;  // |grad W| < 0.32

template <class Number, class Row>
PORTABLE void store(const Vector3<Number>& gradient, Row& row) {
  const auto rounded = [](Number component, float step) {
    constexpr float carrier = 0x1.8p23F;  // whose last bit is 1
    return lanes::bits_of(component * (1.0F / (step * unit)) + carrier) - lanes::bits_of(carrier);
  };
  row.set_note((rounded(gradient.x, 0x1p21F) << 21U) + (rounded(gradient.y, 0x1p21F) << 10U) +
               rounded(gradient.z, 0x1p22F));
}

/// In the `unit`.
template <class Row>
PORTABLE auto load(const Row& row) {
  const auto word = row.note();
  using Number = decltype(lanes::signed_value(word));
  return Vector3<Number>{lanes::signed_value(word), lanes::signed_value(word << 11U), lanes::signed_value(word << 22U)};
}

}  // namespace packed_gradient

/// A tensor for each particle of a chunk, by its place in the chunk.
template <class Target>
class ChunkTensors {
 public:
  PORTABLE Symmetric3<RealOn<Target>> load(GroupOn<Target> place) const {
    return {place.load(diagonals_.data()).vector, place.load(shears_.data()).vector};
  }
  PORTABLE void store(const Symmetric3<RealOn<Target>>& tensor, GroupOn<Target> place) {
    place.store({tensor.diagonal}, diagonals_.data());
    place.store({tensor.shear}, shears_.data());
  }
  PORTABLE Symmetric3<float> operator[](int place) const { return {diagonals_[place].vector, shears_[place].vector}; }
  PORTABLE void add(int place, const Symmetric3<float>& tensor) {
    diagonals_[place].vector += tensor.diagonal;
    shears_[place].vector += tensor.shear;
  }

 private:
  PerChunk<Target, Quad> diagonals_;
  PerChunk<Target, Quad> shears_;
};

/// All that follows from where the particles and the solids are, as a kernel sees it.
template <class Target>
struct Near {
  using Real = RealOn<Target>;
  using Chunk = ChunkOn<Target>;
  using Group = GroupOn<Target>;

  ParticleView particles;
  SolidsView<Target> solids;
  typename Target::Pairs::View pairs;
  typename Target::template Lists<Contact>::View touches;

  // By slot, without the ghosts.
  float* densities;    ///< rho = sum W + psi, over the rest density
  float* stiffnesses;  ///< D = |sum grad W + 2 grad psi|^2 + sum |grad W|^2: how far its own pressure lowers that
  Quad* imbalances;    ///< e = sum grad W + grad psi, with the enclosure theta as the scalar

  /// A pair's note is its packed gradient.
  PORTABLE auto rows(Group group) const { return pairs.rows(group); }
  PORTABLE std::span<const Contact> contacts(const Chunk& chunk) const { return touches.of(chunk); }

  /// Finds a chunk's part of all this, and the moments M of its pairs.
  PORTABLE void find(const Chunk& chunk, ChunkTensors<Target>& moments) const {
    auto&& list = pairs.open(chunk);
    find_contacts(solids, particles, chunk, touches.open(chunk));
    chunk.for_each_group([&](Group group) { moments.store(weigh_pairs(list, group), chunk.place_of(group)); });
    pairs.keep(chunk, list);
    add_solids(chunk);
  }

  template <class List>
  PORTABLE Symmetric3<Real> weigh_pairs(List& list, Group group) const {
    const Quad* sites = particles.sites;
    const Vector3<Real> own = group.load(sites).vector;
    Moments<Real> sums;
    for (auto& row : list.rows(group)) {
      const Vector3<Real> x = site::offset(own, row.gather(sites).vector);
      const Real r = row.is_pair(group) ? lanes::sqrt(x.dot(x)) : spline::reach - Real{};
      const Real slope = spline::slope(r);
      packed_gradient::store(slope * x, row);
      sums.add(x, r, slope);
    }
    group.store(sums.density, densities);
    group.store(sums.squares, stiffnesses);
    group.store({sums.imbalance}, imbalances);
    return sums.second;
  }

  PORTABLE void add_solids(const Chunk& chunk) const {
    PerChunk<Target, Quad> gradients;
    for (const Contact& contact : contacts(chunk)) {
      densities[contact.slot] += contact.share;
      gradients[chunk.place_of(contact.slot)].vector += contact.gradient;
    }
    chunk.for_each_group([&](Group group) {
      const Vector3<Real> of_solids = chunk.place_of(group).load(gradients.data()).vector;
      const Vector3<Real> imbalance = group.load(imbalances).vector + of_solids;
      const Vector3<Real> push = imbalance + of_solids;
      const Real theta = enclosure(group.load(densities), lanes::sqrt(imbalance.dot(imbalance)));
      group.store(group.load(stiffnesses) + push.dot(push), stiffnesses);
      group.store({imbalance, theta}, imbalances);
    });
  }
};

/// Holds the pairs, the contacts and the densities of a set of particles, and runs kernels over those particles.
template <class Target>
class Neighbourhood {
 public:
  Neighbourhood(const Setting& setting, const ParticlesOn<Target>& set) : set_(set), solids_(setting) {}

  /// After the particles have been rearranged. A kernel must then call `view().find` for each chunk.
  void reset(const Scene& scene) {
    const ParticleView particles = set_.view();
    solids_.prepare(set_, scene);
    const SolidsView<Target> solids = solids_.view();
    pairs_.reset(particles, spline::reach);
    contacts_.reset(particles.count, [=] PORTABLE(int i) { return most_contacts(solids, particles[i].position); });
    view_ = {particles,          solids,           pairs_.view(), contacts_.view(), room(densities_),
             room(stiffnesses_), room(imbalances_)};
  }

  const Near<Target>& view() const { return view_; }
  const ParticlesOn<Target>& set() const { return set_; }
  const Territory& territory() const { return set_.territory(); }
  std::vector<float> densities() const { return densities_.read(0, set_.count()); }

  /// Gives a field an entry for each slot, and returns the first.
  template <class Array>
  auto* room(Array& field) const {
    field.fit(set_.slots());
    return field.data();
  }

  // The target's loops, over the particles that this rank owns.
  template <class Kernel>
  void for_each(const Kernel& kernel) const {
    set_.target().for_each(set_.count(), kernel);
  }
  template <class Kernel>
  void for_each_chunk(const Kernel& kernel) const {
    set_.target().for_each_chunk(set_.count(), kernel);
  }
  template <class Total, class Kernel>
  Total sum_chunks(const Total& zero, const Kernel& kernel) const {
    return set_.target().sum_chunks(set_.count(), zero, kernel);
  }
  template <class Kernel>
  std::vector<std::int64_t> tally(std::size_t size, const Kernel& kernel) const {
    return set_.target().tally(set_.count(), size, kernel);
  }

 private:
  const ParticlesOn<Target>& set_;
  Solids<Target> solids_;
  typename Target::Pairs pairs_;
  typename Target::template Lists<Contact> contacts_;
  ArrayOn<Target, float> densities_;
  ArrayOn<Target, float> stiffnesses_;
  ArrayOn<Target, Quad> imbalances_;
  Near<Target> view_ = {};
};

}  // namespace meniscus::sph
