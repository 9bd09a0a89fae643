#include "parts.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "meniscus/core/disjoint_sets.hpp"
#include "pockets.hpp"

namespace meniscus {
namespace {

constexpr int most_parts = 4;

/// One of the eight dual cells around a cell's centre; `octant` has a bit for each axis, as a corner does.
Index3 around(const Index3& cell, int octant) { return corner_of({cell[0] - 1, cell[1] - 1, cell[2] - 1}, octant); }

/// A place for each pocket in each octant.
constexpr int slot(int octant, int pocket) { return most_pockets * octant + pocket; }
using Labels = std::array<int, slot(8, 0)>;

/// Which part of a node each pocket in each octant belongs to.
struct Division {
  std::uint64_t labels = 0;
  int parts = 1;

  static unsigned shift(int octant, int pocket) { return 2 * slot(octant, pocket); }
  int part(int octant, int pocket) const { return static_cast<int>((labels >> shift(octant, pocket)) & 3U); }
  void set(int octant, int pocket, std::uint64_t part) { labels |= part << shift(octant, pocket); }
};

struct DualCell {
  std::vector<Shard> shards;  ///< in the order of the triangles
  CornerVolumes volumes = CornerVolumes::Zero();
  std::vector<Pocket> pockets;
};

/// Some liquid, in cells.
struct Amount {
  double volume = 0.0;
  Vec3 moment = Vec3::Zero();

  void add(const Amount& more) {
    volume += more.volume;
    moment += more.moment;
  }
  /// The direction in which it lies from the rest of `whole`.
  Vec3 side_of(const Amount& whole) const {
    return (moment / volume - (whole.moment - moment) / std::max(whole.volume - volume, 1e-300)).normalized();
  }
};

/// A flux on its way to the rank that owns its vertex.
struct PartFlux {
  Id vertex;
  Index3 cell;
  int part;
  Vec3 area;
  bool wet;
};

/// Calls join(pocket of `lower`, pocket of `upper`) for those that meet on the face between two dual cells.
template <class Join>
void join_across(const DualCell& lower, const DualCell& upper, int axis, Join join) {
  bool crossed = false;
  auto next = upper.shards.begin();
  for (const Shard& one : lower.shards) {
    next = std::find_if(next, upper.shards.end(), [&](const Shard& shard) { return shard.index >= one.index; });
    if (next == upper.shards.end() || next->index != one.index) continue;
    crossed = true;
    join(one.pocket, next->pocket);
  }
  for (int p = 0; !crossed && p < std::ssize(lower.pockets); ++p) {
    for (int q = 0; q < std::ssize(upper.pockets); ++q) {
      if (((lower.pockets[p].faces >> (2 * axis + 1)) & (upper.pockets[q].faces >> (2 * axis)) & 1U) != 0) join(p, q);
    }
  }
}

class Splitter {
 public:
  Splitter(Coupling& coupling, const Grid& grid, const Surface& surface)
      : coupling_(coupling), grid_(grid), surface_(surface), divisions_(grid.cell_field<Division>()) {}

  /// Divides the nodes that `suspects` marks; its halo is filled. Collective.
  void divide(const CellField<std::uint8_t>& suspects, const VolumeIntegrator& integrator) {
    const Rectangle whole_duals{grid_.mine().padded(1).begin, grid_.mine().end};
    grid_.for_each_cell(
        [&](const Index3& cell, int index) {
          for (int octant = 0; suspects[index] != 0 && octant < 8; ++octant) {
            const Index3 dual = around(cell, octant);
            if (whole_duals.contains(dual[0], dual[1])) duals_[grid_.index(dual)];
          }
        },
        1);
    collect_shards();
    integrator.for_each_dual_cell([&](const Index3& dual, const CornerVolumes& volumes, const Twists&) {
      if (const auto found = duals_.find(grid_.index(dual)); found != duals_.end()) found->second.volumes = volumes;
    });
    for (auto& [index, dual] : duals_) dual.pockets = find_pockets(dual.shards, dual.volumes, box(grid_.cell(index)));
    int most = 1;
    for (const Node& node : coupling_.nodes) {
      if (suspects[node.cell] != 0) divisions_[node.cell] = division_of(grid_.cell(node.cell));
      most = std::max(most, divisions_[node.cell].parts);
    }
    coupling_.most_parts = static_cast<int>(grid_.ranks().max(static_cast<double>(most)));
    grid_.fill_halo(divisions_);
  }

