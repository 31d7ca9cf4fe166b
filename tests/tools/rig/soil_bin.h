#pragma once

#include "io/builtin_soils/soils.h"
#include "support/status.h"
#include "tools/rig/wheel_rig.h"

namespace rodasolo::test {

inline RigReading RunInBin(const v1::Rig& rig, const RigPoint& point) {
  return Must(RunRig(rig, point, *Must(MakeBuiltinSoil(rig.soil(), kNoLimits)), "test"));
}

// At the file's own load and slip angle.
inline RigReading RunInBin(const std::string& text, double slip) {
  const v1::Rig rig = Must(LoadRig(text)).rig;
  return RunInBin(rig, {slip, rig.slip_angle_deg(), rig.load()});
}

}  // namespace rodasolo::test
