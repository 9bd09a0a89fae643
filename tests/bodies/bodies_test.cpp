#include <gtest/gtest.h>

#include "meniscus/bodies/collision.hpp"
#include "meniscus/geometry/shapes.hpp"

namespace meniscus {
namespace {

const Enclosure tank(Bounds(Vec3::Zero(), Vec3::Constant(10.0)));

RigidBody make_body(std::shared_ptr<const Shape> shape, double mass, const Vec3& position) {
  RigidBody body;
  body.shape = std::move(shape);
  body.mass = mass;
  body.position = position;
  return body;
}

TEST(SymmetryAxes, AreThreeOneOrNone) {
  EXPECT_TRUE(symmetry_axes(*make_sphere(1e-3)).isIdentity(1e-6));
  EXPECT_TRUE(symmetry_axes(*make_mesh_shape(make_sphere(2.0)->triangulation())).isIdentity(1e-6));
  const Mat3 along_z = Vec3::UnitZ().asDiagonal();
  EXPECT_TRUE(symmetry_axes(*make_cylinder(2.5, 0.6)).isApprox(along_z, 1e-6));
  EXPECT_TRUE(symmetry_axes(*make_capsule(0.1, 3.0)).isApprox(along_z, 1e-6));
  EXPECT_TRUE(symmetry_axes(*make_box({1.0, 1.0, 1.0})).isZero(0.0));
}

TEST(RigidBody, YieldsOnlyInWhatIsNotLocked) {
  RigidBody body = make_body(make_box({1.0, 2.0, 3.0}), 6.0, Vec3::Zero());
  body.displace(stacked(Vec3::Zero(), {0.3, 0.5, -0.2}));
  EXPECT_TRUE((body.mobility() * body.inertia()).isIdentity(1e-12));
  body.locked = {false, true, false, true, false, true};
  const Vec6 expected = stacked({1.0 / 6.0, 0.0, 1.0 / 6.0}, {0.0, 1.0 / body.inertia()(4, 4), 0.0});
  EXPECT_TRUE((body.mobility() * Vec6::Ones()).isApprox(expected, 1e-12));
}

TEST(Collisions, StopABallASkinAboveTheFloorAndLetItSlide) {
  const std::vector<RigidBody> bodies = {make_body(make_sphere(1.0), 2.0, {5.0, 5.0, 1.5})};
  std::vector<Vec6> moves = {stacked({0.3, 0.0, -2.0}, Vec3::Zero())};
  EXPECT_EQ(limit_displacements(bodies, tank, moves).size(), 1);
  EXPECT_TRUE(moves[0].isApprox(stacked({0.3, 0.0, -0.5 + skin(bodies[0])}, Vec3::Zero()), 1e-9));
  moves = {stacked({0.0, 0.0, 2.0}, Vec3::Zero())};
  EXPECT_TRUE(limit_displacements(bodies, tank, moves).empty());
}

TEST(Collisions, StopTwoCoarseMeshesThatCrossEdgeToEdge) {
  const auto bar = [](const Vec3& size) { return make_mesh_shape(make_box(size)->triangulation()); };
  std::vector<RigidBody> bodies = {make_body(bar({6.0, 0.5, 0.5}), 1.0, {5.0, 5.0, 5.0}),
                                   make_body(bar({0.5, 6.0, 0.5}), 1.0, {5.3, 5.2, 5.6})};
  bodies[0].locked.fill(true);
  bodies[1].locked = {false, false, false, true, true, true};
  std::vector<Vec6> moves = {Vec6::Zero(), -0.3 * Vec6::Unit(2)};
  limit_displacements(bodies, tank, moves);
  EXPECT_NEAR(moves[1][2], -0.1 + skin(bodies[1]), 1e-3);
}

TEST(Collisions, KeepMomentumAndDoNotRebound) {
  const std::vector<RigidBody> bodies = {make_body(make_sphere(1.0), 1.0, {3.0, 5.0, 5.0}),
                                         make_body(make_sphere(1.0), 3.0, {5.02, 5.0, 5.0})};
  std::vector<Vec6> moves = {0.4 * Vec6::Unit(0), Vec6::Zero()};
  limit_displacements(bodies, tank, moves);
  for (const Vec6& move : moves) EXPECT_TRUE(move.isApprox(0.1 * Vec6::Unit(0), 1e-9));
}

}  // namespace
}  // namespace meniscus
