#include "hdf5_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <functional>
#include <numeric>

namespace meniscus {
namespace {

namespace fs = std::filesystem;

using Properties = H5Owned<H5Pclose>;
using Space = H5Owned<H5Sclose>;

/// Generous room for HDF5's own records of the file, and of each dataset.
constexpr std::size_t record_bytes = 16 << 10;

/// Passes on the result of an HDF5 call, or ends the job with HDF5's own account of the failure.
template <class Result>
Result checked(Result result, const std::string& task = "an HDF5 call", const char* file = __builtin_FILE(),
               int line = __builtin_LINE()) {
  if (result >= 0) return result;
  std::string cause;
  const auto note_innermost = [](unsigned depth, const H5E_error2_t* error, void* text) -> herr_t {
    if (depth == 0 && error->desc != nullptr) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, note_innermost, &cause);
  abort_job(fmt::format("{} failed: {}", task, cause), file, line);
}

std::size_t product(const std::vector<hsize_t>& extents) {
  return std::accumulate(extents.begin(), extents.end(), std::size_t{1}, std::multiplies());
}

Slab with_width(Slab slab, int width) {
  if (width == 1) return slab;
  slab.whole.push_back(width);
  slab.start.push_back(0);
  slab.count.push_back(width);
  return slab;
}

/// One rank does without MPI-IO, which is slow to open files. Drafts make locks needless, and Lustre may lack them.
Properties file_access(const Communicator& ranks) {
  checked(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr));
  Properties access(checked(H5Pcreate(H5P_FILE_ACCESS)));
  if (ranks.size() > 1) checked(H5Pset_fapl_mpio(access.get(), ranks.handle(), MPI_INFO_NULL));
#if H5_VERSION_GE(1, 12, 1) || (H5_VERSION_GE(1, 10, 7) && H5_VERS_MINOR == 10)
  checked(H5Pset_file_locking(access.get(), false, true));
#endif
  return access;
}

Properties making_groups() {
  Properties links(checked(H5Pcreate(H5P_LINK_CREATE)));
  checked(H5Pset_create_intermediate_group(links.get(), 1));
  return links;
}

/// Returns open(name). ROMIO takes what stands before a colon for the kind of file system, and has no way to quote one,
/// so such a file is opened from within its folder.
template <class Open>
hid_t open_by_name(const fs::path& path, const Communicator& ranks, Open open) {
  if (ranks.size() == 1 || path.native().find(':') == std::string::npos) return open(path.c_str());
  const fs::path before = fs::current_path();
  fs::current_path(path.parent_path());
  const hid_t file = open(path.filename().c_str());
  fs::current_path(before);
  return file;
}

Space whole_space(const std::vector<hsize_t>& extents) {
  return Space(checked(H5Screate_simple(static_cast<int>(extents.size()), extents.data(), nullptr)));
}

/// What H5Dread and H5Dwrite need to move a slab. A rank with no values must take part all the same.
struct Transfer {
  Space memory;
  Space file;
  Properties properties;

  Transfer(const Slab& slab, const Communicator& ranks)
      : memory(whole_space(slab.count)),
        file(whole_space(slab.whole)),
        properties(checked(H5Pcreate(H5P_DATASET_XFER))) {
    if (slab.size() == 0) {
      checked(H5Sselect_none(memory.get()));
      checked(H5Sselect_none(file.get()));
    } else {
      checked(H5Sselect_hyperslab(file.get(), H5S_SELECT_SET, slab.start.data(), nullptr, slab.count.data(), nullptr));
    }
    if (ranks.size() > 1) checked(H5Pset_dxpl_mpio(properties.get(), H5FD_MPIO_COLLECTIVE));
  }
};

std::vector<hsize_t> extents_of(hid_t dataset) {
  const Space space(checked(H5Dget_space(dataset)));
  std::vector<hsize_t> extents(checked(H5Sget_simple_extent_ndims(space.get())));
  checked(H5Sget_simple_extent_dims(space.get(), extents.data(), nullptr));
  return extents;
}

}  // namespace

Slab Slab::rows(std::int64_t all_rows, std::int64_t first, std::int64_t count, int width) {
  return with_width({{static_cast<hsize_t>(all_rows)}, {static_cast<hsize_t>(first)}, {static_cast<hsize_t>(count)}},
                    width);
}

Slab Slab::stacked_rows(const Communicator& ranks, std::size_t count, int width) {
  const auto mine = static_cast<std::int64_t>(count);
  const std::int64_t all_rows = ranks.sum(mine);
  return rows(all_rows, ranks.offset(mine), mine, width);
}

Slab Slab::grid(const GridBlock& block, int width) {
  Slab slab;
  for (const int axis : {2, 1, 0}) {
    slab.whole.push_back(block.cells.at(axis));
    slab.start.push_back(block.begin.at(axis));
    slab.count.push_back(block.end.at(axis) - block.begin.at(axis));
  }
  return with_width(slab, width);
}

