#include "sources.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace meniscus::cellular {
namespace {

bool crosses_row(const CellRange& area, int j) { return j >= area.begin[1] && j < area.end[1]; }

}  // namespace

Sources::Sources(const Strip& strip, const CellularSettings& settings)
    : strip_(strip), settings_(settings), depths_(settings.sources.size()) {
  for (const Source& source : settings.sources)
    areas_.push_back(square(strip.spacing()) * strip.open_cells(source.area));
}

void Sources::begin_step(double time, double dt) {
  for (std::size_t k = 0; k < depths_.size(); ++k) {
    const Source& source = settings_.sources[k];
    depths_[k] = source.kind == Source::Kind::depth ? source.value(time + dt)
                                                    : dt * source.value.mean(time, time + dt) / areas_[k];
  }
}

double Sources::feed(std::size_t source, int j) const {
  const CellRange& area = settings_.sources[source].area;
  const bool keeps_depth = settings_.sources[source].kind == Source::Kind::depth;
  double* h = strip_(depth, j);
  double given = 0.0;
  for (int i = area.begin[0]; i < area.end[0]; ++i) {
    if (strip_.is_solid(i, j)) continue;
    const double before = h[i];
    h[i] = keeps_depth ? std::max(before, depths_[source]) : before + depths_[source];
    given += h[i] - before;
  }
  return given;
}

double Sources::drain(const CellRange& area, int j) const {
  double taken = 0.0;
  for (int i = area.begin[0]; i < area.end[0]; ++i) {
    taken += strip_(depth, j)[i];
    for (const Field field : {depth, momentum_x, momentum_y}) strip_(field, j)[i] = 0.0;
  }
  return taken;
}

bool Sources::apply(int j, Census& census) const {
  bool is_fed = false;
  for (std::size_t k = 0; k < depths_.size(); ++k) {
    if (!crosses_row(settings_.sources[k].area, j)) continue;
    census.add(Census::added, feed(k, j));
    is_fed = true;
  }
  for (const CellRange& area : settings_.drains) {
    if (crosses_row(area, j)) census.add(Census::removed, drain(area, j));
  }
  return is_fed;
}

/// Solves 2 sqrt(g h) dt = C dx, where h is the depth that a source keeps, or that it adds in dt.
double Sources::longest_step(double gravity, double courant_number) const {
  const double squared_time_by_depth = square(0.5 * courant_number * strip_.spacing()) / gravity;
  double longest = std::numeric_limits<double>::infinity();
  for (std::size_t k = 0; k < areas_.size(); ++k) {
    const Source& source = settings_.sources[k];
    const double ratio = squared_time_by_depth / std::abs(source.value.largest());
    longest = std::min(longest, source.kind == Source::Kind::depth ? std::sqrt(ratio) : std::cbrt(ratio * areas_[k]));
  }
  return longest;
}

}  // namespace meniscus::cellular
