#pragma once

#include "support/study.hpp"

namespace meniscus {

inline Study example(const std::string& name, const std::vector<std::string>& overrides = {}) {
  const Communicator ranks = Communicator::world();
  return Study(load_case(MENISCUS_SOURCE_DIR "/inputs/" + name + ".yaml", ranks, overrides).setup, ranks);
}

inline void show(const std::string& what, double value) {
  if (Communicator::world().is_root()) fmt::print("  {}: {:.3g}\n", what, value);
}

inline void expect_within(const std::string& what, double error, double limit) {
  show(what, error);
  EXPECT_LE(std::abs(error), limit) << what;
}

}  // namespace meniscus
