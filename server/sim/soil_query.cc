#include "sim/soil_query.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "base/error.h"
#include "base/thread_pool.h"
#include "boundary/answer.h"

namespace rodasolo {
namespace {

// Checks a fleet's answer on several threads. Returns false if this fast check does not apply, or
// if it fails; the caller then runs the serial one.
bool IsValidAndSortedInParallel(std::span<const WheelState> wheels,
                                std::span<const ContactResult> contacts) {
  constexpr size_t kPartSize = 16;
  if (contacts.size() < 32 * kPartSize || contacts.size() > 4 * wheels.size()) return false;
  std::atomic<bool> valid = true;
  ParallelFor(static_cast<int>((contacts.size() + kPartSize - 1) / kPartSize), [&](size_t i) {
    // It includes the next part's first contact, to check the order between them.
    const auto rest = contacts.subspan(i * kPartSize);
    const auto part = rest.first(std::min(rest.size(), kPartSize + 1));
    if (!CheckAnswer({.wheels = wheels}, part).ok() ||
        !std::ranges::is_sorted(part, {}, &ContactResult::wheel_id)) {
      valid = false;
    }
  });
  return valid;
}

// Stable, so that each wheel's contacts keep the soil's order.
void SortByWheel(std::vector<ContactResult>& contacts) {
  if (std::ranges::is_sorted(contacts, {}, &ContactResult::wheel_id)) return;
  std::multimap<uint32_t, ContactResult> sorted;
  for (const ContactResult& contact : contacts) sorted.emplace(contact.wheel_id, contact);
  contacts.clear();
  for (const auto& [id, contact] : sorted) contacts.push_back(contact);
}

std::string WheelName(std::span<const Rover> rovers, uint32_t id) {
  for (const Rover& rover : rovers) {
    const uint32_t index = id - rover.workspace.wheels.front().id;
    if (index >= rover.workspace.wheels.size()) continue;
    const std::string of = rovers.size() > 1 ? absl::StrCat(" of \"", rover.name, "\"") : "";
    return absl::StrCat("\"", rover.model->wheels[index].name, "\"", of);
  }
  return absl::StrCat(id);
}

}  // namespace

absl::Status QuerySoil(Soil& soil, const ContactQuery& query, std::span<const Rover> rovers,
                       std::vector<ContactResult>& contacts) {
  contacts.clear();
  absl::Status status = soil.QueryWheelContact(query, contacts);
  if (status.ok()) {
    if (IsValidAndSortedInParallel(query.wheels, contacts)) return status;
    status = CheckAnswer(query, contacts, [&](const ContactResult& at) {
      return "wheel " + WheelName(rovers, at.wheel_id);
    });
  }
  if (!status.ok()) return Prefixed(status, "soil ", soil.Name(), " ");
  SortByWheel(contacts);
  return status;
}

WheelShape ShapeOf(const std::string& rover, const WheelModel& wheel, uint32_t id) {
  return {id, absl::StrCat(rover, "/", wheel.name), wheel.radius, wheel.width, wheel.grousers};
}

}  // namespace rodasolo
