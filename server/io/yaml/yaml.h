// Converts any message to and from YAML or JSON, by its descriptor and the options in rules.proto.
#pragma once

#include <google/protobuf/message.h>

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/yaml/source_map.h"

namespace rodasolo {

// Replaces all of `out`, checks its rules and makes its paths absolute; defaults are left to
// FillDefaults. `file`, which may be empty, labels errors and is the base of relative paths.
// Errors include the file and the line, and leave `out` unchanged.
absl::StatusOr<SourceMap> ReadYaml(const std::string& text, const std::string& file,
                                   google::protobuf::Message& out, const ResourceLimits& limits);
absl::StatusOr<SourceMap> ReadYamlFile(const std::filesystem::path& path,
                                       google::protobuf::Message& out,
                                       const ResourceLimits& limits);

// Resolves each relative path against the folder of `file`, or else the working folder.
void MakePathsAbsolute(const std::string& file, google::protobuf::Message& message,
                       const ResourceLimits& limits);

// ReadYaml reads the result back bit for bit.
std::string ToYaml(const google::protobuf::Message& message);

}  // namespace rodasolo
