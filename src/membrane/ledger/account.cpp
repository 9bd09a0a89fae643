#include "membrane/ledger/account.hpp"

#include <utility>

namespace meniscus::membrane {

Account::Account(const Case& setup, const Loads& loads, const Scene& start)
    : setup_(setup),
      loads_(loads),
      first_measures_(measure(setup, start)),
      latest_measures_(first_measures_),
      first_(stock_of(start, first_measures_)),
      latest_(first_) {}

Account::Entry Account::stock_of(const Scene& scene, const Measures& measures) const {
  return {find_energy({setup_, scene, loads_}, measures).total(), measures.volume};
}

double Account::note(const Scene& scene) {
  latest_measures_ = measure(setup_, scene);
  const Entry before = std::exchange(latest_, stock_of(scene, latest_measures_));
  return latest_.energy - before.energy;
}

void Account::book(Correction correction, const Scene& scene) {
  const Entry before = latest_;
  note(scene);
  book(correction, {latest_.energy - before.energy, latest_.volume - before.volume});
}

void Account::book(Correction correction, const Entry& entry) {
  Entry& total = entries_[static_cast<std::size_t>(correction)];
  total.energy += entry.energy;
  total.volume += entry.volume;
}

void Account::sum_over(const Communicator& ranks) {
  std::vector<double*> places = {&line_power,
                                 &kinetic_change,
                                 &loading_work,
                                 &loading_lag,
                                 &port_power,
                                 &soap_power,
                                 &dosing_work,
                                 &mixing_loss,
                                 &first_.energy,
                                 &latest_.energy,
                                 &first_measures_.free_area};
  for (Entry& entry : entries_) places.insert(places.end(), {&entry.energy, &entry.volume});
  std::vector<double> values;
  for (const double* place : places) values.push_back(*place);
  ranks.sum_each(values);
  for (std::size_t i = 0; i < places.size(); ++i) *places[i] = values[i];
}

}  // namespace meniscus::membrane
