#pragma once

#include <vector>

#include "membrane/corrections/inertia.hpp"

namespace meniscus::membrane {

// Each pocket of air has one unknown on the first rank: the change of its pressure, times tau in a step.

/// Adds the force of that change on the surface and the bodies, and the rate at which they make room, to the rows from
/// `first` on.
void couple_pockets(BlockSystem& system, const Kinematics& kinematics, Unknown first);

/// The same with the gas law of a step, V = V_inertial + tau dV/dt, linearised about the likely volume.
void add_pockets(BlockSystem& system, const Step& step, const Kinematics& kinematics,
                 const std::vector<VertexInertia>& inertias, Unknown first);

/// The unknowns' values, on every rank. Collective.
std::vector<double> solved_for_pockets(const Solution& solution, const Kinematics& kinematics, Unknown first);

/// Takes the pockets to the end of a step, in which their pressures have changed by so much. Throws StepError.
void compress(std::vector<Pocket>& pockets, const std::vector<double>& changes, double exponent);

}  // namespace meniscus::membrane
