#include "meniscus/surface/bubbles.hpp"

#include <algorithm>

#include "meniscus/surface/components.hpp"

namespace meniscus {
namespace {

bool is_off_the_tank(const Triangle& triangle) { return !triangle.solid.is_side(); }

/// Sums over a connected part of the surface that does not lie on the tank.
struct Sheet {
  double cone = 0.0;  ///< the volume under it, from the tank's centre
  Vec3 area = Vec3::Zero();
  double outflow = 0.0;   ///< of the liquid through it, at the mean velocity
  double dry_area = 0.0;  ///< the gain of volume when its dry vertices move by a unit along their normals
  double gas = 0.0;       ///< positive if it holds any
  std::array<double, SolidId::sides> touches = {};  ///< positive for the tank's sides on which it ends

  /// Its cone from the corner of the tank at which it lies is the liquid's volume behind it, or minus the air's.
  bool traps_air(const Vec3& half_tank) const {
    Vec3 corner = Vec3::Zero();
    for (int axis = 0; axis < 3; ++axis) {
      const bool at_lower = touches[SolidId::lower_side(axis).number()] > 0.0;
      if (at_lower && touches[SolidId::upper_side(axis).number()] > 0.0) return false;
      corner[axis] = at_lower ? -half_tank[axis] : half_tank[axis];
    }
    return gas == 0.0 && dry_area > 0.0 && cone < area.dot(corner) / 3.0;
  }
};

}  // namespace

bool hold_back_bubbles(Surface& surface, double dt, const std::function<bool(const Vertex&)>& holds_gas) {
  const Mesh& mesh = surface.mesh();
  const Components components = find_components(surface, is_off_the_tank);
  const std::vector<Contact>& contacts = surface.contacts();
  const Vec3 apex = tank_centre(surface);
  std::vector<Vec3> areas(mesh.vertices.size(), Vec3::Zero());
  for (const Triangle& triangle : mesh.triangles) {
    if (!is_off_the_tank(triangle)) continue;
    for (const int v : triangle.corners) areas[v] += area_vector(mesh.positions(triangle)) / 3.0;
  }
  std::vector<Sheet> sheets(components.count);
  for (const int v : surface.owned_vertices()) {
    if (components.of_vertex[v] == Components::none) continue;
    Sheet& sheet = sheets[components.of_vertex[v]];
    sheet.cone += areas[v].dot(mesh.vertices[v].position - apex) / 3.0;
    sheet.area += areas[v];
    sheet.outflow += areas[v].dot(mesh.vertices[v].mean_velocity);
    if (contacts[v].is_dry()) sheet.dry_area += areas[v].norm();
    if (holds_gas(mesh.vertices[v])) sheet.gas = 1.0;
    for (const SolidId solid : contacts[v].solids) {
      if (solid.is_side()) sheet.touches[solid.number()] = 1.0;
    }
  }
  if (sheets.empty()) return false;
  surface.ranks().sum_each({&sheets.front().cone, sheets.size() * (sizeof(Sheet) / sizeof(double))});

  const Vec3 half_tank = apex - surface.partition().lattice().origin;
  const auto traps_air = [&](const Sheet& sheet) { return sheet.traps_air(half_tank); };
  if (std::ranges::none_of(sheets, traps_air)) return false;
  surface.change_vertices([&](int v, Vertex& vertex) {
    if (!contacts[v].is_dry()) return;
    const Sheet& sheet = sheets[components.of_vertex[v]];
    if (!traps_air(sheet) || sheet.outflow >= 0.0) return;
    const Vec3 change = std::min(-sheet.outflow / sheet.dry_area, vertex.edge_length / dt) * areas[v].normalized();
    vertex.position = (vertex.position + dt * change).cwiseMax(apex - half_tank).cwiseMin(apex + half_tank);
    vertex.mean_velocity += change;
    vertex.velocity += change;
  });
  return true;
}

}  // namespace meniscus
