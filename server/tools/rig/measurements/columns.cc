#include "tools/rig/measurements/columns.h"

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "base/math.h"

namespace rodasolo {
namespace {

struct Synonyms {
  Measure measure;
  const char* names;  // As Canonical gives them, with spaces between.
  bool over_load = false;
  Naming naming = Naming::kName;
};

constexpr auto kSynonyms = std::to_array<Synonyms>({
    {Measure::kSlip, "slip slipratio wheelslip"},
    {Measure::kSlipAngle, "slipangle"},
    {Measure::kLoad, "load wheelload normalload verticalload"},
    {Measure::kSlope, "slope slopeangle inclination"},
    {Measure::kHeading, "heading"},
    {Measure::kSinkage, "sinkage"},
    {Measure::kDrawbar, "drawbar drawbarpull drawbarforce pull dp"},
    {Measure::kDrawbar, "drawbaroverload drawbarload dpw", true},
    {Measure::kDrawbar, "drawbarcoefficient drawbarpullcoefficient", true},
    {Measure::kTorque, "torque wheeltorque drivetorque"},
    {Measure::kSideForce, "sideforce lateralforce"},
    {Measure::kSideForce, "sideforceoverload", true},
    {Measure::kDrawbar, "fx", false, Naming::kAxis},
    {Measure::kDrawbar, "fxfz", true, Naming::kAxis},
    {Measure::kSideForce, "fy", false, Naming::kAxis},
    {Measure::kSideForce, "fyfz", true, Naming::kAxis},
    {Measure::kLoad, "fz", false, Naming::kAxis},
    {Measure::kTorque, "my", false, Naming::kAxis},
});

struct Unit {
  std::string_view name;
  double factor;
};

constexpr auto kRatios = std::to_array<Unit>(
    {{"%", 0.01}, {"percent", 0.01}, {"pct", 0.01}, {"1", 1}, {"ratio", 1}, {"fraction", 1}});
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

std::optional<ColumnHeader> ParseName(const std::string& cell) {
  // What is in brackets is a unit, known or not. Other endings count only if they are known.
  const size_t bracket = std::min(cell.find_first_of("(["), cell.size());
  const std::string name = Canonical(cell.substr(0, bracket));
  std::optional<ColumnHeader> with_unit;
  for (const auto& [measure, names, over_load, naming] : kSynonyms) {
    for (const absl::string_view known : absl::StrSplit(names, ' ')) {
      // An exact match wins, or "slip ratio (%)" would be a slip whose unit is "ratio".
      if (name == known) {
        return ColumnHeader{measure, over_load, Canonical(cell.substr(bracket)), naming};
      }
      if (with_unit || !absl::StartsWith(name, known)) continue;
      ColumnHeader type{measure, over_load, name.substr(known.size()), naming};
      if (type.unit.starts_with("in") && type.unit.size() > 2) type.unit.erase(0, 2);
      if (UnitFactor(type, type.unit)) with_unit = type;
    }
  }
  return with_unit;
}

}  // namespace

const char* NameOf(Measure measure) {
  constexpr std::array<const char*, kMeasures> kNames = {
      "sinkage",        "drawbar", "torque",    "side_force", "slip",
      "slip_angle_deg", "load",    "slope_deg", "heading_deg"};
  return kNames[static_cast<int>(measure)];
}

std::string PlainNameOf(Measure measure) {
  return absl::StrReplaceAll(NameOf(measure), {{"_deg", ""}});
}

std::optional<ColumnHeader> ParseColumnHeader(const std::string& cell) {
  if (std::ranges::none_of(cell, absl::ascii_isalpha)) return std::nullopt;
  std::string name = absl::AsciiStrToLower(cell);
  const int qualifiers = absl::StrReplaceAll(
      {{"mean", ""}, {"average", ""}, {"avg", ""}, {"median", ""}, {"measured", ""}}, &name);
  std::optional<ColumnHeader> type = ParseName(name);
  if (type && qualifiers > 0) type->naming = std::max(type->naming, Naming::kQualified);
  return type;
}

std::string UnitInHeader(const ColumnHeader& type, const std::string& cell) {
  if (const size_t open = cell.find_last_of("(["); open != std::string::npos) {
    return Canonical(cell.substr(open, cell.find_first_of(")]", open) - open));
  }
  // The longest ending comes first, since "N mm" is a unit of torque.
  constexpr const char* kBreaks = " \n_-,/";
  for (size_t at = cell.find_first_of(kBreaks, cell.size() - std::min<size_t>(cell.size(), 12));
       at != std::string::npos; at = cell.find_first_of(kBreaks, at + 1)) {
    if (UnitFactor(type, cell.substr(at))) return Canonical(cell.substr(at));
  }
  if (absl::EndsWithIgnoreCase(cell, "kg")) return "kg";  // It must not pass for newtons.
  return cell.ends_with('%') ? "%" : "";
}

bool IsKnownUnit(const std::string& cell) {
  if (Canonical(cell).empty()) return false;
  for (int i = 0; i < kMeasures; ++i) {
    if (UnitFactor({static_cast<Measure>(i)}, cell)) return true;
  }
  return false;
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
