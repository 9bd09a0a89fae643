#include "meniscus/geometry/triangle_tree.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "meniscus/core/quad.hpp"

namespace meniscus {
namespace {

constexpr int width = 4;

/// Four vectors.
struct Vectors {
  Quad x;
  Quad y;
  Quad z;

  void set(int lane, const Vec3& v) {
    x.lanes[lane] = v.x();
    y.lanes[lane] = v.y();
    z.lanes[lane] = v.z();
  }
  [[gnu::always_inline]] Vectors operator-(const Vectors& b) const { return {x - b.x, y - b.y, z - b.z}; }
  [[gnu::always_inline]] Vectors operator*(const Quad& a) const { return {a * x, a * y, a * z}; }
  [[gnu::always_inline]] Quad dot(const Vectors& b) const { return x * b.x + y * b.y + z * b.z; }
  [[gnu::always_inline]] Vectors cross(const Vectors& b) const {
    return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
  }
};

struct Branch {
  Vectors low;
  Vectors high;
  std::array<int, width> children;  ///< a branch's index, or the complement of a leaf's
  int count;

  [[gnu::always_inline]] Quad squared_distances(const Vectors& point) const {
    const Vectors below = low - point;
    const Vectors above = point - high;
    const Vectors gap{below.x.at_least(above.x).at_least(Quad{}), below.y.at_least(above.y).at_least(Quad{}),
                      below.z.at_least(above.z).at_least(Quad{})};
    return gap.dot(gap);
  }
};

/// Spare lanes repeat the last triangle.
struct Leaf {
  std::array<Vectors, 3> corners;
  Vectors normal;
  std::array<Quad, 3> edge_scales;  ///< one over the squared length of the edge from each corner to the next
  std::array<int, width> triangles;

  /// To the plane if the point is over the triangle, and else to the nearest edge.
  [[gnu::always_inline]] Quad squared_distances(const Vectors& point) const {
    Quad to_edges = Quad::all(HUGE_VAL);
    Quad inside = Quad::all(HUGE_VAL);
    for (int i = 0; i < 3; ++i) {
      const Vectors edge = corners[(i + 1) % 3] - corners[i];
      const Vectors from = point - corners[i];
      const Vectors gap = from - edge * (from.dot(edge) * edge_scales[i]).at_least(Quad{}).at_most(Quad::all(1.0));
      to_edges = to_edges.at_most(gap.dot(gap));
      inside = inside.at_most(edge.cross(from).dot(normal));
    }
    const Quad height = normal.dot(point - corners[0]);
    return {inside.lanes > 0.0 ? (height * height).lanes : to_edges.lanes};
  }
};

struct Item {
  Bounds box;
  int triangle;
};

double half_area(const Bounds& box) {
  const Vec3 sides = box.sizes();
  return sides.x() * sides.y() + sides.y() * sides.z() + sides.z() * sides.x();
}

/// Parts some items by their centres, where the boxes' areas times their counts are least (MacDonald and Booth 1990).
/// It tries a few planes across each axis, and leaves whole leaves and an eighth of the items at least on either side.
std::array<std::span<Item>, 2> halve(std::span<Item> items) {
  constexpr int bins = 12;
  if (items.size() <= width) return {items, {}};
  Bounds centres;
  for (const Item& item : items) centres.extend(item.box.center());
  int best_axis = 0;
  centres.sizes().maxCoeff(&best_axis);
  std::size_t first_half = items.size() / 2;
  double least = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    if (centres.sizes()[axis] == 0.0) continue;
    const double scale = bins / centres.sizes()[axis];
    std::array<Bounds, bins> boxes;
    std::array<std::size_t, bins> counts = {};
    for (const Item& item : items) {
      const int bin = std::min(static_cast<int>(scale * (item.box.center()[axis] - centres.min()[axis])), bins - 1);
      boxes[bin].extend(item.box);
      ++counts[bin];
    }
    std::array<Bounds, bins> beyond = boxes;
    for (int bin = bins - 2; bin > 0; --bin) beyond[bin].extend(beyond[bin + 1]);
    Bounds before;
    std::size_t count = 0;
    for (int bin = 1; bin < bins; ++bin) {
      before.extend(boxes[bin - 1]);
      count += counts[bin - 1];
      if (8 * std::min(count, items.size() - count) < items.size()) continue;
      const double cost = half_area(before) * static_cast<double>(count) +
                          half_area(beyond[bin]) * static_cast<double>(items.size() - count);
      if (cost >= least) continue;
      least = cost;
      best_axis = axis;
      first_half = count;
    }
  }
  first_half = std::clamp<std::size_t>((first_half + width / 2) / width, 1, (items.size() - 1) / width) * width;
  std::ranges::nth_element(items, items.begin() + static_cast<std::ptrdiff_t>(first_half), {},
                           [=](const Item& item) { return item.box.min()[best_axis] + item.box.max()[best_axis]; });
  return {items.first(first_half), items.subspan(first_half)};
}

/// Returns -1 if no triangle is within the squared `reach`. The root is the last branch.
int search(std::span<const Branch> branches, const Leaf* leaves, const Vec3& place, double reach) {
  struct Pending {
    int child;
    double squared_distance;
  };
  const Vectors point{Quad::all(place.x()), Quad::all(place.y()), Quad::all(place.z())};
  std::array<Pending, 256> stack;  // a branch has at most (7/8)^2 of its parent's triangles, and leaves three here
  if (branches.back().count == 0) return -1;
  int size = 0;
  int best = -1;
  for (int child = static_cast<int>(branches.size()) - 1;;) {
    if (child < 0) {
      const Leaf& leaf = leaves[~child];
      const Quad distances = leaf.squared_distances(point);
      for (int lane = 0; lane < width; ++lane) {
        best = distances[lane] <= reach ? leaf.triangles[lane] : best;
        reach = std::min(reach, distances[lane]);
      }
    } else {
      const Branch& branch = branches[child];
      const Quad distances = branch.squared_distances(point);
      const int low = distances[1] < distances[0] ? 1 : 0;
      const int high = distances[3] < distances[2] ? 3 : 2;
      const double low_distance = std::min(distances[0], distances[1]);
      const double high_distance = std::min(distances[2], distances[3]);
      const int nearest = low + (high - low) * static_cast<int>(high_distance < low_distance);
      if (std::min(low_distance, high_distance) <= reach) {
        for (int lane = 0; lane < branch.count; ++lane) {
          stack[size] = {branch.children[lane], distances[lane]};
          size += static_cast<int>(distances[lane] <= reach) & static_cast<int>(lane != nearest);
        }
        child = branch.children[nearest];
        continue;
      }
    }
    while (size > 0 && stack[size - 1].squared_distance > reach) --size;
    if (size == 0) return best;
    child = stack[--size].child;
  }
}

}  // namespace

