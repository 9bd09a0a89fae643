#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "input_files.hpp"
#include "meniscus/geometry/mesh_file.hpp"
#include "meniscus/geometry/shapes.hpp"
#include "sections.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

using ShapePointer = std::shared_ptr<const Shape>;

/// A body may start this share of a cell inside a wall or another body, so that rounded positions can touch.
constexpr double touching_tolerance = 0.01;

/// Far outside this range a shape's integrals overflow or vanish.
double read_size(const Entry& entry) {
  const double size = entry.number(quantity::length, Range::positive);
  if (size < 1e-10 || size > 1e10) entry.fail("must be from 1e-10 m to 1e10 m");
  return size;
}

/// Reads shapes, and each mesh file once, however many bodies use it.
class ShapeReader {
 public:
  explicit ShapeReader(CaseFolder folder) : folder_(std::move(folder)) {}

  ShapePointer read(const Entry& shape) {
    const Entry entry = shape.choice({"sphere", "cylinder", "capsule", "box", "wire", "mesh"}, {"union"});
    if (entry.key() == "sphere") return read_sphere(entry);
    if (entry.key() == "cylinder") return read_rod(entry, make_cylinder);
    if (entry.key() == "capsule") return read_rod(entry, make_capsule);
    if (entry.key() == "box") return read_box(entry);
    if (entry.key() == "wire") return read_wire(entry);
    return read_mesh(entry);
  }

 private:
  static ShapePointer read_sphere(const Entry& entry) {
    entry.expect_keys({"radius"});
    const double radius = read_size(entry["radius"]);
    return entry.locate_errors([&] { return make_sphere(radius); });
  }

  static ShapePointer read_rod(const Entry& entry, ShapePointer (*make)(double, double)) {
    entry.expect_keys({"radius", "length"});
    const double radius = read_size(entry["radius"]);
    const double length = read_size(entry["length"]);
    return entry.locate_errors([&] { return make(radius, length); });
  }

  static ShapePointer read_box(const Entry& entry) {
    entry.expect_keys({"size"});
    const std::vector<Entry> sides = entry["size"].items(3);
    const Vec3 size{read_size(sides[0]), read_size(sides[1]), read_size(sides[2])};
    return entry.locate_errors([&] { return make_box(size); });
  }

  static ShapePointer read_wire(const Entry& entry) {
    entry.expect_keys({"radius", "points"});
    const double radius = read_size(entry["radius"]);
    std::vector<Vec3> points;
    for (const Entry& point : entry["points"].items()) points.push_back(point.vector(quantity::length));
    if (points.size() < 2) entry["points"].fail("expected a list of two or more points [x, y, z]");
    return entry.locate_errors([&] { return make_wire(radius, points); });
  }

  ShapePointer read_mesh(const Entry& entry) {
    entry.expect_keys({"file", "unit"});
    const Entry file = entry["file"];
    const Entry unit = entry["unit"];
    const fs::path path = folder_.path / file.name();
    if (!unit.is_given()) unit.fail("missing; a mesh file does not say its unit, so give one such as mm");
    const std::string unit_name = unit.text();
    const double scale = unit.locate_errors([&] { return parse_unit(unit_name, quantity::length); });
    ShapePointer& shape = meshes_[{path, scale}];
    if (!shape) shape = file.locate_errors([&] { return load_mesh(path, scale); });
    std::error_code unresolved;  // only on a rank that cannot see the file, whose copy of the text goes unused
    file.rewrite((fs::canonical(fs::absolute(path).parent_path(), unresolved) / path.filename()).string());
    return shape;
  }

  ShapePointer load_mesh(const fs::path& path, double scale) const {
    TriangleMesh mesh = parse_mesh(read_input_file(path, max_mesh_file_bytes, folder_.ranks), path.string());
    for (Vec3& point : mesh.points) point *= scale;
    return make_mesh_shape(std::move(mesh));
  }

  CaseFolder folder_;
  std::map<std::pair<fs::path, double>, ShapePointer> meshes_;
};

Quaternion read_rotation(const Entry& entry) {
  entry.expect_keys({"axis", "angle"});
  if (!entry["axis"].is_given() && !entry["angle"].is_given()) entry["angle"].or_number(0.0);
  const Vec3 axis = entry["axis"].or_vector(Vec3::UnitZ()).vector(quantity::number);
  if (axis.isZero(0.0)) entry["axis"].fail("must not be [0, 0, 0]");
  return Quaternion(Eigen::AngleAxisd(entry["angle"].number(quantity::angle), axis.stableNormalized()));
}

std::array<bool, 6> read_lock(const Entry& entry) {
  const Words words = {"x", "y", "z", "rx", "ry", "rz", "all", "none"};
  std::array<bool, 6> locked = {};
  for (const Entry& item : entry.is_list() ? entry.items() : std::vector{entry.or_text("none")}) {
    const std::size_t index = item.keyword(words);
    if (index < locked.size()) locked.at(index) = true;
    if (words[index] == "all") locked.fill(true);
  }
  return locked;
}

bool is_driven(const Body& body) { return std::ranges::count(body.locked, false) == 0; }

