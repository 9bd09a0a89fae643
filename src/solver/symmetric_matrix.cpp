#include "symmetric_matrix.hpp"

#include <utility>

namespace meniscus {

void SymmetricEntries::add(const MatrixEntry& entry, const Stretches& stretches) {
  const auto place = [&](Unknown number) { return static_cast<int>(number - stretches.first()); };
  const auto& [row, column, value] = entry;
  if (row == column) {
    diagonal[place(row)] += value;
  } else if (stretches.is_mine(column)) {
    lower.push_back({place(std::max(row, column)), place(std::min(row, column)), value});
  } else {
    foreign.push_back(entry);
  }
}

void SymmetricEntries::list_columns(std::vector<Unknown>& numbers) const {
  for (const MatrixEntry& entry : foreign) numbers.push_back(entry.column);
}

// By symmetry a rank knows which of its rows the others have ghosts of, and need not be asked.
SymmetricMatrix::SymmetricMatrix(SymmetricEntries entries, std::shared_ptr<const Ghosts> ghosts,
                                 const LocalMatrix* more)
    : ghosts_(std::move(ghosts)), diagonal_(std::move(entries.diagonal)) {
  LocalMatrix lower(std::exchange(entries.lower, {}), rows(), rows());
  lower.starts.resize(rows() + 1, 0);
  if (more != nullptr) lower = more->plus(lower, rows());
  std::vector<LocalEntry> border;
  for (const auto& [row, column, value] : entries.foreign) {
    border.push_back({ghosts_->place(row), ghosts_->place(column), value});
  }
  Mail<int> lent;
  Mail<int> borrowed;
  LocalMatrix(std::exchange(border, {}), rows(), ghosts_->size()).for_each([&](int row, int column, double value) {
    border.push_back({row, column, value});
    const int owner = ghosts_->owner(column);
    lent[owner].push_back(row);
    borrowed[owner].push_back(column);
  });
  Route route(ghosts_->stretches().ranks(), std::move(lent), std::move(borrowed));
  rest_ = std::make_shared<const Rest>(Rest{std::move(lower), std::move(border), std::move(route)});
}

SymmetricMatrix SymmetricMatrix::plus(SymmetricEntries more) const {
  for (int row = 0; row < rows(); ++row) more.diagonal[row] += diagonal_[row];
  if (more.lower.empty() && more.foreign.empty()) {
    SymmetricMatrix sum = *this;
    sum.diagonal_ = std::move(more.diagonal);
    return sum;
  }
  for (const auto& [row, column, value] : border()) {
    more.foreign.push_back({ghosts_->number(row), ghosts_->number(column), value});
  }
  return {std::move(more), ghosts_, &lower()};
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
