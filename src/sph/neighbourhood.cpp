#include "neighbourhood.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernel.hpp"
#include "meniscus/parallel/fixed_sum.hpp"
#include "tension.hpp"

namespace meniscus::sph {

Neighbourhood::Neighbourhood(const Case& setup)
    : solids_(setup, has_physical_tension(setup) ? tension_reach + clearance : spline::reach) {}

void Neighbourhood::update(const ParticleSet& particles, const std::vector<RigidBody>& bodies) {
  particles_ = &particles;
  solids_.prepare(particles);
  pairs_.reset(particles.count());
  contacts_.resize(Chunk::needed_for(particles.count()));
  for (std::vector<float>* field : {&densities_, &stiffnesses_, &neighbour_counts_}) fit(*field, particles.slots());
  for_each_chunk([&](const Chunk& chunk) {
    thread_local PairList pairs;  // which stays in the cache
    pairs.find(particles, chunk, spline::reach);
    solids_.find_contacts(particles, chunk, bodies, contacts_[chunk.number]);
    std::array<Quad, Chunk::capacity> gradients;
    for_each_group(chunk, [&](int first) { weigh_pairs(pairs, first, &gradients[first - chunk.first]); });
    pairs_.keep(chunk, pairs);
    add_solids(chunk, gradients.data());
  });
}

void Neighbourhood::weigh_pairs(PairList& pairs, int first, Quad* gradients) {
  const Quad* sites = particles_->sites();
  const Real3 own = lanes::load_quads(sites + first).vector;
  Real density = spline::value(Real{});
  Real squares = {};
  Real count = {};
  Real3 gradient;
  for (PairRow& row : pairs.rows(first)) {
    const lanes::Int is_pair =
        lanes::load<lanes::Word>(row.neighbours.data()) != lanes::offsets_of(first + lanes::numbers);
    const Real3 x = site::resolution * site::steps_between(own, lanes::gather(sites, row.neighbours).vector);
    const Real r = is_pair ? lanes::sqrt(x.dot(x)) : lanes::all(spline::reach);
    const Real slope = spline::slope(r);
    lanes::store(slope, row.weights.data());
    density += spline::value(r);
    gradient += slope * x;
    squares += slope * slope * x.dot(x);
    count -= lanes::real(is_pair);  // true is -1
  }
  lanes::store(density, &densities_[first]);
  lanes::store(squares, &stiffnesses_[first]);
  lanes::store(count, &neighbour_counts_[first]);
  lanes::store_quads({gradient}, gradients);
}

void Neighbourhood::add_solids(const Chunk& chunk, Quad* gradients) {
  constexpr float neighbours_in_a_layer = 9.0F;
  constexpr float pinned = 1.2F * clearance;
  for (const Contact& contact : contacts(chunk)) {
    densities_[contact.slot] += contact.share;
    float& count = neighbour_counts_[contact.slot];
    count = contact.distance < pinned ? -HUGE_VALF : count + neighbours_in_a_layer / first_layer_share * contact.share;
    add(gradients[contact.slot - chunk.first], contact.gradient);
  }
  for (int i = chunk.first; i < chunk.last; ++i) stiffnesses_[i] += vector_of(gradients[i - chunk.first]).squaredNorm();
}

double Neighbourhood::mean_compression() const {
  FixedSum total = sum_chunks(FixedSum{}, [&](const Chunk& chunk, FixedSum& part) {
    for (int i = chunk.first; i < chunk.last; ++i) part += std::max(densities_[i] - 1.0F, 0.0F);
  });
  total.join(particles_->ranks());
  return total.value() / std::max(static_cast<double>(particles_->count_over_ranks()), 1.0);
}

}  // namespace meniscus::sph
