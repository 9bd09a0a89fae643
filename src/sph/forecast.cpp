#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "meniscus/model/initial_liquid.hpp"
#include "meniscus/sph/sph.hpp"
#include "step_control.hpp"

namespace meniscus::sph {
namespace {

/// The initial liquid, from a fixed number of samples of each shape.
Survey rough_survey(const Case& setup) {
  constexpr int samples = 24;
  const InitialShapes shapes(setup);
  Survey liquid;
  Bounds all;
  for (int s = 0; s < std::ssize(setup.initial); ++s) {
    const Bounds box = bounds_of(setup.initial[s], setup.domain.bounds());
    if (box.isEmpty()) continue;
    for (int n = 0; n < samples * samples * samples; ++n) {
      const Index3 place = {n % samples, n / samples % samples, n / (samples * samples)};
      const Vec3 share = Vec3(place[0] + 0.5, place[1] + 0.5, place[2] + 0.5) / samples;
      const InitialShapes::Sample sample = shapes.nearest(box.min() + share.cwiseProduct(box.sizes()));
      if (sample.level < 0.0 && sample.shape == s) liquid.volume += box.volume() / cube(samples);
    }
    all.extend(box);
    liquid.max_speed = std::max(liquid.max_speed, setup.initial[s].velocity.norm());
  }
  if (!all.isEmpty()) liquid.head = setup.gravity.cwiseAbs().dot(all.sizes());
  return liquid;
}

double expected_memory(const Case& setup, double particles) {
  const double squared_spacing = square(setup.domain.spacing);
  const double floor = setup.domain.size().x() * setup.domain.size().y() / squared_spacing;
  double covered = setup.domain.terrain ? floor : 0.0;  // by boundary particles
  for (const Body& body : setup.bodies) covered += body.shape->mass_properties().area / squared_spacing;
  return 620.0 * particles + 2.0 * floor + 400.0 * covered;
}

void warn_of_shapes(const Case& setup, std::vector<std::string>& warnings) {
  const double dx = setup.domain.spacing;
  for (std::size_t i = 0; i < setup.initial.size(); ++i) {
    const double radius = 0.5 * bounds_of(setup.initial[i], setup.domain.bounds()).sizes().maxCoeff();
    if (!std::holds_alternative<Drop>(setup.initial[i].shape) || radius >= 6.0 * dx) continue;
    warnings.push_back(
        fmt::format("initial.{} has {:.2g} particles to its radius; a drop needs about 8", i, radius / dx));
  }
  for (const Body& body : setup.bodies) {
    const double radius = body.shape->mass_properties().feature_radius();
    if (radius >= 2.0 * dx) continue;
    warnings.push_back(
        fmt::format("body \"{}\" is too thin for the particles to give its force well; use a spacing under {:.3g} m",
                    body.name, 0.5 * radius));
  }
}

void warn_of_settings(const Case& setup, double stable, std::vector<std::string>& warnings) {
  if (setup.sph.tension == SphSettings::Tension::akinci) {
    warnings.emplace_back("sph.tension: akinci looks like a liquid, but its tension and angles are not the given ones");
  }
  if (setup.time.step && *setup.time.step > 2.0 * stable) {
    warnings.push_back(fmt::format("time.step: may be unstable; an automatic step would start at {:.2g} s", stable));
  }
}

}  // namespace
}  // namespace meniscus::sph

namespace meniscus {

Forecast forecast_sph(const Case& setup) {
  const sph::Survey liquid = sph::rough_survey(setup);
  double speed = liquid.max_speed;
  for (const Body& body : setup.bodies) speed = std::max(speed, body.velocity.norm());
  const double stable = sph::stable_step(setup, speed, liquid.head);
  // A liquid that falls through its own height, or splashes, comes to move faster than it starts.
  const double usual = sph::stable_step(setup, std::sqrt(square(1.5 * speed) + liquid.head), liquid.head);
  Forecast forecast{sph::expected_memory(setup, liquid.volume / cube(setup.domain.spacing)),
                    std::ceil(setup.time.end / setup.time.step.value_or(usual) - 1e-6) + 0.0,
                    {}};
  sph::warn_of_shapes(setup, forecast.warnings);
  sph::warn_of_settings(setup, stable, forecast.warnings);
  return forecast;
}

}  // namespace meniscus
