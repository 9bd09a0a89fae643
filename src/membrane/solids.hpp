#pragma once

#include <optional>
#include <vector>

#include "membrane/loads.hpp"
#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/geometry/box_tree.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/surface/remesh.hpp"

namespace meniscus::membrane {

/// In cells: the mesh treats no body as having a smaller feature radius than this.
inline constexpr double least_radius = 0.25;

/// The target length of the surface's edges far from bodies.
inline double open_edge_length(const Case& setup, const Vec3& point) {
  return setup.domain.resolution(point) / setup.membrane.refinement;
}
inline OpenLengths open_lengths(const Case& setup) {
  return {setup.domain.finest_resolution() / setup.membrane.refinement,
          setup.domain.spacing / setup.membrane.refinement};
}
/// Their target length on a body as a whole; on a union it follows the part.
double edge_length_on(const Shape& shape, const Vec3& position, const Case& setup);

/// Whether a solid has 180 degrees throughout. The liquid then rides over it on air.
inline bool repels(const Wetting& wetting) {
  return ContactAngles{pi, wetting.receding_angle.value_or(wetting.contact_angle).least()}.repels();
}
/// Whether the liquid sticks to a solid.
inline bool holds_liquid(const Wetting& wetting) { return !wetting.slip && !repels(wetting); }

/// Whether a vertex is on a contact line along which the liquid slips freely: on one plane that does not hold it.
inline bool slides_along_line(const Contact& contact, const Case& setup) {
  return contact.free && contact.solids.size() == 1 && setup.domain.is_plane(contact.solids[0]) &&
         !holds_liquid(setup.wetting(contact.solids[0]));
}

/// Where another solid meets the one that a point is on.
struct Crease {
  SolidId solid;
  double distance;
  double opening;  ///< the angle between the two, in radians
};

/// The tank, its ground and the bodies as the surface meets them. The bodies must not move while it lives.
///
/// A body that lies flush on another solid is sealed to it: the face between them is none of its surface, and its
/// flanks go straight on into the other solid.
class Solids {
 public:
  Solids(const Case& setup, const std::vector<RigidBody>& bodies);

  bool is_plane(SolidId solid) const { return setup_.domain.is_plane(solid); }
  Nearest nearest(SolidId solid, const Vec3& point) const;
  /// The signed distance to a body, or `reach` if that is less.
  double distance(int body, const Vec3& point, double reach) const;
  /// Puts a vertex on the solids of `contact` and out of the others, and sets its `touching` and `edge_length`.
  void place(Vertex& vertex, const Contact& contact) const;
  /// Within `reach` of a point on a solid.
  ShortList<Crease, 4> creases_near(SolidId solid, const Vec3& point, double reach) const;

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

 private:
  Nearest unsealed_nearest(SolidId solid, const Vec3& point) const;
  /// The normal of the solid that covers a place on a body, if one does.
  std::optional<Vec3> cover(int body, const Nearest& place) const;
  /// Returns whether the two solids meet near the point, which is otherwise left as it is.
  bool move_to_crease(SolidId one, SolidId other, Vec3& point) const;
  Vec3 grounded(const Vec3& point) const;
  Vec3 projected(Vec3 point, const Contact& contact) const;

  double wet_edge_length(int body, const Vec3& point) const;

  const Case& setup_;
  const std::vector<RigidBody>& bodies_;
  Bounds tank_;
  std::vector<double> edges_per_radius_;
  std::vector<double> least_radii_;
  std::optional<BoxTree> tree_;
  std::vector<std::vector<SolidId>> neighbours_;  ///< by body: the solids that it may touch
};

/// The solids with their contact angles, for remeshing.
class WettedSolids : public Surroundings {
 public:
  WettedSolids(const Case& setup, const std::vector<RigidBody>& bodies, const Loads& loads)
      : solids_(setup, bodies), loads_(loads) {}

  Nearest nearest(SolidId solid, const Vec3& point) const override { return solids_.nearest(solid, point); }
  void place(Vertex& vertex, const Contact& contact) const override { solids_.place(vertex, contact); }
  ContactAngles contact_angles(SolidId solid) const override { return loads_.angles_on(solid); }

 private:
  Solids solids_;
  const Loads& loads_;
};

}  // namespace meniscus::membrane
