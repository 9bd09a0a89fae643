#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "meniscus/core/metric.hpp"
#include "meniscus/core/solid_id.hpp"
#include "meniscus/core/time_table.hpp"
#include "meniscus/core/vec.hpp"
#include "meniscus/core/vector_table.hpp"
#include "meniscus/geometry/shape.hpp"

namespace meniscus {

// A checked case, in SI with angles in radians. The initialisers are the defaults of the case file.

struct Liquid {
  double density = 1000.0;             ///< kg/m^3
  double viscosity = 1.0e-3;           ///< Pa s
  TimeTable surface_tension = 0.0728;  ///< N/m
};

/// The air has no inertia.
struct Air {
  bool can_be_trapped = true;     ///< otherwise it has the ambient pressure everywhere
  TimeTable pressure = 101325.0;  ///< Pa: the ambient one
  double exponent = 1.4;          ///< a pocket keeps P V^exponent
  double viscosity = 1.8e-5;      ///< Pa s; it acts only in the film on a solid of 180 degrees
};

/// Raises the coverage of the free surface within a ball to some value.
struct Dab {
  Vec3 center = Vec3::Zero();
  double radius = 0.0;
  TimeTable coverage;
};

/// An insoluble one. Its coverage c is the share of saturation.
struct Surfactant {
  enum class Law { langmuir, linear };
  struct Patch {
    Dab dab;
    double time = 0.0;
  };

  Law law = Law::langmuir;
  double elasticity = 0.0;     ///< N/m
  double least_tension = 0.0;  ///< N/m
  double diffusivity = 0.0;    ///< m^2/s
  double decay = 0.0;          ///< 1/s
  double coverage = 0.0;       ///< at time 0
  std::vector<Patch> patches;
};

class Terrain;
struct MapFile;

/// How the liquid meets a solid.
struct Wetting {
  TimeTable contact_angle = pi / 2;         ///< through the liquid; with a receding angle, the advancing one
  std::optional<TimeTable> receding_angle;  ///< `pinned` advances at pi and recedes at 0
  bool slip = false;
  double slip_length = 0.0;          ///< m, Navier's
  double microscopic_length = 1e-8;  ///< m, in Cox's law
  double line_friction = 0.0;        ///< Pa s: a force on a contact line, per length and speed
};

/// One of the tank's six sides. A mirror has slip and a right angle.
struct Side {
  enum class Kind { wall, mirror, absorbing, reservoir };

  Kind kind = Kind::wall;
  Wetting wetting;
  std::string key = "domain.walls";  ///< that gave it, for messages
  double width = 0.0;                ///< m, of the strip in which an absorbing side damps waves
  TimeTable pressure = 0.0;          ///< Pa above the ambient: a reservoir's, at the middle of its lowest edge or face
};

/// The tank: a box of cells. For the cellular model it is one cell high, and has no lid.
struct Domain {
  Vec3 origin = Vec3::Zero();
  Index3 cells = {0, 0, 0};
  double spacing = 0.0;                  ///< the width of cubic cells, or the greatest of graded ones
  std::shared_ptr<const Metric> graded;  ///< null for cubes
  std::array<Side, SolidId::sides> sides;
  std::shared_ptr<const MapFile> heightmap;  ///< if the floor has one
  std::shared_ptr<const Terrain> terrain;    ///< the heightmap as a solid, for the membrane and sph models
  std::string projection;                    ///< of x and y, if the case or one of its maps names it

  Vec3 size() const { return graded ? graded->bounds().sizes() : Vec3(spacing * Vec3(cells[0], cells[1], cells[2])); }
  Bounds bounds() const { return graded ? graded->bounds() : Bounds(origin, origin + size()); }
  // As in Metric.
  double resolution(const Vec3& point) const { return graded ? graded->resolution(point) : spacing; }
  double finest_resolution() const { return graded ? graded->finest_resolution() : spacing; }
  Vec3 narrowest(const Bounds& box) const { return graded ? graded->narrowest(box) : Vec3::Constant(spacing); }

