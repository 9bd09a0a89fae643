#include "scaled_system.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

#include "petsc_vector.hpp"

namespace meniscus {
namespace {

std::unique_ptr<BlockInverse> make_method(SymmetricMatrix matrix, BlockMethod::Kind kind, const std::string& prefix,
                                          std::span<const Index3> cells, const Metric* graded) {
  using Kind = BlockMethod::Kind;
  // Multigrid fails on a singular block, such as the pressure in liquid that has no free surface.
  if (kind != Kind::direct) matrix.scale_diagonal(1.0 + 1e-8);
  if (!has_petsc_options(prefix)) {
    if (kind == Kind::lattice_aggregation)
      return make_lattice_multigrid(std::move(matrix), {cells.begin(), cells.end()}, graded);
    if (kind == Kind::mesh_aggregation) return make_mesh_multigrid(std::move(matrix));
    if (kind == Kind::direct) return make_factors(matrix);
  }
  return make_petsc_inverse(matrix, prefix, kind);
}

}  // namespace

ScaledSystem::ScaledSystem(BlockMatrix& matrix, const SolverSettings& settings, std::vector<double> inverse)
    : matrix_(matrix),
      settings_(settings),
      inverse_(std::move(inverse)),
      scale_(matrix.numbering().count()),
      unscale_(scale_.size()),
      input_(matrix.make_vector()),
      output_(matrix.make_vector()) {
  std::size_t row = 0;
  for (int block = 0; block < matrix.blocks(); ++block) {
    for (const double pivot : stand_ins_.emplace_back(matrix.take_stand_in(block)).diagonal()) {
      scale_[row] = std::sqrt(1.0 / pivot + (inverse_.empty() ? 0.0 : inverse_[row]));
      unscale_[row] = 1.0 / scale_[row];
      ++row;
    }
  }
}

void ScaledSystem::set_up(const std::vector<Index3>& cells) {
  methods_.resize(matrix_.blocks());
  for (int block = 0; block < matrix_.blocks(); ++block) {
    if (matrix_.numbering().total(block) == 0) continue;
    const BlockMethod& method = settings_.blocks[block];
    methods_[block] = make_method(std::move(stand_ins_[block]), method.kind, settings_.prefix + method.name + "_",
                                  std::span(cells).subspan(matrix_.offset(block), matrix_.numbering().count(block)),
                                  settings_.graded);
  }
}

// Each visit sets z_i = sign_i P_i^-1 (r_i - sum of A_ij z_j over the other blocks), in unscaled terms.
void ScaledSystem::precondition(const double* residual, double* correction) {
  std::vector<int> visited;
  for (auto visit = settings_.sweep.begin(); visit != settings_.sweep.end(); ++visit) {
    const int block = *visit;
    if (methods_[block] == nullptr) continue;
    std::vector<double>& input = input_[block];
    std::vector<double>& output = output_[block];
    const int offset = matrix_.offset(block);
    const int count = matrix_.ghosts(block).owned();
    for (int i = 0; i < count; ++i) input[i] = residual[offset + i] * unscale_[offset + i];
    std::fill(input.begin() + count, input.end(), 0.0);
    std::erase(visited, block);
    for (const int other : visited) matrix_.subtract_coupling(block, other, output_[other], input);
    if (!visited.empty()) matrix_.coupling_route(block).collect(input);

    methods_[block]->apply(input, output);
    for (int i = 0; !inverse_.empty() && i < count; ++i) output[i] += inverse_[offset + i] * input[i];
    const double sign = settings_.blocks[block].sign;
    for (int i = 0; i < count; ++i) {
      output[i] *= sign;
      correction[offset + i] = output[i] * unscale_[offset + i];
    }
    const bool is_last = std::find(visit + 1, settings_.sweep.end(), block) == settings_.sweep.end();
    (is_last ? matrix_.route(block) : matrix_.coupling_route(block)).fill(output);
    visited.push_back(block);
  }
}

void ScaledSystem::multiply(const double* x, double* y) {
  for (int block = 0; block < matrix_.blocks(); ++block) {
    const int offset = matrix_.offset(block);
    for (int i = 0, n = numbering().count(block); i < n; ++i) output_[block][i] = scale_[offset + i] * x[offset + i];
    matrix_.route(block).fill(output_[block]);
  }
  multiply_correction(y);
}

void ScaledSystem::multiply_correction(double* y) {
  matrix_.multiply(output_, input_);
  for (int block = 0; block < matrix_.blocks(); ++block) {
    const int offset = matrix_.offset(block);
    for (int i = 0, n = numbering().count(block); i < n; ++i) y[offset + i] = scale_[offset + i] * input_[block][i];
  }
}

OwnedMat ScaledSystem::to_petsc() const {
  OwnedMat matrix = matrix_.to_petsc();
  const OwnedVec scale = meniscus::to_petsc(scale_, numbering());
  check(MatDiagonalScale(matrix, scale, scale));
  check(MatSetOption(matrix, MAT_SYMMETRIC, PETSC_TRUE));
  return matrix;
}

}  // namespace meniscus
