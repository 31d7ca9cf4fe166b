#include "sim/soil_query.h"

#include <algorithm>
#include <atomic>
#include <map>

#include "base/error.h"
#include "base/thread_pool.h"
#include "boundary/answer.h"
#include "vehicle/soil/soil_answer.h"

namespace rodasolo {
namespace {

// Checks a fleet's answer on several threads. Returns false if this fast check does not apply, or
// if it fails; the caller then runs the serial one.
bool IsValidAndSortedInParallel(const ContactQuery& query,
                                std::span<const ContactResult> contacts) {
  constexpr size_t kPartSize = 16;
  if (contacts.size() < 32 * kPartSize || contacts.size() > 4 * query.wheels.size()) return false;
  std::atomic<bool> valid = true;
  ParallelFor(static_cast<int>((contacts.size() + kPartSize - 1) / kPartSize), [&](size_t i) {
    // It includes the next part's first contact, to check the order between them.
    const auto rest = contacts.subspan(i * kPartSize);
    const auto part = rest.first(std::min(rest.size(), kPartSize + 1));
    if (!CheckAnswer(query, part).ok() || !std::ranges::is_sorted(part, {}, OrderOf)) {
      valid = false;
    }
  });
  return valid;
}

// Stable, so that each wheel's or body's contacts keep the soil's order.
void SortAnswer(std::vector<ContactResult>& contacts) {
  if (std::ranges::is_sorted(contacts, {}, OrderOf)) return;
  std::multimap<uint64_t, ContactResult> sorted;
  for (const ContactResult& contact : contacts) sorted.emplace(OrderOf(contact), contact);
  contacts.clear();
  for (const auto& [id, contact] : sorted) contacts.push_back(contact);
}

std::string NameOfPart(std::span<const Rover> members, const ContactResult& contact) {
  const bool has_several = members.size() > 1 && !members[1].model->is_loose();
  for (const Rover& member : members) {
    const RoverWorkspace& parts = member.workspace;
    if (contact.body_id) {
      const auto body = std::ranges::find(parts.bodies, *contact.body_id, &BodyState::id);
      if (body == parts.bodies.end()) continue;
      return absl::StrCat(
          "body \"", FullName(member, member.model->bodies()[body - parts.bodies.begin()]), "\"");
    }
    const auto wheel = std::ranges::find(parts.wheels, contact.wheel_id, &WheelState::id);
    if (wheel == parts.wheels.end()) continue;
    const std::string of = has_several ? absl::StrCat(" of \"", member.name, "\"") : "";
    return absl::StrCat("wheel \"", member.model->wheels[wheel - parts.wheels.begin()].name, "\"",
                        of);
  }
  return NameById(contact);
}

template <typename Part>
void AppendPart(const Part& part, size_t& count, std::vector<Part>& parts) {
  if (count == parts.size()) parts.emplace_back();
  parts[count++] = part;
}

}  // namespace

SoilQuery::SoilQuery(std::span<Rover> members) {
  for (const Rover& member : members) {
    for (const WheelModel& model : member.model->wheels) {
      WheelState& wheel = wheels_.emplace_back();
      wheel.id = static_cast<uint32_t>(wheels_.size() - 1);
      wheel.radius = model.radius;
      wheel.width = model.width;
      wheel.carried_mass = model.carried_mass;
    }
    for (const BodyModel& model : member.model->body_models) {
      BodyState& body = bodies_.emplace_back();
      body.id = static_cast<uint32_t>(bodies_.size() - 1);
      body.carried_mass = model.carried_mass;
    }
  }
  std::span<WheelState> wheels = wheels_;
  std::span<BodyState> bodies = bodies_;
  for (Rover& member : members) {
    member.workspace.wheels = wheels.first(member.model->wheels.size());
    member.workspace.bodies = bodies.first(member.model->body_models.size());
    wheels = wheels.subspan(member.workspace.wheels.size());
    bodies = bodies.subspan(member.workspace.bodies.size());
  }
}

void SoilQuery::Gather(std::span<const Rover> members, std::span<const int> chosen,
                       ContactQuery& query) {
  size_t wheels = 0;
  size_t bodies = 0;
  for (const int i : chosen) {
    const RoverWorkspace& own = members[i].workspace;
    wheels += own.wheels.size();
    for (const int body : own.queried) AppendPart(own.bodies[body], bodies, some_bodies_);
  }
  query.bodies = std::span(some_bodies_).first(bodies);
  query.wheels = wheels_;
  if (wheels == wheels_.size()) return;
  wheels = 0;
  for (const int i : chosen) {
    for (const WheelState& wheel : members[i].workspace.wheels)
      AppendPart(wheel, wheels, some_wheels_);
  }
  query.wheels = std::span(some_wheels_).first(wheels);
}

void DescribeShapes(std::span<const Rover> members, SoilSetup& setup) {
  constexpr double kBeltFriction = 1;  // Soil sticks to a belt, and shears beneath it.
  uint32_t first_link = 0;
  for (const Rover& member : members) {
    const RoverModel& model = *member.model;
    for (const WheelModel& wheel : model.wheels) {
      setup.wheels.push_back(
          ShapeOf(member.name, wheel, static_cast<uint32_t>(setup.wheels.size())));
    }
    for (size_t i = 0; i < model.body_models.size(); ++i) {
      const Collider& collider = model.bodies()[i];
      setup.bodies.push_back({.id = static_cast<uint32_t>(setup.bodies.size()),
                              .name = FullName(member, collider),
                              .geometry = collider.solid->geometry(),
                              .friction = collider.span ? kBeltFriction : collider.friction,
                              .link = first_link + model.body_models[i].group,
                              .is_belt = collider.span.has_value(),
                              .grousers = model.body_models[i].grousers,
                              .is_loose = model.is_loose()});
    }
    first_link += 1 + model.joints.size() + model.belts.size();
  }
}

std::string FullName(const Rover& member, const Collider& collider) {
  return member.model->is_loose() ? member.name : absl::StrCat(member.name, "/", collider.name);
}

absl::Status QuerySoil(Soil& soil, const ContactQuery& query, std::span<const Rover> rovers,
                       std::vector<ContactResult>& contacts) {
  contacts.clear();
  absl::Status status = soil.QueryWheelContact(query, contacts);
  if (status.ok()) {
    if (IsValidAndSortedInParallel(query, contacts)) return status;
    status = CheckAnswer(query, contacts,
                         [&](const ContactResult& at) { return NameOfPart(rovers, at); });
  }
  if (!status.ok()) return Prefixed(status, "soil ", soil.Name(), " ");
  SortAnswer(contacts);
  return status;
}

WheelShape ShapeOf(const std::string& rover, const WheelModel& wheel, uint32_t id) {
  return {
      id,        absl::StrCat(rover, "/", wheel.name), wheel.radius, wheel.width, wheel.grousers,
      wheel.mesh};
}

}  // namespace rodasolo
