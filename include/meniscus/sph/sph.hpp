#pragma once

#include <memory>
#include <optional>
#include <string>

#include "meniscus/core/timers.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/model/model.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

std::unique_ptr<Model> make_sph_model(const Case& setup, const Communicator& ranks, Timers& timers);

Forecast forecast_sph(const Case& setup);

/// Why the model would get the case wrong, and the remedy.
std::optional<std::string> refusal_by_sph(const Case& setup);

}  // namespace meniscus
