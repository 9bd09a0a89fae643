#pragma once

#include <set>
#include <string>
#include <vector>

#include "entry.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus::input {

/// Lengths that differ by less than this share of a cell are the same.
inline constexpr double cell_tolerance = 1e-6;

inline const Words model_names = {"membrane", "sph", "cellular"};  // in the order of ModelKind

// A function that may read files is collective.

Case read_case(const Entry& root);
Domain read_domain(const Entry& entry, ModelKind model);
/// Once `setup` has its bodies.
std::vector<InitialLiquid> read_initial(const Entry& list, const Case& setup);
/// The same for the cellular model: fills in `setup.initial` and `setup.cellular.surfaces`.
void read_initial_water(const Entry& list, Case& setup);
/// Fills in the rules, the sources and the drains, once `setup` has its probes.
void read_cellular(const Entry& root, Case& setup);
std::vector<Body> read_bodies(const Entry& list, const Case& setup);
/// Once `setup` has its bodies.
std::vector<Nozzle> read_nozzles(const Entry& list, const Case& setup);
/// Once `setup` has its liquid and its domain.
std::optional<Surfactant> read_surfactant(const Entry& entry, const Case& setup);
/// A body's `releases`, once `setup` has its surfactant.
Dab read_release(const Entry& entry, const Case& setup);
std::vector<Probe> read_probes(const Entry& list, const Case& setup);
/// Fills in the settings of `setup.model`, and refuses the sections of the other models.
void read_model_settings(const Entry& root, Case& setup);

Words with_wetting_keys(Words keys);
/// From those keys of a solid's entry. What is left out is `inherited`, or else the default.
Wetting read_wetting(const Entry& entry, ModelKind model, const std::optional<Wetting>& inherited = {});
/// Fills in `domain.sides` of a tank, from its walls, its floor and its single sides.
Words with_side_keys(Words keys);
/// Nothing for cubic cells.
std::optional<Grading> read_grading(const Entry& domain, ModelKind model, const Bounds& tank, double spacing);
void read_sides(const Entry& entry, ModelKind model, Domain& domain);
Quaternion read_rotation(const Entry& entry);
/// From the keys min and max. Some of it lies in the tank.
Bounds read_box_in_tank(const Entry& entry, const Domain& domain);

/// Fails if `entry` is given, since the model has no use for it.
void refuse_in_model(const Entry& entry, ModelKind model);
/// Adds a name to `taken`, or fails if it is there.
void take_name(const Entry& entry, const std::string& name, std::set<std::string>& taken);
/// A name that is not among `taken`, which it joins.
std::string read_new_name(const Entry& entry, std::set<std::string>& taken);

/// Fails with `cause`, the tank's extent and a reminder of the default unit.
[[noreturn]] void fail_outside(const Entry& entry, std::string_view cause, const Domain& domain);
/// The same for any model; the cellular one has no lid.
[[noreturn]] void fail_outside(const Entry& entry, std::string_view cause, const Case& setup);
bool is_in_tank(const Vec3& point, const Domain& domain);

}  // namespace meniscus::input
