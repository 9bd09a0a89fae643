#pragma once

#include <memory>

#include "meniscus/core/timers.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/model/model.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

std::unique_ptr<Model> make_sph_model(const Case& setup, const Communicator& ranks, Timers& timers);

Forecast forecast_sph(const Case& setup);

}  // namespace meniscus
