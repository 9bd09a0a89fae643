#include "meniscus/grid/extension.hpp"

#include <algorithm>

namespace meniscus {
namespace {

// A linear ring reads two places away and a constant ring one, so filling this many columns of the halo as well
// gets two linear rings, or three constant ones, right without an exchange.
constexpr int margin = 2;

}  // namespace

template <int layers>
Extension<layers>::Extension(const Grid& grid, const Field<double, layers>& amount, double least)
    : grid_(grid),
      neighbours_{-grid.stride(0), grid.stride(0), -grid.stride(1), grid.stride(1), -1, 1},
      rings_{std::vector<Ring>(amount.values.size(), outside)} {
  for (int layer = 0; layer < layers; ++layer) {
    grid.for_each_cell(
        [&](const Index3& cell, int index) {
          const int place = grid.face(layer, index);
          if (layers == 1 || grid.has_inner_face(cell, layer)) rings_[place] = amount[place] > least ? 0 : unreached;
        },
        Grid::halo);
  }
  grow(1, near_rings);
  grid.fill_halo(rings_);
  grow(near_rings + 1, all_rings);
}

template <int layers>
void Extension<layers>::grow(Ring first, Ring last) {
  std::vector<int>& order = near_and_far_[first == 1 ? 0 : 1];
  for (int layer = 0; layer < layers; ++layer) {
    grid_.for_each_cell(
        [&](const Index3&, int index) {
          const int place = grid_.face(layer, index);
          const auto is_filled = [&](int step) { return rings_[place + step] < first; };
          if (rings_[place] != unreached || std::none_of(neighbours_.begin(), neighbours_.end(), is_filled)) return;
          rings_[place] = first;
          order.push_back(place);
        },
        margin);
  }
  const Rectangle area = grid_.mine().padded(margin);
  for (std::size_t next = 0; next < order.size() && rings_[order[next]] < last; ++next) {
    for (const int step : neighbours_) {
      const int place = order[next] + step;
      if (rings_[place] != unreached) continue;
      const Index3 cell = grid_.cell(place % grid_.size());
      if (!area.contains(cell[0], cell[1])) continue;
      rings_[place] = rings_[order[next]] + 1;
      order.push_back(place);
    }
  }
}

template <int layers>
double Extension<layers>::extrapolate(const Field<double, layers>& field, int index, Order order) const {
  const Ring ring = rings_[index];
  double level = 0.0;
  double sloped = 0.0;
  int levels = 0;
  int slopes = 0;
  for (const int step : neighbours_) {
    if (rings_[index + step] >= ring) continue;
    level += field[index + step];
    ++levels;
    if (order == Order::linear && rings_[index + 2 * step] < ring) {
      sloped += 2.0 * field[index + step] - field[index + 2 * step];
      ++slopes;
    }
  }
  return slopes > 0 ? sloped / slopes : level / std::max(levels, 1);
}

template <int layers>
void Extension<layers>::apply(Field<double, layers>& field, Order order) const {
  for (std::size_t place = 0; place < field.values.size(); ++place) {
    if (rings_.values[place] != 0) field.values[place] = 0.0;
  }
  grid_.fill_halo(field);
  for (const int place : near_and_far_[0]) field[place] = extrapolate(field, place, order);
  grid_.fill_halo(field);
  for (const int place : near_and_far_[1]) field[place] = extrapolate(field, place, Order::constant);
  grid_.fill_halo(field);
}

template class Extension<1>;
template class Extension<3>;

}  // namespace meniscus
