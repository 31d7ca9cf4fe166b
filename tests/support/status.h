// Assertions on absl::Status and absl::StatusOr.
#pragma once

#include <gmock/gmock.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "base/error.h"
#include "base/resource_limits.h"

namespace rodasolo::test {

inline const ResourceLimits kNoLimits = ResourceLimits::Unlimited();

inline absl::Status StatusOf(absl::Status status) { return status; }

template <typename T>
const absl::Status& StatusOf(const absl::StatusOr<T>& result) {
  return result.status();
}

// Ends the test with the error's message, if there is one.
inline void Must(const absl::Status& status) {
  if (!status.ok()) throw std::runtime_error(status.ToString());
}

template <typename T>
T Must(absl::StatusOr<T> result) {
  Must(result.status());
  return *std::move(result);
}

MATCHER_P(FailsWith, text, "fails with a message that holds \"" + std::string(text) + "\"") {
  const absl::Status& status = StatusOf(arg);
  *result_listener << "which is " << status;
  return !status.ok() && std::string(status.message()).find(text) != std::string::npos;
}

MATCHER_P(FailsAtField, path, "fails at the field \"" + std::string(path) + "\"") {
  const absl::Status& status = StatusOf(arg);
  *result_listener << "which is " << status;
  return !status.ok() && FieldError::From(status).path == path;
}

}  // namespace rodasolo::test
