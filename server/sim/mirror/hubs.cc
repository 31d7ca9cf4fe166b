#include "sim/mirror/hubs.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "boundary/answer.h"
#include "boundary/speculative_margin.h"
#include "io/wire/contact.h"
#include "multibody/collision/placement.h"
#include "sim/fallback_soil.h"
#include "sim/reports/report.h"
#include "sim/soil_query.h"

namespace rodasolo {
namespace {

// Answers for the rigid surfaces among `grounds`, and leaves the rest in `wheel` for the soil.
void SplitGround(const GroundList& grounds, WheelState& wheel, std::vector<ContactResult>& rigid) {
  wheel.ClearGround();
  for (const Ground& ground : grounds) {
    if (ground.friction) {
      CompleteContact(wheel,
                      rigid.emplace_back(ContactResult{.wheel_id = wheel.id, .rigid = ground}));
    } else {
      wheel.AddGround(ground);
    }
  }
}

void CopyGround(const WheelState& wheel, GroundList& grounds) {
  grounds.clear();
  if (wheel.ground) grounds.push_back(*wheel.ground);
  grounds.insert(grounds.end(), wheel.more_ground.begin(), wheel.more_ground.end());
}

// Inverse kinematics: sets each wheel's strut, steering and spin from its hub. The chassis and the
// links are in place; `hubs` are in the order of the wheels.
void FitWheelsToHubs(std::span<const WheelState> hubs, Rover& rover) {
  const RoverModel& model = *rover.model;
  RoverState& state = rover.state;
  for (size_t j = model.link_count; j < model.joints.size(); ++j) state.body.positions[j] = 0;
  rover.UpdateKinematics();
  for (size_t w = 0; w < hubs.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    const WheelState& hub = hubs[w];
    const Motion carrier = rover.MotionOf(wheel.carrier);
    const Vec3 up = carrier.orientation * Vec3::UnitZ();
    const Vec3 relative_spin = hub.angular_velocity - carrier.angular_velocity;
    if (wheel.strut) {
      state.body.positions[*wheel.strut] =
          up.dot(hub.position - rover.Hub(static_cast<int>(w)).position);
      state.body.rates[*wheel.strut] =
          up.dot(hub.linear_velocity - carrier.VelocityAt(hub.position));
    }
    Quat relative = carrier.orientation.conjugate() * hub.orientation;
    if (wheel.steer) {
      const Vec3& kingpin = model.joints[*wheel.steer].axis;
      const Vec3 from = kingpin.cross(wheel.axle);
      const Vec3 to = kingpin.cross(relative * Vec3::UnitY());
      const double angle = std::atan2(kingpin.dot(from.cross(to)), from.dot(to));
      state.body.positions[*wheel.steer] = angle;
      state.body.rates[*wheel.steer] = (carrier.orientation * kingpin).dot(relative_spin);
      relative = Quat(Eigen::AngleAxisd(-angle, kingpin)) * relative;
    }
    if (const std::optional<Quat>& frame = model.joints[wheel.spin].frame) {
      relative = frame->conjugate() * relative;
    }
    state.body.positions[wheel.spin] = 2 * std::atan2(relative.y(), relative.w());
    state.body.rates[wheel.spin] = hub.Axle().dot(relative_spin);
  }
  rover.UpdateKinematics();
}

void CollideWithServerTerrain(const Mirror& mirror, const WheelState& wheel, const MirrorStep& step,
                              GroundList& grounds) {
  Rover& rover = mirror.rover();
  const double travel = 2 * step.dt * wheel.linear_velocity.norm();
  WheelProbe probe = ProbeOf(rover.Body(), rover.model->colliders[wheel.id],
                             SpeculativeMargin(wheel.radius, wheel.grousers.height, travel));
  probe.hub = wheel.position;
  probe.axle = wheel.Axle();
  probe.down = probe.axle.cross(FrameOf(probe.axle, Vec3::UnitZ()).heading);
  grounds.clear();
  mirror.world().terrain().ProbeWheel(probe, step.time(), grounds);
}

}  // namespace

absl::Status AnswerRaw(const Mirror& mirror, const MirrorStep& step, std::span<WheelState> wheels,
                       v1::QueryWheelContactResponse& response) {
  const double dt = step.dt;
  const std::optional<double>& max_dt = mirror.world().traits().max_dt;
  if (max_dt && dt > *max_dt * (1 + 1e-9)) {
    return InvalidField("dt", " is ", dt, "; soil ", mirror.soil().Name(), " takes at most ",
                        *max_dt, " s");
  }
  std::vector<ContactResult> rigid;
  GroundList grounds;
  for (WheelState& wheel : wheels) {
    CopyGround(wheel, grounds);
    if (mirror.probes_terrain()) CollideWithServerTerrain(mirror, wheel, step, grounds);
    SplitGround(grounds, wheel, rigid);
  }
  std::vector<ContactResult> contacts;
  const ContactQuery query{step.soil_id, dt, wheels, step.stop};
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(QuerySoil(mirror.soil(), query, mirror.world().rovers(), contacts), "step ",
               query.id.step, ": "));
  for (ContactResult& contact : contacts)
    CompleteContact(*WheelWithId(wheels, contact.wheel_id), contact);
  contacts.insert(contacts.end(), rigid.begin(), rigid.end());
  AnswerToProto(contacts, &response);
  ReportFallback(mirror.soil(), &response);
  return absl::OkStatus();
}

