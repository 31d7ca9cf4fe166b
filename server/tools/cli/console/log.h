#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "service/call/log.h"

namespace rodasolo::cli {

// A log on stderr, of one line an event. `format` is "text" or "json".
absl::StatusOr<Log> LogToStderr(const std::string& format);

}  // namespace rodasolo::cli
