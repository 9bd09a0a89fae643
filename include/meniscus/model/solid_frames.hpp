#pragma once

#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/io/frame.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// Appends the series "bodies" and "terrain", if the case has them.
void add_solid_frames(std::vector<Frame>& frames, const Domain& domain, const std::vector<RigidBody>& bodies,
                      const Communicator& ranks);

}  // namespace meniscus
