#include "meniscus/io/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <fstream>
#include <limits>
#include <system_error>
#include <utility>

namespace meniscus {
namespace {

namespace fs = std::filesystem;

int open_flags(File::Mode mode) {
  if (mode == File::Mode::read) return O_RDONLY;
  if (mode == File::Mode::change_or_create) return O_RDWR | O_CREAT;
  return mode == File::Mode::change ? O_RDWR : O_RDWR | O_CREAT | O_TRUNC;
}

const fs::path& created_if_absent(const fs::path& path, std::string_view head, std::string_view tail) {
  if (!fs::exists(path)) replace_file(path, fmt::format("{}{}", head, tail));
  return path;
}

}  // namespace

// Open MPI 4.1 overflows a buffer of 256 bytes that holds the path, with a draft's suffix and one of its own.
void require_parallel_path(const fs::path& path, const Communicator& ranks) {
  constexpr std::size_t longest = 230;
  if (ranks.size() == 1) return;
  if (path.filename().native().find(':') != std::string::npos) {
    throw InputError(path.string() + ": MPI-IO cannot take a colon in a file's own name; rename it");
  }
  if (path.native().size() <= longest) return;
  throw InputError(fmt::format("{}: MPI-IO cannot take a path of over {} bytes; give a shorter or a relative one",
                               path.string(), longest));
}

File::File(fs::path path, Mode mode)
    : path_(std::move(path)), descriptor_(::open(path_.c_str(), open_flags(mode) | O_CLOEXEC, 0666)) {
  if (descriptor_ < 0) fail(mode == Mode::read ? "read" : "write", errno);
}

File::~File() { ::close(descriptor_); }

void File::fail(std::string_view verb, int error) const {
  throw std::system_error(error, std::generic_category(), fmt::format("cannot {} {}", verb, path_.string()));
}

std::int64_t File::size() const {
  const off_t end = ::lseek(descriptor_, 0, SEEK_END);
  if (end < 0) fail("read", errno);
  return end;
}

void File::read(std::int64_t offset, std::span<char> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = ::pread(descriptor_, bytes.data(), bytes.size(), offset);
    if (count <= 0) fail("read", count < 0 ? errno : ENODATA);
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::write(std::int64_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    if (count <= 0) fail("write", count < 0 ? errno : ENOSPC);
    bytes.remove_prefix(count);
    offset += count;
  }
}

void File::truncate(std::int64_t size) {
  if (::ftruncate(descriptor_, size) != 0) fail("write", errno);
}

void File::reserve(std::int64_t size) {
  rlimit limit{};
  if (::getrlimit(RLIMIT_FSIZE, &limit) == 0 && static_cast<rlim_t>(size) > limit.rlim_cur) fail("write", EFBIG);
  if (::fallocate(descriptor_, FALLOC_FL_KEEP_SIZE, 0, size) == 0) return;
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail("write", errno);
}

void File::sync() {
  if (::fsync(descriptor_) != 0 && errno != EINVAL) fail("write", errno);  // some file systems cannot sync a folder
}

// NFS and Lustre carry the locks of fcntl between nodes, but not those of flock. This kind belongs to the open file,
// so closing another descriptor of the process does not drop it.
File::Lock File::try_lock() {
  struct flock whole = {};
  whole.l_type = F_WRLCK;
  whole.l_whence = SEEK_SET;
  if (::fcntl(descriptor_, F_OFD_SETLK, &whole) == 0) return Lock::taken;
  return errno == EAGAIN || errno == EACCES ? Lock::held_by_another : Lock::unsupported;
}

bool File::has_its_name() const {
  struct stat opened = {};
  struct stat named = {};
  return ::fstat(descriptor_, &opened) == 0 && ::stat(path_.c_str(), &named) == 0 && opened.st_dev == named.st_dev &&
         opened.st_ino == named.st_ino;
}

Draft::Draft(fs::path target) : target_(std::move(target)), file_(path_for(target_), File::Mode::create) {}

Draft::~Draft() {
  std::error_code ignored;
  fs::remove(path_for(target_), ignored);
}

void Draft::publish() {
  file_.truncate(file_.size());  // gives back the space that was reserved but not used
  file_.sync();
  fs::rename(path_for(target_), target_);
  File(fs::absolute(target_).parent_path(), File::Mode::read).sync();
}

void replace_file(const fs::path& path, std::string_view text) {
  Draft draft(path);
  draft.file().write(0, text);
  draft.publish();
}

GrowingFile::GrowingFile(const fs::path& path, std::string_view head, std::string tail)
    : file_(created_if_absent(path, head, tail), File::Mode::change),
      tail_(std::move(tail)),
      tail_offset_(file_.size() - std::ssize(tail_)) {}

std::int64_t GrowingFile::cut_back(const fs::path& path, std::string_view head, std::string_view tail,
                                   const LineTest& keep) {
  File file(path, File::Mode::change);
  std::int64_t end = std::ssize(head);
  std::int64_t lines = 0;
  std::ifstream text(path, std::ios::binary);
  text.seekg(end);
  for (std::string line; std::getline(text, line) && !text.eof() && keep(line); ++lines) end += std::ssize(line) + 1;
  if (text.bad()) throw std::system_error(errno, std::generic_category(), "cannot read " + path.string());
  file.write(end, tail);
  file.truncate(end + std::ssize(tail));
  return lines;
}

void GrowingFile::require_untouched() const {
  if (file_.has_its_name() && file_.size() == tail_offset_ + std::ssize(tail_)) return;
  throw std::runtime_error(
      file_.path().string() +
      " was changed, replaced or removed by another program; --restart goes on from the last checkpoint");
}

void GrowingFile::sync() {
  require_untouched();
  file_.sync();
}

void GrowingFile::append(std::string_view lines) {
  require_untouched();
  try {
    file_.write(tail_offset_, fmt::format("{}{}", lines, tail_));
  } catch (const std::system_error&) {
    file_.truncate(tail_offset_ + std::ssize(tail_));
    file_.write(tail_offset_, tail_);
    throw;
  }
  tail_offset_ += std::ssize(lines);
}

std::string file_contents(const fs::path& path) {
  const File file(path, File::Mode::read);
  std::string contents(file.size(), '\0');
  file.read(0, contents);
  return contents;
}

bool file_starts_with(const fs::path& path, std::string_view head) {
  std::string start(head.size(), '\0');
  return std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)) && start == head;
}

double leading_number(std::string_view text) {
  double value = std::numeric_limits<double>::quiet_NaN();
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

}  // namespace meniscus
