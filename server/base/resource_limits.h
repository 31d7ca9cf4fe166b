// What a piece of work may read, dial and allocate, and whether it has been cancelled. Every
// function that reads a file or builds something from a user's description takes one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace rodasolo {

// It fails closed: a policy that is not set refuses everything. The policies may refer to the state
// of one call, so do not keep a copy after the function that received it has returned.
struct ResourceLimits {
  // For the operator's own input, such as the files on the command line.
  static ResourceLimits Unlimited(std::stop_token stop = {});

  // The path under the first search folder that holds it, or else under the first one.
  std::filesystem::path Locate(const std::filesystem::path& path) const;

  // The caller puts the name of what was checked in front of an error. A file need not exist.
  absl::Status CheckFile(const std::filesystem::path& path) const;
  absl::Status CheckSolver(const std::string& address) const;
  absl::Status CheckWheels(uint64_t count) const;
  absl::Status CheckTerrainNodes(uint64_t count) const;
  // Asks for about that many more bytes. The two checks above call this too.
  absl::Status CheckMemory(uint64_t bytes) const;
  absl::Status CheckCancelled() const;

  // Also allows the files of a folder that this program has just created and filled.
  void AllowFolder(const std::filesystem::path& folder);

  // Where relative paths start. If there are none, they start in the working folder.
  std::vector<std::filesystem::path> search_folders;
  std::function<absl::Status(const std::filesystem::path& resolved)> file_policy;
  std::function<absl::Status(const std::string& address)> solver_policy;
  std::function<absl::Status(uint64_t count)> wheel_policy;
  std::function<absl::Status(uint64_t count)> terrain_node_policy;
  std::function<absl::Status(uint64_t bytes)> memory_policy;
  bool allows_pipes = false;  // A pipe or a device could block its reader for ever.
  std::stop_token stop;
  // Solvers, as "host:port", that may be sent this program's token besides those of its flags.
  std::vector<std::string> token_recipients;
  bool allows_code = false;  // A file may be a program, as xacro is. A server never allows it.
};

// Both paths are absolute, with their links resolved.
bool IsInside(const std::filesystem::path& path, const std::filesystem::path& folder);

}  // namespace rodasolo
