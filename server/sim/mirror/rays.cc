#include "sim/mirror/rays.h"

#include <algorithm>

#include "base/error.h"
#include "io/wire/contact.h"
#include "io/wire/geometry.h"
#include "multibody/collision/placement.h"
#include "sim/fallback_soil.h"
#include "sim/reports/report.h"

namespace rodasolo {
namespace {

constexpr double kSettledDepth = 0.02;  // Radii; a shallower wheel has only just been placed.

// Braked wheels would fight each other to close gaps that are only 32-bit rounding errors. So for a
// 32-bit hit, gap' = gap · min(1, (gap / band)²), where the band is about 50 times that error.
double WithoutRounding(double gap, const Vec3& hit) {
  if (hit.cast<float>().cast<double>() != hit) return gap;
  const double band = std::clamp(4e-6 * hit.norm(), 1e-4, 1e-3);
  return gap * std::min(1.0, Square(gap / band));
}

// A client may open a body that already stands or rolls on soil. With its struts extended and its
// wheels still, the mirror would dig it in.
void InitializeFromMotion(double gravity, Rover& rover) {
  for (size_t w = 0; w < rover.state.wheels.size(); ++w) {
    const WheelModel& wheel = rover.model->wheels[w];
    const GroundList& grounds = rover.state.wheels[w].ground_cache.grounds;
    if (grounds.empty() || grounds.front().gap > -kSettledDepth * wheel.radius) continue;
    const Ground& ground = grounds.front();
    const WheelSpeeds speeds =
        rover.SpeedsOver(static_cast<int>(w), {ground.normal, ground.velocity});
    rover.state.body.rates[wheel.spin] = speeds.hub / wheel.radius;
    if (!wheel.strut || ground.friction) continue;
    const JointModel& strut = rover.model->joints[*wheel.strut];
    const double sag = strut.rest + wheel.carried_mass * gravity / strut.stiffness;
    rover.state.body.positions[*wheel.strut] =
        std::clamp(std::min(sag, -ground.gap), 0.0, strut.upper);
  }
  rover.UpdateKinematics();
}

absl::Status ApplyHits(const Mirror& mirror, const v1::QueryChassisForcesRequest& request,
                       double time) {
  Rover& rover = mirror.rover();
  for (int w = 0; w < std::ssize(rover.state.wheels); ++w) {
    mirror.ResetGround(w, rover.Hub(w).position, time);
  }
  for (int i = 0; i < request.hits_size(); ++i) {
    const v1::RayHit& hit = request.hits(i);
    const std::string path = IndexPath("hits", i);
    RODASOLO_RETURN_IF_ERROR(mirror.CheckWheelId(hit.wheel_id(), path + ".wheel_id"));
    if (!hit.has_ground())
      return InvalidField(path + ".ground", " is absent; leave a miss out of hits");
    RODASOLO_ASSIGN_OR_RETURN(Ground ground, GroundFromProto(hit.ground(), path + ".ground"));
    const WheelProbe ray = ProbeOf(rover.Body(), rover.model->colliders[hit.wheel_id()], 0);
    GroundList& grounds = rover.state.wheels[hit.wheel_id()].ground_cache.grounds;
    if (!grounds.empty()) return InvalidField(path, " is a second hit for wheel ", hit.wheel_id());
    if (ground.normal.z() < ray.min_cos_slope) continue;
    const Vec3 rim = ray.hub + ray.radius * ray.down;
    const double gap = (rim - ground.point).dot(ground.normal);
    ground.gap = WithoutRounding(gap, ground.point);
    ground.point = rim - gap * ground.normal;
    grounds.push_back(ground);
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status AnswerChassis(Mirror& mirror, const MirrorStep& step,
                           const v1::QueryChassisForcesRequest& request, bool is_first,
                           v1::QueryChassisForcesResponse& response) {
  Rover& rover = mirror.rover();
  const World& world = mirror.world();
  const double dt = step.dt;
  RODASOLO_RETURN_IF_ERROR(mirror.ApplyTick(request.body(), "body"));
  RODASOLO_RETURN_IF_ERROR(ApplyHits(mirror, request, step.time()));
  if (is_first && !world.traits().holds_suspension) {
    InitializeFromMotion(world.settings().gravity, rover);
    RODASOLO_RETURN_IF_ERROR(ApplyHits(mirror, request, step.time()));
  }
  const Motion before = rover.state.body.base;
  const Mat3 inertia = rover.link(kBase).inertia;
  RODASOLO_RETURN_IF_ERROR(mirror.Step(step));

  // The wrench that gives the client's body the mirror's change of velocity:
  //   F = m·(Δv/dt + g·z) - F_ext,  τ = I·Δω/dt - τ_ext.
  const Motion& after = rover.state.body.base;
  const Vec3 acceleration = (after.linear_velocity - before.linear_velocity) / dt +
                            world.settings().gravity * Vec3::UnitZ();
  const Wrench& external = rover.workspace.external_wrench;
  const Wrench resolved{
      rover.model->base_mass * acceleration - external.force,
      inertia * (after.angular_velocity - before.angular_velocity) / dt - external.torque};
  const bool uses_ray_wrench = world.traits().holds_suspension && world.substeps() == 1;
  ToProto(uses_ray_wrench ? rover.workspace.ray_wrench : resolved, response.mutable_wrench());
  for (int w = 0; w < std::ssize(rover.state.wheels); ++w) {
    ReportWheel(rover, w, response.add_wheels());
  }
  ReportFallback(mirror.soil(), &response);
  ReportCoupling(rover.state.coupling.monitor, response.mutable_coupling());
  return absl::OkStatus();
}

}  // namespace rodasolo
