#pragma once

#include <vector>

#include "membrane/energy/contact_lines.hpp"
#include "membrane/system/freedoms.hpp"
#include "meniscus/model/applied_force.hpp"
#include "meniscus/surface/pieces.hpp"

namespace meniscus::membrane {

/// The hydrostatic pressure, zero at the tank's centre. The model's pressure unknown is what the liquid has beyond it.
inline double hydrostatic_pressure(const Case& setup, const Vec3& point) {
  return setup.liquid.density * setup.gravity.dot(point - setup.domain.bounds().center());
}

/// The forces f of tension, wetting and gravity on the mesh and the bodies, and their stiffness K. All come from one
/// energy, sigma (A_free - cos(theta) A_wet) plus the weights', so that nothing stirs at its minimum.
class ConservativeForces {
 public:
  /// `pushes` are the forces that the last known pressure puts on the owned vertices. `step` is the length of the time
  /// step that ends at `time`, or 0 in settling. Collective.
  ConservativeForces(const SurfaceUnknowns& unknowns, const Solids& solids, const std::vector<Piece>& pieces,
                     const std::vector<Push>& pushes, const Case& setup, double time, double step);

  /// Adds tau f to the forces, and tau^2 K to S.
  void add_to(BlockSystem& system, double tau) const;

  /// K times the vertices' `motions`, at the owned vertices. Ghosts' motions must be given.
  std::vector<Vec3> elastic_forces(const std::vector<Vec3>& motions) const;
  const ContactLines& lines() const { return lines_; }
  /// The liquid's action on each body after its small displacement, if `more` also acts on the owned vertices, and
  /// this rank's `wrenches` on the bodies. Collective.
  std::vector<Vec6> body_wrenches(const std::vector<Vec6>& displacements, const std::vector<Vec3>& more,
                                  std::vector<Vec6> wrenches) const;

 private:
  void add_tension();
  template <class Pressure>
  void add_pressure(Pressure pressure_at);
  void hand_out_tangential_forces(const Solids& solids, const std::vector<Piece>& pieces,
                                  const std::vector<Push>& pushes);
  void add_turning_stiffness();
  void add_waterplane_stiffness(const Triangle& triangle);
  void add_sliver_buoyancy(const Triangle& triangle);
  /// Returns a free triangle's normal n, and sets k so that the block of K between corners i and j is k_ij n n^T.
  Vec3 stiffness(const Triangle& triangle, Mat3& k) const;
  void add_surface_stiffness(BlockSystem& system, double factor) const;

  const SurfaceUnknowns& unknowns_;
  const Scene& scene_;
  const Mesh& mesh_;
  const Case& setup_;
  double time_;
  double sigma_;
  std::vector<Push> forces_;  ///< on owned vertices
  ContactLines lines_;
  std::vector<Vec6> wrenches_;        ///< this rank's part of what acts on each body directly
  std::vector<Mat6> body_stiffness_;  ///< likewise
};

}  // namespace meniscus::membrane
