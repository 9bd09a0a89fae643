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

  /// The water at the lower face of cell i for a `side` of -1, or the upper for 1. Its bed counts from the centre's,
  /// and its depth is negative where it does not reach the face.
  Water at(Cell i, double side) const {
    return {centre.h[i] + side * slope.h[i], side * (slope.level[i] - slope.h[i]),
            centre.along[i] + side * slope.along[i], centre.across[i] + side * slope.across[i]};
  }
};

/// A row of faces. Their fluxes are multiplied by dt / dx. Only at a bank do the two sides feel another flux across.
struct FluxRow {
  double* mass;
  double* along_for_left;
  double* along_for_right;
  double* across_for_left;
  double* across_for_right;

  void store(Cell i, const Flux& flux, double per_width) const {
    mass[i] = per_width * flux.mass;
    along_for_left[i] = per_width * flux.along_for_left;
    along_for_right[i] = per_width * flux.along_for_right;
    across_for_left[i] = per_width * flux.across;
  }
};

/// The cells on both sides of a row of faces.
struct FaceRow {
  ProfileRow left;
  ProfileRow right;
  int shift;  ///< from a face to the cell on its left

  Water before(Cell i) const { return left.at(i + shift, 1.0); }
  Water after(Cell i) const { return right.at(i, -1.0); }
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
        lasting_(lasting_count, tile.panels().width()),
        fleeting_(fleeting_count, tile.panels().width()),
        facings_(3, 1, tile.panels().width()),
        rationing_(tile.panels().width()) {
    for (int i = -lanes; i < tile.panels().width() + lanes; ++i) set_facing(i, square_on);
  }

  void begin_panel(Span columns, double dt) override {
    lasting_.move_to(columns.begin);
    fleeting_.move_to(columns.begin);
    rationing_.move_to(columns.begin);
    first_column_ = columns.begin;
    dt_ = dt;
    per_width_ = dt / tile_.spacing();
  }

  void advance_row(int j, Span near, Span own) override {
    const int begin = tile_.rows().begin;
    clear_[(j + 3) & 3] = tile_.clear_of_walls(first_column_, j + 3);
    find_velocities_and_heads(j + 3, near);
    if (j + 2 >= begin - 2) predict(j + 2, near);
    if (j + 2 >= begin) find_top_speeds(j + 2, near);
    if (j + 1 >= begin - 2) find_fluxes(y, j + 1, near);
    if (j + 1 >= begin - 1) {
      find_fluxes(x, j + 1, near);
      rationing_.ration(j + 1, near, nothing_soon, tile_(depth, j + 1), transfers(j + 1));
      for (const Ghost& ghost : openings_.ghosts().in(j + 1, near)) rationing_.supply_fully(ghost.i, ghost.j);
    }
    if (own.empty()) return;
    rationing_.with_supplies(j, [&](const auto& shares) { correct(j, own, shares); });
    has_friction_ ? restrain<true>(j, own) : restrain<false>(j, own);
  }

  const Rationing& rationing() const override { return rationing_; }

 private:
  enum Axis { x, y };
  /// What is needed for three rows, and for two. Each is the first of its kind, which may have more for each axis.
  enum Lasting {
    velocity = 0,
    head = velocity + 2,  ///< Bernoulli's head times 2 g, |u|^2 + 2 g eta, or 0 in a solid cell
    top_speed,
    half_depth,
    level_slope,
    y_flux = level_slope + 2,
    lasting_count = y_flux + 5,
  };
  enum Fleeting {
    half_velocity = 0,
    slope = half_velocity + 2,
    x_flux = slope + 2 * 3,
    fleeting_count = x_flux + 5,
  };
  static constexpr Facing square_on = {1.0, 0.0, 1.0};

  WaterRow water(int axis, int j) const {
    return {tile_(depth, j), tile_(bed, j), lasting_(velocity + axis, j), lasting_(velocity + 1 - axis, j)};
  }

  ProfileRow profile(int axis, int j) const {
    const auto row = [&](int k) { return fleeting_(slope + 3 * axis + k, j); };
    return {{lasting_(half_depth, j), tile_(bed, j), fleeting_(half_velocity + axis, j),
             fleeting_(half_velocity + 1 - axis, j)},
            {row(0), lasting_(level_slope + axis, j), row(1), row(2)}};
  }

