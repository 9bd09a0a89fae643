#include "strain.hpp"

#include <algorithm>
#include <cmath>

#include "freedoms.hpp"

namespace meniscus {

Strain::Strain(const Grid& grid, const Coupling& coupling, const Solids& solids, const std::vector<RigidBody>& bodies,
               const Case& setup)
    : grid_(grid),
      volumes_(coupling.volumes),
      bodies_(bodies.size()),
      unit_(std::sqrt(setup.liquid.viscosity * grid.spacing())) {
  starts_.reserve(6 * coupling.nodes.size() + 2 * coupling.patches.size() + 1);
  terms_.reserve(18 * coupling.nodes.size() + 120 * coupling.patches.size() + 1);
  for (const Node& node : coupling.nodes) {
    if (node.part > 0) continue;
    const Index3 cell = grid.cell(node.cell);
    for (int axis = 0; axis < 3; ++axis) {
      if (const Stretch normal = stretch(cell, node.cell, axis); normal.volume > 0.0) {
        add_difference(cell, node.cell, axis, unit_ * std::sqrt(2.0 * normal.volume) * normal.slope);
        end_sample();
      }
      add_shear(cell, node.cell, axis);
    }
  }
  for (const WetPatch& patch : coupling.patches) {
    if (is_plane(setup.domain, patch.solid)) continue;
    const Vec3 normal = solids.nearest(patch.solid, patch.moment / patch.area).normal;
    add_slip(patch, normal, patch.solid >= first_body ? &bodies[patch.solid - first_body] : nullptr);
  }
  for (int normal = 0; normal < 3; ++normal) {
    const bool sticks = !setup.domain.walls.slip || !wall_of(setup.domain, 2 * normal).slip;
    if (sticks) add_slip_on_planes(coupling, setup.domain, normal);
  }
  if (coupling.most_parts == 1) return;
  add_ties(coupling);
  drop_parted_swirls(coupling);
}

// A layer half a cell thick on a wall relaxes at the rate 4 nu / dx^2.
void Strain::add_ties(const Coupling& coupling) {
  int main_link = 0;
  for (const Sided<int>& sided : coupling.sided_links) {
    if (sided.place < coupling.main_links) {
      main_link = sided.place;
    } else {
      ties_.push_back({sided.place, main_link, 4.0 * square(unit_) * coupling.links[sided.place].volume});
    }
  }
}

void Strain::drop_parted_swirls(const Coupling& coupling) {
  CellField<char> parted = grid_.cell_field<char>();
  for (const Sided<Node>& sided : coupling.sided_nodes) parted[sided.place.cell] = 1;
  grid_.fill_halo(parted);
  std::erase_if(swirls_, [&](const Swirl& swirl) {
    return std::ranges::any_of(swirl.corners, [&](const Node& corner) { return parted[corner.cell] != 0; });
  });
}

// A cut face's velocity is that at its liquid's centroid, so the difference is taken over the centroids' distance.
// Each face shares its volume between its two cells, unless only one of them has a sample.
Strain::Stretch Strain::stretch(const Index3& cell, int index, int axis) const {
  const int stride = grid_.stride(axis);
  const int upper = grid_.face(axis, index);
  const int lower = upper - stride;
  const bool lower_is_wall = cell[axis] == 0;
  const bool upper_is_wall = cell[axis] == grid_.cells(axis) - 1;
  if (volumes_.face[lower] == 0.0 || volumes_.face[upper] == 0.0) return {};
  const double below = lower_is_wall ? 0.5 : volumes_.centroid[lower];
  const double above = upper_is_wall ? 0.5 : volumes_.centroid[upper];
  const double lower_share = lower_is_wall || volumes_.face[lower - stride] == 0.0 ? 1.0 : below;
  const double upper_share = upper_is_wall || volumes_.face[upper + stride] == 0.0 ? 1.0 : 1.0 - above;
  return {volumes_.face[lower] * lower_share + volumes_.face[upper] * upper_share,
          1.0 / std::max(1.0 + above - below, 0.1)};
}

void Strain::add_difference(const Index3& cell, int index, int axis, double weight) {
  if (cell[axis] > 0) terms_.push_back({grid_.face(axis, index) - grid_.stride(axis), -weight});
  if (grid_.has_inner_face(cell, axis)) terms_.push_back({grid_.face(axis, index), weight});
}

// du_a/db + du_b/da on the cell's upper edge along `axis`.
void Strain::add_shear(const Index3& cell, int index, int axis) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  if (!grid_.has_inner_face(cell, a) || !grid_.has_inner_face(cell, b)) return;
  const double weight = unit_ * std::sqrt(volumes_.edge[grid_.face(axis, index)]);
  const std::array<Term, 4> shear = {{{grid_.face(a, index), -weight},
                                      {grid_.face(a, index + grid_.stride(b)), weight},
                                      {grid_.face(b, index), -weight},
                                      {grid_.face(b, index + grid_.stride(a)), weight}}};
  const auto is_dry = [&](const Term& term) { return volumes_.face[term.face] == 0.0; };
  if (weight == 0.0 || std::any_of(shear.begin(), shear.end(), is_dry)) return;
  terms_.insert(terms_.end(), shear.begin(), shear.end());
  end_sample();

  const double twist = volumes_.twist[grid_.face(axis, index)];
  if (std::abs(twist) < 1e-9) return;
  const double area = 0.5 * twist * square(grid_.spacing());
  swirls_.push_back(
      {{{{index}, {index + grid_.stride(a)}, {index + grid_.stride(b)}, {index + grid_.stride(a) + grid_.stride(b)}}},
       {{{shear[0].face, -area}, {shear[1].face, area}, {shear[2].face, area}, {shear[3].face, -area}}}});
}

