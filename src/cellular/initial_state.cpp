#include "initial_state.hpp"

#include <algorithm>
#include <cmath>
#include <variant>

#include "map_sampling.hpp"

namespace meniscus::cellular {
namespace {

/// Depth and the two momenta.
using Column = Vec3;

Column column_at(const Strip& strip, int i, int j) {
  return {strip(depth, j)[i], strip(momentum_x, j)[i], strip(momentum_y, j)[i]};
}

void set_column(Strip& strip, int i, int j, const Column& column) {
  for (const Field field : {depth, momentum_x, momentum_y}) strip(field, j)[i] = column[field];
}

/// Water of depth h takes the place of a column that is no deeper.
Column topped_up(const Column& column, double h, const Vec3& velocity) {
  return h > 0.0 && h >= column[depth] ? Column(h, h * velocity.x(), h * velocity.y()) : column;
}

template <class Level>
void fill_to(Strip& strip, const Vec3& velocity, Level level) {
  for (int j = strip.begin(); j < strip.end(); ++j) {
    for (int i = 0; i < strip.columns(); ++i) {
      set_column(strip, i, j, topped_up(column_at(strip, i, j), level(i, j) - strip(bed, j)[i], velocity));
    }
  }
}

std::vector<double> cosines(int mode, int cells) {
  std::vector<double> values(cells);
  for (int k = 0; k < cells; ++k) values[k] = std::cos(mode * pi * (k + 0.5) / cells);
  return values;
}

void pour_pool(const Pool& pool, const Vec3& velocity, Strip& strip) {
  const std::vector<double> along_x = cosines(pool.mode[0], strip.columns());
  const std::vector<double> along_y = cosines(pool.mode[1], strip.rows());
  fill_to(strip, velocity,
          [&](int i, int j) { return (pool.level - strip.datum()) + pool.amplitude * along_x[i] * along_y[j]; });
}

std::size_t index_of(const Strip& strip, int i, int j) {
  return static_cast<std::size_t>(j - strip.begin()) * strip.columns() + i;
}

/// A box of water, with its plan in cells from the origin.
struct Block {
  Eigen::Array2d min;
  Eigen::Array2d max;
  double top;
  Vec3 velocity;

  bool reaches(int axis, int cell) const { return min[axis] < cell + 1.0 && max[axis] > cell; }
};

std::vector<Block> blocks_of(const Case& setup, double datum) {
  const auto in_cells = [&](const Vec3& corner) -> Eigen::Array2d {
    const Eigen::Array2d cells = (corner - setup.domain.origin).head<2>() / setup.domain.spacing;
    return ((cells - cells.round()).abs() < 1e-6).select(cells.round(), cells);
  };
  std::vector<Block> blocks;
  for (const InitialLiquid& liquid : setup.initial) {
    if (const auto* box = std::get_if<LiquidBox>(&liquid.shape)) {
      blocks.push_back({in_cells(box->min), in_cells(box->max), box->max.z() - datum, liquid.velocity});
    }
  }
  return blocks;
}

/// The sides of a cell, and those of the blocks between them, in rising order.
std::vector<double> cuts(const std::vector<Block>& blocks, int axis, int cell) {
  std::vector<double> places = {1.0 * cell, cell + 1.0};
  for (const Block& block : blocks) {
    for (const double side : {block.min[axis], block.max[axis]}) {
      if (side > cell && side < cell + 1.0) places.push_back(side);
    }
  }
  std::ranges::sort(places);
  return places;
}

/// The mean over the pieces into which the blocks cut a cell, so that the volume is exact.
Column mean_column(const std::vector<Block>& blocks, const std::vector<double>& xs, const std::vector<double>& ys,
                   const Column& base, double ground) {
  Column mean = Column::Zero();
  for (std::size_t b = 1; b < ys.size(); ++b) {
    for (std::size_t a = 1; a < xs.size(); ++a) {
      const Eigen::Array2d centre(0.5 * (xs[a - 1] + xs[a]), 0.5 * (ys[b - 1] + ys[b]));
      Column piece = base;
      for (const Block& block : blocks) {
        if ((block.min < centre && centre < block.max).all())
          piece = topped_up(piece, block.top - ground, block.velocity);
      }
      mean += (xs[a] - xs[a - 1]) * (ys[b] - ys[b - 1]) * piece;
    }
  }
  return mean;
}

void pour_blocks(std::vector<Block> blocks, int j, Strip& strip) {
  std::erase_if(blocks, [&](const Block& block) { return !block.reaches(1, j); });
  const std::vector<double> ys = cuts(blocks, 1, j);
  for (int i = 0; i < strip.columns(); ++i) {
    if (std::ranges::none_of(blocks, [&](const Block& block) { return block.reaches(0, i); })) continue;
    set_column(strip, i, j, mean_column(blocks, cuts(blocks, 0, i), ys, column_at(strip, i, j), strip(bed, j)[i]));
  }
}

}  // namespace

void lay_bed(const Domain& domain, Strip& strip) {
  if (!domain.heightmap) return;
  const std::vector<double> heights = sample_map(*domain.heightmap, strip.datum(), Crests::kept,
                                                 {{0, strip.begin()}, {strip.columns(), strip.end()}}, strip.ranks());
  for (int j = strip.begin(); j < strip.end(); ++j) {
    std::transform(&heights[index_of(strip, 0, j)], &heights[index_of(strip, 0, j)] + strip.columns(), strip(bed, j),
                   [](double z) { return std::isnan(z) ? solid_bed : z; });
  }
  strip.exchange_halo(bed);
}

void pour_water(const Case& setup, Strip& strip) {
  for (const InitialLiquid& liquid : setup.initial) {
    if (const auto* pool = std::get_if<Pool>(&liquid.shape)) pour_pool(*pool, liquid.velocity, strip);
  }
  for (const InitialSurface& surface : setup.cellular.surfaces) {
    const std::vector<double> levels = sample_map(*surface.levels, strip.datum(), Crests::smoothed,
                                                  {{0, strip.begin()}, {strip.columns(), strip.end()}}, strip.ranks());
    fill_to(strip, surface.velocity, [&](int i, int j) { return levels[index_of(strip, i, j)]; });
  }
  const std::vector<Block> blocks = blocks_of(setup, strip.datum());
  for (int j = strip.begin(); j < strip.end() && !blocks.empty(); ++j) pour_blocks(blocks, j, strip);
}

}  // namespace meniscus::cellular
