#include "net/remote_soil/remote_surface.h"

#include "base/error.h"
#include "io/wire/deformation.h"
#include "net/remote_soil/solver_task.h"

namespace rodasolo {
namespace {

constexpr size_t kLargestDeformation = size_t{256} << 20;  // Bytes.
// A failed read of the surface held the simulation up, so it rests this many times as long.
constexpr int kDeformationRest = 10;

}  // namespace

void RemoteSurface::AfterSetUp(bool reached) {
  offered_ = offered_ || reached;
  rests_until_ = {};
}

absl::StatusOr<Deformation> RemoteSurface::Read(const std::string& simulation, uint64_t since,
                                                bool may_reconnect) {
  if (!offered_) return absl::UnimplementedError("does not offer GetDeformation");
  const WallClock::time_point start = WallClock::now();
  if (start < rests_until_) return failure_;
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
  rests_until_ = end + kDeformationRest * (end - start);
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
  absl::Status fault;
  const auto take = [&](const v1::GetDeformationResponse& part) {
    if (first) epoch_ = part.mark().epoch();
    bytes += part.ByteSizeLong() + sizeof(SurfacePatch) * part.patches().size();
    fault = bytes <= kLargestDeformation
                ? AddDeformation(part, std::exchange(first, false), changes)
                : Invalid("a surface of over ", kLargestDeformation >> 20, " MiB");
    return fault;
  };
  const SolverTask task{"send its surface", "timeout", timeout_, 0, true};
  const absl::Status status = link_.GetDeformation(request, task.timeout, take);
  if (status.ok() && first) fault = Invalid("a surface with no first message");
  return fault.ok() ? task.Worded(status, stop_) : Prefixed(fault, "returned ");
}

}  // namespace rodasolo
