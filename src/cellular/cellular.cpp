#include "meniscus/cellular/cellular.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "balance.hpp"
#include "census.hpp"
#include "ground.hpp"
#include "initial_state.hpp"
#include "meniscus/core/error.hpp"
#include "openings.hpp"
#include "probes.hpp"
#include "rain.hpp"
#include "results.hpp"
#include "rules.hpp"
#include "seam.hpp"
#include "sources.hpp"
#include "time_step.hpp"
#include "wet_spans.hpp"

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

/// Where water may appear on dry land, other than by rain.
std::vector<CellRange> fed_areas(const CellularSettings& settings) {
  std::vector<CellRange> areas;
  for (const Source& source : settings.sources) areas.push_back(source.area);
  for (const Opening& opening : settings.openings) areas.push_back(opening.cells);
  return areas;
}

/// The case with its pools at their mean level.
Case calmed(Case setup) {
  for (InitialLiquid& liquid : setup.initial) {
    if (auto* pool = std::get_if<Pool>(&liquid.shape)) pool->amplitude = 0.0;
  }
  return setup;
}

class Cellular final : public Model {
 public:
  Cellular(const Case& setup, const Communicator& ranks, Timers& timers)
      : setup_(setup),
        timers_(timers),
        gravity_(setup.gravity(0.0).norm()),
        is_local_(setup.cellular.rules == CellularSettings::Rules::local),
        tile_(setup_, ranks),
        wet_(tile_, fed_areas(setup_.cellular)),
        seam_(tile_),
        banks_(tile_),
        openings_(tile_, setup_),
        sources_(tile_, setup_.cellular),
        probes_(tile_, setup_),
        census_(tile_, setup_),
        rules_(is_local_ ? make_local_rules(tile_, setup_.cellular)
                         : make_shallow_water_rules(tile_, setup_, banks_, openings_, sources_)) {}

  void start(const StopCheck&) override {
    prepare_ground();
    pour_water(setup_, tile_);
    census_.begin(0.0);
    if (!is_local_) sources_.fill(census_);
    take_stock();
  }

  void load(const StateReader& state) override {
    prepare_ground();
    load_fields(state, setup_.cellular.wet_depth, tile_);
    census_.begin(never);
    take_stock();
    const std::vector<double> books = state.shared("accounts");
    added_ = {books.at(0), books.at(1)};
    removed_ = {books.at(2), books.at(3)};
  }

  void save(StateWriter& state) const override {
    save_fields(tile_, state);
    state.put_shared("accounts", std::array{added_.total, added_.excess, removed_.total, removed_.excess});
  }

  double suggested_step(double /*time*/) const override {
    if (is_local_) return local_step;
    return std::min({courant_number * stable_step(), sources_.longest_step(gravity_, courant_number),
                     openings_.longest_step(courant_number), setup_.time.end});
  }

  /// One sweep moves the water, feeds and drains it, and counts it.
  void advance(double time, double dt) override {
    if (!is_local_ && dt > stable_step()) {
      throw StepError(fmt::format("the waves need a time.step below {:g} s, or auto", stable_step()));
    }
    if (sweeps_++ % steps_between_balances == 0) balance();
    census_.begin(time + dt);
    sources_.begin_step(time, dt, census_);
    openings_.begin_step(time, dt);
    probes_.begin_step(dt);
    const double rain = dt * setup_.cellular.rain.mean(time, time + dt);
    const Span panels = tile_.panels().over(tile_.columns());
    for (int panel = panels.begin; panel < panels.end; ++panel) {
      if (wet_.choose_panel(panel) || rain > 0.0) sweep(panel, dt, rain);
      seam_.end_panel();
    }
    const auto timed = timers_.time("exchange");
    tile_.exchange_halo();
    wet_.commit();
    close_accounts();
  }

