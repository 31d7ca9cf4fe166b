#pragma once

#include <memory>
#include <optional>
#include <stop_token>

#include "base/resource_limits.h"
#include "boundary/soil.h"
#include "net/grpc/security.h"
#include "rodasolo/v1/soil.pb.h"
#include "service/call/call.h"

namespace rodasolo {

class AttachedSolvers;

// Makes a soil that forwards to an external solver, and connects on first use. `stop` cancels it,
// even during the set-up of a simulation that does not exist yet. A solver given by name is looked
// up in `solvers`. `limits` must allow its address, and can cancel its first set-up. It sends the
// token only as Security::ForSolver allows. The caller handles any fallback.
//
// The errors of its calls continue a sentence that starts "soil NAME ":
//   UNAVAILABLE        the solver is not there, or went away and did not come back
//   DEADLINE_EXCEEDED  it took too long
//   DATA_LOSS          it has lost the simulation's state; only SetUp or Restore fixes that
//   UNIMPLEMENTED      it does not offer Save, Restore or ReadDeformation
//   INTERNAL           it gave an error of its own, or a malformed answer
absl::StatusOr<std::unique_ptr<Soil>> MakeRemoteSoil(
    v1::RemoteSoil settings, const ResourceLimits& limits, const std::stop_token& stop = {},
    const std::shared_ptr<AttachedSolvers>& solvers = nullptr, const Security& security = {},
    int max_message_bytes = kMaxMessageBytes);

// Which optional calls a solver implements, for `rodasolo check-soil`. A field is absent if that is
// not known, as for a soil that is not remote.
struct SolverCapabilities {
  std::optional<bool> set_up;
  std::optional<bool> stream;
};

// Valid after a successful set-up; `stream` also needs a successful query.
SolverCapabilities CapabilitiesOf(const Soil& soil);

// Tears down now, and not when the soil is destroyed. Returns whether the solver implements it.
std::optional<bool> TearDownSolver(Soil& soil);

}  // namespace rodasolo
