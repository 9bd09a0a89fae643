#include "membrane/soap/marangoni.hpp"

#include <algorithm>

#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {
namespace {

/// Calls visit(face, weight) for the faces along an axis around a point. Returns whether any of them holds liquid.
/// The weights are trilinear, but spare a sliver that neither its mass nor viscosity would hold back. One that reaches
/// a share s of a cell past the last centre has the weight s and the volume s^2 / 2.
template <class Visit>
bool for_each_face_under(const Equations& equations, const Vec3& point, int axis, Visit visit) {
  constexpr double lightest = 6.0;  // the most by which a face may answer a stress more than a whole cell would
  constexpr double least_total = 0.05;
  const Grid& grid = equations.step.grid;
  const CutVolumes& volumes = equations.coupling.volumes;
  const Liquid& liquid = equations.step.setup.liquid;
  const double viscous = equations.step.weights.tau * liquid.viscosity / (liquid.density * square(grid.metric().resolution(point)));
  ShortList<Strain::Term, 8> terms;
  double total = 0.0;
  for_each_corner(grid.metric().coordinates(point) - 0.5 * Vec3::Unit(axis), [&](const Index3& corner, double weight) {
    const Index3 cell = grid.clamped(corner);
    const int face = grid.face(axis, grid.index(cell));
    const bool on_side = corner[axis] < 0 || !grid.has_inner_face(cell, axis);  // where the velocity is zero
    const double volume = on_side ? volumes.cell[grid.index(cell)] : volumes.face[face];
    weight *= volume > 0.0 ? std::min(lightest * (std::sqrt(0.5 * volume) + viscous), 1.0) : 0.0;
    total += weight;
    if (!on_side && weight > 0.0) terms.push_back({face, weight});
  });
  if (total < least_total) return false;
  for (const Strain::Term& term : terms) visit(term.face, term.weight / total);
  return true;
}

/// The part of a velocity with which a vertex may follow the liquid, beside its own speed.
Vec3 free_part(const Vec3& velocity, const Freedom& freedom, const Case& setup) {
  const Vec3 along_surface = tangential(velocity, freedom.direction);
  if (freedom.contact.is_dry()) return along_surface;
  const SolidId solid = freedom.contact.solids[0];
  const bool slides =
      freedom.contact.solids.size() == 1 && setup.domain.is_plane(solid) && !holds_liquid(setup.wetting(solid));
  return slides ? tangential(along_surface, solid.inward()) : Vec3::Zero();
}

}  // namespace

void apply_marangoni_stress(const Equations& equations, std::vector<double>& velocities) {
  const Grid& grid = equations.step.grid;
  const std::vector<Vec3>& stresses = equations.forces.conservative().marangoni;
  FaceField<> forces = grid.face_field();
  for (const int v : equations.kinematics.owned_vertices()) {
    for (int axis = 0; axis < 3 && !stresses[v].isZero(0.0); ++axis) {
      for_each_face_under(equations, equations.kinematics.mesh().vertices[v].position, axis,
                          [&](int face, double weight) { forces[face] += weight * stresses[v][axis]; });
    }
  }
  grid.collect_halo(forces);
  const std::vector<Link>& links = equations.coupling.links;
  for (std::size_t l = 0; l < links.size(); ++l) {  // those that share a face share its acceleration
    const double section = grid.metric().section(grid.cell(links[l].lower.cell), links[l].axis);
    const double volume = equations.coupling.volumes.face[links[l].face] * section * links[l].length;
    if (forces[links[l].face] != 0.0)
      velocities[l] +=
          equations.step.weights.tau * forces[links[l].face] / (equations.step.setup.liquid.density * volume);
  }
}

std::vector<Vec3> find_drifts(const Equations& equations, const Answer& answer) {
  constexpr double longest = 0.5;  // edges
  const Kinematics& kinematics = equations.kinematics;
  FaceField<> faces = equations.step.grid.face_field();
  for (int l = 0; l < equations.coupling.main_links; ++l)
    faces[equations.coupling.links[l].face] = answer.velocities[l];
  equations.step.grid.fill_halo(faces);
  std::vector<Vec3> drifts(kinematics.freedoms.size(), Vec3::Zero());
  for (const int v : kinematics.owned_vertices()) {
    if (!kinematics.freedoms[v].contact.free) continue;
    const Vertex& vertex = kinematics.mesh().vertices[v];
    const Vec3 solved = equations.inertias[v].expected + answer.changes[v];
    Vec3 liquid = Vec3::Zero();
    for (int axis = 0; axis < 3; ++axis) {
      const auto add = [&](int face, double weight) { liquid[axis] += weight * faces[face]; };
      if (!for_each_face_under(equations, vertex.position, axis, add)) liquid[axis] = solved[axis];
    }
    const Vec3 drift = free_part(liquid - solved, kinematics.freedoms[v], equations.step.setup);
    drifts[v] = std::min(1.0, longest * vertex.edge_length / (equations.step.weights.tau * drift.norm())) * drift;
  }
  return drifts;
}

}  // namespace meniscus::membrane
