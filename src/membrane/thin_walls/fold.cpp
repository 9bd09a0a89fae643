#include "membrane/thin_walls/fold.hpp"

#include <Eigen/Eigenvalues>

namespace meniscus::membrane {

std::optional<int> Fold::face_of(const Vec3& area) const {
  const double facing = area.dot(across);
  if (square(facing) <= 0.25 * area.squaredNorm()) return std::nullopt;
  return facing > 0.0 ? 0 : 1;
}

int Fold::side_of(const Tile& tile) const {
  return face_of(tile.area).value_or(faces[0].distance(tile.centre) < faces[1].distance(tile.centre) ? 0 : 1);
}

std::optional<Fold> find_fold(const std::vector<Tile>& tiles) {
  if (tiles.size() < 2) return std::nullopt;
  Mat3 spread = Mat3::Zero();
  for (const Tile& tile : tiles) {
    const double size = tile.area.norm();
    if (size > 0.0) spread.noalias() += (1.0 / size * tile.area) * tile.area.transpose();
  }
  Fold fold{Eigen::SelfAdjointEigenSolver<Mat3>().computeDirect(spread).eigenvectors().col(2), {}};
  for (const Tile& tile : tiles) {
    if (const std::optional<int> face = fold.face_of(tile.area)) fold.faces[*face].add(tile);
  }
  if (!fold.faces[0].is_flat() || !fold.faces[1].is_flat()) return std::nullopt;
  const bool solid_between = (fold.faces[1].centre() - fold.faces[0].centre()).dot(fold.across) > 0.0;
  return solid_between ? std::optional(fold) : std::nullopt;
}

}  // namespace meniscus::membrane
