#include "io/terrain_files/georeference.h"

#include <ogr_srs_api.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <fstream>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "collision/heightfield/grid.h"

namespace rodasolo {
namespace {

std::optional<double> MetresIn(const std::string& unit) {
  constexpr double kFoot = 0.3048;
  constexpr double kSurveyFoot = 1200.0 / 3937;
  static constexpr auto kUnits = std::to_array<std::pair<const char*, double>>({
      {"met", 1},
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
      {"ft", kFoot},
      {"foot", kFoot},
      {"feet", kFoot},
      {"international f", kFoot},
  });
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

// Metres per unit of height.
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

// Metres per radian of longitude and of latitude φ, on an ellipsoid with eccentricity e and
// equatorial radius a: N cos φ and N (1 − e²) / w², where w² = 1 − e² sin² φ and N = a / w.
Vec2 MetresPerRadian(double equatorial, double polar, double latitude) {
  const double eccentricity2 = 1 - Square(polar / equatorial);
  const double w2 = 1 - eccentricity2 * Square(std::sin(latitude));
  const double normal_radius = equatorial / std::sqrt(w2);
  return {normal_radius * std::cos(latitude), normal_radius * (1 - eccentricity2) / w2};
}

Vec2 MetresPerRadian(OGRSpatialReferenceH system, double latitude) {
  return MetresPerRadian(OSRGetSemiMajor(system, nullptr), OSRGetSemiMinor(system, nullptr),
                         latitude);
}

// Ground metres per map unit for the global projections, which stretch without bound away from
// their standard parallel. Returns nothing for other projections, which are close to true scale.
std::optional<Vec2> GlobalMapScale(OGRSpatialReferenceH system, const Vec2& place) {
  const char* projection = OSRGetAttrValue(system, "PROJECTION", 0);
  if (projection == nullptr || !(absl::StartsWith(projection, "Equirectangular") ||
                                 absl::StartsWith(projection, "Mercator"))) {
    return std::nullopt;
  }
  OGRSpatialReferenceH globe = OSRCloneGeogCS(system);
  if (globe == nullptr) return std::nullopt;
  OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
  std::optional<Vec2> scale;
  if (OGRCoordinateTransformationH unproject = OCTNewCoordinateTransformation(system, globe)) {
    std::array<double, 2> x = {place.x(), place.x() + 1};
    std::array<double, 2> y = {place.y(), place.y() + 1};
    if (OCTTransform(unproject, 2, x.data(), y.data(), nullptr) != 0) {
      const double radian = OSRGetAngularUnits(globe, nullptr);
      const Vec2 angles(std::remainder((x[1] - x[0]) * radian, 2 * kPi), (y[1] - y[0]) * radian);
      scale = MetresPerRadian(globe, y[0] * radian).cwiseProduct(angles).cwiseAbs();
    }
    OCTDestroyCoordinateTransformation(unproject);
  }
  OSRRelease(globe);
  return scale;
}

// Metres east and north in a unit of the file's coordinates, at `place`.
absl::StatusOr<Vec2> MapUnit(OGRSpatialReferenceH system, const Vec2& place,
                             std::optional<double> body_radius,
                             std::vector<std::string>& warnings) {
  const bool geographic = system != nullptr && OSRIsGeographic(system) != 0;
  if (geographic || body_radius) {
    const double radian = geographic ? OSRGetAngularUnits(system, nullptr) : Radians(1);
    const double latitude = place.y() * radian;
    if (std::abs(latitude) >= kPi / 2) {
      return Invalid(" is taken to be in degrees, but its latitude is ", Degrees(latitude),
                     "; give its cell in metres instead");
    }
    return Vec2(radian * (body_radius ? MetresPerRadian(*body_radius, *body_radius, latitude)
                                      : MetresPerRadian(system, latitude)));
  }
  if (system == nullptr) return Vec2(1, 1);
  const double unit = OSRGetLinearUnits(system, nullptr);
  const std::optional<Vec2> scale = GlobalMapScale(system, place);
  if (!scale || (*scale / unit - Vec2::Ones()).cwiseAbs().maxCoeff() < 0.01) {
    return Vec2(unit, unit);
  }
  warnings.push_back(
      absl::StrCat(" has a projection that stretches the ground ", unit / scale->x(),
                   " times from west to east; its cells were given their true size"));
  return *scale;
}

// Interpolates bilinearly at pixel coordinates. Returns NaN outside the raster.
double SamplePixels(const HeightGrid& pixels, Vec2 at) {
  for (double& coordinate : at) {
    // Snap to pixels, so that a 90° rotation keeps the heights beside holes and at the border.
    if (std::abs(coordinate - std::round(coordinate)) < 1e-6) coordinate = std::round(coordinate);
  }
  if (at.minCoeff() < 0 || at.x() > pixels.columns - 1 || at.y() > pixels.rows - 1) return NAN;
  const int column = static_cast<int>(at.x());
  const int row = static_cast<int>(at.y());
  const auto along = [&](int in_row) {
    const double first = pixels.At(column, in_row);
    return at.x() == column ? first
                            : std::lerp(first, pixels.At(column + 1, in_row), at.x() - column);
  };
  return at.y() == row ? along(row) : std::lerp(along(row), along(row + 1), at.y() - row);
}

absl::StatusOr<HeightGrid> Resample(const HeightGrid& pixels, const Vec2& across, const Vec2& down,
                                    bool is_categorical, const ResourceLimits& limits) {
  HeightGrid grid;
  grid.cell = Vec2(across.norm(), down.norm());
  if (std::abs(across.x()) < 1e-9 * across.norm()) {
    grid.cell.reverseInPlace();
  } else {
    grid.cell.setConstant(grid.cell.minCoeff());
  }
  const Vec2 last(pixels.columns - 1, pixels.rows - 1);
  const Vec2 extent = across.cwiseAbs() * last.x() + down.cwiseAbs() * last.y();
  // Coarsen a long rotated strip, whose empty corners would otherwise exhaust memory.
  const Vec2 cells = extent.cwiseQuotient(grid.cell);
  const double max_nodes = std::min<double>(kMaxGridNodes, 16.0 * pixels.heights.size() + 1e6);
  grid.cell *=
      std::max({1.0, std::sqrt(cells.prod() / max_nodes), 2 * cells.maxCoeff() / max_nodes});
  grid.columns = std::max(2, static_cast<int>(extent.x() / grid.cell.x() + 1e-6) + 1);
  grid.rows = std::max(2, static_cast<int>(extent.y() / grid.cell.y() + 1e-6) + 1);
  const size_t nodes = NodeIndex(grid, 0, grid.rows);
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckTerrainNodes(nodes), ", once turned north-up, "));
  grid.heights.resize(nodes);
  CenterGrid(grid);
  const double area = across.x() * down.y() - across.y() * down.x();
  ForEachNode(grid, [&](double x, double y, double& height) {
    const Vec2 from_middle(x * down.y() - y * down.x(), y * across.x() - x * across.y());
    const Vec2 at = last / 2 + from_middle / area;
    height = SamplePixels(pixels, is_categorical ? Vec2(at.array().round()) : at);
  });
  return grid;
}

}  // namespace

