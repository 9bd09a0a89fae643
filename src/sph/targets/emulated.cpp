// The build defines this if it finds Thrust.
#ifdef MENISCUS_THRUST

#include "../flow/flow_on.hpp"
#include "meniscus/particles/device/device_lists.hpp"
#include "meniscus/particles/device/device_pairs.hpp"
#include "meniscus/particles/device/device_particles.hpp"
#include "targets.hpp"

namespace meniscus::sph {

std::unique_ptr<Flow> make_emulated_flow(FlowParts parts) {
  return std::make_unique<FlowOn<Device<HostSystem>>>(Device<HostSystem>(), std::move(parts));
}

}  // namespace meniscus::sph

#endif
