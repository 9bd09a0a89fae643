#pragma once

#include <string>

namespace meniscus {

/// Such as "0.1.0".
std::string version();

}  // namespace meniscus
