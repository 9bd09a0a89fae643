// Drives simulations from C++: settles a ball on water at three densities, and prints the height at which it floats.

#include <fmt/format.h>

#include "meniscus/app/simulation.hpp"
#include "meniscus/input/case_file.hpp"
#include "meniscus/parallel/runtime.hpp"

constexpr const char* ball_on_a_pool = R"(
model: membrane
domain: {size: [8 mm, 8 mm, 8 mm], spacing: 0.5 mm}
initial:
  - pool: {level: 5 mm}
bodies:
  - {name: ball, shape: {sphere: {radius: 1 mm}}, density: 500, contact_angle: 110, position: [4 mm, 4 mm, 5 mm]}
time: {end: 2 ms, settle: true}
)";

int main() {
  const meniscus::Runtime runtime;
  const meniscus::Communicator ranks = meniscus::Communicator::world();
  meniscus::Case setup = meniscus::parse_case(ball_on_a_pool, "ball.yaml", ranks).setup;
  meniscus::Body& ball = setup.bodies.front();

  for (const double density : {500.0, 2000.0, 4000.0}) {  // kg/m^3
    ball.mass = density * ball.shape->mass_properties().volume;
    meniscus::Simulation simulation(setup, ranks);
    simulation.start();
    while (!simulation.is_finished()) simulation.step();
    const double height = simulation.report().bodies.front().position.z();
    if (ranks.is_root()) fmt::print("{} kg/m3 floats at z = {:.3f} mm\n", density, 1e3 * height);
  }
}
