#include <sys/resource.h>

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "base/error.h"
#include "net/grpc/signals.h"
#include "net/server.h"
#include "tools/cli/command.h"
#include "tools/cli/console/log.h"
#include "tools/cli/soils.h"

namespace rodasolo::cli {
namespace {

struct ServeOptions {
  ServerSettings server{.address = kDefaultServerAddress};
  std::string soil_file;
  std::string data_folder;
  std::vector<std::string> solvers;
  std::string log_format = "text";
  std::optional<double> stop_timeout;
};

std::vector<Option> LimitOptions(LimitSettings& limits) {
  return {
      {"--max-message-mb", "The largest message", &limits.message_mb, "MIB"},
      {"--max-connections", "Authenticated connections, on each port", &limits.connections, "N"},
      {"--max-calls", "Calls that are open at once", &limits.calls, "N"},
      {"--max-simulations", "Simulations, those of clients' bodies too", &limits.simulations, "N"},
      {"--max-snapshots", "Snapshots in memory", &limits.snapshots, "N"},
      {"--max-watchers", "Watch and Record calls", &limits.watchers, "N"},
      {"--max-wheels", "Wheels, colliders and loose bodies in a simulation; wheels in a query",
       &limits.wheels, "N"},
      {"--max-terrain-nodes", "Nodes of a grid, or triangles of a mesh", &limits.terrain_nodes,
       "N"},
      {"--max-steps", "Steps in one call", &limits.steps, "N"},
      {"--max-upload-mb", "Uploaded files, in all", &limits.upload_mb, "MIB"},
      {"--max-memory-mb", "Memory; 0 is 80% of the cgroup's or the machine's", &limits.memory_mb,
       "MIB"}};
}

absl::Status CheckLimits(LimitSettings limits) {
  for (const Option& option : LimitOptions(limits)) {
    const uint64_t* value = std::get<uint64_t*>(option.value);
    // gRPC counts a message's bytes in an int, and data travels in parts of 1 MiB.
    const uint64_t highest = value == &limits.message_mb ? 2047 : uint64_t{1} << 40;
    const bool may_be_zero =
        value != &limits.message_mb && value != &limits.connections && value != &limits.calls;
    const uint64_t lowest = may_be_zero ? 0 : 1;
    if (*value < lowest || *value > highest) {
      return Invalid(option.name, " must be from ", lowest, " to ", highest);
    }
  }
  return absl::OkStatus();
}

absl::Status CheckTimes(const ServeOptions& options) {
  const ServerSettings& server = options.server;
  for (const auto& [flag, seconds] :
       {std::pair("--idle-timeout", server.expiry.idle_timeout),
        std::pair("--disconnect-timeout", server.expiry.disconnect_timeout),
        std::pair("--save-interval", server.saving.interval)}) {
    if (!(seconds >= 0)) return Invalid(flag, " must be at least 0 (seconds)");
  }
  for (const auto& [flag, seconds] :
       {std::pair("--record-timeout", server.record_timeout),
        std::pair("--stop-timeout", options.stop_timeout.value_or(1))}) {
    if (!(seconds > 0)) return Invalid(flag, " must be above 0 (seconds)");
  }
  if (server.state_folder.empty() &&
      (options.stop_timeout || server.saving.interval != SaveSettings().interval)) {
    return Invalid("--save-interval and --stop-timeout are for saving; add --state-dir FOLDER");
  }
  return absl::OkStatus();
}

// An absent or malformed address is not public.
bool IsPublic(const std::string& address) {
  const absl::StatusOr<Address> parsed = ParseAddress(address);
  return parsed.ok() && !parsed->IsLoopback();
}

absl::StatusOr<ServerSettings> SettingsOf(const ServeOptions& options) {
  ServerSettings settings = options.server;
  if (settings.http_address.empty() && !settings.origins.empty()) {
    return Invalid("--allow-origin is for the WebSocket; add --http HOST:PORT");
  }
  if (settings.startup.speed && settings.startup.scenarios.empty()) {
    return Invalid("--speed is for the simulations of --scenario; add one");
  }
  RODASOLO_RETURN_IF_ERROR(CheckLimits(settings.limits));
  RODASOLO_RETURN_IF_ERROR(CheckTimes(options));
  const bool local = !IsPublic(settings.address) && !IsPublic(settings.http_address);
  RODASOLO_ASSIGN_OR_RETURN(settings.access,
                            AccessRules::Make(options.data_folder, options.solvers, local));
  for (const std::string& solver : options.solvers) SendTokenTo(solver);
  settings.security = ProgramSecurity();

  RODASOLO_ASSIGN_OR_RETURN(settings.log, LogToStderr(options.log_format));
  const auto lines = [log = settings.log](LogLevel level, const char* event) {
    return [log, level, event](const std::string& line) { log({level, event, "", line}); };
  };
  SendGrpcLogTo(lines(LogLevel::kWarning, "grpc"));
  settings.solvers = std::make_shared<AttachedSolvers>(lines(LogLevel::kInfo, "solver"));
  // A signal must not cancel the soils, since their state may be about to be saved.
  settings.soils = AllSoils({}, settings.solvers, lines(LogLevel::kWarning, "fallback"),
                            settings.limits.message_bytes());
  settings.soil.mutable_bekker()->set_preset("dry_sand");
  if (!options.soil_file.empty()) {
    RODASOLO_ASSIGN_OR_RETURN(settings.soil, LoadSoilFile(options.soil_file, settings.soils));
  }
  return settings;
}

void WarnOfExposure(const ServerSettings& settings, const std::string& address) {
  const Security& security = settings.security;
  if (!IsPublic(address) || (!security.token.empty() && security.ListensWithTls())) return;
  settings.log({LogLevel::kWarning, "exposed", "",
                security.token.empty()
                    ? "anyone who can reach " + address + " can use this server"
                    : "the token reaches " + address + " unencrypted; see --tls-cert"});
}

// Each connection needs a file descriptor, and the usual soft limit is 1024.
void AllowAllDescriptors() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Returns whether everything was saved. At the deadline, it ends the process.
bool StopAndSave(Server& server, const StopSignals& signals, std::optional<double> timeout,
                 const Log& log) {
  const StateSaver* saver = server.saver();
  if (saver == nullptr) return true;
  const double deadline = timeout.value_or(saver->TimeToStop());
  log({LogLevel::kInfo, "stopping", "",
       absl::StrCat("saving before the stop, with a deadline of ", deadline, " s")});
  absl::Status saved;
  signals.Run(
      [&] { saved = server.Stop(); },
      {.seconds = deadline,
       .exit_code = 1,
       .log = [&](const std::string& line) { log({LogLevel::kError, "stopped", "", line}); },
       .before_exit = [saver](const std::string& why) { saver->ReportUnfinished(why); }});
  if (!saved.ok()) log({LogLevel::kError, "stopped", "", std::string(saved.message())});
  return saved.ok();
}

absl::StatusOr<int> Serve(const ServeOptions& options) {
  AllowAllDescriptors();
  const StopSignals signals;
  // With nowhere to save, SIGHUP keeps its usual effect, which is none under nohup.
  std::optional<HangUpSignal> hang_up;
  if (!options.server.state_folder.empty()) hang_up.emplace();
  RODASOLO_ASSIGN_OR_RETURN(ServerSettings settings, SettingsOf(options));
  settings.startup.stop = signals.token();
  settings.saving.requested = HangUpSignal::Take;
  RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Server> server, Server::Start(settings));
  const std::string http = server->http_address();
  for (const std::string& address : {server->address(), http}) WarnOfExposure(settings, address);

