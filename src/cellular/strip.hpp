#pragma once

#include <algorithm>
#include <vector>

#include "meniscus/input/case.hpp"
#include "meniscus/io/frame.hpp"
#include "meniscus/parallel/communicator.hpp"
#include "rows.hpp"

namespace meniscus::cellular {

/// The bed of a cell that no water can enter. Such cells surround the grid, as its walls.
inline constexpr double solid_bed = 1e30;

/// The rows on each side of a row on which its next state depends.
inline constexpr int halo = 3;

/// Water up to this share of a cell's width deep is a film, and has no velocity.
inline constexpr double film_share = 1e-8;

/// In m, but for the momenta, which are depth times velocity. The bed counts from the datum.
enum Field { depth, momentum_x, momentum_y, bed, greatest_depth, field_count };

/// The part of the grid that a rank holds: its share of whole rows, and a halo on each side.
/// Row j and column i are those of the whole grid.
class Strip {
 public:
  /// Starts dry and flat, with even shares.
  Strip(const Domain& domain, const Communicator& ranks);

  const Communicator& ranks() const { return ranks_; }
  int columns() const { return cells_[0]; }
  int rows() const { return cells_[1]; }
  /// The columns, and enough of the east wall to fill the last vector.
  int width() const { return width_; }
  int begin() const { return begin_; }
  int end() const { return end_; }
  bool owns(int j) const { return j >= begin_ && j < end_; }
  GridBlock block() const { return {cells_, {0, begin_, 0}, {columns(), end_, 1}}; }

  double spacing() const { return spacing_; }
  double film() const { return film_share * spacing_; }
  /// The z of the lowest ground. Heights count from it, so that high ground loses no digits.
  double datum() const { return datum_; }

  double* operator()(Field field, int j) const { return values_.at(field, j - begin_ + halo); }
  /// Row j, or the last one if the strip ends before it.
  const double* upcoming(Field field, int j) const { return (*this)(field, std::min(j, end_ + halo - 1)); }
  bool is_solid(int i, int j) const { return (*this)(bed, j)[i] == solid_bed; }
  /// How many cells of an area are not solid, over all ranks. Collective.
  double open_cells(const CellRange& area) const;

  /// Brings the halo's copies of the fields up to `last` up to date. Collective.
  void exchange_halo(Field last);
  /// Moves rows between the ranks, until each holds the number that `shares` gives it, and their halo. Collective.
  void share_out(const std::vector<int>& shares);

 private:
  /// The rows [first, last), on their way to or from a rank.
  struct Parcel {
    int rank;
    int first;
    int last;
  };

  struct Plan {
    std::vector<Parcel> sends;
    std::vector<Parcel> receipts;
  };

  void build_walls();
  /// What fills every strip and its halo, if the ranks' rows now start at `owners`.
  Plan plan_from(const std::vector<int>& owners) const;
  void plan_halo();
  /// Sends the first `fields` fields from `source`, whose own rows start at `source_begin`, into the strips.
  void carry_out(const Plan& plan, int fields, const Rows& source, int source_begin);

  Communicator ranks_;
  Index3 cells_;
  double spacing_;
  double datum_;
  int width_;
  std::vector<int> starts_;  ///< each rank's first row, and then the end
  int begin_;
  int end_;
  Rows values_;
  Plan halo_plan_;
};

}  // namespace meniscus::cellular
