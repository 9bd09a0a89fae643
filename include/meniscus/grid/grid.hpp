#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "meniscus/parallel/partition.hpp"

namespace meniscus {

/// Values at a rank's cells and their halo, `layers` to a cell. `Grid::index` and `Grid::face` locate them.
template <class Value, int layers>
struct Field {
  std::vector<Value> values;

  Value& operator[](int index) { return values[index]; }
  const Value& operator[](int index) const { return values[index]; }
};

template <class Value = double>
using CellField = Field<Value, 1>;
/// A value on the upper x, y and z face of each cell. The tank's sides are the faces at -1 and at cells - 1.
template <class Value = double>
using FaceField = Field<Value, 3>;

/// The cells from `min` up to and including `max`.
using CellBox = Eigen::AlignedBox<int, 3>;

/// A rank's columns of a staggered (MAC) grid, stored with z running fastest and a halo around them. The air
/// far above the liquid need not be stored.
class Grid {
 public:
  /// The least width of the halo, in x and y. Among graded cells it is as wide as so many of the rank's widest, which
  /// the surface's edges may match. As an argument it stands for the whole halo.
  static constexpr int halo = 4;
  static constexpr int padding = 2;           ///< outside the tank
  static constexpr int most_cells = 1 << 28;  ///< that a rank stores

  /// It stores no more than the `lowest` layers of cells, which are as many on every rank.
  explicit Grid(Partition partition, int lowest = most_cells)
      : partition_(std::move(partition)),
        metric_(partition_.lattice().metric()),
        stored_(stored_by(ranks().rank()) & partition_.whole().padded(padding)),
        height_(std::min(cells(2), lowest) + 2 * padding),
        strides_{0, height_, 1} {
    if (1.0 * stored_.width(0) * stored_.width(1) * height_ >= most_cells) {
      abort_job("one rank's part of the grid has over 2^28 cells; use more ranks");
    }
    strides_[0] = stored_.width(1) * height_;
    size_ = stored_.width(0) * strides_[0];
    for (int rank = 0; rank < ranks().size() && !metric_->is_even(); ++rank) {
      const Rectangle own = partition_.rectangle(rank);
      const Rectangle all = stored_by(rank);
      for (int axis = 0; axis < 2; ++axis) {
        widest_halo_ = std::max({widest_halo_, own.begin[axis] - all.begin[axis], all.end[axis] - own.end[axis]});
      }
    }
  }

  const Partition& partition() const { return partition_; }
  const Communicator& ranks() const { return partition_.ranks(); }
  const Lattice& lattice() const { return partition_.lattice(); }
  const Rectangle& mine() const { return partition_.mine(); }
  const Metric& metric() const { return *metric_; }
  /// This rank's columns and their halo.
  const Rectangle& stored() const { return stored_; }
  /// In columns, on any rank.
  int widest_halo() const { return widest_halo_; }
  int cells(int axis) const { return lattice().cells[axis]; }
  int stored_layers() const { return height_ - 2 * padding; }

  /// The number of stored cells.
  int size() const { return size_; }
  int stride(int axis) const { return strides_[axis]; }
  int index(const Index3& cell) const {
    return (cell[0] - stored_.begin[0]) * strides_[0] + (cell[1] - stored_.begin[1]) * strides_[1] + cell[2] + padding;
  }
  Index3 cell(int index) const {
    return {index / strides_[0] + stored_.begin[0], index % strides_[0] / height_ + stored_.begin[1],
            index % height_ - padding};
  }
  /// The number of stored columns, and the place of one among them.
  int columns() const { return size_ / height_; }
  int column(int i, int j) const { return (i - stored_.begin[0]) * stored_.width(1) + j - stored_.begin[1]; }
  int face(int axis, int index) const { return axis * size_ + index; }
  /// Whether a cell's upper face along `axis` lies between two cells, and not on the tank.
  bool has_inner_face(const Index3& cell, int axis) const { return 0 <= cell[axis] && cell[axis] < cells(axis) - 1; }
  /// The nearest cell in the tank.
  Index3 clamped(Index3 cell) const {
    for (int axis = 0; axis < 3; ++axis) cell[axis] = std::clamp(cell[axis], 0, cells(axis) - 1);
    return cell;
  }

