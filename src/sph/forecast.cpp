#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "meniscus/model/initial_liquid.hpp"
#include "meniscus/sph/sph.hpp"
#include "step_control.hpp"

namespace meniscus::sph {
namespace {

/// The initial liquid, from a fixed number of samples of each shape, and all that the nozzles add to it.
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
  double fed = 0.0;
  for (const Nozzle& nozzle : setup.nozzles) {
    fed += std::max(nozzle.value.integral(0.0, setup.time.end), 0.0);
    all.extend(nozzle.center).extend(Vec3(nozzle.center.x(), nozzle.center.y(), setup.domain.origin.z()));
  }
  liquid.volume = std::min(liquid.volume + fed, setup.domain.bounds().volume());
  if (!all.isEmpty()) liquid.head = setup.gravity.bounds().dot(all.sizes());
  return liquid;
}

// In bytes. A device gives every particle room for the pairs of the most crowded, and sorts into a second array.
constexpr double for_a_particle = 640.0;
constexpr double for_a_particle_on_a_device = 1200.0;
constexpr double for_a_particle_beside_a_gpu = 200.0;  // on its way into a frame

double expected_memory(const Case& setup, const Survey& liquid, double for_each) {
  constexpr double for_a_table_of_distances = 2000.0;  // on a spacing^2 of a body, which a device needs
  const bool has_tables = setup.sph.device != SphSettings::Device::cpu;
  const double squared_spacing = square(setup.domain.spacing);
  const double floor = setup.domain.size().x() * setup.domain.size().y() / squared_spacing;
  double on_bodies = 0.0;
  for (const Body& body : setup.bodies) on_bodies += body.shape->mass_properties().area / squared_spacing;
  const double covered = on_bodies + (setup.domain.terrain ? floor : 0.0);  // by boundary particles
  return for_each * liquid.volume / cube(setup.domain.spacing) + 2.0 * floor + 500.0 * covered +
         (has_tables ? for_a_table_of_distances * on_bodies : 0.0);
}

/// The distance from a box to the side of the tank that it falls towards.
double room_below(const Bounds& box, const Case& setup) {
  const Bounds tank = setup.domain.bounds();
  const Vec3 down = setup.gravity(0.0).normalized();
  return down.cwiseMax(0.0).dot((tank.max() - box.max()).cwiseMax(0.0)) -
         down.cwiseMin(0.0).dot((box.min() - tank.min()).cwiseMax(0.0));
}

/// How far the fastest thing goes in the run, beyond what the liquid's own height gives it. What is thrown or dropped
/// splashes, and has spent its speed after crossing the tank a few times. What is driven keeps it, and so may a spin.
double longest_travel(const Case& setup) {
  const double end = setup.time.end;
  const double g = setup.gravity(0.0).norm();
  const auto thrown = [&](double speed, double acceleration, double room) {
    const double gained = std::min(0.5 * acceleration * end, std::sqrt(0.5 * acceleration * room));
    return std::min(std::hypot(1.5 * speed, gained) * end, 4.0 * setup.domain.size().norm());
  };
  double travel = 0.0;
  for (const InitialLiquid& liquid : setup.initial) {
    travel = std::max(travel,
                      thrown(liquid.velocity.norm(), g, room_below(bounds_of(liquid, setup.domain.bounds()), setup)));
  }
  for (const Body& body : setup.bodies) {
    const double radius = 0.5 * body.shape->bounds().diagonal().norm();
    Vec3 driven = Vec3::Zero();
    Vec3 pushed = Vec3::Zero();
    for (int axis = 0; axis < 3; ++axis) {
      driven[axis] = body.locked.at(axis) ? body.velocity(0.0)[axis] : 0.0;
      pushed[axis] =
          body.locked.at(axis) ? 0.0 : setup.gravity(0.0)[axis] + body.force[axis].mean(0.0, end) / body.mass;
    }
    const double free =
        thrown((body.velocity(0.0) - driven).norm(), pushed.norm(), room_below(Bounds(body.position), setup));
    travel = std::max(travel, free + (driven.norm() + radius * body.angular_velocity.bound()) * end);
  }
  return travel;
}

void warn_of_shapes(const Case& setup, std::vector<std::string>& warnings) {
  const double dx = setup.domain.spacing;
  for (std::size_t i = 0; i < setup.initial.size(); ++i) {
    const double radius = 0.5 * bounds_of(setup.initial[i], setup.domain.bounds()).sizes().maxCoeff();
    if (!std::holds_alternative<Drop>(setup.initial[i].shape) || radius >= 6.0 * dx) continue;
    warnings.push_back(
        fmt::format("initial.{} has {:.2g} particles to its radius; a drop needs about 8", i, radius / dx));
  }
  for (std::size_t n = 0; n < setup.nozzles.size(); ++n) {
    const double radius = setup.nozzles[n].radius / dx;
    if (radius >= 2.0) continue;
    warnings.push_back(fmt::format("nozzles.{} has {:.2g} particles to its radius; a jet needs about 4", n, radius));
  }
  for (const Body& body : setup.bodies) {
    const double radius = body.shape->mass_properties().feature_radius();
    if (radius >= 2.0 * dx) continue;
    warnings.push_back(
        fmt::format("body \"{}\" is too thin for the particles to give its drag well; use a spacing under {:.3g} m",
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

double device_memory_for_sph(const Case& setup) {
  return sph::expected_memory(setup, sph::rough_survey(setup), sph::for_a_particle_on_a_device);
}

Forecast forecast_sph(const Case& setup) {
  const sph::Survey liquid = sph::rough_survey(setup);
  double speed = liquid.max_speed;
  for (const Body& body : setup.bodies) speed = std::max(speed, body.velocity.bound());
  const double stable = sph::stable_step(setup, speed, liquid.head);
  const double mean_speed = setup.time.end > 0.0 ? sph::longest_travel(setup) / setup.time.end : 0.0;
  const double usual = sph::stable_step(setup, std::sqrt(square(mean_speed) + liquid.head), liquid.head);
  const std::array by_device = {sph::for_a_particle, sph::for_a_particle_beside_a_gpu, sph::for_a_particle_on_a_device};
  Forecast forecast{sph::expected_memory(setup, liquid, by_device.at(static_cast<std::size_t>(setup.sph.device))),
                    std::ceil(setup.time.end / setup.time.step.value_or(usual) - 1e-6) + 0.0,
                    {}};
  sph::warn_of_shapes(setup, forecast.warnings);
  sph::warn_of_settings(setup, stable, forecast.warnings);
  return forecast;
}

}  // namespace meniscus
