// Parses a URDF into rigid bodies.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "io/urdf/file/bodies.h"
#include "io/urdf/notes.h"

namespace rodasolo {

// Links on fixed joints are merged. The result is in the root link's frame.
absl::StatusOr<UrdfBodies> ReadUrdfBodies(const std::string& bytes, ImportNotes& notes);

}  // namespace rodasolo
