#include "ground.hpp"

#include <algorithm>
#include <utility>

#include "meniscus/geometry/terrain.hpp"

namespace meniscus::sph {
namespace {

BoundaryLayer ground_layer(const Domain& domain, const Rectangle& columns) {
  constexpr int samples = 3;  // in a spacing
  const auto surface = [&](int i, int j) {
    const Vec3 place = Vec3(i, j, 0.0) / samples;
    const Vec3 point = in_tank(domain, place);
    return Vec3(place.x(), place.y(), (domain.terrain->height(point.x(), point.y()) - point.z()) / domain.spacing);
  };
  const auto triangles = [&](const BoundaryLayer::TriangleVisitor& visit) {
    constexpr int in_column = samples * ParticleSet::column_width;
    for (int i = in_column * columns.begin[0]; i < in_column * columns.end[0]; ++i) {
      for (int j = in_column * columns.begin[1]; j < in_column * columns.end[1]; ++j) {
        const Vec3 corner = surface(i, j);
        const Vec3 opposite = surface(i + 1, j + 1);
        visit(corner, surface(i + 1, j), opposite);
        visit(corner, opposite, surface(i, j + 1));
      }
    }
  };
  return {triangles, [&](const Vec3& position) {
            const Nearest place = domain.terrain->nearest(in_tank(domain, position));
            return Nearest{place.distance / domain.spacing, Vec3::Zero(), place.normal};
          }};
}

}  // namespace

Ground::Ground(const Domain& domain, double reach)
    : domain_(domain),
      reach_(reach),
      ceiling_((domain.terrain->highest() - domain.origin.z()) / domain.spacing + reach) {}

void Ground::cover(const Rectangle& columns) {
  const Rectangle overlap = columns & covered_;
  if (overlap.begin == columns.begin && overlap.end == columns.end) return;
  // A boundary particle in reach must have all its own neighbours, or its volume would depend on the partition.
  constexpr int fringe = 4;
  const Index3 all = ParticleSet::columns_of(domain_.cells).cells;
  const int room_to_shift = std::max(columns.width(0), columns.width(1)) / 4;
  covered_ = columns.padded(room_to_shift) & Rectangle{{0, 0}, {all[0], all[1]}};
  tiles_.clear();
  layer_ = ground_layer(domain_, covered_.padded(fringe));
}

Id Ground::key_of(const Corner& corner) const {
  return (Id{corner.x()} * domain_.cells[1] + corner.y()) * domain_.cells[2] + corner.z();
}

void Ground::prepare(const ParticleSet& particles) {
  cover(particles.partition().mine());
  std::vector<std::pair<Corner, Tile*>> fresh;
  Corner last = Corner::Constant(-1);
  for (const Particle& particle : particles.owned()) {
    if (particle.position.z() >= ceiling_ || corner_of(particle.position) == last) continue;
    last = corner_of(particle.position);
    if (const auto [entry, is_new] = tiles_.try_emplace(key_of(last)); is_new) fresh.emplace_back(last, &entry->second);
  }
#pragma omp parallel for num_threads(particles.processor().threads) schedule(dynamic) if (fresh.size() > 1)
  for (const auto& tile : fresh) *tile.second = make_tile(tile.first);
}

Ground::Tile Ground::make_tile(const Corner& corner) const {
  const Vec3 centre = corner.cast<double>() + Vec3::Constant(0.5 * tile_cells);
  const double limit = (reach_ + tile_cells) * domain_.spacing;
  if (domain_.terrain->distance(in_tank(domain_, centre), limit) >= limit) return {};
  Tile tile;
  for (int n = 0; n < tile_nodes * tile_nodes * tile_nodes; ++n) {
    const Corner node = corner + Corner(n % tile_nodes, n / tile_nodes % tile_nodes, n / (tile_nodes * tile_nodes));
    const Nearest place = domain_.terrain->nearest(in_tank(domain_, node.cast<double>()));
    tile.push_back({static_cast<float>(place.distance / domain_.spacing), place.normal.cast<float>()});
  }
  return tile;
}

// Trilinear weights on  phi_k + n_k . (x - x_k) / 2  are exact for any quadratic.
std::optional<Ground::Place> Ground::nearest(const Vec3& position) const {
  if (position.z() >= ceiling_) return std::nullopt;
  const Corner corner = corner_of(position);
  const Tile& tile = tiles_.at(key_of(corner));
  if (tile.empty()) return std::nullopt;
  const Corner cell = position.cast<int>() - corner;
  const Vec3f within = (position - (corner + cell).cast<double>()).cast<float>();
  Place sum{0.0F, Vec3f::Zero()};
  for (int n = 0; n < 8; ++n) {
    const Corner side(n % 2, n / 2 % 2, n / 4);
    const Vec3f offset = within - side.cast<float>();
    const Place& node = tile[(cell + side).dot(Corner(1, tile_nodes, tile_nodes * tile_nodes))];
    const float weight = (1.0F - offset.array().abs()).prod();
    sum.distance += weight * (node.distance + 0.5F * node.normal.dot(offset));
    sum.normal += weight * node.normal;
  }
  if (sum.distance >= reach_) return std::nullopt;
  return Place{sum.distance, sum.normal.normalized()};
}

}  // namespace meniscus::sph
