// rodasolo-gpu: the particle soil alone, for the machine that has the graphics card.
#include <cstdio>
#include <mutex>

#include "base/error.h"
#include "io/builtin_soils/hybrid.h"
#include "soil/sph/vulkan/backend.h"
#include "tools/cli/command.h"
#include "tools/cli/soils.h"

namespace rodasolo::cli {
namespace {

absl::StatusOr<std::unique_ptr<Soil>> MakeGpuSoil(const v1::Soil& soil,
                                                  const ResourceLimits& /*limits*/) {
  if (!soil.has_hybrid()) {
    return InvalidField("soil",
                        " must be `hybrid` for rodasolo-gpu; `rodasolo soil` serves the others");
  }
  v1::HybridSoil hybrid = soil.hybrid();
  if (hybrid.device() == v1::COMPUTE_DEVICE_UNSPECIFIED) hybrid.set_device(v1::COMPUTE_DEVICE_GPU);
  RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> made, HybridSoilOf(hybrid));
  if (hybrid.device() == v1::COMPUTE_DEVICE_GPU) {
    RODASOLO_ASSIGN_OR_RETURN(const std::string device, sph::VulkanDeviceName());
    static std::once_flag said;
    std::call_once(said, [&] { std::fprintf(stderr, "computing on %s\n", device.c_str()); });
  }
  return made;
}

Command GpuSoilCommand() {
  Command command = SoilCommand(MakeGpuSoil);
  command.summary = "Serve the hybrid soil as an external solver, on the GPU";
  command.details =
      R"(It prints "listening on HOST:PORT" when ready, and serves until SIGINT or SIGTERM.
The soil's `device` is gpu unless the file says otherwise.

Example:
  echo 'soil: {hybrid: {preset: dry_sand, spacing: 0.01}}' > sand.yaml
  rodasolo-gpu soil sand.yaml --listen 127.0.0.1:50061

A scenario then names it:
  soil: {remote: {address: "127.0.0.1:50061"}}

With --connect and --name it dials in to a server, as `rodasolo soil` does.)";
  return command;
}

}  // namespace

Program ThisProgram() {
  return {
      "rodasolo-gpu", "Rodasolo's particle soil on a GPU.", {GpuSoilCommand(), BenchmarkCommand()}};
}

}  // namespace rodasolo::cli
