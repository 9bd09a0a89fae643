#include "meniscus/surface/pieces.hpp"

#include "meniscus/surface/components.hpp"

namespace meniscus {

std::vector<Piece> measure_pieces(const Surface& surface, std::size_t count) {
  const Mesh& mesh = surface.mesh();
  const Vec3 apex = tank_centre(surface);
  Eigen::Matrix<double, 6, Eigen::Dynamic> sums = Eigen::MatrixXd::Zero(6, static_cast<Eigen::Index>(count));
  for (const int t : surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    const Corners corners = mesh.positions(triangle);
    auto sum = sums.col(mesh.vertices[triangle.corners[0]].piece);
    const double volume = cone_volume(corners, apex);
    sum.head<3>() += 0.75 * volume * (centroid(corners) - apex);
    sum[3] += volume;
    sum[triangle.is_free() ? 4 : 5] += area_vector(corners).norm();
  }
  surface.ranks().sum_each({sums.data(), static_cast<std::size_t>(sums.size())});
  std::vector<Piece> pieces;
  for (const auto& sum : sums.colwise()) pieces.push_back({sum[3], apex + sum.head<3>() / sum[3], sum[4], sum[5]});
  return pieces;
}

std::vector<Vec3> measure_velocities(const Surface& surface, std::size_t count) {
  Components pieces{{}, static_cast<int>(count)};
  pieces.of_vertex.reserve(surface.mesh().vertices.size());
  for (const Vertex& vertex : surface.mesh().vertices) pieces.of_vertex.push_back(vertex.piece);
  return measure_velocities(surface, pieces);
}

}  // namespace meniscus
