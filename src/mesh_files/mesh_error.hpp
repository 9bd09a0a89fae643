#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>

#include "meniscus/core/vec.hpp"

namespace meniscus {

/// A fault in a mesh file. `parse_mesh` adds the file's name and makes it an InputError.
class MeshError : public std::runtime_error {
 public:
  explicit MeshError(const std::string& message, int line = 0) : std::runtime_error(message), line_(line) {}
  /// 0 if the fault belongs to no line.
  int line() const { return line_; }

 private:
  int line_;
};

/// A place in the file's own coordinates, for a message.
inline std::string point_text(const Vec3& p) { return fmt::format("({:g}, {:g}, {:g})", p.x(), p.y(), p.z()); }

}  // namespace meniscus
