#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "meniscus/geometry/shapes.hpp"
#include "meniscus/parallel/fixed_sum.hpp"
#include "meniscus/particles/pair_store.hpp"
#include "meniscus/particles/pieces.hpp"
#include "meniscus/sph/boundary_layer.hpp"
#include "meniscus/sph/pair_physics.hpp"

namespace meniscus {
namespace {

/// Particles scattered through a box, the same on every rank.
std::vector<Particle> cloud(const Vec3& corner, const Vec3& size, int count, Id first_id = 0) {
  std::vector<Particle> particles;
  for (Id id = first_id; id < first_id + count; ++id) {
    const auto share = [&](int axis) { return unit_fraction(hashed_id(id, axis)); };
    particles.push_back({corner + size.cwiseProduct(Vec3(share(0), share(1), share(2))), id});
  }
  return particles;
}

ParticleSet spread(const std::vector<Particle>& all, const Index3& cells) {
  const Communicator ranks = Communicator::world();
  return {ranks, cells, 2.0, ranks.is_root() ? all : std::vector<Particle>()};
}

void expect_all_pairs_found(const std::vector<Particle>& all, const Index3& cells) {
  const ParticleSet particles = spread(all, cells);
  for_each_chunk(Processor{}, particles.count(), [&](const Chunk& chunk) {
    PairList pairs;
    pairs.find(particles, chunk, 2.0F);
    for (int i = chunk.first; i < chunk.last; ++i) {
      std::multiset<Id> found;
      for (const PairRow& row : pairs.rows(i / lanes::width * lanes::width)) {
        const auto other = static_cast<int>(row.neighbours[i % lanes::width] / sizeof(float));
        if (other != i) found.insert(particles[other].id);
      }
      std::multiset<Id> near;
      for (const Particle& other : all) {
        if (other.id != particles[i].id && (other.position - particles[i].position).norm() < 2.0) near.insert(other.id);
      }
      EXPECT_EQ(found, near);
    }
  });
}

TEST(Neighbours, AreThoseThatASearchOfAllPairsFinds) {
  expect_all_pairs_found(cloud(Vec3::Zero(), {13, 9, 11}, 1300), {13, 9, 11});
  expect_all_pairs_found(cloud(Vec3::Zero(), {13, 9, 200}, 900), {13, 9, 200});
}

TEST(Neighbours, AreExactFarFromTheOriginAndWhereSitesRepeat) {
  std::vector<Particle> all = cloud({8188, 0, 0}, {8, 6, 3}, 150);
  for (const Particle& particle : cloud({8188, 0, 4094}, {8, 6, 5}, 150, 150)) all.push_back(particle);
  expect_all_pairs_found(all, {8200, 6, 4100});
}

// The crowded cloud outgrows a slab in one chunk, and the loose one then takes the same memory.
TEST(Neighbours, AreKeptHoweverCrowded) {
  PairStore store;
  for (const Vec3& size : {Vec3(1, 1, 1), Vec3(13, 9, 11)}) {
    const ParticleSet particles = spread(cloud(Vec3::Zero(), size, 2200), {13, 9, 11});
    std::vector<PairList> lists(Chunk::needed_for(particles.count()));
    store.reset(particles.count());
    for_each_chunk(particles.processor(), particles.count(), [&](const Chunk& chunk) {
      lists[chunk.number].find(particles, chunk, 2.0F);
      store.keep(chunk, lists[chunk.number]);
    });
    for (int first = 0; first < particles.count(); first += lanes::width) {
      EXPECT_TRUE(std::ranges::equal(store.rows(first), lists[first / Chunk::capacity].rows(first), {},
                                     &PairRow::neighbours, &PairRow::neighbours));
    }
  }
}

TEST(Ranks, ShareADropInACornerAndFollowIt) {
  ParticleSet particles = spread(cloud(Vec3::Zero(), {24, 24, 8}, 4000), {200, 200, 20});
  const Communicator& ranks = particles.ranks();
  for (int move = 0; move < 40; ++move) {
    EXPECT_EQ(ranks.sum(std::int64_t{particles.count()}), 4000);
    EXPECT_LT(particles.count(), 1.3 * 4000 / ranks.size());
    particles.for_each([&](int i) { particles[i].position += Vec3(0.9, 0.6, 0.0); });
    particles.rearrange();
  }
}

TEST(Ghosts, GetTheirOwnersValues) {
  const ParticleSet particles = spread(cloud(Vec3::Zero(), {13, 9, 11}, 1300), {13, 9, 11});
  std::vector<Id> ids(particles.slots(), -1);
  particles.for_each([&](int i) { ids[i] = particles[i].id; });
  particles.share(ids);
  for (int i = lanes::padded(particles.count()); i < particles.slots(); ++i) EXPECT_EQ(ids[i], particles[i].id);
  EXPECT_EQ(particles.slots() > lanes::padded(particles.count()), particles.ranks().size() > 1);
}

// Two slabs lie one above the other across all the ranks. An anchor ties the lower one to a far lump.
TEST(Pieces, AreFoundAcrossRanksAndJoinedByAnchors) {
  std::vector<Particle> all = cloud({0, 0, 0}, {20, 12, 2}, 700);
  for (const Particle& particle : cloud({0, 0, 4.5}, {20, 12, 2}, 800, 1000)) all.push_back(particle);
  for (const Particle& particle : cloud({26, 0, 0}, {2, 2, 2}, 20, 2000)) all.push_back(particle);
  all.push_back({Vec3(27, 9, 1), 3000});
  const ParticleSet particles = spread(all, {30, 12, 8});
  std::vector<Pieces::Tie> ties;
  for (int i = 0; i < particles.count(); ++i) {
    if (particles[i].id == 0 || particles[i].id == 2000) ties.push_back({i, 1});
  }
  Pieces pieces;
  pieces.find(particles, 2, ties);
  std::vector<std::int64_t> sizes(pieces.count());
  for (int i = 0; i < particles.count(); ++i) ++sizes[pieces.of_particle(i)];
  pieces.join(sizes, 1, particles.ranks());
  for (int i = 0; i < particles.count(); ++i) {
    EXPECT_EQ(sizes[pieces.of_particle(i)], (std::array{720, 800, 720, 1}.at(particles[i].id / 1000)));
  }
  EXPECT_EQ(sizes[pieces.of_anchor(0)], 0);
  EXPECT_EQ(sizes[pieces.of_anchor(1)], 720);
}

/// A particle's rate of strain and pressure gradient among 40 scattered neighbours, in a linear flow and pressure.
template <class Number>
std::array<Number, 4> fitted_gradients() {
  sph::Moments<Number> moments;
  sph::Differences<Number> differences;
  for (const Particle& other : cloud({-1.1, -1.1, -1.1}, {2.2, 2.2, 2.2}, 40)) {
    const Vec3f offset = other.position.cast<float>();
    const Vector3<Number> x = {offset.x() - Number{}, offset.y() - Number{}, offset.z() - Number{}};
    const Number r = offset.norm() - Number{};
    moments.add(x, r, sph::spline::slope(r));
    differences.add(x, r, -3.0F * x.z, {x.x + 4.0F * x.y, Number{}, -x.z}, Number{});
  }
  const Symmetric3<Number> inverse = sph::inverse_moment(moments.second);
  const Symmetric3<Number> rate = differences.strain_rate(inverse);
  return {rate.diagonal.x, rate.shear.z, rate.shear.x, inverse.times(differences.pressure).z};
}

TEST(PairPhysics, IsExactForLinearFieldsInNumbersAndInLanes) {
  const std::array exact = {1.0F, 2.0F, 0.0F, 3.0F};
  const std::array<float, 4> numbers = fitted_gradients<float>();
  const std::array<lanes::Real, 4> vectors = fitted_gradients<lanes::Real>();
  for (std::size_t k = 0; k < exact.size(); ++k) {
    EXPECT_NEAR(numbers[k], exact[k], 2e-3);
    EXPECT_NEAR(vectors[k][5], numbers[k], 1e-6);
  }
}

TEST(FixedSum, IsTheSameInAnyOrderAndOnAnyRanks) {
  const Communicator ranks = Communicator::world();
  const auto term = [](int k) { return (k % 2 == 0 ? 1.0 : -1.0) / (k + 1); };
  FixedSum forward;
  FixedSum backward;
  for (int k = 0; k < 10000; ++k) forward += term(k);
  for (int k = 9999 - ranks.rank(); k >= 0; k -= ranks.size()) backward += term(k);
  backward.join(ranks);
  EXPECT_EQ(forward.value(), backward.value());
  EXPECT_NEAR(forward.value(), std::log(2.0) - 0.5e-4 + 0.25e-8, 1e-13);
  EXPECT_TRUE(std::isnan((forward += HUGE_VAL).value()));
}

// A layer of the unit lattice adds 0.15 to the density of the next layer.
TEST(BoundaryLayer, StandsInForTheLiquidThatASolidReplaces) {
  EXPECT_NEAR(sph::BoundaryLayer::flat_density(0.5, Vec3::UnitZ()).value, 0.15, 1e-4);
  const sph::BoundaryLayer layer(*make_box({0.13, 0.11, 0.05}), 0.01);
  for (const Particle& above : cloud({-2, -2, 2.75}, {4, 4, 0.5}, 50)) {
    const sph::BoundaryDensity flat = sph::BoundaryLayer::flat_density(above.position.z() - 2.5, Vec3::UnitZ());
    const sph::BoundaryDensity found = layer.density_at(above.position);
    EXPECT_NEAR(found.value, flat.value, 0.03 * flat.value);
    EXPECT_LT((found.gradient - flat.gradient).norm(), 0.05 * flat.gradient.norm());
    EXPECT_LT((found.normal_moment - flat.normal_moment).norm(), 0.05 * flat.normal_moment.norm());
    EXPECT_LT((found.tangential_moment - flat.tangential_moment).norm(), 0.03 * flat.tangential_moment.norm());
  }
}

}  // namespace
}  // namespace meniscus
