#include "ghosts.hpp"

#include <utility>

#include "meniscus/core/sorting.hpp"

namespace meniscus {
namespace {

/// Tidies the lists of `places`, and returns room for their values.
Mail<double> make_parcels(Mail<int>& places) {
  Mail<double> parcels;
  for (auto& [rank, list] : places) {
    sort_without_repeats(list);
    parcels[rank].resize(list.size());
  }
  return parcels;
}

/// Calls visit(place, its value in the parcel).
template <class Visit>
void for_each_value(const Mail<int>& places, Mail<double>& parcels, Visit visit) {
  for (auto& [rank, parcel] : parcels) {
    const std::vector<int>& list = places.at(rank);
    for (std::size_t i = 0; i < list.size(); ++i) visit(list[i], parcel[i]);
  }
}

Mail<int> both(Mail<int> one, const Mail<int>& other) {
  for (const auto& [rank, list] : other) one[rank].insert(one[rank].end(), list.begin(), list.end());
  return one;
}

}  // namespace

Stretches::Stretches(const Communicator& ranks, const std::vector<int>& counts) : ranks_(ranks) {
  for (const int count : counts) starts_.push_back(starts_.back() + count);
}

Stretches::Stretches(const Numbering& numbering, int block) : ranks_(numbering.ranks()) {
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    starts_.push_back(starts_.back() + (numbering.first(block + 1, rank) - numbering.first(block, rank)));
  }
}

Ghosts::Ghosts(Stretches stretches, std::vector<Unknown> wanted)
    : stretches_(std::move(stretches)), numbers_(std::move(wanted)) {
  std::erase_if(numbers_, [&](Unknown number) { return stretches_.is_mine(number); });
  sort_without_repeats(numbers_);
}

int Ghosts::place(Unknown number) const {
  if (stretches_.is_mine(number)) return static_cast<int>(number - stretches_.first());
  return owned() + static_cast<int>(std::lower_bound(numbers_.begin(), numbers_.end(), number) - numbers_.begin());
}

Route::Route(const Communicator& ranks, Mail<int> lent, Mail<int> borrowed)
    : ranks_(ranks),
      lent_(std::move(lent)),
      borrowed_(std::move(borrowed)),
      lent_values_(make_parcels(lent_)),
      borrowed_values_(make_parcels(borrowed_)) {}

Route Route::joined(const Route& other) const {
  return {ranks_, both(lent_, other.lent_), both(borrowed_, other.borrowed_)};
}

void Route::fill(std::span<double> values) const {
  for_each_value(lent_, lent_values_, [&](int place, double& sent) { sent = values[place]; });
  ranks_.trade(lent_values_, borrowed_values_);
  for_each_value(borrowed_, borrowed_values_, [&](int place, double arrived) { values[place] = arrived; });
}

void Route::collect(std::span<double> values) const {
  for_each_value(borrowed_, borrowed_values_, [&](int place, double& sent) { sent = values[place]; });
  ranks_.trade(borrowed_values_, lent_values_);
  for_each_value(lent_, lent_values_, [&](int place, double arrived) { values[place] += arrived; });
}

}  // namespace meniscus
