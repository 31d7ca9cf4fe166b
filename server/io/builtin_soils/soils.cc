#include "io/builtin_soils/soils.h"

#include "base/error.h"
#include "io/builtin_soils/bekker.h"
#include "io/builtin_soils/hybrid.h"
#include "io/wire/rules.h"
#include "soil/prototype.h"
#include "soil/rigid.h"

namespace rodasolo {

absl::StatusOr<std::unique_ptr<Soil>> MakeBuiltinSoil(const v1::Soil& soil,
                                                      const ResourceLimits& limits) {
  if (soil.has_remote()) return InvalidField("soil.remote", " is not a built-in soil");
  if (soil.has_bekker()) {
    RODASOLO_ASSIGN_OR_RETURN(BekkerSettings settings, BekkerSettingsOf(soil.bekker(), limits));
    return MakeBekkerSoil(std::move(settings));
  }
  if (soil.has_hybrid()) return HybridSoilOf(soil.hybrid());
  if (soil.has_prototype()) {
    const v1::PrototypeSoil& law = soil.prototype();
    return MakePrototypeSoil({law.ray_length(), law.stiffness(), law.damping(), law.friction(),
                              law.drive_force(),
                              law.has_grip_mass() ? std::optional(law.grip_mass()) : std::nullopt});
  }
  // If no kind is set, the defaults have not been filled in yet.
  v1::RigidSoil rigid = soil.rigid();
  FillDefaults(rigid);
  return MakeRigidSoil(rigid.friction());
}

}  // namespace rodasolo
