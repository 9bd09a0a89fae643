#include "census.hpp"

#include <algorithm>
#include <cmath>

#include "roots.hpp"
#include "vectorised.hpp"

namespace meniscus::cellular {
namespace {

/// A table, since GCC halves the vectors of a loop that turns integers into doubles.
constexpr Lanes lane_centres = {0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5};

struct RowTally {
  Lanes centres = lane_centres;
  Lanes depths = {};
  Lanes moment_i = {};
  Lanes moment_z = {};
  Lanes vis_viva = {};
  Lanes wet_cells = {};
  Lanes squared_speed = {};
  Lanes signal = {};
  Lanes negated_depth = {};  ///< to which a solid cell is very deep
};

}  // namespace

double scale_of_lengths(const Tile& tile) { return std::ldexp(1.0, -std::ilogb(std::min(tile.spacing(), 1.0))); }

Census::Census(const Tile& tile, const Case& setup)
    : tile_(tile),
      gravity_(setup.gravity(0.0).norm()),
      wet_depth_(std::max(setup.cellular.wet_depth, tile.film())),
      scale_(scale_of_lengths(tile)) {}

void Census::begin(double time) {
  time_ = time;
  sums_ = {};
  greatest_ = {0.0, 0.0, -solid_bed};
}

/// A thin sheet on a slope has slow waves, but soon gains the speed of its fall to the next cell. So that fall counts
/// as depth: the signals add up to |u| + |v| + 2 sqrt(g (h + fall)).
template <bool is_shallow_water>
void Census::count_row(int j, Span span) {
  const double g = gravity_;
  const double wet = wet_depth_;
  const double time = time_;
  const auto count = [=, depths = tile_(depth, j), qx = tile_(momentum_x, j), qy = tile_(momentum_y, j),
                      b = tile_(bed, j), south = tile_(bed, j - 1), north = tile_(bed, j + 1),
                      deepest = tile_(greatest_depth, j), fastest = tile_(greatest_squared_speed, j),
                      arrival = tile_(arrival_time, j), film = tile_.film()](Cell i, int lane, RowTally& tally) {
    const double h = depths[i];
    const double per_depth = choose(h > film, 1.0 / greater(h, film), 0.0);
    const double twice_energy = (square(qx[i]) + square(qy[i])) * per_depth;
    const double squared_speed = twice_energy * per_depth;
    tally.depths[lane] += h;
    tally.moment_i[lane] += h * tally.centres[lane];
    tally.centres[lane] += lanes;
    tally.moment_z[lane] += h * (b[i] + 0.5 * h);
    tally.vis_viva[lane] += twice_energy;
    tally.wet_cells[lane] += choose(h != 0.0, 1.0, 0.0);
    tally.squared_speed[lane] = greater(tally.squared_speed[lane], squared_speed);
    tally.negated_depth[lane] = greater(tally.negated_depth[lane], lesser(-h, 0.5 * solid_bed - b[i]));
    deepest[i] = greater(deepest[i], h);
    if constexpr (is_shallow_water) {
      const double fall = positive_part(b[i] - lesser(lesser(b[i - 1], b[i + 1]), lesser(south[i], north[i])));
      const double signal = (std::abs(qx[i]) + std::abs(qy[i])) * per_depth + rough_root(4.0 * g * (h + fall));
      tally.signal[lane] = greater(tally.signal[lane], choose(h > film, signal, 0.0));
      fastest[i] = greater(fastest[i], choose(h > wet, squared_speed, 0.0));
      arrival[i] = lesser(arrival[i], choose(h > wet, time, never));
    }
  };
  RowTally row;
  row.negated_depth.fill(-solid_bed);
  for (double& centre : row.centres) centre += span.begin;
  row = tally_cells(span, WantedSoon<1>{tile_.upcoming(greatest_depth, j + 1)}, row, count);
  const double row_depths = total(row.depths);
  add(depths, row_depths);
  add(moment_i, total(row.moment_i));
  add(moment_j, row_depths * (j + 0.5));
  add(moment_z, total(row.moment_z));
  add(vis_viva, total(row.vis_viva));
  add(wet_cells, total(row.wet_cells));
  greatest_[squared_speed] = std::max(greatest_[squared_speed], greatest(row.squared_speed));
  greatest_[signal] = std::max(greatest_[signal], greatest(row.signal));
  greatest_[negated_depth] = std::max(greatest_[negated_depth], greatest(row.negated_depth));
}

void Census::count(int j, Span span) {
  if (tile_.varies(arrival_time)) return count_row<true>(j, span);
  count_row<false>(j, span);
}

void Census::combine() {
  FixedSum::join(sums_, tile_.ranks());
  tile_.ranks().max_each(greatest_);
}

double Census::greatest_speed() const { return std::sqrt(greatest_[squared_speed]); }

}  // namespace meniscus::cellular
