#pragma once

#include <array>

#include "meniscus/map_files/map_file.hpp"
#include "pixel_band.hpp"

namespace meniscus::cellular {

/// How many pixels from the one under a cell's centre `with_crest` may look.
int crest_reach(const MapAxis& axis);

/// The bed of a cell whose pixels give `mean`, raised to the crest of a ridge that crosses one of its two centre lines.
///
/// A dike that parts two cells crosses the line between their centres, so the cells that are raised make an unbroken
/// wall. The crest is the lowest level at which water passes from one foot of the ridge to the other, within a cell's
/// width. So a tree, a breach or the noise of a survey raises nothing, or little.
double with_crest(double mean, const std::array<int, 2>& cell, const std::array<MapAxis, 2>& axes,
                  const PixelBand& pixels);

}  // namespace meniscus::cellular
