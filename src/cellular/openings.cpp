#include "openings.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace meniscus::cellular {
namespace {

using Kind = Opening::Kind;

Ghost ghost_outside(int i, int j, SolidId side, int opening, const Tile& tile) {
  const int di = side.axis() == 0 ? (side.is_upper() ? 1 : -1) : 0;
  const int dj = side.axis() == 1 ? (side.is_upper() ? 1 : -1) : 0;
  const double ground = tile(bed, j)[i];
  const double h = tile(depth, j)[i];
  return {i + di,
          j + dj,
          side,
          opening,
          ground,
          tile.is_solid(i - di, j - dj) ? 0.0 : tile(bed, j - dj)[i - di] - ground,
          {h, 0.0, (di + dj) * tile.velocity(side.axis(), i, j), tile.velocity(1 - side.axis(), i, j)}};
}

/// By Manning's law a river's discharge is shared across its width as this.
double conveyance(double depth) { return std::pow(std::max(depth, 0.0), 5.0 / 3.0); }

}  // namespace

Openings::Openings(const Tile& tile, const Case& setup)
    : tile_(tile), openings_(setup.cellular.openings), g_(setup.gravity(0.0).norm()) {}

void Openings::find_ghosts() {
  if (openings_.empty()) return;
  std::vector<Ghost> own;
  for (int k = 0; k < std::ssize(openings_); ++k) {
    const CellRange cells = overlap(openings_[k].cells, tile_.own());
    for (int j = cells.begin[1]; j < cells.end[1]; ++j) {
      for (int i = cells.begin[0]; i < cells.end[0]; ++i) {
        if (!tile_.is_solid(i, j)) own.push_back(ghost_outside(i, j, openings_[k].side, k, tile_));
      }
    }
  }
  ghosts_ = RowIndex(tile_.ranks().gather_all(own));
  stretches_.resize(openings_.size());
  for (const Ghost& ghost : ghosts_.all()) {
    Stretch& stretch = stretches_[ghost.opening];
    if (stretch.beds.empty() || ghost.bed < stretch.lowest.bed) stretch.lowest = ghost;
    stretch.beds.push_back(ghost.bed);
  }
  double deepest = 0.0;
  for (std::size_t k = 0; k < openings_.size(); ++k) {
    const double most = openings_[k].value.largest();
    const double lowest = stretches_[k].lowest.bed;
    if (openings_[k].kind == Kind::level) deepest = std::max(deepest, most - tile_.datum() - lowest);
    if (openings_[k].kind == Kind::inflow) deepest = std::max(deepest, critical_level(stretches_[k], most) - lowest);
  }
  fastest_wave_ = std::sqrt(g_ * deepest);
}

/// Solves sum sqrt(g h^3) dx = Q by Newton's method, from the level at which the lowest cell alone would pass it.
double Openings::critical_level(const Stretch& stretch, double discharge) const {
  const double wanted = discharge / (std::sqrt(g_) * tile_.spacing());
  double level = stretch.lowest.bed + std::cbrt(square(wanted));
  while (true) {
    double passed = 0.0;
    double slope = 0.0;
    for (const double ground : stretch.beds) {
      const double root = std::sqrt(std::max(level - ground, 0.0));
      passed += cube(root);
      slope += 1.5 * root;
    }
    const double lower = level - (passed - wanted) / std::max(slope, tiny);
    if (passed <= 1.001 * wanted || !(lower < level && lower > stretch.lowest.bed)) return level;
    level = lower;
  }
}

void Openings::gauge() {
  if (std::ranges::count(openings_, Kind::inflow, &Opening::kind) == 0) return;
  std::vector<double> depths;
  for (const Stretch& stretch : stretches_) {
    const int i = stretch.lowest.inner_i();
    const int j = stretch.lowest.inner_j();
    depths.push_back(tile_.owns(i, j) ? tile_(depth, j)[i] : 0.0);
  }
  tile_.ranks().max_each(depths);
  for (std::size_t k = 0; k < depths.size(); ++k) stretches_[k].gauged = stretches_[k].lowest.bed + depths[k];
}

void Openings::begin_step(double time, double dt) {
  for (std::size_t k = 0; k < openings_.size(); ++k) {
    if (is_empty(overlap(openings_[k].cells, tile_.held()))) continue;
    Stretch& stretch = stretches_[k];
    const double mean = std::max(openings_[k].value.mean(time, time + dt), openings_[k].value.least());
    stretch.level = mean - tile_.datum();
    if (openings_[k].kind != Kind::inflow) continue;
    stretch.level = std::max({stretch.gauged, critical_level(stretch, mean), stretch.lowest.bed + tile_.film()});
    double width = 0.0;
    for (const double ground : stretch.beds) width += tile_.spacing() * conveyance(stretch.level - ground);
    stretch.inflow = mean / width;
  }
}

double Openings::longest_step(double courant_number) const {
  return fastest_wave_ > 0.0 ? courant_number * tile_.spacing() / (2.0 * fastest_wave_)
                             : std::numeric_limits<double>::infinity();
}

