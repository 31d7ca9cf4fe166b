// For a client with one body and rays: it sends their hits, and gets a wrench for the chassis.
#pragma once

#include "sim/mirror/mirror.h"

namespace rodasolo {

// The first call also estimates the strut positions and wheel speeds from the motion of the body.
absl::Status AnswerChassis(Mirror& mirror, const MirrorStep& step,
                           const v1::QueryChassisForcesRequest& request, bool is_first,
                           v1::QueryChassisForcesResponse& response);

}  // namespace rodasolo
