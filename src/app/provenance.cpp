#include "provenance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <system_error>

#include "meniscus/core/text.hpp"
#include "meniscus/io/csv_table.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

/// Whether the row is of the simulation's present liquid, by columns that no material value changes.
bool shows_the_present(const std::map<std::string, double>& row, const Simulation& simulation) {
  constexpr double rounding = 1e-9;
  const Domain& domain = simulation.setup().domain;
  return std::ranges::all_of(simulation.report().diagnostics, [&](const Diagnostic& column) {
    const bool is_place = column.name.starts_with("com_");
    if (!is_place && column.name != "volume") return true;
    const double scale = is_place ? domain.size().norm() + domain.origin.norm() : column.value;
    return row.contains(column.name) && std::abs(row.at(column.name) - column.value) <= rounding * scale;
  });
}

bool sets_only_the_start(const std::string& key, const Case& setup) {
  const Words words = split(key, '.');
  if (words.front() == "initial" || key == "time.settle") return true;
  if (words.size() <= 2 || words[0] != "bodies") return false;
  if (!words[2].ends_with("velocity")) return words[2] == "position" || words[2] == "rotation";
  const std::span locked(setup.bodies.at(parse_digits(words[1]).value()).locked);
  return std::ranges::count(locked.subspan(words[2] == "velocity" ? 0 : 3, 3), true) == 0;
}

}  // namespace

void require_results_of(const std::string& case_text, const ResultsFolder& folder) {
  const auto refuse = [&](const std::string& whose) {
    throw InputError(fmt::format(
        "{}: holds no checkpoint, and results {}; use --overwrite to replace them, or choose another --output",
        folder.path().string(), whose));
  };
  const std::optional<std::string> earlier = folder.case_at(0);
  if (!earlier) return refuse("without a case.yaml");
  for (const CaseChange& change : changes_between(*earlier, case_text)) {
    if (change.key.starts_with("time.") || change.key.starts_with("output.")) continue;
    refuse(fmt::format("of another case ({} was {}, and is {})", change.key, change.was, change.is));
  }
}

// A folder's own checkpoint may disagree with a case.yaml that a user has edited, or that release 0.1 replaced at a
// restart. Then its table decides.
void require_results_leading_to(const fs::path& checkpoint, const std::string& its_case, const Simulation& simulation,
                                const ResultsFolder& folder) {
  const Moment& now = simulation.moment();
  const std::optional<std::string> saved = folder.case_at(now.step);
  const auto row = CsvTable(folder.table("diagnostics"), {"step", "time"}).numbers_at(now.time);
  std::error_code absent;
  const bool lies_here = fs::equivalent(checkpoint, folder.checkpoint(now.step), absent);
  if (saved == its_case && (lies_here || !row.empty())) return;
  if (lies_here && (row.empty() ? !saved : shows_the_present(row, simulation))) return;
  throw InputError(
      fmt::format("{}: holds results that do not lead to {}; to go on from that checkpoint, name it after --restart "
                  "and choose another --output",
                  folder.path().string(), checkpoint.string()));
}

std::string change_text(const CaseChange& change, const Simulation& simulation) {
  const std::string effect = sets_only_the_start(change.key, simulation.setup())
                                 ? ", which changes nothing, since the checkpoint's state holds"
                                 : fmt::format(" from {:g} s on", simulation.moment().time);
  return fmt::format("{}: was {}, and is {}{}", change.key, change.was, change.is, effect);
}

}  // namespace meniscus
