#include "flaws.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include "crossings.hpp"
#include "remesher.hpp"
#include "ridges.hpp"
#include "topology.hpp"

namespace meniscus {
namespace {

/// Sums over the edges from a vertex.
struct Spokes {
  Vec3 sum = Vec3::Zero();
  double squares = 0.0;
  int count = 0;

  void add(const Vec3& spoke) {
    sum += spoke;
    squares += spoke.squaredNorm();
    ++count;
  }
  bool lean_by(double share) const { return sum.squaredNorm() > square(share) * squares * count; }
};

class Inspector {
 public:
  Inspector(const Surface& surface, const Surroundings& surroundings, const RemeshLimits& limits)
      : mesh_(surface.mesh()),
        contacts_(surface.contacts()),
        surroundings_(surroundings),
        limits_(limits),
        obtuse_(square(std::sin(0.5 * limits.angle_excess))),
        flags_(mesh_.vertices.size(), 0),
        spokes_(flags_.size()),
        latest_side_(flags_.size(), none),
        foot_of_(flags_.size(), none) {}

  /// For what shows in one triangle.
  void inspect(int t) {
    const Index3& v = mesh_.triangles[t].corners;
    const Corners x = mesh_.positions(v);
    const Corners sides = {x[1] - x[0], x[2] - x[1], x[0] - x[2]};
    const Vec3 squares(sides[0].squaredNorm(), sides[1].squaredNorm(), sides[2].squaredNorm());
    int on_seams = 0;
    for (int i = 0; i < 3; ++i) {
      const int from = v[i];
      const int to = v[(i + 1) % 3];
      const double target = target_length(from, to);
      if (squares[i] > square(limits_.longest * target) || squares[i] < square(limits_.shortest * target)) {
        flags_[from] = flags_[to] = 1;
      }
      const double next = squares[(i + 1) % 3];
      const double last = squares[(i + 2) % 3];
      const double excess = squares[i] - next - last;  // by the law of cosines
      const bool is_obtuse = excess > 0.0 && square(excess) > 4.0 * obtuse_ * next * last;
      if (is_obtuse || (is_on_seam(from) && is_on_seam(to))) {
        sides_.push_back({from, t, std::exchange(latest_side_[to], static_cast<int>(sides_.size()))});
      }
      if (is_on_seam(from)) {
        ++on_seams;
      } else {
        spokes_[from].add(sides[i]);
      }
    }
    if (on_seams > 0 && troubles_a_seam(mesh_.triangles[t], x)) flags_[v[0]] = flags_[v[1]] = flags_[v[2]] = 1;
  }

  /// For what shows only with a neighbour, once all have been inspected.
  void pair(int t) {
    const Index3& v = mesh_.triangles[t].corners;
    for (int i = 0; i < 3; ++i) {
      for (int s = latest_side_[v[i]]; s != none; s = sides_[s].earlier) {
        if (sides_[s].from != v[(i + 1) % 3]) continue;
        const int left = sides_[s].triangle;
        inspect({sides_[s].from, v[i], left, t, mesh_.triangles[left].from(v[i])[1], v[(i + 2) % 3]});
      }
    }
  }

  bool is_flawed(int v) const { return flags_[v] != 0 || spokes_[v].lean_by(limits_.off_centre); }

 private:
  static constexpr int none = -1;

  /// A side of a triangle that waits for the one across it. It is listed under the vertex at which it ends.
  struct Side {
    int from;
    int triangle;
    int earlier;  ///< in that list
  };

  const Vec3& position(int v) const { return mesh_.vertices[v].position; }
  double target_length(int a, int b) const {
    return 0.5 * (mesh_.vertices[a].edge_length + mesh_.vertices[b].edge_length);
  }
  bool is_on_seam(int v) const { return contacts_[v].surfaces() > 1; }

  const Nearest& foot(int v, SolidId solid) {
    if (foot_of_[v] == none || feet_[foot_of_[v]].first != solid) {
      foot_of_[v] = static_cast<int>(feet_.size());
      feet_.emplace_back(solid, surroundings_.nearest(solid, position(v)));
    }
    return feet_[foot_of_[v]].second;
  }

  /// Whether a wet triangle is squeezed or turned over, or cuts off a ridge.
  bool lies_badly(const Triangle& triangle, const Vec3& area) {
    const Index3& v = triangle.corners;
    const double least = squeezed_area * square(mesh_.vertices[v[0]].edge_length);
    if (is_on_plane(mesh_, triangle)) return -area.dot(triangle.solid.inward()) < least;
    for (int i = 0; i < 3; ++i) {
      const int next = v[(i + 1) % 3];
      const Nearest& here = foot(v[i], triangle.solid);
      if (-area.dot(here.normal) < least) return true;
      if (ridge_between(here, foot(next, triangle.solid), target_length(v[i], next))) return true;
    }
    return false;
  }

  bool troubles_a_seam(const Triangle& triangle, const Corners& x) {
    const Index3& v = triangle.corners;
    const Vec3 area = area_vector(x);
    const auto is_dry = [&](int corner) { return contacts_[corner].is_dry(); };
    if (triangle.is_free() ? std::ranges::none_of(v, is_dry) : lies_badly(triangle, area)) return true;
    for (int i = 0; i < 3; ++i) {
      const int j = (i + 1) % 3;
      if (!contacts_[v[i]].on_contact_line() || !contacts_[v[j]].on_contact_line()) continue;
      const double clearance = crowded * target_length(v[i], v[j]);
      if (4.0 * area.squaredNorm() < square(clearance) * (x[j] - x[i]).squaredNorm()) return true;
    }
    return false;
  }

  void inspect(const Edge& edge) {
    const Triangle& left = mesh_.triangles[edge.left];
    if (left.solid != mesh_.triangles[edge.right].solid) {
      return spokes_[edge.from].add(position(edge.to) - position(edge.from));
    }
    const bool spans_solid = left.is_free() && is_on_seam(edge.from) && is_on_seam(edge.to);
    if (spans_solid || has_wide_angles({position(edge.from), position(edge.to)}, position(edge.left_tip),
                                       position(edge.right_tip), limits_)) {
      flags_[edge.from] = flags_[edge.to] = 1;
    }
  }

  const Mesh& mesh_;
  const std::vector<Contact>& contacts_;
  const Surroundings& surroundings_;
  const RemeshLimits& limits_;
  double obtuse_;  ///< the squared cosine of an angle without which no edge flips
  std::vector<char> flags_;
  std::vector<Spokes> spokes_;  ///< of a vertex on a seam, only those along it
  std::vector<Side> sides_;
  std::vector<int> latest_side_;
  std::deque<std::pair<SolidId, Nearest>> feet_;
  std::vector<int> foot_of_;  ///< by vertex: the last that was found for it
};

}  // namespace

std::vector<char> find_flaws(const Surface& surface, const std::vector<char>& candidates,
                             const Surroundings& surroundings, const RemeshLimits& limits) {
  const Mesh& mesh = surface.mesh();
  std::vector<int> triangles;
  triangles.reserve(mesh.triangles.size());
  for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
    if (mesh.triangles[t].has_any(candidates)) triangles.push_back(t);
  }
  Inspector inspector(surface, surroundings, limits);
  for (const int t : triangles) inspector.inspect(t);
  for (const int t : triangles) inspector.pair(t);
  std::vector<char> flaws(mesh.vertices.size());
  for (int v = 0; v < std::ssize(flaws); ++v)
    flaws[v] = static_cast<char>(candidates[v] != 0 && inspector.is_flawed(v));
  return flaws;
}

}  // namespace meniscus
