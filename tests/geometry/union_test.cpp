#include "meniscus/geometry/union.hpp"

#include <gtest/gtest.h>

#include "geometry/meshes.hpp"

namespace meniscus {
namespace {

void expect_same_mass(const MassProperties& found, const MassProperties& exact) {
  EXPECT_NEAR(found.volume / exact.volume, 1.0, 1e-3);
  EXPECT_NEAR(found.area / exact.area, 1.0, 1e-2);
  EXPECT_LT((found.inertia - exact.inertia).norm(), 1e-3 * exact.inertia.norm());
}

// Unit spheres a distance d apart share a lens of volume pi (4 + d) (2 - d)^2 / 12, and each loses a cap of height 1 -
// d / 2.
TEST(Union, TwoSpheresCountTheirLensOnce) {
  constexpr double d = 0.8;
  const auto pair = make_union({{make_sphere(1.0)}, {make_sphere(1.0), d * Vec3(1.0, 2.0, 2.0) / 3.0}});
  EXPECT_NEAR(pair->mass_properties().volume / (8.0 * pi / 3.0 - pi * (4.0 + d) * square(2.0 - d) / 12.0), 1.0, 3e-4);
  EXPECT_NEAR(pair->mass_properties().area / (4.0 * pi * (1.0 + d / 2.0)), 1.0, 2e-3);
  EXPECT_LT(pair->bounds().center().norm(), 2e-4);
}

TEST(Union, BoxesThatOverlapOrAbutMakeOneBox) {
  const MassProperties exact = make_box({4.0, 1.0, 0.2})->mass_properties();
  const Mat3 quarter_turn = Eigen::AngleAxisd(pi / 2, Vec3::UnitZ()).matrix();
  const auto half = make_box({2.0, 1.0, 0.2});
  const auto meshed = make_mesh_shape(box_mesh({1.0, 3.0, 0.2}));
  const auto abutting = make_union({{half, {9.0, 0.0, 0.0}}, {half, {11.0, 0.0, 0.0}}});
  expect_same_mass(abutting->mass_properties(), exact);
  expect_same_mass(make_union({{meshed, {0.0, 0.0, 0.0}, quarter_turn}, {half, {1.5, 0.0, 0.0}}})->mass_properties(),
                   exact);
  expect_same_mass(make_union({{half, {0.3, 0.0, 0.0}}, {abutting}, {half}})->mass_properties(), exact);
  // The faces that abut are no part of the surface.
  EXPECT_NEAR(abutting->nearest({0.0, 0.1, 0.03}).distance, -0.07, 1e-3);
  EXPECT_GT(abutting->nearest({0.001, 0.1, 0.03}).normal.z(), 0.97);
}

// From the axis of two spheres the way out is to the circle where a ball touches both.
TEST(Union, ABuriedPointFindsTheCrease) {
  const auto pair = make_union({{make_sphere(1.0), {0.0, 0.0, -0.6}}, {make_sphere(1.0), {0.0, 0.0, 0.6}}});
  const double ring = std::sqrt(square(1.0 + crease_rounding) - square(0.6));
  for (const Vec3& point : {Vec3(0.3, 0.1, 0.0), Vec3(0.0, 0.2, 0.3), Vec3(0.8, 0.0, 0.01)}) {
    const Nearest found = pair->nearest(point);
    EXPECT_NEAR(found.distance, crease_rounding - std::hypot(ring - point.head<2>().norm(), point.z()), 1e-8);
    EXPECT_LT((found.point + found.distance * found.normal - point).norm(), 1e-8);
  }
}

TEST(Union, ASymmetricPushpinBalancesOnItsAxisAndKnowsItsNeedle) {
  const auto needle = make_cylinder(0.2, 6.0);
  const auto pin = make_union({{make_cylinder(3.0, 0.5)}, {needle, {0.0, 0.0, 3.0}}});
  const double head = pi * 9.0 * 0.5;
  const double bare = pi * 0.04 * 5.75;
  EXPECT_NEAR(pin->mass_properties().volume / (head + bare), 1.0, 1e-4);
  EXPECT_NEAR(pin->bounds().min().z(), -0.25 - bare * 3.125 / (head + bare), 1e-4);
  EXPECT_LT(pin->bounds().center().head<2>().norm(), 1e-14);
  EXPECT_EQ(pin->local_radius({0.5, 0.0, 4.0}), needle->mass_properties().feature_radius());
  EXPECT_GT(pin->local_radius({3.0, 0.0, 0.0}), 2.0 * needle->mass_properties().feature_radius());
}

// A true distance changes no faster than the point moves, so a wrong way out shows as a jump.
TEST(Union, TheDistanceInsideACupNeverJumps) {
  const auto cup = cup_of_boxes(3.0, 0.3);
  const Bounds corner(cup->bounds().min(), cup->bounds().min() + Vec3::Constant(0.5));
  for (int i = 0; i < 2000; ++i) {
    const Vec3 point = scattered_point(corner, i);
    const Vec3 step = scattered_point(Bounds(Vec3::Constant(-0.01), Vec3::Constant(0.01)), -i);
    EXPECT_LE(std::abs(cup->distance(point + step, 1.0) - cup->distance(point, 1.0)), step.norm() + 1e-4) << i;
  }
}

/// A hollow ball with facets of 7.5 degrees and a wall of a fiftieth of its radius.
TEST(ThinWalls, BothSidesOfAHollowMeshHaveTheirOwnNormal) {
  TriangleMesh cavity = make_sphere(0.98)->triangulation();
  for (Index3& triangle : cavity.triangles) std::swap(triangle[0], triangle[1]);
  const auto hull = make_mesh_shape(joined(make_sphere(1.0)->triangulation(), cavity));
  for (int i = 0; i < 300; ++i) {
    const Vec3 outward = scattered_point(Bounds(-Vec3::Ones(), Vec3::Ones()), i).normalized();
    for (const double radius : {0.9, 0.975, 0.983, 0.996, 1.005, 1.1}) {
      const Nearest found = hull->nearest(radius * outward);
      const double side = radius < 0.99 ? -1.0 : 1.0;
      EXPECT_GT(side * found.normal.dot(outward), 0.999);
      EXPECT_NEAR(found.distance, std::abs(radius - 0.99) - 0.01, 0.0045);  // the sag of a facet
      EXPECT_NEAR(found.point.norm(), 0.99 + 0.01 * side, 0.0045);
    }
  }
}

TEST(ThinWalls, BothFacesOfAMeshedSheetAreFlatUpToItsRim) {
  const auto sheet = make_mesh_shape(box_mesh({10.0, 6.0, 0.05}));
  for (int i = 0; i < 1000; ++i) {
    const Vec3 point = scattered_point(Bounds(Vec3(-4.97, -2.97, -0.1), Vec3(4.97, 2.97, 0.1)), i);
    const Nearest found = sheet->nearest(point);
    EXPECT_LT((found.normal - std::copysign(1.0, point.z()) * Vec3::UnitZ()).norm(), 1e-12);
    EXPECT_NEAR(found.distance, std::abs(point.z()) - 0.025, 1e-4);
  }
}

}  // namespace
}  // namespace meniscus
