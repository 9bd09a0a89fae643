#pragma once

#include <span>

#include "meniscus/particles/device/device.hpp"

namespace meniscus {

/// A list of values for each particle on a device, end to end.
template <class System, class Value>
class DeviceLists {
 public:
  /// A list that is being filled.
  struct Strip {
    Value* values;
    int* count;

    PORTABLE Value* data() const { return values; }
    PORTABLE int size() const { return *count; }
    PORTABLE void push_back(const Value& value) const { values[(*count)++] = value; }
  };

  /// What a kernel holds.
  struct View {
    const int* starts;
    int* counts;
    Value* values;

    PORTABLE std::span<const Value> of(Single particle) const {
      const int count = counts[particle.first];
      return {count > 0 ? values + starts[particle.first] : values, static_cast<std::size_t>(count)};
    }
    /// Empty, and to be filled by the kernel that follows `reset`.
    PORTABLE Strip open(Single particle) const {
      counts[particle.first] = 0;
      return {values + starts[particle.first], counts + particle.first};
    }
  };

  /// Makes room for most(slot) values of each particle.
  template <class Most>
  void reset(int particles, const Most& most) {
    starts_.fit(particles + 1);
    counts_.fit(particles);
    int* starts = starts_.data();
    Device<System>().for_each(particles, [=] PORTABLE(int i) { starts[i] = most(i); });
    thrust::exclusive_scan(System::policy(), starts, starts + particles + 1, starts);
    values_.fit(starts_.read(particles, 1).front());
  }
  View view() { return {starts_.data(), counts_.data(), values_.data()}; }

 private:
  TargetArray<int, System> starts_;
  TargetArray<int, System> counts_;
  TargetArray<Value, System> values_;
};

}  // namespace meniscus
