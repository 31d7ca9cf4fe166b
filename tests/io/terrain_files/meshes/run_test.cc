// Rovers on meshes, through the whole program.
#include <gtest/gtest.h>

#include "io/terrain_files/meshes/mesh_files.h"
#include "support/process.h"

namespace rodasolo::test {
namespace {

// A cart drives up a slope of 1 in 5, whose file lies about `site`.
CsvRow EndOfRampRun(const Vec3& site, const std::string& keys) {
  WriteTempFile("ramp.obj", ObjText(GriddedMesh(31, 61, [&](int i, int j) {
                  return Vec3(site + Vec3(0.1 * i - 1.5, 0.1 * j - 3, 0.5 + 0.02 * j));
                })));
  const std::string scenario = WriteTempFile(
      "ramp.yaml",
      keys +
          "\nduration: 3\n"
          "rovers: [{preset: cart, start: {heading_deg: 90}, commands: [{speed: 0.4}]}]");
  const std::string csv = WriteTempFile("ramp.csv", "");
  Process process("rodasolo", {"run", scenario, "--csv", csv});
  EXPECT_EQ(process.Wait(), 0) << process.err();
  const std::vector<CsvRow> rows = ReadCsv(csv);
  return rows.at(rows.size() - 1);
}

void ExpectSamePlace(const CsvRow& a, const CsvRow& b) {
  EXPECT_GT(a.at("y"), 0.1);
  for (const char* axis : {"x", "y", "z"}) EXPECT_NEAR(a.at(axis), b.at(axis), 1e-5) << axis;
}

const Vec3 kRampSite(431000, 4250000, 0);

TEST(MeshRun, ABodyInMapCoordinatesGivesTheSameRunAsOneAtTheOrigin) {
  ExpectSamePlace(
      EndOfRampRun(Vec3::Zero(), "terrain: {bodies: [{mesh: ramp.obj}]}"),
      EndOfRampRun(kRampSite,
                   "terrain: {bodies: [{mesh: ramp.obj, position: [-431000, -4250000, 0]}]}"));
}

TEST(MeshRun, SoilOnAMeshGivesTheSameRunAsOnItsHeights) {
  const std::string start = "soil: {bekker: {}}\nterrain:\n  heightfield: ";
  std::string grid = "{columns: 31, cell: [0.1, 0.1], heights: [0.5";
  for (int node = 1; node < 31 * 61; ++node) {
    const int row = node / 31;
    absl::StrAppend(&grid, ", ", 0.5 + 0.02 * row);
  }
  ExpectSamePlace(EndOfRampRun(kRampSite, start + "{file: ramp.obj}"),
                  EndOfRampRun(kRampSite, start + grid + "]}"));
}

}  // namespace
}  // namespace rodasolo::test
