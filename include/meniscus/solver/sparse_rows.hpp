#pragma once

#include <petscmat.h>

#include <vector>

#include "meniscus/solver/numbering.hpp"
#include "meniscus/solver/owned.hpp"

namespace meniscus {

using OwnedMat = Owned<Mat, MatDestroy>;

struct MatrixEntry {
  Unknown row;
  Unknown column;
  double value;
};

/// Sends each entry to the rank that owns its row. They arrive in an order that timing does not affect. Collective.
void send_to_row_owners(std::vector<MatrixEntry>& entries, const Numbering& numbering);

/// A rank's rows of a sparse matrix, compressed, with global column numbers.
struct SparseRows {
  std::vector<PetscInt> starts = {0};
  std::vector<PetscInt> columns;
  std::vector<double> values;

  /// Sums entries that lie in the `count` rows from `first`.
  static SparseRows from_entries(const std::vector<MatrixEntry>& entries, Unknown first, int count);

  void append(Unknown column, double value) {
    columns.push_back(column);
    values.push_back(value);
  }
  /// Closes the row that is being appended to: sorts it by column and sums its repeats.
  void end_row();

  /// Collective.
  OwnedMat to_matrix(const Communicator& ranks, int local_columns) const;
};

}  // namespace meniscus