  /// Row j holds the faces west of its cells, or north of them.
  FluxRow fluxes(int axis, int j) const {
    const auto row = [&](int k) { return axis == x ? fleeting_(x_flux + k, j) : lasting_(y_flux + k, j); };
    return {row(0), row(1), row(2), row(3), row(has_bank_[axis][j & 3] ? 4 : 3)};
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

  void find_velocities_and_heads(int j, Span span) const {
    const auto find = [h = tile_(depth, j), b = tile_(bed, j), qx = tile_(momentum_x, j), qy = tile_(momentum_y, j),
                       u = lasting_(velocity, j), v = lasting_(velocity + 1, j), heads = lasting_(head, j), g = g_,
                       film = tile_.film()](Cell i) {
      const double per_depth = choose(h[i] > film, 1.0 / greater(h[i], film), 0.0);
      u[i] = qx[i] * per_depth;
      v[i] = qy[i] * per_depth;
      heads[i] = choose(b[i] < solid_bed, (square(u[i]) + square(v[i])) + 2.0 * g * (b[i] + h[i]), 0.0);
    };
    for_cells(span, nothing_soon, find);
  }

  /// The scheme moves a ragged film more slowly than its velocity says, and so the slope would pull on it for too long.
  /// But in a step no water can rise above the highest head in and beside its cell, where dry ground counts by its
  /// height. That limits its speed, as it does for a cell that all but empties.
  void find_top_speeds(int j, Span span) const {
    for_cells(span, nothing_soon,
              [south = lasting_(head, j - 1), here = lasting_(head, j), north = lasting_(head, j + 1),
               b = tile_(bed, j), top = lasting_(top_speed, j), g = g_](Cell i) {
                const double highest =
                    greater(greater(greater(here[i - 1], here[i + 1]), greater(south[i], north[i])), here[i]);
                top[i] = root_from_below(positive_part(highest - 2.0 * g * b[i]));
              });
  }

  void predict(int j, Span span) const {
    const auto [west, clear, east] = parts_of(span, j - 1, j + 1);
    step_halfway<Walls::near>(j, west);
    step_halfway<Walls::absent>(j, clear);
    step_halfway<Walls::near>(j, east);
    double* h = lasting_(half_depth, j);
    double* u = fleeting_(half_velocity, j);
    double* v = fleeting_(half_velocity + 1, j);
    sources_.keep_halfway(j, span, h, u, v);
    if (!has_friction_) return;
    const auto stiffness = [=, n = tile_(manning, j), drag = 0.5 * dt_ * g_](Cell i) {
      const double r = inverse_cube_root<1>(h[i]);
      return std::array{drag * square(n[i]) * rough_root(square(u[i]) + square(v[i])) * square(r * r)};
    };
    for_cells(span, soon(j + 1, manning), stiffness, [=](Cell i, const std::array<double, 1>& found) {
      const Fraction kept = friction_factor(found[0]);
      const double factor = kept.numerator / kept.denominator;
      u[i] *= factor;
      v[i] *= factor;
    });
  }

  /// Half a step of h_t = -div(h u) and u_t = -(u . grad) u - g grad eta. A film takes no part.
  template <Walls walls>
  void step_halfway(int j, Span span) const {
    if (span.empty()) return;
    const auto step = [h = lasting_(half_depth, j), u = fleeting_(half_velocity, j),
                       v = fleeting_(half_velocity + 1, j), row = water(x, j), south = water(y, j - 1),
                       north = water(y, j + 1), x_slopes = profile(x, j).slope, y_slopes = profile(y, j).slope,
                       rate = per_width_, g = g_, film = tile_.film()](Cell i) {
      const Water now = row[i];
      const Slopes dx = slopes_between<walls>(row[i - 1], now, row[i + 1]);
      const Slopes dy = slopes_between<walls>(south[i], {now.h, now.b, now.across, now.along}, north[i]);
      const bool is_wet = now.h > film;
      const double spreading = (now.along * dx.h + now.across * dy.h) + now.h * (dx.along + dy.along);
      h[i] = choose(is_wet, positive_part(now.h - rate * spreading), 0.0);
      u[i] = choose(is_wet, now.along - rate * (now.along * dx.along + now.across * dy.across + g * dx.level), 0.0);
      v[i] = choose(is_wet, now.across - rate * (now.across * dy.along + now.along * dx.across + g * dy.level), 0.0);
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
    const auto meet = [sides, g = g_](Cell i) {
      return meeting_of<walls>(sides.before(i), sides.after(i), sides.step(i), g);
    };
    const auto pass = [sides, faces, g = g_, per_width = per_width_](Cell i, const Meeting& meeting) {
      faces.store(i, face_flux<walls>(sides.before(i), sides.after(i), sides.step(i), g, meeting), per_width);
    };
    for_cells(span, wanted_soon, meet, pass);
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
                faces.store(i, {facing.length * normal.mass, for_left[0], for_right[0], for_left[1]}, per_width);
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
        inside.h = positive_part(inside.h);
        inside.along *= outward;
        const Flux out =
            openings_.flux(ghost, inside, is_upper ? sides.left.centre.h[i + sides.shift] : sides.right.centre.h[i]);
        faces.store(i, {outward * out.mass, out.along_for_left, out.along_for_left, outward * out.across}, per_width_);
        faces.across_for_right[i] = faces.across_for_left[i];
      }
    }
  }

