#include "meniscus/app/review.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>

#include "console.hpp"
#include "meniscus/app/models.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/map_files/map_file.hpp"
#include "meniscus/model/loads.hpp"
#include "meniscus/sph/sph.hpp"

namespace meniscus {
namespace {

using Warnings = std::vector<std::string>;

constexpr double infinity = std::numeric_limits<double>::infinity();

double characteristic_length(const Case& setup) {
  double radius = infinity;
  double depth = 0.0;
  for (const Body& body : setup.bodies) radius = std::min(radius, body.shape->mass_properties().feature_radius());
  for (const InitialLiquid& liquid : setup.initial) {
    if (const auto* drop = std::get_if<Drop>(&liquid.shape)) radius = std::min(radius, drop->radius);
    if (const auto* jet = std::get_if<Jet>(&liquid.shape)) radius = std::min(radius, jet->radius);
    if (const auto* region = std::get_if<Region>(&liquid.shape)) {
      radius = std::min(radius, region->shape->mass_properties().feature_radius());
    }
    if (const auto* pool = std::get_if<Pool>(&liquid.shape)) {
      depth = std::max(depth, pool->level - setup.domain.origin.z());
    }
    if (const auto* box = std::get_if<LiquidBox>(&liquid.shape)) depth = std::max(depth, box->max.z() - box->min.z());
  }
  if (radius < infinity) return radius;
  return depth > 0.0 ? depth : setup.domain.size().z();
}

double largest_initial_speed(const Case& setup) {
  double speed = 0.0;
  for (const Body& body : setup.bodies) speed = std::max(speed, body.velocity.bound());
  for (const InitialLiquid& liquid : setup.initial) speed = std::max(speed, liquid.velocity.norm());
  return speed;
}

double frame_count(const Case& setup, const Forecast& forecast) {
  if (!setup.output.every) return 0.0;
  const double multiples =
      *setup.output.every > 0.0 ? std::ceil(setup.time.end / *setup.output.every - 1e-6) : infinity;
  return 1.0 + std::min(multiples, std::ceil(forecast.steps));
}

/// Values that look as if they were typed in other units than SI and degrees.
void warn_of_units(const Case& setup, Warnings& warnings) {
  const auto check_density = [&](const std::string& key, double density) {
    if (density >= 25.0) return;
    warnings.push_back(
        fmt::format("{}: a density of {:g} kg/m3 is very low; if g/cm3 was meant, write the unit", key, density));
  };
  const auto check_angle = [&](const std::string& key, const TimeTable& angle) {
    const double degrees = angle.largest() * 180.0 / pi;
    if (degrees == 0.0 || degrees > 3.15) return;
    warnings.push_back(
        fmt::format("{}.contact_angle: {:g} is in degrees; if radians were meant, write rad", key, degrees));
  };
  check_density("liquid", setup.liquid.density);
  std::set<std::string> keys;
  for (const Side& side : setup.domain.sides) {
    if (keys.insert(side.key).second) check_angle(side.key, side.wetting.contact_angle);
  }
  for (std::size_t i = 0; i < setup.bodies.size(); ++i) {
    const Body& body = setup.bodies[i];
    check_density(fmt::format("bodies.{}", i), body.mass / body.shape->mass_properties().volume);
    check_angle(fmt::format("bodies.{}", i), body.wetting.contact_angle);
  }
  if (const double tension = setup.liquid.surface_tension.largest(); tension > 3.0) {
    warnings.push_back(fmt::format(
        "liquid.surface_tension: {:g} N/m is more than any liquid has; if mN/m was meant, write the unit", tension));
  }
}

void warn_of_idle_settings(const Case& setup, Warnings& warnings) {
  const TimeSettings& time = setup.time;
  if (setup.initial.empty() && setup.nozzles.empty() && setup.cellular.surfaces.empty() &&
      setup.cellular.sources.empty()) {
    warnings.emplace_back("initial: the tank holds no liquid");
  }
  if (time.end == 0.0) return;
  if (time.step && *time.step > time.end) {
    warnings.emplace_back("time.step: is longer than the run, which will be one step");
  }
  for (const LoadInTime& load : loads_of(setup)) {
    const double corner = load.table.next_corner(0.0);
    if (corner < time.end || load.table(0.0) != load.table(time.end) || std::isinf(corner)) continue;
    const std::string warning = fmt::format("{}: the table starts at {:g} s, when the run is over", load.key, corner);
    if (warnings.empty() || warnings.back() != warning) warnings.push_back(warning);
  }
}

void warn_of_cost(const Case& setup, const Forecast& forecast, Warnings& warnings) {
  if (forecast.steps > 1e6) {
    warnings.push_back(fmt::format("time.end: the run takes about {:.2g} steps", forecast.steps));
  }
  if (const double frames = frame_count(setup, forecast); frames > 1e4) {
    warnings.push_back(fmt::format("output.every: the run writes about {:.2g} frames, a file each", frames));
  }
}

std::string regime_text(const Regime& regime) {
  return fmt::format(
      "# With a length of {:.3g} m and a speed of {:.3g} m/s:\n"
      "#   Bond number {:.3g}\n#   Weber number {:.3g}\n#   Ohnesorge number {:.3g}\n",
      regime.length, regime.speed, regime.bond, regime.weber, regime.ohnesorge);
}

}  // namespace

Regime regime_of(const Case& setup) {
  const double rho = setup.liquid.density;
  const double sigma = setup.liquid.surface_tension(0.0);
  const double g = setup.gravity(0.0).norm();
  const double length = characteristic_length(setup);
  const double initial_speed = largest_initial_speed(setup);
  const double speed = initial_speed > 0.0 ? initial_speed : std::sqrt(g * length);
  if (sigma == 0.0) return {length, speed, infinity, infinity, infinity};
  return {length, speed, rho * g * square(length) / sigma, rho * square(speed) * length / sigma,
          setup.liquid.viscosity / std::sqrt(rho * sigma * length)};
}

void require_suitable_model(const CaseFile& file) {
  if (file.setup.model != ModelKind::sph) return;
  if (const std::optional<std::string> refusal = refusal_by_sph(file.setup))
    throw InputError(file.model_location + ": " + *refusal);
}

std::vector<std::string> warnings_about(const Case& setup, const Forecast& forecast) {
  Warnings warnings;
  warn_of_units(setup, warnings);
  warn_of_idle_settings(setup, warnings);
  warn_of_cost(setup, forecast, warnings);
  warnings.insert(warnings.end(), forecast.warnings.begin(), forecast.warnings.end());
  return warnings;
}

std::optional<std::string> memory_shortage(const CaseFile& file, const Forecast& forecast, double usable_bytes) {
  if (forecast.memory_bytes <= usable_bytes) return std::nullopt;
  return fmt::format("{}: {} cells need about {} of memory, and there are {} here; use a larger spacing or more nodes",
                     file.spacing_location, fmt::join(file.setup.domain.cells, " x "),
                     memory_text(forecast.memory_bytes), memory_text(usable_bytes));
}

std::optional<std::string> device_shortage(const CaseFile& file, const Communicator& ranks) {
  const std::optional<std::string> refusal = refusal_by_device(file.setup, ranks);
  return refusal ? std::optional(file.device_location + ": " + *refusal) : std::nullopt;
}

std::string review_text(const CaseFile& file, const Forecast& forecast) {
  const Case& setup = file.setup;
  std::string text = file.text + '\n';
  for (const Body& body : setup.bodies) {
    const Vec3 size = body.shape->bounds().sizes();
    text += fmt::format("# Body {}: {:.4g} m, {:.4g} m3, {:.4g} kg\n", body.name, fmt::join(size, " x "),
                        body.shape->mass_properties().volume, body.mass);
  }
  for (std::size_t i = 0; i < setup.initial.size(); ++i) {
    const Drop* drop = std::get_if<Drop>(&setup.initial[i].shape);
    if (drop != nullptr && drop->volume) text += fmt::format("# Drop initial.{}: radius {:.4g} m\n", i, drop->radius);
  }
  if (const MapFile* map = setup.domain.heightmap.get()) {
    text += fmt::format("# Heightmap: {} x {} pixels, {} of them without data, from z = {:g} to {:g} m\n",
                        map->survey.columns, map->survey.rows, map->survey.gaps, map->lowest(), map->highest());
  }
  if (setup.model != ModelKind::cellular) text += regime_text(regime_of(setup));
  text += fmt::format("# Grid: {} cells\n", fmt::join(setup.domain.cells, " x "));
  if (const Metric* graded = setup.domain.graded.get()) {
    const Index3& cells = setup.domain.cells;
    text +=
        fmt::format("#   {:.0f} in all, of which the narrowest are {:.3g} m\n", 1.0 * cells[0] * cells[1] * cells[2],
                    fmt::join(graded->narrowest(graded->bounds()).eval(), " x "));
  }
  text += fmt::format("# Expected memory: {} over all ranks, without the libraries' own; a further rank adds {}\n",
                      memory_text(forecast.memory_bytes), memory_text(bytes_on_every_rank(setup)));
  return text +
         fmt::format("# Expected steps: {:.0f}, with {:.0f} frames", forecast.steps, frame_count(setup, forecast));
}

}  // namespace meniscus
