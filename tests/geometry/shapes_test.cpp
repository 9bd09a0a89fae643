#include "meniscus/geometry/shapes.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "geometry/meshes.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/geometry/moments.hpp"
#include "meniscus/geometry/union.hpp"

namespace meniscus {
namespace {

using ShapePointer = std::shared_ptr<const Shape>;

std::vector<Vec3> ring_of_points(double radius, int count) {
  std::vector<Vec3> points;
  for (int i = 0; i <= count; ++i) {
    const double angle = 2.0 * pi * (i % count) / count;
    points.emplace_back(radius * std::cos(angle), radius * std::sin(angle), 0.0);
  }
  return points;
}

ShapePointer named_shape(const std::string& name) {
  if (name == "sphere") return make_sphere(2.0);
  if (name == "capsule") return make_capsule(1.0, 3.0);
  if (name == "disc") return make_cylinder(2.5, 0.6);
  if (name == "rod") return make_cylinder(0.5, 4.0);
  if (name == "tube") return make_tube(1.0, 1.6, 5.0);
  if (name == "torus") return make_torus(2.0, 0.5);
  if (name == "cone") return make_lathe({{0, 0}, {0, 3}, {1.5, 0}});
  if (name == "goblet") {
    return make_lathe({{0, 0.3}, {2, 0}, {2, 0.5}, {0.6, 1}, {0.6, 2}, {0.6, 3}, {2, 4}, {2.1, 6}, {1.5, 6}, {0, 3.8}});
  }
  if (name == "flask") return make_lathe({{0, 0}, {2, 0}, {2, 4}, {0, 4}, {0, 3}, {1, 3}, {1, 1}, {0, 1}, {0, 0}});
  if (name == "box") return make_box({1.0, 2.0, 3.0});
  if (name == "zigzag") return make_wire(0.5, {{0, 0, 0}, {4, 0, 0}, {0, 3, 0}, {0, 3, 3}});
  if (name == "ring") return make_wire(0.5, ring_of_points(2.0, 24));
  if (name == "meshed_disc") return make_mesh_shape(make_cylinder(2.5, 0.6)->triangulation());
  if (name == "groove") return make_mesh_shape(parse_mesh(grooved_block_obj, "groove.obj"));
  if (name == "pushpin") return make_union({{make_cylinder(2.5, 0.6)}, {make_cylinder(0.4, 4.0), {0.0, 0.0, 2.3}}});
  if (name == "cherry") return make_union({{make_sphere(2.0)}, {named_shape("zigzag"), {1.0, 1.0, 1.5}}});
  if (name == "cup") return cup_of_boxes(3.0, 0.3);
  return make_mesh_shape(paperclip_mesh());
}

class EveryShape : public testing::TestWithParam<std::string> {
 protected:
  void for_scattered_points(const std::function<void(const Vec3&)>& check) const {
    const Bounds box = grown(shape->bounds(), 0.5 * radius);
    for (int i = 0; i < 3000 && !HasFailure(); ++i) check(scattered_point(box, i));
  }

