#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "meniscus/app/simulation.hpp"
#include "meniscus/input/case_file.hpp"

namespace meniscus::python {

using Texts = std::vector<std::string>;

/// A simulation with its case's text, on a communicator of its own, so that its messages never meet a script's.
/// All but the accessors are collective.
class Session {
 public:
  /// On the ranks of a communicator, given by its Fortran handle, or on all.
  explicit Session(std::optional<MPI_Fint> communicator);
  ~Session() { close(); }
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  // One of these two comes first. They return the warnings about the case, on rank 0.
  Texts start(CaseFile file, const StopCheck& stop_if_asked);
  Texts resume(const std::filesystem::path& checkpoint, const Texts& overrides);

  void step();
  /// The `overrides` bring the case's text up to date.
  void save(const std::filesystem::path& checkpoint, const Texts& overrides, bool overwrite);
  void close();

  // These throw RunError once it is closed.
  const Communicator& ranks() const;
  Simulation& simulation() const;

 private:
  Texts prepare(CaseFile file);

  std::optional<Communicator> ranks_;
  std::string case_text_;
  std::unique_ptr<Simulation> simulation_;
};

}  // namespace meniscus::python
