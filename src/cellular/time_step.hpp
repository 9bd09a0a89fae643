#pragma once

namespace meniscus::cellular {

/// The local rules have no time of their own; their automatic step is this many seconds.
inline constexpr double local_step = 1.0;

/// The cells that signals cross in an automatic shallow-water step, along x and y together. The scheme is stable up
/// to 1.
inline constexpr double courant_number = 0.9;

}  // namespace meniscus::cellular
