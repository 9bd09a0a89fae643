#pragma once

#include "membrane/flow/strain.hpp"
#include "membrane/system/freedoms.hpp"

namespace meniscus::membrane {

/// For a thin liquid, before the coupled solve: replaces x with the solution of (M + tau K) x' = M x + tau f. `links`
/// are one for each face, and the `forces` are theirs, if there are any. Throws StepError if it does not
/// converge. Collective.
void diffuse(Motion& x, const Strain& strain, const Grid& grid, std::span<const Link> links, double density,
             const std::vector<double>& forces, const std::vector<RigidBody>& bodies, double tau);

/// For a thick one, in the coupled solve: adds tau K to S. The unknowns are the faces' velocities, and the bodies'
/// less their mean velocities.
void add_viscosity(BlockSystem& system, const Strain& strain, const FaceField<Unknown>& faces,
                   const SurfaceUnknowns& unknowns, double tau);

}  // namespace meniscus::membrane
