#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "meniscus/geometry/box_tree.hpp"
#include "mesh_error.hpp"
#include "mesh_repair.hpp"

namespace meniscus {
namespace {

void require_closed(const TriangleMesh& mesh, const std::vector<int>& twins) {
  const auto edges_marked = [&](int mark) {
    const int h = static_cast<int>(std::ranges::find(twins, mark) - twins.begin());
    return fmt::format("from {} to {}", point_text(mesh.points[start_vertex(mesh, h)]),
                       point_text(mesh.points[end_vertex(mesh, h)]));
  };
  if (const auto count = std::ranges::count(twins, open_edge); count > 0) {
    throw MeshError(
        fmt::format("the mesh is open: {} edges lie on a hole, such as that {}; fill the holes, or export a "
                    "watertight solid",
                    count, edges_marked(open_edge)));
  }
  if (std::ranges::count(twins, crowded_edge) > 0) {
    throw MeshError(
        fmt::format("more than two facets share the edge {}; remove inner walls, or unite the parts that "
                    "touch there",
                    edges_marked(crowded_edge)));
  }
}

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

void require_apart(const TriangleMesh& mesh, const Shells& shells, const BoxTree& tree) {
  for (int h = 0; h < 3 * std::ssize(mesh.triangles); ++h) {
    if (start_vertex(mesh, h) > end_vertex(mesh, h)) continue;  // its twin stands for it
    const Vec3& p = mesh.points[start_vertex(mesh, h)];
    const Vec3& q = mesh.points[end_vertex(mesh, h)];
    tree.visit_overlapping(Bounds(p).extend(q), [&](int t) {
      if (shells.of_triangle[t] == shells.of_triangle[h / 3]) return;
      if (!segment_meets(p, q, mesh.corners(mesh.triangles[t]))) return;
      throw MeshError(fmt::format("two shells touch or overlap between {} and {}; unite them into one solid",
                                  point_text(p), point_text(q)));
    });
  }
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

/// A cavity is a shell that an odd number of others enclose.
std::vector<bool> find_cavities(const TriangleMesh& mesh, const Shells& shells) {
  std::vector<bool> is_cavity(shells.count(), false);
  if (shells.count() == 1) return is_cavity;
  const BoxTree tree(triangle_bounds(mesh));
  require_apart(mesh, shells, tree);
  for (int shell = 0; shell < shells.count(); ++shell) {
    const Vec3& p = point_of_shell(mesh, shells, shell);
    tree.visit_overlapping({p, Vec3(tree.bounds().max().x(), p.y(), p.z())}, [&](int t) {
      if (shells.of_triangle[t] != shell && ray_crosses(p, mesh, mesh.triangles[t])) is_cavity[shell].flip();
    });
  }
  return is_cavity;
}

}  // namespace

void orient_outward(TriangleMesh& mesh) {
  const std::vector<int> twins = twin_half_edges(mesh);
  require_closed(mesh, twins);
  const Shells shells = orient_alike(mesh, twins);
  const std::vector<double> volumes = shell_volumes(mesh, shells);
  const std::vector<bool> is_cavity = find_cavities(mesh, shells);
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    const int shell = shells.of_triangle[t];
    if ((volumes[shell] < 0.0) != is_cavity[shell]) flip(mesh.triangles[t]);
  }
}

}  // namespace meniscus
