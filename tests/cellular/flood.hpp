#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "meniscus/app/simulation.hpp"
#include "meniscus/input/case_file.hpp"
#include "support/scratch.hpp"

namespace meniscus {

inline constexpr double g = 9.81;
/// Stands for NaN in a field, so that fields can be compared.
inline constexpr double no_value = -1e9;

using Values = std::vector<double>;
/// A value for the cell (i, j).
using Pattern = std::function<double(int, int)>;

/// What a cellular case reported, and its last frame in full on every rank.
struct Flood {
  Flood(const Case& setup, const Communicator& ranks) : width(setup.domain.cells[0]) {
    Simulation simulation(setup, ranks);
    for (simulation.start();; simulation.step()) {
      for (const Diagnostic& diagnostic : simulation.report().diagnostics) {
        columns[diagnostic.name].push_back(diagnostic.value);
      }
      if (simulation.is_finished()) break;
    }
    probes = simulation.report().probes;
    const Frame frame = simulation.frames().front();
    block = std::get<GridFrame>(frame.data).block;
    for (const Attribute& data : std::get<GridFrame>(frame.data).cell_data) {
      const Values parts = ranks.gather_all(data.values);
      Values& whole = fields[data.name] = parts;
      auto next = parts.begin();
      for (const GridBlock& part : ranks.gather_all(std::vector{block})) {
        const int length = data.components * (part.end[0] - part.begin[0]);
        for (int j = part.begin[1]; j < part.end[1]; ++j, next += length) {
          std::copy_n(next, length, whole.begin() + data.components * (j * width + part.begin[0]));
        }
      }
      std::ranges::replace_if(
          whole, [](double value) { return std::isnan(value); }, no_value);
    }
  }

  double first(const std::string& column) const { return columns.at(column).front(); }
  double last(const std::string& column) const { return columns.at(column).back(); }
  double most(const std::string& column) const { return std::ranges::max(columns.at(column)); }
  double at(const std::string& field, int i, int j) const { return fields.at(field).at(j * width + i); }
  double velocity(int axis, int i, int j) const { return fields.at("velocity").at(3 * (j * width + i) + axis); }

  int width;
  GridBlock block;  ///< this rank's, at the end
  std::map<std::string, Values> columns;
  std::map<std::string, Values> fields;
  Values probes;
};

class FloodTest : public ScratchTest {
 protected:
  void write_map(const std::string& name, int columns, int rows, const Pattern& height, std::string text = {}) const {
    for (int j = rows - 1; j >= 0; --j) {
      for (int i = 0; i < columns; ++i) text += fmt::format("{}{}", height(i, j), i + 1 < columns ? ' ' : '\n');
    }
    write_text(scratch / name, text);
  }

  CaseFile case_file(const std::string& text, const Communicator& on) const {
    return parse_case("model: cellular\n" + text, scratch / "flood.yaml", on);
  }
  Flood run(const std::string& text, const Communicator& on) const { return {case_file(text, on).setup, on}; }
  Flood run(const std::string& text) const { return run(text, ranks); }
};

}  // namespace meniscus
