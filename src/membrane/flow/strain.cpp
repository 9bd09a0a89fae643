#include "membrane/flow/strain.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "membrane/system/freedoms.hpp"
#include "meniscus/grid/interpolation.hpp"

namespace meniscus::membrane {

Strain::Strain(const Grid& grid, const Coupling& coupling, CutMoments moments, const std::vector<RigidBody>& bodies,
               const Case& setup)
    : grid_(grid),
      metric_(grid.metric()),
      volumes_(coupling.volumes),
      moments_(std::move(moments)),
      bodies_(bodies.size()),
      viscosity_(setup.liquid.viscosity),
      ports_(find_ports(setup, bodies)) {
  for (const SolidId side : tank_sides) rides_on_air_[side.number()] = repels(setup.wetting(side));
  stacks_.reserve(coupling.nodes.size() / 3);
  swirls_.reserve(8 * coupling.fluxes.vertices());
  CellFinder cell_at(grid);
  for (const Node& node : coupling.nodes) {
    if (node.part == 0) add_cell(cell_at(node.cell), node.cell);
  }
  slips_.reserve(2 * coupling.patches.size());
  terms_.reserve(72 * coupling.patches.size());
  const Solids solids(setup, bodies);
  for (const WetPatch& patch : coupling.patches) {
    if (setup.domain.is_plane(patch.solid)) continue;
    const Vec3 normal = solids.nearest(patch.solid, patch.moment / patch.area).normal;
    add_slip(patch, normal, setup.wetting(patch.solid).slip_length,
             patch.solid.is_body() ? &bodies[patch.solid.body()] : nullptr);
  }
  moments_ = {};
  for (int normal = 0; normal < 3; ++normal) {
    const Wetting& lower = setup.wetting(SolidId::lower_side(normal));
    const Wetting& upper = setup.wetting(SolidId::upper_side(normal));
    if (holds_liquid(lower) || holds_liquid(upper)) add_slip_on_planes(coupling, setup.domain, normal);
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
      const Link& link = coupling.links[sided.place];
      const double width = sided.side.cwiseProduct(metric_.widths(grid_.cell(link.lower.cell))).norm();
      ties_.push_back(
          {sided.place, main_link, 4.0 * viscosity_ * link.volume() / square(width > 0.0 ? width : link.length)});
    }
  }
}

void Strain::drop_parted_swirls(const Coupling& coupling) {
  CellField<char> parted = grid_.cell_field<char>();
  for (const Sided<Node>& sided : coupling.sided_nodes) parted[sided.place.cell] = 1;
  grid_.fill_halo(parted, 1);
  std::erase_if(swirls_, [&](const Swirl& swirl) {
    return std::ranges::any_of(swirl.corners, [&](const Node& corner) { return parted[corner.cell] != 0; });
  });
}

bool Strain::is_yielding(SolidId side, const Index3& cell) const {
  return rides_on_air_[side.number()] || (!ports_.empty() && is_open(ports_, side, metric_.centre(cell)));
}

// A cut face's velocity is that at its liquid's centroid, so the difference is taken over the centroids' distance.
// Each face shares its volume between its two cells, unless only one of them has a sample.
inline Strain::Stretch Strain::stretch(const Index3& cell, int index, int axis) const {
  const int stride = grid_.stride(axis);
  const int upper = grid_.face(axis, index);
  const int lower = upper - stride;
  const bool lower_is_wall = cell[axis] == 0;
  const bool upper_is_wall = cell[axis] == grid_.cells(axis) - 1;
  const auto is_known = [&](int face, int cells_under) {
    const bool yields = (cells_under == 0 && is_yielding(SolidId::lower_side(axis), cell)) ||
                        (cells_under == grid_.cells(axis) && is_yielding(SolidId::upper_side(axis), cell));
    return volumes_.face[face] != 0.0 && !yields;
  };
  if (!is_known(lower, cell[axis]) || !is_known(upper, cell[axis] + 1)) return {};
  const double below = lower_is_wall ? 0.5 : moments_.centroid[lower];
  const double above = upper_is_wall ? 0.5 : moments_.centroid[upper];
  const double lower_share = lower_is_wall || !is_known(lower - stride, cell[axis] - 1) ? 1.0 : below;
  const double upper_share = upper_is_wall || !is_known(upper + stride, cell[axis] + 2) ? 1.0 : 1.0 - above;
  const double before = metric_[axis].gap(cell[axis] - 1);
  const double after = metric_[axis].gap(cell[axis]);
  return {metric_.section(cell, axis) *
              (volumes_.face[lower] * lower_share * before + volumes_.face[upper] * upper_share * after),
          1.0 / std::max((1.0 - below) * before + above * after, 0.1 * after)};
}

