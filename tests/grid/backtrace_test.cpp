#include "meniscus/grid/backtrace.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "meniscus/grid/interpolation.hpp"

namespace meniscus {
namespace {

/// A cellular flow, which its mirror images continue smoothly, in a tank of n by n by n cells.
class Eddies {
 public:
  explicit Eddies(int n) : grid(Partition(Communicator::world(), {Vec3::Zero(), 1.0, {n, n, n}})), n_(n) {
    grid.for_each_cell([&](const Index3& cell, int index) {
      for (int axis = 0; axis < 3; ++axis) {
        if (!grid.has_inner_face(cell, axis)) continue;
        faces.push_back({cell, axis});
        latest[grid.face(axis, index)] = at(place(faces.back()))[axis];
        earlier[grid.face(axis, index)] = std::sin(to_vector(cell).prod() + axis);
      }
    });
    grid.fill_halo(latest);
    grid.fill_halo(earlier);
  }

  static Vec3 place(const Backtrace::Face& face) { return to_vector(face.cell) + 0.5 * Vec3::Unit(face.axis); }
  Vec3 at(const Vec3& coordinates) const {
    const Eigen::Array3d phase = pi * (coordinates.array() + 0.5) / n_;
    const Eigen::Array3d s = phase.sin();
    const Eigen::Array3d c = phase.cos();
    return {s[0] * c[1] * c[2], -0.4 * c[0] * s[1] * c[2], -0.6 * c[0] * c[1] * s[2]};
  }
  Backtrace backtrace(double cells) const {
    const Rectangle& mine = grid.mine();
    const CellBox box(Eigen::Vector3i(mine.begin[0], mine.begin[1], 0),
                      Eigen::Vector3i(mine.end[0] - 1, mine.end[1] - 1, n_ - 1));
    return {grid, box, latest, earlier, {cells, 0.0}};
  }

  Grid grid;
  FaceField<> latest = grid.face_field();
  FaceField<> earlier = grid.face_field();
  std::vector<Backtrace::Face> faces;

 private:
  int n_;
};

TEST(Backtrace, FindsWhereTheLiquidSetOutAtSecondOrder) {
  const auto error = [](int n) {
    const Eddies eddies(n);
    const Backtrace backtrace = eddies.backtrace(0.8);
    double most = 0.0;
    for (const Backtrace::Face& face : eddies.faces) {
      const Vec3 start = backtrace.departure(face);
      most = std::max(most, (start + 0.8 * eddies.at(start) - Eddies::place(face)).norm());
    }
    return eddies.grid.ranks().max(most);
  };
  EXPECT_LT(error(24), 0.01);
  EXPECT_NEAR(std::log2(error(12) / error(24)), 2.0, 0.2);
}

// Even a flow that would cross the whole tank is followed no further than the halo reaches.
TEST(Backtrace, SamplesTheCubicWithinItsNearestValuesRightUpToTheSides) {
  const Eddies eddies(11);
  for (const double cells : {0.0, 0.7, -1.9, 30.0}) {
    const Backtrace backtrace = eddies.backtrace(cells);
    std::vector<double> latest(eddies.faces.size());
    std::vector<double> earlier(eddies.faces.size());
    backtrace.carry_faces(eddies.faces, latest.data(), earlier.data());
    double most = 0.0;
    for (std::size_t f = 0; f < eddies.faces.size(); ++f) {
      const int axis = eddies.faces[f].axis;
      const Vec3 start = backtrace.departure(eddies.faces[f]);
      const Vec3 shift = 0.5 * Vec3::Unit(axis);
      const auto bounded_cubic = [&](const FaceField<>& field) {
        Eigen::Matrix<double, 8, 1> near;
        for (int c = 0; c < 8; ++c) {
          const Vec3 corner = (start - shift).array().floor().matrix() + shift + to_vector({c % 2, c / 2 % 2, c / 4});
          near[c] = Stencil<2>(eddies.grid, corner, axis)(field);
        }
        return std::clamp(Stencil<4>(eddies.grid, start, axis)(field), near.minCoeff(), near.maxCoeff());
      };
      most = std::max({most, std::abs(latest[f] - bounded_cubic(eddies.latest)),
                       std::abs(earlier[f] - bounded_cubic(eddies.earlier))});
    }
    EXPECT_LT(most, 1e-12);
  }
}

TEST(Backtrace, BringsAPointAtRestItsTrilinearVelocity) {
  const Eddies eddies(11);
  const Backtrace backtrace = eddies.backtrace(0.0);
  eddies.grid.for_each_cell([&](const Index3& cell, int) {
    const Vec3 point = to_vector(cell) + Vec3(0.5, -0.3, -0.5);
    const Vec3 want =
        2.0 * interpolate(eddies.grid, eddies.latest, point) - interpolate(eddies.grid, eddies.earlier, point);
    EXPECT_LT((backtrace.carry_point(point, {2.0, -1.0}) - want).norm(), 1e-12);
  });
}

}  // namespace
}  // namespace meniscus
