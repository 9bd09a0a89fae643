#include "membrane/system/freedoms.hpp"

#include <algorithm>

namespace meniscus::membrane {
namespace {

/// The borders of a vertex's wet triangles on each of its solids: to where they begin, and to where they end.
struct Borders {
  /// The triangle is (vertex, b, c).
  void add(SolidId solid, const Vec3& to_b, const Vec3& to_c) { spokes.push_back({solid, {to_b, to_c}}); }

  /// The sum of b - c, with each spoke laid into the tangent plane at its whole length. The inner spokes cancel.
  Vec3 chord(SolidId solid, const Vec3& normal) const {
    constexpr double most_stretch = 1.5;  // round a sharp edge a spoke has no one way along the surface
    const auto laid = [&](const Vec3& spoke) -> Vec3 {
      const Vec3 along = tangential(spoke, normal);
      return along.isZero(0.0) ? along : std::min(spoke.norm() / along.norm(), most_stretch) * along;
    };
    Vec3 sum = Vec3::Zero();
    for (const auto& [on, ends] : spokes) {
      if (on == solid) sum += laid(ends[0]) - laid(ends[1]);
    }
    return sum;
  }

  std::vector<std::pair<SolidId, std::array<Vec3, 2>>> spokes;
};

// Where a line crosses a ridge or a groove the normal jumps, and a vertex would rattle from one flank to the other. So
// the solid's slope along the line is taken over a part of an edge, which on a smooth solid changes nothing.
Vec3 levelled_normal(const Solids& solids, SolidId solid, const Vertex& vertex, const Vec3& normal, const Vec3& chord) {
  constexpr double reach = 0.25;  // edges
  const Vec3 step = reach * vertex.edge_length * chord.normalized();
  const Vec3 along =
      solids.nearest(solid, vertex.position + step).point - solids.nearest(solid, vertex.position - step).point;
  const Vec3 levelled = tangential(normal, along.normalized());
  return levelled.norm() > 0.3 ? levelled.normalized() : normal;
}

void free_on_solids(Freedom& freedom, const Vertex& vertex, const Borders& borders, const Solids& solids) {
  const Contact& contact = freedom.contact;
  const int count = contact.solids.size();
  std::array<Nearest, 3> nearest;
  std::array<Vec3, 3> area_gradient;
  Vec3 spreading = Vec3::Zero();
  int main = 0;
  for (int s = 0; s < count; ++s) {
    nearest[s] = solids.nearest(contact.solids[s], vertex.position);
    if (contact.free && count == 1 && !solids.is_plane(contact.solids[s])) {
      nearest[s].normal = levelled_normal(solids, contact.solids[s], vertex, nearest[s].normal,
                                          borders.chord(contact.solids[s], Vec3::Zero()));
    }
    area_gradient[s] = 0.5 * nearest[s].normal.cross(borders.chord(contact.solids[s], nearest[s].normal));
    spreading += area_gradient[s];
    if (contact.solids[s] == SolidId::of_body(contact.body())) main = s;
  }
  freedom.solid_normal = nearest[main].normal;
  freedom.on_sharp_edge = nearest[main].curvature.norm() * vertex.edge_length > 2.0;
  if (!contact.free || count == 3) return;

  freedom.direction = spreading.normalized();
  if (count == 2) {
    const Vec3 crease = nearest[0].normal.cross(nearest[1].normal).normalized();
    freedom.direction = crease.dot(spreading) < 0.0 ? Vec3(-crease) : crease;
  }
  freedom.curvature = freedom.direction.dot(nearest[main].curvature * freedom.direction);
  for (int s = 0; s < count; ++s) {
    freedom.wetting.push_back(area_gradient[s].dot(freedom.direction));
    freedom.line_length += std::abs(freedom.wetting[s]);
  }
}

}  // namespace

std::vector<Freedom> find_freedoms(const Scene& scene, const Solids& solids) {
  const Mesh& mesh = scene.surface.mesh();
  std::vector<Freedom> freedoms;
  freedoms.reserve(mesh.vertices.size());
  for (const Contact& contact : scene.surface.contacts()) freedoms.emplace_back().contact = contact;
  for (const Triangle& triangle : mesh.triangles) {
    const Corners corners = mesh.positions(triangle);
    const Vec3 third = area_vector(corners) / 3.0;
    for (const int v : triangle.corners) {
      freedoms[v].volume_gradient += third;
      if (triangle.is_free()) freedoms[v].free_area += third;
    }
  }
  std::vector<Borders> borders(mesh.vertices.size());
  for (const Triangle& triangle : mesh.triangles) {
    for (const int v : triangle.corners) {
      if (triangle.is_free() || !freedoms[v].contact.free) continue;
      const Corners x = mesh.positions(triangle.from(v));
      borders[v].add(triangle.solid, x[1] - x[0], x[2] - x[0]);
    }
  }
  for (const int v : scene.surface.owned_vertices()) {
    Freedom& freedom = freedoms[v];
    if (freedom.contact.is_dry()) {
      freedom.direction = freedom.volume_gradient.normalized();
    } else if (freedom.contact.free || freedom.contact.body() >= 0) {
      free_on_solids(freedom, mesh.vertices[v], borders[v], solids);
    }
  }
  scene.surface.share(freedoms);
  return freedoms;
}

Numbering SurfaceUnknowns::number(const Scene& scene, const std::vector<Freedom>& freedoms, std::vector<int> blocks) {
  for (const int v : scene.surface.owned_vertices()) blocks[surface_block] += freedoms[v].has_speed() ? 1 : 0;
  for (const RigidBody& body : scene.bodies) {
    if (body.root || !scene.surface.ranks().is_root()) continue;
    blocks[body_block] += static_cast<int>(std::ranges::count(body.locked, false));
  }
  return {scene.surface.ranks(), blocks};
}

SurfaceUnknowns::SurfaceUnknowns(const Scene& scene, const std::vector<Freedom>& freedoms, const Numbering& numbering)
    : scene_(scene),
      linkages_(scene.bodies),
      freedoms_(freedoms),
      first_(numbering.first()),
      speeds_(freedoms.size(), no_unknown) {
  Unknown next = numbering.first(surface_block);
  for (const int v : scene.surface.owned_vertices()) {
    if (freedoms[v].has_speed()) speeds_[v] = next++;
  }
  scene.surface.share(speeds_);
  next = numbering.first(body_block, 0);
  for (const RigidBody& body : scene.bodies) {
    std::array<Unknown, 6>& unknowns = body_unknowns_.emplace_back();
    for (int k = 0; k < 6; ++k) unknowns[k] = body.locked[k] || body.root ? no_unknown : next++;
  }
}

Terms SurfaceUnknowns::along(int v, const Push& push) const {
  const int body = freedoms_[v].contact.body();
  Terms terms = body >= 0 ? of_body(body, wrench(v, push.whole)) : Terms();
  if (speeds_[v] != no_unknown) terms.push_back({speeds_[v], push.free().dot(freedoms_[v].direction)});
  return terms;
}

Terms SurfaceUnknowns::speed(int v, double weight) const {
  Terms terms;
  if (speeds_[v] != no_unknown) terms.push_back({speeds_[v], weight});
  return terms;
}

Terms SurfaceUnknowns::of_body(int body, const Vec6& wrench) const {
  const std::array<Unknown, 6>& unknowns = body_unknowns_[linkages_.root(body)];
  const Vec6 weights = linkages_.at_root(body, wrench);
  Terms terms;
  for (int k = 0; k < 6; ++k) {
    if (unknowns[k] != no_unknown && weights[k] != 0.0) terms.push_back({unknowns[k], weights[k]});
  }
  return terms;
}

Vec6 SurfaceUnknowns::wrench(int v, const Vec3& force) const {
  const RigidBody& body = scene_.bodies[freedoms_[v].contact.body()];
  return body.outline_wrench(force, scene_.surface.mesh().vertices[v].position);
}

Vec3 SurfaceUnknowns::carried(int v, const std::vector<Vec6>& motions) const {
  const int b = freedoms_[v].contact.body();
  if (b < 0) return Vec3::Zero();
  return scene_.bodies[b].outline_motion_at(motions[b], scene_.surface.mesh().vertices[v].position);
}

double SurfaceUnknowns::own_mean_speed(int v) const {
  const Vertex& vertex = scene_.surface.mesh().vertices[v];
  Vec3 mean_velocity = vertex.mean_velocity;
  if (const int b = freedoms_[v].contact.body(); b >= 0) {
    mean_velocity -= scene_.bodies[b].outline_motion_at(scene_.bodies[b].mean_velocity, vertex.position);
  }
  return mean_velocity.dot(freedoms_[v].direction);
}

std::vector<Vec6> SurfaceUnknowns::body_motions(const Solution& solution) const {
  std::vector<Vec6> motions(body_unknowns_.size(), Vec6::Zero());
  for (std::size_t b = 0; scene_.surface.ranks().is_root() && b < motions.size(); ++b) {
    for (int k = 0; k < 6; ++k) {
      if (body_unknowns_[b][k] != no_unknown) motions[b][k] = solution.values[body_unknowns_[b][k] - first_];
    }
  }
  sum_wrenches(scene_.surface.ranks(), motions);
  for (int b = 0; b < std::ssize(motions); ++b) motions[b] = linkages_.from_root(b, motions[linkages_.root(b)]);
  return motions;
}

double SurfaceUnknowns::solved_speed(int v, const Solution& solution) const {
  return speeds_[v] == no_unknown ? 0.0 : solution.values[speeds_[v] - first_];
}

void add_force(BlockSystem& system, const Terms& terms, double force) {
  for (const Term& term : terms) system.add_to_right_side(term.unknown, -force * term.weight);
}

[[gnu::flatten]] void add_resistance(BlockSystem& system, const Terms& rows, const Terms& columns, double weight) {
  for (const Term& row : rows) {
    for (const Term& column : columns) system.add(row.unknown, column.unknown, -weight * (row.weight * column.weight));
  }
}

void add_resistance(BlockSystem& system, const SurfaceUnknowns& unknowns, int body, int other, const Mat6& matrix) {
  for (int k = 0; k < 6; ++k) {
    add_resistance(system, unknowns.of_body(body, Vec6::Unit(k)), unknowns.of_body(other, matrix.row(k)), 1.0);
  }
}

[[gnu::flatten]] void add_friction(BlockSystem& system, std::span<const Term> terms, double known, double friction) {
  for (auto row = terms.begin(); row != terms.end(); ++row) {
    if (known != 0.0) system.add_to_right_side(row->unknown, friction * known * row->weight);
    system.add(row->unknown, row->unknown, -friction * square(row->weight));
    for (auto column = terms.begin(); column != row; ++column) {
      system.add_pair(row->unknown, column->unknown, -friction * (row->weight * column->weight));
    }
  }
}

[[gnu::flatten]] void add_to_preconditioner(BlockSystem& system, std::span<const Term> terms, double weight) {
  for (auto row = terms.begin(); row != terms.end(); ++row) {
    const double factor = weight * row->weight;
    system.add_to_preconditioner(row->unknown, row->unknown, factor * row->weight);
    for (auto column = terms.begin(); column != row; ++column) {
      system.add_pair_to_preconditioner(row->unknown, column->unknown, factor * column->weight);
    }
  }
}

void sum_wrenches(const Communicator& ranks, std::vector<Vec6>& wrenches) {
  if (!wrenches.empty()) ranks.sum_each({wrenches.front().data(), 6 * wrenches.size()});
}

}  // namespace meniscus::membrane
