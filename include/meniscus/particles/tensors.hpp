#pragma once

// Vectors and symmetric tensors whose components are numbers, or lanes of them. Both round alike.

namespace meniscus {

/// These give `b` where `a` is NaN.
template <class Number>
constexpr Number lesser(Number a, Number b) {
  return a < b ? a : b;
}

template <class Number>
constexpr Number greater(Number a, Number b) {
  return a > b ? a : b;
}

template <class Number>
constexpr Number clamped(Number a, float low, float high) {
  return lesser(greater(a, low - Number{}), high - Number{});
}

template <class Number>
struct Vector3 {
  Number x = {};
  Number y = {};
  Number z = {};

  constexpr Vector3 operator+(const Vector3& b) const { return {x + b.x, y + b.y, z + b.z}; }
  constexpr Vector3 operator-(const Vector3& b) const { return {x - b.x, y - b.y, z - b.z}; }
  constexpr void operator+=(const Vector3& b) { *this = *this + b; }
  constexpr void operator-=(const Vector3& b) { *this = *this - b; }
  constexpr Number dot(const Vector3& b) const { return x * b.x + y * b.y + z * b.z; }
};

template <class Factor, class Number>
constexpr Vector3<Number> operator*(Factor a, const Vector3<Number>& b) {
  return {a * b.x, a * b.y, a * b.z};
}

template <class Number>
struct Symmetric3 {
  Vector3<Number> diagonal;
  Vector3<Number> shear;  ///< yz, xz and xy

  static constexpr Symmetric3 isotropic(Number a) { return {{a, a, a}, {}}; }
  /// a b^T, where a and b are parallel.
  static constexpr Symmetric3 parallel_dyad(const Vector3<Number>& a, const Vector3<Number>& b) {
    return {{a.x * b.x, a.y * b.y, a.z * b.z}, {a.y * b.z, a.x * b.z, a.x * b.y}};
  }

  constexpr Symmetric3 operator+(const Symmetric3& b) const { return {diagonal + b.diagonal, shear + b.shear}; }
  constexpr Symmetric3 operator-(const Symmetric3& b) const { return {diagonal - b.diagonal, shear - b.shear}; }
  constexpr void operator+=(const Symmetric3& b) { *this = *this + b; }
  constexpr void operator-=(const Symmetric3& b) { *this = *this - b; }
  template <class Factor>
  constexpr Symmetric3 scaled(Factor a) const {
    return {a * diagonal, a * shear};
  }

  template <class Other>
  constexpr Vector3<Other> times(const Vector3<Other>& v) const {
    return {diagonal.x * v.x + shear.z * v.y + shear.y * v.z, shear.z * v.x + diagonal.y * v.y + shear.x * v.z,
            shear.y * v.x + shear.x * v.y + diagonal.z * v.z};
  }
  /// v^T S v.
  constexpr Number along(const Vector3<Number>& v) const {
    const Symmetric3 square = parallel_dyad(v, v);
    return diagonal.dot(square.diagonal) + 2.0F * shear.dot(square.shear);
  }

  constexpr Symmetric3 inverse() const {
    const Vector3<Number>& d = diagonal;
    const Vector3<Number>& s = shear;
    const Symmetric3 cofactors = {{d.y * d.z - s.x * s.x, d.x * d.z - s.y * s.y, d.x * d.y - s.z * s.z},
                                  {s.y * s.z - d.x * s.x, s.x * s.z - d.y * s.y, s.x * s.y - d.z * s.z}};
    return cofactors.scaled(1.0F / (d.x * cofactors.diagonal.x + s.z * cofactors.shear.z + s.y * cofactors.shear.y));
  }
};

}  // namespace meniscus