  const Side& side(SolidId solid) const { return sides[solid.number()]; }
  /// Whether a solid is a plane side of the tank. A floor with a heightmap is not.
  bool is_plane(SolidId solid) const { return solid.is_side() && (solid != tank_floor || !terrain); }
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
  /// m^3, if the case gives it: of the part inside the tank and outside the solids. The radius then follows from it.
  std::optional<double> volume = {};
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

/// Liquid in the shape of a body.
struct Region {
  std::shared_ptr<const Shape> shape;
  Vec3 position = Vec3::Zero();  ///< of the centroid
  Quaternion rotation = Quaternion::Identity();
};

struct InitialLiquid {
  std::variant<Pool, Drop, LiquidBox, Jet, Region> shape;
  Vec3 velocity = Vec3::Zero();
  bool is_bubble = false;  ///< and so is cut out of all the others
};

/// Joins a body to another, about an axis that is fixed in both.
struct Hinge {
  int parent = 0;              ///< the other body's place in the list; hinges form no loop
  Vec3 anchor = Vec3::Zero();  ///< a point of the axis, in the initial pose
  Vec3 axis = Vec3::UnitZ();   ///< unit, in the initial pose
  TimeTable angle;             ///< right-handed about the axis; the initial pose is that of time 0
};

/// Pulls a body's centre of mass x towards an anchor a, with the force stiffness (a - x) + damping d(a - x)/dt.
struct Spring {
  VectorTable anchor;
  double stiffness = 0.0;  ///< N/m
  double damping = 0.0;    ///< N s/m
};

struct Body {
  std::string name;
  std::shared_ptr<const Shape> shape;
  double mass = 0.0;  ///< kg
  Wetting wetting;
  Vec3 position = Vec3::Zero();  ///< of the centre of mass
  Quaternion rotation = Quaternion::Identity();
  VectorTable velocity;             ///< its locked components follow this, and the others start with it
  VectorTable angular_velocity;     ///< likewise
  std::array<bool, 6> locked = {};  ///< x, y, z, rx, ry, rz in the tank's axes
  VectorTable force;                ///< N, at the centre of mass, in the tank's axes
  VectorTable torque;               ///< N m, in the tank's axes
  double friction = 0.3;            ///< Coulomb's coefficient; two bodies take the smaller of theirs
  std::optional<Hinge> hinge;
  std::optional<Spring> spring;
  std::optional<Dab> releases;        ///< it is given in the initial pose, moves with the body, and acts all the time
  std::array<bool, 3> mirrored = {};  ///< by axis: whether its centre lies on a mirror across that one

  /// The part of it that is in the tank, and not in a mirror. All the members are those of the whole body.
  double share() const { return (mirrored[0] ? 0.5 : 1.0) * (mirrored[1] ? 0.5 : 1.0) * (mirrored[2] ? 0.5 : 1.0); }
};

/// A disc through which liquid enters or leaves. It is given in the initial pose, and moves with its carrier.
struct Nozzle {
  enum class Kind { discharge, pressure };

  Vec3 center = Vec3::Zero();
  Vec3 axis = -Vec3::UnitZ();  ///< unit, out of the carrier: the way in which liquid enters
  double radius = 0.0;
  Kind kind = Kind::discharge;
  TimeTable value;  ///< the inflow in m^3/s, or the pressure above the ambient in Pa
  SolidId carrier;  ///< a plane wall or a driven body; none for an sph nozzle that stands free
};

struct TimeSettings {
  double end = 0.0;
  std::optional<double> step;  ///< automatic if empty
  bool settle = false;
};

struct Probe {
  /// Only the cellular model has a discharge, and it lacks the three after that.
  enum class Kind { height, pressure, velocity_x, velocity_y, discharge, velocity_z, section, neck };

