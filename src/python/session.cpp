#include "session.hpp"

#include <fmt/format.h>

#include <utility>

#include "meniscus/app/memory_limit.hpp"
#include "meniscus/app/review.hpp"
#include "meniscus/app/saving.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/input/case_changes.hpp"
#include "meniscus/io/files.hpp"

namespace meniscus::python {

namespace fs = std::filesystem;

Session::Session(std::optional<MPI_Fint> communicator) {
  MPI_Comm given = communicator ? MPI_Comm_f2c(*communicator) : MPI_COMM_WORLD;
  if (given == MPI_COMM_NULL)
    throw InputError("comm: is the null communicator; this rank has no part in the simulation");
  MPI_Comm own = MPI_COMM_NULL;
  check(MPI_Comm_dup(given, &own));
  ranks_.emplace(own);
}

Texts Session::prepare(CaseFile file) {
  const Forecast expected = forecast(file.setup, ranks());
  if (const auto shortage = device_shortage(file, ranks())) throw InputError(*shortage);
  if (const auto shortage = memory_shortage(file, expected, usable_memory_bytes(ranks()))) throw InputError(*shortage);
  file.setup.output.every.reset();  // no frames are written, so none are warned of
  const Texts warnings = ranks().is_root() ? warnings_about(file.setup, expected) : Texts();
  case_text_ = std::move(file.text);
  simulation_ = std::make_unique<Simulation>(std::move(file.setup), ranks());
  return warnings;
}

Texts Session::start(CaseFile file, const StopCheck& stop_if_asked) {
  require_suitable_model(file);
  const Texts warnings = prepare(std::move(file));
  simulation_->start(stop_if_asked);
  return warnings;
}

Texts Session::resume(const fs::path& checkpoint, const Texts& overrides) {
  const std::string saved = case_in_checkpoint(checkpoint, ranks());
  Texts warnings = prepare(parse_case(saved, checkpoint, ranks(), overrides, "."));
  resume_from(checkpoint, ranks(), *simulation_);
  for (const CaseChange& change : changes_between(saved, case_text_)) {
    if (!ranks().is_root() || !change.key.ends_with(".contents")) continue;
    warnings.push_back(fmt::format("{}: was {}, and is {}", change.key, change.was, change.is));
  }
  return warnings;
}

void Session::step() {
  if (simulation().is_finished()) {
    throw RunError(fmt::format("the simulation has reached its time.end of {:g} s", simulation_->setup().time.end));
  }
  simulation_->step();
}

void Session::save(const fs::path& checkpoint, const Texts& overrides, bool overwrite) {
  on_root<InputError>(ranks(), [&] {
    if (overwrite || !fs::exists(checkpoint)) return;
    throw InputError(checkpoint.string() + ": exists already; name another file, or give overwrite=True");
  });
  const std::string text = overrides.empty() ? case_text_ : parse_case(case_text_, checkpoint, ranks(), overrides).text;
  save_simulation(checkpoint, simulation(), text, ranks());
}

void Session::close() {
  simulation_.reset();
  if (!ranks_) return;
  MPI_Comm own = std::exchange(ranks_, std::nullopt)->handle();
  check(MPI_Comm_free(&own));
}

const Communicator& Session::ranks() const {
  if (!ranks_) throw RunError("the simulation is closed");
  return *ranks_;
}

Simulation& Session::simulation() const {
  if (!simulation_) throw RunError("the simulation is closed");
  return *simulation_;
}

}  // namespace meniscus::python
