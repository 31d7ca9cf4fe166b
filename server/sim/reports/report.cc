#include "sim/reports/report.h"

#include "io/snapshot/rover_state.h"
#include "io/wire/contact.h"
#include "io/wire/geometry.h"
#include "sensors/height_scan.h"
#include "vehicle/wheels/tyre_spring.h"

namespace rodasolo {
namespace {

double PerSecond(const RoverState& state) {
  return state.stats.step_time > 0 ? 1 / state.stats.step_time : 0;
}

}  // namespace

Wrench MeanOverStep(const Wrench& impulse, const RoverState& state) {
  return {impulse.force * PerSecond(state), impulse.torque * PerSecond(state)};
}

WheelReading ReadWheel(const Rover& rover, int wheel) {
  const WheelModel& model = rover.model->wheels[wheel];
  const RoverState& state = rover.state;
  const WheelData& data = state.wheels[wheel];
  WheelReading reading{.load = data.impulses.normal * PerSecond(state),
                       .sinkage = data.soil.coupling.normal.sinkage,
                       .slip = data.support ? Slip(rover.SpeedsOver(wheel, *data.support)) : 0,
                       .spin = state.body.rates[model.spin],
                       .torque = data.impulses.drive * PerSecond(state)};
  if (model.strut) {
    // A joint limit is exceeded by nanometres, which would look like a fault.
    const JointModel& strut = rover.model->joints[*model.strut];
    reading.compression = std::clamp(state.body.positions[*model.strut], strut.lower, strut.upper);
  }
  if (model.steer) reading.steer_angle = state.body.positions[*model.steer];
  return reading;
}

void ReportWheel(const Rover& rover, int wheel, v1::WheelReport* out) {
  const WheelModel& model = rover.model->wheels[wheel];
  const RoverState& state = rover.state;
  const WheelData& data = state.wheels[wheel];
  const auto [load, sinkage, slip, spin, torque, compression, steer_angle] =
      ReadWheel(rover, wheel);
  out->set_name(model.name);
  MotionToProto(rover.Hub(wheel), out->mutable_hub());
  out->set_in_contact(data.impulses.normal > 0);
  out->set_load(load);
  out->set_sinkage(sinkage);
  out->set_deflection(DeflectionOf(rover, wheel));
  out->set_slip(slip);
  out->set_spin(spin);
  out->set_spin_angle(state.body.positions[model.spin]);
  out->set_torque(torque);
  out->set_compression(compression);
  out->set_steer_angle(steer_angle);
  ToProto(MeanOverStep(data.impulses.applied, state), out->mutable_applied());
  ToProto(MeanOverStep(data.impulses.returned, state), out->mutable_returned());
  ToProto(data.impulses.guards, out->mutable_guards());
  out->set_guarded_steps(data.guarded_steps);
  ToProto(data.returned_impulse, out->mutable_returned_impulse());
  ToProto(data.applied_impulse, out->mutable_applied_impulse());
}

void ReportCoupling(const ResidualMonitor& monitor, v1::CouplingReport* out) {
  out->set_residual(monitor.residual);
  out->set_inaccurate_steps(monitor.inaccurate_steps);
  out->set_substeps(monitor.substeps);
  if (monitor.inaccurate_steps > 0) out->set_warning(monitor.Warning());
}

void ReportRover(const Rover& rover, double gravity, const ScannedWorld& scanned,
                 v1::RoverState* out) {
  const RoverModel& model = *rover.model;
  const RoverState& state = rover.state;
  out->set_name(rover.name);
  MotionToProto(state.body.base, out->mutable_chassis());
  for (int w = 0; w < std::ssize(model.wheels); ++w) {
    ReportWheel(rover, w, out->add_wheels());
  }
  for (int j = 0; j < model.link_count; ++j) {
    v1::JointState* joint = out->add_joints();
    joint->set_name(model.joints[j].name);
    joint->set_position(state.body.positions[j]);
    joint->set_velocity(state.body.rates[j]);
  }
  out->set_distance(state.stats.distance);
  out->set_energy(rover.workspace.kinematics.Energy(model, state.body, gravity));
  out->set_solver_misses(state.stats.solver_misses);
  out->set_out_of_bounds(state.body.frozen);

  ToProto(state.sensors.imu.Acceleration(state.body.base, gravity),
          out->mutable_imu()->mutable_acceleration());
  ToProto(Imu::AngularVelocity(state.body.base), out->mutable_imu()->mutable_angular_velocity());
  SaveOdometry(state.sensors.odometry, out->mutable_odometry());
  out->set_motor_energy(state.stats.motor_energy);
  ReportCoupling(state.coupling.monitor, out->mutable_coupling());
  ScanHeights(model.scan, state.body.base, scanned,
              [&](float height) { out->add_height_scan(height); });
}

}  // namespace rodasolo
