#include "tile.hpp"

#include <utility>

#include "meniscus/map_files/map_file.hpp"

namespace meniscus::cellular {
namespace {

int width_of(const CellRange& share) { return std::max(columns_of(share).aligned().end - share.begin[0], 0); }

}  // namespace

std::vector<Field> varying_fields(const CellularSettings& settings) {
  std::vector<Field> fields = {depth, momentum_x, momentum_y, bed, greatest_depth};
  if (settings.rules == CellularSettings::Rules::shallow_water)
    fields.insert(fields.end(), {greatest_squared_speed, arrival_time});
  if (settings.manning.map) fields.push_back(manning);
  if (!settings.soil) return fields;
  fields.push_back(soaked);
  if (settings.soil->conductivity.map) fields.push_back(conductivity);
  if (settings.soil->suction.map) fields.push_back(suction);
  if (settings.soil->deficit.map) fields.push_back(deficit);
  return fields;
}

CellRange padded(const CellRange& area, int margin) {
  if (is_empty(area)) return {};
  return {{area.begin[0] - margin, area.begin[1] - margin}, {area.end[0] + margin, area.end[1] + margin}};
}

CellRange overlap(const CellRange& one, const CellRange& other) {
  const Span columns = columns_of(one) & columns_of(other);
  const Span rows = rows_of(one) & rows_of(other);
  if (columns.empty() || rows.empty()) return {};
  return {{columns.begin, rows.begin}, {columns.end, rows.end}};
}

Tile::Tile(const Case& setup, const Communicator& ranks)
    : ranks_(ranks),
      cells_(setup.domain.cells),
      spacing_(setup.domain.spacing),
      datum_(setup.domain.heightmap ? setup.domain.heightmap->lowest() : setup.domain.origin.z()),
      panels_(cells_[0]),
      varying_(varying_fields(setup.cellular)),
      shares_(even_shares(panels_, cells_[1], ranks)),
      values_(new_rows()),
      uniform_(field_count, 1, 0) {
  first_values_[arrival_time] = never;
  first_values_[manning] = setup.cellular.manning.value;
  if (const std::optional<Soil>& soil = setup.cellular.soil) {
    first_values_[conductivity] = soil->conductivity.value;
    first_values_[suction] = soil->suction.value;
    first_values_[deficit] = soil->deficit.value;
  }
  furnish();
  plan_halo();
}

Rows Tile::new_rows() const {
  return {static_cast<int>(varying_.size()), rows().end - rows().begin + 2 * halo, width_of(own())};
}

void Tile::furnish() {
  const Span stored = {columns().begin - Rows::padding, columns().begin + width_of(own()) + Rows::padding};
  uniform_ = Rows(field_count, 1, width_of(own()));
  for (int field = 0; field < field_count; ++field) {
    const int slot = static_cast<int>(std::ranges::find(varying_, field) - varying_.begin());
    const bool is_varying = slot < std::ssize(varying_);
    row_steps_[field] = is_varying ? values_.row_size() : 0;
    origins_[field] = (is_varying ? values_.at(slot, halo - rows().begin) : uniform_.at(field, 0)) - columns().begin;
    if (first_values_[field] == 0.0) continue;
    for (int j = rows().begin - halo; j < (is_varying ? rows().end + halo : rows().begin - halo + 1); ++j) {
      double* row = (*this)(static_cast<Field>(field), j);
      std::fill(row + stored.begin, row + stored.end, first_values_[field]);
    }
  }
  const CellRange open = held();
  for (int j = rows().begin - halo; j < rows().end + halo; ++j) {
    double* ground = (*this)(bed, j);
    std::fill(ground + stored.begin, ground + stored.end, solid_bed);
    if (rows_of(open).contains(j)) std::fill(ground + open.begin[0], ground + open.end[0], 0.0);
  }
}

void Tile::note_walls() {
  clear_.clear();
  for (int first = columns().begin; first < columns().end; first += panels_.width()) {
    const Span vectors = Span{first, std::min(first + panels_.width(), columns().end)}.aligned().padded(lanes);
    for (int j = rows().begin - halo; j < rows().end + halo; ++j) {
      const double* ground = (*this)(bed, j);
      Span longest;
      for (int begin = vectors.begin, i = begin; i < vectors.end; i += lanes) {
        const double* last = ground + i + lanes + 1;
        if (std::find(ground + i - 1, last, solid_bed) != last) begin = i + lanes;
        if (i + lanes - begin > longest.end - longest.begin) longest = {begin, i + lanes};
      }
      clear_.push_back(longest);
    }
  }
}

// A tile may be thinner than the halo, which then reaches past the next rank.
Tile::Plan Tile::plan_from(const std::vector<CellRange>& owners) const {
  const auto passage = [&](int from, int to, int partner, std::vector<Parcel>& parcels) {
    const CellRange cells = overlap(owners[from], padded(shares_[to], halo));
    if (!is_empty(cells)) parcels.push_back({partner, cells});
  };
  Plan plan;
  for (int rank = 0; rank < ranks_.size(); ++rank) {
    passage(ranks_.rank(), rank, rank, plan.sends);
    passage(rank, ranks_.rank(), rank, plan.receipts);
  }
  return plan;
}

void Tile::plan_halo() {
  halo_plan_ = plan_from(shares_);
  const auto stays = [&](const Parcel& parcel) { return parcel.rank == ranks_.rank(); };
  std::erase_if(halo_plan_.sends, stays);
  std::erase_if(halo_plan_.receipts, stays);
}

void Tile::carry_out(const Plan& plan, int fields, const Rows& source, const CellRange& source_share) {
  constexpr int tag = 2;
  std::vector<MPI_Request> requests;
  const auto post = [&](const std::vector<Parcel>& parcels, const Rows& values, const CellRange& share, auto call) {
    for (const auto& [rank, cells] : parcels) {
      double* first = values.at(0, cells.begin[1] - share.begin[1] + halo) + (cells.begin[0] - share.begin[0]);
      MPI_Datatype row = MPI_DATATYPE_NULL;
      MPI_Datatype rows = MPI_DATATYPE_NULL;
      check(
          MPI_Type_vector(fields, cells.end[0] - cells.begin[0], static_cast<int>(values.stride()), MPI_DOUBLE, &row));
      check(MPI_Type_create_hvector(cells.end[1] - cells.begin[1], 1, values.row_size() * MPI_Aint{sizeof(double)}, row,
                                    &rows));
      check(MPI_Type_commit(&rows));
      check(call(first, 1, rows, rank, tag, ranks_.handle(), &requests.emplace_back()));
      check(MPI_Type_free(&rows));
      check(MPI_Type_free(&row));
    }
  };
  post(plan.receipts, values_, own(), MPI_Irecv);
  post(plan.sends, source, source_share, MPI_Isend);
  check(MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE));
}

void Tile::exchange_halo() { carry_out(halo_plan_, momentum_y + 1, values_, own()); }

void Tile::share_out(std::vector<CellRange> shares) {
  const std::vector<CellRange> owners = std::exchange(shares_, std::move(shares));
  const Rows old = std::exchange(values_, new_rows());
  furnish();
  carry_out(plan_from(owners), static_cast<int>(varying_.size()), old, owners[ranks_.rank()]);
  note_walls();
  plan_halo();
}

}  // namespace meniscus::cellular
