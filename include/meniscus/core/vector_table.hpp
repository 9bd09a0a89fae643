#pragma once

#include <array>
#include <utility>

#include "meniscus/core/time_table.hpp"
#include "meniscus/core/vec.hpp"

namespace meniscus {

/// A vector whose components change in time.
class VectorTable {
 public:
  VectorTable() = default;
  VectorTable(TimeTable x, TimeTable y, TimeTable z) : components_{std::move(x), std::move(y), std::move(z)} {}
  template <class Vector>
  VectorTable(const Eigen::MatrixBase<Vector>& constant)  // NOLINT(google-explicit-constructor): as for TimeTable
      : VectorTable(constant.x(), constant.y(), constant.z()) {}

  Vec3 operator()(double time) const {
    return each([&](const TimeTable& table) { return table(time); });
  }
  Vec3 integral(double from, double to) const {
    return each([&](const TimeTable& table) { return table.integral(from, to); });
  }
  Vec3 mean(double from, double to) const {
    return each([&](const TimeTable& table) { return table.mean(from, to); });
  }

  // Over all time.
  /// The largest absolute value of each component.
  Vec3 bounds() const {
    return each([](const TimeTable& table) { return table.bound(); });
  }
  /// The vector is never longer than this.
  double bound() const { return bounds().norm(); }
  bool is_constant() const {
    return components_[0].is_constant() && components_[1].is_constant() && components_[2].is_constant();
  }

  const TimeTable& operator[](int axis) const { return components_[axis]; }
  TimeTable& operator[](int axis) { return components_[axis]; }
  auto begin() const { return components_.begin(); }
  auto end() const { return components_.end(); }

  /// The vector of `value(component)`.
  template <class Value>
  Vec3 each(Value value) const {
    return {value(components_[0]), value(components_[1]), value(components_[2])};
  }

 private:
  std::array<TimeTable, 3> components_;
};

}  // namespace meniscus
