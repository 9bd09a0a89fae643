#pragma once

#include "flow/rigid.hpp"
#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

// Between the case's vectors, which are Eigen's and in m, and the plain ones of kernels, which are in spacings.

namespace meniscus::sph {

inline Double3 plain(const Vec3& v) { return {v.x(), v.y(), v.z()}; }
inline Vec3 eigen(const Double3& v) { return {v.x, v.y, v.z}; }
inline Six plain_six(const Vec6& v) { return {plain(v.head<3>()), plain(v.tail<3>())}; }
inline Vec6 eigen(const Six& v) { return stacked(eigen(v.linear), eigen(v.angular)); }

inline Vec3 in_tank(const Domain& domain, const Vec3& position) { return domain.origin + domain.spacing * position; }
inline Vec3 in_tank(const Domain& domain, const Double3& position) { return in_tank(domain, eigen(position)); }
inline Double3 in_spacings(const Domain& domain, const Vec3& point) {
  return plain((point - domain.origin) / domain.spacing);
}
inline Extent in_spacings(const Domain& domain, const Bounds& box) {
  return {in_spacings(domain, box.min()), in_spacings(domain, box.max())};
}

}  // namespace meniscus::sph
