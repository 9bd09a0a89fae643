#include "probes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "census.hpp"

namespace meniscus::cellular {
namespace {

/// Where a probe stands along one axis: in a cell, and `weight` of the way from its centre to that of a neighbour.
struct Footing {
  int cell;
  int neighbour;
  double weight;

  Footing(const Probe& probe, const Domain& domain, int axis) {
    const int last = domain.cells.at(axis) - 1;
    const double place = (probe.position[axis] - domain.origin[axis]) / domain.spacing;
    cell = std::clamp(static_cast<int>(place), 0, last);
    const double offset = place - cell - 0.5;
    weight = std::abs(offset) > 1e-6 ? std::abs(offset) : 0.0;
    neighbour = weight > 0.0 ? std::clamp(offset < 0.0 ? cell - 1 : cell + 1, 0, last) : cell;
  }
};

/// Bilinear among wet cells, and else that of the probe's own cell.
template <class Value>
double interpolated(const Footing& x, const Footing& y, const Tile& tile, const Value& value) {
  for (const int j : {y.cell, y.neighbour}) {
    if (std::min(tile(depth, j)[x.cell], tile(depth, j)[x.neighbour]) <= tile.film()) return value(x.cell, y.cell);
  }
  const auto in_row = [&](int j) { return std::lerp(value(x.cell, j), value(x.neighbour, j), x.weight); };
  return std::lerp(in_row(y.cell), in_row(y.neighbour), y.weight);
}

double reading_at_point(const Probe& probe, const Case& setup, const Tile& tile) {
  const Footing x(probe, setup.domain, 0);
  const Footing y(probe, setup.domain, 1);
  if (!tile.owns(x.cell, y.cell)) return std::numeric_limits<double>::lowest();
  if (probe.kind == Probe::Kind::velocity_x || probe.kind == Probe::Kind::velocity_y) {
    const int axis = probe.kind == Probe::Kind::velocity_x ? 0 : 1;
    return interpolated(x, y, tile, [&](int i, int j) { return tile.velocity(axis, i, j); });
  }
  const double level = interpolated(x, y, tile, [&](int i, int j) { return tile(bed, j)[i] + tile(depth, j)[i]; });
  if (probe.kind == Probe::Kind::height) return tile.datum() + level;
  const double z = std::max(probe.position.z() - tile.datum(), tile(bed, y.cell)[x.cell]);
  return setup.liquid.density * setup.gravity(0.0).norm() * std::max(level - z, 0.0);
}

}  // namespace

Probes::Probes(const Tile& tile, const Case& setup) : tile_(tile), setup_(setup), passed_(setup.probes.size()) {
  std::vector<Gate> gates;
  for (int k = 0; k < std::ssize(setup.probes); ++k) {
    if (setup.probes[k].kind == Probe::Kind::discharge) std::ranges::copy(gates_of(k), std::back_inserter(gates));
  }
  gates_ = RowIndex(std::move(gates));
}

/// The faces between the corners of cells that are nearest to the line's ends, each of which strays least from it.
std::vector<Probes::Gate> Probes::gates_of(int probe) const {
  const Domain& domain = setup_.domain;
  const auto corner_at = [&](const Vec3& point) -> Eigen::Vector2i {
    return ((point - domain.origin).head<2>() / domain.spacing).array().round().cast<int>();
  };
  const Eigen::Vector2i first = corner_at(setup_.probes[probe].position);
  const Eigen::Vector2i way = corner_at(setup_.probes[probe].end) - first;
  std::vector<Gate> gates;
  for (Eigen::Vector2i gone = Eigen::Vector2i::Zero(); gone != way;) {
    const auto share_done = [&](int axis) {
      return way[axis] == 0 ? 2.0 : (std::abs(gone[axis]) + 0.5) / std::abs(way[axis]);
    };
    const int axis = share_done(0) <= share_done(1) ? 0 : 1;
    const int step = way[axis] > 0 ? 1 : -1;
    Eigen::Vector2i cell = first + gone;  // above the face, across the step
    cell[axis] += std::min(step, 0);
    const bool is_past_the_grid = cell[1 - axis] == domain.cells.at(1 - axis);
    if (is_past_the_grid) --cell[1 - axis];
    const double right = axis == 0 ? -step : step;  // along the other axis
    gates.push_back({cell.x(), cell.y(),
                     is_past_the_grid ? SolidId::upper_side(1 - axis) : SolidId::lower_side(1 - axis), probe,
                     is_past_the_grid ? right : -right});
    gone[axis] += step;
  }
  return gates;
}

void Probes::estimate_discharges() {
  begin_step(tile_.spacing());
  for (const Gate& gate : gates_.all()) {
    if (!tile_.owns(gate.i, gate.j)) continue;
    const int outward = gate.side.is_upper() ? 1 : -1;
    const Field momentum = gate.side.axis() == 0 ? momentum_x : momentum_y;
    const double beyond =
        momentum == momentum_x ? tile_(momentum, gate.j)[gate.i + outward] : tile_(momentum, gate.j + outward)[gate.i];
    passed_[gate.probe] +=
        scale_of_lengths(tile_) * gate.sign * outward * 0.5 * (tile_(momentum, gate.j)[gate.i] + beyond);
  }
}

void Probes::begin_step(double dt) {
  passed_ = FixedSums(setup_.probes.size());
  dt_ = dt;
}

void Probes::count(int j, Span own, const Rationing& moved) {
  for (const Gate& gate : gates_.in(j, own)) {
    passed_[gate.probe] += scale_of_lengths(tile_) * gate.sign * moved.outflow(gate.i, j, gate.side);
  }
}

std::vector<double> Probes::read() const {
  FixedSums passed = passed_;
  if (!gates_.all().empty()) passed.join(tile_.ranks());
  std::vector<double> values;
  for (std::size_t k = 0; k < setup_.probes.size(); ++k) {
    const Probe& probe = setup_.probes[k];
    values.push_back(probe.kind == Probe::Kind::discharge
                         ? square(tile_.spacing()) * passed[k].value() / (scale_of_lengths(tile_) * dt_)
                         : reading_at_point(probe, setup_, tile_));
  }
  if (!values.empty()) tile_.ranks().max_each(values);
  return values;
}

}  // namespace meniscus::cellular
