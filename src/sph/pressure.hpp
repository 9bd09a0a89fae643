#pragma once

#include <array>
#include <vector>

#include "motion.hpp"

namespace meniscus::sph {

/// The two solves of divergence-free SPH (Bender and Koschier 2017). Both find pressures P >= 0, whose pushes
///   d_i = -sum_j (P_i + P_j) grad W - P_i B_i
/// leave no particle compressed by the motion w = u + d. The compression is r = A(w), plus rho - 1 for the density:
///   A(w)_i = sum_j (w_i - w_j) . grad W + B_i . (w_i - w_solid).
/// Free bodies answer the pushes within each iteration, so they may be far lighter than the liquid.
class PressureSolver {
 public:
  enum class Goal {
    density,    ///< also keeps the particles out of the solids
    divergence  ///< leaves spray and the outermost particles alone
  };

  struct Limits {
    double tolerance;  ///< on the mean compression
    int iterations = 1000;
    double relief = 1.0;  ///< no more of a particle's excess density than this is undone
  };

  struct Outcome {
    int iterations = 0;
    double error = 0.0;  ///< the mean compression in the last iteration
  };

  explicit PressureSolver(const Neighbourhood& near) : near_(near) {}

  /// Adds the pushes to `motion`. `pressures` come as the first guess, by slot. Collective.
  Outcome solve(Goal goal, const Limits& limits, std::vector<float>& pressures, Motion& motion);
  /// Adds the pushes of these pressures, which may be negative. Collective.
  void apply(const std::vector<float>& pressures, Motion& motion);

 private:
  using ChunkValues = std::array<float, Chunk::capacity>;

  void load(const std::vector<float>& pressures);
  void find_step_sizes(const Motion& motion);
  void add_bodies_to_stiffness(const Motion& motion);
  void keep_guess_where_compressed(Motion& motion);

  void push(const Motion& from);
  void push_pairs(int first, const Motion& from);
  void keep_out(const Contact& contact, Reactions& guards);
  void hand_over(Motion& motion);

  /// Returns the mean compression.
  double relax(int iteration);
  ChunkValues compression_by_solids(const Chunk& chunk, const Motion& motion) const;
  Real compression_by_pairs(int first, const Motion& motion) const;

  const Neighbourhood& near_;
  Goal goal_ = Goal::density;
  float relief_ = 1.0F;
  std::vector<Quad> loaded_sites_;  ///< with P as the scalar, so that one fetch serves a pair
  std::vector<float> earlier_pressures_;
  std::vector<float> step_sizes_;  ///< 0 for a particle that is left alone
  Motion pushed_;
  Reactions guards_{Motion{}};
};

}  // namespace meniscus::sph
