// A soil's deformed surface, to and from its messages.
#pragma once

#include <cstdint>
#include <functional>

#include "absl/status/statusor.h"
#include "boundary/deformation.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {

// To those who draw it, a soil that does not show its surface is flat.
inline absl::StatusOr<Deformation> FlatIfNotShown(absl::StatusOr<Deformation> changes) {
  if (absl::IsUnimplemented(changes.status())) return Deformation{};
  return changes;
}

// Sends one message or more, each within 1 MiB. It stops, and returns false, once `send` does.
bool SendDeformation(const Deformation& deformation, uint64_t epoch,
                     const std::function<bool(const v1::GetDeformationResponse&)>& send);

// Checks one message of an answer, and adds it to `out`. The error continues a sentence such as
// "soil X returned ...".
absl::Status AddDeformation(const v1::GetDeformationResponse& in, bool first, Deformation& out);

}  // namespace rodasolo
