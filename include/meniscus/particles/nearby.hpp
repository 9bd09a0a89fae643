#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "meniscus/particles/lanes.hpp"
#include "meniscus/particles/particle_view.hpp"

namespace meniscus {

/// Finds what may be within reach of a cluster: up to eight consecutive particles, close together in one column.
/// The candidates come in the same order on any number of ranks. Use it inside `vectorised`.
class Nearby {
 public:
  Nearby(const ParticleView& particles, float reach) : particles_(particles), reach_(reach + slack) {}

  /// Calls visit() for each cluster among the eight particles from `first` on.
  template <class Visit>
  void for_each_cluster(int first, const Visit& visit) {
    const int last = std::min(first + lanes::width, particles_.count);
    for (int start = first; start < last; start = cluster_.last) {
      choose_cluster(first, start, last);
      search_columns();
      visit();
    }
  }

  /// Calls visit(x_i - x_j, j) for a group's particles i, and all the j within reach, themselves too. In some lanes j
  /// is out of reach.
  template <class Visit>
  void for_each(lanes::Group group, const Visit& visit) {
    for_each_cluster(group.first, [&] {
      for (int k = 0; k < count_; ++k) visit(lanes::Real3{own_.x - x_[k], own_.y - y_[k], own_.z - z_[k]}, slots_[k]);
    });
  }

  const IndexRange& cluster() const { return cluster_; }
  /// The eight particles' places, from the cluster's first. Those outside the cluster are out of reach of everything.
  const lanes::Real3& own() const { return own_; }

  /// The candidates, the cluster included. A whole vector of them that are out of reach follows the last.
  int count() const { return count_; }
  const std::int32_t* slots() const { return slots_.data(); }
  lanes::Real3 places(int k) const {
    using lanes::Real;
    return {lanes::load<Real>(&x_[k]), lanes::load<Real>(&y_[k]), lanes::load<Real>(&z_[k])};
  }

 private:
  static constexpr float slack = 0.01F;        ///< covers the rounding of heights
  static constexpr float tallest_cluster = 4;  ///< keeps offsets under 16 spacings, where they are exact
  static constexpr float far_away = 100;

  lanes::Real3 places_of_slots(int first) const {
    const auto along = [&](int axis) {
      const std::uint32_t* x = particles_.coordinates[axis];
      return site::resolution * lanes::signed_value(lanes::load<lanes::Word>(x + first) - origin_[axis]);
    };
    return {along(0), along(1), along(2)};
  }

  void choose_cluster(int first, int start, int last) {
    const float* heights = particles_.heights;
    column_ = particles_.column_of(particles_[start].position);
    last = std::min(last, particles_.column(column_[0], column_[1]).last);
    while (heights[last - 1] - heights[start] > tallest_cluster) --last;
    cluster_ = {start, last};
    for (int axis = 0; axis < 3; ++axis) origin_[axis] = particles_.coordinates[axis][start];

    own_ = places_of_slots(first);
    low_ = high_ = {};
    for (int lane = start - first; lane < last - first; ++lane) {
      const std::array place = {own_.x[lane], own_.y[lane], own_.z[lane]};
      for (int axis = 0; axis < 3; ++axis) {
        low_[axis] = std::min(low_[axis], place[axis]);
        high_[axis] = std::max(high_[axis], place[axis]);
      }
    }
    const lanes::Int slot = first + lanes::numbers;
    const lanes::Int belongs = (slot >= start) & (slot < last);
    own_.z = belongs ? own_.z : lanes::all(-far_away);
  }

  /// From the cluster's box to the columns with this index along an axis.
  float gap_to_column(int axis, int index) const {
    const auto side = static_cast<float>(index * column_width - particles_[cluster_.first].position[axis]);
    return std::max({side - high_[axis], low_[axis] - side - column_width, 0.0F});
  }

  void search_columns() {
    const int rings = static_cast<int>(std::ceil((reach_ - 2 * slack) / column_width));
    const float height = particles_.heights[cluster_.first];
    count_ = 0;
    for (int i = column_[0] - rings; i <= column_[0] + rings; ++i) {
      const float gap_x = gap_to_column(0, i);
      for (int j = column_[1] - rings; j <= column_[1] + rings; ++j) {
        const float gap_y = gap_to_column(1, j);
        const float squared_rise = reach_ * reach_ - gap_x * gap_x - gap_y * gap_y;
        if (squared_rise <= 0.0F) continue;
        const float rise = std::sqrt(squared_rise);
        search(particles_.column(i, j), height + low_[2] - rise, height + high_[2] + rise);
      }
    }
    make_room(0);
    lanes::store(lanes::all(far_away), &z_[count_]);
  }

  /// The first slot of a column that is not below `bottom`, or its last. A bisection without branches.
  int first_above(IndexRange column, float bottom) const {
    const float* heights = particles_.heights;
    int first = column.first;
    for (int size = column.size(); size > 1; size -= size / 2) {
      first += static_cast<int>(heights[first + size / 2 - 1] < bottom) * (size / 2);
    }
    return first;
  }

  /// Keeps those of a column, between two heights, that are within reach of the cluster's box.
  void search(IndexRange column, float bottom, float top) {
    make_room(column.size());
    const float* heights = particles_.heights;
    int count = count_;
    for (int first = first_above(column, bottom); first < column.last && heights[first] <= top; first += lanes::width) {
      const lanes::Real3 place = places_of_slots(first);
      const auto beyond = [&](lanes::Real x, int axis) {
        return lanes::positive_part(greater(x - high_[axis], low_[axis] - x));
      };
      const lanes::Real3 gap = {beyond(place.x, 0), beyond(place.y, 1), beyond(place.z, 2)};
      const lanes::Int slot = first + lanes::numbers;
      const auto height = lanes::load<lanes::Real>(heights + first);  // sites repeat along a tall column
      const lanes::Selection near((gap.dot(gap) < reach_ * reach_) & (slot < column.last) & (height >= bottom) &
                                  (height <= top));
      lanes::store(near.packed(place.x), &x_[count]);
      lanes::store(near.packed(place.y), &y_[count]);
      lanes::store(near.packed(place.z), &z_[count]);
      lanes::store(near.packed(slot), &slots_[count]);
      count += near.count();
    }
    count_ = count;
  }

  void make_room(int more) {
    if (const std::size_t size = count_ + more + lanes::width; size > slots_.size()) grow(2 * size);
  }

  __attribute__((noinline)) void grow(std::size_t size) {
    for (std::vector<float>* places : {&x_, &y_, &z_}) places->resize(size);
    slots_.resize(size);
  }

  alignas(32) lanes::Real3 own_;
  ParticleView particles_;
  float reach_;
  IndexRange cluster_;
  Column column_ = {};
  std::array<std::uint32_t, 3> origin_ = {};
  std::array<float, 3> low_ = {};  ///< the corners of the cluster's box
  std::array<float, 3> high_ = {};

  int count_ = 0;
  std::vector<float> x_;
  std::vector<float> y_;
  std::vector<float> z_;
  std::vector<std::int32_t> slots_;
};

}  // namespace meniscus
