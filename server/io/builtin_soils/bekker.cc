#include "io/builtin_soils/bekker.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/error.h"
#include "io/scenario/presets.h"
#include "io/terrain_files/elevation.h"
#include "io/terrain_files/placed_map.h"
#include "io/text/text.h"
#include "io/wire/geometry.h"
#include "soil/bekker/presets.h"

namespace rodasolo {
namespace {

constexpr int kMaxMappedSoils = 255;

// Returns the pixels' values as heights. Error paths are relative to the map.
absl::StatusOr<HeightGrid> PixelsOf(const v1::SoilMap& map, const ResourceLimits& limits) {
  const bool is_placed = map.file() == kPlacedMap && !map.rows().empty();
  if (!is_placed && map.file().empty() == map.rows().empty()) {
    return InvalidField("file", map.file().empty()
                                    ? " is missing; give a picture of the soils, or rows"
                                    : " cannot be given with rows; keep one source");
  }
  if (map.rows().empty()) {
    ElevationOptions options{.is_categorical = true};
    if (map.has_size()) options.size = FromProto(map.size());
    for (const v1::MappedSoil& soil : map.soils()) options.classes.push_back(soil.value());
    absl::StatusOr<Elevation> read = ReadElevation(map.file(), options, limits);
    if (!read.ok()) return AtField(read.status(), "file", ": ");
    if (read->has_size) return std::move(read->grid);
  }
  if (!map.has_size())
    return InvalidField("size", " is missing; give the metres that it covers, as [x, y]");

  HeightGrid grid{.columns = static_cast<int>(map.rows(0).size()), .rows = map.rows_size()};
  for (int row = grid.rows - 1; row >= 0; --row) {
    const std::string& digits = map.rows(row);
    if (digits.empty() || std::ssize(digits) != grid.columns ||
        (!is_placed && digits.find_first_not_of("0123456789") != std::string::npos)) {
      return InvalidField(IndexPath("rows", row), " is ", Quoted(digits),
                          "; each row must be digits, and as many as the first has");
    }
    for (const uint8_t byte : digits) grid.heights.push_back(is_placed ? byte : byte - '0');
  }
  grid.cell = FromProto(map.size()).cwiseQuotient(Vec2(grid.columns, grid.rows));
  return grid;
}

absl::Status AddMap(const v1::SoilMap& map, BekkerSettings& settings,
                    const ResourceLimits& limits) {
  const std::string path = "soil.bekker.map";
  if (map.soils().empty() || map.soils_size() > kMaxMappedSoils) {
    return InvalidField(path + ".soils", " must list 1 to ", kMaxMappedSoils,
                        " soils, such as [{value: 1, bekker: {preset: snow}}]");
  }
  absl::StatusOr<HeightGrid> pixels = PixelsOf(map, limits);
  if (!pixels.ok()) return UnderField(pixels.status(), path);

  std::map<double, uint8_t> index_of;
  for (int i = 0; i < map.soils_size(); ++i) {
    const v1::MappedSoil& soil = map.soils(i);
    const std::string here = IndexPath(path + ".soils", i);
    if (soil.bekker().has_map() || soil.bekker().has_cell()) {
      return InvalidField(here + ".bekker",
                          " cannot have a map or a cell; give those to soil.bekker");
    }
    if (!index_of.emplace(soil.value(), i + 1).second) {
      return InvalidField(here + ".value", " is ", soil.value(), ", which an earlier soil has too");
    }
    if (std::ranges::find(pixels->heights, soil.value()) == pixels->heights.end()) {
      return InvalidField(here + ".value", " is ", soil.value(), ", which no pixel of the map has");
    }
    RODASOLO_ASSIGN_OR_RETURN(settings.soils.emplace_back(),
                              BekkerParametersOf(soil.bekker(), here + ".bekker"));
  }
  const Vec2 size = pixels->cell.cwiseProduct(Vec2(pixels->columns, pixels->rows));
  settings.map = {pixels->columns, pixels->rows, FromProto(map.center()) - size / 2, pixels->cell};
  settings.map.soils.reserve(pixels->heights.size());
  for (const double value : pixels->heights) {
    const auto found = std::isnan(value) ? index_of.end() : index_of.find(value);
    settings.map.soils.push_back(found == index_of.end() ? 0 : found->second);
  }
  return absl::OkStatus();
}

}  // namespace

bool IsTextbook(const v1::BekkerSoil& soil) {
  return soil.has_textbook() ? soil.textbook() : soil.has_shear_modulus();
}

absl::StatusOr<BekkerParameters> BekkerParametersOf(const v1::BekkerSoil& soil,
                                                    const std::string& path) {
  const BekkerPreset* preset = FindBekkerPreset(PresetNameOf(soil));
  if (preset == nullptr) {
    std::vector<std::string> names;
    for (const BekkerPreset& known : BekkerPresets()) names.emplace_back(known.name);
    return InvalidField(path + ".preset", " is ", Quoted(soil.preset()), "; ",
                        Suggest(soil.preset(), names));
  }
  if (soil.has_shear_modulus() && soil.has_shear_modulus_share()) {
    return InvalidField(path + ".shear_modulus_share",
                        " cannot be given with shear_modulus; keep one");
  }
  BekkerParameters parameters =
      IsTextbook(soil) ? preset->parameters : preset->WithFittedConstants();
  // An explicit key replaces the default law for the same effect.
  if (soil.has_shear_modulus()) parameters.shear_modulus_share = 0;
  if (soil.has_cohesion()) parameters.curved_envelope = false;
  if (soil.has_slip_sinkage()) parameters.excavation = parameters.grouser_excavation = 0;
  if (soil.has_skid_sinkage()) parameters.ploughing = 0;
  if (soil.has_slip_hardening()) parameters.grouser_grip = 0;
  if (soil.has_kphi()) parameters.gravity_exponent = 0;
  if (soil.has_gravity_exponent()) parameters.reference_gravity = kEarthGravity;
  // A granular soil's stiffness is proportional to its weight, as in Reece's equation.
  if (soil.density() > 0 && !IsTextbook(soil) && preset->gravity) {
    parameters.kphi *= soil.density() / parameters.density;
  }
  for (const BekkerField& field : kBekkerFields) {
    const auto* descriptor = v1::BekkerSoil::descriptor()->FindFieldByName(field.name);
    if (!v1::BekkerSoil::GetReflection()->HasField(soil, descriptor)) continue;
    parameters.*field.value = v1::BekkerSoil::GetReflection()->GetDouble(soil, descriptor);
  }
  return parameters;
}

absl::StatusOr<BekkerSettings> BekkerSettingsOf(const v1::BekkerSoil& soil,
                                                const ResourceLimits& limits) {
  BekkerSettings settings;
  RODASOLO_ASSIGN_OR_RETURN(settings.soils.emplace_back(), BekkerParametersOf(soil));
  if (soil.has_cell()) settings.cell = soil.cell();
  if (soil.has_map()) RODASOLO_RETURN_IF_ERROR(AddMap(soil.map(), settings, limits));
  return settings;
}

}  // namespace rodasolo
