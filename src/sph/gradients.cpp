#include "gradients.hpp"

#include <algorithm>
#include <array>

namespace meniscus::sph {

void Gradients::begin(const State& state) {
  state_ = &state;
  const ParticleSet& particles = state.particles;
  for (auto* field : {&velocities_, &pressure_gradients_, &strain_rates_, &corrections_}) {
    fit(*field, particles.slots());
  }
  for_each_chunk(particles.processor(), particles.slots(), [&](const Chunk& chunk) {
    for (int i = chunk.first; i < chunk.last; ++i) {
      velocities_[i] = quad_of(particles[i].velocity, particles[i].exposure);
    }
  });
}

void Gradients::share() {
  for (auto* field : {&pressure_gradients_, &strain_rates_, &corrections_}) near_.particles().share(*field);
}

Vec3 Gradients::weight_beside(int body, const Vec3& arm) const {
  const double spacing = setup_.domain.spacing;
  Vec3 gravity = state_->gravity;
  if (body >= 0) {
    const Vec6& acceleration = state_->body_accelerations[body];
    gravity -= acceleration.head<3>() + spacing * acceleration.tail<3>().cross(arm);
  }
  return setup_.liquid.density * spacing * gravity;
}

// Under a ceiling the pressure falls into the solid, but not below zero.
Vec3f Gradients::weight_on(const Contact& contact, float pressure) const {
  const Vec3f weight = weight_beside(contact.body(), contact.arm.cast<double>()).cast<float>();
  const float depth = std::max(contact.distance, clearance) + static_cast<float>(BoundaryLayer::depth);
  const float suction = std::max(weight.dot(contact.normal) - pressure / depth, 0.0F);
  return contact.normal_moment * Vec3f(weight - suction * contact.normal);
}

Differences<Real> Gradients::differences(int first) const {
  const Quad* sites = near_.particles().sites();
  const lanes::Quads own = lanes::load_quads(sites + first);
  const Real3 own_velocity = lanes::load_quads(&velocities_[first]).vector;
  Differences<Real> sums;
  for (const PairRow& row : near_.rows(first)) {
    const lanes::Quads other = lanes::gather(sites, row.neighbours);
    const lanes::Quads moving = lanes::gather(velocities_.data(), row.neighbours);
    const Real3 x = offset_between(own.vector, other.vector);
    sums.add(x, lanes::sqrt(x.dot(x)), other.scalar - own.scalar, own_velocity - moving.vector, moving.scalar);
  }
  return sums;
}

// Inside the liquid the gradient is that of a fit, which is exact for a linear pressure:
//   g' = (M + B_n)^-1 (sum (p_j - p_i) grad W + B_n g).
// At the surface it is G p + h, which sees the ambient pressure in the missing neighbours. Here h = B_n g + theta B_t
// g'.
void Gradients::find(const Chunk& chunk, const ChunkTensors& moments) {
  const Quad* sites = near_.particles().sites();
  ChunkTensors normal_moments;
  ChunkTensors tangential_moments;
  std::array<Quad, Chunk::capacity> weights;
  for (const Contact& contact : near_.contacts(chunk)) {
    if (!contact.feels_pressure()) continue;
    const int place = contact.slot - chunk.first;
    normal_moments.add(place, contact.normal_moment);
    tangential_moments.add(place, contact.tangential_moment);
    add(weights[place], weight_on(contact, sites[contact.slot].w));
  }
  near_.for_each_group(chunk, [&](int first) {
    const int place = first - chunk.first;
    const Differences<Real> sums = differences(first);
    const auto [imbalance, theta] = lanes::load_quads(&near_.imbalances()[first]);
    const Real pressure = lanes::load_quads(sites + first).scalar;
    const Tensor moment = moments.load(place);
    const Tensor with_normal = moment + normal_moments.load(place);
    const Tensor tangential = tangential_moments.load(place);

    const Real3 rise = sums.pressure + lanes::load_quads(&weights[place]).vector;
    const Real3 fitted = theta * inverse_moment(with_normal).times(rise);
    const Real3 exposed = rise + 2.0F * pressure * imbalance + tangential.times(fitted);
    lanes::store_quads({fitted + (1.0F - theta) * exposed, theta}, &pressure_gradients_[first]);
    lanes::store_quads({lanes::abridged(sums.strain_rate(inverse_moment(moment))), lanes::sqrt(sums.squared_spread)},
                       &strain_rates_[first]);
    lanes::store_quads({lanes::abridged(gradient_correction(theta, with_normal + tangential)),
                        lanes::max(1.0F - theta, sums.exposure)},
                       &corrections_[first]);
  });
}

}  // namespace meniscus::sph
