#include "block_matrix.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace meniscus {
namespace {

void negate(SymmetricEntries& entries) {
  for (double& value : entries.diagonal) value = -value;
  for (LocalEntry& entry : entries.lower) entry.value = -entry.value;
  for (MatrixEntry& entry : entries.foreign) entry.value = -entry.value;
}

}  // namespace

BlockMatrix::BlockMatrix(const Numbering& numbering, DeliveredBlocks delivered, std::vector<double> signs)
    : numbering_(numbering), signs_(std::move(signs)), extra_(std::move(delivered.extra)) {
  std::vector<std::vector<Unknown>> coupled(blocks());
  for (const CouplingEntry& entry : delivered.couplings) {
    for (const Numbering::Place& place : {entry.row, entry.column}) coupled[place.block].push_back(place.index);
  }
  for (int i = 0; i < blocks(); ++i) {
    SymmetricEntries& own = delivered.diagonal[i];
    std::vector<Unknown> wanted = coupled[i];
    own.list_columns(wanted);
    extra_[i].list_columns(wanted);
    if (signs_[i] < 0.0) negate(own);
    diagonal_.emplace_back(std::move(own), std::make_shared<const Ghosts>(Stretches(numbering, i), std::move(wanted)));
    Mail<int> borrowed;
    for (const Unknown number : coupled[i]) {
      const int place = ghosts(i).place(number);
      if (place >= ghosts(i).owned()) borrowed[ghosts(i).owner(place)].push_back(place);
    }
    coupling_routes_.emplace_back(numbering.ranks(), std::move(delivered.lent[i]), std::move(borrowed));
    routes_.push_back(coupling_routes_[i].joined(diagonal_[i].route()));
  }
  for (const auto& [row, column, value] : delivered.couplings) {
    delivered.rest.between(row.block, column.block)
        .push_back({ghosts(row.block).place(row.index), ghosts(column.block).place(column.index), value});
  }
  for (int i = 0; i < blocks(); ++i) {
    for (int j = 0; j < i; ++j) {
      couplings_.emplace_back(std::exchange(delivered.rest.between(i, j), {}), ghosts(i).size(), ghosts(j).size());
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

void BlockMatrix::multiply(const BlockVector& x, BlockVector& y) const {
  for (int i = 0; i < blocks(); ++i) {
    diagonal_[i].multiply(x[i], y[i]);
    std::fill(y[i].begin() + ghosts(i).owned(), y[i].end(), 0.0);
    if (signs_[i] < 0.0) std::ranges::transform(y[i], y[i].begin(), std::negate());
    for (int j = 0; j < i; ++j) coupling(i, j).add_both_products(x[i], x[j], y[i], y[j]);
  }
  for (int i = 0; i < blocks(); ++i) coupling_routes_[i].collect(y[i]);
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
