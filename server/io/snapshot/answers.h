// A soil's answer to one query, to and from a recording. A round trip keeps every bit.
#pragma once

#include <span>
#include <vector>

#include "boundary/soil.h"
#include "rodasolo/v1/recording.pb.h"

namespace rodasolo {

void RecordFailure(const absl::Status& status, v1::RecordedFailure* out);

void RecordAnswer(const ContactQuery& query, const absl::Status& status,
                  std::span<const ContactResult> contacts, v1::RecordedAnswer* out);

// Appends the recorded contacts, or returns the recorded error.
absl::Status PlayAnswer(const v1::RecordedAnswer& in, const ContactQuery& query,
                        std::vector<ContactResult>& contacts);

}  // namespace rodasolo
