#include "initial_state.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <variant>

#include "map_sampling.hpp"

namespace meniscus::cellular {
namespace {

/// Depth and the two momenta.
using Column = Vec3;

/// One of the initial shapes: water up to some level over a rectangle, which is in cells from the origin.
struct Filling {
  std::function<double(int, int)> level;  ///< in a cell, above the datum
  Vec3 velocity;
  Eigen::Array2d min = Eigen::Array2d::Constant(-HUGE_VAL);
  Eigen::Array2d max = Eigen::Array2d::Constant(HUGE_VAL);
};

std::vector<double> cosines(int mode, int cells) {
  std::vector<double> values(cells);
  for (int k = 0; k < cells; ++k) values[k] = std::cos(mode * pi * (k + 0.5) / cells);
  return values;
}

Filling filling_of(const InitialLiquid& liquid, const Domain& domain, const Tile& tile) {
  if (const auto* pool = std::get_if<Pool>(&liquid.shape)) {
    return {[mean = pool->level - tile.datum(), amplitude = pool->amplitude,
             along_x = cosines(pool->mode[0], domain.cells[0]), along_y = cosines(pool->mode[1], domain.cells[1])](
                int i, int j) { return mean + amplitude * along_x[i] * along_y[j]; },
            liquid.velocity};
  }
  const auto in_cells = [&](const Vec3& corner) -> Eigen::Array2d {
    const Eigen::Array2d cells = (corner - domain.origin).head<2>() / domain.spacing;
    return ((cells - cells.round()).abs() < 1e-6).select(cells.round(), cells);
  };
  const auto& box = std::get<LiquidBox>(liquid.shape);
  return {[top = box.max.z() - tile.datum()](int, int) { return top; }, liquid.velocity, in_cells(box.min),
          in_cells(box.max)};
}

/// Collective.
Filling filling_of(const InitialSurface& surface, const Tile& tile) {
  return {sample_map(*surface.levels, tile.datum(), Crests::smoothed, tile.own(), tile.ranks()), surface.velocity};
}

/// The last of the case's list comes first. Collective.
std::vector<Filling> fillings_of(const Case& setup, const Tile& tile) {
  std::vector<Filling> fillings;
  for (const InitialLiquid& liquid : setup.initial) fillings.push_back(filling_of(liquid, setup.domain, tile));
  for (const InitialSurface& surface : setup.cellular.surfaces) {
    fillings.insert(fillings.begin() + surface.place, filling_of(surface, tile));
  }
  std::ranges::reverse(fillings);
  return fillings;
}

/// The sides of a cell, and those of the rectangles between them, in rising order.
void find_cuts(const std::vector<const Filling*>& fillings, int axis, int cell, std::vector<double>& places) {
  places = {1.0 * cell, cell + 1.0};
  for (const Filling* filling : fillings) {
    for (const double side : {filling->min[axis], filling->max[axis]}) {
      if (side > cell && side < cell + 1.0) places.push_back(side);
    }
  }
  std::ranges::sort(places);
}

/// A later shape sets the velocity of the water that it holds, so an earlier one adds only what stands above that.
Column column_at(const Eigen::Array2d& place, const std::vector<const Filling*>& fillings, int i, int j,
                 double ground) {
  Column column = Column::Zero();
  for (const Filling* filling : fillings) {
    if (!(filling->min < place && place < filling->max).all()) continue;
    const double h = filling->level(i, j) - ground;
    if (!(h > column[depth])) continue;
    column.tail<2>() += (h - column[depth]) * filling->velocity.head<2>();
    column[depth] = h;
  }
  return column;
}

/// A cell gets the mean over the pieces into which the rectangles cut it, so that the volume is exact.
void pour_row(const std::vector<Filling>& all, int j, Tile& tile) {
  std::vector<const Filling*> fillings;
  for (const Filling& filling : all) {
    if (filling.min.y() < j + 1.0 && filling.max.y() > j) fillings.push_back(&filling);
  }
  if (fillings.empty()) return;
  std::vector<double> xs;
  std::vector<double> ys;
  find_cuts(fillings, 1, j, ys);
  for (int i = tile.columns().begin; i < tile.columns().end; ++i) {
    find_cuts(fillings, 0, i, xs);
    Column mean = Column::Zero();
    for (std::size_t b = 1; b < ys.size(); ++b) {
      for (std::size_t a = 1; a < xs.size(); ++a) {
        const Eigen::Array2d centre(0.5 * (xs[a - 1] + xs[a]), 0.5 * (ys[b - 1] + ys[b]));
        mean += (xs[a] - xs[a - 1]) * (ys[b] - ys[b - 1]) * column_at(centre, fillings, i, j, tile(bed, j)[i]);
      }
    }
    for (const Field field : {depth, momentum_x, momentum_y}) tile(field, j)[i] = mean[field];
  }
}

}  // namespace

void pour_water(const Case& setup, Tile& tile) {
  const std::vector<Filling> fillings = fillings_of(setup, tile);
  for (int j = tile.rows().begin; j < tile.rows().end; ++j) pour_row(fillings, j, tile);
}

void empty_of_water(Tile& tile) {
  for (int j = tile.rows().begin; j < tile.rows().end; ++j) {
    for (const Field field : {depth, momentum_x, momentum_y}) {
      std::fill(tile(field, j) + tile.columns().begin, tile(field, j) + tile.columns().end, 0.0);
    }
  }
}

}  // namespace meniscus::cellular
