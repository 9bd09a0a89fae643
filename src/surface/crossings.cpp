#include "crossings.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/core/sorting.hpp"

namespace meniscus {
namespace {

struct Facet {
  Bounds box;
  Vec3 normal;
  int triangle;
  bool on_plane;  ///< of the tank, which nothing can pass
};

/// Some facets, with the box and the sum of the normals of those that are on no plane.
struct Group {
  std::vector<int> facets;
  std::vector<int> on_planes;
  Bounds box;
  Vec3 normals = Vec3::Zero();

  std::size_t size() const { return facets.size() + on_planes.size(); }
  void add(int index, const Facet& facet) {
    if (facet.on_plane) return on_planes.push_back(index);
    facets.push_back(index);
    box.extend(facet.box);
    normals += facet.normal;
  }
};

/// For a point in their plane.
bool holds(const Corners& corners, const Vec3& normal, const Vec3& point, double graze) {
  const auto is_inside = [&](int a, int b) {
    const Vec3 side = corners[b] - corners[a];
    const double height = side.cross(point - corners[a]).dot(normal);
    return height > 0.0 && square(height) > square(graze) * side.squaredNorm();
  };
  return is_inside(0, 1) && is_inside(1, 2) && is_inside(2, 0);
}

Vec3 heights_above(const Corners& corners, const Vec3& normal, const Corners& other) {
  return {normal.dot(other[0] - corners[0]), normal.dot(other[1] - corners[0]), normal.dot(other[2] - corners[0])};
}

/// Whether an edge of `other` passes through `corners`, with its ends at `heights` more than `graze` from their plane.
bool is_pierced(const Corners& corners, const Vec3& normal, const Corners& other, const Vec3& heights, double graze) {
  for (int i = 0; i < 3; ++i) {
    const int j = (i + 1) % 3;
    if (std::min(heights[i], heights[j]) > -graze || std::max(heights[i], heights[j]) < graze) continue;
    const Vec3 point = other[i] + heights[i] / (heights[i] - heights[j]) * (other[j] - other[i]);
    if (holds(corners, normal, point, graze)) return true;
  }
  return false;
}

class CrossingSearch {
 public:
  CrossingSearch(const Mesh& mesh, const std::vector<int>& chosen) : mesh_(mesh) {
    Group all;
    facets_.reserve(chosen.size());
    all.facets.reserve(chosen.size());
    for (const int t : chosen) {
      const Corners x = mesh.positions(mesh.triangles[t]);
      const Bounds box(x[0].cwiseMin(x[1]).cwiseMin(x[2]), x[0].cwiseMax(x[1]).cwiseMax(x[2]));
      const Vec3 area = area_vector(x);
      const double size = area.norm();
      facets_.push_back({box, size > 0.0 ? Vec3(1.0 / size * area) : area, t, is_on_plane(mesh, mesh.triangles[t])});
      all.add(static_cast<int>(facets_.size()) - 1, facets_.back());
    }
    search(all, Bounds(Vec3::Constant(-HUGE_VAL), Vec3::Constant(HUGE_VAL)));
  }

  std::vector<TrianglePair> pairs() && {
    sort_without_repeats(pairs_);
    return std::move(pairs_);
  }

 private:
  /// Halves the region around the facets that could cross, until few are left or they all belong to one sheet.
  void search(Group& group, const Bounds& limits) {
    constexpr std::size_t few = 48;
    const Bounds region = group.box.intersection(limits);
    if (region.isEmpty()) return;
    std::vector<int>& present = group.facets;
    std::erase_if(group.on_planes, [&](int f) { return !facets_[f].box.intersects(region); });
    present.insert(present.end(), group.on_planes.begin(), group.on_planes.end());
    const Vec3 mean = group.normals.normalized();
    if (std::ranges::all_of(present, [&](int f) { return fits_sheet(facets_[f], mean); })) return;

    int axis = 0;
    const double width = region.sizes().maxCoeff(&axis);
    const double edge = mesh_.vertices[mesh_.triangles[facets_[present.front()].triangle].corners[0]].edge_length;
    if (present.size() <= few || !(width > edge)) return compare(present);
    const double middle = region.center()[axis];
    std::array<Group, 2> halves;
    for (Group& half : halves) half.facets.reserve(present.size());
    for (const int f : present) {
      if (facets_[f].box.min()[axis] <= middle) halves[0].add(f, facets_[f]);
      if (facets_[f].box.max()[axis] >= middle) halves[1].add(f, facets_[f]);
    }
    if (2 * (halves[0].size() + halves[1].size()) >= 3 * present.size()) return compare(present);
    std::array<Bounds, 2> regions = {region, region};
    regions[0].max()[axis] = regions[1].min()[axis] = middle;
    for (const int half : {0, 1}) search(halves[half], regions[half]);
  }

