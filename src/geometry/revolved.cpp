// Spheres, capsules and cylinders.

#include <algorithm>
#include <cmath>
#include <utility>

#include "meniscus/geometry/contact_balls.hpp"
#include "meniscus/geometry/offset_surface.hpp"
#include "meniscus/geometry/shapes.hpp"
#include "meniscus/geometry/tube.hpp"

namespace meniscus {
namespace {

/// A cylinder about z, grown by `rounding`. Its core shrinks to a line in a capsule, and to a point in a sphere.
class Revolved final : public Shape {
 public:
  Revolved(double core_radius, double core_half_length, double rounding, MassProperties mass)
      : core_radius_(core_radius), core_half_length_(core_half_length), rounding_(rounding), mass_(std::move(mass)) {
    if (core_radius_ > 0.0) add_rim_balls();
    add_axis_balls();
  }

  Nearest nearest(const Vec3& point) const override {
    const double rho = point.head<2>().norm();
    const Vec3 radial = rho > 0.0 ? Vec3(point.x() / rho, point.y() / rho, 0.0) : Vec3::UnitX();
    const Vec3 axial(0.0, 0.0, point.z() < 0.0 ? -1.0 : 1.0);
    const double past_side = rho - core_radius_;
    const double past_end = std::abs(point.z()) - core_half_length_;
    const double gap = gap_to_core(past_side, past_end);
    const bool on_rim = past_side >= 0.0 && past_end >= 0.0;

    Nearest result;
    result.distance = gap - rounding_;
    if (on_rim && gap > 0.0) {
      result.normal = (past_side * radial + past_end * axial) / gap;
    } else {
      result.normal = past_side > past_end ? radial : axial;
    }
    result.point = point - result.distance * result.normal;

    // A parallel of radius rho curves by n_rho / rho; on the axis of a round end that tends to 1 / rounding.
    const Vec3 around = Vec3::UnitZ().cross(radial);
    const double n_rho = result.normal.dot(radial);
    const double parallel = core_radius_ > 0.0 ? n_rho / (core_radius_ + rounding_ * n_rho) : 1.0 / rounding_;
    result.curvature = parallel * around * around.transpose();
    if (on_rim) result.curvature += cylinder_curvature(result.normal, around, rounding_);
    return result;
  }

  double distance(const Vec3& point, double reach) const override {
    const double gap = gap_to_core(point.head<2>().norm() - core_radius_, std::abs(point.z()) - core_half_length_);
    return std::min(gap - rounding_, reach);
  }

  const MassProperties& mass_properties() const override { return mass_; }

  Bounds bounds() const override {
    const Vec3 corner(core_radius_, core_radius_, core_half_length_);
    return grown({-corner, corner}, rounding_);
  }

  const std::vector<Ball>& contact_balls() const override { return balls_; }

  TriangleMesh triangulation() const override {
    constexpr int sides = 48;
    const int steps = core_radius_ > 0.0 ? 1 : sides / 4;  // one chamfer, so that flat ends are shaded flat
    const Vec3 top(0.0, 0.0, core_half_length_);
    std::vector<Ring> rings;
    add_rounded_end(rings, TubeEnd::first, {-top, Vec3::UnitZ(), core_radius_}, rounding_, steps);
    if (core_half_length_ == 0.0) rings.pop_back();  // the two ends share the equator
    add_rounded_end(rings, TubeEnd::last, {top, Vec3::UnitZ(), core_radius_}, rounding_, steps);
    TriangleMesh mesh;
    add_tube(mesh, rings, sides);
    return mesh;
  }

 private:
  static double gap_to_core(double past_side, double past_end) {
    if (past_side > 0.0 && past_end > 0.0) return std::sqrt(square(past_side) + square(past_end));
    return std::max(past_side, past_end);
  }

  void add_rim_balls() {
    constexpr int count = 48;
    for (const double z : {-core_half_length_, core_half_length_}) {
      for (int i = 0; i < count; ++i) {
        const double angle = 2.0 * pi * i / count;
        balls_.push_back({{core_radius_ * std::cos(angle), core_radius_ * std::sin(angle), z}, rounding_});
      }
    }
  }

  /// Balls as wide as the solid, where it is long enough to hold them.
  void add_axis_balls() {
    if (core_half_length_ < core_radius_) return;
    const double radius = core_radius_ + rounding_;
    const Vec3 top(0.0, 0.0, core_half_length_ - core_radius_);
    add_row_of_balls(balls_, -top, top, radius, 0.5 * radius);
    balls_.push_back({top, radius});
  }

  double core_radius_;
  double core_half_length_;
  double rounding_;
  MassProperties mass_;
  std::vector<Ball> balls_;
};

MassProperties cylinder_mass(double r, double length) {
  const double volume = pi * square(r) * length;
  const double across = volume * (3.0 * square(r) + square(length)) / 12.0;
  return {volume, 2.0 * pi * r * (r + length), Vec3(across, across, 0.5 * volume * square(r)).asDiagonal()};
}

/// A cylinder and two hemispheres, each with its centroid 3 r / 8 from its flat side.
MassProperties capsule_mass(double r, double length) {
  const MassProperties middle = cylinder_mass(r, length);
  const double ends = 4.0 / 3.0 * pi * cube(r);
  const double along = 0.4 * ends * square(r);
  const double across = along + ends * length * (0.25 * length + 0.375 * r);
  return {middle.volume + ends, 2.0 * pi * r * (2.0 * r + length),
          middle.inertia + Mat3(Vec3(across, across, along).asDiagonal())};
}

}  // namespace

std::shared_ptr<const Shape> make_sphere(double radius) { return make_capsule(radius, 0.0); }

std::shared_ptr<const Shape> make_capsule(double radius, double length) {
  return std::make_shared<Revolved>(0.0, 0.5 * length, radius, capsule_mass(radius, length));
}

std::shared_ptr<const Shape> make_cylinder(double radius, double length) {
  const MassProperties mass = cylinder_mass(radius, length);
  const double rounding = edge_rounding * mass.feature_radius();
  return std::make_shared<Revolved>(radius - rounding, 0.5 * length - rounding, rounding, mass);
}

}  // namespace meniscus
