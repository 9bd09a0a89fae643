#pragma once

#include <cmath>
#include <utility>
#include <vector>

#include "akinci_tension.hpp"
#include "carried_pressure.hpp"
#include "inspection.hpp"
#include "physical_tension.hpp"
#include "pressure.hpp"
#include "viscosity.hpp"

namespace meniscus::sph {

/// The stages of divergence-free SPH on a target.
template <class Target>
class FlowOn : public Flow {
 public:
  using Chunk = ChunkOn<Target>;

  /// Collective.
  FlowOn(const Target& target, FlowParts parts)
      : setting_(std::move(parts.setting)),
        timers_(parts.timers),
        set_(target, parts.territory, setting_.tension == Setting::Tension::physical ? tension_reach : spline::reach,
             std::move(parts.particles)),
        drains_(setting_.drains) {}

  void look_around(const Scene& scene) override {
    {
      const auto timed = timers_.time("migration");
      set_.rearrange();
    }
    const auto timed = timers_.time("neighbours");
    near_.reset(scene);
    gradients_.find_with(near_);
    momentum_.find_pieces();
  }

  Outcome accelerate(const Forcing& forcing) override {
    coast(forcing);
    apply_forces(forcing);
    return correct_divergence_error({setting_.divergence_tolerance, 4, 100, true}, forcing.units);
  }

  Outcome even_out(const Units& units) override {
    const auto timed = timers_.time("density");
    add_regularising_shifts(units);
    return correct_density_error();
  }

  std::int64_t move(const Units& units, const Traffic& traffic) override {
    const std::vector<Particle> arrivals = settled_in(traffic.arrivals);
    keep_velocities(units);
    keep_pressures(units);
    move_particles(moves_.liquid.data());
    return exchange(arrivals, traffic.drawn);
  }

  // The lattice does not fit curved solids. Left to the first step, the crowding would turn into speed.
  bool spread_crowded_particles() override {
    const float* densities = near_.view().densities;
    if (sum_over(near_, [=] PORTABLE(int i) { return densities[i] > 1.01F ? 1.0 : 0.0; }) == 0.0) return false;
    stand_still(std::vector<BodyMotion>(setting_.bodies.size()));
    solver_.solve(
        [=] PORTABLE(int i) {
          return Demand{densities[i] - 1.0F, 0.0F};
        },
        Start::from_zero, {setting_.density_tolerance, 2, 100}, motion_);
    Quad* shifts = motion_.liquid.data();
    near_.for_each([=] PORTABLE(int i) {
      shifts[i].vector = longest_shift / greater(shifts[i].vector.norm(), longest_shift) * shifts[i].vector;
    });
    move_particles(shifts);
    return true;
  }

  void try_step(const Forcing& forcing) override {
    stand_still(forcing.bodies);
    apply_inviscid_forces(forcing);
    correct_divergence_error({1e-6, 1, 30, true}, forcing.units);
    keep_pressures(forcing.units);
  }

  std::vector<BodyMotion>& body_motions() override { return motion_.bodies; }
  double longest_move() const override { return longest(near_, motion_.liquid.data()); }
  double mean_compression() const override {
    const float* densities = near_.view().densities;
    return sum_over(near_, [=] PORTABLE(int i) { return lanes::positive_part(densities[i] - 1.0F); }) /
           greater(static_cast<double>(count_over_ranks()), 1.0);
  }
  Totals totals() const override { return find_totals(near_); }
  std::vector<double> piston_areas() const override { return find_piston_areas(near_); }
  std::int64_t count_over_ranks() const override { return set_.count_over_ranks(); }
  std::span<const Particle> particles() const override { return set_.owned(); }
  std::vector<float> densities() const override { return near_.densities(); }
  std::vector<Reading> read(const Extent& box) const override {
    return read_box<Target>(set_, gradients_.view().pressure_gradients, box);
  }

  // The parts of those.

