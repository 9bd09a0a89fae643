#include "meniscus/io/folder_lock.hpp"

#include <system_error>

namespace meniscus {

namespace fs = std::filesystem;

FolderLock::FolderLock(const fs::path& folder) {
  const fs::path place = fs::absolute(folder);
  for (fs::path absent = place; !fs::exists(absent); absent = absent.parent_path()) made_.push_back(absent);
  // A run removes the file as it ends, and a lock on a removed file keeps nobody out.
  constexpr int most_attempts = 10;
  for (int attempt = 0; attempt < most_attempts && !(file_ && file_->has_its_name()); ++attempt) {
    fs::create_directories(place);
    const File::Lock lock = file_.emplace(place / ".meniscus.lock", File::Mode::change_or_create).try_lock();
    if (lock == File::Lock::held_by_another) {
      throw InputError(folder.string() + ": another run is using this folder; wait for it, or choose another --output");
    }
    holds_ = lock == File::Lock::taken;
  }
}

FolderLock::~FolderLock() {
  std::error_code ignored;  // such as that a folder is not empty
  if (file_->has_its_name()) fs::remove(file_->path(), ignored);
  file_.reset();
  for (const fs::path& folder : made_) fs::remove(folder, ignored);
}

}  // namespace meniscus
