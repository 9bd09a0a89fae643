#pragma once

#include "membrane/energy/term.hpp"

namespace meniscus::membrane {

/// The hydrostatic pressure, zero at the tank's centre. The model's pressure unknown is what the liquid has beyond it.
inline double hydrostatic_pressure(const Case& setup, const Vec3& gravity, const Vec3& point) {
  return setup.liquid.density * gravity.dot(point - setup.domain.bounds().center());
}

/// Adds the integral of p N_j n dA to each vertex j, for a pressure that is linear between the vertices' values.
void add_pressure(const Mesh& mesh, const std::vector<double>& pressures, std::vector<Push>& forces);

// The sums of all terms, on this rank.
Measures measure(const Case& setup, const Scene& scene);
Energy find_energy(const Configuration& at, const Measures& measures);
Forces find_forces(const Configuration& at, const std::vector<Freedom>& freedoms);
Stiffness find_stiffness(const Configuration& at, const std::vector<Freedom>& freedoms);

}  // namespace meniscus::membrane
