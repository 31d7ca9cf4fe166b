// A whole rover, driven straight up a plane until its slip is steady.
#pragma once

#include <stop_token>
#include <string>

#include "io/scenario/scenario.h"
#include "io/scenario/soil_factory.h"

namespace rodasolo {

struct SlopeTrial {
  double slope_deg = 0;  // Positive is uphill.
  double speed = 0.1;    // m/s that the rover would make if no wheel slipped.
};

// The error continues a sentence that names the speed.
absl::Status CheckSlopeSpeed(double speed);

enum class SlopeOutcome : uint8_t { kSteady, kUnsteady, kStuck, kRolledOver };

// Means over the wheels, so that they compare with a rig's.
struct SlopeReading {
  double slip = 0;
  double sinkage = 0;  // m.
  double drawbar = 0;  // N up the slope.
  double load = 0;     // N.
  double torque = 0;   // N·m.
  double speed = 0;    // m/s that the rover makes up the slope.
  SlopeOutcome outcome = SlopeOutcome::kSteady;
};

// It takes the scenario's first rover, soil, gravity and rate, and none of its terrain or commands.
absl::StatusOr<SlopeReading> RunSlope(LoadedScenario scenario, const SlopeTrial& trial,
                                      const SoilFactory& soils, const std::string& simulation,
                                      const std::stop_token& stop = {});

}  // namespace rodasolo
