#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "meniscus/cellular/cellular.hpp"
#include "meniscus/map_files/map_file.hpp"
#include "strip.hpp"
#include "time_step.hpp"

namespace meniscus::cellular {
namespace {

double lowest_ground(const Domain& domain) { return domain.heightmap ? domain.heightmap->lowest() : domain.origin.z(); }

/// The depth that a source keeps, or else the critical depth (q^2 / g)^(1/3) of its flow across its longer side.
double source_depth(const Source& source, const Case& setup) {
  if (source.kind == Source::Kind::depth) return source.value.largest();
  const CellRange& area = source.area;
  const double width = setup.domain.spacing * std::max(area.end[0] - area.begin[0], area.end[1] - area.begin[1]);
  return std::cbrt(square(source.value.largest() / width) / setup.gravity.norm());
}

/// As if the highest water stood over the lowest ground.
double fastest_signal(const Case& setup) {
  const double ground = lowest_ground(setup.domain);
  double depth = 0.0;
  double speed = 0.0;
  const auto allow_for = [&](double level, const Vec3& velocity) {
    depth = std::max(depth, level - ground);
    speed = std::max(speed, velocity.lpNorm<1>());
  };
  for (const InitialLiquid& liquid : setup.initial) {
    if (const auto* pool = std::get_if<Pool>(&liquid.shape))
      allow_for(pool->level + std::abs(pool->amplitude), liquid.velocity);
    if (const auto* box = std::get_if<LiquidBox>(&liquid.shape)) allow_for(box->max.z(), liquid.velocity);
  }
  for (const InitialSurface& surface : setup.cellular.surfaces) allow_for(surface.levels->highest(), surface.velocity);
  if (setup.gravity.isZero(0.0)) return speed;
  for (const Source& source : setup.cellular.sources) {
    const double kept = source_depth(source, setup);
    depth = std::max(depth, kept);
    speed = std::max(speed, std::sqrt(setup.gravity.norm() * kept));
  }
  return speed + 2.0 * std::sqrt(setup.gravity.norm() * depth);
}

void warn_of_overlaps(const CellularSettings& cellular, std::vector<std::string>& warnings) {
  for (std::size_t k = 0; k < cellular.sources.size(); ++k) {
    const CellRange& source = cellular.sources[k].area;
    const auto overlaps = [&](const CellRange& drain) {
      return source.begin[0] < drain.end[0] && drain.begin[0] < source.end[0] && source.begin[1] < drain.end[1] &&
             drain.begin[1] < source.end[1];
    };
    if (std::ranges::any_of(cellular.drains, overlaps)) {
      warnings.push_back(
          fmt::format("sources.{}: shares cells with a drain, which takes at once what they are given", k));
    }
  }
}

}  // namespace

Forecast forecast(const Case& setup) {
  Forecast forecast;
  // A frame is 8 values a cell at most; a checkpoint or a map passes through 1 or 2.
  const int values = field_count + (setup.output.every ? 8 : 2);
  const Index3& cells = setup.domain.cells;
  forecast.memory_bytes = sizeof(double) * values * (cells[0] + 3.0 * lanes) * (cells[1] + 2.0 * halo);

  const bool is_local = setup.cellular.rules == CellularSettings::Rules::local;
  const double automatic = is_local ? local_step : courant_number * setup.domain.spacing / fastest_signal(setup);
  forecast.steps = std::ceil(setup.time.end / std::min(setup.time.step.value_or(automatic), setup.time.end));
  if (setup.time.end == 0.0) forecast.steps = 0.0;
  if (!is_local && setup.time.step && *setup.time.step * courant_number > automatic) {
    forecast.warnings.push_back(
        fmt::format("time.step: the waves may need steps of about {:.2g} s, and longer ones are halved", automatic));
  }
  warn_of_overlaps(setup.cellular, forecast.warnings);
  return forecast;
}

}  // namespace meniscus::cellular
