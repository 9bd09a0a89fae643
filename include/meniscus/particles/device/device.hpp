#pragma once

#if !defined(__CUDACC__) && !defined(THRUST_DEVICE_SYSTEM)
#define THRUST_DEVICE_SYSTEM THRUST_DEVICE_SYSTEM_CPP  // so that Thrust needs nothing of CUDA
#endif

#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include <cstdint>
#include <vector>

#include "meniscus/particles/target.hpp"

namespace meniscus {

/// One particle, which is all that a device's thread works on: its chunk and its group.
struct Single {
  using Group = Single;
  static constexpr int capacity = 1;

  PORTABLE explicit Single(int slot) : first(slot), last(slot + 1) {}

  int first;
  int last;

  PORTABLE int padded_last() const { return last; }
  PORTABLE int place_of(int /*slot*/) const { return 0; }
  PORTABLE Single place_of(Single /*group*/) const { return Single(0); }
  template <class Kernel>
  PORTABLE void for_each_group(const Kernel& kernel) const {
    kernel(*this);
  }

  PORTABLE float load(const float* field) const { return field[first]; }
  PORTABLE lanes::QuadOf<float> load(const lanes::Quad* field) const { return lanes::Quad(field[first]); }
  PORTABLE void store(float value, float* field) const { field[first] = value; }
  PORTABLE void store(const lanes::QuadOf<float>& value, lanes::Quad* field) const { field[first] = {value}; }
};

/// Thrust's host back end, in one thread. It runs a GPU's code where there is none.
struct HostSystem : HostMemory {
  static auto policy() { return thrust::host; }
  PORTABLE static void add(std::int64_t* sum, std::int64_t term) { *sum += term; }
  /// Returns the count before.
  PORTABLE static int count_up(int* count) { return (*count)++; }
};

template <class System>
class DeviceParticles;
template <class System>
class DevicePairs;
class ColumnSearch;
template <class System, class Value>
class DeviceLists;

namespace detail {

template <class Kernel>
struct OnSingle {
  Kernel kernel;

  PORTABLE void operator()(int slot) const { kernel(Single(slot)); }
};

template <class Kernel, class Sink>
struct OnSingleInto {
  Kernel kernel;
  Sink sink;

  PORTABLE Sink operator()(int slot) const {
    Sink own = sink;
    kernel(Single(slot), own);
    return own;
  }
};

template <class Total>
struct Joined {
  PORTABLE Total operator()(Total one, const Total& other) const {
    one += other;
    return one;
  }
};

}  // namespace detail

/// The target that gives each particle a thread of a Thrust back end; see target.hpp. The `System` is HostSystem or
/// CudaSystem.
template <class System>
struct Device {
  static constexpr bool is_device = true;
  using Memory = System;
  using Chunk = Single;
  using Real = float;
  using Particles = DeviceParticles<System>;
  using Pairs = DevicePairs<System>;
  using Search = ColumnSearch;
  template <class Value>
  using Lists = DeviceLists<System, Value>;

  struct Tally {
    std::int64_t* sums;

    PORTABLE void add(int k, std::int64_t term) const {
      if (term != 0) System::add(sums + k, term);
    }
  };

  /// It counts what does not fit.
  template <class Value>
  struct Basket {
    Value* values;
    int* count;
    int capacity;

    PORTABLE void push_back(const Value& value) const {
      if (const int place = System::count_up(count); place < capacity) values[place] = value;
    }
  };

  template <class Kernel>
  void for_each(int count, const Kernel& kernel) const {
    if (count > 0) thrust::for_each_n(System::policy(), thrust::counting_iterator<int>(0), count, kernel);
  }

  template <class Kernel>
  void for_each_chunk(int count, const Kernel& kernel) const {
    for_each(count, detail::OnSingle<Kernel>{kernel});
  }

  template <class Total, class Kernel>
  Total sum_chunks(int count, const Total& zero, const Kernel& kernel) const {
    const thrust::counting_iterator<int> first(0);
    return thrust::transform_reduce(System::policy(), first, first + count,
                                    detail::OnSingleInto<Kernel, Total>{kernel, zero}, zero, detail::Joined<Total>{});
  }

  template <class Kernel>
  std::vector<std::int64_t> tally(int count, std::size_t size, const Kernel& kernel) const {
    TargetArray<std::int64_t, System> sums(size);
    for_each(count, detail::OnSingleInto<Kernel, Tally>{kernel, {sums.data()}});
    return sums.read();
  }

  template <class Value, class Kernel>
  std::vector<Value> collect(int count, const Kernel& kernel) const {
    constexpr int usual_most = 1024;
    for (int capacity = usual_most;;) {
      TargetArray<Value, System> values(capacity);
      TargetArray<int, System> counter(1);
      for_each(count, detail::OnSingleInto<Kernel, Basket<Value>>{kernel, {values.data(), counter.data(), capacity}});
      const int found = counter.read().front();
      if (found <= capacity) return values.read(0, found);
      capacity = found;
    }
  }
};

}  // namespace meniscus
