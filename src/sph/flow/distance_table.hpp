#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "meniscus/core/sorting.hpp"
#include "meniscus/particles/target.hpp"
#include "solid_surface.hpp"

namespace meniscus::sph {

/// A solid's distance and normal at the nodes of a lattice, which is cut into tiles. Only tiles near the surface have
/// nodes.
struct Distances {
  static constexpr int tile_cells = 4;
  static constexpr int tile_nodes = tile_cells + 1;
  static constexpr int nodes_in_tile = tile_nodes * tile_nodes * tile_nodes;
  static constexpr float out_of_reach = 1e9F;

  struct Tile {
    enum Kind : int { unknown, far_outside, near_surface, deep_inside };  ///< the last has one node, at its centre

    Kind kind;
    int first_node;
  };

  Double3 origin;
  double pitch;
  std::array<int, 3> tile_counts;
  const Tile* tiles;
  const Standoff* nodes;

  /// The number of the tile that holds a point; -1 if none does.
  PORTABLE int tile_at(const Double3& point) const {
    int number = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double along = (point[axis] - origin[axis]) / (pitch * tile_cells);
      if (!(along >= 0.0 && along < tile_counts[axis])) return -1;
      number = number * tile_counts[axis] + static_cast<int>(along);
    }
    return number;
  }

  PORTABLE Double3 corner_of(int tile) const {
    const std::array<int, 3> at = {tile / tile_counts[2] / tile_counts[1], tile / tile_counts[2] % tile_counts[1],
                                   tile % tile_counts[2]};
    return origin + pitch * tile_cells * Double3{1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
  }

  PORTABLE Standoff nearest(const Double3& point) const {
    const int number = tile_at(point);
    if (number < 0 || tiles[number].kind < Tile::near_surface) return {out_of_reach, {}};
    const Standoff* own = nodes + tiles[number].first_node;
    const Double3 offset = point - corner_of(number);
    if (tiles[number].kind == Tile::near_surface) return interpolated(own, 1.0 / pitch * offset);
    return {own->distance + own->normal.dot((offset - Double3::all(0.5 * tile_cells * pitch)).narrow()), own->normal};
  }

  // Trilinear weights on  phi_k + n_k . (x - x_k) / 2  are exact for any quadratic. A thin wall or a narrow gap has
  // nodes that tell of its other face. They are left out: those that face away from the nearest node whose own face the
  // point is in front of.
  PORTABLE Standoff interpolated(const Standoff* tile, const Double3& place) const {
    const auto cell = [&](int axis) { return lesser(static_cast<int>(place[axis]), tile_cells - 1); };
    const Float3 within = (place - Double3{1.0 * cell(0), 1.0 * cell(1), 1.0 * cell(2)}).narrow();
    const Standoff* first = tile + cell(0) + tile_nodes * (cell(1) + tile_nodes * cell(2));
    const auto for_each_node = [&](const auto& visit) {
      for (int n = 0; n < 8; ++n) {
        const std::array<int, 3> side = {n % 2, n / 2 % 2, n / 4};
        const Float3 offset = within - Float3{1.0F * side[0], 1.0F * side[1], 1.0F * side[2]};
        const Standoff& node = first[side[0] + tile_nodes * (side[1] + tile_nodes * side[2])];
        const float weight =
            (1.0F - lanes::abs(offset.x)) * (1.0F - lanes::abs(offset.y)) * (1.0F - lanes::abs(offset.z));
        visit(node, weight, static_cast<float>(pitch) * node.normal.dot(offset));
      }
    };
    Float3 facing;
    float best = 0.0F;
    for_each_node([&](const Standoff& node, float weight, float rise) {
      const float merit = node.distance + rise > 0.0F ? weight : 1e-6F * weight;
      if (merit > best) facing = node.normal;
      best = greater(merit, best);
    });
    Standoff sum = {};
    float total = 0.0F;
    for_each_node([&](const Standoff& node, float weight, float rise) {
      if (node.normal.dot(facing) < -0.5F) return;
      total += weight;
      sum.distance += weight * (node.distance + 0.5F * rise);
      sum.normal += weight * node.normal;
    });
    return {sum.distance / total, sum.normal.normalized()};
  }
};

/// Holds `Distances` on a target, and has the host sample its tiles.
template <class Target>
class DistanceTable {
 public:
  DistanceTable() = default;
  /// Over a box, with its low corner on a node. Nothing is known further than `reach` outside the solid.
  DistanceTable(const SolidSurface& surface, const Extent& box, double pitch, double reach)
      : surface_(&surface), reach_(reach), view_{box.low, pitch, {}, nullptr, nullptr} {
    for (int axis = 0; axis < 3; ++axis) {
      const double tiles = std::ceil((box.high[axis] - box.low[axis]) / (pitch * Distances::tile_cells));
      view_.tile_counts[axis] = std::max(static_cast<int>(tiles), 0);
    }
    tiles_.fit(std::size_t{1} * view_.tile_counts[0] * view_.tile_counts[1] * view_.tile_counts[2]);
    view_.tiles = tiles_.data();
  }

  const Distances& view() const { return view_; }

  void sample(std::vector<int> numbers) {
    sort_without_repeats(numbers);
    std::vector<Double3> points;
    for (const int number : numbers) tiles_.write(number, std::array{plan(number, points)});
    add_nodes(points);
  }

  void sample_all() {
    std::vector<Double3> points;
    std::vector<Distances::Tile> tiles;
    for (std::size_t number = 0; number < tiles_.size(); ++number)
      tiles.push_back(plan(static_cast<int>(number), points));
    tiles_.write(0, tiles);
    add_nodes(points);
  }

 private:
  /// Lists the places of a tile's nodes.
  Distances::Tile plan(int number, std::vector<Double3>& points) const {
    constexpr int nodes = Distances::tile_nodes;
    const double width = Distances::tile_cells * view_.pitch;
    const Double3 corner = view_.corner_of(number);
    const Double3 centre = corner + Double3::all(0.5 * width);
    const double distance = surface_->distance(centre, reach_ + width);
    const auto first = static_cast<int>(nodes_.size() + points.size());
    if (distance >= reach_ + width) return {Distances::Tile::far_outside, 0};
    if (distance < -2.0 * width) {
      points.push_back(centre);
      return {Distances::Tile::deep_inside, first};
    }
    for (int n = 0; n < Distances::nodes_in_tile; ++n) {
      const std::array<int, 3> at = {n % nodes, n / nodes % nodes, n / (nodes * nodes)};
      points.push_back(corner + view_.pitch * Double3{1.0 * at[0], 1.0 * at[1], 1.0 * at[2]});
    }
    return {Distances::Tile::near_surface, first};
  }

  void add_nodes(const std::vector<Double3>& points) {
    nodes_.append(surface_->nearest(points));
    view_.nodes = nodes_.data();
  }

  const SolidSurface* surface_ = nullptr;
  double reach_ = 0.0;
  Distances view_ = {};
  ArrayOn<Target, Distances::Tile> tiles_;
  ArrayOn<Target, Standoff> nodes_;
};

}  // namespace meniscus::sph
