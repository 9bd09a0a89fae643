#include "meniscus/app/command.hpp"

#include "arguments.hpp"
#include "console.hpp"
#include "meniscus/app/memory_limit.hpp"
#include "meniscus/app/review.hpp"
#include "meniscus/core/error.hpp"

namespace meniscus {
namespace {

ExitCode exit_code(RunStatus status) {
  if (status == RunStatus::finished) return ExitCode::finished;
  return status == RunStatus::stopped ? ExitCode::stopped : ExitCode::failed;
}

ExitCode carry_out(const Arguments& arguments, const Communicator& ranks, Console& console) {
  if (arguments.verb == Arguments::Verb::reply) {
    console.say(arguments.reply);
    return ExitCode::finished;
  }
  const bool runs = arguments.verb == Arguments::Verb::run;
  const CaseFile file = load_case(arguments.case_path, ranks, arguments.overrides, arguments.files);
  if (!runs || arguments.run.earlier != RunOptions::Earlier::restart) require_suitable_model(file);
  const Forecast expected = forecast(file.setup, ranks);
  std::optional<std::string> shortage = device_shortage(file, ranks);
  if (!shortage) shortage = memory_shortage(file, expected, usable_memory_bytes(ranks));
  if (shortage && runs) throw InputError(*shortage);
  if (!runs) console.say(review_text(file, expected));
  if (shortage) console.warn(*shortage);  // a check is often made on a smaller machine than the job's
  for (const std::string& warning : warnings_about(file.setup, expected)) console.warn(warning);
  return runs ? exit_code(run_case(file, arguments.run, ranks).status) : ExitCode::finished;
}

}  // namespace

ExitCode run_command(const std::vector<std::string>& words, const Communicator& ranks, const Stopwatch& job) {
  Console console(ranks);
  try {
    Arguments arguments = parse_arguments(words);
    arguments.run.job = job;
    return carry_out(arguments, ranks, console);
  } catch (const InputError& error) {
    console.complain(error.what());
    return ExitCode::bad_input;
  }
}

}  // namespace meniscus
