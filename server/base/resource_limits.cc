#include "base/resource_limits.h"

#include <algorithm>
#include <utility>

#include "base/disk.h"
#include "base/error.h"

namespace rodasolo {
namespace {

constexpr uint64_t kBytesPerNode = 12;       // Its height, and its share of the height pyramid.
constexpr uint64_t kBytesPerWheel = 16'384;  // With its constraints, reports and first ruts.

template <typename Policy, typename Request>
absl::Status Apply(const Policy& policy, const Request& request) {
  return policy ? policy(request) : absl::PermissionDeniedError("is not allowed in this call");
}

}  // namespace

ResourceLimits ResourceLimits::Unlimited(std::stop_token stop) {
  const auto allow = [](const auto& /*request*/) { return absl::OkStatus(); };
  return {{}, allow, allow, allow, allow, allow, /*allows_pipes=*/true, std::move(stop)};
}

std::filesystem::path ResourceLimits::Locate(const std::filesystem::path& path) const {
  for (const std::filesystem::path& folder : search_folders) {
    if (std::error_code error; std::filesystem::exists(folder / path, error)) return folder / path;
  }
  return search_folders.empty() ? path : search_folders.front() / path;
}

absl::Status ResourceLimits::CheckFile(const std::filesystem::path& path) const {
  NoteFileRead(path);
  std::error_code error;
  // A path that cannot be resolved becomes empty, which is inside no folder.
  const std::filesystem::path resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  RODASOLO_RETURN_IF_ERROR(Apply(file_policy, resolved));
  const bool refused = !allows_pipes && std::filesystem::is_other(resolved, error);
  return refused ? Invalid("is not a plain file") : absl::OkStatus();
}

absl::Status ResourceLimits::CheckSolver(const std::string& address) const {
  return Apply(solver_policy, address);
}

absl::Status ResourceLimits::CheckWheels(uint64_t count) const {
  RODASOLO_RETURN_IF_ERROR(Apply(wheel_policy, count));
  return CheckMemory(count * kBytesPerWheel);
}

absl::Status ResourceLimits::CheckTerrainNodes(uint64_t count) const {
  RODASOLO_RETURN_IF_ERROR(Apply(terrain_node_policy, count));
  return CheckMemory(count * kBytesPerNode);
}

absl::Status ResourceLimits::CheckMemory(uint64_t bytes) const {
  return Prefixed(Apply(memory_policy, bytes), "needs about ", (bytes >> 20) + 1, " MiB, and ");
}

absl::Status ResourceLimits::CheckCancelled() const {
  if (!stop.stop_requested()) return absl::OkStatus();
  return absl::CancelledError("was abandoned, since the call was cancelled");
}

void ResourceLimits::AllowFolder(const std::filesystem::path& folder) {
  std::error_code error;
  file_policy = [allowed = std::filesystem::canonical(folder, error),
                 others = std::move(file_policy)](const std::filesystem::path& path) {
    return IsInside(path, allowed) ? absl::OkStatus() : Apply(others, path);
  };
}

bool IsInside(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return !folder.empty() && std::ranges::mismatch(folder, path).in1 == folder.end();
}

}  // namespace rodasolo
