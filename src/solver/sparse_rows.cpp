#include "meniscus/solver/sparse_rows.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace meniscus {

void send_to_row_owners(std::vector<MatrixEntry>& entries, const Numbering& numbering) {
  if (numbering.ranks().size() == 1) return;
  Mail<MatrixEntry> outbox;
  std::erase_if(entries, [&](const MatrixEntry& entry) {
    if (numbering.is_mine(entry.row)) return false;
    outbox[numbering.owner(entry.row)].push_back(entry);
    return true;
  });
  for (const auto& [rank, arrived] : numbering.ranks().exchange(std::move(outbox))) {
    entries.insert(entries.end(), arrived.begin(), arrived.end());
  }
}

SparseRows SparseRows::from_entries(const std::vector<MatrixEntry>& entries, Unknown first, int count) {
  std::vector<std::size_t> next(count + 1, 0);
  for (const MatrixEntry& entry : entries) ++next[entry.row - first + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  std::vector<unsigned> by_row(entries.size());
  for (unsigned e = 0; e < entries.size(); ++e) by_row[next[entries[e].row - first]++] = e;

  SparseRows rows;
  rows.columns.reserve(entries.size());
  rows.values.reserve(entries.size());
  std::size_t e = 0;
  for (int row = 0; row < count; ++row) {
    for (; e < next[row]; ++e) rows.append(entries[by_row[e]].column, entries[by_row[e]].value);
    rows.end_row();
  }
  return rows;
}

void SparseRows::end_row() {
  const PetscInt begin = starts.back();
  const auto end = static_cast<PetscInt>(columns.size());
  constexpr PetscInt short_row = 400;
  if (end - begin > short_row) {  // sorted first, it takes the insertion below no time
    check(PetscSortIntWithScalarArray(end - begin, &columns[begin], &values[begin]));
  }
  PetscInt kept = begin;
  for (PetscInt e = begin; e < end; ++e) {
    const PetscInt column = columns[e];
    const double value = values[e];
    PetscInt slot = kept;
    while (slot > begin && columns[slot - 1] > column) --slot;
    if (slot > begin && columns[slot - 1] == column) {
      values[slot - 1] += value;
      continue;
    }
    for (PetscInt later = kept++; later > slot; --later) {
      columns[later] = columns[later - 1];
      values[later] = values[later - 1];
    }
    columns[slot] = column;
    values[slot] = value;
  }
  columns.resize(kept);
  values.resize(kept);
  starts.push_back(kept);
}

OwnedMat SparseRows::to_matrix(const Communicator& ranks, int local_columns) const {
  OwnedMat matrix;
  check(MatCreate(ranks.handle(), matrix.address()));
  check(MatSetSizes(matrix, static_cast<PetscInt>(starts.size()) - 1, local_columns, PETSC_DETERMINE, PETSC_DETERMINE));
  check(MatSetType(matrix, MATAIJ));
  check(MatSeqAIJSetPreallocationCSR(matrix, starts.data(), columns.data(), values.data()));
  check(MatMPIAIJSetPreallocationCSR(matrix, starts.data(), columns.data(), values.data()));
  return matrix;
}

}  // namespace meniscus
