#include "seeding.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "conversions.hpp"
#include "meniscus/geometry/terrain.hpp"
#include "meniscus/model/dry_cavities.hpp"
#include "meniscus/model/initial_liquid.hpp"
#include "meniscus/parallel/fixed_sum.hpp"
#include "meniscus/particles/lanes.hpp"
#include "meniscus/particles/shared_territory.hpp"
#include "nozzles.hpp"

namespace meniscus::sph {
namespace {

/// A surface that is further than this from a cell's centre, in spacings, misses the cell.
constexpr double cell_radius = 0.87;
/// A perfect lattice is stiff, like a crystal.
constexpr double jitter = 0.05;

Vec3 centre_of(const Index3& cell) { return Vec3(cell[0], cell[1], cell[2]) + Vec3::Constant(0.5); }

class Seeder {
 public:
  Seeder(const Case& setup, const std::vector<RigidBody>& bodies, const Communicator& ranks)
      : setup_(setup),
        domain_(setup.domain),
        bodies_(bodies),
        ranks_(ranks),
        shapes_(setup),
        cavities_(setup, bodies) {}

  std::vector<Particle> seed() const;

 private:
  /// A cell that may get a particle. Those that lie deepest in their shape do.
  struct Candidate {
    Index3 cell;
    int shape;
    float depth;
    float scatter;  ///< along each axis
  };

  double level(const Vec3& position) const { return shapes_.level(in_tank(domain_, position)) / domain_.spacing; }
  /// Calls visit(cell, level, shape) for the cells of some columns that the shapes may reach.
  template <class Visit>
  void for_each_wet_cell(const Rectangle& columns, const Visit& visit) const;
  Partition even_shares() const;
  /// The nearest body, free nozzle or ground, if one reaches the cell. Its distance is in spacings.
  std::optional<Nearest> solid_in(const Vec3& centre) const;
  double filled_share(const Vec3& centre, double centre_level, const std::optional<Nearest>& solid) const;
  float depth_of(const Index3& cell, double cell_level, int shape) const;
  /// For each shape, the depth beyond which it has the wanted number of candidates. Collective.
  std::vector<double> least_depths(const std::vector<Candidate>& candidates, const FixedSums& volumes) const;
  Particle particle_in(const Candidate& candidate) const;

