#pragma once

#include "coupling/tilt_model.h"
#include "coupling/wheel_coupling.h"
#include "rodasolo/v1/snapshot.pb.h"

namespace rodasolo {

void SaveCoupling(const WheelCoupling& in, v1::SavedExchange* out, v1::WheelHints* hints);
// Without usable hints, the estimators start again.
WheelCoupling LoadCoupling(const v1::SavedExchange& in, const v1::WheelHints& hints);

void SaveTilt(const TiltModel& in, v1::SavedCollider* out);
TiltModel LoadTilt(const v1::SavedCollider& in);

}  // namespace rodasolo