  // Without a value these clear the memory in one sweep.
  template <class Value = double>
  CellField<Value> cell_field() const {
    return {std::vector<Value>(size_)};
  }
  template <class Value = double>
  FaceField<Value> face_field() const {
    return {std::vector<Value>(3 * static_cast<std::size_t>(size_))};
  }
  template <class Value>
  CellField<Value> cell_field(Value value) const {
    return {std::vector<Value>(size_, value)};
  }
  template <class Value>
  FaceField<Value> face_field(Value value) const {
    return {std::vector<Value>(3 * static_cast<std::size_t>(size_), value)};
  }

  /// Calls visit(cell, index) for this rank's stored cells, and for those within `margin` columns of them.
  template <class Visit>
  void for_each_cell(Visit visit, int margin = 0) const {
    const Rectangle area = (margin == halo ? stored_ : mine().padded(margin)) & partition_.whole();
    for (int i = area.begin[0]; i < area.end[0]; ++i) {
      for (int j = area.begin[1]; j < area.end[1]; ++j) {
        const int bottom = index({i, j, 0});
        for (int k = 0; k < stored_layers(); ++k) visit(Index3{i, j, k}, bottom + k);
      }
    }
  }

  /// Copies the owners' values into the halo, or into the nearest `width` columns of it. Collective.
  template <class Value, int layers>
  void fill_halo(Field<Value, layers>& field, int width = halo) const {
    const Lists<Value> values = {&field.values};
    transfer(*this, values, values, 0, width, assign<Value>);
  }

  /// The same for several fields, in one message to each neighbour.
  template <class... Fields>
  void fill_halos(Fields&... fields) const {
    const Lists<double> values = {&fields.values...};
    transfer(*this, values, values, 0, halo, assign<double>);
  }

  /// Adds the values in the halo, or in the nearest `width` columns of it, to their owners'. Collective.
  template <class Value, int layers>
  void collect_halo(Field<Value, layers>& field, int width = halo) const {
    const Lists<Value> values = {&field.values};
    transfer(*this, values, values, width, 0, [](Value& to, const Value& from) { to += from; });
  }

  /// Zeroes the nearest `width` columns of the halo.
  template <class Value, int layers>
  void clear_halo(Field<Value, layers>& field, int width) const {
    const Rectangle all = mine().padded(width) & partition_.whole();
    const Rectangle& own = mine();
    for (const Rectangle& strip :
         {Rectangle{all.begin, {own.begin[0], all.end[1]}}, Rectangle{{own.end[0], all.begin[1]}, all.end},
          Rectangle{all.begin, {all.end[0], own.begin[1]}}, Rectangle{{all.begin[0], own.end[1]}, all.end}}) {
      for_each_column(strip, layers, [&](int start) { std::fill_n(&field[start], height_, Value{}); });
    }
  }

  /// A field of the same lattice from another partition or height, with its halo filled. Collective.
  template <class Value, int layers>
  Field<Value, layers> adopt(const Grid& other, Field<Value, layers> source) const {
    Field<Value, layers> field{std::vector<Value>(layers * static_cast<std::size_t>(size_))};
    transfer(other, Lists<Value>{&source.values}, Lists<Value>{&field.values}, 0, halo, assign<Value>);
    return field;
  }

 private:
  /// The values of some fields.
  template <class Value>
  using Lists = std::vector<std::vector<Value>*>;

  template <class Value>
  static constexpr auto assign = [](Value& to, const Value& from) { to = from; };

  Rectangle stored_by(int rank) const {
    const Rectangle own = partition_.rectangle(rank);
    Rectangle all = own.padded(halo);
    if (metric_->is_even()) return all;
    const Metric& metric = *metric_;
    const double reach =
        halo * std::max(metric[0].widest(own.begin[0], own.end[0] - 1), metric[1].widest(own.begin[1], own.end[1] - 1));
    for (int axis = 0; axis < 2; ++axis) {
      const Ruler& ruler = metric[axis];
      all.begin[axis] = std::min(all.begin[axis], ruler.cell(ruler.centre(own.begin[axis]) - reach));
      all.end[axis] = std::max(all.end[axis], ruler.cell(ruler.centre(own.end[axis] - 1) + reach) + 1);
    }
    return all;
  }
  Rectangle around(int rank, int margin) const {
    return margin == halo ? stored_by(rank) : partition_.rectangle(rank).padded(margin);
  }

