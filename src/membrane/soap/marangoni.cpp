#include "membrane/soap/marangoni.hpp"

#include <algorithm>

#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {
namespace {

/// The part of a velocity with which a vertex may follow the liquid, beside its own speed.
Vec3 free_part(const Vec3& velocity, const Freedom& freedom, const Case& setup) {
  const Vec3 along_surface = tangential(velocity, freedom.direction);
  if (freedom.contact.is_dry()) return along_surface;
  return slides_along_line(freedom.contact, setup) ? tangential(along_surface, freedom.solid_normal) : Vec3::Zero();
}

}  // namespace

MarangoniCoupling::MarangoniCoupling(const Equations& equations, const Strain* strain)
    : equations_(equations), grid_(equations.step.grid), resistances_(grid_.face_field()) {
  const FaceField<> friction = strain != nullptr ? strain->diagonal().faces : grid_.face_field();
  for (const Link& link : std::span(equations.coupling.links).first(equations.coupling.main_links)) {
    const double whole = grid_.metric().section(grid_.cell(link.lower.cell), link.axis) * link.length;
    resistances_[link.face] = (equations.mass(link) + equations.step.weights.tau * friction[link.face]) /
                              (equations.step.setup.liquid.density * whole);
  }
  grid_.fill_halo(resistances_);
}

// The weights are trilinear, but spare a sliver that neither its mass nor viscosity would hold back.
ShortList<Strain::Term, 8> MarangoniCoupling::faces_under(int v, int axis) const {
  constexpr double most_weight = 2.0;  // for a face's resistance
  constexpr double least_total = 0.1;
  const Vec3 place = grid_.metric().coordinates(equations_.kinematics.mesh().vertices[v].position);
  ShortList<Strain::Term, 8> terms;
  double total = 0.0;
  for_each_corner(place - 0.5 * Vec3::Unit(axis), [&](const Index3& corner, double weight) {
    const Index3 cell = grid_.clamped(corner);
    const int face = grid_.face(axis, grid_.index(cell));
    const bool on_side = corner[axis] < 0 || !grid_.has_inner_face(cell, axis);  // where the velocity is zero
    weight = std::min(
        weight, most_weight * (on_side ? equations_.coupling.volumes.cell[grid_.index(cell)] : resistances_[face]));
    total += weight;
    if (!on_side && weight > 0.0) terms.push_back({face, weight});
  });
  ShortList<Strain::Term, 8> shares;
  for (const auto& [face, weight] : terms) {
    if (total >= least_total) shares.push_back({face, weight / total});
  }
  return shares;
}

std::vector<double> MarangoniCoupling::forces() const {
  const std::vector<Vec3>& stresses = equations_.forces.conservative().marangoni;
  FaceField<> forces = grid_.face_field();
  for (const int v : equations_.kinematics.owned_vertices()) {
    for (int axis = 0; axis < 3 && !stresses[v].isZero(0.0); ++axis) {
      for (const auto& [face, weight] : faces_under(v, axis)) forces[face] += weight * stresses[v][axis];
    }
  }
  grid_.collect_halo(forces);
  std::vector<double> by_link(equations_.coupling.links.size(), 0.0);
  for (int l = 0; l < equations_.coupling.main_links; ++l) by_link[l] = forces[equations_.coupling.links[l].face];
  return by_link;
}

std::vector<Vec3> MarangoniCoupling::drifts(const Answer& answer) const {
  constexpr double longest = 0.5;  // edges
  const Kinematics& kinematics = equations_.kinematics;
  FaceField<> faces = grid_.face_field();
  for (int l = 0; l < equations_.coupling.main_links; ++l)
    faces[equations_.coupling.links[l].face] = answer.velocities[l];
  grid_.fill_halo(faces);
  std::vector<Vec3> drifts(kinematics.freedoms.size(), Vec3::Zero());
  for (const int v : kinematics.owned_vertices()) {
    if (!kinematics.freedoms[v].contact.free) continue;
    Vec3 lag = Vec3::Zero();
    for (int axis = 0; axis < 3; ++axis) {
      const ShortList<Strain::Term, 8> terms = faces_under(v, axis);
      for (const auto& [face, weight] : terms) lag[axis] += weight * faces[face];
      if (!terms.empty()) lag[axis] -= equations_.inertias[v].expected[axis] + answer.changes[v][axis];
    }
    const Vec3 drift = free_part(lag, kinematics.freedoms[v], equations_.step.setup);
    const double edge = kinematics.mesh().vertices[v].edge_length;
    drifts[v] = std::min(1.0, longest * edge / (equations_.step.weights.tau * drift.norm())) * drift;
  }
  return drifts;
}

}  // namespace meniscus::membrane
