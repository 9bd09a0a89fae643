#include <fmt/format.h>

#include <cmath>

#include "sections.hpp"

namespace meniscus::input {
namespace {

Refinement read_refinement(const Entry& entry, const Grading& grading) {
  constexpr double greatest_aspect = 1000.0;
  const Words axes = {"x", "y", "z"};
  entry.expect_keys({"x", "y", "z", "spacing"});
  Refinement refinement{{Vec3::Constant(-HUGE_VAL), Vec3::Constant(HUGE_VAL)},
                        entry["spacing"].number(quantity::length, Range::positive)};
  if (refinement.spacing > grading.spacing) {
    entry["spacing"].fail(fmt::format("is wider than domain.spacing, {:g} m, and so refines nothing", grading.spacing));
  }
  if (refinement.spacing * greatest_aspect < grading.spacing) {
    entry["spacing"].fail(
        fmt::format("is under a thousandth of domain.spacing, {:g} m (is its unit right?)", grading.spacing));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const Entry range = entry[axes[axis]];
    if (!range.is_given()) continue;
    const std::vector<double> ends = range.numbers(2, quantity::length);
    if (ends[1] < ends[0]) range.fail("expected [from, to], with the lower end first");
    const double low = grading.tank.min()[axis];
    const double high = grading.tank.max()[axis];
    if (ends[1] < low || ends[0] > high) {
      range.fail(fmt::format("is outside the tank, which spans {:g} to {:g} m along {}; a bare number is in metres",
                             low, high, axes[axis]));
    }
    refinement.box.min()[axis] = ends[0];
    refinement.box.max()[axis] = ends[1];
  }
  if (!refinement.names(0) && !refinement.names(1) && !refinement.names(2)) {
    entry.fail("names no range; give x, y or z as [from, to]");
  }
  return refinement;
}

}  // namespace

std::optional<Grading> read_grading(const Entry& domain, ModelKind model, const Bounds& tank, double spacing) {
  constexpr std::size_t most_refinements = 100;
  const Entry refine = domain["refine"];
  if (model != ModelKind::membrane) refuse_in_model(refine, model);
  const std::vector<Entry> entries = refine.is_given() ? refine.items() : std::vector<Entry>();
  if (entries.empty()) {
    domain["growth"].refuse("has no effect without `refine`; remove it");
    return std::nullopt;
  }
  if (entries.size() > most_refinements) refine.fail(fmt::format("has over {} entries; join some", most_refinements));
  Grading grading{tank, spacing, domain["growth"].or_number(1.15).number(quantity::number), {}};
  if (!(grading.growth >= 1.001 && grading.growth <= 2.0)) {
    domain["growth"].fail("is the largest ratio of neighbouring widths, and must be from 1.001 to 2");
  }
  for (const Entry& entry : entries) grading.refinements.push_back(read_refinement(entry, grading));
  return grading;
}

}  // namespace meniscus::input
