#pragma once

#include <vector>

#include "meniscus/parallel/fixed_sum.hpp"
#include "neighbourhood.hpp"

namespace meniscus::sph {

/// What a step does to a body, in the step's units.
struct BodyMotion {
  Vec6 displacement = Vec6::Zero();
  Vec6 impulse = Vec6::Zero();   ///< from the liquid so far
  Mat6 mobility = Mat6::Zero();  ///< the displacement for a unit impulse
  double mass = 0.0;

  bool is_free() const { return !mobility.isZero(0.0); }
  void receive(const Vec6& from_liquid) {
    impulse += from_liquid;
    displacement += mobility * from_liquid;
  }
};

/// The displacements that a step will make. Each force adds to them, and the state changes only at the end.
struct Motion {
  std::vector<Quad> liquid;  ///< by slot
  std::vector<BodyMotion> bodies;
  std::vector<Vec3f> nozzles = {};  ///< of the liquid in each, past its carrier; none if they all stand still

  /// How far the solid at a contact moves, or the liquid in its nozzle.
  Vec3f of_solid_at(const Contact& contact) const {
    const Vec3f stroke = contact.nozzle < 0 || nozzles.empty() ? Vec3f::Zero() : nozzles[contact.nozzle];
    if (!contact.is_with_body()) return stroke;
    const Vec6& motion = bodies[contact.body()].displacement;
    return stroke + (motion.head<3>() + motion.tail<3>().cross(contact.arm.cast<double>())).cast<float>();
  }
};

/// Sums, in no order, the reactions on the bodies of what they do to the particles.
class Reactions {
 public:
  explicit Reactions(const Motion& motion) : sums_(per_body * motion.bodies.size()) {}

  /// The solid gave the particle this impulse. If it did so to bring the particle to its own velocity, `grip` is the
  /// share of the way that the particle went.
  void add(const Contact& contact, const Vec3f& impulse, float grip = 0.0F);
  void operator+=(const Reactions& other) { sums_ += other.sums_; }

  /// Collective.
  void join(const Communicator& ranks) { sums_.join(ranks); }
  Vec6 on_body(std::size_t body) const;
  /// Joins the sums, and gives them to the bodies. Collective.
  void deliver(std::vector<BodyMotion>& bodies, const Communicator& ranks);

 private:
  static constexpr std::size_t per_body = 7;  // the wrench, and the grip

  FixedSums sums_;
};

/// For `sum_chunks`: the greatest of some numbers. NaN counts as infinite.
struct Largest {
  double value = 0.0;

  void include(double number) { value = std::isnan(number) ? HUGE_VAL : std::max(value, number); }
  void operator+=(const Largest& other) { include(other.value); }
};

/// The greatest length among the owned particles' vectors, over the ranks. Collective.
double longest(const ParticleSet& particles, const std::vector<Quad>& field);

}  // namespace meniscus::sph
