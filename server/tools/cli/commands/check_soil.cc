#include <cstdio>
#include <filesystem>
#include <memory>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "net/grpc/signals.h"
#include "net/remote_soil/remote_soil.h"
#include "service/call/address.h"
#include "tools/check/check.h"
#include "tools/cli/command.h"
#include "tools/cli/console/progress.h"
#include "tools/cli/soils.h"

namespace rodasolo::cli {
namespace {

constexpr double kDialInWait = 60;  // s; time for someone to start the solver by hand.

struct CheckSoilOptions {
  std::string soil;
  std::string listen;
  std::string name;
  check::Options check;
  std::string place = "0,0,0";
  std::optional<double> timeout;
  std::optional<double> setup_timeout;
  std::optional<double> connect_timeout;
};

absl::Status CheckNumbers(const CheckSoilOptions& options) {
  struct Range {
    const char* flag;
    std::optional<double> value;
    double min;
    double max;
    const char* unit;
  };
  const check::Options& check = options.check;
  for (const auto& [flag, value, min, max, unit] :
       {Range{"--radius", check.radius, 1e-3, 100, "metres"},
        {"--width", check.width, 1e-3, 100, "metres"},
        {"--load", check.load, 1e-3, 1e9, "newtons"},
        {"--gravity", check.gravity, 1e-6, 1e3, "m/s²"},
        {"--tolerance", check.tolerance, 0, 0.5, "a share of the load"},
        {"--max-latency", check.max_latency, 1e-9, 1e6, "seconds"},
        {"--substeps", check.substeps, 1, 10000, "parts of a step"},
        {"--max-drive-time", check.max_drive_time, 0, 1e6, "seconds"},
        {"--timeout", options.timeout, 1e-3, 1e6, "seconds"},
        {"--setup-timeout", options.setup_timeout, 1e-3, 1e6, "seconds"},
        {"--connect-timeout", options.connect_timeout, 1e-3, 1e6, "seconds"}}) {
    if (!value || (*value >= min && *value <= max)) continue;
    return Invalid(flag, " is ", *value, "; it must be from ", min, " to ", max, " (", unit, ")");
  }
  return absl::OkStatus();
}

// --at is one string, because CLI11 would parse a following address as part of a list.
absl::StatusOr<Vec3> ParsePoint(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, ',');
  Vec3 place = Vec3::Zero();
  bool valid = parts.size() == 3;
  for (int i = 0; valid && i < 3; ++i) valid = absl::SimpleAtod(parts[i], &place[i]);
  if (valid && place.norm() < 1e7) return place;
  return Invalid("--at must be three numbers in metres, within 1e7 of the origin, such as 2,0,0.5");
}

absl::StatusOr<v1::Soil> SoilToCheck(const CheckSoilOptions& options, const SoilFactory& soils) {
  v1::Soil soil;
  std::error_code unreadable;
  if (!options.name.empty()) {
    soil.mutable_remote()->set_name(options.name);
    soil.mutable_remote()->set_connect_timeout(kDialInWait);
  } else if (std::filesystem::exists(options.soil, unreadable)) {
    RODASOLO_ASSIGN_OR_RETURN(soil, LoadSoilFile(options.soil, soils));
  } else if (ParseAddress(options.soil).ok()) {
    soil.mutable_remote()->set_address(options.soil);
    SendTokenTo(options.soil);
  } else {
    return Invalid("\"", options.soil,
                   "\" is neither a file nor an address such as 127.0.0.1:50061");
  }
  if (!soil.has_remote()) return soil;
  v1::RemoteSoil& remote = *soil.mutable_remote();
  remote.clear_fallback();  // It would hide the solver's faults.
  if (options.timeout) remote.set_timeout(*options.timeout);
  if (options.setup_timeout) remote.set_setup_timeout(*options.setup_timeout);
  if (options.connect_timeout) remote.set_connect_timeout(*options.connect_timeout);
  return soil;
}

// Rewrites an error about a field of the remote soil as one about the argument that set it.
absl::Status AsSolverFlagError(const absl::Status& status) {
  const FieldError error = FieldError::From(status);
  if (error.path == "soil.remote.address") return Invalid("the address", error.detail);
  return error.path == "soil.remote.name" ? Invalid("--name", error.detail) : status;
}

absl::StatusOr<check::Report> RunChecks(Soil& soil, const CheckSoilOptions& options,
                                        const std::stop_token& stop) {
  ProgressBar bar;
  check::Options check = options.check;
  check.simulation = RandomId("check-");
  check.offers_set_up = [&soil] { return CapabilitiesOf(soil).set_up.value_or(true); };
  check.progress = [&bar](double done) { bar.Show(done); };
  check.stop = stop;
  RODASOLO_ASSIGN_OR_RETURN(check::Report report, check::CheckSoil(soil, check));

  const SolverCapabilities offers = CapabilitiesOf(soil);
  if (offers.set_up) report.Offer("SetUp", *offers.set_up);
  if (offers.stream) report.Offer("StreamWheelContact", *offers.stream);
  if (const std::optional<bool> offered = TearDownSolver(soil)) report.Offer("TearDown", *offered);
  return report;
}

absl::StatusOr<int> CheckOneSoil(CheckSoilOptions options) {
  if (options.soil.empty() == options.name.empty()) {
    return Invalid(
        "give a solver's address or a soil file; or, for a solver that dials in, "
        "--listen HOST:PORT --name NAME");
  }
  if (!options.name.empty() && options.listen.empty()) {
    return Invalid("--name needs --listen HOST:PORT, for the solver to dial in to");
  }
  RODASOLO_RETURN_IF_ERROR(CheckNumbers(options));
  RODASOLO_ASSIGN_OR_RETURN(options.check.place, ParsePoint(options.place));
  const StopSignals signals;
  RODASOLO_ASSIGN_OR_RETURN(const SoilFactory soils,
                            SoilsListeningOn(options.listen, signals.token()));
  RODASOLO_ASSIGN_OR_RETURN(const v1::Soil described, SoilToCheck(options, soils));
  if (!options.listen.empty() && !described.remote().has_name()) {
    return Invalid("--listen is for a solver that dials in; give its --name in place of ",
                   options.soil);
  }
  const absl::StatusOr<std::unique_ptr<Soil>> soil = soils(described, ResourceLimits::Unlimited());
  if (!soil.ok()) return AsSolverFlagError(soil.status());

  const absl::StatusOr<check::Report> report = RunChecks(**soil, options, signals.token());
  if (signals.signal() != 0) return 128 + signals.signal();
  if (absl::IsUnavailable(report.status())) {
    return Invalid(report.status().message(), "; here, --connect-timeout sets how long to wait");
  }
  RODASOLO_RETURN_IF_ERROR(report.status());
  std::fputs(report->ToText().c_str(), stdout);
  return report->Count(check::Verdict::kFault) > 0 ? 1 : 0;
}

}  // namespace

