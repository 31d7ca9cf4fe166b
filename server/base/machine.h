// What this process may use of its machine. Inside a container, that is its cgroup's share.
#pragma once

#include <cstdint>
#include <filesystem>

namespace rodasolo {

struct MachineShare {
  int processors = 1;
  uint64_t memory = 0;  // Bytes.
};

// `root` stands for "/", under which /proc and /sys are read.
MachineShare ReadMachineShare(const std::filesystem::path& root = "/");

// How many threads should compute at once: the processors, unless the program has set another.
int ComputeThreads();
void SetComputeThreads(int threads);

// Bytes of the process that are in memory now.
uint64_t ResidentBytes();

}  // namespace rodasolo
