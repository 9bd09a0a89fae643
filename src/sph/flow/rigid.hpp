#pragma once

#include <array>

#include "meniscus/particles/tensors.hpp"

// Rigid bodies as kernels know them.

namespace meniscus::sph {

/// A translation and a rotation, or a force and its torque.
struct Six {
  Double3 linear;
  Double3 angular;

  PORTABLE double operator[](int k) const { return k < 3 ? linear[k] : angular[k - 3]; }
  PORTABLE double& operator[](int k) { return k < 3 ? linear[k] : angular[k - 3]; }
  PORTABLE Six operator+(const Six& b) const { return {linear + b.linear, angular + b.angular}; }
  PORTABLE Six operator-(const Six& b) const { return {linear - b.linear, angular - b.angular}; }
  PORTABLE void operator+=(const Six& b) { *this = *this + b; }
  PORTABLE Six scaled(double a) const { return {a * linear, a * angular}; }
  PORTABLE double dot(const Six& b) const { return linear.dot(b.linear) + angular.dot(b.angular); }
};

/// What a step does to a body, in the step's units.
struct BodyMotion {
  Six displacement;
  Six impulse;                       ///< from the liquid so far
  std::array<Six, 6> mobility = {};  ///< the rows of the displacement for a unit impulse
  double mass = 0.0;

  PORTABLE bool yields(int k) const { return mobility[k][k] > 0.0; }
  bool is_free() const { return yields(0) || yields(1) || yields(2) || yields(3) || yields(4) || yields(5); }
  PORTABLE Six response_to(const Six& push) const {
    Six response;
    for (int k = 0; k < 6; ++k) response[k] = mobility[k].dot(push);
    return response;
  }
  void receive(const Six& from_liquid) {
    impulse += from_liquid;
    displacement += response_to(from_liquid);
  }
};

/// From a body's axes to the tank's.
struct Turn {
  Double3 x, y, z;  ///< the matrix's rows

  PORTABLE Double3 of(const Double3& v) const { return {x.dot(v), y.dot(v), z.dot(v)}; }
  PORTABLE Double3 undone(const Double3& v) const { return v.x * x + v.y * y + v.z * z; }
  PORTABLE Symmetric3<double> of(const Symmetric3<double>& tensor) const {
    const Double3 on_y = tensor.times(y);
    const Double3 on_z = tensor.times(z);
    return {{x.dot(tensor.times(x)), y.dot(on_y), z.dot(on_z)}, {y.dot(on_z), x.dot(on_z), x.dot(on_y)}};
  }
};

/// Where a body is, in spacings from the tank's origin.
struct Pose {
  Double3 centre;  ///< of mass
  Turn turn;
  Extent extent;
  Six inertial_weight;  ///< Pa for a spacing: rho a at its centre, and the rate at which that changes along an arm

  PORTABLE Double3 to_body(const Double3& position) const { return turn.undone(position - centre); }
};

}  // namespace meniscus::sph
