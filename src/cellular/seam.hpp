#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "tile.hpp"
#include "vectorised.hpp"

namespace meniscus::cellular {

/// A sweep replaces the state where it lies, but the next panel needs the old state of this one's last columns. So
/// their new state waits here until that panel has passed.
class Seam {
 public:
  explicit Seam(const Tile& tile) : tile_(tile) {}

  /// Before the sweep brings a row up to date whose last vector starts at `column`.
  void remember(int column, int j) {
    for (const Field field : moving) std::copy_n(tile_(field, j) + column, lanes, old_[field].begin());
  }

  /// After it: puts the old state back.
  void hold_back(int column, int j) {
    Held& held = next_.emplace_back(column, j);
    for (const Field field : moving) {
      std::copy_n(tile_(field, j) + column, lanes, held.state[field].begin());
      std::ranges::copy(old_[field], tile_(field, j) + column);
    }
  }

  /// Puts in place what the previous panel held back, up to row j.
  void release(int j) {
    for (; released_ < previous_.size() && previous_[released_].j <= j; ++released_) {
      const Held& held = previous_[released_];
      for (const Field field : moving) std::ranges::copy(held.state[field], tile_(field, held.j) + held.column);
    }
  }

  void end_panel() {
    release(tile_.rows().end);
    previous_.swap(next_);
    next_.clear();
    released_ = 0;
  }

 private:
  static constexpr std::array moving = {depth, momentum_x, momentum_y};
  using State = std::array<Lanes, moving.size()>;

  struct Held {
    Held(int its_column, int row) : column(its_column), j(row) {}

    int column;
    int j;
    State state;
  };

  const Tile& tile_;
  State old_ = {};
  std::vector<Held> previous_;
  std::vector<Held> next_;
  std::size_t released_ = 0;
};

}  // namespace meniscus::cellular
