// Each format of raster gives the same ground, at its true scale.
#include <bit>
#include <filesystem>

#include "io/terrain_files/raster_files.h"

namespace rodasolo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr char kTwoByOne[] = "cell {x: 2 y: 1}";

TEST(RasterFormats, ThoseOfGdalKeepTheirHeightsAndCells) {
  for (const auto& [name, driver] : {std::pair("erdas.img", "HFA"),
                                     {"envi.img", "ENVI"},
                                     {"e.bil", "EHdr"},
                                     {"n.nc", "netCDF"},
                                     {"g.gpkg", "GPKG"},
                                     {"text.grd", "GSAG"},
                                     {"six.grd", "GSBG"},
                                     {"seven.grd", "GS7BG"},
                                     {"x.xyz", "XYZ"},
                                     {"x.txt", "XYZ"},
                                     {"m.ers", "ERS"},
                                     {"i.rst", "RST"},
                                     {"p.asc", "AAIGrid"},
                                     {"m.mrf", "MRF"},
                                     {"f.fits", "FITS"},
                                     {"z.zarr", "Zarr"}}) {
    SCOPED_TRACE(name);
    RasterFile file{.driver = driver, .system = "EPSG:32612"};
    file.map = {500000, 2, 0, 4e6, 0, -1};
    if (file.driver == "MRF") file.options = {"COMPRESS=NONE"};
    if (file.driver == "FITS") file.system = "";
    std::string warnings;
    ExpectTheUsualGrid(
        Must(Load(WriteRaster(name, file), file.system.empty() ? kTwoByOne : "", &warnings)));
    EXPECT_EQ(warnings, "");
  }
  ExpectTheUsualGrid(
      Must(Load(WriteRaster("j.jp2", {.driver = "JP2OpenJPEG",
                                      .type = GDT_UInt16,
                                      .options = {"REVERSIBLE=YES", "QUALITY=100"}}))));
  // These have square cells.
  for (const auto& [name, driver] : {std::pair("s.sdat", "SAGA"), {"u.dem", "USGSDEM"}}) {
    const RasterFile file{
        .driver = driver, .map = {{499999, 2, 0, 4000001, 0, -2}}, .system = "EPSG:32612"};
    ExpectTheUsualGrid(Must(Load(WriteRaster(name, file), kTwoByOne)));
  }
  for (const auto& [name, driver] : {std::pair("b.bmp", "BMP"), {"g.gif", "GIF"}}) {
    const std::string picture = WriteRaster(name, {.driver = driver, .type = GDT_Byte, .map = {}});
    ExpectTheUsualGrid(Must(Load(picture, kTwoByOne)));
  }
}

TEST(RasterFormats, ThatOneMayHoldDepthsGetsAWarning) {
  const auto warnings_of = [](const char* system, const char* keys) {
    const RasterFile file{.map = {{500000, 2, 0, 4e6, 0, -1}}, .system = system};
    std::string warnings;
    Must(Load(WriteRaster("sea.tif", file), keys, &warnings));
    return warnings;
  };
  EXPECT_THAT(warnings_of("EPSG:32612+5715", ""), HasSubstr("depths"));
  EXPECT_EQ(warnings_of("EPSG:32612+5715", "scale: -1"), "");
  EXPECT_EQ(warnings_of("EPSG:32612+5714", ""), "");
}

TEST(RasterFormats, AnArchiveIsNamedAsOne) {
  EXPECT_THAT(Load(WriteTempFile("tile.zip", "PK\3\4 tile")), FailsWith("unpack it"));
}

TEST(RasterFormats, AnSrtmTileIsPlacedByItsNameAndItsVoidsAreNoData) {
  std::string bytes(2 * 1201 * 1201, '\1');
  bytes.replace(2 * (600 * 1201 + 600), 2, "\x80\0", 2);
  std::string warnings;
  const Terrain terrain = Must(Load(WriteTempFile("N59E010.hgt", bytes),
                                    "window {column: 599 row: 599 columns: 3 rows: 3}", &warnings));
  EXPECT_THAT(GridOf(terrain).heights, testing::Each(testing::DoubleNear(257, 1e-6)));
  EXPECT_THAT(warnings, HasSubstr("1 nodes have no data"));
  // At 59.5°, a degree on WGS 84 is 56.64 km of longitude and 111.40 km of latitude.
  EXPECT_LT((GridOf(terrain).cell - Vec2(56640, 111400) / 1200).norm(), 0.01);
}

