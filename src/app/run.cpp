#include "meniscus/app/run.hpp"

#include <fmt/core.h>
#include <sys/resource.h>

#include <string>

#include "meniscus/app/schedule.hpp"
#include "meniscus/app/version.hpp"
#include "progress.hpp"
#include "recorder.hpp"

namespace meniscus {
namespace {

constexpr double seconds_between_checkpoints = 15 * 60;

std::int64_t peak_memory_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return std::int64_t{1024} * usage.ru_maxrss;
}

class Run {
 public:
  Run(const CaseFile& file, const RunOptions& options, const Communicator& ranks, const ModelMaker& make)
      : options_(options),
        ranks_(ranks),
        console_(ranks, options.quiet),
        simulation_(file.setup, ranks, make),
        recorder_(options.output, file.text, simulation_, ranks),
        budget_(options.walltime) {}

  Summary carry_out() {
    try {
      begin();
      march();
    } catch (const Interrupted& reason) {
      stop(reason.what());
      stopped_before_time_0_ = true;
      if (!recorder_.holds_results()) attempt([&] { open_afresh(); });
    } catch (const RunError& error) {
      fail(error.what());
      if (recorder_.is_open()) attempt([&] { recorder_.write_frame(); });
    }
    fill_in_summary();
    if (recorder_.is_open()) attempt([&] { recorder_.write_summary(summary_); });
    say_how_it_ended();
    return summary_;
  }

 private:
  /// The one time loop.
  void march() {
    const OutputSettings& output = simulation_.setup().output;
    Progress progress(console_, simulation_);
    while (!simulation_.is_finished() && !must_stop()) {
      const Stopwatch this_step;
      const Moment before = simulation_.moment();
      simulation_.step();
      const Moment& now = simulation_.moment();

      recorder_.write_rows();
      if (output.every && passes_multiple(before, now, *output.every)) recorder_.write_frame();
      budget_.note_step(this_step.seconds());
      if (checkpoint_is_due(before)) checkpoint();
      progress.update();
    }
    if (output.every && simulation_.is_finished()) recorder_.write_frame();
    checkpoint();
  }

  void begin() {
    const std::optional<RestartPoint> point = restart_point();
    return point ? resume(*point) : start();
  }

  std::optional<RestartPoint> restart_point() {
    if (options_.earlier != RunOptions::Earlier::restart) return std::nullopt;
    if (!options_.checkpoint.empty()) return restart_point_at(options_.checkpoint, ranks_);
    return newest_restart_point(recorder_.folder(), ranks_, console_);
  }

  /// The folder is opened after the model has started, which may yet refuse the case.
  void start() {
    protect_earlier_results();
    say_beginning(simulation_.setup().time.settle ? "settling first" : "from time 0");
    try {
      simulation_.start([&] {
        if (const std::optional<std::string> reason = reason_to_stop()) throw Interrupted(*reason);
      });
    } catch (const RunError&) {
      open_afresh();  // for a frame of what went wrong
      throw;
    }
    open_afresh();
    recorder_.write_rows();
    if (simulation_.setup().output.every) recorder_.write_frame();
  }

  void open_afresh() {
    recorder_.create_folder();
    protect_earlier_results();  // of a run that came and went while this one settled
    recorder_.open_afresh();
  }

  void protect_earlier_results() const {
    if (options_.earlier != RunOptions::Earlier::refuse || !recorder_.holds_results()) return;
    throw InputError(fmt::format(
        "{}: holds results; add --restart to continue them or --overwrite to replace them, or choose another --output",
        options_.output.string()));
  }

  void resume(const RestartPoint& point) {
    resume_from(point.checkpoint, ranks_, simulation_);
    if (!options_.checkpoint.empty() && recorder_.holds_results() && !recorder_.holds_the_present()) {
      throw InputError(fmt::format("{}: holds results that do not lead to {}; choose another --output",
                                   options_.output.string(), point.checkpoint.string()));
    }
    say_beginning("on from " + point.checkpoint.string());
    recorder_.create_folder();
    recorder_.open_at(point);
  }

