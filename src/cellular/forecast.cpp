#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <variant>

#include "meniscus/cellular/cellular.hpp"
#include "meniscus/map_files/map_file.hpp"
#include "tile.hpp"
#include "time_step.hpp"

namespace meniscus::cellular {
namespace {

double lowest_ground(const Domain& domain) { return domain.heightmap ? domain.heightmap->lowest() : domain.origin.z(); }

/// The depth that a source keeps, or else the critical depth (q^2 / g)^(1/3) of its flow across its longer side.
double source_depth(const Source& source, const Case& setup) {
  if (source.kind == Source::Kind::depth) return source.value.largest();
  const CellRange& area = source.area;
  const double width = setup.domain.spacing * std::max(area.end[0] - area.begin[0], area.end[1] - area.begin[1]);
  return std::cbrt(square(source.value.largest() / width) / setup.gravity(0.0).norm());
}

/// Of the water that sources, inflows and rain bring.
std::vector<double> fed_depths(const Case& setup) {
  const CellularSettings& settings = setup.cellular;
  std::vector<double> depths;
  for (const Source& source : settings.sources) {
    if (source.value.largest() > 0.0) depths.push_back(source_depth(source, setup));
  }
  for (const Opening& opening : settings.openings) {
    if (opening.kind != Opening::Kind::inflow) continue;
    depths.push_back(source_depth({{opening.cells}, Source::Kind::discharge, opening.value}, setup));
  }
  if (settings.rain.largest() > 0.0) depths.push_back(settings.rain.integral(0.0, setup.time.end));
  return depths;
}

/// The floor at up to 128 x 128 of its cells, evenly spread. Ground without data is NaN.
class Sketch {
 public:
  using Field = Eigen::ArrayXXd;

  explicit Sketch(const Domain& domain)
      : domain_(domain), counts_{std::min(domain.cells[0], most), std::min(domain.cells[1], most)} {}

  Field constant(double value) const { return Field::Constant(counts_[0], counts_[1], value); }

  Field ground() const { return domain_.heightmap ? values_of(*domain_.heightmap) : constant(domain_.origin.z()); }

  Field values_of(const MapFile& map) const {
    Field values = constant(std::nan(""));
    HeightRows rows(map);
    int j = counts_[1] - 1;
    for (int row = map.survey.rows - 1; j >= 0; --row) {
      const std::vector<double>& pixels = rows.next();
      for (; j >= 0 && map.axes[1].pixel_under(cell(1, j)) == row; --j) {
        for (int i = 0; i < counts_[0] && map.axes[1].has_centre_of(cell(1, j)); ++i) {
          if (map.axes[0].has_centre_of(cell(0, i))) values(i, j) = pixels[map.axes[0].pixel_under(cell(0, i))];
        }
      }
    }
    return values;
  }

  /// The top of a box at the samples under it, of which there is at least one.
  Field levels_of(const LiquidBox& box) const {
    const auto sample = [&](const Vec3& corner, int axis) {
      return std::clamp(static_cast<int>((corner - domain_.origin)[axis] / pitch(axis)), 0, counts_.at(axis) - 1);
    };
    Field levels = constant(std::nan(""));
    const int i = sample(box.min, 0);
    const int j = sample(box.min, 1);
    levels.block(i, j, std::max(sample(box.max, 0) - i, 1), std::max(sample(box.max, 1) - j, 1)) = box.max.z();
    return levels;
  }

  /// Calls visit(i, j, k, l, distance) for each two neighbouring samples, both ways round.
  template <class Visit>
  void for_each_pair(const Visit& visit) const {
    for (int j = 0; j < counts_[1]; ++j) {
      for (int i = 0; i < counts_[0]; ++i) {
        for (const int side : {-1, 1}) {
          if (i + side >= 0 && i + side < counts_[0]) visit(i, j, i + side, j, pitch(0));
          if (j + side >= 0 && j + side < counts_[1]) visit(i, j, i, j + side, pitch(1));
        }
      }
    }
  }

 private:
  static constexpr int most = 128;

  int cell(int axis, int sample) const {
    return static_cast<int>((sample + 0.5) * domain_.cells.at(axis) / counts_.at(axis));
  }
  double pitch(int axis) const { return domain_.size()[axis] / counts_.at(axis); }

