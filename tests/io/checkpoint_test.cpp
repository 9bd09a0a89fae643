#include "meniscus/io/checkpoint.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <hdf5.h>
#include <zlib.h>

#include <numeric>

#include "meniscus/core/error.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t first_id = (std::int64_t{1} << 62) + 1;  // which no double or 32-bit integer can hold
constexpr Index3 cells = {2, 3, 4};                             // so that one of three ranks has no block

/// A slice across x for each rank.
GridBlock block_of(const Communicator& ranks) {
  return {cells, {cells[0] * ranks.rank() / ranks.size(), 0, 0}, {cells[0] * (ranks.rank() + 1) / ranks.size(), 3, 4}};
}

std::vector<double> grid_values(const GridBlock& block) {
  std::vector<double> values;
  for (int z = block.begin[2]; z < block.end[2]; ++z) {
    for (int y = block.begin[1]; y < block.end[1]; ++y) {
      for (int x = block.begin[0]; x < block.end[0]; ++x) {
        values.insert(values.end(), {x + 10.0 * y + 100.0 * z, -0.1 * x});
      }
    }
  }
  return values;
}

std::vector<std::int64_t> all_ids() {
  std::vector<std::int64_t> ids(14);
  std::iota(ids.begin(), ids.end(), first_id);
  return ids;
}

/// The last rank holds all the rows.
void write_sample(const fs::path& path, const Communicator& ranks) {
  const bool has_rows = ranks.rank() == ranks.size() - 1;
  write_checkpoint(path, ranks, {{first_id, 0.3, 0.1}, "who\n", "what\n"}, [&](StateWriter& state) {
    state.put_shared("bodies/pose", std::vector{1.0 / 3.0, -2.0});
    state.put_shared("no_values", {});
    state.put_rows("surface/ids", 2, has_rows ? all_ids() : std::vector<std::int64_t>{});
    state.put_rows("surface/areas", 1, std::vector<double>(has_rows ? 7 : 0, 0.5));
    state.put_rows("no_rows", 3, std::vector<double>{});
    state.put_grid("velocity", block_of(ranks), 2, grid_values(block_of(ranks)));
  });
}

void expect_sample(const fs::path& path, const Communicator& ranks) {
  EXPECT_EQ(checkpoint_damage(path, ranks), std::nullopt);
  read_checkpoint(path, ranks, [&](const CheckpointLabel& label, const StateReader& state) {
    EXPECT_EQ(label.moment.step, first_id);
    EXPECT_EQ(label.moment.time, 0.3);
    EXPECT_EQ(label.moment.dt, 0.1);
    EXPECT_EQ(label.identity + label.case_text, "who\nwhat\n");
    EXPECT_EQ(state.shared("bodies/pose"), (std::vector{1.0 / 3.0, -2.0}));
    EXPECT_TRUE(state.shared("no_values").empty());
    const std::vector<std::int64_t> ids = state.integer_rows("surface/ids", 2);
    EXPECT_EQ(ranks.gather_all(ids), all_ids());
    EXPECT_LE(ids.size() / 2, 7 / ranks.size() + 1);
    EXPECT_EQ(state.real_rows("surface/areas", 1), std::vector(ids.size() / 2, 0.5));
    EXPECT_TRUE(state.real_rows("no_rows", 3).empty());
    EXPECT_EQ(state.grid("velocity", block_of(ranks), 2), grid_values(block_of(ranks)));
  });
}

/// Changes the format version, and seals the file again as docs/checkpoints.md describes.
void set_format_version(const fs::path& path, std::int64_t version) {
  const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
  const hid_t attribute = H5Aopen(file, "format_version", H5P_DEFAULT);
  H5Awrite(attribute, H5T_NATIVE_INT64, &version);
  H5Aclose(attribute);
  H5Fclose(file);
  const std::string rest = text_of(path).substr(512);
  const uLong crc = crc32_z(0, reinterpret_cast<const Bytef*>(rest.data()), rest.size());
  std::string seal = fmt::format("Meniscus checkpoint\nbytes {}\ncrc32 {:08x}\n", rest.size(), crc);
  seal.resize(512);
  std::ofstream(path, std::ios::binary) << seal << rest;
}

class Checkpoint : public ScratchTest {
 protected:
  const fs::path path = scratch / "state.h5";
};

TEST_F(Checkpoint, WrittenOnAllRanksReadsOnAnyNumber) {
  write_sample(path, ranks);
  expect_sample(path, ranks);
  expect_sample(path, Communicator::self());
}

TEST_F(Checkpoint, WrittenOnOneRankReadsOnAll) {
  change_files([&] { write_sample(path, Communicator::self()); });
  expect_sample(path, ranks);
}

TEST_F(Checkpoint, AnyChangedBitOrLengthIsDamage) {
  write_sample(path, ranks);
  const std::string sound = text_of(path);
  const auto is_damaged = [&](const std::string& bytes) {
    write_text(path, bytes);
    return checkpoint_damage(path, ranks).has_value();
  };
  for (std::size_t part = 0; part <= 100; ++part) {
    std::string bytes = sound;
    bytes[(sound.size() - 1) * part / 100] ^= 0x10;
    EXPECT_TRUE(is_damaged(bytes)) << part;
  }
  EXPECT_TRUE(is_damaged(sound.substr(0, sound.size() - 1)));
  EXPECT_TRUE(is_damaged(sound + '\0'));
  EXPECT_TRUE(is_damaged(""));
  EXPECT_FALSE(is_damaged(sound));
  EXPECT_PRED2(contains, checkpoint_damage(scratch / "absent.h5", ranks).value_or(""), "No such file");
}

TEST_F(Checkpoint, AWriteThatFailsHalfWayLeavesTheEarlierFile) {
  write_sample(path, ranks);
  const std::vector<double> values((3 << 20) / sizeof(double) / ranks.size());
  int tables_written = 0;
  const std::string message = message_of<RunError>([&] {
    const FileSizeLimit full_disk(8 << 20);
    write_checkpoint(path, ranks, {}, [&](StateWriter& state) {
      for (; tables_written < 4; ++tables_written) state.put_rows(std::to_string(tables_written), 1, values);
    });
  });
  EXPECT_PRED2(contains, message, "cannot write " + path.string());
  EXPECT_EQ(tables_written, 2);
  expect_sample(path, ranks);
  EXPECT_EQ(std::distance(fs::directory_iterator(scratch), {}), 1);
}

TEST_F(Checkpoint, AnotherFormatVersionIsSoundButRefused) {
  write_sample(path, ranks);
  change_files([&] { set_format_version(path, 99); });
  EXPECT_EQ(checkpoint_damage(path, ranks), std::nullopt);
  const auto read = [&] { read_checkpoint(path, ranks, [](const CheckpointLabel&, const StateReader&) {}); };
  EXPECT_PRED2(contains, message_of<InputError>(read), "has format version 99");
}

TEST_F(Checkpoint, AskingForWhatItLacksIsAnError) {
  write_sample(path, ranks);
  read_checkpoint(path, ranks, [&](const CheckpointLabel&, const StateReader& state) {
    EXPECT_PRED2(contains, message_of<InputError>([&] { state.shared("absent/x"); }), "no dataset state/absent/x");
    EXPECT_PRED2(contains, message_of<InputError>([&] { state.integer_rows("surface/ids", 3); }),
                 "is 7 x 2, not 7 x 3");
  });
}

}  // namespace
}  // namespace meniscus
