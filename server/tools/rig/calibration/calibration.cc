#include "tools/rig/calibration/calibration.h"

#include <cmath>

#include "absl/strings/numbers.h"
#include "base/error.h"
#include "io/builtin_soils/bekker.h"
#include "soil/bekker/scaling.h"
#include "soil/bekker/steady.h"

namespace rodasolo {
namespace {

constexpr double kOutlierSigmas = 3;  // In standard deviations of the prior.

// Rounds to the precision of the output file.
double SixDigits(double value) { return absl::SimpleAtod(absl::StrCat(value), &value) ? value : 0; }

}  // namespace

void FittedSoil::Record(const FitVariables& variables, const Estimate& estimate) {
  for (int i = 0; i < std::ssize(variables.list()); ++i) {
    const FitVariable& variable = variables.list()[i];
    const double at = estimate.x[i];
    const double sigma = estimate.sigmas[i];
    parameters.push_back({variable.name, variable.given, SixDigits(variable.ValueAt(at)),
                          variable.ValueAt(at - sigma), variable.ValueAt(at + sigma),
                          sigma <= 0.5});
    if (std::abs(at) > kOutlierSigmas) {
      warnings.push_back(absl::StrCat(
          variable.name, " is far from its given value, so the fit may not hold at other loads or ",
          "for other wheels; check the units, or start from a preset nearer to this soil"));
    }
  }
}

void FittedSoil::WriteTo(v1::BekkerSoil& soil) const {
  for (const FittedParameter& parameter : parameters) {
    SetSoilParameter(parameter.name, parameter.value, soil);
  }
}

bool IsStalled(double slip) { return slip > 1 - kStalled + 1e-9; }

absl::Status CheckSoft(const BekkerParameters& soil, WheelState wheel, double load,
                       double gravity) {
  const Material material(soil, gravity);
  wheel.carried_mass = load / material.gravity;
  if (!HardGroundFriction(material, wheel)) return absl::OkStatus();
  return Invalid("is so firm that it counts as rigid ground under ", absl::SixDigits(load),
                 " N, where no slip curve can be fitted; start from a softer preset, or write "
                 "`textbook: true`");
}

absl::Status CheckFittable(const v1::Soil& soil, const WheelState& wheel) {
  if (!soil.has_bekker() || soil.bekker().has_map()) {
    return InvalidField(
        "soil",
        " must be one bekker soil to be fitted, such as `soil: {bekker: {preset: dry_sand}}`");
  }
  RODASOLO_ASSIGN_OR_RETURN(const BekkerParameters given, BekkerParametersOf(soil.bekker()));
  return AtField(Material(given, kEarthGravity).CheckWidth(wheel.width), "soil",
                 " cannot carry the wheel: ");
}

}  // namespace rodasolo
