#include "base/machine.h"

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>
#include <limits>
#include <string>
#include <thread>

namespace rodasolo {
namespace {

std::atomic<int> compute_threads = 0;

// Reads the number at `index` in a file. "max", -1 and a missing file all mean no limit.
double ReadLimit(const std::filesystem::path& file, int index = 0) {
  std::ifstream in(file);
  double value = 0;
  for (int i = 0; i <= index; ++i) in >> value;
  return in && value > 0 ? value : std::numeric_limits<double>::infinity();
}

// Applies the limits of every cgroup from the process's own up to the root.
void ApplyCgroup(const std::filesystem::path& mount, std::filesystem::path group,
                 double& processors, double& memory) {
  for (bool last = false; !last; group = group.parent_path()) {
    last = group.empty();
    const std::filesystem::path folder = mount / group;
    memory = std::min(
        {memory, ReadLimit(folder / "memory.max"), ReadLimit(folder / "memory.limit_in_bytes")});
    for (const double share :
         {ReadLimit(folder / "cpu.max") / ReadLimit(folder / "cpu.max", 1),
          ReadLimit(folder / "cpu.cfs_quota_us") / ReadLimit(folder / "cpu.cfs_period_us")}) {
      if (share > 0) processors = std::min(processors, share);
    }
  }
}

}  // namespace

MachineShare ReadMachineShare(const std::filesystem::path& root) {
  cpu_set_t allowed;
  double processors = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                          ? CPU_COUNT(&allowed)
                          : static_cast<double>(std::thread::hardware_concurrency());
  auto memory = static_cast<double>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  // Each line is "number:controllers:/group". Version 2 has one, which names no controller.
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string number, controllers, group; std::getline(groups, number, ':') &&
                                               std::getline(groups, controllers, ':') &&
                                               std::getline(groups, group);) {
    ApplyCgroup(root / "sys/fs/cgroup" / controllers, std::filesystem::path(group).relative_path(),
                processors, memory);
  }
  return {std::max(1, static_cast<int>(std::ceil(processors))), static_cast<uint64_t>(memory)};
}

int ComputeThreads() {
  if (compute_threads == 0) compute_threads = ReadMachineShare().processors;
  return compute_threads;
}

void SetComputeThreads(int threads) { compute_threads = threads; }

uint64_t ResidentBytes() {
  uint64_t size = 0;
  uint64_t resident = 0;
  std::ifstream("/proc/self/statm") >> size >> resident;
  return resident * sysconf(_SC_PAGESIZE);
}

}  // namespace rodasolo
