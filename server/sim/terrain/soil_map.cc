#include "sim/terrain/soil_map.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/terrain_files/elevation.h"
#include "io/terrain_files/placed_map.h"
#include "io/wire/geometry.h"

namespace rodasolo {
namespace {

// Snapshots store files under these names, so their formats are fixed.
// A line with MapFrame's ten numbers, and then its WKT.
constexpr const char* kFrameFile = "(terrain georeference)";
// A line with the centre, the size, and the columns and rows of kPlacedMap. That has a byte for
// each pixel, from the north-west: 0, or a soil's number in the map's list, from 1.
constexpr const char* kPlacementFile = "(placed map).txt";

std::string LineOfPoints(std::initializer_list<Vec2> points) {
  std::string line;
  for (const Vec2& point : points)
    absl::StrAppendFormat(&line, "%.17g %.17g ", point.x(), point.y());
  return line;
}

// Empty unless all are finite numbers.
std::vector<double> NumbersOnLine(const std::string& line) {
  std::vector<double> numbers;
  for (const auto word : absl::StrSplit(line, ' ', absl::SkipEmpty())) {
    if (!absl::SimpleAtod(word, &numbers.emplace_back()) || !std::isfinite(numbers.back()))
      return {};
  }
  return numbers;
}

// The soil, or its fallback, if that has a map in a file.
v1::BekkerSoil* SoilWithMapFile(v1::Soil& soil) {
  v1::Soil& own = soil.remote().has_fallback() ? *soil.mutable_remote()->mutable_fallback() : soil;
  return own.bekker().map().file().empty() ? nullptr : own.mutable_bekker();
}

std::string PathOfMap(const v1::Soil& soil) {
  return soil.has_remote() ? "soil.remote.fallback.bekker.map" : "soil.bekker.map";
}

// The soil itself reports what is wrong with any other.
bool CanBePlaced(const v1::SoilMap& map) {
  std::set<double> values;
  for (const v1::MappedSoil& soil : map.soils()) values.insert(soil.value());
  return map.rows().empty() && std::ssize(values) == map.soils_size() && !values.empty() &&
         values.size() <= UINT8_MAX;
}

void AddPlacedMap(const HeightGrid& grid, const Vec2& center, const std::vector<double>& classes,
                  SoilFiles& files) {
  std::map<double, uint8_t> number_of;
  for (size_t i = 0; i < classes.size(); ++i) number_of[classes[i]] = i + 1;
  std::string& pixels = files[kPlacedMap];
  for (int row = grid.rows - 1; row >= 0; --row) {
    for (int column = 0; column < grid.columns; ++column) {
      const double value = grid.At(column, row);
      const auto found = std::isnan(value) ? number_of.end() : number_of.find(value);
      pixels.push_back(static_cast<char>(found == number_of.end() ? 0 : found->second));
    }
  }
  const Vec2 counts(grid.columns, grid.rows);
  files[kPlacementFile] = LineOfPoints({center, grid.cell.cwiseProduct(counts), counts});
}

// Reads the map with those options, and adds it to `files`. Error paths are relative to the map.
absl::Status PlaceMap(const v1::SoilMap& map, ElevationOptions options, SoilFiles& files,
                      std::vector<std::string>& warnings, const ResourceLimits& limits) {
  options.is_categorical = true;
  if (map.has_size()) options.size = FromProto(map.size());
  if (map.has_center()) options.terrain.reset();
  for (const v1::MappedSoil& soil : map.soils()) options.classes.push_back(soil.value());
  const absl::StatusOr<Elevation> read = ReadElevation(map.file(), options, limits);
  RODASOLO_RETURN_IF_ERROR(AtField(read.status(), "file", ": "));
  if (!read->has_size) {
    return InvalidField("size", " is missing; give the metres that it covers, as [x, y]");
  }
  for (int i = 0; i < map.soils_size(); ++i) {
    if (std::ranges::count(read->absent_classes, options.classes[i]) == 0) continue;
    return InvalidField(IndexPath("soils", i) + ".value", " is ", options.classes[i],
                        ", which no pixel of the map has");
  }
  warnings = read->warnings;
  const HeightGrid& grid = read->grid;
  const Vec2 middle =
      grid.corner + grid.cell.cwiseProduct(Vec2(grid.columns - 1, grid.rows - 1)) / 2;
  AddPlacedMap(grid, options.terrain ? middle : FromProto(map.center()), options.classes, files);
  return absl::OkStatus();
}

absl::StatusOr<std::unique_ptr<Soil>> MakeWithPlacedMap(const SoilFactory& soils, v1::Soil soil,
                                                        const SoilFiles& files,
                                                        const ResourceLimits& limits) {
  v1::BekkerSoil& bekker = *SoilWithMapFile(soil);
  const std::vector<double> numbers = NumbersOnLine(files.at(kPlacementFile));
  const auto pixels = files.find(kPlacedMap);
  if (numbers.size() != 6 || !(numbers[2] > 0 && numbers[3] > 0) || pixels == files.end() ||
      std::min(numbers[4], numbers[5]) < 1 ||
      numbers[4] * numbers[5] != static_cast<double>(pixels->second.size())) {
    return Invalid("the snapshot's soil map is damaged");
  }
  v1::SoilMap placed;
  placed.set_file(kPlacedMap);
  // A row costs about as much as 8 pixels.
  const auto cost = static_cast<uint64_t>((numbers[4] + 8) * numbers[5] * (sizeof(double) + 2));
  RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckMemory(cost), PathOfMap(soil), " "));
  for (const auto row :
       absl::StrSplit(pixels->second, absl::ByLength(static_cast<ptrdiff_t>(numbers[4])))) {
    placed.add_rows(row.data(), row.size());
  }
  placed.mutable_center()->set_x(numbers[0]);
  placed.mutable_center()->set_y(numbers[1]);
  placed.mutable_size()->set_x(numbers[2]);
  placed.mutable_size()->set_y(numbers[3]);
  // A soil that lies only beyond the terrain is left out.
  for (int number = 1; number <= bekker.map().soils_size(); ++number) {
    if (pixels->second.find(static_cast<char>(number)) == std::string::npos) continue;
    v1::MappedSoil& listed = *placed.add_soils() = bekker.map().soils(number - 1);
    listed.set_value(number);
  }
  *bekker.mutable_map() = std::move(placed);
  if (bekker.map().soils().empty()) bekker.clear_map();
  return soils(soil, limits);
}

}  // namespace

