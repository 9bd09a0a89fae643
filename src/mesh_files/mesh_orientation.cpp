#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "meniscus/geometry/box_tree.hpp"
#include "mesh_error.hpp"
#include "mesh_repair.hpp"

namespace meniscus {
namespace {

/// The connected parts of a closed mesh.
struct Shells {
  std::vector<int> of_triangle;
  std::vector<int> first_triangle;

  int count() const { return static_cast<int>(first_triangle.size()); }
};

void flip(Index3& triangle) { std::swap(triangle[1], triangle[2]); }

/// Finds the shells, and turns each facet to agree with its shell's first: neighbours run along their edge both ways.
Shells orient_alike(TriangleMesh& mesh, const std::vector<int>& twins) {
  constexpr int unseen = -1;
  Shells shells{std::vector<int>(mesh.triangles.size(), unseen), {}};
  std::vector<bool> flipped(mesh.triangles.size(), false);
  std::vector<int> pending;
  const auto reach_across = [&](int h) {
    const int other = twins[h] / 3;
    const bool must_flip = flipped[h / 3] != (start_vertex(mesh, h) == start_vertex(mesh, twins[h]));
    if (shells.of_triangle[other] == unseen) {
      shells.of_triangle[other] = shells.of_triangle[h / 3];
      flipped[other] = must_flip;
      pending.push_back(other);
    } else if (flipped[other] != must_flip) {
      throw MeshError(fmt::format("the surface through {} has only one side, so it has no inside; export it again",
                                  point_text(mesh.points[start_vertex(mesh, h)])));
    }
  };
  for (int first = 0; first < std::ssize(mesh.triangles); ++first) {
    if (shells.of_triangle[first] != unseen) continue;
    shells.of_triangle[first] = shells.count();
    shells.first_triangle.push_back(first);
    for (pending = {first}; !pending.empty();) {
      const int t = pending.back();
      pending.pop_back();
      for (int h = 3 * t; h < 3 * t + 3; ++h) reach_across(h);
    }
  }
  for (std::size_t t = 0; t < flipped.size(); ++t) {
    if (flipped[t]) flip(mesh.triangles[t]);
  }
  return shells;
}

const Vec3& point_of_shell(const TriangleMesh& mesh, const Shells& shells, int shell) {
  return mesh.points[mesh.triangles[shells.first_triangle[shell]][0]];
}

/// Negative for a shell that faces inward.
std::vector<double> shell_volumes(const TriangleMesh& mesh, const Shells& shells) {
  std::vector<double> volumes(shells.count(), 0.0);
  std::vector<double> areas(shells.count(), 0.0);
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const int shell = shells.of_triangle[t];
    const Vec3 area = mesh.area_vector(mesh.triangles[t]);
    volumes[shell] += area.dot(mesh.points[mesh.triangles[t][0]] - point_of_shell(mesh, shells, shell)) / 3.0;
    areas[shell] += area.norm();
  }
  for (int shell = 0; shell < shells.count(); ++shell) {
    if (std::abs(volumes[shell]) > 1e-8 * std::pow(areas[shell], 1.5)) continue;
    throw MeshError(fmt::format("the surface through {} encloses no volume; give it a thickness, or remove it",
                                point_text(point_of_shell(mesh, shells, shell))));
  }
  return volumes;
}

/// Whether the segment from p to q pierces or touches a triangle in whose plane it does not lie
/// (Moeller and Trumbore 1997): p + t (q - p) = a + u (b - a) + v (c - a).
bool segment_meets(const Vec3& p, const Vec3& q, const std::array<Vec3, 3>& triangle) {
  constexpr double slack = 1e-9;
  const auto& [a, b, c] = triangle;
  const Vec3 normal = (b - a).cross(c - a);
  const double determinant = normal.dot(p - q);
  if (std::abs(determinant) <= slack * normal.norm() * (p - q).norm()) return false;
  const Vec3 arm = (p - q).cross(p - a) / determinant;
  const double t = normal.dot(p - a) / determinant;
  const double u = arm.dot(c - a);
  const double v = -arm.dot(b - a);
  return std::min({t, 1.0 - t, u, v, 1.0 - u - v}) >= -slack;
}

/// For each shell, those that it touches or overlaps.
std::vector<std::set<int>> find_contacts(const TriangleMesh& mesh, const Shells& shells, const BoxTree& tree) {
  std::vector<std::set<int>> contacts(shells.count());
  const double slack = 1e-9 * tree.bounds().diagonal().norm();
  for (int h = 0; h < 3 * std::ssize(mesh.triangles); ++h) {
    if (start_vertex(mesh, h) > end_vertex(mesh, h)) continue;  // its twin stands for it
    const Vec3& p = mesh.points[start_vertex(mesh, h)];
    const Vec3& q = mesh.points[end_vertex(mesh, h)];
    const int shell = shells.of_triangle[h / 3];
    tree.visit_overlapping(grown(Bounds(p).extend(q), slack), [&](int t) {
      const int other = shells.of_triangle[t];
      if (other == shell || !segment_meets(p, q, mesh.corners(mesh.triangles[t]))) return;
      contacts[shell].insert(other);
      contacts[other].insert(shell);
    });
  }
  return contacts;
}

/// Whether the ray from p along +x crosses a triangle. Seen along x, p is in the triangle if an odd number of its edges
/// pass above p; each edge gives the same answer for both its triangles, so no ray slips between them.
bool ray_crosses(const Vec3& p, const TriangleMesh& mesh, const Index3& triangle) {
  bool within = false;
  for (int i = 0; i < 3; ++i) {
    Vec3 a = mesh.points[triangle[i]] - p;
    Vec3 b = mesh.points[triangle[(i + 1) % 3]] - p;
    if (a.y() > b.y()) std::swap(a, b);
    if (a.y() <= 0.0 && b.y() > 0.0 && a.z() * b.y() > b.z() * a.y()) within = !within;
  }
  const Vec3 normal = mesh.area_vector(triangle);
  return within && normal.dot(mesh.points[triangle[0]] - p) * normal.x() > 0.0;
}

/// How the shells of a mesh lie in and against each other.
class Nesting {
 public:
  static constexpr int outermost = -1;

