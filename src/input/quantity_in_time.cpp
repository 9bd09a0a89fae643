// The forms that a quantity may take if it changes in time.

#include <fmt/format.h>

#include "entry.hpp"
#include "time_series.hpp"

namespace meniscus::input {
namespace {

/// A number, or the components of a vector.
std::vector<double> read_value(const Entry& entry, const Quantity& kind, Range range, std::size_t components) {
  return components == 1 ? std::vector{entry.number(kind, range)} : entry.numbers(components, kind, range);
}

TimeSeries read_points(const Entry& entry, const Quantity& kind, Range range, std::size_t components) {
  TimeSeries series{{}, std::vector<std::vector<double>>(components)};
  for (const Entry& item : entry["at"].items()) {
    const double time = item.number(quantity::time);
    if (!series.times.empty() && time <= series.times.back())
      item.fail("each time must be later than the one before it");
    series.times.push_back(time);
  }
  if (series.times.empty()) entry["at"].fail("expected a list of times, such as [0.1 s, 0.2 s]");
  for (const Entry& item : entry["value"].items(series.times.size())) {
    const std::vector<double> value = read_value(item, kind, range, components);
    for (std::size_t k = 0; k < components; ++k) series.components[k].push_back(value[k]);
  }
  return series;
}

std::vector<TimeTable> read_sine(const Entry& entry, const Quantity& kind, Range range, std::size_t components) {
  entry.expect_keys({"mean", "amplitude", "frequency", "phase", "ramp"});
  const Entry mean = components == 1 ? entry["mean"].or_number(0.0) : entry["mean"].or_vector(Vec3::Zero());
  const std::vector<double> means = read_value(mean, kind, Range::any, components);
  const std::vector<double> amplitudes = read_value(entry["amplitude"], kind, Range::any, components);
  const double frequency = entry["frequency"].number(quantity::frequency, Range::positive);
  const double phase = entry["phase"].or_number(0.0).number(quantity::angle);
  const double ramp = entry["ramp"].or_number(0.0).number(quantity::time, Range::not_negative);
  std::vector<TimeTable> tables;
  for (std::size_t k = 0; k < components; ++k) {
    const TimeTable& table =
        tables.emplace_back(TimeTable::sine_about(means[k], {amplitudes[k], frequency, phase, ramp}));
    for (const double extreme : {table.least(), table.largest()}) {
      const std::string_view rule = broken_rule(extreme, range);
      if (!rule.empty()) entry["amplitude"].fail(fmt::format("the value {}; lower this, or move the mean", rule));
    }
  }
  return tables;
}

/// One or three, by the look of a value that the case spells out.
std::size_t components_written(const Entry& entry) {
  if (!entry.is_map()) return entry.is_list() ? 3 : 1;
  const Entry values = entry["value"];
  const bool lists_vectors = values.is_list() && !values.items().empty() && values.items().front().is_list();
  return lists_vectors || entry["mean"].is_list() || entry["amplitude"].is_list() ? 3 : 1;
}

/// Without a `wanted` number of components it takes as many as are given.
std::vector<TimeTable> read_tables(const Entry& entry, const Quantity& kind, Range range,
                                   std::optional<std::size_t> wanted) {
  const std::size_t components = wanted ? *wanted : components_written(entry);
  if (!entry.is_map()) {
    const std::vector<double> constant = read_value(entry, kind, range, components);
    return {constant.begin(), constant.end()};
  }
  const auto has = [&](std::string_view key) { return entry[key].is_given(); };
  if (has("mean") || has("amplitude") || has("frequency")) return read_sine(entry, kind, range, components);
  const bool is_file = has("file") || has("time_unit") || has("unit");
  entry.expect_keys(is_file ? Words{"file", "column", "time_unit", "unit", "repeat", "contents"}
                            : Words{"at", "value", "repeat"});
  TimeSeries series =
      is_file ? read_time_series(entry, kind, range, wanted) : read_points(entry, kind, range, components);
  const bool repeats = entry["repeat"].flag(false);
  if (repeats && series.times.size() < 2)
    entry[is_file ? "file" : "at"].fail("a table that repeats needs two times or more");
  std::vector<TimeTable> tables;
  for (std::vector<double>& values : series.components) {
    tables.emplace_back(series.times, std::move(values),
                        repeats ? TimeTable::Outside::periodic : TimeTable::Outside::constant);
  }
  return tables;
}

}  // namespace

TimeTable Entry::table(const Quantity& kind, Range range) const { return read_tables(*this, kind, range, 1).front(); }

VectorTable Entry::vector_table(const Quantity& kind) const {
  const std::vector<TimeTable> tables = read_tables(*this, kind, Range::any, 3);
  return {tables[0], tables[1], tables[2]};
}

std::vector<TimeTable> Entry::scalar_or_vector_table(const Quantity& kind) const {
  return read_tables(*this, kind, Range::any, std::nullopt);
}

}  // namespace meniscus::input
