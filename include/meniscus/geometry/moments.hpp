#pragma once

#include "meniscus/geometry/shape.hpp"

namespace meniscus {

/// The integrals of 1, x and x x^T over a solid, summed piece by piece.
struct Moments {
  double volume = 0.0;
  Vec3 first = Vec3::Zero();
  Mat3 second = Mat3::Zero();

  /// The tetrahedron between the origin and a triangle; it counts negative if the triangle faces the origin.
  void add_tetrahedron(const Vec3& a, const Vec3& b, const Vec3& c) {
    const double v = a.dot(b.cross(c)) / 6.0;
    const Vec3 s = a + b + c;
    volume += v;
    first += v / 4.0 * s;
    second += v / 20.0 * (a * a.transpose() + b * b.transpose() + c * c.transpose() + s * s.transpose());
  }

  /// A thin rod from a to b.
  void add_rod(const Vec3& a, const Vec3& b, double cross_section) {
    const Vec3 d = b - a;
    const Vec3 m = 0.5 * (a + b);
    const double v = cross_section * d.norm();
    volume += v;
    first += v * m;
    second += v * (m * m.transpose() + d * d.transpose() / 12.0);
  }

  Vec3 centroid() const { return first / volume; }

  /// I = tr(C) 1 - C, where C is the second moment about the centroid.
  MassProperties mass_properties(double area) const {
    const Mat3 central = second - first * first.transpose() / volume;
    return {volume, area, central.trace() * Mat3::Identity() - central};
  }
};

}  // namespace meniscus
