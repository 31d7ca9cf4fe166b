#include "io/terrain_files/raster/read_raster.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "collision/heightfield/grid.h"
#include "io/terrain_files/gdal_session.h"
#include "io/terrain_files/raster/ascii_grid.h"
#include "io/terrain_files/raster/binary_array.h"
#include "io/terrain_files/raster/gdal_raster.h"
#include "io/terrain_files/raster/georeference.h"
#include "io/terrain_files/raster/north_up.h"
#include "io/terrain_files/raster/placement.h"
#include "io/terrain_files/raster/sentinels.h"
#include "io/terrain_files/raster/text_table.h"

namespace rodasolo {
namespace {

enum class RasterKind : uint8_t { kEsriGrid, kTable, kNumpy, kRaw, kOther };

RasterKind KindOf(const std::string& path, const ElevationOptions& options) {
  if (options.as_release_0_1) return RasterKind::kOther;
  const std::string extension = RasterExtension(path);
  if (extension == ".npy") return RasterKind::kNumpy;
  if (extension == ".r16" || extension == ".r32" || extension == ".raw") {
    const bool has_header =
        FindSidecar(path, ".hdr") || FindSidecar(path + ".", ".hdr") || FindSidecar(path, ".lbl");
    return has_header ? RasterKind::kOther : RasterKind::kRaw;
  }
  if (IsEsriGrid(path)) return RasterKind::kEsriGrid;
  const bool is_table = extension == ".csv" || extension == ".tsv" || extension == ".xyz";
  return is_table ? RasterKind::kTable : RasterKind::kOther;
}

// Text with a name such as .txt may be in one of GDAL's formats, and is otherwise a table.
bool IsLeftAsTable(const std::string& path, const absl::StatusOr<Raster>& opened) {
  const std::string extension = RasterExtension(path);
  if (opened.ok()) return opened->format == "ASCII Gridded XYZ" && extension != ".gz";
  return absl::IsUnimplemented(opened.status()) && (extension == ".txt" || extension == ".asc");
}

absl::StatusOr<Raster> OpenRaster(const std::string& path, const ElevationOptions& options,
                                  bool with_gdal, const ResourceLimits& limits,
                                  std::vector<std::string>& warnings) {
  RasterKind kind = KindOf(path, options);
  if (kind == RasterKind::kRaw) return OpenRawArray(path, options.columns, limits, warnings);
  if (options.columns) {
    return Invalid(" gives its own columns; only a .r16, .r32 or .raw file needs them");
  }
  if (kind == RasterKind::kNumpy) return OpenNumpyArray(path, limits);
  if (with_gdal && kind != RasterKind::kTable) {
    absl::StatusOr<Raster> raster = OpenWithGdal(path, options, limits, warnings);
    if (kind == RasterKind::kOther && IsLeftAsTable(path, raster)) {
      kind = RasterKind::kTable;
    } else if (!absl::IsUnimplemented(raster.status())) {
      return raster;
    } else if (kind == RasterKind::kOther) {
      return Invalid(raster.status().message());
    }
  }
  absl::StatusOr<Raster> raster = kind == RasterKind::kTable ? OpenTextTable(path, limits, warnings)
                                                             : OpenEsriGrid(path, limits);
  if (raster.ok() && with_gdal) raster->system = ReadPrjFile(path);
  return raster;
}

absl::StatusOr<PixelWindow> ChooseWindow(const Raster& raster, const ElevationOptions& options,
                                         const ResourceLimits& limits) {
  const int64_t columns = raster.columns;
  const int64_t rows = raster.rows;
  const std::string has = absl::StrCat(" has ", columns, " × ", rows, " pixels");
  const PixelWindow window = options.window.value_or(PixelWindow{0, 0, columns, rows});
  if (window.column + window.columns > columns || window.row + window.rows > rows) {
    return Invalid(has, ", but the window ends at ", window.column + window.columns, " × ",
                   window.row + window.rows, "; a window is [column, row, columns, rows]");
  }
  if (std::min(window.columns, window.rows) < (options.is_categorical ? 1 : 2)) {
    return Invalid(has, "; terrain needs at least 2 × 2");
  }
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckTerrainNodes(window.columns * window.rows), " "));
  if (window.columns * window.rows > kMaxGridNodes) {
    const int64_t wide = std::min<int64_t>(columns, 4096);
    const int64_t high = std::min<int64_t>(rows, 4096);
    return Invalid(has, ", and at most ", kMaxGridNodes,
                   " are held in memory; read a part, such as its middle with the window [",
                   (columns - wide) / 2, ", ", (rows - high) / 2, ", ", wide, ", ", high, "]");
  }
  return window;
}

std::vector<double> AbsentClasses(const HeightGrid& pixels, std::vector<double> classes) {
  double last = NAN;
  for (const double value : pixels.heights) {
    if (value != last) std::erase(classes, value);
    last = value;
  }
  return classes;
}

// Image editors save grey pictures with a palette, whose indices are in no order. A map of classes
// is read by index, unless the classes that are asked for are its greys, or only its reds.
void LookUpPalette(const Raster& raster, const ElevationOptions& options, HeightGrid& pixels) {
  if (raster.palette.empty()) return;
  HeightGrid reds = pixels;
  for (double& value : reds.heights) {
    const bool listed = value >= 0 && value < static_cast<double>(raster.palette.size());
    value = listed ? raster.palette[static_cast<size_t>(value)] : NAN;
  }
  const auto has_classes = [&](const HeightGrid& grid) {
    return !options.classes.empty() && AbsentClasses(grid, options.classes).empty();
  };
  if (!options.is_categorical || options.as_release_0_1 ||
      (has_classes(reds) && (raster.has_grey_palette || !has_classes(pixels)))) {
    pixels = std::move(reds);
  }
}

