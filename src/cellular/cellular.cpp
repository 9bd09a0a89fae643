#include "meniscus/cellular/cellular.hpp"

#include "meniscus/core/error.hpp"

namespace meniscus {

std::unique_ptr<Model> make_cellular_model(const Case&, const Communicator&, Timers&) {
  throw InputError("the cellular model is not built yet");
}

Forecast forecast_cellular(const Case&) { throw InputError("the cellular model is not built yet"); }

}  // namespace meniscus
