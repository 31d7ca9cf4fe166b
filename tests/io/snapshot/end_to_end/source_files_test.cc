// Snapshots of scenarios that read rasters and meshes, which an engine-only build cannot.
#include "io/snapshot/bytes.h"
#include "support/files.h"

namespace rodasolo::test {
namespace {

TEST(SnapshotFile, ItOpensAfterEveryFileThatItsScenarioNamedIsGone) {
  const std::string head = "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 7.3\n";
  const std::vector<std::filesystem::path> files = {
      WriteTempFile("gone.asc", head + "0 0.3\n0.1 0.2\n"),
      WriteTempFile("gone-map.asc", head + "0 1\n0 1\n"),
      WriteTempFile("gone.obj",
                    "v 0 -2 0\nv 0 2 0\nv 1 0 0.25\nv 2 0 0\nf 1 2 3\nf 2 3 4\nf 1 1 2\n"),
      WriteTempFile("gone.urdf", ReadFile(SourcePath("examples/scenarios/rocker.urdf")))};
  const auto first = Must(Create(absl::Substitute(R"(
terrain: {heightfield: {file: $0}, bodies: [{mesh: $2, position: [0, 0, 0.05]}]}
soil: {bekker: {map: {file: $1, soils: [{value: 1, bekker: {preset: lunar}}]}}}
rovers: [{urdf: $3, start: {x: -0.8}, commands: [{speed: 0.5}]}])",
                                                  files[0].string(), files[1].string(),
                                                  files[2].string(), files[3].string())));
  const std::string start = StateBits(*first);
  for (const std::filesystem::path& file : files) std::filesystem::remove(file);
  Advance(*first, 30);
  // A snapshot of the copy must hold the files too.
  const auto copy = ResumeThroughAFile(Must(first->TakeSnapshot()));
  const auto again = ResumeThroughAFile(Must(copy->TakeSnapshot()));
  Advance(*first, 200);
  Advance(*again, 200);
  EXPECT_TRUE(StateBits(*again) == StateBits(*first));
  Must(again->Reset());
  EXPECT_TRUE(StateBits(*again) == start);
}

TEST(SnapshotFile, ItOpensThoughItsScenariosFolderIsNotNamedInUtf8) {
  const std::filesystem::path folder = WriteTempFile("caf\xe9", "");
  std::filesystem::remove(folder);
  std::filesystem::create_directory(folder);
  WriteTempFile("caf\xe9/a.asc",
                "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 9\n1 1\n1 1\n");
  const std::filesystem::path yaml = WriteTempFile("caf\xe9/a.yaml", R"(
terrain: {heightfield: {file: a.asc}}
soil: {bekker: {map: {file: a.asc, soils: [{value: 1, bekker: {preset: lunar}}]}}})");
  const auto first = Must(
      Simulation::Create(Must(LoadScenarioFile(yaml, kNoLimits)), BuiltinSoils(), "a", kNoLimits));
  const auto again = ResumeThroughAFile(Must(first->TakeSnapshot()));
  std::string recording;
  RecordInto(*first, "r", recording);
  Must(first->Reset());
  Advance(*first, 9);
  Advance(*again, 9);
  EXPECT_TRUE(StateBits(*again) == StateBits(*first));
  EXPECT_EQ(Must(PlayAll(recording)), 9);
}

}  // namespace
}  // namespace rodasolo::test
