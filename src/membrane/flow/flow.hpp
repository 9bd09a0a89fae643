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

/// One step of the backward difference formula for y' = F:  y = now y^n - before y^(n-1) + tau F(y).
/// It is BDF2 with uneven steps, or backward Euler if `earlier_dt` is 0.
struct StepWeights {
  StepWeights(double step, double earlier_step)
      : dt(step),
        earlier_dt(earlier_step),
        ratio(earlier_step > 0.0 ? step / earlier_step : 0.0),
        tau(step * (1.0 + ratio) / (1.0 + 2.0 * ratio)),
        now(square(1.0 + ratio) / (1.0 + 2.0 * ratio)),
        before(square(ratio) / (1.0 + 2.0 * ratio)) {}

  template <class Value>
  Value inertial(const Value& latest, const Value& earlier) const {
    return now * latest - before * earlier;
  }

  double dt;
  double earlier_dt;
  double ratio;
  double tau;
  double now;
  double before;
};

}  // namespace meniscus::membrane
