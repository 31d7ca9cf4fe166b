#include "tools/rig/calibration/variables.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/error.h"
#include "io/builtin_soils/bekker.h"
#include "io/text/text.h"
#include "rodasolo/v1/rules.pb.h"
#include "soil/bekker/material.h"

namespace rodasolo {
namespace {

struct Prior {
  std::string_view name;
  double sigma;  // One standard deviation, of the value or of its logarithm.
  bool logarithmic = false;
  // The prior mean if the parameter is 0 and unset. Real soils seldom lack these effects.
  std::optional<double> typical;
};

// Each sigma is about the spread among the presets of one kind of soil. The parameters of the
// soil's memory are absent, since a steady wheel does not constrain them.
constexpr auto kPriors = std::to_array<Prior>({
    {"n", 0.15, true},
    {"kc", 0.7, true},
    {"kphi", 0.7, true},
    {"cohesion", 0.7, true},
    {"friction_angle_deg", 6},
    {"shear_modulus", 0.7, true},
    {"density", 0.2, true},
    {"shear_modulus_share", 0.7, true},
    {"rim_grip", 0.15},
    {"grouser_grip", 1},
    {"excavation", 0.5},
    {"grouser_excavation", 0.5},
    {"ploughing", 0.7},
    {"slope_flow", 0.3},
    {"peak_stress_c1", 0.1},
    {"peak_stress_c2", 0.1},
    {"peak_stress_c3", 0.1},
    {"slip_sinkage", 1, false, 1},
    {"skid_sinkage", 2, false, 2},
    {"forward_flow", 0.4},
    {"slip_hardening", 0.25},
    {"side_modulus_ratio", 1, true},
    {"bulldozing", 1, true},
});

// Grousers dig out the soil that would run ahead of a smooth wheel, and paddle as it spins.
constexpr auto kGrouserPriors = std::to_array<Prior>({
    {"forward_flow", 0.1},
    {"slip_hardening", 0.8, false, 0.4},
});

constexpr double kMaxSigmas = 12;
constexpr double kTail = 2;  // T in FitVariable's equation.

bool HasGrousers(const WheelState& wheel) { return wheel.TipRadius() > wheel.radius; }

// The default model and the textbook have different keys for an effect. These pick the active one.
const char* ShearModulusKey(const v1::BekkerSoil& soil) {
  const bool fixed =
      soil.has_shear_modulus() || (IsTextbook(soil) && !soil.has_shear_modulus_share());
  return fixed ? "shear_modulus" : "shear_modulus_share";
}

const char* SlipSinkageKey(const v1::BekkerSoil& soil) {
  return IsTextbook(soil) || soil.has_slip_sinkage() ? "slip_sinkage" : "excavation";
}

const char* SkidSinkageKey(const v1::BekkerSoil& soil) {
  return IsTextbook(soil) || soil.has_skid_sinkage() ? "skid_sinkage" : "ploughing";
}

const char* GrouserGripKey(const v1::BekkerSoil& soil) {
  return IsTextbook(soil) || soil.has_slip_hardening() ? "slip_hardening" : "grouser_grip";
}

const Prior* PriorOf(std::string_view name, const WheelState& wheel) {
  const auto* prior = std::ranges::find(kGrouserPriors, name, &Prior::name);
  if (prior != kGrouserPriors.end() && HasGrousers(wheel)) return prior;
  prior = std::ranges::find(kPriors, name, &Prior::name);
  return prior == kPriors.end() ? nullptr : prior;
}

// The offset lets a logarithmic parameter start from 0, and keeps kc / width + kphi positive.
double OffsetOf(std::string_view name, const BekkerParameters& given, double width) {
  if (name == "kphi") return given.kc / width;
  if (name == "kc") return given.kphi * width;
  if (name == "cohesion") return 500;
  if (name == "density") return 100;
  return name == "bulldozing" ? 0.1 : 0;
}

}  // namespace

double FitVariable::ValueAt(double scaled) const {
  const double change = sigma * kTail * std::sinh(scaled / kTail);
  const double value =
      logarithmic ? (prior_mean + offset) * std::exp(change) - offset : prior_mean + change;
  // A fit that ends on the bound must give the bound, and not its rounding error.
  return value < lower + 1e-12 * (std::abs(prior_mean) + offset) ? lower : std::min(value, upper);
}

double FitVariable::Scaled(double value) const {
  const double change = logarithmic
                            ? std::log(std::max(value + offset, 1e-300) / (prior_mean + offset))
                            : value - prior_mean;
  return kTail * std::asinh(std::clamp(change / sigma, -kMaxSigmas, kMaxSigmas) / kTail);
}

std::vector<std::string> DefaultWheelVariables(const std::vector<Measurement>& measurements,
                                               const v1::BekkerSoil& soil,
                                               const WheelState& wheel) {
  bool drives = false;
  bool ploughs = false;
  bool has_side = false;
  for (const Measurement& measured : measurements) {
    const bool oblique = std::abs(measured.point.slip_angle_deg) >= 10;
    drives |= measured.point.slip > 0.05;
    ploughs |= measured.point.slip < -0.05 || oblique;
    has_side |= std::abs(measured.point.slip_angle_deg) >= 1 &&
                measured.readings[static_cast<int>(Measure::kSideForce)];
  }
  std::vector<std::string> names = {"kphi", "cohesion", "friction_angle_deg", ShearModulusKey(soil),
                                    "forward_flow"};
  if (drives) names.emplace_back(SlipSinkageKey(soil));
  if (drives && HasGrousers(wheel)) names.emplace_back(GrouserGripKey(soil));
  if (drives && HasGrousers(wheel) && !IsTextbook(soil) && !soil.has_slip_sinkage()) {
    names.emplace_back("grouser_excavation");
  }
  if (ploughs) names.emplace_back(SkidSinkageKey(soil));
  if (ploughs && !IsTextbook(soil)) names.emplace_back("peak_stress_c3");
  // Only a wheel that both drives and skids separates the rim's grip from the soil's own friction.
  if (drives && ploughs && !IsTextbook(soil)) names.emplace_back("rim_grip");
  if (has_side) names.insert(names.end(), {"side_modulus_ratio", "bulldozing"});
  return names;
}

std::vector<std::string> DefaultRoverVariables(const v1::BekkerSoil& soil,
                                               const WheelState& wheel) {
  std::vector<std::string> names = {"friction_angle_deg", ShearModulusKey(soil), "slope_flow",
                                    SlipSinkageKey(soil)};
  // A smooth wheel's pull levels off, but a rover's slip seldom jumps at one slope.
  names.emplace_back(HasGrousers(wheel) ? GrouserGripKey(soil) : "slip_hardening");
  return names;
}

void SetSoilParameter(const std::string& name, double value, v1::BekkerSoil& soil) {
  if (name == "kphi" && !soil.has_kphi()) {
    // An explicit kphi scales with gravity only if the exponent is explicit too.
    const absl::StatusOr<BekkerParameters> given = BekkerParametersOf(soil);
    if (given.ok() && given->gravity_exponent > 0)
      soil.set_gravity_exponent(given->gravity_exponent);
  }
  if (name == "shear_modulus" && !soil.has_shear_modulus()) {
    soil.set_textbook(IsTextbook(soil));
    soil.clear_shear_modulus_share();
  }
  v1::BekkerSoil::GetReflection()->SetDouble(
      &soil, v1::BekkerSoil::descriptor()->FindFieldByName(name), value);
}

absl::StatusOr<FitVariables> FitVariables::Create(const std::vector<std::string>& names,
                                                  const v1::BekkerSoil& soil,
                                                  const WheelState& wheel) {
  RODASOLO_ASSIGN_OR_RETURN(BekkerParameters given, BekkerParametersOf(soil));
  given.kphi = Material(given, kEarthGravity).local_kphi;  // As a file would give it.
  FitVariables variables;
  variables.soil_ = soil;
  for (const std::string& name : names) {
    const Prior* prior = PriorOf(name, wheel);
    if (prior == nullptr) {
      std::vector<std::string> known;
      known.reserve(kPriors.size());
      for (const Prior& each : kPriors) known.emplace_back(each.name);
      return Invalid(Quoted(name), " is not a parameter that can be fitted; ",
                     Suggest(name, known));
    }
    if (std::ranges::count(names, name) > 1) return Invalid(name, " is named twice");
    if (name == "shear_modulus_share" &&
        (given.shear_modulus_share == 0 || std::ranges::count(names, "shear_modulus") > 0)) {
      return Invalid(
          "shear_modulus_share cannot be fitted where the shear modulus is a fixed "
          "length; fit shear_modulus alone");
    }
    const auto* descriptor = v1::BekkerSoil::descriptor()->FindFieldByName(name);
    const v1::FieldRule& rule = descriptor->options().GetExtension(v1::rule);
    const double value = given.*std::ranges::find(kBekkerFields, name, &BekkerField::name)->value;
    const bool off = value == 0 && !v1::BekkerSoil::GetReflection()->HasField(soil, descriptor);
    variables.list_.push_back({.name = name,
                               .given = value,
                               .prior_mean = off ? prior->typical.value_or(value) : value,
                               .sigma = prior->sigma,
                               .logarithmic = prior->logarithmic,
                               .offset = OffsetOf(name, given, wheel.width),
                               .lower = rule.has_at_least() ? rule.at_least() : -1e14,
                               .upper = rule.has_at_most() ? rule.at_most() : 1e14});
  }
  return variables;
}

LeastSquares FitVariables::Problem() const {
  LeastSquares problem{.lower = Eigen::VectorXd(list_.size()),
                       .upper = Eigen::VectorXd(list_.size())};
  for (int i = 0; i < std::ssize(list_); ++i) {
    problem.lower[i] = list_[i].Scaled(list_[i].lower);
    problem.upper[i] = list_[i].Scaled(list_[i].upper);
  }
  return problem;
}

v1::BekkerSoil FitVariables::SoilAt(const Eigen::VectorXd& scaled) const {
  v1::BekkerSoil soil = soil_;
  for (int i = 0; i < std::ssize(list_); ++i) {
    SetSoilParameter(list_[i].name, list_[i].ValueAt(scaled[i]), soil);
  }
  return soil;
}

// Create has checked everything that could fail.
BekkerParameters FitVariables::ParametersAt(const Eigen::VectorXd& scaled) const {
  return *BekkerParametersOf(SoilAt(scaled));
}

}  // namespace rodasolo
