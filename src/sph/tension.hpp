#pragma once

#include <memory>

#include "motion.hpp"
#include "units.hpp"

namespace meniscus::sph {

/// H: how far physical tension reaches, in spacings.
inline constexpr float tension_reach = 3.0F;

inline bool has_physical_tension(const Case& setup) {
  return setup.sph.tension == SphSettings::Tension::physical && setup.liquid.surface_tension.largest() > 0.0;
}

/// The tension in N/m that limits the step with Akinci's forces, which are stiffer than their sigma.
double akinci_stiffness(const Case& setup);

/// Surface tension and wetting.
class Tension {
 public:
  virtual ~Tension() = default;

  /// Adds one step's worth to the motion. Collective.
  virtual void apply(double time, const Units& units, Motion& motion) = 0;
  /// The pressure with which that step's cohesion squeezed a particle. A gauge in a real liquid does not show it.
  virtual float cohesive_pressure(int /*slot*/) const { return 0.0F; }
};

/// A stress in the surface, whose tension is sigma.
std::unique_ptr<Tension> make_physical_tension(const Case& setup, const Neighbourhood& near);
/// The cohesion, curvature and adhesion of Akinci, Akinci and Teschner (2013).
std::unique_ptr<Tension> make_akinci_tension(const Case& setup, const Neighbourhood& near);

inline std::unique_ptr<Tension> make_tension(const Case& setup, const Neighbourhood& near) {
  const bool is_physical = setup.sph.tension == SphSettings::Tension::physical;
  return is_physical ? make_physical_tension(setup, near) : make_akinci_tension(setup, near);
}

}  // namespace meniscus::sph
