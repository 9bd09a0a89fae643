#include "conjugate_gradients.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "meniscus/core/error.hpp"

namespace meniscus::sph {

void ConjugateGradients::solve(const Forces& find_forces, const std::vector<Quad>& forces, Residual residual,
                               Motion& solution) {
  constexpr double tolerance = 1e-3;
  constexpr int most_iterations = 2000;
  const double scale = normalise(residual, solution);
  if (scale == 0.0) return;
  fit(direction_.liquid, near_.particles().slots());
  std::ranges::fill(direction_.liquid, Quad{});
  direction_.bodies.assign(solution.bodies.size(), {});

  const double initial = squared_norm(residual, solution);
  double squared = initial;
  double earlier = initial;
  for (int iteration = 0; !(squared <= square(tolerance) * initial); ++iteration) {
    if (iteration == most_iterations || std::isnan(squared)) throw StepError("the viscous solve does not converge");
    turn(static_cast<float>(squared / earlier), residual, solution);
    const std::vector<Vec6> on_bodies = find_forces(direction_);
    const auto alpha = static_cast<float>(squared / curvature(forces, on_bodies));
    const auto stride = static_cast<float>(scale * alpha);
    near_.particles().for_each([&](int i) {
      add(solution.liquid[i], stride * vector_of(direction_.liquid[i]));
      add(residual.liquid[i], -alpha * (vector_of(direction_.liquid[i]) - vector_of(forces[i])));
    });
    for (std::size_t b = 0; b < on_bodies.size(); ++b) {
      solution.bodies[b].displacement += stride * direction_.bodies[b].displacement;
      solution.bodies[b].impulse += stride * on_bodies[b];
      residual.bodies[b] -= alpha * (direction_.bodies[b].impulse - on_bodies[b]);
    }
    earlier = std::exchange(squared, squared_norm(residual, solution));
  }
}

template <class Term>
double ConjugateGradients::sum(const Term& term) const {
  FixedSum total = near_.sum_chunks(FixedSum{}, [&](const Chunk& chunk, FixedSum& part) {
    for (int i = chunk.first; i < chunk.last; ++i) part += term(i);
  });
  total.join(near_.particles().ranks());
  return total.value();
}

double ConjugateGradients::normalise(Residual& residual, const Motion& solution) const {
  double scale = longest(near_.particles(), residual.liquid);
  for (std::size_t b = 0; b < residual.bodies.size(); ++b) {
    scale = std::max(scale, std::sqrt(residual.bodies[b].dot(solution.bodies[b].mobility * residual.bodies[b])));
  }
  if (scale < 1e-20) return 0.0;
  const auto factor = static_cast<float>(1.0 / scale);
  near_.particles().for_each([&](int i) { residual.liquid[i] = quad_of(factor * vector_of(residual.liquid[i])); });
  for (Vec6& of_body : residual.bodies) of_body /= scale;
  return scale;
}

double ConjugateGradients::squared_norm(const Residual& residual, const Motion& solution) const {
  double total = sum([&](int i) { return vector_of(residual.liquid[i]).squaredNorm(); });
  for (std::size_t b = 0; b < residual.bodies.size(); ++b) {
    total += residual.bodies[b].dot(solution.bodies[b].mobility * residual.bodies[b]);
  }
  return total;
}

void ConjugateGradients::turn(float beta, const Residual& residual, const Motion& solution) {
  near_.particles().for_each([&](int i) {
    direction_.liquid[i] = quad_of(vector_of(residual.liquid[i]) + beta * vector_of(direction_.liquid[i]));
  });
  for (std::size_t b = 0; b < residual.bodies.size(); ++b) {
    BodyMotion& body = direction_.bodies[b];
    body.impulse = residual.bodies[b] + beta * body.impulse;
    body.displacement = solution.bodies[b].mobility * body.impulse;
  }
}

double ConjugateGradients::curvature(const std::vector<Quad>& forces, const std::vector<Vec6>& on_bodies) const {
  double total = sum([&](int i) {
    const Vec3f direction = vector_of(direction_.liquid[i]);
    return direction.dot(direction - vector_of(forces[i]));
  });
  for (std::size_t b = 0; b < on_bodies.size(); ++b) {
    total += direction_.bodies[b].displacement.dot(direction_.bodies[b].impulse - on_bodies[b]);
  }
  return total;
}

}  // namespace meniscus::sph
