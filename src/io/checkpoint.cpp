#include "meniscus/io/checkpoint.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <vector>

#include "hdf5_file.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

/// The seal fills HDF5's user block, and vouches for every byte after it. So HDF5 never opens a damaged file.
constexpr std::int64_t seal_bytes = 512;
constexpr std::string_view seal_title = "Meniscus checkpoint\n";

/// This rank's even share [first, first + count) of some items.
struct Share {
  std::int64_t first;
  std::int64_t count;

  Share(std::int64_t items, const Communicator& ranks)
      : first(items * ranks.rank() / ranks.size()), count(items * (ranks.rank() + 1) / ranks.size() - first) {}
};

struct Checksum {
  uLong crc = 0;
  std::int64_t bytes = 0;
};

Checksum checksum_of_share(const fs::path& path, const Communicator& ranks) {
  const File file(path, File::Mode::read);
  const Share share(std::max<std::int64_t>(file.size() - seal_bytes, 0), ranks);
  std::vector<char> buffer(1 << 20);
  Checksum sum;
  while (sum.bytes < share.count) {
    const std::span piece(buffer.data(), std::min(std::ssize(buffer), share.count - sum.bytes));
    file.read(seal_bytes + share.first + sum.bytes, piece);
    sum.crc = crc32_z(sum.crc, reinterpret_cast<const Bytef*>(piece.data()), piece.size());
    sum.bytes += std::ssize(piece);
  }
  return sum;
}

std::string seal_for(const fs::path& path, const Communicator& ranks) {
  Checksum mine;
  together(ranks, [&] { mine = checksum_of_share(path, ranks); });
  Checksum whole;
  for (const Checksum& part : ranks.gather_all(std::vector{mine})) {
    whole = {crc32_combine(whole.crc, part.crc, part.bytes), whole.bytes + part.bytes};
  }
  std::string seal = fmt::format("{}bytes {}\ncrc32 {:08x}\n", seal_title, whole.bytes, whole.crc);
  seal.resize(seal_bytes);
  return seal;
}

std::string state_path(const std::string& name) { return "state/" + name; }

template <class Value>
void write_shared(Hdf5Writer& file, const Communicator& ranks, const std::string& name, std::span<const Value> values) {
  const std::span<const Value> mine = values.first(ranks.is_root() ? values.size() : 0);
  file.write(name, Slab::rows(std::ssize(values), 0, std::ssize(mine), 1), mine);
}

template <class Value>
std::vector<Value> read_shared(const Hdf5Reader& file, const std::string& name) {
  const std::int64_t count = file.rows(name);
  return file.read<Value>(name, Slab::rows(count, 0, count, 1));
}

std::string read_text(const Hdf5Reader& file, const std::string& name) {
  const std::vector<char> letters = read_shared<char>(file, name);
  return {letters.begin(), letters.end()};
}

class Hdf5StateWriter : public StateWriter {
 public:
  Hdf5StateWriter(Hdf5Writer& file, const Communicator& ranks) : file_(file), ranks_(ranks) {}

  void put_shared(const std::string& name, std::span<const double> values) override {
    write_shared(file_, ranks_, state_path(name), values);
  }
  void put_rows(const std::string& name, int width, std::span<const double> values) override {
    file_.write(state_path(name), Slab::stacked_rows(ranks_, values.size() / width, width), values);
  }
  void put_rows(const std::string& name, int width, std::span<const std::int64_t> values) override {
    file_.write(state_path(name), Slab::stacked_rows(ranks_, values.size() / width, width), values);
  }
  void put_grid(const std::string& name, const GridBlock& block, int width, std::span<const double> values) override {
    file_.write(state_path(name), Slab::grid(block, width), values);
  }

 private:
  Hdf5Writer& file_;
  Communicator ranks_;
};

class Hdf5StateReader : public StateReader {
 public:
  Hdf5StateReader(const Hdf5Reader& file, const Communicator& ranks) : file_(file), ranks_(ranks) {}

  double time() const override { return file_.get<double>("time"); }
  std::int64_t format_version() const override { return file_.get<std::int64_t>("format_version"); }
  std::vector<double> shared(const std::string& name) const override {
    return read_shared<double>(file_, state_path(name));
  }
  std::vector<double> real_rows(const std::string& name, int width) const override { return rows<double>(name, width); }
  std::vector<std::int64_t> integer_rows(const std::string& name, int width) const override {
    return rows<std::int64_t>(name, width);
  }
  std::vector<double> grid(const std::string& name, const GridBlock& block, int width) const override {
    return file_.read<double>(state_path(name), Slab::grid(block, width));
  }

 private:
  template <class Value>
  std::vector<Value> rows(const std::string& name, int width) const {
    const std::int64_t all_rows = file_.rows(state_path(name));
    const Share share(all_rows, ranks_);
    return file_.read<Value>(state_path(name), Slab::rows(all_rows, share.first, share.count, width));
  }

  const Hdf5Reader& file_;
  Communicator ranks_;
};

}  // namespace

void write_checkpoint(const fs::path& path, const Communicator& ranks, const CheckpointLabel& label,
                      const std::function<void(StateWriter&)>& save) {
  Hdf5Writer file(path, ranks, seal_bytes);
  file.set("format_version", checkpoint_format_version);
  file.set("step", label.moment.step);
  file.set("time", label.moment.time);
  file.set("dt", label.moment.dt);
  write_shared<char>(file, ranks, "identity", label.identity);
  write_shared<char>(file, ranks, "case", label.case_text);
  Hdf5StateWriter state(file, ranks);
  save(state);
  file.close();
  file.publish(seal_for(Draft::path_for(path), ranks));
}

std::optional<std::string> checkpoint_damage(const fs::path& path, const Communicator& ranks) {
  try {
    const std::string seal = seal_for(path, ranks);
    on_root(ranks, [&] {
      if (!file_starts_with(path, seal_title)) throw RunError("it does not start as a checkpoint does");
      if (!file_starts_with(path, seal)) throw RunError("its length or checksum is not as it was written");
    });
  } catch (const RunError& damage) {
    return damage.what();
  }
  return std::nullopt;
}

void read_checkpoint(const fs::path& path, const Communicator& ranks,
                     const std::function<void(const CheckpointLabel&, const StateReader&)>& load) {
  const Hdf5Reader file(path, ranks);
  const auto version = file.get<std::int64_t>("format_version");
  if (version < 1 || version > checkpoint_format_version) {
    throw InputError(
        fmt::format("{}: has format version {}, but this release reads up to {}; use the release that wrote it",
                    path.string(), version, checkpoint_format_version));
  }
  const Moment moment{file.get<std::int64_t>("step"), file.get<double>("time"), file.get<double>("dt")};
  load({moment, read_text(file, "identity"), read_text(file, "case")}, Hdf5StateReader(file, ranks));
}

}  // namespace meniscus
