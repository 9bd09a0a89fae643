#pragma once

#include <string>
#include <vector>

#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// Starts and ends MPI and PETSc. Make it the first local of `main`. PETSc reads no `.petscrc`, and catches no signal.
class Runtime {
 public:
  explicit Runtime(std::vector<std::string> petsc_options = {});
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

 private:
  // PETSc keeps pointers into its arguments until it ends.
  std::vector<std::string> words_;
  std::vector<char*> arguments_;
  MPI_Comm petsc_world_ = MPI_COMM_NULL;  ///< held, or PETSc would make its own copy anew for every solve
};

/// Those from the command line and from PETSC_OPTIONS, as they would be typed.
std::string petsc_options_in_force();

}  // namespace meniscus
