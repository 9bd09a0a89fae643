// Ravaioli's two rules, per unit area: neighbours even out their levels, and momentum follows that transfer.

#include <cmath>

#include "rules.hpp"

namespace meniscus::cellular {
namespace {

/// Less than this many metres of depth or momentum counts as none. Else a front would run on into denormal numbers.
constexpr double trace = 1e-30;

/// Four cells in line across a face, which lies between the middle two. Each pointer is to a row, shifted along it.
struct Line {
  std::array<const double*, 4> h;
  std::array<const double*, 4> b;
  const double* p_left;
  const double* p_right;
};

class LocalRules final : public Rules {
 public:
  LocalRules(const Tile& tile, const CellularSettings& settings)
      : tile_(tile),
        settings_(settings),
        ring_(quantity_count, tile.panels().width()),
        rationing_(tile.panels().width()) {}

  void begin_panel(Span columns, double /*dt*/) override {
    ring_.move_to(columns.begin);
    rationing_.move_to(columns.begin);
  }

  void advance_row(int j, Span near, Span own) override {
    const int ahead = j + 1;
    const auto soon = [&](Field field, int rows_ahead) { return tile_.upcoming(field, j + rows_ahead); };
    if (ahead >= tile_.rows().begin - 2) {
      find_transfers(near, {soon(depth, 5)}, line_along_y(ahead), ring_(level_y, ahead), ring_(whole_y, ahead));
    }
    if (ahead >= tile_.rows().begin - 1) {
      find_transfers(near, {soon(bed, 5)}, line_along_x(ahead), ring_(level_x, ahead), ring_(whole_x, ahead));
      rationing_.ration(ahead, near, WantedSoon<1>{soon(momentum_y, 4)}, tile_(depth, ahead), transfers(ahead));
    }
    if (!own.empty()) rationing_.with_supplies(j, [&](const auto& shares) { move_water(j, own, shares); });
  }

  const Rationing& rationing() const override { return rationing_; }

 private:
  /// The part F1 of a transfer that evens out levels, and the whole F. Row j holds the faces north of its cells.
  enum Quantity { level_x, level_y, whole_x, whole_y, quantity_count };

  Line line_along_x(int j) const {
    const auto cells = [&](const double* row) { return std::array{row - 2, row - 1, row, row + 1}; };
    return {cells(tile_(depth, j)), cells(tile_(bed, j)), tile_(momentum_x, j) - 1, tile_(momentum_x, j)};
  }

  Line line_along_y(int j) const {
    const auto cells = [&](Field field) {
      return std::array<const double*, 4>{tile_(field, j - 1), tile_(field, j), tile_(field, j + 1),
                                          tile_(field, j + 2)};
    };
    return {cells(depth), cells(bed), tile_(momentum_y, j), tile_(momentum_y, j + 1)};
  }

  Transfers transfers(int j) const { return {ring_(whole_x, j), ring_(whole_y, j - 1), ring_(whole_y, j)}; }

  /// With d the difference of the water above the higher bed, U the higher cell, and B the one behind it:
  ///   f = 1 - (eta_U - eta_B) / h_U = (eta_B - b_U) / h_U,   F1 = k1 d clamp(f, 0.5, 1.25),   F = F1 + k2 (p_L + p_R),
  /// and F is at most the giver's water above the higher bed. Behind a cell at a wall stands that cell.
  void find_transfers(Span span, const WantedSoon<1>& wanted_soon, const Line& line, double* levelling,
                      double* whole) const {
    for_cells(span, wanted_soon, [=, k1 = settings_.k1, k2 = settings_.k2](Cell i) {
      const auto& h = line.h;
      const auto& b = line.b;
      const double step = b[2][i] - b[1][i];
      const double left = positive_part(h[1][i] - positive_part(step));
      const double right = positive_part(h[2][i] + negative_part(step));
      const bool from_left = left > right;
      const double h_upper = choose(from_left, h[1][i], h[2][i]);
      const double b_behind = choose(from_left, b[0][i], b[3][i]);
      const double level_behind =
          choose(from_left, h[0][i], h[3][i]) + (b_behind - choose(from_left, b[1][i], b[2][i]));
      const double factor =
          within(choose(b_behind < solid_bed, level_behind, h_upper) / greater(h_upper, trace), 0.5, 1.25);
      const double evening = k1 * (left - right) * factor;
      whole[i] = within(evening + k2 * (line.p_left[i] + line.p_right[i]), -right, left);
      levelling[i] = evening;
    });
  }

  /// p = (p + k3 mean F1) (1 - decay) along each axis. An empty cell has no momentum.
  template <class Shares>
  void move_water(int j, Span span, const Shares& shares) const {
    double* h = tile_(depth, j);
    double* px = tile_(momentum_x, j);
    double* py = tile_(momentum_y, j);
    const Transfers levelling{ring_(level_x, j), ring_(level_y, j - 1), ring_(level_y, j)};
    const auto update = [=, moved = transfers(j), gain = 0.5 * settings_.k3, kept = 1.0 - settings_.decay](Cell i) {
      const double after = depth_after(h[i], moved, shares, i);
      const auto momentum = [&](double p, double both_faces) {
        p = (p + gain * both_faces) * kept;
        return choose(lesser(after, std::abs(p)) > trace, p, 0.0);
      };
      h[i] = choose(after > trace, after, 0.0);
      px[i] = momentum(px[i], levelling.x[i] + levelling.x[i + 1]);
      py[i] = momentum(py[i], levelling.south[i] + levelling.north[i]);
    };
    for_cells(span, WantedSoon<1>{tile_.upcoming(momentum_x, j + 3)}, update);
  }

  const Tile& tile_;
  const CellularSettings& settings_;
  Ring<3> ring_;
  Rationing rationing_;
};

}  // namespace

std::unique_ptr<Rules> make_local_rules(const Tile& tile, const CellularSettings& settings) {
  return std::make_unique<LocalRules>(tile, settings);
}

}  // namespace meniscus::cellular
