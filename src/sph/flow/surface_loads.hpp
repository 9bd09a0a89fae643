#pragma once

#include <vector>

#include "motion.hpp"

namespace meniscus::sph {

struct PressureField {
  const float* pressures;  ///< by slot, with the ghosts
  const Quad* gradients;   ///< with the enclosures
  double unit;             ///< of the pressure that is wanted
};

/// Along the normal the gradient is known: it is the liquid's weight, as the body feels it.
PORTABLE inline double pressure_on_patch(const Double3& place, const Double3& normal, const Double3& felt_weight,
                                         const ParticleView& particles, const PressureField& field) {
  double weight = 0.0;
  double enclosed = 0.0;
  double sum = 0.0;
  particles.for_each_within(place, spline::reach, [&](int slot, const Double3& offset) {
    if (offset.dot(normal) <= 0.0) return;
    const double w = spline::value(offset.norm());
    weight += w;
    enclosed += w * field.gradients[slot].scalar;
    Double3 gradient = field.gradients[slot].vector.wide();
    gradient += (felt_weight - gradient).dot(normal) * normal;
    sum += w * (field.pressures[slot] - gradient.dot(offset));
  });
  if (sum <= 0.0) return 0.0;
  // A wet face has the weight 0.5. With less it is partly dry, unless it lies in a corner, which may leave it 0.125.
  const double least_weight = 0.5 - 0.4 * enclosed / weight;
  return sum / (field.unit * greater(weight, least_weight));
}

/// The share of a body's patch that does not stick out of the tank. A side that the body only touches cuts no patch.
PORTABLE inline double share_in_tank(const Double3& size, const Extent& body, const Double3& place) {
  double share = 1.0;
  for (int side = 0; side < first_body; ++side) {
    if (distance_to_side(side, size, side % 2 == 0 ? body.low : body.high) >= -0.5 * BoundaryLayer::pitch) continue;
    share *= clamped(0.5 + distance_to_side(side, size, place) / BoundaryLayer::pitch, 0.0, 1.0);
  }
  return share;
}

/// Whether a patch of a body lies in another solid.
template <class Target>
PORTABLE bool is_buried(const SolidsView<Target>& solids, int body, const Double3& place) {
  for (int other = 0; other < solids.body_count; ++other) {
    if (other != body && solids.nearest(solids.bodies[other], place, clearance).distance < 0.0F) return true;
  }
  return solids.has_ground && solids.ground.distances.nearest(place).distance < 0.0F;
}

/// The force and torque of a pressure on each body, in spacings:  -sum A_b n_b p_b  over its true surface. A patch's
/// pressure p_b is the mean of what the particles in front of it extrapolate, so a thin body gets its own buoyancy and
/// not that of the room that the particles leave it. The rank that owns a patch's column sees all that reach it.
/// Collective.
template <class Target>
std::vector<Six> surface_loads(const Neighbourhood<Target>& near, PressureField field) {
  const ParticleView particles = near.view().particles;
  const SolidsView<Target> solids = near.view().solids;
  std::vector<std::int64_t> sums = near.set().target().tally(
      solids.patch_count, reactions::tally_size(solids.body_count),
      [=] PORTABLE(const ChunkOn<Target>& chunk, TallyOn<Target>& tally) {
        for (int k = chunk.first; k < chunk.last; ++k) {
          const int b = solids.body_of_patch(k);
          const PlacedBody& body = solids.bodies[b];
          const BoundaryLayer::Point& patch = solids.patch_of(body, k);
          const Double3 arm = body.turn.of(patch.centre);
          const Double3 place = body.centre + arm;
          const double area = patch.area * share_in_tank(solids.size, body.extent, place);
          if (area == 0.0 || !particles.owns(place)) continue;
          const Double3 normal = body.turn.of(patch.normal);
          const double pressure = pressure_on_patch(place, normal, solids.weight_beside(b, arm), particles, field);
          if (pressure == 0.0 || is_buried(solids, b, place)) continue;
          const Six load = Six{normal, arm.cross(normal)}.scaled(-area * pressure);
          for (int n = 0; n < 6; ++n) add_fixed(tally, reactions::per_body * b + n, load[n]);
        }
      });
  return reactions::wrenches(sums, near.territory());
}

}  // namespace meniscus::sph
