// The shallow-water equations by the MUSCL-Hancock scheme: limited slopes, half a step within each cell, and then a
// whole step with the fluxes between cells.

#include "banks.hpp"
#include "openings.hpp"
#include "rules.hpp"
#include "shallow_kernels.hpp"
#include "sources.hpp"

namespace meniscus::cellular {
namespace {

/// A row of cells, seen along one axis.
struct WaterRow {
  const double* h;
  const double* b;
  const double* along;
  const double* across;

  Water operator[](Cell i) const { return {h[i], b[i], along[i], across[i]}; }
};

struct SlopeRow {
  double* h;
  double* level;
  double* along;
  double* across;

  void store(Cell i, const Slopes& slopes, bool is_wet) const {
    h[i] = choose(is_wet, slopes.h, 0.0);
    level[i] = slopes.level;
    along[i] = choose(is_wet, slopes.along, 0.0);
    across[i] = choose(is_wet, slopes.across, 0.0);
  }
};

/// A row of cells half a step on, with their slopes along one axis.
struct ProfileRow {
  WaterRow centre;
  SlopeRow slope;

  /// The water `offset` widths from the centre of cell i. Its bed counts from that of the centre.
  Water at(Cell i, double offset) const {
    return {positive_part(centre.h[i] + offset * slope.h[i]), offset * (slope.level[i] - slope.h[i]),
            centre.along[i] + offset * slope.along[i], centre.across[i] + offset * slope.across[i]};
  }
};

/// A row of faces. Their fluxes are multiplied by dt / dx. Only at a bank do the two sides feel another flux across.
struct FluxRow {
  double* mass;
  double* along_for_left;
  double* along_for_right;
  double* across_for_left;
  double* across_for_right;
  double* fastest;

  void store(Cell i, const Flux& flux, double per_width) const {
    mass[i] = per_width * flux.mass;
    along_for_left[i] = per_width * flux.along_for_left;
    along_for_right[i] = per_width * flux.along_for_right;
    across_for_left[i] = per_width * flux.across;
    fastest[i] = flux.fastest;
  }
};

/// The cells on both sides of a row of faces.
struct FaceRow {
  ProfileRow left;
  ProfileRow right;
  int shift;  ///< from a face to the cell on its left

  Water before(Cell i) const { return left.at(i + shift, 0.5); }
  Water after(Cell i) const { return right.at(i, -0.5); }
  double step(Cell i) const { return (right.centre.b[i] - left.centre.b[i + shift]) + (after(i).b - before(i).b); }
};

class ShallowWater final : public Rules {
 public:
  ShallowWater(const Tile& tile, const Case& setup, const Banks& banks, const Openings& openings,
               const Sources& sources)
      : tile_(tile),
        banks_(banks),
        openings_(openings),
        sources_(sources),
        g_(setup.gravity(0.0).norm()),
        has_friction_(setup.cellular.manning.value > 0.0),
        ring_(quantity_count, tile.panels().width()),
        facings_(3, 1, tile.panels().width()),
        rationing_(tile.panels().width()) {
    for (int i = -lanes; i < tile.panels().width() + lanes; ++i) set_facing(i, square_on);
  }

  void begin_panel(Span columns, double dt) override {
    ring_.move_to(columns.begin);
    rationing_.move_to(columns.begin);
    first_column_ = columns.begin;
    dt_ = dt;
    per_width_ = dt / tile_.spacing();
  }

  void advance_row(int j, Span near, Span own) override {
    const int begin = tile_.rows().begin;
    clear_[(j + 3) & 3] = tile_.clear_of_walls(first_column_, j + 3);
    find_velocities(j + 3, near);
    if (j + 2 >= begin - 2) predict(j + 2, near);
    if (j + 1 >= begin - 2) find_fluxes(y, j + 1, near);
    if (j + 1 >= begin - 1) {
      find_fluxes(x, j + 1, near);
      rationing_.ration(j + 1, near, nothing_soon, tile_(depth, j + 1), transfers(j + 1));
      for (const Ghost& ghost : openings_.ghosts().in(j + 1, near)) rationing_.supply_fully(ghost.i, ghost.j);
    }
    if (own.empty()) return;
    rationing_.with_supplies(j, [&](const auto& shares) { correct(j, own, shares); });
    if (has_friction_) apply_friction(j, own);
  }

