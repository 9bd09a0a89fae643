#include "rain.hpp"

#include <cmath>

#include "vectorised.hpp"

namespace meniscus::cellular {

void add_rain(const Tile& tile, int j, Span span, double rain, Census& census) {
  const auto add = [h = tile(depth, j), b = tile(bed, j), rain](Cell i, int lane, Lanes& given) {
    const double before = h[i];
    h[i] = choose(b[i] < solid_bed, before + rain, before);
    given[lane] += h[i] - before;
  };
  census.add(Census::added, total(tally_cells(span, nothing_soon, Lanes{}, add)));
}

/// Under water the depth F that has soaked in grows as dF/dt = K (1 + S / F), with S the suction times the deficit.
/// The implicit midpoint rule, dF (F + dF / 2) = K dt (F + dF / 2 + S), is exact while F is small, where the rate has
/// no bound. The water that stays keeps its velocity.
void soak(const Tile& tile, int j, Span span, double dt, Census& census) {
  const auto take = [h = tile(depth, j), qx = tile(momentum_x, j), qy = tile(momentum_y, j), f = tile(soaked, j),
                     rate = tile(conductivity, j), head = tile(suction, j), room = tile(deficit, j),
                     dt](Cell i, int lane, Lanes& taken) {
    const double before = h[i];
    const double k = rate[i] * dt;
    const double capacity = std::sqrt(square(f[i] - 0.5 * k) + 2.0 * k * (f[i] + head[i] * room[i])) - (f[i] - 0.5 * k);
    const double after = positive_part(before - positive_part(capacity));
    const double kept = after / greater(before, tiny);
    h[i] = after;
    qx[i] *= kept;
    qy[i] *= kept;
    f[i] += before - after;
    taken[lane] += before - after;
  };
  census.add(Census::removed, total(tally_cells(span, WantedSoon<1>{tile.upcoming(soaked, j + 1)}, Lanes{}, take)));
}

}  // namespace meniscus::cellular
