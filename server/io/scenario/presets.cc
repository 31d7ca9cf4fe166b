#include "io/scenario/presets.h"

#include <cstdlib>
#include <initializer_list>

#include "absl/strings/match.h"
#include "io/yaml/yaml.h"

namespace rodasolo {
namespace {

struct PresetFile {
  const char* name;
  const char* text;
};

constexpr std::initializer_list<PresetFile> kPresetFiles = {
#include "preset_files.inc"
};

}  // namespace

std::vector<std::string> RoverPresetNames() {
  std::vector<std::string> names;
  for (const PresetFile& file : kPresetFiles) names.emplace_back(file.name);
  return names;
}

const v1::Rover* FindRoverPreset(std::string_view name) {
  // Each is parsed once, since a fleet may name it thousands of times.
  static const auto& presets = *[] {
    auto* parsed = new std::vector<v1::Rover>;
    for (const PresetFile& file : kPresetFiles) {
      v1::Rover rover;
      if (!ReadYaml(file.text, file.name, rover, ResourceLimits::Unlimited()).ok())
        std::abort();  // It is built in.
      rover.set_name(file.name);
      parsed->push_back(std::move(rover));
    }
    return parsed;
  }();
  for (const v1::Rover& preset : presets) {
    if (absl::EqualsIgnoreCase({name.data(), name.size()}, preset.name())) return &preset;
  }
  return nullptr;
}

constexpr const char* kDefaultPreset = "dry_sand";

std::string PresetNameOf(const v1::BekkerSoil& soil) {
  if (!soil.has_preset()) return kDefaultPreset;
  // A calibrated soil of format 1 has no `textbook` key, and by grc3 it means grc3_scm.
  const bool format_1 = soil.has_shear_modulus() && !soil.has_textbook();
  return format_1 && soil.preset() == "grc3" ? "grc3_scm" : soil.preset();
}

std::string PresetNameOf(const v1::Soil& soil) {
  if (soil.has_bekker()) return PresetNameOf(soil.bekker());
  if (!soil.has_hybrid()) return "";
  return soil.hybrid().has_preset() ? soil.hybrid().preset() : kDefaultPreset;
}

}  // namespace rodasolo
