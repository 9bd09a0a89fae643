#pragma once

#include <memory>

#include "meniscus/core/timers.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/model/model.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus::membrane {

/// A liquid on a MAC grid, its surface mesh and rigid bodies, coupled in one linear system; see docs/membrane.md.
/// Allocates nothing large before `start` or `load`. Throws InputError if the case cannot be split over the ranks.
std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers);

/// Quick for any size of grid, so that one too large can be refused.
Forecast forecast(const Case& setup);

}  // namespace meniscus::membrane
