#include "recorder.hpp"

#include <system_error>
#include <utility>

#include "meniscus/io/checkpoint.hpp"
#include "meniscus/io/frame_series.hpp"

namespace meniscus {

namespace fs = std::filesystem;

Recorder::Recorder(const fs::path& folder, std::string case_text, Simulation& simulation, const Communicator& ranks)
    : folder_(folder), case_text_(std::move(case_text)), simulation_(simulation), ranks_(ranks) {
  require_short_path(folder_.checkpoint(0), ranks_);
  on_root<InputError>(ranks_, [&] { folder_.claim(); });
}

template <class Question>
bool Recorder::ask_root(Question question) const {
  bool answer = false;
  on_root<InputError>(ranks_, [&] { answer = question(); });
  return ranks_.any(answer);
}

bool Recorder::holds_results() const {
  return ask_root([&] { return folder_.holds_results(); });
}

bool Recorder::holds_the_present() const {
  return ask_root([&] { return Tables(folder_, simulation_).hold_the_present(); });
}

void Recorder::create_folder() {
  on_root<InputError>(ranks_, [&] { folder_.create(); });
}

void Recorder::open_afresh() {
  on_root(ranks_, [&] {
    folder_.clear();
    folder_.save_case(case_text_);
  });
  is_open_ = true;
}

// Later checkpoints go before the rows that lead to them, so that a kill at any point leaves a folder that restarts.
void Recorder::open_at(const RestartPoint& point) {
  const Moment& now = simulation_.moment();
  bool is_own_checkpoint = false;
  on_root(ranks_, [&] {
    folder_.save_case(case_text_);
    for (const fs::path& damaged : point.damaged) ResultsFolder::set_aside(damaged);
    std::error_code absent;
    is_own_checkpoint = fs::equivalent(point.checkpoint, folder_.checkpoint(now.step), absent);
    folder_.drop_checkpoints_after(now.step);
    cut_back_frames(folder_, now);
    tables_.emplace(folder_, simulation_).rejoin();
  });
  is_open_ = true;
  if (ranks_.any(is_own_checkpoint)) checkpointed_step_ = now.step;
}

void Recorder::write_rows() {
  const auto timed = simulation_.timers().time("tables");
  on_root(ranks_, [&] {
    if (!tables_) tables_.emplace(folder_, simulation_);
    tables_->append();
  });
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
  meniscus::write_checkpoint(folder_.checkpoint(now.step), ranks_, {now, identity_of(simulation_.setup()), case_text_},
                             [&](StateWriter& state) { simulation_.save(state); });
  checkpointed_step_ = now.step;
  on_root(ranks_, [&] { folder_.keep_newest_checkpoints(simulation_.setup().output.keep_checkpoints); });
}

void Recorder::write_summary(const Summary& summary) {
  on_root(ranks_, [&] { replace_file(folder_.summary(), json_text(summary)); });
}

}  // namespace meniscus
