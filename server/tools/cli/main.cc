#include <CLI/CLI.hpp>
#include <csignal>
#include <cstdio>
#include <exception>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"
#include "tools/cli/command.h"
#include "tools/cli/outputs.h"

namespace rodasolo::cli {
namespace {

constexpr int kFailed = 1;
constexpr int kUsageError = 2;

CLI::Option* Bind(CLI::App& app, const Option& option, bool* value) {
  return app.add_flag(option.name, *value, option.help);
}

CLI::Option* Bind(CLI::App& app, const Option& option, std::optional<double>* value) {
  return app.add_option_function<double>(
      option.name, [value](double given) { *value = given; }, option.help);
}

template <typename T>
CLI::Option* Bind(CLI::App& app, const Option& option, std::vector<T>* value) {
  CLI::Option* bound = app.add_option(option.name, *value, option.help);
  if (bound->get_positional()) return bound;
  return option.is_repeated ? bound->allow_extra_args(false) : bound->delimiter(',');
}

template <typename T>
CLI::Option* Bind(CLI::App& app, const Option& option, T* value) {
  CLI::Option* bound = app.add_option(option.name, *value, option.help);
  return option.required ? bound : bound->capture_default_str();
}

// Empty for a positional argument.
std::string VariableOf(const Option& option) {
  if (!option.name.starts_with("--")) return "";
  return "RODASOLO_" +
         absl::AsciiStrToUpper(absl::StrReplaceAll(option.name.substr(2), {{"-", "_"}}));
}

// CLI11 reads the variables of every subcommand, and those of the others would overwrite a flag
// that they share. So only the one that is `chosen` has any.
void AddCommand(CLI::App& app, const Command& command, bool chosen) {
  CLI::App& subcommand = *app.add_subcommand(command.name, command.summary);
  subcommand.footer(command.details);
  const auto add = [&](const std::vector<Option>& options, bool has_variables) {
    for (const Option& option : options) {
      std::visit([&](auto* value) { return Bind(subcommand, option, value); }, option.value)
          ->type_name(option.value_name)
          ->required(option.required)
          ->envname(has_variables ? VariableOf(option) : "");
    }
  };
  add(command.options, chosen && command.is_daemon);
  add(SharedOptions(command), chosen);
}

absl::StatusOr<int> Run(const Command& command) {
  std::vector<OutputFile> outputs;
  for (const Option& option : command.options) {
    if (option.is_output) outputs.push_back({option.name, *std::get<std::string*>(option.value)});
  }
  RODASOLO_RETURN_IF_ERROR(DeclareOutputs(std::move(outputs)));
  RODASOLO_RETURN_IF_ERROR(ApplySharedOptions());
  return command.run();
}

int Main(int argc, char** argv) {
  const auto [program, summary, commands] = ThisProgram();
  CLI::App app(summary, program);
  app.set_version_flag("--version", program + " " RODASOLO_VERSION);
  app.require_subcommand(0, 1);
  app.footer("`" + program + " SUBCOMMAND --help` has each one's options, and examples.");
  for (const Command& command : commands)
    AddCommand(app, command, argc > 1 && command.name == argv[1]);

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    const std::vector<CLI::App*> chosen = app.get_subcommands();
    const std::string name = chosen.empty() ? "" : chosen[0]->get_name() + " ";
    std::fprintf(stderr, "error: %s; see `%s %s--help`\n", error.what(), program.c_str(),
                 name.c_str());
    return kUsageError;
  }

  for (const Command& command : commands) {
    if (!app.got_subcommand(command.name)) continue;
    const absl::StatusOr<int> code = Run(command);
    const absl::Status status = code.ok() ? FlushStdout() : code.status();
    if (status.ok()) return *code;
    std::fprintf(stderr, "error: %s\n", std::string(status.message()).c_str());
    return kFailed;
  }
  std::fputs(app.help().c_str(), stderr);
  return kUsageError;
}

}  // namespace
}  // namespace rodasolo::cli

int main(int argc, char** argv) {
  std::signal(SIGPIPE, SIG_IGN);  // A closed pipe then becomes an ordinary write error.
  try {
    return rodasolo::cli::Main(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return rodasolo::cli::kFailed;
  }
}