  Nesting(const TriangleMesh& mesh, const Shells& shells)
      : mesh_(mesh),
        shells_(shells),
        volumes_(shell_volumes(mesh, shells)),
        contacts_(shells.count()),
        parents_(shells.count(), outermost) {
    if (shells.count() == 1) return;
    const BoxTree tree(triangle_bounds(mesh));
    contacts_ = find_contacts(mesh, shells, tree);
    for (int shell = 0; shell < shells.count(); ++shell) parents_[shell] = smallest_around(shell, tree);
    for (int shell = 0; shell < shells.count(); ++shell) find_cavity_around(shell);
    require_closed_cavities();
  }

  bool is_cavity(int shell) const { return parents_[shell] != outermost && !is_cavity(parents_[shell]); }
  bool faces_inward(int shell) const { return volumes_[shell] < 0.0; }

  /// For each shell, the number of its solid. A cavity goes with the shell around it, and no two in a solid touch.
  std::vector<int> solid_numbers() const {
    const auto owner = [&](int shell) { return is_cavity(shell) ? parents_[shell] : shell; };
    std::vector<std::set<int>> rivals(shells_.count());
    for (int shell = 0; shell < shells_.count(); ++shell) {
      for (const int other : contacts_[shell]) rivals[owner(shell)].insert(owner(other));
    }
    std::vector<int> numbers(shells_.count(), 0);
    for (int shell = 0; shell < shells_.count(); ++shell) {
      const auto has_its_number = [&](int other) { return other < shell && numbers[other] == numbers[shell]; };
      while (std::ranges::any_of(rivals[shell], has_its_number)) ++numbers[shell];
    }
    for (int shell = 0; shell < shells_.count(); ++shell) numbers[shell] = numbers[owner(shell)];
    return numbers;
  }

 private:
  double size(int shell) const { return std::abs(volumes_[shell]); }

  /// The smallest shell that encloses this one and does not touch it.
  int smallest_around(int shell, const BoxTree& tree) const {
    const Vec3& p = point_of_shell(mesh_, shells_, shell);
    std::map<int, int> crossings;
    tree.visit_overlapping({p, Vec3(tree.bounds().max().x(), p.y(), p.z())}, [&](int t) {
      if (ray_crosses(p, mesh_, mesh_.triangles[t])) ++crossings[shells_.of_triangle[t]];
    });
    int smallest = outermost;
    for (const auto& [other, count] : crossings) {
      if (count % 2 == 0 || size(other) <= size(shell) || contacts_[shell].contains(other)) continue;
      if (smallest == outermost || size(other) < size(smallest)) smallest = other;
    }
    return smallest;
  }

  /// A part may rest against the wall of a cavity. Only the way that it faces in the file tells it from another cavity.
  void find_cavity_around(int shell) {
    const int parent = parents_[shell];
    if (parent == outermost || faces_inward(shell) != faces_inward(parent)) return;
    for (const int other : contacts_[shell]) {
      if (parents_[other] == parent && faces_inward(other) != faces_inward(parent)) parents_[shell] = other;
    }
  }

  /// A cavity that meets its own outer shell or another cavity has a wall of no thickness.
  void require_closed_cavities() const {
    std::vector<Bounds> boxes(shells_.count());
    for (std::size_t t = 0; t < mesh_.triangles.size(); ++t) {
      boxes[shells_.of_triangle[t]].extend(bounds_of(mesh_.corners(mesh_.triangles[t])));
    }
    for (int shell = 0; shell < shells_.count(); ++shell) {
      for (const int other : contacts_[shell]) {
        const bool is_open =
            faces_inward(shell) && !faces_inward(other) && !is_cavity(shell) && boxes[other].contains(boxes[shell]);
        if (!is_open && !(is_cavity(shell) && is_cavity(other) && parents_[shell] == parents_[other])) continue;
        throw MeshError(fmt::format(
            "the cavity through {} touches the outer surface or another cavity; subtract it in the CAD program",
            point_text(point_of_shell(mesh_, shells_, shell))));
      }
    }
  }

  const TriangleMesh& mesh_;
  const Shells& shells_;
  std::vector<double> volumes_;
  std::vector<std::set<int>> contacts_;
  std::vector<int> parents_;
};

}  // namespace

std::vector<TriangleMesh> solids_of(TriangleMesh mesh) {
  const Shells shells = orient_alike(mesh, twin_half_edges(mesh));
  const Nesting nesting(mesh, shells);
  const std::vector<int> numbers = nesting.solid_numbers();
  std::vector<TriangleMesh> solids(std::ranges::max(numbers) + 1);
  constexpr int unused = -1;
  std::vector<int> new_index(mesh.points.size(), unused);  // a point belongs to one shell
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const int shell = shells.of_triangle[t];
    TriangleMesh& solid = solids[numbers[shell]];
    Index3& triangle = solid.triangles.emplace_back(mesh.triangles[t]);
    for (int& corner : triangle) {
      if (new_index[corner] == unused) {
        new_index[corner] = static_cast<int>(solid.points.size());
        solid.points.push_back(mesh.points[corner]);
      }
      corner = new_index[corner];
    }
    if (nesting.faces_inward(shell) != nesting.is_cavity(shell)) flip(triangle);
  }
  return solids;
}

}  // namespace meniscus