/// The mass of a body that nothing can accelerate does not matter, so it may be left out.
double read_mass(const Entry& entry, const Body& body, const Liquid& liquid) {
  const Entry density = entry["density"];
  const Entry mass = entry["mass"];
  if (density.is_given() && mass.is_given()) mass.fail("give either density or mass, not both");
  if (mass.is_given()) return mass.number(quantity::mass, Range::positive);
  if (is_driven(body)) density.or_number(liquid.density);
  if (!density.is_given()) entry.fail("needs a density or a mass");
  return density.number(quantity::density, Range::positive) * body.shape->mass_properties().volume;
}

Vec3 in_tank_frame(const Body& body, const Vec3& point) { return body.position + body.rotation * point; }

Bounds extent(const Body& body) {
  Bounds extent(body.position);
  for (const Ball& ball : body.shape->contact_balls()) {
    const Vec3 centre = in_tank_frame(body, ball.centre);
    extent.extend(Bounds(centre.array() - ball.radius, centre.array() + ball.radius));
  }
  return extent;
}

/// An obstacle or a driven body may reach through the walls; a free one must fit between them.
void check_placement(const Entry& entry, const Body& body, const Bounds& extent, const Domain& domain) {
  const std::string name = fmt::format("\"{}\"", excerpt(body.name));
  const Vec3 slack = Vec3::Constant(touching_tolerance * domain.spacing);
  const Vec3 room = is_driven(body) ? Vec3::Constant(10.0 * domain.size().norm()) : Vec3(domain.size() + 2.0 * slack);
  if (!(extent.sizes().array() <= room.array()).all()) {
    fail_outside(entry["shape"],
                 fmt::format("{} measures {:.3g} m, too large for the tank (is its unit right?)", name,
                             fmt::join(extent.sizes().eval(), " x ")),
                 domain);
  }
  if (!(body.shape->bounds().sizes().maxCoeff() >= touching_tolerance * domain.spacing)) {
    entry["shape"].fail(name + " is less than a hundredth of a cell across (is its unit right?)");
  }
  const Bounds tank(domain.bounds().min() - slack, domain.bounds().max() + slack);
  if (is_driven(body) ? !tank.intersects(extent) : !tank.contains(extent)) {
    fail_outside(entry["position"],
                 fmt::format("{} reaches outside the tank, from [{:g}] to [{:g}] m", name,
                             fmt::join(extent.min(), ", "), fmt::join(extent.max(), ", ")),
                 domain);
  }
}

bool reaches_into(const Body& body, const Body& other, double depth) {
  return std::ranges::any_of(body.shape->contact_balls(), [&](const Ball& ball) {
    const Vec3 centre = other.rotation.conjugate() * (in_tank_frame(body, ball.centre) - other.position);
    return other.shape->distance(centre, ball.radius + depth) < ball.radius - depth;
  });
}

void check_apart(const Entry& entry, const Body& body, const Body& other, const Domain& domain) {
  const double depth = touching_tolerance * domain.spacing;
  if (is_driven(body) && is_driven(other)) return;
  if (reaches_into(body, other, depth) || reaches_into(other, body, depth)) {
    entry["position"].fail(
        fmt::format("\"{}\" overlaps \"{}\"; move them apart", excerpt(body.name), excerpt(other.name)));
  }
}

Body read_body(const Entry& entry, const Liquid& liquid, ShapeReader& shapes, std::set<std::string>& names) {
  entry.expect_keys({"name", "shape", "density", "mass", "contact_angle", "position", "rotation", "velocity",
                     "angular_velocity", "lock"},
                    {"force", "friction", "attach"});
  Body body;
  body.name = read_new_name(entry["name"], names);
  body.shape = shapes.read(entry["shape"]);
  body.locked = read_lock(entry["lock"]);
  body.mass = read_mass(entry, body, liquid);
  if (!std::isnormal(body.mass)) entry.fail(fmt::format("a mass of {:g} kg is out of range", body.mass));
  body.contact_angle = read_contact_angle(entry["contact_angle"], body.contact_angle);
  body.position = entry["position"].vector(quantity::length);
  body.rotation = read_rotation(entry["rotation"]);
  body.velocity = entry["velocity"].or_vector(body.velocity).vector(quantity::velocity);
  body.angular_velocity = entry["angular_velocity"].or_vector(body.angular_velocity).vector(quantity::angular_velocity);
  return body;
}

}  // namespace

std::vector<Body> read_bodies(const Entry& list, const Case& setup, const CaseFolder& folder) {
  ShapeReader shapes(folder);
  std::set<std::string> names;
  std::vector<Body> bodies;
  std::vector<Bounds> extents;
  for (const Entry& entry : list.items()) {
    const Body& body = bodies.emplace_back(read_body(entry, setup.liquid, shapes, names));
    extents.push_back(extent(body));
    check_placement(entry, body, extents.back(), setup.domain);
    for (std::size_t other = 0; other + 1 < bodies.size(); ++other) {
      if (extents[other].intersects(extents.back())) check_apart(entry, body, bodies[other], setup.domain);
    }
  }
  return bodies;
}

}  // namespace meniscus
