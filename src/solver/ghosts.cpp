#include "ghosts.hpp"

#include <utility>

namespace meniscus {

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
  std::sort(numbers_.begin(), numbers_.end());
  numbers_.erase(std::unique(numbers_.begin(), numbers_.end()), numbers_.end());
  if (stretches_.total() == 0) return;
  Mail<Unknown> requests;
  for (const Unknown number : numbers_) requests[stretches_.owner(number)].push_back(number);
  for (const auto& [rank, numbers] : requests) ghost_values_[rank].resize(numbers.size());
  for (const auto& [rank, numbers] : stretches_.ranks().exchange(std::move(requests))) {
    std::vector<int>& places = lent_[rank];
    for (const Unknown number : numbers) places.push_back(place(number));
    lent_values_[rank].resize(numbers.size());
  }
}

int Ghosts::place(Unknown number) const {
  if (stretches_.is_mine(number)) return static_cast<int>(number - stretches_.first());
  return owned() + static_cast<int>(std::lower_bound(numbers_.begin(), numbers_.end(), number) - numbers_.begin());
}

void Ghosts::fill(std::span<double> values) const {
  for (auto& [rank, parcel] : lent_values_) {
    std::ranges::transform(lent_.at(rank), parcel.begin(), [&](int place) { return values[place]; });
  }
  stretches_.ranks().trade(lent_values_, ghost_values_);
  auto next = values.begin() + owned();
  for (const auto& [rank, parcel] : ghost_values_) next = std::copy(parcel.begin(), parcel.end(), next);
}

void Ghosts::collect(std::span<double> values) const {
  auto next = values.begin() + owned();
  for (auto& [rank, parcel] : ghost_values_) {
    std::copy_n(next, parcel.size(), parcel.begin());
    next += std::ssize(parcel);
  }
  stretches_.ranks().trade(ghost_values_, lent_values_);
  for (const auto& [rank, parcel] : lent_values_) {
    const std::vector<int>& places = lent_.at(rank);
    for (std::size_t i = 0; i < places.size(); ++i) values[places[i]] += parcel[i];
  }
}

}  // namespace meniscus
