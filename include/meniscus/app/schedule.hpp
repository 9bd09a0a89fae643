#pragma once

#include "meniscus/io/moment.hpp"

namespace meniscus {

/// Times that differ by less than this share of a step coincide.
inline constexpr double coincidence = 1e-6;

/// The moment after `now` with a fixed step: the next multiple of the step, or the end.
Moment after_fixed_step(const Moment& now, double step, double end);

/// The moment after `now` with a step of at most `longest`. The last few steps are made equal, so that none is tiny.
Moment after_automatic_step(const Moment& now, double longest, double end);

/// The moment half way from `now` to `next`, as the next step.
Moment halfway(const Moment& now, const Moment& next);

bool has_reached(const Moment& now, double time);

/// Whether the step from `before` to `now` is the first at or past some multiple of `interval`. With 0, every step is.
bool passes_multiple(const Moment& before, const Moment& now, double interval);

}  // namespace meniscus
