#include "momentum.hpp"

#include <algorithm>
#include <cstdint>

namespace meniscus::sph {
namespace {

/// For a solid that is not a body.
bool holds(const Domain& domain, int number, int axis) {
  const SolidId solid = SolidId::from_number(number);
  return !domain.is_plane(solid) || solid.axis() == axis;
}

}  // namespace

Vec3 Momentum::Piece::free_part(const Vec3& vector) const {
  const auto along = [&](int axis) { return holders[axis] == nothing && particles > 0.0 ? vector[axis] : 0.0; };
  return {along(0), along(1), along(2)};
}

void Momentum::find_pieces() {
  const ParticleSet& particles = near_.particles();
  std::vector<Pieces::Tie> ties;
  near_.for_each_contact([&](const Contact& contact) {
    if (contact.is_with_body() && contact.feels_pressure()) ties.push_back({contact.slot, contact.body()});
  });
  split_.find(particles, static_cast<int>(setup_.bodies.size()), ties);

  constexpr int width = 4;  // the holds along each axis, and the particles
  std::vector<std::int64_t> counts(width * static_cast<std::size_t>(split_.count()));
  for (int i = 0; i < particles.count(); ++i) ++counts[width * split_.of_particle(i) + 3];
  near_.for_each_contact([&](const Contact& contact) {
    if (!contact.feels_pressure() || contact.is_with_body() || contact.is_with_fixture()) return;
    for (int axis = 0; axis < 3; ++axis) {
      counts[width * split_.of_particle(contact.slot) + axis] += holds(setup_.domain, contact.solid, axis);
    }
  });
  split_.join(counts, width, particles.ranks());
  pieces_.clear();
  for (std::size_t k = 0; k < counts.size(); k += width) {
    const auto along = [&](int axis) { return counts[k + axis] == 0 ? nothing : unknown; };
    pieces_.push_back({static_cast<double>(counts[k + 3]), {along(0), along(1), along(2)}});
  }
  for (int b = 0; b < std::ssize(setup_.bodies); ++b) {
    for (int axis = 0; axis < 3; ++axis) {
      int& holder = pieces_[split_.of_anchor(b)].holders[axis];
      if (setup_.bodies[b].locked[axis]) holder = holder == nothing ? b : unknown;
    }
  }
}

// Integers add up in any order. A step that gives a particle more than `largest` is going to fail anyway.
std::vector<Vec3> Momentum::totals(const std::vector<Quad>& field) const {
  constexpr float largest = 8.0F;
  constexpr float whole = 0x1p30F;
  std::vector<std::int64_t> sums(3 * pieces_.size());
  for (int i = 0; i < near_.particles().count(); ++i) {
    const int piece = split_.of_particle(i);
    if (pieces_[piece].is_held_all_round()) continue;
    const Vec3f vector = vector_of(field[i]);
    for (int axis = 0; axis < 3; ++axis) {
      sums[3 * piece + axis] += static_cast<std::int64_t>(whole * clamped(vector[axis], -largest, largest));
    }
  }
  split_.join(sums, 3, near_.particles().ranks());
  std::vector<Vec3> totals(pieces_.size());
  for (std::size_t k = 0; k < sums.size(); ++k)
    totals[k / 3][static_cast<int>(k % 3)] = static_cast<double>(sums[k]) / whole;
  return totals;
}

void Momentum::subtract(const std::vector<Vec3>& means, std::vector<Quad>& field) const {
  near_.particles().for_each([&](int i) { add(field[i], -means[split_.of_particle(i)].cast<float>()); });
}

void Momentum::balance(std::vector<Quad>& on_particles, std::vector<Vec6>& on_bodies,
                       const std::vector<BodyMotion>& bodies) const {
  std::vector<Vec3> excess = totals(on_particles);
  std::vector<double> masses;
  for (const Piece& piece : pieces_) masses.push_back(piece.particles);
  for (int b = 0; b < std::ssize(bodies); ++b) {
    excess[split_.of_anchor(b)] += on_bodies[b].head<3>();
    masses[split_.of_anchor(b)] += bodies[b].mass;
  }
  for (std::size_t k = 0; k < pieces_.size(); ++k) {
    for (int axis = 0; axis < 3; ++axis) {
      if (const int body = pieces_[k].holders[axis]; body >= 0) on_bodies[body][axis] -= excess[k][axis];
    }
    excess[k] = pieces_[k].free_part(excess[k] / masses[k]);
  }
  subtract(excess, on_particles);
  for (int b = 0; b < std::ssize(bodies); ++b) on_bodies[b].head<3>() -= bodies[b].mass * excess[split_.of_anchor(b)];
}

void Momentum::balance(std::vector<Quad>& shifts) const {
  std::vector<Vec3> excess = totals(shifts);
  for (std::size_t k = 0; k < pieces_.size(); ++k) {
    excess[k] = pieces_[k].free_part(excess[k] / pieces_[k].particles);
  }
  subtract(excess, shifts);
}

}  // namespace meniscus::sph
