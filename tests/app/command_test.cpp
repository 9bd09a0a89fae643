#include "meniscus/app/command.hpp"

#include <gtest/gtest.h>

#include "app/fixtures.hpp"
#include "meniscus/app/memory_limit.hpp"
#include "meniscus/app/review.hpp"
#include "meniscus/app/version.hpp"
#include "support/scratch.hpp"

namespace meniscus {
namespace {

namespace fs = std::filesystem;

/// Works in the scratch folder, which holds ball.yaml.
class Command : public ScratchTest {
 protected:
  Command() {
    write_text(scratch / "ball.yaml", ball_case);
    fs::current_path(scratch);
  }
  ~Command() override { fs::current_path(before_); }

  ExitCode call(const std::vector<std::string>& words) {
    Capture out(std::cout);
    Capture err(std::cerr);
    const ExitCode code = run_command(words, ranks);
    output = out.take();
    errors = err.take();
    return code;
  }

  std::string output;
  std::string errors;

 private:
  fs::path before_ = fs::current_path();
};

TEST_F(Command, GivesHelpAndItsVersionOnce) {
  EXPECT_EQ(call({"--version"}), ExitCode::finished);
  EXPECT_EQ(output, "meniscus " + version() + "\n");
  EXPECT_EQ(call({"--help"}), ExitCode::finished);
  EXPECT_EQ(occurrences(output, "--walltime"), 1);
  EXPECT_EQ(call({"run", "--help"}), ExitCode::finished);
  EXPECT_EQ(occurrences(output, "--walltime"), 1);
}

TEST_F(Command, BadUsageGetsOneLineAndWritesNothing) {
  const std::pair<std::vector<std::string>, const char*> faults[] = {
      {{}, "expected run CASE.yaml"},
      {{"rn", "ball.yaml"}, "rn"},
      {{"run"}, "case is required"},
      {{"run", "absent.yaml"}, "absent.yaml: cannot be read"},
      {{"run", "ball.yaml", "-ksp_monitor"}, "-ksp_monitor"},
      {{"run", "ball.yaml", "--walltime", "soon"}, "--walltime: \"soon\""},
      {{"run", "ball.yaml", "--restart", "--overwrite"}, "excludes"},
      {{"run", "ball.yaml", "--restart", "ball.yaml"}, "is not a sound checkpoint"},
      {{"run", "ball.yaml", "--output", ""}, "--output"},
      {{"run", "ball.yaml", "--set", "time.edn=1"}, "did you mean \"end\""},
      {{"check", "ball.yaml", "--quiet"}, "--quiet"},
  };
  for (const auto& [words, message] : faults) {
    EXPECT_EQ(call(words), ExitCode::bad_input) << message;
    EXPECT_PRED2(contains, errors, message);
    EXPECT_EQ(occurrences(errors, "\n"), 1) << errors;
  }
  EXPECT_FALSE(fs::exists("runs"));
}

TEST_F(Command, CheckPrintsACaseThatRunsAndWritesNothing) {
  EXPECT_EQ(call({"check", "--set", "gravity=[0, 0, -1]", "--set=bodies.0.density=7.9", "ball.yaml"}),
            ExitCode::finished);
  EXPECT_EQ(parse_case(output, "output", ranks).setup.gravity(0.0).z(), -1.0);
  EXPECT_PRED2(contains, output, "Bond number 0.0549");
  EXPECT_EQ(occurrences(errors, "warning: bodies.0: a density of 7.9 kg/m3"), 1);
  EXPECT_FALSE(fs::exists("runs"));
}

TEST_F(Command, RunStopsWith75AndFinishesWith0) {
  const std::vector<std::string> quick = {"run", "ball.yaml", "--set", "time={end: 1 ms, step: 1 ms}", "--quiet"};
  const auto with = [&](const char* option) {
    std::vector<std::string> words = quick;
    words.emplace_back(option);
    return words;
  };
  EXPECT_EQ(call(with("--walltime=0.001s")), ExitCode::stopped);
  EXPECT_EQ(call(quick), ExitCode::bad_input);
  EXPECT_EQ(call(with("--restart")), ExitCode::finished);
  EXPECT_EQ(output, "");
  EXPECT_PRED2(contains, text_of("runs/ball/summary.json"), "\"steps\": 1,");
}

TEST_F(Command, RefusesWhatSphWouldGetWrong) {
  const std::string steel =
      "--set=bodies.0={name: ball, shape: {sphere: {radius: 1 mm}}, density: 7900, position: [4 mm, 4 mm, 5.5 mm]}";
  for (const std::vector<std::string>& verb :
       {std::vector<std::string>{"check"}, {"run"}, {"run", "--restart", "--quiet"}}) {
    std::vector<std::string> words = verb;
    words.insert(words.end(), {"ball.yaml", "--set=model=sph", "--set=time.step=auto", steel});
    EXPECT_EQ(call(words), ExitCode::bad_input);
    EXPECT_EQ(
        occurrences(errors,
                    "model: surface tension may carry body \"ball\", which sph would let sink; use model: membrane"),
        1)
        << errors;
  }
  EXPECT_FALSE(fs::exists("runs"));
  for (const char* sinks_or_floats_anyway :
       {"bodies.0.density=500", "bodies.0.density=40000", "bodies.0.lock=[z]", "bodies.0.velocity=[0, 0, -2]",
        "bodies.0.position=[4 mm, 4 mm, 3 mm]", "liquid.surface_tension=0", "gravity=0", "initial=[]"}) {
    EXPECT_EQ(call({"check", "ball.yaml", "--set=model=sph", steel, "--set", sinks_or_floats_anyway}),
              ExitCode::finished)
        << errors;
  }
  EXPECT_EQ(call({"check", "ball.yaml", "--set=model=sph", "--set=bodies.0.shape={box: {size: [4 mm, 4 mm, 0.2 mm]}}"}),
            ExitCode::bad_input);
  EXPECT_PRED2(contains, errors, "too thin for the particles");
}

TEST_F(Command, FindsFilesInTheFolderThatItIsGiven) {
  write_text(scratch / "maps/ground.csv", "0.001,0.002\n0.002,0.001\n");
  const std::string map = "--set=domain.floor.heightmap=ground.csv";
  EXPECT_EQ(call({"check", "ball.yaml", map}), ExitCode::bad_input);
  EXPECT_EQ(call({"check", "ball.yaml", map, "--files", "maps"}), ExitCode::finished) << errors;
}

TEST_F(Command, SeesTheMemoryLimitOfItsControlGroup) {
  EXPECT_TRUE(std::isinf(cgroup_memory_bytes(scratch)));
  write_text(scratch / "proc/self/cgroup", "0::/slurm/job/task\n");
  write_text(scratch / "sys/fs/cgroup/slurm/job/task/memory.max", "max\n");
  write_text(scratch / "sys/fs/cgroup/slurm/job/memory.max", "4096\n");
  EXPECT_EQ(cgroup_memory_bytes(scratch), 4096.0);
  write_text(scratch / "proc/self/cgroup", "5:cpu:/other\n4:memory:/job\n");
  write_text(scratch / "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "8192\n");
  EXPECT_EQ(cgroup_memory_bytes(scratch), 8192.0);
}

TEST(Review, TheNumbersUseTheBodysRadiusAndSpeed) {
  const Regime regime = regime_of(ball({"bodies.0.velocity=[0.3, 0, 0.4]"}).setup);
  EXPECT_NEAR(regime.bond, 1000 * 9.81 * square(2e-3) / 0.0728, 1e-12);
  EXPECT_NEAR(regime.weber, 1000 * square(0.5) * 2e-3 / 0.0728, 1e-12);
  EXPECT_NEAR(regime.ohnesorge, 1e-3 / std::sqrt(1000 * 0.0728 * 2e-3), 1e-12);
  EXPECT_EQ(regime_of(ball({"bodies=[]"}).setup).length, 5.2e-3);
}

TEST(Review, EachSlipGetsOneWarning) {
  EXPECT_TRUE(warnings_about(ball().setup, {}).empty());
  const std::pair<const char*, const char*> slips[] = {
      {"liquid.density=1", "g/cm3"},
      {"liquid.surface_tension=72.8", "mN/m"},
      {"bodies.0.contact_angle=1.57", "radians"},
      {"liquid.surface_tension={at: [20, 120], value: [0.07, 0.04]}", "when the run is over"},
      {"initial=[]", "no liquid"},
      {"time.step=2", "longer than the run"},
      {"output.every=1e-5", "frames"},
  };
  for (const auto& [slip, message] : slips) {
    const std::vector<std::string> warnings = warnings_about(ball({slip}).setup, {0.0, 1e5, {}});
    EXPECT_EQ(warnings.size(), 1) << slip;
    EXPECT_PRED2(contains, warnings.at(0), message);
  }
}

TEST(Review, AGridTooLargeForMemoryIsNamed) {
  const double usable = usable_memory_bytes(Communicator::world());
  EXPECT_EQ(usable, usable_memory_bytes(Communicator::self()));  // one machine is counted once
  EXPECT_FALSE(memory_shortage(ball(), {0.5 * usable, 1.0, {}}, usable));
  EXPECT_PRED2(contains, memory_shortage(ball(), {2.0 * usable, 1.0, {}}, usable).value_or(""),
               "ball.yaml:1: domain.spacing: 16 x 16 x 16 cells need");
}

}  // namespace
}  // namespace meniscus
