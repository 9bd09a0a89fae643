#pragma once

#include <iostream>
#include <sstream>
#include <string>
#include <vector>

#include "meniscus/input/case_file.hpp"

namespace meniscus {

using Overrides = std::vector<std::string>;

/// Ten steps, with a frame every two and a checkpoint every three.
inline const std::string ball_case =
    R"(domain: {size: [8 mm, 8 mm, 8 mm], spacing: 0.5 mm, walls: {slip: true}, floor: {slip: true}}
initial: [{pool: {level: 5.2 mm}}]
bodies: [{name: "ball, red", shape: {sphere: {radius: 2 mm}}, density: 400, position: [4 mm, 4 mm, 5 mm]}]
probes: [{name: edge, height: [1 mm, 1 mm]}]
time: {end: 1, step: 0.1}
output: {every: 0.2, checkpoint_every: 0.3}
)";

inline CaseFile ball(const Overrides& overrides = {}) {
  return parse_case(ball_case, "ball.yaml", Communicator::world(), overrides);
}

/// Collects what is written to a stream while it lives.
class Capture {
 public:
  explicit Capture(std::ostream& stream) : stream_(stream), original_(stream.rdbuf(text_.rdbuf())) {}
  ~Capture() { stream_.rdbuf(original_); }
  Capture(const Capture&) = delete;
  Capture& operator=(const Capture&) = delete;

  /// What all ranks have written since the last call. Collective.
  std::string take() {
    const std::string mine = text_.str();
    text_.str("");
    const std::vector<char> all = Communicator::world().gather_all(std::vector(mine.begin(), mine.end()));
    return {all.begin(), all.end()};
  }

 private:
  std::ostringstream text_;
  std::ostream& stream_;
  std::streambuf* original_;
};

}  // namespace meniscus
