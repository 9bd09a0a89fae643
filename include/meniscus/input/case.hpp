#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "meniscus/core/time_table.hpp"
#include "meniscus/core/vec.hpp"
#include "meniscus/geometry/shape.hpp"

namespace meniscus {

// A checked case, in SI with angles in radians. The initialisers are the defaults of the case file.

struct Liquid {
  double density = 1000.0;             ///< kg/m^3
  double viscosity = 1.0e-3;           ///< Pa s
  TimeTable surface_tension = 0.0728;  ///< N/m
};

struct Wall {
  TimeTable contact_angle = pi / 2;  ///< through the liquid
};

/// The tank: a closed box of cubic cells.
struct Domain {
  Vec3 origin = Vec3::Zero();
  Index3 cells = {0, 0, 0};
  double spacing = 0.0;
  Wall walls;  ///< the sides and the lid
  Wall floor;

  Vec3 size() const { return spacing * Vec3(cells[0], cells[1], cells[2]); }
  Bounds bounds() const { return {origin, origin + size()}; }
};

/// Liquid below z = level + amplitude cos(m pi x / Lx) cos(n pi y / Ly), with x and y from the tank's origin.
struct Pool {
  double level = 0.0;
  double amplitude = 0.0;
  std::array<int, 2> mode = {0, 0};
};

/// Liquid within r = radius + amplitude P_mode(cos theta), with theta from the z axis.
struct Drop {
  Vec3 center = Vec3::Zero();
  double radius = 0.0;
  double amplitude = 0.0;
  int mode = 0;
};

struct LiquidBox {
  Vec3 min = Vec3::Zero();
  Vec3 max = Vec3::Zero();
};

/// Liquid from floor to lid within r = radius + amplitude cos(mode pi z / Lz), with z from the floor.
struct Jet {
  std::array<double, 2> center = {0.0, 0.0};
  double radius = 0.0;
  double amplitude = 0.0;
  int mode = 0;
};

struct InitialLiquid {
  std::variant<Pool, Drop, LiquidBox, Jet> shape;
  Vec3 velocity = Vec3::Zero();
};

struct Body {
  std::string name;
  std::shared_ptr<const Shape> shape;
  double mass = 0.0;  ///< kg
  TimeTable contact_angle = pi / 2;
  Vec3 position = Vec3::Zero();  ///< of the centre of mass
  Quaternion rotation = Quaternion::Identity();
  Vec3 velocity = Vec3::Zero();
  Vec3 angular_velocity = Vec3::Zero();
  std::array<bool, 6> locked = {};  ///< x, y, z, rx, ry, rz in the tank's axes: these keep their initial velocity
};

struct TimeSettings {
  double end = 0.0;
  std::optional<double> step;  ///< automatic if empty
  bool settle = false;
};

struct Probe {
  enum class Kind { height, pressure };

  std::string name;
  Kind kind = Kind::height;
  Vec3 position = Vec3::Zero();  ///< a height probe has no z
};

struct OutputSettings {
  std::optional<double> every;             ///< no frames if empty
  std::optional<double> checkpoint_every;  ///< in simulated time; by wall time if empty
  int keep_checkpoints = 3;
};

struct MembraneSettings {
  enum class Scheme { second_order, backward_euler };

  double thickness = 0.0;   ///< m, of the film's inertia
  double refinement = 1.0;  ///< surface edges per cell width, away from bodies
  Scheme scheme = Scheme::second_order;
};

enum class ModelKind { membrane };

struct Case {
  ModelKind model = ModelKind::membrane;
  Liquid liquid;
  Vec3 gravity = {0.0, 0.0, -9.81};
  Domain domain;
  std::vector<InitialLiquid> initial;
  std::vector<Body> bodies;
  TimeSettings time;
  std::vector<Probe> probes;
  OutputSettings output;
  MembraneSettings membrane;
};

}  // namespace meniscus