  /// Calls visit(index) with the start of each stored column of `area` in each layer.
  template <class Visit>
  void for_each_column(const Rectangle& area, int layers, Visit visit) const {
    for (int layer = 0; layer < layers; ++layer) {
      for (int i = area.begin[0]; i < area.end[0]; ++i) {
        for (int j = area.begin[1]; j < area.end[1]; ++j) visit(face(layer, index({i, j, -padding})));
      }
    }
  }

  /// Merges each rank's sources, over its rectangle and margin, into each rank's targets, over its own.
  template <class Value, class Merge>
  void transfer(const Grid& from, const Lists<Value>& sources, const Lists<Value>& targets, int source_margin,
                int target_margin, Merge merge) const {
    const auto overlap = [&](int sender, int receiver) {
      return from.around(sender, source_margin) & around(receiver, target_margin) & partition_.whole();
    };
    const int me = ranks().rank();
    const int margin = source_margin + target_margin == halo ? widest_halo_ : source_margin + target_margin;
    std::vector<int> receivers;
    partition_.find_owners(from.mine().padded(margin), receivers);
    std::erase_if(receivers, [&](int receiver) { return overlap(me, receiver).empty(); });
    std::vector<int> senders;
    from.partition_.find_owners(mine().padded(margin), senders);
    std::erase_if(senders, [&](int sender) { return overlap(sender, me).empty(); });
    if (sources == targets) {
      std::erase(receivers, me);
      std::erase(senders, me);
    }
    const auto layers_of = [&](std::size_t f) { return static_cast<int>(targets[f]->size() / size_); };
    std::size_t layers = 0;
    for (std::size_t f = 0; f < targets.size(); ++f) layers += layers_of(f);
    const int height = std::min(height_, from.height_);
    const auto length = [&](const Rectangle& area) { return layers * area.width(0) * area.width(1) * height; };

    Mail<Value> outbox;
    for (const int receiver : receivers) {
      std::vector<Value>& parcel = outbox[receiver];
      parcel.reserve(length(overlap(me, receiver)));
      for (std::size_t f = 0; f < sources.size(); ++f) {
        const Value* source = sources[f]->data();
        from.for_each_column(overlap(me, receiver), layers_of(f),
                             [&](int start) { parcel.insert(parcel.end(), source + start, source + start + height); });
      }
    }
    Mail<Value> inbox;
    for (const int sender : senders) inbox[sender].resize(length(overlap(sender, me)));
    ranks().trade(outbox, inbox);
    for (const auto& parcel : inbox) {
      const Value* next = parcel.second.data();
      for (std::size_t f = 0; f < targets.size(); ++f) {
        for_each_column(overlap(parcel.first, me), layers_of(f), [&](int start) {
          for (int k = 0; k < height; ++k) merge((*targets[f])[start + k], *next++);
        });
      }
    }
  }

  Partition partition_;
  std::shared_ptr<const Metric> metric_;
  Rectangle stored_;
  int widest_halo_ = halo;
  int height_;
  Index3 strides_;
  int size_;
};

/// `Grid::cell` for indices that mostly follow each other up a column, where it needs no division.
class CellFinder {
 public:
  explicit CellFinder(const Grid& grid) : grid_(grid) {}

  Index3 operator()(int index) {
    if (index < bottom_ || index >= top_) {
      const Index3 cell = grid_.cell(index);
      column_ = {cell[0], cell[1]};
      bottom_ = index - cell[2];
      top_ = bottom_ + grid_.stored_layers();
    }
    return {column_[0], column_[1], index - bottom_};
  }

 private:
  const Grid& grid_;
  Column column_ = {0, 0};
  int bottom_ = 0;
  int top_ = 0;
};

/// The vector at a cell's centre, from the faces on either side.
inline Vec3 at_centre(const Grid& grid, const FaceField<>& field, int index) {
  const auto mean = [&](int axis) {
    return 0.5 * (field[grid.face(axis, index)] + field[grid.face(axis, index - grid.stride(axis))]);
  };
  return {mean(0), mean(1), mean(2)};
}

inline Vec3 to_vector(const Index3& cell) { return Vec3(cell[0], cell[1], cell[2]); }

}  // namespace meniscus
