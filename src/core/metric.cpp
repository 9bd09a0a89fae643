#include "meniscus/core/metric.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace meniscus {
namespace {

double median(const Vec3& values) {
  return std::clamp(values.x(), std::min(values.y(), values.z()), std::max(values.y(), values.z()));
}

}  // namespace

Metric::Metric(const Vec3& origin, double spacing, const Index3& cells)
    : grading_{{origin, origin + spacing * Vec3(cells[0], cells[1], cells[2])}, spacing, 1.0, {}},
      rulers_{Ruler(origin.x(), spacing, cells[0]), Ruler(origin.y(), spacing, cells[1]),
              Ruler(origin.z(), spacing, cells[2])},
      finest_resolution_(spacing) {}

Metric::Metric(Grading grading)
    : grading_(std::move(grading)),
      rulers_{Ruler(grading_.faces(0)), Ruler(grading_.faces(1)), Ruler(grading_.faces(2))},
      finest_resolution_(median(narrowest(grading_.tank))) {}

Vec3 Metric::narrowest(const Bounds& box) const {
  Vec3 least;
  for (int axis = 0; axis < 3; ++axis) {
    const Ruler& ruler = rulers_[axis];
    least[axis] = ruler.narrowest(ruler.cell(box.min()[axis]), ruler.cell(box.max()[axis]));
  }
  return least;
}

// A refined box sends slabs of thin cells through the whole tank, where nobody has asked for detail. So this follows
// the distance from the boxes. But a surface gains nothing from edges that are shorter than two sides of a cell, and
// edges that are longer than both sides of a column would reach too far into other ranks.
double Metric::graded_resolution(const Vec3& point) const {
  const double rise = std::log(grading_.growth);
  double wanted = grading_.spacing;
  for (const auto& [box, spacing] : grading_.refinements) {
    const double distance = (box.min() - point).cwiseMax(point - box.max()).maxCoeff();
    wanted = std::min(wanted, spacing + rise * std::max(distance - spacing, 0.0));
  }
  const Vec3 widths = each(&Ruler::width_at, point);
  return std::clamp(wanted, median(widths), widths.head<2>().maxCoeff());
}

}  // namespace meniscus
