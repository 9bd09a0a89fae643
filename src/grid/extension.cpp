#include "meniscus/grid/extension.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "meniscus/core/vector_instructions.hpp"

namespace meniscus {
namespace {

// A linear ring reads two places away and a constant ring one, so filling this many columns of the halo as well
// gets two linear rings, or three constant ones, right without an exchange.
constexpr int margin = 2;

constexpr int word_bytes = 8;

std::uint64_t word_at(const std::uint8_t* bytes) {
  std::uint64_t word = 0;
  std::memcpy(&word, bytes, word_bytes);
  return word;
}

bool has_zero_byte(std::uint64_t word) { return ((word - 0x0101010101010101U) & ~word & 0x8080808080808080U) != 0; }

}  // namespace

template <int layers>
Extension<layers>::Extension(const Grid& grid, const Field<double, layers>& amount, double least)
    : grid_(grid),
      neighbours_{-grid.stride(0), grid.stride(0), -grid.stride(1), grid.stride(1), -1, 1},
      rings_{std::vector<Ring>(amount.values.size(), outside)} {
  for (int layer = 0; layer < layers; ++layer) {
    Index3 ends = grid.lattice().cells;
    if (layers > 1) --ends[layer];
    ends[2] = std::min(ends[2], grid.stored_layers());
    const Rectangle area = grid.mine().padded(Grid::halo) & Rectangle{{0, 0}, {ends[0], ends[1]}};
    for (int i = area.begin[0]; i < area.end[0]; ++i) {
      for (int j = area.begin[1]; j < area.end[1]; ++j) {
        const int bottom = grid.face(layer, grid.index({i, j, 0}));
        const double* amounts = &amount[bottom];
        std::transform(amounts, amounts + ends[2], &rings_[bottom],
                       [least](double a) { return a > least ? 0 : unreached; });
      }
    }
  }
  for (Ring ring = 1; ring <= all_rings; ++ring) {
    grow(ring);
    if (ring == near_rings) grid.fill_halo(rings_);
  }
}

// The columns along y follow each other in memory, so a slab of them is searched as one run of bytes.
template <int layers>
void Extension<layers>::grow(Ring ring) {
  const Rectangle area = grid_.mine().padded(margin) & grid_.partition().whole();
  const int sx = grid_.stride(0);
  const int sy = grid_.stride(1);
  const int length = area.width(1) * sy;
  std::vector<Ring> scratch(length + word_bytes, 0);
  Ring* counts = scratch.data();
  std::vector<Place>& places = places_[ring - 1];
  if (ring > 1) places.reserve(3 * places_[ring - 2].size() / 2);
  for (int layer = 0; layer < layers; ++layer) {
    for (int i = area.begin[0]; i < area.end[0]; ++i) {
      const int start = grid_.face(layer, grid_.index({i, area.begin[1], 0}));
      Ring* slab = &rings_[start];
      vectorised([=] {
        for (int n = 0; n < length; ++n) {
          const Ring known = (slab[n - sx] < ring) + (slab[n + sx] < ring) + (slab[n - sy] < ring) +
                             (slab[n + sy] < ring) + (slab[n - 1] < ring) + (slab[n + 1] < ring);
          counts[n] = slab[n] == unreached ? known : 0;
        }
      });
      for (int first = 0; first < length; first += word_bytes) {
        static_assert(std::endian::native == std::endian::little);
        for (std::uint64_t word = word_at(counts + first); word != 0;) {
          const int byte = std::countr_zero(word) / 8;
          word &= ~(std::uint64_t{0xff} << (8 * byte));
          slab[first + byte] = ring;
          Place& place = places.emplace_back();
          place.index = start + first + byte;
          place.known = counts[first + byte];
          if (ring <= near_rings) place.slopes = find_slopes(place.index);
        }
      }
    }
  }
}

template <int layers>
std::uint8_t Extension<layers>::find_slopes(int index) const {
  unsigned slopes = 0;
  for (unsigned n = 0; n < neighbours_.size(); ++n) {
    const Ring further = std::max(rings_[index + neighbours_[n]], rings_[index + 2 * neighbours_[n]]);
    slopes |= static_cast<unsigned>(further < rings_[index]) << n;
  }
  return static_cast<std::uint8_t>(slopes);
}

// What is not yet known is zero, and so adds nothing to a sum over all six neighbours.
template <int layers>
void Extension<layers>::fill(Field<double, layers>& field, Ring ring, Order order, double steepest) const {
  const std::vector<Place>& places = places_[ring - 1];
  const int sx = grid_.stride(0);
  const int sy = grid_.stride(1);
  const Metric& metric = grid_.metric();
  Vec3 widths = metric.widths({0, 0, 0});
  std::vector<double> values(places.size());
  for (std::size_t p = 0; p < places.size(); ++p) {
    const double* here = &field[places[p].index];
    if (order == Order::constant || places[p].slopes == 0) {
      values[p] = ((here[-sx] + here[sx]) + (here[-sy] + here[sy]) + (here[-1] + here[1])) / places[p].known;
      continue;
    }
    if (!metric.is_even()) widths = metric.widths(grid_.cell(places[p].index % grid_.size()));
    double sum = 0.0;
    int count = 0;
    for (unsigned slopes = places[p].slopes; slopes != 0; slopes &= slopes - 1, ++count) {
      const int step = neighbours_[std::countr_zero(slopes)];
      const double most = steepest * widths[std::countr_zero(slopes) / 2];
      double rise = here[step] - here[2 * step];
      if (std::abs(rise) > most) rise *= std::max(2.0 - std::abs(rise) / most, 0.0);
      sum += here[step] + rise;
    }
    values[p] = sum / count;
  }
  for (std::size_t p = 0; p < places.size(); ++p) field[places[p].index] = values[p];
}

template <int layers>
void Extension<layers>::clear_unknown(Field<double, layers>& field) const {
  const int size = static_cast<int>(field.values.size());
  for (int first = 0; first < size; first += word_bytes) {
    if (first + word_bytes <= size) {
      const std::uint64_t word = word_at(&rings_[first]);
      if (!has_zero_byte(word)) std::fill_n(&field[first], word_bytes, 0.0);
      if (word == 0 || !has_zero_byte(word)) continue;
    }
    for (int place = first; place < std::min(first + word_bytes, size); ++place) {
      field[place] =
          std::bit_cast<double>(std::bit_cast<std::int64_t>(field[place]) & -std::int64_t{rings_[place] == 0});
    }
  }
}

template <int layers>
void Extension<layers>::apply(Field<double, layers>& field, Order order) const {
  clear_unknown(field);
  fill_rings(HUGE_VAL, Job{field, order});
}

template class Extension<1>;
template class Extension<3>;

}  // namespace meniscus