  Report report() const override {
    const double depths = census_[Census::depths];
    const double volume = cell_area() * depths;
    const Vec3 moments(tile_.spacing() * census_[Census::moment_i], tile_.spacing() * census_[Census::moment_j],
                       census_[Census::moment_z]);
    const Vec3 corner(setup_.domain.origin.x(), setup_.domain.origin.y(), tile_.datum());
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
            probes_.read()};
  }

  std::vector<Frame> frames() const override {
    std::vector<Frame> all;
    all.push_back(surface_frame(setup_.domain, tile_));
    return all;
  }

 private:
  double cell_area() const { return square(tile_.spacing()); }
  double stable_step() const { return tile_.spacing() / census_.fastest_signal(); }

  void sweep(int panel, double dt, double rain) {
    const Span columns = tile_.panels()[panel].aligned();
    const Span rows = tile_.rows();
    const Span reach = columns.padded(halo);
    const int last_vector = columns.end - lanes;
    const bool has_next = columns.end < tile_.columns().end;
    rules_->begin_panel(columns, dt);
    openings_.fill_ghosts(reach);
    for (int j = rows.begin - Rules::lead; j < rows.begin; ++j) rules_->advance_row(j, wet_.span_near(j), {});
    for (int j = rows.begin; j < rows.end; ++j) {
      const Span near = wet_.span_near(j);
      const Span moved = near & columns;
      const Span changed = rain > 0.0 ? columns : moved;
      const bool meets_seam = has_next && changed.contains(last_vector);
      if (meets_seam) seam_.remember(last_vector, j);
      rules_->advance_row(j, near, moved);
      openings_.clear_ghosts(reach, {j == 0 ? -1 : j, j + 1 == tile_.grid().end[1] ? j + 2 : j + 1});
      if (!changed.empty()) finish_row(j, moved, changed, dt, rain);
      wet_.mark(panel, j, changed);
      if (meets_seam) seam_.hold_back(last_vector, j);
      seam_.release(j);
    }
    openings_.clear_ghosts(reach, {rows.begin - halo, rows.begin});
    openings_.clear_ghosts(reach, {rows.end, rows.end + halo});
  }

  /// What follows the rules in a row, whose cells `moved` they have advanced.
  void finish_row(int j, Span moved, Span changed, double dt, double rain) {
    openings_.count(j, moved, rules_->rationing(), census_);
    probes_.count(j, moved, rules_->rationing());
    if (rain > 0.0) add_rain(tile_, j, changed, rain, census_);
    if (setup_.cellular.soil) soak(tile_, j, changed, dt, census_);
    sources_.apply(j, changed, census_);
    census_.count(j, changed);
  }

  /// Outside an open side the water stays as it started, but for its waves.
  void prepare_ground() {
    lay_ground(setup_, tile_, banks_);
    sources_.measure_areas();
    open_cells_ = open_cells({tile_.grid()}, tile_);
    if (setup_.cellular.openings.empty()) return;
    pour_water(calmed(setup_), tile_);
    openings_.find_ghosts();
    empty_of_water(tile_);
  }

  /// Counts water that no sweep has seen.
  void take_stock() {
    const Span panels = tile_.panels().over(tile_.columns());
    for (int panel = panels.begin; panel < panels.end; ++panel) {
      for (int j = tile_.rows().begin; j < tile_.rows().end; ++j) census_.count(j, tile_.panels()[panel].aligned());
    }
    tile_.exchange_halo();
    wet_.survey();
    probes_.estimate_discharges();
    close_accounts();
  }

  void close_accounts() {
    census_.combine();
    added_.add(cell_area() * census_[Census::added]);
    removed_.add(cell_area() * census_[Census::removed]);
    sources_.gauge();
    openings_.gauge();
  }

  /// No result depends on which rank holds a cell.
  void balance() {
    const auto timed = timers_.time("balance");
    const std::optional<std::vector<CellRange>> shares = balance_.better_shares(tile_, wet_);
    if (!shares) return;
    banks_.share_out(*shares);
    tile_.share_out(*shares);
    wet_.survey();
  }

  Case setup_;
  Timers& timers_;
  double gravity_;
  bool is_local_;
  Tile tile_;
  WetSpans wet_;
  Seam seam_;
  Banks banks_;
  Openings openings_;
  Sources sources_;
  Probes probes_;
  Census census_;
  std::unique_ptr<Rules> rules_;
  Balance balance_;
  double open_cells_ = 0.0;
  std::int64_t sweeps_ = 0;
  Account added_;
  Account removed_;
};

}  // namespace

std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers) {
  return std::make_unique<Cellular>(setup, ranks, timers);
}

}  // namespace meniscus::cellular
