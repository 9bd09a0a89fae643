#pragma once

#include <optional>
#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/geometry/box_tree.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus::membrane {

/// In cells: the mesh treats no body as having a smaller feature radius than this.
inline constexpr double least_radius = 0.25;

/// The target length of the surface's edges far from bodies.
inline double open_edge_length(const Case& setup) { return setup.domain.spacing / setup.membrane.refinement; }
/// Their target length on a body as a whole; on a union it follows the part.
double edge_length_on(const Shape& shape, const Case& setup);

/// In radians. A line stays put at any angle between the two.
struct ContactAngles {
  double advancing;
  double receding;
};

/// The tank, its ground and the bodies as the surface meets them. The bodies must not move while it lives.
class Solids : public Surroundings {
 public:
  Solids(const Case& setup, const std::vector<RigidBody>& bodies);

  Nearest nearest(SolidId solid, const Vec3& point) const override;
  void place(Vertex& vertex, const Contact& contact) const override;

  /// Calls visit(index) for each body that may be within `reach` of a point.
  template <class Visit>
  void visit_bodies(const Vec3& point, double reach, Visit visit) const {
    if (!tree_) return;
    tree_->visit_overlapping({point.array() - reach, point.array() + reach}, visit);
  }

  /// How much of the way from one point on a solid to another a contact line may slide at once: all of it, unless the
  /// solid falls away sharply on the way. A line must land on an edge to be held by it.
  double slide_share(SolidId solid, const Vec3& from, const Vec3& to) const;
  /// How far along its way from one point to another a vertex gets, in the frame of a body: to its end, unless that
  /// would take it deep into the body, or through it.
  Vec3 stopped_by(int body, const Vec3& from, const Vec3& to) const;
  /// The target length of edges on the part of a body that is nearest to a point.
  double edge_length_near(int body, const Vec3& point) const;
  /// At a point on the solid.
  ContactAngles contact_angles(SolidId solid, const Vec3& point, double time) const;

 private:
  Vec3 grounded(const Vec3& point) const;
  Vec3 projected(Vec3 point, const Contact& contact) const;

  double wet_edge_length(int body, const Vec3& point) const;

  const Case& setup_;
  const std::vector<RigidBody>& bodies_;
  Bounds tank_;
  std::vector<double> edges_per_radius_;
  std::optional<BoxTree> tree_;
};

}  // namespace meniscus::membrane
