#include "input_files.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include "meniscus/core/error.hpp"

namespace meniscus::input {
namespace {

namespace fs = std::filesystem;

/// Fills `bytes`, or says why it cannot.
std::optional<std::string> read_into(std::string& bytes, const fs::path& path, std::size_t max_bytes) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) return "cannot be read: " + error.message();
  if (!fs::is_regular_file(status)) return fs::is_directory(status) ? "is a folder, not a file" : "is not a plain file";
  const std::uintmax_t size = fs::file_size(path, error);
  if (size > max_bytes) return fmt::format("is larger than the limit of {} MiB", max_bytes >> 20);
  bytes.resize(size);
  if (std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size))) return std::nullopt;
  return "cannot be read: " + std::generic_category().message(errno);
}

}  // namespace

std::string read_input_file(const fs::path& path, std::size_t max_bytes, const Communicator& ranks) {
  std::string bytes;
  const auto failure = ranks.first_finding(ranks.is_root() ? read_into(bytes, path, max_bytes) : std::nullopt);
  if (failure) throw InputError(fmt::format("{}: {}", path.string(), *failure));
  return ranks.broadcast(std::move(bytes));
}

fs::path path_from_anywhere(const fs::path& path) {
  std::error_code unresolved;  // only on a rank that cannot see the file, whose copy of the text goes unused
  return fs::canonical(fs::absolute(path).parent_path(), unresolved) / path.filename();
}

}  // namespace meniscus::input
