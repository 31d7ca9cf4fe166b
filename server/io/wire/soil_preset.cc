#include "io/wire/soil_preset.h"

namespace rodasolo {
namespace {

constexpr const char* kDefaultPreset = "dry_sand";

}  // namespace

std::string PresetNameOf(const v1::BekkerSoil& soil) {
  if (!soil.has_preset()) return kDefaultPreset;
  // Format 1's calibrated soils name no `textbook`, and its grc3 had the values of grc3_scm.
  const bool format_1 = soil.has_shear_modulus() && !soil.has_textbook();
  return format_1 && soil.preset() == "grc3" ? "grc3_scm" : soil.preset();
}

std::string PresetNameOf(const v1::Soil& soil) {
  if (soil.has_bekker()) return PresetNameOf(soil.bekker());
  if (!soil.has_hybrid()) return "";
  return soil.hybrid().has_preset() ? soil.hybrid().preset() : kDefaultPreset;
}

}  // namespace rodasolo