  void split_links() {
    for (int l = 0; l < coupling_.main_links; ++l) {
      const Link link = coupling_.links[l];
      if (divisions_[link.lower.cell].parts == 1 && divisions_[link.upper.cell].parts == 1) continue;
      std::vector<std::pair<std::array<int, 2>, Amount>> passages = passages_of(link);
      if (passages.empty()) continue;
      Amount whole;
      for (const auto& passage : passages) whole.add(passage.second);
      for (std::size_t p = 0; p < passages.size(); ++p) {
        const auto& [parts, amount] = passages[p];
        const int index = p == 0 ? l : static_cast<int>(coupling_.links.size());
        (p == 0 ? coupling_.links[l] : coupling_.links.emplace_back()) = {
            link.axis, link.face, {link.lower.cell, parts[0]}, {link.upper.cell, parts[1]}, amount.volume};
        if (passages.size() > 1) coupling_.sided_links.push_back({index, amount.side_of(whole)});
      }
    }
  }

  /// Collective.
  void split_nodes() {
    owners_.assign(surface_.mesh().vertices.size(), grid_.ranks().rank());
    surface_.share(owners_);
    Mail<PartFlux> outbox;
    for (const Node& node : std::exchange(coupling_.nodes, {})) {
      const int parts = divisions_[node.cell].parts;
      for (int part = 0; part < parts; ++part) coupling_.nodes.push_back({node.cell, part});
      if (parts > 1) describe_parts(grid_.cell(node.cell), outbox);
    }
    for (std::vector<Flux>& fluxes : coupling_.fluxes) {
      std::erase_if(fluxes, [&](const Flux& flux) { return divisions_[flux.node.cell].parts > 1; });
    }
    const std::vector<Vertex>& vertices = surface_.mesh().vertices;
    for (const auto& [rank, fluxes] : grid_.ranks().exchange(std::move(outbox))) {
      for (const PartFlux& flux : fluxes) {
        const auto v = std::ranges::lower_bound(vertices, flux.vertex, {}, &Vertex::id) - vertices.begin();
        coupling_.fluxes[v].push_back({{grid_.index(flux.cell), flux.part}, flux.area, flux.wet});
      }
    }
  }

 private:
  const DualCell& dual(const Index3& cell, int octant) const { return duals_.at(grid_.index(around(cell, octant))); }

  /// The part of a dual cell that is in the tank.
  Bounds box(const Index3& dual) const {
    const Vec3 last = to_vector(grid_.lattice().cells).array() - 0.5;
    return {(-0.5 - to_vector(dual).array()).max(0.0), (last - to_vector(dual)).cwiseMin(1.0)};
  }

  void collect_shards() {
    const Mesh& mesh = surface_.mesh();
    const Rectangle stored = grid_.mine().padded(1);
    const auto wanted = [&](const Index3& dual) {
      return stored.contains(dual[0], dual[1]) ? duals_.find(grid_.index(dual)) : duals_.end();
    };
    std::vector<Fragment> fragments;
    for (int t = 0; t < std::ssize(mesh.triangles); ++t) {
      if (!coupling_.cuts_grid[t]) continue;
      Corners x = mesh.positions(mesh.triangles[t]);
      for (Vec3& corner : x) corner = grid_.lattice().coordinates(corner);
      if (!any_dual_cell(x, [&](const Index3& dual) { return wanted(dual) != duals_.end(); })) continue;
      clip_triangle(x, grid_.lattice().cells, fragments);
      for (const Fragment& fragment : fragments) {
        const auto found = wanted(fragment.dual_cell);
        if (found == duals_.end() || !(fragment.hats.sum() * area_vector(x).norm() > 1e-14)) continue;
        found->second.shards.emplace_back(t, mesh.triangles[t], x, fragment);
      }
    }
  }

