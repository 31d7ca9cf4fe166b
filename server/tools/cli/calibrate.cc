#include <cstdio>
#include <memory>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/scenario/text.h"
#include "io/scenario/yaml.h"
#include "net/grpc/signals.h"
#include "tools/cli/command.h"
#include "tools/cli/outputs.h"
#include "tools/cli/table.h"
#include "tools/rig/calibration.h"
#include "tools/rig/rover_calibration.h"
#include "tools/rig/slope.h"

namespace rodasolo::cli {
namespace {

struct CalibrateOptions {
  std::string rig;
  std::string measured;
  std::string out;
  std::string tidy;
  std::vector<std::string> fit;
  double speed = 0.1;
};

std::string ParameterTable(const FittedSoil& calibration) {
  std::string text = absl::StrFormat("%-20s %10s %10s   %s\n", "parameter", "given", "fitted",
                                     "one standard deviation");
  std::vector<std::string> loose;
  for (const FittedParameter& parameter : calibration.parameters) {
    absl::StrAppendFormat(&text, "%-20s %10.4g %10.4g   %.3g to %.3g\n", parameter.name,
                          parameter.given, parameter.value, parameter.low, parameter.high);
    if (!parameter.pinned) loose.push_back(parameter.name);
  }
  if (loose.empty()) return text + "\nThe data pin down every one of these.\n";
  return absl::StrCat(text, "\nThe data cannot pin down: ", absl::StrJoin(loose, ", "), ".\n");
}

std::string ErrorHeader() {
  return absl::StrFormat("%-20s %10s %10s %10s %6s\n", "RMS error", "before", "fitted", "held-out",
                         "rows");
}

std::string ErrorRow(const char* label, const FitError& error, bool is_length = false) {
  const auto shown = [is_length](double value) {
    return is_length ? absl::StrFormat("%.2f", 1000 * value) : absl::StrFormat("%.4f", value);
  };
  return absl::StrFormat("%-20s %10s %10s %10s %6d\n", label, shown(error.before),
                         shown(error.fitted), error.held_out ? shown(*error.held_out) : "-",
                         error.rows);
}

// Prints the fit. `errors` are the rows of its table, and `alternated` what the held-out fits skip.
void PrintFit(const FittedSoil& fit, const std::string& errors, const char* alternated) {
  PrintWarnings(fit.warnings);
  std::printf(
      "%s\n%s%s\nHeld-out: every other %s is fitted and the rest are scored, both ways "
      "round.\n%s\n",
      ParameterTable(fit).c_str(), ErrorHeader().c_str(), errors.c_str(), alternated,
      fit.transfer.c_str());
}

// `file` is a rig or a scenario, as the user wrote it.
template <typename File>
absl::Status WriteFitted(const std::string& path, File file, const FittedSoil& fit) {
  if (path.empty()) return absl::OkStatus();
  fit.WriteTo(*file.mutable_soil()->mutable_bekker());
  RODASOLO_RETURN_IF_ERROR(WriteOutput(path, ToYaml(file)));
  std::printf("Wrote %s.\n", path.c_str());
  return absl::OkStatus();
}

absl::Status WriteTidy(const std::string& path, const std::vector<Measurement>& rows) {
  RODASOLO_ASSIGN_OR_RETURN(CsvWriter file, CsvWriter::Create(path));
  for (const Measure measure :
       {Measure::kSlip, Measure::kSinkage, Measure::kDrawbar, Measure::kTorque, Measure::kSideForce,
        Measure::kSlipAngle, Measure::kLoad}) {
    file.Text(NameOf(measure));
  }
  RODASOLO_RETURN_IF_ERROR(file.EndRow());
  for (const Measurement& row : rows) {
    file.Number(row.point.slip);
    for (const std::optional<double>& reading : row.readings) {
      reading ? file.Number(*reading) : file.Text("");
    }
    file.Number(row.point.slip_angle_deg);
    file.Number(row.point.load);
    RODASOLO_RETURN_IF_ERROR(file.EndRow());
  }
  return file.Close();
}

absl::Status WriteTidy(const std::string& path, const std::vector<SlopeMeasurement>& rows) {
  RODASOLO_ASSIGN_OR_RETURN(CsvWriter file, CsvWriter::Create(path));
  file.Text(NameOf(Measure::kSlope));
  file.Text(NameOf(Measure::kSlip));
  RODASOLO_RETURN_IF_ERROR(file.EndRow());
  for (const SlopeMeasurement& row : rows) {
    file.Number(row.slope_deg);
    file.Number(row.slip);
    RODASOLO_RETURN_IF_ERROR(file.EndRow());
  }
  return file.Close();
}

absl::StatusOr<int> CalibrateToWheel(const LoadedRig& rig, const CalibrateOptions& options) {
  constexpr std::array<const char*, kReadings> kLabels = {"sinkage, mm", "drawbar / load",
                                                          "torque / (load r)", "side_force / load"};
  RODASOLO_ASSIGN_OR_RETURN(const Measurements measurements,
                            ReadMeasurementsFile(options.measured, rig.rig));
  PrintWarnings(measurements.warnings);
  RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
  if (!options.tidy.empty()) RODASOLO_RETURN_IF_ERROR(WriteTidy(options.tidy, measurements.rows));
  RODASOLO_ASSIGN_OR_RETURN(const Calibration calibration,
                            Calibrate(rig, measurements.rows, options.fit));
  std::string errors;
  for (int reading = 0; reading < kReadings; ++reading) {
    if (calibration.errors[reading].rows == 0) continue;
    errors += ErrorRow(kLabels[reading], calibration.errors[reading],
                       reading == static_cast<int>(Measure::kSinkage));
  }
  PrintFit(calibration, errors, "slip");
  RODASOLO_RETURN_IF_ERROR(WriteFitted(options.out, rig.written, calibration));
  return 0;
}

absl::StatusOr<int> CalibrateToRover(const v1::Scenario& written, const CalibrateOptions& options) {
  RODASOLO_RETURN_IF_ERROR(Prefixed(CheckSlopeSpeed(options.speed), "--speed "));
  RODASOLO_ASSIGN_OR_RETURN(const LoadedScenario scenario,
                            LoadScenarioFile(options.rig, ResourceLimits::Unlimited()));
  PrintWarnings(scenario.warnings);
  const absl::StatusOr<std::string> bytes =
      ReadFileBytes(options.measured, ResourceLimits::Unlimited());
  if (!bytes.ok()) return Prefixed(bytes.status(), options.measured, ": ");
  RODASOLO_ASSIGN_OR_RETURN(const SlopeMeasurements measurements,
                            ReadSlopeMeasurements(*bytes, options.measured));
  PrintWarnings(measurements.warnings);
  RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
  if (!options.tidy.empty()) RODASOLO_RETURN_IF_ERROR(WriteTidy(options.tidy, measurements.rows));
  const StopSignals signals;
  const absl::StatusOr<RoverCalibration> calibration =
      CalibrateRover(scenario, measurements.rows, options.fit, options.speed, signals.token());
  if (signals.signal() != 0) return 128 + signals.signal();
  RODASOLO_RETURN_IF_ERROR(calibration.status());
  PrintFit(*calibration, ErrorRow("slip", calibration->slip), "slope");
  RODASOLO_RETURN_IF_ERROR(WriteFitted(options.out, written, *calibration));
  return 0;
}

bool IsSlopeTable(const std::string& path) {
  const absl::StatusOr<std::string> bytes = ReadFileBytes(path, ResourceLimits::Unlimited());
  return bytes.ok() && ReadSlopeMeasurements(*bytes, path).ok();
}

absl::StatusOr<int> CalibrateFiles(const CalibrateOptions& options) {
  RODASOLO_RETURN_IF_ERROR(CheckOutput("--out", options.out));
  const absl::StatusOr<LoadedRig> rig = LoadRigFile(options.rig);
  v1::Scenario written;
  const absl::Status scenario =
      ReadYamlFile(options.rig, written, ResourceLimits::Unlimited()).status();
  // Where the file could be both or is neither, the table shows which it was meant to be.
  const bool of_rover = rig.ok() != scenario.ok() ? scenario.ok() : IsSlopeTable(options.measured);
  RODASOLO_RETURN_IF_ERROR(of_rover ? scenario : rig.status());
  return of_rover ? CalibrateToRover(written, options) : CalibrateToWheel(*rig, options);
}

}  // namespace

Command CalibrateCommand() {
  const auto options = std::make_shared<CalibrateOptions>();
  return {
      .name = "calibrate",
      .summary = "Fit a soil to a wheel's measurements, or to a rover's slip on slopes",
      .details =
          R"(With a rig file, the CSV needs a slip column, and one or more of sinkage, drawbar, torque and
side_force. It may have load and slip_angle_deg too. With a scenario, it needs slope_deg and slip,
for the first rover driving straight uphill. Units are SI unless a heading says otherwise:
`slip (%)`, `sinkage_mm`. Semicolons, decimal commas, titles, empty rows and other columns do no
harm.

Examples:
  rodasolo calibrate wheel.yaml measured.csv --out fitted.yaml
  rodasolo calibrate wheel.yaml measured.csv --out fitted.yaml --fit shear_modulus,cohesion
  rodasolo calibrate rover.yaml slopes.csv --out fitted.yaml)",
      .options =
          {{"RIG", "A rig file or a scenario, with the soil to start from", &options->rig, "",
            true},
           {"MEASURED", "A CSV file", &options->measured, "", true},
           OutputOption("--out", "Write that file with the fitted soil", &options->out, "FITTED"),
           OutputOption("--tidy", "Write the measurements as they were read, in the rig's columns",
                        &options->tidy, "OUT"),
           {"--fit", "The parameters to fit, in place of the usual ones", &options->fit, "A,B,..."},
           {"--speed", "m/s of a rover's rims, as for `rodasolo slope`", &options->speed, "SPEED"}},
      .run = [options] { return CalibrateFiles(*options); },
  };
}

}  // namespace rodasolo::cli
