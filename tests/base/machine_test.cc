#include "base/machine.h"

#include <gtest/gtest.h>

#include <fstream>
#include <map>

#include "support/files.h"

namespace rodasolo::test {
namespace {

MachineShare ShareWith(const std::string& name, const std::map<std::string, std::string>& files) {
  const std::filesystem::path root = WriteTempFile("mark", "").parent_path() / name;
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << "\n";
  }
  return ReadMachineShare(root);
}

TEST(Machine, TheTightestLimitAmongACgroupAndItsAncestorsApplies) {
  const MachineShare share = ShareWith("two", {{"proc/self/cgroup", "0::/pod/box"},
                                               {"sys/fs/cgroup/pod/box/cpu.max", "50000 100000"},
                                               {"sys/fs/cgroup/pod/box/memory.max", "max"},
                                               {"sys/fs/cgroup/pod/cpu.max", "max 100000"},
                                               {"sys/fs/cgroup/pod/memory.max", "268435456"}});
  EXPECT_EQ(share.processors, 1);
  EXPECT_EQ(share.memory, 256U << 20);
}

TEST(Machine, AContainerOnCgroupV1FindsItsLimitsAtTheRoot) {
  const MachineShare share =
      ShareWith("one", {{"proc/self/cgroup", "5:memory:/docker/a\n4:cpu,cpuacct:/docker/a"},
                        {"sys/fs/cgroup/memory/memory.limit_in_bytes", "134217728"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "100000"},
                        {"sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(share.processors, 1);
  EXPECT_EQ(share.memory, 128U << 20);
}

TEST(Machine, ACgroupWithNoLimitLeavesTheWholeMachine) {
  const MachineShare whole = ShareWith("none", {});
  const MachineShare share = ShareWith("free", {{"proc/self/cgroup", "0::/\n1:cpu:/"},
                                                {"sys/fs/cgroup/cpu.max", "max 100000"},
                                                {"sys/fs/cgroup/memory.max", "max"},
                                                {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1"},
                                                {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"}});
  EXPECT_EQ(share.processors, whole.processors);
  EXPECT_EQ(share.memory, whole.memory);
  EXPECT_GT(whole.memory, ResidentBytes());
}

}  // namespace
}  // namespace rodasolo::test
