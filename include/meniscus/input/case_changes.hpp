#pragma once

#include <string>
#include <vector>

namespace meniscus {

/// A key that has another value in one case than in another.
struct CaseChange {
  std::string key;  ///< such as "bodies.0.density"
  std::string was;  ///< short enough for a message, or "not given"
  std::string is;
};

/// Compares two cases as they were run, in SI with every default. Throws InputError if either is not YAML.
std::vector<CaseChange> changes_between(const std::string& earlier, const std::string& later);

}  // namespace meniscus
