// Finds the files of ROS packages without ROS. `Packages`, in the Python client's expander.py,
// follows the same rule, which docs/xacro.md states.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/resource_limits.h"

namespace rodasolo {

// It looks only where `limits` allows, and refers to them.
class PackageFinder {
 public:
  // `file` is the description's absolute path.
  PackageFinder(const std::filesystem::path& file, std::vector<std::filesystem::path> package_paths,
                const ResourceLimits& limits);

  // `name` is package://NAME/PATH, $(find NAME)/PATH, or a path from the description's folder.
  std::optional<std::filesystem::path> FindFile(const std::string& name);

 private:
  struct Root {
    std::filesystem::path folder;
    bool is_searched = false;  // Otherwise only it and its child of the package's name are tried.
  };
  using Folders = std::multimap<std::string, std::filesystem::path>;  // By their package's name.

  std::vector<Root> RootsFor(const std::string& package) const;
  const Folders& PackagesUnder(const std::filesystem::path& root);
  bool IsReadable(const std::filesystem::path& file) const;

  std::vector<std::filesystem::path> ancestors_;  // Nearest first.
  const std::vector<std::filesystem::path> package_paths_;
  const ResourceLimits& limits_;
  std::map<std::filesystem::path, Folders> searched_;
};

}  // namespace rodasolo
