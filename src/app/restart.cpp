#include "restart.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <sstream>

#include "meniscus/app/schedule.hpp"
#include "meniscus/core/id.hpp"
#include "meniscus/geometry/union.hpp"
#include "meniscus/input/case_file.hpp"
#include "meniscus/io/checkpoint.hpp"
#include "meniscus/io/summary.hpp"
#include "meniscus/map_files/map_file.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

/// As rank 0 sees them.
std::vector<fs::path> checkpoints_newest_first(const ResultsFolder& folder, const Communicator& ranks) {
  std::vector<fs::path> paths;
  on_root<InputError>(ranks, [&] { paths = folder.checkpoints(); });
  paths.resize(ranks.sum(std::int64_t{std::ssize(paths)}));
  for (fs::path& path : paths) path = ranks.broadcast(path.string());
  return {paths.rbegin(), paths.rend()};
}

void require_same_identity(const fs::path& checkpoint, const std::string& saved, const std::string& present) {
  std::istringstream saved_lines(saved);
  std::istringstream present_lines(present);
  for (std::string was, is; std::getline(saved_lines, was) && std::getline(present_lines, is);) {
    if (was == is) continue;
    throw InputError(
        fmt::format("{}: a restart cannot change the model, the domain or the list of bodies. The checkpoint has {}, "
                    "but the case has {}",
                    checkpoint.string(), was, is));
  }
}

std::string rounded_text(const Vec3& vector) {
  const Vec3 without_negative_zeros = vector.array() + 0.0;
  return fmt::format("[{:.9g}]", fmt::join(without_negative_zeros, ", "));
}

std::string heightmap_text(const MapFile* map) {
  if (map == nullptr) return {};
  return fmt::format(", with a heightmap of {} x {} pixels from {:.9g} to {:.9g} m and checksum {:x}",
                     map->survey.columns, map->survey.rows, map->height_of(map->survey.lowest),
                     map->height_of(map->survey.highest), map->survey.checksum);
}

/// The checksum is of each part's place and extent, rounded to a millionth of the whole.
std::string union_text(const Shape& shape) {
  const std::vector<Part> parts = parts_of(shape);
  if (parts.empty()) return {};
  const double resolution = 1e-6 * shape.bounds().diagonal().norm();
  Id checksum = 0;
  for (const Part& part : parts) {
    for (const Vec3& corner : {Vec3(part.shape->bounds().min()), Vec3(part.shape->bounds().max())}) {
      for (const double x : part.to_union_frame(corner)) checksum = hashed_id(checksum, std::llround(x / resolution));
    }
  }
  return fmt::format(", a union of {} parts with checksum {:x}", parts.size(), checksum);
}

std::string hinge_text(const Body& body, const Case& setup) {
  if (!body.hinge) return {};
  return fmt::format(", attached to \"{}\" at {} m about {}", setup.bodies.at(body.hinge->parent).name,
                     rounded_text(body.hinge->anchor), rounded_text(body.hinge->axis));
}

std::string grading_text(const Domain& domain) {
  if (!domain.graded) return {};
  const Grading& grading = domain.graded->grading();
  std::string text = fmt::format(", {} m in size and graded by {:.9g}", rounded_text(domain.size()), grading.growth);
  for (const auto& [box, spacing] : grading.refinements) {
    text += fmt::format(", with {:.9g} m from [{:.9g}] to [{:.9g}] m", spacing, fmt::join(box.min(), ", "),
                        fmt::join(box.max(), ", "));
  }
  return text;
}

}  // namespace

// Numbers are rounded, so that another spelling of a length or another compiler gives the same text.
std::string identity_of(const Case& setup) {
  const Domain& domain = setup.domain;
  std::string text =
      fmt::format("the model {}\na domain of {} cells, spacing {:.9g} m and origin {} m{}\n{} bodies\n",
                  model_name(setup.model), fmt::join(domain.cells, " x "), domain.spacing, rounded_text(domain.origin),
                  grading_text(domain) + heightmap_text(domain.heightmap.get()), setup.bodies.size());
  for (const Body& body : setup.bodies) {
    const MassProperties& solid = body.shape->mass_properties();
    const Vec3 gyration = (solid.inertia.diagonal() / solid.volume).cwiseSqrt();
    text += fmt::format("a body \"{}\" of volume {:.6g} m3 and radii of gyration [{:.6g}] m{}\n", body.name,
                        solid.volume, fmt::join(gyration, ", "), union_text(*body.shape) + hinge_text(body, setup));
  }
  return text;
}

std::optional<RestartPoint> newest_restart_point(const ResultsFolder& folder, const Communicator& ranks,
                                                 Console& console) {
  std::vector<fs::path> damaged;
  for (const fs::path& path : checkpoints_newest_first(folder, ranks)) {
    const std::optional<std::string> damage = checkpoint_damage(path, ranks);
    if (!damage) return RestartPoint{path, damaged};
    console.warn(fmt::format("{} is damaged, and is skipped: {}", path.string(), *damage));
    damaged.push_back(path);
  }
  on_root<InputError>(ranks, [&] {
    const std::optional<RunStatus> status = status_in(folder.summary());
    const bool has_begun = fs::exists(folder.table("diagnostics"));  // or else it was stopped while it settled
    if (!damaged.empty() || status == RunStatus::finished || (status == RunStatus::stopped && has_begun)) {
      throw InputError(folder.path().string() + ": no sound checkpoint is left; --overwrite starts again from time 0");
    }
  });
  return std::nullopt;
}

RestartPoint restart_point_at(const fs::path& checkpoint, const Communicator& ranks) {
  require_parallel_path(checkpoint, ranks);
  if (const std::optional<std::string> damage = checkpoint_damage(checkpoint, ranks)) {
    throw InputError(fmt::format("{}: is not a sound checkpoint: {}", checkpoint.string(), *damage));
  }
  return {checkpoint};
}

void save_simulation(const fs::path& checkpoint, const Simulation& simulation, const std::string& case_text,
                     const Communicator& ranks) {
  require_parallel_path(checkpoint, ranks);
  write_checkpoint(checkpoint, ranks, {simulation.moment(), identity_of(simulation.setup()), case_text},
                   [&](StateWriter& state) { simulation.save(state); });
}

std::string case_in_checkpoint(const fs::path& checkpoint, const Communicator& ranks) {
  std::string case_text;
  read_checkpoint(restart_point_at(checkpoint, ranks).checkpoint, ranks,
                  [&](const CheckpointLabel& label, const StateReader&) { case_text = label.case_text; });
  return case_text;
}

std::string resume_from(const fs::path& checkpoint, const Communicator& ranks, Simulation& simulation) {
  std::string case_text;
  read_checkpoint(checkpoint, ranks, [&](const CheckpointLabel& label, const StateReader& state) {
    require_same_identity(checkpoint, label.identity, identity_of(simulation.setup()));
    const double end = simulation.setup().time.end;
    if (label.moment.time - end > coincidence * label.moment.dt) {
      throw InputError(
          fmt::format("{}: is at {:g} s, past the time.end of {:g} s; name an earlier checkpoint or a later end",
                      checkpoint.string(), label.moment.time, end));
    }
    simulation.resume(label.moment, state);
    case_text = label.case_text;
  });
  return case_text;
}

}  // namespace meniscus
