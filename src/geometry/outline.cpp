#include "outline.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus {
namespace {

Meridian outward_normal(const Meridian& along) { return Meridian(along.y(), -along.x()).normalized(); }

Meridian across_axis(const Meridian& point) { return {-point.x(), point.y()}; }

double angle_between(const Meridian& a, const Meridian& b) { return std::atan2(turn_between(a, b), a.dot(b)); }

// An arc of radius a in a corner that turns by phi passes a (sec(phi / 2) - 1) from it, and takes a tan(phi / 2) of
// each edge. It may have half of one.
Outline::Arc arc_in_corner(const Meridian& before, const Meridian& corner, const Meridian& after, double depth) {
  constexpr double straight = 1e-6;
  Outline::Arc arc{corner, 0.0, outward_normal(corner - before), outward_normal(after - corner)};
  const double half_turn = 0.5 * angle_between(arc.first_normal, arc.last_normal);
  if (std::abs(half_turn) < straight) return arc;
  const double room = 0.5 * std::min((corner - before).norm(), (after - corner).norm());
  const double radius = std::min(depth / (1.0 / std::cos(half_turn) - 1.0), room / std::abs(std::tan(half_turn)));
  arc.radius = std::copysign(radius, half_turn);
  arc.centre -= arc.radius / std::cos(half_turn) * arc.middle_normal();
  return arc;
}

}  // namespace

bool Outline::Arc::has(const Meridian& normal) const {
  return radius * turn_between(first_normal, normal) > 0.0 && radius * turn_between(normal, last_normal) > 0.0;
}

Outline Outline::circle(const Meridian& centre, double radius) {
  Outline outline;
  for (const Meridian& normal : {Meridian(1, 0), Meridian(0, 1), Meridian(-1, 0), Meridian(0, -1)}) {
    outline.arcs_.push_back({centre, radius, normal, {-normal.y(), normal.x()}});
  }
  return outline;
}

// An edge that ends on the axis makes a corner with its own mirror image, and has half of that corner's arc.
Outline Outline::rounded(const std::vector<Meridian>& corners, double depth) {
  Outline outline;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Meridian& before = corners[(i + corners.size() - 1) % corners.size()];
    const Meridian& corner = corners[i];
    const Meridian& after = corners[(i + 1) % corners.size()];
    if (corner.x() > 0.0) {
      outline.arcs_.push_back(arc_in_corner(before, corner, after, depth));
      continue;
    }
    if (before.x() > 0.0) {
      outline.arcs_.push_back(arc_in_corner(before, corner, across_axis(before), depth));
      outline.arcs_.back().last_normal = Meridian::UnitY();
    }
    if (after.x() > 0.0) {
      outline.arcs_.push_back(arc_in_corner(across_axis(after), corner, after, depth));
      outline.arcs_.back().first_normal = -Meridian::UnitY();
    }
  }
  return outline;
}

Outline::Place Outline::nearest(const Meridian& point) const {
  Place best{point, Meridian::UnitX(), 0.0, 0.0};
  double least = HUGE_VAL;
  const auto consider = [&](const Meridian& foot, const Meridian& normal, double curvature) {
    const double squared = (point - foot).squaredNorm();
    if (squared >= least) return;
    least = squared;
    best = {foot, normal, curvature, (point - foot).dot(normal)};
  };
  for (std::size_t i = 0; i < arcs_.size(); ++i) {
    const Arc& arc = arcs_[i];
    if (const Meridian arm = arc.radius * (point - arc.centre); arc.has(arm)) {
      const Meridian normal = arm.normalized();
      consider(arc.at(normal), normal, arc.curvature());
    }
    const Meridian from = arc.last();
    const Meridian along(-arc.last_normal.y(), arc.last_normal.x());
    const double length = std::max((end_of_tangent(i) - from).dot(along), 0.0);
    const double way = std::clamp((point - from).dot(along), 0.0, length);
    consider(from + way * along, arc.last_normal, way == 0.0 ? arc.curvature() : 0.0);
    if (const Meridian pole = arc.first(); pole.x() == 0.0) consider(pole, arc.first_normal, arc.curvature());
  }
  return best;
}

Eigen::AlignedBox2d Outline::bounds() const {
  Eigen::AlignedBox2d box;
  for (const Arc& arc : arcs_) {
    box.extend(arc.first()).extend(arc.last());
    for (const Meridian& normal : {Meridian(1, 0), Meridian(0, 1), Meridian(0, -1)}) {
      if (arc.has(normal)) box.extend(arc.at(normal));
    }
  }
  return box;
}

std::vector<Meridian> Outline::polygon(double angle, double least_radius) const {
  const double size = bounds().diagonal().norm();
  std::vector<Meridian> points;
  for (const Arc& arc : arcs_) {
    const double turn = angle_between(arc.first_normal, arc.last_normal);
    const int steps = std::abs(arc.radius) < least_radius ? 1 : static_cast<int>(std::ceil(std::abs(turn) / angle));
    for (int step = 0; step < steps; ++step) {
      points.push_back(arc.at(Eigen::Rotation2Dd(turn * step / steps) * arc.first_normal));
    }
    points.push_back(arc.last());
  }
  const auto is_same = [&](const Meridian& a, const Meridian& b) { return (a - b).norm() < 1e-9 * size; };
  points.erase(std::unique(points.begin(), points.end(), is_same), points.end());
  if (is_same(points.front(), points.back())) points.pop_back();
  return points;
}

}  // namespace meniscus