  const Rationing& rationing() const override { return rationing_; }

 private:
  enum Axis { x, y };
  /// The first of each kind, which has one entry, or one set of them, for each axis.
  enum Quantity {
    velocity = 0,
    half_velocity = velocity + 2,
    half_depth = half_velocity + 2,
    slope = half_depth + 1,
    flux = slope + 2 * 4,
    quantity_count = flux + 2 * 6,
  };
  static constexpr Facing square_on = {1.0, 0.0, 1.0};

  WaterRow water(int axis, int j) const {
    return {tile_(depth, j), tile_(bed, j), ring_(velocity + axis, j), ring_(velocity + 1 - axis, j)};
  }

  ProfileRow profile(int axis, int j) const {
    const auto row = [&](int k) { return ring_(slope + 4 * axis + k, j); };
    return {{ring_(half_depth, j), tile_(bed, j), ring_(half_velocity + axis, j), ring_(half_velocity + 1 - axis, j)},
            {row(0), row(1), row(2), row(3)}};
  }

  /// Row j holds the faces west of its cells, or north of them.
  FluxRow fluxes(int axis, int j) const {
    const auto row = [&](int k) { return ring_(flux + 6 * axis + k, j); };
    return {row(0), row(1), row(2), row(3), row(has_bank_[axis][j & 3] ? 4 : 3), row(5)};
  }

  Transfers transfers(int j) const { return {fluxes(x, j).mass, fluxes(y, j - 1).mass, fluxes(y, j).mass}; }

  template <class... Fields>
  WantedSoon<sizeof...(Fields)> soon(int j, Fields... fields) const {
    return {tile_.upcoming(fields, j)...};
  }

  /// The parts of a span before, within and after the stretch that is clear of walls in the rows from `first` to
  /// `last`, which are among the latest four.
  std::array<Span, 3> parts_of(Span span, int first, int last) const {
    Span clear = span;
    for (int j = first; j <= last; ++j) clear = clear & clear_[j & 3];
    if (clear.empty()) return {span, Span(), Span()};
    return {Span{span.begin, clear.begin}, clear, Span{clear.end, span.end}};
  }

  void find_velocities(int j, Span span) const {
    for_cells(span, nothing_soon,
              [h = tile_(depth, j), qx = tile_(momentum_x, j), qy = tile_(momentum_y, j), u = ring_(velocity, j),
               v = ring_(velocity + 1, j), film = tile_.film()](Cell i) {
                const double per_depth = choose(h[i] > film, 1.0 / greater(h[i], film), 0.0);
                u[i] = qx[i] * per_depth;
                v[i] = qy[i] * per_depth;
              });
  }

  void predict(int j, Span span) const {
    const auto [west, clear, east] = parts_of(span, j - 1, j + 1);
    step_halfway<Walls::near>(j, west);
    step_halfway<Walls::absent>(j, clear);
    step_halfway<Walls::near>(j, east);
    double* h = ring_(half_depth, j);
    double* u = ring_(half_velocity, j);
    double* v = ring_(half_velocity + 1, j);
    sources_.keep_halfway(j, span, h, u, v);
    if (!has_friction_) return;
    for_cells(span, soon(j + 1, manning), [=, n = tile_(manning, j), drag = 0.5 * dt_ * g_](Cell i) {
      const double r = inverse_cube_root(greater(h[i], 1e-30));
      const double factor =
          friction_factor(drag * square(n[i]) * std::sqrt(square(u[i]) + square(v[i])) * square(r * r));
      u[i] *= factor;
      v[i] *= factor;
    });
  }

  /// Half a step of h_t = -div(h u) and u_t = -(u . grad) u - g grad eta. A film takes no part.
  template <Walls walls>
  void step_halfway(int j, Span span) const {
    if (span.empty()) return;
    const auto step = [h = ring_(half_depth, j), u = ring_(half_velocity, j), v = ring_(half_velocity + 1, j),
                       row = water(x, j), south = water(y, j - 1), north = water(y, j + 1),
                       x_slopes = profile(x, j).slope, y_slopes = profile(y, j).slope, half = 0.5 * per_width_, g = g_,
                       film = tile_.film()](Cell i) {
      const Water now = row[i];
      const Slopes dx = slopes_between<walls>(row[i - 1], now, row[i + 1]);
      const Slopes dy = slopes_between<walls>(south[i], {now.h, now.b, now.across, now.along}, north[i]);
      const bool is_wet = now.h > film;
      const double spreading = (now.along * dx.h + now.across * dy.h) + now.h * (dx.along + dy.along);
      h[i] = choose(is_wet, positive_part(now.h - half * spreading), 0.0);
      u[i] = choose(is_wet, now.along - half * (now.along * dx.along + now.across * dy.across + g * dx.level), 0.0);
      v[i] = choose(is_wet, now.across - half * (now.across * dy.along + now.along * dx.across + g * dy.level), 0.0);
      x_slopes.store(i, dx, is_wet);
      y_slopes.store(i, dy, is_wet);
    };
    for_cells(span, soon(j + 2, depth, bed), step);
  }

