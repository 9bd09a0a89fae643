#pragma once

#include <array>
#include <string_view>

#include "membrane/energy/energy.hpp"

namespace meniscus::membrane {

/// Whatever changes the motion and is not in the equations. docs/membrane.md gives each one's reason.
enum class Correction {
  advection,
  facets,
  steering,
  added_inertia,
  limits,
  eased_angles,
  remeshing,
  untangling,
  bubbles,
  droplets,
  volume
};
inline constexpr std::array<std::string_view, 11> correction_names = {
    "advection", "facets",     "steering", "added_inertia", "limits", "eased_angles",
    "remeshing", "untangling", "bubbles",  "droplets",      "volume"};
inline constexpr std::size_t correction_count = correction_names.size();

/// What passed through the ports in a step. It is the same on every rank.
struct Delivery {
  double added = 0.0;  ///< m^3
  double removed = 0.0;
  double potential = 0.0;  ///< J that the balance had at the ports' mean height
};

/// What one step did to the energy and the volume. All is this rank's part until `sum_over` has been called.
class Account {
 public:
  struct Entry {
    double energy = 0.0;  ///< J added
    double volume = 0.0;  ///< m^3 added
  };

  /// For a step from `start`, under `loads`.
  Account(const Case& setup, const Loads& loads, const Scene& start);

  /// Takes the scene as it now stands, after a change that the equations ask for. Returns what that added to E.
  double note(const Scene& scene);
  /// Books all that has changed since the scene was last taken to a correction, and takes it again.
  void book(Correction correction, const Scene& scene);
  void book(Correction correction, const Entry& entry);
  /// Collective.
  void sum_over(const Communicator& ranks);

  const Entry& operator[](Correction correction) const { return entries_[static_cast<std::size_t>(correction)]; }
  /// The change of E from the start to the scene that was last taken.
  double change_of_energy() const { return latest_.energy - first_.energy; }
  const Measures& first_measures() const { return first_measures_; }
  const Measures& latest_measures() const { return latest_measures_; }

  double line_power = 0.0;      ///< W that contact lines, air films and beaches dissipate at the end of the step
  double kinetic_change = 0.0;  ///< J, of the droplets and of a membrane with mass
  double loading_work = 0.0;    ///< J by which the change of the loads raised E at the start
  double loading_lag = 0.0;     ///< J by which that is short of its mean for the start and the end
  double port_power = 0.0;      ///< W that entering liquid brings, beyond the delivery's potential energy
  double soap_power = 0.0;      ///< W of Young's force, beyond that of a clean surface
  double dosing_work = 0.0;     ///< J that soap brought as it was added, or took as it decayed
  double mixing_loss = 0.0;     ///< J that its diffusion dissipated
  Delivery delivery;
  double dropped_gas = 0.0;  ///< m^3 in pockets too small for the mesh; the same on every rank

 private:
  Entry stock_of(const Scene& scene, const Measures& measures) const;

  const Case& setup_;
  const Loads& loads_;
  Measures first_measures_;
  Measures latest_measures_;
  Entry first_;
  Entry latest_;
  std::array<Entry, correction_count> entries_ = {};
};

}  // namespace meniscus::membrane
