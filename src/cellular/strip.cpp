#include "strip.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <utility>

#include "meniscus/map_files/map_file.hpp"

namespace meniscus::cellular {
namespace {

std::vector<int> even_starts(int rows, int ranks) {
  std::vector<int> starts(ranks + 1);
  for (int rank = 0; rank <= ranks; ++rank) starts[rank] = static_cast<int>(std::int64_t{rows} * rank / ranks);
  return starts;
}

}  // namespace

Strip::Strip(const Domain& domain, const Communicator& ranks)
    : ranks_(ranks),
      cells_(domain.cells),
      spacing_(domain.spacing),
      datum_(domain.heightmap ? domain.heightmap->lowest() : domain.origin.z()),
      width_((columns() / lanes + 1) * lanes),
      starts_(even_starts(rows(), ranks.size())),
      begin_(starts_[ranks.rank()]),
      end_(starts_[ranks.rank() + 1]),
      values_(field_count, end_ - begin_ + 2 * halo, width_) {
  build_walls();
  plan_halo();
}

void Strip::build_walls() {
  for (int j = begin_ - halo; j < end_ + halo; ++j) {
    double* ground = (*this)(bed, j);
    std::fill(ground - lanes, ground + width_ + lanes, solid_bed);
    if (j >= 0 && j < rows()) std::fill_n(ground, columns(), 0.0);
  }
}

// A strip may be thinner than the halo, which then reaches past the next rank.
Strip::Plan Strip::plan_from(const std::vector<int>& owners) const {
  const auto passage = [&](int from, int to, int partner, std::vector<Parcel>& parcels) {
    const int first = std::max(owners[from], starts_[to] - halo);
    const int last = std::min(owners[from + 1], starts_[to + 1] + halo);
    if (first < last && starts_[to] < starts_[to + 1]) parcels.push_back({partner, first, last});
  };
  Plan plan;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    passage(ranks_.rank(), rank, rank, plan.sends);
    passage(rank, ranks_.rank(), rank, plan.receipts);
  }
  return plan;
}

void Strip::plan_halo() {
  halo_plan_ = plan_from(starts_);
  const auto stays = [&](const Parcel& parcel) { return parcel.rank == ranks_.rank(); };
  std::erase_if(halo_plan_.sends, stays);
  std::erase_if(halo_plan_.receipts, stays);
}

void Strip::carry_out(const Plan& plan, int fields, const Rows& source, int source_begin) {
  constexpr int tag = 2;
  std::vector<MPI_Request> requests;
  const auto post = [&](const std::vector<Parcel>& parcels, const Rows& values, int begin, auto call) {
    for (const Parcel& parcel : parcels) {
      const std::span<double> row = values.leading(fields, parcel.first - begin + halo);
      MPI_Datatype type = MPI_DATATYPE_NULL;
      check(MPI_Type_vector(parcel.last - parcel.first, static_cast<int>(row.size()),
                            static_cast<int>(values.row_size()), MPI_DOUBLE, &type));
      check(MPI_Type_commit(&type));
      check(call(row.data(), 1, type, parcel.rank, tag, ranks_.handle(), &requests.emplace_back()));
      check(MPI_Type_free(&type));
    }
  };
  post(plan.receipts, values_, begin_, MPI_Irecv);
  post(plan.sends, source, source_begin, MPI_Isend);
  check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
}

void Strip::exchange_halo(Field last) { carry_out(halo_plan_, last + 1, values_, begin_); }

void Strip::share_out(const std::vector<int>& shares) {
  const std::vector<int> owners = starts_;
  std::partial_sum(shares.begin(), shares.end(), starts_.begin() + 1);
  begin_ = starts_[ranks_.rank()];
  end_ = starts_[ranks_.rank() + 1];
  const Rows old = std::exchange(values_, Rows(field_count, end_ - begin_ + 2 * halo, width_));
  build_walls();
  carry_out(plan_from(owners), field_count, old, owners[ranks_.rank()]);
  plan_halo();
}

double Strip::open_cells(const CellRange& area) const {
  std::int64_t count = 0;
  for (int j = std::max(area.begin[1], begin_); j < std::min(area.end[1], end_); ++j) {
    for (int i = area.begin[0]; i < area.end[0]; ++i) count += is_solid(i, j) ? 0 : 1;
  }
  return static_cast<double>(ranks_.sum(count));
}

}  // namespace meniscus::cellular
