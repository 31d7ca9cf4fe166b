#include "io/terrain_files/raster/georeference.h"

#include <cpl_conv.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "base/error.h"

namespace rodasolo {
namespace {

using Matrix2 = Eigen::Matrix2d;

// Survey grids such as UTM are within this of true scale, and their users work in grid metres.
constexpr double kMaxKeptDistortion = 0.003;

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

// The ground metres in a unit of a projected map at `place`, as a matrix J whose columns belong to
// the map's x and y. The tangents tx and ty of the ellipsoid along those axes come from central
// differences of geocentric points, which have no singularity at a pole. The ground's x is along
// tx:
//   J = [ |tx|   tx · ty / |tx|   ]
//       [  0    |tx × ty| / |tx|  ]
std::optional<Matrix2> GroundPerMapUnit(OGRSpatialReferenceH system, const Vec2& place) {
  const SpatialReference globe = OwnSystem(OSRCloneGeogCS(system));
  if (globe == nullptr) return std::nullopt;
  OGRCoordinateTransformationH unproject = OCTNewCoordinateTransformation(system, globe.get());
  if (unproject == nullptr) return std::nullopt;
  const double equatorial = OSRGetSemiMajor(globe.get(), nullptr);
  const double step = 1e-5 * equatorial / OSRGetLinearUnits(system, nullptr);
  std::array<double, 4> x = {place.x() - step, place.x() + step, place.x(), place.x()};
  std::array<double, 4> y = {place.y(), place.y(), place.y() - step, place.y() + step};
  const bool found = OCTTransform(unproject, 4, x.data(), y.data(), nullptr) != 0;
  OCTDestroyCoordinateTransformation(unproject);
  if (!found) return std::nullopt;

  const double radian = OSRGetAngularUnits(globe.get(), nullptr);
  const double flatness = Square(OSRGetSemiMinor(globe.get(), nullptr) / equatorial);  // 1 − e².
  const auto geocentric = [&](int i) {
    const double longitude = x[i] * radian;
    const double latitude = y[i] * radian;
    const double normal = equatorial / std::sqrt(1 - (1 - flatness) * Square(std::sin(latitude)));
    return Vec3(normal * std::cos(latitude) * std::cos(longitude),
                normal * std::cos(latitude) * std::sin(longitude),
                normal * flatness * std::sin(latitude));
  };
  const Vec3 along_x = (geocentric(1) - geocentric(0)) / (2 * step);
  const Vec3 along_y = (geocentric(3) - geocentric(2)) / (2 * step);
  Matrix2 ground;
  ground << along_x.squaredNorm(), along_x.dot(along_y), 0, along_x.cross(along_y).norm();
  ground /= along_x.norm();
  if (!ground.allFinite()) return std::nullopt;
  return ground;
}

// Release 0.1 corrected only these projections, and only by more than 1%.
bool WasCorrectedInRelease(OGRSpatialReferenceH system, double distortion) {
  const char* name = OSRGetAttrValue(system, "PROJECTION", 0);
  return distortion >= 0.01 && name != nullptr &&
         (absl::StartsWith(name, "Equirectangular") || absl::StartsWith(name, "Mercator"));
}

Matrix2 ProjectedUnit(OGRSpatialReferenceH system, const Vec2& place,
                      const ElevationOptions& options, std::vector<std::string>& warnings) {
  const double unit = OSRGetLinearUnits(system, nullptr);
  Matrix2 nominal = unit * Matrix2::Identity();
  if (OSRIsProjected(system) == 0) return nominal;
  std::optional<Matrix2> ground = GroundPerMapUnit(system, place);
  if (!ground) {
    warnings.emplace_back(
        " lies where its projection cannot be inverted, so its cells keep the map's size; give "
        "its cell if that is wrong");
    return nominal;
  }
  const double distortion = (*ground - nominal).cwiseAbs().maxCoeff() / unit;
  if (distortion < kMaxKeptDistortion ||
      (options.as_release_0_1 && !WasCorrectedInRelease(system, distortion))) {
    return nominal;
  }
  // A slight shear is not worth the resampling.
  const double shear = std::atan2((*ground)(0, 1), (*ground)(1, 1));
  const bool is_sheared = std::abs(shear) >= kMaxKeptDistortion;
  if (!is_sheared) (*ground)(0, 1) = 0;
  warnings.push_back(absl::StrFormat(
      " has a projection that distorts the ground, so its cells were given their true shape: "
      "%.4f times the map's size along x, and %.4f along y%s",
      (*ground)(0, 0) / unit, (*ground)(1, 1) / unit,
      is_sheared ? absl::StrFormat(", sheared by %.1f°", std::abs(Degrees(shear))) : ""));
  return *ground;
}

// Turns a step in the file's coordinates at `place` into metres east and north.
absl::StatusOr<Matrix2> MapUnit(OGRSpatialReferenceH system, const Vec2& place,
                                const ElevationOptions& options,
                                std::vector<std::string>& warnings) {
  const bool geographic = system != nullptr && OSRIsGeographic(system) != 0;
  if (const std::optional<double> radius = options.body_radius; geographic || radius) {
    const double radian = geographic ? OSRGetAngularUnits(system, nullptr) : Radians(1);
    const double latitude = place.y() * radian;
    if (std::abs(latitude) >= kPi / 2) {
      return Invalid(" is taken to be in degrees, but its latitude is ", Degrees(latitude),
                     "; give its cell in metres instead");
    }
    const Vec2 metres = radian * (radius ? MetresPerRadian(*radius, *radius, latitude)
                                         : MetresPerRadian(system, latitude));
    return Matrix2(metres.asDiagonal());
  }
  if (system == nullptr) return Matrix2(Matrix2::Identity());
  return ProjectedUnit(system, place, options, warnings);
}

Vec2 MiddleOnMap(const GeoTransform& map, const PixelWindow& window) {
  return Vec2(map[0], map[3]) +
         Vec2(map[1], map[4]) * static_cast<double>(2 * window.column + window.columns) / 2 +
         Vec2(map[2], map[5]) * static_cast<double>(2 * window.row + window.rows) / 2;
}

// Global models have cells of up to a minute of arc. A scan as fine in metres lies near its origin.
bool MayBeDegrees(double cell, const Vec2& middle) {
  const bool is_on_globe = std::abs(middle.x()) <= 360 && std::abs(middle.y()) <= 90;
  return cell <= 0.001 || (cell < 0.02 && is_on_globe && middle.norm() > 10);
}

}  // namespace

double HeightUnit(const Raster& raster, std::vector<std::string>& warnings) {
  const std::string name = absl::AsciiStrToLower(raster.unit);
  if (const std::optional<double> metres = MetresIn(name)) return *metres;
  OGRSpatialReferenceH system = raster.system.get();
  if (system != nullptr && OSRIsVertical(system) != 0) {
    return OSRGetTargetLinearUnits(system, "VERT_CS", nullptr);
  }
  if (!name.empty() && name != "unspecified") {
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

bool HoldsDepths(const Raster& raster) {
  OGRAxisOrientation up = OAO_Up;
  if (raster.system != nullptr && OSRIsVertical(raster.system.get()) != 0) {
    OSRGetAxis(raster.system.get(), "VERT_CS", 0, &up);
  }
  return up == OAO_Down;
}

bool HasProjDatabase() {
  constexpr int kWgs84 = 4326;
  const SpatialReference system = OwnSystem(OSRNewSpatialReference(nullptr));
  return OSRImportFromEPSG(system.get(), kWgs84) == OGRERR_NONE;
}

absl::StatusOr<Georeference> ReadGeoreference(const Raster& raster, const PixelWindow& window,
                                              const ElevationOptions& options,
                                              std::vector<std::string>& warnings) {
  Georeference out;
  const bool is_given = options.cell || options.size;
  if (raster.transform) {
    const GeoTransform& map = *raster.transform;
    out.has_size = true;
    out.across = Vec2(map[1], map[4]);
    out.down = Vec2(map[2], map[5]);
    if (!is_given) {
      OGRSpatialReferenceH system = raster.system.get();
      if (system == nullptr && !options.body_radius && raster.is_in_degrees) {
        return Invalid(" is in degrees, but does not say on which planet; give a body radius: ",
                       "6371000 for Earth, 1737400 for the Moon or 3389500 for Mars");
      }
      RODASOLO_ASSIGN_OR_RETURN(const Matrix2 unit,
                                MapUnit(system, MiddleOnMap(map, window), options, warnings));
      if (system == nullptr && !options.body_radius &&
          MayBeDegrees(out.across.norm(), MiddleOnMap(map, window))) {
        warnings.push_back(absl::StrCat(" has no coordinate system, so its cells were taken as ",
                                        out.across.norm(),
                                        " m. If they are degrees, give a body radius"));
      }
      out.across = unit * out.across;
      out.down = unit * out.down;
    }
  }
  if (is_given) {
    const Vec2 cell = options.size
                          ? Vec2(options.size->cwiseQuotient(Vec2(raster.columns, raster.rows)))
                          : *options.cell;
    out.has_size = true;
    out.across = out.across.normalized() * cell.x();
    out.down = out.down.normalized() * cell.y();
  }

  const double area = std::abs(out.across.x() * out.down.y() - out.across.y() * out.down.x());
  const Vec2 sides(out.across.norm(), out.down.norm());
  const bool is_valid = area > 1e-14 && area < 1e30 && area > 0.01 * sides.prod() &&
                        sides.maxCoeff() < 1e7 * sides.minCoeff();
  if (!is_valid) return Invalid(" has cells of no sensible size or shape; fix its georeferencing");
  return out;
}

std::string WktOf(const SpatialReference& system) {
  char* text = nullptr;
  const std::array<const char*, 2> format = {"FORMAT=WKT2_2019", nullptr};
  if (system != nullptr) OSRExportToWktEx(system.get(), &text, format.data());
  std::string wkt = text == nullptr ? "" : text;
  CPLFree(text);
  return wkt;
}

std::optional<MapFrame> FrameOf(const Raster& raster, const PixelWindow& window,
                                const Georeference& reference, const HeightGrid& grid) {
  if (!raster.transform) return std::nullopt;
  const GeoTransform& map = *raster.transform;
  Matrix2 map_per_pixel;
  map_per_pixel << map[1], map[2], map[4], map[5];
  Matrix2 world_per_pixel;
  world_per_pixel << reference.across, reference.down;
  const Matrix2 axes = map_per_pixel * world_per_pixel.inverse();
  return MapFrame{.system = WktOf(raster.system),
                  .origin = MiddleOnMap(map, window),
                  .x_axis = axes.col(0),
                  .y_axis = axes.col(1),
                  .low = grid.corner,
                  .high = -grid.corner};
}

}  // namespace rodasolo
