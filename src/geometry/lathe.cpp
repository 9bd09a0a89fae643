// Tubes, tori and other outlines that are turned about z.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "meniscus/core/error.hpp"
#include "meniscus/geometry/contact_balls.hpp"
#include "meniscus/geometry/moments.hpp"
#include "meniscus/geometry/offset_surface.hpp"
#include "meniscus/geometry/shapes.hpp"
#include "outline.hpp"

namespace meniscus {
namespace {

constexpr int lathe_sides = 48;

Vec3 turned(const Meridian& point, double angle) {
  return {point.x() * std::cos(angle), point.x() * std::sin(angle), point.y()};
}

void add_ring_of_balls(std::vector<Ball>& balls, const Meridian& centre, double radius, int count = lathe_sides) {
  for (int i = 0; i < (centre.x() > 0.0 ? count : 1); ++i) {
    balls.push_back({turned(centre, 2.0 * pi * i / count), radius});
  }
}

/// Rings of balls under the convex corners, and along the outer flanks, where two rods may cross.
std::vector<Ball> balls_under(const Outline& outline, double rounding) {
  std::vector<Ball> balls;
  for (std::size_t i = 0; i < outline.arcs().size(); ++i) {
    const Outline::Arc& arc = outline.arcs()[i];
    if (arc.radius > 0.0) {
      const double radius = std::min(arc.radius, rounding);
      add_ring_of_balls(balls, arc.centre + (arc.radius - radius) * arc.middle_normal(), radius);
    }
    if (arc.last_normal.x() <= 0.0) continue;
    const Meridian flank = outline.end_of_tangent(i) - arc.last();
    const double spacing = 0.5 * std::max(arc.last().x(), outline.end_of_tangent(i).x());
    const int rings = spacing > 0.0 ? static_cast<int>(std::min(flank.norm() / spacing, 16.0)) : 0;
    for (int k = 1; k < rings; ++k) add_ring_of_balls(balls, arc.last() + flank * k / rings, 0.0);
  }
  if (balls.size() <= max_contact_balls) return balls;
  std::vector<Vec3> centres;
  for (const Ball& ball : balls) centres.push_back(ball.centre);
  return balls_at_points(centres);
}

/// The least radius of a wall that faces the axis; infinite if there is none.
double bore_of(const Outline& outline) {
  double bore = HUGE_VAL;
  for (std::size_t i = 0; i < outline.arcs().size(); ++i) {
    const Meridian start = outline.arcs()[i].last();
    const Meridian end = outline.end_of_tangent(i);
    const double radius = std::min(start.x(), end.x());
    if (outline.arcs()[i].last_normal.x() < -0.9 && radius > 0.0 && (end - start).norm() > 0.1 * radius)
      bore = std::min(bore, radius);
  }
  return bore;
}

class Lathe final : public Shape {
 public:
  Lathe(Outline outline, MassProperties mass, std::vector<Ball> balls)
      : outline_(std::move(outline)), mass_(std::move(mass)), balls_(std::move(balls)), bore_(bore_of(outline_)) {
    const Eigen::AlignedBox2d box = outline_.bounds();
    bounds_ = {Vec3(-box.max().x(), -box.max().x(), box.min().y()), Vec3(box.max().x(), box.max().x(), box.max().y())};
  }

  // A parallel of radius r curves by n_r / r; on the axis that tends to the meridian's curvature.
  Nearest nearest(const Vec3& point) const override {
    const double r = point.head<2>().norm();
    const Vec3 radial = r > 0.0 ? Vec3(point.x() / r, point.y() / r, 0.0) : Vec3::UnitX();
    const auto in_space = [&](const Meridian& m) -> Vec3 { return m.x() * radial + m.y() * Vec3::UnitZ(); };
    const Outline::Place place = outline_.nearest({r, point.z()});
    const Vec3 around = Vec3::UnitZ().cross(radial);
    const Vec3 along = around.cross(in_space(place.normal));
    const double parallel = place.point.x() > 0.0 ? place.normal.x() / place.point.x() : place.curvature;
    return {place.distance, in_space(place.point), in_space(place.normal),
            parallel * around * around.transpose() + place.curvature * along * along.transpose()};
  }

