#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "contact.hpp"
#include "meniscus/core/timers.hpp"
#include "meniscus/particles/territory.hpp"
#include "mouth.hpp"
#include "rigid.hpp"
#include "units.hpp"

// This folder is all of a step's work on the particles, written once for every target. It needs no library, so a GPU's
// compiler sees nothing else of the model. Lengths are in spacings, and a list by solid goes by `listed`.

namespace meniscus::sph {

/// H: how far physical tension reaches.
inline constexpr float tension_reach = 3.0F;
/// So many trial steps come before the first true one.
inline constexpr int trial_steps = 6;

/// What stays as it is through a run.
struct Setting {
  enum class Tension { none, physical, akinci };

  struct Body {
    int shape;
    std::array<bool, 3> locked;  ///< along each axis
  };

  std::array<int, 3> cells;
  double density_tolerance;
  double divergence_tolerance;
  Tension tension = Tension::none;
  std::vector<std::uint8_t> slips = {};  ///< by solid
  std::shared_ptr<const SolidSurface> ground = {};
  std::vector<std::shared_ptr<const SolidSurface>> shapes = {};
  std::vector<Body> bodies = {};
  std::vector<Extent> drains = {};

  Double3 size() const { return {1.0 * cells[0], 1.0 * cells[1], 1.0 * cells[2]}; }
};

/// What a flow is made from. The territory and the timers outlive it, and any rank may bring any of the particles.
struct FlowParts {
  Setting setting;
  Territory& territory;
  std::vector<Particle> particles;
  Timers& timers;
};

/// The solids and gravity at one time.
struct Scene {
  Double3 weight;  ///< rho g, in Pa for a spacing
  std::vector<Pose> bodies = {};
  std::vector<Mouth> mouths = {};
};

/// What acts during a step, in its units.
struct Forcing {
  Units units;
  Float3 fall;
  double viscosity = 0.0;
  double usual_share = 1.0;  ///< the step over an automatic one, up to 1

  float tension = 0.0F;
  std::vector<double> contact_angles = {};  ///< by solid
  // Akinci's coefficients.
  float cohesion = 0.0F;
  float curvature = 0.0F;
  std::vector<float> adhesions = {};  ///< by solid

  std::vector<BodyMotion> bodies = {};  ///< with no force on them
  std::vector<Six> body_falls = {};     ///< what all but the liquid adds to that
  std::vector<Float3> strokes = {};     ///< of the liquid in each nozzle, past its carrier
};

/// The particles that the nozzles give and take in a step.
struct Traffic {
  std::vector<Particle> arrivals;  ///< this rank's, as yet with no pressure
  std::vector<Id> drawn;
};

/// The greatest of some numbers. NaN counts as infinite.
struct Largest {
  double value = 0.0;

  PORTABLE void include(double number) { value = number <= value ? value : number > value ? number : HUGE_VAL; }
  PORTABLE void operator+=(const Largest& other) { include(other.value); }
};

/// How a solve went.
struct Outcome {
  int iterations = 0;
  double error = 0.0;  ///< the mean in the last iteration
};

/// Of all the ranks' particles.
struct Totals {
  Extent extent;
  Double3 position_sum;
  double top_squared_speed = 0.0;  ///< m^2/s^2
  double squared_speed_sum = 0.0;
};

/// A particle for a probe.
struct Reading {
  Particle particle;
  Float3 pressure_gradient;  ///< Pa for a spacing
  bool is_ghost;
};

/// A rank's liquid, on whatever target holds it. Every call is collective unless it says otherwise.
class Flow {
 public:
  virtual ~Flow() = default;

  /// Sorts the particles, and finds all that follows from their places. It comes first, and after each of the last
  /// three calls below.
  virtual void look_around(const Scene& scene) = 0;

  // A step. The particles stay as they are until `move`.
  /// u = v dt + dt^2 (g + a_tension + a_viscous - grad p / rho); then p += phi, until D rho / Dt = 0.
  virtual Outcome accelerate(const Forcing& forcing) = 0;
  /// What the step does to the bodies so far, which collisions may change. Not collective.
  virtual std::vector<BodyMotion>& body_motions() = 0;
  virtual double longest_move() const = 0;
  /// w = u + delta, until rho = rho_0 after the move.
  virtual Outcome even_out(const Units& units) = 0;
  /// x += w. Returns how many particles were drawn or drained.
  virtual std::int64_t move(const Units& units, const Traffic& traffic) = 0;

  // For the start.
  /// Moves crowded particles a little apart, and returns whether there were any.
  virtual bool spread_crowded_particles() = 0;
  /// A step from rest, of which the particles keep only the pressure and the exposure.
  virtual void try_step(const Forcing& forcing) = 0;

  /// The mean excess over the rest density.
  virtual double mean_compression() const = 0;
  virtual Totals totals() const = 0;
  /// Of the particles that touch each nozzle.
  virtual std::vector<double> piston_areas() const = 0;

  // These are not collective.
  virtual std::int64_t count_over_ranks() const = 0;
  /// This rank's, in the host's memory, until the next call of any kind.
  virtual std::span<const Particle> particles() const = 0;
  /// Theirs, over the rest density.
  virtual std::vector<float> densities() const = 0;
  /// The particles and ghosts in a box, in no order.
  virtual std::vector<Reading> read(const Extent& box) const = 0;
};

}  // namespace meniscus::sph
