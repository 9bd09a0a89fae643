#pragma once

#include <optional>
#include <vector>

#include "meniscus/bodies/rigid_body.hpp"
#include "meniscus/input/case.hpp"

namespace meniscus::membrane {

/// A place where liquid may enter or leave: a nozzle, or a side that is a reservoir. It is where its solid now is.
struct Port {
  enum class Kind {
    discharge,  ///< a nozzle with an even flow at a given rate
    pressure,   ///< the same, with a given mean pressure
    reservoir   ///< a given pressure throughout
  };

  Kind kind;
  SolidId solid;
  Vec3 centre;    ///< where its pressure is given
  Vec3 axis;      ///< unit, into the liquid
  double radius;  ///< infinite for a reservoir
  const TimeTable* value;

  /// For a point on its solid, or over it.
  bool covers(const Vec3& point) const { return tangential(point - centre, axis).norm() <= radius; }
};

/// The nozzles in their order, and then the reservoirs.
std::vector<Port> find_ports(const Case& setup, const std::vector<RigidBody>& bodies);
bool has_ports(const Case& setup);

/// Whether liquid may pass a side of the tank beside a point.
bool is_open(const std::vector<Port>& ports, SolidId side, const Vec3& point);
bool is_open_anywhere(const std::vector<Port>& ports, SolidId side);

/// The case with a hemisphere of liquid on each nozzle that is to feed some and has none over it.
Case with_nozzles_primed(Case setup);

}  // namespace meniscus::membrane