  double distance(const Vec3& point, double reach) const override {
    if (bounds_.exteriorDistance(point) > std::max(reach, 0.0)) return reach;
    return std::min(outline_.nearest({point.head<2>().norm(), point.z()}).distance, reach);
  }

  const MassProperties& mass_properties() const override { return mass_; }
  // A polygon in a bore has too much rim for its section, which a capillary's rise feels in full.
  double local_radius(const Vec3& point) const override {
    return std::min(mass_.feature_radius(), 0.5 * std::max(bore_, point.head<2>().norm()));
  }
  double least_local_radius() const override { return local_radius(Vec3::Zero()); }
  Bounds bounds() const override { return bounds_; }
  const std::vector<Ball>& contact_balls() const override { return balls_; }

  // An edge is one chamfer, so that the faces beside it are shaded flat.
  TriangleMesh triangulation() const override {
    const std::vector<Meridian> profile =
        outline_.polygon(2.0 * pi / lathe_sides, 2.0 * edge_rounding * mass_.feature_radius());
    const auto is_ring = [&](std::size_t i) { return profile[i].x() > 0.0; };
    TriangleMesh mesh;
    std::vector<int> starts;
    for (std::size_t i = 0; i < profile.size(); ++i) {
      starts.push_back(static_cast<int>(mesh.points.size()));
      for (int j = 0; j < (is_ring(i) ? lathe_sides : 1); ++j) {
        mesh.points.push_back(turned(profile[i], 2.0 * pi * j / lathe_sides));
      }
    }
    const auto corner = [&](std::size_t i, int j) { return starts[i] + (is_ring(i) ? j % lathe_sides : 0); };
    for (std::size_t i = 0; i < profile.size(); ++i) {
      const std::size_t next = (i + 1) % profile.size();
      for (int j = 0; j < lathe_sides; ++j) {
        if (is_ring(i)) mesh.triangles.push_back({corner(i, j), corner(i, j + 1), corner(next, j + 1)});
        if (is_ring(next)) mesh.triangles.push_back({corner(i, j), corner(next, j + 1), corner(next, j)});
      }
    }
    return mesh;
  }

