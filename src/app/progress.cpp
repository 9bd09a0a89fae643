#include "progress.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <string>
#include <system_error>

namespace meniscus {

void Progress::update() {
  const double elapsed = stopwatch_.seconds();
  if (elapsed < next_update_) return;
  next_update_ = elapsed + (console_.is_terminal() ? 0.2 : std::clamp(0.2 * elapsed, 2.0, 60.0));

  const Moment& now = simulation_.moment();
  const double end = simulation_.setup().time.end;
  std::string line =
      fmt::format("time {:.4g} s ({:.0f}%)  step {}  dt {:.3g} s", now.time, 100.0 * now.time / end, now.step, now.dt);
  for (const Diagnostic& diagnostic : simulation_.report().diagnostics) {
    if (diagnostic.name == "iterations") line += fmt::format("  {:.0f} iterations", diagnostic.value);
  }
  const double seconds_left = elapsed * (end - now.time) / (now.time - first_time_);
  console_.show_status(fmt::format("{}  {} left", line, duration_text(seconds_left)));
}

void say_results(Console& console, const Simulation& simulation, const ResultsFolder& folder) {
  constexpr std::size_t most_bodies = 8;
  const std::vector<BodyReport>& bodies = simulation.report().bodies;
  for (std::size_t i = 0; i < std::min(bodies.size(), most_bodies); ++i) {
    const Vec3 millimetres = 1e3 * bodies[i].position;
    console.say(fmt::format("  {} is at [{:.5g}] mm, moving at {:.2g} m/s", simulation.setup().bodies[i].name,
                            fmt::join(millimetres, ", "), bodies[i].velocity.norm()));
  }
  if (bodies.size() > most_bodies) console.say(fmt::format("  and {} more in bodies.csv", bodies.size() - most_bodies));

  std::vector<std::string> pictures;
  for (const std::string_view name : ResultsFolder::series_names) {
    std::error_code unreadable;
    if (std::filesystem::exists(folder.series(name), unreadable)) pictures.push_back(folder.series(name).string());
  }
  console.say(pictures.empty() ? "The tables are in " + folder.path().string()
                               : fmt::format("Open in ParaView: {}", fmt::join(pictures, " ")));
}

}  // namespace meniscus