std::size_t Slab::size() const { return product(count); }

Hdf5Writer::Hdf5Writer(const fs::path& path, const Communicator& ranks, hsize_t user_block)
    : ranks_(ranks), task_("writing " + path.string()) {
  on_root(ranks_, [&] {
    fs::create_directories(fs::absolute(path).parent_path());
    draft_.emplace(path);
  });
  reserve(user_block + record_bytes);
  const Properties creation(checked(H5Pcreate(H5P_FILE_CREATE)));
  checked(H5Pset_userblock(creation.get(), user_block));
  file_ = H5Owned<H5Fclose>(open_by_name(Draft::path_for(path), ranks_, [&](const char* name) {
    return checked(H5Fcreate(name, H5F_ACC_TRUNC, creation.get(), file_access(ranks_).get()), task_);
  }));
}

void Hdf5Writer::reserve(std::size_t more_bytes) {
  reserved_ += static_cast<std::int64_t>(more_bytes);
  on_root(ranks_, [&] { draft_->file().reserve(reserved_); });
}

void Hdf5Writer::write(const std::string& name, const Slab& slab, hid_t type, const void* values) {
  reserve(product(slab.whole) * H5Tget_size(type) + record_bytes);
  const Properties links = making_groups();
  const Transfer transfer(slab, ranks_);
  H5Owned<H5Dclose> dataset(checked(
      H5Dcreate2(file_.get(), name.c_str(), type, transfer.file.get(), links.get(), H5P_DEFAULT, H5P_DEFAULT), task_));
  if (product(slab.whole) == 0) return;  // parallel HDF5 fails to write an empty dataset
  checked(H5Dwrite(dataset.get(), type, transfer.memory.get(), transfer.file.get(), transfer.properties.get(), values),
          task_);
  checked(H5Dclose(dataset.release()), task_);  // which writes what HDF5 has buffered
}

void Hdf5Writer::link(const std::string& name, const fs::path& other_file) {
  reserve(record_bytes);
  checked(H5Lcreate_external(other_file.filename().c_str(), name.c_str(), file_.get(), name.c_str(),
                             making_groups().get(), H5P_DEFAULT),
          task_);
}

void Hdf5Writer::set(const std::string& name, hid_t type, const void* value) {
  const Space scalar(checked(H5Screate(H5S_SCALAR)));
  const H5Owned<H5Aclose> attribute(
      checked(H5Acreate2(file_.get(), name.c_str(), type, scalar.get(), H5P_DEFAULT, H5P_DEFAULT), task_));
  checked(H5Awrite(attribute.get(), type, value), task_);
}

void Hdf5Writer::close() {
  checked(H5Fflush(file_.get(), H5F_SCOPE_GLOBAL), task_);
  checked(H5Fclose(file_.release()), task_);
  ranks_.barrier();
}

void Hdf5Writer::publish(std::string_view user_block) {
  on_root(ranks_, [&] {
    draft_->file().write(0, user_block);
    draft_->publish();
  });
}

Hdf5Reader::Hdf5Reader(const fs::path& path, const Communicator& ranks)
    : ranks_(ranks),
      path_(path.string()),
      task_("reading " + path_),
      file_(open_by_name(path, ranks, [&](const char* name) {
        return checked(H5Fopen(name, H5F_ACC_RDONLY, file_access(ranks).get()), task_);
      })) {}

H5Owned<H5Dclose> Hdf5Reader::open(const std::string& name) const {
  H5Owned<H5Dclose> dataset(H5Dopen2(file_.get(), name.c_str(), H5P_DEFAULT));
  if (ranks_.any(dataset.get() < 0)) throw InputError(fmt::format("{}: holds no dataset {}", path_, name));
  return dataset;
}

std::int64_t Hdf5Reader::rows(const std::string& name) const {
  return static_cast<std::int64_t>(extents_of(open(name).get()).at(0));
}

void Hdf5Reader::read(const std::string& name, const Slab& slab, hid_t type, void* values) const {
  const H5Owned<H5Dclose> dataset = open(name);
  const std::vector<hsize_t> extents = extents_of(dataset.get());
  if (extents != slab.whole) {
    throw InputError(
        fmt::format("{}: {} is {}, not {}", path_, name, fmt::join(extents, " x "), fmt::join(slab.whole, " x ")));
  }
  if (product(extents) == 0) return;
  const Transfer transfer(slab, ranks_);
  checked(H5Dread(dataset.get(), type, transfer.memory.get(), transfer.file.get(), transfer.properties.get(), values),
          task_);
}

void Hdf5Reader::get(const std::string& name, hid_t type, void* value) const {
  const H5Owned<H5Aclose> attribute(H5Aopen(file_.get(), name.c_str(), H5P_DEFAULT));
  if (ranks_.any(attribute.get() < 0)) throw InputError(fmt::format("{}: holds no attribute {}", path_, name));
  checked(H5Aread(attribute.get(), type, value), task_);
}

}  // namespace meniscus
