#pragma once

#include <cmath>
#include <span>
#include <vector>

#include "neighbourhood.hpp"

namespace meniscus::sph {

/// A `Motion` as a kernel sees it.
struct Moves {
  Quad* liquid;
  const BodyMotion* bodies;
  const Float3* strokes;  ///< null if all the nozzles stand still

  /// How far the solid at a contact moves, or the liquid in its nozzle.
  PORTABLE Float3 of_solid_at(const Contact& contact) const {
    const Float3 stroke = contact.nozzle < 0 || strokes == nullptr ? Float3{} : strokes[contact.nozzle];
    if (!contact.is_with_body()) return stroke;
    const Six& motion = bodies[contact.body()].displacement;
    return stroke + (motion.linear + motion.angular.cross(contact.arm.wide())).narrow();
  }
  /// How far a contact's particle moves past that.
  PORTABLE Float3 past_solid_at(const Contact& contact) const {
    return liquid[contact.slot].vector - of_solid_at(contact);
  }
};

/// The displacements that a step will make. Each force adds to them, and the state changes only at the end.
template <class Target>
class Motion {
 public:
  ArrayOn<Target, Quad> liquid;  ///< by slot
  std::vector<BodyMotion> bodies;
  std::vector<Float3> strokes;  ///< of the liquid in each nozzle, past its carrier; none if they all stand still

  /// With the bodies and the strokes as they are now.
  Moves view() {
    shown_bodies_.assign(bodies);
    shown_strokes_.assign(strokes);
    return {liquid.data(), shown_bodies_.data(), strokes.empty() ? nullptr : shown_strokes_.data()};
  }

 private:
  ArrayOn<Target, BodyMotion> shown_bodies_;
  ArrayOn<Target, Float3> shown_strokes_;
};

/// The reactions on the bodies of what they do to the particles, as a tally holds them.
namespace reactions {

inline constexpr int per_body = 7;  // the wrench, and the grip

inline std::size_t tally_size(std::size_t bodies) { return fixed_width * per_body * bodies; }

/// The solid gave the particle this impulse. If it did so to bring the particle to its own velocity, `grip` is the
/// share of the way that the particle went. A tally may hold several lists of bodies, and this one starts after
/// `earlier` ones.
template <class Tally>
PORTABLE void add(Tally& tally, const Contact& contact, const Float3& impulse, float grip = 0.0F, int earlier = 0) {
  if (!contact.is_with_body()) return;
  const int first = per_body * (earlier + contact.body());
  const Float3 torque = contact.arm.cross(impulse);
  for (int axis = 0; axis < 3; ++axis) {
    add_fixed(tally, first + axis, -impulse[axis]);
    add_fixed(tally, first + 3 + axis, -torque[axis]);
  }
  add_fixed(tally, first + 6, grip);
}

inline Six wrench_at(const double* sums) { return {{sums[0], sums[1], sums[2]}, {sums[3], sums[4], sums[5]}}; }

/// The wrench on each body. Collective.
inline std::vector<Six> wrenches(std::span<std::int64_t> tally, const Territory& territory) {
  const std::vector<double> sums = joined_values(tally, territory);
  std::vector<Six> on_bodies;
  for (std::size_t k = 0; k < sums.size(); k += per_body) on_bodies.push_back(wrench_at(&sums[k]));
  return on_bodies;
}

/// Gives them to the bodies. One that is lighter than the liquid that it grips would overshoot the liquid's velocity,
/// so it takes only part. Collective.
inline void deliver(std::span<std::int64_t> tally, std::vector<BodyMotion>& bodies, const Territory& territory) {
  const std::vector<double> sums = joined_values(tally, territory);
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    BodyMotion& body = bodies[b];
    const double gripped = sums[per_body * b + 6];
    Six taken = wrench_at(&sums[per_body * b]);
    for (int k = 0; k < 6; ++k) {
      if (body.yields(k) && gripped > body.mass) taken[k] *= body.mass / gripped;
    }
    body.receive(taken);
  }
}

}  // namespace reactions

/// Runs kernel(chunk, tally) over the particles, and gives the bodies the reactions that it adds. Collective.
template <class Target, class Kernel>
void with_reactions(const Neighbourhood<Target>& near, std::vector<BodyMotion>& bodies, const Kernel& kernel) {
  std::vector<std::int64_t> tally = near.tally(reactions::tally_size(bodies.size()), kernel);
  reactions::deliver(tally, bodies, near.territory());
}

/// The greatest length among the owned particles' vectors, over the ranks. Collective.
template <class Target>
double longest(const Neighbourhood<Target>& near, const Quad* field) {
  const Largest squared = near.sum_chunks(Largest{}, [=] PORTABLE(const ChunkOn<Target>& chunk, Largest& largest) {
    for (int i = chunk.first; i < chunk.last; ++i) largest.include(field[i].vector.wide().dot(field[i].vector.wide()));
  });
  return std::sqrt(near.territory().max_of(squared.value));
}

/// The sum of term(slot) over all the ranks' particles, in fixed point. Collective.
template <class Target, class Term>
double sum_over(const Neighbourhood<Target>& near, const Term& term) {
  const FixedSum total = near.sum_chunks(FixedSum{}, [=] PORTABLE(const ChunkOn<Target>& chunk, FixedSum& part) {
    for (int i = chunk.first; i < chunk.last; ++i) part += term(i);
  });
  return joined_values(std::array{total}, near.territory()).front();
}

}  // namespace meniscus::sph
