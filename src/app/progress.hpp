#pragma once

#include "console.hpp"
#include "meniscus/app/simulation.hpp"
#include "meniscus/app/stopping.hpp"
#include "meniscus/io/results_folder.hpp"

namespace meniscus {

/// The progress line: a few times a second on a terminal, and in a log ever more rarely, down to once a minute.
class Progress {
 public:
  Progress(Console& console, const Simulation& simulation)
      : console_(console), simulation_(simulation), first_time_(simulation.moment().time) {}

  void update();

 private:
  Console& console_;
  const Simulation& simulation_;
  double first_time_;
  Stopwatch stopwatch_;
  double next_update_ = 0.0;
};

/// Where the first few bodies are, and which file to open.
void say_results(Console& console, const Simulation& simulation, const ResultsFolder& folder);

}  // namespace meniscus
