#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "placement.hpp"
#include "sections.hpp"
#include "shape_reader.hpp"

namespace meniscus::input {
namespace {

const Words lock_words = {"x", "y", "z", "rx", "ry", "rz", "all", "none"};

std::array<bool, 6> read_lock(const Entry& entry) {
  std::array<bool, 6> locked = {};
  for (const Entry& item : entry.is_list() ? entry.items() : std::vector{entry.or_text("none")}) {
    const std::size_t index = item.keyword(lock_words);
    if (index < locked.size()) locked.at(index) = true;
    if (lock_words[index] == "all") locked.fill(true);
  }
  return locked;
}

/// A velocity, or with `first` = 3 an angular one. Only a locked component can follow a course in time.
VectorTable read_course(const Entry& entry, const Quantity& kind, const Body& body, int first) {
  VectorTable course = entry.or_vector(Vec3::Zero()).vector_table(kind);
  for (int axis = 0; axis < 3; ++axis) {
    if (course[axis].is_constant() || body.locked.at(first + axis)) continue;
    entry.fail(fmt::format("changes in time along an axis that is free; add {} to lock, or give lock: all",
                           lock_words[first + axis]));
  }
  return course;
}

Spring read_spring(const Entry& entry) {
  entry.expect_keys({"anchor", "stiffness", "damping"});
  return {entry["anchor"].vector_table(quantity::length),
          entry["stiffness"].number(quantity::stiffness, Range::not_negative),
          entry["damping"].or_number(0.0).number(quantity::damping, Range::not_negative)};
}

void read_motion(const Entry& entry, Body& body) {
  if (entry["attach"].is_given()) {
    for (const std::string_view key : {"lock", "velocity", "angular_velocity"}) {
      entry[key].refuse("an attached body moves with its group; give this to the body that is attached to no other");
    }
    return;
  }
  body.locked = read_lock(entry["lock"]);
  body.velocity = read_course(entry["velocity"], quantity::velocity, body, 0);
  body.angular_velocity = read_course(entry["angular_velocity"], quantity::angular_velocity, body, 3);
}

/// All but the hinge and the mass, which depend on the other bodies.
Body read_body(const Entry& entry, ModelKind model, ShapeReader& shapes, std::set<std::string>& names) {
  entry.expect_keys(
      with_wetting_keys({"name", "shape", "density", "mass", "position", "rotation", "velocity", "angular_velocity",
                         "lock", "force", "torque", "spring", "friction", "attach", "releases"}));
  if (model != ModelKind::membrane) refuse_in_model(entry["attach"], model);
  Body body;
  body.name = read_new_name(entry["name"], names);
  body.shape = shapes.read(entry["shape"]);
  if (model != ModelKind::membrane && entry["slip"].flag(false)) refuse_in_model(entry["slip"], model);
  body.wetting = read_wetting(entry, model);
  body.position = entry["position"].vector(quantity::length);
  body.rotation = read_rotation(entry["rotation"]);
  read_motion(entry, body);
  body.force = entry["force"].or_vector(Vec3::Zero()).vector_table(quantity::force);
  if (entry["torque"].is_given()) body.torque = entry["torque"].vector_table(quantity::torque);
  if (entry["spring"].is_given()) body.spring = read_spring(entry["spring"]);
  body.friction = entry["friction"].or_number(body.friction).number(quantity::number, Range::not_negative);
  return body;
}

/// The hinges that `bodies` has so far form no loop.
Hinge read_hinge(const Entry& entry, const std::vector<Body>& bodies, std::size_t child) {
  entry.expect_keys({"to", "anchor", "axis", "angle"});
  const Entry to = entry["to"];
  const std::string name = to.name();
  Words names;
  for (const Body& body : bodies) names.push_back(body.name);
  const std::size_t parent = std::ranges::find(names, name) - names.begin();
  if (parent == names.size())
    to.fail(fmt::format("no body is named \"{}\" {}", excerpt(name), suggestion(name, names)));
  if (parent == child) to.fail("a body cannot be attached to itself; name another");
  if (root_of(bodies, parent) == child) to.fail("closes a loop of hinges; leave one body of the group unattached");
  return {static_cast<int>(parent), entry["anchor"].vector(quantity::length),
          entry["axis"].or_vector(Hinge().axis).direction(),
          entry["angle"].or_number(0.0).table(quantity::angle, Range::any)};
}

/// The mass of a body that nothing can accelerate does not matter, so it may be left out.
double read_mass(const Entry& entry, const Body& body, bool is_driven, const Liquid& liquid) {
  const Entry density = entry["density"];
  const Entry mass = entry["mass"];
  if (density.is_given() && mass.is_given()) mass.fail("give either density or mass, not both");
  if (mass.is_given()) return mass.number(quantity::mass, Range::positive);
  if (is_driven) density.or_number(liquid.density);
  if (!density.is_given()) entry.fail("needs a density or a mass");
  return density.number(quantity::density, Range::positive) * body.shape->mass_properties().volume;
}

}  // namespace

std::vector<Body> read_bodies(const Entry& list, const Case& setup) {
  const std::vector<Entry> entries = list.items();
  ShapeReader shapes;
  std::set<std::string> names;
  std::vector<Body> bodies;
  bodies.reserve(entries.size());
  for (const Entry& entry : entries) bodies.push_back(read_body(entry, setup.model, shapes, names));
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (entries[i]["attach"].is_given()) bodies[i].hinge = read_hinge(entries[i]["attach"], bodies, i);
    if (entries[i]["releases"].is_given()) bodies[i].releases = read_release(entries[i]["releases"], setup);
  }
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const double mass = read_mass(entries[i], bodies[i], is_driven(bodies, i), setup.liquid);
    if (!std::isnormal(mass)) entries[i].fail(fmt::format("a mass of {:g} kg is out of range", mass));
    bodies[i].mass = mass;
  }
  std::vector<bool> driven;  // before the mirrors lock anything
  for (std::size_t i = 0; i < bodies.size() && setup.model == ModelKind::membrane; ++i) {
    driven.push_back(is_driven(bodies, i));
  }
  for (std::size_t i = 0; i < driven.size(); ++i) place_on_mirrors(entries[i], bodies[i], driven[i], setup.domain);
  check_placement(entries, bodies, setup.domain);
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    if (!is_driven(bodies, i) && !bodies[i].hinge) confine_to_plane(bodies[i], setup.domain);
  }
  return bodies;
}

}  // namespace meniscus::input