void ConvertToMetres(const Raster& raster, double unit, std::optional<double> nodata,
                     HeightGrid& pixels) {
  if (nodata && raster.is_float32 && std::abs(*nodata) < 1e38) nodata = static_cast<float>(*nodata);
  // Files often mark missing data with the lowest float, and do not declare it.
  constexpr double kMaxHeight = 1e15;
  for (double& value : pixels.heights) {
    const double height = (value * raster.scale + raster.offset) * unit;
    value = value != nodata && std::abs(height) < kMaxHeight ? height : NAN;
  }
}

// A file of planetary radii with no coordinate system may still have the mean one as its offset.
std::optional<double> BodyRadiusOf(const Raster& raster, double unit) {
  OGRSpatialReferenceH system = raster.system.get();
  if (system != nullptr && OSRIsLocal(system) == 0) return OSRGetSemiMajor(system, nullptr);
  return raster.offset > 0 ? std::optional(raster.offset * unit) : std::nullopt;
}

// A map that misses the terrain is an error only if both files say what their coordinates mean.
absl::Status ReportMissedTerrain(const Raster& raster, const MapFrame& terrain,
                                 std::vector<std::string>& warnings) {
  constexpr const char* kMisses =
      " has no data over the terrain, by the georeference of both files";
  if (raster.system != nullptr && !terrain.system.empty()) {
    return Invalid(kMisses, "; check their coordinate systems, or give the map a center");
  }
  warnings.push_back(absl::StrCat(kMisses, ", so it was centred on the origin"));
  return absl::OkStatus();
}

absl::StatusOr<HeightGrid> PutInWorld(const Raster& raster, HeightGrid pixels,
                                      const Georeference& reference,
                                      const ElevationOptions& options, const ResourceLimits& limits,
                                      std::vector<std::string>& warnings) {
  const bool is_placed = options.terrain && raster.transform;
  if (is_placed && !options.size) {
    RODASOLO_ASSIGN_OR_RETURN(std::optional<HeightGrid> placed,
                              PlaceOnTerrain(raster, pixels, *options.terrain, limits));
    if (placed) return *std::move(placed);
    RODASOLO_RETURN_IF_ERROR(ReportMissedTerrain(raster, *options.terrain, warnings));
  }
  RODASOLO_ASSIGN_OR_RETURN(
      HeightGrid grid, OrientNorthUp(std::move(pixels), reference, options.is_categorical, limits));
  if (is_placed && options.size) {
    const MapFrame& terrain = *options.terrain;
    const std::optional<Vec2> center = CenterOnTerrain(raster, terrain);
    const Eigen::AlignedBox2d reach(Vec2(terrain.low - *options.size / 2),
                                    Vec2(terrain.high + *options.size / 2));
    if (center && reach.contains(*center)) grid.corner += *center;
  }
  return grid;
}

}  // namespace

bool NeedsGdal(const std::string& path, const ElevationOptions& options) {
  const RasterKind kind = KindOf(path, options);
  if (kind == RasterKind::kNumpy || kind == RasterKind::kRaw) return false;
  std::error_code error;
  return kind == RasterKind::kOther || FindSidecar(path, ".prj") ||
         std::filesystem::exists(path + ".aux.xml", error);
}

absl::StatusOr<Elevation> ReadRaster(const std::string& path, const ElevationOptions& options,
                                     bool with_gdal, const ResourceLimits& limits) {
  const GdalSession session;
  Elevation out;
  RODASOLO_ASSIGN_OR_RETURN(const Raster raster,
                            OpenRaster(path, options, with_gdal, limits, out.warnings));
  out.format = raster.format;
  if (with_gdal && raster.transform && !HasProjDatabase()) {
    out.warnings.emplace_back(
        " may have the wrong scale, since PROJ's proj.db is missing or is of another version; "
        "install proj-data, or correct the variables PROJ_DATA and PROJ_LIB");
  }
  RODASOLO_ASSIGN_OR_RETURN(const PixelWindow window, ChooseWindow(raster, options, limits));
  // A class has no unit, and the scale of a placed map is the terrain's.
  std::vector<std::string> ignored;
  std::vector<std::string>& notes = options.is_categorical ? ignored : out.warnings;
  double unit = HeightUnit(raster, notes);
  if (options.is_categorical && !options.as_release_0_1) unit = 1;
  RODASOLO_ASSIGN_OR_RETURN(const Georeference reference,
                            ReadGeoreference(raster, window, options, notes));
  out.has_size = reference.has_size;
  out.holds_depths = HoldsDepths(raster);
  out.body_radius = BodyRadiusOf(raster, unit);

  RODASOLO_ASSIGN_OR_RETURN(HeightGrid pixels, raster.read(window));
  LookUpPalette(raster, options, pixels);
  // A picture uses its whole range for heights.
  const bool is_picture = raster.is_unsigned && raster.system == nullptr;
  if (!options.is_categorical && !options.nodata && !is_picture) {
    RemoveSentinels(pixels, out.warnings);
  }
  ConvertToMetres(raster, unit, options.nodata, pixels);
  if (!options.classes.empty()) out.absent_classes = AbsentClasses(pixels, options.classes);
  RODASOLO_ASSIGN_OR_RETURN(
      out.grid, PutInWorld(raster, std::move(pixels), reference, options, limits, out.warnings));
  if (std::ranges::all_of(out.grid.heights, [](double height) { return std::isnan(height); })) {
    return Invalid(options.window ? " has no data in that window" : " has no data in any pixel");
  }
  if (!options.is_categorical) out.frame = FrameOf(raster, window, reference, out.grid);
  return out;
}

}  // namespace rodasolo
