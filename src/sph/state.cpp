#include "state.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "body_motion.hpp"

namespace meniscus::sph {
namespace {

constexpr std::int64_t first_with_carried_pressure = 5;

/// Calls visit(name, numbers) for each table of real numbers, where numbers(particle) points to those of its row.
template <class Visit>
void for_each_table(std::int64_t format, Visit visit) {
  visit("particles/position", [](auto& p) { return std::array{&p.position.x, &p.position.y, &p.position.z}; });
  visit("particles/velocity", [](auto& p) { return std::array{&p.velocity.x, &p.velocity.y, &p.velocity.z}; });
  if (format < first_with_carried_pressure) {  // the two solves had a pressure each, which `load_particles` adds up
    visit("particles/pressures", [](auto& p) { return std::array{&p.pressure, &p.crowding, &p.cohesive_pressure}; });
    return;
  }
  visit("particles/pressures", [](auto& p) { return std::array{&p.pressure, &p.cohesive_pressure}; });
  visit("particles/arrangement", [](auto& p) { return std::array{&p.crowding, &p.exposure}; });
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

void load_accelerations(const StateReader& reader, State& state) {
  const std::vector<double> values = reader.shared("accelerations");
  std::size_t next = 0;
  for (double& number : state.gravity) number = values.at(next++);
  for (Vec6& of_body : state.body_accelerations) {
    for (double& number : of_body) number = values.at(next++);
  }
}

// A restart may have other nozzles.
void load_plumbing(const StateReader& reader, State& state) {
  const std::vector<double> values = reader.shared("plumbing");
  state.particles_added = static_cast<std::int64_t>(values.at(0));
  state.particles_removed = static_cast<std::int64_t>(values.at(1));
  for (std::size_t n = 0; n < std::min(state.feeds.size(), values.size() / 2 - 1); ++n) {
    state.feeds[n] = {values[2 * n + 2], static_cast<std::int64_t>(values[2 * n + 3])};
  }
}

}  // namespace

State::State(const Case& setup, std::vector<RigidBody> solids)
    : bodies(std::move(solids)),
      gravity(setup.gravity(0.0)),
      body_accelerations(bodies.size(), Vec6::Zero()),
      feeds(setup.nozzles.size()) {}

void save_state(const State& state, std::span<const Particle> particles, StateWriter& writer) {
  writer.put_shared("last_step",
                    std::vector<double>{state.last_step, static_cast<double>(state.iterations), state.density_error});
  std::vector<double> values;
  for (const RigidBody& body : state.bodies) for_each_real(body, [&](double number) { values.push_back(number); });
  writer.put_shared("bodies", values);
  values.assign(state.gravity.begin(), state.gravity.end());
  for (const Vec6& of_body : state.body_accelerations) values.insert(values.end(), of_body.begin(), of_body.end());
  writer.put_shared("accelerations", values);
  values = {static_cast<double>(state.particles_added), static_cast<double>(state.particles_removed)};
  for (const Feed& feed : state.feeds) values.insert(values.end(), {feed.backlog, static_cast<double>(feed.count)});
  writer.put_shared("plumbing", values);

  values.reserve(3 * particles.size());
  for_each_table(checkpoint_format_version, [&](const char* name, const auto& numbers) {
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

std::vector<Particle> load_particles(const StateReader& reader) {
  const std::vector<std::int64_t> ids = reader.integer_rows("particles/id", 1);
  std::vector<Particle> particles(ids.size());
  for (std::size_t i = 0; i < ids.size(); ++i) particles[i].id = ids[i];
  for_each_table(reader.format_version(), [&](const char* name, const auto& numbers) {
    const std::vector<double> values = reader.real_rows(name, width_of(numbers));
    std::size_t next = 0;
    for (Particle& particle : particles) {
      for (auto* number : numbers(particle)) *number = values.at(next++);
    }
  });
  if (reader.format_version() >= first_with_carried_pressure) return particles;
  for (Particle& particle : particles) {
    particle.pressure += std::exchange(particle.crowding, 0.0F);
    particle.exposure = 1.0F;  // which fades inside within a few steps
  }
  return particles;
}

State load_state(const StateReader& reader, const Case& setup) {
  State state(setup, initial_bodies(setup));
  const std::vector<double> last = reader.shared("last_step");
  state.last_step = last.at(0);
  state.iterations = static_cast<int>(last.at(1));
  state.density_error = last.at(2);
  const std::vector<double> values = reader.shared("bodies");
  std::size_t next = 0;
  for (RigidBody& body : state.bodies) for_each_real(body, [&](double& number) { number = values.at(next++); });
  if (reader.format_version() >= first_with_carried_pressure) {
    load_accelerations(reader, state);
    load_plumbing(reader, state);
  }
  return state;
}

}  // namespace meniscus::sph
