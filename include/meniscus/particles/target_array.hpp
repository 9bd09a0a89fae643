#pragma once

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <span>
#include <utility>
#include <vector>

namespace meniscus {

/// Resizes an array whose length wavers from step to step, without doubling its capacity.
template <class Value>
void fit(std::vector<Value>& values, std::size_t size) {
  if (size > values.capacity()) values.reserve(size + size / 16);
  values.resize(size);
}

struct HostMemory {
  static void* allocate(std::size_t bytes) {
    if (void* memory = std::malloc(bytes)) return memory;
    throw std::bad_alloc();
  }
  static void release(void* memory) { std::free(memory); }
  static void zero(void* memory, std::size_t bytes) { std::memset(memory, 0, bytes); }
  /// Within this memory, or between it and the host's.
  static void copy(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
};

/// Plain values in the memory in which a target's kernels run. Only they may follow `data()`.
template <class Value, class Memory>
class TargetArray {
 public:
  TargetArray() = default;
  explicit TargetArray(std::size_t size) { fit(size); }
  explicit TargetArray(std::span<const Value> values) { assign(values); }

  std::size_t size() const { return size_; }
  Value* data() { return values_.get(); }
  const Value* data() const { return values_.get(); }

  /// Keeps the values that there are, and fills the rest with zero bits.
  void fit(std::size_t size) {
    if (size > capacity_) {
      std::unique_ptr<Value, Release> larger(static_cast<Value*>(Memory::allocate(bytes(size + size / 16))));
      if (size_ > 0) Memory::copy(larger.get(), data(), bytes(size_));
      values_ = std::move(larger);
      capacity_ = size + size / 16;
    }
    if (size > size_) Memory::zero(data() + size_, bytes(size - size_));
    size_ = size;
  }
  void clear() { size_ = 0; }

  void write(std::size_t first, std::span<const Value> values) {
    if (!values.empty()) Memory::copy(data() + first, values.data(), values.size_bytes());
  }
  void assign(std::span<const Value> values) {
    fit(values.size());
    write(0, values);
  }
  /// Returns the index of the first.
  std::size_t append(std::span<const Value> values) {
    const std::size_t first = size_;
    fit(first + values.size());
    write(first, values);
    return first;
  }
  std::vector<Value> read(std::size_t first, std::size_t count) const {
    std::vector<Value> values(count);
    if (count > 0) Memory::copy(values.data(), data() + first, bytes(count));
    return values;
  }
  std::vector<Value> read() const { return read(0, size_); }

 private:
  struct Release {
    void operator()(Value* values) const { Memory::release(values); }
  };

  static std::size_t bytes(std::size_t count) { return count * sizeof(Value); }

  std::unique_ptr<Value, Release> values_;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

}  // namespace meniscus