 private:
  Outline outline_;
  MassProperties mass_;
  std::vector<Ball> balls_;
  double bore_;
  Bounds bounds_;
};

/// By Green's theorem the integral of r^a z^b over the profile is that of r^(a+1) z^b / (a + 1) dz around it, for which
/// Gauss's three points are exact. A clockwise profile has a negative volume.
Moments moments_of_profile(const std::vector<Meridian>& profile) {
  const double off_middle = std::sqrt(0.15);
  const std::pair<double, double> gauss[] = {
      {0.5 - off_middle, 5.0 / 18.0}, {0.5, 8.0 / 18.0}, {0.5 + off_middle, 5.0 / 18.0}};
  Moments moments;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    const Meridian edge = profile[(i + 1) % profile.size()] - profile[i];
    for (const auto& [share, weight] : gauss) {
      const Meridian point = profile[i] + share * edge;
      const double disc = pi * square(point.x()) * weight * edge.y();
      moments.volume += disc;
      moments.first.z() += disc * point.y();
      moments.second.diagonal() += disc * Vec3(0.25 * square(point.x()), 0.25 * square(point.x()), square(point.y()));
    }
  }
  return moments;
}

double area_of_profile(const std::vector<Meridian>& profile) {
  double area = 0.0;
  for (std::size_t i = 0; i < profile.size(); ++i) {
    const Meridian& next = profile[(i + 1) % profile.size()];
    area += pi * (profile[i].x() + next.x()) * (next - profile[i]).norm();
  }
  return area;
}

double gap_to_edge(const Meridian& point, const Meridian& a, const Meridian& b) {
  return (a + std::clamp((point - a).dot(b - a) / (b - a).squaredNorm(), 0.0, 1.0) * (b - a) - point).norm();
}

bool parts_ends(const Meridian& a, const Meridian& b, const Meridian& one, const Meridian& other, double tolerance) {
  const Meridian along = (b - a).normalized();
  const auto [right, left] = std::minmax({turn_between(along, one - a), turn_between(along, other - a)});
  return right < -tolerance && left > tolerance;
}

/// Throws if an edge crosses another, or comes within `tolerance` of a corner that is not its own.
void require_simple(const std::vector<Meridian>& profile, double tolerance) {
  const std::size_t count = profile.size();
  if (count < 3) throw InputError("expected three or more different points [r, z], around the solid's half section");
  for (std::size_t i = 0; i < count; ++i) {
    const Meridian& a = profile[i];
    const Meridian& b = profile[(i + 1) % count];
    for (std::size_t k = 2; k < count; ++k) {
      const Meridian& c = profile[(i + k) % count];
      const Meridian& d = profile[(i + k + 1) % count];
      if (gap_to_edge(c, a, b) > tolerance &&
          !(parts_ends(a, b, c, d, tolerance) && parts_ends(c, d, a, b, tolerance))) {
        continue;
      }
      throw InputError(fmt::format(
          "the outline meets itself between [{:g}, {:g}] and [{:g}, {:g}] m; list its points in order around it", a.x(),
          a.y(), b.x(), b.y()));
    }
  }
}

/// Counterclockwise, without repeated points, and with its centroid at z = 0.
std::vector<Meridian> tidied_profile(std::vector<Meridian> profile) {
  Eigen::AlignedBox2d box;
  for (const Meridian& point : profile) box.extend(point);
  const double tolerance = 1e-9 * box.diagonal().norm();
  const auto is_same = [&](const Meridian& a, const Meridian& b) { return (a - b).norm() <= tolerance; };
  for (Meridian& point : profile) {
    if (point.x() <= tolerance) point.x() = 0.0;
  }
  profile.erase(std::unique(profile.begin(), profile.end(), is_same), profile.end());
  if (profile.size() > 1 && is_same(profile.front(), profile.back())) profile.pop_back();
  require_simple(profile, tolerance);
  for (Meridian& point : profile) point.y() -= box.center().y();
  const Moments moments = moments_of_profile(profile);
  for (Meridian& point : profile) point.y() -= moments.centroid().z();
  if (moments.volume < 0.0) std::ranges::reverse(profile);
  return profile;
}

}  // namespace

// The corners are cut as deep as a cylinder's. So a right angle has the same rounding, and a slight bend a far wider
// one.
std::shared_ptr<const Shape> make_lathe(const std::vector<Eigen::Vector2d>& points) {
  const std::vector<Meridian> profile = tidied_profile(points);
  const MassProperties mass = moments_of_profile(profile).mass_properties(area_of_profile(profile));
  const double rounding = edge_rounding * mass.feature_radius();
  const Outline outline = Outline::rounded(profile, (std::numbers::sqrt2 - 1.0) * rounding);
  return std::make_shared<Lathe>(outline, mass, balls_under(outline, rounding));
}

std::shared_ptr<const Shape> make_tube(double inner_radius, double outer_radius, double length) {
  return make_lathe({{inner_radius, 0.0}, {outer_radius, 0.0}, {outer_radius, length}, {inner_radius, length}});
}

std::shared_ptr<const Shape> make_torus(double radius, double wire_radius) {
  const double volume = 2.0 * square(pi * wire_radius) * radius;
  const double along = volume * (square(radius) + 0.75 * square(wire_radius));
  const double across = volume * (0.5 * square(radius) + 0.625 * square(wire_radius));
  const MassProperties mass{volume, 2.0 * volume / wire_radius, Vec3(across, across, along).asDiagonal()};
  std::vector<Ball> balls;
  const int in_a_quarter = static_cast<int>(std::clamp(std::ceil(pi * radius / wire_radius), 12.0, 256.0));
  add_ring_of_balls(balls, {radius, 0.0}, wire_radius, 4 * in_a_quarter);
  return std::make_shared<Lathe>(Outline::circle({radius, 0.0}, wire_radius), mass, balls);
}

}  // namespace meniscus
