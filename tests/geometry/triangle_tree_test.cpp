#include "meniscus/geometry/triangle_tree.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "meshes.hpp"

namespace meniscus {
namespace {

// Boxes in a row: the nearest triangle belongs to the nearest box, whose distance is known.
TEST(TriangleTree, FindsTheNearestOfManyBoxesWithinReachAndNoneBeyond) {
  constexpr int count = 7;
  const Vec3 size(0.5, 0.7, 1.1);
  const auto centre = [](int b) { return Vec3(b, std::sin(b), 0.0); };
  TriangleMesh mesh;
  for (int b = 0; b < count; ++b) mesh = joined(mesh, box_mesh(size, centre(b)));
  const TriangleTree tree(mesh);
  const int triangles_in_a_box = static_cast<int>(mesh.triangles.size()) / count;
  for (int i = 0; i < 500; ++i) {
    const Vec3 point = scattered_point(grown(tree.bounds(), 1.0), i);
    const auto distance = [&](int b) {
      return Bounds(centre(b) - size / 2, centre(b) + size / 2).exteriorDistance(point);
    };
    int nearest = 0;
    for (int b = 1; b < count; ++b) nearest = distance(b) < distance(nearest) ? b : nearest;
    if (distance(nearest) == 0.0) continue;
    EXPECT_EQ(tree.nearest(point, HUGE_VAL).value_or(-count * triangles_in_a_box) / triangles_in_a_box, nearest);
    EXPECT_TRUE(tree.nearest(point, (1.0 + 1e-9) * distance(nearest)));
    EXPECT_FALSE(tree.nearest(point, (1.0 - 1e-9) * distance(nearest)));
  }
}

TEST(TriangleTree, FindsNothingInAnEmptyMesh) {
  EXPECT_FALSE(TriangleTree(TriangleMesh()).nearest(Vec3::Zero(), HUGE_VAL));
}

}  // namespace
}  // namespace meniscus
