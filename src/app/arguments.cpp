#include "arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "meniscus/app/version.hpp"
#include "meniscus/core/error.hpp"
#include "meniscus/input/units.hpp"

namespace meniscus {
namespace {

constexpr const char* footer =
    "Words after -- go to PETSc, as in: meniscus run clip.yaml -- -ksp_monitor\n"
    "Exit codes: 0 finished, 1 the run failed, 2 bad input or usage, 75 stopped early with a checkpoint.";

CLI::App* add_verb(CLI::App& program, const std::string& name, const std::string& purpose, Arguments& arguments) {
  CLI::App* verb = program.add_subcommand(name, purpose);
  verb->add_option("case", arguments.case_path, "The case file")->required()->type_name("CASE.yaml");
  verb->add_option("--set", arguments.overrides, "Override one key with a YAML value, as in time.end=2s")
      ->type_name("KEY=VALUE")
      ->expected(1)
      ->allow_extra_args(false)
      ->take_all();
  verb->add_option("--files", arguments.files,
                   "The folder in which the case's meshes and maps are found; its own if left out")
      ->type_name("DIR");
  return verb;
}

double parse_walltime(const std::string& text) {
  try {
    return parse_duration(text);
  } catch (const InputError& error) {
    throw InputError(fmt::format("--walltime: {}", error.what()));
  }
}

void add_run_options(CLI::App& verb, RunOptions& run) {
  const auto restart = [&run](const std::string& file) {
    run.earlier = RunOptions::Earlier::restart;
    run.checkpoint = file;
  };
  verb.add_option("--output", run.output, "The folder for results; runs/<the case's name> if left out")
      ->type_name("DIR");
  CLI::Option* restart_option =
      verb.add_option_function<std::string>("--restart", restart,
                                            "Continue from FILE, or from the newest checkpoint if there is one")
          ->expected(0, 1)
          ->type_name("[FILE]");
  verb.add_flag_callback(
          "--overwrite", [&run] { run.earlier = RunOptions::Earlier::overwrite; }, "Replace earlier results")
      ->excludes(restart_option);
  verb.add_option_function<std::string>(
          "--walltime", [&run](const std::string& text) { run.walltime = parse_walltime(text); },
          "Checkpoint and stop before this is up: 90s, 3:50:00, 1-12:00:00")
      ->type_name("DURATION");
  verb.add_flag("--quiet", run.quiet, "Print only warnings and errors");
}

std::string without_last_newlines(const std::string& text) { return text.substr(0, text.find_last_not_of('\n') + 1); }

}  // namespace

Arguments parse_arguments(const std::vector<std::string>& words) {
  Arguments arguments;
  CLI::App program("Meniscus simulates liquids with surface tension, and the bodies that float on them.", "meniscus");
  program.footer(footer);
  program.set_version_flag("--version", "meniscus " + version());
  CLI::App* run = add_verb(program, "run", "Run a case, on as many ranks as mpirun or srun gives it", arguments);
  add_run_options(*run, arguments.run);
  CLI::App* check =
      add_verb(program, "check", "Print a case in SI with its cost and warnings; write nothing", arguments);
  program.require_subcommand(0, 1);
  try {
    program.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::CallForVersion& request) {
    arguments.reply = request.what();
    return arguments;
  } catch (const CLI::CallForHelp&) {
    arguments.reply = without_last_newlines(program.help("", CLI::AppFormatMode::All));
    return arguments;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("meniscus: {}; see meniscus --help", error.what()));
  }
  if (!*run && !*check) throw InputError("meniscus: expected run CASE.yaml or check CASE.yaml; see meniscus --help");
  arguments.verb = *run ? Arguments::Verb::run : Arguments::Verb::check;
  if (run->count("--output") == 0) arguments.run.output = "runs" / arguments.case_path.stem();
  if (arguments.run.output.empty()) throw InputError("--output: expected the name of a folder");
  return arguments;
}

}  // namespace meniscus
