#pragma once

#include <cstring>

/// Marks a function or a lambda that may run on a GPU. It may call only its like, and what is `constexpr` in the
/// standard library, and may not take the address of a constant: so `lesser` and `greater` stand for min and max.
#ifdef __CUDACC__
#define PORTABLE __host__ __device__
#else
#define PORTABLE
#endif

namespace meniscus {

/// The same bits as another type.
template <class To, class From>
PORTABLE To reinterpreted(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

}  // namespace meniscus
