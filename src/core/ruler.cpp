#include "meniscus/core/ruler.hpp"

#include <cmath>
#include <utility>

namespace meniscus {

Ruler::Ruler(double origin, double width, int cells) : is_even_(true) {
  for (int i = 0; i <= cells; ++i) faces_.push_back(origin + i * width);
  for (int i = -margin; i < cells + margin; ++i) cells_.push_back({origin + (i + 0.5) * width, width});
  measure_cells();
}

Ruler::Ruler(std::vector<double> faces) : faces_(std::move(faces)), is_even_(false) {
  for (int i = -margin; i < cells() + margin; ++i) {
    const int inside = std::clamp(i, 0, cells() - 1);
    const double width = faces_[inside + 1] - faces_[inside];
    cells_.push_back({faces_[inside] + (i - inside + 0.5) * width, width});
  }
  measure_cells();
}

void Ruler::measure_cells() {
  double before = cells_.front().width;
  for (std::size_t i = 0; i < cells_.size(); ++i) {
    Cell& cell = cells_[i];
    cell.gap = 0.5 * (cell.width + cells_[std::min(i + 1, cells_.size() - 1)].width);
    cell.per_gap = 1.0 / cell.gap;
    cell.span = 0.5 * (std::exchange(before, cell.gap) + cell.gap);
    cell.share_after = 0.5 * cell.gap / cell.span;
  }
}

int Ruler::search(double position) const {
  const auto first = cells_.begin() + margin;
  return static_cast<int>(std::ranges::upper_bound(first, first + cells(), position, {}, &Cell::centre) - first) - 1;
}

double Ruler::position(double coordinate) const {
  const int i = static_cast<int>(std::clamp(coordinate + 1.0, 0.0, static_cast<double>(cells()))) - 1;
  return centre(i) + (coordinate - i) * gap(i);
}

double Ruler::width_at(double position) const {
  const int i = dual_cell(position);
  return std::lerp(width(i), width(i + 1), (position - centre(i)) * per_gap(i));
}

double Ruler::narrowest(int first, int last) const {
  double least = width(first);
  for (int i = first + 1; i <= last && !is_even_; ++i) least = std::min(least, width(i));
  return least;
}

double Ruler::widest(int first, int last) const {
  double most = width(first);
  for (int i = first + 1; i <= last && !is_even_; ++i) most = std::max(most, width(i));
  return most;
}

}  // namespace meniscus
