#pragma once

#include <vector>

#include "membrane/step/step.hpp"
#include "membrane/system/kinematics.hpp"

namespace meniscus::membrane {

/// The membrane's part in one step, at an owned vertex. The solve finds its velocity as `expected` plus T y.
struct VertexInertia {
  Vec3 mean_velocity = Vec3::Zero();  ///< the vertex's, less what its solids do not allow
  Vec3 expected = Vec3::Zero();       ///< the mean velocity, but moving with the liquid along the surface
  Vec3 liquid = Vec3::Zero();         ///< the liquid's likely velocity there
  double mass = 0.0;                  ///< acts along the free surface's normal only
  double added_mass = 0.0;            ///< the part of it that is a correction
  Vec3 followed = Vec3::Zero();       ///< the velocity to which that part ties the vertex
  double friction = 0.0;              ///< kg/s along its direction, against the liquid; only in the monolithic solve
  double beach = 0.0;                 ///< kg/s along that normal, near an absorbing side
  double momentum = 0.0;              ///< along that normal, less that of moving at `expected`
  double roughness = 0.0;             ///< from 0 where the mesh follows the surface to 1 where it is crumpled
};

/// `liquid` is the liquid's velocity at each vertex, extrapolated to the end of the step. Collective.
std::vector<VertexInertia> find_inertia(const Step& step, const Kinematics& kinematics,
                                        const std::vector<Vec3>& liquid);

}  // namespace meniscus::membrane
