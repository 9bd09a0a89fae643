#include "sections.hpp"

namespace meniscus::input {
namespace {

MembraneSettings read_membrane(const Entry& entry) {
  entry.expect_keys({"thickness", "refinement", "body_refinement", "scheme"});
  const MembraneSettings usual;
  const Words schemes = {"second_order", "backward_euler"};
  const double thickness = entry["thickness"].or_number(usual.thickness).number(quantity::length, Range::not_negative);
  const double refinement = entry["refinement"].or_number(usual.refinement).number(quantity::number, Range::positive);
  if (refinement < 0.5) entry["refinement"].fail("must be at least 0.5; for a coarser surface use a larger spacing");
  const auto scheme = static_cast<MembraneSettings::Scheme>(entry["scheme"].or_text(schemes.front()).keyword(schemes));
  const Entry on_bodies = entry["body_refinement"];
  const double body_refinement = on_bodies.is_given() ? on_bodies.number(quantity::number) : usual.body_refinement;
  if (body_refinement < 0.5) on_bodies.fail("must be at least 0.5");
  return {thickness, refinement, scheme, body_refinement};
}

double read_tolerance(const Entry& entry, double fallback) {
  const double tolerance = entry.or_number(fallback).number(quantity::number, Range::positive);
  if (tolerance >= 1.0) entry.fail("is a relative error, so it must be less than 1; 0.01% is 1.0e-4");
  return tolerance;
}

std::optional<double> read_akinci_coefficient(const Entry& entry, SphSettings::Tension tension) {
  if (tension != SphSettings::Tension::akinci) entry.refuse("only \"tension: akinci\" uses this; remove it");
  if (!entry.is_given()) return std::nullopt;
  return entry.number(quantity::number, Range::not_negative);
}

SphSettings read_sph(const Entry& entry) {
  entry.expect_keys(
      {"tension", "device", "density_tolerance", "divergence_tolerance", "cohesion", "curvature", "adhesion"});
  const Words tensions = {"physical", "akinci"};
  SphSettings sph;
  sph.tension = static_cast<SphSettings::Tension>(entry["tension"].or_text(tensions.front()).keyword(tensions));
  const Words devices = {"cpu", "gpu", "emulated"};
  sph.device = static_cast<SphSettings::Device>(entry["device"].or_text(devices.front()).keyword(devices));
  sph.density_tolerance = read_tolerance(entry["density_tolerance"], sph.density_tolerance);
  sph.divergence_tolerance = read_tolerance(entry["divergence_tolerance"], sph.divergence_tolerance);
  sph.cohesion = read_akinci_coefficient(entry["cohesion"], sph.tension);
  sph.curvature = read_akinci_coefficient(entry["curvature"], sph.tension);
  sph.adhesion = read_akinci_coefficient(entry["adhesion"], sph.tension);
  return sph;
}

std::vector<Bounds> read_drain_boxes(const Entry& list, const Domain& domain) {
  std::vector<Bounds> boxes;
  if (!list.is_given()) return boxes;
  for (const Entry& entry : list.items()) {
    entry.expect_keys({"min", "max"});
    boxes.push_back(read_box_in_tank(entry, domain));
  }
  return boxes;
}

}  // namespace

void read_model_settings(const Entry& root, Case& setup) {
  constexpr std::pair<std::string_view, ModelKind> owners[] = {{"membrane", ModelKind::membrane},
                                                               {"sph", ModelKind::sph},
                                                               {"cellular", ModelKind::cellular},
                                                               {"sources", ModelKind::cellular}};
  for (const auto& [section, owner] : owners) {
    if (owner != setup.model) refuse_in_model(root[section], setup.model);
  }
  if (setup.model == ModelKind::membrane) refuse_in_model(root["drains"], setup.model);
  if (setup.model == ModelKind::membrane) setup.membrane = read_membrane(root["membrane"]);
  if (setup.model == ModelKind::sph) setup.sph = read_sph(root["sph"]);
  if (setup.model == ModelKind::sph) setup.sph.drains = read_drain_boxes(root["drains"], setup.domain);
  if (setup.model == ModelKind::cellular) read_cellular(root, setup);
}

}  // namespace meniscus::input
