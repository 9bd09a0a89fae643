#pragma once

#include <array>
#include <vector>

#include "motion.hpp"

namespace meniscus::sph {

/// The solver of divergence-free SPH (Bender and Koschier 2017). It finds potentials P, whose pushes
///   d_i = -sum_j (P_i + P_j) grad W - 2 P_i grad psi
/// make the motion w = u + d cancel a given excess of density s. The residual is s + A(w), with the adjoint
///   A(w)_i = sum_j (w_i - w_j) . grad W + 2 grad psi . (w_i - w_solid).
/// Each P has a floor, and where it rests on that the liquid may expand. The pushes also keep the particles out of the
/// solids. Free bodies answer them within each iteration, so they may be far lighter than the liquid.
class PressureSolver {
 public:
  /// What is asked of one particle.
  struct Row {
    float excess;
    float floor;
    float guess = 0.0F;
  };

  struct Limits {
    double tolerance;  ///< on the mean of the positive residuals
    int fewest_iterations;
    int most_iterations = 1000;
    bool counts_expansion = false;  ///< so do the negative residuals, where P is off its floor
  };

  struct Outcome {
    int iterations = 0;
    double error = 0.0;  ///< the mean in the last iteration
  };

  explicit PressureSolver(const Neighbourhood& near) : near_(near) {}

  /// Takes the row of each particle from row_of(slot).
  template <class RowOf>
  void pose(const RowOf& row_of) {
    make_room();
    near_.for_each_chunk([&](const Chunk& chunk) {
      for (int i = chunk.first; i < chunk.padded_last(); ++i) load(i, i < chunk.last ? row_of(i) : Row{0.0F, 0.0F});
    });
  }

  enum class Start { from_zero, from_guess };

  /// Adds the pushes to `motion`. Collective.
  Outcome solve(Start start, const Limits& limits, Motion& motion);
  float potential(int slot) const { return potentials_[slot]; }

 private:
  using ChunkValues = std::array<float, Chunk::capacity>;

  void make_room();
  void load(int slot, const Row& row) {
    potentials_[slot] = earlier_potentials_[slot] = row.guess;
    excesses_[slot] = row.excess;
    floors_[slot] = row.floor;
  }
  void find_step_sizes(const Motion& motion);
  void add_bodies_to_stiffness(const Motion& motion);

  void push(const Motion& from);
  void push_pairs(int first, const Motion& from);
  void keep_out(const Contact& contact, Reactions& guards);

  /// Returns the mean error.
  double relax(int iteration, bool counts_expansion, Motion& motion);
  ChunkValues compression_by_solids(const Chunk& chunk, const Motion& motion) const;
  Real compression_by_pairs(int first, const Motion& motion) const;

  const Neighbourhood& near_;
  std::vector<float> potentials_;
  std::vector<float> earlier_potentials_;
  std::vector<float> excesses_;
  std::vector<float> floors_;
  std::vector<float> step_sizes_;  ///< 0 for a blank
  Motion pushed_;
  Reactions guards_{Motion{}};
};

}  // namespace meniscus::sph
