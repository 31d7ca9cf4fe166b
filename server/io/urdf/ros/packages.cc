#include "io/urdf/ros/packages.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "io/urdf/ros/xml_text.h"

namespace rodasolo {
namespace {

namespace fs = std::filesystem;

constexpr size_t kNearLevels = 5;          // The file's folder, and the four above it.
constexpr size_t kLevelsAbovePackage = 3;  // A group, a repository and a workspace's src.
constexpr size_t kLevelsAboveLoneFile = 2;
constexpr int kMaxSearchDepth = 4;
constexpr size_t kMaxSearchedFolders = 2000;  // Under one root.
constexpr size_t kMaxFolderEntries = 1000;    // A larger folder holds data, not packages.
constexpr size_t kMaxManifestBytes = 1 << 16;

// Only a link can lead out of a folder that may be read.
bool StaysReadable(const fs::path& child, const ResourceLimits& limits) {
  std::error_code error;
  return !fs::is_symlink(child, error) || limits.CheckFile(child).ok();
}

bool HasManifest(const fs::path& folder, const ResourceLimits& limits) {
  std::error_code error;
  return fs::is_regular_file(folder / "package.xml", error) &&
         StaysReadable(folder / "package.xml", limits);
}

std::string DeclaredName(const fs::path& folder) {
  std::string bytes(kMaxManifestBytes, '\0');
  std::ifstream file(folder / "package.xml", std::ios::binary);
  bytes.resize(file.read(bytes.data(), std::ssize(bytes)).gcount());
  const std::string xml = StripXmlComments(bytes);
  const size_t tag = xml.find("<name>");
  if (tag == std::string::npos) return "";
  const size_t start = xml.find('>', tag) + 1;
  return std::string(absl::StripAsciiWhitespace(xml.substr(start, xml.find('<', start) - start)));
}

// ROS's build tools mark their output, such as a workspace's build and install, with these files.
bool IsIgnoredFolder(const fs::path& folder) {
  std::error_code error;
  return fs::exists(folder / "COLCON_IGNORE", error) || fs::exists(folder / "CATKIN_IGNORE", error);
}

// The root is not one, nor is a folder such as /tmp, which has the sticky bit and unrelated files.
bool MayBeWorkspace(const fs::path& folder) {
  std::error_code error;
  return folder.has_relative_path() &&
         (fs::status(folder, error).permissions() & fs::perms::sticky_bit) == fs::perms::none;
}

std::vector<fs::path> SortedSubfolders(const fs::path& folder, const ResourceLimits& limits) {
  std::vector<fs::path> children;
  std::error_code error;
  size_t count = 0;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    if (++count > kMaxFolderEntries) return {};
    if (entry->is_directory(error) && !entry->path().filename().string().starts_with('.') &&
        StaysReadable(entry->path(), limits)) {
      children.push_back(entry->path());
    }
  }
  std::ranges::sort(children);
  return children;
}

std::vector<std::string> FoldersOfVariable(const char* name) {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets it.
  return absl::StrSplit(value != nullptr ? value : "", ':', absl::SkipEmpty());
}

}  // namespace

PackageFinder::PackageFinder(const fs::path& file, std::vector<fs::path> package_paths,
                             const ResourceLimits& limits)
    : ancestors_{file.parent_path()}, package_paths_(std::move(package_paths)), limits_(limits) {
  while (ancestors_.back().has_relative_path()) {
    ancestors_.push_back(ancestors_.back().parent_path());
  }
}

std::optional<fs::path> PackageFinder::FindFile(const std::string& name) {
  absl::string_view rest = absl::StripPrefix(name, "file://");
  const bool is_find = absl::ConsumePrefix(&rest, "$(find ");
  if (!is_find && !absl::ConsumePrefix(&rest, "package://")) {
    const fs::path file = ancestors_.front() / std::string(rest);
    return IsReadable(file) ? std::optional(file) : std::nullopt;
  }
  const std::pair<std::string, std::string> parts =
      absl::StrSplit(rest, absl::MaxSplits(is_find ? ')' : '/', 1));
  const std::string package(absl::StripAsciiWhitespace(parts.first));
  const fs::path inside = fs::path(parts.second).relative_path();

  for (const auto& [root, is_searched] : RootsFor(package)) {
    if (limits_.stop.stop_requested()) return std::nullopt;
    std::vector<fs::path> folders;
    if (is_searched) {
      const auto [first, last] = PackagesUnder(root).equal_range(package);
      for (auto entry = first; entry != last; ++entry) folders.push_back(entry->second);
    }
    if (root.filename() == package) folders.push_back(root);
    folders.push_back(root / package);
    for (const fs::path& folder : folders) {
      if (IsReadable(folder / inside)) return folder / inside;
    }
  }
  // The package may have been renamed, and have no package.xml.
  for (size_t level = 0; level < std::min(kNearLevels, ancestors_.size()); ++level) {
    if (IsReadable(ancestors_[level] / inside)) return ancestors_[level] / inside;
  }
  return std::nullopt;
}

std::vector<PackageFinder::Root> PackageFinder::RootsFor(const std::string& package) const {
  std::vector<Root> roots;
  roots.reserve(package_paths_.size() + ancestors_.size());
  for (const fs::path& folder : package_paths_) roots.push_back({folder, true});
  size_t top = kLevelsAboveLoneFile;
  for (size_t level = 0; level < std::min(kNearLevels, ancestors_.size()); ++level) {
    const fs::path& folder = ancestors_[level];
    if (!HasManifest(folder, limits_) || !limits_.CheckFile(folder).ok()) continue;
    roots.push_back({folder, true});
    top = level + kLevelsAbovePackage;
    break;
  }
  const size_t levels = std::min(std::max(kNearLevels, top + 1), ancestors_.size());
  for (size_t level = 0; level < levels; ++level) {
    roots.push_back({ancestors_[level], level <= top && MayBeWorkspace(ancestors_[level])});
  }
  for (const char* variable : {"AMENT_PREFIX_PATH", "COLCON_PREFIX_PATH"}) {
    for (const std::string& prefix : FoldersOfVariable(variable)) {
      roots.push_back({fs::path(prefix) / "share"});
      roots.push_back({fs::path(prefix) / package / "share"});
    }
  }
  for (const std::string& folder : FoldersOfVariable("ROS_PACKAGE_PATH")) {
    roots.push_back({folder, true});
  }
  return roots;
}

// A breadth-first search, which does not enter packages.
const PackageFinder::Folders& PackageFinder::PackagesUnder(const fs::path& root) {
  const auto [entry, is_new] = searched_.try_emplace(root);
  if (!is_new || !limits_.CheckFile(root).ok()) return entry->second;
  std::vector<std::pair<fs::path, int>> queue = {{root, 0}};
  for (size_t next = 0; next < queue.size() && !limits_.stop.stop_requested(); ++next) {
    const auto [folder, depth] = queue[next];
    if (depth > 0 && IsIgnoredFolder(folder)) continue;
    if (HasManifest(folder, limits_)) {
      entry->second.emplace(DeclaredName(folder), folder);
    } else if (depth < kMaxSearchDepth && queue.size() < kMaxSearchedFolders) {
      for (const fs::path& child : SortedSubfolders(folder, limits_)) {
        queue.emplace_back(child, depth + 1);
      }
    }
  }
  return entry->second;
}

bool PackageFinder::IsReadable(const fs::path& file) const {
  std::error_code error;
  return fs::is_regular_file(file, error) && limits_.CheckFile(file).ok();
}

}  // namespace rodasolo
