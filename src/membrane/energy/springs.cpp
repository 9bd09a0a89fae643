#include "membrane/energy/term.hpp"

namespace meniscus::membrane {
namespace {

/// E = k |X - anchor|^2 / 2 for each body on a spring. The first rank counts them.
class Springs : public EnergyTerm {
 public:
  void add_energy(const Configuration& at, const Measures&, Energy& energy) const override {
    for (std::size_t b = 0; b < count(at); ++b) energy.bodies += at.loads.mounts[b].energy(at.scene.bodies[b].position);
  }

  void add_forces(const Configuration& at, const std::vector<Freedom>&, Forces& forces) const override {
    for (std::size_t b = 0; b < count(at); ++b) {
      const Mount& mount = at.loads.mounts[b];
      forces.on_bodies[b].head<3>() += mount.stiffness * (mount.anchor - at.scene.bodies[b].position);
    }
  }

  void add_stiffness(const Configuration& at, const std::vector<Freedom>&, Stiffness& stiffness) const override {
    for (std::size_t b = 0; b < count(at); ++b) {
      stiffness.of_mounts[b].diagonal().head<3>().array() += at.loads.mounts[b].stiffness;
    }
  }

 private:
  static std::size_t count(const Configuration& at) {
    return at.scene.surface.ranks().is_root() ? at.scene.bodies.size() : 0;
  }
};

}  // namespace

const EnergyTerm& spring_term() {
  static const Springs term;
  return term;
}

}  // namespace meniscus::membrane
