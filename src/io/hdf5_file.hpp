#pragma once

#include <hdf5.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "meniscus/io/files.hpp"
#include "meniscus/io/frame.hpp"
#include "meniscus/parallel/communicator.hpp"

namespace meniscus {

/// Owns an HDF5 id.
template <herr_t (*Close)(hid_t)>
class H5Owned {
 public:
  explicit H5Owned(hid_t id) : id_(id) {}
  H5Owned(H5Owned&& other) noexcept : id_(other.release()) {}
  H5Owned& operator=(H5Owned&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~H5Owned() {
    if (id_ >= 0) Close(id_);
  }

  hid_t get() const { return id_; }
  hid_t release() { return std::exchange(id_, H5I_INVALID_HID); }

 private:
  hid_t id_;
};

/// A rank's box of a dataset. A last extent of 1, for items of one value, is left out.
struct Slab {
  std::vector<hsize_t> whole;
  std::vector<hsize_t> start;
  std::vector<hsize_t> count;

  static Slab rows(std::int64_t all_rows, std::int64_t first, std::int64_t count, int width);
  /// Each rank's rows, one rank after another. Collective.
  static Slab stacked_rows(const Communicator& ranks, std::size_t count, int width);
  /// In z, y, x order.
  static Slab grid(const GridBlock& block, int width);

  std::size_t size() const;
};

template <class Value>
hid_t hdf5_type() {
  if constexpr (std::is_same_v<Value, double>) {
    return H5T_NATIVE_DOUBLE;
  } else if constexpr (std::is_same_v<Value, std::int64_t>) {
    return H5T_NATIVE_INT64;
  } else {
    static_assert(std::is_same_v<Value, char>);
    return H5T_NATIVE_UCHAR;
  }
}

/// Writes a new file from all ranks, as a Draft. Every call is collective, the destructor too.
///
/// A failed collective write can leave the other ranks waiting, so space is claimed before each write, and a full
/// disk is a RunError on every rank. A write that fails all the same ends the job at once.
class Hdf5Writer {
 public:
  /// HDF5 leaves the first `user_block` bytes alone.
  Hdf5Writer(const std::filesystem::path& path, const Communicator& ranks, hsize_t user_block = 0);

  template <class Value>
  void write(const std::string& name, const Slab& slab, std::span<const Value> values) {
    if (values.size() != slab.size()) abort_job(name + " has the wrong number of values");
    write(name, slab, hdf5_type<Value>(), values.data());
  }

  /// Makes `name` stand for the dataset of that name in another file of the same folder.
  void link(const std::string& name, const std::filesystem::path& other_file);

  /// Sets an attribute of the root group.
  template <class Value>
  void set(const std::string& name, Value value) {
    set(name, hdf5_type<Value>(), &value);
  }

  /// Ends HDF5's work on the draft, so that it can be read back.
  void close();
  /// Puts `user_block` at the start of the closed file, and gives the file its name.
  void publish(std::string_view user_block = {});

 private:
  void write(const std::string& name, const Slab& slab, hid_t type, const void* values);
  void set(const std::string& name, hid_t type, const void* value);
  void reserve(std::size_t more_bytes);

  Communicator ranks_;
  std::string task_;
  std::int64_t reserved_ = 0;
  std::optional<Draft> draft_;  ///< on rank 0
  H5Owned<H5Fclose> file_{H5I_INVALID_HID};
};

/// Reads a sound file on all ranks. Every call is collective; what the file lacks is an InputError.
class Hdf5Reader {
 public:
  Hdf5Reader(const std::filesystem::path& path, const Communicator& ranks);

  /// A dataset's first extent.
  std::int64_t rows(const std::string& name) const;

  template <class Value>
  std::vector<Value> read(const std::string& name, const Slab& slab) const {
    std::vector<Value> values(slab.size());
    read(name, slab, hdf5_type<Value>(), values.data());
    return values;
  }

  template <class Value>
  Value get(const std::string& name) const {
    Value value{};
    get(name, hdf5_type<Value>(), &value);
    return value;
  }

 private:
  H5Owned<H5Dclose> open(const std::string& name) const;
  void read(const std::string& name, const Slab& slab, hid_t type, void* values) const;
  void get(const std::string& name, hid_t type, void* value) const;

  Communicator ranks_;
  std::string path_;
  std::string task_;
  H5Owned<H5Fclose> file_;
};

}  // namespace meniscus
