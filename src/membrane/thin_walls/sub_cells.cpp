#include "membrane/thin_walls/sub_cells.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include "meniscus/core/disjoint_sets.hpp"

namespace meniscus::membrane {
namespace {

/// Where a segment passes through a shard.
struct Crossing {
  double along;
  int shard;
  bool leaves_liquid;
};

std::optional<double> pierce_along(const Corners& x, const Vec3& from, const Vec3& span) {
  Vec3 weights;
  for (int i = 0; i < 3; ++i) weights[i] = (x[(i + 1) % 3] - from).cross(x[(i + 2) % 3] - from).dot(span);
  const double sum = weights.sum();
  if (sum == 0.0 || (weights / sum).minCoeff() < -1e-9) return std::nullopt;
  return (x[0] - from).dot(2.0 * area_vector(x)) / sum;
}

/// In order, from a point up to and including the centre of the shard `last`.
std::vector<Crossing> crossings(const std::vector<Shard>& shards, const Vec3& from, int last) {
  const Vec3 span = shards[last].tile.centre - from;
  std::vector<Crossing> found;
  for (int s = 0; s < std::ssize(shards); ++s) {
    const std::optional<double> along = s == last ? 1.0 : pierce_along(shards[s].corners, from, span);
    if (along && *along > 1e-9 && *along <= 1.0) found.push_back({*along, s, shards[s].tile.area.dot(span) >= 0.0});
  }
  std::ranges::stable_sort(found, {}, &Crossing::along);
  return found;
}

class Sorter {
 public:
  Sorter(std::vector<Shard>& shards, const Bounds& box) : shards_(shards), box_(box) {
    label_by_liquid();
    for (int p = 0, count = static_cast<int>(walls_.size()); p < count; ++p) part_at_rim(p);
  }

  std::vector<SubCell> sub_cells(const CornerVolumes& volumes, const OpenFaces& faces) const {
    std::vector<SubCell> sub_cells(walls_.size());
    CornerVolumes total = CornerVolumes::Zero();
    for (std::size_t p = 0; p < sub_cells.size(); ++p) {
      sub_cells[p].volumes = sub_cells.size() > 1 ? volumes_behind(walls_[p]) : CornerVolumes::Ones();
      total += sub_cells[p].volumes;
    }
    for (SubCell& sub_cell : sub_cells) sub_cell.volumes.array() *= volumes.array().max(0.0) / total.array();
    for (const auto& [half, first_half] : twins_) sub_cells[half].twin = first_half;
    if (sub_cells.size() == 1) sub_cells[0].faces = faces.wet;
    const unsigned unsure = sub_cells.size() == 1 ? faces.unsure : faces.unsure | faces.wet;
    for (int face = 0; face < 6; ++face) {
      if (((unsure >> face) & 1U) != 0) mark_face(face, sub_cells);
    }
    return sub_cells;
  }

 private:
  /// Shards that are joined by their vertices.
  struct Sheet {
    Facet facet;
    int largest;  ///< of its shards
  };

  /// Leaves each shard's sheet in its `sub_cell`.
  std::vector<Sheet> find_sheets() {
    const int count = static_cast<int>(shards_.size());
    DisjointSets joined(count);
    for (int s = 1; s < count; ++s) {
      for (const int v : shards_[s].triangle.corners) {
        int first = 0;
        while (!shards_[first].triangle.has(v)) ++first;
        joined.unite(s, first);
      }
    }
    std::vector<Sheet> sheets;
    for (int s = 0; s < count; ++s) {
      const int first = joined.find(s);
      shards_[s].sub_cell = first == s ? static_cast<int>(sheets.size()) : shards_[first].sub_cell;
      Sheet& sheet = first == s ? sheets.emplace_back(Sheet{{}, s}) : sheets[shards_[s].sub_cell];
      sheet.facet.add(shards_[s].tile);
      if (shards_[s].tile.area.squaredNorm() > shards_[sheet.largest].tile.area.squaredNorm()) sheet.largest = s;
    }
    return sheets;
  }

  // Two sheets bound one sub-cell if a line finds only liquid between them.
  void label_by_liquid() {
    const std::vector<Sheet> sheets = find_sheets();
    landmark_ = sheets.front().largest;
    DisjointSets liquid(sheets.size());
    for (auto one = sheets.begin(); one != sheets.end(); ++one) {
      for (auto other = std::next(one); other != sheets.end(); ++other) {
        const Shard& start = shards_[one->largest];
        Crossing last{0.0, one->largest,
                      start.tile.area.dot(shards_[other->largest].tile.centre - start.tile.centre) > 0.0};
        for (const Crossing& next : crossings(shards_, start.tile.centre, other->largest)) {
          if (next.leaves_liquid && !last.leaves_liquid)
            liquid.unite(shards_[last.shard].sub_cell, shards_[next.shard].sub_cell);
          last = next;
        }
      }
    }
    std::vector<int> sub_cells(sheets.size());
    for (int s = 0; s < std::ssize(sheets); ++s) {
      const int first = liquid.find(s);
      if (first == s && std::ssize(walls_) < most_sub_cells) walls_.emplace_back();
      sub_cells[s] = first == s ? static_cast<int>(walls_.size()) - 1 : sub_cells[first];
      walls_[sub_cells[s]].push_back(sheets[s].facet);
    }
    for (Shard& shard : shards_) shard.sub_cell = sub_cells[shard.sub_cell];
  }

