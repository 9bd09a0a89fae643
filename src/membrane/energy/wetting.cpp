#include <algorithm>

#include "membrane/energy/term.hpp"

namespace meniscus::membrane {
namespace {

/// E = -sigma cos(theta) A_wet on each solid. With hysteresis, cos(theta) is the mean for the two angles, and the rest
/// is friction on the contact line.
class WettingEnergy : public EnergyTerm {
 public:
  void add_energy(const Configuration& at, const Measures& measures, Energy& energy) const override {
    for (std::size_t s = 0; s < measures.wet_areas.size(); ++s) {
      energy.surface -= at.loads.tension * at.loads.angles[s].mean_cosine() * measures.wet_areas[s];
    }
  }

  // Young's force, sigma cos(theta) per length of line. It is taken from the true solid, and not from its facets.
  // Soap leaves the angle as it is, so sigma is the local tension, and the ledger counts the difference as work.
  void add_forces(const Configuration& at, const std::vector<Freedom>& freedoms, Forces& forces) const override {
    for (const int v : at.scene.surface.owned_vertices()) {
      const Freedom& freedom = freedoms[v];
      for (int s = 0; s < freedom.wetting.size(); ++s) {
        const double cosine = at.loads.angles_on(freedom.contact.solids[s]).mean_cosine();
        forces.along_solids[v] +=
            at.loads.tension_at(at.scene.surface.mesh().vertices[v]) * cosine * freedom.wetting[s];
      }
    }
  }

  // Tension's stiffness leaves out the turning of a curved solid under the line, and vanishes where the surface lies
  // flat on the solid. These two terms make up for that.
  void add_stiffness(const Configuration& at, const std::vector<Freedom>& freedoms,
                     Stiffness& stiffness) const override {
    constexpr double least_bending = 0.02;  // the squared sine of 8 degrees
    for (const int v : at.scene.surface.owned_vertices()) {
      const Freedom& freedom = freedoms[v];
      if (freedom.wetting.empty()) continue;
      const double flatness = 1.0 - square(freedom.free_area.normalized().dot(freedom.direction));
      const double edge = at.scene.surface.mesh().vertices[v].edge_length;
      stiffness.along_solids[v] += at.loads.tension * freedom.line_length *
                                   (2.0 * std::max(freedom.curvature, 0.0) + least_bending * flatness / edge);
    }
  }
};

}  // namespace

const EnergyTerm& wetting_term() {
  static const WettingEnergy term;
  return term;
}

}  // namespace meniscus::membrane
