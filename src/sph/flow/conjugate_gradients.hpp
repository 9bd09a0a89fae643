#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

#include "meniscus/core/error.hpp"
#include "motion.hpp"

namespace meniscus::sph {

/// Solves  m u - f(u) = b  for the motion u of the particles and the free bodies, where the forces f are linear,
/// symmetric and resist u. The mobilities 1 / m are the preconditioner.
template <class Target>
class ConjugateGradients {
 public:
  /// Returns f on the bodies, and leaves f on the particles in an array that the solver is given.
  using Forces = std::function<std::vector<Six>(Motion<Target>&)>;

  struct Residual {
    Quad* liquid;
    std::vector<Six> bodies;
  };

  explicit ConjugateGradients(const Neighbourhood<Target>& near) : near_(near) {}

  /// Improves a `solution` that leaves this `residual`, and adds to the bodies' impulses. Collective.
  void solve(const Forces& find_forces, const Quad* forces, Residual residual, Motion<Target>& solution) {
    constexpr double tolerance = 1e-3;
    constexpr int most_iterations = 2000;
    const double scale = normalise(residual, solution);
    if (scale == 0.0) return;
    direction_.liquid.clear();
    const Quad* direction = near_.room(direction_.liquid);
    direction_.bodies.assign(solution.bodies.size(), {});
    Quad* moves = solution.liquid.data();
    Quad* rest = residual.liquid;

    const double initial = squared_norm(residual, solution);
    double squared = initial;
    double earlier = initial;
    for (int iteration = 0; !(squared <= power<2>(tolerance) * initial); ++iteration) {
      if (iteration == most_iterations || std::isnan(squared)) throw StepError("the viscous solve does not converge");
      turn(static_cast<float>(squared / earlier), residual, solution);
      const std::vector<Six> on_bodies = find_forces(direction_);
      const auto alpha = static_cast<float>(squared / curvature(forces, on_bodies));
      const auto stride = static_cast<float>(scale * alpha);
      near_.for_each([=] PORTABLE(int i) {
        moves[i].vector += stride * direction[i].vector;
        rest[i].vector -= alpha * (direction[i].vector - forces[i].vector);
      });
      for (std::size_t b = 0; b < on_bodies.size(); ++b) {
        solution.bodies[b].displacement += direction_.bodies[b].displacement.scaled(stride);
        solution.bodies[b].impulse += on_bodies[b].scaled(stride);
        residual.bodies[b] += (direction_.bodies[b].impulse - on_bodies[b]).scaled(-alpha);
      }
      earlier = std::exchange(squared, squared_norm(residual, solution));
    }
  }

  // The parts of a solve.

  /// Divides the residual by its largest entry, which suits the fixed-point sums, and returns that.
  double normalise(Residual& residual, const Motion<Target>& solution) const {
    Quad* rest = residual.liquid;
    double scale = longest(near_, rest);
    for (std::size_t b = 0; b < residual.bodies.size(); ++b) {
      scale = std::max(scale, std::sqrt(residual.bodies[b].dot(solution.bodies[b].response_to(residual.bodies[b]))));
    }
    if (scale < 1e-20) return 0.0;
    const auto factor = static_cast<float>(1.0 / scale);
    near_.for_each([=] PORTABLE(int i) { rest[i].vector = factor * rest[i].vector; });
    for (Six& of_body : residual.bodies) of_body = of_body.scaled(1.0 / scale);
    return scale;
  }

  double squared_norm(const Residual& residual, const Motion<Target>& solution) const {
    const Quad* rest = residual.liquid;
    double total = sum_over(near_, [=] PORTABLE(int i) { return rest[i].vector.dot(rest[i].vector); });
    for (std::size_t b = 0; b < residual.bodies.size(); ++b) {
      total += residual.bodies[b].dot(solution.bodies[b].response_to(residual.bodies[b]));
    }
    return total;
  }

  void turn(float beta, const Residual& residual, const Motion<Target>& solution) {
    const Quad* rest = residual.liquid;
    Quad* direction = direction_.liquid.data();
    near_.for_each([=] PORTABLE(int i) { direction[i].vector = rest[i].vector + beta * direction[i].vector; });
    for (std::size_t b = 0; b < residual.bodies.size(); ++b) {
      BodyMotion& body = direction_.bodies[b];
      body.impulse = residual.bodies[b] + body.impulse.scaled(beta);
      body.displacement = solution.bodies[b].response_to(body.impulse);
    }
  }

  double curvature(const Quad* forces, const std::vector<Six>& on_bodies) const {
    const Quad* direction = direction_.liquid.data();
    double total = sum_over(
        near_, [=] PORTABLE(int i) { return direction[i].vector.dot(direction[i].vector - forces[i].vector); });
    for (std::size_t b = 0; b < on_bodies.size(); ++b) {
      total += direction_.bodies[b].displacement.dot(direction_.bodies[b].impulse - on_bodies[b]);
    }
    return total;
  }

 private:
  const Neighbourhood<Target>& near_;
  Motion<Target> direction_;  ///< a body's `impulse` here is its inertia times its displacement
};

}  // namespace meniscus::sph