  void find_fluxes(Axis axis, int j, Span span) {
    const FaceRow sides{profile(axis, j), profile(axis, axis == x ? j : j + 1), axis == x ? -1 : 0};
    const std::span<const BankFace> banks = banks_.faces(axis).in(j, span);
    has_bank_[axis][j & 3] = !banks.empty();
    const FluxRow faces = fluxes(axis, j);
    const auto wanted_soon = axis == x ? soon(j + 3, momentum_x) : soon(j + 3, momentum_y);
    if (!banks.empty()) {
      for (const BankFace& bank : banks) set_facing(bank.i - first_column_, {bank.along, bank.across, bank.length});
      find_fluxes_at_banks(sides, span, wanted_soon, faces);
      for (const BankFace& bank : banks) set_facing(bank.i - first_column_, square_on);
    } else {
      const auto [west, clear, east] = parts_of(span, j, j + 1);
      find_square_fluxes<Walls::near>(sides, west, wanted_soon, faces);
      find_square_fluxes<Walls::absent>(sides, clear, wanted_soon, faces);
      find_square_fluxes<Walls::near>(sides, east, wanted_soon, faces);
    }
    open_sides(axis, j, span, sides, faces);
  }

  template <Walls walls>
  void find_square_fluxes(const FaceRow& sides, Span span, const WantedSoon<1>& wanted_soon,
                          const FluxRow& faces) const {
    if (span.empty()) return;
    for_cells(span, wanted_soon, [sides, faces, g = g_, per_width = per_width_](Cell i) {
      faces.store(i, face_flux<walls>(sides.before(i), sides.after(i), sides.step(i), g), per_width);
    });
  }

  void set_facing(int column, const Facing& facing) const {
    facings_.at(0, 0)[column] = facing.along;
    facings_.at(1, 0)[column] = facing.across;
    facings_.at(2, 0)[column] = facing.length;
  }

  /// The same bits at a face that stands square on its axis.
  void find_fluxes_at_banks(const FaceRow& sides, Span span, const WantedSoon<1>& wanted_soon,
                            const FluxRow& faces) const {
    const auto row = [&](int k) { return facings_.at(k, 0) - first_column_; };
    for_cells(span, wanted_soon,
              [sides, faces, along = row(0), across = row(1), length = row(2), g = g_, per_width = per_width_](Cell i) {
                const Facing facing{along[i], across[i], length[i]};
                const Flux normal = face_flux<Walls::near>(facing.turned(sides.before(i)),
                                                           facing.turned(sides.after(i)), sides.step(i), g);
                const auto for_left = facing.turned_back(normal.along_for_left, normal.across);
                const auto for_right = facing.turned_back(normal.along_for_right, normal.across);
                faces.store(i, {facing.length * normal.mass, for_left[0], for_right[0], for_left[1], normal.fastest},
                            per_width);
                faces.across_for_right[i] = per_width * for_right[1];
              });
  }

  /// Replaces the fluxes between the ghosts and the cells inside them.
  void open_sides(Axis axis, int j, Span span, const FaceRow& sides, const FluxRow& faces) const {
    for (int row = j; row <= (axis == x ? j : j + 1); ++row) {
      for (const Ghost& ghost : openings_.ghosts().in(row, span)) {
        const bool is_upper = ghost.side.is_upper();
        if (ghost.side.axis() != axis || (axis == y && is_upper != (row > j))) continue;
        const int i = axis == x && !is_upper ? ghost.i + 1 : ghost.i;
        const double outward = is_upper ? 1.0 : -1.0;
        Water inside = is_upper ? sides.before(i) : sides.after(i);
        inside.along *= outward;
        const Flux out =
            openings_.flux(ghost, inside, is_upper ? sides.left.centre.h[i + sides.shift] : sides.right.centre.h[i]);
        faces.store(i, {outward * out.mass, out.along_for_left, out.along_for_left, outward * out.across, out.fastest},
                    per_width_);
        faces.across_for_right[i] = faces.across_for_left[i];
      }
    }
  }

