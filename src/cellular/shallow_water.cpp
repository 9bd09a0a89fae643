// The shallow-water equations by the MUSCL-Hancock scheme: limited slopes, half a step within each cell, and then a
// whole step with the fluxes between cells.

#include "rules.hpp"
#include "shallow_kernels.hpp"

namespace meniscus::cellular {
namespace {

/// A row of cells, seen along one axis.
struct WaterRow {
  const double* h;
  const double* b;
  const double* along;
  const double* across;

  Water operator[](int i) const { return {h[i], b[i], along[i], across[i]}; }
};

struct SlopeRow {
  double* h;
  double* level;
  double* along;
  double* across;

  void store(int i, const Slopes& slopes, bool is_wet) const {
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
  Water at(int i, double offset) const {
    return {positive_part(centre.h[i] + offset * slope.h[i]), offset * (slope.level[i] - slope.h[i]),
            centre.along[i] + offset * slope.along[i], centre.across[i] + offset * slope.across[i]};
  }
};

/// A row of faces. Their fluxes are multiplied by dt / dx.
struct FluxRow {
  double* mass;
  double* along_for_left;
  double* along_for_right;
  double* across;
  double* fastest;
};

class ShallowWater final : public Rules {
 public:
  ShallowWater(const Strip& strip, double gravity, double manning)
      : strip_(strip), g_(gravity), manning_(manning), ring_(quantity_count, strip.width()) {}

  void begin_sweep(double dt) override {
    ring_.clear();
    per_width_ = dt / strip_.spacing();
    drag_ = dt * g_ * square(manning_);
  }

  void advance_row(int j, const std::vector<Span>& spans) override {
    const int begin = strip_.begin();
    find_velocities(j + 3, spans);
    if (j + 2 >= begin - 2) predict(j + 2, spans);
    if (j + 1 >= begin - 2) find_fluxes(y, j + 1, spans);
    if (j + 1 >= begin - 1) {
      find_fluxes(x, j + 1, spans);
      find_supplies(spans, strip_.upcoming(bed, j + 4), strip_(depth, j + 1), transfers(j + 1), ring_(supply, j + 1));
    }
    if (j >= begin) correct(j, spans);
  }

 private:
  enum Axis { x, y };
  /// The first of each kind, which has one entry, or one set of them, for each axis.
  enum Quantity {
    velocity = 0,
    half_velocity = velocity + 2,
    half_depth = half_velocity + 2,
    supply = half_depth + 1,
    slope = supply + 1,
    flux = slope + 2 * 4,
    quantity_count = flux + 2 * 5,
  };

  WaterRow water(int axis, int j) const {
    return {strip_(depth, j), strip_(bed, j), ring_(velocity + axis, j), ring_(velocity + 1 - axis, j)};
  }

  ProfileRow profile(int axis, int j) const {
    const auto row = [&](int k) { return ring_(slope + 4 * axis + k, j); };
    return {{ring_(half_depth, j), strip_(bed, j), ring_(half_velocity + axis, j), ring_(half_velocity + 1 - axis, j)},
            {row(0), row(1), row(2), row(3)}};
  }

  /// Row j holds the faces west of its cells, or north of them.
  FluxRow fluxes(int axis, int j) const {
    const auto row = [&](int k) { return ring_(flux + 5 * axis + k, j); };
    return {row(0), row(1), row(2), row(3), row(4)};
  }

  Transfers transfers(int j) const { return {fluxes(x, j).mass, fluxes(y, j - 1).mass, fluxes(y, j).mass}; }

  void find_velocities(int j, const std::vector<Span>& spans) const {
    for_cells(spans, [h = strip_(depth, j), qx = strip_(momentum_x, j), qy = strip_(momentum_y, j),
                      u = ring_(velocity, j), v = ring_(velocity + 1, j), film = strip_.film()](int i) {
      const double per_depth = choose(h[i] > film, 1.0 / greater(h[i], film), 0.0);
      u[i] = qx[i] * per_depth;
      v[i] = qy[i] * per_depth;
    });
  }

