#pragma once

#include <functional>
#include <memory>

#include "meniscus/core/timers.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/model/model.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// The case and the timers outlive the model.
using ModelMaker = std::function<std::unique_ptr<Model>(const Case&, const Communicator&, Timers&)>;

/// The model that the case names. The case must outlive it, and its bodies' forces may change between steps.
std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers);
/// For a run on these ranks. Collective; only rank 0 reads the maps, and has the warnings.
Forecast forecast(const Case& setup, const Communicator& ranks);
/// The part of the memory that each rank needs whole: the terrain, and the bodies' meshes.
double bytes_on_every_rank(const Case& setup);

}  // namespace meniscus
