#include "membrane/system/gas_rows.hpp"

#include <algorithm>
#include <cmath>

#include "meniscus/core/error.hpp"

namespace meniscus::membrane {
namespace {

/// The rate at which an impulse of pressure swells a round bubble in much liquid.
double yield_of(const Pocket& pocket, const Step& step) {
  const double radius = std::cbrt(0.75 / pi * pocket.volume);
  const Liquid& liquid = step.setup.liquid;
  return 4.0 * pi * radius / (liquid.density + 4.0 * step.weights.tau * liquid.viscosity / square(radius));
}

}  // namespace

void couple_pockets(BlockSystem& system, const Kinematics& kinematics, Unknown first) {
  for (const int v : kinematics.owned_vertices()) {
    const int pocket = kinematics.scene.air.pocket_at(kinematics.mesh().vertices[v]);
    if (pocket == no_pocket) continue;
    for (const Term& term : kinematics.unknowns.along(v, Vec3(-kinematics.freedoms[v].free_area))) {
      system.add_pair(first + pocket, term.unknown, term.weight);
    }
  }
  if (!system.numbering().ranks().is_root()) return;
  for (const auto& [pocket, body, swelling] : kinematics.dry_faces) {
    for (const Term& term : kinematics.unknowns.of_body(body, swelling))
      system.add_pair(first + pocket, term.unknown, term.weight);
  }
}

void add_pockets(BlockSystem& system, const Step& step, const Kinematics& kinematics,
                 const std::vector<VertexInertia>& inertias, Unknown first) {
  const Scene& scene = kinematics.scene;
  couple_pockets(system, kinematics, first);
  std::vector<double> shrinking(scene.air.pockets.size(), 0.0);  // at the expected velocities
  for (const int v : kinematics.owned_vertices()) {
    const int pocket = scene.air.pocket_at(kinematics.mesh().vertices[v]);
    if (pocket != no_pocket) shrinking[pocket] += kinematics.freedoms[v].free_area.dot(inertias[v].expected);
  }
  for (int p = 0; p < std::ssize(shrinking); ++p) system.add_to_right_side(first + p, shrinking[p]);
  if (!system.numbering().ranks().is_root()) return;
  for (const auto& [pocket, body, swelling] : kinematics.dry_faces) {
    system.add_to_right_side(first + pocket, -swelling.dot(scene.bodies[body].mean_velocity));
  }

  const StepWeights& weights = step.weights;
  const double exponent = step.setup.air.exponent;
  for (int p = 0; p < std::ssize(shrinking); ++p) {
    const Pocket& pocket = scene.air.pockets[p];
    const double growth = std::pow(pocket.volume / pocket.earlier_volume, weights.ratio);
    const double volume = growth * pocket.volume;
    const double pressure = pocket.pressure / std::pow(growth, exponent);
    const double compliance = volume / (exponent * pressure);
    const double unchanged = volume - compliance * (pocket.pressure - pressure);
    system.add(first + p, first + p, compliance / square(weights.tau));
    system.add_to_right_side(first + p,
                             (unchanged - weights.inertial(pocket.volume, pocket.earlier_volume)) / weights.tau);
    system.add_to_preconditioner(first + p, first + p, yield_of(pocket, step));
  }
}

std::vector<double> solved_for_pockets(const Solution& solution, const Kinematics& kinematics, Unknown first) {
  std::vector<double> values(kinematics.scene.air.pockets.size(), 0.0);
  if (values.empty()) return values;
  const Communicator& ranks = kinematics.numbering.ranks();
  if (ranks.is_root()) std::copy_n(solution.values.begin() + first, values.size(), values.begin());
  ranks.sum_each(values);
  return values;
}

void compress(std::vector<Pocket>& pockets, const std::vector<double>& changes, double exponent) {
  for (std::size_t p = 0; p < pockets.size(); ++p) {
    Pocket& pocket = pockets[p];
    const double pressure = pocket.pressure + changes[p];
    if (!(pressure > 0.5 * pocket.pressure && pressure < 2.0 * pocket.pressure)) {
      throw StepError("the pressure of some trapped air changes more than twofold in a step");
    }
    pocket = {pressure, pocket.volume_at(pressure, exponent), pocket.volume, pocket.room};
  }
}

}  // namespace meniscus::membrane