  /// A cell's own pressure and the push of its bed add up to -g h grad eta, which vanishes in a lake at rest.
  /// A cell that all but empties could be left with any speed, so that is held to what its faces and slope can give.
  /// In a pit, only the water above the rim can carry momentum.
  template <class Shares>
  void correct(int j, Span span, const Shares& share) const {
    double* h = tile_(depth, j);
    double* qx = tile_(momentum_x, j);
    double* qy = tile_(momentum_y, j);
    const Transfers moved = transfers(j);
    const FluxRow sides = fluxes(x, j);
    const FluxRow south = fluxes(y, j - 1);
    const FluxRow north = fluxes(y, j);
    const ProfileRow along_x = profile(x, j);
    const ProfileRow along_y = profile(y, j);
    const std::array<const double*, 3> b = {tile_(bed, j - 1), tile_(bed, j), tile_(bed, j + 1)};
    const auto update = [=, pull = g_ * per_width_, film = tile_.film()](Cell i) {
      const double w = share.west(i, sides.mass[i]);
      const double e = share.east(i, sides.mass[i + 1]);
      const double s = share.south(i, south.mass[i]);
      const double n = share.north(i, north.mass[i]);
      const double x_gain = (w * sides.along_for_right[i] - e * sides.along_for_left[i + 1]) +
                            (s * south.across_for_right[i] - n * north.across_for_left[i]);
      const double y_gain = (s * south.along_for_right[i] - n * north.along_for_left[i]) +
                            (w * sides.across_for_right[i] - e * sides.across_for_left[i + 1]);
      const double after = depth_after(h[i], moved, share, i);
      const double fastest =
          greater(greater(sides.fastest[i], sides.fastest[i + 1]), greater(south.fastest[i], north.fastest[i]));
      const auto pushed = [&](double q, const ProfileRow& cell, double rim) {
        const double push = -pull * cell.slope.level[i];
        const double most = positive_part(after - positive_part(rim - b[1][i])) * (fastest + std::abs(push));
        return choose(after > film, within(q + cell.centre.h[i] * push, -most, most), 0.0);
      };
      h[i] = after;
      qx[i] = pushed(qx[i] + x_gain, along_x, lesser(b[1][i - 1], b[1][i + 1]));
      qy[i] = pushed(qy[i] + y_gain, along_y, lesser(b[0][i], b[2][i]));
    };
    for_cells(span, soon(j + 1, greatest_squared_speed, arrival_time), update);
  }

  void apply_friction(int j, Span span) const {
    const auto slow = [h = tile_(depth, j), qx = tile_(momentum_x, j), qy = tile_(momentum_y, j), n = tile_(manning, j),
                       drag = dt_ * g_](Cell i) {
      const double r = inverse_cube_root(greater(h[i], 1e-30));
      const double pull = drag * square(n[i]) * std::sqrt(square(qx[i]) + square(qy[i]));
      const double factor = friction_factor((pull * r) * (r * r) * square(r * r));
      qx[i] *= factor;
      qy[i] *= factor;
    };
    for_cells(span, nothing_soon, slow);
  }

  const Tile& tile_;
  const Banks& banks_;
  const Openings& openings_;
  const Sources& sources_;
  double g_;
  bool has_friction_;
  int first_column_ = 0;  ///< of the panel
  double dt_ = 0.0;
  double per_width_ = 0.0;  ///< dt / dx
  Ring ring_;
  Rows facings_;  ///< of one row of faces
  Rationing rationing_;
  std::array<Span, 4> clear_ = {};
  std::array<std::array<bool, 4>, 2> has_bank_ = {};
};

}  // namespace

std::unique_ptr<Rules> make_shallow_water_rules(const Tile& tile, const Case& setup, const Banks& banks,
                                                const Openings& openings, const Sources& sources) {
  return std::make_unique<ShallowWater>(tile, setup, banks, openings, sources);
}

}  // namespace meniscus::cellular