  /// Whether `test` holds for some dual cell that the box around a triangle meets.
  template <class Test>
  static bool any_dual_cell(const Corners& x, Test test) {
    const Eigen::Vector3i low = x[0].cwiseMin(x[1]).cwiseMin(x[2]).array().floor().cast<int>();
    const Eigen::Vector3i high = x[0].cwiseMax(x[1]).cwiseMax(x[2]).array().floor().cast<int>();
    for (int i = low[0]; i <= high[0]; ++i) {
      for (int j = low[1]; j <= high[1]; ++j) {
        for (int k = low[2]; k <= high[2]; ++k) {
          if (test({i, j, k})) return true;
        }
      }
    }
    return false;
  }

  /// Whether a corner of an octant carries the cell's hat, along every axis but `ignored`.
  bool has_hat(const Index3& cell, int octant, int corner, int ignored = -1) const {
    const Index3 owner = grid_.clamped(corner_of(around(cell, octant), corner));
    return std::ranges::all_of(Index3{0, 1, 2}, [&](int axis) { return axis == ignored || owner[axis] == cell[axis]; });
  }

  CornerVolumes hat_in(const Index3& cell, int octant) const {
    CornerVolumes hat;
    for (int c = 0; c < 8; ++c) hat[c] = has_hat(cell, octant, c) ? 1.0 : 0.0;
    return hat;
  }

  /// A pocket's liquid under the cell's hat, or under that of the face along `axis` that the octant shares.
  Amount amount_of(const Index3& cell, int octant, const Pocket& pocket, int axis = -1) const {
    Amount amount;
    Vec3 moment = Vec3::Zero();
    for (int c = 0; c < 8; ++c) {
      if (has_hat(cell, octant, c, axis)) amount.volume += pocket.volumes[c];
      moment += pocket.volumes[c] * to_vector(corner_of(around({0, 0, 0}, octant), c));
    }
    if (amount.volume > 0.0) amount.moment = amount.volume / pocket.volumes.sum() * moment;
    return amount;
  }

  /// Calls visit(octant, index of the pocket, pocket) around a cell.
  template <class Visit>
  void for_each_pocket(const Index3& cell, Visit visit) const {
    for (int octant = 0; octant < 8; ++octant) {
      const std::vector<Pocket>& pockets = dual(cell, octant).pockets;
      for (int p = 0; p < std::ssize(pockets); ++p) visit(octant, p, pockets[p]);
    }
  }

  /// For each pocket around a cell, a number that is the same for those that are connected.
  Labels connect(const Index3& cell) const {
    DisjointSets sets(Labels().size());
    for_each_pocket(cell, [&](int octant, int p, const Pocket& pocket) {
      if (pocket.twin) sets.unite(slot(octant, p), slot(octant, *pocket.twin));
    });
    for (int octant = 0; octant < 8; ++octant) {
      for (int axis = 0; axis < 3; ++axis) {
        const int next = octant | (1 << axis);
        if (next == octant) continue;
        join_across(dual(cell, octant), dual(cell, next), axis,
                    [&](int p, int q) { sets.unite(slot(octant, p), slot(next, q)); });
      }
    }
    Labels labels;
    for (int s = 0; s < std::ssize(labels); ++s) labels[s] = sets.find(s);
    return labels;
  }

  /// The integral of the cell's hat over a plane.
  double hat_over(const Index3& cell, const Facet& plane) const {
    constexpr int reach = 5;
    constexpr double step = 0.3;
    const Vec3 normal = plane.area().normalized();
    const Vec3 first = normal.unitOrthogonal();
    const Vec3 last_cell = to_vector(grid_.lattice().cells).array() - 1.0;
    double sum = 0.0;
    for (int i = -reach; i <= reach; ++i) {
      for (int j = -reach; j <= reach; ++j) {
        const Vec3 point = to_vector(cell) + plane.centre() + step * (i * first + j * normal.cross(first));
        const Vec3 level = point.cwiseMax(0.0).cwiseMin(last_cell);
        if ((point - level).cwiseAbs().maxCoeff() > 0.5) continue;
        sum += (1.0 - (level - to_vector(cell)).array().abs()).max(0.0).prod();
      }
    }
    return square(step) * sum;
  }

