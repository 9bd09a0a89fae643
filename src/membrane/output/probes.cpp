#include <algorithm>
#include <cmath>

#include "membrane/air/plumb_lines.hpp"
#include "membrane/energy/energy.hpp"
#include "membrane/output/results.hpp"
#include "meniscus/geometry/terrain.hpp"
#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {
namespace {

/// For a point on a body's face or on the ground, a place just off it and its normal. Otherwise the point, and zero.
std::pair<Vec3, Vec3> off_solids(const Vec3& point, const Scene& scene, const Case& setup) {
  const double cell = setup.domain.resolution(point);
  const double rounding = 0.01 * cell;  // of a position that is meant to be on the face
  const Solids solids(setup, scene.bodies);
  Nearest face = solids.nearest(tank_floor, point);
  if (!setup.domain.terrain) face.distance = HUGE_VAL;
  solids.visit_bodies(point, cell, [&](int b) {
    const Nearest nearest = solids.nearest(SolidId::of_body(b), point);
    if (nearest.distance < face.distance) face = nearest;
  });
  if (face.distance < -rounding || face.distance > cell) return {point, Vec3::Zero()};
  // The chords of a concave face stand off from it.
  const double clearance = rounding + std::max(-face.curvature.trace(), 0.0) * square(cell) / 4.0;
  return {point + std::max(std::min(clearance, 0.5 * cell) - face.distance, 0.0) * face.normal, face.normal};
}

/// Trilinear. Where a thin wall parts a cell, it takes the part that lies towards `side`.
double pressure_at(const Vec3& point, const Vec3& side, const State& state) {
  double pressure = 0.0;
  for_each_corner(state.grid.metric().coordinates(point), [&](const Index3& corner, double weight) {
    const Index3 cell = state.grid.clamped(corner);
    const std::optional<OneSidedValue> part = state.flow.one_sided.find(cell, OneSidedValue::pressure, side);
    pressure += weight * (part ? part->latest : state.flow.pressure[state.grid.index(cell)]);
  });
  return pressure;
}

/// Above the ambient: that of the nearest free surface straight above a point in the air, or below it, in plain sight.
double air_pressure_at(const Vec3& point, const State& state, const Case& setup) {
  const Scene& scene = state.scene;
  const Mesh& mesh = scene.surface.mesh();
  const Solids solids(setup, scene.bodies);
  double nearest = HUGE_VAL;
  double pressure = 0.0;
  for (const Triangle& triangle : mesh.triangles) {
    const std::optional<Piercing> piercing = pierce(mesh.positions(triangle), point);
    if (!piercing || !triangle.is_free()) continue;
    const double distance = piercing->sign * (point.z() - piercing->z);
    if (distance < 0.0 || distance > nearest ||
        meets_body(solids, setup.domain, point, {point.x(), point.y(), piercing->z}))
      continue;
    nearest = distance;
    pressure = scene.air.pressure_at(mesh.vertices[triangle.corners[0]], setup.air.pressure(state.time));
  }
  return pressure;
}

/// On the rank that holds the probe's column; the others get 0.
double read_at_point(const Probe& probe, const State& state, const Case& setup) {
  // A probe may lie on a wall, and at a round number that the mesh's edges share. A tiny, uneven shift avoids both.
  const Vec3 shift = 1e-8 * setup.domain.spacing * Vec3(1.0, std::numbers::sqrt2, 1.0);
  const Bounds tank = setup.domain.bounds();
  const Vec3 point = probe.position.cwiseMax(tank.min()).cwiseMin(tank.max() - 2.0 * shift) + shift;
  if (state.grid.partition().owner(point) != state.grid.ranks().rank()) return 0.0;
  if (probe.kind == Probe::Kind::height) {
    const Sounding sounding = sound(state.scene.surface.mesh(), point);
    const Terrain* ground = setup.domain.terrain.get();
    if (std::isfinite(sounding.top)) return std::max(sounding.top, tank.min().z());
    return ground != nullptr ? ground->height(probe.position.x(), probe.position.y()) : tank.min().z();
  }
  const auto [place, side] = off_solids(point, state.scene, setup);
  if (sound(state.scene.surface.mesh(), place).winding <= 0) {
    return probe.kind == Probe::Kind::pressure && !state.scene.air.empty() ? air_pressure_at(place, state, setup) : 0.0;
  }
  if (probe.kind == Probe::Kind::pressure) {
    return pressure_at(point, side, state) + hydrostatic_pressure(setup, setup.gravity(state.time), probe.position);
  }
  const int axis = probe.kind == Probe::Kind::velocity_x ? 0 : probe.kind == Probe::Kind::velocity_y ? 1 : 2;
  return Stencil<2>(state.grid, state.grid.metric().coordinates(point), axis)(state.flow.velocity);
}

/// The share of a triangle's area that lies under a level, from its corners' heights in rising order.
double share_under(double level, const Vec3& h) {
  if (level <= h[0]) return 0.0;
  if (level >= h[2]) return 1.0;
  return level < h[1] ? square(level - h[0]) / ((h[1] - h[0]) * (h[2] - h[0]))
                      : 1.0 - square(h[2] - level) / ((h[2] - h[1]) * (h[2] - h[0]));
}

// A section closes the part of the surface that lies under it, so its area is that part's shadow. Collective.
std::vector<double> find_sections(const Surface& surface, int axis, const std::vector<double>& levels) {
  std::vector<double> areas(levels.size(), 0.0);
  double under_all = 0.0;
  for (const int t : surface.owned_triangles()) {
    const Corners x = surface.mesh().positions(surface.mesh().triangles[t]);
    Vec3 heights(x[0][axis], x[1][axis], x[2][axis]);
    if (heights.minCoeff() >= levels.back()) continue;
    const double shadow = -area_vector(x)[axis];
    if (heights.maxCoeff() < levels.front()) {
      under_all += shadow;
      continue;
    }
    std::ranges::sort(heights);
    for (std::size_t l = 0; l < levels.size(); ++l) areas[l] += shadow * share_under(levels[l], heights);
  }
  for (double& area : areas) area += under_all;
  surface.ranks().sum_each(areas);
  return areas;
}

/// The least section in a range, which may be one plane. Each round searches about the least of the last. Collective.
double find_neck(const Surface& surface, const Domain& domain, int axis, double from, double to) {
  constexpr int rounds = 3;
  const int intervals = from < to ? 32 : 0;
  const double inset = 1e-9 * domain.spacing;  // a plane on a side of the tank counts as inside
  const Bounds tank = domain.bounds();
  for (int round = 1;; ++round) {
    std::vector<double> levels;
    for (int l = 0; l <= intervals; ++l) {
      const double level = std::lerp(from, to, l / std::max(1.0 * intervals, 1.0));
      levels.push_back(std::clamp(level, tank.min()[axis] + inset, tank.max()[axis] - inset));
    }
    const std::vector<double> areas = find_sections(surface, axis, levels);
    const int least = static_cast<int>(std::ranges::min_element(areas) - areas.begin());
    if (round == rounds || intervals == 0) return areas[least] > inset * domain.spacing ? areas[least] : 0.0;
    from = levels[std::max(least - 1, 0)];
    to = levels[std::min(least + 1, intervals)];
  }
}

}  // namespace

std::vector<double> read_probes(const State& state, const Case& setup) {
  const Communicator& ranks = state.grid.ranks();
  std::vector<double> values;
  for (const Probe& probe : setup.probes) {
    if (probe.kind != Probe::Kind::section && probe.kind != Probe::Kind::neck) {
      values.push_back(read_at_point(probe, state, setup));
      continue;
    }
    const double from = probe.position[probe.axis];
    const double to = probe.kind == Probe::Kind::neck ? probe.end[probe.axis] : from;
    const double area = find_neck(state.scene.surface, setup.domain, probe.axis, from, to);
    values.push_back(ranks.is_root() ? area : 0.0);
  }
  ranks.sum_each(values);
  return values;
}

}  // namespace meniscus::membrane
