#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "meniscus/input/case.hpp"
#include "meniscus/io/frame.hpp"
#include "meniscus/parallel/communicator.hpp"
#include "rows.hpp"
#include "shares.hpp"

namespace meniscus::cellular {

/// The bed of a cell that no water can enter. Such cells surround the grid, as its walls.
inline constexpr double solid_bed = 1e30;

/// The cells on each side of a cell on which its next state depends.
inline constexpr int halo = 3;

/// Water up to this share of a cell's width deep is a film, and has no velocity.
inline constexpr double film_share = 1e-8;

/// The time of arrival where no water has come.
inline constexpr double never = 1e30;

/// In SI. The momenta are depth times velocity, and the bed counts from the datum.
enum Field {
  depth,
  momentum_x,
  momentum_y,
  bed,
  greatest_depth,
  greatest_squared_speed,
  arrival_time,
  soaked,  ///< the depth that the soil has taken
  manning,
  conductivity,
  suction,
  deficit,
  field_count
};

/// The fields that differ from cell to cell in a case.
std::vector<Field> varying_fields(const CellularSettings& settings);

inline Span columns_of(const CellRange& area) { return {area.begin[0], area.end[0]}; }
inline Span rows_of(const CellRange& area) { return {area.begin[1], area.end[1]}; }
inline Span columns_of(const Area& area, int j) { return {area.columns(j)[0], area.columns(j)[1]}; }
CellRange padded(const CellRange& area, int margin);
CellRange overlap(const CellRange& one, const CellRange& other);
inline bool is_empty(const CellRange& area) { return columns_of(area).empty() || rows_of(area).empty(); }

/// The part of the grid that a rank holds: its own rectangle, and a halo around it.
/// Row j and column i are those of the whole grid.
class Tile {
 public:
  /// Starts dry and flat, with even shares. Collective.
  Tile(const Case& setup, const Communicator& ranks);

  const Communicator& ranks() const { return ranks_; }
  const Panels& panels() const { return panels_; }
  CellRange grid() const { return {{0, 0}, {cells_[0], cells_[1]}}; }
  const std::vector<CellRange>& shares() const { return shares_; }
  const CellRange& own() const { return shares_[ranks_.rank()]; }
  Span columns() const { return columns_of(own()); }
  Span rows() const { return rows_of(own()); }
  /// With the halo, but within the grid.
  CellRange held() const { return overlap(padded(own(), halo), grid()); }
  bool owns(int i, int j) const { return columns().contains(i) && rows().contains(j); }
  GridBlock block() const { return {cells_, {own().begin[0], own().begin[1], 0}, {own().end[0], own().end[1], 1}}; }

  double spacing() const { return spacing_; }
  double film() const { return film_share * spacing_; }
  /// The z of the lowest ground. Heights count from it, so that high ground loses no digits.
  double datum() const { return datum_; }

  bool varies(Field field) const { return row_steps_[field] != 0; }
  /// Indexed by the grid's columns. A field that does not vary has one row for all.
  double* operator()(Field field, int j) const { return origins_[field] + j * row_steps_[field]; }
  /// Row j, or the last one if the tile ends before it.
  const double* upcoming(Field field, int j) const { return (*this)(field, std::min(j, rows().end + halo - 1)); }
  bool is_solid(int i, int j) const { return (*this)(bed, j)[i] == solid_bed; }
  /// The longest stretch of vectors in row j of the panel that starts at a column, with no solid cell in or beside it
  /// when `note_walls` last looked. It may reach a vector past the panel.
  Span clear_of_walls(int first_column, int j) const { return clear_[line_of(first_column, j)]; }
  void note_walls();
  double velocity(int axis, int i, int j) const {
    const double h = (*this)(depth, j)[i];
    return h > film() ? (*this)(axis == 0 ? momentum_x : momentum_y, j)[i] / h : 0.0;
  }

  /// Brings the halo's depths and momenta up to date. Collective.
  void exchange_halo();
  /// Moves cells between the ranks, until each holds its share and the halo of that. Collective.
  void share_out(std::vector<CellRange> shares);

 private:
  /// Cells on their way to or from a rank.
  struct Parcel {
    int rank;
    CellRange cells;
  };

  struct Plan {
    std::vector<Parcel> sends;
    std::vector<Parcel> receipts;
  };

  std::size_t line_of(int first_column, int j) const {
    const std::size_t panel = (first_column - columns().begin) / panels_.width();
    return panel * (rows().end - rows().begin + 2 * halo) + (j - rows().begin + halo);
  }
  Rows new_rows() const;
  /// Points the fields at the rows, and gives them their first values.
  void furnish();
  /// What fills every tile and its halo, if the cells now lie in `owners`.
  Plan plan_from(const std::vector<CellRange>& owners) const;
  void plan_halo();
  /// Sends the first `fields` fields from `source`, which holds `source_share`, into the tiles.
  void carry_out(const Plan& plan, int fields, const Rows& source, const CellRange& source_share);

  Communicator ranks_;
  Index3 cells_;
  double spacing_;
  double datum_;
  Panels panels_;
  std::vector<Field> varying_;
  std::array<double, field_count> first_values_ = {};
  std::vector<CellRange> shares_;
  Rows values_;
  Rows uniform_;
  std::array<double*, field_count> origins_ = {};
  std::array<std::ptrdiff_t, field_count> row_steps_ = {};
  std::vector<Span> clear_;
  Plan halo_plan_;
};

}  // namespace meniscus::cellular
