// Errors are absl::Status values: a code, a message and, for bad input, the path of the field at
// fault. Code reads the code and the path; the message is only for people.
#pragma once

#include <string>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define RODASOLO_RETURN_IF_ERROR(expression)                                \
  do {                                                                      \
    if (absl::Status status_ = (expression); !status_.ok()) return status_; \
  } while (false)

// NOLINTBEGIN(bugprone-macro-parentheses): the target may be a declaration.
#define RODASOLO_JOIN_INNER(a, b) a##b
#define RODASOLO_JOIN(a, b) RODASOLO_JOIN_INNER(a, b)
#define RODASOLO_ASSIGN_OR_RETURN_INNER(result, target, expression) \
  auto result = (expression);                                       \
  if (!result.ok()) return std::move(result).status();              \
  target = *std::move(result)
#define RODASOLO_ASSIGN_OR_RETURN(target, expression) \
  RODASOLO_ASSIGN_OR_RETURN_INNER(RODASOLO_JOIN(result_, __LINE__), target, expression)
// NOLINTEND(bugprone-macro-parentheses)

namespace rodasolo {

// Bad input. The parts are joined as by absl::StrCat.
template <typename... Parts>
absl::Status Invalid(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// The same error, with text in front of its message. The result has no field path.
template <typename... Parts>
absl::Status Prefixed(const absl::Status& status, const Parts&... parts) {
  if (status.ok()) return status;
  return {status.code(), absl::StrCat(parts..., status.message())};
}

// An error about one field. As a status, its message is the path followed by the detail.
struct FieldError {
  // The path is empty if the status is not about a field.
  static FieldError From(const absl::Status& status);
  absl::Status ToStatus() const;

  absl::StatusCode code = absl::StatusCode::kInvalidArgument;
  std::string path;    // Such as "rovers[0].wheels[2].radius".
  std::string detail;  // Such as " is -0.1; it must be above 0 (metres)".
};

// A bad value in a field: InvalidField("rate", " is ", rate, "; it must be above 0 (Hz)").
template <typename... Parts>
absl::Status InvalidField(const std::string& path, const Parts&... detail) {
  return FieldError{.path = path, .detail = absl::StrCat(detail...)}.ToStatus();
}

// Blames a field for an error: AtField(status, "terrain.heightfield.file", ": ").
template <typename... Parts>
absl::Status AtField(const absl::Status& status, std::string path, const Parts&... separator) {
  if (status.ok()) return status;
  return FieldError{status.code(), std::move(path), absl::StrCat(separator..., status.message())}
      .ToStatus();
}

// Nests an error's field under its parent's path. An error with no field is blamed on the parent.
absl::Status UnderField(const absl::Status& status, const std::string& parent);

// "path.key", or "key" at the top level.
std::string JoinPath(const std::string& path, const std::string& key);

// "path[index]".
std::string IndexPath(const std::string& path, int index);

// "path.field[index]".
inline std::string ItemPath(const std::string& path, const char* field, int index) {
  return IndexPath(JoinPath(path, field), index);
}

}  // namespace rodasolo
