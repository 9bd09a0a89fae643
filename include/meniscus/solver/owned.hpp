#pragma once

#include <utility>

namespace meniscus {

/// Owns a PETSc object, as in `Owned<Mat, MatDestroy>`. Converts to the raw handle, for functions that borrow it.
template <class Handle, auto destroy>
class Owned {
 public:
  Owned() = default;
  ~Owned() { destroy(&handle_); }
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }

  operator Handle() const { return handle_; }  // NOLINT(google-explicit-constructor)
  /// For the call that creates the object.
  Handle* address() { return &handle_; }

 private:
  Handle handle_ = nullptr;
};

}  // namespace meniscus
