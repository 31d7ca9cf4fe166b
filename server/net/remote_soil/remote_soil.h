#pragma once

#include <memory>
#include <stop_token>

#include "base/resource_limits.h"
#include "boundary/soil.h"
#include "net/grpc/call.h"
#include "net/grpc/security.h"
#include "rodasolo/v1/soil.pb.h"

namespace rodasolo {

class AttachedSolvers;

// The soil that an external solver answers for. It connects at its first call. `stop` cancels it,
// which reaches even one that is still being set up for a simulation that does not yet exist.
// A solver with a name, and no address, is looked for among `solvers`. The fallback is not its job.
// `limits` must allow its address, and can cancel its first set-up. It gets the
// token only as Security::ForSolver allows.
//
// The errors of its calls continue a sentence that starts "soil NAME ":
//   UNAVAILABLE        the solver is not there, or went away and did not come back
//   DEADLINE_EXCEEDED  it took too long
//   DATA_LOSS          it no longer has the simulation's ruts; only SetUp or Restore mends that
//   UNIMPLEMENTED      it does not offer Save, Restore or ReadDeformation
//   INTERNAL           it gave an error of its own, or a malformed answer
absl::StatusOr<std::unique_ptr<Soil>> MakeRemoteSoil(
    v1::RemoteSoil settings, const ResourceLimits& limits, const std::stop_token& stop = {},
    const std::shared_ptr<AttachedSolvers>& solvers = nullptr, const Security& security = {},
    int max_message_bytes = kMaxMessageBytes);

}  // namespace rodasolo
