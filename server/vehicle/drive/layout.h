// Works out how a rover's wheels let it move: which of them guide it, and about what it turns.
#pragma once

#include <optional>
#include <vector>

#include "vehicle/rover_model.h"

namespace rodasolo {

// Sets `drive`, and each wheel's plan, role and swivel. The kind is chosen if none is given. The
// model has its joints, wheels, motors and couplings.
void DescribeDrive(std::optional<DriveKind> kind, RoverModel& model);

// Whether a wheel's steering, or a link's servo, can aim any wheel. The drive has been described.
bool CanSteer(const RoverModel& model);

// Whether its driven, guiding wheels stand apart across it, and so can force a skid turn. Otherwise
// the wheels just roll with the chassis.
bool DrivesBothSides(const RoverModel& model);

// Whether it can follow a `side_speed`.
bool CanMoveSideways(const RoverModel& model);

// By wheel, whether a motor turns it.
std::vector<bool> DrivenWheels(const RoverModel& model);

// For the normal equations of a least-squares fit. An unknown that they do not determine gets 0.
inline Mat3 RegularizedInverse(const Mat3& normal) {
  return (normal + (1e-14 * normal.trace() + 1e-60) * Mat3::Identity()).inverse();
}

}  // namespace rodasolo
