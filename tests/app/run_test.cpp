#include "meniscus/app/run.hpp"

#include <gtest/gtest.h>
#include <petscsys.h>

#include <cmath>
#include <csignal>
#include <map>

#include "app/fixtures.hpp"
#include "app/toy_model.hpp"
#include "meniscus/io/results_folder.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

using Earlier = RunOptions::Earlier;
using Files = std::map<fs::path, std::string>;

class RunTest : public ScratchTest {
 protected:
  Summary run(Earlier earlier = Earlier::refuse, const Overrides& overrides = {}) {
    options.earlier = earlier;
    Summary summary = run_case(ball(overrides), options, ranks, toy_maker(script));
    ranks.barrier();
    return summary;
  }

  std::string refusal(Earlier earlier, const Overrides& overrides = {}) {
    std::string message = message_of<InputError>([&] { run(earlier, overrides); });
    ranks.barrier();
    return message;
  }

  /// The tables and the list of frames.
  std::string results() const {
    return text_of(folder.table("diagnostics")) + text_of(folder.table("bodies")) + text_of(folder.table("probes")) +
           text_of(folder.series("surface"));
  }

  Files files() const {
    Files all;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder.path())) {
      if (entry.is_regular_file()) all[entry.path()] = text_of(entry.path());
    }
    ranks.barrier();
    return all;
  }

  std::string results_of_unbroken_run() {
    run();
    std::string unbroken = results();
    change_files([&] { fs::remove_all(folder.path()); });
    return unbroken;
  }

  int frames() const { return occurrences(text_of(folder.series("surface")), "<Time "); }
  int rows(const char* table) const { return occurrences(text_of(folder.table(table)), "\n") - 1; }

  void fail_after(double last_time) {
    script.on_advance = [last_time](double time, double) {
      if (time > last_time) throw RunError("the solve diverged");
    };
  }

  const ResultsFolder folder{scratch / "out"};
  RunOptions options{.output = folder.path(), .quiet = true};
  Script script;
  Capture errors{std::cerr};
};

TEST_F(RunTest, WritesTablesFramesCheckpointsAndASummary) {
  const Summary summary = run(Earlier::refuse, {"output.every=0.4"});
  EXPECT_EQ(summary.status, RunStatus::finished);
  EXPECT_EQ(summary.peak_memory_bytes.size(), ranks.size());
  EXPECT_TRUE(summary.timers.contains("frames"));
  EXPECT_PRED2(contains, text_of(folder.summary()), "\"steps\": 10,");
  EXPECT_TRUE(text_of(folder.table("diagnostics")).starts_with("step,time,dt,max_speed,iterations\n0,0,0,0,7\n1,0.1"));
  EXPECT_TRUE(
      text_of(folder.table("bodies"))
          .starts_with("time,name,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,fx,fy,fz,tx,ty,tz\n0,\"ball, red\",0.004"));
  EXPECT_PRED2(contains, text_of(folder.table("bodies")), ",1,0,0,0,-0,-0,-0,1,2,3,4,5,6,7,8,9\n");
  EXPECT_EQ(rows("probes"), 11);
  EXPECT_EQ(frames(), 4);  // at 0, 0.4, 0.8 and the end
  EXPECT_EQ(folder.checkpoints(), (std::vector{folder.checkpoint(6), folder.checkpoint(9), folder.checkpoint(10)}));
  EXPECT_EQ(load_case(folder.path() / "case.yaml", ranks).setup.output.every, 0.4);
  EXPECT_EQ(errors.take(), "");
}

TEST_F(RunTest, SaysHowItGoesAndWhatToOpen) {
  options.quiet = false;
  Capture output(std::cout);
  run();
  const std::string said = output.take();
  EXPECT_EQ(occurrences(said, "time 0.1 s (10%)  step 1  dt 0.1 s  7 iterations"), 1);
  EXPECT_PRED2(contains, said, "ball, red is at [4, 4, ");
  EXPECT_PRED2(contains, said, folder.series("surface").string());
}

