#pragma once

#include <array>
#include <vector>

#include "meniscus/particles/pieces.hpp"
#include "motion.hpp"

namespace meniscus::sph {

/// Keeps the momentum of each piece of liquid, with the bodies that it touches, where its own forces do not.
/// Along an axis in which the tank or several bodies hold the piece there is nothing to go by, and nothing is changed.
class Momentum {
 public:
  Momentum(const Case& setup, const Neighbourhood& near) : setup_(setup), near_(near) {}

  /// Whenever the neighbourhood has changed. Collective.
  void find_pieces();

  /// Takes the net of these impulses off each piece as a uniform acceleration, or off the one body that holds it.
  /// Collective.
  void balance(std::vector<Quad>& on_particles, std::vector<Vec6>& on_bodies,
               const std::vector<BodyMotion>& bodies) const;
  /// The same for shifts of the particles, which then leave each free centre of mass in its place. Collective.
  void balance(std::vector<Quad>& shifts) const;

 private:
  /// What holds a piece along an axis is one of these, or the number of a body.
  enum Holder : int { nothing = -1, unknown = -2 };

  struct Piece {
    double particles;
    std::array<int, 3> holders;

    bool is_held_all_round() const { return holders == std::array<int, 3>{unknown, unknown, unknown}; }
    Vec3 free_part(const Vec3& vector) const;
  };

  /// Over each piece's particles. Collective.
  std::vector<Vec3> totals(const std::vector<Quad>& field) const;
  void subtract(const std::vector<Vec3>& means, std::vector<Quad>& field) const;

  const Case& setup_;
  const Neighbourhood& near_;
  Pieces split_;
  std::vector<Piece> pieces_;
};

}  // namespace meniscus::sph
