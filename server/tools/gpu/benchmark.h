// The speed of the particle soil under a rover, on the GPU and on the processor.
#pragma once

#include "tools/cli/command.h"

namespace rodasolo::cli {

Command BenchmarkCommand();

}  // namespace rodasolo::cli
