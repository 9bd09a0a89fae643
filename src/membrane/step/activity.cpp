// What a step tells the step control.

#include <algorithm>
#include <cmath>

#include "membrane/step/corrector.hpp"

namespace meniscus::membrane {

double Corrector::stiffness_of_motion() const {
  std::vector<Vec6> body_velocities;
  body_velocities.reserve(bodies_.size());
  for (const RigidBody& body : bodies_) body_velocities.push_back(body.velocity);
  double stiffness = 0.0;
  std::vector<Vec3> motions(freedoms_.size(), Vec3::Zero());
  for (const int v : scene_.surface.owned_vertices()) {
    const Vec3 carried = unknowns_.carried(v, body_velocities);
    const double speed = (inertias_[v].expected + change(v) - carried).dot(freedoms_[v].direction);
    motions[v] = carried + speed * freedoms_[v].direction;
    stiffness += conservative_.lines().stiffness(v) * square(speed);
  }
  scene_.surface.share(motions);
  const std::vector<Vec3> forces = conservative_.elastic_forces(motions);
  for (const int v : scene_.surface.owned_vertices()) stiffness += forces[v].dot(motions[v]);
  return grid_.ranks().sum(stiffness);
}

Activity Corrector::activity(double last_step) const {
  const double dt = weights_.dt;
  const double earlier_dt = last_step > 0.0 ? last_step : dt;
  const double late = 2.0 / (dt * (dt + earlier_dt));
  const double early = 2.0 / (earlier_dt * (dt + earlier_dt));
  const auto second_derivative = [&](const auto& next, const auto& latest, const auto& earlier) {
    return late * (next - latest) - early * (latest - earlier);
  };

  // Sums by mass along each axis, of the velocity u at the step's start and of its second derivative j.
  enum Sum { one, u, j, uu, uj, energy, sums };
  Eigen::Matrix<double, sums, 3> sum = Eigen::Matrix<double, sums, 3>::Zero();
  for (std::size_t l = 0; l < masses_.size(); ++l) {
    const double next = answer_.velocities[l];
    const double latest = arrivals_.latest[l];
    const double jerk = second_derivative(next, latest, arrivals_.earlier[l]);
    const double mass = masses_[l];
    auto along = sum.col(coupling_.links[l].axis);
    along[one] += mass;
    along[u] += mass * latest;
    along[j] += mass * jerk;
    along[uu] += mass * latest * latest;
    along[uj] += mass * latest * jerk;
    along[energy] += mass * next * next;
  }
  grid_.ranks().sum_each({sum.data(), static_cast<std::size_t>(sum.size())});

  Activity activity{sum.row(energy).sum(), sum.row(uu).sum(),     sum.row(uj).sum(),
                    dissipation_,          stiffness_of_motion(), sum(one, 0)};
  for (int axis = 0; bodies_.empty() && axis < 3 && sum(one, axis) > 0.0; ++axis) {
    activity.stirring -= square(sum(u, axis)) / sum(one, axis);
    activity.jerk -= sum(u, axis) * sum(j, axis) / sum(one, axis);
  }
  for (std::size_t b = 0; b < bodies_.size(); ++b) {
    const RigidBody& before = scene_.bodies[b];
    const Vec6 jerk = second_derivative(bodies_[b].momentum, before.momentum, before.earlier_momentum);
    const Mat6 inertia = before.inertia();
    activity.energy += bodies_[b].velocity.dot(inertia * bodies_[b].velocity);
    activity.stirring += before.velocity.dot(inertia * before.velocity);
    activity.jerk += before.velocity.dot(shifted(jerk, -unknowns_.linkages().to_centre(static_cast<int>(b))));
    activity.mass += before.mass;
  }
  activity.stirring = std::max(activity.stirring, 0.0);
  activity.jerk = std::abs(activity.jerk);
  return activity;
}

}  // namespace meniscus::membrane
