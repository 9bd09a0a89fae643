#pragma once

#include <cmath>

#include "meniscus/particles/portable.hpp"

// Vectors and symmetric tensors whose components are numbers, or lanes of them. Both round alike.

namespace meniscus {

/// These give `b` where `a` is NaN.
template <class Number>
PORTABLE constexpr Number lesser(Number a, Number b) {
  return a < b ? a : b;
}

template <class Number>
PORTABLE constexpr Number greater(Number a, Number b) {
  return a > b ? a : b;
}

template <class Number, class Limit>
PORTABLE constexpr Number clamped(Number a, Limit low, Limit high) {
  return lesser(greater(a, low - Number{}), high - Number{});
}

template <int exponent, class Number>
PORTABLE constexpr Number power(Number a) {
  if constexpr (exponent == 1) {
    return a;
  } else {
    return power<exponent - 1>(a) * a;
  }
}

template <class Number>
struct Vector3 {
  Number x = {};
  Number y = {};
  Number z = {};

  PORTABLE constexpr Vector3 operator+(const Vector3& b) const { return {x + b.x, y + b.y, z + b.z}; }
  PORTABLE constexpr Vector3 operator-(const Vector3& b) const { return {x - b.x, y - b.y, z - b.z}; }
  PORTABLE constexpr Vector3 operator-() const { return {-x, -y, -z}; }
  PORTABLE constexpr void operator+=(const Vector3& b) { *this = *this + b; }
  PORTABLE constexpr void operator-=(const Vector3& b) { *this = *this - b; }
  PORTABLE constexpr Number dot(const Vector3& b) const { return x * b.x + y * b.y + z * b.z; }
  PORTABLE constexpr Vector3 cross(const Vector3& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }

  // These are for plain numbers.
  PORTABLE static constexpr Vector3 all(Number a) { return {a, a, a}; }
  PORTABLE static constexpr Vector3 unit(int axis) { return {Number(axis == 0), Number(axis == 1), Number(axis == 2)}; }
  PORTABLE constexpr Number operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  PORTABLE constexpr Number& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  PORTABLE Number norm() const { return std::sqrt(dot(*this)); }
  /// Zero stays zero.
  PORTABLE Vector3 normalized() const {
    const Number length = norm();
    return length > 0 ? Vector3{x / length, y / length, z / length} : *this;
  }
  PORTABLE constexpr Vector3<float> narrow() const { return {float(x), float(y), float(z)}; }
  PORTABLE constexpr Vector3<double> wide() const { return {x, y, z}; }
};

using Float3 = Vector3<float>;
using Double3 = Vector3<double>;

template <class Factor, class Number>
PORTABLE constexpr Vector3<Number> operator*(Factor a, const Vector3<Number>& b) {
  return {a * b.x, a * b.y, a * b.z};
}

template <class Number>
struct Symmetric3 {
  Vector3<Number> diagonal;
  Vector3<Number> shear;  ///< yz, xz and xy

  PORTABLE static constexpr Symmetric3 isotropic(Number a) { return {{a, a, a}, {}}; }
  /// a b^T, where a and b are parallel.
  PORTABLE static constexpr Symmetric3 parallel_dyad(const Vector3<Number>& a, const Vector3<Number>& b) {
    return {{a.x * b.x, a.y * b.y, a.z * b.z}, {a.y * b.z, a.x * b.z, a.x * b.y}};
  }

  PORTABLE constexpr Symmetric3 operator+(const Symmetric3& b) const {
    return {diagonal + b.diagonal, shear + b.shear};
  }
  PORTABLE constexpr Symmetric3 operator-(const Symmetric3& b) const {
    return {diagonal - b.diagonal, shear - b.shear};
  }
  PORTABLE constexpr void operator+=(const Symmetric3& b) { *this = *this + b; }
  PORTABLE constexpr void operator-=(const Symmetric3& b) { *this = *this - b; }
  template <class Factor>
  PORTABLE constexpr Symmetric3 scaled(Factor a) const {
    return {a * diagonal, a * shear};
  }

  template <class Other>
  PORTABLE constexpr Vector3<Other> times(const Vector3<Other>& v) const {
    return {diagonal.x * v.x + shear.z * v.y + shear.y * v.z, shear.z * v.x + diagonal.y * v.y + shear.x * v.z,
            shear.y * v.x + shear.x * v.y + diagonal.z * v.z};
  }
  PORTABLE constexpr Number trace() const { return diagonal.x + diagonal.y + diagonal.z; }
  PORTABLE constexpr Symmetric3<float> narrow() const { return {diagonal.narrow(), shear.narrow()}; }
  /// v^T S v.
  PORTABLE constexpr Number along(const Vector3<Number>& v) const {
    const Symmetric3 square = parallel_dyad(v, v);
    return diagonal.dot(square.diagonal) + 2.0F * shear.dot(square.shear);
  }

  PORTABLE constexpr Symmetric3 inverse() const {
    const Vector3<Number>& d = diagonal;
    const Vector3<Number>& s = shear;
    const Symmetric3 cofactors = {{d.y * d.z - s.x * s.x, d.x * d.z - s.y * s.y, d.x * d.y - s.z * s.z},
                                  {s.y * s.z - d.x * s.x, s.x * s.z - d.y * s.y, s.x * s.y - d.z * s.z}};
    return cofactors.scaled(1.0F / (d.x * cofactors.diagonal.x + s.z * cofactors.shear.z + s.y * cofactors.shear.y));
  }
};

/// A box along the axes, which is empty until it is given corners or extended.
struct Extent {
  Double3 low = Double3::all(HUGE_VAL);
  Double3 high = Double3::all(-HUGE_VAL);

  PORTABLE constexpr Extent padded(double margin) const {
    return {low - Double3::all(margin), high + Double3::all(margin)};
  }
  PORTABLE constexpr bool meets(const Extent& b) const {
    return low.x <= b.high.x && b.low.x <= high.x && low.y <= b.high.y && b.low.y <= high.y && low.z <= b.high.z &&
           b.low.z <= high.z;
  }
  PORTABLE constexpr bool contains(const Double3& point) const { return meets({point, point}); }
  PORTABLE constexpr void operator+=(const Extent& b) {
    low = {lesser(low.x, b.low.x), lesser(low.y, b.low.y), lesser(low.z, b.low.z)};
    high = {greater(high.x, b.high.x), greater(high.y, b.high.y), greater(high.z, b.high.z)};
  }
};

}  // namespace meniscus