absl::Status AnswerResolved(Mirror& mirror, const MirrorStep& step, std::span<WheelState> wheels,
                            const v1::BodyTick& tick, v1::QueryWheelContactResponse& response) {
  Rover& rover = mirror.rover();
  if (mirror.world().traits().holds_suspension) {
    return absl::FailedPreconditionError(
        absl::StrCat("soil ", mirror.soil().Name(),
                     " holds the suspension, so it cannot carry wheels on joints; use "
                     "QueryChassisForces, or another soil"));
  }
  if (wheels.size() != rover.state.wheels.size()) {
    return InvalidField("wheels", " has ", wheels.size(), " wheels; resolved forces need all ",
                        rover.state.wheels.size(), " of the rover that was opened");
  }
  RODASOLO_RETURN_IF_ERROR(mirror.ApplyTick(tick, "resolve"));
  std::ranges::sort(wheels, {}, &WheelState::id);
  FitWheelsToHubs(wheels, rover);
  for (const WheelState& wheel : wheels) {
    // A game engine's joints drift, so shift the ground to give the mirror's wheel the same gap.
    const Vec3 hub = rover.Hub(static_cast<int>(wheel.id)).position;
    GroundList& grounds = mirror.ResetGround(static_cast<int>(wheel.id), hub, step.time());
    CopyGround(wheel, grounds);
    for (Ground& ground : grounds) ground.point += hub - wheel.position;
    if (tick.has_command()) continue;
    rover.state.wheels[wheel.id].target = {MotorMode::kOutsideTorque, wheel.drive_torque};
    if (const std::optional<int>& steer = rover.model->wheels[wheel.id].steer) {
      MultibodyState& body = rover.state.body;
      body.servo_targets[*steer] = body.positions[*steer] + step.dt * body.rates[*steer];
    }
  }
  RODASOLO_RETURN_IF_ERROR(mirror.Step(step));

  std::vector<ContactResult> contacts;
  contacts.reserve(wheels.size());
  for (const WheelState& wheel : wheels) {
    const WheelData& data = rover.state.wheels[wheel.id];
    const Wrench mean = MeanOverStep(data.impulses.applied, rover.state);
    ContactResult& contact = contacts.emplace_back(
        ContactResult{.wheel_id = wheel.id, .force = mean.force, .torque = mean.torque});
    if (data.support) contact.normal = data.support->normal;
    contact.sinkage = data.soil.coupling.normal.sinkage;
    CompleteContact(wheel, contact);
  }
  AnswerToProto(contacts, &response);
  ReportFallback(mirror.soil(), &response);
  ReportCoupling(rover.state.coupling.monitor, response.mutable_coupling());
  return absl::OkStatus();
}

}  // namespace rodasolo
