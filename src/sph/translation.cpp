#include "translation.hpp"

#include <map>

#include "akinci_coefficients.hpp"
#include "conversions.hpp"
#include "nozzles.hpp"
#include "solid_surfaces.hpp"

namespace meniscus::sph {
namespace {

static_assert(floor_solid == tank_floor.number() && free_disc == no_solid.number() && first_body == SolidId::sides);

/// value_of(wetting) for each solid, after that of a free disc.
template <class Value, class ValueOf>
std::vector<Value> by_solid(const Case& setup, Value of_free_disc, const ValueOf& value_of) {
  std::vector<Value> values = {of_free_disc};
  for (int solid = 0; solid < first_body + std::ssize(setup.bodies); ++solid) {
    values.push_back(value_of(setup.wetting(SolidId::from_number(solid))));
  }
  return values;
}

Setting::Tension kind_of_tension(const Case& setup) {
  if (setup.sph.tension == SphSettings::Tension::akinci) return Setting::Tension::akinci;
  return setup.liquid.surface_tension.largest() > 0.0 ? Setting::Tension::physical : Setting::Tension::none;
}

}  // namespace

Setting setting_of(const Case& setup, int threads) {
  const Domain& domain = setup.domain;
  Setting setting = {domain.cells, setup.sph.density_tolerance, setup.sph.divergence_tolerance, kind_of_tension(setup),
                     by_solid(setup, std::uint8_t{0}, [](const Wetting& wetting) { return wetting.slip; })};
  if (domain.terrain) setting.ground = surface_of_ground(domain, threads);
  std::map<const Shape*, int> numbers;
  for (const Body& body : setup.bodies) {
    const auto [entry, is_new] = numbers.try_emplace(body.shape.get(), static_cast<int>(numbers.size()));
    if (is_new) setting.shapes.push_back(surface_of_shape(body.shape, domain.spacing, threads));
    setting.bodies.push_back({entry->second, {body.locked[0], body.locked[1], body.locked[2]}});
  }
  for (const Bounds& drain : setup.sph.drains) setting.drains.push_back(in_spacings(domain, drain));
  return setting;
}

Scene scene_of(const Case& setup, const State& state) {
  const Domain& domain = setup.domain;
  const double layer = setup.liquid.density * domain.spacing;  // kg/m^2
  Scene scene = {layer * plain(state.gravity)};
  for (std::size_t b = 0; b < state.bodies.size(); ++b) {
    const RigidBody& body = state.bodies[b];
    const Mat3 turn = body.rotation.toRotationMatrix();
    const Six acceleration = plain_six(state.body_accelerations[b]);
    scene.bodies.push_back({in_spacings(domain, body.position),
                            {plain(turn.row(0)), plain(turn.row(1)), plain(turn.row(2))},
                            in_spacings(domain, body.bounds(0.0)),
                            {layer * acceleration.linear, layer * domain.spacing * acceleration.angular}});
  }
  for (const Nozzle& nozzle : setup.nozzles) scene.mouths.push_back(mouth_of(setup, nozzle, state.bodies));
  return scene;
}

Forcing forcing_of(const Case& setup, double time, const Units& units) {
  const double sigma = setup.liquid.surface_tension(time);
  Forcing forcing = {
      .units = units,
      .fall = plain(setup.gravity.mean(time, time + units.time) / units.acceleration()).narrow(),
      .viscosity = setup.liquid.viscosity / units.viscosity(),
      .tension = static_cast<float>(sigma / units.tension()),
      .contact_angles = by_solid(setup, pi / 2, [&](const Wetting& of) { return of.contact_angle(time); })};
  if (setup.sph.tension != SphSettings::Tension::akinci) return forcing;
  const auto in_units = [&](double acceleration) { return static_cast<float>(acceleration / units.acceleration()); };
  const AkinciCoefficients of_liquid(setup, sigma, 0.0);
  forcing.cohesion = in_units(of_liquid.cohesion);
  forcing.curvature = in_units(of_liquid.curvature);
  for (const double angle : forcing.contact_angles) {
    forcing.adhesions.push_back(in_units(AkinciCoefficients(setup, sigma, angle).adhesion));
  }
  return forcing;
}

}  // namespace meniscus::sph
