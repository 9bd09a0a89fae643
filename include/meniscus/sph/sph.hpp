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

/// The bytes that the case needs on its ranks' GPUs together.
double device_memory_for_sph(const Case& setup);
/// The reason and the remedy, if GPUs with so many bytes free are too small for the case.
std::optional<std::string> gpu_shortage(const Case& setup, double free_bytes);
/// Why the case cannot run here on the device that it names, and the remedy. Collective.
std::optional<std::string> refusal_by_device(const Case& setup, const Communicator& ranks);

}  // namespace meniscus
