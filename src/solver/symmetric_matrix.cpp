#include "symmetric_matrix.hpp"

#include <utility>

namespace meniscus {

void SymmetricEntries::deliver(const Stretches& stretches) {
  if (stretches.total() == 0) return;
  Mail<MatrixEntry> outbox;
  for (const MatrixEntry& entry : std::exchange(foreign, {})) {
    const int row_owner = stretches.owner(entry.row);
    const int column_owner = stretches.owner(entry.column);
    outbox[row_owner].push_back(entry);
    if (column_owner != row_owner) outbox[column_owner].push_back({entry.column, entry.row, entry.value});
  }
  const auto place = [&](Unknown number) { return static_cast<int>(number - stretches.first()); };
  for (const auto& [rank, arrived] : stretches.ranks().exchange(std::move(outbox))) {
    for (const auto& [row, column, value] : arrived) {
      if (row == column) {
        diagonal[place(row)] += value;
      } else if (stretches.is_mine(column)) {
        lower.push_back({place(std::max(row, column)), place(std::min(row, column)), value});
      } else {
        foreign.push_back({row, column, value});
      }
    }
  }
}

void SymmetricEntries::list_columns(std::vector<Unknown>& numbers) const {
  for (const MatrixEntry& entry : foreign) numbers.push_back(entry.column);
}

SymmetricMatrix::SymmetricMatrix(SymmetricEntries entries, std::shared_ptr<const Ghosts> ghosts)
    : ghosts_(std::move(ghosts)), diagonal_(std::move(entries.diagonal)) {
  Rest rest{LocalMatrix(entries.lower, rows(), rows()), {}};
  rest.lower.starts.resize(rows() + 1, 0);
  for (const auto& [row, column, value] : entries.foreign) {
    rest.border.push_back({ghosts_->place(row), ghosts_->place(column), value});
  }
  LocalMatrix(std::exchange(rest.border, {}), rows(), ghosts_->size()).for_each([&](int row, int column, double value) {
    rest.border.push_back({row, column, value});
  });
  rest_ = std::make_shared<const Rest>(std::move(rest));
}

SymmetricMatrix SymmetricMatrix::plus(SymmetricEntries more) const {
  for (int row = 0; row < rows(); ++row) more.diagonal[row] += diagonal_[row];
  if (more.lower.empty() && more.foreign.empty()) {
    SymmetricMatrix sum = *this;
    sum.diagonal_ = std::move(more.diagonal);
    return sum;
  }
  lower().for_each([&](int row, int column, double value) { more.lower.push_back({row, column, value}); });
  for (const auto& [row, column, value] : border()) {
    more.foreign.push_back({ghosts_->number(row), ghosts_->number(column), value});
  }
  return {std::move(more), ghosts_};
}

void SymmetricMatrix::scale_diagonal(double factor) {
  for (double& value : diagonal_) value *= factor;
}

void SymmetricMatrix::multiply(std::span<const double> x, std::span<double> y) const {
  for (int row = 0; row < rows(); ++row) y[row] = diagonal_[row] * x[row];
  lower().add_both_products(x, x, y, y);
  for (const auto& [row, column, value] : border()) y[row] += value * x[column];
}

std::vector<MatrixEntry> SymmetricMatrix::entries() const {
  std::vector<MatrixEntry> entries;
  const auto add = [&](int row, int column, double value) {
    entries.push_back({ghosts_->number(row), ghosts_->number(column), value});
  };
  for (int row = 0; row < rows(); ++row) add(row, row, diagonal_[row]);
  lower().for_each([&](int row, int column, double value) {
    add(row, column, value);
    add(column, row, value);
  });
  for (const auto& [row, column, value] : border()) add(row, column, value);
  return entries;
}

}  // namespace meniscus