  ShapePointer shape = named_shape(GetParam());
  double radius = shape->mass_properties().feature_radius();
};

INSTANTIATE_TEST_SUITE_P(Shapes, EveryShape,
                         testing::Values("sphere", "capsule", "disc", "rod", "box", "zigzag", "ring", "meshed_disc",
                                         "groove", "paperclip", "pushpin", "cherry", "cup", "tube", "torus", "cone",
                                         "goblet", "flask"),
                         [](const auto& test) { return test.param; });

TEST_P(EveryShape, NearestPointIsAFixedPoint) {
  for_scattered_points([&](const Vec3& point) {
    const Nearest once = shape->nearest(point);
    const Nearest twice = shape->nearest(once.point);
    EXPECT_NEAR(twice.distance, 0.0, 1e-9 * radius) << point.transpose();
    EXPECT_LT((twice.point - once.point).norm(), 1e-9 * radius) << point.transpose();
    EXPECT_NEAR(once.normal.norm(), 1.0, 1e-12);
    EXPECT_LT((once.curvature * once.normal).norm(), 1e-9 * (once.curvature.norm() + 1.0));
  });
}

TEST_P(EveryShape, NormalPointsAtAPointOutside) {
  for_scattered_points([&](const Vec3& point) {
    const Nearest near = shape->nearest(point);
    if (near.distance <= 0.0) return;
    EXPECT_NEAR((point - near.point).norm(), near.distance, 1e-9 * radius);
    EXPECT_GT(near.normal.dot(point - near.point), 0.4 * near.distance) << point.transpose();
    EXPECT_LT((shape->nearest(near.point).normal - near.normal).norm(), 1e-4) << point.transpose();
  });
}

TEST_P(EveryShape, DistanceIsTheNearestDistanceUpToTheReach) {
  for_scattered_points([&](const Vec3& point) {
    for (const double reach : {0.0, 0.1 * radius, 10.0 * radius}) {
      EXPECT_NEAR(shape->distance(point, reach), std::min(shape->nearest(point).distance, reach), 1e-12 * radius);
    }
  });
}

// The points at a negative distance must make up the solid whose mass is reported.
TEST_P(EveryShape, InsideHasTheReportedMassProperties) {
  constexpr int count = 60000;
  const Bounds box = shape->bounds();
  Moments sampled;
  for (int i = 0; i < count; ++i) {
    const Vec3 point = scattered_point(box, i);
    const Vec3 speck(1e-6, 0.0, 0.0);
    if (shape->distance(point, 1e-9) < 0.0) sampled.add_rod(point, point + speck, box.volume() / count / speck.norm());
  }
  const MassProperties& exact = shape->mass_properties();
  EXPECT_NEAR(sampled.volume / exact.volume, 1.0, 0.03);
  EXPECT_LT(sampled.centroid().norm(), 0.01 * box.diagonal().norm());
  EXPECT_LT((sampled.mass_properties(0.0).inertia - exact.inertia).norm(), 0.04 * exact.inertia.norm());
}

TEST_P(EveryShape, ContactBallsTouchTheSurfaceAndReachTheBounds) {
  Bounds reached;
  for (const Ball& ball : shape->contact_balls()) {
    EXPECT_NEAR(shape->nearest(ball.centre).distance, -ball.radius, 1.01e-3 * radius);
    reached.extend(grown(Bounds(ball.centre), ball.radius));
  }
  EXPECT_LT((reached.min() - shape->bounds().min()).norm(), 2e-3 * radius);
  EXPECT_LT((reached.max() - shape->bounds().max()).norm(), 2e-3 * radius);
}

TEST_P(EveryShape, TriangulationIsClosedAndFacesOutward) {
  const TriangleMesh mesh = shape->triangulation();
  const std::vector<int> twins = twin_half_edges(mesh);
  for (int h = 0; h < std::ssize(twins); ++h) {
    ASSERT_GE(twins[h], 0);
    ASSERT_EQ(start_vertex(mesh, h), end_vertex(mesh, twins[h]));
  }
  const double overlap = GetParam() == "zigzag" || GetParam() == "ring" || GetParam() == "cherry"
                             ? 0.2
                             : 0.01;  // of the tubes at the joints
  EXPECT_NEAR(signed_volume(mesh) / shape->mass_properties().volume, 1.0, overlap);
}

/// The largest turn of the normal between neighbouring points of a path, in radians.
double largest_turn(const Shape& shape, const Vec3& from, const Vec3& to, int steps) {
  double largest = 0.0;
  Vec3 last = shape.nearest(from).normal;
  for (int i = 1; i <= steps; ++i) {
    const Vec3 normal = shape.nearest(from + (to - from) * i / steps).normal;
    largest = std::max(largest, (normal - last).norm());
    last = normal;
  }
  return largest;
}

/// A twelve-sided prism, with smooth sides that meet its ends in creases.
ShapePointer prism() {
  std::string obj;
  for (const Vec3& p : ring_of_points(1.0, 12)) {
    for (const char* z : {" -1\n", " 1\n"}) obj += "v " + std::to_string(p.x()) + " " + std::to_string(p.y()) + z;
  }
  for (int i = 1; i < 25; i += 2) {
    obj += "f";
    for (const int corner : {i, i + 2, i + 3, i + 1}) obj += " " + std::to_string(corner);
    obj += "\n";
  }
  obj += "f 1 3 5 7 9 11 13 15 17 19 21 23\nf 2 4 6 8 10 12 14 16 18 20 22 24\n";
  return make_mesh_shape(parse_mesh(obj, "prism.obj"));
}

// A jump would not shrink with the step.
TEST(Shapes, NormalIsContinuousOverConvexCreasesAndCorners) {
  for (const ShapePointer& shape : {make_box({1.8, 1.0, 2.0}), make_cylinder(1.0, 2.0), prism()}) {
    EXPECT_LT(largest_turn(*shape, {0.5, -0.3, 1.3}, {1.5, 0.7, 0.8}, 4000), 0.01);
    EXPECT_LT(largest_turn(*shape, {1.2, -1.0, 1.2}, {1.2, 1.0, 1.2}, 4000), 0.01);
    EXPECT_LT(largest_turn(*shape, {0.7, 0.01, 1.4}, {1.4, 0.01, 0.7}, 4000), 0.01);
  }
}

TEST(Shapes, NormalOfAWireIsContinuousOnTheInsideOfABend) {
  const ShapePointer ring = make_wire(0.5, ring_of_points(2.0, 24));
  EXPECT_LT(largest_turn(*ring, {1.5, -0.3, 0.1}, {1.5, 0.3, 0.1}, 4000), 0.01);  // the crease is of 0.26
}

// Along a unit tangent t the normal turns at the rate K t.
TEST(Shapes, CurvatureIsTheGradientOfTheNormal) {
  constexpr double step = 1e-7;
  for (const char* name : {"sphere", "capsule", "disc", "box", "tube", "torus", "cone", "goblet"}) {
    const ShapePointer shape = named_shape(name);
    for (int i = 0; i < 300; ++i) {
      const Nearest here = shape->nearest(scattered_point(grown(shape->bounds(), 1.0), i));
      const Vec3 t = tangential(Vec3(0.3, 0.5, 0.8), here.normal).normalized();
      const Vec3 rate = (shape->nearest(here.point + step * t).normal - here.normal) / step;
      ASSERT_LT((rate - here.curvature * t).norm(), 1e-4 * (1.0 + here.curvature.norm())) << name;
    }
  }
}

TEST(Shapes, SphereIsExact) {
  const ShapePointer sphere = make_sphere(2.0);
  const MassProperties& mass = sphere->mass_properties();
  EXPECT_DOUBLE_EQ(mass.volume, 32.0 * pi / 3.0);
  EXPECT_DOUBLE_EQ(mass.feature_radius(), 2.0);
  EXPECT_TRUE(mass.inertia.isApprox(1.6 * mass.volume * Mat3::Identity()));
  EXPECT_EQ(sphere->contact_balls().size(), 1U);
  EXPECT_DOUBLE_EQ(sphere->nearest({3.0, 0.0, -4.0}).distance, 3.0);
  for (const Vec3& on_axis : {Vec3(0, 0, 0), Vec3(0, 0, 5), Vec3(0, 0, -1), Vec3(1, 0, 0)}) {
    const Nearest near = sphere->nearest(on_axis);
    EXPECT_DOUBLE_EQ(near.point.norm(), 2.0);
    EXPECT_DOUBLE_EQ(near.curvature.trace(), 1.0);
  }
}

void expect_same_mass(const Shape& shape, const Shape& reference, double tolerance) {
  const MassProperties& a = shape.mass_properties();
  const MassProperties& b = reference.mass_properties();
  EXPECT_NEAR(a.volume / b.volume, 1.0, tolerance);
  EXPECT_NEAR(a.area / b.area, 1.0, tolerance);
  EXPECT_TRUE(a.inertia.isApprox(b.inertia, tolerance)) << a.inertia << "\n" << b.inertia;
}

TEST(Lathe, ARectangleGivesTheCylinder) {
  const ShapePointer lathe = make_lathe({{0, 7}, {0, 9}, {1.5, 9}, {1.5, 7}});
  const ShapePointer cylinder = make_cylinder(1.5, 2.0);
  expect_same_mass(*lathe, *cylinder, 1e-14);
  for (int i = 0; i < 1000; ++i) {
    const Vec3 point = i < 2 ? Vec3(0.0, 0.0, 2.0 * i - 0.5) : scattered_point(grown(cylinder->bounds(), 1.0), i);
    const Nearest found = lathe->nearest(point);
    const Nearest expected = cylinder->nearest(point);
    ASSERT_NEAR(found.distance, expected.distance, 1e-13);
    ASSERT_LT((found.normal - expected.normal).norm(), 1e-12);
    ASSERT_LT((found.curvature - expected.curvature).norm(), 1e-9);
  }
}

TEST(Lathe, AFinePolygonIsAsSmoothAsTheTorus) {
  std::vector<Eigen::Vector2d> profile;
  for (const Vec3& point : ring_of_points(0.5, 180)) profile.emplace_back(2.0 + point.x(), point.y());
  const ShapePointer lathe = make_lathe(profile);
  expect_same_mass(*lathe, *make_torus(2.0, 0.5), 3e-4);  // the polygon lacks (2 pi / 180)^2 / 6 of the disc
  EXPECT_NEAR(lathe->nearest({3.0, 0.0, 0.123}).curvature.trace(), 1.0 / 0.5 + 1.0 / 2.5, 5e-3);
  EXPECT_LE(lathe->contact_balls().size(), 4096U);
}

TEST(Lathe, AnOutlineThatMeetsItselfIsRefused) {
  EXPECT_THROW(make_lathe({{0, 0}, {1, 1}, {1, 0}, {0, 1}}), InputError);
  EXPECT_THROW(make_lathe({{0, 0}, {2, 0}, {2, 2}, {1, 0}, {0, 2}}), InputError);
  EXPECT_THROW(make_lathe({{0, 0}, {1, 1}, {2, 2}}), InputError);
  EXPECT_THROW(make_lathe({{0, 0}, {1, 1}, {0, 0}}), InputError);
}

TEST(Wire, StraightOneIsACapsuleHoweverItIsDrawn) {
  const ShapePointer capsule = make_capsule(0.5, 3.0);
  expect_same_mass(*make_wire(0.5, {{7, 8, 1}, {7, 8, 4}}), *capsule, 1e-8);
  const ShapePointer retraced = make_wire(0.5, {{7, 8, 1}, {7, 8, 1}, {7, 8, 1.1}, {7, 8, 4}, {7, 8, 2}});
  expect_same_mass(*retraced, *capsule, 1e-8);
  EXPECT_TRUE(retraced->nearest({1.0, 0.0, -1.35}).normal.isApprox(Vec3::UnitX()));
  expect_same_mass(*make_wire(0.5, {{7, 8, 1}}), *make_sphere(0.5), 1e-15);
}

// A bend by alpha adds a spherical wedge 2 alpha r^3 / 3 outside, and loses 4 r^3 tan(alpha / 2) / 3 inside.
TEST(Wire, ClosedLoopCountsItsJointsOnce) {
  constexpr double r = 0.3;
  for (const int sides : {3, 4, 24}) {
    const double alpha = 2.0 * pi / sides;
    const double length = sides * 4.0 * std::sin(0.5 * alpha);
    const double joints = sides * (2.0 * alpha - 4.0 * std::tan(0.5 * alpha)) / 3.0;
    const MassProperties mass = make_wire(r, ring_of_points(2.0, sides))->mass_properties();
    EXPECT_NEAR(mass.volume / (pi * square(r) * length + joints * cube(r)), 1.0, 1e-4) << sides;
    EXPECT_NEAR(mass.area / (2.0 * pi * r * length + 3.0 * joints * square(r)), 1.0, 1e-3) << sides;
  }
}

// A helix of unit length, with hundreds of points within a radius of each.
TEST(Wire, AFinelyDrawnOneHasTheVolumeAndAreaOfACapsule) {
  constexpr int count = 1600;
  std::vector<Vec3> points;
  for (int k = 0; k <= count; ++k) {
    const double s = 1.0 * k / count;
    points.emplace_back(0.8 * std::cos(s), 0.8 * std::sin(s), 0.6 * s);
  }
  const MassProperties wire = make_wire(0.5, points)->mass_properties();
  const MassProperties capsule = make_capsule(0.5, 1.0)->mass_properties();
  EXPECT_NEAR(wire.volume / capsule.volume, 1.0, 1e-4);
  EXPECT_NEAR(wire.area / capsule.area, 1.0, 1e-3);
}

TEST(MeshShape, DistantBoxHasTheMassOfABox) {
  const Vec3 size(1.0, 2.0, 3.0);
  const ShapePointer mesh = make_mesh_shape(box_mesh(size, {1e4, -2e4, 500.0}));
  expect_same_mass(*mesh, *make_box(size), 1e-12);
  EXPECT_LT(mesh->bounds().center().norm(), 1e-12);
}

TEST(MeshShape, ConvexCreaseIsAFillet) {
  const ShapePointer mesh = make_mesh_shape(box_mesh({2.0, 2.0, 2.0}));
  constexpr double offset = 1e-3;
  const Nearest edge = mesh->nearest({1.3, 0.2, 1.4});
  EXPECT_NEAR(edge.distance, 0.5 - offset, 1e-12);
  EXPECT_TRUE(edge.normal.isApprox(Vec3(0.6, 0.0, 0.8)));
  EXPECT_NEAR(edge.curvature.trace(), 1.0 / offset, 1e-6);
  EXPECT_NEAR(edge.curvature(1, 1), 0.0, 1e-6);
  EXPECT_TRUE(mesh->nearest({2.0, 3.0, 3.0}).normal.isApprox(Vec3(1.0, 2.0, 2.0) / 3.0));
  EXPECT_TRUE(mesh->nearest({0.9, 0.95, 1.0}).curvature.isZero());
}

TEST(MeshShape, PaperclipIsARoundWireBetweenItsVertices) {
  const ShapePointer clip = make_mesh_shape(paperclip_mesh());
  EXPECT_NEAR(clip->mass_properties().volume, 68.8, 0.05);
  const Vec3 axis(0.0, clip->bounds().max().y() - 0.45, 0.0);  // of the outer straight part
  for (double angle = -1.5; angle < 1.5; angle += 0.07) {
    const Vec3 normal(0.0, std::cos(angle), std::sin(angle));
    const Nearest near = clip->nearest(axis + 0.45 * normal);
    EXPECT_LT((near.normal - normal).norm(), 4e-3);
    EXPECT_NEAR(near.curvature.trace() * 0.45, 1.0, 0.02);
    EXPECT_NEAR(near.curvature(0, 0), 0.0, 0.01);
  }
}

TEST(MeshShape, ManyVerticesAreThinnedWithoutLosingTheExtremes) {
  TriangleMesh clips = paperclip_mesh();
  TriangleMesh above = clips;
  for (Vec3& point : above.points) point.z() += 2.0;
  const ShapePointer shape = make_mesh_shape(joined(clips, above));
  Bounds reached;
  for (const Ball& ball : shape->contact_balls()) reached.extend(ball.centre);
  EXPECT_LE(shape->contact_balls().size(), 4096U);
  EXPECT_TRUE(reached.isApprox(bounds_of(shape->triangulation().points)));
}

}  // namespace
}  // namespace meniscus
