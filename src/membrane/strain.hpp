#pragma once

#include <span>
#include <vector>

#include "coupling.hpp"
#include "solids.hpp"

namespace meniscus {

/// Velocities of the faces and the bodies, or forces on them.
struct Motion {
  FaceField<> faces;
  std::vector<Vec6> bodies;
};

/// The viscous dissipation, Phi = x . K x, as a sum of squares of linear samples of the motion x: the normal strains,
/// the shears, and the slip over solids that allow none. Minimising it leaves all other surfaces free of stress.
class Strain {
 public:
  struct Term {
    int face;
    double weight;
  };
  /// A sample that also has a term in a body's velocity.
  struct BodyTerm {
    int sample;
    int body;
    Vec6 weights;
  };

  /// The flow into each corner of a cut square, were the liquid there turning as a whole, that the faces' velocities
  /// miss: the flow into a node gains `sign` times the sum over `vorticity`. Without it, viscosity would see a rigid
  /// turn as a strain, and brake a spinning drop.
  struct Swirl {
    std::array<Node, 4> corners;
    std::array<Term, 4> vorticity;

    static constexpr std::array<double, 4> sign = {-1.0, 1.0, 1.0, -1.0};
  };

  /// The samples see only the largest link of a face. Friction ties any other to that one: they lie on the two sides of
  /// a wall, and both stick to it.
  struct Tie {
    int link;
    int main_link;
    double friction;  ///< kg/s
  };

  Strain(const Grid& grid, const Coupling& coupling, const Solids& solids, const std::vector<RigidBody>& bodies,
         const Case& setup);

  /// This rank's samples. Their faces may be in the halo.
  int samples() const { return static_cast<int>(starts_.size()) - 1; }
  std::span<const Term> terms(int sample) const { return {&terms_[starts_[sample]], &terms_[0] + starts_[sample + 1]}; }
  const std::vector<BodyTerm>& body_terms() const { return body_terms_; }
  const std::vector<Swirl>& swirls() const { return swirls_; }
  const std::vector<Tie>& ties() const { return ties_; }

  /// Sets `force` to K x, at the owned faces, and returns Phi. Fills the halo of x. Collective.
  double apply(Motion& x, Motion& force) const;
  /// The diagonal of K. Collective.
  Motion diagonal() const;

 private:
  /// The normal strain in a cell is `slope` times the difference of its faces, over a liquid `volume` in cells.
  struct Stretch {
    double volume = 0.0;
    double slope = 0.0;
  };

  Stretch stretch(const Index3& cell, int index, int axis) const;
  void add_difference(const Index3& cell, int index, int axis, double weight);
  void add_shear(const Index3& cell, int index, int axis);
  void add_slip(const WetPatch& patch, const Vec3& normal, const RigidBody* body);
  /// For the two sides of the tank that are at right angles to an axis. Collective.
  void add_slip_on_planes(const Coupling& coupling, const Domain& domain, int normal);
  void add_ties(const Coupling& coupling);
  void add_velocity_at(const Index3& dual_cell, const Vec3& place, int axis, double weight);
  /// Drops the swirls of squares whose liquid is in parts, and so does not turn as a whole. Collective.
  void drop_parted_swirls(const Coupling& coupling);
  void end_sample() { starts_.push_back(static_cast<int>(terms_.size())); }

  const Grid& grid_;
  const CutVolumes& volumes_;
  std::size_t bodies_;
  double unit_;  ///< sqrt(mu dx): a difference of velocities over one cell, times this and squared, is a power
  std::vector<int> starts_ = {0};
  std::vector<Term> terms_;
  std::vector<BodyTerm> body_terms_;
  std::vector<Swirl> swirls_;
  std::vector<Tie> ties_;
};

}  // namespace meniscus
