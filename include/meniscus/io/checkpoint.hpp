#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "meniscus/io/moment.hpp"
#include "meniscus/io/state.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

// The layout is in docs/checkpoints.md. Every function is collective.

/// What a checkpoint holds beside the model's state.
struct CheckpointLabel {
  Moment moment;
  std::string identity;   ///< lines that a case must match in order to go on from here
  std::string case_text;  ///< for the record
};

/// The file appears only when it is whole and on the disk. Throws RunError, and leaves nothing, if there is no room.
void write_checkpoint(const std::filesystem::path& path, const Communicator& ranks, const CheckpointLabel& label,
                      const std::function<void(StateWriter&)>& save);

/// What is wrong with a checkpoint, if any of its bytes is not as it was written.
std::optional<std::string> checkpoint_damage(const std::filesystem::path& path, const Communicator& ranks);

/// Opens a checkpoint that has no damage. Throws InputError if it is of a later format, or lacks what `load` asks for.
void read_checkpoint(const std::filesystem::path& path, const Communicator& ranks,
                     const std::function<void(const CheckpointLabel&, const StateReader&)>& load);

}  // namespace meniscus
