#include "state.hpp"

#include <array>
#include <cstdint>
#include <utility>

#include "body_motion.hpp"
#include "kernel.hpp"
#include "tension.hpp"

namespace meniscus::sph {
namespace {

/// Calls visit(name, numbers) for each table of real numbers, where numbers(particle) points to those of its row.
template <class Visit>
void for_each_table(Visit visit) {
  visit("particles/position", [](auto& p) { return std::array{&p.position.x(), &p.position.y(), &p.position.z()}; });
  visit("particles/velocity", [](auto& p) { return std::array{&p.velocity.x(), &p.velocity.y(), &p.velocity.z()}; });
  visit("particles/pressures", [](auto& p) {
    return std::array{&p.density_pressure, &p.divergence_pressure, &p.cohesive_pressure};
  });
}

template <class AnyBody, class Visit>
void for_each_real(AnyBody& body, Visit visit) {
  for (auto& number : body.position) visit(number);
  for (auto& number : body.rotation.coeffs()) visit(number);
  for (auto& number : body.velocity) visit(number);
  for (auto& number : body.liquid_force) visit(number);
}

template <class Numbers>
int width_of(const Numbers& numbers) {
  Particle any;
  return static_cast<int>(numbers(any).size());
}

std::vector<Particle> load_particles(const StateReader& reader) {
  const std::vector<std::int64_t> ids = reader.integer_rows("particles/id", 1);
  std::vector<Particle> particles(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) particles[i].id = ids[i];
  for_each_table([&](const char* name, const auto& numbers) {
    const std::vector<double> values = reader.real_rows(name, width_of(numbers));
    std::size_t next = 0;
    for (Particle& particle : particles) {
      for (auto* number : numbers(particle)) *number = values.at(next++);
    }
  });
  return particles;
}

}  // namespace

ParticleSet distribute(std::vector<Particle> particles, const Case& setup, const Communicator& ranks) {
  return {ranks, setup.domain.cells, has_physical_tension(setup) ? tension_reach : spline::reach, std::move(particles)};
}

void save_state(const State& state, StateWriter& writer) {
  writer.put_shared("last_step",
                    std::vector<double>{state.last_step, static_cast<double>(state.iterations), state.density_error});
  std::vector<double> values;
  for (const RigidBody& body : state.bodies) for_each_real(body, [&](double number) { values.push_back(number); });
  writer.put_shared("bodies", values);

  const std::span<const Particle> particles = state.particles.owned();
  values.reserve(3 * particles.size());
  for_each_table([&](const char* name, const auto& numbers) {
    values.clear();
    for (const Particle& particle : particles) {
      for (const auto* number : numbers(particle)) values.push_back(*number);
    }
    writer.put_rows(name, width_of(numbers), values);
  });
  std::vector<std::int64_t> ids(particles.size());
  for (std::size_t i = 0; i < ids.size(); ++i) ids[i] = particles[i].id;
  writer.put_rows("particles/id", 1, ids);
}

State load_state(const StateReader& reader, const Case& setup, const Communicator& ranks) {
  const std::vector<double> last = reader.shared("last_step");
  State state{distribute(load_particles(reader), setup, ranks), initial_bodies(setup), last.at(0),
              static_cast<int>(last.at(1)), last.at(2)};
  const std::vector<double> values = reader.shared("bodies");
  std::size_t next = 0;
  for (RigidBody& body : state.bodies) for_each_real(body, [&](double& number) { number = values.at(next++); });
  return state;
}

}  // namespace meniscus::sph
