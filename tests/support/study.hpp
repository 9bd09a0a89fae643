#pragma once

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <petscsys.h>

#include <algorithm>
#include <cmath>
#include <complex>
#include <map>
#include <string>
#include <vector>

#include "meniscus/app/simulation.hpp"
#include "meniscus/input/case_file.hpp"

namespace meniscus {

inline constexpr double mm = 1e-3;
inline constexpr double degree = pi / 180.0;
// Water, and the default gravity.
inline constexpr double rho = 1000.0;
inline constexpr double sigma = 0.0728;
inline constexpr double g = 9.81;

using Series = std::vector<double>;

inline Case case_of(const std::string& text, const Communicator& ranks = Communicator::world()) {
  return parse_case("model: membrane\n" + text, "study.yaml", ranks).setup;
}

/// Runs a case to its end, and keeps what it reported. Collective.
struct Study {
  explicit Study(const std::string& text, const Communicator& ranks = Communicator::world())
      : Study(case_of(text, ranks), ranks) {}

  explicit Study(const Case& setup, const Communicator& ranks = Communicator::world()) {
    Simulation simulation(setup, ranks);
    for (simulation.start();; simulation.step()) {
      const Report& report = simulation.report();
      time.push_back(simulation.moment().time);
      for (const Diagnostic& diagnostic : report.diagnostics) columns[diagnostic.name].push_back(diagnostic.value);
      if (!report.probes.empty()) probe.push_back(report.probes.front());
      if (!report.bodies.empty()) body.push_back(report.bodies.front());
      bodies.push_back(report.bodies);
      probes.push_back(report.probes);
      if (simulation.is_finished()) break;
    }
  }

  double first(const std::string& column) const { return columns.at(column).front(); }
  double last(const std::string& column) const { return columns.at(column).back(); }
  double most(const std::string& column) const {
    return *std::max_element(columns.at(column).begin(), columns.at(column).end());
  }
  double volume_drift() const {
    double drift = 0.0;
    for (const double volume : columns.at("volume")) drift = std::max(drift, std::abs(volume / first("volume") - 1.0));
    return drift;
  }

  /// The volume that had to be put back in all, as a share.
  double volume_correction() const { return last("volume_correction") / first("volume"); }
  Series energy_less_work() const {
    Series energy;
    for (std::size_t i = 0; i < time.size(); ++i) {
      energy.push_back(-columns.at("work")[i]);
      for (const char* part : {"kinetic_energy", "potential_energy", "surface_energy", "body_energy", "gas_energy"})
        energy.back() += columns.at(part)[i];
    }
    return energy;
  }
  /// The most by which that has risen above its lowest earlier value.
  double energy_regained() const {
    double lowest = HUGE_VAL;
    double most = 0.0;
    for (const double energy : energy_less_work()) {
      lowest = std::min(lowest, energy);
      most = std::max(most, energy - lowest);
    }
    return most;
  }
  /// The share by which the energy, less the work and plus what was dissipated, has changed, of the larger of those
  /// two.
  double imbalance() const {
    const Series energy = energy_less_work();
    return (energy.back() + last("dissipated") - energy.front()) / std::max(last("dissipated"), std::abs(last("work")));
  }
  /// The range of a column, as a share of its first value.
  double spread(const std::string& column) const {
    const auto [least, greatest] = std::ranges::minmax(columns.at(column));
    return (greatest - least) / first(column);
  }
  /// The first body's last value in one of its further columns.
  double body_column(const std::string& name) const {
    return std::ranges::find(body.back().more, name, &Diagnostic::name)->value;
  }

  Series time;

  std::map<std::string, Series> columns;
  Series probe;                  ///< the first one's
  std::vector<BodyReport> body;  ///< the first one's
  std::vector<Series> probes;    ///< all of them, by step
  std::vector<std::vector<BodyReport>> bodies;
};

/// The complex rate s of a signal c + a exp(s t), from its first three turning points after the time `from`.
inline std::complex<double> fitted_rate(const Series& time, const Series& signal, double from = 0.0) {
  Series times;
  Series peaks;
  for (std::size_t i = 2; i + 1 < signal.size(); ++i) {
    const double before = (signal[i] - signal[i - 1]) / (time[i] - time[i - 1]);
    const double after = (signal[i + 1] - signal[i]) / (time[i + 1] - time[i]);
    if (time[i] < from || before * after >= 0.0) continue;
    const double bend = 2.0 * (after - before) / (time[i + 1] - time[i - 1]);
    const double slope = before + 0.5 * bend * (time[i] - time[i - 1]);
    times.push_back(time[i] - slope / bend);
    peaks.push_back(signal[i] - 0.5 * slope * slope / bend);
  }
  const double period = times.at(2) - times.at(0);
  return {2.0 * std::log((peaks[2] - peaks[1]) / (peaks[0] - peaks[1])) / period, 2.0 * pi / period};
}

/// Where a rising function is zero between two bounds.
template <class Function>
double root_of(Function function, double low, double high) {
  for (int halving = 0; halving < 60; ++halving) (function(0.5 * (low + high)) > 0.0 ? high : low) = 0.5 * (low + high);
  return low;
}

/// A pool 5.07 mm deep in a square tank 8 mm high whose sides slip, as the start of a case.
inline std::string pool(double width, double spacing) {
  return fmt::format(
      "domain: {{size: [{0}, {0}, 8 mm], spacing: {1}, walls: {{slip: true}}, floor: {{slip: true}}}}\n"
      "initial: [{{pool: {{level: 5.07 mm}}}}]\n",
      width, spacing);
}

/// Sets PETSc options for as long as it lives.
class WithOptions {
 public:
  explicit WithOptions(std::map<std::string, std::string> options) : options_(std::move(options)) {
    for (const auto& [name, value] : options_) check(PetscOptionsSetValue(nullptr, name.c_str(), value.c_str()));
  }
  ~WithOptions() {
    for (const auto& option : options_) PetscOptionsClearValue(nullptr, option.first.c_str());
  }
  WithOptions(const WithOptions&) = delete;
  WithOptions& operator=(const WithOptions&) = delete;

 private:
  std::map<std::string, std::string> options_;
};

}  // namespace meniscus
