#include "meniscus/geometry/mesh_distance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace meniscus {
namespace {

Vec3 weighted_point(const std::array<Vec3, 3>& corners, const Vec3& weights) {
  return weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2];
}

}  // namespace

Vec3 nearest_weights(const std::array<Vec3, 3>& corners, const Vec3& n, const Vec3& p) {
  const std::array<Vec3, 3> to = {corners[0] - p, corners[1] - p, corners[2] - p};
  const Vec3 areas(n.dot(to[1].cross(to[2])), n.dot(to[2].cross(to[0])), n.dot(to[0].cross(to[1])));
  if (areas.minCoeff() > 0.0) return areas / areas.sum();

  Vec3 weights = Vec3::UnitX();
  double least = std::numeric_limits<double>::infinity();
  for (int opposite = 0; opposite < 3; ++opposite) {
    if (areas[opposite] > 0.0) continue;  // p is on the inner side of this edge
    const int i = (opposite + 1) % 3;
    const int j = (opposite + 2) % 3;
    const Vec3 edge = to[j] - to[i];
    const double t = std::clamp(-to[i].dot(edge) / edge.squaredNorm(), 0.0, 1.0);
    const double squared_distance = (to[i] + t * edge).squaredNorm();
    if (squared_distance >= least) continue;
    least = squared_distance;
    weights[opposite] = 0.0;
    weights[i] = 1.0 - t;
    weights[j] = t;
  }
  return weights;
}

MeshDistance::MeshDistance(TriangleMesh mesh)
    : mesh_(std::move(mesh)),
      tree_(mesh_),
      twins_(twin_half_edges(mesh_)),
      vertex_normals_(mesh_.points.size(), Vec3::Zero()) {
  face_normals_.reserve(mesh_.triangles.size());
  for (const Index3& triangle : mesh_.triangles) face_normals_.push_back(mesh_.area_vector(triangle).normalized());
  for (int h = 0; h < std::ssize(twins_); ++h) {
    vertex_normals_[start_vertex(mesh_, h)] += corner_angle(h) * face_normal(h);
  }
}

double MeshDistance::corner_angle(int half_edge) const {
  const Vec3 a = edge_vector(half_edge);
  const Vec3 b = -edge_vector(previous_half_edge(half_edge));
  return std::atan2(a.cross(b).norm(), a.dot(b));
}

std::optional<MeshFoot> MeshDistance::foot_within(const Vec3& point, double reach) const {
  const std::optional<int> triangle = tree_.nearest(point, reach);
  if (!triangle) return std::nullopt;
  return foot_on_triangle(*triangle, point);
}

MeshFoot MeshDistance::foot_on_triangle(int triangle, const Vec3& point) const {
  const std::array<Vec3, 3> corners = mesh_.corners(mesh_.triangles[triangle]);
  MeshFoot foot;
  foot.weights = nearest_weights(corners, face_normals_[triangle], point);
  foot.point = weighted_point(corners, foot.weights);
  int lightest = 0;
  int heaviest = 0;
  if (foot.weights.minCoeff(&lightest) == 0.0) {
    foot.on = foot.weights.maxCoeff(&heaviest) == 1.0 ? MeshFoot::On::vertex : MeshFoot::On::edge;
  }
  foot.half_edge = 3 * triangle + (foot.on == MeshFoot::On::vertex ? heaviest : (lightest + 1) % 3);

  foot.direction = pseudo_normal(foot);
  const Vec3 away = point - foot.point;
  foot.distance = away.dot(foot.direction);
  if (foot.on == MeshFoot::On::face) {
    foot.point = point - foot.distance * foot.direction;  // more exact than the weights, on a thin triangle
  } else if (away.norm() > 1e-12 * bounds().diagonal().norm()) {
    foot.distance = std::copysign(away.norm(), foot.distance);
    foot.direction = away / foot.distance;
  }
  return foot;
}

Vec3 MeshDistance::pseudo_normal(const MeshFoot& foot) const {
  const int h = foot.half_edge;
  if (foot.on == MeshFoot::On::face) return face_normal(h);
  if (foot.on == MeshFoot::On::edge) return (face_normal(h) + face_normal(twin(h))).normalized();
  return vertex_normals_[start_vertex(mesh_, h)].normalized();
}

}  // namespace meniscus
