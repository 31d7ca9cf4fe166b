#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "absl/strings/escaping.h"

namespace rodasolo {

enum class LogLevel : uint8_t { kInfo, kWarning, kError };

// One thing that the operator may want to know.
struct LogEvent {
  LogLevel level = LogLevel::kInfo;
  std::string event;       // Its kind, for programs: "created".
  std::string simulation;  // The id of the one that it concerns, if any.
  std::string message;     // A whole sentence, for people.
};

// The end of a message about something that a client may have named. Its quotes and control
// characters are escaped, so that it cannot pass for the server's own words.
inline std::string NameInLog(const std::string& name) {
  return name.empty() ? "" : " (name: \"" + absl::Utf8SafeCEscape(name) + "\")";
}

// Any thread may call it.
using Log = std::function<void(const LogEvent&)>;

}  // namespace rodasolo
