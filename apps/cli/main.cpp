#include <CLI/CLI.hpp>
#include <new>

#include "base/memory.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/interrupt.hpp"
#include "gpu/flocks.hpp"
#include "volery/world.hpp"

namespace volery::cli {
namespace {

constexpr int kFailure = 1;
constexpr int kBadInput = 2;

constexpr const char* kExamples = R"(Examples:
  volery view                                   Watch a murmuration, and tune it
  volery render school --out school.mp4         Film a built-in scene
  volery scenes classic > mine.toml             Copy it, to edit
  volery run mine.toml --every 10 --out f.csv   Record every tenth step
  volery run --help                             See a command's flags)";

std::string version_text() {
  std::string text =
      fmt::format("volery {}\nSIMD targets: {}", version(), fmt::join(simd_targets(), " "));
  const auto& [usable, problems] = gpu::list_devices();
  for (std::size_t i = 0; i < usable.size(); ++i)
    text += fmt::format("\nGPU: {}{}, as gpu:{}", usable[i].name,
                        usable[i].software ? " (software)" : "", i);
  if (usable.empty()) text += "\nGPU: none";
  for (const std::string& problem : problems) text += "\n  " + problem;
  return text;
}

/// The command that was named, or else the program itself.
const CLI::App& chosen(const CLI::App& app) {
  const std::vector<CLI::App*> commands = app.get_subcommands();
  return commands.empty() ? app : *commands.front();
}

std::string hint_for_flag(const CLI::App& command, const std::string& flag) {
  if (flag == "--seed" && command.get_option_no_throw("--set")) return " (use --set world.seed=N)";
  if (flag == "--out" && command.get_name() == "measure") return " (end the line with > FILE)";
  std::vector<std::string> known;
  for (const CLI::Option* option : command.get_options())
    for (const std::string& name : option->get_lnames()) known.push_back("--" + name);
  return suggest(flag, known);
}

std::string hint_for_command(const CLI::App& app, const std::string& word) {
  if (word == "help") return " (did you mean --help?)";
  if (word.ends_with(".toml")) return fmt::format(" (did you mean view {}?)", excerpt(word));
  std::vector<std::string> known;
  for (const CLI::App* command : app.get_subcommands({})) known.push_back(command->get_name());
  return suggest(word, known);
}

[[noreturn]] void reject_word(const CLI::App& command, const std::string& word) {
  if (word.starts_with('-')) {
    const std::string flag = word.substr(0, word.find('='));
    fail("unknown flag {}{}", excerpt(flag), hint_for_flag(command, flag));
  }
  if (!command.get_parent())
    fail("unknown command {}{}", excerpt(word), hint_for_command(command, word));
  if (const CLI::Option* set = command.get_option_no_throw("--set"); set && set->count() > 0)
    fail("unexpected argument {} (--set takes one word, as in --set 'world.size=[80, 60]')",
         excerpt(word));
  fail("unexpected argument {} (see volery {} --help)", excerpt(word), command.get_name());
}

void run_program(int argc, char** argv) {
  CLI::App app("Volery simulates flocks, schools and herds.", "volery");
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", version_text,
                       "Print the version, the SIMD targets and the GPUs");
  app.require_subcommand(0, 1);
  add_run(app);
  add_view(app, argv);
  add_render(app, argv);
  add_measure(app);
  add_scenes(app);
  add_keys(app);
  add_bench(app);
  app.footer(kExamples);
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForHelp&) {
    return print_data(app.help());
  } catch (const CLI::CallForVersion&) {
    return print_data(version_text() + '\n');
  } catch (const CLI::ParseError& error) {
    for (const CLI::App* command : {&std::as_const(app), &chosen(app)})
      for (const std::string& word : command->remaining())
        if (word != "--") reject_word(*command, word);
    fail("{} (see volery {}--help)", error.what(),
         &chosen(app) == &app ? "" : chosen(app).get_name() + " ");
  }
  if (&chosen(app) == &app) fail("a command is needed\n\n{}", app.help());
}

int report(std::string_view message, int status) {
  print_note(fmt::format("volery: {}", message));
  return status;
}

}  // namespace
}  // namespace volery::cli

int main(int argc, char** argv) {
  using namespace volery::cli;
  prepare_streams();
  try {
    run_program(argc, argv);
  } catch (const volery::Error& error) {
    return report(error.what(), kBadInput);
  } catch (const volery::OutOfMemory& lack) {
    return report(lack.what(), kFailure);
  } catch (const std::bad_alloc&) {
    return report("out of memory (try fewer boids)", kFailure);
  } catch (const std::exception& error) {
    return report(error.what(), kFailure);
  }
  pass_on_interrupt();
  return 0;
}
