#include "tools/cli/console/log.h"

#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <algorithm>
#include <memory>

#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "base/error.h"
#include "service/call/call.h"

namespace rodasolo::cli {
namespace {

// The message may quote a solver or a client, which must not be able to forge a log line.
std::string OneLine(const std::string& message) {
  std::string line = SendableMessage(absl::UnknownError(message));
  std::ranges::replace_if(line, absl::ascii_iscntrl, ' ');
  // Unicode's other line breaks, and the control that starts a terminal's escape sequence.
  return absl::StrReplaceAll(line,
                             {{"\u0085", " "}, {"\u2028", " "}, {"\u2029", " "}, {"\u009B", " "}});
}

std::string JsonField(const char* name, const std::string& text) {
  google::protobuf::Value value;
  value.set_string_value(OneLine(text));
  std::string json;
  std::ignore = google::protobuf::util::MessageToJsonString(value, &json);
  return absl::StrCat(",\"", name, "\":", json);
}

std::string AsJsonFields(const LogEvent& event) {
  return JsonField("event", event.event) +
         (event.simulation.empty() ? "" : JsonField("simulation", event.simulation)) +
         JsonField("message", event.message);
}

spdlog::level::level_enum LevelOf(const LogEvent& event) {
  if (event.level == LogLevel::kInfo) return spdlog::level::info;
  return event.level == LogLevel::kWarning ? spdlog::level::warn : spdlog::level::err;
}

}  // namespace

absl::StatusOr<Log> LogToStderr(const std::string& format) {
  const bool json = format == "json";
  if (!json && format != "text") {
    return Invalid("--log-format is \"", format, "\"; it must be text or json");
  }
  const auto logger = std::make_shared<spdlog::logger>(
      "rodasolo", std::make_shared<spdlog::sinks::stderr_sink_mt>());
  if (json) {
    logger->set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l"%v})",
                        spdlog::pattern_time_type::utc);
  } else {
    logger->set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v");
  }
  return Log([logger, json](const LogEvent& event) {
    const std::string line = json ? AsJsonFields(event) : OneLine(event.message);
    logger->log(LevelOf(event), spdlog::string_view_t(line));
  });
}

}  // namespace rodasolo::cli
