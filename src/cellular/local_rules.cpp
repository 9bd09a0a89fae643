// Ravaioli's two rules, per unit area: neighbours even out their levels, and momentum follows that transfer.

#include <algorithm>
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
  LocalRules(const Strip& strip, const CellularSettings& settings)
      : strip_(strip), settings_(settings), ring_(quantity_count, strip.width()), ones_(strip.width() + 2, 1.0) {}

  void begin_sweep(double /*dt*/) override { ring_.clear(); }

  void advance_row(int j, const std::vector<Span>& spans) override {
    const int ahead = j + 1;
    if (ahead >= strip_.begin() - 2) {
      find_transfers(spans, strip_.upcoming(depth, j + 4), line_along_y(ahead), ring_(level_y, ahead),
                     ring_(whole_y, ahead));
    }
    if (ahead >= strip_.begin() - 1) {
      find_transfers(spans, strip_.upcoming(bed, j + 4), line_along_x(ahead), ring_(level_x, ahead),
                     ring_(whole_x, ahead));
      ration(ahead, spans);
    }
    if (j < strip_.begin()) return;
    const Transfers moved = transfers(j);
    if (is_short(j - 1) || is_short(j) || is_short(j + 1)) {
      const Supplies supplies{supply_of(j - 1), supply_of(j), supply_of(j + 1)};
      move_water(j, spans, [=](double h, int i) { return depth_after(h, moved, supplies, i); });
    } else {
      move_water(j, spans, [=](double h, int i) { return h + moved.gain(i); });
    }
  }

 private:
  /// The part F1 of a transfer that evens out levels, and the whole F. Row j holds the faces north of its cells.
  enum Quantity { level_x, level_y, whole_x, whole_y, supply, quantity_count };

  Line line_along_x(int j) const {
    const auto cells = [&](const double* row) { return std::array{row - 2, row - 1, row, row + 1}; };
    return {cells(strip_(depth, j)), cells(strip_(bed, j)), strip_(momentum_x, j) - 1, strip_(momentum_x, j)};
  }

  Line line_along_y(int j) const {
    const auto cells = [&](Field field) {
      return std::array<const double*, 4>{strip_(field, j - 1), strip_(field, j), strip_(field, j + 1),
                                          strip_(field, j + 2)};
    };
    return {cells(depth), cells(bed), strip_(momentum_y, j), strip_(momentum_y, j + 1)};
  }

  Transfers transfers(int j) const { return {ring_(whole_x, j), ring_(whole_y, j - 1), ring_(whole_y, j)}; }

  /// With d the difference of the water above the higher bed, U the higher cell, and B the one behind it:
  ///   f = 1 - (eta_U - eta_B) / h_U = (eta_B - b_U) / h_U,   F1 = k1 d clamp(f, 0.5, 1.25),   F = F1 + k2 (p_L + p_R),
  /// and F is at most the giver's water above the higher bed. Behind a cell at a wall stands that cell.
  void find_transfers(const std::vector<Span>& spans, const double* wanted_soon, const Line& line, double* levelling,
                      double* whole) const {
    for_cells(spans, wanted_soon, [=, k1 = settings_.k1, k2 = settings_.k2](int i) {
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

  /// Finds the supplies of a row, if some cell in it is asked for more than it has. In most rows none is.
  void ration(int j, const std::vector<Span>& spans) {
    const double* h = strip_(depth, j);
    Lanes shortfall = {};
    tally_cells(spans, strip_.upcoming(momentum_y, j + 3), shortfall,
                [h, asked = transfers(j)](int i, int lane, Lanes& most) {
                  most[lane] = greater(most[lane], asked.outflow(i) - h[i]);
                });
    short_rows_.at(j & 3) = std::ranges::max(shortfall) > 0.0;
    if (is_short(j)) find_supplies(spans, nullptr, h, transfers(j), ring_(supply, j));
  }

  bool is_short(int j) const { return short_rows_.at(j & 3); }
  const double* supply_of(int j) const { return is_short(j) ? ring_(supply, j) : &ones_[1]; }

  /// p = (p + k3 mean F1) (1 - decay) along each axis. An empty cell has no momentum.
  template <class DepthAfter>
  void move_water(int j, const std::vector<Span>& spans, DepthAfter next_depth) const {
    double* h = strip_(depth, j);
    double* px = strip_(momentum_x, j);
    double* py = strip_(momentum_y, j);
    const Transfers levelling{ring_(level_x, j), ring_(level_y, j - 1), ring_(level_y, j)};
    const auto update = [=, gain = 0.5 * settings_.k3, kept = 1.0 - settings_.decay](int i) {
      const double after = next_depth(h[i], i);
      const auto momentum = [&](double p, double both_faces) {
        p = (p + gain * both_faces) * kept;
        return choose(lesser(after, std::abs(p)) > trace, p, 0.0);
      };
      h[i] = choose(after > trace, after, 0.0);
      px[i] = momentum(px[i], levelling.x[i] + levelling.x[i + 1]);
      py[i] = momentum(py[i], levelling.south[i] + levelling.north[i]);
    };
    for_cells(spans, strip_.upcoming(momentum_x, j + 2), update);
  }

  const Strip& strip_;
  const CellularSettings& settings_;
  Ring ring_;
  std::array<bool, 4> short_rows_ = {};
  std::vector<double> ones_;
};

}  // namespace

std::unique_ptr<Rules> make_local_rules(const Strip& strip, const CellularSettings& settings) {
  return std::make_unique<LocalRules>(strip, settings);
}

}  // namespace meniscus::cellular
