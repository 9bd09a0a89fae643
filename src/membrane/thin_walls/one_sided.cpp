#include "membrane/thin_walls/one_sided.hpp"

#include <algorithm>
#include <utility>

namespace meniscus::membrane {
namespace {

std::pair<Index3, int> place(const OneSidedValue& value) { return {value.cell, value.layer}; }

}  // namespace

OneSidedValues::OneSidedValues(const Grid& grid, const std::vector<OneSidedValue>& given) {
  Mail<OneSidedValue> outbox;
  std::vector<int> receivers;
  for (const OneSidedValue& value : given) {
    const Column column = {value.cell[0], value.cell[1]};
    receivers.clear();
    grid.partition().find_owners(Rectangle{column, {column[0] + 1, column[1] + 1}}.padded(grid.widest_halo()),
                                 receivers);
    for (const int rank : receivers) outbox[rank].push_back(value);
  }
  for (const auto& [rank, values] : grid.ranks().exchange(std::move(outbox))) {
    values_.insert(values_.end(), values.begin(), values.end());
  }
  std::ranges::stable_sort(values_, {}, place);
}

std::vector<OneSidedValue> OneSidedValues::owned(const Grid& grid) const {
  std::vector<OneSidedValue> mine = values_;
  std::erase_if(mine, [&](const OneSidedValue& value) { return !grid.mine().contains(value.cell[0], value.cell[1]); });
  return mine;
}

std::optional<OneSidedValue> OneSidedValues::find(const Index3& cell, int layer, const Vec3& side) const {
  const std::pair here(cell, layer);
  std::optional<OneSidedValue> best;
  for (auto value = std::ranges::lower_bound(values_, here, {}, place); value != values_.end() && place(*value) == here;
       ++value) {
    if (!best || value->side.dot(side) > best->side.dot(side)) best = *value;
  }
  return best;
}

}  // namespace meniscus::membrane
