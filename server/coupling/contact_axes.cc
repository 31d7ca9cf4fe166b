#include "coupling/contact_axes.h"

#include <algorithm>
#include <cmath>

#include "boundary/wheel_geometry.h"

namespace rodasolo {

ContactAxes::ContactAxes(const WheelState& wheel, const ContactResult& contact)
    : ground_velocity(wheel.ground ? wheel.ground->velocity : contact.ground_velocity) {
  const Vec3 axle = wheel.Axle();
  const ContactFrame frame = FrameOf(axle, *contact.normal);
  const double half_width = wheel.width / 2;
  const Vec3 center =
      axle * std::clamp((*contact.point - wheel.position).dot(axle), -half_width, half_width);
  const Vec3 up = frame.heading.cross(axle);
  const Vec3 rim = center - wheel.radius * up;
  wrench = {{{frame.normal, rim.cross(frame.normal)},
             {frame.heading, rim.cross(frame.heading)},
             {frame.heading, center.cross(frame.heading)},
             {frame.side, rim.cross(frame.side)},
             {Vec3::Zero(), up},
             {Vec3::Zero(), frame.heading}}};

  force[kNormal] = contact.force.dot(frame.normal);
  force[kTraction] = -contact.torque->dot(axle) / wheel.radius;
  force[kResistance] = contact.force.dot(frame.heading) - force[kTraction];
  force[kSide] = contact.force.dot(frame.side);
  Vec3 moment = *contact.torque;
  for (int axis = kNormal; axis <= kSide; ++axis) moment -= force[axis] * wrench[axis].torque;
  force[kTwist] = moment.dot(up);
  force[kTilt] = moment.dot(frame.heading);

  for (int axis = 0; axis < kAxes; ++axis) {
    velocity[axis] = wrench[axis].force.dot(wheel.linear_velocity - ground_velocity) +
                     wrench[axis].torque.dot(wheel.angular_velocity);
  }
  const double negligible = 1e-9 * wheel.radius * contact.force.norm();
  const bool twists = std::abs(force[kTwist]) > negligible || contact.response.twist.HasSlopes();
  count = std::abs(force[kTilt]) > negligible ? 6 : twists ? 5 : 4;
}

ContactAxes::ContactAxes(const BodyState& body, double size, const ContactResult& contact)
    : ground_velocity(body.ground ? body.ground->velocity : contact.ground_velocity),
      of_body(true) {
  const auto [heading, side, normal] = FrameOf(body.Axle(), *contact.normal);
  const Vec3 moment = *contact.torque - (*contact.point - body.position).cross(contact.force);
  const Vec3 sliding = body.SurfaceVelocity(*contact.point, normal) - ground_velocity;
  wrench = {{{normal},
             {heading},
             {side},
             {Vec3::Zero(), size * side},
             {Vec3::Zero(), normal},
             {Vec3::Zero(), heading}}};
  force = {contact.force.dot(normal), contact.force.dot(heading), contact.force.dot(side),
           moment.dot(side) / size,   moment.dot(normal),         moment.dot(heading)};
  for (int axis = 0; axis < kAxes; ++axis) {
    velocity[axis] =
        wrench[axis].force.dot(sliding) + wrench[axis].torque.dot(body.angular_velocity);
  }
  const bool has_moment = moment.norm() > 1e-9 * size * contact.force.norm();
  count = has_moment || contact.response.twist.HasSlopes() ? kAxes : kBodyForces;
}

}  // namespace rodasolo
