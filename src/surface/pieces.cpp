#include "meniscus/surface/pieces.hpp"

#include "meniscus/surface/components.hpp"

namespace meniscus {

std::vector<Piece> measure_pieces(const Surface& surface, std::size_t count) {
  const Mesh& mesh = surface.mesh();
  const Vec3 apex = tank_centre(surface);
  using Sums = Eigen::Matrix<double, 6, 1>;  // 12 times the moment, 3 times the volume, and the two areas
  std::vector<Sums> sums(count, Sums::Zero());
  for (const int t : surface.owned_triangles()) {
    const Triangle& triangle = mesh.triangles[t];
    const Corners x = mesh.positions(triangle);
    const Vec3 area = area_vector(x);
    const double prism = area.dot(x[0] - apex);
    Sums& sum = sums[mesh.vertices[triangle.corners[0]].piece];
    for (int axis = 0; axis < 3; ++axis) sum[axis] += prism * (x[0][axis] + x[1][axis] + x[2][axis] - 3.0 * apex[axis]);
    sum[3] += prism;
    sum[triangle.is_free() ? 4 : 5] += area.norm();
  }
  if (count > 0) surface.ranks().sum_each({sums.front().data(), 6 * count});
  std::vector<Piece> pieces;
  for (const Sums& sum : sums) pieces.push_back({sum[3] / 3.0, apex + 0.25 * sum.head<3>() / sum[3], sum[4], sum[5]});
  return pieces;
}

std::vector<Vec3> measure_velocities(const Surface& surface, std::size_t count) {
  Components pieces{{}, static_cast<int>(count)};
  pieces.of_vertex.reserve(surface.mesh().vertices.size());
  for (const Vertex& vertex : surface.mesh().vertices) pieces.of_vertex.push_back(vertex.piece);
  return measure_velocities(surface, pieces);
}

}  // namespace meniscus