  /// A cell's own pressure and the push of its bed add up to -g h grad eta, which vanishes in a lake at rest.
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
    const auto update = [=, top = lasting_(top_speed, j), pull = 2.0 * g_ * per_width_, film = tile_.film()](Cell i) {
      const double w = share.west(i, sides.mass[i]);
      const double e = share.east(i, sides.mass[i + 1]);
      const double s = share.south(i, south.mass[i]);
      const double n = share.north(i, north.mass[i]);
      const double x_gain = (w * sides.along_for_right[i] - e * sides.along_for_left[i + 1]) +
                            (s * south.across_for_right[i] - n * north.across_for_left[i]);
      const double y_gain = (s * south.along_for_right[i] - n * north.along_for_left[i]) +
                            (w * sides.across_for_right[i] - e * sides.across_for_left[i + 1]);
      const double after = depth_after(h[i], moved, share, i);
      const auto pushed = [&](double q, const ProfileRow& cell, double rim) {
        const double push = -pull * cell.slope.level[i];
        const double most = positive_part(after - positive_part(rim - b[1][i])) * top[i];
        return choose(after > film, within(q + cell.centre.h[i] * push, -most, most), 0.0);
      };
      h[i] = after;
      qx[i] = pushed(qx[i] + x_gain, along_x, lesser(b[1][i - 1], b[1][i + 1]));
      qy[i] = pushed(qy[i] + y_gain, along_y, lesser(b[0][i], b[2][i]));
    };
    for_cells(span, soon(j + 1, greatest_squared_speed, arrival_time), update);
  }

  /// Slows the water by friction, and to its top speed.
  template <bool has_friction>
  void restrain(int j, Span span) const {
    const double* h = tile_(depth, j);
    double* qx = tile_(momentum_x, j);
    double* qy = tile_(momentum_y, j);
    const auto measure = [=, n = tile_(manning, j), drag = dt_ * g_](Cell i) {
      const double q = std::sqrt(square(qx[i]) + square(qy[i]));
      const double r = inverse_cube_root<2>(h[i]);
      return std::array{q, has_friction ? (drag * square(n[i]) * q * r) * (r * r) * square(r * r) : 0.0};
    };
    const auto slow = [=, top = lasting_(top_speed, j)](Cell i, const std::array<double, 2>& measured) {
      const auto [q, stiffness] = measured;
      const Fraction kept = has_friction ? friction_factor(stiffness) : Fraction{1.0, 1.0};
      const double most = h[i] * top[i];
      const bool is_too_fast = q * kept.numerator > most * kept.denominator;
      const double factor = choose(is_too_fast, most, kept.numerator) / choose(is_too_fast, q, kept.denominator);
      qx[i] *= factor;
      qy[i] *= factor;
    };
    for_cells(span, nothing_soon, measure, slow);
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
  Ring<3> lasting_;
  Ring<2> fleeting_;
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
