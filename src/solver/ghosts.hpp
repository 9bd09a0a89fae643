#pragma once

#include <algorithm>
#include <span>
#include <utility>
#include <vector>

#include "meniscus/solver/numbering.hpp"

namespace meniscus {

/// Numbers from 0, of which each rank in turn owns a stretch.
class Stretches {
 public:
  /// `counts` holds every rank's.
  Stretches(const Communicator& ranks, const std::vector<int>& counts);
  /// The unknowns of one block, by their `Numbering::Place::index`.
  Stretches(const Numbering& numbering, int block);

  const Communicator& ranks() const { return ranks_; }
  Unknown first(int rank) const { return starts_[rank]; }
  Unknown first() const { return first(ranks_.rank()); }
  int count() const { return static_cast<int>(starts_[ranks_.rank() + 1] - first()); }
  Unknown total() const { return starts_.back(); }
  bool is_mine(Unknown number) const { return first() <= number && number - first() < count(); }
  int owner(Unknown number) const {
    return static_cast<int>(std::upper_bound(starts_.begin(), starts_.end(), number) - starts_.begin()) - 1;
  }

 private:
  Communicator ranks_;
  std::vector<Unknown> starts_ = {0};
};

/// Lays out a rank's part of a vector: its own values, and then ghosts of other ranks'.
class Ghosts {
 public:
  /// `wanted` may hold repeats, and this rank's own numbers.
  Ghosts(Stretches stretches, std::vector<Unknown> wanted);

  const Stretches& stretches() const { return stretches_; }
  int owned() const { return stretches_.count(); }
  int size() const { return owned() + static_cast<int>(numbers_.size()); }
  int place(Unknown number) const;
  Unknown number(int place) const { return place < owned() ? stretches_.first() + place : numbers_[place - owned()]; }
  int owner(int place) const { return stretches_.owner(number(place)); }

 private:
  Stretches stretches_;
  std::vector<Unknown> numbers_;  ///< of the ghosts, rising
};

/// The way between some of a vector's ghosts and their owners' values. Only the ranks that it names take part in an
/// exchange.
class Route {
 public:
  /// `lent` has this rank's own places, by the rank that has ghosts of them, and `borrowed` the ghosts' places by their
  /// owner. They are taken in rising order, without repeats.
  Route(const Communicator& ranks, Mail<int> lent, Mail<int> borrowed);

  /// Both in one.
  Route joined(const Route& other) const;

  /// Copies the owners' values to their ghosts.
  void fill(std::span<double> values) const;
  /// Adds the ghosts' values to their owners'.
  void collect(std::span<double> values) const;

 private:
  Communicator ranks_;
  Mail<int> lent_;
  Mail<int> borrowed_;
  mutable Mail<double> lent_values_;
  mutable Mail<double> borrowed_values_;
};

}  // namespace meniscus