  // If a hat were parted only where a sheet cuts right through it, every sheet would lose a cell along its rim. So the
  // liquid with some `label` is also parted by a sheet that covers half of the hat's section.
  void part_at_rim(const Index3& cell, int label, Labels& labels) const {
    constexpr double least_cover = 0.5;
    std::vector<Tile> tiles;
    std::array<Vec3, Labels().size()> walls;
    walls.fill(Vec3::Zero());
    for (int octant = 0; octant < 8; ++octant) {
      const CornerVolumes hat = hat_in(cell, octant);
      for (const Shard& shard : dual(cell, octant).shards) {
        if (!shard.is_on_body() || labels[slot(octant, shard.pocket)] != label) continue;
        tiles.push_back({hat.dot(shard.hats.rowwise().sum()) * shard.whole_area,
                         to_vector(around({0, 0, 0}, octant)) + shard.tile.centre});
        walls[slot(octant, shard.pocket)] += shard.tile.area;
      }
    }
    const std::optional<Fold> fold = find_fold(tiles);
    const auto covers = [&](const Facet& face) { return face.area().norm() > least_cover * hat_over(cell, face); };
    if (!fold || !std::ranges::all_of(fold->faces, covers)) return;
    for_each_pocket(cell, [&](int octant, int p, const Pocket& pocket) {
      const Amount amount = amount_of(cell, octant, pocket);
      if (labels[slot(octant, p)] != label || amount.volume <= 0.0) return;
      labels[slot(octant, p)] +=
          std::ssize(labels) * fold->side_of({walls[slot(octant, p)], amount.moment / amount.volume});
    });
  }

  /// The largest part comes first, and also takes any that is mere round-off.
  Division division_of(const Index3& cell) const {
    Labels labels = connect(cell);
    const Labels connected = labels;
    for_each_pocket(cell, [&](int octant, int p, const Pocket&) {
      if (connected[slot(octant, p)] == slot(octant, p)) part_at_rim(cell, slot(octant, p), labels);
    });
    std::map<int, double> volumes;
    for_each_pocket(cell, [&](int octant, int p, const Pocket& pocket) {
      volumes[labels[slot(octant, p)]] += amount_of(cell, octant, pocket).volume;
    });
    std::vector<int> order;
    for (const auto& [set, volume] : volumes) {
      if (volume > 1e-8) order.push_back(set);
    }
    std::ranges::stable_sort(order, std::greater{}, [&](int set) { return volumes.at(set); });
    if (order.size() < 2) return {};
    Division division{0, std::min(static_cast<int>(order.size()), most_parts)};
    for_each_pocket(cell, [&](int octant, int p, const Pocket&) {
      const auto place = std::ranges::find(order, labels[slot(octant, p)]) - order.begin();
      division.set(octant, p, place < division.parts ? place : 0);
    });
    return division;
  }

  /// The liquid that passes through a face, by the parts of the two nodes that it joins. The most comes first.
  std::vector<std::pair<std::array<int, 2>, Amount>> passages_of(const Link& link) const {
    const Index3 cell = grid_.cell(link.lower.cell);
    std::map<std::array<int, 2>, Amount> amounts;
    for (int octant = 0; octant < 8; ++octant) {
      if (corner_bit(octant, link.axis) == 0) continue;
      const std::vector<Pocket>& pockets = dual(cell, octant).pockets;
      for (int p = 0; p < std::ssize(pockets); ++p) {
        const int lower = divisions_[link.lower.cell].part(octant, p);
        const int upper = divisions_[link.upper.cell].part(octant - (1 << link.axis), p);
        amounts[{lower, upper}].add(amount_of(cell, octant, pockets[p], link.axis));
      }
    }
    std::vector<std::pair<std::array<int, 2>, Amount>> passages(amounts.begin(), amounts.end());
    std::erase_if(passages, [](const auto& passage) { return passage.second.volume < 1e-12; });
    std::ranges::stable_sort(passages, std::greater{}, [](const auto& passage) { return passage.second.volume; });
    return passages;
  }

