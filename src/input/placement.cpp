#include "placement.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "meniscus/geometry/terrain.hpp"

namespace meniscus::input {
namespace {

Vec3 in_tank_frame(const Body& body, const Vec3& point) { return body.position + body.rotation * point; }

Bounds extent(const Body& body) {
  Bounds extent(body.position);
  for (const Ball& ball : body.shape->contact_balls()) {
    const Vec3 centre = in_tank_frame(body, ball.centre);
    extent.extend(Bounds(centre.array() - ball.radius, centre.array() + ball.radius));
  }
  return extent;
}

/// Whether a body is flush with the two sides along an axis, or reaches through them where they slip.
bool spans(const Bounds& extent, const Domain& domain, int axis) {
  const double slack = touching_tolerance * domain.finest_resolution();
  const auto is_met = [&](SolidId side) {
    const double beyond = (side.is_upper() ? 1.0 : -1.0) * (side.coordinate(extent) - side.coordinate(domain.bounds()));
    return domain.is_plane(side) && beyond > -slack && (beyond < slack || domain.side(side).wetting.slip);
  };
  return is_met(SolidId::lower_side(axis)) && is_met(SolidId::upper_side(axis));
}

/// The body's volume between two planes across an axis, by the midpoint rule.
double volume_between(const Body& body, Bounds box, int axis, double from, double to) {
  constexpr int samples = 32;
  if (to <= from) return 0.0;
  box.min()[axis] = from;
  box.max()[axis] = to;
  int inside = 0;
  for (int n = 0; n < samples * samples * samples; ++n) {
    const Eigen::Array3i place(n % samples, n / samples % samples, n / (samples * samples));
    const Vec3 point = box.min().array() + box.sizes().array() * (place.cast<double>() + 0.5) / samples;
    inside +=
        body.shape->distance(body.rotation.conjugate() * (point - body.position), box.sizes().norm()) < 0.0 ? 1 : 0;
  }
  return box.volume() * inside / cube(samples);
}

/// The components of a velocity that would take a body off a mirror across an axis.
std::array<int, 3> ways_off(int axis) { return {axis, 3 + (axis + 1) % 3, 3 + (axis + 2) % 3}; }

bool is_its_own_image(const Body& body, int axis) {
  const double slack = 0.02 * body.shape->mass_properties().feature_radius();
  const auto is_matched = [&](const Vec3& corner) {
    const Vec3 point = body.shape->nearest(corner).point;
    Vec3 image = body.rotation * point;
    image[axis] = -image[axis];
    return std::abs(body.shape->distance(body.rotation.conjugate() * image, 2.0 * slack)) < slack;
  };
  return std::ranges::all_of(body.shape->triangulation().points, is_matched);
}

/// The key that would take a body off a mirror, if there is one.
std::optional<std::string_view> key_that_leaves(const Body& body, int axis) {
  if (body.velocity[axis].bound() > 0.0) return "velocity";
  if (body.force[axis].bound() > 0.0) return "force";
  for (const int other : {(axis + 1) % 3, (axis + 2) % 3}) {
    if (body.angular_velocity[other].bound() > 0.0) return "angular_velocity";
    if (body.torque[other].bound() > 0.0) return "torque";
  }
  return std::nullopt;
}

/// An obstacle or a driven body may reach through the walls; a free one must fit between them, or span the tank.
void check_in_tank(const Entry& entry, const Body& body, const Bounds& extent, bool is_driven, const Domain& domain) {
  const std::string name = fmt::format("\"{}\"", excerpt(body.name));
  const Vec3 slack = Vec3::Constant(touching_tolerance * domain.finest_resolution());
  Vec3 room = domain.size() + 2.0 * slack;
  Bounds tank(domain.bounds().min() - slack, domain.bounds().max() + slack);
  for (int axis = 0; axis < 3; ++axis) {
    if (body.mirrored[axis]) {
      room[axis] *= 2.0;
      tank.min()[axis] = -HUGE_VAL;  // being its own image, it fits if it is not too large
      tank.max()[axis] = HUGE_VAL;
    }
    if (!is_driven && !spans(extent, domain, axis)) continue;
    room[axis] = 10.0 * domain.size().norm();
    if (is_driven) continue;
    tank.min()[axis] = -HUGE_VAL;
    tank.max()[axis] = HUGE_VAL;
  }
  if (!(extent.sizes().array() <= room.array()).all()) {
    fail_outside(entry["shape"],
                 fmt::format("{} measures {:.3g} m, too large for the tank (is its unit right?)", name,
                             fmt::join(extent.sizes().eval(), " x ")),
                 domain);
  }
  if (!(body.shape->bounds().sizes().maxCoeff() >= touching_tolerance * domain.finest_resolution())) {
    entry["shape"].fail(name + " is less than a hundredth of a cell across (is its unit right?)");
  }
  if (is_driven ? !tank.intersects(extent) : !tank.contains(extent)) {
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
  const double depth = touching_tolerance * domain.finest_resolution();
  if (reaches_into(body, other, depth) || reaches_into(other, body, depth)) {
    entry["position"].fail(
        fmt::format("\"{}\" overlaps \"{}\"; move them apart", excerpt(body.name), excerpt(other.name)));
  }
}

/// A peak can enter a flat face between the balls on its edges.
bool is_pierced(const Body& body, const Terrain& terrain, double spacing) {
  const double depth = touching_tolerance * spacing;
  const Bounds box = extent(body);
  const Eigen::Array3i steps = (2.0 * box.sizes() / spacing).array().ceil().min(1024.0).max(1.0).cast<int>();
  for (int j = 0; j <= steps.y(); ++j) {
    for (int i = 0; i <= steps.x(); ++i) {
      Vec3 ground = box.min() + box.sizes().cwiseProduct(Vec3(1.0 * i / steps.x(), 1.0 * j / steps.y(), 0.0));
      ground.z() = terrain.height(ground.x(), ground.y());
      if (!box.contains(ground)) continue;
      if (body.shape->distance(body.rotation.conjugate() * (ground - body.position), 0.0) < -depth) return true;
    }
  }
  return false;
}

void check_above_ground(const Entry& entry, const Body& body, const Terrain& terrain, double spacing) {
  const double depth = touching_tolerance * spacing;
  const auto is_buried = [&](const Ball& ball) {
    return terrain.distance(in_tank_frame(body, ball.centre), ball.radius + depth) < ball.radius - depth;
  };
  if (std::ranges::any_of(body.shape->contact_balls(), is_buried) || is_pierced(body, terrain, spacing)) {
    entry["position"].fail(
        fmt::format("\"{}\" starts inside the ground, which is at z = {:g} m below its centre; raise it",
                    excerpt(body.name), terrain.height(body.position.x(), body.position.y())));
  }
}

}  // namespace

std::size_t root_of(const std::vector<Body>& bodies, std::size_t body) {
  while (const std::optional<Hinge>& hinge = bodies[body].hinge) body = hinge->parent;
  return body;
}

bool is_driven(const std::vector<Body>& bodies, std::size_t body) {
  return std::ranges::count(bodies[root_of(bodies, body)].locked, false) == 0;
}

void confine_to_plane(Body& body, const Domain& domain) {
  const Bounds box = extent(body);
  for (int axis = 0; axis < 3; ++axis) {
    if (!spans(box, domain, axis)) continue;
    for (const int k : ways_off(axis)) body.locked.at(k) = true;
    const double low = domain.bounds().min()[axis];
    const double high = domain.bounds().max()[axis];
    const double inside =
        volume_between(body, box, axis, std::max(low, box.min()[axis]), std::min(high, box.max()[axis]));
    const double outside =
        volume_between(body, box, axis, box.min()[axis], low) + volume_between(body, box, axis, high, box.max()[axis]);
    if (inside > 0.0) body.mass *= inside / (inside + outside);
  }
}

void place_on_mirrors(const Entry& entry, Body& body, bool is_driven, const Domain& domain) {
  for (const SolidId side : tank_sides) {
    const int axis = side.axis();
    const double plane = side.coordinate(domain.bounds());
    const bool is_on_it = std::abs(body.position[axis] - plane) <= touching_tolerance * domain.finest_resolution();
    if (domain.side(side).kind != Side::Kind::mirror || !is_on_it || spans(extent(body), domain, axis)) continue;
    const bool is_symmetric = is_its_own_image(body, axis);
    const std::optional<std::string_view> leaving = key_that_leaves(body, axis);
    if (is_driven && (!is_symmetric || leaving)) continue;
    const std::string place =
        fmt::format("\"{}\" has its centre on the mirror {}", excerpt(body.name), side_names[side.number()]);
    if (!is_symmetric)
      entry["position"].fail(place + ", but is not its own image there; turn it, or use the whole tank");
    if (leaving) entry[*leaving].fail(place + ", and this would take it off; use the whole tank");
    body.mirrored[axis] = true;
    body.position[axis] = plane;
    for (const int k : ways_off(axis)) body.locked.at(k) = body.locked.at(k) || !body.hinge;
  }
}

void check_placement(const std::vector<Entry>& entries, const std::vector<Body>& bodies, const Domain& domain) {
  std::vector<Bounds> extents;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    extents.push_back(extent(bodies[i]));
    check_in_tank(entries[i], bodies[i], extents[i], is_driven(bodies, i), domain);
    if (domain.terrain && !is_driven(bodies, i))
      check_above_ground(entries[i], bodies[i], *domain.terrain, domain.finest_resolution());
    for (std::size_t other = 0; other < i; ++other) {
      if (!extents[other].intersects(extents[i]) || root_of(bodies, i) == root_of(bodies, other)) continue;
      if (!is_driven(bodies, i) || !is_driven(bodies, other)) check_apart(entries[i], bodies[i], bodies[other], domain);
    }
  }
}

}  // namespace meniscus::input
