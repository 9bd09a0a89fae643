#include "meniscus/app/models.hpp"

#include "meniscus/membrane/membrane.hpp"

namespace meniscus {

std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers) {
  switch (setup.model) {
    case ModelKind::membrane: return make_membrane_model(setup, ranks, timers);
  }
  abort_job("the case names no model");
}

Forecast forecast(const Case& setup) {
  switch (setup.model) {
    case ModelKind::membrane: return forecast_membrane(setup);
  }
  abort_job("the case names no model");
}

}  // namespace meniscus
