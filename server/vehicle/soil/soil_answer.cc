#include "vehicle/soil/soil_answer.h"

#include <algorithm>

#include "boundary/answer.h"
#include "boundary/wheel_geometry.h"
#include "coupling/body_coupling.h"
#include "coupling/guards.h"
#include "multibody/collision/placement.h"

namespace rodasolo {
namespace {

void AcceptWheelContacts(std::span<ContactResult> answer, SurfaceVelocity surface_velocity,
                         const StepSettings& settings, double dt, Rover& rover) {
  RoverWorkspace& workspace = rover.workspace;
  auto contact = std::ranges::lower_bound(answer, workspace.wheels.front().id, {}, OrderOf);
  for (int w = 0; w < std::ssize(workspace.wheels); ++w) {
    const WheelState& wheel = workspace.wheels[w];
    WheelData& data = rover.state.wheels[w];
    data.soil.rigid = false;
    auto end = contact;
    for (; end != answer.end() && OrderOf(*end) == wheel.id; ++end) CompleteContact(wheel, *end);
    if (surface_velocity == SurfaceVelocity::kClamp &&
        ClampSurfaceVelocity(wheel, settings.ScaleGravity(), dt, {contact, end},
                             data.soil.rising)) {
      data.impulses.guards.Add(Guard::kLift);
    }
    // A soil that owns the geometry cannot tell which wheels a belt keeps off it.
    const bool is_inside_belt =
        settings.owns_geometry && settings.takes_bodies && rover.model->wheels[w].span;
    for (; contact != end; ++contact) {
      if (const std::optional<Ground>& rigid = contact->rigid) {
        data.soil.rigid = true;
        workspace.contacts.emplace_back(&rover.model->colliders[w], *rigid, std::nullopt, true);
        if (!data.support) data.support = {rigid->normal, rigid->velocity};
      } else if (!is_inside_belt) {
        workspace.soil_contacts.push_back(&*contact);
        if (!data.support && *contact->in_contact) {
          data.support = {*contact->normal, contact->ground_velocity, settings.ignores_grousers};
        }
      }
    }
  }
}

// Whether a contact is at the end of a belt's span, where the wheel has met that ground itself.
bool IsLeftToAWheel(Rover& rover, const Collider& collider, const Ground& surface) {
  if (!collider.span) return false;
  const Vec3 point = surface.point + surface.gap * surface.normal;
  const BeltPoint at = BeltPointOf(rover.Body(), collider, point, surface.normal);
  const int wheel = at.front_share > 0.5 ? collider.span->front : collider.span->rear;
  return at.IsAtAnEnd() && rover.state.wheels[wheel].soil.rigid;
}

// Where there is no terrain, the ground under a body is the plane that its deepest contact
// describes.
void SetGroundFromAnswer(std::span<const ContactResult> contacts, const Geometry& geometry,
                         BodyState& body) {
  const auto bearing_depth = [](const ContactResult& contact) {
    return contact.rigid || contact.normal->z() < 0.5 ? -kInfinity : *contact.sinkage;
  };
  const ContactResult& deepest = *std::ranges::max_element(contacts, {}, bearing_depth);
  if (!(bearing_depth(deepest) > 0)) return;
  const auto [heading, side, normal] = FrameOf(body.Axle(), *deepest.normal);
  const auto corner = [&](const Vec3& direction) -> Vec3 {
    return body.position +
           body.orientation * SupportPoint(geometry, body.orientation.conjugate() * direction);
  };
  const Vec3 lowest = corner(-normal);
  const auto ground_under = [&](const Vec3& point) {
    const double gap = (point - lowest).dot(normal) - *deepest.sinkage;
    return Ground{point - gap * normal, normal, gap, deepest.ground_velocity};
  };
  body.ground = ground_under(lowest);
  // Leaning each way finds the corners of a flat face, and hardly moves on a round one.
  for (const auto& [ahead, left] : {std::pair(1, 1), {1, -1}, {-1, 1}, {-1, -1}}) {
    const Vec3 point = corner(0.1 * (ahead * heading + left * side) - normal);
    if (point != lowest) body.more_ground.push_back(ground_under(point));
  }
}

void AcceptBodyContacts(std::span<ContactResult> answer, SurfaceVelocity surface_velocity,
                        const StepSettings& settings, double dt, int index, Rover& rover) {
  BodyState& body = rover.workspace.bodies[index];
  const Collider& collider = rover.BodyCollider(index);
  const double size = collider.solid->radius();
  BodyData& data = rover.state.bodies[index];
  const std::span<ContactResult> own =
      std::ranges::equal_range(answer, OrderOf({.body_id = body.id}), {}, OrderOf);
  data.soil.rigid = data.touched = false;
  data.soil.guards = {};
  if (own.empty()) return;

  const bool guards = surface_velocity == SurfaceVelocity::kClamp;
  for (ContactResult& contact : own) {
    if (guards && contact.rigid && !settings.owns_geometry &&
        LimitRigidDepth(body, size, *contact.rigid)) {
      data.soil.guards.Add(Guard::kLift);
    }
    // What lies away from the terrain is a heap or a load, whose motion gives no credit.
    if (guards && !settings.owns_geometry && !body.ground) {
      (contact.rigid ? contact.rigid->velocity : contact.ground_velocity).setZero();
    }
    CompleteContact(body, contact);
  }
  if (guards && ClampSurfaceVelocity(EquivalentWheel(body, size), settings.ScaleGravity(), dt, own,
                                     data.soil.rising)) {
    data.soil.guards.Add(Guard::kLift);
  }
  if (settings.owns_geometry) SetGroundFromAnswer(own, collider.solid->geometry(), body);
  for (ContactResult& contact : own) {
    if (std::optional<Ground>& rigid = contact.rigid) {
      data.soil.rigid = true;
      rigid->friction = std::min(*rigid->friction, collider.friction);
      rigid->surface_id = 0;
      if (IsLeftToAWheel(rover, collider, *rigid)) continue;
      rover.workspace.contacts.emplace_back(&collider, *rigid, std::nullopt, true);
    } else {
      data.touched |= *contact.in_contact;
      rover.workspace.body_contacts.push_back(&contact);
    }
  }
}

}  // namespace

void AcceptSoilAnswer(std::span<ContactResult> answer, SurfaceVelocity surface_velocity,
                      const StepSettings& settings, double dt, Rover& rover) {
  rover.workspace.soil_contacts.clear();
  rover.workspace.body_contacts.clear();
  if (!rover.workspace.wheels.empty()) {
    AcceptWheelContacts(answer, surface_velocity, settings, dt, rover);
  }
  for (const int index : rover.workspace.queried) {
    AcceptBodyContacts(answer, surface_velocity, settings, dt, index, rover);
  }
}

}  // namespace rodasolo
