#include "meniscus/geometry/terrain.hpp"

#include <gtest/gtest.h>

#include <functional>

#include "geometry/meshes.hpp"

namespace meniscus {
namespace {

const Bounds tank(Vec3(1.0, -1.0, 0.0), Vec3(5.0, 2.0, 3.0));

Terrain sampled(const std::function<double(double, double)>& ground, int columns, int rows) {
  std::vector<double> heights;
  for (int j = 0; j < rows; ++j) {
    for (int i = 0; i < columns; ++i)
      heights.push_back(ground(1.0 + 4.0 * (i + 0.5) / columns, 2.0 - 3.0 * (j + 0.5) / rows));
  }
  return {tank, columns, heights};
}

TEST(Terrain, ASlopeIsAPlaneEvenPastTheWalls) {
  const auto plane = [](double x, double y) { return 1.0 + 0.3 * x - 0.4 * y; };
  const Vec3 normal = Vec3(-0.3, 0.4, 1.0).normalized();
  for (const int pixels : {2, 9}) {
    const Terrain terrain = sampled(plane, pixels, pixels + 1);
    EXPECT_NEAR(terrain.lowest(), plane(1.0, 2.0), 1e-12);
    EXPECT_NEAR(terrain.highest(), plane(5.0, -1.0), 1e-12);
    for (int i = 0; i < 300; ++i) {
      const Vec3 point = scattered_point(grown(tank, 0.5), i);
      const Nearest found = terrain.nearest(point);
      EXPECT_NEAR(found.distance, normal.z() * (point.z() - plane(point.x(), point.y())), 1e-12);
      EXPECT_LT((found.normal - normal).norm(), 1e-11);
    }
  }
}

TEST(Terrain, AQuadricHasItsExactHeightAndCurvature) {
  const auto hill = [](double x, double y) { return 2.0 - 0.25 * square(x - 3.03) - 0.1 * square(y - 0.4); };
  const Terrain terrain = sampled(hill, 20, 12);
  for (int i = 0; i < 300; ++i) {
    const Vec3 point = scattered_point(grown(tank, -0.13), i);
    EXPECT_NEAR(terrain.height(point.x(), point.y()), hill(point.x(), point.y()), 1e-13);
  }
  const Nearest top = terrain.nearest({3.03, 0.4, 2.5});
  EXPECT_NEAR(top.distance, 0.5, 1e-13);
  EXPECT_LT((top.curvature - Mat3(Vec3(0.5, 0.2, 0.0).asDiagonal())).norm(), 1e-11);
}

double mesa(double x, double y) { return std::hypot(x - 3.0, y - 0.5) < 1.0 ? 1.5 : 0.5; }

TEST(Terrain, ACliffDoesNotRing) {
  const Terrain terrain = sampled(mesa, 32, 24);
  EXPECT_NEAR(terrain.lowest(), 0.5, 1e-12);
  EXPECT_NEAR(terrain.highest(), 1.5, 1e-12);
  const TriangleMesh mesh = terrain.triangulation();
  EXPECT_TRUE(bounds_of(mesh.points).isApprox(Bounds(Vec3(1.0, -1.0, 0.5), Vec3(5.0, 2.0, 1.5)), 1e-12));
  for (const Index3& triangle : mesh.triangles) ASSERT_GT(mesh.area_vector(triangle).z(), 0.0);
}

TEST(Terrain, NoPlaceOnCliffsOrHillsIsNearerThanTheNearest) {
  const auto hills = [](double x, double y) { return 1.0 + 0.5 * std::sin(4.0 * x) * std::cos(3.0 * y); };
  for (const Terrain& terrain : {sampled(mesa, 32, 24), sampled(hills, 64, 50)}) {
    const std::vector<Vec3> ground = terrain.triangulation().points;
    for (int i = 0; i < 400; ++i) {
      const Vec3 point = scattered_point(tank, i);
      const Nearest found = terrain.nearest(point);
      double least = 1e9;
      for (const Vec3& place : ground) least = std::min(least, (place - point).squaredNorm());
      EXPECT_LE(std::abs(found.distance), std::sqrt(least) + 1e-12) << i;
      EXPECT_NEAR(found.point.z(), terrain.height(found.point.x(), found.point.y()), 1e-14);
      EXPECT_LT((found.point + found.distance * found.normal - point).norm(), 1e-6) << i;
      EXPECT_NEAR(terrain.distance(point, 0.2), std::min(found.distance, 0.2), 1e-12);
    }
  }
}

}  // namespace
}  // namespace meniscus
