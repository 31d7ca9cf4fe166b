// A subcommand, as plain data. Only main.cc includes CLI11, which is slow to compile.
// To add one: write its file, declare it below, and list it in commands/program.cc.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "absl/status/statusor.h"
#include "net/grpc/security.h"

namespace rodasolo::cli {

inline constexpr const char* kDefaultServerAddress = "127.0.0.1:50051";

struct Option {
  std::string name;  // "--listen"; or "SCENARIO", for a positional argument.
  std::string help;
  // The destination. Its initial value is the default, and a bool makes a flag.
  std::variant<std::string*, bool*, double*, int*, uint64_t*, std::optional<double>*,
               std::vector<std::string>*, std::vector<double>*>
      value;
  std::string value_name;  // As the help shows it: "ADDR".
  bool required = false;
  bool is_output = false;  // It names a file to write, which must be none of the command's inputs.
  bool is_repeated = false;  // A list takes one item from each use of the flag, commas and all.
};

inline Option OutputOption(std::string name, std::string help, std::string* path,
                           std::string value_name) {
  return {std::move(name),       std::move(help),    path,
          std::move(value_name), /*required=*/false, /*is_output=*/true};
}

struct Command {
  std::string name;
  std::string summary;  // One line.
  std::string details;  // What follows the options in its help, examples included.
  std::vector<Option> options;
  // Returns the exit code. An error is printed as one line, and exits with 1. The function owns
  // what the options point to.
  std::function<absl::StatusOr<int>()> run;
  bool is_networked = false;  // It may listen or dial, so it takes the token and TLS flags.
  bool computes = true;       // If networked, it may run a soil, so it takes --threads and --simd.
  // Its own flags have environment variables, as the shared ones do: RODASOLO_STATE_DIR for
  // --state-dir. Other commands must not pick up a server's variables.
  bool is_daemon = false;
};

struct Program {
  std::string name;
  std::string summary;            // One line.
  std::vector<Command> commands;  // In the order that the help lists them.
};

// Each program that links main.cc defines it.
Program ThisProgram();

// The flags that commands share. Apply them once they have been parsed.
std::vector<Option> SharedOptions(const Command& command);
absl::Status ApplySharedOptions();

const Security& ProgramSecurity();

// Lets the token go to a solver whose "host:port" the user has given on the command line. Any other
// text, such as "host:*", names no solver. Call it before any other thread makes a soil.
void SendTokenTo(const std::string& solver);

void PrintWarnings(const std::vector<std::string>& warnings);

Command ServeCommand();
Command RunCommand();
Command ReplayCommand();
Command CheckSoilCommand();
Command RigCommand();
Command SlopeCommand();
Command CalibrateCommand();
Command RoverCommand();
Command TerrainCommand();
Command HealthCommand();
Command BenchmarkCommand();  // Of rodasolo-gpu.

}  // namespace rodasolo::cli
