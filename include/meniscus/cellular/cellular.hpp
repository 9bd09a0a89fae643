#pragma once

#include <memory>

#include "meniscus/core/timers.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/model/model.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus::cellular {

std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers);

Forecast forecast(const Case& setup);

}  // namespace meniscus::cellular
