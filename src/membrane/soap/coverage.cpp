#include "membrane/soap/coverage.hpp"

#include <algorithm>
#include <cmath>

#include "membrane/droplets/droplets.hpp"
#include "membrane/soap/diffusion.hpp"
#include "membrane/step/step_control.hpp"

namespace meniscus::membrane {
namespace {

double soap_of_droplets(const Scene& scene) {
  double soap = 0.0;
  for (const Droplet& droplet : scene.droplets) soap += droplet.soap;
  return soap;
}

/// Sets the `coverage`, scaled to the `total`. A surface that has none shares that evenly.
void cover(Scene& scene, std::vector<double> coverage, double total) {
  const std::vector<double> areas = lumped_areas(scene.surface.mesh());
  std::array<double, 3> sums = {0.0, 0.0, soap_of_droplets(scene)};
  auto& [held, area, flying] = sums;
  for (const int v : scene.surface.owned_vertices()) {
    coverage[v] = areas[v] > 0.0 ? std::max(coverage[v], 0.0) : 0.0;
    held += areas[v] * coverage[v];
    area += areas[v];
  }
  scene.surface.ranks().sum_each(sums);
  const double owed = std::max(total - flying, 0.0);
  const double factor = held > 0.0 ? owed / held : 0.0;
  const double even = held > 0.0 || area == 0.0 ? 0.0 : owed / area;
  scene.surface.change_vertices(
      [&](int v, Vertex& vertex) { vertex.coverage = areas[v] > 0.0 ? factor * coverage[v] + even : 0.0; });
  fill_triangles(scene.surface);
}

std::vector<double> coverage_of(const Mesh& mesh) {
  std::vector<double> coverage;
  coverage.reserve(mesh.vertices.size());
  for (const Vertex& vertex : mesh.vertices) coverage.push_back(vertex.coverage);
  return coverage;
}

/// A ball in which the coverage is raised to some value. Its rim is most of an edge wide, so that the soap that it
/// gives does not depend on where the vertices lie.
struct Ball {
  Vec3 centre;
  double radius;
  double coverage;

  double least_at(const Vec3& point, double edge) const {
    constexpr double rim = 0.75;  // edges
    return coverage * std::clamp(0.5 + (radius - (point - centre).norm()) / (rim * edge), 0.0, 1.0);
  }
};

/// The bodies' releases at the time `to`, and the patches that fall due after `from`.
std::vector<Ball> balls_between(const Scene& scene, const Case& setup, double from, double to) {
  const double instant = 1e-3 * wave_step(setup);
  std::vector<Ball> balls;
  for (const auto& [dab, time] : setup.surfactant->patches) {
    if (from + instant < time && time <= to + instant) balls.push_back({dab.center, dab.radius, dab.coverage(to)});
  }
  for (std::size_t b = 0; b < scene.bodies.size(); ++b) {
    const Body& given = setup.bodies[b];
    if (!given.releases) continue;
    const Vec3 centre = scene.bodies[b].to_tank(given.rotation.conjugate() * (given.releases->center - given.position));
    balls.push_back({centre, given.releases->radius, given.releases->coverage(to)});
  }
  return balls;
}

/// Makes each coverage change(coverage), and then dabs the balls on.
template <class Change>
void dab(Scene& scene, const std::vector<Ball>& balls, Change change) {
  const auto changed = [&](double coverage, const Vec3& point, double edge) {
    coverage = change(coverage);
    for (const Ball& ball : balls) coverage = std::max(coverage, ball.least_at(point, edge));
    return coverage;
  };
  const std::vector<Contact>& contacts = scene.surface.contacts();
  scene.surface.change_vertices([&](int v, Vertex& vertex) {
    if (contacts[v].free) vertex.coverage = changed(vertex.coverage, vertex.position, vertex.edge_length);
  });
  fill_triangles(scene.surface);
  for (Droplet& droplet : scene.droplets) {
    droplet.soap = area_of(droplet) * changed(droplet.soap / area_of(droplet), droplet.position, outer_radius(droplet));
  }
}

}  // namespace

double total_soap(const Scene& scene) {
  double soap = soap_of_droplets(scene);
  for (const int t : scene.surface.owned_triangles()) soap += scene.surface.mesh().triangles[t].soap;
  return scene.surface.ranks().sum(soap);
}

void fill_triangles(Surface& surface) {
  const Mesh& mesh = surface.mesh();
  surface.change_triangles([&](Triangle& triangle) {
    triangle.soap = triangle.is_free()
                        ? area_vector(mesh.positions(triangle)).norm() * mesh.mean(triangle, &Vertex::coverage)
                        : 0.0;
  });
}

// Only what a triangle holds beyond its corners' coverage is averaged, so where nothing has stretched nothing is
// blurred. A front would overshoot, so the corners also come closer to their mean, by twice the triangle's strain.
void gather_soap(Scene& scene, double total) {
  const Mesh& mesh = scene.surface.mesh();
  const std::vector<double> areas = lumped_areas(mesh);
  std::vector<double> coverage = coverage_of(mesh);
  for (const Triangle& triangle : mesh.triangles) {
    if (!triangle.is_free()) continue;
    const double area = area_vector(mesh.positions(triangle)).norm();
    const double mean = mesh.mean(triangle, &Vertex::coverage);
    const double surplus = triangle.soap - area * mean;
    const double evened = mean > 0.0 ? std::min(2.0 * std::abs(surplus) / mean, area) : 0.0;
    for (const int v : triangle.corners) {
      coverage[v] += (surplus + evened * (mean - mesh.vertices[v].coverage)) / (3.0 * areas[v]);
    }
  }
  cover(scene, std::move(coverage), total);
}

void add_coverage(Surface& surface, std::vector<double> gains) {
  surface.share(gains);
  surface.change_vertices([&](int v, Vertex& vertex) { vertex.coverage += gains[v]; });
  surface.change_triangles([&](Triangle& triangle) {
    if (!triangle.is_free()) return;
    const double third = area_vector(surface.mesh().positions(triangle)).norm() / 3.0;
    for (const int v : triangle.corners) triangle.soap += third * gains[v];
  });
}

void apply_first_soap(Scene& scene, const Case& setup) {
  dab(scene, balls_between(scene, setup, -HUGE_VAL, 0.0), [&](double) { return setup.surfactant->coverage; });
}

void finish_soap(Scene& scene, const Case& setup, double total, double time, double dt, Account& account) {
  const Surfactant& soap = *setup.surfactant;
  gather_soap(scene, total);
  account.book(Correction::remeshing, scene);
  if (soap.diffusivity > 0.0) {
    const auto reach = [&](const Triangle&) { return soap.diffusivity * dt; };
    cover(scene, diffused(scene.surface, coverage_of(scene.surface.mesh()), reach), total);
    account.mixing_loss -= account.note(scene);
  }
  const std::vector<Ball> balls = balls_between(scene, setup, time, time + dt);
  if (soap.decay == 0.0 && balls.empty()) return;
  const double left = std::exp(-soap.decay * dt);
  dab(scene, balls, [&](double coverage) { return left * coverage; });
  account.dosing_work += account.note(scene);
}

}  // namespace meniscus::membrane