absl::StatusOr<Georeference> ReadGeoreference(GDALDatasetH dataset, const PixelWindow& window,
                                              const ElevationOptions& options,
                                              std::vector<std::string>& warnings) {
  Georeference out;
  out.height_unit = HeightUnit(dataset, warnings);
  std::optional<Vec2> cell = options.cell;
  if (options.size) {
    cell =
        options.size->cwiseQuotient(Vec2(GDALGetRasterXSize(dataset), GDALGetRasterYSize(dataset)));
  }

  std::array<double, 6> map{};
  constexpr std::array<double, 6> kUnset = {0, 1, 0, 0, 0, 1};
  if (GDALGetGeoTransform(dataset, map.data()) == CE_None && map != kUnset) {
    out.has_size = true;
    out.across = Vec2(map[1], map[4]);
    out.down = Vec2(map[2], map[5]);
    if (!cell) {
      const Vec2 middle = Vec2(map[0], map[3]) +
                          out.across * static_cast<double>(2 * window.column + window.columns) / 2 +
                          out.down * static_cast<double>(2 * window.row + window.rows) / 2;
      OGRSpatialReferenceH system = GDALGetSpatialRef(dataset);
      RODASOLO_ASSIGN_OR_RETURN(const Vec2 unit,
                                MapUnit(system, middle, options.body_radius, warnings));
      if (system == nullptr && !options.body_radius && out.across.norm() <= 0.001) {
        warnings.push_back(absl::StrCat(" has no coordinate system, so its cells were taken as ",
                                        out.across.norm(),
                                        " m. If they are degrees, give a body radius"));
      }
      out.across = out.across.cwiseProduct(unit);
      out.down = out.down.cwiseProduct(unit);
    }
  }
  if (cell) {
    out.has_size = true;
    out.across = out.across.normalized() * cell->x();
    out.down = out.down.normalized() * cell->y();
  }

  const double area = std::abs(out.across.x() * out.down.y() - out.across.y() * out.down.x());
  const Vec2 sides(out.across.norm(), out.down.norm());
  const bool is_valid = area > 1e-14 && area < 1e30 && area > 0.01 * sides.prod() &&
                        sides.maxCoeff() < 1e7 * sides.minCoeff();
  if (!is_valid) return Invalid(" has cells of no sensible size or shape; fix its georeferencing");
  return out;
}

absl::StatusOr<HeightGrid> OrientNorthUp(HeightGrid pixels, const Georeference& reference,
                                         bool is_categorical, const ResourceLimits& limits) {
  const Vec2& across = reference.across;
  const Vec2& down = reference.down;
  if (std::abs(across.y()) > 1e-9 * across.norm() || std::abs(down.x()) > 1e-9 * down.norm()) {
    return Resample(pixels, across, down, is_categorical, limits);
  }
  const auto row_start = [&](int row) {
    return pixels.heights.begin() + static_cast<ptrdiff_t>(NodeIndex(pixels, 0, row));
  };
  for (int row = 0; across.x() < 0 && row < pixels.rows; ++row) {
    std::reverse(row_start(row), row_start(row + 1));
  }
  for (int row = 0; down.y() < 0 && row < pixels.rows / 2; ++row) {
    std::swap_ranges(row_start(row), row_start(row + 1), row_start(pixels.rows - 1 - row));
  }
  pixels.cell = Vec2(std::abs(across.x()), std::abs(down.y()));
  CenterGrid(pixels);
  return pixels;
}

}  // namespace rodasolo
