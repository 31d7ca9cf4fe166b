// For a client with one body and rays: it sends their hits, and gets a wrench for the chassis.
#include <algorithm>

#include "base/error.h"
#include "dynamics/perception.h"
#include "io/wire/contact.h"
#include "io/wire/geometry.h"
#include "sim/mirror/mirror.h"
#include "sim/names.h"
#include "sim/report.h"

namespace rodasolo {
namespace {

constexpr double kSunk = 0.02;  // Radii; a wheel that is no deeper has only just been set down.

// To close gaps that are only the rounding of an engine's 32-bit floats, braked wheels would strain
// against each other. So such a hit's gap fades within a band of some fifty times that rounding.
double WithoutRounding(double gap, const Vec3& hit) {
  if (hit.cast<float>().cast<double>() != hit) return gap;
  const double band = std::clamp(4e-6 * hit.norm(), 1e-4, 1e-3);
  return gap * std::min(1.0, Square(gap / band));
}

// A client may open a body that already stands or rolls on soil. With its struts extended and its
// wheels still, the mirror would dig it in.
void JoinUnderWay(double gravity, Rover& mirror) {
  for (size_t w = 0; w < mirror.wheels.size(); ++w) {
    const WheelModel& wheel = mirror.model->wheels[w];
    const GroundList& grounds = mirror.state.wheels[w].probed.grounds;
    if (grounds.empty() || grounds.front().gap > -kSunk * wheel.radius) continue;
    const Ground& ground = grounds.front();
    const WheelSpeeds speeds =
        mirror.SpeedsOver(static_cast<int>(w), {ground.normal, ground.velocity});
    mirror.state.rates[wheel.spin] = speeds.hub / wheel.radius;
    if (!wheel.strut || ground.friction) continue;
    const JointModel& strut = mirror.model->joints[*wheel.strut];
    const double sag = strut.rest + wheel.carried_mass * gravity / strut.stiffness;
    mirror.state.positions[*wheel.strut] = std::clamp(std::min(sag, -ground.gap), 0.0, strut.upper);
  }
  mirror.UpdateKinematics();
}

}  // namespace

absl::Status Mirror::TakeHits(const v1::QueryChassisForcesRequest& request, double time) {
  Rover& mirror = rover();
  for (int w = 0; w < static_cast<int>(mirror.wheels.size()); ++w) {
    GiveGround(w, mirror.Hub(w).position, time);
  }
  for (int i = 0; i < request.hits_size(); ++i) {
    const v1::RayHit& hit = request.hits(i);
    const std::string path = ItemPath("", "hits", i);
    RODASOLO_RETURN_IF_ERROR(CheckWheelId(hit.wheel_id(), path + ".wheel_id"));
    if (!hit.has_ground()) return Invalid(path, ".ground is absent; leave a miss out of hits");
    RODASOLO_ASSIGN_OR_RETURN(Ground ground, GroundFromProto(hit.ground(), path + ".ground"));
    const WheelProbe ray = ProbeOf(mirror, static_cast<int>(hit.wheel_id()), 0);
    GroundList& grounds = mirror.state.wheels[hit.wheel_id()].probed.grounds;
    if (!grounds.empty()) return Invalid(path, " is a second hit for wheel ", hit.wheel_id());
    if (ground.normal.z() < ray.min_cos_slope) continue;
    const Vec3 foot = ray.hub + ray.radius * ray.down;
    const double gap = (foot - ground.point).dot(ground.normal);
    ground.gap = WithoutRounding(gap, ground.point);
    ground.point = foot - gap * ground.normal;
    grounds.push_back(ground);
  }
  return absl::OkStatus();
}

absl::Status Mirror::AnswerChassis(const QueryId& soil_id,
                                   const v1::QueryChassisForcesRequest& request, bool is_first,
                                   v1::QueryChassisForcesResponse& response) {
  Rover& mirror = rover();
  const double dt = request.dt();
  const double time = static_cast<double>(request.step()) * dt;
  RODASOLO_RETURN_IF_ERROR(TakeTick(request.body(), "body"));
  RODASOLO_RETURN_IF_ERROR(TakeHits(request, time));
  if (is_first && !world_->traits().holds_suspension) {
    JoinUnderWay(world_->settings().gravity, mirror);
    RODASOLO_RETURN_IF_ERROR(TakeHits(request, time));
  }
  const Motion before = mirror.state.chassis;
  const Mat3 inertia = mirror.kinematics.link(kChassis).inertia;
  RODASOLO_RETURN_IF_ERROR(Step(soil_id, time, dt));

  // Whatever takes the client's body to the mirror's new velocity.
  const Motion& after = mirror.state.chassis;
  const Vec3 acceleration = (after.linear_velocity - before.linear_velocity) / dt +
                            world_->settings().gravity * Vec3::UnitZ();
  const Wrench resolved{mirror.model->chassis_mass * acceleration - mirror.outside_wrench.force,
                        inertia * (after.angular_velocity - before.angular_velocity) / dt -
                            mirror.outside_wrench.torque};
  const bool as_it_comes = world_->traits().holds_suspension && world_->substeps() == 1;
  ToProto(as_it_comes ? mirror.ray_wrench : resolved, response.mutable_wrench());
  for (int w = 0; w < static_cast<int>(mirror.wheels.size()); ++w) {
    ReportWheel(mirror, w, response.add_wheels());
  }
  ReportCoupling(mirror.state.coupling, response.mutable_coupling());
  return absl::OkStatus();
}

}  // namespace rodasolo
