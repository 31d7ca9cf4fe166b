#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "absl/strings/escaping.h"

namespace rodasolo {

enum class LogLevel : uint8_t { kInfo, kWarning, kError };

struct LogEvent {
  LogLevel level = LogLevel::kInfo;
  std::string event;       // For programs, such as "created".
  std::string simulation;  // The id of the one that it concerns, if any.
  std::string message;     // A whole sentence, for people.
};

// A message suffix with a client-supplied name. It escapes quotes and control characters, so that
// the name cannot forge a log line.
inline std::string NameInLog(const std::string& name) {
  return name.empty() ? "" : " (name: \"" + absl::Utf8SafeCEscape(name) + "\")";
}

// Thread-safe.
using Log = std::function<void(const LogEvent&)>;

}  // namespace rodasolo
