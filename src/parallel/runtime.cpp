#include "meniscus/parallel/runtime.hpp"

#include <petscsys.h>

#include <utility>

namespace meniscus {

Runtime::Runtime(std::vector<std::string> petsc_options) : words_(std::move(petsc_options)) {
  words_.insert(words_.begin(), "meniscus");
  for (std::string& word : words_) arguments_.push_back(word.data());
  arguments_.push_back(nullptr);
  int count = static_cast<int>(words_.size());
  char** arguments = arguments_.data();
  check(PetscInitialize(&count, &arguments, nullptr, nullptr));
}

Runtime::~Runtime() { PetscFinalize(); }

}  // namespace meniscus
