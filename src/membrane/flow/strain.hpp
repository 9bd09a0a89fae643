#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "membrane/cut_cells/coupling.hpp"
#include "membrane/ports/port.hpp"
#include "membrane/solids.hpp"
#include "meniscus/core/quad.hpp"

namespace meniscus::membrane {

/// Velocities of the faces and the bodies, or forces on them.
struct Motion {
  FaceField<> faces;
  std::vector<Vec6> bodies;
};

/// A motion's dissipation Phi, and the rows of K x that belong to the bodies.
struct Friction {
  double power;
  std::vector<Vec6> bodies;

  /// Collective.
  void sum_over(const Communicator& ranks);
};

/// The viscous dissipation, Phi = x . K x, as a sum of squares of linear samples of the motion x: the normal strains,
/// the shears, and the slip over solids that allow none. Minimising it leaves all other surfaces free of stress.
class Strain {
 public:
  static constexpr int reach = 2;  ///< columns of the halo that the samples use

  struct Term {
    int face;
    double weight;
  };
  /// A sample's term in a body's velocity.
  struct BodyTerm {
    int body;
    Vec6 weights;
  };

  /// The strains of four cells, one above the other: by axis, the weights of the squared differences of their
  /// faces, and of the squared shears.
  struct Stack {
    static constexpr int height = 4;

    int index;  ///< of the lowest cell
    std::array<Quad, 3> normal;
    std::array<Quad, 3> shear;  ///< on the cell's upper edge along the axis
    Quad per_height;            ///< 1 over the sides of the dual cells about those edges
    std::array<double, 2> per_width;

    Quad per_gap(int axis) const { return axis == 2 ? per_height : Quad::all(per_width[axis]); }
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

  /// Collective.
  Strain(const Grid& grid, const Coupling& coupling, CutMoments moments, const std::vector<RigidBody>& bodies,
         const Case& setup);

  /// Calls visit(terms, the body's term or null) for this rank's samples. Their faces may be in the halo, or on the
  /// tank's sides, where the velocity is zero.
  void for_each_sample(const std::function<void(std::span<const Term>, const BodyTerm*)>& visit) const;
  /// The velocity at a point in this rank's columns, dotted with `direction`, from the faces that hold liquid.
  std::vector<Term> velocity_along(const Vec3& direction, const Vec3& point) const;
  /// They hold all of this rank's nodes.
  const std::vector<Stack>& stacks() const { return stacks_; }
  const std::vector<Swirl>& swirls() const { return swirls_; }
  const std::vector<Tie>& ties() const { return ties_; }

  /// Fills the halo of x as far as `reach`. Collective.
  Friction measure(Motion& x) const;
  /// The same, but returns this rank's part, and adds K x to `forces` at the owned faces. Their halo is zero.
  /// Collective.
  Friction add_forces(Motion& x, FaceField<>& forces) const;
  /// The diagonal of K. Collective.
  Motion diagonal() const;

 private:
  /// The normal strain in a cell is `slope` times the difference of its faces, over a liquid `volume`.
  struct Stretch {
    double volume = 0.0;
    double slope = 0.0;
  };

  /// A sample of the slip over a solid.
  struct Slip {
    std::size_t first_term;
    std::size_t last_term;  ///< excluded
    std::optional<BodyTerm> on_body;
  };

  std::span<const Term> terms(const Slip& slip) const {
    return {terms_.data() + slip.first_term, terms_.data() + slip.last_term};
  }
  Friction apply(Motion& x, double* forces) const;

  /// Whether a side of the tank takes no viscous stress along its normal, beside a cell.
  bool is_yielding(SolidId side, const Index3& cell) const;
  Stretch stretch(const Index3& cell, int index, int axis) const;
  /// The liquid volume on a cell's upper edge, if all four faces round it hold some.
  double shear_volume(const Index3& cell, int index, int axis) const;
  void add_cell(const Index3& cell, int index);
  void add_swirl(const Index3& cell, int index, int axis);
  void add_slip(const WetPatch& patch, const Vec3& normal, double slip_length, const RigidBody* body);
  /// For the two sides of the tank that are at right angles to an axis. Collective.
  void add_slip_on_planes(const Coupling& coupling, const Domain& domain, int normal);
  void add_ties(const Coupling& coupling);
  ShortList<Term, 12> velocity_at(const Index3& dual_cell, const Vec3& place, int axis) const;
  /// Drops the swirls of squares whose liquid is in parts, and so does not turn as a whole. Collective.
  void drop_parted_swirls(const Coupling& coupling);
  void end_slip(const std::optional<BodyTerm>& on_body = {}) {
    slips_.push_back({slips_.empty() ? 0 : slips_.back().last_term, terms_.size(), on_body});
  }

  const Grid& grid_;
  const Metric& metric_;
  const CutVolumes& volumes_;
  CutMoments moments_;  ///< until the samples have been made
  std::size_t bodies_;
  double viscosity_;
  std::array<bool, SolidId::sides> rides_on_air_;  ///< the liquid's surface there is free
  std::vector<Port> ports_;
  std::vector<Stack> stacks_;
  std::vector<Slip> slips_;
  std::vector<Term> terms_;
  std::vector<Swirl> swirls_;
  std::vector<Tie> ties_;
};

}  // namespace meniscus::membrane