  const char* scheme = settings.security.ListensWithTls() ? "https://" : "http://";
  signals.AnnounceAndWait(server->address(),
                          http.empty() ? "" : absl::StrCat("viewer at ", scheme, http, "/\n"));
  const int exit_code = StopAndSave(*server, signals, options.stop_timeout, settings.log) ? 0 : 1;
  const auto warn = [&](const std::string& line) {
    settings.log({LogLevel::kWarning, "stopped", "", line});
  };
  signals.Run([&] { server.reset(); }, {.exit_code = exit_code, .log = warn});
  return exit_code;
}

}  // namespace

Command ServeCommand() {
  const auto options = std::make_shared<ServeOptions>();
  ServerSettings& server = options->server;
  Command command{
      .name = "serve",
      .summary = "Serve simulations and wheel contact over gRPC, and a viewer over HTTP",
      .details =
          R"(It prints "listening on HOST:PORT" when ready, and serves until SIGINT or SIGTERM.
With --http it then prints "viewer at http://HOST:PORT/". Its log goes to stderr.

Examples:
  rodasolo serve
  rodasolo serve --http 127.0.0.1:8080 --scenario yard.yaml --speed 1
  rodasolo serve --listen 0.0.0.0:50051 --token-file token --tls-cert cert.pem --tls-key key.pem
  grpcurl -plaintext 127.0.0.1:50051 rodasolo.v1.SimulationService/CreateSimulation)",
      .options =
          {{"--listen", "Where to listen; port 0 takes a free one", &server.address, "HOST:PORT"},
           {"--http", "Also serve the viewer, Godot's WebSocket, health and metrics",
            &server.http_address, "HOST:PORT"},
           {"--allow-origin", "Let pages from there use the WebSocket too; repeatable",
            &server.origins, "ORIGIN"},
           {"--data-dir",
            "The folder whose files clients may name (default: on loopback, the working folder)",
            &options->data_folder, "FOLDER"},
           {"--allow-solver",
            "A solver that clients may name, HOST:* or none; repeatable (default: on loopback, "
            "loopback's ports)",
            &options->solvers, "HOST:PORT"},
           {"--soil", "The soil for queries that name no simulation (default: dry_sand)",
            &options->soil_file, "FILE"},
           {"--scenario", "Start a simulation of it, which never expires; repeatable",
            &server.startup.scenarios, "FILE"},
           {"--speed", "Run those by the wall clock, at this many times real time",
            &server.startup.speed, "X"},
           {"--state-dir", "Save simulations and snapshots there, and restore them at the start",
            &server.state_folder, "FOLDER"},
           {"--save-interval", "Save this often, as well as at SIGHUP and at the stop; 0 is never",
            &server.saving.interval, "S"},
           {"--stop-timeout",
            "The deadline for saving at the stop (default: from the solvers' timeouts)",
            &options->stop_timeout, "S"},
           {"--idle-timeout", "Delete what has been idle for this long; 0 is never",
            &server.expiry.idle_timeout, "S"},
           {"--disconnect-timeout",
            "Delete a client's bodies this long after it has disconnected; 0 is never",
            &server.expiry.disconnect_timeout, "S"},
           {"--record-timeout", "End a recording whose reader has stalled for this long",
            &server.record_timeout, "S"},
           {"--log-format", "text or json", &options->log_format, "FORMAT"}},
      .run = [options] { return Serve(*options); },
      .is_networked = true,
      .is_daemon = true,
  };
  std::ranges::move(LimitOptions(server.limits), std::back_inserter(command.options));
  return command;
}

}  // namespace rodasolo::cli
