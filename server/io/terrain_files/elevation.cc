#include "io/terrain_files/elevation.h"

#include <cpl_string.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "collision/heightfield/grid.h"
#include "io/terrain_files/gdal_session.h"
#include "io/terrain_files/georeference.h"
#include "io/terrain_files/local_file.h"

namespace rodasolo {
namespace {

// ReadElevation prepends the file's path to the errors and warnings of these functions.

absl::StatusOr<GdalDataset> OpenRaster(const std::string& path, const ResourceLimits& limits) {
  static constexpr auto kDrivers =
      std::to_array<const char*>({"GTiff", "AAIGrid", "PDS", "PDS4", "ISIS3", "PNG", nullptr});
  // By default, an ASCII grid's decimals are rounded to single precision.
  CPLSetThreadLocalConfigOption("AAIGRID_DATATYPE", "Float64");
  GdalDataset dataset(GDALOpenEx(path.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY, kDrivers.data(),
                                 nullptr, nullptr));
  if (dataset == nullptr || GDALGetRasterCount(dataset.get()) == 0) {
    return Invalid(" cannot be read as a GeoTIFF, ESRI ASCII, PDS, ISIS or PNG file",
                   GdalSession::LastError(), "; gdal_translate converts other formats");
  }
  const CPLStringList files(GDALGetFileList(dataset.get()));
  for (int i = 0; i < files.size(); ++i) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckFile(files[i]), " needs a file that "));
  }
  return dataset;
}