absl::StatusOr<SoilOnTerrain> MakeSoilOnTerrain(const SoilFactory& soils, const v1::Soil& soil,
                                                const std::optional<MapFrame>& terrain,
                                                std::vector<std::string>& warnings,
                                                const ResourceLimits& limits) {
  SoilFiles files = FilesOfTerrainFrame(terrain);
  SoilOnTerrain out;
  v1::Soil copy = soil;
  const v1::BekkerSoil* mapped = SoilWithMapFile(copy);
  if (mapped != nullptr && CanBePlaced(mapped->map())) {
    std::vector<std::string> notes;
    const absl::Status status = PlaceMap(mapped->map(), {.terrain = terrain}, files, notes, limits);
    if (!status.ok()) return UnderField(status, PathOfMap(soil));
    for (const std::string& note : notes) warnings.push_back(PathOfMap(soil) + ".file: " + note);
    RODASOLO_ASSIGN_OR_RETURN(out.soil, MakeWithPlacedMap(soils, soil, files, limits));
  } else {
    RODASOLO_ASSIGN_OR_RETURN(out.soil, soils(soil, limits));
  }
  // Release 0.1 needs the map's own file to open the snapshot.
  const std::shared_ptr<const SoilFiles> originals = GatherSoilFiles(soil, limits);
  files.insert(originals->begin(), originals->end());
  out.files = std::make_shared<const SoilFiles>(std::move(files));
  return out;
}

absl::StatusOr<std::unique_ptr<Soil>> RemakeSoil(const SoilFactory& soils, const v1::Soil& soil,
                                                 const SoilFiles& files,
                                                 const ResourceLimits& limits) {
  v1::Soil copy = soil;
  const v1::BekkerSoil* mapped = SoilWithMapFile(copy);
  if (mapped == nullptr || !CanBePlaced(mapped->map())) {
    return MakeSoilFromFiles(soils, soil, files, limits);
  }
  if (files.contains(kPlacementFile)) return MakeWithPlacedMap(soils, soil, files, limits);
  // A recording holds no files, and its replay needs no map.
  if (!files.contains(mapped->map().file())) return soils(soil, limits);
  const SoilFactory as_release_0_1 =
      [&](v1::Soil unpacked, const ResourceLimits& wider) -> absl::StatusOr<std::unique_ptr<Soil>> {
    SoilFiles placed;
    std::vector<std::string> notes;
    const absl::Status status =
        PlaceMap(SoilWithMapFile(unpacked)->map(), {.as_release_0_1 = true}, placed, notes, wider);
    if (!status.ok()) return UnderField(status, PathOfMap(soil));
    return MakeWithPlacedMap(soils, std::move(unpacked), placed, wider);
  };
  return MakeSoilFromFiles(as_release_0_1, soil, files, limits);
}

SoilFiles FilesOfTerrainFrame(const std::optional<MapFrame>& terrain) {
  if (!terrain) return {};
  const auto& [system, origin, x_axis, y_axis, low, high] = *terrain;
  return {{kFrameFile, LineOfPoints({origin, x_axis, y_axis, low, high}) + "\n" + system}};
}

std::optional<MapFrame> TerrainFrameIn(const SoilFiles& files) {
  const auto file = files.find(kFrameFile);
  if (file == files.end()) return std::nullopt;
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(file->second, absl::MaxSplits('\n', 1));
  const std::vector<double> numbers = NumbersOnLine(parts.first);
  if (numbers.size() != 10) return std::nullopt;
  const auto point = [&](size_t i) { return Vec2(numbers[2 * i], numbers[2 * i + 1]); };
  return MapFrame{parts.second, point(0), point(1), point(2), point(3), point(4)};
}

}  // namespace rodasolo
