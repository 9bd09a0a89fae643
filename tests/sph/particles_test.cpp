#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "meniscus/geometry/shapes.hpp"
#include "meniscus/parallel/fixed_sum.hpp"
#include "meniscus/particles/pair_store.hpp"
#include "meniscus/particles/particle_set.hpp"
#include "meniscus/particles/pieces.hpp"
#include "meniscus/particles/shared_territory.hpp"
#include "meniscus/sph/layer_making.hpp"
#include "meniscus/sph/pair_physics.hpp"

#ifdef MENISCUS_THRUST
#include "meniscus/particles/device/device_pairs.hpp"
#include "meniscus/particles/device/device_particles.hpp"
#endif

namespace meniscus {
namespace {

/// Particles scattered through a box, the same on every rank.
std::vector<Particle> cloud(const Double3& corner, const Double3& size, int count, Id first_id = 0) {
  std::vector<Particle> particles;
  for (Id id = first_id; id < first_id + count; ++id) {
    const auto share = [&](int axis) { return size[axis] * unit_fraction(hashed_id(id, axis)); };
    particles.push_back({corner + Double3{share(0), share(1), share(2)}, id});
  }
  return particles;
}

/// Particles on a target whose memory is the host's.
template <class Target>
struct Spread {
  Spread(const std::vector<Particle>& all, const Index3& cells)
      : territory(Communicator::world(), cells),
        set(Target(), territory, 2.0, territory.ranks().is_root() ? all : std::vector<Particle>()) {}

  const Particle& operator[](int slot) const { return set.view()[slot]; }

