#pragma once

#include <cstdint>
#include <vector>

#include "membrane/system/freedoms.hpp"

namespace meniscus::membrane {

/// What the solids do to the contact lines' sliding speeds, at the owned vertices: Young's force, the stiffness of a
/// curved solid, and the hold of a solid whose advancing and receding angles differ.
class ContactLines {
 public:
  ContactLines(const SurfaceUnknowns& unknowns, double sigma);

  /// Decides whether a vertex sticks, advances or recedes under the liquid's `force` on it. `step` is as for
  /// ConservativeForces.
  void respond(int v, const Vec3& force, const Solids& solids, double time, double step);

  /// Adds tau f to the forces, and tau^2 K to S.
  void add_to(BlockSystem& system, double tau) const;
  double stiffness(int v) const { return sliders_[v].stiffness; }
  /// A vertex's own `speed`, or 0 if that goes against the angle that it was solved with. It then sticks.
  double allowed(int v, double speed) const;

 private:
  enum class Way : std::uint8_t { either, forward, backward, stuck };

  struct Slider {
    double force = 0.0;
    double stiffness = 0.0;
    Way way = Way::either;
  };

  void add_lift_from_solid(const Triangle& triangle);

  const SurfaceUnknowns& unknowns_;
  const Mesh& mesh_;
  double sigma_;
  std::vector<Slider> sliders_;
};

}  // namespace meniscus::membrane
