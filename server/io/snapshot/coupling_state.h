#pragma once

#include "coupling/wheel_coupling.h"
#include "rodasolo/v1/snapshot.pb.h"

namespace rodasolo {

void SaveCoupling(const WheelCoupling& in, v1::SavedExchange* out, v1::WheelHints* hints);
// Without usable hints, the estimators start again.
WheelCoupling LoadCoupling(const v1::SavedExchange& in, const v1::WheelHints& hints);

}  // namespace rodasolo
