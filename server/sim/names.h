// Finds rovers, wheels and links by the names that users gave them.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "base/error.h"
#include "vehicle/rover.h"

namespace rodasolo {

// The index of `name` among the `count` that `name_at` gives. `path` is the field that holds it.
template <typename NameAt>
absl::StatusOr<int> FindName(const std::string& name, int count, NameAt name_at, const char* kind,
                             const std::string& path) {
  for (int i = 0; i < count; ++i) {
    if (name_at(i) == name) return i;
  }
  constexpr int kMaxListed = 20;
  std::string known;
  for (int i = 0; i < count && i < kMaxListed; ++i) {
    absl::StrAppend(&known, i > 0 ? ", " : "", name_at(i));
  }
  if (count == 0) return Invalid(path, " is \"", name, "\", but there is no ", kind, " to name");
  return Invalid(path, " is \"", name, "\"; it must name a ", kind, ": ", known,
                 count > kMaxListed ? ", ..." : "");
}

inline absl::StatusOr<int> FindRover(std::span<const Rover> rovers, const std::string& name,
                                     const std::string& path) {
  const auto name_at = [&](int i) -> const std::string& { return rovers[i].name; };
  return FindName(name, static_cast<int>(rovers.size()), name_at, "rover", path);
}

inline absl::StatusOr<int> FindWheel(const RoverModel& model, const std::string& name,
                                     const std::string& path) {
  const auto name_at = [&](int i) -> const std::string& { return model.wheels[i].name; };
  return FindName(name, static_cast<int>(model.wheels.size()), name_at, "wheel", path);
}

inline absl::StatusOr<int> FindLink(const RoverModel& model, const std::string& name,
                                    const std::string& path) {
  const auto name_at = [&](int i) -> const std::string& { return model.joints[i].name; };
  return FindName(name, model.link_count, name_at, "link", path);
}

}  // namespace rodasolo
