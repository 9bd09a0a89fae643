#include "audit.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "meniscus/geometry/box_tree.hpp"

namespace meniscus {
namespace {

using Facet = std::array<std::int64_t, 3>;

/// The whole of a surface frame, on every rank.
struct WholeSurface {
  WholeSurface(const MeshFrame& frame, const Communicator& ranks)
      : points(ranks.gather_all(frame.points)),
        facets(ranks.gather_all(frame.triangles)),
        solids(ranks.gather_all(frame.triangle_data.front().values)) {}

  Vec3 area(const Facet& f) const { return 0.5 * (points[f[1]] - points[f[0]]).cross(points[f[2]] - points[f[0]]); }

  std::vector<Vec3> points;
  std::vector<Facet> facets;
  std::vector<double> solids;
};

bool is_closed(const WholeSurface& surface) {
  std::vector<std::array<std::int64_t, 2>> forth;
  std::vector<std::array<std::int64_t, 2>> back;
  for (const Facet& f : surface.facets) {
    for (int i = 0; i < 3; ++i) {
      forth.push_back({f[i], f[(i + 1) % 3]});
      back.push_back({f[(i + 1) % 3], f[i]});
    }
  }
  std::sort(forth.begin(), forth.end());
  std::sort(back.begin(), back.end());
  return forth == back && std::adjacent_find(forth.begin(), forth.end()) == forth.end();
}

/// Where the segment from a to b passes through a facet, with both ends over `graze` from the facet's plane.
std::optional<Vec3> passage(const WholeSurface& surface, const Facet& f, const Vec3& a, const Vec3& b, double graze) {
  const Vec3 normal = surface.area(f).normalized();
  const double from = normal.dot(a - surface.points[f[0]]);
  const double to = normal.dot(b - surface.points[f[0]]);
  if (std::min(from, to) > -graze || std::max(from, to) < graze) return std::nullopt;
  const Vec3 point = a + from / (from - to) * (b - a);
  for (int i = 0; i < 3; ++i) {
    const Vec3& corner = surface.points[f[i]];
    const Vec3 inward = normal.cross(surface.points[f[(i + 1) % 3]] - corner).normalized();
    if (inward.dot(point - corner) < graze) return std::nullopt;
  }
  return point;
}

std::optional<Vec3> find_crossing(const WholeSurface& surface, double graze) {
  if (surface.facets.empty()) return std::nullopt;
  std::vector<Bounds> boxes;
  for (const Facet& f : surface.facets) {
    boxes.push_back(Bounds(surface.points[f[0]]).extend(surface.points[f[1]]).extend(surface.points[f[2]]));
  }
  const BoxTree tree(boxes);
  std::optional<Vec3> found;
  for (std::size_t t = 0; t < boxes.size() && !found; ++t) {
    const Facet& f = surface.facets[t];
    tree.visit_overlapping(boxes[t], [&](int other) {
      const bool film_and_solid = (surface.solids[t] < 0.0) != (surface.solids[other] < 0.0);
      if (film_and_solid && surface.area(f).normalized().dot(surface.area(surface.facets[other]).normalized()) < 0.3)
        return;
      for (int i = 0; i < 3 && !found; ++i) {
        found = passage(surface, surface.facets[other], surface.points[f[i]], surface.points[f[(i + 1) % 3]], graze);
      }
    });
  }
  return found;
}

/// sigma (A_free - cos(theta) A_wet)
double surface_energy(const WholeSurface& surface, const Case& setup) {
  double area = 0.0;
  for (std::size_t t = 0; t < surface.facets.size(); ++t) {
    const SolidId solid = SolidId::from_number(static_cast<int>(surface.solids[t]));
    area += surface.area(surface.facets[t]).norm() *
            (solid == no_solid ? 1.0 : -std::cos(setup.wetting(solid).contact_angle(0.0)));
  }
  return setup.liquid.surface_tension(0.0) * area;
}

}  // namespace

Audit::Audit(const Simulation& simulation, const Communicator& ranks) {
  const Case& setup = simulation.setup();
  const Report& report = simulation.report();
  double reported_surface_energy = 0.0;
  for (const auto& [name, value] : report.diagnostics) {
    if (name == "volume") volume = value;
    if (name == "kinetic_energy") kinetic_energy = value;
    if (name == "potential_energy") energy += value;
    if (name == "surface_area") free_area = value;
    if (name == "rejected_steps") rejected_steps = static_cast<int>(value);
    if (name == "surfactant") soap = value;
    if (name == "bubbles") bubbles = static_cast<int>(value);
    if (name == "surface_energy") reported_surface_energy = value;
    if (name == "gas_energy") energy += value;
    if (name == "work") energy -= value;
    if (name == "pieces") pieces = static_cast<int>(value);
  }
  for (std::size_t b = 0; b < report.bodies.size(); ++b) {
    const BodyReport& body = report.bodies[b];
    const MassProperties& shape = setup.bodies[b].shape->mass_properties();
    const Vec3 spin = body.rotation.conjugate() * body.angular_velocity;
    const double mass = setup.bodies[b].mass;
    kinetic_energy += 0.5 * mass * (body.velocity.squaredNorm() + spin.dot(shape.inertia * spin) / shape.volume);
    energy -= mass * setup.gravity(0.0).dot(body.position);
  }
  const WholeSurface surface(std::get<MeshFrame>(simulation.frames().front().data), ranks);
  energy += kinetic_energy + (setup.surfactant ? reported_surface_energy : surface_energy(surface, setup));
  closed = is_closed(surface);
  crossing = find_crossing(surface, 1e-4 * setup.domain.spacing);
}

}  // namespace meniscus
