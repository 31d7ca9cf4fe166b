// Rovers on terrain from files, through the whole program.
#include <gtest/gtest.h>

#include <cmath>

#include "support/files.h"
#include "support/process.h"

namespace rodasolo::test {
namespace {

std::vector<CsvRow> Drive(const std::string& terrain, const std::string& rover) {
  const std::string scenario = WriteTempFile(
      "drive.yaml", "duration: 8\nsoil: {rigid: {friction: 0.9}}\nterrain: " + terrain +
                        "\nrovers: [{" + rover + "}]\n");
  const std::string csv = WriteTempFile("drive.csv", "");
  Process process("rodasolo", {"run", scenario, "--csv", csv});
  EXPECT_EQ(process.Wait(), 0) << process.err();
  return ReadCsv(csv);
}

TEST(Drive, ARoverIsSetDownOnEachReferenceFileAndKeepsItsSpeed) {
  SKIP_WITHOUT_DATA("terrain");
  const auto file = [](const char* name) {
    return "'" + DataPath("terrain").string() + "/" + name + "'";
  };
  for (const std::string& terrain :
       {"{heightfield: {file: " + file("marsyard2021.tif") + "}}",
        "{heightfield: {file: " + file("moon_polar_33.tif") + "}}",
        "{heightfield: {size: [50, 50], scale: 7.6295e-5, file: " + file("marsyard2022_16bit.png") +
            "}}",
        "{bodies: [{position: [0, 0, 0.1], mesh: " + file("marsyard2021_lava.obj") + "}]}"}) {
    const std::vector<CsvRow> rows =
        Drive(terrain, "preset: leo, start: {x: 1, y: -11.5}, commands: [{speed: 0.3}]");
    ASSERT_FALSE(rows.empty());
    double distance = 0;
    for (const CsvRow& row : rows)
      distance += std::hypot(row.at("vx"), row.at("vy"), row.at("vz")) / 60;
    EXPECT_NEAR(distance, 8 * 0.3, 0.24) << terrain;
  }
}

TEST(Drive, AFlushJointGivesAFastRoverNoJolt) {
  const std::vector<CsvRow> rows = Drive(
      "{bodies: [{box: [20, 8, 1], position: [5, 0, 0]}, {box: [40, 8, 1], position: [35, 0, 0]}]}",
      "preset: buggy, start: {heading_deg: 1}, commands: [{speed: 3}]");
  ASSERT_GT(rows.back().at("x"), 20);
  for (const CsvRow& row : rows) {
    if (row.at("x") < 12) continue;
    ASSERT_LT(std::abs(row.at("vz")), 1e-6) << row.at("x");
  }
}

}  // namespace
}  // namespace rodasolo::test
