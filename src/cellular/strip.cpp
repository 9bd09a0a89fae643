#include "strip.hpp"

#include <algorithm>
#include <cstdint>

#include "meniscus/geometry/map_file.hpp"

namespace meniscus::cellular {

Strip::Strip(const Domain& domain, const Communicator& ranks)
    : ranks_(ranks),
      cells_(domain.cells),
      spacing_(domain.spacing),
      datum_(domain.heightmap ? domain.heightmap->lowest() : domain.origin.z()),
      width_((columns() / lanes + 1) * lanes),
      begin_(first_row_of(ranks.rank())),
      end_(first_row_of(ranks.rank() + 1)),
      values_(field_count, end_ - begin_ + 2 * halo, width_) {
  for (int j = begin_ - halo; j < end_ + halo; ++j) {
    double* ground = (*this)(bed, j);
    std::fill(ground - lanes, ground + width_ + lanes, solid_bed);
    if (j >= 0 && j < rows()) std::fill_n(ground, columns(), 0.0);
  }
  // A strip may be thinner than the halo, which then reaches past the next rank.
  for (int rank = 0; rank < ranks.size(); ++rank) {
    const int first = first_row_of(rank);
    const int last = first_row_of(rank + 1);
    if (rank == ranks.rank() || first == last || begin_ == end_) continue;
    for (int j = std::max(begin_, first - halo); j < std::min(end_, last + halo); ++j) sends_.push_back({rank, j});
    for (int j = std::max(first, begin_ - halo); j < std::min(last, end_ + halo); ++j) receipts_.push_back({rank, j});
  }
}

int Strip::first_row_of(int rank) const { return static_cast<int>(std::int64_t{rows()} * rank / ranks_.size()); }

double Strip::open_cells(const CellRange& area) const {
  std::int64_t count = 0;
  for (int j = std::max(area.begin[1], begin_); j < std::min(area.end[1], end_); ++j) {
    for (int i = area.begin[0]; i < area.end[0]; ++i) count += is_solid(i, j) ? 0 : 1;
  }
  return static_cast<double>(ranks_.sum(count));
}

void Strip::exchange_halo(Field last) {
  constexpr int tag = 2;
  std::vector<MPI_Request> requests;
  const auto post = [&](const auto& messages, auto call) {
    for (const auto [rank, j] : messages) {
      const std::span<double> row = values_.leading(last + 1, j - begin_ + halo);
      check(call(row.data(), static_cast<int>(row.size()), MPI_DOUBLE, rank, tag, ranks_.handle(),
                 &requests.emplace_back()));
    }
  };
  post(receipts_, MPI_Irecv);
  post(sends_, MPI_Isend);
  check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
}

}  // namespace meniscus::cellular
