#include "delivery.hpp"

#include <set>
#include <utility>

namespace meniscus {
namespace {

/// For the owner of its row. All kinds travel together, so that a system takes one exchange.
struct Note {
  enum class Kind { entry, extra, right_side, request };

  Kind kind;
  Unknown row;
  Unknown column = no_unknown;
  double value = 0.0;
};

std::vector<SymmetricEntries> take_diagonal_blocks(BlockEntries& entries, const Numbering& numbering) {
  std::vector<SymmetricEntries> blocks;
  for (int i = 0; i < numbering.blocks(); ++i) {
    const auto first = entries.diagonal().begin() + (numbering.first(i) - numbering.first());
    blocks.push_back({{first, first + numbering.count(i)}, std::move(entries.between(i, i)), {}});
  }
  return blocks;
}

void post_both_ways(Note::Kind kind, const MatrixEntry& entry, const Numbering& numbering, Mail<Note>& outbox) {
  const int row_owner = numbering.owner(entry.row);
  const int column_owner = numbering.owner(entry.column);
  outbox[row_owner].push_back({kind, entry.row, entry.column, entry.value});
  if (column_owner != row_owner) outbox[column_owner].push_back({kind, entry.column, entry.row, entry.value});
}

/// Posts the foreign entries of the diagonal blocks. It returns the others, and asks for their unknowns.
std::vector<CouplingEntry> post_entries(const BlockEntries& entries, const Numbering& numbering, Mail<Note>& outbox) {
  std::vector<CouplingEntry> couplings;
  std::set<Unknown> wanted;
  for (const MatrixEntry& entry : entries.foreign()) {
    Numbering::Place row = numbering.place(entry.row);
    Numbering::Place column = numbering.place(entry.column);
    if (row.block == column.block) {
      post_both_ways(Note::Kind::entry, entry, numbering, outbox);
      continue;
    }
    if (row.block < column.block) std::swap(row, column);
    couplings.push_back({row, column, entry.value});
    for (const Unknown unknown : {entry.row, entry.column}) {
      if (!numbering.is_mine(unknown)) wanted.insert(unknown);
    }
  }
  for (const Unknown unknown : wanted) outbox[numbering.owner(unknown)].push_back({Note::Kind::request, unknown});
  return couplings;
}

}  // namespace

DeliveredBlocks deliver(const Numbering& numbering, BlockEntries entries, BlockEntries extra,
                        const std::vector<MatrixEntry>& foreign_right_side, std::span<double> right_side) {
  Mail<Note> outbox;
  DeliveredBlocks delivery{post_entries(entries, numbering, outbox), take_diagonal_blocks(entries, numbering),
                           take_diagonal_blocks(extra, numbering), std::vector<Mail<int>>(numbering.blocks()),
                           std::move(entries)};
  for (const MatrixEntry& entry : extra.foreign()) post_both_ways(Note::Kind::extra, entry, numbering, outbox);
  for (const auto& [row, column, value] : foreign_right_side) {
    outbox[numbering.owner(row)].push_back({Note::Kind::right_side, row, column, value});
  }

  std::vector<Stretches> stretches;
  for (int block = 0; block < numbering.blocks(); ++block) stretches.emplace_back(numbering, block);
  for (const auto& [sender, notes] : numbering.ranks().exchange(std::move(outbox))) {
    for (const auto& [kind, row, column, value] : notes) {
      const auto [block, index] = numbering.place(row);
      if (kind == Note::Kind::right_side) {
        right_side[row - numbering.first()] += value;
      } else if (kind == Note::Kind::request) {
        delivery.lent[block][sender].push_back(static_cast<int>(row - numbering.first(block)));
      } else {
        SymmetricEntries& sum = (kind == Note::Kind::entry ? delivery.diagonal : delivery.extra)[block];
        sum.add({index, numbering.place(column).index, value}, stretches[block]);
      }
    }
  }
  return delivery;
}

}  // namespace meniscus
