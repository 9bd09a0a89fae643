#include <cmath>

#include "membrane/energy/term.hpp"

namespace meniscus::membrane {
namespace {

/// The work that it took to bring a pocket from the ambient pressure to its own.
double stored_work(const Pocket& pocket, double ambient, double exponent) {
  const double growth = std::log(pocket.pressure / ambient) / exponent;  // of the logarithm of its volume, if let go
  const double cooling = (1.0 - exponent) * growth;
  const double by_gas = pocket.pressure * growth * (cooling == 0.0 ? 1.0 : std::expm1(cooling) / cooling);
  return pocket.volume * (by_gas - ambient * std::expm1(growth));
}

/// E = the integral of (P_ambient - P) dV for each pocket. The gas is too stiff for the errors of the mesh, so it has a
/// volume of its own, and E is linear in the room beyond that. Its stiffness and its force on the bodies' dry faces
/// belong to the pockets' own unknowns.
class Gas : public EnergyTerm {
 public:
  void add_energy(const Configuration& at, const Measures&, Energy& energy) const override {
    if (!at.scene.surface.ranks().is_root()) return;
    for (const Pocket& pocket : at.scene.air.pockets) {
      energy.gas += stored_work(pocket, at.loads.ambient, at.setup.air.exponent) -
                    (pocket.pressure - at.loads.ambient) * (pocket.room - pocket.volume);
    }
  }

  void add_forces(const Configuration& at, const std::vector<Freedom>& freedoms, Forces& forces) const override {
    if (at.scene.air.empty()) return;
    for (const int v : at.scene.surface.owned_vertices()) {
      const double pressure = at.scene.air.pressure_at(at.scene.surface.mesh().vertices[v], at.loads.ambient);
      forces.on_vertices[v].whole -= pressure * freedoms[v].free_area;
    }
  }

  void add_stiffness(const Configuration&, const std::vector<Freedom>&, Stiffness&) const override {}
};

}  // namespace

const EnergyTerm& gas_term() {
  static const Gas term;
  return term;
}

}  // namespace meniscus::membrane
