#include "recorder.hpp"

#include <system_error>
#include <utility>

#include "meniscus/io/frame_series.hpp"

namespace meniscus {

namespace fs = std::filesystem;

Recorder::Recorder(const fs::path& folder, std::string case_text, Simulation& simulation, const Communicator& ranks,
                   Console& console)
    : folder_(folder), case_text_(std::move(case_text)), simulation_(simulation), ranks_(ranks), console_(console) {
  require_parallel_path(folder_.checkpoint(0), ranks_);
  on_root<InputError>(ranks_, [&] {
    folder_.require_usable();
    if (!lock_.emplace(folder).holds()) {
      console_.warn(folder.string() + ": its file system has no locks, so take care that no other run uses it");
    }
    held_results_ = folder_.holds_results();
  });
  held_results_ = ranks_.any(held_results_);
}

void Recorder::note_start() {
  beginning_ = {simulation_.moment(), simulation_.report()};
  beginning_->case_text = case_text_;
  const auto timed = simulation_.timers().time("frames");
  if (simulation_.setup().output.every) beginning_->frames = simulation_.frames();
}

void Recorder::note_resumption(const RestartPoint& point, std::string earlier, bool probes_change) {
  beginning_ = {simulation_.moment(), simulation_.report(), {}, point, std::move(earlier)};
  if (held_results_) beginning_->past = probes_change ? Tables::Past::other_probes : Tables::Past::same_probes;
}

void Recorder::open_empty() {
  on_root(ranks_, [&] { folder_.retire(); });
  write_start();
}

void Recorder::open_anew() {
  on_root(ranks_, [&] {
    constexpr Moment before_time_0 = {-1, -1.0, 0.0};
    folder_.drop_checkpoints_after(before_time_0.step);
    cut_back_frames(folder_, before_time_0);
    Tables(folder_, simulation_.setup(), {}).discard();
  });
  write_start();
}

// A start that failed or was stopped has no rows.
void Recorder::write_start() {
  on_root(ranks_, [&] { folder_.save_case(case_text_); });
  is_open_ = true;
  if (!beginning_) return;
  on_root(ranks_, [&] {
    tables_.emplace(folder_, simulation_.setup(), beginning_->report).append(beginning_->moment, beginning_->report);
  });
  if (!simulation_.setup().output.every) return;
  const auto timed = simulation_.timers().time("frames");
  write_frames(folder_, ranks_, beginning_->moment, std::exchange(beginning_->frames, {}));
}

// Later checkpoints go before the rows that lead to them, and those before their case, so that a kill at any point
// leaves a folder that restarts.
void Recorder::open_at_resumption() {
  const Beginning& then = beginning_.value();
  bool is_own_checkpoint = false;
  on_root(ranks_, [&] {
    for (const fs::path& damaged : then.point.damaged) ResultsFolder::mark_damaged(damaged);
    std::error_code absent;
    is_own_checkpoint = fs::equivalent(then.point.checkpoint, folder_.checkpoint(then.moment.step), absent);
    folder_.drop_checkpoints_after(then.moment.step);
    cut_back_frames(folder_, then.moment);
    tables_.emplace(folder_, simulation_.setup(), then.report);
    for (const std::string& warning : tables_->rejoin(then.moment, then.report, then.past)) console_.warn(warning);
    folder_.change_case(then.moment.step, then.case_text, case_text_);
  });
  is_open_ = true;
  if (ranks_.any(is_own_checkpoint)) checkpointed_step_ = then.moment.step;
}

void Recorder::write_rows() {
  const auto timed = simulation_.timers().time("tables");
  on_root(ranks_, [&] { tables_->append(simulation_.moment(), simulation_.report()); });
}

void Recorder::write_frame() {
  const auto timed = simulation_.timers().time("frames");
  write_frames(folder_, ranks_, simulation_.moment(), simulation_.frames());
}

void Recorder::write_checkpoint() {
  const Moment& now = simulation_.moment();
  if (checkpointed_step_ == now.step) return;
  const auto timed = simulation_.timers().time("checkpoints");
  on_root(ranks_, [&] { tables_->sync(); });
  const std::string& its_case = now.step == beginning_->moment.step ? beginning_->case_text : case_text_;
  save_simulation(folder_.checkpoint(now.step), simulation_, its_case, ranks_);
  checkpointed_step_ = now.step;
  on_root(ranks_, [&] {
    folder_.keep_newest_checkpoints(simulation_.setup().output.keep_checkpoints);
    folder_.drop_retired();
  });
}

void Recorder::write_summary(const Summary& summary) {
  on_root(ranks_, [&] { replace_file(folder_.summary(), json_text(summary)); });
}

}  // namespace meniscus