TEST_F(RunTest, EarlierResultsAreReplacedOnlyOnRequest) {
  run();
  const std::string first = results();
  EXPECT_PRED2(contains, refusal(Earlier::refuse, {"gravity=1"}), "holds results");
  EXPECT_EQ(results(), first);
  run(Earlier::overwrite, {"time.end=0", "probes=[]", "output.every=never"});
  EXPECT_EQ(rows("diagnostics"), 1);
  EXPECT_EQ(folder.checkpoints(), std::vector{folder.checkpoint(0)});
  for (const fs::path& old : {folder.table("probes"), folder.series("surface"), folder.frame(0)}) {
    EXPECT_FALSE(fs::exists(old)) << old;
  }
}

TEST_F(RunTest, TheFolderIsLockedWhileTheModelStarts) {
  std::string second;
  script.on_start = [&] { second = message_of<InputError>([&] { run_case(ball(), options, ranks, toy_maker()); }); };
  EXPECT_EQ(run().status, RunStatus::finished);
  EXPECT_PRED2(contains, second, "another run is using this folder");
}

TEST_F(RunTest, OverwritingLeavesTheResultsUntilAStepAndKeepsThemUntilACheckpoint) {
  run();
  const Files first = files();
  fail_after(-1.0);
  EXPECT_EQ(run(Earlier::overwrite, {"gravity=1"}).status, RunStatus::failed);
  EXPECT_PRED2(contains, errors.take(), "are as they were");
  script.on_start = [] { throw RunError("no equilibrium"); };
  EXPECT_EQ(run(Earlier::overwrite).status, RunStatus::failed);
  script = {};
  options.walltime = 1e-9;
  EXPECT_EQ(run(Earlier::overwrite).status, RunStatus::stopped);
  EXPECT_EQ(run(Earlier::overwrite, {"time.settle=true"}).status, RunStatus::stopped);
  EXPECT_TRUE(files() == first);

  const std::string whole = results();
  options.walltime.reset();
  fail_after(0.15);
  for (int attempt = 0; attempt < 2; ++attempt) run(Earlier::overwrite, {"gravity=1"});
  EXPECT_EQ(rows("diagnostics"), 3);
  EXPECT_PRED2(contains, errors.take(), "the earlier results are in " + folder.retired().string());
  for (const auto& [path, text] : first) {
    EXPECT_TRUE(text_of(folder.retired() / path.lexically_relative(folder.path())) == text) << path;
  }
  script = {};
  run(Earlier::overwrite);
  EXPECT_FALSE(fs::exists(folder.retired()));
  EXPECT_EQ(results(), whole);
}

TEST_F(RunTest, NothingIsWrittenIfTheModelRefusesTheCase) {
  script.on_start = [] { throw InputError("too many ranks"); };
  EXPECT_EQ(refusal(Earlier::refuse), "too many ranks");
  EXPECT_FALSE(fs::exists(folder.path()));
}

TEST_F(RunTest, TheLongestPathWorksAndALongerOneIsRefusedInParallel) {
  options.output += std::string(230 - folder.checkpoint(0).native().size(), 'x');
  EXPECT_EQ(run().status, RunStatus::finished);
  options.output += 'x';
  EXPECT_EQ(contains(refusal(Earlier::refuse), "a path of over 230 bytes"), ranks.size() > 1);
}

TEST_F(RunTest, AFailureLeavesAFrameAndTheLastCheckpoint) {
  fail_after(0.45);
  EXPECT_EQ(run(Earlier::refuse, {"output.every=never"}).status, RunStatus::failed);
  EXPECT_EQ(errors.take(), "the run failed at time 0.5 s, step 5: the solve diverged\n");
  EXPECT_EQ(status_in(folder.summary()), RunStatus::failed);
  EXPECT_TRUE(fs::exists(folder.frame(5)));
  EXPECT_EQ(folder.checkpoints(), std::vector{folder.checkpoint(3)});
}