  /// Finds the sides and the fluxes of a split cell's nodes.
  void describe_parts(const Index3& cell, Mail<PartFlux>& outbox) {
    const int index = grid_.index(cell);
    const Division& division = divisions_[index];
    std::array<Amount, most_parts> amounts;
    Amount whole;
    Eigen::Matrix<double, 3, most_parts> outflows = Eigen::Matrix<double, 3, most_parts>::Zero();
    for_each_pocket(cell, [&](int octant, int p, const Pocket& pocket) {
      amounts[division.part(octant, p)].add(amount_of(cell, octant, pocket));
      whole.add(amount_of(cell, octant, pocket));
      for (int axis = 0; axis < 3; ++axis) {
        const double sign = corner_bit(octant, axis) == 1 ? 1.0 : -1.0;
        outflows(axis, division.part(octant, p)) += sign * amount_of(cell, octant, pocket, axis).volume;
      }
    });

    std::map<Index3, Vec3> fluxes;  // by vertex, part and whether they are wet
    std::array<int, most_parts> walls = {no_solid, no_solid, no_solid, no_solid};
    for (int octant = 0; octant < 8; ++octant) {
      const CornerVolumes hat = hat_in(cell, octant);
      for (const Shard& shard : dual(cell, octant).shards) {
        const int part = division.part(octant, shard.pocket);
        walls[part] = std::max(walls[part], shard.triangle.solid);
        for (int j = 0; j < 3; ++j) {
          const Vec3 flux = hat.dot(shard.hats.col(j)) * shard.whole_area;
          fluxes.try_emplace({shard.triangle.corners[j], part, shard.triangle.is_free() ? 0 : 1}, Vec3::Zero())
              .first->second += flux;
          outflows.col(part) += flux;
        }
      }
    }
    const double face_area = square(grid_.spacing());
    for (const auto& [key, flux] : fluxes) {
      outbox[owners_[key[0]]].push_back(
          {surface_.mesh().vertices[key[0]].id, cell, key[1], face_area * flux, key[2] == 1});
    }

    // The pockets' volumes are estimates, so a uniform flow has some net outflow. The part's wall makes it up.
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] == 0 || cell[axis] == grid_.cells(axis) - 1) outflows.row(axis).setZero();
    }
    for (int part = 0; part < division.parts; ++part) {
      coupling_.sided_nodes.push_back({{index, part}, amounts[part].side_of(whole)});
      if (walls[part] < first_body) continue;
      coupling_.body_fluxes.push_back({{{index, part}, -face_area * outflows.col(part)},
                                       walls[part] - first_body,
                                       grid_.lattice().point(to_vector(cell))});
    }
  }

  Coupling& coupling_;
  const Grid& grid_;
  const Surface& surface_;
  std::unordered_map<int, DualCell> duals_;  ///< those around suspects, by index
  CellField<Division> divisions_;
  std::vector<int> owners_;  ///< by vertex
};

}  // namespace

std::uint8_t facings_of(const Vec3& area) {
  const double least = 0.4 * area.norm();  // any normal has a component of at least 0.57
  unsigned facings = 0;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(area[axis]) > least) facings |= 1U << (2 * axis + (area[axis] > 0.0 ? 1 : 0));
  }
  return static_cast<std::uint8_t>(facings);
}

// Liquid can be parted only where the surface faces two opposite ways.
void split_parts(Coupling& coupling, const Grid& grid, const Surface& surface, const Facings& facings,
                 const VolumeIntegrator& integrator) {
  CellField<std::uint8_t> suspects = grid.cell_field<std::uint8_t>();
  std::array<int, 8> steps;
  for (int octant = 0; octant < 8; ++octant)
    steps[octant] = grid.index(around({0, 0, 0}, octant)) - grid.index({0, 0, 0});
  bool any = false;
  for (const Node& node : coupling.nodes) {
    unsigned ways = 0;
    for (const int step : steps) ways |= facings[node.cell + step];
    suspects[node.cell] = ways & (ways >> 1U) & 0b010101U;
    any |= suspects[node.cell] != 0;
  }
  if (!grid.ranks().any(any)) return;
  grid.fill_halo(suspects);
  Splitter splitter(coupling, grid, surface);
  splitter.divide(suspects, integrator);
  if (coupling.most_parts == 1) return;
  splitter.split_links();
  splitter.split_nodes();
}

}  // namespace meniscus
