#pragma once

#include <array>
#include <string>
#include <vector>

#include "meniscus/input/case.hpp"
#include "meniscus/io/csv_table.hpp"
#include "meniscus/io/moment.hpp"
#include "meniscus/io/results_folder.hpp"
#include "meniscus/model/model.hpp"

namespace meniscus {

/// The CSV tables of a run. They serve one rank.
class Tables {
 public:
  /// What the files on the disk hold when a run resumes.
  enum class Past { none, same_probes, other_probes };

  /// The columns are those of `report`.
  Tables(const ResultsFolder& folder, const Case& setup, const Report& report);

  /// Removes the files that an earlier start of this case wrote, and sets aside those that are in the way.
  void discard() const;
  /// Drops the rows after `moment`. A file that does not lead there, or has other columns, is set aside, and a new one
  /// starts. Returns a warning for each that should have led there.
  std::vector<std::string> rejoin(const Moment& moment, const Report& report, Past past);
  void append(const Moment& moment, const Report& report);
  void sync();

 private:
  struct Table {
    CsvTable file;
    std::vector<CsvTable::Row> (*rows)(const Case&, const Moment&, const Report&);
    std::size_t rows_in_a_step;
  };

  const Case& setup_;
  std::array<Table, 3> tables_;  ///< the probes' last
};

}  // namespace meniscus
