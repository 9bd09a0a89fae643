#include "neighbourhood.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "meniscus/parallel/fixed_sum.hpp"
#include "meniscus/sph/kernel.hpp"
#include "tension.hpp"

namespace meniscus::sph {

Neighbourhood::Neighbourhood(const Case& setup)
    : solids_(setup, has_physical_tension(setup) ? tension_reach + clearance : guarded_distance) {}

void Neighbourhood::update(const ParticleSet& particles, const std::vector<RigidBody>& bodies,
                           const ChunkVisitor& visit) {
  particles_ = &particles;
  solids_.prepare(particles, bodies);
  pairs_.reset(particles.count());
  contacts_.resize(Chunk::needed_for(particles.count()));
  fit(densities_, particles.slots());
  fit(stiffnesses_, particles.slots());
  fit(imbalances_, particles.slots());
  for_each_chunk([&](const Chunk& chunk) {
    thread_local PairList pairs;  // which stays in the cache
    pairs.find(particles, chunk, spline::reach);
    solids_.find_contacts(particles, chunk, bodies, contacts_[chunk.number]);
    ChunkTensors moments;
    for_each_group(chunk, [&](int first) { moments.store(weigh_pairs(pairs, first), first - chunk.first); });
    pairs_.keep(chunk, pairs);
    add_solids(chunk);
    visit(chunk, moments);
  });
}

Tensor Neighbourhood::weigh_pairs(PairList& pairs, int first) {
  const Quad* sites = particles_->sites();
  const Real3 own = lanes::load_quads(sites + first).vector;
  Moments<Real> sums;
  for (PairRow& row : pairs.rows(first)) {
    const lanes::Int is_pair =
        lanes::load<lanes::Word>(row.neighbours.data()) != lanes::offsets_of(first + lanes::numbers);
    const Real3 x = offset_between(own, lanes::gather(sites, row.neighbours).vector);
    const Real r = is_pair ? lanes::sqrt(x.dot(x)) : lanes::all(spline::reach);
    const Real slope = spline::slope(r);
    packed_gradient::store(slope * x, row);
    sums.add(x, r, slope);
  }
  lanes::store(sums.density, &densities_[first]);
  lanes::store(sums.squares, &stiffnesses_[first]);
  lanes::store_quads({sums.imbalance}, &imbalances_[first]);
  return sums.second;
}

void Neighbourhood::add_solids(const Chunk& chunk) {
  std::array<Quad, Chunk::capacity> gradients;
  for (const Contact& contact : contacts(chunk)) {
    densities_[contact.slot] += contact.share;
    add(gradients[contact.slot - chunk.first], contact.gradient);
  }
  for_each_group(chunk, [&](int first) {
    const Real3 of_solids = lanes::load_quads(&gradients[first - chunk.first]).vector;
    const Real3 imbalance = lanes::load_quads(&imbalances_[first]).vector + of_solids;
    const Real3 push = imbalance + of_solids;
    const Real theta = enclosure(lanes::load<Real>(&densities_[first]), lanes::sqrt(imbalance.dot(imbalance)));
    lanes::store(lanes::load<Real>(&stiffnesses_[first]) + push.dot(push), &stiffnesses_[first]);
    lanes::store_quads({imbalance, theta}, &imbalances_[first]);
  });
}

double Neighbourhood::mean_compression() const {
  FixedSum total = sum_chunks(FixedSum{}, [&](const Chunk& chunk, FixedSum& part) {
    for (int i = chunk.first; i < chunk.last; ++i) part += std::max(densities_[i] - 1.0F, 0.0F);
  });
  total.join(particles_->ranks());
  return total.value() / std::max(static_cast<double>(particles_->count_over_ranks()), 1.0);
}

}  // namespace meniscus::sph
