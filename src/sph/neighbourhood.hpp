#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <span>
#include <vector>

#include "meniscus/particles/pair_store.hpp"
#include "meniscus/sph/pair_physics.hpp"
#include "solids.hpp"

namespace meniscus::sph {

using lanes::Quad;
using lanes::Real;
using lanes::Real3;
using lanes::Tensor;

inline Vec3f vector_of(const Quad& quad) { return {quad.x, quad.y, quad.z}; }
inline Quad quad_of(const Vec3f& vector, float scalar = 0.0F) { return {vector.x(), vector.y(), vector.z(), scalar}; }
inline void add(Quad& quad, const Vec3f& vector) { quad = quad_of(vector_of(quad) + vector, quad.w); }

inline Vec3f operator*(const Symmetric3<float>& tensor, const Vec3f& vector) {
  const auto [x, y, z] = tensor.times(Vector3<float>{vector.x(), vector.y(), vector.z()});
  return {x, y, z};
}

/// x_i - x_j in spacings, from two sites.
inline Real3 offset_between(const Real3& own, const Real3& other) {
  return site::resolution * site::steps_between(own, other);
}

/// grad W of a pair in one word, to 11, 11 and 10 bits. The solves are bound by how fast they can read their pairs, and
/// this spares them the positions. The word of the reversed pair is the negative, so pushes stay equal and opposite.
namespace packed_gradient {

inline constexpr float unit = 0x1p-31F / 3.0F;  // |grad W| < 0.32

inline void store(const Real3& gradient, PairRow& row) {
  const auto rounded = [](Real component, float step) {
    constexpr float carrier = 0x1.8p23F;  // whose last bit is 1
    return lanes::Word(component * (1.0F / (step * unit)) + carrier) - lanes::Word(lanes::all(carrier));
  };
  lanes::store(
      (rounded(gradient.x, 0x1p21F) << 21U) + (rounded(gradient.y, 0x1p21F) << 10U) + rounded(gradient.z, 0x1p22F),
      row.notes.data());
}

/// In the `unit`.
inline Real3 load(const PairRow& row) {
  const auto word = lanes::load<lanes::Word>(row.notes.data());
  return {lanes::real(lanes::Int(word)), lanes::real(lanes::Int(word << 11U)), lanes::real(lanes::Int(word << 22U))};
}

}  // namespace packed_gradient

/// A tensor for each particle of a chunk, by its place in the chunk.
class ChunkTensors {
 public:
  Tensor load(int first) const {
    return {lanes::load_quads(&diagonals_[first]).vector, lanes::load_quads(&shears_[first]).vector};
  }
  void store(const Tensor& tensor, int first) {
    lanes::store_quads({tensor.diagonal}, &diagonals_[first]);
    lanes::store_quads({tensor.shear}, &shears_[first]);
  }
  Mat3f operator[](int place) const {
    const Quad& d = diagonals_[place];
    const Quad& s = shears_[place];
    return Mat3f{{d.x, s.z, s.y}, {s.z, d.y, s.x}, {s.y, s.x, d.z}};
  }
  void add(int place, const Symmetric3<float>& tensor) {
    sph::add(diagonals_[place], {tensor.diagonal.x, tensor.diagonal.y, tensor.diagonal.z});
    sph::add(shears_[place], {tensor.shear.x, tensor.shear.y, tensor.shear.z});
  }

 private:
  std::array<Quad, Chunk::capacity> diagonals_;
  std::array<Quad, Chunk::capacity> shears_;
};

/// All that follows from where the particles and the solids are: the pairs, the contacts and the densities.
class Neighbourhood {
 public:
  explicit Neighbourhood(const Case& setup);

  /// Gets each chunk as soon as its part of the neighbourhood is known, with the moments M of its pairs.
  using ChunkVisitor = std::function<void(const Chunk&, const ChunkTensors&)>;

  /// The particles must then stay as they are, and where they are.
  void update(const ParticleSet& particles, const std::vector<RigidBody>& bodies, const ChunkVisitor& visit);

  const Solids& solids() const { return solids_; }
  const ParticleSet& particles() const { return *particles_; }
  /// For the eight particles from `first` on. A pair's note is its packed gradient.
  std::span<const PairRow> rows(int first) const { return pairs_.rows(first); }
  std::span<const Contact> contacts(const Chunk& chunk) const { return contacts_[chunk.number]; }

  // By slot, without the ghosts.
  /// rho = sum W + psi, over the rest density.
  const std::vector<float>& densities() const { return densities_; }
  /// D = |sum grad W + 2 grad psi|^2 + sum |grad W|^2: how far a particle's own pressure lowers its density.
  const std::vector<float>& stiffnesses() const { return stiffnesses_; }
  /// e = sum grad W + grad psi, with the enclosure theta as the scalar.
  const std::vector<Quad>& imbalances() const { return imbalances_; }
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
  /// Calls visit(contact) for all of this rank's, in one thread.
  template <class Visit>
  void for_each_contact(const Visit& visit) const {
    for (const std::vector<Contact>& of_chunk : contacts_) std::ranges::for_each(of_chunk, visit);
  }
  /// Calls kernel(first) for each eight particles of a chunk, with vector instructions.
  template <class Kernel>
  void for_each_group(const Chunk& chunk, const Kernel& kernel) const {
    vectorised<Instructions::avx512>([&] {
      for (int first = chunk.first; first < chunk.last; first += lanes::width) kernel(first);
    });
  }

 private:
  Tensor weigh_pairs(PairList& pairs, int first);
  void add_solids(const Chunk& chunk);

  Solids solids_;
  const ParticleSet* particles_ = nullptr;
  PairStore pairs_;
  std::vector<std::vector<Contact>> contacts_;
  std::vector<float> densities_;
  std::vector<float> stiffnesses_;
  std::vector<Quad> imbalances_;
};

}  // namespace meniscus::sph