TEST(RasterFormats, TheBandOrLayerThatIsNamedAsHeightsIsRead) {
  const auto named = [](const char* second) {
    return [second](GDALRasterBandH band) {
      const bool is_second = GDALGetBandNumber(band) == 2;
      GDALSetDescription(band, is_second ? second : "slope");
      GDALSetMetadataItem(band, "NETCDF_VARNAME", is_second ? second : "slope", nullptr);
      if (!is_second) GDALFillRaster(band, 7, 0);
    };
  };
  ExpectTheUsualGrid(
      Must(Load(WriteRaster("two.tif", {.adjust = named("Elevation"), .bands = 2}))));
  RasterFile layers{.driver = "netCDF", .adjust = named("elevation"), .bands = 2};
  ExpectTheUsualGrid(Must(Load(WriteRaster("two.nc", layers), kTwoByOne)));
  layers.adjust = named("aspect");
  EXPECT_THAT(Load(WriteRaster("neither.nc", layers)), FailsWith("2 layers (slope"));
}

TEST(RasterFormats, ColoursAndLossyLevelsAreWarnedOf) {
  const auto warnings_of = [](const std::string& name, RasterFile file) {
    file.type = GDT_Byte;
    file.map.reset();
    std::string warnings;
    Must(Load(WriteRaster(name, file), kTwoByOne, &warnings));
    return warnings;
  };
  EXPECT_EQ(warnings_of("grey.png", {.driver = "PNG", .bands = 3}), "");
  const auto without_blue = [](GDALRasterBandH band) {
    if (GDALGetBandNumber(band) == 3) GDALFillRaster(band, 0, 0);
  };
  EXPECT_THAT(warnings_of("yellow.png", {.driver = "PNG", .adjust = without_blue, .bands = 3}),
              HasSubstr("colour"));
  EXPECT_THAT(warnings_of("lossy.jpg", {.driver = "JPEG"}), HasSubstr("lossy"));
}

TEST(RasterFormats, AShortFileOfBarePixelsIsRefused) {
  for (const auto& [name, driver] : {std::pair("short.img", "ENVI"), {"cut.bil", "EHdr"}}) {
    const std::string path = WriteRaster(name, {.driver = driver});
    std::filesystem::resize_file(path, 44);
    EXPECT_THAT(Load(path), FailsWith("cut short"));
  }
}

// The usual grid's values, in one of NumPy's types.
template <typename Value>
std::string ArrayBytes(bool is_big_endian = false, bool by_column = false, double factor = 1) {
  std::string bytes;
  for (int i = 0; i < 15; ++i) {
    const int value = by_column ? 10 * (i % 3) + i / 3 : 10 * (i / 5) + i % 5;
    auto raw = std::bit_cast<std::array<char, sizeof(Value)>>(static_cast<Value>(factor * value));
    if (is_big_endian) std::ranges::reverse(raw);
    bytes.append(raw.data(), raw.size());
  }
  return bytes;
}

std::string NumpyFile(const std::string& type, const std::string& bytes, bool by_column = false,
                      const std::string& shape = "3, 5") {
  const std::string header =
      absl::StrCat("{'descr': '", type, "', 'fortran_order': ", by_column ? "True" : "False",
                   ", 'shape': (", shape, "), }\n");
  return WriteTempFile("a.npy", std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) +
                                    '\0' + header + bytes);
}

