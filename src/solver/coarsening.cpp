#include "coarsening.hpp"

#include <algorithm>
#include <utility>

namespace meniscus {

Coarsening::Coarsening(const Metric* graded) : halves_all_(graded == nullptr) {
  if (halves_all_) return;
  for (int axis = 0; axis < 3; ++axis) {
    for (int i = 0; i < (*graded)[axis].cells(); ++i) axes_[axis].widths.push_back((*graded)[axis].width(i));
  }
  narrowest_ = graded->narrowest(graded->bounds()).minCoeff();
  pair_cells();
}

void Coarsening::pair_cells() {
  constexpr double widest_pair = 3.2;  // times the narrowest
  halves_all_ = true;
  for (auto& [widths, coarse, coarse_widths] : axes_) {
    coarse.clear();
    coarse_widths.clear();
    bool has_room = false;
    for (const double width : widths) {
      const bool merges = has_room && coarse_widths.back() + width <= widest_pair * narrowest_;
      halves_all_ = halves_all_ && merges == has_room;
      if (!merges) coarse_widths.push_back(0.0);
      coarse_widths.back() += width;
      coarse.push_back(static_cast<int>(coarse_widths.size()) - 1);
      has_room = !merges;
    }
  }
}

double Coarsening::kept_tie(const Index3& cell, const Index3& other) const {
  double kept = 1.0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto& [widths, coarse, coarse_widths] = axes_[axis];
    const int i = cell[axis];
    const int j = other[axis];
    if (coarse[i] == coarse[j]) continue;
    kept = std::min(kept, (widths[i] + widths[j]) / (coarse_widths[coarse[i]] + coarse_widths[coarse[j]]));
  }
  return std::max(kept, 0.5);
}

void Coarsening::descend() {
  if (halves_all_) return;
  for (Axis& axis : axes_) axis.widths = std::move(axis.coarse_widths);
  narrowest_ *= 2.0;
  pair_cells();
}

}  // namespace meniscus
