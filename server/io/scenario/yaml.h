// Any message, to and from YAML or JSON, as its descriptor and the options of rules.proto say.
#pragma once

#include <google/protobuf/message.h>

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/scenario/source_map.h"

namespace rodasolo {

// Replaces all of `out`, checks its rules and makes its paths absolute; defaults are left to
// FillDefaults. `file`, which may be empty, names the text in errors and gives paths their folder.
// Errors already carry the file and the line. After one, `out` is unchanged.
absl::StatusOr<SourceMap> ReadYaml(const std::string& text, const std::string& file,
                                   google::protobuf::Message& out, const ResourceLimits& limits);
absl::StatusOr<SourceMap> ReadYamlFile(const std::filesystem::path& path,
                                       google::protobuf::Message& out,
                                       const ResourceLimits& limits);

// Starts each relative path in the message at the folder of `file`, or at the working folder.
void MakePathsAbsolute(const std::string& file, google::protobuf::Message& message,
                       const ResourceLimits& limits);

// Text from which ReadYaml gets the same message, bit for bit.
std::string ToYaml(const google::protobuf::Message& message);

}  // namespace rodasolo