class TriangleTree::Parts {
 public:
  explicit Parts(const TriangleMesh& mesh) {
    std::vector<Item> items;
    items.reserve(mesh.triangles.size());
    for (const Index3& triangle : mesh.triangles) {
      items.push_back({bounds_of(mesh.corners(triangle)), static_cast<int>(items.size())});
    }
    leaves_.reserve(items.size() / width + 1);
    bounds_ = add_branch(mesh, items);
  }

  const Bounds& bounds() const { return bounds_; }
  int nearest(const Vec3& point, double reach) const {
    return vectorised([&] { return search(branches_, leaves_.data(), point, square(reach)); });
  }

 private:
  // These two return the box round their items.
  Bounds add_branch(const TriangleMesh& mesh, std::span<Item> items) {
    Branch branch = {};
    branch.low.x = Quad::all(HUGE_VAL);  // so that a spare lane is never the nearest
    Bounds whole;
    for (const std::span<Item> half : halve(items)) {
      for (const std::span<Item> quarter : halve(half)) {
        if (quarter.empty()) continue;
        const bool is_leaf = quarter.size() <= width;
        const Bounds box = is_leaf ? add_leaf(mesh, quarter) : add_branch(mesh, quarter);
        whole.extend(box);
        branch.low.set(branch.count, box.min());
        branch.high.set(branch.count, box.max());
        branch.children[branch.count++] =
            is_leaf ? ~static_cast<int>(leaves_.size() - 1) : static_cast<int>(branches_.size() - 1);
      }
    }
    branches_.push_back(branch);
    return whole;
  }

  Bounds add_leaf(const TriangleMesh& mesh, std::span<const Item> items) {
    Leaf& leaf = leaves_.emplace_back();
    Bounds box;
    for (int lane = 0; lane < width; ++lane) {
      const Item& item = items[std::min<std::size_t>(lane, items.size() - 1)];
      const std::array<Vec3, 3> corners = mesh.corners(mesh.triangles[item.triangle]);
      box.extend(item.box);
      leaf.triangles[lane] = item.triangle;
      leaf.normal.set(lane, mesh.area_vector(mesh.triangles[item.triangle]).normalized());
      for (int i = 0; i < 3; ++i) {
        leaf.corners[i].set(lane, corners[i]);
        leaf.edge_scales[i].lanes[lane] = 1.0 / (corners[(i + 1) % 3] - corners[i]).squaredNorm();
      }
    }
    return box;
  }

  std::vector<Branch> branches_;
  std::vector<Leaf> leaves_;
  Bounds bounds_;
};

TriangleTree::TriangleTree(const TriangleMesh& mesh) : parts_(std::make_shared<const Parts>(mesh)) {
  bounds_ = parts_->bounds();
}

std::optional<int> TriangleTree::nearest(const Vec3& point, double reach) const {
  const int triangle = parts_->nearest(point, reach);
  return triangle < 0 ? std::nullopt : std::optional(triangle);
}

}  // namespace meniscus
