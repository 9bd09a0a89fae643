#include "meniscus/app/run.hpp"

#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <string>
#include <system_error>

#include "meniscus/app/review.hpp"
#include "meniscus/app/schedule.hpp"
#include "meniscus/app/version.hpp"
#include "meniscus/parallel/runtime.hpp"
#include "progress.hpp"
#include "provenance.hpp"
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
      : file_(file),
        options_(options),
        ranks_(ranks),
        console_(ranks, options.quiet),
        simulation_(file.setup, ranks, make),
        recorder_(options.output, file.text, simulation_, ranks, console_),
        budget_(options.walltime) {}

  Summary carry_out() {
    try {
      begin();
      march();
    } catch (const Interrupted& reason) {
      stop(reason.what());
      was_interrupted_ = true;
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
  using Earlier = RunOptions::Earlier;

  /// The one time loop.
  void march() {
    const OutputSettings& output = simulation_.setup().output;
    Progress progress(console_, simulation_);
    while (!simulation_.is_finished() && !must_stop()) {
      const Stopwatch this_step;
      const Moment before = simulation_.moment();
      simulation_.step();
      const Moment& now = simulation_.moment();

      open();
      recorder_.write_rows();
      if (output.every && passes_multiple(before, now, *output.every)) recorder_.write_frame();
      budget_.note_step(this_step.seconds());
      if (checkpoint_is_due(before)) checkpoint();
      progress.update();
    }
    if (simulation_.is_finished() && !has_resumed_) open();  // time 0 is the whole run
    if (!recorder_.is_open()) return;
    if (output.every && simulation_.is_finished()) recorder_.write_frame();
    checkpoint();
  }

  void begin() {
    const std::optional<RestartPoint> point = restart_point();
    return point ? resume(*point) : start();
  }

  std::optional<RestartPoint> restart_point() {
    if (options_.earlier != Earlier::restart) return std::nullopt;
    if (!options_.checkpoint.empty()) return restart_point_at(options_.checkpoint, ranks_);
    return newest_restart_point(recorder_.folder(), ranks_, console_);
  }

  /// The folder is opened after the model has started, which may yet refuse the case. Results that are to be
  /// overwritten stay until the first step.
  void start() {
    require_suitable_model(file_);  // what is stored may go on all the same
    protect_earlier_results();
    say_beginning(simulation_.setup().time.settle ? "settling first" : "from time 0");
    const bool waits = options_.earlier == Earlier::overwrite && recorder_.held_results();
    try {
      simulation_.start([&] {
        if (const std::optional<std::string> reason = reason_to_stop()) throw Interrupted(*reason);
      });
    } catch (const Interrupted&) {
      if (!waits) open();
      throw;
    } catch (const RunError&) {
      if (!waits) open();  // for a frame of what went wrong
      throw;
    }
    recorder_.note_start();
    if (!waits) open();
  }

  void protect_earlier_results() const {
    if (!recorder_.held_results() || options_.earlier == Earlier::overwrite) return;
    if (options_.earlier == Earlier::restart) {
      return on_root<InputError>(ranks_, [&] { require_results_of(recorder_.case_text(), recorder_.folder()); });
    }
    throw InputError(fmt::format(
        "{}: holds results; add --restart to continue them or --overwrite to replace them, or choose another --output",
        options_.output.string()));
  }

  /// A changed case takes over a folder with its first step.
  void resume(const RestartPoint& point) {
    const std::string earlier = resume_from(point.checkpoint, ranks_, simulation_);
    has_resumed_ = true;
    if (recorder_.held_results()) {
      on_root<InputError>(
          ranks_, [&] { require_results_leading_to(point.checkpoint, earlier, simulation_, recorder_.folder()); });
    }
    say_beginning("on from " + point.checkpoint.string());
    const std::vector<CaseChange> changes = changes_between(earlier, recorder_.case_text());
    for (const CaseChange& change : changes) console_.warn(change_text(change, simulation_));
    const auto is_of_a_probe = [](const CaseChange& change) { return change.key.starts_with("probes"); };
    recorder_.note_resumption(point, earlier, std::ranges::any_of(changes, is_of_a_probe));
    if (changes.empty() || !recorder_.held_results()) open();
  }

  void open() {
    if (recorder_.is_open()) return;
    has_touched_folder_ = true;
    if (has_resumed_) return recorder_.open_at_resumption();
    return options_.earlier == Earlier::overwrite ? recorder_.open_empty() : recorder_.open_anew();
  }

  /// In the same reduction it notes whether the clock calls for a checkpoint.
  std::optional<std::string> reason_to_stop() {
    enum Alarm { signal, wall_time, checkpoint_time };
    std::array alarms = {take_stop_signal() ? 1.0 : 0.0, budget_.is_spent(options_.job.seconds()) ? 1.0 : 0.0,
                         since_checkpoint_.seconds() > seconds_between_checkpoints ? 1.0 : 0.0};
    ranks_.max_each(alarms);
    is_overdue_ = alarms[checkpoint_time] > 0.0;
    if (alarms[signal] > 0.0) return "a signal asked for it";
    if (alarms[wall_time] > 0.0) return "the wall time is nearly up";
    return std::nullopt;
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
    return is_overdue_;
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
    summary_.petsc_options = petsc_options_;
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
    const std::string untouched =
        fmt::format("; it took no step, so the earlier results in {} are as they were", options_.output.string());
    std::string ending = has_touched_folder_ ? "" : untouched;
    if (std::error_code unreadable;
        has_touched_folder_ && std::filesystem::exists(recorder_.folder().retired(), unreadable)) {
      ending = "; the earlier results are in " + recorder_.folder().retired().string();
    }
    if (summary_.status == RunStatus::failed) {
      console_.complain(fmt::format("the run failed {}: {}{}", when, summary_.reason, ending));
    } else if (summary_.status == RunStatus::finished) {
      console_.say(fmt::format("Finished {}, in {}{}", when, duration_text(summary_.wall_seconds), ending));
    } else if (!has_touched_folder_) {
      console_.complain(fmt::format("Stopped {}, because {}{}", when, summary_.reason, untouched));
    } else if (was_interrupted_) {
      return console_.complain(fmt::format(
          "Stopped before time 0, because {}; there is no checkpoint, so --restart begins again", summary_.reason));
    } else {
      console_.say(fmt::format("Stopped {}, because {}; --restart continues", when, summary_.reason));
    }
    if (recorder_.is_open()) say_results(console_, simulation_, recorder_.folder());
  }

  const CaseFile& file_;
  RunOptions options_;
  Communicator ranks_;
  Console console_;
  Simulation simulation_;
  Recorder recorder_;
  WallBudget budget_;
  Stopwatch since_checkpoint_;
  std::string petsc_options_ = petsc_options_in_force();
  Summary summary_;
  bool is_overdue_ = false;  ///< a checkpoint, when the last step began
  bool has_resumed_ = false;
  bool has_touched_folder_ = false;
  bool was_interrupted_ = false;
};

}  // namespace

Summary run_case(const CaseFile& file, const RunOptions& options, const Communicator& ranks, const ModelMaker& make) {
  return Run(file, options, ranks, make).carry_out();
}

}  // namespace meniscus
