// Elevation files, in the forms that users have them.
#include <cpl_string.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/resource_limits.h"
#include "io/terrain_files/build.h"
#include "io/terrain_files/gdal_session.h"
#include "io/terrain_files/raster_files.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

using testing::HasSubstr;

constexpr char kMoonDegrees[] = "+proj=longlat +R=1737400";

TEST(Elevation, ASkewedGridOfNeedleThinCellsIsRefusedBeforeItFillsTheMemory) {
  EXPECT_THAT(Load(WriteRaster("thin.tif", {.map = {{0, 1e9, 1e-4, 0, 0, -1e-3}}})),
              FailsAtField("terrain.heightfield.file"));
}

TEST(Elevation, EveryFormatGivesTheSameGround) {
  const std::string system = "+proj=stere +lat_0=90 +R=1737400";
  ExpectTheUsualGrid(Must(Load(WriteRaster("jardín 1.tif", {}))));
  ExpectTheUsualGrid(Must(Load(WriteRaster("a.asc", {.driver = "AAIGrid"}))));
  ExpectTheUsualGrid(Must(Load(WriteRaster("a.xml", {.driver = "PDS4", .system = system}))));
  ExpectTheUsualGrid(
      Must(Load(WriteRaster("a.cub", {.driver = "ISIS3", .map = {}}), "cell {x: 2 y: 1}")));
  for (const GDALDataType type : {GDT_Byte, GDT_UInt16}) {
    const std::string png = WriteRaster("a.png", {.driver = "PNG", .type = type, .map = {}});
    ExpectTheUsualGrid(Must(Load(png, "size {x: 10 y: 3} scale: 0.5 offset: -3")), 0.5, -3);
    EXPECT_THAT(Load(png), FailsAtField("terrain.heightfield.size"));
  }
}

