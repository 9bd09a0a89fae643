#include "meniscus/grid/backtrace.hpp"

#include <algorithm>

#include "meniscus/grid/interpolation.hpp"

namespace meniscus {
namespace {

constexpr int reach = Grid::halo;  // of a trace and a cubic together

/// The sample in the tank that stands for one along an axis, and the sign that the mirror gives it.
struct Image {
  int index;
  double sign;
};

Image image_of(int i, int cells, bool staggered) {
  const int shift = staggered ? 1 : 0;
  if (i >= -shift && i < cells) return {i, 1.0};
  return {std::clamp(i < 0 ? -1 - shift - i : 2 * cells - 1 - shift - i, -shift, cells - 1), staggered ? -1.0 : 1.0};
}

[[gnu::always_inline]] inline Quad quad_of(const Vec3& v) { return Quad::of(v[0], v[1], v[2], 0.0); }
[[gnu::always_inline]] inline Quad blend(const Quad& a, const Quad& b, double t) { return a + t * (b - a); }

}  // namespace

/// The cube of samples that holds a point.
struct Backtrace::Spot {
  int index;  ///< of its lowest corner
  Quad fractions;
};

Backtrace::Backtrace(const Grid& grid, const CellBox& arrivals, const FaceField<>& latest, const FaceField<>& earlier,
                     const Weights& displacement, const std::vector<Opening>& openings,
                     const std::vector<Inlet>& inlets)
    : grid_(grid), weights_(displacement) {
  if (arrivals.isEmpty()) return;
  const Rectangle stored = grid.mine().padded(Grid::halo);
  const Eigen::Vector3i cells(grid.cells(0), grid.cells(1), grid.cells(2));
  const Eigen::Vector3i first =
      (arrivals.min().array() - reach).max(Eigen::Array3i(stored.begin[0], stored.begin[1], -2)).max(-2);
  const Eigen::Vector3i end = (arrivals.max().array() + reach + 1)
                                  .min(Eigen::Array3i(stored.end[0], stored.end[1], cells[2] + 2))
                                  .min(cells.array() + 2);
  box_ = {first, Eigen::Vector3i(end - Eigen::Vector3i::Ones())};
  const Eigen::Vector3i sizes = end - first;
  strides_ = {sizes[1] * sizes[2], sizes[2], 1};
  size_ = sizes.prod();
  velocities_ = std::make_unique_for_overwrite<double[]>(6 * static_cast<std::size_t>(size_));
  for (int axis = 0; axis < 3; ++axis) {
    copy_with_images(latest, axis, layer(axis));
    copy_with_images(earlier, axis, layer(axis) + size_);
  }
  for (const Opening& opening : openings) open(opening);
  for (const Inlet& inlet : inlets) fill(inlet);
  find_displacements();
}

void Backtrace::copy_with_images(const FaceField<>& field, int axis, double* to) const {
  const int low = std::max(box_.min()[2], 0);
  const int high = std::min(box_.max()[2] + 1, grid_.cells(2));
  for (int i = box_.min()[0]; i <= box_.max()[0]; ++i) {
    const Image x = image_of(i, grid_.cells(0), axis == 0);
    for (int j = box_.min()[1]; j <= box_.max()[1]; ++j) {
      const Image y = image_of(j, grid_.cells(1), axis == 1);
      const double* column = &field[grid_.face(axis, grid_.index({x.index, y.index, 0}))];
      const double sign = x.sign * y.sign;
      const auto reflect = [&](int k) {
        const Image z = image_of(k, grid_.cells(2), axis == 2);
        return sign * z.sign * column[z.index];
      };
      for (int k = box_.min()[2]; k < low; ++k) *to++ = reflect(k);
      to = std::transform(column + low, column + high, to, [sign](double value) { return sign * value; });
      for (int k = high; k <= box_.max()[2]; ++k) *to++ = reflect(k);
    }
  }
}

void Backtrace::open(const Opening& opening) {
  const int axis = opening.side.axis();
  const int a = (axis + 1) % 3;
  const int b = (axis + 2) % 3;
  const int last = grid_.cells(axis) - 1;
  const int inner = opening.side.is_upper() ? last - 1 : 0;  // the face next to the side's
  const int outward = opening.side.is_upper() ? 1 : -1;
  const auto is_stored = [&](int i) { return box_.min()[axis] <= i && i <= box_.max()[axis]; };
  if (last == 0 || !is_stored(inner)) return;
  Index3 cell;
  cell[axis] = opening.side.is_upper() ? last : 0;
  for (cell[a] = box_.min()[a]; cell[a] <= box_.max()[a]; ++cell[a]) {
    for (cell[b] = box_.min()[b]; cell[b] <= box_.max()[b]; ++cell[b]) {
      if (!opening.borders(grid_.clamped(cell))) continue;
      double* line = layer(axis) + (cell[a] - box_.min()[a]) * strides_[a] + (cell[b] - box_.min()[b]) * strides_[b];
      const auto at = [&](int i) { return (i - box_.min()[axis]) * strides_[axis]; };
      for (int i = inner + outward; is_stored(i); i += outward) {
        for (const int field : {0, size_}) line[field + at(i)] = line[field + at(inner)];
      }
    }
  }
}

void Backtrace::fill(const Inlet& inlet) {
  const Metric& metric = grid_.metric();
  const auto cell_of = [&](const Vec3& point) -> Eigen::Vector3i {
    return metric.coordinates(point).array().floor().cast<int>();
  };
  const CellBox cells =
      box_.intersection({Eigen::Vector3i(cell_of(inlet.bounds.min()).array() - 1), cell_of(inlet.bounds.max())});
  for (int i = cells.min()[0]; i <= cells.max()[0]; ++i) {
    for (int j = cells.min()[1]; j <= cells.max()[1]; ++j) {
      for (int k = cells.min()[2]; k <= cells.max()[2]; ++k) {
        const int index = (i - box_.min()[0]) * strides_[0] + (j - box_.min()[1]) * strides_[1] + k - box_.min()[2];
        for (int axis = 0; axis < 3; ++axis) {
          if (!inlet.holds(metric.centre({i, j, k}) + 0.5 * metric.gaps({i, j, k})[axis] * Vec3::Unit(axis))) continue;
          layer(axis)[index] = layer(axis)[index + size_] = inlet.velocity[axis];
        }
      }
    }
  }
}

// No trace comes to the box's lowest layers, whose lower faces are not in it.
void Backtrace::find_displacements() {
  vectorised([=, this] {
    displacements_ = std::make_unique_for_overwrite<Quad[]>(size_);
    Quad* centres = displacements_.get();
    std::fill_n(centres, strides_[0], Quad{});
    const std::array<const double*, 3> layers = {layer(0), layer(1), layer(2)};
    const Index3 strides = strides_;
    const int size = size_;
    const Weights half = {0.5 * weights_.latest, 0.5 * weights_.earlier};
    const auto mean = [&](int axis, int index) {
      const double* u = layers[axis] + index;
      return half.latest * (u[0] + u[-strides[axis]]) + half.earlier * (u[size] + u[size - strides[axis]]);
    };
    const Metric& metric = grid_.metric();
    std::vector<double> per_heights;
    for (int k = box_.min()[2]; k <= box_.max()[2]; ++k) per_heights.push_back(1.0 / metric[2].span(k));
    int index = strides[0];
    for (int i = box_.min()[0] + 1; i <= box_.max()[0]; ++i) {
      for (int j = box_.min()[1]; j <= box_.max()[1]; ++j) {
        const double per_x = 1.0 / metric[0].span(i);
        const double per_y = 1.0 / metric[1].span(j);
        for (const double per_z : per_heights) {
          centres[index] = Quad::of(per_x * mean(0, index), per_y * mean(1, index), per_z * mean(2, index), 0.0);
          ++index;
        }
      }
    }
  });
}

[[gnu::always_inline]] inline Backtrace::Spot Backtrace::spot(const Quad& place) const {
  const Quad::Integers corner = place.truncated();
  return {corner[0] * strides_[0] + corner[1] * strides_[1] + corner[2], place - Quad::of(corner)};
}

[[gnu::always_inline]] inline Quad Backtrace::displacement_at(const Quad& place) const {
  const auto [index, t] = spot(place);
  const Quad* low = &displacements_[index];
  const Quad* high = low + strides_[0];
  const int sy = strides_[1];
  return blend(blend(blend(low[0], low[1], t[2]), blend(low[sy], low[sy + 1], t[2]), t[1]),
               blend(blend(high[0], high[1], t[2]), blend(high[sy], high[sy + 1], t[2]), t[1]), t[0]);
}

// Two rounds of x = arrival - d(x). The first takes d at the face. The second adds the change of the centres' d, in
// which their error of second order cancels.
[[gnu::always_inline]] inline Quad Backtrace::trace(const Index3& cell, int axis, const Limits& limits) const {
  static constexpr std::array<std::array<double, 4>, 3> units = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  const Quad::Integers place = {cell[0] - box_.min()[0], cell[1] - box_.min()[1], cell[2] - box_.min()[2], 0};
  const int index = place[0] * strides_[0] + place[1] * strides_[1] + place[2];
  const Quad unit = Quad::load(units[axis].data());
  const Quad arrival = Quad::of(place) + 0.5 * unit;
  const Quad low = (arrival - longest_trace).at_least(limits.low);
  const Quad high = (arrival + longest_trace).at_most(limits.high);
  const Quad centred = 0.5 * (displacements_[index] + displacements_[index + strides_[axis]]);
  const double own = grid_.metric()[axis].per_gap(cell[axis]) *
                     (weights_.latest * layer(axis)[index] + weights_.earlier * layer(axis)[index + size_]);
  const Quad start = arrival - unit * (Quad::all(own) - centred);
  return (start - displacement_at((start - centred).at_least(low).at_most(high))).at_least(low).at_most(high);
}

Backtrace::Limits Backtrace::limits() const {
  const Vec3 origin = box_.min().cast<double>();
  const Vec3 low = (-0.5 - origin.array()).max(1.0);
  const Vec3 high = (to_vector(grid_.lattice().cells) - origin).array() - 0.5;
  return {quad_of(low), quad_of(high.cwiseMin(box_.sizes().cast<double>() - Vec3::Constant(1.5)))};
}

void Backtrace::carry_faces(std::span<const Face> faces, double* latest, double* earlier) const {
  vectorised([=, this]() mutable {
    constexpr std::size_t batch = 32;  // traced together, so that their long chains of arithmetic overlap
    struct Cubic {
      int index;
      std::array<Quad, 4> weights;  ///< by sample; the lanes are the axes
    };
    static constexpr std::array<std::array<double, 4>, 3> halves = {{{0.5, 0, 0, 0}, {0, 0.5, 0, 0}, {0, 0, 0.5, 0}}};
    const Limits bounds = limits();
    const int sx = strides_[0];
    const int sy = strides_[1];
    const int size = size_;
    std::array<Quad, batch> starts;
    std::array<Cubic, batch> cubics;
    for (std::size_t first = 0; first < faces.size(); first += batch) {
      const std::span<const Face> some = faces.subspan(first, std::min(batch, faces.size() - first));
      for (std::size_t f = 0; f < some.size(); ++f) starts[f] = trace(some[f].cell, some[f].axis, bounds);
      for (std::size_t f = 0; f < some.size(); ++f) {
        const auto [index, t] = spot(starts[f] - Quad::load(halves[some[f].axis].data()));
        const Quad outer = 1.0 / 6.0 * t * (t - 1.0);
        const Quad inner = 0.5 * (t + 1.0) * (t - 2.0);
        cubics[f] = {index, {-1.0 * outer * (t - 2.0), inner * (t - 1.0), -1.0 * inner * t, outer * (t + 1.0)}};
      }
      for (std::size_t f = 0; f < some.size(); ++f) {
        const std::array<Quad, 4>& w = cubics[f].weights;
        const Quad along_z = Quad::of(w[0][2], w[1][2], w[2][2], w[3][2]);
        const auto sample = [&](const double* corner) {
          Quad sum = {};
          for (int i = 0; i < 4; ++i) {
            const double* row = corner + i * sx;
            sum += w[i][0] * ((w[0][1] * Quad::load(row) + w[1][1] * Quad::load(row + sy)) +
                              (w[2][1] * Quad::load(row + 2 * sy) + w[3][1] * Quad::load(row + 3 * sy)));
          }
          // Beside a jump, as between two drops or before a wall, a cubic overshoots and adds energy. So it is kept
          // within its eight nearest samples (Bermejo and Staniforth 1992).
          const double* near = corner + sx + sy;
          const std::array<Quad, 4> rows = {Quad::load(near), Quad::load(near + sy), Quad::load(near + sx),
                                            Quad::load(near + sx + sy)};
          const Quad least = rows[0].at_most(rows[1]).at_most(rows[2].at_most(rows[3]));
          const Quad most = rows[0].at_least(rows[1]).at_least(rows[2].at_least(rows[3]));
          return std::min(std::max((sum * along_z).sum(), std::min(least[1], least[2])), std::max(most[1], most[2]));
        };
        const double* corner = layer(some[f].axis) + (cubics[f].index - sx - sy - 1);
        *latest++ = sample(corner);
        *earlier++ = sample(corner + size);
      }
    }
  });
}

Vec3 Backtrace::departure(const Face& face) const {
  const Quad start = trace(face.cell, face.axis, limits());
  return Vec3(start[0], start[1], start[2]) + box_.min().cast<double>();
}

Vec3 Backtrace::carry_point(const Vec3& coordinates, const Weights& weights) const {
  return vectorised([=, this]() -> Vec3 {
    const Limits bounds = limits();
    const Quad arrival = quad_of(coordinates - box_.min().cast<double>()).at_least(bounds.low).at_most(bounds.high);
    const Quad low = (arrival - longest_trace).at_least(bounds.low);
    const Quad high = (arrival + longest_trace).at_most(bounds.high);
    Quad start = arrival;
    for (int round = 0; round < 2; ++round) start = (arrival - displacement_at(start)).at_least(low).at_most(high);
    Vec3 velocity;
    for (int axis = 0; axis < 3; ++axis) {
      const auto [index, t] = spot(start - quad_of(0.5 * Vec3::Unit(axis)));
      const double* low_x = layer(axis) + index;
      const double* high_x = low_x + strides_[0];
      const int sy = strides_[1];
      const int size = size_;
      const Quad at_low = blend(Quad::of(low_x[0], low_x[1], low_x[size], low_x[size + 1]),
                                Quad::of(low_x[sy], low_x[sy + 1], low_x[size + sy], low_x[size + sy + 1]), t[1]);
      const Quad at_high = blend(Quad::of(high_x[0], high_x[1], high_x[size], high_x[size + 1]),
                                 Quad::of(high_x[sy], high_x[sy + 1], high_x[size + sy], high_x[size + sy + 1]), t[1]);
      const Quad ends = blend(at_low, at_high, t[0]);
      velocity[axis] = weights.latest * (ends[0] + t[2] * (ends[1] - ends[0])) +
                       weights.earlier * (ends[2] + t[2] * (ends[3] - ends[2]));
    }
    return velocity;
  });
}

}  // namespace meniscus
