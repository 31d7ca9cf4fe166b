// Grids that people type or export as text, and the values that stand for missing data.
#include "absl/strings/str_replace.h"
#include "io/terrain_files/raster_files.h"

namespace rodasolo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

absl::StatusOr<Elevation> ReadText(const std::string& name, const std::string& text,
                                   const ElevationOptions& options = {}) {
  return ReadElevation(WriteTempFile(name, text), options, kNoLimits);
}

constexpr char kThreeByTwo[] = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 5\n";

TEST(TextGrid, AMalformedOneIsRefusedWithItsLineOrCount) {
  // With a .prj file, GDAL reads the header.
  WriteTempFile("mapped.prj", "Projection UTM\nZone 12\nDatum WGS84\nUnits METERS\n");
  for (const char* name : {"bare.asc", "mapped.asc"}) {
    for (const auto& [body, problem] :
         {std::pair("1 2 3 4\n1 2 3 4\n", "8 values for 6 cells"),
          {"1 2 3\n4 5\n", "5 values for 6 cells"},
          {"1 2 3 4\n5 6\n", "4 on line 6"},
          {"1 2\n3 4\n5 6\n", "2 on line 6"},
          {"1 2 3\n4 5m 6\n", "\"5m\" on line 7"},
          {"rock 2 3\n4 5 6\n", "\"rock\" on line 6"},
          {"998 999 1,000\n998 999 1,001\n", "\"1,000\" on line 6"}}) {
      EXPECT_THAT(ReadText(name, absl::StrCat(kThreeByTwo, body)), FailsWith(problem));
    }
  }
  EXPECT_THAT(ReadText("a.grd", "DSAA\n2 2\n0 1\n0 1\n0 9\n1 2\n3 4 5\n"), FailsWith("5 values"));
}

TEST(TextGrid, ItsNumbersAreReadHoweverTheyAreSpelled) {
  for (const char* body :
       {"-1.5 2 3\n4 5 60", "−1,5\t2 3\r\n\r\n4\u00a05 +6e1\r\n\x1a", "-1.5\r2\r3\r4\r5\r6D1\r",
        "\x96"
        "1.5, 2, 3, 4, 5, 60"}) {
    const Elevation read = Must(ReadText("a.asc", absl::StrCat("\ufeff", kThreeByTwo, body)));
    EXPECT_THAT(read.grid.heights, ElementsAre(4, 5, 60, -1.5, 2, 3)) << body;
  }
  EXPECT_THAT(Must(ReadText("a.asc", absl::StrCat(kThreeByTwo, "NA 2 3\n4 nan 6\n"))).grid.heights,
              ElementsAre(4, testing::IsNan(), 6, testing::IsNan(), 2, 3));
}

TEST(TextGrid, AGrassOneKeepsItsZerosAndTakesItsMultiplier) {
  const std::string header = "north: 4\nsouth: 0\neast: 4\nwest: 0\nrows: 2\ncols: 2\n";
  EXPECT_THAT(Must(ReadText("g.txt", header + "null: *\n0 2\n* 6\n")).grid.heights,
              ElementsAre(testing::IsNan(), 6, 0, 2));
  EXPECT_THAT(Must(ReadText("g.txt", header + "null: 2\nmultiplier: 0.5\n0 2\n4 6\n")).grid.heights,
              ElementsAre(2, 3, 0, testing::IsNan()));
}

TEST(TextGrid, CellsOfHalfAMinuteWithNoCoordinateSystemGetAWarning) {
  const auto warnings = [](const char* corner) {
    return Must(ReadText("a.asc", absl::StrCat("ncols 2\nnrows 2\n", corner,
                                               "cellsize 0.00833333\n1 2\n3 4\n")))
        .warnings;
  };
  EXPECT_THAT(warnings("xllcorner -112\nyllcorner 38\n"), ElementsAre(HasSubstr("degrees")));
  EXPECT_THAT(warnings("xllcorner 0\nyllcorner 0\n"), ElementsAre());
}

TEST(TextGrid, AnEmptyFirstCellIsAHoleInAMatrixAndAnErrorInPoints) {
  EXPECT_THAT(Must(ReadText("m.csv", ",2,3,4\n-1,6,9,8\n9,1,1,2\n")).grid.heights,
              ElementsAre(9, 1, 1, 2, -1, 6, 9, 8, testing::IsNan(), 2, 3, 4));
  EXPECT_THAT(ReadText("p.csv", "x,y,z\n0,0,1\n,0,1\n0,1,1\n1,1,1\n"),
              FailsWith("no x or y on line 3"));
}

