#include "soil/bekker/presets.h"

#include <algorithm>
#include <array>

namespace rodasolo {
namespace {

constexpr double kLunarGravity = 1.62;  // m/s².

// The columns are n, kc, kphi, cohesion, friction angle, shear modulus and density. docs/soil.md
// gives the source of each, and says which are assumed.
constexpr auto kPresets = std::to_array<BekkerPreset>({
    {"dry_sand", {1.1, 990, 1528430, 1040, 28, 0.025, 1600}},
    {"lete_sand", {0.79, 102000, 5301000, 1300, 31.1, 0.012, 1600}},
    {"sandy_loam", {0.7, 5270, 1515040, 1720, 29, 0.02, 1600}},
    {"clayey_soil", {0.5, 13190, 692150, 4140, 13, 0.02, 1600}, std::nullopt},
    {"heavy_clay", {0.13, 12700, 1555950, 68950, 34, 0.006, 1600}, std::nullopt},
    {"snow", {1.6, 4370, 196720, 1030, 19.7, 0.03, 300}, std::nullopt},
    {"lunar", {1, 1400, 820000, 170, 35, 0.0178, 1500}, kLunarGravity},
    {"lunar_simulant", {1, 1370, 814000, 800, 37.2, 0.036, 1600}},
    {"grc1", {1.23, 0, 4331687, 500, 33.7, 0.024, 1630}},
    {"grc3", {1, 23200, 606700, 130, 36.7, 0.0235, 1630}},
    {"grc3_scm", {1.29, -155000, 3660000, 2044, 25, 0.0114, 1600}},
    {"mars_simulant", {1.4, 846000, 6708000, 600, 35, 0.0006, 1600}},
    {"cmu_sand", {1.46, 0, 8000000, 1000, 29, 0.021, 1330}},
});

}  // namespace

// scripts/fit_soil.py finds these, and docs/validation.md lists the data.
BekkerParameters BekkerPreset::WithFittedConstants() const {
  BekkerParameters soil = parameters;
  soil.curved_envelope = true;
  soil.track_grousers = false;
  soil.peak_stress_c1 = 0;  // As in Bekker's model, the pressure peaks at the bottom with no slip.
  soil.shear_modulus_share = 0.178;
  soil.rim_grip = 0.758;
  soil.grouser_grip = 1.696;
  soil.excavation = 0.549;
  soil.grouser_excavation = 1.325;
  soil.slope_flow = 0.394;
  soil.ploughing = 0.97;
  soil.peak_stress_c3 = 0.4;
  if (gravity) {
    soil.gravity_exponent = 0.494;
    soil.reference_gravity = *gravity;
  }
  return soil;
}

std::span<const BekkerPreset> BekkerPresets() { return kPresets; }

const BekkerPreset* FindBekkerPreset(std::string_view name) {
  const auto* found = std::ranges::find(kPresets, name, &BekkerPreset::name);
  return found == kPresets.end() ? nullptr : found;
}

}  // namespace rodasolo
