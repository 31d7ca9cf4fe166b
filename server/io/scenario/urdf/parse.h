// A URDF's text through urdfdom, with its faults as errors in place of log lines.
#pragma once

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "io/scenario/urdf/notes.h"

namespace urdf {
class ModelInterface;
}  // namespace urdf

namespace rodasolo {

absl::StatusOr<std::shared_ptr<urdf::ModelInterface>> ParseUrdf(const std::string& bytes,
                                                                ImportNotes& notes);

}  // namespace rodasolo
