#include "map_sampling.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>
#include <span>

#include "crests.hpp"
#include "meniscus/core/error.hpp"

namespace meniscus::cellular {
namespace {

/// The pixels that make up a cell, along one axis. A cell whose centre is off the map has none.
struct Stencil {
  int first = 0;
  std::vector<double> weights;

  /// A cell takes the mean of smaller pixels, and the straight line through the centres of two larger ones.
  Stencil(int cell, const MapAxis& axis) {
    if (!axis.has_centre_of(cell)) return;
    if (axis.pixels_per_cell() >= 1.0 || axis.pixels == 1) {
      const double from = std::clamp<double>(axis.place(cell), 0, axis.pixels);
      const double to = std::clamp<double>(axis.place(cell + 1.0), 0, axis.pixels);
      first = static_cast<int>(from);
      for (int k = first; k < to; ++k) {
        weights.push_back((std::min(to, k + 1.0) - std::max<double>(from, k)) / (to - from));
      }
    } else {
      const double centre = axis.place(cell + 0.5);
      first = std::clamp(static_cast<int>(std::floor(centre - 0.5)), 0, axis.pixels - 2);
      weights = {first + 1.5 - centre, centre - 0.5 - first};
    }
  }
};

/// Gathers an area's cells from a map's rows. A cell that touches a gap takes the pixel at its centre alone.
class Sampler {
 public:
  Sampler(const MapFile& map, Crests crests, const CellRange& area)
      : axes_(map.axes),
        crests_(crests),
        area_(area),
        columns_(area.end[0] - area.begin[0]),
        next_(area.end[1] - 1),
        band_(first_needed(0, area.begin[0]), last_needed(0, std::max(area.end[0] - 1, area.begin[0])) + 1),
        values_(columns_ * (area.end[1] - area.begin[1])) {
    for (int i = area.begin[0]; i < area.end[0]; ++i) along_x_.emplace_back(i, axes_[0]);
  }

  /// The rows come from north to south, and count from the south.
  void add(int row, std::span<const double> pixels) {
    if (next_ < area_.begin[1] || row > last_needed(1, next_)) return;
    band_.add(row, pixels);
    for (; next_ >= area_.begin[1] && row <= first_needed(1, next_); --next_) sample_row(next_);
    band_.forget_north_of(last_needed(1, next_));
  }

  std::vector<double> finish() { return std::move(values_); }

 private:
  int first_needed(int axis, int cell) const {
    return std::max(axes_[axis].pixel_under(cell) - crest_reach(axes_[axis]), 0);
  }
  int last_needed(int axis, int cell) const {
    return std::min(axes_[axis].pixel_under(cell) + crest_reach(axes_[axis]), axes_[axis].pixels - 1);
  }

  double mean(const Stencil& x, const Stencil& y) const {
    double sum = 0.0;
    for (int k = static_cast<int>(y.weights.size()) - 1; k >= 0; --k) {
      sum += y.weights[k] * std::inner_product(x.weights.begin(), x.weights.end(), &band_(x.first, y.first + k), 0.0);
    }
    return sum;
  }

  void sample_row(int j) {
    const Stencil y(j, axes_[1]);
    double* value = values_.data() + (j - area_.begin[1]) * columns_;
    for (int i = area_.begin[0]; i < area_.end[0]; ++i, ++value) {
      const Stencil& x = along_x_[i - area_.begin[0]];
      *value = std::numeric_limits<double>::quiet_NaN();
      if (x.weights.empty() || y.weights.empty()) continue;
      *value = mean(x, y);
      if (x.weights.size() * y.weights.size() == 1) continue;
      if (std::isnan(*value)) *value = band_(axes_[0].pixel_under(i), axes_[1].pixel_under(j));
      if (crests_ == Crests::kept) *value = with_crest(*value, {i, j}, axes_, band_);
    }
  }

  std::array<MapAxis, 2> axes_;
  Crests crests_;
  CellRange area_;
  std::size_t columns_;
  int next_;  ///< the row of cells that waits for its pixels
  PixelBand band_;
  std::vector<Stencil> along_x_;
  std::vector<double> values_;
};

/// Gives every rank the next rows of a map, as heights above a datum.
class Broadcaster {
 public:
  Broadcaster(const MapFile& map, double datum, const Communicator& ranks) : map_(map), datum_(datum), ranks_(ranks) {}

  std::span<const double> next(int rows) {
    batch_.resize(static_cast<std::size_t>(rows) * map_.survey.columns);
    if (const auto fault = ranks_.first_finding(ranks_.is_root() ? read_batch() : std::nullopt))
      throw InputError(*fault);
    check(MPI_Bcast(batch_.data(), static_cast<int>(batch_.size()), MPI_DOUBLE, 0, ranks_.handle()));
    return batch_;
  }

 private:
  std::optional<std::string> read_batch() {
    try {
      if (!file_) file_.emplace(map_);
      for (auto into = batch_.begin(); into != batch_.end();) {
        into = std::ranges::transform(file_->next(), into, [&](double z) { return z - datum_; }).out;
      }
    } catch (const InputError& error) {
      return error.what();
    }
    return std::nullopt;
  }

  const MapFile& map_;
  double datum_;
  Communicator ranks_;
  std::optional<HeightRows> file_;
  std::vector<double> batch_;
};

}  // namespace

Samples sample_map(const MapFile& map, double datum, Crests crests, const CellRange& area, const Communicator& ranks) {
  const std::size_t columns = map.survey.columns;
  const int batch_rows = std::max((1 << 16) / map.survey.columns, 1);
  Sampler sampler(map, crests, area);
  Broadcaster source(map, datum, ranks);
  for (int remaining = map.survey.rows; remaining > 0;) {
    for (auto batch = source.next(std::min(batch_rows, remaining)); !batch.empty(); batch = batch.subspan(columns)) {
      sampler.add(--remaining, batch.first(columns));
    }
  }
  return {area, sampler.finish()};
}

}  // namespace meniscus::cellular
