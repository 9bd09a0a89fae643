#include "map_sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <span>

#include "meniscus/core/error.hpp"

namespace meniscus::cellular {
namespace {

/// The pixels that make up a cell, along one axis.
struct Stencil {
  int first = 0;
  std::vector<double> weights;
  int middle;  ///< the pixel that holds the cell's centre

  int last() const { return first + static_cast<int>(weights.size()) - 1; }

  /// A cell takes the mean of smaller pixels, and the straight line through the centres of two larger ones.
  Stencil(int cell, int cells, int pixels) : middle(pixel_under(cell, cells, pixels)) {
    const double from = static_cast<double>(cell) * pixels / cells;
    const double to = (cell + 1.0) * pixels / cells;
    const double centre = (cell + 0.5) * pixels / cells;
    if (pixels >= cells || pixels == 1) {
      first = static_cast<int>(from);
      for (int k = first; k < to; ++k)
        weights.push_back((std::min(to, k + 1.0) - std::max<double>(from, k)) / (to - from));
    } else {
      first = std::clamp(static_cast<int>(std::floor(centre - 0.5)), 0, pixels - 2);
      weights = {first + 1.5 - centre, centre - 0.5 - first};
    }
  }
};

/// Gathers a strip's cells from a map's rows. A cell that touches a gap takes the pixel at its centre alone.
class Sampler {
 public:
  Sampler(const MapSurvey& map, const Strip& strip)
      : columns_(strip.columns()), line_(columns_), sums_(columns_ * (strip.end() - strip.begin())) {
    for (int i = 0; i < strip.columns(); ++i) along_x_.emplace_back(i, strip.columns(), map.columns);
    for (int j = strip.begin(); j < strip.end(); ++j) along_y_.emplace_back(j, strip.rows(), map.rows);
    if (map.gaps > 0) middles_.resize(sums_.size());
  }

  /// `row` counts from the south.
  void add(int row, std::span<const double> pixels) {
    const auto begin = std::ranges::lower_bound(along_y_, row, {}, &Stencil::last);
    const auto end = std::ranges::upper_bound(along_y_, row, {}, &Stencil::first);
    if (begin >= end) return;
    for (std::size_t i = 0; i < columns_; ++i) {
      const Stencil& across = along_x_[i];
      line_[i] = std::inner_product(across.weights.begin(), across.weights.end(), &pixels[across.first], 0.0);
    }
    for (auto up = begin; up != end; ++up) {
      const std::size_t start = (up - along_y_.begin()) * columns_;
      for (std::size_t i = 0; i < columns_; ++i) sums_[start + i] += up->weights[row - up->first] * line_[i];
      if (middles_.empty() || up->middle != row) continue;
      for (std::size_t i = 0; i < columns_; ++i) middles_[start + i] = pixels[along_x_[i].middle];
    }
  }

  std::vector<double> finish() {
    for (std::size_t k = 0; k < middles_.size(); ++k) {
      if (std::isnan(sums_[k])) sums_[k] = middles_[k];
    }
    return std::move(sums_);
  }

 private:
  std::size_t columns_;
  std::vector<Stencil> along_x_;
  std::vector<Stencil> along_y_;
  std::vector<double> line_;
  std::vector<double> sums_;
  std::vector<double> middles_;
};

/// Gives every rank the next rows of a map, as heights above a datum.
class Broadcaster {
 public:
  Broadcaster(const MapFile& map, const Strip& strip) : map_(map), strip_(strip) {}

  std::span<const double> next(int rows) {
    batch_.resize(static_cast<std::size_t>(rows) * map_.survey.columns);
    const Communicator& ranks = strip_.ranks();
    if (const auto fault = ranks.first_finding(ranks.is_root() ? read_batch() : std::nullopt)) throw InputError(*fault);
    check(MPI_Bcast(batch_.data(), static_cast<int>(batch_.size()), MPI_DOUBLE, 0, ranks.handle()));
    return batch_;
  }

 private:
  std::optional<std::string> read_batch() {
    try {
      if (!file_) file_.emplace(map_);
      for (auto into = batch_.begin(); into != batch_.end();) {
        into = std::ranges::transform(file_->next(), into, [&](double z) { return z - strip_.datum(); }).out;
      }
    } catch (const InputError& error) {
      return error.what();
    }
    return std::nullopt;
  }

  const MapFile& map_;
  const Strip& strip_;
  std::optional<HeightRows> file_;
  std::vector<double> batch_;
};

}  // namespace

std::vector<double> sample_map(const MapFile& map, const Strip& strip) {
  const std::size_t columns = map.survey.columns;
  const int batch_rows = std::max((1 << 16) / map.survey.columns, 1);
  Sampler sampler(map.survey, strip);
  Broadcaster source(map, strip);
  for (int remaining = map.survey.rows; remaining > 0;) {
    for (auto batch = source.next(std::min(batch_rows, remaining)); !batch.empty(); batch = batch.subspan(columns)) {
      sampler.add(--remaining, batch.first(columns));
    }
  }
  return sampler.finish();
}

}  // namespace meniscus::cellular
