#include "motion.hpp"

namespace meniscus::sph {

void Reactions::add(const Contact& contact, const Vec3f& impulse, float grip) {
  if (!contact.is_with_body()) return;
  FixedSum* sums = &sums_[per_body * contact.body()];
  const Vec3f torque = contact.arm.cross(impulse);
  for (int axis = 0; axis < 3; ++axis) {
    sums[axis] += -impulse[axis];
    sums[axis + 3] += -torque[axis];
  }
  sums[6] += grip;
}

Vec6 Reactions::on_body(std::size_t body) const {
  Vec6 wrench;
  for (int k = 0; k < 6; ++k) wrench[k] = sums_[per_body * body + k].value();
  return wrench;
}

// A body that is lighter than the liquid that it grips would overshoot the liquid's velocity, so it takes only part.
void Reactions::deliver(std::vector<BodyMotion>& bodies, const Communicator& ranks) {
  join(ranks);
  for (std::size_t b = 0; b < bodies.size(); ++b) {
    BodyMotion& body = bodies[b];
    const double gripped = sums_[per_body * b + 6].value();
    Vec6 taken = on_body(b);
    for (int k = 0; k < 6; ++k) {
      if (body.mobility(k, k) > 0.0 && gripped > body.mass) taken[k] *= body.mass / gripped;
    }
    body.receive(taken);
  }
}

double longest(const ParticleSet& particles, const std::vector<Quad>& field) {
  const Largest squared =
      sum_chunks(particles.processor(), particles.count(), Largest{}, [&](const Chunk& chunk, Largest& largest) {
        for (int i = chunk.first; i < chunk.last; ++i)
          largest.include(vector_of(field[i]).cast<double>().squaredNorm());
      });
  return std::sqrt(particles.ranks().max(squared.value));
}

}  // namespace meniscus::sph
