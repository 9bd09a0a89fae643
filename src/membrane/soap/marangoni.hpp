#pragma once

#include <vector>

#include "membrane/step/stages.hpp"

namespace meniscus::membrane {

/// The stress of the soap acts on the faces under each vertex, and the vertex follows the same faces with the same
/// weights. So the liquid gets the work that the film gives. All is collective.
class MarangoniCoupling {
 public:
  /// `strain` is null for a liquid without viscosity.
  MarangoniCoupling(const Equations& equations, const Strain* strain);

  /// In N, by link. The largest link of a face takes all of its force.
  std::vector<double> forces() const;
  /// By owned vertex: what it must add to its solved velocity to move along the surface as the liquid does.
  std::vector<Vec3> drifts(const Answer& answer) const;

 private:
  /// The faces along an axis around a vertex, with weights that sum to 1. There are none if they hold next to nothing.
  ShortList<Strain::Term, 8> faces_under(int v, int axis) const;

  const Equations& equations_;
  const Grid& grid_;
  FaceField<> resistances_;  ///< to an impulse, by mass and viscosity, over that of a whole cell's mass
};

}  // namespace meniscus::membrane
