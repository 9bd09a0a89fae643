#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "drop_radius.hpp"
#include "maps.hpp"
#include "shape_reader.hpp"

namespace meniscus::input {
namespace {

double read_amplitude(const Entry& wave) {
  wave.expect_keys({"amplitude", "mode"});
  return wave["amplitude"].number(quantity::length);
}

/// The radius and the wave of a drop or a jet.
template <class Round>
void read_wavy_radius(const Entry& entry, Round& shape) {
  shape.radius = entry["radius"].number(quantity::length, Range::positive);
  const Entry wave = entry["wave"];
  if (!wave.is_given()) return;
  shape.amplitude = read_amplitude(wave);
  if (std::abs(shape.amplitude) >= shape.radius) wave["amplitude"].fail("must be less than the radius");
  shape.mode = wave["mode"].integer(0);
}

Pool read_pool(const Entry& entry, const Domain& domain, double lid) {
  entry.expect_keys({"level", "wave", "velocity"});
  Pool pool;
  pool.level = entry["level"].number(quantity::length);
  lid += cell_tolerance * domain.spacing;
  if (pool.level > lid) fail_outside(entry["level"], fmt::format("{:g} m is above the lid", pool.level), domain);
  if (const double ground = lowest_ground(domain); pool.level <= ground) {
    entry["level"].fail(fmt::format("the level is not above the floor, whose lowest z is {:g} m", ground));
  }
  const Entry wave = entry["wave"];
  if (!wave.is_given()) return pool;
  pool.amplitude = read_amplitude(wave);
  if (pool.level + std::abs(pool.amplitude) > lid) {
    fail_outside(wave["amplitude"], "the crest is above the lid", domain);
  }
  const std::vector<Entry> mode = wave["mode"].items(2);
  pool.mode = {mode[0].integer(0), mode[1].integer(0)};
  return pool;
}

Drop read_drop_by_volume(const Entry& entry, const Case& setup) {
  entry["radius"].refuse("give either a radius or a volume, not both");
  entry["wave"].refuse("a drop with a wave needs a radius in place of its volume");
  const Vec3 center = entry["center"].vector(quantity::length);
  const double volume = entry["volume"].number(quantity::volume, Range::positive);
  if (setup.domain.bounds().exteriorDistance(center) > setup.domain.size().norm()) {
    fail_outside(entry["center"], "the drop is outside the tank", setup.domain);
  }
  const std::optional<double> radius = radius_holding(volume, center, setup);
  if (!radius) entry["volume"].fail("the tank has no room for this; a bare number is in m3, so give a unit such as uL");
  return {.center = center, .radius = *radius, .volume = volume};
}

Drop read_drop_by_radius(const Entry& entry, const Domain& domain) {
  Drop drop;
  drop.center = entry["center"].vector(quantity::length);
  read_wavy_radius(entry, drop);
  const Bounds tank = domain.bounds();
  if (tank.exteriorDistance(drop.center) >= drop.radius) {
    fail_outside(entry["center"], "the " + entry.key() + " is outside the tank", domain);
  }
  const Vec3 to_far_corner = (tank.center() - drop.center).cwiseAbs() + 0.5 * tank.sizes();
  if (to_far_corner.norm() < drop.radius)
    fail_outside(entry["radius"], "the " + entry.key() + " swallows the tank", domain);
  return drop;
}

Drop read_drop(const Entry& entry, const Case& setup) {
  entry.expect_keys({"center", "radius", "volume", "wave", "velocity"});
  return entry["volume"].is_given() ? read_drop_by_volume(entry, setup) : read_drop_by_radius(entry, setup.domain);
}

LiquidBox read_box(const Entry& entry, const Domain& domain) {
  entry.expect_keys({"min", "max", "velocity"});
  const Bounds box = read_box_in_tank(entry, domain);
  return {box.min(), box.max()};
}

Jet read_jet(const Entry& entry, const Domain& domain) {
  entry.expect_keys({"center", "radius", "wave", "velocity"});
  Jet jet;
  const std::vector<double> center = entry["center"].numbers(2, quantity::length);
  jet.center = {center[0], center[1]};
  read_wavy_radius(entry, jet);
  if (domain.bounds().exteriorDistance(Vec3(center[0], center[1], domain.origin.z())) >= jet.radius) {
    fail_outside(entry["center"], "the jet is outside the tank", domain);
  }
  return jet;
}

Region read_region(const Entry& entry, const Domain& domain) {
  Region region{ShapeReader().read(entry["shape"]), entry["position"].vector(quantity::length),
                read_rotation(entry["rotation"])};
  const Bounds box = region.shape->bounds().transformed(Eigen::Translation3d(region.position) * region.rotation);
  if (domain.bounds().intersection(box).sizes().minCoeff() <= 0.0) {
    fail_outside(entry["position"], "the " + entry.key() + " is outside the tank", domain);
  }
  const Vec3 middle = region.rotation.conjugate() * (domain.bounds().center() - region.position);
  if (region.shape->distance(middle, 0.0) < -0.5 * domain.size().norm()) {
    fail_outside(entry["shape"], "the " + entry.key() + " swallows the tank", domain);
  }
  return region;
}

decltype(InitialLiquid::shape) read_shape(const Entry& entry, const Case& setup) {
  const Domain& domain = setup.domain;
  if (entry.key() == "pool") return read_pool(entry, domain, domain.bounds().max().z());
  if (entry.key() == "drop") return read_drop(entry, setup);
  if (entry.key() == "region") {
    entry.expect_keys({"shape", "position", "rotation", "velocity"});
    return read_region(entry, domain);
  }
  if (entry.key() == "box") return read_box(entry, domain);
  return read_jet(entry, domain);
}

InitialLiquid read_bubble(const Entry& entry, const Case& setup) {
  if (setup.model != ModelKind::membrane) refuse_in_model(entry, setup.model);
  if (!setup.air.can_be_trapped) entry.fail("would collapse at once under air: none; remove one of the two");
  entry.expect_keys({"center", "radius", "wave", "shape", "position", "rotation"});
  if (!entry["shape"].is_given()) {
    for (const std::string_view key : {"position", "rotation"})
      entry[key].refuse("goes with a shape; a ball has a center");
    return {.shape = read_drop_by_radius(entry, setup.domain), .is_bubble = true};
  }
  for (const std::string_view key : {"center", "radius", "wave"})
    entry[key].refuse("give either a ball or a shape, not both");
  return {.shape = read_region(entry, setup.domain), .is_bubble = true};
}

Entry chosen_shape(const Entry& item) {
  if (item.is_map()) item["velocity"].refuse("belongs inside the shape; indent it further");
  return item.choice({"pool", "drop", "box", "jet", "region", "bubble", "surface"});
}

/// A box of the cellular model, whose water stands on the ground.
LiquidBox read_column(const Entry& entry, const Case& setup) {
  entry.expect_keys({"min", "max", "velocity"});
  LiquidBox box{entry["min"].vector_in_plan(quantity::length), entry["max"].vector(quantity::length)};
  if ((box.max - box.min).head<2>().minCoeff() <= 0.0) entry["max"].fail("must be more than min along x and y");
  if (setup.domain.bounds().intersection(Bounds(box.min, box.max)).sizes().head<2>().minCoeff() <= 0.0) {
    fail_outside(entry, "the box is outside the tank", setup);
  }
  box.min.z() = lowest_ground(setup.domain);
  if (box.max.z() <= box.min.z()) {
    entry["max"].fail(fmt::format("the top is not above the floor, whose lowest z is {:g} m", box.min.z()));
  }
  return box;
}

Vec3 read_level_velocity(const Entry& entry) {
  Vec3 velocity = entry.or_numbers({0.0, 0.0}).vector_in_plan(quantity::velocity);
  if (velocity.z() != 0.0) entry.fail("the cellular model has no velocity along z; give [vx, vy]");
  return velocity;
}

}  // namespace

void read_initial_water(const Entry& list, Case& setup) {
  constexpr double no_lid = std::numeric_limits<double>::infinity();
  for (const Entry& item : list.items()) {
    const Entry entry = chosen_shape(item);
    if (entry.key() == "surface") {
      entry.expect_keys({"file", "fit", "height", "velocity"});
      const auto place = static_cast<int>(setup.initial.size() + setup.cellular.surfaces.size());
      setup.cellular.surfaces.push_back(
          {read_map({entry["file"], entry["fit"], entry["height"]}, Cover::part, setup.domain),
           read_level_velocity(entry["velocity"]), place});
    } else if (entry.key() == "pool") {
      setup.initial.push_back({read_pool(entry, setup.domain, no_lid), read_level_velocity(entry["velocity"])});
    } else if (entry.key() == "box") {
      setup.initial.push_back({read_column(entry, setup), read_level_velocity(entry["velocity"])});
    } else {
      entry.fail("the cellular model takes a pool, a box or a surface");
    }
  }
}

std::vector<InitialLiquid> read_initial(const Entry& list, const Case& setup) {
  std::vector<InitialLiquid> initial;
  for (const Entry& item : list.items()) {
    const Entry entry = chosen_shape(item);
    if (entry.key() == "surface") entry.fail("only the cellular model takes a map of levels");
    if (entry.key() == "bubble") {
      initial.push_back(read_bubble(entry, setup));
      continue;
    }
    InitialLiquid liquid{read_shape(entry, setup)};
    liquid.velocity = entry["velocity"].or_vector(liquid.velocity).vector(quantity::velocity);
    initial.push_back(liquid);
  }
  if (!initial.empty() && std::ranges::all_of(initial, &InitialLiquid::is_bubble)) {
    list.fail("a bubble is cut out of the liquid, and there is none; add a pool or a drop");
  }
  return initial;
}

}  // namespace meniscus::input
