#pragma once

#include <array>
#include <vector>

#include "meniscus/app/simulation.hpp"
#include "meniscus/io/csv_table.hpp"
#include "meniscus/io/results_folder.hpp"

namespace meniscus {

/// The CSV tables of a simulation that has started. They serve one rank.
class Tables {
 public:
  Tables(const ResultsFolder& folder, const Simulation& simulation);

  /// Whether the files on the disk lead through the simulation's present time.
  bool hold_the_present() const;
  /// Drops the rows after the present, and starts the tables that then have none.
  void rejoin();
  /// Adds the rows of the present.
  void append();
  void sync();

 private:
  struct Table {
    CsvTable file;
    std::vector<CsvTable::Row> (*rows)(const Simulation&);
  };

  const Simulation& simulation_;
  std::array<Table, 3> tables_;
};

}  // namespace meniscus
