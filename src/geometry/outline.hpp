#pragma once

#include <vector>

#include "meniscus/core/vec.hpp"

namespace meniscus {

/// A point (r, z) of the half plane in which a turned solid is drawn.
using Meridian = Eigen::Vector2d;

/// The smooth boundary of a region of that half plane: arcs, each joined to the next by their common tangent. It runs
/// counterclockwise, and its stretches along the axis are no part of the solid's surface.
class Outline {
 public:
  /// It turns by less than a half circle, from one outward normal to the other.
  struct Arc {
    Meridian centre;
    double radius;  ///< negative where the region is concave, and 0 where it runs straight on
    Meridian first_normal;
    Meridian last_normal;

    Meridian at(const Meridian& normal) const { return centre + radius * normal; }
    Meridian first() const { return at(first_normal); }
    Meridian last() const { return at(last_normal); }
    Meridian middle_normal() const { return (first_normal + last_normal).normalized(); }
    double curvature() const { return radius != 0.0 ? 1.0 / radius : 0.0; }
    bool has(const Meridian& normal) const;
  };

  struct Place {
    Meridian point;
    Meridian normal;
    double curvature;
    double distance;  ///< of the point for which it was sought; negative inside
  };

  static Outline circle(const Meridian& centre, double radius);
  /// A simple, counterclockwise polygon. Each corner is cut by an arc that passes at most `depth` from it.
  static Outline rounded(const std::vector<Meridian>& corners, double depth);

  const std::vector<Arc>& arcs() const { return arcs_; }
  /// Where the tangent that leaves an arc meets the next.
  Meridian end_of_tangent(std::size_t arc) const { return arcs_[(arc + 1) % arcs_.size()].first(); }

  Place nearest(const Meridian& point) const;
  Eigen::AlignedBox2d bounds() const;
  /// Points along it, between which an arc turns by at most `angle`. One tighter than `least_radius` is a single chord.
  std::vector<Meridian> polygon(double angle, double least_radius) const;

 private:
  std::vector<Arc> arcs_;
};

/// The sine of the turn from a to b, times their lengths.
inline double turn_between(const Meridian& a, const Meridian& b) { return a.x() * b.y() - a.y() * b.x(); }

}  // namespace meniscus
