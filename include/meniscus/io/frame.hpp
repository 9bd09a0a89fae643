#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "meniscus/core/vec.hpp"

namespace meniscus {

/// A rank's part of a named array, with the components of each item adjacent.
struct Attribute {
  std::string name;
  int components = 1;
  std::vector<double> values;
  bool is_fixed = false;  ///< the same in every frame of a run, and so written once
};

inline void append(Attribute& attribute, const Vec3& vector) {
  attribute.values.insert(attribute.values.end(), vector.begin(), vector.end());
}

/// A rank's part of a triangle mesh. The whole is the parts in rank order, and corners index the whole's points.
struct MeshFrame {
  std::vector<Vec3> points;
  std::vector<std::array<std::int64_t, 3>> triangles;
  std::vector<Attribute> point_data;
  std::vector<Attribute> triangle_data;
};

/// A rank's part of a cloud of points. The whole is the parts in rank order.
struct ParticleFrame {
  std::vector<Vec3> points;
  std::vector<Attribute> point_data;
};

/// A rank's block [begin, end) of a grid of `cells`.
struct GridBlock {
  Index3 cells = {0, 0, 0};
  Index3 begin = {0, 0, 0};
  Index3 end = {0, 0, 0};
};

/// A rank's part of the values in a grid's cells, with x running fastest and z slowest.
struct GridFrame {
  Vec3 origin = Vec3::Zero();
  double spacing = 0.0;
  GridBlock block;
  std::vector<Attribute> cell_data;
  std::array<std::vector<double>, 3> faces = {};  ///< of graded cells, along each axis of the whole grid
};

/// One moment of the time series `<series>.xdmf`.
struct Frame {
  std::string series;
  std::variant<MeshFrame, GridFrame, ParticleFrame> data;
  bool is_fixed = false;  ///< all of it
};

}  // namespace meniscus
