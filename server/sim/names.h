// Finds rovers, wheels and links by the names that users gave them.
#pragma once

#include <algorithm>
#include <string>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "vehicle/rover.h"

namespace rodasolo {

inline std::string JoinNames(const auto& items) {
  return absl::StrJoin(items, ", ", [](std::string* out, auto& item) { *out += item.name; });
}

// `path` is the field that holds the name.
template <typename Item>
absl::StatusOr<int> FindName(std::span<const Item> items, const std::string& name, const char* kind,
                             const std::string& path) {
  const auto found = std::ranges::find(items, name, &Item::name);
  if (found != items.end()) return static_cast<int>(found - items.begin());
  if (items.empty()) {
    return InvalidField(path, " is \"", name, "\", but there is no ", kind, " to name");
  }
  constexpr size_t kMaxListed = 20;
  const std::string known = JoinNames(items.first(std::min(items.size(), kMaxListed)));
  return InvalidField(path, " is \"", name, "\"; it must name a ", kind, ": ", known,
                      items.size() > kMaxListed ? ", ..." : "");
}

inline absl::StatusOr<int> FindRover(std::span<const Rover> rovers, const std::string& name,
                                     const std::string& path) {
  return FindName(rovers, name, "rover", path);
}

inline absl::StatusOr<int> FindWheel(const RoverModel& model, const std::string& name,
                                     const std::string& path) {
  return FindName(std::span(model.wheels), name, "wheel", path);
}

inline absl::StatusOr<int> FindLink(const RoverModel& model, const std::string& name,
                                    const std::string& path) {
  return FindName(std::span(model.joints).first(model.link_count), name, "link", path);
}

}  // namespace rodasolo
