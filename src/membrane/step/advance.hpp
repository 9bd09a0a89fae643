#pragma once

#include "membrane/ledger/ledger.hpp"
#include "membrane/state.hpp"
#include "membrane/step/step.hpp"

namespace meniscus::membrane {

/// What a step would make of the state.
struct Outcome {
  Flow flow;
  Scene scene;
  FlowSummary summary;
  int iterations;
  bool smooth_history;
  Activity activity;  ///< but for its crossing rate
  Ledger ledger;
  std::string gain;  ///< if the ledger is overdrawn, for the message
};

/// One step of the three-way coupling (Ruan et al. 2021), from `time`. Throws StepError. Collective.
Outcome advance(const State& state, const Case& setup, double time, double dt, Manner manner, Timers& timers);

}  // namespace meniscus::membrane
