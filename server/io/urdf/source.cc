#include "io/urdf/source.h"

#include <utility>
#include <vector>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/urdf/ros/packages.h"
#include "io/urdf/ros/xacro.h"

namespace rodasolo {

struct UrdfSource::Contents {
  XacroExpansion text;
  PackageFinder packages;
};

namespace {

constexpr int kMaxPackagePaths = 100;
constexpr size_t kMaxCachedSources = 16;

thread_local UrdfSource::Cache* active_source_cache = nullptr;

absl::StatusOr<std::vector<std::filesystem::path>> CheckedPackagePaths(
    const v1::Rover& rover, const ResourceLimits& limits) {
  if (rover.package_paths_size() > kMaxPackagePaths) {
    return Invalid("package_paths has over ", kMaxPackagePaths, " folders");
  }
  std::vector<std::filesystem::path> folders;
  for (const std::string& folder : rover.package_paths()) {
    RODASOLO_RETURN_IF_ERROR(
        Prefixed(limits.CheckFile(folder), "package_paths has ", folder, ", which "));
    if (std::error_code error; !std::filesystem::is_directory(folder, error)) {
      return absl::NotFoundError(
          absl::StrCat("package_paths has ", folder, ", which is not a folder"));
    }
    // This drops a final slash, so that the folder has a name.
    folders.push_back((std::filesystem::path(folder) / "").lexically_normal().parent_path());
  }
  return folders;
}

absl::StatusOr<XacroExpansion> ReadPlainUrdf(const v1::Rover& rover, const ResourceLimits& limits) {
  // A client can name the file, and a read from a pipe would hold the server's thread.
  if (std::error_code ignored; std::filesystem::is_other(rover.urdf(), ignored)) {
    return Invalid("it is a pipe or a device; name a plain file");
  }
  RODASOLO_ASSIGN_OR_RETURN(std::string bytes, ReadFileBytes(rover.urdf(), limits));
  if (IsXacro(rover.urdf(), bytes)) return ExpandXacro(rover, limits);
  if (!rover.xacro_args().empty()) {
    return Invalid("it is plain URDF, which has no arguments; remove xacro_args");
  }
  return XacroExpansion{.urdf = std::move(bytes)};
}

// All that a source depends on.
std::vector<std::string> SourceKey(const v1::Rover& rover) {
  const std::string zero(1, '\0');
  const std::map<std::string, std::string> sorted(rover.xacro_args().begin(),
                                                  rover.xacro_args().end());
  return {rover.urdf(), absl::StrJoin(sorted, zero, absl::PairFormatter(zero)),
          absl::StrJoin(rover.package_paths(), zero), absl::StrJoin(rover.skip_packages(), zero)};
}

}  // namespace

UrdfSource::Cache::Cache() : outer_(std::exchange(active_source_cache, this)) {}

UrdfSource::Cache::~Cache() { active_source_cache = outer_; }

absl::StatusOr<UrdfSource> UrdfSource::Read(const v1::Rover& rover, ImportNotes& notes,
                                            const ResourceLimits& limits) {
  Cache own;  // It keeps nothing beyond this call.
  auto& known = (own.outer_ != nullptr ? *own.outer_ : own).known_;
  if (known.size() > kMaxCachedSources) known.clear();
  std::shared_ptr<Contents>& contents = known[SourceKey(rover)];
  if (contents == nullptr) {
    RODASOLO_ASSIGN_OR_RETURN(auto folders, CheckedPackagePaths(rover, limits));
    RODASOLO_ASSIGN_OR_RETURN(XacroExpansion text, ReadPlainUrdf(rover, limits));
    contents = std::make_shared<Contents>(
        Contents{std::move(text), PackageFinder(rover.urdf(), std::move(folders), limits)});
  }
  for (const std::string& warning : contents->text.warnings) notes.Add(warning);
  UrdfSource source;
  source.contents_ = contents;
  return source;
}

const std::string& UrdfSource::bytes() const { return contents_->text.urdf; }

std::optional<std::string> UrdfSource::Find(const std::string& name) const {
  const std::optional<std::filesystem::path> file = contents_->packages.FindFile(name);
  return file ? std::optional(file->string()) : std::nullopt;
}

}  // namespace rodasolo
