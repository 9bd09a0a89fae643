#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "meniscus/surface/surface.hpp"
#include "meniscus/surface/surroundings.hpp"

namespace meniscus {

inline constexpr double opposed = -0.7;  ///< the cosine between two fronts that face each other

/// A vertex where the liquid ends smoothly, and the way that it would advance.
struct Front {
  int vertex;
  SolidId solid;  ///< that its contact line lies on, if it has one
  Vec3 direction;
};

/// Fronts by place. Most bins hold fronts that all point much the same way, and are passed over whole.
class FrontBins {
 public:
  /// `reach` is the largest `edge_length` to be joined.
  FrontBins(const Mesh& mesh, std::vector<Front> fronts, double reach);

  const std::vector<Front>& fronts() const { return fronts_; }
  /// The nearest front that faces one across a gap, or an overlap, of under 0.3 edges, and whose vertex is `welcome`.
  std::optional<Front> partner(const Front& front, const std::function<bool(int)>& welcome) const;

 private:
  static constexpr int none = -1;

  struct Bin {
    int latest = none;  ///< of its fronts
    Bounds directions;
  };

  /// Places that share a slot share a bin. Contact lines have slots of their own.
  std::size_t slot(const Eigen::Array3i& place, const Front& front) const;
  Eigen::Array3i place_of(const Vec3& point) const { return (point.array() / (2.0 * reach_)).floor().cast<int>(); }

  const Mesh& mesh_;
  std::vector<Front> fronts_;
  double reach_;
  std::vector<int> slots_;  ///< their bins
  std::vector<Bin> bins_;
  std::vector<int> earlier_;  ///< by front: the one before it in its bin
};

/// Flags the owned `candidates` that have a partner. Collective.
std::vector<char> find_facing(const Surface& surface, const std::vector<char>& candidates,
                              const Surroundings& surroundings, double reach);

}  // namespace meniscus