TEST(RasterFormats, ANumpyArrayHasItsFirstRowInTheNorthInAnyTypeAndOrder) {
  ExpectTheUsualGrid(Must(Load(NumpyFile("<f4", ArrayBytes<float>()), kTwoByOne)));
  ExpectTheUsualGrid(Must(Load(NumpyFile(">f8", ArrayBytes<double>(true)), kTwoByOne)));
  ExpectTheUsualGrid(
      Must(Load(NumpyFile("|u1", ArrayBytes<uint8_t>(), false, "3, 5, 1"), kTwoByOne)));
  ExpectTheUsualGrid(Must(Load(NumpyFile("<i8", ArrayBytes<int64_t>(false, false, -1)), kTwoByOne)),
                     -1);
  const std::string fortran = NumpyFile(">i2", ArrayBytes<int16_t>(true, true, -1), true);
  ExpectTheUsualGrid(Must(Load(fortran, kTwoByOne)), -1);
  EXPECT_THAT(Must(ReadElevation(fortran, {.window = {{2, 1, 2, 2}}}, kNoLimits)).grid.heights,
              ElementsAre(-22, -23, -12, -13));
  const std::string halves =
      NumpyFile(">f2", std::string("\x3c\0\xc1\0\0\0\x7b\xff", 8), false, "2, 2");
  EXPECT_THAT(GridOf(Must(Load(halves, kTwoByOne))).heights, ElementsAre(0, 65504, 1, -2.5));
  EXPECT_THAT(Load(NumpyFile("<f8", ArrayBytes<float>())), FailsWith("7 values for 15 cells"));
  EXPECT_THAT(Load(NumpyFile("<c8", ArrayBytes<double>())), FailsWith("<c8"));
  EXPECT_THAT(Load(NumpyFile("<f4", ArrayBytes<float>(), false, "15,")), FailsWith("shape"));
}

TEST(RasterFormats, ARawFileIsSquareUnlessItsColumnsAreGiven) {
  const std::string keys = absl::StrCat(kTwoByOne, " columns: 5");
  ExpectTheUsualGrid(Must(Load(WriteTempFile("a.r32", ArrayBytes<float>()), keys)));
  for (const bool is_big_endian : {false, true}) {
    const std::string raw = WriteTempFile("a.RAW", ArrayBytes<uint16_t>(is_big_endian, false, 100));
    ExpectTheUsualGrid(Must(Load(raw, keys)), 100);
    EXPECT_THAT(Load(raw, kTwoByOne), FailsWith("columns"));
    EXPECT_THAT(Load(raw, "columns: 4"), FailsWith("30 bytes"));
  }
  const std::string square = WriteTempFile("a.r16", std::string("\0\0\xff\xff\0\1\0\2", 8));
  EXPECT_THAT(GridOf(Must(Load(square, kTwoByOne))).heights, ElementsAre(256, 512, 0, 65535));
}

TEST(RasterFormats, AMeshCanBeTheSurface) {
  const std::string ramp =
      WriteTempFile("top.obj", "v 0 0 0\nv 400 0 100\nv 400 400 100\nv 0 400 0\nf 1 2 3 4\n");
  const Terrain terrain = Must(Load(ramp, "mesh_scale: 0.01 cell {x: 0.5 y: 0.5}"));
  EXPECT_NEAR(terrain.HeightAt({3, 1}).value_or(NAN), 0.75, 1e-9);
  EXPECT_THAT(Load(WriteRaster("a.tif", {}), "mesh_scale: 2"),
              FailsAtField("terrain.heightfield.mesh_scale"));
}

// 100 m pixels about a point of the map. Each holds its own column.
Elevation Projected(const std::string& system, const Vec2& center, int side = 9) {
  const RasterFile file{.map = {{center.x() - 50 * side, 100, 0, center.y() + 50 * side, 0, -100}},
                        .system = system,
                        .columns = side,
                        .rows = side,
                        .value = [](int column, int /*row*/) { return column; }};
  return Must(ReadElevation(WriteRaster("projected.tif", file), {}, kNoLimits));
}

