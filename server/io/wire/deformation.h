// Converts a soil's deformed surface to and from messages.
#pragma once

#include <cstdint>
#include <functional>

#include "absl/status/statusor.h"
#include "boundary/deformation.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"

namespace rodasolo {

// A soil that does not report its surface is drawn flat.
inline absl::StatusOr<Deformation> FlatIfUnimplemented(absl::StatusOr<Deformation> changes) {
  if (absl::IsUnimplemented(changes.status())) return Deformation{};
  return changes;
}

// Sends one or more messages of at most 1 MiB. Returns false as soon as `send` does.
bool SendDeformation(const Deformation& deformation, uint64_t epoch,
                     const std::function<bool(const v1::GetDeformationResponse&)>& send);

// Checks one message of an answer, and adds it to `out`. The error continues a sentence such as
// "soil X returned ...".
absl::Status AddDeformation(const v1::GetDeformationResponse& in, bool first, Deformation& out);

}  // namespace rodasolo
