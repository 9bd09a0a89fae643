#include "meniscus/cellular/cellular.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "balance.hpp"
#include "census.hpp"
#include "initial_state.hpp"
#include "meniscus/core/error.hpp"
#include "results.hpp"
#include "rules.hpp"
#include "sources.hpp"
#include "time_step.hpp"
#include "wet_blocks.hpp"

namespace meniscus::cellular {
namespace {

/// Water moves a cell or so in a step, so the work shifts slowly.
constexpr int steps_between_balances = 16;

/// A running total that carries its rounding error on to the next term (Kahan 1965).
struct Account {
  double total = 0.0;
  double excess = 0.0;

  void add(double term) {
    const double before = total;
    total += term - excess;
    excess = (total - before) - (term - excess);
  }
};

class Cellular final : public Model {
 public:
  Cellular(const Case& setup, const Communicator& ranks, Timers& timers)
      : setup_(setup),
        timers_(timers),
        gravity_(setup.gravity.norm()),
        is_local_(setup.cellular.rules == CellularSettings::Rules::local),
        strip_(setup.domain, ranks),
        wet_(strip_),
        rules_(is_local_ ? make_local_rules(strip_, setup_.cellular)
                         : make_shallow_water_rules(strip_, gravity_, setup.cellular.manning)) {}

  void start(const StopCheck&) override {
    prepare_ground();
    pour_water(setup_, strip_);
    take_stock();
  }

  void load(const StateReader& state) override {
    prepare_ground();
    load_fields(state, strip_);
    const std::vector<double> books = state.shared("accounts");
    added_ = {books.at(0), books.at(1)};
    removed_ = {books.at(2), books.at(3)};
    take_stock();
  }

  void save(StateWriter& state) const override {
    save_fields(strip_, state);
    state.put_shared("accounts", std::array{added_.total, added_.excess, removed_.total, removed_.excess});
  }

  double suggested_step(double /*time*/) const override {
    if (is_local_) return local_step;
    return std::min(
        {courant_number * stable_step(), sources_->longest_step(gravity_, courant_number), setup_.time.end});
  }

  /// One sweep moves the water, feeds and drains it, and counts it.
  void advance(double time, double dt) override {
    if (!is_local_ && dt > stable_step()) {
      throw StepError(fmt::format("the waves need a time.step below {:g} s, or auto", stable_step()));
    }
    if (sweeps_++ % steps_between_balances == 0) balance();
    census_ = {};
    rules_->begin_sweep(dt);
    sources_->begin_step(time, dt);
    for (int j = strip_.begin() - Rules::lead; j < strip_.end(); ++j) {
      const std::vector<Span>& spans = wet_.spans_near(j);
      rules_->advance_row(j, spans);
      if (!strip_.owns(j)) continue;
      const bool is_fed = sources_->apply(j, census_);
      count_row(j, is_fed ? whole_row_ : spans);
    }
    share_with_neighbours();
    added_.add(cell_area() * census_[Census::added]);
    removed_.add(cell_area() * census_[Census::removed]);
  }

  Report report() const override {
    const double depths = census_[Census::depths];
    const double volume = cell_area() * depths;
    const Vec3 moments(strip_.spacing() * census_[Census::moment_i], strip_.spacing() * census_[Census::moment_j],
                       census_[Census::moment_z]);
    const Vec3 corner(setup_.domain.origin.x(), setup_.domain.origin.y(), strip_.datum());
    const Vec3 centre = depths > 0.0 ? Vec3(corner + moments / depths) : Vec3::Zero();
    const double density = setup_.liquid.density;
    const bool is_all_wet = depths > 0.0 && census_[Census::wet_cells] == open_cells_;
    return {{{"volume", volume},
             {"kinetic_energy", 0.5 * density * cell_area() * census_[Census::vis_viva]},
             {"potential_energy", density * volume * gravity_ * centre.z()},
             {"max_speed", census_.greatest_speed()},
             {"com_x", centre.x()},
             {"com_y", centre.y()},
             {"com_z", centre.z()},
             {"min_depth", is_all_wet ? census_.least_depth() : std::min(census_.least_depth(), 0.0)},
             {"volume_added", added_.total},
             {"volume_removed", removed_.total}},
            {},
            read_probes(setup_, strip_)};
  }

  std::vector<Frame> frames() const override {
    std::vector<Frame> all;
    all.push_back(surface_frame(setup_.domain, strip_));
    return all;
  }

 private:
  double cell_area() const { return square(strip_.spacing()); }
  double stable_step() const { return strip_.spacing() / census_.fastest_signal(); }

  void prepare_ground() {
    lay_bed(setup_.domain, strip_);
    sources_.emplace(strip_, setup_.cellular);
    open_cells_ = strip_.open_cells({{0, 0}, {strip_.columns(), strip_.rows()}});
  }

  /// Counts water that no sweep has seen.
  void take_stock() {
    census_ = {};
    for (int j = strip_.begin(); j < strip_.end(); ++j) count_row(j, whole_row_);
    share_with_neighbours();
  }

  /// No result depends on which rank holds a row.
  void balance() {
    const auto timed = timers_.time("balance");
    const std::optional<std::vector<int>> shares = better_shares(strip_, wet_);
    if (!shares) return;
    strip_.share_out(*shares);
    wet_.fit_strip();
    for (int j = strip_.begin() - halo; j < strip_.end() + halo; ++j) wet_.mark(j, whole_row_);
    wet_.commit();
  }

  void count_row(int j, const std::vector<Span>& spans) {
    census_.count_water(strip_, j, spans);
    if (!is_local_) census_.count_signals(strip_, j, spans, gravity_);
    wet_.mark(j, spans);
  }

  void share_with_neighbours() {
    const auto timed = timers_.time("exchange");
    strip_.exchange_halo(momentum_y);
    for (int k = 0; k < halo; ++k) {
      wet_.mark(strip_.begin() - 1 - k, whole_row_);
      wet_.mark(strip_.end() + k, whole_row_);
    }
    wet_.commit();
    census_.combine(strip_.ranks());
  }

  Case setup_;
  Timers& timers_;
  double gravity_;
  bool is_local_;
  Strip strip_;
  std::vector<Span> whole_row_ = {{0, strip_.width()}};
  WetBlocks wet_;
  std::unique_ptr<Rules> rules_;
  std::optional<Sources> sources_;
  double open_cells_ = 0.0;
  std::int64_t sweeps_ = 0;
  Census census_;
  Account added_;
  Account removed_;
};

}  // namespace

std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers) {
  return std::make_unique<Cellular>(setup, ranks, timers);
}

}  // namespace meniscus::cellular
