#include "meniscus/io/results_folder.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <regex>

namespace meniscus {
namespace {

namespace fs = std::filesystem;

/// Tells the saved case from a user's own file of the same name.
constexpr std::string_view case_title = "# The case as run by Meniscus, in SI with every default.\n";

const std::string step_prefix = "step_";
const std::string whole_file = step_prefix + R"(\d{12}\.h5)";
const std::string draft_file = whole_file + R"(\.partial)";
const std::string damaged_file = whole_file + R"(\.damaged)";

std::string step_file(std::int64_t step) { return fmt::format("{}{:012}.h5", step_prefix, step); }

/// Sorted by name.
std::vector<fs::path> files_matching(const fs::path& folder, const std::string& pattern) {
  std::vector<fs::path> files;
  if (!fs::is_directory(folder)) return files;
  const std::regex name(pattern);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (std::regex_match(entry.path().filename().string(), name)) files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

void remove_files(const std::vector<fs::path>& files) {
  for (const fs::path& file : files) fs::remove(file);
}

/// Removes the drafts, and the files of later steps.
void drop_after(const fs::path& folder, std::int64_t step) {
  remove_files(files_matching(folder, draft_file));
  for (const fs::path& file : files_matching(folder, whole_file)) {
    if (std::stoll(file.stem().string().substr(step_prefix.size())) > step) fs::remove(file);
  }
}

}  // namespace

fs::path ResultsFolder::table(std::string_view name) const { return path_ / fmt::format("{}.csv", name); }
fs::path ResultsFolder::series(std::string_view name) const { return path_ / fmt::format("{}.xdmf", name); }
fs::path ResultsFolder::frame(std::int64_t step) const { return frames_folder() / step_file(step); }
fs::path ResultsFolder::checkpoint(std::int64_t step) const { return checkpoints_folder() / step_file(step); }

void ResultsFolder::claim() {
  fs::path existing = fs::absolute(path_);
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (!fs::is_directory(existing) || ::access(existing.c_str(), W_OK | X_OK) != 0) {
    throw InputError(
        fmt::format("{}: is not a folder that can be written to; choose another --output", existing.string()));
  }
  const fs::path saved_case = path_ / "case.yaml";
  if (fs::exists(saved_case) && !file_starts_with(saved_case, case_title)) {
    throw InputError(fmt::format("{}: was not written by Meniscus, and a run would replace it; choose another --output",
                                 saved_case.string()));
  }
  if (fs::exists(path_)) lock();
}

void ResultsFolder::create() {
  fs::create_directories(path_);
  lock();
}

void ResultsFolder::save_case(std::string_view case_text) const {
  replace_file(path_ / "case.yaml", fmt::format("{}{}", case_title, case_text));
}

void ResultsFolder::lock() {
  if (lock_ || lock_.emplace(path_, File::Mode::read).try_lock()) return;
  lock_.reset();
  throw InputError(path_.string() + ": another run is using this folder; wait for it, or choose another --output");
}

std::vector<fs::path> ResultsFolder::tables_and_series() const {
  return files_matching(path_, fmt::format(R"((diagnostics|bodies|probes)(_until_step_\d+)?\.csv|({})\.xdmf)",
                                           fmt::join(series_names, "|")));
}

bool ResultsFolder::holds_results() const {
  return fs::exists(summary()) || !tables_and_series().empty() || !checkpoints().empty() ||
         !files_matching(frames_folder(), whole_file).empty();
}

std::vector<fs::path> ResultsFolder::checkpoints() const { return files_matching(checkpoints_folder(), whole_file); }

void ResultsFolder::clear() const {
  drop_checkpoints_after(-1);
  remove_files(files_matching(checkpoints_folder(), damaged_file));
  remove_files(tables_and_series());
  drop_frames_after(-1);
}

void ResultsFolder::drop_checkpoints_after(std::int64_t step) const {
  fs::remove(summary());
  drop_after(checkpoints_folder(), step);
}

void ResultsFolder::drop_frames_after(std::int64_t step) const { drop_after(frames_folder(), step); }

void ResultsFolder::keep_newest_checkpoints(int count) const {
  std::vector<fs::path> old = checkpoints();
  old.resize(old.size() - std::min<std::size_t>(count, old.size()));
  remove_files(old);
}

void ResultsFolder::set_aside(const fs::path& damaged_checkpoint) {
  fs::rename(damaged_checkpoint, fs::path(damaged_checkpoint) += ".damaged");
}

}  // namespace meniscus
