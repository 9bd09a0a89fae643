#pragma once

#include "freedoms.hpp"
#include "strain.hpp"

namespace meniscus {

/// For a thin liquid, before the coupled solve: replaces x with the solution of (M + tau K) x' = M x. `masses` are the
/// links'. Throws StepError if it does not converge. Collective.
void diffuse(Motion& x, const Strain& strain, const Grid& grid, const std::vector<Link>& links,
             const std::vector<double>& masses, const std::vector<RigidBody>& bodies, double tau);

/// For a thick one, in the coupled solve: adds tau K to S. The unknowns are the faces' velocities, and the bodies'
/// less their drifts.
void add_viscosity(BlockSystem& system, const Strain& strain, const FaceField<Unknown>& faces,
                   const SurfaceUnknowns& unknowns, double tau);

}  // namespace meniscus
