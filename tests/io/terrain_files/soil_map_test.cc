// Where a soil map lies on its terrain.
#include "io/builtin_soils/bekker.h"
#include "io/snapshot/bytes.h"
#include "io/terrain_files/raster_files.h"

namespace rodasolo::test {
namespace {

constexpr char kUtm[] = "EPSG:32612";

// 40 m square, with its middle on the zone's central meridian, at 111° W on the equator.
std::string MappedTerrain(const std::string& keys = "") {
  const RasterFile file{.map = {{499980, 1, 0, 20, 0, -1}},
                        .system = kUtm,
                        .columns = 40,
                        .rows = 40,
                        .value = [](int /*column*/, int /*row*/) { return 0; }};
  return absl::StrCat("terrain: {heightfield: {file: '", WriteRaster("dem.tif", file), "'", keys,
                      "}}\n");
}

// Its pixels are 1 in the north-east of that middle, from 4 m east and 6 m north, and otherwise 0.
std::string NorthEastMap(
    const std::array<double, 6>& map, const std::string& system = kUtm,
    const std::function<Vec2(Vec2)>& from_middle = [](const Vec2& place) {
      return Vec2(place - Vec2(500000, 0));
    }) {
  const auto value = [&](int column, int row) {
    const Vec2 at = from_middle(Vec2(map[0], map[3]) + (column + 0.5) * Vec2(map[1], map[4]) +
                                (row + 0.5) * Vec2(map[2], map[5]));
    return at.x() > 4 && at.y() > 6 ? 1 : 0;
  };
  return WriteRaster("soil.tif", {.type = GDT_Byte,
                                  .map = map,
                                  .system = system,
                                  .columns = 200,
                                  .rows = 200,
                                  .value = value});
}

class SoilMapOnTerrain : public testing::Test {
 protected:
  static std::string SoilYaml(const std::string& file, const std::string& keys = "",
                              int value = 1) {
    return absl::StrCat("soil: {bekker: {map: {file: '", file, "', soils: [{value: ", value,
                        ", bekker: {preset: snow}}]", keys, "}}}\n");
  }

  std::unique_ptr<Simulation> Start(const std::string& yaml) { return Must(Create(yaml, soils)); }

  // Snow lies north-east of this point of the world, and nowhere else near it.
  void ExpectSnowFrom(const Vec2& corner, double tolerance = 1e-6) const {
    EXPECT_EQ(map.At(corner + tolerance * Vec2(1, 1)), 1);
    EXPECT_EQ(map.At(corner + Vec2(3, 3)), 1);
    EXPECT_EQ(map.At(corner + Vec2(-tolerance, 3)), 0);
    EXPECT_EQ(map.At(corner + Vec2(3, -tolerance)), 0);
  }

