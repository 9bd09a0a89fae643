#include <algorithm>

#include "meniscus/geometry/contact_balls.hpp"
#include "meniscus/geometry/offset_surface.hpp"
#include "meniscus/geometry/shapes.hpp"

namespace meniscus {
namespace {

MassProperties box_mass(const Vec3& size) {
  const double volume = size.prod();
  const Vec3 squares = size.cwiseAbs2();
  return {volume, 2.0 * volume * size.cwiseInverse().sum(),
          (volume / 12.0 * (Vec3::Constant(squares.sum()) - squares)).asDiagonal()};
}

/// Corner i of a box about the origin: bit k of i is set where coordinate k is positive.
Vec3 box_corner(const Vec3& half_size, int i) {
  return Bounds(-half_size, half_size).corner(static_cast<Bounds::CornerType>(i));
}

/// A box with rounded edges: a smaller box, grown by the rounding.
class RoundedBox final : public Shape {
 public:
  explicit RoundedBox(const Vec3& size)
      : mass_(box_mass(size)),
        rounding_(edge_rounding * mass_.feature_radius()),
        core_(0.5 * size - Vec3::Constant(rounding_)) {
    add_edge_balls();
  }

  Nearest nearest(const Vec3& point) const override {
    const Vec3 past = point.cwiseAbs() - core_;
    const double gap = gap_to_core(past);
    int nearest_face = 0;
    past.maxCoeff(&nearest_face);

    Nearest result;
    result.distance = gap - rounding_;
    result.normal = gap > 0.0 ? Vec3(past.cwiseMax(0.0) / gap) : Vec3::Unit(nearest_face);
    for (int axis = 0; axis < 3; ++axis) result.normal[axis] *= point[axis] < 0.0 ? -1.0 : 1.0;
    result.point = point - result.distance * result.normal;

    // The surface is round in the axes along which the point is past the core: one on a face, two on an edge.
    const Mat3 round_axes = result.normal.cwiseSign().cwiseAbs().asDiagonal();
    result.curvature = (round_axes - result.normal * result.normal.transpose()) / rounding_;
    return result;
  }

  double distance(const Vec3& point, double reach) const override {
    return std::min(gap_to_core(point.cwiseAbs() - core_) - rounding_, reach);
  }

  const MassProperties& mass_properties() const override { return mass_; }
  Bounds bounds() const override { return grown({-core_, core_}, rounding_); }
  const std::vector<Ball>& contact_balls() const override { return balls_; }

  TriangleMesh triangulation() const override {
    TriangleMesh mesh;
    for (int i = 0; i < 8; ++i) mesh.points.push_back(box_corner(bounds().max(), i));
    mesh.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    return mesh;
  }

 private:
  static double gap_to_core(const Vec3& past) { return past.cwiseMax(0.0).norm() + std::min(past.maxCoeff(), 0.0); }

  /// The corners, and rows between them.
  void add_edge_balls() {
    for (int i = 0; i < 8; ++i) {
      const Vec3 corner = box_corner(core_, i);
      balls_.push_back({corner, rounding_});
      for (int axis = 0; axis < 3; ++axis) {
        if (corner[axis] > 0.0) continue;
        std::vector<Ball> row;
        const Vec3 end = corner + 2.0 * core_[axis] * Vec3::Unit(axis);
        add_row_of_balls(row, corner, end, rounding_, 0.5 * mass_.feature_radius());
        balls_.insert(balls_.end(), row.begin() + 1, row.end());
      }
    }
  }

  MassProperties mass_;
  double rounding_;
  Vec3 core_;  ///< half the size of the smaller box
  std::vector<Ball> balls_;
};

}  // namespace

std::shared_ptr<const Shape> make_box(const Vec3& size) { return std::make_shared<RoundedBox>(size); }

}  // namespace meniscus