  /// Parts a sub-cell in two if a sheet ends in it.
  void part_at_rim(int sub_cell) {
    std::vector<Tile> tiles;
    tiles.reserve(shards_.size());
    for (const Shard& shard : shards_) {
      if (shard.sub_cell == sub_cell && shard.is_on_body()) tiles.push_back(shard.tile);
    }
    const std::optional<Fold> fold = find_fold(tiles);
    const int half = static_cast<int>(walls_.size());
    if (!fold || half == most_sub_cells) return;
    walls_[sub_cell] = {fold->faces[0]};
    walls_.push_back({fold->faces[1]});
    twins_[half] = sub_cell;
    for (Shard& shard : shards_) {
      const Tile tile{shard.is_on_body() ? shard.tile.area : Vec3::Zero(), shard.tile.centre};
      if (shard.sub_cell == sub_cell && fold->side_of(tile) == 1) shard.sub_cell = half;
    }
  }

  /// By sampling, smoothed over a sample's width, and never zero.
  CornerVolumes volumes_behind(const std::vector<Facet>& walls) const {
    constexpr int samples = 4;
    struct Plane {
      Vec3 centre;
      Vec3 slope;  ///< of the share that lies before it
    };
    std::vector<Plane> planes;
    for (const Facet& wall : walls) {
      const Vec3 normal = wall.area().normalized();
      planes.push_back({wall.centre(), samples / std::max(normal.lpNorm<1>(), 1.0) * normal});
    }
    CornerVolumes volumes = CornerVolumes::Zero();
    for (int n = 0; n < samples * samples * samples; ++n) {
      const Index3 place = {n % samples, n / samples % samples, n / (samples * samples)};
      const Vec3 t =
          box_.min() + Vec3(place[0] + 0.5, place[1] + 0.5, place[2] + 0.5).cwiseProduct(box_.sizes()) / samples;
      double share = 1.0;
      for (const Plane& plane : planes)
        share = std::min(share, std::max(0.5 - plane.slope.dot(t - plane.centre), 1e-4));
      for (int c = 0; c < 8; ++c) {
        const auto hat = [&](int axis) { return corner_bit(c, axis) == 1 ? t[axis] : 1.0 - t[axis]; };
        volumes[c] += share * hat(0) * hat(1) * hat(2);
      }
    }
    return volumes;
  }

  // The first shard that a line from the face meets tells whose the face is. The line starts a little outside, in
  // case a shard lies in the face, and off its middle, where a regular mesh might have an edge.
  void mark_face(int face, std::vector<SubCell>& sub_cells) const {
    const int axis = face / 2;
    Bounds square = box_;
    square.min()[axis] = square.max()[axis] = face % 2 == 0 ? box_.min()[axis] - 1e-7 : box_.max()[axis] + 1e-7;
    const Vec3 start = square.min() + Vec3(0.487, 0.509, 0.521).cwiseProduct(square.sizes());
    const Crossing first = crossings(shards_, start, landmark_).front();
    if (first.leaves_liquid) sub_cells[shards_[first.shard].sub_cell].faces |= 1U << face;
  }

  std::vector<Shard>& shards_;
  Bounds box_;
  int landmark_ = 0;                       ///< a shard to aim at
  std::vector<std::vector<Facet>> walls_;  ///< by sub-cell
  std::map<int, int> twins_;               ///< the first half of each sub-cell that is parted, by the second
};

}  // namespace

Shard::Shard(int number, const Triangle& whole, const Corners& points, const Scrap& scrap)
    : index(number),
      triangle(whole),
      corners(points),
      basis(&scrap.basis),
      shares(basis->rowwise().sum()),
      whole_area(area_vector(points)) {
  const Vec3 weights = basis->colwise().sum();
  tile = {weights.sum() * whole_area,
          (weights[0] * corners[0] + weights[1] * corners[1] + weights[2] * corners[2]) / weights.sum()};
}

std::vector<SubCell> find_sub_cells(std::vector<Shard>& shards, const CornerVolumes& volumes, const Bounds& box,
                                    const OpenFaces& faces) {
  if (!shards.empty()) return Sorter(shards, box).sub_cells(volumes, faces);
  if (!is_full(volumes, box)) return {};
  return {{volumes, 0b111111}};
}

}  // namespace meniscus::membrane
