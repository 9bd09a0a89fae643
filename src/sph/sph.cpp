#include "meniscus/sph/sph.hpp"

#include "meniscus/core/error.hpp"

namespace meniscus {

std::unique_ptr<Model> make_sph_model(const Case&, const Communicator&, Timers&) {
  throw InputError("the sph model is not built yet");
}

Forecast forecast_sph(const Case&) { throw InputError("the sph model is not built yet"); }

}  // namespace meniscus
