// The quantities and units that column headers name.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace rodasolo {

// The first four are a rig's readings, in the order of its CSV. The last two are a rover's.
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

struct ColumnHeader {
  Measure measure = Measure::kSlip;
  bool over_load = false;  // The force is divided by the load.
  std::string unit;        // As written, in lower case; empty if there is none.
};

// Parses "slip", "Drawbar pull (N)", "sinkage_mm" and so on. Other headers give nothing.
std::optional<ColumnHeader> ParseColumnHeader(const std::string& cell);

// To SI or degrees; nothing for the wrong kind of unit. `unit` may be in brackets, or empty.
std::optional<double> UnitFactor(const ColumnHeader& type, const std::string& unit);

}  // namespace rodasolo
