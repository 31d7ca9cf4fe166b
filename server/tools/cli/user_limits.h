// The limits of a command that works for its own user alone.
#pragma once

#include "base/resource_limits.h"

namespace rodasolo::cli {

// They let a scenario's xacro files run, so no command that serves others may use them.
inline ResourceLimits UserLimits() {
  ResourceLimits limits = ResourceLimits::Unlimited();
  limits.allows_code = true;
  return limits;
}

}  // namespace rodasolo::cli
