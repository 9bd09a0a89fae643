#include "crests.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

namespace meniscus::cellular {
namespace {

int pixels_in(double cells, const MapAxis& axis) {
  return static_cast<int>(std::ceil(cells * std::max(axis.pixels_per_cell(), 1.0)));
}

/// A ridge whose feet are further from its top than this many cells is wide enough to fill one.
constexpr double foot_cells = 2.0;

/// The pixels beside one of a cell's centre lines.
struct Section {
  const PixelBand& pixels;
  int axis;
  int line;

  double operator()(int along, int aside = 0) const {
    return axis == 0 ? pixels(along, line + aside) : pixels(line + aside, along);
  }

  /// The lowest pixel on the way from `top` to `last`, before the ground rises above the top or has no data.
  int foot(int top, int last) const {
    int lowest = top;
    for (int k = top; k != last;) {
      k += last > top ? 1 : -1;
      if (!((*this)(k) <= (*this)(top))) break;
      if ((*this)(k) < (*this)(lowest)) lowest = k;
    }
    return lowest;
  }

  /// The lowest level at which water gets from one pixel of the line to a later one, by a priority flood.
  double sill(int from, int to, int least_aside, int most_aside) const {
    const int length = to - from + 1;
    using Pending = std::pair<double, std::array<int, 2>>;
    std::priority_queue<Pending, std::vector<Pending>, std::greater<>> shore;
    std::vector<bool> is_seen(static_cast<std::size_t>(length) * (most_aside - least_aside + 1), false);
    const auto reach = [&](int along, int aside) {
      if (along < from || along > to || aside < least_aside || aside > most_aside) return;
      auto seen = is_seen[static_cast<std::size_t>(aside - least_aside) * length + (along - from)];
      if (!seen && !std::isnan((*this)(along, aside))) shore.push({(*this)(along, aside), {along, aside}});
      seen = true;
    };
    reach(from, 0);
    for (double level = (*this)(from);;) {
      const auto [along, aside] = shore.top().second;
      level = std::max(level, shore.top().first);
      if (along == to && aside == 0) return level;
      shore.pop();
      for (const int step : {-1, 1}) {
        reach(along + step, aside);
        reach(along, aside + step);
      }
    }
  }
};

}  // namespace

int crest_reach(const MapAxis& axis) { return pixels_in(foot_cells, axis) + pixels_in(0.5, axis) + 1; }

double with_crest(double mean, const std::array<int, 2>& cell, const std::array<MapAxis, 2>& axes,
                  const PixelBand& pixels) {
  double bed = mean;
  for (const int axis : {0, 1}) {
    const MapAxis& along = axes[axis];
    const MapAxis& across = axes[1 - axis];
    const Section section{pixels, axis, across.pixel_under(cell[1 - axis])};
    int top = along.pixel_under(cell[axis]);
    const int end = std::min(static_cast<int>(std::ceil(along.place(cell[axis] + 1.0) - 0.5)), along.pixels);
    for (int k = std::max(static_cast<int>(std::ceil(along.place(cell[axis]) - 0.5)), 0); k < end; ++k) {
      if (section(k) > section(top)) top = k;
    }
    if (!(section(top) > bed)) continue;
    const int before = section.foot(top, std::max(top - pixels_in(foot_cells, along), 0));
    const int after = section.foot(top, std::min(top + pixels_in(foot_cells, along), along.pixels - 1));
    if (before == top || after == top) continue;
    const int aside = pixels_in(0.5, across);
    bed = std::max(bed, section.sill(before, after, -std::min(aside, section.line),
                                     std::min(aside, across.pixels - 1 - section.line)));
  }
  return bed;
}

}  // namespace meniscus::cellular
