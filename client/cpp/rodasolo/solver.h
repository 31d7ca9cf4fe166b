// The header for a soil solver; link rodasolo::solver. docs/cpp.md lists the public names. The
// headers below may move.
#pragma once

#include "base/error.h"               // IWYU pragma: export
#include "boundary/body_state.h"      // IWYU pragma: export
#include "boundary/geometry.h"        // IWYU pragma: export
#include "boundary/soil.h"            // IWYU pragma: export
#include "boundary/wheel_geometry.h"  // IWYU pragma: export
#include "net/remote_soil/solver.h"   // IWYU pragma: export