  /// Half a step of h_t = -div(h u) and u_t = -(u . grad) u - g grad eta. A film takes no part.
  void predict(int j, const std::vector<Span>& spans) const {
    double* h = ring_(half_depth, j);
    double* u = ring_(half_velocity, j);
    double* v = ring_(half_velocity + 1, j);
    for_cells(spans, [=, row = water(x, j), south = water(y, j - 1), north = water(y, j + 1),
                      x_slopes = profile(x, j).slope, y_slopes = profile(y, j).slope, half = 0.5 * per_width_, g = g_,
                      film = strip_.film()](int i) {
      const Water now = row[i];
      const Slopes dx = slopes_between(row[i - 1], now, row[i + 1]);
      const Slopes dy = slopes_between(south[i], {now.h, now.b, now.across, now.along}, north[i]);
      const bool is_wet = now.h > film;
      const double spreading = (now.along * dx.h + now.across * dy.h) + now.h * (dx.along + dy.along);
      h[i] = choose(is_wet, positive_part(now.h - half * spreading), 0.0);
      u[i] = choose(is_wet, now.along - half * (now.along * dx.along + now.across * dy.across + g * dx.level), 0.0);
      v[i] = choose(is_wet, now.across - half * (now.across * dy.along + now.along * dx.across + g * dy.level), 0.0);
      x_slopes.store(i, dx, is_wet);
      y_slopes.store(i, dy, is_wet);
    });
    if (drag_ == 0.0) return;
    for_cells(spans, [=, drag = 0.5 * drag_](int i) {
      const double factor = friction_factor(h[i], std::sqrt(square(u[i]) + square(v[i])), drag);
      u[i] *= factor;
      v[i] *= factor;
    });
  }

  void find_fluxes(Axis axis, int j, const std::vector<Span>& spans) const {
    const ProfileRow left = profile(axis, j);
    const ProfileRow right = profile(axis, axis == x ? j : j + 1);
    const int shift = axis == x ? -1 : 0;  // from a face to the cell on its left
    const FluxRow faces = fluxes(axis, j);
    const double* wanted_soon = strip_.upcoming(axis == x ? momentum_x : momentum_y, j + 3);
    for_cells(spans, wanted_soon, [=, g = g_, per_width = per_width_](int i) {
      const Water before = left.at(i + shift, 0.5);
      const Water after = right.at(i, -0.5);
      const double step = (right.centre.b[i] - left.centre.b[i + shift]) + (after.b - before.b);
      const Flux through = face_flux(before, after, step, g);
      faces.mass[i] = per_width * through.mass;
      faces.along_for_left[i] = per_width * through.along_for_left;
      faces.along_for_right[i] = per_width * through.along_for_right;
      faces.across[i] = per_width * through.across;
      faces.fastest[i] = through.fastest;
    });
  }

  /// A cell's own pressure and the push of its bed add up to -g h grad eta, which vanishes in a lake at rest.
  /// A cell that all but empties could be left with any speed, so that is held to what its faces and slope can give.
  /// In a pit, only the water above the rim can carry momentum.
  void correct(int j, const std::vector<Span>& spans) const {
    double* h = strip_(depth, j);
    double* qx = strip_(momentum_x, j);
    double* qy = strip_(momentum_y, j);
    const Supplies share{ring_(supply, j - 1), ring_(supply, j), ring_(supply, j + 1)};
    const Transfers moved = transfers(j);
    const FluxRow sides = fluxes(x, j);
    const FluxRow south = fluxes(y, j - 1);
    const FluxRow north = fluxes(y, j);
    const ProfileRow along_x = profile(x, j);
    const ProfileRow along_y = profile(y, j);
    const std::array<const double*, 3> b = {strip_(bed, j - 1), strip_(bed, j), strip_(bed, j + 1)};
    const auto update = [=, pull = g_ * per_width_, film = strip_.film()](int i) {
      const double w = share.west(i, sides.mass[i]);
      const double e = share.east(i, sides.mass[i + 1]);
      const double s = share.south(i, south.mass[i]);
      const double n = share.north(i, north.mass[i]);
      const double x_gain = (w * sides.along_for_right[i] - e * sides.along_for_left[i + 1]) +
                            (s * south.across[i] - n * north.across[i]);
      const double y_gain = (s * south.along_for_right[i] - n * north.along_for_left[i]) +
                            (w * sides.across[i] - e * sides.across[i + 1]);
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
    for_cells(spans, strip_.upcoming(depth, j + 4), update);
    if (drag_ > 0.0) apply_friction(j, spans);
  }

  void apply_friction(int j, const std::vector<Span>& spans) const {
    for_cells(spans, [h = strip_(depth, j), qx = strip_(momentum_x, j), qy = strip_(momentum_y, j), drag = drag_,
                      film = strip_.film()](int i) {
      const double factor = friction_factor(h[i], std::sqrt(square(qx[i]) + square(qy[i])) / greater(h[i], film), drag);
      qx[i] *= factor;
      qy[i] *= factor;
    });
  }

  const Strip& strip_;
  double g_;
  double manning_;
  double per_width_ = 0.0;  ///< dt / dx
  double drag_ = 0.0;       ///< dt g n^2
  Ring ring_;
};

}  // namespace

std::unique_ptr<Rules> make_shallow_water_rules(const Strip& strip, double gravity, double manning) {
  return std::make_unique<ShallowWater>(strip, gravity, manning);
}

}  // namespace meniscus::cellular
