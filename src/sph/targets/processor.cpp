#include "../flow/flow_on.hpp"
#include "meniscus/particles/nearby.hpp"
#include "meniscus/particles/pair_store.hpp"
#include "meniscus/particles/particle_set.hpp"
#include "targets.hpp"

namespace meniscus::sph {

std::unique_ptr<Flow> make_processor_flow(FlowParts parts, int threads) {
  return std::make_unique<FlowOn<Processor>>(Processor{threads}, std::move(parts));
}

}  // namespace meniscus::sph
