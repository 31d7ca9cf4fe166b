#include "vehicle/placement.h"

#include <algorithm>
#include <cmath>

#include "multibody/collision/placement.h"

namespace rodasolo {
namespace {

// `slope` is the rise of the chassis's floor along world x and y.
Quat Attitude(const Vec2& slope, double heading) {
  const Vec2 ahead(std::cos(heading), std::sin(heading));
  Mat3 axes;
  axes.col(0) = Vec3(ahead.x(), ahead.y(), slope.dot(ahead)).normalized();
  axes.col(2) = Vec3(-slope.x(), -slope.y(), 1).normalized();
  axes.col(1) = axes.col(2).cross(axes.col(0));
  return Quat(axes).normalized();
}

// The points that the rover stands on: under its wheels, or else under its lowest colliders.
std::vector<Vec3> FeetOf(Rover& rover, const Vec3& up) {
  std::vector<Vec3> feet;
  feet.reserve(rover.model->wheels.size());
  for (int w = 0; w < std::ssize(rover.model->wheels); ++w) {
    feet.emplace_back(rover.Hub(w).position - rover.model->wheels[w].radius * up);
  }
  if (!feet.empty()) return feet;
  double lowest = kInfinity;
  for (const Collider& collider : rover.model->colliders) {
    const PosedSolid pose = PoseOf(rover.Body(), collider);
    // Leaning each way finds the corners of a flat face.
    for (const Vec3& lean : {Vec3(1, 1, 0), Vec3(1, -1, 0), Vec3(-1, 1, 0), Vec3(-1, -1, 0)}) {
      const Vec3 down = pose.axes.transpose() * (1e-3 * (rover.link(kBase).axes * lean) - up);
      feet.emplace_back(pose.center + pose.axes * SupportPoint(pose.solid->geometry(), down));
      lowest = std::min(lowest, up.dot(feet.back()));
    }
  }
  std::erase_if(
      feet, [&](const Vec3& foot) { return up.dot(foot) > lowest + 0.02 * rover.model->length; });
  return feet;
}

// What a rover is set down on: the highest ground, bodies included, or the surface under them.
enum class Footing : uint8_t { kTop, kSurface };

// Fits the chassis's height and slope by least squares on the feet's vertical gaps.
Placement FitToGround(const Terrain& terrain, Footing footing, double heading, Rover& rover) {
  Motion& chassis = rover.state.body.base;
  Vec2 slope = Vec2::Zero();
  double last_tilt = 0;
  for (int pass = 0; pass < 40; ++pass) {
    chassis.orientation = Attitude(slope, heading);
    rover.UpdateKinematics();
    // Regularised, since the wheels of a single axle do not determine both slopes.
    Mat3 normal_matrix = Vec3(0, 1, 1).asDiagonal() * (1e-9 * Square(rover.model->length));
    Vec3 moments = Vec3::Zero();
    for (const Vec3& foot : FeetOf(rover, Vec3(-slope.x(), -slope.y(), 1).normalized())) {
      const std::optional<double> ground = footing == Footing::kTop
                                               ? terrain.TopAt(foot.head<2>(), 0)
                                               : terrain.HeightAt(foot.head<2>());
      if (!ground) continue;
      const Vec3 basis(1, foot.x() - chassis.position.x(), foot.y() - chassis.position.y());
      normal_matrix += basis * basis.transpose();
      moments += basis * (*ground - foot.z());
    }
    if (normal_matrix(0, 0) == 0) return pass > 0 ? Placement::kAcrossAWall : Placement::kNoGround;
    const Vec3 change = normal_matrix.inverse() * moments;
    chassis.position.z() += change[0];
    last_tilt = change.tail<2>().norm();
    if (change.norm() < 1e-13) break;
    slope += change.tail<2>();
  }
  // The fit may oscillate a little at the edge of a kerb, but a lot only at a wall.
  return last_tilt < 0.5 ? Placement::kDone : Placement::kAcrossAWall;
}

// m that the rover must rise for its lowest part to touch; negative if it must sink.
double RiseToTouch(const Terrain& terrain, Rover& rover) {
  const double limit = rover.model->length;
  GroundList near;
  for (const Collider& collider : rover.model->colliders) {
    if (collider.is_wheel()) {
      terrain.ProbeWheel(ProbeOf(rover.Body(), collider, collider.radius), 0, near);
    } else {
      const double margin = limit / (rover.model->wheels.empty() ? 10 : 100);
      terrain.ProbeSolid(PoseOf(rover.Body(), collider), margin, 0, near);
    }
  }
  double rise = -kInfinity;
  for (const Ground& ground : near) {
    // Rising would not clear a wall.
    if (ground.normal.z() > 0.02) rise = std::max(rise, -ground.gap / ground.normal.z());
  }
  return rise == -kInfinity ? 0 : std::clamp(rise, -limit, limit);
}

Placement SetDown(const Terrain& terrain, Footing footing, const Vec2& at, double heading,
                  Rover& rover) {
  rover.state.body.base = {.position = {at.x(), at.y(), 0}};
  if (const Placement fit = FitToGround(terrain, footing, heading, rover); fit != Placement::kDone)
    return fit;
  const double fitted = rover.state.body.base.position.z();
  for (int pass = 0; pass < 20; ++pass) {
    rover.UpdateKinematics();
    const double rise = RiseToTouch(terrain, rover);
    if (std::abs(rise) < 1e-13) break;
    rover.state.body.base.position.z() += rise;
  }
  rover.UpdateKinematics();
  // From the surface, it may rise onto a pebble or a mat, but not onto the wall that it is in.
  const double max_rise = (footing == Footing::kTop ? 2 : 0.25) * rover.model->length;
  const bool climbed = rover.state.body.base.position.z() - fitted > max_rise;
  return climbed ? Placement::kAcrossAWall : Placement::kDone;
}

std::optional<uint32_t> BodyAround(const Terrain& terrain, Rover& rover, const Collider& collider) {
  const double depth = 0.05 * std::min(collider.solid->radius(), rover.model->length);
  return terrain.BodyOverlapping(PoseOf(rover.Body(), collider), depth, 0);
}

// Whether there is a body above some of the rover's feet, but not above all of them.
bool IsPartlyCovered(const Terrain& terrain, Rover& rover) {
  const std::vector<Vec3> feet = FeetOf(rover, rover.link(kBase).axes.col(2));
  const auto covered = std::ranges::count_if(feet, [&](const Vec3& foot) {
    return terrain.TopAt(foot.head<2>(), 0).value_or(-kInfinity) >
           foot.z() + 0.1 * rover.model->length;
  });
  return covered > 0 && covered < std::ssize(feet);
}

}  // namespace

Placement PlaceOnGround(const Terrain& terrain, const Vec2& at, double heading, Rover& rover) {
  const Placement on_top = SetDown(terrain, Footing::kTop, at, heading, rover);
  if (terrain.bodies().empty()) return on_top;
  const bool stands = on_top == Placement::kDone && !ObstacleAround(terrain, rover);
  // A body that covers only some of its feet may be an overhang, with room beneath.
  const Motion tried = rover.state.body.base;
  const auto is_inside = [&](const Collider& collider) {
    return BodyAround(terrain, rover, collider).has_value();
  };
  if (SetDown(terrain, Footing::kSurface, at, heading, rover) == Placement::kDone &&
      (!stands || IsPartlyCovered(terrain, rover)) &&
      std::ranges::none_of(rover.model->colliders, is_inside)) {
    return Placement::kDone;
  }
  rover.state.body.base = tried;
  rover.UpdateKinematics();
  return on_top;
}

std::optional<uint32_t> ObstacleAround(const Terrain& terrain, Rover& rover) {
  for (const Collider& collider : rover.model->colliders) {
    // A ray or a sphere does not stop the rest of its wheel from entering a kerb.
    if (collider.is_wheel() && collider.probe != ProbeKind::kCylinder) continue;
    if (const auto body = BodyAround(terrain, rover, collider)) return body;
  }
  return std::nullopt;
}

}  // namespace rodasolo
