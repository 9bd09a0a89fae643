#include "fronts.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

namespace meniscus {
namespace {

/// By vertex, ghosts too. The direction is zero where there is no front. Collective.
std::vector<Front> find_fronts(const Surface& surface, const Surroundings& surroundings) {
  const Mesh& mesh = surface.mesh();
  const std::vector<Contact>& contacts = surface.contacts();
  // A dry vertex sums its areas, and one on a line its wet triangles' far sides.
  std::vector<Front> fronts(mesh.vertices.size(), {0, no_solid, Vec3::Zero()});
  for (const Triangle& triangle : mesh.triangles) {
    const Index3& v = triangle.corners;
    if (triangle.is_free()) {
      const Vec3 area = area_vector(mesh.positions(v));
      for (const int corner : v) {
        if (contacts[corner].is_dry()) fronts[corner].direction += area;
      }
      continue;
    }
    for (int i = 0; i < 3; ++i) {
      if (!contacts[v[i]].free || contacts[v[i]].solids.size() > 1) continue;
      fronts[v[i]].solid = triangle.solid;
      fronts[v[i]].direction += mesh.vertices[v[(i + 1) % 3]].position - mesh.vertices[v[(i + 2) % 3]].position;
    }
  }
  for (const int v : surface.owned_vertices()) {
    auto& [vertex, solid, direction] = fronts[v];
    if (solid != no_solid) direction = surroundings.nearest(solid, mesh.vertices[v].position).normal.cross(direction);
    direction.normalize();
  }
  surface.share(fronts);
  for (int v = 0; v < std::ssize(fronts); ++v) fronts[v].vertex = v;
  return fronts;
}

}  // namespace

FrontBins::FrontBins(const Mesh& mesh, std::vector<Front> fronts, double reach)
    : mesh_(mesh), fronts_(std::move(fronts)), reach_(reach), slots_(std::bit_ceil(4 * fronts_.size() + 1), none) {
  earlier_.reserve(fronts_.size());
  for (const Front& front : fronts_) {
    int& bin = slots_[slot(place_of(mesh.vertices[front.vertex].position), front)];
    if (bin == none) {
      bin = static_cast<int>(bins_.size());
      bins_.emplace_back();
    }
    earlier_.push_back(std::exchange(bins_[bin].latest, static_cast<int>(earlier_.size())));
    bins_[bin].directions.extend(front.direction);
  }
}

// The primes are those of Teschner et al. (2003).
std::size_t FrontBins::slot(const Eigen::Array3i& place, const Front& front) const {
  const auto along = [&](int axis) { return static_cast<std::size_t>(place[axis]); };
  const std::size_t hash = along(0) * 73856093U + along(1) * 19349663U + along(2) * 83492791U;
  return (2 * hash + (front.solid == no_solid ? 0 : 1)) & (slots_.size() - 1);
}

std::optional<Front> FrontBins::partner(const Front& front, const std::function<bool(int)>& welcome) const {
  const Vec3& here = mesh_.vertices[front.vertex].position;
  const Vec3& d = front.direction;
  const double edge = mesh_.vertices[front.vertex].edge_length;
  const Eigen::Array3i lowest = place_of(here.array() - reach_);
  std::optional<Front> best;
  std::pair nearest(square(std::min(edge, reach_)), none);
  for (int corner = 0; corner < 8; ++corner) {
    const int bin = slots_[slot(lowest + Eigen::Array3i(corner % 2, corner / 2 % 2, corner / 4), front)];
    if (bin == none) continue;
    const Bounds& range = bins_[bin].directions;
    if (d.cwiseProduct(range.min()).cwiseMin(d.cwiseProduct(range.max())).sum() > opposed) continue;
    for (int f = bins_[bin].latest; f != none; f = earlier_[f]) {
      const Front& other = fronts_[f];
      if (other.direction.dot(d) > opposed || other.solid != front.solid) continue;
      const Vec3 apart = mesh_.vertices[other.vertex].position - here;
      const std::pair distance(apart.squaredNorm(), f);
      if (distance >= nearest) continue;
      const double gap = apart.dot((d - other.direction).normalized());
      if (gap > 0.3 * edge || gap < -0.5 * edge || !welcome(other.vertex)) continue;
      nearest = distance;
      best = other;
    }
  }
  return best;
}

std::vector<char> find_facing(const Surface& surface, const std::vector<char>& candidates,
                              const Surroundings& surroundings, double reach) {
  const std::vector<Front> by_vertex = find_fronts(surface, surroundings);
  const auto is_front = [](const Front& front) { return !front.direction.isZero(0.0); };
  std::vector<Front> fronts;
  fronts.reserve(by_vertex.size());
  std::ranges::copy_if(by_vertex, std::back_inserter(fronts), is_front);
  const FrontBins bins(surface.mesh(), std::move(fronts), reach);
  const std::function<bool(int)> any = [](int) { return true; };
  std::vector<char> facing(by_vertex.size(), 0);
  for (const int v : surface.owned_vertices()) {
    facing[v] = static_cast<char>(candidates[v] != 0 && is_front(by_vertex[v]) && bins.partner(by_vertex[v], any));
  }
  return facing;
}

}  // namespace meniscus