  SharedTerritory territory;
  ParticlesOn<Target> set;
};

template <class Target>
class OnEachTarget : public testing::Test {};

#ifdef MENISCUS_THRUST
using Targets = testing::Types<Processor, Device<HostSystem>>;
#else
using Targets = testing::Types<Processor>;
#endif
TYPED_TEST_SUITE(OnEachTarget, Targets, );

template <class Target>
void expect_all_pairs_found(const std::vector<Particle>& all, const Index3& cells, typename Target::Pairs& pairs) {
  const Spread<Target> particles(all, cells);
  const ParticlesOn<Target>& set = particles.set;
  pairs.reset(set.view(), 2.0F);
  set.target().for_each_chunk(
      set.count(), [view = pairs.view()](const ChunkOn<Target>& chunk) { view.keep(chunk, view.open(chunk)); });

  std::vector<float> ids;
  for (int slot = 0; slot < set.slots(); ++slot) ids.push_back(static_cast<float>(particles[slot].id));
  std::vector<std::multiset<float>> found(set.count());
  std::vector<float> others(set.slots());
  set.target().for_each_chunk(set.count(), [&](const ChunkOn<Target>& chunk) {
    chunk.for_each_group([&](GroupOn<Target> group) {
      for (const auto& row : pairs.view().rows(group)) {
        group.store(row.gather(ids.data()), others.data());
        for (int i = group.first; i < std::min(group.first + lanes::width, chunk.last); ++i) {
          if (others[i] != ids[i]) found[i].insert(others[i]);
        }
      }
    });
  });
  for (int i = 0; i < set.count(); ++i) {
    std::multiset<float> near;
    for (const Particle& other : all) {
      if (other.id == particles[i].id || (other.position - particles[i].position).norm() >= 2.0) continue;
      near.insert(static_cast<float>(other.id));
    }
    EXPECT_EQ(found[i], near);
  }
}

TYPED_TEST(OnEachTarget, NeighboursAreThoseThatASearchOfAllPairsFinds) {
  typename TypeParam::Pairs pairs;
  expect_all_pairs_found<TypeParam>(cloud({}, {13, 9, 11}, 1300), {13, 9, 11}, pairs);
  expect_all_pairs_found<TypeParam>(cloud({}, {13, 9, 200}, 900), {13, 9, 200}, pairs);
}

TYPED_TEST(OnEachTarget, NeighboursAreExactFarFromTheOriginAndWhereSitesRepeat) {
  std::vector<Particle> all = cloud({8188, 0, 0}, {8, 6, 3}, 150);
  for (const Particle& particle : cloud({8188, 0, 4094}, {8, 6, 5}, 150, 150)) all.push_back(particle);
  typename TypeParam::Pairs pairs;
  expect_all_pairs_found<TypeParam>(all, {8200, 6, 4100}, pairs);
}

// The crowded cloud outgrows a slab in one chunk, and the loose one then takes the same memory.
TYPED_TEST(OnEachTarget, NeighboursAreKeptHoweverCrowded) {
  typename TypeParam::Pairs pairs;
  expect_all_pairs_found<TypeParam>(cloud({}, {1, 1, 1}, 2100), {13, 9, 11}, pairs);
  expect_all_pairs_found<TypeParam>(cloud({}, {13, 9, 11}, 2100), {13, 9, 11}, pairs);
}

TYPED_TEST(OnEachTarget, ParticlesAtOneHeightAreSortedById) {
  std::vector<Particle> all = cloud({0, 0, 3}, {6, 4, 0}, 90);
  std::ranges::reverse(all);
  const Spread<TypeParam> particles(all, {6, 4, 5});
  for (int k = 0; k < column_count(particles.territory.whole()); ++k) {
    const Column at = column_numbered(k, particles.territory.whole());
    const IndexRange column = particles.set.view().column(at[0], at[1]);
    for (int i = column.first + 1; i < column.last; ++i) EXPECT_LT(particles[i - 1].id, particles[i].id);
  }
}

TYPED_TEST(OnEachTarget, RanksShareADropInACornerAndFollowIt) {
  Spread<TypeParam> particles(cloud({}, {24, 24, 8}, 4000), {200, 200, 20});
  const Communicator& ranks = particles.territory.ranks();
  for (int move = 0; move < 40; ++move) {
    EXPECT_EQ(ranks.sum(std::int64_t{particles.set.count()}), 4000);
    EXPECT_LT(particles.set.count(), 1.3 * 4000 / ranks.size());
    for (int i = 0; i < particles.set.count(); ++i) particles.set.view()[i].position += {0.9, 0.6, 0.0};
    particles.set.rearrange();
  }
}

TYPED_TEST(OnEachTarget, GhostsGetTheirOwnersValues) {
  const Spread<TypeParam> particles(cloud({}, {13, 9, 11}, 1300), {13, 9, 11});
  const int count = particles.set.count();
  const int first_ghost = TypeParam::is_device ? count : lanes::padded(count);
  std::vector<Id> ids(particles.set.slots(), -1);
  for (int i = 0; i < count; ++i) ids[i] = particles[i].id;
  particles.set.share(ids.data());
  for (int i = first_ghost; i < particles.set.slots(); ++i) EXPECT_EQ(ids[i], particles[i].id);
  EXPECT_EQ(particles.set.slots() > first_ghost, particles.territory.is_shared());
}

// Two slabs lie one above the other across all the ranks. An anchor ties the lower one to a far lump.
TYPED_TEST(OnEachTarget, PiecesAreFoundAcrossRanksAndJoinedByAnchors) {
  std::vector<Particle> all = cloud({0, 0, 0}, {20, 12, 2}, 700);
  for (const Particle& particle : cloud({0, 0, 4.5}, {20, 12, 2}, 800, 1000)) all.push_back(particle);
  for (const Particle& particle : cloud({26, 0, 0}, {2, 2, 2}, 20, 2000)) all.push_back(particle);
  all.push_back({{27, 9, 1}, 3000});
  const Spread<TypeParam> particles(all, {30, 12, 8});
  std::vector<Tie> ties;
  for (int i = 0; i < particles.set.count(); ++i) {
    if (particles[i].id == 0 || particles[i].id == 2000) ties.push_back({i, 1});
  }
  Pieces<TypeParam> pieces;
  pieces.find(particles.set, 2, ties);
  std::vector<std::int64_t> sizes;
  for (int k = 0; k < pieces.count(); ++k) sizes.push_back(pieces.own_size(k));
  pieces.join(sizes, 1, particles.territory);
  for (int i = 0; i < particles.set.count(); ++i) {
    EXPECT_EQ(sizes[pieces.of_particles()[i]], (std::array{720, 800, 720, 1}.at(particles[i].id / 1000)));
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
    const Float3 offset = other.position.narrow();
    const Vector3<Number> x = {offset.x - Number{}, offset.y - Number{}, offset.z - Number{}};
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
  EXPECT_NEAR(sph::flat_density(0.5, Double3::unit(2)).value, 0.15, 1e-4);
  const sph::BoundaryLayer layer = sph::make_layer(*make_box({0.13, 0.11, 0.05}), 0.01);
  const auto norm = [](const Symmetric3<double>& s) {
    return std::sqrt(s.diagonal.dot(s.diagonal) + 2.0 * s.shear.dot(s.shear));
  };
  for (const Particle& above : cloud({-2, -2, 2.75}, {4, 4, 0.5}, 50)) {
    const sph::BoundaryDensity flat = sph::flat_density(above.position.z - 2.5, Double3::unit(2));
    const sph::BoundaryDensity found = layer.view().density_at(above.position);
    EXPECT_NEAR(found.value, flat.value, 0.03 * flat.value);
    EXPECT_LT((found.gradient - flat.gradient).norm(), 0.05 * flat.gradient.norm());
    EXPECT_LT(norm(found.normal_moment - flat.normal_moment), 0.05 * norm(flat.normal_moment));
    EXPECT_LT(norm(found.tangential_moment - flat.tangential_moment), 0.03 * norm(flat.tangential_moment));
  }
}

}  // namespace
}  // namespace meniscus
