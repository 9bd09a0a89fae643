#include "meniscus/app/memory_limit.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>

#include "meniscus/core/text.hpp"

namespace meniscus {

namespace fs = std::filesystem;

// A line is "0::PATH" in version 2, and "N:memory:PATH" in version 1. A group's limit binds those below it.
double cgroup_memory_bytes(const fs::path& root) {
  double least = std::numeric_limits<double>::infinity();
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const Words fields = split(line, ':');
    if (fields.size() < 3 || !(fields[1].empty() || fields[1] == "memory")) continue;
    const char* file = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
    for (fs::path group = fs::path(fields[2]).relative_path();; group = group.parent_path()) {
      double limit = 0.0;
      if (std::ifstream(root / "sys/fs/cgroup" / fields[1] / group / file) >> limit) least = std::min(least, limit);
      if (group.empty()) break;
    }
  }
  return least;
}

double usable_memory_bytes(const Communicator& ranks) {
  MPI_Comm machine = MPI_COMM_NULL;
  check(MPI_Comm_split_type(ranks.handle(), MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine));
  const bool speaks_for_machine = Communicator(machine).is_root();
  check(MPI_Comm_free(&machine));
  const double physical = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return ranks.sum(speaks_for_machine ? std::min(physical, cgroup_memory_bytes()) : 0.0);
}

}  // namespace meniscus
