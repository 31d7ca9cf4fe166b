#include "base/resource_limits.h"

#include <gtest/gtest.h>

#include <sys/stat.h>
#include <array>
#include <fstream>

#include "support/files.h"

namespace rodasolo::test {
namespace {

namespace fs = std::filesystem;

// A new folder that holds one file, `data`.
fs::path FolderWithData(const std::string& name) {
  fs::path folder = WriteTempFile("mark", "").parent_path() / name;
  fs::create_directories(folder);
  std::ofstream(folder / "data") << name;
  return folder;
}

// Whether the limits deny a file, a solver, wheels, terrain nodes and memory.
using Denials = std::array<bool, 5>;
Denials DenialsOf(const ResourceLimits& limits) {
  return {absl::IsPermissionDenied(limits.CheckFile(FolderWithData("any") / "data")),
          absl::IsPermissionDenied(limits.CheckSolver("a solver")),
          absl::IsPermissionDenied(limits.CheckWheels(1)),
          absl::IsPermissionDenied(limits.CheckTerrainNodes(1)),
          absl::IsPermissionDenied(limits.CheckMemory(1))};
}

TEST(ResourceLimits, DenyEverythingByDefault) {
  EXPECT_EQ(DenialsOf({}), (Denials{true, true, true, true, true}));
  EXPECT_EQ(DenialsOf(ResourceLimits::Unlimited()), Denials{});
}

TEST(ResourceLimits, EachMissingPolicyDeniesWhatItGoverns) {
  const auto without = [](auto policy) {
    ResourceLimits limits = ResourceLimits::Unlimited();
    limits.*policy = nullptr;
    return DenialsOf(limits);
  };
  EXPECT_EQ(without(&ResourceLimits::file_policy), (Denials{true, false, false, false, false}));
  EXPECT_EQ(without(&ResourceLimits::solver_policy), (Denials{false, true, false, false, false}));
  EXPECT_EQ(without(&ResourceLimits::wheel_policy), (Denials{false, false, true, false, false}));
  EXPECT_EQ(without(&ResourceLimits::terrain_node_policy),
            (Denials{false, false, false, true, false}));
  // Wheels and terrain nodes take memory.
  EXPECT_EQ(without(&ResourceLimits::memory_policy), (Denials{false, false, true, true, true}));
}

TEST(ResourceLimits, APolicysErrorKeepsItsCode) {
  ResourceLimits limits = ResourceLimits::Unlimited();
  limits.memory_policy = [](uint64_t bytes) {
    return bytes <= 1000 ? absl::OkStatus() : absl::ResourceExhaustedError("full");
  };
  EXPECT_TRUE(limits.CheckMemory(1000).ok());
  EXPECT_TRUE(absl::IsResourceExhausted(limits.CheckMemory(1001)));
  // The heights alone are 8 bytes a node.
  EXPECT_TRUE(absl::IsResourceExhausted(limits.CheckTerrainNodes(126)));
}

TEST(ResourceLimits, AllowFolderAllowsOnlyPathsThatResolveInsideIt) {
  const fs::path allowed = FolderWithData("upload");
  const fs::path sibling = FolderWithData("upload2");
  fs::create_symlink(sibling / "data", allowed / "link");
  ResourceLimits limits;
  limits.AllowFolder(allowed);
  EXPECT_TRUE(limits.CheckFile(allowed / "data").ok());
  EXPECT_TRUE(limits.CheckFile(allowed / "not/there").ok());
  for (const fs::path& path : {sibling / "data", allowed / "../upload2/data", allowed / "link"}) {
    EXPECT_TRUE(absl::IsPermissionDenied(limits.CheckFile(path))) << path;
  }

  limits.AllowFolder(sibling);
  EXPECT_TRUE(limits.CheckFile(allowed / "data").ok());
  EXPECT_TRUE(limits.CheckFile(allowed / "link").ok());
}

TEST(ResourceLimits, AllowingAMissingFolderAllowsNothing) {
  const fs::path folder = FolderWithData("parent");
  ResourceLimits limits;
  limits.AllowFolder(folder / "missing");
  EXPECT_TRUE(absl::IsPermissionDenied(limits.CheckFile(folder / "data")));
  EXPECT_TRUE(absl::IsPermissionDenied(limits.CheckFile(folder / "missing/data")));
}

TEST(ResourceLimits, LocateTakesTheFirstFolderThatHasTheFile) {
  const fs::path first = FolderWithData("first");
  const fs::path second = FolderWithData("second");
  std::ofstream(second / "extra") << "";
  const ResourceLimits limits{.search_folders = {first, second}};
  EXPECT_EQ(limits.Locate("data"), first / "data");
  EXPECT_EQ(limits.Locate("extra"), second / "extra");
  EXPECT_EQ(limits.Locate("missing"), first / "missing");
  EXPECT_EQ(limits.Locate(second / "data"), second / "data");
  EXPECT_EQ(ResourceLimits().Locate("data"), "data");
}

TEST(ResourceLimits, APipeIsRefusedEvenInAnAllowedFolderUnlessPipesAreAllowed) {
  const fs::path pipe = FolderWithData("pipes") / "pipe";
  ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
  ResourceLimits limits;
  limits.AllowFolder(pipe.parent_path());
  EXPECT_TRUE(absl::IsInvalidArgument(limits.CheckFile(pipe)));
  EXPECT_TRUE(ResourceLimits::Unlimited().CheckFile(pipe).ok());
}

TEST(ResourceLimits, ReportCancellationOnceAStopIsRequested) {
  std::stop_source source;
  const ResourceLimits limits = ResourceLimits::Unlimited(source.get_token());
  EXPECT_TRUE(limits.CheckCancelled().ok());
  source.request_stop();
  EXPECT_TRUE(absl::IsCancelled(limits.CheckCancelled()));
}

}  // namespace
}  // namespace rodasolo::test
