#include <fmt/format.h>

#include "sections.hpp"

namespace meniscus::input {
namespace {

void check_coverage(const Entry& entry, double largest) {
  if (largest > 1.0) entry.fail("is the share of saturation, and so at most 1");
}

double read_coverage(const Entry& entry) {
  const double coverage = entry.number(quantity::number, Range::not_negative);
  check_coverage(entry, coverage);
  return coverage;
}

/// All but its coverage.
Dab read_ball(const Entry& entry, const Domain& domain) {
  Dab dab{entry["center"].vector(quantity::length), entry["radius"].number(quantity::length, Range::positive), 0.0};
  if (domain.bounds().exteriorDistance(dab.center) >= dab.radius) {
    fail_outside(entry["center"], "the ball is outside the tank", domain);
  }
  if (const double cell = domain.resolution(dab.center); dab.radius < 0.5 * cell) {
    entry["radius"].fail(
        fmt::format("the surface's vertices would miss so small a ball; give {:g} m or more, or use "
                    "finer cells",
                    0.5 * cell));
  }
  return dab;
}

Surfactant::Patch read_patch(const Entry& entry, const Domain& domain) {
  entry.expect_keys({"center", "radius", "coverage", "at"});
  Surfactant::Patch patch{read_ball(entry, domain)};
  patch.dab.coverage = read_coverage(entry["coverage"]);
  patch.time = entry["at"].or_number(patch.time).number(quantity::time, Range::not_negative);
  return patch;
}

}  // namespace

std::optional<Surfactant> read_surfactant(const Entry& entry, const Case& setup) {
  if (setup.model != ModelKind::membrane) refuse_in_model(entry, setup.model);
  if (!entry.is_given()) return std::nullopt;
  entry.expect_keys({"law", "elasticity", "least_tension", "diffusivity", "decay", "coverage", "patches"});
  const double clean = setup.liquid.surface_tension.largest();
  if (clean == 0.0) entry.fail("there is no tension for it to lower; give liquid.surface_tension");
  Surfactant soap;
  soap.law = static_cast<Surfactant::Law>(entry["law"].or_text("langmuir").keyword({"langmuir", "linear"}));
  soap.elasticity = entry["elasticity"].number(quantity::tension, Range::not_negative);
  if (soap.elasticity > 100.0 * clean) {
    entry["elasticity"].fail("is over 100 times the clean tension; a bare number is in N/m, so write mN/m if meant");
  }
  soap.least_tension = entry["least_tension"].or_number(clean / 3.0).number(quantity::tension, Range::positive);
  if (soap.least_tension >= clean) {
    entry["least_tension"].fail(fmt::format("must be under liquid.surface_tension, which is {:g} N/m", clean));
  }
  soap.diffusivity = entry["diffusivity"].or_number(0.0).number(quantity::diffusivity, Range::not_negative);
  soap.decay = entry["decay"].or_number(0.0).number(quantity::rate, Range::not_negative);
  soap.coverage = read_coverage(entry["coverage"].or_number(0.0));
  for (const Entry& patch : entry["patches"].items()) soap.patches.push_back(read_patch(patch, setup.domain));
  return soap;
}

Dab read_release(const Entry& entry, const Case& setup) {
  if (setup.model != ModelKind::membrane) refuse_in_model(entry, setup.model);
  if (!setup.surfactant)
    entry.fail("there is nothing to release; add a section such as surfactant: {elasticity: 20 mN/m}");
  entry.expect_keys({"center", "radius", "coverage"});
  Dab dab = read_ball(entry, setup.domain);
  dab.coverage = entry["coverage"].table(quantity::number, Range::not_negative);
  check_coverage(entry["coverage"], dab.coverage.largest());
  return dab;
}

}  // namespace meniscus::input
