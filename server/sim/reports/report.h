#pragma once

#include "collision/terrain.h"
#include "rodasolo/v1/state.pb.h"
#include "vehicle/rover.h"

namespace rodasolo {

// The mean wrench, from an impulse that was summed over the rover's last step.
Wrench MeanOverStep(const Wrench& impulse, const RoverState& state);

// See WheelReport for the units and signs.
struct WheelReading {
  double load = 0;
  double sinkage = 0;
  double slip = 0;
  double spin = 0;
  double torque = 0;
  double compression = 0;
  double steer_angle = 0;
};

WheelReading ReadWheel(const Rover& rover, int wheel);

void ReportWheel(const Rover& rover, int wheel, v1::WheelReport* out);
void ReportCoupling(const ResidualMonitor& monitor, v1::CouplingReport* out);
void ReportRover(const Rover& rover, double gravity, const ScannedWorld& scanned,
                 v1::RoverState* out);

}  // namespace rodasolo