TEST_F(RunTest, AFailureToSettleLeavesAFrame) {
  script.on_start = [] { throw RunError("no equilibrium"); };
  EXPECT_EQ(run().reason, "no equilibrium");
  EXPECT_EQ(frames(), 1);
}

TEST_F(RunTest, AValueThatIsNotFiniteIsAFailureAndIsNotSaved) {
  script.max_speed = [](double time) { return time > 0.95 ? std::nan("") : 0.0; };
  EXPECT_EQ(run().reason, "the liquid's max_speed is not finite");
  EXPECT_EQ(rows("diagnostics"), 10);
  EXPECT_FALSE(fs::exists(folder.checkpoint(10)));
}

TEST_F(RunTest, AFullDiskIsAFailureThatARestartMends) {
  const std::string unbroken = results_of_unbroken_run();
  std::optional<FileSizeLimit> full_disk;
  script.on_advance = [&](double time, double) {
    if (time > 0.45 && !full_disk) full_disk.emplace(4096);
  };
  const Summary summary = run();
  full_disk.reset();
  EXPECT_PRED2(contains, summary.reason, "cannot write " + folder.frame(6).string());
  script = {};
  run(Earlier::restart);
  EXPECT_EQ(results(), unbroken);
}

TEST_F(RunTest, ASignalToOneRankStopsAllAndARestartIsExact) {
  const std::string unbroken = results_of_unbroken_run();
  catch_stop_signals();
  script.on_advance = [&](double time, double) {
    if (ranks.rank() == ranks.size() - 1 && time == 0.4) std::raise(SIGUSR1);
    if (ranks.is_root() && time == 0.8) std::raise(SIGTERM);
  };
  EXPECT_EQ(run(Earlier::restart).status, RunStatus::stopped);
  EXPECT_EQ(folder.checkpoints().back(), folder.checkpoint(5));
  EXPECT_EQ(run(Earlier::restart).moment.step, 9);
  EXPECT_EQ(run(Earlier::restart).status, RunStatus::finished);
  EXPECT_EQ(results(), unbroken);
  std::signal(SIGTERM, SIG_DFL);
}

TEST_F(RunTest, AnInterruptOrAHangupLeavesACheckpoint) {
  for (const int signal : {SIGINT, SIGHUP}) {
    std::signal(signal, SIG_DFL);
    catch_stop_signals();
    script.on_advance = [&](double, double) { std::raise(signal); };
    const Summary summary = run(Earlier::restart);
    EXPECT_EQ(summary.status, RunStatus::stopped);
    EXPECT_EQ(folder.checkpoints().back(), folder.checkpoint(summary.moment.step));
  }
  std::signal(SIGHUP, SIG_IGN);  // as nohup does
  catch_stop_signals();
  script.on_advance = [](double, double) { std::raise(SIGHUP); };
  EXPECT_EQ(run(Earlier::restart).status, RunStatus::finished);
}

TEST_F(RunTest, SettlingIsInterruptedAndARestartBeginsAgain) {
  const std::string unbroken = results_of_unbroken_run();
  catch_stop_signals();
  script.on_start = [&] {
    if (ranks.rank() == ranks.size() - 1) std::raise(SIGUSR1);
  };
  EXPECT_EQ(run(Earlier::restart, {"time.settle=true"}).status, RunStatus::stopped);
  EXPECT_EQ(occurrences(errors.take(), "Stopped before time 0, because a signal asked for it"), 1);
  EXPECT_PRED2(contains, text_of(folder.summary()), "stopped");
  script = {};
  EXPECT_EQ(run(Earlier::restart, {"time.settle=true"}).status, RunStatus::finished);
  EXPECT_EQ(results(), unbroken);
}

