#include "multibody/collision/placement.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// The two hubs that carry a span of a belt.
struct SpanHubs {
  SpanHubs(const MultibodyView& body, const BeltSpan& span)
      : front(body.link(body.model.colliders[span.front].link)),
        rear(body.link(body.model.colliders[span.rear].link)),
        middle(body.state.base.position + (front.origin + rear.origin) / 2),
        along(front.origin - rear.origin) {}

  const Kinematics::Link& front;
  const Kinematics::Link& rear;
  Vec3 middle;  // m, world frame.
  Vec3 along;   // m from the rear hub to the front one.
};

}  // namespace

PosedSolid PoseOf(const MultibodyView& body, const Collider& collider) {
  const Kinematics::Link& link = body.link(collider.link);
  PosedSolid pose{collider.solid.get(), body.state.base.position + link.origin, link.axes};
  if (collider.is_wheel()) {
    Vec3 down = -body.link(collider.mount).axes.col(2);
    // Camber, or steering about a leaning axis, tilts the axle toward it.
    if (const double tilt = down.dot(link.axis); std::abs(tilt) > 1e-9) {
      down = std::abs(tilt) < 0.99 ? (down - tilt * link.axis).normalized()
                                   : link.axis.unitOrthogonal();
    }
    pose.axes << down, link.axis.cross(down), link.axis;
    return pose;
  }
  if (collider.span) {
    const SpanHubs hubs(body, *collider.span);
    const Vec3& axle = hubs.front.axis;
    const Vec3 up = hubs.along.cross(axle).normalized();
    pose.center = hubs.middle;
    pose.axes << axle.cross(up), axle, up;
  }
  pose.center += pose.axes * collider.position;
  if (collider.rotation) pose.axes *= *collider.rotation;
  return pose;
}

Motion MotionOf(const MultibodyView& body, const Collider& collider, const PosedSolid& pose) {
  Motion frame = body.MotionOf(collider.link);
  if (collider.span) {
    const SpanHubs hubs(body, *collider.span);
    const Vec3 apart = hubs.front.linear_velocity - hubs.rear.linear_velocity;
    frame.position = hubs.middle;
    frame.linear_velocity = hubs.rear.linear_velocity + apart / 2;
    frame.angular_velocity =
        (hubs.along * hubs.along.dot(frame.angular_velocity) + hubs.along.cross(apart)) /
        hubs.along.squaredNorm();
  }
  return {pose.center, Quat(pose.axes), frame.VelocityAt(pose.center), frame.angular_velocity};
}

double DepthBelowBase(const MultibodyView& body, const Collider& collider) {
  const PosedSolid pose = PoseOf(body, collider);
  const Vec3 down = -pose.axes.row(2).transpose();
  return body.state.base.position.z() - pose.center.z() +
         down.dot(SupportPoint(pose.solid->geometry(), down));
}

PlacedCollider Place(const MultibodyView& body, const Collider& collider) {
  PlacedCollider placed{PoseOf(body, collider)};
  if (collider.link == kBase) return placed;
  const Motion& base = body.state.base;
  const Motion link = body.MotionOf(collider.link);
  const Vec3& center = placed.pose.center;
  placed.joint_speed = (link.VelocityAt(center) - base.VelocityAt(center)).norm();
  if (!collider.is_wheel()) {
    placed.joint_speed +=
        (link.angular_velocity - base.angular_velocity).norm() * collider.solid->radius();
  }
  return placed;
}

void PlaceColliders(const MultibodyView& body) {
  std::vector<PlacedCollider>& placed = body.workspace.placed;
  placed.clear();
  for (const Collider& collider : body.model.colliders) placed.push_back(Place(body, collider));
}

double SweptRadius(const MultibodyView& body, double dt) {
  // The allowance covers the margins, and wheels that their joints swing further out.
  double radius = 1.3 * body.model.radius;
  double speed = SpeedBound(body);
  for (int j = 0; j < body.model.link_count; ++j) {
    const bool slides = body.model.joints[j].prismatic;
    if (slides) radius += std::abs(body.state.positions[j]);
    speed += std::abs(body.state.rates[j]) * (slides ? 1 : body.model.radius);
  }
  return radius + 2 * dt * speed;
}

BeltPoint BeltPointOf(const MultibodyView& body, const Collider& span, const Vec3& point,
                      const Vec3& normal) {
  const SpanHubs hubs(body, *span.span);
  const double ahead = (point - hubs.middle).dot(hubs.along.normalized());
  return {std::clamp(0.5 + ahead / (2 * span.span->half_length), 0.0, 1.0),
          body.model.colliders[span.span->front].radius * normal.cross(hubs.front.axis)};
}

}  // namespace rodasolo
