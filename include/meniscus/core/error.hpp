#pragma once

#include <stdexcept>

namespace meniscus {

// In a parallel run each of these is thrown by every rank together, with the same message.

/// Bad input or usage. The message names the file, line and key, and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The run cannot go on. The message says why and where.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One step failed and left the state as it was; a shorter step may succeed.
class StepError : public RunError {
 public:
  using RunError::RunError;
};

}  // namespace meniscus
