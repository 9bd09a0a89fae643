#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <utility>

#include "sections.hpp"

namespace meniscus::input {

using ShapePointer = std::shared_ptr<const Shape>;

/// Reads shapes, and each mesh file once, however many bodies use it.
class ShapeReader {
 public:
  /// Collective.
  ShapePointer read(const Entry& shape);

 private:
  ShapePointer read_union(const Entry& list);
  ShapePointer read_mesh(const Entry& entry);

  std::map<std::pair<std::filesystem::path, double>, ShapePointer> meshes_;
};

}  // namespace meniscus::input
