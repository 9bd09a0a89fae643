#pragma once

#include <optional>

#include "membrane/flow/advection.hpp"
#include "membrane/step/step_control.hpp"
#include "membrane/system/coupled_system.hpp"

namespace meniscus::membrane {

/// The grid's part of the diagnostics.
struct FlowSummary {
  double kinetic_energy = 0.0;
  double max_speed = 0.0;
};

/// The `velocities` are the links', and `velocity` is their field. Collective.
FlowSummary summarise(const Grid& grid, const Coupling& coupling, const std::vector<double>& velocities,
                      const FaceField<>& velocity, double density);

/// The second half of a step: at the predicted positions it advects, applies viscosity and solves the coupled system.
/// All of it is collective.
class Corrector {
 public:
  /// `time` is that at the end of the step.
  Corrector(const Case& setup, const Grid& grid, const Scene& predicted, const Flow& flow, const StepWeights& weights,
            double time, Timers& timers);

  void solve(double tolerance);

  // The rest follows `solve`.
  int iterations() const { return answer_.iterations; }
  const Coupling& coupling() const { return coupling_; }
  /// By link.
  const std::vector<double>& velocities() const { return answer_.velocities; }
  Flow corrected_flow() const;
  /// With their new velocities and forces, where they were predicted to be.
  const std::vector<RigidBody>& bodies() const { return bodies_; }
  Scene corrected_scene() const;
  /// All but its speed. `last_step` is the length of the step before this one.
  Activity activity(double last_step) const;

 private:
  /// Returns the swirls' flows.
  std::vector<Inflow> diffuse_first(std::vector<double>& velocities, std::vector<Vec6>& momenta);
  void measure_friction(Motion& motion);
  /// A body's momentum about its own centre at the end of the step, were there no forces.
  Vec6 coasting(int b) const;
  void update_bodies();
  std::vector<OneSidedValue> one_sided_values() const;
  /// T y at an owned vertex.
  Vec3 change(int v) const;
  /// y . K y for the whole of the new velocities.
  double stiffness_of_motion() const;

  const Case& setup_;
  const Grid& grid_;
  const Scene& scene_;
  const Flow& flow_;
  const StepWeights& weights_;
  Timers& timers_;
  double time_;
  double sigma_;
  /// Viscosity reaches so far in a step that it must be solved together with the pressure.
  bool monolithic_;

  Coupling coupling_;
  NodeField last_pressure_;
  std::vector<Piece> pieces_;
  Solids solids_;
  std::vector<Freedom> freedoms_;
  Numbering numbering_;
  SurfaceUnknowns unknowns_;
  ConservativeForces conservative_;
  std::vector<double> masses_;  ///< by link
  Arrivals arrivals_;
  std::vector<VertexInertia> inertias_;
  std::optional<Strain> strain_;
  std::vector<Vec6> viscous_forces_;
  double dissipation_ = 0.0;
  CoupledAnswer answer_;
  std::vector<RigidBody> bodies_;
};

}  // namespace meniscus::membrane
