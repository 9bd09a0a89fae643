#include "meniscus/app/models.hpp"

#include "meniscus/cellular/cellular.hpp"
#include "meniscus/membrane/membrane.hpp"
#include "meniscus/sph/sph.hpp"

namespace meniscus {

std::unique_ptr<Model> make_model(const Case& setup, const Communicator& ranks, Timers& timers) {
  switch (setup.model) {
    case ModelKind::membrane: return membrane::make_model(setup, ranks, timers);
    case ModelKind::sph: return make_sph_model(setup, ranks, timers);
    case ModelKind::cellular: return cellular::make_model(setup, ranks, timers);
  }
  abort_job("the case names no model");
}

Forecast forecast(const Case& setup) {
  switch (setup.model) {
    case ModelKind::membrane: return membrane::forecast(setup);
    case ModelKind::sph: return forecast_sph(setup);
    case ModelKind::cellular: return cellular::forecast(setup);
  }
  abort_job("the case names no model");
}

}  // namespace meniscus
