#include "meniscus/particles/shared_territory.hpp"

#include <algorithm>
#include <utility>

namespace meniscus {

Lattice SharedTerritory::columns_of(const Index3& cells) {
  const Column columns = Territory(cells).whole().end;
  return {Vec3::Zero(), column_width, {columns[0], columns[1], 1}};
}

SharedTerritory::SharedTerritory(const Communicator& ranks, const Index3& cells)
    : Territory(cells), partition_(ranks, columns_of(cells)) {}

void SharedTerritory::sum(std::span<std::int64_t> values) const {
  if (!is_shared() || values.empty()) return;
  check(MPI_Allreduce(MPI_IN_PLACE, values.data(), static_cast<int>(values.size()), MPI_INT64_T, MPI_SUM,
                      ranks().handle()));
}

// Whole columns may allow no even split. The fullest rank is then measured against the best that they have allowed.
std::vector<Particle> SharedTerritory::migrate(const Residents& residents) {
  constexpr double tolerated_imbalance = 1.05;
  if (!is_shared()) return {};
  const double fullest = ranks().max(residents.count);
  least_fullest_ = std::min(least_fullest_, fullest);
  const double share = static_cast<double>(residents.count_over_ranks) / ranks().size();
  const bool is_uneven = fullest > tolerated_imbalance * std::max(share, least_fullest_);
  if (is_uneven || !is_drawn_) repartition(residents.all());

  int count = residents.count;
  Mail<Particle> outbox;
  for (const Particle& leaver : residents.take_leavers()) {
    outbox[partition_.owner(column_of(leaver.position, whole().end))].push_back(leaver);
    --count;
  }
  std::vector<Particle> arrivals;
  for (const auto& [rank, parcel] : ranks().exchange(std::move(outbox))) {
    arrivals.insert(arrivals.end(), parcel.begin(), parcel.end());
  }
  if (is_uneven) least_fullest_ = ranks().max(count + static_cast<int>(arrivals.size()));
  return arrivals;
}

void SharedTerritory::repartition(std::span<const Particle> particles) {
  std::vector<Load> loads;
  for (const Particle& particle : particles) {
    const Column column = column_of(particle.position, whole().end);
    if (loads.empty() || loads.back().column != column) loads.push_back({column, 0});
    loads.back().weight += particle_cost;
  }
  partition_ = Partition(ranks(), partition_.lattice(), std::move(loads));
  is_drawn_ = true;
}

Halo SharedTerritory::borders(int depth, const std::function<IndexRange(Column)>& slots_of) const {
  std::vector<int> owners;
  partition_.find_owners(mine().padded(depth) & whole(), owners);
  std::erase(owners, ranks().rank());
  Halo halo;
  for (const int rank : owners) {
    std::vector<IndexRange>& sent = halo.emplace_back(Border{rank, {}}).sent;
    const Rectangle wanted = partition_.rectangle(rank).padded(depth) & mine();
    for (int k = 0; k < column_count(wanted); ++k) {
      const IndexRange column = slots_of(column_numbered(k, wanted));
      if (column.size() == 0) continue;
      if (sent.empty() || sent.back().last != column.first) sent.push_back(column);
      sent.back().last = column.last;
    }
  }
  return halo;
}

// Ghosts travel as whole columns, so they arrive sorted.
std::vector<Particle> SharedTerritory::trade_ghosts(Halo& halo, const Particle* particles, int first) const {
  Mail<Particle> outbox;
  for (const Border& border : halo) {
    std::vector<Particle>& parcel = outbox[border.rank];
    for (const IndexRange& range : border.sent)
      parcel.insert(parcel.end(), particles + range.first, particles + range.last);
  }
  Mail<Particle> inbox = ranks().exchange(std::move(outbox));
  std::vector<Particle> ghosts;
  for (Border& border : halo) {
    const std::vector<Particle>& parcel = inbox[border.rank];
    border.received.first = first + static_cast<int>(ghosts.size());
    ghosts.insert(ghosts.end(), parcel.begin(), parcel.end());
    border.received.last = first + static_cast<int>(ghosts.size());
  }
  return ghosts;
}

void SharedTerritory::share(const Halo& halo, void* entries, std::size_t size) const {
  if (halo.empty()) return;
  auto* bytes = static_cast<std::byte*>(entries);
  constexpr int tag = 2;
  std::vector<MPI_Request> requests;
  for (const Border& border : halo) {
    const IndexRange& ghosts = border.received;
    if (ghosts.size() == 0) continue;
    check(MPI_Irecv(bytes + ghosts.first * size, static_cast<int>(ghosts.size() * size), MPI_BYTE, border.rank, tag,
                    ranks().handle(), &requests.emplace_back()));
  }
  std::vector<std::vector<std::byte>> parcels;
  for (const Border& border : halo) {
    std::vector<std::byte>& parcel = parcels.emplace_back();
    for (const IndexRange& range : border.sent) {
      parcel.insert(parcel.end(), bytes + range.first * size, bytes + range.last * size);
    }
    if (parcel.empty()) continue;
    check(MPI_Isend(parcel.data(), static_cast<int>(parcel.size()), MPI_BYTE, border.rank, tag, ranks().handle(),
                    &requests.emplace_back()));
  }
  check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
}

}  // namespace meniscus
