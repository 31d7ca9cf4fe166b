// Rasters that GDAL writes for a test.
#pragma once

#include <gtest/gtest.h>
#include <ogr_srs_api.h>

#include <array>
#include <cmath>
#include <functional>

#include "io/terrain_files/build.h"
#include "io/terrain_files/gdal_session.h"

namespace rodasolo::test {

struct RasterFile {
  std::string driver = "GTiff";
  GDALDataType type = GDT_Float32;
  std::optional<std::array<double, 6>> map = std::array<double, 6>{100, 2, 0, 50, 0, -1};
  std::string system;
  std::function<void(GDALRasterBandH)> adjust;  // Called for each band.
  int columns = 5;
  int rows = 3;
  int bands = 1;
  std::function<double(int column, int row)> value = [](int column, int row) {
    return 10 * row + column;
  };
  std::vector<const char*> options;
};

inline std::string WriteRaster(const std::string& name, RasterFile raster) {
  const GdalSession session;
  if (GDALGetDriverByName(raster.driver.c_str()) == nullptr) GDALAllRegister();
  const GdalDataset image(GDALCreate(GDALGetDriverByName("MEM"), "", raster.columns, raster.rows,
                                     raster.bands, raster.type, nullptr));
  if (raster.map) GDALSetGeoTransform(image.get(), raster.map->data());
  if (!raster.system.empty()) {
    OGRSpatialReferenceH system = OSRNewSpatialReference(nullptr);
    OSRSetFromUserInput(system, raster.system.c_str());
    OSRSetAxisMappingStrategy(system, OAMS_TRADITIONAL_GIS_ORDER);
    GDALSetSpatialRef(image.get(), system);
    OSRRelease(system);
  }
  std::vector<double> values(raster.columns * raster.rows);
  for (int i = 0; i < std::ssize(values); ++i) {
    values[i] = raster.value(i % raster.columns, i / raster.columns);
  }
  for (int i = 1; i <= raster.bands; ++i) {
    GDALRasterBandH band = GDALGetRasterBand(image.get(), i);
    EXPECT_EQ(GDALRasterIO(band, GF_Write, 0, 0, raster.columns, raster.rows, values.data(),
                           raster.columns, raster.rows, GDT_Float64, 0, 0),
              CE_None);
    if (raster.adjust) raster.adjust(band);
  }
  std::string path = WriteTempFile(name, "").string();
  std::filesystem::remove(path);
  raster.options.push_back(nullptr);
  const GdalDataset copy(GDALCreateCopy(GDALGetDriverByName(raster.driver.c_str()), path.c_str(),
                                        image.get(), 0, raster.options.data(), nullptr, nullptr));
  EXPECT_NE(copy, nullptr) << name << GdalSession::LastError();
  return path;
}

inline void SetPalette(GDALRasterBandH band, const std::vector<GDALColorEntry>& colours) {
  GDALColorTableH palette = GDALCreateColorTable(GPI_RGB);
  for (int i = 0; i < std::ssize(colours); ++i) GDALSetColorEntry(palette, i, &colours[i]);
  GDALSetRasterColorTable(band, palette);
  GDALDestroyColorTable(palette);
}

inline absl::StatusOr<Terrain> Load(const std::filesystem::path& file, const std::string& keys = "",
                                    std::string* warnings = nullptr) {
  return Build("heightfield {file: '" + file.string() + "' " + keys + "}", warnings);
}

// RasterFile's default: the first pixel is in the north-west, and the cells are 2 m by 1 m.
inline void ExpectTheUsualGrid(const Terrain& terrain, double scale = 1, double offset = 0) {
  EXPECT_NEAR(terrain.HeightAt({-4, 1}).value_or(NAN), offset, 1e-9);
  EXPECT_NEAR(terrain.HeightAt({4, 1}).value_or(NAN), offset + 4 * scale, 1e-9);
  EXPECT_NEAR(terrain.HeightAt({1, -0.5}).value_or(NAN), offset + 17.5 * scale, 1e-9);
  EXPECT_FALSE(terrain.HeightAt({4.1, 0}));
}

}  // namespace rodasolo::test
