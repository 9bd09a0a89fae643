#include <gtest/gtest.h>

#include "meniscus/parallel/runtime.hpp"

namespace {

/// Ranks other than the first report their failures and nothing else.
class FailuresOnly : public testing::EmptyTestEventListener {
  void OnTestPartResult(const testing::TestPartResult& result) override {
    if (result.failed()) std::cerr << result << '\n';
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const meniscus::Runtime runtime({argv + 1, argv + argc});
  const meniscus::Communicator world = meniscus::Communicator::world();
  if (!world.is_root()) {
    testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
    delete listeners.Release(listeners.default_result_printer());
    listeners.Append(new FailuresOnly);
  }
  return world.any(RUN_ALL_TESTS() != 0) ? 1 : 0;
}
