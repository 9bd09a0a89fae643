#include "union_mass.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/core/id.hpp"

namespace meniscus {
namespace {

/// The finest cells, as a share of the whole volume. One random sample in each gives that volume to about 1e-4.
constexpr double finest_cell = 1.0 / (1 << 22);
/// The finest triangles, as a share of a part's area.
constexpr double finest_triangle = 1.0 / (1 << 16);

/// Adds a solid of this volume and centroid, whose second moment about its centroid is `spread` in the part's axes.
void add_solid(Moments& sum, const Part& part, double volume, const Vec3& centroid, const Mat3& spread) {
  sum.volume += volume;
  sum.first += volume * centroid;
  sum.second += volume * centroid * centroid.transpose() + part.rotation * spread * part.rotation.transpose();
}

/// A part without the skin by which a mesh's surface lies outside its facets.
struct Solid {
  const Part* part;
  double skin = 0.0;

  explicit Solid(const Part& whole) : part(&whole) {
    const Ball& ball = whole.shape->contact_balls().front();
    if (ball.radius == 0.0) skin = -whole.shape->distance(ball.centre, 0.0);  // a mesh's balls are its vertices
  }
  double distance(const Vec3& point, double reach) const { return part->distance(point, reach) + skin; }
};

/// The box around `other` in the frame of `part`.
Bounds bounds_in_frame(const Part& other, const Part& part) {
  return Part{other.shape, part.to_own_frame(other.position), part.rotation.transpose() * other.rotation}.bounds();
}

/// Takes from a sum the region that is inside `first` and `second`, and in none of `others`. The region is halved down
/// to cells that it fills, misses or samples. Its eight octants are mirror images, so that symmetry is kept.
class Overlap {
 public:
  Overlap(const Solid& first, const Solid& second, const std::vector<Solid>& others, double cell_volume, Moments& sum)
      : first_(first), second_(second), others_(others), cell_volume_(cell_volume), sum_(sum) {}

  void subtract(const Bounds& box) {
    for (int octant = 0; octant < 8; ++octant) {
      const Vec3 half = 0.5 * (box.corner(static_cast<Bounds::CornerType>(octant)) - box.center());
      subtract_cell(box.center() + half, half, 1);
    }
  }

 private:
  /// Negative inside the region, and no larger in size than the distance from its surface.
  double distance(const Vec3& point, double reach) const {
    double distance = second_.distance(point, reach);
    if (distance < reach) distance = std::max(distance, first_.distance(point, reach));
    for (const Solid& other : others_) {
      if (distance < reach) distance = std::max(distance, -other.distance(point, reach));
    }
    return distance;
  }

  /// In the frame of the first part. The signs of `half` tell the octant.
  void subtract_cell(const Vec3& centre, const Vec3& half, Id id) {
    const Part& frame = *first_.part;
    const double volume = 8.0 * std::abs(half.prod());
    const bool is_finest = volume <= cell_volume_;
    const Vec3 sample = is_finest ? Vec3(centre + half.cwiseProduct(jitter(id))) : centre;
    const double radius = half.norm();
    const double gap = distance(frame.to_union_frame(sample), radius);
    if (gap < (is_finest ? 0.0 : -radius)) {
      add_solid(sum_, frame, -volume, frame.to_union_frame(centre), (-volume / 3.0 * half.cwiseAbs2()).asDiagonal());
    } else if (!is_finest && gap < radius) {
      int longest = 0;
      half.cwiseAbs().maxCoeff(&longest);
      const Vec3 shift = 0.5 * half[longest] * Vec3::Unit(longest);
      subtract_cell(centre - shift, half - shift, 2 * id);
      subtract_cell(centre + shift, half - shift, 2 * id + 1);
    }
  }

  static Vec3 jitter(Id id) {
    const auto along = [&](int axis) { return 2.0 * unit_fraction(hashed_id(id, axis)) - 1.0; };
    return {along(0), along(1), along(2)};
  }

  const Solid& first_;
  const Solid& second_;
  const std::vector<Solid>& others_;
  double cell_volume_;
  Moments& sum_;
};

/// Measures how much of one part's surface the others leave bare.
class Exposure {
 public:
  Exposure(const std::vector<Part>& parts, const Part& part)
      : part_(part), touch_(1e-3 * part.shape->mass_properties().feature_radius()) {
    for (const Part& other : parts) {
      if (&other != &part && grown(other.bounds(), touch_).intersects(part.bounds())) others_.push_back(&other);
    }
  }

  double share() const {
    const TriangleMesh mesh = part_.shape->triangulation();
    double whole = 0.0;
    double bare = 0.0;
    for (const Index3& triangle : mesh.triangles) {
      const auto [a, b, c] = mesh.corners(triangle);
      const double area = mesh.area_vector(triangle).norm();
      whole += area;
      bare += bare_area({part_.to_union_frame(a), part_.to_union_frame(b), part_.to_union_frame(c)}, area);
    }
    return bare / whole;
  }

 private:
  double clearance(const Vec3& point, double reach) const {
    for (const Part* other : others_) reach = other->distance(point, reach);
    return reach;
  }

  /// Of two faces that lie flush, that of the earlier part counts.
  bool is_bare(const Vec3& point) const {
    const Nearest foot = part_.nearest(point);
    return std::ranges::none_of(others_, [&](const Part* other) {
      return other->distance(foot.point + touch_ * foot.normal, touch_) < 0.0 ||
             (other < &part_ && other->distance(foot.point - touch_ * foot.normal, touch_) < 0.0);
    });
  }

  double bare_area(std::array<Vec3, 3> corners, double area) const {
    const auto side = [&](int i) { return (corners.at((i + 1) % 3) - corners.at(i)).norm(); };
    int longest = 0;
    const double size = Vec3(side(0), side(1), side(2)).maxCoeff(&longest) + touch_;
    const Vec3 centre = (corners[0] + corners[1] + corners[2]) / 3.0;
    if (area <= finest_triangle * part_.shape->mass_properties().area || std::abs(clearance(centre, size)) >= size) {
      return is_bare(centre) ? area : 0.0;
    }
    std::rotate(corners.begin(), corners.begin() + longest, corners.end());
    const Vec3 middle = 0.5 * (corners[0] + corners[1]);
    return bare_area({corners[0], middle, corners[2]}, 0.5 * area) +
           bare_area({middle, corners[1], corners[2]}, 0.5 * area);
  }

  const Part& part_;
  double touch_;  ///< faces this close abut
  std::vector<const Part*> others_;
};

}  // namespace

Moments union_moments(const std::vector<Part>& parts) {
  Moments sum;
  for (const Part& part : parts) {
    const MassProperties& mass = part.shape->mass_properties();
    add_solid(sum, part, mass.volume, part.position, 0.5 * mass.inertia.trace() * Mat3::Identity() - mass.inertia);
  }
  const double cell_volume = finest_cell * sum.volume;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    std::vector<Solid> earlier;
    for (std::size_t j = 0; j < i; ++j) {
      const Bounds shared = parts[i].shape->bounds().intersection(bounds_in_frame(parts[j], parts[i]));
      if (shared.isEmpty()) continue;
      Overlap(Solid(parts[i]), Solid(parts[j]), earlier, cell_volume, sum).subtract(shared);
      earlier.emplace_back(parts[j]);
    }
  }
  return sum;
}

double exposed_area(const std::vector<Part>& parts) {
  double area = 0.0;
  for (const Part& part : parts) area += Exposure(parts, part).share() * part.shape->mass_properties().area;
  return area;
}

}  // namespace meniscus
