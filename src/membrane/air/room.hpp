#pragma once

#include <vector>

#include "membrane/scene.hpp"

namespace meniscus::membrane {

// The dry solids around a pocket have no mesh, so its room cannot be summed afresh. It is followed through each move
// and each edit instead.

/// A body's dry face towards a pocket.
struct DryFace {
  int pocket;
  int body;
  Vec6 swelling;  ///< dotted with the body's velocity, the rate at which that face makes room
};

/// They are the same on every rank. Collective.
std::vector<DryFace> find_dry_faces(const Scene& scene, const Domain& domain);

/// Follows the pockets' room through a move of the vertices and the bodies. Both calls are collective.
class RoomKeeper {
 public:
  RoomKeeper(const Scene& before, const Domain& domain);
  void follow(Scene& after) const;

 private:
  const Domain& domain_;
  std::vector<Vec3> positions_;
  std::vector<RigidBody> bodies_;
  std::vector<DryFace> faces_;
};

/// Takes what edits of the mesh have swept from the pockets' room. Collective.
void collect_swept_volumes(Scene& scene);

}  // namespace meniscus::membrane