absl::StatusOr<PixelWindow> ChooseWindow(GDALDatasetH dataset, const ElevationOptions& options,
                                         const ResourceLimits& limits) {
  const int64_t columns = GDALGetRasterXSize(dataset);
  const int64_t rows = GDALGetRasterYSize(dataset);
  const std::string has = absl::StrCat(" has ", columns, " × ", rows, " pixels");
  const PixelWindow window = options.window.value_or(PixelWindow{0, 0, columns, rows});
  if (window.column + window.columns > columns || window.row + window.rows > rows) {
    return Invalid(has, ", but the window ends at ", window.column + window.columns, " × ",
                   window.row + window.rows, "; a window is [column, row, columns, rows]");
  }
  if (window.columns < 2 || window.rows < 2) return Invalid(has, "; terrain needs at least 2 × 2");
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

// Returns the raw values in the file's order, with NaN for no data.
absl::StatusOr<HeightGrid> ReadPixels(GDALRasterBandH band, const PixelWindow& window,
                                      const ResourceLimits& limits) {
  HeightGrid pixels;
  pixels.columns = static_cast<int>(window.columns);
  pixels.rows = static_cast<int>(window.rows);
  pixels.heights.resize(NodeIndex(pixels, 0, pixels.rows));
  const bool masked = (GDALGetMaskFlags(band) & GMF_ALL_VALID) == 0;
  std::vector<uint8_t> valid;

  // Read in strips, so that GDAL's cache never holds a second copy of the raster.
  constexpr int kStrip = 512;
  for (int row = 0; row < pixels.rows; row += kStrip) {
    RODASOLO_RETURN_IF_ERROR(Prefixed(limits.CheckCancelled(), " "));
    const int rows = std::min(kStrip, pixels.rows - row);
    const auto read = [&](GDALRasterBandH from, void* to, GDALDataType type) {
      return GDALRasterIO(from, GF_Read, static_cast<int>(window.column),
                          static_cast<int>(window.row) + row, pixels.columns, rows, to,
                          pixels.columns, rows, type, 0, 0) == CE_None;
    };
    double* strip = &pixels.heights[NodeIndex(pixels, 0, row)];
    valid.resize(masked ? NodeIndex(pixels, 0, rows) : 0);
    if (!read(band, strip, GDT_Float64) ||
        (masked && !read(GDALGetMaskBand(band), valid.data(), GDT_Byte))) {
      return Invalid(" is damaged or cut short", GdalSession::LastError());
    }
    for (size_t i = 0; i < valid.size(); ++i) {
      if (valid[i] == 0) strip[i] = NAN;
    }
    GDALFlushRasterCache(band);
  }
  return pixels;
}

// Image editors save grey pictures with a palette, whose indices are in no order.
void LookUpGreys(GDALColorTableH palette, HeightGrid& pixels) {
  for (double& value : pixels.heights) {
    const bool listed = value >= 0 && value < GDALGetColorEntryCount(palette);
    value =
        listed ? static_cast<double>(GDALGetColorEntry(palette, static_cast<int>(value))->c1) : NAN;
  }
}

void ConvertToMetres(GDALRasterBandH band, double unit, std::optional<double> nodata,
                     HeightGrid& pixels) {
  if (nodata && GDALGetRasterDataType(band) == GDT_Float32 && std::abs(*nodata) < 1e38) {
    nodata = static_cast<float>(*nodata);
  }
  const double scale = GDALGetRasterScale(band, nullptr);
  const double offset = GDALGetRasterOffset(band, nullptr);
  // Files often mark missing data with the lowest float, and do not declare it.
  constexpr double kMaxHeight = 1e15;
  for (double& value : pixels.heights) {
    const double height = (value * scale + offset) * unit;
    value = value != nodata && std::abs(height) < kMaxHeight ? height : NAN;
  }
}

absl::StatusOr<Elevation> ReadRaster(const std::string& path, const ElevationOptions& options,
                                     const ResourceLimits& limits) {
  const GdalSession session;
  RODASOLO_ASSIGN_OR_RETURN(const GdalDataset dataset, OpenRaster(path, limits));
  RODASOLO_ASSIGN_OR_RETURN(const PixelWindow window, ChooseWindow(dataset.get(), options, limits));
  Elevation out;
  GDALDriverH driver = GDALGetDatasetDriver(dataset.get());
  out.format = GDALGetDriverLongName(driver);
  RODASOLO_ASSIGN_OR_RETURN(const Georeference reference,
                            ReadGeoreference(dataset.get(), window, options, out.warnings));
  out.has_size = reference.has_size;

  GDALRasterBandH band = GDALGetRasterBand(dataset.get(), 1);
  const int bands = GDALGetRasterCount(dataset.get());
  if (bands > 1 &&
      GDALGetRasterColorInterpretation(GDALGetRasterBand(dataset.get(), 2)) != GCI_AlphaBand) {
    out.warnings.push_back(absl::StrCat(" has ", bands, " bands; the first was taken as height"));
  }
  RODASOLO_ASSIGN_OR_RETURN(HeightGrid pixels, ReadPixels(band, window, limits));
  GDALColorTableH palette = GDALGetRasterColorTable(band);
  if (palette != nullptr && std::string(GDALGetDriverShortName(driver)) == "PNG") {
    LookUpGreys(palette, pixels);
  }
  ConvertToMetres(band, reference.height_unit, options.nodata, pixels);
  RODASOLO_ASSIGN_OR_RETURN(
      out.grid, OrientNorthUp(std::move(pixels), reference, options.is_categorical, limits));
  if (std::ranges::all_of(out.grid.heights, [](double height) { return std::isnan(height); })) {
    return Invalid(options.window ? " has no data in that window" : " has no data in any pixel");
  }
  return out;
}

}  // namespace

absl::StatusOr<Elevation> ReadElevation(const std::string& path, const ElevationOptions& options,
                                        const ResourceLimits& limits) {
  RODASOLO_ASSIGN_OR_RETURN(const std::string local, LocalFile(path, limits));
  absl::StatusOr<Elevation> elevation = ReadRaster(local, options, limits);
  if (!elevation.ok()) return Prefixed(elevation.status(), path);
  for (std::string& warning : elevation->warnings) warning.insert(0, path);
  return elevation;
}

}  // namespace rodasolo
