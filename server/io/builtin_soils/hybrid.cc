#include "io/builtin_soils/hybrid.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "base/machine.h"
#include "io/builtin_soils/bekker.h"
#include "io/text/text.h"
#include "soil/sph/cpu/kernels.h"
#include "soil/sph/soil.h"
#include "soil/sph/vulkan/backend.h"

namespace rodasolo {

absl::StatusOr<sph::Settings> HybridSettingsOf(const v1::HybridSoil& soil) {
  v1::BekkerSoil bulk;
  if (soil.has_preset()) bulk.set_preset(soil.preset());
  if (soil.has_density()) bulk.set_density(soil.density());
  if (soil.has_friction_angle_deg()) bulk.set_friction_angle_deg(soil.friction_angle_deg());
  if (soil.has_cohesion()) bulk.set_cohesion(soil.cohesion());
  sph::Settings settings;
  RODASOLO_ASSIGN_OR_RETURN(settings.bekker, BekkerParametersOf(bulk, "soil.hybrid"));

  sph::Continuum& continuum = settings.continuum;
  continuum.density = settings.bekker.density;
  continuum.friction = std::tan(Radians(settings.bekker.friction_angle_deg));
  continuum.cohesion = settings.bekker.cohesion;
  if (soil.has_spacing()) continuum.spacing = soil.spacing();
  settings.scales_spacing = !soil.has_spacing();
  if (soil.has_stiffness()) continuum.stiffness = soil.stiffness();
  settings.scales_stiffness = !soil.has_stiffness();
  if (soil.has_depth()) settings.depth = soil.depth();
  if (soil.has_margin()) settings.margin = soil.margin();
  if (soil.has_wheel_friction()) settings.wheel_friction = soil.wheel_friction();
  settings.threads = ComputeThreads();
  if (soil.has_threads()) settings.threads = std::min<int>(settings.threads, soil.threads());
  if (!soil.has_adaptive()) return settings;

  const v1::AdaptiveSoil& adaptive = soil.adaptive();
  settings.adaptive = {adaptive.slip(), adaptive.sinkage()};
  if (adaptive.bekker().has_map() || adaptive.bekker().has_cell()) {
    return InvalidField(
        "soil.hybrid.adaptive.bekker",
        " cannot have a map or a cell; a hybrid soil is the same everywhere, and its cells are of "
        "its spacing");
  }
  if (adaptive.bekker().has_preset()) bulk.Clear();
  bulk.MergeFrom(adaptive.bekker());
  RODASOLO_ASSIGN_OR_RETURN(settings.bekker,
                            BekkerParametersOf(bulk, "soil.hybrid.adaptive.bekker"));
  return settings;
}

absl::StatusOr<std::unique_ptr<Soil>> HybridSoilOf(const v1::HybridSoil& soil) {
  RODASOLO_ASSIGN_OR_RETURN(const sph::Settings settings, HybridSettingsOf(soil));
  if (soil.device() != v1::COMPUTE_DEVICE_GPU) return MakeHybridSoil(settings);
  absl::StatusOr<std::unique_ptr<sph::Backend>> backend = sph::MakeVulkanBackend();
  if (!backend.ok()) return AtField(backend.status(), "soil.hybrid.device", " is gpu, but ");
  return MakeHybridSoil(settings, *std::move(backend));
}

absl::Status PinSimdTarget(const std::string& name) {
  if (sph::UseSimdTarget(name)) return absl::OkStatus();
  return Invalid("there is no SIMD target ", Quoted(name), " on this processor; it has ",
                 absl::StrJoin(sph::SimdTargets(), ", "));
}

}  // namespace rodasolo
