#include <algorithm>
#include <csignal>
#include <exception>
#include <new>
#include <string>
#include <vector>

#include "meniscus/app/command.hpp"
#include "meniscus/parallel/runtime.hpp"

namespace {

/// An exception that nothing catches was thrown by one rank alone. It is left uncaught so that the stack does not
/// unwind into a collective destructor, where the rank would wait for ever.
[[noreturn]] void abort_on_lone_exception() {
  try {
    if (std::current_exception()) throw;
  } catch (const std::bad_alloc&) {
    meniscus::abort_job("out of memory; use a larger spacing or more nodes");
  } catch (const std::exception& error) {
    meniscus::abort_job(error.what());
  }
  meniscus::abort_job("an internal error");
}

}  // namespace

int main(int argc, char** argv) {
  const meniscus::Stopwatch job;
  meniscus::catch_stop_signals();  // before MPI starts, which takes a while
  const std::vector<std::string> words(argv + 1, argv + argc);
  const auto dashes = std::ranges::find(words, "--");
  const meniscus::Runtime runtime({dashes == words.end() ? dashes : dashes + 1, words.end()});

  meniscus::catch_stop_signals();  // in case the MPI library has put in handlers of its own
  std::set_terminate(abort_on_lone_exception);
  for (const int signal : {SIGPIPE, SIGXFSZ}) std::signal(signal, SIG_IGN);  // so that the write returns an error
  return static_cast<int>(meniscus::run_command({words.begin(), dashes}, meniscus::Communicator::world(), job));
}