void Openings::fill_ghosts(Span columns) const {
  if (openings_.empty()) return;
  const CellRange held = tile_.held();
  for (int j = tile_.rows().begin - halo; j < tile_.rows().end + halo; ++j) {
    for (const Ghost& ghost : ghosts_.in(j, columns)) {
      const int i = ghost.inner_i();
      if (!columns_of(held).contains(i) || !rows_of(held).contains(ghost.inner_j())) continue;
      const Kind kind = openings_[ghost.opening].kind;
      // The ghost's level must not fall away from that of a lake at rest.
      const double fall = kind == Kind::open ? positive_part(ghost.fall) : ghost.fall;
      const double ground = ghost.bed - (kind == Kind::inflow ? negative_part(fall) : fall);
      const double inner_depth = tile_(depth, ghost.inner_j())[i];
      double h = inner_depth;
      if (kind == Kind::level) h = positive_part(stretches_[ghost.opening].level - ground);
      if (kind == Kind::open && ghost.first.h > 0.0) h = std::max(h, ghost.first.h + (ghost.bed - ground));
      tile_(bed, j)[ghost.i] = ground;
      tile_(depth, j)[ghost.i] = h;
      for (const Field field : {momentum_x, momentum_y}) {
        tile_(field, j)[ghost.i] =
            inner_depth > tile_.film() ? tile_(field, ghost.inner_j())[i] * (h / inner_depth) : 0.0;
      }
    }
  }
}

void Openings::clear_ghosts(Span columns, Span rows) const {
  if (openings_.empty()) return;
  for (int j = rows.begin; j < rows.end; ++j) {
    for (const Ghost& ghost : ghosts_.in(j, columns)) {
      tile_(bed, j)[ghost.i] = solid_bed;
      for (const Field field : {depth, momentum_x, momentum_y}) tile_(field, j)[ghost.i] = 0.0;
    }
  }
}

/// The water comes square to the side. Its wave speed c keeps the invariant u + 2 c that arrives from inside:
/// g q / c^2 - 2 c + (u + 2 c)_inside = 0. It comes no faster than at its critical depth.
Flux Openings::inflow_flux(double discharge, const Water& inside) const {
  const double invariant = inside.along + 2.0 * std::sqrt(g_ * inside.h);
  double c = std::max({std::cbrt(g_ * discharge), 0.5 * invariant, tiny});
  for (int round = 0; round < 5; ++round) {
    const double speed = g_ * discharge / square(c);
    c += positive_part(speed - 2.0 * c + invariant) / (2.0 * speed / c + 2.0);
  }
  const double h = square(c) / g_;
  const double momentum = square(discharge) / h + 0.5 * g_ * (h - inside.h) * (h + inside.h);
  return {-discharge, momentum, momentum, 0.0};
}

/// The water outside has the same invariant, but comes in no faster than its waves. `level` counts from the cell's bed.
Flux Openings::level_flux(double level, const Water& inside) const {
  const double h = positive_part(level - inside.b);
  const double c = std::sqrt(g_ * h);
  const double outward = std::max(inside.along + 2.0 * (std::sqrt(g_ * inside.h) - c), -c);
  return face_flux<Walls::absent>(inside, {h, 0.0, h > 0.0 ? outward : 0.0, 0.0}, 0.0, g_);
}

/// Where the bed falls outward the flow goes on outside at the depth that it has, which a river can do only at its
/// normal depth. None of that comes back. No water outside is lower than at time 0, so waves leave and a lake stays.
Flux Openings::open_flux(const Ghost& ghost, const Water& inside, double depth) const {
  const double ground = -0.5 * positive_part(ghost.fall);
  Water outside = ghost.first;
  if (outside.h > 0.0) outside.h -= ground;
  const bool goes_on = ghost.fall > 0.0 && depth > outside.h;
  if (goes_on) outside = {depth, 0.0, positive_part(inside.along), inside.across};
  const Flux out = face_flux<Walls::absent>(inside, outside, ground - inside.b, g_);
  return goes_on && out.mass < 0.0 ? inflow_flux(0.0, inside) : out;
}

Flux Openings::flux(const Ghost& ghost, const Water& inside, double depth) const {
  const Stretch& stretch = stretches_[ghost.opening];
  switch (openings_[ghost.opening].kind) {
    case Kind::inflow: return inflow_flux(stretch.inflow * conveyance(stretch.level - ghost.bed), inside);
    case Kind::level: return level_flux(stretch.level - ghost.bed, inside);
    case Kind::open: break;
  }
  return open_flux(ghost, inside, depth);
}

void Openings::count(int j, Span own, const Rationing& moved, Census& census) const {
  if (openings_.empty()) return;
  for (int row = j - 1; row <= j + 1; ++row) {
    for (const Ghost& ghost : ghosts_.in(row, own.padded(1))) {
      if (ghost.inner_j() == j && own.contains(ghost.inner_i()))
        census.add_change(-moved.outflow(ghost.inner_i(), j, ghost.side));
    }
  }
}

}  // namespace meniscus::cellular