Command CheckSoilCommand() {
  const auto options = std::make_shared<CheckSoilOptions>();
  check::Options& check = options->check;
  return {
      .name = "check-soil",
      .summary = "Find faults in a soil solver, and suggest fixes",
      .details =
          R"(It checks signs, frames, torque points, force in the air, energy, repeats, ripple, noise, partial
queries, declared slopes, saving and latency, in about 400 queries. Then it drives a rover on the
soil at 60 Hz, and compares that with explicit coupling at 1 kHz, in about 3,500 more. A soil that
takes bodies is also tried with a plate, a blade and a belt. It exits with 1 on a fault, and with 0
if there are only notes.

Examples:
  rodasolo check-soil 127.0.0.1:50061
  rodasolo check-soil sand.yaml --radius 0.25 --width 0.2 --load 180 --gravity 1.62
  rodasolo check-soil --listen 127.0.0.1:50051 --name mud --max-drive-time 3600)",
      .options = {{"SOIL", "A solver's HOST:PORT, or a YAML or JSON file with a `soil` key",
                   &options->soil},
                  {"--listen", "Wait here for a solver that dials in", &options->listen,
                   "HOST:PORT"},
                  {"--name", "The name under which it dials in", &options->name, "NAME"},
                  {"--radius", "Wheel radius", &check.radius, "M"},
                  {"--width", "Wheel width", &check.width, "M"},
                  {"--load", "Load on each wheel", &check.load, "N"},
                  {"--gravity", "Gravity, as sent in the set-up", &check.gravity, "M/S2"},
                  {"--at", "A point of the ground to probe around", &options->place, "X,Y,Z"},
                  {"--tolerance", "Answers within this fraction of the load are equal",
                   &check.tolerance, "SHARE"},
                  {"--max-latency", "A query's 99th percentile above this is a fault",
                   &check.max_latency, "S"},
                  {"--substeps", "The drive's solver.substeps", &check.substeps, "N"},
                  {"--max-drive-time", "Wall time for the drives; 0 skips them",
                   &check.max_drive_time, "S"},
                  {"--timeout", "Limit for each query (default: 10)", &options->timeout, "S"},
                  {"--setup-timeout", "Limit for each set-up (default: 120)",
                   &options->setup_timeout, "S"},
                  {"--connect-timeout", "Wait for the solver (default: 3, or 60 with --name)",
                   &options->connect_timeout, "S"}},
      .run = [options] { return CheckOneSoil(*options); },
      .is_networked = true,
  };
}

}  // namespace rodasolo::cli
