// What a laboratory's column headings mean.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace rodasolo {

// The first four are what a rig reads, in the order of its CSV. The last two are of a rover.
enum class Measure : uint8_t {
  kSinkage,
  kDrawbar,
  kTorque,
  kSideForce,
  kSlip,
  kSlipAngle,
  kLoad,
  kSlope,
  kHeading
};

inline constexpr int kReadings = 4;
inline constexpr int kMeasures = 9;

// As the rig's CSV names it.
const char* NameOf(Measure measure);

struct Heading {
  Measure measure = Measure::kSlip;
  bool over_load = false;  // A force is given as a share of the load.
  std::string unit;        // As written, in lower case; empty if there is none.
};

// For "slip", "Drawbar pull (N)", "sinkage_mm" and their like; nothing for any other column.
std::optional<Heading> ReadHeading(const std::string& cell);

// What a value in this unit is multiplied by to be in the rig's; nothing if the unit is not one of
// the heading's measure. The unit may be in brackets, or empty.
std::optional<double> UnitFactor(const Heading& heading, const std::string& unit);

}  // namespace rodasolo
