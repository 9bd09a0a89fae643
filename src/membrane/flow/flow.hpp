#pragma once

#include "membrane/thin_walls/one_sided.hpp"
#include "meniscus/grid/grid.hpp"

namespace meniscus::membrane {

/// The liquid's fields. Each reaches five cells beyond the liquid, and has its halo filled.
struct Flow {
  explicit Flow(const Grid& grid)
      : velocity(grid.face_field()),
        earlier_velocity(grid.face_field()),
        acceleration(grid.face_field()),
        pressure(grid.cell_field()) {}

  FaceField<> velocity;
  FaceField<> earlier_velocity;  ///< that the liquid now at each face had one step ago
  FaceField<> acceleration;      ///< that the pressure gave it in the last step
  CellField<> pressure;          ///< beyond the hydrostatic
  OneSidedValues one_sided;      ///< where the liquid is in parts; the fields have the largest part's values
};

}  // namespace meniscus::membrane
