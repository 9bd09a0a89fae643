#include "banks.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace meniscus::cellular {
namespace {

/// Corner (i, j) is the south-west one of cell (i, j).
using Corner = Eigen::Vector2i;
using Shift = Eigen::Vector2d;

/// A bank is steeper than the bed of any river, and this many times as steep as the ground at its foot and its top.
constexpr double least_steepness = 0.05;
constexpr double abruptness = 4.0;

const std::array<Corner, 4> headings = {Corner(1, 0), Corner(0, 1), Corner(-1, 0), Corner(0, -1)};

/// The faces at which the bed rises abruptly, as lines that have the low ground on their left.
class Cliffs {
 public:
  Cliffs(const Samples& beds, double spacing) : beds_(beds), least_rise_(least_steepness * spacing) {}

  /// The heading of the one line that leaves a corner, or that arrives at it.
  std::optional<Corner> heading(const Corner& corner, bool leaves) const {
    std::optional<Corner> found;
    for (const Corner& way : headings) {
      if (!runs(leaves ? corner : Corner(corner - way), way)) continue;
      if (found) return std::nullopt;
      found = way;
    }
    return found;
  }

 private:
  bool has(const Corner& cell) const {
    return columns_of(beds_.area).contains(cell.x()) && rows_of(beds_.area).contains(cell.y());
  }
  double bed(const Corner& cell) const { return beds_(cell.x(), cell.y()); }

  bool runs(const Corner& from, const Corner& way) const {
    const Corner left(-way.y(), way.x());
    const Corner low = from + way.cwiseMin(0) + left.cwiseMin(0);
    const Corner high = low - left;
    if (!has(low) || !has(high)) return false;
    const double rise = bed(high) - bed(low);
    if (rise <= least_rise_) return false;
    const auto rise_between = [&](const Corner& a, const Corner& b) {
      return has(a) && has(b) && bed(b) < solid_bed ? bed(b) - bed(a) : 0.0;
    };
    return rise > abruptness * std::max(rise_between(low + left, low), rise_between(high, high - left));
  }

  const Samples& beds_;
  double least_rise_;
};

/// Whether steps could be those of a straight line: they have two headings at most, and one never comes twice running.
bool is_staircase(std::span<const Corner> steps) {
  Corner sum = Corner::Zero();
  std::array<bool, 2> repeats = {false, false};
  for (std::size_t k = 0; k < steps.size(); ++k) {
    sum += steps[k];
    if (k > 0 && steps[k] == steps[k - 1]) repeats[steps[k].x() != 0 ? 0 : 1] = true;
  }
  return sum.cwiseAbs().sum() == std::ssize(steps) && !(repeats[0] && repeats[1]);
}

/// The steps of the bank before and after a corner, as many each way as make a staircase.
std::vector<Corner> staircase_through(const Corner& corner, const Cliffs& cliffs) {
  std::vector<Corner> steps;
  for (Corner first = corner, last = corner; std::ssize(steps) < 2 * (Banks::window + 1);) {
    const std::optional<Corner> before = cliffs.heading(first, false);
    const std::optional<Corner> after = before ? cliffs.heading(last, true) : std::nullopt;
    if (!after) break;
    std::vector<Corner> longer = steps;
    longer.insert(longer.begin(), *before);
    longer.push_back(*after);
    if (!is_staircase(longer)) break;
    steps = std::move(longer);
    first -= *before;
    last += *after;
  }
  return steps;
}

/// From a corner to the mean of its staircase, along the normal of that. The outermost step each way only shows that
/// the staircase goes on.
Shift shift_of(const Corner& corner, const Cliffs& cliffs) {
  const std::vector<Corner> steps = staircase_through(corner, cliffs);
  const int count = static_cast<int>(steps.size()) / 2 - 1;
  if (count < 2) return Shift::Zero();
  Corner back = Corner::Zero();
  Corner on = Corner::Zero();
  Corner sum = Corner::Zero();
  for (int k = 1; k <= count; ++k) {
    back -= steps[count + 1 - k];
    on += steps[count + k];
    sum += (count + 1 - k) * (back + on);
  }
  const Shift normal = Shift(back.y() - on.y(), on.x() - back.x()).normalized();
  return std::clamp(normal.dot(sum.cast<double>()) / square(count + 1.0), -0.5, 0.5) * normal;
}

}  // namespace

void Banks::find(const Samples& beds) {
  const Cliffs cliffs(beds, tile_.spacing());
  const CellRange held = tile_.held();
  if (is_empty(held)) return;
  const auto shifts_in = [&](int j) {
    std::vector<Shift> shifts;
    for (int i = held.begin[0]; i <= held.end[0]; ++i) shifts.push_back(shift_of({i, j}, cliffs));
    return shifts;
  };
  std::array<std::vector<BankFace>, 2> found;
  const auto add = [&](int axis, int i, int j, const Shift& stretch) {
    if (stretch.isZero(0.0)) return;
    const Shift normal(1.0 + stretch[1 - axis], -stretch[axis]);
    const Shift unit = normal.isZero(0.0) ? Shift(1.0, 0.0) : normal.normalized();
    found[axis].push_back({i, j, unit.x(), unit.y(), normal.norm()});
  };
  std::vector<Shift> north = shifts_in(held.begin[1]);
  for (int j = held.begin[1]; j < held.end[1]; ++j) {
    const std::vector<Shift> south = std::exchange(north, shifts_in(j + 1));
    for (int i = held.begin[0]; i < held.end[0]; ++i) {
      const int k = i - held.begin[0];
      add(0, i, j, north[k] - south[k]);
      add(1, i, j, north[k + 1] - north[k]);
    }
  }
  for (const int axis : {0, 1}) faces_[axis] = RowIndex(std::move(found[axis]));
}

void Banks::share_out(const std::vector<CellRange>& shares) {
  for (RowIndex<BankFace>& faces : faces_) {
    Mail<BankFace> outbox;
    for (int rank = 0; rank < std::ssize(shares); ++rank) {
      const CellRange cells = overlap(tile_.own(), padded(shares[rank], halo));
      for (int j = cells.begin[1]; j < cells.end[1]; ++j) {
        for (const BankFace& face : faces.in(j, columns_of(cells))) outbox[rank].push_back(face);
      }
    }
    std::vector<BankFace> held;
    for (const auto& [rank, parcel] : tile_.ranks().exchange(std::move(outbox)))
      held.insert(held.end(), parcel.begin(), parcel.end());
    faces = RowIndex(std::move(held));
  }
}

}  // namespace meniscus::cellular
