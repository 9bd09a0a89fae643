#pragma once

#include "strip.hpp"

namespace meniscus::cellular {

/// Gives the strip and its halo their bed. Collective.
void lay_bed(const Domain& domain, Strip& strip);

/// Fills the strip's own rows up to the highest of the case's pools, surfaces and boxes. Collective.
void pour_water(const Case& setup, Strip& strip);

}  // namespace meniscus::cellular
