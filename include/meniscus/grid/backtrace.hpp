#pragma once

#include <functional>
#include <memory>
#include <span>

#include "meniscus/core/quad.hpp"
#include "meniscus/core/solid_id.hpp"
#include "meniscus/grid/grid.hpp"

namespace meniscus {

/// Follows the liquid back over a step, and samples two velocity fields where it set out. It works on a copy of the
/// fields near the places of arrival, with their mirror images beyond the tank's sides as in Stencil.
class Backtrace {
 public:
  /// A sum of the two fields.
  struct Weights {
    double latest;
    double earlier;
  };
  /// A cell's upper face.
  struct Face {
    Index3 cell;
    int axis;
  };

  /// A part of a side through which liquid passes, so that the velocity across it has no slope there.
  struct Opening {
    SolidId side;
    std::function<bool(const Index3&)> borders;  ///< whether a cell at the side does
  };

  /// A place outside the liquid from which it comes with a known velocity.
  struct Inlet {
    Bounds bounds;
    std::function<bool(const Vec3&)> holds;
    Vec3 velocity;
  };

  /// `arrivals` holds the cells of all the faces and points that will be asked for, which are this rank's. The liquid
  /// at each place moves by `displacement`, whose weights are times. The fields' halos are filled.
  Backtrace(const Grid& grid, const CellBox& arrivals, const FaceField<>& latest, const FaceField<>& earlier,
            const Weights& displacement, const std::vector<Opening>& openings = {},
            const std::vector<Inlet>& inlets = {});

  /// The lattice coordinates at which the liquid that arrives at an inner face set out.
  Vec3 departure(const Face& face) const;
  /// Writes the two fields' values there, tricubic, for each of the faces.
  void carry_faces(std::span<const Face> faces, double* latest, double* earlier) const;
  /// The trilinear vector that the liquid brings to lattice `coordinates`.
  Vec3 carry_point(const Vec3& coordinates, const Weights& weights) const;

 private:
  struct Spot;
  /// Of the traces, from the box's lowest cell as are all places below.
  struct Limits {
    Quad low;
    Quad high;
  };

  /// The latest field along an axis. The earlier one follows it.
  double* layer(int axis) const { return velocities_.get() + 2 * static_cast<std::size_t>(axis) * size_; }
  void copy_with_images(const FaceField<>& field, int axis, double* to) const;
  void open(const Opening& opening);
  void fill(const Inlet& inlet);
  void find_displacements();
  Limits limits() const;
  inline Spot spot(const Quad& place) const;
  inline Quad displacement_at(const Quad& place) const;
  inline Quad trace(const Index3& cell, int axis, const Limits& limits) const;

  const Grid& grid_;
  Weights weights_;
  CellBox box_;
  Index3 strides_ = {0, 0, 0};
  int size_ = 0;
  std::unique_ptr<double[]> velocities_;
  std::unique_ptr<Quad[]> displacements_;  ///< at the cells' centres, in cells
};

}  // namespace meniscus
