#include "meniscus/parallel/runtime.hpp"

#include <petscsys.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "meniscus/core/text.hpp"

namespace meniscus {
namespace {

/// A forgotten file must not change a result, and PETSc's handlers would end a run that should write a checkpoint.
constexpr std::array starting_options = {"-skip_petscrc", "-no_signal_handler"};

/// Whether mpirun, srun or the like started this process.
bool was_launched() {
  constexpr std::array marks = {"OMPI_COMM_WORLD_SIZE", "PMIX_RANK",  "PMI_RANK", "PMI_FD",
                                "SLURM_STEP_ID",        "ALPS_APP_PE"};
  return std::ranges::any_of(marks, [](const char* mark) { return std::getenv(mark) != nullptr; });
}

/// For as long as this lives, a process that is alone tells Open MPI to start no daemon and to look for no networks,
/// which would take longer than a small case does. The user's own settings stand.
class LoneStart {
 public:
  LoneStart() {
    if (was_launched()) return;
    set("OMPI_MCA_ess_singleton_isolated", "1");
    set("OMPI_MCA_pml", "ob1");
    set("OMPI_MCA_btl", "self");
  }
  ~LoneStart() {
    for (const char* name : set_) unsetenv(name);
  }
  LoneStart(const LoneStart&) = delete;
  LoneStart& operator=(const LoneStart&) = delete;

 private:
  void set(const char* name, const char* value) {
    if (std::getenv(name) == nullptr && setenv(name, value, 0) == 0) set_.push_back(name);
  }

  std::vector<const char*> set_;
};

}  // namespace

Runtime::Runtime(std::vector<std::string> petsc_options) : words_(std::move(petsc_options)) {
  words_.insert(words_.begin(), "meniscus");
  words_.insert(words_.end(), starting_options.begin(), starting_options.end());
  for (std::string& word : words_) arguments_.push_back(word.data());
  arguments_.push_back(nullptr);
  int count = static_cast<int>(words_.size());
  char** arguments = arguments_.data();
  const LoneStart settings;
  check(PetscInitialize(&count, &arguments, nullptr, nullptr));
  for (const char* option : starting_options) check(PetscOptionsClearValue(nullptr, option));
  check(PetscCommDuplicate(MPI_COMM_WORLD, &petsc_world_, nullptr));
}

Runtime::~Runtime() {
  PetscCommDestroy(&petsc_world_);
  PetscFinalize();
}

std::string petsc_options_in_force() {
  char* all = nullptr;
  check(PetscOptionsGetAll(nullptr, &all));
  std::string options(trimmed(all));
  check(PetscFree(all));
  return options;
}

}  // namespace meniscus
