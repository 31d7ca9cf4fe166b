// For a client whose wheels are bodies: it sends their hubs, and gets a wrench for each.
#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "boundary/answer.h"
#include "dynamics/perception.h"
#include "io/wire/contact.h"
#include "sim/mirror/mirror.h"
#include "sim/report.h"

namespace rodasolo {
namespace {

// Takes the rigid ground out of a wheel's, which leaves the terrain for the soil.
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

// Sets each wheel's strut, steering and spin to where its hub is. The chassis and the links are in
// place; `hubs` are in the order of the wheels.
void FitWheelsToHubs(std::span<const WheelState> hubs, Rover& rover) {
  const RoverModel& model = *rover.model;
  RoverState& state = rover.state;
  for (size_t j = model.link_count; j < model.joints.size(); ++j) state.positions[j] = 0;
  rover.UpdateKinematics();
  for (size_t w = 0; w < hubs.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    const WheelState& hub = hubs[w];
    const Motion carrier = rover.MotionOf(wheel.carrier);
    const Vec3 up = carrier.orientation * Vec3::UnitZ();
    const Vec3 turning = hub.angular_velocity - carrier.angular_velocity;
    if (wheel.strut) {
      state.positions[*wheel.strut] =
          up.dot(hub.position - rover.Hub(static_cast<int>(w)).position);
      state.rates[*wheel.strut] = up.dot(hub.linear_velocity - carrier.VelocityAt(hub.position));
    }
    Quat relative = carrier.orientation.conjugate() * hub.orientation;
    if (wheel.steer) {
      const Vec3 axle = relative * Vec3::UnitY();
      const double angle = std::atan2(-axle.x(), axle.y());
      state.positions[*wheel.steer] = angle;
      state.rates[*wheel.steer] = up.dot(turning);
      relative = Quat(Eigen::AngleAxisd(-angle, Vec3::UnitZ())) * relative;
    }
    state.positions[wheel.spin] = 2 * std::atan2(relative.y(), relative.w());
    state.rates[wheel.spin] = hub.Axle().dot(turning);
  }
  rover.UpdateKinematics();
}

}  // namespace

absl::Status Mirror::AnswerRaw(const QueryId& soil_id, double dt, std::span<WheelState> wheels,
                               v1::QueryWheelContactResponse& response) {
  const ContactQuery query{soil_id, dt, wheels, stop_};
  const std::optional<double>& max_dt = world_->traits().max_dt;
  if (max_dt && dt > *max_dt * (1 + 1e-9)) {
    return Invalid("dt is ", dt, "; soil ", soil_.Name(), " takes at most ", *max_dt, " s");
  }
  std::vector<ContactResult> rigid;
  GroundList grounds;
  for (WheelState& wheel : wheels) {
    CopyGround(wheel, grounds);
    if (probe_terrain_) ProbeTerrain(wheel, query, grounds);
    SplitGround(grounds, wheel, rigid);
  }
  RODASOLO_RETURN_IF_ERROR(
      Prefixed(world_->AskSoil(query, contacts_), "step ", query.id.step, ": "));
  contacts_.insert(contacts_.end(), rigid.begin(), rigid.end());
  AnswerToProto(contacts_, &response);
  return absl::OkStatus();
}

void Mirror::ProbeTerrain(const WheelState& wheel, const ContactQuery& query,
                          GroundList& grounds) const {
  WheelProbe probe = ProbeOf(rover(), static_cast<int>(wheel.id), wheel.radius);
  probe.hub = wheel.position;
  probe.axle = wheel.Axle();
  probe.down = probe.axle.cross(FrameOf(probe.axle, Vec3::UnitZ()).heading);
  probe.reach =
      0.1 * wheel.radius + wheel.grousers.height + 2 * query.dt * wheel.linear_velocity.norm();
  grounds.clear();
  world_->terrain().ProbeWheel(probe, static_cast<double>(query.id.step) * query.dt, grounds);
}

absl::Status Mirror::AnswerResolved(const QueryId& soil_id, double dt, std::span<WheelState> wheels,
                                    const v1::BodyTick& tick,
                                    v1::QueryWheelContactResponse& response) {
  Rover& mirror = rover();
  if (world_->traits().holds_suspension) {
    return absl::FailedPreconditionError(
        absl::StrCat("soil ", soil_.Name(),
                     " holds the suspension, so it cannot carry wheels on joints; use "
                     "QueryChassisForces, or another soil"));
  }
  if (wheels.size() != mirror.wheels.size()) {
    return Invalid("wheels has ", wheels.size(), " wheels; resolved forces need all ",
                   mirror.wheels.size(), " of the rover that was opened");
  }
  RODASOLO_RETURN_IF_ERROR(TakeTick(tick, "resolve"));
  std::ranges::sort(wheels, {}, &WheelState::id);
  FitWheelsToHubs(wheels, mirror);
  const double time = static_cast<double>(soil_id.step) * dt;
  for (const WheelState& wheel : wheels) {
    // An engine's joints give a little. The mirror's wheel gets the gap that the client's has.
    const Vec3 hub = mirror.Hub(static_cast<int>(wheel.id)).position;
    GroundList& grounds = GiveGround(static_cast<int>(wheel.id), hub, time);
    CopyGround(wheel, grounds);
    for (Ground& ground : grounds) ground.point += hub - wheel.position;
    if (tick.has_command()) continue;
    mirror.state.wheels[wheel.id].target = {MotorMode::kOutsideTorque, wheel.drive_torque};
    if (const std::optional<int>& steer = mirror.model->wheels[wheel.id].steer) {
      mirror.state.servo_targets[*steer] =
          mirror.state.positions[*steer] + dt * mirror.state.rates[*steer];
    }
  }
  RODASOLO_RETURN_IF_ERROR(Step(soil_id, time, dt));

  contacts_.clear();
  for (const WheelState& wheel : wheels) {
    const WheelRecord& record = mirror.state.wheels[wheel.id];
    const Wrench mean = MeanOverStep(record.impulses.applied, mirror.state);
    ContactResult& contact = contacts_.emplace_back(
        ContactResult{.wheel_id = wheel.id, .force = mean.force, .torque = mean.torque});
    if (record.footing) contact.normal = record.footing->normal;
    contact.sinkage = record.soil.coupling.normal.sinkage;
    CompleteContact(wheel, contact);
  }
  AnswerToProto(contacts_, &response);
  ReportCoupling(mirror.state.coupling, response.mutable_coupling());
  return absl::OkStatus();
}

}  // namespace rodasolo
