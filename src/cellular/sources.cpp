#include "sources.hpp"

#include <algorithm>
#include <cmath>

#include "ground.hpp"

namespace meniscus::cellular {
namespace {

bool keeps_depth(const Source& source) { return source.kind == Source::Kind::depth; }
bool may_pump(const Source& source) { return source.value.least() < 0.0; }
double fed_depth(const Source& source, double h, double amount) {
  return keeps_depth(source) ? std::max(h, amount) : h + amount;
}

}  // namespace

Sources::Sources(const Tile& tile, const CellularSettings& settings)
    : tile_(tile), settings_(settings), feeds_(settings.sources.size()) {}

void Sources::measure_areas() {
  for (std::size_t k = 0; k < feeds_.size(); ++k)
    feeds_[k].area = square(tile_.spacing()) * open_cells(settings_.sources[k].area, tile_);
}

void Sources::fill(Census& census) {
  const Span panels = tile_.panels().over(tile_.columns());
  for (std::size_t k = 0; k < feeds_.size(); ++k) {
    if (!keeps_depth(settings_.sources[k])) continue;
    feeds_[k].whole = settings_.sources[k].value(0.0);
    for (int panel = panels.begin; panel < panels.end; ++panel) {
      for (int j = tile_.rows().begin; j < tile_.rows().end; ++j)
        census.add(Census::added, feed(k, j, tile_.panels()[panel]));
    }
  }
}

void Sources::gauge() {
  if (std::ranges::none_of(settings_.sources, may_pump)) return;
  const double scale = scale_of_lengths(tile_);
  FixedSums depths(feeds_.size());
  for (std::size_t k = 0; k < feeds_.size(); ++k) {
    const Source& source = settings_.sources[k];
    const Span rows = may_pump(source) ? rows_of(source.area) & tile_.rows() : Span();
    for (int j = rows.begin; j < rows.end; ++j) {
      const Span columns = columns_of(source.area, j) & tile_.columns();
      for (int i = columns.begin; i < columns.end; ++i) depths[k] += scale * tile_(depth, j)[i];
    }
  }
  depths.join(tile_.ranks());
  for (std::size_t k = 0; k < feeds_.size(); ++k)
    feeds_[k].volume = square(tile_.spacing()) * depths[k].value() / scale;
}

/// Each cell gives the same share of its water, which keeps its velocity.
void Sources::pump(const Area& area, double share, Census& census) const {
  const Span rows = rows_of(area) & rows_of(tile_.held());
  for (int j = rows.begin; j < rows.end; ++j) {
    const Span columns = columns_of(area, j) & columns_of(tile_.held());
    for (int i = columns.begin; i < columns.end; ++i) {
      const double before = tile_(depth, j)[i];
      for (const Field field : {depth, momentum_x, momentum_y}) tile_(field, j)[i] *= 1.0 - share;
      if (tile_.owns(i, j)) census.add(Census::removed, before - tile_(depth, j)[i]);
    }
  }
}

void Sources::begin_step(double time, double dt, Census& census) {
  for (std::size_t k = 0; k < feeds_.size(); ++k) {
    const Source& source = settings_.sources[k];
    Feed& feed = feeds_[k];
    if (keeps_depth(source)) {
      feed.halfway = source.value(time + 0.5 * dt);
      feed.whole = source.value(time + dt);
      continue;
    }
    const double volume = dt * source.value.mean(time, time + dt);
    feed.whole = std::max(volume, 0.0) / feed.area;
    if (volume >= 0.0 || feed.volume <= 0.0) continue;
    pump(source.area, std::min(-volume / feed.volume, 1.0), census);
    const auto is_met = [&](const Source& other) {
      return may_pump(other) && !is_empty(overlap(other.area, source.area));
    };
    if (std::any_of(settings_.sources.begin() + static_cast<std::ptrdiff_t>(k) + 1, settings_.sources.end(), is_met))
      gauge();
  }
}

void Sources::keep_halfway(int j, Span span, double* h, double* u, double* v) const {
  for (std::size_t k = 0; k < feeds_.size(); ++k) {
    const Source& source = settings_.sources[k];
    const Span columns = keeps_depth(source) ? columns_of(source.area, j) & span : Span();
    const double fed = feeds_[k].halfway;
    for (int i = columns.begin; i < columns.end; ++i) {
      if (tile_.is_solid(i, j) || fed <= h[i]) continue;
      u[i] *= h[i] / fed;
      v[i] *= h[i] / fed;
      h[i] = fed;
    }
  }
}

double Sources::feed(std::size_t source, int j, Span span) const {
  const Span columns = columns_of(settings_.sources[source].area, j) & span;
  double* h = tile_(depth, j);
  double given = 0.0;
  for (int i = columns.begin; i < columns.end; ++i) {
    if (tile_.is_solid(i, j)) continue;
    const double before = h[i];
    h[i] = fed_depth(settings_.sources[source], before, feeds_[source].whole);
    given += h[i] - before;
  }
  return given;
}

void Sources::apply(int j, Span span, Census& census) const {
  for (std::size_t k = 0; k < feeds_.size(); ++k) {
    if (const double given = feed(k, j, span); given != 0.0) census.add(Census::added, given);
  }
  for (const Area& area : settings_.drains) {
    const Span columns = columns_of(area, j) & span;
    double taken = 0.0;
    for (int i = columns.begin; i < columns.end; ++i) {
      taken += tile_(depth, j)[i];
      for (const Field field : {depth, momentum_x, momentum_y}) tile_(field, j)[i] = 0.0;
    }
    if (taken != 0.0) census.add(Census::removed, taken);
  }
}

/// Solves 2 sqrt(g h) dt = C dx, where h is the depth that a source keeps, or that it or the rain adds in dt.
double Sources::longest_step(double gravity, double courant_number) const {
  const double squared_time_by_depth = square(0.5 * courant_number * tile_.spacing()) / gravity;
  double longest = std::cbrt(squared_time_by_depth / std::abs(settings_.rain.largest()));
  for (std::size_t k = 0; k < feeds_.size(); ++k) {
    const Source& source = settings_.sources[k];
    if (source.value.largest() <= 0.0) continue;
    const double ratio = squared_time_by_depth / source.value.largest();
    longest = std::min(longest, keeps_depth(source) ? std::sqrt(ratio) : std::cbrt(ratio * feeds_[k].area));
  }
  return longest;
}

}  // namespace meniscus::cellular
