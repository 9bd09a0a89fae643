#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "entry.hpp"
#include "meniscus/input/case.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// Lengths that differ by less than this share of a cell are the same.
inline constexpr double cell_tolerance = 1e-6;

/// Where the files that a case names are found, and who reads them.
struct CaseFolder {
  std::filesystem::path path;
  Communicator ranks;
};

/// Collective, since it reads mesh files.
Case read_case(const Entry& root, const CaseFolder& folder);
std::vector<InitialLiquid> read_initial(const Entry& list, const Domain& domain);
std::vector<Body> read_bodies(const Entry& list, const Case& setup, const CaseFolder& folder);

TimeTable read_contact_angle(const Entry& entry, const TimeTable& fallback);
/// A name that is not among `taken`, which it joins.
std::string read_new_name(const Entry& entry, std::set<std::string>& taken);

/// Fails with `cause`, the tank's extent and a reminder of the default unit.
[[noreturn]] void fail_outside(const Entry& entry, std::string_view cause, const Domain& domain);
bool is_in_tank(const Vec3& point, const Domain& domain);

}  // namespace meniscus
