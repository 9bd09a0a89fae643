#include "census.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "vectorised.hpp"

namespace meniscus::cellular {
namespace {

/// A table, since GCC halves the vectors of a loop that turns integers into doubles.
constexpr Lanes lane_centres = {0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5};

double total(const Lanes& values) { return std::accumulate(values.begin(), values.end(), 0.0); }

struct RowTally {
  Lanes depths = {};
  Lanes moment_i = {};
  Lanes moment_z = {};
  Lanes vis_viva = {};
  Lanes wet_cells = {};
  Lanes squared_speed = {};
  Lanes least_depth = {};  ///< to which a solid cell is very deep
};

}  // namespace

void Census::count_water(const Strip& strip, int j, const std::vector<Span>& spans) {
  if (spans.empty()) return;
  const auto count = [depths = strip(depth, j), qx = strip(momentum_x, j), qy = strip(momentum_y, j), b = strip(bed, j),
                      record = strip(greatest_depth, j), film = strip.film()](int i, int lane, RowTally& tally) {
    const double h = depths[i];
    const double per_depth = choose(h > film, 1.0 / greater(h, film), 0.0);
    const double twice_energy = (square(qx[i]) + square(qy[i])) * per_depth;
    tally.depths[lane] += h;
    tally.moment_i[lane] += h * ((i - lane) + lane_centres[lane]);
    tally.moment_z[lane] += h * (b[i] + 0.5 * h);
    tally.vis_viva[lane] += twice_energy;
    tally.wet_cells[lane] += choose(h != 0.0, 1.0, 0.0);
    tally.squared_speed[lane] = greater(tally.squared_speed[lane], twice_energy * per_depth);
    tally.least_depth[lane] = lesser(tally.least_depth[lane], greater(h, b[i] - 0.5 * solid_bed));
    record[i] = greater(record[i], h);
  };
  RowTally row;
  row.least_depth.fill(solid_bed);
  tally_cells(spans, strip.upcoming(greatest_depth, j + 1), row, count);
  add(depths, total(row.depths));
  add(moment_i, total(row.moment_i));
  add(moment_j, total(row.depths) * (j + 0.5));
  add(moment_z, total(row.moment_z));
  add(vis_viva, total(row.vis_viva));
  add(wet_cells, total(row.wet_cells));
  greatest_[squared_speed] = std::max(greatest_[squared_speed], std::ranges::max(row.squared_speed));
  greatest_[negated_depth] = std::max(greatest_[negated_depth], -std::ranges::min(row.least_depth));
}

/// A thin sheet on a slope has slow waves, but soon gains the speed of its fall to the next cell. So that fall counts
/// as depth: the signals add up to |u| + |v| + 2 sqrt(g (h + fall)).
void Census::count_signals(const Strip& strip, int j, const std::vector<Span>& spans, double gravity) {
  const auto count = [h = strip(depth, j), qx = strip(momentum_x, j), qy = strip(momentum_y, j), b = strip(bed, j),
                      south = strip(bed, j - 1), north = strip(bed, j + 1), film = strip.film(),
                      gravity](int i, int lane, Lanes& fastest) {
    const double fall = positive_part(b[i] - lesser(lesser(b[i - 1], b[i + 1]), lesser(south[i], north[i])));
    const double speed =
        (std::abs(qx[i]) + std::abs(qy[i])) / greater(h[i], film) + 2.0 * std::sqrt(gravity * (h[i] + fall));
    fastest[lane] = greater(fastest[lane], choose(h[i] > film, speed, 0.0));
  };
  Lanes row = {};
  tally_cells(spans, nullptr, row, count);
  greatest_[signal] = std::max(greatest_[signal], std::ranges::max(row));
}

void Census::combine(const Communicator& ranks) {
  ExactSum::combine(sums_, ranks);
  ranks.max_each(greatest_);
}

double Census::greatest_speed() const { return std::sqrt(greatest_[squared_speed]); }

}  // namespace meniscus::cellular