// The formulas are from Snyder, Map Projections: A Working Manual (1987).
TEST(GroundScale, CellsHaveTheSizeThatTheProjectionsScaleFactorsGive) {
  const double radius = 1737400;
  for (const double from_pole : {0.0, Radians(15), Radians(29.5)}) {
    const Vec2 place = 2 * radius * std::tan(from_pole / 2) * Vec2(0.6, -0.8);
    const Vec2 cell = Projected("+proj=stere +lat_0=-90 +R=1737400", place).grid.cell;
    EXPECT_LT((cell - Vec2::Constant(100 * (1 + std::cos(from_pole)) / 2)).norm(), 1e-4);
  }
  // EASE-Grid 2.0 is true at 30°, and keeps areas. This place is at 60°.
  const auto parallel = [](double degrees) {
    return std::cos(Radians(degrees)) /
           std::sqrt(1 - 0.00669438 * Square(std::sin(Radians(degrees))));
  };
  const double k = parallel(30) / parallel(60);
  const Vec2 ease = Projected("EPSG:6933", {964862.803, 6351419.997}).grid.cell;
  EXPECT_LT((ease - Vec2(100 / k, 100 * k)).norm(), 1e-3);
  EXPECT_EQ(Projected("EPSG:32612", {170000, 4e6}).grid.cell, Vec2(100, 100));
}

TEST(GroundScale, ASinusoidalMapsColumnsLeanOnTheGround) {
  const double radius = 3396190;
  const double longitude = Radians(77.4);
  const double latitude = Radians(18.4);
  const Elevation read =
      Projected("+proj=sinu +R=3396190", radius * Vec2(longitude * std::cos(latitude), latitude));
  // With x = R λ cos φ, going north by 1 m at a fixed x goes east by λ sin φ, which is tan 23°.
  for (const Vec2& point : {Vec2(0, 250), Vec2(120, -250)}) {
    const double column = 4 + (point.x() - point.y() * longitude * std::sin(latitude)) / 100;
    EXPECT_NEAR(GridHeightAt(read.grid, point).value_or(NAN), column, 1e-6);
  }
}

TEST(GroundScale, DistancesOnAnObliqueMapAreThoseOfGreatCircles) {
  const double radius = 3389500;
  const Vec2 center(2.5e6, 3e6);
  const MapFrame frame = *Projected("+proj=laea +lat_0=90 +R=3389500", center).frame;
  const auto direction = [&](const Vec2& world) {
    const Vec2 map = frame.origin + world.x() * frame.x_axis + world.y() * frame.y_axis;
    const double from_pole = 2 * std::asin(map.norm() / (2 * radius));
    const Vec2 out = map.normalized() * std::sin(from_pole);
    return Vec3(out.x(), out.y(), std::cos(from_pole));
  };
  EXPECT_LT((frame.origin - center).norm(), 1e-6);
  for (const Vec2& half : {Vec2(300, 0), Vec2(0, 300), Vec2(200, 200), Vec2(200, -200)}) {
    const double arc = radius * std::asin(direction(half).cross(direction(-half)).norm());
    EXPECT_NEAR(arc, 2 * half.norm(), 1e-3);
  }
}

TEST(GroundScale, PlanetaryRadiiBecomeHeightsFromEitherFileOfALabelledPair) {
  const std::string image = WriteTempFile("ldem.img", std::string("\1\0\2\0\xff\xff\0\0", 8));
  const std::string label = WriteTempFile("ldem.lbl", R"(PDS_VERSION_ID = PDS3
RECORD_TYPE = FIXED_LENGTH
RECORD_BYTES = 4
^IMAGE = "LDEM.IMG"
OBJECT = IMAGE
  LINES = 2
  LINE_SAMPLES = 2
  SAMPLE_TYPE = LSB_INTEGER
  SAMPLE_BITS = 16
  UNIT = METER
  SCALING_FACTOR = 0.03125
  OFFSET = 1737400.
END_OBJECT = IMAGE
END
)");
  for (const std::string& file : {image, label}) {
    for (const char* offset : {"", " offset: -1737400"}) {
      EXPECT_THAT(GridOf(Must(Load(file, absl::StrCat(kTwoByOne, offset)))).heights,
                  ElementsAre(-0.03125, 0, 0.03125, 0.0625));
    }
  }
  const RasterFile ceres{.type = GDT_Float64,
                         .system = "+proj=stere +lat_0=90 +R=470000",
                         .value = [](int column, int row) { return 470003 + 10 * row + column; }};
  ExpectTheUsualGrid(Must(Load(WriteRaster("ceres.tif", ceres))), 1, 3);
}

}  // namespace
}  // namespace rodasolo::test