inline double Strain::shear_volume(const Index3& cell, int index, int axis) const {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  if (!grid_.has_inner_face(cell, a) || !grid_.has_inner_face(cell, b)) return 0.0;
  const double* a_faces = &volumes_.face[grid_.face(a, index)];
  const double* b_faces = &volumes_.face[grid_.face(b, index)];
  const double least = std::min({a_faces[0], a_faces[grid_.stride(b)], b_faces[0], b_faces[grid_.stride(a)]});
  if (least == 0.0) return 0.0;
  return moments_.edge[grid_.face(axis, index)] * metric_[a].gap(cell[a]) * metric_[b].gap(cell[b]) *
         metric_[axis].span(cell[axis]);
}

// The dissipation in a volume is 2 mu (du_a/da)^2 along each axis, and mu (du_a/db + du_b/da)^2 about each.
[[gnu::flatten]] void Strain::add_cell(const Index3& cell, int index) {
  if (stacks_.empty() || index >= stacks_.back().index + Stack::height) {
    const auto per_height = [&](int lane) { return metric_[2].per_gap(cell[2] + lane); };
    stacks_.push_back({index,
                       {},
                       {},
                       Quad::of(per_height(0), per_height(1), per_height(2), per_height(3)),
                       {metric_[0].per_gap(cell[0]), metric_[1].per_gap(cell[1])}});
  }
  Stack& stack = stacks_.back();
  const int lane = index - stack.index;
#pragma GCC unroll 3
  for (int axis = 0; axis < 3; ++axis) {
    const Stretch normal = stretch(cell, index, axis);
    const double shear = shear_volume(cell, index, axis);
    stack.normal[axis].lanes[lane] = 2.0 * viscosity_ * normal.volume * square(normal.slope);
    stack.shear[axis].lanes[lane] = viscosity_ * shear;
    if (shear > 0.0 && std::abs(moments_.twist[grid_.face(axis, index)]) >= 1e-9) add_swirl(cell, index, axis);
  }
}

// It is exact where the square has equal sides.
void Strain::add_swirl(const Index3& cell, int index, int axis) {
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  const int along_a = index + grid_.stride(a);
  const int along_b = index + grid_.stride(b);
  const Vec3 gaps = metric_.gaps(cell);
  const double volume = 0.5 * moments_.twist[grid_.face(axis, index)] * square(std::min(gaps[a], gaps[b])) *
                        metric_[axis].span(cell[axis]);
  swirls_.push_back({{{{index}, {along_a}, {along_b}, {along_a + grid_.stride(b)}}},
                     {{{grid_.face(a, index), -volume / gaps[b]},
                       {grid_.face(a, along_b), volume / gaps[b]},
                       {grid_.face(b, index), volume / gaps[a]},
                       {grid_.face(b, along_a), -volume / gaps[a]}}}});
}

// One component at a `place` in a dual cell: its four faces, each followed along the axis by the normal strain.
ShortList<Strain::Term, 12> Strain::velocity_at(const Index3& dual_cell, const Vec3& place, int axis) const {
  ShortList<Term, 12> terms;
  if (!grid_.has_inner_face(dual_cell, axis)) return terms;
  for (int corner = 0; corner < 8; ++corner) {
    if (corner_bit(corner, axis) == 1) continue;
    double basis = 1.0;
    for (const int a : {(axis + 1) % 3, (axis + 2) % 3})
      basis *= corner_bit(corner, a) == 1 ? place[a] : 1.0 - place[a];
    std::array<Index3, 2> cells;
    cells[0] = cells[1] = grid_.clamped(corner_of(dual_cell, corner));
    ++cells[1][axis];
    const int face = grid_.face(axis, grid_.index(cells[0]));
    if (volumes_.face[face] == 0.0) continue;

    const Stretch lower = stretch(cells[0], grid_.index(cells[0]), axis);
    const Stretch upper = stretch(cells[1], grid_.index(cells[1]), axis);
    const double volume = lower.volume + upper.volume;
    const double offset = (place[axis] - moments_.centroid[face]) * metric_[axis].gap(dual_cell[axis]);
    const double shift = volume > 0.0 ? basis * offset / volume : 0.0;
    const double behind = shift * lower.volume * lower.slope;
    const double ahead = shift * upper.volume * upper.slope;
    terms.push_back({face, basis + behind - ahead});
    if (lower.volume > 0.0 && cells[0][axis] > 0) terms.push_back({face - grid_.stride(axis), -behind});
    if (upper.volume > 0.0 && grid_.has_inner_face(cells[1], axis)) terms.push_back({face + grid_.stride(axis), ahead});
  }
  return terms;
}