  std::string name;
  Kind kind = Kind::height;
  Vec3 position = Vec3::Zero();  ///< a height probe has no z
  Vec3 end = Vec3::Zero();       ///< of the line from `position` across which a discharge is measured
  /// A section is the liquid's area in the plane across this axis through `position`, and a neck is the least such area
  /// from there up to `end`.
  int axis = 2;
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
  double body_refinement = 1.0;  ///< divides the edges on a body, which follow its size and not the cells'
};

struct SphSettings {
  enum class Tension { physical, akinci };
  enum class Device { cpu, gpu, emulated };  ///< the last runs the GPU's code on the processor

  Tension tension = Tension::physical;
  Device device = Device::cpu;
  double density_tolerance = 1.0e-4;
  double divergence_tolerance = 1.0e-3;
  // Akinci's coefficients, which follow from the tension and the contact angles unless given.
  std::optional<double> cohesion;
  std::optional<double> curvature;
  std::optional<double> adhesion;
  std::vector<Bounds> drains;  ///< they remove the particles that enter them
};

/// The cells (i, j) from `begin` up to but not including `end`.
struct CellRange {
  std::array<int, 2> begin = {0, 0};
  std::array<int, 2> end = {0, 0};
};

/// All the cells of a range, or some of each of its rows.
struct Area : CellRange {
  std::vector<std::array<int, 2>> chords = {};

  /// The first column of row j, and the end of them.
  std::array<int, 2> columns(int j) const {
    if (j < begin[1] || j >= end[1]) return {0, 0};
    return chords.empty() ? std::array{begin[0], end[0]} : chords[j - begin[1]];
  }
};

struct Source {
  enum class Kind { depth, discharge };

  Area area;
  Kind kind = Kind::depth;
  TimeTable value;  ///< the least depth in m, or the inflow in m^3/s, which is negative for a pump
};

/// A stretch of a side through which water may pass.
struct Opening {
  enum class Kind { inflow, level, open };

  Kind kind = Kind::open;
  SolidId side;
  CellRange cells;  ///< along it
  TimeTable value;  ///< the inflow in m^3/s, or the level in m
  std::string key;  ///< that gave it, for messages
};

/// A property of the ground: one value, or a map.
struct GroundProperty {
  double value = 0.0;  ///< with a map, its largest
  std::shared_ptr<const MapFile> map = {};
};

/// Of Green and Ampt's infiltration.
struct Soil {
  GroundProperty conductivity;  ///< m/s
  GroundProperty suction;       ///< m, at the wetting front
  GroundProperty deficit;       ///< the share of the soil's volume that water can still fill
};

/// Liquid up to the levels of a map.
struct InitialSurface {
  std::shared_ptr<const MapFile> levels;
  Vec3 velocity = Vec3::Zero();
  int place = 0;  ///< in the case's list of initial shapes
};

struct CellularSettings {
  enum class Rules { local, shallow_water };

  Rules rules = Rules::shallow_water;
  double k1 = 0.1;
  double k2 = 0.25;
  double k3 = 1.0;
  double decay = 0.01;
  GroundProperty manning;   ///< s/m^(1/3)
  double wet_depth = 0.01;  ///< m; shallower water has not arrived, and sets no record of speed
  TimeTable rain;           ///< m/s
  std::optional<Soil> soil;
  std::vector<InitialSurface> surfaces;
  std::vector<Source> sources;
  std::vector<Area> drains;
  std::vector<Opening> openings;
};

enum class ModelKind { membrane, sph, cellular };

struct Case {
  ModelKind model = ModelKind::membrane;
  Liquid liquid;
  Air air;
  std::optional<Surfactant> surfactant;
  VectorTable gravity = {0.0, 0.0, -9.81};  ///< in the tank's frame
  Domain domain;
  std::vector<InitialLiquid> initial;
  std::vector<Body> bodies;
  std::vector<Nozzle> nozzles;
  TimeSettings time;
  std::vector<Probe> probes;
  OutputSettings output;
  MembraneSettings membrane;
  SphSettings sph;
  CellularSettings cellular;

  const Wetting& wetting(SolidId solid) const {
    return solid.is_body() ? bodies[solid.body()].wetting : domain.side(solid).wetting;
  }
};

}  // namespace meniscus
