#include "io/terrain_files/raster/gdal_raster.h"

#include <cpl_string.h>

#include <algorithm>
#include <cmath>
#include <fstream>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/error.h"
#include "io/terrain_files/gdal_session.h"
#include "io/terrain_files/raster/ascii_grid.h"

namespace rodasolo {
namespace {

std::string TextOf(const char* text) { return text == nullptr ? "" : text; }

std::string DriverOf(GDALDatasetH dataset) {
  return GDALGetDriverShortName(GDALGetDatasetDriver(dataset));
}

GdalDataset OpenDataset(const std::string& name) {
  return GdalDataset(
      GDALOpenEx(name.c_str(), GDAL_OF_RASTER | GDAL_OF_READONLY, nullptr, nullptr, nullptr));
}

// The label must describe this very file.
GdalDataset OpenThroughLabel(const std::string& path) {
  for (const char* extension : {".lbl", ".xml", ".ers"}) {
    const std::optional<std::string> label = FindSidecar(path, extension);
    GdalDataset dataset = label ? OpenDataset(*label) : nullptr;
    const CPLStringList files(dataset ? GDALGetFileList(dataset.get()) : nullptr);
    if (files.FindString(path.c_str()) >= 0) return dataset;
  }
  return nullptr;
}

absl::StatusOr<GdalDataset> OpenFile(const std::string& path) {
  if (GdalDataset dataset = OpenDataset(path)) return dataset;
  const std::string reason = GdalSession::LastError();
  if (GdalDataset dataset = OpenThroughLabel(path)) return dataset;
  const std::string extension = RasterExtension(path);
  if (extension == ".exr" && GDALGetDriverByName("EXR") == nullptr) {
    return Invalid(
        " is an OpenEXR picture, which this build of GDAL does not read; export it as "
        "a TIFF of floats, or as .r32");
  }
  if (std::ranges::count(std::array{".zip", ".gz", ".tar", ".tgz", ".npz"}, extension) > 0) {
    return Invalid(" is an archive; unpack it, and name the raster that it holds");
  }
  return absl::UnimplementedError(absl::StrCat(
      " cannot be read as a GeoTIFF or any other raster", reason,
      ". Bare pixels need their .hdr or .lbl file beside them. A VRT or a web service is not "
      "opened, but gdal_translate converts it"));
}

bool NamesHeights(const std::string& name) {
  static constexpr auto kWords =
      std::to_array<std::string_view>({"z", "dem", "dtm", "dsm", "elev", "elevation", "height",
                                       "heights", "altitude", "topo", "topography", "bathymetry"});
  const std::vector<std::string> words =
      absl::StrSplit(absl::AsciiStrToLower(name), absl::ByAnyChar(" _-/()0123456789"));
  return std::ranges::find_first_of(words, kWords) != words.end();
}

// The only name that stands for heights.
std::optional<size_t> FindHeights(const std::vector<std::string>& names) {
  if (std::ranges::count_if(names, NamesHeights) != 1) return std::nullopt;
  return std::ranges::find_if(names, NamesHeights) - names.begin();
}

// A container such as netCDF has no bands of its own, but a subdataset for each layer.
absl::StatusOr<GdalDataset> OpenLayer(GDALDatasetH container, std::vector<std::string>& warnings) {
  std::vector<std::string> addresses;
  std::vector<std::string> names;
  for (int i = 1;; ++i) {
    const std::string address =
        TextOf(CSLFetchNameValue(GDALGetMetadata(container, "SUBDATASETS"),
                                 absl::StrCat("SUBDATASET_", i, "_NAME").c_str()));
    if (address.empty()) break;
    if (address.ends_with("_bnds")) continue;  // The edges of the cells, in the CF conventions.
    addresses.push_back(address);
    names.push_back(address.substr(address.rfind(':') + 1));
  }
  if (names.empty()) return Invalid(" holds no raster");
  const std::optional<size_t> chosen = names.size() == 1 ? 0 : FindHeights(names);
  const size_t count = names.size();
  const std::string name = names[chosen.value_or(0)];
  names.resize(std::min<size_t>(count, 20));
  const std::string has =
      absl::StrCat(" has ", count, " layers (", absl::StrJoin(names, ", "), ")");
  if (!chosen) {
    return Invalid(has, ", and no single one is named as heights; gdal_translate extracts one");
  }
  if (count > 1) warnings.push_back(absl::StrCat(has, "; ", name, " was taken as height"));
  GdalDataset layer = OpenDataset(addresses[*chosen]);
  if (layer == nullptr || GDALGetRasterCount(layer.get()) == 0) {
    return Invalid(" has a layer ", name, " that cannot be read", GdalSession::LastError());
  }
  return layer;
}

// Compares a sample of the first three bands.
bool IsGreyPicture(GDALDatasetH dataset) {
  constexpr int kSide = 64;
  constexpr int kCount = kSide * kSide;
  const int columns = std::min(GDALGetRasterXSize(dataset), 1024);
  const int rows = std::min(GDALGetRasterYSize(dataset), 1024);
  std::vector<float> values(3 * kCount);
  return GDALDatasetRasterIO(dataset, GF_Read, (GDALGetRasterXSize(dataset) - columns) / 2,
                             (GDALGetRasterYSize(dataset) - rows) / 2, columns, rows, values.data(),
                             kSide, kSide, GDT_Float32, 3, nullptr, 0, 0, 0) == CE_None &&
         std::equal(values.begin() + kCount, values.end(), values.begin());
}

constexpr const char* kColourWarning =
    " is a colour picture, whose red was taken as height; the colours of a shaded map or of "
    "Terrain-RGB are not heights, so use a grey picture or an elevation model";

GDALRasterBandH ChooseBand(GDALDatasetH dataset, bool by_name, std::vector<std::string>& warnings) {
  std::vector<std::string> names;
  for (int i = 1; i <= GDALGetRasterCount(dataset); ++i) {
    GDALRasterBandH band = GDALGetRasterBand(dataset, i);
    if (i > 1 && GDALGetRasterColorInterpretation(band) == GCI_AlphaBand) break;
    names.push_back(TextOf(GDALGetDescription(band)));
  }
  GDALRasterBandH first = GDALGetRasterBand(dataset, 1);
  if (names.size() == 1) return first;
  const std::string has = absl::StrCat(" has ", names.size(), " bands; ");
  if (const std::optional<size_t> named = FindHeights(names); named && by_name) {
    warnings.push_back(absl::StrCat(has, "\"", names[*named], "\" was taken as height"));
    return GDALGetRasterBand(dataset, static_cast<int>(*named) + 1);
  }
  // Some formats put a coloured picture of the heights before them.
  GDALRasterBandH last = GDALGetRasterBand(dataset, static_cast<int>(names.size()));
  if (by_name && GDALGetRasterDataType(first) == GDT_Byte &&
      GDALGetRasterDataType(last) != GDT_Byte) {
    return last;
  }
  if (names.size() != 3 || GDALGetRasterColorInterpretation(first) != GCI_RedBand) {
    warnings.push_back(has + "the first was taken as height");
  } else if (!IsGreyPicture(dataset)) {
    warnings.emplace_back(kColourWarning);
  }
  return first;
}

// In a picture, a palette holds the values. In a map format, it only colours them.
void ReadPalette(GDALRasterBandH band, const std::string& driver, Raster& raster) {
  static constexpr auto kPictures =
      std::to_array<std::string_view>({"PNG", "BMP", "GIF", "BIGGIF", "TGA", "XPM"});
  GDALColorTableH palette = GDALGetRasterColorTable(band);
  if (palette == nullptr || std::ranges::count(kPictures, driver) == 0) return;
  raster.has_grey_palette = true;
  for (int i = 0; i < GDALGetColorEntryCount(palette); ++i) {
    const GDALColorEntry& colour = *GDALGetColorEntry(palette, i);
    raster.palette.push_back(colour.c1);
    if (colour.c1 != colour.c2 || colour.c1 != colour.c3) raster.has_grey_palette = false;
  }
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

// GDAL fills the rest of a short ENVI file with zeros.
absl::Status CheckEnviSize(GDALDatasetH dataset, GDALRasterBandH band) {
  const auto item = [&](const char* key) {
    return CPLAtof(TextOf(GDALGetMetadataItem(dataset, key, "ENVI")).c_str());
  };
  std::error_code error;
  const auto size = std::filesystem::file_size(GDALGetDescription(dataset), error);
  const double needed =
      item("header_offset") + 1.0 * GDALGetRasterXSize(dataset) * GDALGetRasterYSize(dataset) *
                                  GDALGetRasterCount(dataset) *
                                  GDALGetDataTypeSizeBytes(GDALGetRasterDataType(band));
  if (item("file_compression") != 0 || static_cast<double>(size) >= needed) return absl::OkStatus();
  return Invalid(" is cut short: it has ", size, " bytes, and its header describes ", needed);
}

// netCDF files often give only the unit of their axes.
bool HasAxisInDegrees(GDALDatasetH dataset) {
  for (char** item = GDALGetMetadata(dataset, nullptr); item != nullptr && *item != nullptr;
       ++item) {
    if (absl::EndsWith(*item, "#units=degrees_east")) return true;
  }
  return false;
}

absl::StatusOr<HeightGrid> ReadBand(GDALRasterBandH band, const PixelWindow& window) {
  HeightGrid pixels = BlankPixels(window);
  const bool masked = (GDALGetMaskFlags(band) & GMF_ALL_VALID) == 0;
  std::vector<uint8_t> valid;

  // Read in strips, so that GDAL's cache never holds a second copy of the raster.
  constexpr int kStrip = 512;
  for (int row = 0; row < pixels.rows; row += kStrip) {
    const int rows = std::min(kStrip, pixels.rows - row);
    const auto read = [&](GDALRasterBandH from, void* to, GDALDataType type) {
      return GDALRasterIO(from, GF_Read, static_cast<int>(window.column),
                          static_cast<int>(window.row) + row, pixels.columns, rows, to,
                          pixels.columns, rows, type, 0, 0) == CE_None;
    };
    double* strip = &pixels.heights[row * window.columns];
    valid.resize(masked ? rows * window.columns : 0);
    if (!read(band, strip, GDT_Float64) ||
        (masked && !read(GDALGetMaskBand(band), valid.data(), GDT_Byte))) {
      return Invalid(" is damaged or cut short", GdalSession::LastError());
    }
    for (size_t i = 0; i < valid.size(); ++i) {
      if (valid[i] == 0) strip[i] = NAN;
    }
    GDALFlushRasterCache(band);
  }
  // Before version 3.7, GDAL has no type for signed bytes.
  if (GDALGetRasterDataType(band) == GDT_Byte &&
      TextOf(GDALGetMetadataItem(band, "PIXELTYPE", "IMAGE_STRUCTURE")) == "SIGNEDBYTE") {
    for (double& value : pixels.heights) value -= value > 127 ? 256 : 0;
  }
  return pixels;
}

// The layout of a format that ReadGridBody reads more strictly than GDAL does.
std::optional<GridBody> TextBodyOf(GDALRasterBandH band, const std::string& driver) {
  GridBody body{.columns = GDALGetRasterBandXSize(band), .rows = GDALGetRasterBandYSize(band)};
  int has_nodata = 0;
  const double nodata = GDALGetRasterNoDataValue(band, &has_nodata);
  if (has_nodata != 0) body.nodata = nodata;
  if (driver == "AAIGrid" || driver == "GRASSASCIIGrid") return body;
  if (driver != "GSAG") return std::nullopt;
  body.header_lines = 5;
  body.starts_in_south = true;
  return body;
}

}  // namespace

absl::StatusOr<Raster> OpenWithGdal(const std::string& path, const ElevationOptions& options,
                                    const ResourceLimits& limits,
                                    std::vector<std::string>& warnings) {
  // By default, a text grid's decimals are rounded to single precision, and the missing part of a
  // short file is made up.
  CPLSetThreadLocalConfigOption("AAIGRID_DATATYPE", "Float64");
  CPLSetThreadLocalConfigOption("GRASSASCIIGRID_DATATYPE", "Float64");
  CPLSetThreadLocalConfigOption("GXF_DATATYPE", "Float64");
  CPLSetThreadLocalConfigOption("GDAL_ERROR_ON_LIBJPEG_WARNING", "TRUE");
  CPLSetThreadLocalConfigOption("GDAL_ONE_BIG_READ", "NO");
  RODASOLO_ASSIGN_OR_RETURN(GdalDataset opened, OpenFile(path));
  if (GDALGetRasterCount(opened.get()) == 0) {
    RODASOLO_ASSIGN_OR_RETURN(opened, OpenLayer(opened.get(), warnings));
  }
  const std::shared_ptr<void> owner = std::move(opened);
  GDALDatasetH dataset = owner.get();
  const CPLStringList files(GDALGetFileList(dataset));
  for (int i = 0; i < files.size(); ++i) RODASOLO_RETURN_IF_ERROR(limits.CheckFile(files[i]));

  const std::string driver = DriverOf(dataset);
  GDALRasterBandH band = ChooseBand(dataset, /*by_name=*/!options.is_categorical, warnings);
  if (driver == "ENVI") RODASOLO_RETURN_IF_ERROR(CheckEnviSize(dataset, band));
  const GDALDataType type = GDALGetRasterDataType(band);
  if (GDALDataTypeIsComplex(type) != 0) return Invalid(" holds complex numbers, not heights");
  if (type == GDT_Byte && (driver == "JPEG" || driver == "WEBP")) {
    warnings.emplace_back(
        " is a lossy picture of 256 levels, so it has steps and false bumps; use a 16-bit PNG or "
        "a GeoTIFF if you have one");
  }
  Raster raster{.format = GDALGetDriverLongName(GDALGetDatasetDriver(dataset)),
                .columns = GDALGetRasterXSize(dataset),
                .rows = GDALGetRasterYSize(dataset),
                .is_in_degrees = HasAxisInDegrees(dataset),
                .scale = GDALGetRasterScale(band, nullptr),
                .offset = GDALGetRasterOffset(band, nullptr),
                .unit = driver == "PDS" ? UnitInLabel(GDALGetDescription(dataset))
                                        : TextOf(GDALGetRasterUnitType(band)),
                .is_float32 = type == GDT_Float32,
                .is_unsigned = GDALDataTypeIsSigned(type) == 0};
  GeoTransform map{};
  constexpr GeoTransform kUnset = {0, 1, 0, 0, 0, 1};
  if (GDALGetGeoTransform(dataset, map.data()) == CE_None && map != kUnset) raster.transform = map;
  if (OGRSpatialReferenceH system = GDALGetSpatialRef(dataset)) {
    raster.system = OwnSystem(OSRClone(system));
  }
  ReadPalette(band, driver, raster);
  if (!raster.palette.empty() && !raster.has_grey_palette && !options.is_categorical) {
    warnings.emplace_back(kColourWarning);
  }
  const std::optional<GridBody> text =
      options.as_release_0_1 ? std::nullopt : TextBodyOf(band, driver);
  raster.read = [owner, band, text, path, &limits](const PixelWindow& window) {
    return text ? ReadGridBody(path, *text, window, limits) : ReadBand(band, window);
  };
  return raster;
}

SpatialReference ReadPrjFile(const std::string& path) {
  const std::optional<std::string> file = FindSidecar(path, ".prj");
  if (!file) return nullptr;
  CPLStringList lines(CSLLoad(file->c_str()));
  SpatialReference system = OwnSystem(OSRNewSpatialReference(nullptr));
  const bool is_read =
      !lines.empty() && OSRImportFromESRI(system.get(), lines.List()) == OGRERR_NONE;
  return is_read ? system : nullptr;
}

}  // namespace rodasolo
