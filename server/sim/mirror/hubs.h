// For a client whose wheels are bodies: it sends their hubs, and gets a wrench for each.
#pragma once

#include <span>

#include "sim/mirror/mirror.h"

namespace rodasolo {

// The soil's own answer, with no step. Here and below, the wheels' ids have been checked.
absl::Status AnswerRaw(const Mirror& mirror, const MirrorStep& step, std::span<WheelState> wheels,
                       v1::QueryWheelContactResponse& response);

// Steps the mirror, and returns the wrenches that were applied to its wheels.
absl::Status AnswerResolved(Mirror& mirror, const MirrorStep& step, std::span<WheelState> wheels,
                            const v1::BodyTick& tick, v1::QueryWheelContactResponse& response);

}  // namespace rodasolo
