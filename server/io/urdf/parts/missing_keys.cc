#include "io/urdf/parts/missing_keys.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"

namespace rodasolo {
namespace {

std::string AsYamlName(const std::string& name) {
  const auto is_plain = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  if (std::ranges::all_of(name, is_plain)) return name;
  return absl::StrCat("'", absl::StrReplaceAll(name, {{"'", "''"}}), "'");
}

std::string KeysOfDifferential(const v1::JointCoupling& coupling) {
  return absl::StrCat("couplings: [{link: ", AsYamlName(coupling.link()),
                      ", follows: ", AsYamlName(coupling.follows()), ", ratio: ", coupling.ratio(),
                      "}]");
}

// Casters are smaller than the other wheels, so every_wheel suits only a rover with none.
std::string KeysOfSizes(const std::vector<const UrdfWheel*>& unsized, const UrdfWheels& wheels) {
  const auto is_level = [&](const UrdfWheel& wheel) {
    return std::abs(wheel.hub.z() - wheels[0].hub.z()) < NominalRadius(wheels) / 10;
  };
  if (unsized.size() == wheels.size() && std::ranges::all_of(wheels, is_level)) {
    return "every_wheel: {radius: R, width: W}";
  }
  std::string keys = "wheels:";
  for (const UrdfWheel* found : unsized) {
    absl::StrAppend(&keys, "\n      - {name: ", AsYamlName(found->wheel.name()),
                    ", radius: R, width: W}");
  }
  return keys;
}

}  // namespace

absl::Status CheckMissingKeys(const UrdfBody& chassis, const UrdfWheels& wheels,
                              const std::optional<v1::JointCoupling>& differential,
                              const v1::Rover& changes, ImportNotes& notes) {
  std::vector<std::string> lacks;
  std::vector<std::string> values;
  std::vector<std::string> keys;
  if (chassis.mass.mass == 0 && !changes.chassis().has_mass()) {
    lacks.emplace_back("a mass for its chassis");
    values.emplace_back("M (kilograms)");
    keys.emplace_back("chassis: {mass: M}");
  }
  std::vector<const UrdfWheel*> unsized;
  std::vector<std::string> names;
  for (const UrdfWheel& found : wheels) {
    if (found.wheel.has_radius() && found.wheel.has_width()) continue;
    unsized.push_back(&found);
    names.push_back(found.wheel.name());
  }
  if (!unsized.empty()) {
    lacks.push_back(absl::StrCat("a size for the wheels ", ShortList(names), " (",
                                 unsized[0]->tyre.problem, ")"));
    values.emplace_back("R and W (metres)");
    keys.push_back(KeysOfSizes(unsized, wheels));
  }
  if (keys.empty()) {
    if (differential) {
      notes.Add("nothing keeps the chassis level between its rockers; for a differential, add " +
                KeysOfDifferential(*differential));
    }
    return absl::OkStatus();
  }
  if (differential) {
    lacks.emplace_back("a differential between its rockers");
    keys.push_back(KeysOfDifferential(*differential));
  }
  return Invalid("it lacks ", absl::StrJoin(lacks, ", and "),
                 ". Add these keys beside urdf, with your values for ", absl::StrJoin(values, ", "),
                 ":\n    ", absl::StrJoin(keys, "\n    "));
}

}  // namespace rodasolo
