#include <cstdio>
#include <memory>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/table/csv_writer.h"
#include "io/yaml/yaml.h"
#include "net/grpc/signals.h"
#include "tools/cli/command.h"
#include "tools/cli/outputs.h"
#include "tools/cli/user_limits.h"
#include "tools/rig/calibration/calibration.h"
#include "tools/rig/slope.h"

namespace rodasolo::cli {
namespace {

struct CalibrateOptions {
  std::string rig;
  std::string measured;
  std::string out;
  std::string tidy;
  std::string sheet;
  std::vector<std::string> columns;
  std::vector<std::string> fit;
  double speed = 0.1;
};

std::string ParameterTable(const FittedSoil& calibration) {
  std::string text = absl::StrFormat("%-20s %10s %10s   %s\n", "parameter", "given", "fitted",
                                     "one standard deviation");
  std::vector<std::string> unconstrained;
  for (const FittedParameter& parameter : calibration.parameters) {
    absl::StrAppendFormat(&text, "%-20s %10.4g %10.4g   %.3g to %.3g\n", parameter.name,
                          parameter.given, parameter.value, parameter.low, parameter.high);
    if (!parameter.constrained) unconstrained.push_back(parameter.name);
  }
  if (unconstrained.empty()) return text + "\nThe data pin down every one of these.\n";
  return absl::StrCat(text, "\nThe data cannot pin down: ", absl::StrJoin(unconstrained, ", "),
                      ".\n");
}

std::string ErrorRow(const char* label, const FitError& error, bool is_length = false) {
  const auto shown = [is_length](double value) {
    return is_length ? absl::StrFormat("%.2f", 1000 * value) : absl::StrFormat("%.4f", value);
  };
  return absl::StrFormat("%-20s %10s %10s %10s %6d\n", label, shown(error.before),
                         shown(error.fitted), error.held_out ? shown(*error.held_out) : "-",
                         error.rows);
}

// `errors` holds the rows of the error table. `alternated` names what the held-out fits skip.
void PrintFit(const FittedSoil& fit, const std::string& errors, const char* alternated) {
  PrintWarnings(fit.warnings);
  absl::PrintF("%s\n%-20s %10s %10s %10s %6s\n%s\n", ParameterTable(fit), "RMS error", "before",
               "fitted", "held-out", "rows", errors);
  absl::PrintF("Held-out: every other %s is fitted and the rest are scored, both ways round.\n%s\n",
               alternated, fit.transfer);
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

std::array<std::optional<double>, 7> TidyCells(const Measurement& row) {
  const auto& [sinkage, drawbar, torque, side_force] = row.readings;
  return {row.point.slip,           sinkage,       drawbar, torque, side_force,
          row.point.slip_angle_deg, row.point.load};
}

std::array<std::optional<double>, 2> TidyCells(const SlopeMeasurement& row) {
  return {row.slope_deg, row.slip};
}

template <typename Row>
absl::Status WriteTidy(const std::string& path, const std::vector<Measure>& columns,
                       const std::vector<Row>& rows) {
  RODASOLO_RETURN_IF_ERROR(CheckNoOutputIsAnInput());
  if (path.empty()) return absl::OkStatus();
  RODASOLO_ASSIGN_OR_RETURN(CsvWriter file, CsvWriter::Create(path));
  for (const Measure column : columns) file.Text(NameOf(column));
  RODASOLO_RETURN_IF_ERROR(file.EndRow());
  for (const Row& row : rows) {
    for (const auto& cell : TidyCells(row)) cell ? file.Number(*cell) : file.Text("");
    RODASOLO_RETURN_IF_ERROR(file.EndRow());
  }
  return file.Close();
}

absl::StatusOr<int> CalibrateToWheel(const LoadedRig& rig, const TableSource& table,
                                     const CalibrateOptions& options) {
  using enum Measure;
  constexpr std::array<const char*, kReadings> kLabels = {"sinkage, mm", "drawbar / load",
                                                          "torque / (load r)", "side_force / load"};
  RODASOLO_ASSIGN_OR_RETURN(const Measurements measurements, ReadMeasurements(table, rig.rig));
  PrintWarnings(measurements.warnings);
  RODASOLO_RETURN_IF_ERROR(
      WriteTidy(options.tidy, {kSlip, kSinkage, kDrawbar, kTorque, kSideForce, kSlipAngle, kLoad},
                measurements.rows));
  RODASOLO_ASSIGN_OR_RETURN(const WheelCalibration calibration,
                            CalibrateWheel(rig, measurements.rows, options.fit));
  std::string errors;
  for (int reading = 0; reading < kReadings; ++reading) {
    if (calibration.errors[reading].rows == 0) continue;
    errors += ErrorRow(kLabels[reading], calibration.errors[reading],
                       reading == static_cast<int>(kSinkage));
  }
  std::puts(measurements.summary.c_str());
  PrintFit(calibration, errors, "slip");
  RODASOLO_RETURN_IF_ERROR(WriteFitted(options.out, rig.written, calibration));
  return 0;
}

absl::StatusOr<int> CalibrateToRover(const v1::Scenario& written, const TableSource& table,
                                     const CalibrateOptions& options) {
  RODASOLO_RETURN_IF_ERROR(Prefixed(CheckSlopeSpeed(options.speed), "--speed "));
  RODASOLO_ASSIGN_OR_RETURN(const LoadedScenario scenario,
                            LoadScenarioFile(options.rig, UserLimits()));
  PrintWarnings(scenario.warnings);
  RODASOLO_ASSIGN_OR_RETURN(const SlopeMeasurements measurements, ReadSlopeMeasurements(table));
  PrintWarnings(measurements.warnings);
  RODASOLO_RETURN_IF_ERROR(
      WriteTidy(options.tidy, {Measure::kSlope, Measure::kSlip}, measurements.rows));
  const StopSignals signals;
  const absl::StatusOr<RoverCalibration> calibration =
      CalibrateRover(scenario, measurements.rows, options.fit, options.speed, signals.token());
  if (signals.signal() != 0) return 128 + signals.signal();
  RODASOLO_RETURN_IF_ERROR(calibration.status());
  std::puts(measurements.summary.c_str());
  PrintFit(*calibration, ErrorRow("slip", calibration->slip), "slope");
  RODASOLO_RETURN_IF_ERROR(WriteFitted(options.out, written, *calibration));
  return 0;
}

absl::StatusOr<int> CalibrateFiles(const CalibrateOptions& options) {
  RODASOLO_RETURN_IF_ERROR(CheckOutput("--out", options.out));
  const absl::StatusOr<TableSource> table = LoadTableSource(
      options.measured, options.sheet, options.columns, ResourceLimits::Unlimited());
  const absl::StatusOr<LoadedRig> rig = LoadRigFile(options.rig);
  v1::Scenario written;
  const absl::Status scenario =
      ReadYamlFile(options.rig, written, ResourceLimits::Unlimited()).status();
  // If the file parses as both a rig and a scenario, or as neither, the table's columns decide.
  const bool of_rover =
      rig.ok() != scenario.ok() ? scenario.ok() : table.ok() && ReadSlopeMeasurements(*table).ok();
  RODASOLO_RETURN_IF_ERROR(of_rover ? scenario : rig.status());
  RODASOLO_RETURN_IF_ERROR(table.status());
  return of_rover ? CalibrateToRover(written, *table, options)
                  : CalibrateToWheel(*rig, *table, options);
}

}  // namespace

Command CalibrateCommand() {
  const auto options = std::make_shared<CalibrateOptions>();
  return {
      .name = "calibrate",
      .summary = "Fit a soil to a wheel's measurements, or to a rover's slip on slopes",
      .details =
          R"(With a rig file, the table needs a slip column, and one or more of sinkage, drawbar, torque and
side_force. It may have load and slip_angle_deg too. With a scenario, it needs slope_deg and slip,
for the first rover driving straight uphill. Units are SI unless a heading says otherwise:
`slip (%)`, `sinkage_mm`. Semicolons, decimal commas, titles, empty rows and extra columns are
accepted. The report names the columns that were used, and those that were not.

--column takes a column's header, letter or number:
  --column drawbar="Pull, left [N]"   this column is the drawbar pull
  --column sinkage_mm=C               the third column is the sinkage, in millimetres
  --column load=-Fz                   this one is the load, with its sign flipped
  --column ignore=Fy                  this one is left out

Examples:
  rodasolo calibrate wheel.yaml measured.csv --out fitted.yaml
  rodasolo calibrate wheel.yaml measured.csv --out fitted.yaml --fit shear_modulus,cohesion
  rodasolo calibrate wheel.yaml lab.xlsx --sheet "Run 2" --column drawbar=D
  rodasolo calibrate rover.yaml slopes.csv --out fitted.yaml)",
      .options =
          {{"RIG", "A rig file or a scenario, with the soil to start from", &options->rig, "",
            true},
           {"MEASURED", "A CSV, .xlsx or .ods file", &options->measured, "", true},
           OutputOption("--out", "Write that file with the fitted soil", &options->out, "FITTED"),
           OutputOption("--tidy", "Write the measurements as they were read, in the rig's columns",
                        &options->tidy, "OUT"),
           {"--sheet", "The workbook's sheet, if several hold measurements", &options->sheet,
            "NAME"},
           {.name = "--column",
            .help = "Say which column gives a quantity; it may be repeated",
            .value = &options->columns,
            .value_name = "NAME=COLUMN",
            .is_repeated = true},
           {"--fit", "The parameters to fit, in place of the defaults", &options->fit, "A,B,..."},
           {"--speed", "A rover's rim speed in m/s, as for `rodasolo slope`", &options->speed,
            "SPEED"}},
      .run = [options] { return CalibrateFiles(*options); },
  };
}

}  // namespace rodasolo::cli
