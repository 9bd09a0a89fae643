#pragma once

#include <vector>

#include "membrane/scene.hpp"

namespace meniscus::membrane {

/// A connected part of the free surface.
struct Sheet {
  double area = 0.0;
  double cone = 0.0;  ///< if it is closed: the volume of the liquid in it, or minus that of the air
  Vec3 middle = Vec3::Zero();
  int piece = 0;
  bool on_solid = false;  ///< whether it ends at a contact line
  bool on_body = false;

  bool is_bubble() const { return !on_solid && cone < 0.0; }
};

/// Some of a new sheet's area that was part of an old one.
struct Lineage {
  int sheet;
  int old_sheet;
  double area;
};

struct Sheets {
  std::vector<Sheet> all;
  std::vector<Lineage> lineages;  ///< one for each pair

  /// Whether they are the same as before, but for their order.
  bool are_unchanged(std::size_t old_count) const;
};

/// Labels the vertices anew. The result is the same on every rank. Collective.
Sheets label_sheets(Surface& surface);

}  // namespace meniscus::membrane