  /// Whether a facet faces the same way as the sheet, or is a side of the tank on which the sheet ends. A contact line
  /// cannot run over that side without turning one of its triangles over.
  bool fits_sheet(const Facet& facet, const Vec3& normal) const {
    constexpr double aligned = 0.6;
    constexpr double upright = 0.3;
    const double cosine = facet.normal.dot(normal);
    if (!facet.on_plane) return cosine > aligned;
    return std::abs(cosine) < upright && facet.normal.dot(mesh_.triangles[facet.triangle].solid.inward()) < 0.0;
  }

  void compare(const std::vector<int>& present) {
    std::vector<std::pair<double, int>> order;
    order.reserve(present.size());
    for (const int f : present) order.emplace_back(facets_[f].box.min().x(), f);
    std::sort(order.begin(), order.end());
    for (auto one = order.begin(); one != order.end(); ++one) {
      const Facet& a = facets_[one->second];
      for (auto other = one + 1; other != order.end() && other->first <= a.box.max().x(); ++other) {
        const Facet& b = facets_[other->second];
        // One comparison, in place of four that would each be hard to predict.
        const double gap = (a.box.min().cwiseMax(b.box.min()) - a.box.max().cwiseMin(b.box.max())).tail<2>().maxCoeff();
        if (gap <= 0.0 && clash(a, b))
          pairs_.push_back({std::min(a.triangle, b.triangle), std::max(a.triangle, b.triangle)});
      }
    }
  }

  bool clash(const Facet& a, const Facet& b) const {
    if (covers(a, b) || covers(b, a)) return true;
    if (a.on_plane && b.on_plane) return false;
    return a.on_plane ? stands_on(b, a) : b.on_plane ? stands_on(a, b) : cross(a, b);
  }

  /// Whether a solid is wet twice over, as where a contact line has looped through itself, or a pocket of air in a
  /// corner has turned inside out.
  bool covers(const Facet& one, const Facet& other) const {
    constexpr double sag = 0.05;  // edges, between two facets of one curved face
    const Triangle& wet = mesh_.triangles[one.triangle];
    if (wet.is_free() || wet.solid != mesh_.triangles[other.triangle].solid) return false;
    if (one.normal.dot(other.normal) < 0.9) return false;
    const Corners x = mesh_.positions(wet);
    const Vec3 point = centroid(mesh_.positions(mesh_.triangles[other.triangle]));
    return std::abs(one.normal.dot(point - x[0])) < sag * mesh_.vertices[wet.corners[0]].edge_length &&
           holds(x, one.normal, point, graze(wet));
  }

  double graze(const Triangle& triangle) const { return 1e-5 * mesh_.vertices[triangle.corners[0]].edge_length; }

  bool cross(const Facet& a, const Facet& b) const {
    const Triangle& one = mesh_.triangles[a.triangle];
    const Triangle& other = mesh_.triangles[b.triangle];
    // On a convex solid the chords of a thin film pass under those of the wet surface, and that does no harm.
    if (one.is_free() != other.is_free() && a.normal.dot(b.normal) < 0.3) return false;
    const Corners x = mesh_.positions(one);
    const Corners y = mesh_.positions(other);
    const Vec3 y_heights = heights_above(x, a.normal, y);
    const double least = graze(one);
    if (y_heights.minCoeff() > -least || y_heights.maxCoeff() < least) return false;
    return is_pierced(x, a.normal, y, y_heights, least) ||
           is_pierced(y, b.normal, x, heights_above(y, b.normal, x), least);
  }

  /// Whether a contact line has run over a part of the tank's side that is wet already.
  bool stands_on(const Facet& facet, const Facet& plane) const {
    const Triangle& wet = mesh_.triangles[plane.triangle];
    const int axis = wet.solid.axis();
    return std::ranges::any_of(mesh_.triangles[facet.triangle].corners, [&](int v) {
      const Vertex& vertex = mesh_.vertices[v];
      return vertex.position[axis] == plane.box.min()[axis] && !wet.has(v) && vertex.touching != wet.solid &&
             holds(mesh_.positions(wet), plane.normal, vertex.position, graze(wet));
    });
  }

  const Mesh& mesh_;
  std::vector<Facet> facets_;
  std::vector<TrianglePair> pairs_;
};

}  // namespace

std::vector<TrianglePair> find_crossings(const Mesh& mesh, const std::vector<int>& chosen) {
  return CrossingSearch(mesh, chosen).pairs();
}

}  // namespace meniscus
