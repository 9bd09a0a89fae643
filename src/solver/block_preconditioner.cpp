#include "block_preconditioner.hpp"

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>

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

BlockPreconditioner::BlockPreconditioner(BlockMatrix& matrix, const SolverSettings& settings,
                                         std::vector<double> inverse)
    : matrix_(matrix),
      settings_(settings),
      inverse_(std::move(inverse)),
      scale_(inverse_.size()),
      unscale_(inverse_.size()),
      input_(matrix.make_vector()),
      output_(matrix.make_vector()) {
  std::size_t row = 0;
  for (int block = 0; block < matrix.blocks(); ++block) {
    for (const double pivot : stand_ins_.emplace_back(matrix.take_stand_in(block)).diagonal()) {
      scale_[row] = std::sqrt(1.0 / pivot + inverse_[row]);
      unscale_[row] = 1.0 / scale_[row];
      ++row;
    }
  }
}

void BlockPreconditioner::set_up(const std::vector<Index3>& cells) {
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
void BlockPreconditioner::apply(const double* residual, double* correction) {
  std::fill_n(correction, scale_.size(), 0.0);
  std::vector<int> visited;
  for (const int block : settings_.sweep) {
    if (methods_[block] == nullptr) continue;
    std::vector<double>& input = input_[block];
    std::vector<double>& output = output_[block];
    const Ghosts& ghosts = matrix_.ghosts(block);
    const int offset = matrix_.offset(block);
    const int count = ghosts.owned();
    for (int i = 0; i < count; ++i) input[i] = residual[offset + i] * unscale_[offset + i];
    std::fill(input.begin() + count, input.end(), 0.0);
    std::erase(visited, block);
    for (const int other : visited) matrix_.subtract_coupling(block, other, output_[other], input);
    if (!visited.empty()) ghosts.collect(input);

    methods_[block]->apply(input, output);
    const double sign = settings_.blocks[block].sign;
    for (int i = 0; i < count; ++i) {
      output[i] = sign * (output[i] + inverse_[offset + i] * input[i]);
      correction[offset + i] = output[i] * unscale_[offset + i];
    }
    ghosts.fill(output);
    visited.push_back(block);
  }
}

}  // namespace meniscus
