#pragma once

#include <optional>
#include <vector>

#include "membrane/system/stops.hpp"

namespace meniscus::membrane {

/// The air between the free surface and a solid of 180 degrees. It is far thinner than a cell, and acts at the rim of
/// the patch on which the liquid rides, where it is squeezed out or drawn in.
class AirFilm {
 public:
  /// Between a free vertex and such a solid.
  struct Gap {
    SolidId solid;
    Nearest nearest;
  };

  AirFilm(const Case& setup, const Loads& loads, const Solids& solids);

  /// If it is narrow.
  std::optional<Gap> gap_at(const Vertex& vertex) const;
  /// For the owned vertices that have one and touch nothing, in a step with some `tau`.
  std::vector<Stop> stops(const Kinematics& kinematics, double tau) const;
  /// The same in settling, where a vertex has no speed and its unknown is a move.
  std::vector<Stop> stops_at_rest(const Kinematics& kinematics) const;

 private:
  double friction(const Freedom& freedom, const Stop& stop, double edge, double closing) const;

  const Case& setup_;
  const Loads& loads_;
  const Solids& solids_;
  bool exists_;
};

}  // namespace meniscus::membrane