  std::optional<std::string> reason_to_stop() const {
    std::optional<std::string> reason;
    if (budget_.is_spent(options_.job.seconds())) reason = "the wall time is nearly up";
    if (take_stop_signal()) reason = "a signal asked for it";
    return ranks_.first_finding(reason);
  }

  bool must_stop() {
    const std::optional<std::string> reason = reason_to_stop();
    if (reason) stop(*reason);
    return reason.has_value();
  }

  void stop(const std::string& reason) {
    summary_.status = RunStatus::stopped;
    summary_.reason = reason;
  }

  /// The last checkpoint waits for the last frame, so that a checkpoint's results are always whole.
  bool checkpoint_is_due(const Moment& before) const {
    if (simulation_.is_finished()) return false;
    const std::optional<double>& interval = simulation_.setup().output.checkpoint_every;
    if (interval) return passes_multiple(before, simulation_.moment(), *interval);
    return ranks_.any(since_checkpoint_.seconds() > seconds_between_checkpoints);
  }

  void checkpoint() {
    const Stopwatch writing;
    recorder_.write_checkpoint();
    budget_.note_checkpoint(writing.seconds());
    since_checkpoint_ = {};
  }

  void fail(const std::string& reason) {
    const bool failed_before = summary_.status == RunStatus::failed;
    if (failed_before && summary_.reason.ends_with(reason)) return;
    summary_.reason = failed_before ? summary_.reason + "; then " + reason : reason;
    summary_.status = RunStatus::failed;
  }

  template <class Action>
  void attempt(Action action) {
    try {
      action();
    } catch (const RunError& error) {
      fail(error.what());
    }
  }

  void fill_in_summary() {
    summary_.model = model_name(simulation_.setup().model);
    summary_.version = version();
    summary_.moment = simulation_.moment();
    summary_.wall_seconds = options_.job.seconds();
    summary_.peak_memory_bytes = ranks_.gather_all(std::vector{peak_memory_bytes()});
    summary_.timers = simulation_.timers().seconds();
  }

  void say_beginning(const std::string& how) {
    const Case& setup = simulation_.setup();
    const Index3& cells = setup.domain.cells;
    console_.say(fmt::format("Running {} x {} x {} cells on {} rank{} to {:g} s, {}", cells[0], cells[1], cells[2],
                             ranks_.size(), ranks_.size() == 1 ? "" : "s", setup.time.end, how));
  }

  void say_how_it_ended() {
    const std::string when = fmt::format("at time {:g} s, step {}", summary_.moment.time, summary_.moment.step);
    if (summary_.status == RunStatus::failed) {
      console_.complain(fmt::format("the run failed {}: {}", when, summary_.reason));
    } else if (stopped_before_time_0_) {
      console_.complain(fmt::format(
          "Stopped before time 0, because {}; there is no checkpoint, so the next run starts again", summary_.reason));
      return;
    } else if (summary_.status == RunStatus::stopped) {
      console_.say(fmt::format("Stopped {}, because {}; --restart continues", when, summary_.reason));
    } else {
      console_.say(fmt::format("Finished {}, in {}", when, duration_text(summary_.wall_seconds)));
    }
    if (recorder_.is_open()) say_results(console_, simulation_, recorder_.folder());
  }

  RunOptions options_;
  Communicator ranks_;
  Console console_;
  Simulation simulation_;
  Recorder recorder_;
  WallBudget budget_;
  Stopwatch since_checkpoint_;
  Summary summary_;
  bool stopped_before_time_0_ = false;
};

}  // namespace

Summary run_case(const CaseFile& file, const RunOptions& options, const Communicator& ranks, const ModelMaker& make) {
  return Run(file, options, ranks, make).carry_out();
}

}  // namespace meniscus
