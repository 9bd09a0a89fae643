#pragma once

#include <span>
#include <vector>

#include "membrane/scene.hpp"
#include "membrane/solids.hpp"
#include "meniscus/bodies/linkage.hpp"
#include "meniscus/solver/block_system.hpp"

namespace meniscus::membrane {

/// How a vertex may move. A dry vertex has one speed, along its normal. A vertex on a contact line has one, along the
/// solid and across the line. A vertex on a body also moves with the body.
struct Freedom {
  Contact contact;
  Vec3 direction = Vec3::Zero();        ///< of its own speed, out of the liquid; zero if it has none
  Vec3 volume_gradient = Vec3::Zero();  ///< m^2
  Vec3 free_area = Vec3::Zero();        ///< a third of its free triangles' area vectors
  Vec3 solid_normal = Vec3::Zero();     ///< of its body, or else of its first solid
  double curvature = 0.0;               ///< of that solid along `direction`
  double line_length = 0.0;             ///< its share of the contact line
  ShortList<double, 3> wetting;         ///< for each solid, the area wetted by a unit move along `direction`
  bool on_sharp_edge = false;           ///< whether that solid turns much within an edge's length

  bool has_speed() const { return !direction.isZero(0.0); }
};

/// The force of a pressure on a vertex. A line that slides over a solid displaces liquid with its free triangles alone.
/// Its wet ones tilt only because they are chords, and their force would drive it off a sharp edge too soon.
struct Push {
  Vec3 whole = Vec3::Zero();
  Vec3 wet = Vec3::Zero();  ///< the part of it that acts on the vertex's body, and not on its own speed

  void add(const Vec3& force, bool on_wet) {
    whole += force;
    if (on_wet) wet += force;
  }
  Vec3 free() const { return whole - wet; }
};

/// For every vertex, ghosts too. Collective.
std::vector<Freedom> find_freedoms(const Scene& scene, const Solids& solids);

struct Term {
  Unknown unknown;
  double weight;
};
/// A linear function of the unknowns.
using Terms = ShortList<Term, 7>;

/// The unknowns y of the surface and the bodies, and the map v = T y to the vertices' velocities. The rows of these
/// unknowns in a BlockSystem read  -S y + ... = -f,  with S positive.
///
/// A turn of a body about an axis of symmetry changes no shape, so T leaves it out. Otherwise the mesh's facets would
/// roll a sphere for ever.
class SurfaceUnknowns {
 public:
  static constexpr int surface_block = 1;
  static constexpr int body_block = 2;

  /// Fills in this rank's counts of those two `blocks`. The first rank holds the bodies' unknowns. Collective.
  static Numbering number(const Scene& scene, const std::vector<Freedom>& freedoms, std::vector<int> blocks);
  /// Collective.
  SurfaceUnknowns(const Scene& scene, const std::vector<Freedom>& freedoms, const Numbering& numbering);

  const Scene& scene() const { return scene_; }
  const Linkages& linkages() const { return linkages_; }
  const Freedom& freedom(int v) const { return freedoms_[v]; }

  /// The velocity of a vertex, dotted with `vector`.
  Terms along(int v, const Vec3& vector) const { return along(v, Push{vector}); }
  Terms along(int v, const Push& push) const;
  /// That of its own speed, or `no_unknown`.
  Unknown speed_unknown(int v) const { return speeds_[v]; }
  /// That of a component of a body's velocity, or `no_unknown`.
  Unknown body_unknown(int body, int k) const { return body_unknowns_[body][k]; }
  /// Its own speed, times `weight`.
  Terms speed(int v, double weight = 1.0) const;
  /// The velocity of a body, dotted with `wrench`.
  Terms of_body(int body, const Vec6& wrench) const;
  /// The force and torque that a force on a vertex puts on the vertex's body.
  Vec6 wrench(int v, const Vec3& force) const;
  /// The velocity that a motion of its body gives a vertex; zero if it is on none.
  Vec3 carried(int v, const std::vector<Vec6>& motions) const;

  /// The part of a vertex's mean velocity along its direction, beyond what its body gives it.
  double own_mean_speed(int v) const;

  /// A solution's body motions. Collective.
  std::vector<Vec6> body_motions(const Solution& solution) const;
  /// The own speed of an owned vertex in a solution.
  double solved_speed(int v, const Solution& solution) const;

 private:
  const Scene& scene_;
  Linkages linkages_;
  const std::vector<Freedom>& freedoms_;
  Unknown first_;
  std::vector<Unknown> speeds_;
  std::vector<std::array<Unknown, 6>> body_unknowns_;  ///< none for a limb
};

/// Adds a force that does the work `force` times `terms`.
void add_force(BlockSystem& system, const Terms& terms, double force);
/// Adds `weight` times rows columns^T to S.
void add_resistance(BlockSystem& system, const Terms& rows, const Terms& columns, double weight);
/// Adds the force of a friction whose rate of sliding is `known` plus the `terms`, which may name an unknown twice.
void add_friction(BlockSystem& system, std::span<const Term> terms, double known, double friction);
/// Adds a matrix to the block of S between two bodies, or of one.
void add_resistance(BlockSystem& system, const SurfaceUnknowns& unknowns, int body, int other, const Mat6& matrix);

/// Adds `weight` times terms terms^T to the preconditioner; the terms are in one block.
void add_to_preconditioner(BlockSystem& system, std::span<const Term> terms, double weight);

/// Sums a list of wrenches over the ranks. Collective.
void sum_wrenches(const Communicator& ranks, std::vector<Vec6>& wrenches);

}  // namespace meniscus::membrane