TEST_F(RunTest, TablesWithFewerColumnsGoOnWithWholeRows) {
  run();
  script.more = {{"wetted_area", 0.5}, {"line_length", 2.0}};
  run(Earlier::restart, {"time.end=1.2"});
  for (const char* name : {"diagnostics", "bodies"}) {
    const std::string table = text_of(folder.table(name));
    EXPECT_EQ(occurrences(table, ",wetted_area,line_length\n"), 1) << name;
    EXPECT_EQ(occurrences(table, ",,\n"), 11) << name;
    EXPECT_EQ(occurrences(table, ",0.5,2\n"), 2) << name;
  }
}

TEST_F(RunTest, WallTimeThatIsUpStopsTheRunWithACheckpoint) {
  options.walltime = 1e-9;
  EXPECT_EQ(run().status, RunStatus::stopped);
  EXPECT_EQ(folder.checkpoints(), std::vector{folder.checkpoint(0)});
}

TEST_F(RunTest, RestartingAFinishedRunChangesNothing) {
  run();
  const std::string finished = results();
  const auto written = fs::last_write_time(folder.checkpoint(10));
  EXPECT_EQ(run(Earlier::restart).status, RunStatus::finished);
  EXPECT_EQ(results(), finished);
  EXPECT_EQ(fs::last_write_time(folder.checkpoint(10)), written);
}

TEST_F(RunTest, ARestartBeforeAnyCheckpointStartsAfresh) {
  const std::string unbroken = results_of_unbroken_run();
  fail_after(0.15);
  run();
  script = {};
  run(Earlier::restart);
  EXPECT_EQ(results(), unbroken);
}

TEST_F(RunTest, ADamagedCheckpointIsNamedAndSkipped) {
  run();
  const std::string unbroken = results();
  change_files([&] { fs::resize_file(folder.checkpoint(10), 1000); });
  run(Earlier::restart);
  EXPECT_EQ(occurrences(errors.take(), folder.checkpoint(10).string() + " is damaged"), 1);
  EXPECT_EQ(results(), unbroken);

  for (const int step : {6, 9, 10}) write_text(folder.checkpoint(step), "");
  EXPECT_PRED2(contains, refusal(Earlier::restart), "no sound checkpoint");
  for (const int step : {6, 9, 10}) change_files([&] { fs::remove(folder.checkpoint(step)); });
  EXPECT_PRED2(contains, refusal(Earlier::restart), "no sound checkpoint");
  EXPECT_EQ(results(), unbroken);
}

TEST_F(RunTest, AnOlderCheckpointGoesOnWithAShorterStep) {
  run();
  options.checkpoint = folder.checkpoint(6);
  EXPECT_EQ(run(Earlier::restart, {"time.step=0.05", "time.end=0.7"}).moment.step, 8);
  EXPECT_EQ(rows("bodies"), 9);
  EXPECT_PRED2(contains, text_of(folder.table("diagnostics")), "\n7,0.65000000000000002,0.050000000000000003,");
  EXPECT_EQ(frames(), 5);
  EXPECT_FALSE(fs::exists(folder.frame(10)));
  EXPECT_EQ(folder.checkpoints(), (std::vector{folder.checkpoint(6), folder.checkpoint(8)}));
}

TEST_F(RunTest, ACheckpointBranchesIntoANewFolderButNotIntoOtherResults) {
  run();
  const ResultsFolder branch(scratch / "branch");
  options.output = branch.path();
  options.checkpoint = folder.checkpoint(9);
  run(Earlier::restart);
  EXPECT_PRED2(contains, text_of(branch.table("diagnostics")), "iterations\n9,0.9");
  options.checkpoint = folder.checkpoint(6);
  EXPECT_PRED2(contains, refusal(Earlier::restart), "holds results that do not lead to");
}

