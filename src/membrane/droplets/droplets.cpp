#include "membrane/droplets/droplets.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "membrane/solids.hpp"

namespace meniscus::membrane {
namespace {

/// Twelve corners at a unit distance from the origin, and a face wherever three of them are neighbours.
Mesh unit_icosahedron() {
  Mesh mesh;
  for (int v = 0; v < 12; ++v) {
    Vec3 corner = Vec3::Zero();
    corner[v % 3] = v / 3 % 2 == 0 ? 1.0 : -1.0;
    corner[(v + 1) % 3] = v < 6 ? std::numbers::phi : -std::numbers::phi;
    mesh.vertices.push_back({v, corner.normalized()});
  }
  const auto are_neighbours = [&](int a, int b) {
    return mesh.vertices[a].position.dot(mesh.vertices[b].position) > 0.0;
  };
  for (int a = 0; a < 12; ++a) {
    for (int b = a + 1; b < 12; ++b) {
      for (int c = a + 1; c < 12; ++c) {
        const bool is_face = b != c && are_neighbours(a, b) && are_neighbours(b, c) && are_neighbours(c, a);
        if (is_face && cone_volume(mesh.positions(Index3{a, b, c}), Vec3::Zero()) > 0.0) {
          mesh.triangles.push_back({{a, b, c}});
        }
      }
    }
  }
  return mesh;
}

/// Keeps a droplet out of a solid whose surface moves at `velocity`. Returns whether it touches.
bool stop_at(Droplet& droplet, const Nearest& solid, const Vec3& velocity) {
  const double overlap = outer_radius(droplet) - solid.distance;
  if (overlap <= 0.0) return false;
  droplet.position += overlap * solid.normal;
  droplet.velocity -= std::min((droplet.velocity - velocity).dot(solid.normal), 0.0) * solid.normal;
  return true;
}

bool comes_before(const Droplet& a, const Droplet& b) {
  return std::lexicographical_compare(a.position.begin(), a.position.end(), b.position.begin(), b.position.end());
}

/// Every droplet within a few columns of this rank's, in an order that does not depend on the ranks. Collective.
std::vector<Droplet> droplets_nearby(const Scene& scene) {
  const Partition& partition = scene.surface.partition();
  const Lattice& lattice = partition.lattice();
  const double reach = 6.0 * lattice.spacing;  // enough to know whom a neighbour's neighbour chooses
  Mail<Droplet> outbox;
  for (const Droplet& droplet : scene.droplets) {
    const Column high = lattice.column(droplet.position.array() + reach);
    std::vector<int> ranks;
    partition.find_owners(Rectangle{lattice.column(droplet.position.array() - reach), {high[0] + 1, high[1] + 1}},
                          ranks);
    for (const int rank : ranks) outbox[rank].push_back(droplet);
  }
  std::vector<Droplet> nearby;
  for (const auto& [rank, arrived] : partition.ranks().exchange(std::move(outbox))) {
    nearby.insert(nearby.end(), arrived.begin(), arrived.end());
  }
  std::stable_sort(nearby.begin(), nearby.end(), comes_before);
  return nearby;
}

/// The nearest droplet that each one touches, or itself. They must be in order.
std::vector<std::size_t> choose_partners(const std::vector<Droplet>& droplets, double reach) {
  std::vector<std::size_t> partners(droplets.size());
  std::iota(partners.begin(), partners.end(), 0);
  std::vector<double> nearest(droplets.size(), reach);
  for (std::size_t a = 0; a < droplets.size(); ++a) {
    for (std::size_t b = a + 1; b < droplets.size(); ++b) {
      const Vec3 apart = droplets[b].position - droplets[a].position;
      if (apart.x() > reach) break;
      if (apart.norm() >= outer_radius(droplets[a]) + outer_radius(droplets[b])) continue;
      for (const auto& [one, other] : {std::pair(a, b), std::pair(b, a)}) {
        if (apart.norm() >= nearest[one]) continue;
        nearest[one] = apart.norm();
        partners[one] = other;
      }
    }
  }
  return partners;
}

}  // namespace

double outer_radius(const Droplet& droplet) {
  constexpr double unit_volume = 2.536150710120409;  // of `unit_icosahedron`
  return std::cbrt(droplet.volume / unit_volume);
}

double area_of(const Droplet& droplet) {
  constexpr double unit_area = 9.574541383273937;  // of `unit_icosahedron`
  return unit_area * square(outer_radius(droplet));
}

Mesh spray_mesh(const std::vector<Droplet>& droplets) {
  static const Mesh unit = unit_icosahedron();
  Mesh spray;
  for (int d = 0; d < std::ssize(droplets); ++d) {
    Mesh mesh = unit;
    for (Vertex& vertex : mesh.vertices) {
      vertex.position = droplets[d].position + outer_radius(droplets[d]) * vertex.position;
      vertex.velocity = droplets[d].velocity;
      vertex.coverage = droplets[d].soap / area_of(droplets[d]);
      vertex.piece = d;
    }
    spray.append(mesh);
  }
  return spray;
}

void keep_out_of_solids(Droplet& droplet, const Scene& scene, const Solids& solids, const Domain& domain) {
  solids.visit_bodies(droplet.position, outer_radius(droplet), [&](int b) {
    const RigidBody& body = scene.bodies[b];
    stop_at(droplet, body.nearest(droplet.position), body.motion_at(body.velocity, droplet.position));
  });
  for (const SolidId side : tank_sides) {
    const bool touches = stop_at(droplet, solids.nearest(side, droplet.position), Vec3::Zero());
    if (touches && holds_liquid(domain.side(side).wetting)) droplet.velocity.setZero();
  }
}

// A droplet that strikes a solid has lost that speed, and the rest of its path must not go through.
void fly_droplets(Scene& scene, const Case& setup, const Vec3& gravity, double duration) {
  if (scene.droplets.empty()) return;
  const Solids solids(setup, scene.bodies);
  for (Droplet& droplet : scene.droplets) {
    const double travel = duration * (droplet.velocity.norm() + duration * gravity.norm());
    const int hops = static_cast<int>(std::clamp(std::ceil(travel / outer_radius(droplet)), 1.0, 32.0));
    const double h = duration / hops;
    for (int hop = 0; hop < hops; ++hop) {
      droplet.position += h * (droplet.velocity + 0.5 * h * gravity);
      droplet.velocity += h * gravity;
      keep_out_of_solids(droplet, scene, solids, setup.domain);
    }
  }
}

// Two merge if each is the other's nearest, which both their ranks can tell.
bool merge_droplets(Scene& scene) {
  const Partition& partition = scene.surface.partition();
  const std::vector<Droplet> nearby = droplets_nearby(scene);
  const std::vector<std::size_t> partners = choose_partners(nearby, 3.0 * partition.lattice().spacing);
  bool merged = false;
  scene.droplets.clear();
  for (std::size_t d = 0; d < nearby.size(); ++d) {
    const bool pairs = partners[d] != d && partners[partners[d]] == d;
    if (partition.owner(nearby[d].position) != partition.ranks().rank() || (pairs && partners[d] < d)) continue;
    Droplet& droplet = scene.droplets.emplace_back(nearby[d]);
    if (!pairs) continue;
    const Droplet& other = nearby[partners[d]];
    droplet.volume += other.volume;
    droplet.soap += other.soap;
    droplet.position += other.volume / droplet.volume * (other.position - droplet.position);
    droplet.velocity += other.volume / droplet.volume * (other.velocity - droplet.velocity);
    merged = true;
  }
  return partition.ranks().any(merged);
}

void redistribute_droplets(Scene& scene) {
  const Partition& partition = scene.surface.partition();
  Mail<Droplet> outbox;
  for (const Droplet& droplet : scene.droplets) outbox[partition.owner(droplet.position)].push_back(droplet);
  scene.droplets.clear();
  for (const auto& [rank, arrived] : partition.ranks().exchange(std::move(outbox))) {
    scene.droplets.insert(scene.droplets.end(), arrived.begin(), arrived.end());
  }
  std::stable_sort(scene.droplets.begin(), scene.droplets.end(), comes_before);
}

}  // namespace meniscus::membrane
