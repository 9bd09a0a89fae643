#include "block_matrix.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace meniscus {
namespace {

struct CouplingEntry {
  Numbering::Place row;
  Numbering::Place column;  ///< in an earlier block
  double value;
};

/// Takes the diagonal blocks' entries and delivers them. The foreign ones between blocks go to `couplings`. Collective.
std::vector<SymmetricEntries> take_diagonal_blocks(BlockEntries& entries, const Numbering& numbering,
                                                   std::vector<CouplingEntry>& couplings) {
  std::vector<SymmetricEntries> blocks;
  for (int i = 0; i < numbering.blocks(); ++i) {
    const auto first = entries.diagonal().begin() + (numbering.first(i) - numbering.first());
    blocks.push_back({{first, first + numbering.count(i)}, std::move(entries.between(i, i)), {}});
  }
  for (const MatrixEntry& entry : entries.foreign()) {
    Numbering::Place row = numbering.place(entry.row);
    Numbering::Place column = numbering.place(entry.column);
    if (row.block < column.block) std::swap(row, column);
    if (row.block == column.block) {
      blocks[row.block].foreign.push_back({row.index, column.index, entry.value});
    } else {
      couplings.push_back({row, column, entry.value});
    }
  }
  for (int i = 0; i < numbering.blocks(); ++i) blocks[i].deliver(Stretches(numbering, i));
  return blocks;
}

void negate(SymmetricEntries& entries) {
  for (double& value : entries.diagonal) value = -value;
  for (LocalEntry& entry : entries.lower) entry.value = -entry.value;
  for (MatrixEntry& entry : entries.foreign) entry.value = -entry.value;
}

}  // namespace

BlockMatrix::BlockMatrix(const Numbering& numbering, BlockEntries entries, BlockEntries extra,
                         std::vector<double> signs)
    : numbering_(numbering), signs_(std::move(signs)) {
  std::vector<CouplingEntry> foreign;
  std::vector<SymmetricEntries> own = take_diagonal_blocks(entries, numbering, foreign);
  extra_ = take_diagonal_blocks(extra, numbering, foreign);
  std::vector<std::vector<Unknown>> wanted(blocks());
  for (const CouplingEntry& entry : foreign) {
    for (const Numbering::Place& place : {entry.row, entry.column}) wanted[place.block].push_back(place.index);
  }
  for (int i = 0; i < blocks(); ++i) {
    own[i].list_columns(wanted[i]);
    extra_[i].list_columns(wanted[i]);
    if (signs_[i] < 0.0) negate(own[i]);
    diagonal_.emplace_back(std::move(own[i]),
                           std::make_shared<const Ghosts>(Stretches(numbering, i), std::move(wanted[i])));
  }
  for (const auto& [row, column, value] : foreign) {
    entries.between(row.block, column.block)
        .push_back({ghosts(row.block).place(row.index), ghosts(column.block).place(column.index), value});
  }
  for (int i = 0; i < blocks(); ++i) {
    for (int j = 0; j < i; ++j) {
      couplings_.emplace_back(std::exchange(entries.between(i, j), {}), ghosts(i).size(), ghosts(j).size());
    }
  }
}

BlockVector BlockMatrix::make_vector() const {
  BlockVector vector;
  for (int i = 0; i < blocks(); ++i) vector.emplace_back(ghosts(i).size(), 0.0);
  return vector;
}

void BlockMatrix::subtract_coupling(int i, int j, std::span<const double> x, std::span<double> y) const {
  if (j < i) {
    coupling(i, j).subtract_product(x, y);
  } else {
    coupling(j, i).subtract_transposed_product(x, y);
  }
}

void BlockMatrix::multiply(BlockVector& x, BlockVector& y) const {
  for (int i = 0; i < blocks(); ++i) {
    ghosts(i).fill(x[i]);
    diagonal_[i].multiply(x[i], y[i]);
    std::fill(y[i].begin() + ghosts(i).owned(), y[i].end(), 0.0);
    if (signs_[i] < 0.0) std::ranges::transform(y[i], y[i].begin(), std::negate());
    for (int j = 0; j < i; ++j) coupling(i, j).add_both_products(x[i], x[j], y[i], y[j]);
  }
  for (int i = 0; i < blocks(); ++i) ghosts(i).collect(y[i]);
}

OwnedMat BlockMatrix::to_petsc() const {
  const auto unknown = [&](int block, Unknown number) {
    const Stretches& stretches = ghosts(block).stretches();
    const int owner = stretches.owner(number);
    return numbering_.first(block, owner) + (number - stretches.first(owner));
  };
  std::vector<MatrixEntry> entries;
  for (int i = 0; i < blocks(); ++i) {
    for (const auto& [row, column, value] : diagonal_[i].entries()) {
      entries.push_back({unknown(i, row), unknown(i, column), signs_[i] * value});
    }
    for (int j = 0; j < i; ++j) {
      coupling(i, j).for_each([&](int row, int column, double value) {
        const Unknown one = unknown(i, ghosts(i).number(row));
        const Unknown other = unknown(j, ghosts(j).number(column));
        entries.insert(entries.end(), {{one, other, value}, {other, one, value}});
      });
    }
  }
  send_to_row_owners(entries, numbering_);
  return SparseRows::from_entries(entries, numbering_.first(), numbering_.count())
      .to_matrix(numbering_.ranks(), numbering_.count());
}

}  // namespace meniscus
