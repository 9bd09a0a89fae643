#pragma once

#include <memory>
#include <span>
#include <vector>

#include "ghosts.hpp"
#include "local_matrix.hpp"

namespace meniscus {

/// One rank's rows of a symmetric matrix, in which entries may repeat.
struct SymmetricEntries {
  std::vector<double> diagonal;      ///< by place
  std::vector<LocalEntry> lower;     ///< by place, below the diagonal
  std::vector<MatrixEntry> foreign;  ///< by number, in the columns of other ranks, which have their mirror images

  /// By number, in one of this rank's rows. Between two of them it stands for its mirror image too.
  void add(const MatrixEntry& entry, const Stretches& stretches);
  void list_columns(std::vector<Unknown>& numbers) const;
};

/// A rank's rows of a symmetric matrix. Copies share all but the diagonal.
class SymmetricMatrix {
 public:
  /// `ghosts` has the entries' columns. There may be `more` below the diagonal.
  SymmetricMatrix(SymmetricEntries entries, std::shared_ptr<const Ghosts> ghosts, const LocalMatrix* more = nullptr);

  int rows() const { return static_cast<int>(diagonal_.size()); }
  const Ghosts& ghosts() const { return *ghosts_; }
  const std::vector<double>& diagonal() const { return diagonal_; }
  /// Below the diagonal, between this rank's own unknowns.
  const LocalMatrix& lower() const { return rest_->lower; }
  /// The entries in the ghosts' columns.
  const std::vector<LocalEntry>& border() const { return rest_->border; }
  /// To the ghosts that those have.
  const Route& route() const { return rest_->route; }

  /// This plus entries as for the constructor.
  SymmetricMatrix plus(SymmetricEntries more) const;
  void scale_diagonal(double factor);
  /// y = A x at this rank's rows. The ghosts of x are filled.
  void multiply(std::span<const double> x, std::span<double> y) const;
  /// Both triangles, by number.
  std::vector<MatrixEntry> entries() const;

 private:
  struct Rest {
    LocalMatrix lower;
    std::vector<LocalEntry> border;
    Route route;
  };

  std::shared_ptr<const Ghosts> ghosts_;
  std::vector<double> diagonal_;
  std::shared_ptr<const Rest> rest_;
};

}  // namespace meniscus
