#include "meniscus/geometry/mesh_normals.hpp"

#include <algorithm>
#include <cmath>

namespace meniscus {
namespace {

/// How far round the arc from the unit vector a to b the direction g lies, as a fraction of their chord.
double fraction_of_arc(const Vec3& a, const Vec3& b, const Vec3& g) {
  const double cosine = a.dot(b);
  const double of_a = std::max(g.dot(a) - cosine * g.dot(b), 0.0);
  const double of_b = std::max(g.dot(b) - cosine * g.dot(a), 0.0);
  return of_a + of_b > 0.0 ? of_b / (of_a + of_b) : 0.5;
}

Vec3 between(const Vec3& a, const Vec3& b, double fraction) { return (a + fraction * (b - a)).normalized(); }

}  // namespace

MeshNormals::MeshNormals(const MeshDistance& mesh, double offset) : mesh_(mesh), offset_(offset) {
  group_corners();
  average_normals();
  average_curvatures();
}

bool MeshNormals::is_crease(int half_edge) const {
  constexpr double cosine = 0.865;  // just over 30 degrees, so that round-off cannot split a twelve-sided rod
  return mesh_.face_normal(half_edge).dot(mesh_.face_normal(mesh_.twin(half_edge))) < cosine;
}

void MeshNormals::group_corners() {
  constexpr int none = -1;
  wedge_of_corner_.assign(3 * mesh_.mesh().triangles.size(), none);
  const auto start_wedge = [&](int h) {
    do {
      wedge_of_corner_[h] = static_cast<int>(wedges_.size());
      h = mesh_.next_around_vertex(h);
    } while (wedge_of_corner_[h] == none && !is_crease(h));
    wedges_.emplace_back();
  };
  for (int h = 0; h < std::ssize(wedge_of_corner_); ++h) {
    if (is_crease(h)) start_wedge(h);
  }
  for (int h = 0; h < std::ssize(wedge_of_corner_); ++h) {
    if (wedge_of_corner_[h] == none) start_wedge(h);
  }
}

/// Weighting by area as well as angle keeps a large flat face flat beside the small facets of a fillet.
void MeshNormals::average_normals() {
  const TriangleMesh& mesh = mesh_.mesh();
  for (int h = 0; h < std::ssize(wedge_of_corner_); ++h) {
    wedges_[wedge_of_corner_[h]].normal += mesh_.corner_angle(h) * mesh.area_vector(mesh.triangles[h / 3]);
  }
  for (Sample& wedge : wedges_) wedge.normal.normalize();
}

void MeshNormals::average_curvatures() {
  const TriangleMesh& mesh = mesh_.mesh();
  std::vector<double> weights(wedges_.size(), 0.0);
  for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
    const double area = mesh.area_vector(mesh.triangles[t]).norm();
    if (area == 0.0) continue;
    const Mat3 curvature = face_curvature(t);
    for (int h = 3 * t; h < 3 * t + 3; ++h) {
      wedges_[wedge_of_corner_[h]].curvature += area * curvature;
      weights[wedge_of_corner_[h]] += area;
    }
  }
  for (std::size_t i = 0; i < wedges_.size(); ++i) {
    if (weights[i] > 0.0) wedges_[i].curvature /= weights[i];
  }
}

/// The symmetric part of grad n = sum n_i (grad w_i)^T, where corner i has the normal n_i and the barycentric weight
/// w_i, and grad w_i = n x (the opposite edge) / 2A (Rusinkiewicz 2004).
Mat3 MeshNormals::face_curvature(int triangle) const {
  const Vec3 area = mesh_.mesh().area_vector(mesh_.mesh().triangles[triangle]);
  Mat3 gradient = Mat3::Zero();
  for (int h = 3 * triangle; h < 3 * triangle + 3; ++h) {
    gradient += at_corner(h).normal * area.cross(mesh_.edge_vector(next_half_edge(h))).transpose();
  }
  return (gradient + gradient.transpose()) / (4.0 * area.squaredNorm());
}

MeshNormals::Sample MeshNormals::at(const MeshFoot& foot) const {
  if (foot.on == MeshFoot::On::edge && is_crease(foot.half_edge)) return on_crease(foot);
  if (foot.on == MeshFoot::On::vertex && meets_crease(foot.half_edge)) return on_creased_vertex(foot);
  return on_face(foot.half_edge / 3, foot.weights);
}

bool MeshNormals::meets_crease(int half_edge) const {
  int h = half_edge;
  do {
    if (is_crease(h)) return true;
    h = mesh_.next_around_vertex(h);
  } while (h != half_edge);
  return false;
}

MeshNormals::Sample MeshNormals::on_face(int triangle, const Vec3& weights) const {
  Sample sum;
  for (int i = 0; i < 3; ++i) {
    sum.normal += weights[i] * at_corner(3 * triangle + i).normal;
    sum.curvature += weights[i] * at_corner(3 * triangle + i).curvature;
  }
  const Vec3 normal = sum.normal.normalized();
  const Mat3 onto_tangent = Mat3::Identity() - normal * normal.transpose();
  return {normal, onto_tangent * sum.curvature * onto_tangent};
}

/// As the direction from the crease turns from one facet's normal to the other's, the normal turns from the smooth
/// normal of one side to that of the other. Between flat sides it is the direction itself.
MeshNormals::Sample MeshNormals::on_crease(const MeshFoot& foot) const {
  const int h = foot.half_edge;
  const int twin = mesh_.twin(h);
  const double along = foot.weights[next_half_edge(h) % 3];
  const Vec3 this_side = between(at_corner(h).normal, at_corner(next_half_edge(h)).normal, along);
  const Vec3 other_side = between(at_corner(next_half_edge(twin)).normal, at_corner(twin).normal, along);
  const double turned = fraction_of_arc(mesh_.face_normal(h), mesh_.face_normal(twin), foot.direction);
  const Vec3 normal = between(this_side, other_side, turned);
  return {normal, cylinder_curvature(normal, mesh_.edge_vector(h).normalized(), offset_)};
}

/// The fillets of the edges that meet here surround a patch of a sphere. On each of them the normal differs from the
/// direction by a known amount; weights of inverse squared distance carry those differences across the patch.
MeshNormals::Sample MeshNormals::on_creased_vertex(const MeshFoot& foot) const {
  Vec3 difference = Vec3::Zero();
  double total_weight = 0.0;
  int h = foot.half_edge;
  do {
    const int beside = next_half_edge(mesh_.twin(h));
    const double turned = fraction_of_arc(mesh_.face_normal(h), mesh_.face_normal(beside), foot.direction);
    const Vec3 direction = between(mesh_.face_normal(h), mesh_.face_normal(beside), turned);
    const double weight = 1.0 / ((foot.direction - direction).squaredNorm() + 1e-24);
    difference += weight * (between(at_corner(h).normal, at_corner(beside).normal, turned) - direction);
    total_weight += weight;
    h = mesh_.next_around_vertex(h);
  } while (h != foot.half_edge);
  const Vec3 normal = (foot.direction + difference / total_weight).normalized();
  return {normal, sphere_curvature(normal, offset_)};
}

}  // namespace meniscus
