#pragma once

#include <cstdint>

namespace meniscus {

/// Where a run stands.
struct Moment {
  std::int64_t step = 0;  ///< steps taken since time 0, across restarts
  double time = 0.0;      ///< s
  double dt = 0.0;        ///< s, of the step that led here
};

}  // namespace meniscus
