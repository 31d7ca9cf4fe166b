// The saved form of what the coupling remembers.
#pragma once

#include "coupling/residual_monitor.h"
#include "coupling/step_control.h"
#include "rodasolo/v1/snapshot.pb.h"

namespace rodasolo {

void SaveCoupling(const WheelCoupling& in, v1::SavedExchange* out, v1::WheelHints* hints);
// Without usable hints, the coupling learns the soil anew.
WheelCoupling LoadCoupling(const v1::SavedExchange& in, const v1::WheelHints& hints);

void SaveCouplingStatus(const ResidualMonitor& monitor, const SubstepBudget& budget,
                        v1::SavedMotion* out);
void LoadCouplingStatus(const v1::SavedMotion& in, ResidualMonitor& monitor, SubstepBudget& budget);

}  // namespace rodasolo