std::vector<Strain::Term> Strain::velocity_along(const Vec3& direction, const Vec3& point) const {
  std::vector<Term> terms;
  for (int axis = 0; axis < 3; ++axis) {
    const std::size_t first = terms.size();
    double total = 0.0;
    for_each_corner(metric_.coordinates(point) - 0.5 * Vec3::Unit(axis), [&](const Index3& corner, double weight) {
      const Index3 cell = grid_.clamped(corner);
      const int face = grid_.face(axis, grid_.index(cell));
      const bool on_side = corner[axis] < 0 || !grid_.has_inner_face(cell, axis);  // where the velocity is zero
      if (!on_side) weight *= volumes_.face[face];
      total += weight;
      if (!on_side && weight > 0.0) terms.push_back({face, weight * direction[axis]});
    });
    for (Term& term : std::span(terms).subspan(first)) term.weight /= total;
  }
  return terms;
}

// Navier's condition, as the power (mu area / length) |tangential part of (u - u_body)|^2. With no slip it is a
// penalty.
void Strain::add_slip(const WetPatch& patch, const Vec3& normal, double slip_length, const RigidBody* body) {
  constexpr double least_slip = 0.05;  // cells
  const double cell = normal.cwiseProduct(metric_.gaps(patch.dual_cell)).norm();
  const Vec3 centre = patch.moment / patch.area;
  const Vec3 place = metric_.coordinates(centre) - to_vector(patch.dual_cell);

  const double weight = std::sqrt(viscosity_ * patch.area / std::max(least_slip * cell, slip_length));
  const Vec3 first = normal.unitOrthogonal();
  const std::array velocity = {velocity_at(patch.dual_cell, place, 0), velocity_at(patch.dual_cell, place, 1),
                               velocity_at(patch.dual_cell, place, 2)};
  for (const Vec3& tangent : {first, Vec3(normal.cross(first))}) {
    for (int axis = 0; axis < 3; ++axis) {
      if (tangent[axis] == 0.0) continue;
      for (const Term& term : velocity[axis]) terms_.push_back({term.face, weight * tangent[axis] * term.weight});
    }
    if (body == nullptr) {
      end_slip();
    } else {
      end_slip(BodyTerm{patch.solid.body(), body->wrench(-weight * tangent, centre)});
    }
  }
}

// A side of the tank lies half a cell from the nearest faces, and the shear there is their velocity over that distance.
// A film of depth h that is thinner than those faces has a parabolic profile, and the shear 3 u / h. A slip length adds
// to that distance.
void Strain::add_slip_on_planes(const Coupling& coupling, const Domain& domain, int normal) {
  FaceField<> wetted = grid_.face_field();
  for (const WetPatch& patch : coupling.patches) {
    if (patch.solid.axis() != normal || !domain.is_plane(patch.solid)) continue;
    const Vec3 place = metric_.coordinates(patch.moment / patch.area) - to_vector(patch.dual_cell);
    for (const int axis : {(normal + 1) % 3, (normal + 2) % 3}) {
      const int across = 3 - normal - axis;
      for (int step = 0; step < 2 && grid_.has_inner_face(patch.dual_cell, axis); ++step) {
        const Index3 cell = grid_.clamped(corner_of(patch.dual_cell, step << across));
        const double basis = step == 1 ? place[across] : 1.0 - place[across];
        wetted[grid_.face(axis, grid_.index(cell))] += basis * patch.area;
      }
    }
  }
  grid_.collect_halo(wetted, 1);
  for (const Link& link : std::span(coupling.links).first(coupling.main_links)) {
    if (wetted[link.face] <= 0.0) continue;
    const int layer = grid_.cell(link.lower.cell)[normal];
    const double depth = std::clamp(link.volume() / (wetted[link.face] * metric_[normal].span(layer)), 0.05, 1.0);
    const bool is_upper = 2 * layer >= grid_.cells(normal);
    const Wetting& wetting = domain.side(is_upper ? SolidId::upper_side(normal) : SolidId::lower_side(normal)).wetting;
    const double length = depth / (3.0 - depth) * metric_[normal].width(layer) + wetting.slip_length;
    terms_.push_back({link.face, std::sqrt(viscosity_ * wetted[link.face] / length)});
    end_slip();
  }
}

}  // namespace meniscus::membrane
