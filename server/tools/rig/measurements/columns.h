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

// The same without a unit, as `--column` names it.
std::string PlainNameOf(Measure measure);

// How a header names its quantity. Of two columns that give one quantity, the earlier kind is used.
enum class Naming : uint8_t {
  kFlag,       // By `--column`.
  kName,       // "sinkage"
  kQualified,  // "mean sinkage"
  kAxis,       // "Fx", which assumes x forward, y left and z up.
};

struct ColumnHeader {
  Measure measure = Measure::kSlip;
  bool over_load = false;  // The force is divided by the load.
  std::string unit;        // As written, in lower case; empty if there is none.
  Naming naming = Naming::kName;
};

// Parses "slip", "Drawbar pull (N)", "sinkage_mm" and so on. Other headers give nothing.
std::optional<ColumnHeader> ParseColumnHeader(const std::string& cell);

// The unit in a header that does not name its quantity, such as "Cell 2 [kN]" or "depth_mm". It is
// what the last brackets hold, known or not, or else the last word if that is a unit of `type`.
std::string UnitInHeader(const ColumnHeader& type, const std::string& cell);

// Whether the cell holds a unit of any quantity, and nothing else.
bool IsKnownUnit(const std::string& cell);

// To SI or degrees; nothing for the wrong kind of unit. `unit` may be in brackets, or empty.
std::optional<double> UnitFactor(const ColumnHeader& type, const std::string& unit);

}  // namespace rodasolo