  SoilMap map;  // Of the soil that was made last.
  const SoilFactory soils = [this](const v1::Soil& soil, const ResourceLimits& limits) {
    map = Must(BekkerSettingsOf(soil.bekker(), limits)).map;
    return BuiltinSoils()(soil, limits);
  };
};

TEST_F(SoilMapOnTerrain, ItFollowsTheTerrainsWindowAndCorner) {
  const std::string soil = SoilYaml(NorthEastMap({499990, 2, 0, 300, 0, -2}));
  Start(MappedTerrain() + soil);
  ExpectSnowFrom({4, 6});
  Start(MappedTerrain(", window: [10, 0, 30, 30]") + soil);
  ExpectSnowFrom({-1, 1});
  Start(MappedTerrain(", corner: [-9.5, -29.5, 0]") + soil);
  ExpectSnowFrom({14, -4});
  Start(MappedTerrain(", cell: [2, 2]") + soil);
  ExpectSnowFrom({8, 12});
}

TEST_F(SoilMapOnTerrain, ItMayBeTurnedOrInAnotherCoordinateSystem) {
  Start(MappedTerrain() + SoilYaml(NorthEastMap({499972, 0.16, 0.12, 4, 0.12, -0.16})));
  ExpectSnowFrom({4, 6}, 0.2);
  // On the equator, a degree on WGS 84 is 111.32 km of longitude and 110.57 km of latitude.
  for (const double meridian : {-111.0, 249.0}) {
    const auto from_middle = [meridian](const Vec2& place) {
      return Vec2((place.x() - meridian) * 111320, place.y() * 110574);
    };
    Start(MappedTerrain() + SoilYaml(NorthEastMap({meridian - 1e-4, 1e-6, 0, 1.5e-4, 0, -1e-6},
                                                  "WGS84", from_middle)));
    ExpectSnowFrom({4, 6}, 0.1);
  }
}

TEST_F(SoilMapOnTerrain, ACenterOrSizeWinsAndAMapThatMissesNeedsOne) {
  const std::string file = NorthEastMap({499990, 0.2, 0, 20, 0, -0.2});
  Start(MappedTerrain() + SoilYaml(file, ", center: [0, 1]"));
  ExpectSnowFrom({-6, 7});
  Start(MappedTerrain() + SoilYaml(file, ", size: [20, 20]"));
  ExpectSnowFrom({7, 3});
  EXPECT_THAT(Create(MappedTerrain() + SoilYaml(file, "", 2)), FailsWith("soils[0].value"));
  EXPECT_THAT(Create(MappedTerrain() + SoilYaml(NorthEastMap({501000, 1, 0, 100, 0, -1}))),
              FailsWith("center"));
}

TEST_F(SoilMapOnTerrain, ItKeepsItsPlaceThroughASwapAndASnapshot) {
  const std::string file = NorthEastMap({499990, 2, 0, 300, 0, -2});
  const Snapshot unmapped = Must(Start(MappedTerrain())->TakeSnapshot());
  std::filesystem::remove(WriteTempFile("dem.tif", ""));
  const auto simulation = ResumeThroughAFile(unmapped, soils);
  Must(simulation->SetSoil(Must(LoadYaml(SoilYaml(file))).scenario.soil(), kNoLimits));
  ExpectSnowFrom({4, 6});
  std::filesystem::remove(file);
  map = {};
  ResumeThroughAFile(Must(simulation->TakeSnapshot()), soils);
  ExpectSnowFrom({4, 6});
}

TEST_F(SoilMapOnTerrain, ItLinesUpWithAMeshInMapCoordinates) {
  const std::string mesh = WriteTempFile(
      "site.obj", "v 499980 -20 0\nv 500030 -20 0\nv 500030 20 0\nv 499980 20 0\nf 1 2 3 4\n");
  Start("terrain: {heightfield: {file: '" + mesh + "'}}\n" +
        SoilYaml(NorthEastMap({499990, 2, 0, 300, 0, -2})));
  ExpectSnowFrom({-1, 6});
}

TEST_F(SoilMapOnTerrain, ItNeedsNoTemporaryFolderAndMayHaveManySoils) {
  constexpr int kSoils = 200;
  const RasterFile stripes{.type = GDT_Byte, .map = {}, .columns = kSoils, .rows = 1};
  std::string yaml = "soil: {bekker: {map: {file: '" + WriteRaster("stripes.tif", stripes) +
                     "', size: [200, 1], soils: [";
  for (int i = 0; i < kSoils; ++i) absl::StrAppend(&yaml, "{value: ", i, ", bekker: {}}, ");
  const std::string usual = std::filesystem::temp_directory_path();
  setenv("TMPDIR", "/absent", 1);
  const auto simulation = Create(yaml + "]}}}\n", soils);
  setenv("TMPDIR", usual.c_str(), 1);
  ASSERT_EQ(simulation.status(), absl::OkStatus());
  for (int i = 0; i < kSoils; ++i) EXPECT_EQ(map.At({i - 99.5, 0}), i + 1);
}

// Release 0.1 stored the map's file, and nothing else.
Snapshot AsReleased(Simulation& simulation, const std::string& file) {
  Snapshot snapshot = Must(simulation.TakeSnapshot());
  snapshot.soil_files =
      std::make_shared<SoilFiles>(SoilFiles{{file, snapshot.soil_files->at(file)}});
  return snapshot;
}

TEST_F(SoilMapOnTerrain, ASnapshotOfTheFirstReleaseHasItsMapAtTheOrigin) {
  const std::string file = NorthEastMap({499990, 0.2, 0, 20, 0, -0.2});
  const auto simulation = Start(MappedTerrain() + SoilYaml(file));
  Must(simulation->Restore(Must(SnapshotOf(BytesOf(AsReleased(*simulation, file)))), kNoLimits));
  ExpectSnowFrom({-6, 6});
}

TEST_F(SoilMapOnTerrain, APaletteIsReadByIndexUnlessItsGreysOrRedsAreAskedFor) {
  const auto halves = [](const std::vector<GDALColorEntry>& colours) {
    return WriteRaster("classes.png",
                       {.driver = "PNG",
                        .type = GDT_Byte,
                        .map = {},
                        .adjust = [&](GDALRasterBandH band) { SetPalette(band, colours); },
                        .columns = 2,
                        .value = [](int column, int /*row*/) { return column; }});
  };
  const auto start = [&](const std::string& file, int value) {
    return Start(SoilYaml(file, ", size: [4, 4]", value));
  };
  const auto snow_is_east = [&] { return map.At({1, 0}) == 1 && map.At({-1, 0}) == 0; };
  const std::string coloured = halves({{200, 180, 90, 255}, {0, 0, 255, 255}});
  start(coloured, 1);
  EXPECT_TRUE(snow_is_east());
  start(coloured, 200);
  EXPECT_FALSE(snow_is_east());
  const auto simulation = start(coloured, 0);
  EXPECT_FALSE(snow_is_east());
  ResumeThroughAFile(AsReleased(*simulation, coloured), soils);
  EXPECT_TRUE(snow_is_east());
  start(halves({{255, 255, 255, 255}, {0, 0, 0, 255}}), 0);
  EXPECT_TRUE(snow_is_east());
}

}  // namespace
}  // namespace rodasolo::test
