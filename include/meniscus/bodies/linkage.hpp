#pragma once

#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus {

/// The bodies as hinges join them, in their present pose. A hinge's angle is prescribed, so the bodies of a linkage
/// answer a force as one rigid body would, with the six freedoms and the locks of its root. A body without hinges is
/// a linkage of one.
class Linkages {
 public:
  explicit Linkages(const std::vector<RigidBody>& bodies);

  int root(int body) const { return bodies_[body].root.value_or(body); }
  bool is_alone(int body) const { return totals_[root(body)].members == 1; }
  /// The mass of the body's whole linkage.
  double mass(int body) const { return totals_[root(body)].mass; }
  /// From the body's centre of mass to that of its linkage.
  Vec3 to_centre(int body) const { return totals_[root(body)].centre - arm(body); }
  /// The change of a root's velocity for a unit impulse on it; zero in the locked components.
  const Mat6& mobility(int root) const { return totals_[root].mobility; }
  const Mat6& inertia(int root) const { return totals_[root].inertia; }

  /// A wrench on a body, as one on its root.
  Vec6 at_root(int body, const Vec6& wrench) const { return shifted(wrench, -arm(body)); }
  /// What a motion of its root does to a body.
  Vec6 from_root(int body, const Vec6& motion) const {
    return stacked(motion.head<3>() + motion.tail<3>().cross(arm(body)), motion.tail<3>());
  }
  /// The change of every body's velocity under an impulse on each.
  std::vector<Vec6> response(const std::vector<Vec6>& impulses) const;

 private:
  struct Total {
    int members = 0;
    double mass = 0.0;
    Vec3 centre = Vec3::Zero();   ///< from the root's
    Mat6 inertia = Mat6::Zero();  ///< about the root's centre
    Mat6 mobility = Mat6::Zero();
  };

  Vec3 arm(int body) const { return bodies_[body].position - bodies_[root(body)].position; }

  const std::vector<RigidBody>& bodies_;
  std::vector<Total> totals_;  ///< by root
};

/// The bodies of a case, at rest in their initial pose.
std::vector<RigidBody> make_bodies(const Case& setup);

/// Puts each limb where its root and the hinges between them hold it at `time`.
void pose_limbs(std::vector<RigidBody>& bodies, const Case& setup, double time);

/// Each body's velocity less what it has from its root, if the hinges turn at their mean rates between two times.
std::vector<Vec6> limb_velocities(const std::vector<RigidBody>& bodies, const Case& setup, double from, double to);

}  // namespace meniscus
