#pragma once

#include <vector>

#include "meniscus/io/frame.hpp"
#include "meniscus/io/moment.hpp"
#include "meniscus/io/results_folder.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// Writes one moment of every series to an HDF5 file, and only then adds it to each `<series>.xdmf`. Does nothing if
/// the step has its frame already. Collective; throws RunError if the disk is full.
void write_frames(const ResultsFolder& folder, const Communicator& ranks, const Moment& moment,
                  const std::vector<Frame>& frames);

/// Drops the frames after `moment`. For one rank.
void cut_back_frames(const ResultsFolder& folder, const Moment& moment);

}  // namespace meniscus
