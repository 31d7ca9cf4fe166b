// The text of a robot description, and the files that it names.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/resource_limits.h"
#include "io/urdf/notes.h"
#include "rodasolo/v1/rover.pb.h"

namespace rodasolo {

class UrdfSource {
 public:
  // Reads the file that `rover.urdf` names, and expands it if it is xacro. An error leaves the
  // file's name to the caller. The result refers to `limits`.
  static absl::StatusOr<UrdfSource> Read(const v1::Rover& rover, ImportNotes& notes,
                                         const ResourceLimits& limits);

  const std::string& bytes() const { return bytes_; }

  // The path of a file that the description names, such as package://NAME/PATH. One that may not be
  // read counts as absent, so that a client learns nothing about it.
  std::optional<std::string> Find(const std::string& name) const;

 private:
  std::filesystem::path folder_;
  std::string bytes_;
  const ResourceLimits* limits_ = nullptr;
};

}  // namespace rodasolo
