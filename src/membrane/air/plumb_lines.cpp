#include "membrane/air/plumb_lines.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "meniscus/geometry/terrain.hpp"

namespace meniscus::membrane {
namespace {

/// The lattice coordinate of a line. It is a little off the round numbers that edges and solids share.
double coordinate_of(double line, int axis) {
  return (line + 0.5) / PlumbLines::per_cell - 0.5 + (axis == 0 ? 1.37e-4 : 0.71e-4);
}

double line_at(double coordinate, int axis) { return (coordinate - coordinate_of(0.0, axis)) * PlumbLines::per_cell; }

Bounds box_around(const Corners& x) { return Bounds(x[0]).extend(x[1]).extend(x[2]); }

/// From a point to a triangle, as both look from above.
double distance_in_plan(const Corners& x, const Vec3& point) {
  if (pierce(x, point)) return 0.0;
  double least = HUGE_VAL;
  for (int i = 0; i < 3; ++i) {
    const Eigen::Vector2d side = (x[(i + 1) % 3] - x[i]).head<2>();
    const Eigen::Vector2d arm = (point - x[i]).head<2>();
    const double along = side.isZero(0.0) ? 0.0 : std::clamp(arm.dot(side) / side.squaredNorm(), 0.0, 1.0);
    least = std::min(least, (arm - along * side).norm());
  }
  return least;
}

}  // namespace

bool meets_body(const Solids& solids, const Domain& domain, const Vec3& from, const Vec3& to) {
  const double length = (to - from).norm();
  bool meets = false;
  solids.visit_bodies(from, length, [&](int b) {
    for (double way = 0.0; way < length && !meets;) {
      const double distance = solids.distance(b, from + way / length * (to - from), length);
      meets = distance < 0.0;
      way += std::max(distance, least_thickness * domain.resolution(from));
    }
  });
  return meets;
}

PlumbLines::PlumbLines(const Surface& surface, const std::vector<RigidBody>& bodies, const Solids& solids,
                       const Domain& domain)
    : domain_(domain), lattice_(surface.partition().lattice()) {
  const Rectangle& mine = surface.partition().mine();
  for (const int axis : {0, 1}) {
    lines_.begin[axis] = per_cell * mine.begin[axis];
    lines_.end[axis] = std::min(per_cell * mine.end[axis] + 1, per_cell * lattice_.cells[axis]);
  }
  std::vector<Crossing> crossings;
  cross_liquid(surface.mesh(), crossings);
  cross_slivers(surface.mesh(), solids, crossings);
  for (int b = 0; b < std::ssize(bodies); ++b) {
    cross_body(b, bodies[b].bounds(least_thickness * domain.spacing), solids, crossings);
  }
  std::ranges::sort(crossings, {}, [](const Crossing& crossing) { return std::tie(crossing.line, crossing.z); });
  auto next = crossings.begin();
  for (int i = lines_.begin[0]; i < lines_.end[0]; ++i) {
    for (int j = lines_.begin[1]; j < lines_.end[1]; ++j) {
      const auto first = next;
      while (next != crossings.end() && next->line == index({i, j})) ++next;
      first_spans_.push_back(static_cast<int>(spans_.size()));
      add_spans({i, j}, {first, next});
    }
  }
  first_spans_.push_back(static_cast<int>(spans_.size()));
}

std::array<int, 2> PlumbLines::spans_of(const Column& line) const {
  if (!lines_.contains(line[0], line[1])) return {0, 0};
  return {first_spans_[index(line)], first_spans_[index(line) + 1]};
}

std::optional<int> PlumbLines::span_at(const Column& line, double z) const {
  for (auto [s, end] = spans_of(line); s < end; ++s) {
    if (spans_[s].low <= z && z <= spans_[s].high) return s;
  }
  return std::nullopt;
}

Vec3 PlumbLines::point(const Column& line, double z) const {
  const Vec3 foot = lattice_.point({coordinate_of(line[0], 0), coordinate_of(line[1], 1), 0.0});
  return {foot.x(), foot.y(), z};
}

Column PlumbLines::nearest_line(const Vec3& point) const {
  const Vec3 place = lattice_.coordinates(point);
  const auto along = [&](int axis) {
    return static_cast<int>(
        std::clamp(std::round(line_at(place[axis], axis)), 0.0, per_cell * lattice_.cells[axis] - 1.0));
  };
  return {along(0), along(1)};
}

double PlumbLines::area(const Column& line) const {
  const auto corner = [&](double side) {
    return lattice_.point({coordinate_of(line[0] + side, 0), coordinate_of(line[1] + side, 1), 0.0});
  };
  return (corner(0.5) - corner(-0.5)).head<2>().prod();
}

template <class Visit>
void PlumbLines::for_each_line_in(const Bounds& box, Visit visit) const {
  const Bounds inside = box.intersection(domain_.bounds());
  if ((inside.sizes().head<2>().array() < 0.0).any()) return;
  const Vec3 low = lattice_.coordinates(inside.min());
  const Vec3 high = lattice_.coordinates(inside.max());
  const auto next = [](const Vec3& place, int axis) { return static_cast<int>(std::ceil(line_at(place[axis], axis))); };
  const Rectangle lines = lines_ & Rectangle{{next(low, 0), next(low, 1)}, {next(high, 0), next(high, 1)}};
  for (int i = lines.begin[0]; i < lines.end[0]; ++i) {
    for (int j = lines.begin[1]; j < lines.end[1]; ++j) visit(index({i, j}), point({i, j}, 0.0));
  }
}

void PlumbLines::cross_liquid(const Mesh& mesh, std::vector<Crossing>& crossings) const {
  for (const Triangle& triangle : mesh.triangles) {
    const Corners x = mesh.positions(triangle);
    for_each_line_in(box_around(x), [&](int line, const Vec3& foot) {
      if (const std::optional<Piercing> piercing = pierce(x, foot))
        crossings.push_back({line, piercing->z, -piercing->sign});
    });
  }
}

// A wet triangle stands off from a concave solid. The sliver between them is liquid, or air would leak along it.
void PlumbLines::cross_slivers(const Mesh& mesh, const Solids& solids, std::vector<Crossing>& crossings) const {
  for (const Triangle& triangle : mesh.triangles) {
    if (triangle.is_free() || solids.is_plane(triangle.solid)) continue;
    const Corners x = mesh.positions(triangle);
    const double cell = domain_.resolution(x[0]);
    double gap = solids.nearest(triangle.solid, centroid(x)).distance;
    for (int i = 0; i < 3; ++i)
      gap = std::max(gap, solids.nearest(triangle.solid, 0.5 * (x[i] + x[(i + 1) % 3])).distance);
    if (gap < 1e-6 * cell) continue;
    const double margin = std::min(1.5 * gap, 0.5 * cell);
    const Bounds box = grown(box_around(x), margin);
    for_each_line_in(box, [&](int line, const Vec3& foot) {
      if (distance_in_plan(x, foot) > margin) return;
      crossings.insert(crossings.end(), {{line, box.min().z(), 1}, {line, box.max().z(), -1}});
    });
  }
}

void PlumbLines::cross_body(int body, const Bounds& box, const Solids& solids, std::vector<Crossing>& crossings) const {
  const double height = box.sizes().z();
  for_each_line_in(box, [&](int line, Vec3 place) {
    place.z() = box.min().z();
    double distance = std::abs(solids.distance(body, place, height));
    while (place.z() < box.max().z()) {
      const double step = std::max(std::abs(distance), least_thickness * domain_.resolution(place));
      place.z() += step;
      const double before = std::exchange(distance, solids.distance(body, place, height));
      if ((before < 0.0) == (distance < 0.0)) continue;
      crossings.push_back({line, place.z() - step * distance / (distance - before), distance < 0.0 ? 1 : -1});
    }
  });
}

void PlumbLines::add_spans(const Column& line, std::span<const Crossing> crossings) {
  const Vec3 foot = point(line, 0.0);
  const Bounds tank = domain_.bounds();
  double low = domain_.terrain ? std::max(domain_.terrain->height(foot.x(), foot.y()), tank.min().z()) : tank.min().z();
  int depth = 0;
  const auto pass = [&](double z) {
    const double high = std::min(z, tank.max().z());
    if (depth <= 0 && high - low > least_thickness * domain_.resolution(point(line, high)))
      spans_.push_back({line, low, high});
    low = std::max(low, z);
  };
  for (const Crossing& crossing : crossings) {
    pass(crossing.z);
    depth += crossing.entered;
  }
  pass(tank.max().z());
}

}  // namespace meniscus::membrane
