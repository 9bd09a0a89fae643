#pragma once

#include <string>
#include <vector>

#include "meniscus/input/case.hpp"

namespace meniscus::membrane {

/// What a case's cells are too coarse for, and the remedy.
std::vector<std::string> warnings_of_resolution(const Case& setup);

}  // namespace meniscus::membrane
