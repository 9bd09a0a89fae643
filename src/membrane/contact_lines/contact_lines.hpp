#pragma once

#include <cstdint>
#include <vector>

#include "membrane/contact_lines/eased_angles.hpp"

namespace meniscus::membrane {

/// What the solids do to the contact lines' sliding beyond Young's force, at the owned vertices: the dry friction of
/// hysteresis, and the viscous friction of the wedge below the grid.
class ContactLines {
 public:
  /// `pulls` are the forces of the liquid along each vertex's direction, and `young` those of the solids.
  /// `dt` is 0 in settling.
  ContactLines(const Kinematics& kinematics, const Case& setup, const Loads& loads, const std::vector<double>& pulls,
               const std::vector<double>& young, double dt);

  /// Adds tau f to the forces, and tau^2 K and tau times the friction to S.
  void add_to(BlockSystem& system, double tau) const;
  /// Along a vertex's direction, beyond Young's force and the viscous friction.
  double force(int v) const { return sliders_[v].force; }
  double friction(int v) const { return sliders_[v].friction; }
  double stiffness(int v) const { return sliders_[v].stiffness; }
  /// A vertex's own `speed`, or 0 if that goes against the angle that it was solved with. It then sticks.
  double allowed(int v, double speed) const;

  /// In W, for a vertex that ends the step at its own `speed`, while the bodies have their `velocities`.
  double dissipation(int v, double speed, const std::vector<Vec6>& velocities) const;
  /// In N: the part of `force` that comes from easing the angles.
  double easing(int v) const { return sliders_[v].easing; }
  bool is_over_nozzle(int v) const { return angles_.depth_in_nozzle(v) > 0.0; }
  /// The torque of the friction on a vertex's body, about its axes of symmetry.
  Vec6 torque(int v, double speed, const std::vector<Vec6>& velocities) const;

 private:
  enum class Way : std::uint8_t { either, forward, backward, stuck };

  struct Slider {
    double force = 0.0;
    double easing = 0.0;
    double hysteresis = 0.0;  ///< N that the solid's own two angles can hold
    double friction = 0.0;    ///< kg/s
    double damping = 0.0;     ///< likewise, but against a change of speed within the step
    double stiffness = 0.0;
    Way way = Way::either;
  };

  double tension_at(int v) const { return loads_.tension_at(kinematics_.mesh().vertices[v]); }
  void add_lift(const HalfEdge& edge);
  void choose_way(int v, double pull, double young, double dt);
  double apparent_angle(const HalfEdge& edge, double pull) const;
  /// `net` is the `pull` with the forces of the solid.
  void add_friction(const HalfEdge& edge, double pull, double net);
  /// Dotted with the velocity of a vertex's body, it gives the speed at which the body turns under the line.
  Vec6 spin_lever(int v) const;
  double slip(int v, double speed, const std::vector<Vec6>& velocities) const;

  const Kinematics& kinematics_;
  const Case& setup_;
  const Loads& loads_;
  EasedAngles angles_;
  std::vector<Slider> sliders_;
};

}  // namespace meniscus::membrane
