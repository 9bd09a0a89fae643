#include "meniscus/particles/halo.hpp"

namespace meniscus {

void Halo::share(std::byte* entries, std::size_t size, const Communicator& ranks) const {
  if (neighbours.empty()) return;
  constexpr int tag = 2;
  std::vector<MPI_Request> requests;
  for (const Neighbour& neighbour : neighbours) {
    const IndexRange& ghosts = neighbour.received;
    if (ghosts.size() == 0) continue;
    check(MPI_Irecv(entries + ghosts.first * size, static_cast<int>(ghosts.size() * size), MPI_BYTE, neighbour.rank,
                    tag, ranks.handle(), &requests.emplace_back()));
  }
  std::vector<std::vector<std::byte>> parcels;
  for (const Neighbour& neighbour : neighbours) {
    std::vector<std::byte>& parcel = parcels.emplace_back();
    for (const IndexRange& range : neighbour.sent) {
      parcel.insert(parcel.end(), entries + range.first * size, entries + range.last * size);
    }
    if (parcel.empty()) continue;
    check(MPI_Isend(parcel.data(), static_cast<int>(parcel.size()), MPI_BYTE, neighbour.rank, tag, ranks.handle(),
                    &requests.emplace_back()));
  }
  check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
}

}  // namespace meniscus
