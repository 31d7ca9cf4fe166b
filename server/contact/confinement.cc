#include "contact/confinement.h"
#include "contact/file_reads.h"
#include "contact/status.h"

#include <algorithm>
#include <utility>

namespace rodasolo {
namespace {

constexpr uint64_t kBytesOfNode = 12;       // Its height, and its share of the bounds above it.
constexpr uint64_t kBytesOfWheel = 16'384;  // With its rows, its reports and its first ruts.

thread_local Confinement* innermost = nullptr;

}  // namespace

Confinement::Confinement(Rules rules)
    : rules_(std::move(rules)), outer_(std::exchange(innermost, this)) {}

Confinement::~Confinement() { innermost = outer_; }

std::filesystem::path Confinement::Locate(const std::filesystem::path& path) {
  if (innermost == nullptr || innermost->rules_.bases.empty()) return path;
  for (const std::filesystem::path& base : innermost->rules_.bases) {
    if (std::error_code error; std::filesystem::exists(base / path, error)) return base / path;
  }
  return innermost->rules_.bases.front() / path;
}

std::stop_token Confinement::Stop() {
  return innermost ? innermost->rules_.stop : std::stop_token();
}

absl::Status Confinement::CheckFile(const std::filesystem::path& path) {
  NoteFileRead(path);
  if (innermost == nullptr || !innermost->rules_.check_file) return absl::OkStatus();
  std::error_code error;
  // One that cannot be resolved becomes empty, which is inside no folder.
  const std::filesystem::path resolved =
      std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  const auto holds_it = [&](const auto& folder) { return IsInside(resolved, folder); };
  if (std::ranges::any_of(innermost->own_folders_, holds_it)) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(innermost->rules_.check_file(resolved));
  // A pipe or a device could hold the call for ever.
  return std::filesystem::is_other(resolved, error) ? Invalid("is not a plain file")
                                                    : absl::OkStatus();
}

absl::Status Confinement::CheckSolver(const std::string& address) {
  if (innermost == nullptr || !innermost->rules_.check_solver) return absl::OkStatus();
  return innermost->rules_.check_solver(address);
}

absl::Status Confinement::CheckWheels(uint64_t count) {
  if (innermost == nullptr || !innermost->rules_.check_wheels) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(innermost->rules_.check_wheels(count));
  return CheckMemory(count * kBytesOfWheel);
}

absl::Status Confinement::CheckTerrainNodes(uint64_t count) {
  if (innermost == nullptr || !innermost->rules_.check_terrain_nodes) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(innermost->rules_.check_terrain_nodes(count));
  return CheckMemory(count * kBytesOfNode);
}

absl::Status Confinement::CheckMemory(uint64_t bytes) {
  if (innermost == nullptr || !innermost->rules_.check_memory) return absl::OkStatus();
  return Prefixed(innermost->rules_.check_memory(bytes), "needs about ", (bytes >> 20) + 1,
                  " MiB, and ");
}

absl::Status Confinement::CheckWanted() {
  if (innermost == nullptr || !innermost->rules_.stop.stop_requested()) return absl::OkStatus();
  return absl::CancelledError("was given up, since the call was cancelled");
}

void Confinement::AllowFolder(const std::filesystem::path& folder) {
  std::error_code error;
  if (innermost) innermost->own_folders_.push_back(std::filesystem::canonical(folder, error));
}

bool IsInside(const std::filesystem::path& path, const std::filesystem::path& folder) {
  return !folder.empty() &&
         std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first ==
             folder.end();
}

}  // namespace rodasolo
