#pragma once

#include "membrane/ledger/ledger.hpp"

namespace meniscus::membrane {

double kinetic_energy(const std::vector<RigidBody>& bodies);

/// Sets what the bodies' drives, forces and contacts have done in a step of length `dt`, from `before` to `after`.
void count_body_work(const std::vector<RigidBody>& before, const std::vector<RigidBody>& after, const Case& setup,
                     const Loads& loads, double dt, Turnover& turnover);

}  // namespace meniscus::membrane
