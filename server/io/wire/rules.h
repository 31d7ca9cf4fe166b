// Applies the ranges and defaults that the .proto files declare.
#pragma once

#include <google/protobuf/message.h>

#include <functional>
#include <string>

#include "absl/status/status.h"

namespace rodasolo {

inline constexpr double kUnitTolerance = 1e-3;  // On the length of a quaternion or a normal.
inline constexpr double kMaxMagnitude = 1e15;   // Products of a few such numbers stay finite.

// Checks, at every depth, that numbers are finite and in range, that enum values are known, and
// that quaternions and normals are unit. The error has the field's path, under `path`:
// "rovers[0].wheels[2].radius is -0.1; it must be above 0 (metres)".
absl::Status CheckRules(const google::protobuf::Message& message, const std::string& path = "");

// CheckRules for a user's settings, such as a scenario or a command. It also rejects unknown
// fields, because ignoring a later release's setting would silently simulate something else.
absl::Status CheckSettings(const google::protobuf::Message& message, const std::string& path = "");

// Sets each absent number that declares a default, in every message that is present.
void FillDefaults(google::protobuf::Message& message);

// Calls `visit` on each present field that names a file, at any depth. It may change the path.
void ForEachFilePath(google::protobuf::Message& message,
                     const std::function<void(std::string& path)>& visit);

}  // namespace rodasolo