TEST_F(RunTest, ARestartMayChangeMaterialsAndProbesButNotTheScene) {
  run();
  const std::string first = results();
  for (const char* change : {"domain.spacing=0.25mm", "domain.origin=[0, 0, -1mm]", "bodies=[]", "bodies.0.name=other",
                             "bodies.0.shape.sphere.radius=1mm"}) {
    EXPECT_PRED2(contains, refusal(Earlier::restart, {change}), "a restart cannot change");
  }
  EXPECT_PRED2(contains, refusal(Earlier::restart, {"time.end=0.5"}), "past the time.end");
  EXPECT_EQ(results(), first);
  run(Earlier::restart, {"time.end=1.2", "liquid.viscosity=1", "bodies.0.density=500", "probes.0.name=rim"});
  EXPECT_EQ(rows("diagnostics"), 13);
  EXPECT_EQ(rows("probes_until_step_10"), 11);
  EXPECT_TRUE(text_of(folder.table("probes")).starts_with("time,rim\n1,"));
}

TEST_F(RunTest, AChangedCaseIsNamedAndTakesOverOnlyWithAStep) {
  run();
  const Files first = files();
  EXPECT_EQ(run(Earlier::restart, {"liquid.viscosity=1", "probes=[]"}).status, RunStatus::finished);
  fail_after(0.0);
  EXPECT_EQ(run(Earlier::restart, {"time.end=2"}).status, RunStatus::failed);
  EXPECT_TRUE(files() == first);

  script = {};
  errors.take();
  run(Earlier::restart, {"time.end=1.2", "domain.floor.slip=null", "bodies.0.velocity=[1, 0, 0]"});
  EXPECT_EQ(errors.take(),
            "warning: domain.floor.slip: was true, and is false from 1 s on\n"
            "warning: bodies.0.velocity: was [0, 0, 0], and is [1, 0, 0], which changes nothing, since the "
            "checkpoint's state holds\n"
            "warning: time.end: was 1, and is 1.2 from 1 s on\n");
  EXPECT_EQ(text_of(folder.path() / "case_until_step_10.yaml"), first.at(folder.path() / "case.yaml"));
  EXPECT_FALSE(load_case(folder.path() / "case.yaml", ranks).setup.wetting(tank_floor).slip);

  options.checkpoint = folder.checkpoint(9);
  run(Earlier::restart);
  EXPECT_FALSE(fs::exists(folder.path() / "case_until_step_10.yaml"));
  EXPECT_EQ(text_of(folder.path() / "case.yaml"), first.at(folder.path() / "case.yaml"));
}

TEST_F(RunTest, AnEditedTableIsNamedAndOneSavedInAnotherFormIsNot) {
  const fs::path table = scratch / "push.csv";
  const std::string push = "bodies.0.force={file: '" + table.string() + "'}";
  write_text(table, "0,0,0,0\n2,0,0,0.5\n");
  run(Earlier::refuse, {push});
  write_text(table, "t;x;y;z\r\n0;0;0;0\r\n2;0;0;0,5\r\n");
  run(Earlier::restart, {push});
  EXPECT_EQ(errors.take(), "");
  write_text(table, "0,0,0,0\n2,0,0,0.6\n");
  run(Earlier::restart, {push});
  EXPECT_PRED2(contains, errors.take(), "bodies.0.force.contents: was 2 rows with checksum ");
}

TEST_F(RunTest, ARestartWithNoCheckpointSparesWhatIsNotItsOwn) {
  write_text(folder.table("probes"), "time,measured\n0,1\n");
  EXPECT_PRED2(contains, refusal(Earlier::restart), "without a case.yaml");
  change_files([&] { fs::rename(folder.table("probes"), scratch / "measured"); });
  fail_after(0.15);
  run(Earlier::refuse, {"probes=[]"});
  change_files([&] { fs::rename(scratch / "measured", folder.table("probes")); });
  const Files failed = files();
  EXPECT_PRED2(contains, refusal(Earlier::restart, {"probes=[]", "gravity=1"}), "gravity was 9.81, and is 1");
  EXPECT_TRUE(files() == failed);

  script = {};
  run(Earlier::restart, {"probes=[]", "time.step=0.05"});
  run(Earlier::restart, {"probes=[]", "time.end=1.1"});
  EXPECT_EQ(rows("diagnostics"), 22);
  EXPECT_EQ(text_of(folder.table("probes")), "time,measured\n0,1\n");
}

