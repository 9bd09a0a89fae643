#include <Eigen/SparseCholesky>
#include <limits>

#include "block_inverse.hpp"

namespace meniscus {
namespace {

class Factors : public BlockInverse {
 public:
  explicit Factors(const SymmetricMatrix& matrix) : rows_(matrix.rows()) {
    if (rows_ == 0) return;
    std::vector<Eigen::Triplet<double>> entries;
    for (int row = 0; row < rows_; ++row) entries.emplace_back(row, row, matrix.diagonal()[row]);
    matrix.lower().for_each([&](int row, int column, double value) { entries.emplace_back(row, column, value); });
    Eigen::SparseMatrix<double> lower(rows_, rows_);
    lower.setFromTriplets(entries.begin(), entries.end());
    factors_.compute(lower);
  }

  void apply(std::span<const double> b, std::span<double> x) override {
    if (rows_ == 0) return;
    Eigen::Map<Eigen::VectorXd> solution(x.data(), rows_);
    if (factors_.info() == Eigen::Success) {
      solution = factors_.solve(Eigen::Map<const Eigen::VectorXd>(b.data(), rows_));
    } else {
      solution.setConstant(std::numeric_limits<double>::quiet_NaN());  // so that the solve fails on every rank
    }
  }

 private:
  int rows_;
  Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>> factors_;
};

}  // namespace

std::unique_ptr<BlockInverse> make_factors(const SymmetricMatrix& matrix) { return std::make_unique<Factors>(matrix); }

}  // namespace meniscus
