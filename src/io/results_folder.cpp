#include "meniscus/io/results_folder.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <map>
#include <regex>
#include <system_error>

namespace meniscus {
namespace {

namespace fs = std::filesystem;

/// Tells the saved case from a user's own file of the same name.
constexpr std::string_view case_title = "# The case as run by Meniscus, in SI with every default.\n";

const std::string until_step = "_until_step_";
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

void write_case(const fs::path& file, std::string_view text) {
  replace_file(file, fmt::format("{}{}", case_title, text));
}

/// By the last step that each was in force.
std::map<std::int64_t, fs::path> earlier_cases(const fs::path& folder) {
  const std::string prefix = "case" + until_step;
  std::map<std::int64_t, fs::path> cases;
  for (const fs::path& file : files_matching(folder, prefix + R"(\d{1,18}\.yaml)")) {
    if (file_starts_with(file, case_title)) cases[std::stoll(file.stem().string().substr(prefix.size()))] = file;
  }
  return cases;
}

}  // namespace

fs::path ResultsFolder::table(std::string_view name) const { return path_ / fmt::format("{}.csv", name); }
fs::path ResultsFolder::series(std::string_view name) const { return path_ / fmt::format("{}.xdmf", name); }
fs::path ResultsFolder::frame(std::int64_t step) const { return frames_folder() / step_file(step); }
fs::path ResultsFolder::checkpoint(std::int64_t step) const { return checkpoints_folder() / step_file(step); }

void ResultsFolder::require_usable() const {
  fs::path existing = fs::absolute(path_);
  while (!fs::exists(existing)) existing = existing.parent_path();
  if (!fs::is_directory(existing) || ::access(existing.c_str(), W_OK | X_OK) != 0) {
    throw InputError(
        fmt::format("{}: is not a folder that can be written to; choose another --output", existing.string()));
  }
  if (fs::exists(saved_case()) && !file_starts_with(saved_case(), case_title)) {
    throw InputError(fmt::format("{}: was not written by Meniscus, and a run would replace it; choose another --output",
                                 saved_case().string()));
  }
}

std::optional<std::string> ResultsFolder::case_at(std::int64_t step) const {
  const std::map<std::int64_t, fs::path> earlier = earlier_cases(path_);
  const auto in_force = earlier.lower_bound(step);
  const fs::path file = in_force == earlier.end() ? saved_case() : in_force->second;
  if (!file_starts_with(file, case_title)) return std::nullopt;
  return file_contents(file).substr(case_title.size());
}

void ResultsFolder::save_case(std::string_view text) const {
  for (const auto& [last_step, file] : earlier_cases(path_)) fs::remove(file);
  write_case(saved_case(), text);
}

// In this order `case_at(step)` is right at every moment.
void ResultsFolder::change_case(std::int64_t step, std::string_view earlier, std::string_view text) const {
  const fs::path kept = path_ / fmt::format("case{}{}.yaml", until_step, step);
  write_case(kept, earlier);
  for (const auto& [last_step, file] : earlier_cases(path_)) {
    if (last_step > step) fs::remove(file);  // their results are gone
  }
  write_case(saved_case(), text);
  if (earlier == text) fs::remove(kept);
}

std::vector<fs::path> ResultsFolder::tables_and_series() const {
  return files_matching(path_, fmt::format(R"((diagnostics|bodies|probes)({}\d+(_\d+)?)?\.csv|({})\.xdmf)", until_step,
                                           fmt::join(series_names, "|")));
}

bool ResultsFolder::holds_results() const {
  return fs::exists(summary()) || !tables_and_series().empty() || !checkpoints().empty() ||
         !files_matching(frames_folder(), whole_file).empty();
}

std::vector<fs::path> ResultsFolder::checkpoints() const { return files_matching(checkpoints_folder(), whole_file); }

std::vector<fs::path> ResultsFolder::own_files() const {
  const std::string step_files = fmt::format("{}|{}|{}", whole_file, draft_file, damaged_file);
  std::vector<fs::path> files = {summary()};
  for (const std::vector<fs::path>& more : {files_matching(checkpoints_folder(), step_files), tables_and_series(),
                                            files_matching(frames_folder(), step_files)}) {
    files.insert(files.end(), more.begin(), more.end());
  }
  files.push_back(fixed_arrays());
  for (const auto& [last_step, file] : earlier_cases(path_)) files.push_back(file);
  if (file_starts_with(saved_case(), case_title)) files.push_back(saved_case());
  std::erase_if(files, [](const fs::path& file) { return !fs::exists(file); });
  return files;
}

void ResultsFolder::clear() const { remove_files(own_files()); }

void ResultsFolder::retire() const {
  if (!checkpoints().empty()) drop_retired();
  if (ResultsFolder(retired()).holds_results()) return clear();
  for (const fs::path& file : own_files()) {
    const fs::path target = retired() / file.lexically_relative(path_);
    fs::create_directories(target.parent_path());
    std::error_code error;
    fs::rename(file, target, error);
    if (error == std::errc::cross_device_link) {
      fs::remove(file);  // frames and checkpoints may be links to another disk
    } else if (error) {
      throw fs::filesystem_error("cannot move", file, target, error);
    }
  }
}

void ResultsFolder::drop_retired() const {
  const ResultsFolder old(retired());
  old.clear();
  std::error_code not_empty;
  for (const fs::path& folder : {old.frames_folder(), old.checkpoints_folder(), old.path_})
    fs::remove(folder, not_empty);
}

void ResultsFolder::drop_checkpoints_after(std::int64_t step) const {
  fs::remove(summary());
  drop_after(checkpoints_folder(), step);
}

void ResultsFolder::drop_frames_after(std::int64_t step) const {
  drop_after(frames_folder(), step);
  if (files_matching(frames_folder(), whole_file).empty()) fs::remove(fixed_arrays());
}

void ResultsFolder::keep_newest_checkpoints(int count) const {
  std::vector<fs::path> old = checkpoints();
  old.resize(old.size() - std::min<std::size_t>(count, old.size()));
  remove_files(old);
}

void ResultsFolder::mark_damaged(const fs::path& checkpoint) {
  fs::rename(checkpoint, fs::path(checkpoint) += ".damaged");
}

fs::path ResultsFolder::set_aside(const fs::path& file, std::int64_t step) {
  const std::string stem = fmt::format("{}{}{}", file.stem().string(), until_step, step);
  const std::string extension = file.extension().string();
  fs::path aside = file.parent_path() / (stem + extension);
  for (int n = 2; fs::exists(aside); ++n) aside.replace_filename(fmt::format("{}_{}{}", stem, n, extension));
  fs::rename(file, aside);
  return aside;
}

}  // namespace meniscus
