#pragma once

#include <Eigen/Core>
#include <Eigen/Geometry>
#include <array>
#include <numbers>

namespace meniscus {

using Vec3 = Eigen::Vector3d;
using Mat3 = Eigen::Matrix3d;
using Quaternion = Eigen::Quaterniond;
using Bounds = Eigen::AlignedBox3d;
using Index3 = std::array<int, 3>;

inline constexpr double pi = std::numbers::pi;

constexpr double square(double x) { return x * x; }
constexpr double cube(double x) { return x * x * x; }

/// The part of v at right angles to the unit vector n.
inline Vec3 tangential(const Vec3& v, const Vec3& n) { return v - v.dot(n) * n; }

}  // namespace meniscus
