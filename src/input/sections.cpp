#include "sections.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "meniscus/input/case_file.hpp"

namespace meniscus::input {
namespace {

/// One in a kinematic unit is saved as the dynamic one.
double read_viscosity(const Entry& entry, double density) {
  if (entry.has_unit_of(quantity::kinematic_viscosity)) {
    entry.rewrite(fmt::format("{}", density * entry.number(quantity::kinematic_viscosity, Range::not_negative)));
  }
  return entry.number(quantity::viscosity, Range::not_negative);
}

Liquid read_liquid(const Entry& entry, ModelKind model) {
  entry.expect_keys({"density", "viscosity", "surface_tension"});
  const Liquid water;
  const double density = entry["density"].or_number(water.density).number(quantity::density, Range::positive);
  if (model == ModelKind::cellular) {
    for (const std::string_view key : {"viscosity", "surface_tension"}) refuse_in_model(entry[key], model);
    return {density, 0.0, 0.0};
  }
  return {density, read_viscosity(entry["viscosity"].or_number(water.viscosity), density),
          entry["surface_tension"].or_number(water.surface_tension(0.0)).table(quantity::tension, Range::not_negative)};
}

Air read_air(const Entry& entry, ModelKind model) {
  Air air;
  if (model != ModelKind::membrane) {
    refuse_in_model(entry, model);
    return air;
  }
  if (entry.is_word("none")) return {.can_be_trapped = false, .viscosity = 0.0};
  if (entry.is_given() && !entry.is_map()) entry.fail("give none, or a map such as {pressure: 1 atm, exponent: 1.4}");
  entry.expect_keys({"pressure", "exponent", "viscosity"});
  air.pressure = entry["pressure"].or_number(air.pressure(0.0)).table(quantity::pressure, Range::positive);
  air.exponent = entry["exponent"].or_number(air.exponent).number(quantity::number);
  if (air.exponent < 1.0 || air.exponent > 2.0) {
    entry["exponent"].fail("must be from 1 to 2; it is 1 for air at one temperature, and 1.4 for quick changes");
  }
  air.viscosity = entry["viscosity"].or_number(air.viscosity).number(quantity::viscosity, Range::not_negative);
  return air;
}

VectorTable read_gravity(const Entry& entry, const VectorTable& fallback) {
  const std::vector<TimeTable> given =
      entry.or_number(-fallback(0.0).z()).scalar_or_vector_table(quantity::acceleration);
  if (given.size() == 3) return {given[0], given[1], given[2]};
  const TimeTable& downward = given.front();
  const bool is_mostly_negative = downward.least() + downward.largest() < 0.0;
  if (is_mostly_negative && downward(0.0) < 0.0) {
    entry.fail("a single number is the pull downward; drop the sign, or give a vector [gx, gy, gz]");
  }
  return {0.0, 0.0, -downward};
}

TimeSettings read_time(const Entry& entry, ModelKind model) {
  entry.expect_keys({"end", "step", "settle"});
  TimeSettings time;
  time.end = entry["end"].number(quantity::time, Range::not_negative);
  const Entry step = entry["step"].or_text("auto");
  if (!step.is_word("auto")) {
    time.step = step.number(quantity::time, Range::positive);
    if (time.end / *time.step > max_steps) {
      step.fail(fmt::format("gives more than {:g} steps; use a longer one", max_steps));
    }
  }
  time.settle = entry["settle"].flag(time.settle);
  if (time.settle && model != ModelKind::membrane) refuse_in_model(entry["settle"], model);
  return time;
}

OutputSettings read_output(const Entry& entry, double end) {
  entry.expect_keys({"every", "checkpoint_every", "keep_checkpoints"});
  OutputSettings output;
  const Entry every = entry["every"].or_number(end / 50.0);
  if (!every.is_word("never")) output.every = every.number(quantity::time, Range::not_negative);
  const Entry checkpoint_every = entry["checkpoint_every"].or_text("auto");
  if (checkpoint_every.is_word("never")) {
    output.checkpoint_every = std::numeric_limits<double>::infinity();
  } else if (!checkpoint_every.is_word("auto")) {
    output.checkpoint_every = checkpoint_every.number(quantity::time, Range::positive);
  }
  output.keep_checkpoints = entry["keep_checkpoints"].or_number(output.keep_checkpoints).integer(1);
  return output;
}

}  // namespace

Case read_case(const Entry& root) {
  Case setup;
  setup.model = static_cast<ModelKind>(root["model"].or_text(model_name(setup.model)).keyword(model_names));
  root.expect_keys({"model", "liquid", "air", "surfactant", "gravity", "domain", "initial", "bodies", "nozzles", "time",
                    "probes", "output", "membrane", "sph", "cellular", "sources", "drains"});
  setup.liquid = read_liquid(root["liquid"], setup.model);
  setup.air = read_air(root["air"], setup.model);
  setup.gravity = read_gravity(root["gravity"], setup.gravity);
  setup.domain = read_domain(root["domain"], setup.model);
  setup.surfactant = read_surfactant(root["surfactant"], setup);
  if (setup.model == ModelKind::cellular) {
    if (!setup.gravity.is_constant()) root["gravity"].fail("must be constant in the cellular model");
    if (!setup.gravity(0.0).head<2>().isZero(0.0) || setup.gravity(0.0).z() > 0.0) {
      root["gravity"].fail("must point straight down in the cellular model; tilt the floor instead");
    }
    for (const std::string_view key : {"bodies", "nozzles"}) refuse_in_model(root[key], setup.model);
    read_initial_water(root["initial"], setup);
  } else {
    setup.bodies = read_bodies(root["bodies"], setup);
    setup.initial = read_initial(root["initial"], setup);
    setup.nozzles = read_nozzles(root["nozzles"], setup);
  }
  setup.time = read_time(root["time"], setup.model);
  setup.probes = read_probes(root["probes"], setup);
  setup.output = read_output(root["output"], setup.time.end);
  read_model_settings(root, setup);
  if (!setup.domain.projection.empty()) root["domain"]["projection"].or_text(setup.domain.projection);
  return setup;
}

void refuse_in_model(const Entry& entry, ModelKind model) {
  entry.refuse(fmt::format("the {} model would ignore this; remove it, or choose another model", model_name(model)));
}

Quaternion read_rotation(const Entry& entry) {
  entry.expect_keys({"axis", "angle"});
  if (!entry["axis"].is_given() && !entry["angle"].is_given()) entry["angle"].or_number(0.0);
  const Vec3 axis = entry["axis"].or_vector(Vec3::UnitZ()).direction();
  return Quaternion(Eigen::AngleAxisd(entry["angle"].number(quantity::angle), axis));
}

void take_name(const Entry& entry, const std::string& name, std::set<std::string>& taken) {
  if (!taken.insert(name).second) entry.fail(fmt::format("the name \"{}\" is taken; choose another", excerpt(name)));
}

std::string read_new_name(const Entry& entry, std::set<std::string>& taken) {
  std::string name = entry.name();
  take_name(entry, name, taken);
  return name;
}

Bounds read_box_in_tank(const Entry& entry, const Domain& domain) {
  const Bounds box(entry["min"].vector(quantity::length), entry["max"].vector(quantity::length));
  if (box.sizes().minCoeff() <= 0.0) entry["max"].fail("must be more than min along every axis");
  if (domain.bounds().intersection(box).sizes().minCoeff() <= 0.0) {
    fail_outside(entry, "the box is outside the tank", domain);
  }
  return box;
}

void fail_outside(const Entry& entry, std::string_view cause, const Domain& domain) {
  const Bounds tank = domain.bounds();
  entry.fail(fmt::format("{}; the tank spans [{:g}] to [{:g}] m, and a bare number is in metres", cause,
                         fmt::join(tank.min(), ", "), fmt::join(tank.max(), ", ")));
}

void fail_outside(const Entry& entry, std::string_view cause, const Case& setup) {
  if (setup.model != ModelKind::cellular) fail_outside(entry, cause, setup.domain);
  const Bounds tank = setup.domain.bounds();
  entry.fail(fmt::format("{}; the floor spans [{:.10g}, {:.10g}] to [{:.10g}, {:.10g}] m", cause, tank.min().x(),
                         tank.min().y(), tank.max().x(), tank.max().y()));
}

bool is_in_tank(const Vec3& point, const Domain& domain) {
  return domain.bounds().exteriorDistance(point) <= cell_tolerance * domain.spacing;
}

}  // namespace meniscus::input