  void coast(const Forcing& forcing) {
    const Particle* particles = set_.view().particles;
    const double scale = 1.0 / forcing.units.speed();
    Quad* moves = near_.room(motion_.liquid);
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      for (int i = chunk.first; i < chunk.padded_last(); ++i)
        moves[i] = {{(scale * particles[i].velocity.wide()).narrow()}};
    });
    motion_.bodies = forcing.bodies;
    motion_.strokes = forcing.strokes;
  }

  void stand_still(std::vector<BodyMotion> bodies) {
    motion_.liquid.clear();
    near_.room(motion_.liquid);
    motion_.bodies = std::move(bodies);
    for (BodyMotion& body : motion_.bodies) body.displacement = {};
    motion_.strokes.clear();
  }

  // A thick liquid resists only what the pressure leaves of the other forces, so its viscosity comes last.
  void apply_forces(const Forcing& forcing) {
    const auto nu = static_cast<float>(forcing.viscosity);
    const bool is_thin = forcing.viscosity <= explicit_limit;
    if (!is_thin) viscosity_.remember(motion_);
    apply_inviscid_forces(forcing);
    const auto timed = timers_.time("viscosity");
    if (!is_thin) return viscosity_.diffuse_thick(nu, motion_);
    viscosity_.diffuse_thin(forcing, motion_);
    viscosity_.drag_thin(nu, motion_);
  }

  void apply_inviscid_forces(const Forcing& forcing) {
    const Float3 fall = forcing.fall;
    Quad* moves = motion_.liquid.data();
    near_.for_each([=] PORTABLE(int i) { moves[i].vector += fall; });
    for (std::size_t b = 0; b < motion_.bodies.size(); ++b) motion_.bodies[b].displacement += forcing.body_falls[b];
    {
      const auto timed = timers_.time("tension");
      if (setting_.tension == Setting::Tension::physical) physical_tension_.apply(forcing, motion_);
      if (setting_.tension == Setting::Tension::akinci) akinci_tension_.apply(forcing, motion_);
    }
    const auto timed = timers_.time("pressure");
    carried_.apply(forcing.units, momentum_, motion_);
  }

  // The pressure may fall to zero. Spray may close up until it is nearly as dense as the surface.
  Outcome correct_divergence_error(const SolveLimits& limits, const Units& units) {
    const auto timed = timers_.time("divergence");
    const auto unit = static_cast<float>(units.pressure());
    const float* densities = near_.view().densities;
    const float* carried = carried_.smoothed();
    const auto demand = [=] PORTABLE(int i) {
      constexpr float loosest_liquid = 0.8F;
      return Demand{lesser(densities[i] - loosest_liquid, 0.0F), -carried[i] / unit};
    };
    const Outcome outcome = solver_.solve(demand, Start::from_zero, limits, motion_);
    const float* potentials = solver_.potentials();
    float* pressures = near_.room(pressures_);
    near_.for_each([=] PORTABLE(int i) { pressures[i] = carried[i] + unit * potentials[i]; });
    return outcome;
  }

  void add_regularising_shifts(const Units& units) {
    const auto scale = static_cast<float>(1.0 / units.speed());
    const Quad* imbalances = near_.view().imbalances;
    const Quad* strain_rates = gradients_.view().strain_rates;
    const Quad* motion = motion_.liquid.data();
    Quad* moves = near_.room(moves_.liquid);
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      chunk.for_each_group([&](GroupOn<Target> group) {
        const auto [imbalance, theta] = group.load(imbalances);
        group.store({regularising_shift(theta, scale * group.load(strain_rates).scalar, imbalance)}, moves);
      });
    });
    momentum_.balance(moves);
    near_.for_each([=] PORTABLE(int i) { moves[i].vector += motion[i].vector; });
    moves_.strokes = motion_.strokes;
    moves_.bodies = motion_.bodies;
    for (BodyMotion& body : moves_.bodies) body.mobility = {};
  }

  // Inside the liquid the solve also draws particles together, or the liquid would swell with every splash.
  Outcome correct_density_error() {
    const Particle* particles = set_.view().particles;
    const float* densities = near_.view().densities;
    const Quad* imbalances = near_.view().imbalances;
    const auto demand = [=] PORTABLE(int i) {
      constexpr float greatest_relief = 0.02F;
      constexpr float recalled_share = 0.8F;
      const float excess = lesser(densities[i] - 1.0F, greatest_relief);
      const float guess = recalled_share * particles[i].crowding;
      if (imbalances[i].scalar < 1.0F) return Demand{excess, 0.0F, lanes::positive_part(guess)};
      return Demand{greater(excess, -greatest_relief), -HUGE_VALF, guess};
    };
    return solver_.solve(demand, Start::from_guess, {setting_.density_tolerance, 2}, moves_);
  }

  // A particle that is shifted across the flow takes the pressure of its new place.
  void keep_velocities(const Units& units) {
    Particle* particles = set_.view().particles;
    const Quad* motion = motion_.liquid.data();
    const Quad* moves = moves_.liquid.data();
    const Quad* slopes = gradients_.view().pressure_gradients;
    const float* potentials = solver_.potentials();
    float* pressures = pressures_.data();
    const double speed = units.speed();
    near_.for_each([=] PORTABLE(int i) {
      particles[i].velocity = (speed * motion[i].vector.wide()).narrow();
      particles[i].crowding = potentials[i];
      pressures[i] += slopes[i].vector.dot(moves[i].vector - motion[i].vector);
    });
  }

  void keep_pressures(const Units& units) {
    Particle* particles = set_.view().particles;
    const float* pressures = pressures_.data();
    const float* cohesive = physical_tension_.cohesive_pressures();
    const Quad* corrections = gradients_.view().corrections;
    const double unit = units.pressure();
    near_.for_each([=] PORTABLE(int i) {
      particles[i].pressure = lanes::positive_part(pressures[i]);
      particles[i].cohesive_pressure = cohesive != nullptr ? static_cast<float>(unit * cohesive[i]) : 0.0F;
      particles[i].exposure = corrections[i].scalar;
    });
  }

  // A particle that is too close to a solid is eased away without gaining speed, and none leaves the tank.
  void move_particles(Quad* moves) {
    const auto timed = timers_.time("migration");
    const Near<Target> near = near_.view();
    near_.for_each_chunk([=] PORTABLE(const Chunk& chunk) {
      for (const Contact& contact : near.contacts(chunk)) {
        if (contact.distance >= clearance) continue;
        moves[contact.slot].vector += lesser(clearance - contact.distance, longest_shift) * contact.normal;
      }
      for (int i = chunk.first; i < chunk.last; ++i) {
        Double3& position = near.particles[i].position;
        position = within_tank(near.solids.size, position + moves[i].vector.wide());
      }
    });
  }

  /// A new particle takes the pressure of those around it, or it would give them a jolt.
  std::vector<Particle> settled_in(const std::vector<Particle>& arrivals) const {
    ArrayOn<Target, Particle> shown(arrivals);
    Particle* newcomers = shown.data();
    const ParticleView particles = set_.view();
    set_.target().for_each(static_cast<int>(arrivals.size()), [=] PORTABLE(int k) {
      Particle& particle = newcomers[k];
      float weight = 0.01F;  // of the ambient
      particle.exposure = weight;
      particles.for_each_within(particle.position, spline::reach, [&](int slot, const Double3& offset) {
        const auto w = static_cast<float>(spline::value(offset.norm()));
        weight += w;
        particle.pressure += w * particles[slot].pressure;
        particle.exposure += w * particles[slot].exposure;
      });
      particle.pressure /= weight;
      particle.exposure /= weight;
    });
    return shown.read();
  }

  std::int64_t exchange(const std::vector<Particle>& arrivals, const std::vector<Id>& drawn) {
    if (near_.view().solids.mouth_count == 0 && drains_.size() == 0) return 0;
    const ArrayOn<Target, Id> shown(drawn);
    const std::span<const Id> ids(shown.data(), shown.size());
    const std::span<const Extent> drains(drains_.data(), drains_.size());
    const auto leaves = [=] PORTABLE(const Particle& particle) {
      bool is_taken = false;
      for (const Id id : ids) is_taken |= id == particle.id;
      for (const Extent& drain : drains) is_taken |= drain.contains(particle.position);
      return is_taken;
    };
    return set_.exchange(leaves, arrivals);
  }

 private:
  static constexpr float longest_shift = 0.2F;  ///< of a particle that gains no speed by it

  Setting setting_;
  Timers& timers_;
  ParticlesOn<Target> set_;
  ArrayOn<Target, Extent> drains_;

  // What follows from the particles' places.
  Neighbourhood<Target> near_{setting_, set_};
  Gradients<Target> gradients_;
  Momentum<Target> momentum_{setting_, near_};

  // A step's work.
  CarriedPressure<Target> carried_{near_, gradients_};
  PressureSolver<Target> solver_{near_};
  Viscosity<Target> viscosity_{setting_, near_, gradients_};
  physical::Tension<Target> physical_tension_{near_};
  akinci::Tension<Target> akinci_tension_{near_};
  Motion<Target> motion_;             ///< the velocities times the step
  Motion<Target> moves_;              ///< those, and the shifts that keep the particles in order
  ArrayOn<Target, float> pressures_;  ///< Pa
};

}  // namespace meniscus::sph
