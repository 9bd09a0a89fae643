#include <gtest/gtest.h>

#include <system_error>

#include "meniscus/io/csv_table.hpp"
#include "meniscus/io/folder_lock.hpp"
#include "meniscus/io/results_folder.hpp"
#include "meniscus/io/summary.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

/// These classes serve one rank, so each rank tests them in a folder of its own.
class TextFiles : public ScratchTest {
 protected:
  TextFiles() { fs::create_directory(mine); }

  const fs::path mine = scratch / std::to_string(ranks.rank());
  const fs::path path = mine / "probes.csv";
};

TEST_F(TextFiles, ATableQuotesTextAndKeepsEveryDigit) {
  CsvTable table(path, {"time", "a,b"});
  table.append({});
  EXPECT_FALSE(table.is_started());
  table.append({{0.1, "say \"hi\""}, {2.0, "plain"}});
  EXPECT_EQ(text_of(path), "time,\"a,b\"\n0.10000000000000001,\"say \"\"hi\"\"\"\n2,plain\n");
}

TEST_F(TextFiles, ATableIsCutBackByItsTimeColumn) {
  std::ofstream(path) << "step,time\n0,0\n1,0.5\n2,1\n3,0";
  CsvTable table(path, {"step", "time"});
  EXPECT_EQ(table.numbers_at(0.5).at("step"), 1.0);
  EXPECT_TRUE(table.lines_at(2.0).empty());
  table.cut_back(1.0);
  EXPECT_EQ(text_of(path), "step,time\n0,0\n1,0.5\n2,1\n");
  table.cut_back(0.5);
  table.append({{2.0, 0.75}});
  EXPECT_EQ(text_of(path), "step,time\n0,0\n1,0.5\n2,0.75\n");
}

TEST_F(TextFiles, CuttingBackKeepsTheRowsAfterAStrayLine) {
  std::ofstream(path) << "time,a\n0,5\n\n1,6\n2,7\n";
  CsvTable(path, {"time", "a"}).cut_back(1.0);
  EXPECT_EQ(text_of(path), "time,a\n0,5\n\n1,6\n");
}

TEST_F(TextFiles, ATableGainsOnlyLastColumns) {
  std::ofstream(path) << "time,a\n0,5\n1,6\n";
  EXPECT_FALSE(CsvTable(path, {"time", "ab"}).widen());
  EXPECT_FALSE(CsvTable(path, {"time"}).widen());
  EXPECT_TRUE(CsvTable(path, {"time", "a", "b", "c"}).widen());
  EXPECT_EQ(text_of(path), "time,a,b,c\n0,5,,\n1,6,,\n");
}

TEST_F(TextFiles, NoNameIsAFormula) {
  CsvTable(path, {"time", "=1+1", "-x,y", "'@a", "'b", "a-b", "a;=1"}).append({{-1.0, "+z"}});
  EXPECT_EQ(text_of(path), "time,'=1+1,\"'-x,y\",''@a,'b,a-b,\"a;=1\"\n-1,'+z\n");
}

TEST_F(TextFiles, AFullDiskLeavesTheOldText) {
  GrowingFile file(path, "head\n", "tail\n");
  file.append("one\n");
  {
    const FileSizeLimit full_disk(20);
    EXPECT_THROW(file.append("a line too long to fit\n"), std::system_error);
    EXPECT_THROW(replace_file(path, "another text too long to fit\n"), std::system_error);
  }
  EXPECT_EQ(text_of(path), "head\none\ntail\n");
  EXPECT_FALSE(fs::exists(Draft::path_for(path)));
}

TEST_F(TextFiles, ASummaryIsJson) {
  const Summary summary{RunStatus::failed, "\"a\\b\"\n", "membrane", "1.0",
                        {3, 0.25, 0.1},    2.0,          {10, 20},   {{"solve", 1.5}}};
  replace_file(path, json_text(summary));
  EXPECT_EQ(text_of(path), R"({
  "status": "failed",
  "reason": "\"a\\b\"\n",
  "model": "membrane",
  "version": "1.0",
  "steps": 3,
  "time": 0.25,
  "ranks": 2,
  "wall_seconds": 2.0,
  "peak_memory_bytes": [
    10,
    20
  ],
  "timers": {
    "solve": 1.5
  },
  "petsc_options": ""
}
)");
  EXPECT_EQ(status_in(path), RunStatus::failed);
  replace_file(path, R"({"time":1,"status":"stopped"})");
  EXPECT_EQ(status_in(path), RunStatus::stopped);
  replace_file(path, R"({"status":"stopped")");
  EXPECT_FALSE(status_in(path));
}

TEST_F(TextFiles, ClearingAFolderSparesOtherFiles) {
  const ResultsFolder folder(mine);
  const auto touch = [](const fs::path& file) {
    fs::create_directories(file.parent_path());
    std::ofstream{file} << "text";
  };
  const std::vector others = {mine / "notes.csv", mine / "frames/0001.png", mine / "checkpoints/best.h5"};
  for (const fs::path& file : others) touch(file);
  for (const fs::path& result :
       {folder.summary(), folder.table("bodies"), folder.series("grid"), folder.frame(0), folder.checkpoint(0)}) {
    EXPECT_FALSE(folder.holds_results());
    touch(result);
    EXPECT_TRUE(folder.holds_results()) << result;
    folder.clear();
    EXPECT_FALSE(fs::exists(result)) << result;
  }
  for (const fs::path& file : others) EXPECT_TRUE(fs::exists(file)) << file;
}

TEST_F(TextFiles, AFolderServesOneRunAtATime) {
  const fs::path folder = mine / "runs/new";
  {
    const FolderLock first(folder);
    EXPECT_PRED2(contains, message_of<InputError>([&] { FolderLock{folder}; }), "another run is using");
  }
  EXPECT_TRUE(fs::is_empty(mine));
  EXPECT_NO_THROW(FolderLock{folder});
}

TEST_F(TextFiles, AFolderWithAUsersOwnCaseYamlIsRefused) {
  ResultsFolder(mine).save_case("time: {end: 1}\n");
  EXPECT_NO_THROW(ResultsFolder(mine).require_usable());
  std::ofstream(mine / "case.yaml") << "time: {end: 1}  # my notes\n";
  EXPECT_PRED2(contains, message_of<InputError>([&] { ResultsFolder(mine).require_usable(); }),
               "was not written by Meniscus");
  EXPECT_PRED2(contains, message_of<InputError>([&] { ResultsFolder(mine / "case.yaml/out").require_usable(); }),
               "is not a folder");
}

}  // namespace
}  // namespace meniscus