TEST(Elevation, APds3LabelGivesItsScaleItsOffsetAndItsUnits) {
  WriteTempFile("DTM.IMG", std::string("\0\1\0\2\1\0\xff\xfe", 8));
  const Terrain terrain = Must(Load(WriteTempFile("DTM.LBL", R"(PDS_VERSION_ID = PDS3
RECORD_TYPE = FIXED_LENGTH
RECORD_BYTES = 4
^IMAGE = "DTM.IMG"
TARGET_NAME = MOON
OBJECT = IMAGE
  LINES = 2
  LINE_SAMPLES = 2
  SAMPLE_TYPE = MSB_INTEGER
  SAMPLE_BITS = 16
  SCALING_FACTOR = 0.5
  OFFSET = 100
  UNIT = "KILOMETER"
END_OBJECT = IMAGE
OBJECT = IMAGE_MAP_PROJECTION
  MAP_PROJECTION_TYPE = "POLAR STEREOGRAPHIC"
  A_AXIS_RADIUS = 1737.4 <KM>
  B_AXIS_RADIUS = 1737.4 <KM>
  C_AXIS_RADIUS = 1737.4 <KM>
  CENTER_LATITUDE = -90.0 <DEG>
  CENTER_LONGITUDE = 0.0 <DEG>
  MAP_SCALE = 0.005 <KM/PIXEL>
  LINE_PROJECTION_OFFSET = 0.5
  SAMPLE_PROJECTION_OFFSET = 0.5
END_OBJECT = IMAGE_MAP_PROJECTION
END
)")));
  EXPECT_THAT(GridOf(terrain).heights, testing::ElementsAre(228000, 99000, 100500, 101000));
  EXPECT_NEAR(GridOf(terrain).cell.x(), 5, 1e-6);
}

TEST(Elevation, AnAsciiGridKeepsEveryDigitHoweverItsLinesEnd) {
  const Terrain terrain =
      Must(Load(WriteTempFile("b.txt",
                              "NCOLS 2\r\nNROWS 2\r\nXLLCENTER 0\r\nYLLCENTER 0\r\nCELLSIZE 0.5\r\n"
                              "1 2\r\n3 4321.123456789\r\n")));
  EXPECT_THAT(GridOf(terrain).heights, testing::ElementsAre(3, 4321.123456789, 1, 2));
}

TEST(Elevation, APngsPaletteGivesItsGreys) {
  const std::string png = WriteRaster(
      "palette.png",
      {.driver = "PNG", .type = GDT_Byte, .map = {}, .adjust = [](GDALRasterBandH band) {
         GDALColorTableH palette = GDALCreateColorTable(GPI_RGB);
         for (int i = 0; i < 25; ++i) {
           const auto grey = static_cast<int16_t>(200 - 2 * i);
           const GDALColorEntry entry{grey, grey, grey, 255};
           GDALSetColorEntry(palette, i, &entry);
         }
         GDALSetRasterColorTable(band, palette);
         GDALDestroyColorTable(palette);
       }});
  ExpectTheUsualGrid(Must(Load(png, "cell {x: 2 y: 1}")), -2, 200);
}

TEST(Elevation, ADegreeIsMeasuredOnTheFilesOwnBody) {
  const std::array<double, 6> map = {10, 0.001, 0, 60.0015, 0, -0.001};
  const double on_moon = 1737400 * Radians(0.001);
  const Vec2 cell =
      GridOf(Must(Load(WriteRaster("moon.tif", {.map = map, .system = kMoonDegrees})))).cell;
  EXPECT_NEAR(cell.y(), 30.32, 0.005);
  EXPECT_NEAR(cell.x(), on_moon / 2, 1e-9);

  // At 60°, a degree on WGS 84 is 55.80 km of longitude and 111.41 km of latitude.
  const Vec2 on_earth =
      GridOf(Must(Load(WriteRaster("earth.tif", {.map = map, .system = "WGS84"})))).cell;
  EXPECT_NEAR(on_earth.x(), 55.80, 0.01);
  EXPECT_NEAR(on_earth.y(), 111.41, 0.01);

  const std::string bare = WriteRaster("bare.asc", {.driver = "AAIGrid", .map = map});
  std::string warnings;
  Must(Load(bare, "", &warnings));
  EXPECT_THAT(warnings, HasSubstr("If they are degrees"));
  EXPECT_NEAR(GridOf(Must(Load(bare, "body_radius: 1737400"))).cell.y(), on_moon, 1e-6);
}

TEST(Elevation, AGlobalProjectionsStretchIsTakenOut) {
  const std::array<double, 6> map = {0, 10, 0, 1737400 * Radians(60) + 15, 0, -10};
  const Terrain terrain =
      Must(Load(WriteRaster("eqc.tif", {.map = map, .system = "+proj=eqc +R=1737400"})));
  EXPECT_NEAR(GridOf(terrain).cell.x(), 5, 1e-4);
  EXPECT_NEAR(GridOf(terrain).cell.y(), 10, 1e-4);
}

TEST(Elevation, FeetBecomeMetresAfterTheFilesScaleAndOffset) {
  const RasterFile feet = {.map = {{0, 2 / 0.3048, 0, 0, 0, -1 / 0.3048}},
                           .system = "+proj=utm +zone=11 +datum=WGS84 +units=ft",
                           .adjust = [](GDALRasterBandH band) {
                             GDALSetRasterUnitType(band, "ft");
                             GDALSetRasterScale(band, 2);
                             GDALSetRasterOffset(band, 100);
                           }};
  ExpectTheUsualGrid(Must(Load(WriteRaster("feet.tif", feet))), 0.6096, 30.48);
  std::string warnings;
  ExpectTheUsualGrid(Must(
      Load(WriteRaster("unsaid.tif", {.map = feet.map, .system = feet.system}), "", &warnings)));
  EXPECT_THAT(warnings, HasSubstr("give a scale of 0.3048"));
}

TEST(Elevation, NorthIsAlongYWhicheverWayThePixelsRun) {
  for (const double degrees : {0.0, 30.0, 90.0, 180.0, 250.0}) {
    for (const double mirror : {-1.0, 1.0}) {
      const Vec2 across(std::cos(Radians(degrees)), std::sin(Radians(degrees)));
      const Vec2 down = mirror * 3 * Vec2(-across.y(), across.x());
      const RasterFile raster = {.map = {{7, across.x(), down.x(), 9, across.y(), down.y()}}};
      const Terrain terrain = Must(Load(WriteRaster("turned.tif", raster), "fill_holes: 0"));
      const Vec2 place = 0.2 * across - 0.05 * down;
      EXPECT_NEAR(terrain.HeightAt(place).value_or(NAN), 12 + 0.2 - 0.5, 1e-9) << degrees;
      if (std::fmod(degrees, 90) == 0) {
        EXPECT_NEAR(terrain.HeightAt(2 * across + down).value_or(NAN), 24, 1e-9) << degrees;
      }
    }
  }
}

// Its 5 × 3 pixels of 1 m × 3 m lie at 45°, so they span 10 / √2 m each way: 8 × 8 nodes.
std::string SlantedFile() {
  const double s = std::sqrt(0.5);
  return WriteRaster("slanted.tif", {.map = {{0, s, 3 * s, 0, s, -3 * s}}});
}

TEST(Elevation, TheLimitOnNodesHoldsForTheGridThatAFileIsTurnedInto) {
  const auto load = [file = SlantedFile()](uint64_t max_nodes) {
    ResourceLimits limits = kNoLimits;
    limits.terrain_node_policy = [max_nodes](uint64_t count) {
      return count > max_nodes ? Invalid("has ", count, " nodes") : absl::OkStatus();
    };
    return ReadElevation(file, {}, limits);
  };
  EXPECT_EQ(Must(load(64)).grid.heights.size(), 64);
  EXPECT_THAT(load(63), FailsWith("slanted.tif, once turned north-up, has 64 nodes"));
}

TEST(Elevation, AMapOfClassesThatIsTurnedTakesTheNearestPixelAndBlendsNone) {
  HeightGrid grid = Must(ReadElevation(SlantedFile(), {.is_categorical = true}, kNoLimits)).grid;
  int inside = 0;
  ForEachNode(grid, [&](double x, double y, double value) {
    const double column = std::round(2 + (x + y) * std::sqrt(0.5));
    const double row = std::round(1 + (x - y) * std::sqrt(0.5) / 3);
    if (column < 0 || column > 4 || row < 0 || row > 2) return;
    EXPECT_EQ(value, 10 * row + column) << x << ", " << y;
    ++inside;
  });
  EXPECT_GT(inside, 30);
}

TEST(Elevation, ASmallHoleIsFilledToThePlaneAroundItAndALargeOneStays) {
  const std::string declared = WriteRaster(
      "hole.tif", {.adjust = [](GDALRasterBandH band) { GDALSetRasterNoDataValue(band, 12); }});
  std::string warnings;
  EXPECT_NEAR(*Must(Load(declared, "nodata: 13", &warnings)).HeightAt({1, 0}), 12.5, 1e-8);
  EXPECT_THAT(warnings, HasSubstr("2 nodes have no data; 2 were filled, and 0 stay holes"));
  EXPECT_FALSE(Must(Load(declared, "nodata: 13 fill_holes: 1")).HeightAt({1, 0}));
}

TEST(Elevation, AWindowIsCutFromAFileTooLargeForMemory) {
  const std::string path = WriteTempFile("huge.tif", "").string();
  {
    const GdalSession session;
    const auto options =
        std::to_array<const char*>({"SPARSE_OK=YES", "TILED=YES", "BIGTIFF=YES", nullptr});
    const GdalDataset huge(GDALCreate(GDALGetDriverByName("GTiff"), path.c_str(), 100000, 60000, 1,
                                      GDT_Float32, options.data()));
    std::array<float, 4> values = {1, 2, 3, 4};
    ASSERT_EQ(GDALRasterIO(GDALGetRasterBand(huge.get(), 1), GF_Write, 70000, 50000, 2, 2,
                           values.data(), 2, 2, GDT_Float32, 0, 0),
              CE_None);
  }
  EXPECT_THAT(Load(path), FailsWith("[47952, 27952, 4096, 4096]"));
  const Terrain terrain = Must(
      Load(path, "size {x: 50000 y: 60000} window {column: 70000 row: 50000 columns: 3 rows: 2}"));
  EXPECT_THAT(GridOf(terrain).heights, testing::ElementsAre(3, 4, 0, 1, 2, 0));
  EXPECT_EQ(GridOf(terrain).cell, Vec2(0.5, 1));
  EXPECT_THAT(Load(path, "window {column: 99999 columns: 2 rows: 2}"), FailsWith("100001"));
}

TEST(Elevation, AFileThatIsNotValidLocalElevationIsRefusedByName) {
  const std::string real = WriteRaster("real.tif", {});
  EXPECT_THAT(Load("/no/such.tif"), FailsAtField("terrain.heightfield.file"));
  EXPECT_THAT(Load(SourcePath("docs")), FailsAtField("terrain.heightfield.file"));
  EXPECT_THAT(Load(WriteTempFile("empty.tif", "")), FailsAtField("terrain.heightfield.file"));
  EXPECT_THAT(Load(WriteTempFile("text.tif", "hello")), FailsWith("text.tif"));
  EXPECT_THAT(Load("/vsisubfile/0," + real), FailsWith("is not a local file"));
  EXPECT_THAT(Load(WriteTempFile(
                  "a.vrt",
                  "<VRTDataset rasterXSize='5' rasterYSize='3'><VRTRasterBand dataType='Float32' "
                  "band='1'><SimpleSource><SourceFilename>" +
                      real + "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>")),
              FailsWith("cannot be read as a GeoTIFF"));
  const std::string header =
      "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9\n";
  EXPECT_THAT(Load(WriteTempFile("short.asc", header + "1 2\n")),
              FailsAtField("terrain.heightfield.file"));
  EXPECT_THAT(Load(WriteTempFile("void.asc", header + "-9 -9\n-9 -9\n")),
              FailsAtField("terrain.heightfield.file"));
  EXPECT_THAT(Load(real, "cell {x: 1 y: 1} size {x: 1 y: 1}"),
              FailsAtField("terrain.heightfield.size"));
}

TEST(Elevation, TheReferenceFilesHaveTheirListedValues) {
  SKIP_WITHOUT_DATA("terrain");
  const auto expect = [](const std::string& file, const std::string& keys, int nodes, double cell,
                         double lowest, double highest) {
    const Terrain terrain = Must(Load(DataPath("terrain/" + file), keys));
    const HeightGrid& grid = GridOf(terrain);
    EXPECT_EQ(grid.columns, nodes);
    EXPECT_EQ(grid.rows, nodes);
    EXPECT_LT((grid.cell - Vec2(cell, cell)).norm(), 1e-6);
    EXPECT_NEAR(std::ranges::min(grid.heights), lowest, 1e-6 * std::abs(lowest));
    EXPECT_NEAR(std::ranges::max(grid.heights), highest, 1e-6 * std::abs(highest));
  };
  expect("marsyard2021.tif", "", 500, 0.094, -0.983843, 5.591399);
  expect("moon_polar_33.tif", "", 33, 2.42661, -212.2962, -205.4401);
  expect("marsyard2022_16bit.png", "size {x: 50 y: 50} scale: 7.62951094835e-5", 257, 0.194553,
         189 * 5.0 / 65535, 63186 * 5.0 / 65535);
}

}  // namespace
}  // namespace rodasolo::test
