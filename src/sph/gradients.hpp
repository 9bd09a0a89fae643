#pragma once

#include <vector>

#include "neighbourhood.hpp"
#include "state.hpp"

namespace meniscus::sph {

/// The gradients of the pressure and the velocity that the particles carry, in Pa and m/s for a spacing.
class Gradients {
 public:
  Gradients(const Case& setup, const Neighbourhood& near) : setup_(setup), near_(near) {}

  /// `begin`, then `find` for each chunk, then `share`, which is collective. The state must then stay as it is.
  void begin(const State& state);
  void find(const Chunk& chunk, const ChunkTensors& moments);
  void share();

  // By slot, with the ghosts.
  /// The velocities u, with the exposure of the last step.
  const Quad* velocities() const { return velocities_.data(); }
  /// gamma, the gradient of p, with the enclosure theta.
  const Quad* pressure_gradients() const { return pressure_gradients_.data(); }
  /// The abridged rates of strain, with the greatest speed past a neighbour.
  const Quad* strain_rates() const { return strain_rates_.data(); }
  /// The abridged L - I, with the exposure kappa.
  const Quad* corrections() const { return corrections_.data(); }

  /// The liquid's weight as a body feels it at an arm from its centre of mass, which the pressure's gradient bears.
  Vec3 weight_beside(int body, const Vec3& arm) const;
  /// B_n g: what a solid adds to the gradient, since the pressure rises into it by the liquid's weight.
  Vec3f weight_on(const Contact& contact, float pressure) const;

 private:
  Differences<Real> differences(int first) const;

  const Case& setup_;
  const Neighbourhood& near_;
  const State* state_ = nullptr;
  std::vector<Quad> velocities_;
  std::vector<Quad> pressure_gradients_;
  std::vector<Quad> strain_rates_;
  std::vector<Quad> corrections_;
};

}  // namespace meniscus::sph