  const Case& setup_;
  const Domain& domain_;
  const std::vector<RigidBody>& bodies_;
  Communicator ranks_;
  InitialShapes shapes_;
  DryCavities cavities_;
};

template <class Visit>
void Seeder::for_each_wet_cell(const Rectangle& columns, const Visit& visit) const {
  constexpr int width = column_width;
  for (int i = width * columns.begin[0]; i < std::min(width * columns.end[0], domain_.cells[0]); ++i) {
    for (int j = width * columns.begin[1]; j < std::min(width * columns.end[1], domain_.cells[1]); ++j) {
      for (int k = 0; k < domain_.cells[2]; ++k) {
        const InitialShapes::Sample sample = shapes_.nearest(in_tank(domain_, centre_of({i, j, k})));
        const double cell_level = sample.level / domain_.spacing;
        if (cell_level < cell_radius) visit(Index3{i, j, k}, cell_level, sample.shape);
        k += static_cast<int>(std::clamp<double>(cell_level - 2.0 * cell_radius, 0.0, domain_.cells[2]));
      }
    }
  }
}

Partition Seeder::even_shares() const {
  const Partition by_area(ranks_, SharedTerritory::columns_of(domain_.cells));
  if (ranks_.size() == 1) return by_area;
  std::vector<Load> loads;
  for_each_wet_cell(by_area.mine(), [&](const Index3& cell, double, int) {
    const Column column = {cell[0] / column_width, cell[1] / column_width};
    if (loads.empty() || loads.back().column != column) loads.push_back({column, 0});
    loads.back().weight += SharedTerritory::particle_cost;
  });
  return {ranks_, by_area.lattice(), std::move(loads)};
}

std::optional<Nearest> Seeder::solid_in(const Vec3& centre) const {
  const Vec3 point = in_tank(domain_, centre);
  for (int b = 0; b < std::ssize(bodies_); ++b) {
    if (cavities_.contain(b, point)) return Nearest{-2.0 * cell_radius};  // as if deep in the solid
  }
  double reach = cell_radius * domain_.spacing;
  std::optional<Nearest> found;
  const auto consider = [&](const auto& solid) {
    if (solid.distance(point, reach) >= reach) return;
    found = solid.nearest(point);
    reach = found->distance;
    found->distance /= domain_.spacing;
  };
  for (const RigidBody& body : bodies_) {
    if (reach > 0.0) consider(body);
  }
  if (domain_.terrain && reach > 0.0) consider(*domain_.terrain);
  for (const Nozzle& nozzle : setup_.nozzles) {
    if (nozzle.carrier != no_solid) continue;
    const Standoff plug = mouth_of(setup_, nozzle, bodies_).nearest_on_plug(plain(centre));
    if (plug.distance >= (found ? found->distance : cell_radius)) continue;
    found = Nearest{.distance = plug.distance, .normal = eigen(plug.normal.wide())};
  }
  return found;
}

double Seeder::filled_share(const Vec3& centre, double centre_level, const std::optional<Nearest>& solid) const {
  if (solid && solid->distance < -cell_radius) return 0.0;
  if (!solid && centre_level < -cell_radius) return 1.0;
  constexpr int parts = 4;
  const auto ramp = [](double distance) { return std::clamp(0.5 + parts * distance, 0.0, 1.0); };
  double sum = 0.0;
  for (int n = 0; n < parts * parts * parts; ++n) {
    const Vec3 offset = centre_of({n % parts, n / parts % parts, n / (parts * parts)}) / parts - Vec3::Constant(0.5);
    sum += ramp(-level(centre + offset)) * (solid ? ramp(solid->distance + solid->normal.dot(offset)) : 1.0);
  }
  return sum / cube(parts);
}

// A flat surface between two layers of cells gets part of a layer, spread evenly by Roberts's R3 sequence. A curved one
// crosses the layers anyway, and stays smoother without.
float Seeder::depth_of(const Index3& cell, double cell_level, int shape) const {
  const auto& kind = setup_.initial[shape].shape;
  const double dither = std::holds_alternative<Pool>(kind) || std::holds_alternative<LiquidBox>(kind) ? 0.99 : 0.1;
  const double sequence = centre_of(cell).dot(Vec3(0.8191725133961645, 0.6710436067037893, 0.5497004779019703));
  return static_cast<float>(dither * (sequence - std::floor(sequence) - 0.5) - cell_level);
}

std::vector<double> Seeder::least_depths(const std::vector<Candidate>& candidates, const FixedSums& volumes) const {
  const std::size_t shapes = setup_.initial.size();
  std::vector<double> depths(shapes, 0.0);
  for (double stride = 1.0; stride > 1e-8; stride *= 0.5) {
    std::vector<double> counts(shapes, 0.0);
    for (const Candidate& candidate : candidates) counts[candidate.shape] += candidate.depth > depths[candidate.shape];
    ranks_.sum_each(counts);
    for (std::size_t s = 0; s < shapes; ++s) {
      const double excess = counts[s] - std::round(volumes[s].value());
      if (excess != 0.0) depths[s] += std::copysign(stride, excess);
    }
  }
  return depths;
}

Particle Seeder::particle_in(const Candidate& candidate) const {
  const Index3& cell = candidate.cell;
  const Id id = (Id{cell[0]} * domain_.cells[1] + cell[1]) * domain_.cells[2] + cell[2];
  const auto noise = [&](int axis) { return 2.0 * unit_fraction(hashed_id(id, axis)) - 1.0; };
  return {plain(centre_of(cell) + candidate.scatter * Vec3(noise(0), noise(1), noise(2))), id,
          plain(shapes_.velocity(in_tank(domain_, centre_of(cell)))).narrow()};
}

std::vector<Particle> Seeder::seed() const {
  if (setup_.initial.empty()) return {};
  std::vector<Candidate> candidates;
  FixedSums volumes(setup_.initial.size());
  for_each_wet_cell(even_shares().mine(), [&](const Index3& cell, double cell_level, int shape) {
    const std::optional<Nearest> solid = solid_in(centre_of(cell));
    volumes[shape] += filled_share(centre_of(cell), cell_level, solid);
    // A cell outside its shape may fill up a layer, but not if a thin wall could stand between the two.
    if (solid && solid->distance <= std::max(cell_level, 0.0)) return;
    const double scatter = solid ? std::min(jitter, 0.5 * solid->distance) : jitter;
    candidates.push_back({cell, shape, depth_of(cell, cell_level, shape), static_cast<float>(scatter)});
  });
  volumes.join(ranks_);
  const std::vector<double> depths = least_depths(candidates, volumes);
  std::vector<Particle> particles;
  particles.reserve(candidates.size() + lanes::width);
  for (const Candidate& candidate : candidates) {
    if (candidate.depth > depths[candidate.shape]) particles.push_back(particle_in(candidate));
  }
  return particles;
}

}  // namespace

std::vector<Particle> seed_particles(const Case& setup, const std::vector<RigidBody>& bodies,
                                     const Communicator& ranks) {
  return Seeder(setup, bodies, ranks).seed();
}

}  // namespace meniscus::sph