TEST(TextGrid, AMatrixIsReadAsSpreadsheetsAndPandasSaveIt) {
  for (const char* text :
       {"1.5,2,3,4\n5,6,7,8\n9,9,9,0\n", "Survey of 2024;;;\n;;;\n1,5;2;3;4\n5;6;7;8\n9;9;9;0\n",
        "1,5 2 3 4\n5 6 7 8\n9 9 9 0\n", "\"1,5\",2,3,4,\n5,6,7,8,\n9,9,9,0,\n",
        "# heights\n\t1.5\t2\t3\t4\n\t5\t6\t7\t8\n\t9\t9\t9\t0\n",
        ",0,1,2,3\n0,1.5,2,3,4\n1,5,6,7,8\n2,9,9,9,0\n", "0,1,2,3\n1.5,2,3,4\n5,6,7,8\n9,9,9,0\n",
        "\"\",V1,V2,V3,V4\n\"1\",1.5,2,3,4\n\"2\",5,6,7,8\n\"3\",9,9,9,0\n"}) {
    const Elevation read = Must(ReadText("m.csv", text));
    EXPECT_THAT(read.grid.heights, ElementsAre(9, 9, 9, 0, 5, 6, 7, 8, 1.5, 2, 3, 4)) << text;
    EXPECT_FALSE(read.has_size);
  }
  EXPECT_THAT(ReadText("m.csv", "1,2,x,4\n5,6,7,8\n9,9,9,9\n"), FailsWith("\"x\" on line 1"));
  EXPECT_THAT(ReadText("m.csv", "1,2\n#DIV/0!,4\n5,6\n"), FailsWith("on line 2"));
  EXPECT_THAT(ReadText("m.csv", "x,y\n0,0\n1,0\n"), FailsWith("none named z"));
  EXPECT_THAT(ReadText("m.csv", "1,2,3,4\n5,6,7\n"), FailsWith("3 values on line 2"));
}

TEST(TextGrid, PointsInAnyOrderMakeTheGridThatTheyLieOn) {
  for (const auto& [name, text] :
       {std::pair(
            "p.xyz",
            "500002.5 4000001 4.000001\n500000 4000000 1\n500002.5 4000000 2\n500000 4000001 3\n"),
        {"p.csv", "0,0,1\n0,1,3\n2.5,0,2\n2.5,1,4.000001\n"},
        {"p.csv",
         "id;Northing (m);Easting "
         "(m);Elevation\nA;0;0;1\nB;1;0;3\nC;0;2,5;2\nD;1;2,5;4,000001\n"}}) {
    const Elevation read = Must(ReadText(name, text));
    EXPECT_THAT(read.grid.heights, ElementsAre(1, 2, 3, 4.000001)) << text;
    EXPECT_EQ(read.grid.cell, Vec2(2.5, 1));
  }
  EXPECT_THAT(Must(ReadText("p.xyz", "0 0 1\n1 0 2\n0 1 3\n")).grid.heights,
              ElementsAre(1, 2, 3, testing::IsNan()));
  EXPECT_THAT(ReadText("p.xyz", "0 0 1\n1 0 2\n0 1 3\n0 0 4\n"), FailsWith("line 4"));
  EXPECT_THAT(ReadText("p.xyz", "0 0 1\n1.37 0.2 2\n0.41 1.9 3\n3.3 3.1 4\n"),
              FailsWith("gdal_grid"));
  EXPECT_THAT(ReadText("p.csv", "lon,lat,alt\n0,0,1\n1,0,2\n0,1,3\n1,1,4\n"),
              FailsWith("body radius"));
}

TEST(Sentinel, OneThatStandsApartIsNoDataWithAWarning) {
  // The floor of Hellas is at -8,200 m.
  for (const char* ground : {"10", "-820"}) {
    for (const char* sentinel : {"-9999", "-32768", "-32767", "-99999", "9999", "32767"}) {
      const std::string text = absl::StrReplaceAll(absl::StrCat(kThreeByTwo, "G1 S S\nG2 G5 G9\n"),
                                                   {{"G", ground}, {"S", sentinel}});
      const Elevation read = Must(ReadText("s.asc", text));
      EXPECT_EQ(std::ranges::count_if(read.grid.heights, [](double z) { return std::isnan(z); }),
                2);
      EXPECT_THAT(read.warnings, ElementsAre(HasSubstr(absl::StrCat("nodata: ", sentinel))));
      EXPECT_EQ(Must(ReadText("s.asc", text, {.nodata = 0})).grid.At(1, 1), std::stod(sentinel));
    }
  }
}

TEST(Sentinel, TheLargestUnsignedValueInAMapIsNoData) {
  const RasterFile map{
      .type = GDT_UInt16, .system = "EPSG:32612", .value = [](int column, int row) {
        return column == 2 && row == 1 ? 65535 : 900 + column;
      }};
  EXPECT_TRUE(
      std::isnan(Must(ReadElevation(WriteRaster("u.tif", map), {}, kNoLimits)).grid.At(2, 1)));
}

TEST(Sentinel, ARealHeightOfThatValueIsKept) {
  // A coast that falls by 1,111 m in each pixel to a trench, with a void on its land.
  const RasterFile trench{.type = GDT_Int16, .columns = 12, .value = [](int column, int row) {
                            return column + row == 0 ? -9999 : -1111 * std::max(0, column - 2);
                          }};
  const HeightGrid grid =
      Must(ReadElevation(WriteRaster("trench.tif", trench), {}, kNoLimits)).grid;
  EXPECT_EQ(grid.At(11, 1), -9999);
  EXPECT_TRUE(std::isnan(grid.At(0, 2)));

  const RasterFile picture{.driver = "PNG", .type = GDT_UInt16, .value = [](int column, int row) {
                             return row == 1 ? std::array{0, 9, 32767, 9, 65535}[column] : 9;
                           }};
  const Elevation read = Must(ReadElevation(WriteRaster("full.png", picture), {}, kNoLimits));
  EXPECT_THAT(read.grid.heights, testing::IsSupersetOf({0, 32767, 65535}));
}

}  // namespace
}  // namespace rodasolo::test
