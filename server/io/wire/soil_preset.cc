#include "io/wire/soil_preset.h"

namespace rodasolo {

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