  const Domain& domain_;
  std::array<int, 2> counts_;
};

/// What sets the speed of a flood's signals.
struct Flood {
  double depth = 0.0;  ///< the greatest
  double speed = 0.0;  ///< the greatest that it is given
  double slope = 0.0;  ///< the root mean square, of the ground that it may cover
  double drop = 0.0;   ///< through which it may run; none if it lies at rest
};

Flood flood_of(const Case& setup) {
  const Sketch sketch(setup.domain);
  const Sketch::Field ground = sketch.ground();
  Flood flood;
  Sketch::Field level = ground;
  const auto pour = [&](const Sketch::Field& levels, const Vec3& velocity) {
    level = (levels > level).select(levels, level);
    flood.speed = std::max(flood.speed, velocity.lpNorm<1>());
  };
  for (const InitialLiquid& liquid : setup.initial) {
    if (const auto* pool = std::get_if<Pool>(&liquid.shape))
      pour(sketch.constant(pool->level + std::abs(pool->amplitude)), liquid.velocity);
    if (const auto* box = std::get_if<LiquidBox>(&liquid.shape)) pour(sketch.levels_of(*box), liquid.velocity);
  }
  for (const InitialSurface& surface : setup.cellular.surfaces)
    pour(sketch.values_of(*surface.levels), surface.velocity);
  for (const Opening& opening : setup.cellular.openings) {
    if (opening.kind == Opening::Kind::level) pour(sketch.constant(opening.value.largest()), Vec3::Zero());
  }
  flood.depth = (level > ground).select(level - ground, 0.0).maxCoeff();

  const double lowest = lowest_ground(setup.domain);
  double top = lowest;  // of the water, wherever it is
  sketch.for_each_pair([&](int i, int j, int k, int l, double) {
    if (!(level(i, j) > ground(i, j))) return;
    top = std::max(top, level(i, j));
    if (level(k, l) < level(i, j)) flood.drop = std::max(flood.drop, ground(i, j) - lowest);
  });
  for (const double depth : fed_depths(setup)) {
    flood.depth = std::max(flood.depth, depth);
    flood.speed = std::max(flood.speed, std::sqrt(setup.gravity(0.0).norm() * depth));
    top = setup.domain.heightmap ? setup.domain.heightmap->highest() : lowest;
    flood.drop = top - lowest;
  }
  int pairs = 0;
  sketch.for_each_pair([&](int i, int j, int k, int l, double distance) {
    if (!(ground(i, j) <= top && ground(k, l) <= top)) return;
    flood.slope += square((ground(i, j) - ground(k, l)) / distance);
    ++pairs;
  });
  flood.slope = std::sqrt(2.0 * flood.slope / std::max(pairs, 1));  // a pair sees one of its two components
  return flood;
}

/// As the model counts it, |u| + |v| + 2 sqrt(g (h + the fall to the next cell)), in the mean over the run. Water runs
/// downhill until the end of the run, the foot of the slope or Manning's law stops it gaining speed.
double fastest_signal(const Case& setup) {
  const double g = setup.gravity(0.0).norm();
  const Flood flood = flood_of(setup);
  if (g == 0.0) return flood.speed;
  double downhill = std::min(0.5 * g * flood.slope * setup.time.end, std::sqrt(g * flood.drop));
  const GroundProperty& n = setup.cellular.manning;
  if (const double roughness = n.map ? 0.5 * (n.map->lowest() + n.value) : n.value; roughness > 0.0) {
    downhill = std::min(downhill, std::cbrt(square(flood.depth)) * std::sqrt(flood.slope) / roughness);
  }
  const double fall = flood.depth > 0.0 ? flood.slope * setup.domain.spacing : 0.0;
  return flood.speed + downhill + 2.0 * std::sqrt(g * (flood.depth + fall));
}

void warn_of_overlaps(const CellularSettings& cellular, std::vector<std::string>& warnings) {
  for (std::size_t k = 0; k < cellular.sources.size(); ++k) {
    const CellRange& source = cellular.sources[k].area;
    const auto overlaps = [&](const CellRange& drain) {
      return source.begin[0] < drain.end[0] && drain.begin[0] < source.end[0] && source.begin[1] < drain.end[1] &&
             drain.begin[1] < source.end[1];
    };
    if (std::ranges::any_of(cellular.drains, overlaps)) {
      warnings.push_back(
          fmt::format("sources.{}: shares cells with a drain, which takes at once what they are given", k));
    }
  }
}

}  // namespace

Forecast forecast(const Case& setup) {
  Forecast forecast;
  // A frame is about 10 values a cell; a checkpoint or a map passes through 1 or 2.
  const int values = static_cast<int>(varying_fields(setup.cellular).size()) + (setup.output.every ? 10 : 2);
  const Index3& cells = setup.domain.cells;
  forecast.memory_bytes = sizeof(double) * values * (cells[0] + 3.0 * lanes) * (cells[1] + 2.0 * halo);

  const bool is_local = setup.cellular.rules == CellularSettings::Rules::local;
  const double automatic = is_local ? local_step : courant_number * setup.domain.spacing / fastest_signal(setup);
  forecast.steps = std::ceil(setup.time.end / std::min(setup.time.step.value_or(automatic), setup.time.end));
  if (setup.time.end == 0.0) forecast.steps = 0.0;
  if (!is_local && setup.time.step && *setup.time.step * courant_number > automatic) {
    forecast.warnings.push_back(
        fmt::format("time.step: the waves may need steps of about {:.2g} s, and longer ones are halved", automatic));
  }
  warn_of_overlaps(setup.cellular, forecast.warnings);
  return forecast;
}

}  // namespace meniscus::cellular
