#include "base/error.h"

#include "absl/strings/cord.h"

namespace rodasolo {
namespace {

constexpr absl::string_view kPathPayload = "rodasolo/field_path";

}  // namespace

FieldError FieldError::From(const absl::Status& status) {
  std::string path(status.GetPayload(kPathPayload).value_or(absl::Cord()));
  std::string detail(status.message().substr(path.size()));
  return {status.code(), std::move(path), std::move(detail)};
}

absl::Status FieldError::ToStatus() const {
  absl::Status status(code, path + detail);
  if (!path.empty()) status.SetPayload(kPathPayload, absl::Cord(path));
  return status;
}

absl::Status UnderField(const absl::Status& status, const std::string& parent) {
  FieldError error = FieldError::From(status);
  if (error.path.empty()) return AtField(status, parent, ": ");
  error.path = JoinPath(parent, error.path);
  return error.ToStatus();
}

std::string JoinPath(const std::string& path, const std::string& key) {
  return path.empty() ? key : absl::StrCat(path, ".", key);
}

std::string IndexPath(const std::string& path, int index) {
  return absl::StrCat(path, "[", index, "]");
}

}  // namespace rodasolo
