#include "net/remote_soil/remote_surface.h"

#include "base/error.h"
#include "io/wire/deformation.h"
#include "net/remote_soil/solver_call.h"

namespace rodasolo {
namespace {

constexpr size_t kMaxDeformation = size_t{256} << 20;  // Bytes.
// A failed read delays the simulation, so back off for this many times its duration.
constexpr int kBackoffFactor = 10;

}  // namespace

void RemoteSurface::AfterSetUp(bool reached) {
  offered_ = offered_ || reached;
  retry_after_ = {};
}

absl::StatusOr<Deformation> RemoteSurface::Read(const std::string& simulation, uint64_t since,
                                                bool may_reconnect) {
  if (!offered_) return absl::UnimplementedError("does not offer GetDeformation");
  const WallClock::time_point start = WallClock::now();
  if (start < retry_after_) return failure_;
  Deformation changes;
  absl::Status status = Fetch(simulation, since, changes);
  if (absl::IsUnavailable(status) && may_reconnect && link_.Connect(0)) {
    status = Fetch(simulation, since, changes);
  }
  if (status.ok()) return changes;
  if (absl::IsUnimplemented(status)) {
    offered_ = false;
    return status;
  }
  const WallClock::time_point end = WallClock::now();
  retry_after_ = end + kBackoffFactor * (end - start);
  failure_ = AsSoilError(status);
  return failure_;
}

absl::Status RemoteSurface::Fetch(const std::string& simulation, uint64_t since,
                                  Deformation& changes) {
  v1::GetDeformationRequest request;
  request.set_simulation(simulation);
  if (since != 0) {
    request.mutable_since()->set_epoch(epoch_);
    request.mutable_since()->set_version(since);
  }
  bool first = true;
  size_t bytes = 0;
  absl::Status error;
  const auto take = [&](const v1::GetDeformationResponse& part) {
    if (first) epoch_ = part.mark().epoch();
    bytes += part.ByteSizeLong() + sizeof(SurfacePatch) * part.patches().size();
    error = bytes <= kMaxDeformation ? AddDeformation(part, std::exchange(first, false), changes)
                                     : Invalid("a surface of over ", kMaxDeformation >> 20, " MiB");
    return error;
  };
  const SolverCall solver_call{"send its surface", "timeout", timeout_, 0, true};
  const absl::Status status = link_.GetDeformation(request, solver_call.timeout, take);
  if (status.ok() && first) error = Invalid("a surface with no first message");
  return error.ok() ? solver_call.Describe(status, stop_) : Prefixed(error, "returned ");
}

}  // namespace rodasolo
