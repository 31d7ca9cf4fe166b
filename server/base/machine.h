// The processors and memory available to this process, within its cgroup's limits.
#pragma once

#include <cstdint>
#include <filesystem>

namespace rodasolo {

struct MachineShare {
  int processors = 1;
  uint64_t memory = 0;  // Bytes.
};

// Reads /proc and /sys under `root`.
MachineShare ReadMachineShare(const std::filesystem::path& root = "/");

// The number of compute threads. It defaults to the number of processors.
int ComputeThreads();
void SetComputeThreads(int threads);

// The resident set size.
uint64_t ResidentBytes();

}  // namespace rodasolo
