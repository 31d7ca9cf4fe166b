// A whole rover, driven straight up a plane until its slip is steady.
#pragma once

#include <stop_token>
#include <string>

#include "io/scenario/scenario.h"
#include "io/scenario/soil_factory.h"

namespace rodasolo {

struct SlopeTest {
  double slope_deg = 0;  // Positive is uphill.
  double speed = 0.1;    // m/s if no wheel slipped.
};

// The caller puts the speed's name in front of the error.
absl::Status CheckSlopeSpeed(double speed);

enum class SlopeOutcome : uint8_t { kSteady, kUnsteady, kStuck, kRolledOver };

// Means over the wheels, so that they compare with a rig's.
struct SlopeReading {
  double slip = 0;
  double sinkage = 0;  // m.
  double drawbar = 0;  // N up the slope.
  double load = 0;     // N.
  double torque = 0;   // N·m.
  double speed = 0;    // m/s up the slope.
  SlopeOutcome outcome = SlopeOutcome::kSteady;
};

// It takes the scenario's first rover, soil, gravity and rate, and none of its terrain or commands.
absl::StatusOr<SlopeReading> RunSlope(LoadedScenario scenario, const SlopeTest& test,
                                      const SoilFactory& soils, const std::string& simulation,
                                      const std::stop_token& stop = {});

}  // namespace rodasolo
