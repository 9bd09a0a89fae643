#pragma once

#include "meniscus/core/vector_instructions.hpp"

namespace meniscus {

/// Four doubles that are worked on at once, in code that `vectorised` calls. Pass them to functions by reference.
struct Quad {
  using Lanes [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;
  using Integers [[gnu::vector_size(16)]] = int;

  Lanes lanes;

  [[gnu::always_inline]] static Quad all(double value) { return {Lanes{value, value, value, value}}; }
  [[gnu::always_inline]] static Quad of(double a, double b, double c, double d) { return {Lanes{a, b, c, d}}; }
  [[gnu::always_inline]] static Quad of(Integers values) { return {__builtin_convertvector(values, Lanes)}; }
  [[gnu::always_inline]] static Quad load(const double* from) { return {*reinterpret_cast<const Lanes*>(from)}; }
  [[gnu::always_inline]] void store(double* to) const { *reinterpret_cast<Lanes*>(to) = lanes; }
  [[gnu::always_inline]] void add_to(double* to) const { *reinterpret_cast<Lanes*>(to) += lanes; }
  [[gnu::always_inline]] void subtract_from(double* to) const { *reinterpret_cast<Lanes*>(to) -= lanes; }

  [[gnu::always_inline]] double operator[](int lane) const { return lanes[lane]; }
  [[gnu::always_inline]] double sum() const { return (lanes[0] + lanes[2]) + (lanes[1] + lanes[3]); }
  [[gnu::always_inline]] Integers truncated() const { return __builtin_convertvector(lanes, Integers); }
  [[gnu::always_inline]] Quad at_least(const Quad& low) const { return {lanes > low.lanes ? lanes : low.lanes}; }
  [[gnu::always_inline]] Quad at_most(const Quad& high) const { return {lanes < high.lanes ? lanes : high.lanes}; }

  [[gnu::always_inline]] Quad operator+(const Quad& other) const { return {lanes + other.lanes}; }
  [[gnu::always_inline]] Quad operator-(const Quad& other) const { return {lanes - other.lanes}; }
  [[gnu::always_inline]] Quad operator*(const Quad& other) const { return {lanes * other.lanes}; }
  [[gnu::always_inline]] Quad operator+(double value) const { return {lanes + value}; }
  [[gnu::always_inline]] Quad operator-(double value) const { return {lanes - value}; }
  [[gnu::always_inline]] void operator+=(const Quad& other) { lanes += other.lanes; }
  [[gnu::always_inline]] void operator-=(const Quad& other) { lanes -= other.lanes; }
  [[gnu::always_inline]] friend Quad operator*(double factor, const Quad& quad) { return {factor * quad.lanes}; }
};

}  // namespace meniscus
