// Where the faces of graded cells go. Each cell takes an equal share, of at most 1, of the integral of dx / w. The
// wanted width w rises from each refinement with the slope ln(growth), so neighbours differ by that factor at most.

#include <algorithm>
#include <cmath>

#include "meniscus/core/metric.hpp"

namespace meniscus {
namespace {

/// A range in which w is at most `width`.
struct Demand {
  double from;
  double to;
  double width;
};

/// A stretch over which w is linear.
struct Slope {
  double start;
  double length;
  double width;  ///< at its start
  double rise;   ///< of the width, for each length

  double cells() const { return is_level() ? length / width : std::log1p(rise * length / width) / rise; }
  double position(double cells) const { return start + width * (is_level() ? cells : std::expm1(rise * cells) / rise); }
  bool is_level() const { return std::abs(rise) < 1e-12; }
};

std::vector<Slope> find_slopes(const Grading& grading, int axis) {
  const double rise = std::log(grading.growth);
  const double low = grading.tank.min()[axis];
  const double high = grading.tank.max()[axis];
  std::vector<Demand> demands = {{low, high, grading.spacing}};
  for (const Refinement& refinement : grading.refinements) {
    if (!refinement.names(axis)) continue;
    const double width = refinement.spacing;  // a cell that reaches into the range lies within so much of it
    demands.push_back({refinement.box.min()[axis] - width, refinement.box.max()[axis] + width, width});
  }
  const auto width_at = [&](double x) {
    double least = HUGE_VAL;
    for (const auto& [from, to, width] : demands)
      least = std::min(least, width + rise * std::max({from - x, x - to, 0.0}));
    return least;
  };

  std::vector<double> corners;
  for (const Demand& one : demands) {
    for (const Demand& other : demands) {
      const double lead = (other.width - one.width) / rise;
      corners.insert(corners.end(), {one.from - lead, one.to + lead, 0.5 * (one.to + other.from + lead)});
    }
  }
  std::erase_if(corners, [&](double x) { return x < low || x > high; });
  std::ranges::sort(corners);
  std::vector<Slope> slopes;
  for (std::size_t c = 1; c < corners.size(); ++c) {
    const double start = corners[c - 1];
    const double length = corners[c] - start;
    if (length > 0.0)
      slopes.push_back({start, length, width_at(start), (width_at(corners[c]) - width_at(start)) / length});
  }
  return slopes;
}

double cells_in(const std::vector<Slope>& slopes) {
  double cells = 0.0;
  for (const Slope& slope : slopes) cells += slope.cells();
  return cells;
}

}  // namespace

double Grading::count_cells(int axis) const {
  constexpr double round_off = 1e-6;
  return std::max(std::ceil(cells_in(find_slopes(*this, axis)) - round_off), 1.0);
}

std::vector<double> Grading::faces(int axis) const {
  const std::vector<Slope> slopes = find_slopes(*this, axis);
  const int count = static_cast<int>(count_cells(axis));
  const double share = cells_in(slopes) / count;
  std::vector<double> faces = {tank.min()[axis]};
  auto slope = slopes.begin();
  double passed = 0.0;
  for (int face = 1; face < count; ++face) {
    while (slope + 1 != slopes.end() && passed + slope->cells() < face * share) passed += (slope++)->cells();
    faces.push_back(slope->position(face * share - passed));
  }
  faces.push_back(tank.max()[axis]);
  return faces;
}

}  // namespace meniscus