// One component at a `place` in a dual cell: its four faces, each followed along the axis by the normal strain.
void Strain::add_velocity_at(const Index3& dual_cell, const Vec3& place, int axis, double weight) {
  if (!grid_.has_inner_face(dual_cell, axis)) return;
  for (int corner = 0; corner < 8; ++corner) {
    if (corner_bit(corner, axis) == 1) continue;
    double hat = weight;
    for (const int a : {(axis + 1) % 3, (axis + 2) % 3}) hat *= corner_bit(corner, a) == 1 ? place[a] : 1.0 - place[a];
    std::array<Index3, 2> cells;
    cells[0] = cells[1] = grid_.clamped(corner_of(dual_cell, corner));
    ++cells[1][axis];
    const int face = grid_.face(axis, grid_.index(cells[0]));
    if (volumes_.face[face] == 0.0) continue;
    terms_.push_back({face, hat});

    const std::array<Stretch, 2> sides = {stretch(cells[0], grid_.index(cells[0]), axis),
                                          stretch(cells[1], grid_.index(cells[1]), axis)};
    const double shift = hat * (place[axis] - volumes_.centroid[face]);
    for (int s = 0; s < 2; ++s) {
      if (sides[s].volume == 0.0) continue;
      const double share = sides[s].volume / (sides[0].volume + sides[1].volume);
      add_difference(cells[s], grid_.index(cells[s]), axis, shift * share * sides[s].slope);
    }
  }
}

// No slip, as the penalty (20 mu area / dx) |tangential part of (u - u_body)|^2.
void Strain::add_slip(const WetPatch& patch, const Vec3& normal, const RigidBody* body) {
  constexpr double penalty = 20.0;
  const Vec3 centre = patch.moment / patch.area;
  const Vec3 place = grid_.lattice().coordinates(centre) - to_vector(patch.dual_cell);

  const double weight = unit_ * std::sqrt(penalty * patch.area) / grid_.spacing();
  const Vec3 first = normal.unitOrthogonal();
  for (const Vec3& tangent : {first, Vec3(normal.cross(first))}) {
    for (int axis = 0; axis < 3; ++axis) add_velocity_at(patch.dual_cell, place, axis, weight * tangent[axis]);
    if (body != nullptr) {
      body_terms_.push_back({samples(), patch.solid - first_body, body->wrench(-weight * tangent, centre)});
    }
    end_sample();
  }
}

// A side of the tank lies half a cell from the nearest faces, and the shear there is their velocity over that distance.
// A film of depth h that is thinner than those faces has a parabolic profile, and the shear 3 u / h.
void Strain::add_slip_on_planes(const Coupling& coupling, const Domain& domain, int normal) {
  FaceField<> wetted = grid_.face_field();
  for (const WetPatch& patch : coupling.patches) {
    if (patch.solid / 2 != normal || !is_plane(domain, patch.solid)) continue;
    const Vec3 place = grid_.lattice().coordinates(patch.moment / patch.area) - to_vector(patch.dual_cell);
    for (const int axis : {(normal + 1) % 3, (normal + 2) % 3}) {
      const int across = 3 - normal - axis;
      for (int step = 0; step < 2 && grid_.has_inner_face(patch.dual_cell, axis); ++step) {
        const Index3 cell = grid_.clamped(corner_of(patch.dual_cell, step << across));
        const double hat = step == 1 ? place[across] : 1.0 - place[across];
        wetted[grid_.face(axis, grid_.index(cell))] += hat * patch.area / square(grid_.spacing());
      }
    }
  }
  grid_.collect_halo(wetted);
  for (const Link& link : std::span(coupling.links).first(coupling.main_links)) {
    if (wetted[link.face] <= 0.0) continue;
    const double depth = std::clamp(volumes_.face[link.face] / wetted[link.face], 0.05, 1.0);
    terms_.push_back({link.face, unit_ * std::sqrt(wetted[link.face] * (3.0 - depth) / depth)});
    end_sample();
  }
}

double Strain::apply(Motion& x, Motion& force) const {
  grid_.fill_halo(x.faces);
  force.faces.values.assign(x.faces.values.size(), 0.0);
  force.bodies.assign(bodies_, Vec6::Zero());
  double power = 0.0;
  auto body_term = body_terms_.begin();
  for (int sample = 0; sample < samples(); ++sample) {
    double rate = 0.0;
    for (const Term& term : terms(sample)) rate += term.weight * x.faces[term.face];
    if (body_term != body_terms_.end() && body_term->sample == sample) {
      rate += body_term->weights.dot(x.bodies[body_term->body]);
      force.bodies[body_term->body] += rate * body_term->weights;
      ++body_term;
    }
    for (const Term& term : terms(sample)) force.faces[term.face] += rate * term.weight;
    power += rate * rate;
  }
  grid_.collect_halo(force.faces);
  sum_wrenches(grid_.ranks(), force.bodies);
  return grid_.ranks().sum(power);
}

Motion Strain::diagonal() const {
  Motion diagonal{grid_.face_field(), std::vector<Vec6>(bodies_, Vec6::Zero())};
  for (const Term& term : terms_) diagonal.faces[term.face] += square(term.weight);
  for (const BodyTerm& term : body_terms_) diagonal.bodies[term.body] += term.weights.cwiseAbs2();
  grid_.collect_halo(diagonal.faces);
  sum_wrenches(grid_.ranks(), diagonal.bodies);
  return diagonal;
}

}  // namespace meniscus
