#include "vehicle/soil_answer.h"

#include <algorithm>

#include "boundary/answer.h"

namespace rodasolo {

void AcceptSoilAnswer(std::span<ContactResult> answer, SurfaceVelocity surface_velocity,
                      const StepSettings& settings, double dt, Rover& rover) {
  RoverWorkspace& workspace = rover.workspace;
  auto contact =
      std::ranges::lower_bound(answer, workspace.wheels.front().id, {}, &ContactResult::wheel_id);
  workspace.soil_contacts.clear();
  for (int w = 0; w < std::ssize(workspace.wheels); ++w) {
    const WheelState& wheel = workspace.wheels[w];
    WheelData& data = rover.state.wheels[w];
    data.soil.rigid = false;
    auto end = contact;
    for (; end != answer.end() && end->wheel_id == wheel.id; ++end) CompleteContact(wheel, *end);
    if (surface_velocity == SurfaceVelocity::kClamp &&
        ClampSurfaceVelocity(wheel, settings.ScaleGravity(), dt, {contact, end},
                             data.soil.rising)) {
      data.impulses.guards.Add(Guard::kLift);
    }
    for (; contact != end; ++contact) {
      if (const std::optional<Ground>& rigid = contact->rigid) {
        data.soil.rigid = true;
        workspace.contacts.emplace_back(&rover.model->colliders[w], *rigid, std::nullopt, true);
        if (!data.support) data.support = {rigid->normal, rigid->velocity};
      } else {
        workspace.soil_contacts.push_back(&*contact);
        if (!data.support && *contact->in_contact) {
          data.support = {*contact->normal, contact->ground_velocity, settings.ignores_grousers};
        }
      }
    }
  }
}

}  // namespace rodasolo
