#pragma once

#include <optional>
#include <vector>

#include "membrane/corrections/inertia.hpp"
#include "membrane/cut_cells/coupling.hpp"
#include "membrane/energy/conservative_forces.hpp"
#include "membrane/flow/strain.hpp"

namespace meniscus::membrane {

struct Inflow {
  Node node;
  double rate;  ///< m^3/s
};

/// What the coupled solve starts from, at the predicted positions.
struct CoupledProblem {
  const Case& setup;
  const Grid& grid;
  const Coupling& coupling;
  const StepWeights& weights;
  double time;                            ///< at the end of the step
  const std::vector<double>& velocities;  ///< u*: each link's, were there no pressure
  const std::vector<Vec6>& momenta;       ///< each body's, were there no forces
  const std::vector<Inflow>& inflows;     ///< into the nodes, beyond what the links carry
  const NodeField& guess;                 ///< the last step's pressure
  const Strain* strain;                   ///< if viscosity is part of the system
};

struct CoupledAnswer {
  NodeField pressure;              ///< with its halo
  std::vector<double> velocities;  ///< by link
  std::vector<double> speeds;      ///< by owned vertex, beyond the expected
  std::vector<Vec6> body_motions;  ///< beyond the mean velocities
  int iterations = 0;
};

/// The one symmetric system of a step, in the impulse p^ = tau p and the changes y of the membrane's and the bodies'
/// velocities from those expected, v_0:
///
///   [ L         B T             ] [ p^ ]   [ G^T A u* - B v_0        ]
///   [ (B T)^T   -(M + tau^2 K)  ] [ y  ] = [ -(M (v* - v_0) + tau f) ]
///
/// G takes differences across the links, A holds their apertures, and L = G^T A G / (rho dx). The monolithic solve
/// keeps the links' velocities as unknowns, in place of L.
class CoupledSystem {
 public:
  static constexpr int pressure_block = 0;
  static constexpr int velocity_block = 3;  ///< the first of three, one for each axis

  /// Collective.
  static Numbering number(const Scene& scene, const std::vector<Freedom>& freedoms, const Coupling& coupling,
                          bool with_velocities);

  /// Collective.
  CoupledSystem(const CoupledProblem& problem, const Numbering& numbering, const SurfaceUnknowns& unknowns,
                const ConservativeForces& conservative, const std::vector<VertexInertia>& inertias);

  /// `tolerance` is the factor by which the guess's residual must fall. Collective.
  CoupledAnswer solve(double tolerance, Timers& timers) &&;

 private:
  double aperture(const Link& link) const;
  void add_projection();
  void add_momentum_and_continuity();
  void add_inertia(const std::vector<VertexInertia>& inertias);
  void add_fluxes(const std::vector<VertexInertia>& inertias);
  void add_body_fluxes();
  void add_body_flux(int body, const Node& node, const Vec6& flux);
  void add_bodies();

  /// What the preconditioner lends a vertex that has a speed of its own.
  struct Layer {
    double area;       ///< across its direction
    double lent_mass;  ///< its entry of W
    double mass;       ///< with the film's
  };
  double layer_depth() const;
  Layer layer_at(int v, double depth, const VertexInertia& inertias) const;
  void precondition_surface(const std::vector<VertexInertia>& inertias);
  /// The diagonal of (B T) W^-1 (B T)^T, with parts of it in the halo.
  NodeField surface_yield(const std::vector<VertexInertia>& inertias) const;
  void precondition_viscosity(const std::vector<VertexInertia>& inertias);

  const CoupledProblem& problem_;
  const SurfaceUnknowns& unknowns_;
  const Scene& scene_;
  double rho_;
  double dx_;
  double tau_;
  BlockSystem system_;
  NodeNumbers pressures_;
  std::vector<Unknown> velocities_;  ///< by link, in the monolithic solve
};

}  // namespace meniscus::membrane