TEST_F(RunTest, AnotherRunsCheckpointIsRefusedWhereverItLies) {
  const ResultsFolder other(scratch / "other");
  script.more = {{"volume", 2.0}};
  run_case(ball({"gravity=1"}), {.output = other.path(), .quiet = true}, ranks, toy_maker(script));
  script.more = {{"volume", 1.0}};
  run();
  const Files own = files();
  options.checkpoint = other.checkpoint(9);
  EXPECT_PRED2(contains, refusal(Earlier::restart), "do not lead to");
  EXPECT_TRUE(files() == own);

  options.checkpoint.clear();
  script.more = {{"volume", 2.0}};
  write_text(folder.checkpoint(10), text_of(other.checkpoint(10)));
  EXPECT_PRED2(contains, refusal(Earlier::restart), "do not lead to");
}

TEST_F(RunTest, ItsOwnCheckpointResumesThoughTheSavedCaseWasEdited) {
  run();
  const std::string first = files().at(folder.path() / "case.yaml");
  write_text(folder.path() / "case.yaml", first + "# my notes\n");
  EXPECT_EQ(run(Earlier::restart, {"time.end=1.1"}).moment.step, 11);
  EXPECT_EQ(text_of(folder.path() / "case_until_step_10.yaml"), first);
}

TEST_F(RunTest, AProbeThatMovesStartsANewTableAndNoTableIsReplaced) {
  run();
  const std::string first = files().at(folder.table("probes"));
  fail_after(1.05);
  run(Earlier::restart, {"time.end=2", "probes.0.height=[2 mm, 1 mm]"});
  run(Earlier::restart, {"time.end=2", "probes.0.name=rim"});
  EXPECT_EQ(text_of(folder.table("probes_until_step_10")), first);
  EXPECT_EQ(rows("probes_until_step_10_2"), 1);
  EXPECT_TRUE(text_of(folder.table("probes")).starts_with("time,rim\n1,"));
}

TEST_F(RunTest, ARestartNamesATableThatWasCutOrRemoved) {
  run();
  const std::string cut = files().at(folder.table("diagnostics")).substr(0, 100);
  write_text(folder.table("diagnostics"), cut);
  change_files([&] { fs::remove(folder.table("bodies")); });
  run(Earlier::restart, {"time.end=1.2"});
  const std::string said = errors.take();
  EXPECT_EQ(occurrences(said, "diagnostics.csv: does not reach step 10"), 1);
  EXPECT_EQ(occurrences(said, "bodies.csv: is missing"), 1);
  EXPECT_EQ(text_of(folder.table("diagnostics_until_step_10")), cut);
  EXPECT_EQ(rows("diagnostics"), 3);
  EXPECT_EQ(rows("probes"), 13);
}

TEST_F(RunTest, ATableThatIsCutReplacedOrRemovedEndsTheRun) {
  const fs::path table = folder.table("bodies");
  const std::function<void()> mishaps[] = {[&] { fs::resize_file(table, 10); },
                                           [&] { replace_file(table, text_of(table)); }, [&] { fs::remove(table); }};
  for (const auto& mishap : mishaps) {
    script.on_advance = [&](double time, double) {
      if (time == 0.4) change_files(mishap);
    };
    EXPECT_PRED2(contains, run(Earlier::overwrite).reason, table.string() + " was changed");
  }
}

TEST_F(RunTest, TheSummaryHasThePetscOptions) {
  check(PetscOptionsSetValue(nullptr, "-ksp_rtol", "0.1"));
  run();
  check(PetscOptionsClearValue(nullptr, "-ksp_rtol"));
  EXPECT_PRED2(contains, text_of(folder.summary()), R"("petsc_options": "-ksp_rtol 0.1")");
}

TEST_F(RunTest, AFolderMayHaveAColonInItsName) {
  options.output = scratch / "12:30";
  run();
  EXPECT_EQ(run(Earlier::restart, {"time.end=1.1"}).moment.step, 11);
}

}  // namespace
}  // namespace meniscus
