#include "meniscus/particles/piece_numbers.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <set>

#include "meniscus/core/disjoint_sets.hpp"
#include "meniscus/core/sorting.hpp"

namespace meniscus {
namespace {

/// Two names of one piece. A part's name is that of one of its piles, and an anchor's is negative.
using Link = std::array<Id, 2>;

Id name_of_anchor(int anchor) { return -1 - Id{anchor}; }

/// Calls visit(one, other) with the index of each owned pile, and of each pile that it meets. They are sorted by slot.
template <class Visit>
void for_each_meeting(const std::vector<Pile>& piles, const Rectangle& mine, const Visit& visit) {
  const Rectangle area = mine.padded(1);
  std::vector<IndexRange> columns(column_count(area));
  const auto piles_at = [&](int i, int j) -> IndexRange& {
    return columns[(i - area.begin[0]) * area.width(1) + j - area.begin[1]];
  };
  for (int k = 0; k < std::ssize(piles); ++k) {
    IndexRange& column = piles_at(piles[k].column[0], piles[k].column[1]);
    column = {column.size() == 0 ? k : column.first, k + 1};
  }
  const auto meet = [&](IndexRange one, IndexRange other) {
    while (one.size() > 0 && other.size() > 0) {
      const Pile& a = piles[one.first];
      const Pile& b = piles[other.first];
      if (std::max(a.bottom - b.top, b.bottom - a.top) <= column_width) visit(one.first, other.first);
      ++(a.top < b.top ? one : other).first;
    }
  };
  for (int k = 0; k < std::ssize(piles);) {
    const auto [i, j] = piles[k].column;
    for (int n = 0; n < 9 && mine.contains(i, j); ++n) meet(piles_at(i, j), piles_at(i + n / 3 - 1, j + n % 3 - 1));
    k = piles_at(i, j).last;
  }
}

/// The pieces that all ranks' links make, and the anchors that have none.
class CommonPieces {
 public:
  CommonPieces(const std::vector<Link>& links, int anchors) {
    for (int anchor = 0; anchor < anchors; ++anchor) names_.push_back(name_of_anchor(anchor));
    for (const Link& link : links) names_.insert(names_.end(), link.begin(), link.end());
    sort_without_repeats(names_);
    DisjointSets sets(names_.size());
    for (const auto& [one, other] : links) sets.unite(place_of(one), place_of(other));
    for (int k = 0; k < std::ssize(names_); ++k)
      numbers_.push_back(sets.find(k) == k ? count_++ : numbers_[sets.find(k)]);
  }

  int count() const { return count_; }
  std::optional<int> number_of(Id name) const {
    return std::ranges::binary_search(names_, name) ? std::optional(numbers_[place_of(name)]) : std::nullopt;
  }

 private:
  int place_of(Id name) const { return static_cast<int>(std::ranges::lower_bound(names_, name) - names_.begin()); }

  std::vector<Id> names_;
  std::vector<int> numbers_;
  int count_ = 0;
};

}  // namespace

void PieceNumbers::find(std::vector<Pile>& piles, int anchors, std::span<const Tie> ties, const Territory& territory,
                        const ShareNames& share_names) {
  const Rectangle mine = territory.mine();
  const auto first_slot = [](const Pile& pile) { return pile.slots.first; };
  const auto is_mine = [&](const Pile& pile) { return mine.contains(pile.column[0], pile.column[1]); };
  std::ranges::sort(piles, {}, first_slot);
  const auto owned = static_cast<int>(std::ranges::partition_point(piles, is_mine) - piles.begin());

  DisjointSets parts(owned);
  std::vector<std::array<int, 2>> crossings;
  for_each_meeting(piles, mine, [&](int one, int other) {
    if (other >= owned) return crossings.push_back({one, other});
    parts.unite(one, other);
  });
  for (int k = 0; k < owned; ++k) piles[k].name = piles[parts.find(k)].name;
  if (territory.is_shared()) share_names(piles);

  std::set<Link> links;
  for (const Tie& tie : ties) {
    links.insert(
        {std::prev(std::ranges::upper_bound(piles, tie.slot, {}, first_slot))->name, name_of_anchor(tie.anchor)});
  }
  for (const auto& [one, ghost] : crossings) links.insert({piles[one].name, piles[ghost].name});
  const CommonPieces common(territory.gather_all(std::vector(links.begin(), links.end())), anchors);

  common_ = common.count();
  anchors_.clear();
  for (int anchor = 0; anchor < anchors; ++anchor) anchors_.push_back(*common.number_of(name_of_anchor(anchor)));
  sizes_.assign(common_, 0);
  piles.resize(owned);
  for (int k = 0; k < owned; ++k) {
    Pile& pile = piles[k];
    pile.piece = parts.find(k) < k ? piles[parts.find(k)].piece : common.number_of(pile.name).value_or(count());
    if (pile.piece == count()) sizes_.push_back(0);
    sizes_[pile.piece] += pile.slots.size();
  }
}

}  // namespace meniscus
