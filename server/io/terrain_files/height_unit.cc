#include "io/terrain_files/height_unit.h"

#include <ogr_srs_api.h>

#include <array>
#include <fstream>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"

namespace rodasolo {
namespace {

std::optional<double> MetresIn(const std::string& unit) {
  constexpr double kSurveyFoot = 1200.0 / 3937;
  static constexpr auto kUnits =
      std::to_array<std::pair<const char*, double>>({{"met", 1},
                                                     {"kilomet", 1000},
                                                     {"centimet", 0.01},
                                                     {"millimet", 0.001},
                                                     {"km", 1000},
                                                     {"cm", 0.01},
                                                     {"mm", 0.001},
                                                     {"us survey f", kSurveyFoot},
                                                     {"us-ft", kSurveyFoot},
                                                     {"ftus", kSurveyFoot},
                                                     {"foot_us", kSurveyFoot},
                                                     {"ft", 0.3048},
                                                     {"foot", 0.3048},
                                                     {"feet", 0.3048},
                                                     {"international f", 0.3048}});
  if (unit == "m") return 1;
  for (const auto& [start, metres] : kUnits) {
    if (unit.starts_with(start)) return metres;
  }
  return std::nullopt;
}

// GDAL does not pass on the UNIT of a PDS 3 image, which is kilometres in some lunar models.
std::string UnitInLabel(const char* path) {
  std::string label(size_t{1} << 16, '\n');
  std::ifstream(path, std::ios::binary).read(label.data(), std::ssize(label));
  std::erase_if(label, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '"'; });
  bool in_image = false;
  for (const auto part : absl::StrSplit(label, '\n', absl::SkipEmpty())) {
    const std::string line(part);
    in_image = line == "OBJECT=IMAGE" || (in_image && !line.starts_with("END_OBJECT"));
    if (in_image && line.starts_with("UNIT=")) return line.substr(5);
  }
  return "";
}

std::string UnitName(GDALDatasetH dataset) {
  if (std::string(GDALGetDriverShortName(GDALGetDatasetDriver(dataset))) == "PDS") {
    return UnitInLabel(GDALGetDescription(dataset));
  }
  return GDALGetRasterUnitType(GDALGetRasterBand(dataset, 1));
}

}  // namespace

double HeightUnit(GDALDatasetH dataset, std::vector<std::string>& warnings) {
  const std::string name = absl::AsciiStrToLower(UnitName(dataset));
  if (const std::optional<double> metres = MetresIn(name)) return *metres;
  OGRSpatialReferenceH system = GDALGetSpatialRef(dataset);
  if (system != nullptr && OSRIsVertical(system) != 0) {
    return OSRGetTargetLinearUnits(system, "VERT_CS", nullptr);
  }
  if (!name.empty()) {
    warnings.push_back(absl::StrCat(" gives its heights in \"", name,
                                    "\"; they were taken as metres, which a scale can change"));
  } else if (system != nullptr && OSRIsProjected(system) != 0 &&
             OSRGetLinearUnits(system, nullptr) != 1) {
    warnings.push_back(absl::StrCat(
        " gives no unit for its heights; they were taken as metres. If they are in the unit of "
        "its map, give a scale of ",
        OSRGetLinearUnits(system, nullptr)));
  }
  return 1;
}

}  // namespace rodasolo
