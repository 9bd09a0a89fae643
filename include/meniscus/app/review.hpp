#pragma once

#include <optional>
#include <string>
#include <vector>

#include "meniscus/input/case_file.hpp"
#include "meniscus/model/model.hpp"

namespace meniscus {

/// The dimensionless numbers of a case at time 0. They are infinite without surface tension.
struct Regime {
  double length = 0.0;     ///< m: the smallest radius of a body, drop or jet, or else the liquid's depth
  double speed = 0.0;      ///< m/s: the largest initial speed, or that of a gravity wave sqrt(g L) if all is at rest
  double bond = 0.0;       ///< rho g L^2 / sigma
  double weber = 0.0;      ///< rho U^2 L / sigma
  double ohnesorge = 0.0;  ///< mu / sqrt(rho sigma L)
};

Regime regime_of(const Case& setup);

/// Throws InputError if the case's model is known to get it wrong.
void require_suitable_model(const CaseFile& file);

/// What is legal but would probably waste a job: the model's own warnings, and those that hold for any model.
std::vector<std::string> warnings_about(const Case& setup, const Forecast& forecast);

/// A located message if the case needs more than `usable_bytes`.
std::optional<std::string> memory_shortage(const CaseFile& file, const Forecast& forecast, double usable_bytes);

/// A located message if the case's device is missing here, or too small. Collective.
std::optional<std::string> device_shortage(const CaseFile& file, const Communicator& ranks);

/// What `meniscus check` prints: the case, followed by YAML comments.
std::string review_text(const CaseFile& file, const Forecast& forecast);

}  // namespace meniscus
