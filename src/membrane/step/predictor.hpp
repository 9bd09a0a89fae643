#pragma once

#include "membrane/ledger/account.hpp"
#include "membrane/scene.hpp"
#include "meniscus/core/timers.hpp"

namespace meniscus::membrane {

/// A jump in some body's velocity.
enum class Impact { none, happened };

/// The most cells that a point of a body would cross in a second, at some `velocity`.
double crossing_rate(const RigidBody& body, const Vec6& velocity, const Domain& domain);

/// `step`, or a share of it so short that no limb or driven body travels over a cell, and no body plunges far into the
/// surface before the liquid has felt it. Collective.
double foreseeable_step(const Scene& scene, const Case& setup, double time, double step);

/// Moves the surface and the bodies on by their mean velocities from `time` for dt, turning hinges, stopping bodies at
/// other solids and repairing the mesh on the way. Collective.
Impact predict(Scene& scene, const Case& setup, const Loads& loads, double time, double dt, Account& account,
               Timers& timers);

/// Makes the prediction leave each vertex where it is, or on its body. Collective.
void forget_motion(Scene& scene);

}  // namespace meniscus::membrane
