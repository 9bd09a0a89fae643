#pragma once

#include <span>
#include <vector>

#include "meniscus/particles/pair_store.hpp"
#include "solids.hpp"

namespace meniscus::sph {

using lanes::Quad;
using lanes::Real;
using lanes::Real3;

inline Vec3f vector_of(const Quad& quad) { return {quad.x, quad.y, quad.z}; }
inline Quad quad_of(const Vec3f& vector, float scalar = 0.0F) { return {vector.x(), vector.y(), vector.z(), scalar}; }
inline void add(Quad& quad, const Vec3f& vector) { quad = quad_of(vector_of(quad) + vector, quad.w); }

/// All that follows from where the particles and the solids are: the pairs, the contacts and the densities.
class Neighbourhood {
 public:
  explicit Neighbourhood(const Case& setup);

  /// The particles must then stay as they are, and where they are.
  void update(const ParticleSet& particles, const std::vector<RigidBody>& bodies);

  const ParticleSet& particles() const { return *particles_; }
  /// For the eight particles from `first` on. A pair's weight is F, with grad W = F x_ij; it is 0 for a blank.
  std::span<const PairRow> rows(int first) const { return pairs_.rows(first); }
  std::span<const Contact> contacts(const Chunk& chunk) const { return contacts_[chunk.number]; }

  // By slot, without the ghosts.
  /// rho = sum W + sum psi W, over the rest density.
  const std::vector<float>& densities() const { return densities_; }
  /// D = |sum grad W + B|^2 + sum |grad W|^2: how far a particle's own pressure lowers its density.
  const std::vector<float>& stiffnesses() const { return stiffnesses_; }
  /// A solid counts as the neighbours that it replaces. A particle that is pinned against one has fewer than none.
  const std::vector<float>& neighbour_counts() const { return neighbour_counts_; }
  /// The mean excess over the rest density. Collective.
  double mean_compression() const;

  template <class Kernel>
  void for_each_chunk(const Kernel& kernel) const {
    meniscus::for_each_chunk(particles_->processor(), particles_->count(), kernel);
  }
  template <class Total, class Kernel>
  Total sum_chunks(const Total& zero, const Kernel& kernel) const {
    return meniscus::sum_chunks(particles_->processor(), particles_->count(), zero, kernel);
  }
  /// Calls kernel(first) for each eight particles of a chunk, with vector instructions.
  template <class Kernel>
  void for_each_group(const Chunk& chunk, const Kernel& kernel) const {
    vectorised([&] {
      for (int first = chunk.first; first < chunk.last; first += lanes::width) kernel(first);
    });
  }

 private:
  void weigh_pairs(PairList& pairs, int first, Quad* gradients);
  void add_solids(const Chunk& chunk, Quad* gradients);

  Solids solids_;
  const ParticleSet* particles_ = nullptr;
  PairStore pairs_;
  std::vector<std::vector<Contact>> contacts_;
  std::vector<float> densities_;
  std::vector<float> stiffnesses_;
  std::vector<float> neighbour_counts_;
};

}  // namespace meniscus::sph
