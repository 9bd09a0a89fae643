#pragma once

#include <cstdlib>
#include <map>
#include <numeric>
#include <string>
#include <vector>

#include "support/study.hpp"

namespace meniscus {

/// MENISCUS_TEST_DEVICE may name a device for all the tests.
inline Case sph_case(const std::string& text) {
  std::vector<std::string> overrides;
  if (const char* device = std::getenv("MENISCUS_TEST_DEVICE"))
    overrides.push_back(std::string("sph.device=") + device);
  return parse_case("model: sph\n" + text, MENISCUS_SOURCE_DIR "/inputs/test.yaml", Communicator::world(), overrides)
      .setup;
}

inline Study study_of(const std::string& text, const Communicator& ranks = Communicator::world()) {
  return Study(sph_case(text), ranks);
}

/// One rank runs such tests; `SameBits` carries their results over to any number.
class OnOneRank : public testing::Test {
 protected:
  void SetUp() override {
    if (Communicator::world().size() > 1) GTEST_SKIP();
  }
};

/// The mean over the last third.
inline double late_mean(const Series& values) {
  const auto count = std::ssize(values) / 3;
  return std::accumulate(values.end() - count, values.end(), 0.0) / static_cast<double>(count);
}

template <class Value>
Series of_body(const Study& study, Value value) {
  Series values;
  for (const BodyReport& body : study.body) values.push_back(value(body));
  return values;
}

/// Every number that a report holds.
inline Series numbers_in(const Report& report) {
  Series numbers = report.probes;
  for (const Diagnostic& diagnostic : report.diagnostics) numbers.push_back(diagnostic.value);
  for (const BodyReport& body : report.bodies) {
    for (const Vec3& part : {body.position, body.velocity, body.angular_velocity, body.force, body.torque}) {
      numbers.insert(numbers.end(), part.begin(), part.end());
    }
  }
  return numbers;
}

inline double column(const Simulation& simulation, const std::string& name) {
  return std::ranges::find(simulation.report().diagnostics, name, &Diagnostic::name)->value;
}

inline void finish(Simulation& simulation) {
  while (!simulation.is_finished()) simulation.step();
}

/// A paddle stirs a drop on rough ground, beside a free chip, a jet and a drain. Every force takes part.
inline Case stirred(const std::string& more) {
  return sph_case(R"(
domain: {size: [6 mm, 4 mm, 3 mm], spacing: 0.2 mm, floor: {heightmap: bumps.png, height: [0, 0.3 mm], slip: false}}
initial: [{drop: {center: [2 mm, 2 mm, 0.5 mm], radius: 1.7 mm}}]
bodies:
  - {name: paddle, shape: {box: {size: [0.5 mm, 1.5 mm, 1.5 mm]}}, density: 1000, position: [1.5 mm, 2 mm, 1.5 mm],
     velocity: [0.3, 0, 0], angular_velocity: [0, 0, 200], lock: all}
  - {name: chip, shape: {sphere: {radius: 0.5 mm}}, density: 300, contact_angle: 120, position: [3 mm, 2 mm, 1.6 mm]}
nozzles: [{center: [4.5 mm, 2 mm, 2 mm], axis: [-1, 0, -1], radius: 0.5 mm, discharge: 700 uL/s},
          {center: [2 mm, 1 mm, 0.6 mm], axis: [0, 1, 0], radius: 0.3 mm, discharge: -40 uL/s}]
drains: [{min: [0, 3.3 mm, 0], max: [6 mm, 4 mm, 3 mm]}]
probes: [{name: top, height: [2 mm, 1 mm]}, {name: deep, pressure: [2.5 mm, 2 mm, 0.7 mm]},
         {name: u, velocity: [2.5 mm, 2 mm, 0.7 mm]}, {name: waist, neck: {x: [1 mm, 3 mm]}}]
time: {end: 1.2 ms}
)" + more);
}

inline Series outcome(const Case& setup, const Communicator& ranks) {
  Simulation simulation(setup, ranks);
  simulation.start();
  finish(simulation);
  return numbers_in(simulation.report());
}

/// A checkpoint in memory, whole on every rank, which a test may edit. The root reads all its rows.
class Snapshot : public StateWriter, public StateReader {
 public:
  double time() const override { return 0.0; }
  Snapshot(const Simulation& simulation, const Communicator& ranks) : ranks_(ranks), moment_(simulation.moment()) {
    simulation.save(*this);
  }

  void resume(Simulation& simulation, const Communicator& ranks) {
    ranks_ = ranks;
    simulation.resume(moment_, *this);
  }

  /// In spacings.
  Eigen::Map<Vec3> position(int row) { return Eigen::Map<Vec3>(&reals_.at("particles/position").at(3 * row)); }
  Eigen::Map<Vec3> velocity(int row) { return Eigen::Map<Vec3>(&reals_.at("particles/velocity").at(3 * row)); }
  int rows() const { return static_cast<int>(ids_.size()); }
  int row_of(std::int64_t id) const { return static_cast<int>(std::ranges::find(ids_, id) - ids_.begin()); }

  std::int64_t format_version() const override { return checkpoint_format_version; }
  void put_shared(const std::string& name, std::span<const double> values) override {
    reals_[name].assign(values.begin(), values.end());
  }
  void put_rows(const std::string& name, int, std::span<const double> values) override {
    reals_[name] = ranks_.gather_all(Series(values.begin(), values.end()));
  }
  void put_rows(const std::string&, int, std::span<const std::int64_t> values) override {
    ids_ = ranks_.gather_all(std::vector(values.begin(), values.end()));
  }
  void put_grid(const std::string& name, const GridBlock&, int, std::span<const double>) override { FAIL() << name; }

  Series shared(const std::string& name) const override { return reals_.at(name); }
  Series real_rows(const std::string& name, int) const override {
    return ranks_.is_root() ? reals_.at(name) : Series();
  }
  std::vector<std::int64_t> integer_rows(const std::string&, int) const override {
    return ranks_.is_root() ? ids_ : std::vector<std::int64_t>();
  }
  Series grid(const std::string& name, const GridBlock&, int) const override { return reals_.at(name); }

 private:
  Communicator ranks_;
  Moment moment_;
  std::map<std::string, Series> reals_;
  std::vector<std::int64_t> ids_;
};

}  // namespace meniscus
