#include "tools/rig/measurements/columns.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/math.h"

namespace rodasolo {
namespace {

struct Synonym {
  std::string_view name;  // As Canonical gives it.
  Measure measure;
  bool over_load = false;
};

constexpr auto kSynonyms = std::to_array<Synonym>({
    {"slip", Measure::kSlip},
    {"slipratio", Measure::kSlip},
    {"wheelslip", Measure::kSlip},
    {"slipangle", Measure::kSlipAngle},
    {"load", Measure::kLoad},
    {"wheelload", Measure::kLoad},
    {"normalload", Measure::kLoad},
    {"verticalload", Measure::kLoad},
    {"slope", Measure::kSlope},
    {"slopeangle", Measure::kSlope},
    {"inclination", Measure::kSlope},
    {"heading", Measure::kHeading},
    {"sinkage", Measure::kSinkage},
    {"drawbar", Measure::kDrawbar},
    {"drawbarpull", Measure::kDrawbar},
    {"drawbarforce", Measure::kDrawbar},
    {"pull", Measure::kDrawbar},
    {"dp", Measure::kDrawbar},
    {"drawbaroverload", Measure::kDrawbar, true},
    {"drawbarload", Measure::kDrawbar, true},
    {"drawbarcoefficient", Measure::kDrawbar, true},
    {"drawbarpullcoefficient", Measure::kDrawbar, true},
    {"dpw", Measure::kDrawbar, true},
    {"torque", Measure::kTorque},
    {"wheeltorque", Measure::kTorque},
    {"drivetorque", Measure::kTorque},
    {"sideforce", Measure::kSideForce},
    {"lateralforce", Measure::kSideForce},
    {"sideforceoverload", Measure::kSideForce, true},
});

struct Unit {
  std::string_view name;
  double factor;
};

constexpr auto kRatios =
    std::to_array<Unit>({{"%", 0.01}, {"percent", 0.01}, {"pct", 0.01}, {"1", 1}, {"ratio", 1}});
constexpr auto kAngles = std::to_array<Unit>(
    {{"deg", 1}, {"degrees", 1}, {"°", 1}, {"rad", Degrees(1)}, {"radians", Degrees(1)}});
constexpr auto kLengths =
    std::to_array<Unit>({{"m", 1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}});
constexpr auto kForces =
    std::to_array<Unit>({{"n", 1}, {"kn", 1000}, {"kgf", 9.80665}, {"lbf", 4.4482216152605}});
constexpr auto kTorques =
    std::to_array<Unit>({{"nm", 1}, {"knm", 1000}, {"ncm", 0.01}, {"nmm", 0.001}});

std::span<const Unit> UnitsOf(const ColumnHeader& type) {
  if (type.over_load || type.measure == Measure::kSlip) return kRatios;
  if (type.measure == Measure::kSlipAngle || type.measure >= Measure::kSlope) return kAngles;
  if (type.measure == Measure::kSinkage) return kLengths;
  if (type.measure == Measure::kTorque) return kTorques;
  return kForces;
}

std::string Canonical(const std::string& text) {
  std::string out = absl::StrReplaceAll(absl::AsciiStrToLower(text), {{"·", ""}, {"⋅", ""}});
  std::erase_if(out, [](char letter) {
    return std::string_view(" \n_-.,:*/#()[]").find(letter) != std::string_view::npos;
  });
  return out;
}

}  // namespace

const char* NameOf(Measure measure) {
  constexpr std::array<const char*, kMeasures> kNames = {
      "sinkage",        "drawbar", "torque",    "side_force", "slip",
      "slip_angle_deg", "load",    "slope_deg", "heading_deg"};
  return kNames[static_cast<int>(measure)];
}

std::optional<ColumnHeader> ParseColumnHeader(const std::string& cell) {
  // What is in brackets is a unit, known or not. Other endings count only if they are known.
  const size_t bracket = std::min(cell.find_first_of("(["), cell.size());
  const std::string name = Canonical(cell.substr(0, bracket));
  // Try an exact match first, or "slip ratio (%)" would be a slip whose unit is "ratio".
  const auto* whole = std::ranges::find(kSynonyms, name, &Synonym::name);
  if (whole != kSynonyms.end()) {
    return ColumnHeader{whole->measure, whole->over_load, Canonical(cell.substr(bracket))};
  }
  for (const Synonym& synonym : kSynonyms) {
    if (!name.starts_with(synonym.name)) continue;
    ColumnHeader type{synonym.measure, synonym.over_load, name.substr(synonym.name.size())};
    if (type.unit.starts_with("in") && type.unit.size() > 2) type.unit.erase(0, 2);
    if (UnitFactor(type, type.unit)) return type;
  }
  return std::nullopt;
}

std::optional<double> UnitFactor(const ColumnHeader& type, const std::string& unit) {
  const std::string name = Canonical(unit);
  if (name.empty()) return 1;
  for (const Unit& known : UnitsOf(type)) {
    if (known.name == name) return known.factor;
  }
  return std::nullopt;
}

}  // namespace rodasolo
