// `rodasolo terrain`, as a process.
#include <gtest/gtest.h>

#include "io/terrain_files/elevation.h"
#include "support/files.h"
#include "support/process.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

using testing::HasSubstr;

// A mound in the north-west, and no data in the south-east.
std::string MoundFile() {
  return WriteTempFile("mound.asc",
                       "ncols 5\nnrows 3\nxllcorner 0\nyllcorner 0\ndx 0.5\ndy 0.25\n"
                       "NODATA_value -9\n0 0 0 0 0\n0 0.1 0 0 0\n0 0 0 0 -9\n");
}

std::string Output(std::vector<std::string> arguments, int code = 0) {
  arguments.insert(arguments.begin(), "terrain");
  Process process("rodasolo", arguments);
  EXPECT_EQ(process.Wait(), code) << process.err();
  return code == 0 ? process.out() : process.err();
}

TEST(TerrainCommand, SaysWhatItReadUnderTheFixedKeys) {
  EXPECT_THAT(
      Output({MoundFile(), "--json"}),
      HasSubstr(
          R"("columns": 5, "rows": 3, "cell_x": 0.5, "cell_y": 0.25, "min": 0, "max": 0.1, "nodata_cells": 1)"));
  EXPECT_THAT(
      Output({"--window", "1,0,2,2", MoundFile(), "--json", "--size", "15", "--scale", "10",
              "--offset", "-3"}),
      HasSubstr(
          R"("columns": 2, "rows": 2, "cell_x": 3, "cell_y": 5, "min": -3, "max": -2, "nodata_cells": 0)"));
  EXPECT_THAT(Output({MoundFile()}), HasSubstr("5 columns × 3 rows"));
  const std::string mesh = WriteTempFile("ramp.obj", "v 0 0 0\nv 1 0 0\nv 0 3 1\nf 1 2 3\n");
  EXPECT_THAT(Output({mesh, "--json", "--scale", "2", "--mesh-up", "y"}),
              HasSubstr(R"("triangles": 1, "min": 0, "max": 6)"));
}

TEST(TerrainCommand, DrawsNorthUpWithTheLightFromTheNorthWest) {
  const std::string png = WriteTempFile("mound.png", "");
  Output({MoundFile(), "--png", png});
  const HeightGrid red = Must(ReadElevation(png, {}, kNoLimits)).grid;
  ASSERT_EQ(red.columns, 1200);
  ASSERT_EQ(red.rows, 300);
  EXPECT_GT(red.At(270, 180), red.At(330, 120) + 30);
  EXPECT_EQ(red.At(1150, 10), 40);
  EXPECT_NE(red.At(1150, 290), 40);
  EXPECT_THAT(Output({png, "--json"}),
              HasSubstr(R"("columns": 1200, "rows": 300, "cell_x": 1, "cell_y": 1)"));
}

TEST(TerrainCommand, NamesTheFlagOrTheFileAtFaultAndOverwritesNoInput) {
  EXPECT_THAT(Output({"/no/such.tif"}, 1), HasSubstr("error: /no/such.tif"));
  EXPECT_THAT(Output({MoundFile(), "--window", "1,2"}, 1), HasSubstr("--window"));
  EXPECT_THAT(Output({MoundFile(), "--size", "0"}, 1), HasSubstr("--size"));
  EXPECT_THAT(Output({MoundFile(), "--png", MoundFile()}, 1), HasSubstr("--png"));
  EXPECT_THAT(Output({MoundFile(), "--png", "-"}, 1), HasSubstr("--png"));
  EXPECT_THAT(Output({MoundFile(), "--body-radius", "0"}, 1), HasSubstr("--body-radius"));
  EXPECT_THAT(Output({MoundFile(), "--png", "/no/such/out.png"}, 1), HasSubstr("/no/such/out.png"));
}

}  // namespace
}  // namespace rodasolo::test
