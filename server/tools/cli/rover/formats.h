// The three forms in which `rodasolo rover` reports. Each ends with a newline.
#pragma once

#include <string>

#include "tools/cli/rover/description.h"

namespace rodasolo::inspection {

std::string AsText(const Inspection& inspection);

// One object, on one line. docs/inspect-a-rover.md lists its keys.
std::string AsJson(const Inspection& inspection);

// The top, side and front views of each rover, to scale.
std::string AsSvg(const Inspection& inspection);

}  // namespace rodasolo::inspection
