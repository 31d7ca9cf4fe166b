// Structured bindings make a new field a compile error here until it is saved and loaded.
#include "io/snapshot/rover_state.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <optional>

#include "base/error.h"
#include "io/snapshot/coupling_state.h"
#include "io/wire/contact.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

// The saved forms of three enums, each in its enum's order.
constexpr std::array kSavedMotorModes = {v1::TARGET_KIND_COAST,  v1::TARGET_KIND_SPEED,
                                         v1::TARGET_KIND_TORQUE, v1::TARGET_KIND_THROTTLE,
                                         v1::TARGET_KIND_FOLLOW, v1::TARGET_KIND_OUTSIDE_TORQUE};
constexpr std::array kSavedKinds = {"stop",      "servo", "coupling", "track",         "clutch",
                                    "anti_roll", "tilt",  "motor",    "brake",         "normal",
                                    "friction",  "soil",  "floor",    "joint_friction"};
constexpr std::array kSavedModes = {"free", "bounded", "load_bound"};
static_assert(kSavedMotorModes.size() == static_cast<size_t>(MotorMode::kOutsideTorque) + 1);
static_assert(kSavedKinds.size() == static_cast<size_t>(ConstraintKind::kJointFriction) + 1);
static_assert(kSavedModes.size() == static_cast<size_t>(ConstraintMode::kFrictionBound) + 1);

template <typename Enum>
std::optional<Enum> FromSavedForm(const auto& forms, const auto& saved) {
  const auto found = std::find(forms.begin(), forms.end(), saved);
  if (found == forms.end()) return std::nullopt;
  return static_cast<Enum>(found - forms.begin());
}

// Rejects numbers that no run could reach. CheckRules is too strict here: a soil's answers are part
// of the state, and may be far larger than any input.
absl::Status CheckMagnitudes(const google::protobuf::Message& message) {
  using google::protobuf::FieldDescriptor;
  constexpr double kMaxSaved = 1e100;
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const bool many = field->is_repeated();
    for (int i = 0; i < (many ? reflection.FieldSize(message, field) : 1); ++i) {
      const auto path = [&] {
        return many ? IndexPath(std::string(field->name()), i) : std::string(field->name());
      };
      if (field->cpp_type() == FieldDescriptor::CPPTYPE_DOUBLE) {
        const double value = many ? reflection.GetRepeatedDouble(message, field, i)
                                  : reflection.GetDouble(message, field);
        if (!(std::abs(value) < kMaxSaved)) return InvalidField(path(), " is ", value);
      } else if (field->cpp_type() == FieldDescriptor::CPPTYPE_MESSAGE) {
        const absl::Status status =
            CheckMagnitudes(many ? reflection.GetRepeatedMessage(message, field, i)
                                 : reflection.GetMessage(message, field));
        if (!status.ok()) return UnderField(status, path());
      }
    }
  }
  return absl::OkStatus();
}

GuardSet LoadGuards(const google::protobuf::RepeatedField<int>& in) {
  GuardSet guards;
  for (const int guard : in) {
    if (v1::Guard_IsValid(guard)) guards.Add(static_cast<Guard>(guard));
  }
  return guards;
}

void SaveJoint(const RoverState& state, int joint, v1::SavedJoint* out) {
  out->set_position(state.body.positions[joint]);
  out->set_velocity(state.body.rates[joint]);
  out->set_servo_target(state.body.servo_targets[joint]);
}

absl::Status LoadJoint(const v1::SavedJoint& in, int joint, const std::string& path,
                       RoverState& state) {
  state.body.positions[joint] = in.position();
  state.body.rates[joint] = in.velocity();
  state.body.servo_targets[joint] = in.servo_target();
  return CheckRules(in, path);
}

void SaveSoilHistory(const SoilHistory& in, v1::SavedExchange* out, v1::WheelHints* hints) {
  const auto& [applied, drive_torque, guards, rigid, coupling, window_residual, rising] = in;
  ToProto(applied, out->mutable_applied());
  out->set_drive_torque(drive_torque);
  ToProto(guards, out->mutable_guards());
  out->set_rigid(rigid);
  SaveCoupling(coupling, out, hints);
  ToProto(window_residual, hints->mutable_window_residual());
  for (const Vec3& point : rising.points) ToProto(point, hints->add_rising_surfaces());
  hints->set_rising_dt(rising.dt);
}

SoilHistory LoadSoilHistory(const v1::SavedExchange& in, const v1::WheelHints& hints) {
  RisingSurfaces rising{.dt = hints.rising_dt()};
  for (const v1::Vec3& point : hints.rising_surfaces()) {
    if (rising.dt > 0) rising.points.push_back(FromProto(point));
  }
  return {.applied = FromProto(in.applied()),
          .drive_torque = in.drive_torque(),
          .guards = LoadGuards(in.guards()),
          .rigid = in.rigid(),
          .coupling = LoadCoupling(in, hints),
          .window_residual = FromProto(hints.window_residual()),
          .rising = std::move(rising)};
}

void SaveGroundCache(const GroundCache& in, v1::WheelHints* out) {
  const auto& [grounds, hub, axle, time, uses_left] = in;
  for (const auto& [point, normal, gap, velocity, surface_id, feature_id, friction] : grounds) {
    v1::Ground* ground = out->add_grounds();
    ToProto(point, ground->mutable_point());
    ToProto(normal, ground->mutable_normal());
    ground->set_gap(gap);
    ToProto(velocity, ground->mutable_velocity());
    ground->set_surface_id(surface_id);
    ground->set_feature_id(feature_id);
    if (friction) ground->set_friction(*friction);
  }
  ToProto(hub, out->mutable_probed_hub());
  ToProto(axle, out->mutable_probed_axle());
  out->set_probed_time(time);
  out->set_probe_uses_left(uses_left);
}

absl::StatusOr<GroundCache> LoadGroundCache(const v1::WheelHints& in, const WorldSize& size,
                                            const std::string& path) {
  GroundCache out{.hub = FromProto(in.probed_hub()),
                  .axle = FromProto(in.probed_axle()),
                  .time = in.probed_time(),
                  .uses_left = std::max(0, in.probe_uses_left())};
  for (int i = 0; i < in.grounds_size(); ++i) {
    const std::string item = ItemPath(path, "grounds", i);
    RODASOLO_ASSIGN_OR_RETURN(Ground ground, GroundFromProto(in.grounds(i), item));
    if (ground.surface_id > size.bodies)
      return InvalidField(item, " is on a body that does not exist");
    // Undo the normalisation, to keep the saved bits.
    if (in.grounds(i).has_normal()) ground.normal = FromProto(in.grounds(i).normal());
    out.grounds.push_back(ground);
  }
  return out;
}

void SaveWheel(const WheelData& in, v1::SavedWheel* out) {
  const auto& [target, cache, soil, impulses, support, load, asked_torque, guarded_steps,
               returned_impulse, applied_impulse] = in;
  const auto& [mode, value, brake, steer] = target;
  out->mutable_target()->set_kind(kSavedMotorModes.at(static_cast<size_t>(mode)));
  out->mutable_target()->set_value(value);
  out->mutable_target()->set_brake(brake);
  if (steer) out->mutable_target()->set_steer(*steer);
  SaveGroundCache(cache, out->mutable_hints());
  SaveSoilHistory(soil, out->mutable_exchange(), out->mutable_hints());

  const auto& [applied, returned, normal, drive, guards] = impulses;
  v1::SavedImpulses* last_step = out->mutable_last_step();
  ToProto(applied, last_step->mutable_applied());
  ToProto(returned, last_step->mutable_returned());
  last_step->set_normal(normal);
  last_step->set_drive(drive);
  ToProto(guards, last_step->mutable_guards());

  if (support) {
    const auto& [up, velocity, on_rim] = *support;
    ToProto(up, out->mutable_footing()->mutable_normal());
    ToProto(velocity, out->mutable_footing()->mutable_velocity());
    out->mutable_footing()->set_rigid(on_rim);
  }
  out->mutable_hints()->set_load(load);
  out->mutable_hints()->set_asked_torque(asked_torque);
  out->set_guarded_steps(guarded_steps);
  ToProto(returned_impulse, out->mutable_returned_impulse());
  ToProto(applied_impulse, out->mutable_applied_impulse());
}

absl::StatusOr<WheelTarget> LoadTarget(const v1::SavedTarget& in, const std::string& path) {
  const auto mode = FromSavedForm<MotorMode>(kSavedMotorModes, in.kind());
  if (!mode) return InvalidField(path + ".kind", " is ", int{in.kind()}, ", which is unknown");
  if (in.brake() < 0 || in.brake() > 1) return InvalidField(path + ".brake", " is ", in.brake());
  return WheelTarget{*mode, in.value(), in.brake(),
                     in.has_steer() ? std::optional(in.steer()) : std::nullopt};
}

absl::StatusOr<WheelData> LoadWheel(const v1::SavedWheel& in, const WorldSize& size,
                                    const std::string& path) {
  WheelData out;
  auto& [target, cache, soil, impulses, support, load, asked_torque, guarded_steps,
         returned_impulse, applied_impulse] = out;
  RODASOLO_ASSIGN_OR_RETURN(target, LoadTarget(in.target(), path + ".target"));
  RODASOLO_ASSIGN_OR_RETURN(cache, LoadGroundCache(in.hints(), size, path + ".hints"));
  soil = LoadSoilHistory(in.exchange(), in.hints());
  const v1::SavedImpulses& last_step = in.last_step();
  impulses = {FromProto(last_step.applied()), FromProto(last_step.returned()), last_step.normal(),
              last_step.drive(), LoadGuards(last_step.guards())};
  if (in.has_footing()) {
    support = {FromProto(in.footing().normal()), FromProto(in.footing().velocity()),
               in.footing().rigid()};
  }
  load = in.hints().load();
  asked_torque = in.hints().asked_torque();
  guarded_steps = in.guarded_steps();
  returned_impulse = FromProto(in.returned_impulse());
  applied_impulse = FromProto(in.applied_impulse());
  return out;
}

absl::Status LoadJoints(const RoverModel& model, const v1::SavedMotion& in, const std::string& path,
                        RoverState& state) {
  state.body.positions.resize(model.joints.size());
  state.body.rates = state.body.servo_targets = state.body.positions;
  for (int j = 0; j < model.link_count; ++j) {
    RODASOLO_RETURN_IF_ERROR(LoadJoint(in.links(j), j, ItemPath(path, "links", j), state));
  }
  for (int w = 0; w < in.wheels_size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    const v1::SavedWheel& saved = in.wheels(w);
    const std::string item = ItemPath(path, "wheels", w);
    RODASOLO_RETURN_IF_ERROR(LoadJoint(saved.spin(), wheel.spin, item + ".spin", state));
    if (wheel.strut) {
      RODASOLO_RETURN_IF_ERROR(LoadJoint(saved.strut(), *wheel.strut, item + ".strut", state));
    }
    if (wheel.steer) {
      RODASOLO_RETURN_IF_ERROR(LoadJoint(saved.steer(), *wheel.steer, item + ".steer", state));
    }
  }
  return absl::OkStatus();
}

void SaveTally(const ContactTally& in, v1::SavedContact* out) {
  const auto& [collider_id, other, impulse, point, weight, guards] = in;
  out->set_collider(collider_id);
  SaveObstacle(other, out->mutable_other());
  ToProto(impulse, out->mutable_impulse());
  ToProto(point, out->mutable_point());
  out->set_weight(weight);
  ToProto(guards, out->mutable_guards());
}

absl::StatusOr<ContactTally> LoadTally(const RoverModel& model, const v1::SavedContact& in,
                                       const WorldSize& size, const std::string& path) {
  if (in.collider() >= model.wheel_count || in.collider() < -std::ssize(model.bodies())) {
    return InvalidField(path + ".collider", " does not exist");
  }
  RODASOLO_ASSIGN_OR_RETURN(const Obstacle other, LoadObstacle(in.other(), size, path + ".other"));
  return ContactTally{in.collider(),         other,       FromProto(in.impulse()),
                      FromProto(in.point()), in.weight(), LoadGuards(in.guards())};
}

}  // namespace

void SaveOdometry(const Odometry& odometry, v1::Odometry* out) {
  const auto& [position, heading, distance] = odometry;
  out->set_x(position.x());
  out->set_y(position.y());
  out->set_heading(heading);
  out->set_distance(distance);
}

void SaveObstacle(const Obstacle& in, v1::SavedObstacle* out) {
  const auto& [is_rover, id, collider_id] = in;
  out->set_collider(collider_id);
  is_rover ? out->set_rover(id) : out->set_surface_id(id);
}

absl::StatusOr<Obstacle> LoadObstacle(const v1::SavedObstacle& in, const WorldSize& size,
                                      const std::string& path) {
  if (in.has_rover() && in.rover() < size.rovers) return Obstacle{true, in.rover(), in.collider()};
  if (in.has_surface_id() && in.surface_id() <= size.bodies) {
    return Obstacle{false, in.surface_id()};
  }
  return InvalidField(path, " names no rover or body that exists");
}

void SaveRover(const RoverModel& model, const RoverState& state, v1::SavedMotion* out) {
  const auto& [body, wheels, coupling, sensors, stats, bodies, steers_swivels] = state;
  const auto& [chassis, positions, rates, servo_targets, cache, frozen, asleep, rest_time] = body;
  const auto& [energy_credit, monitor, budget, deepest_cut] = coupling;
  const auto& [imu, odometry] = sensors;
  const auto& [step_time, chassis_contact, missed, solver_misses, distance, motor_energy,
               contacts] = stats;
  MotionToProto(chassis, out->mutable_chassis());
  for (int j = 0; j < model.link_count; ++j) SaveJoint(state, j, out->add_links());
  for (size_t w = 0; w < wheels.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    v1::SavedWheel* saved = out->add_wheels();
    SaveJoint(state, wheel.spin, saved->mutable_spin());
    if (wheel.strut) SaveJoint(state, *wheel.strut, saved->mutable_strut());
    if (wheel.steer) SaveJoint(state, *wheel.steer, saved->mutable_steer());
    SaveWheel(wheels[w], saved);
  }
  out->set_step_time(step_time);
  if (chassis_contact) SaveObstacle(*chassis_contact, out->mutable_chassis_contact());
  out->set_missed(missed);
  out->set_solver_misses(solver_misses);
  out->set_distance(distance);
  if (imu.specific_force) ToProto(*imu.specific_force, out->mutable_felt_acceleration());
  SaveOdometry(odometry, out->mutable_odometry());
  out->set_motor_energy(motor_energy);
  out->set_out_of_bounds(frozen);
  out->set_asleep(asleep);
  out->set_steers_links(steers_swivels);
  out->set_rest_time(rest_time);
  out->set_deepest_cut(deepest_cut);
  for (const auto& [soil, touched, tilt] : bodies) {
    v1::SavedCollider* saved = out->add_colliders();
    SaveSoilHistory(soil, saved->mutable_exchange(), saved->mutable_hints());
    saved->set_touched(touched);
    SaveTilt(tilt, saved);
  }
  for (const ContactTally& tally : contacts) SaveTally(tally, out->add_contacts());

  v1::RoverHints* hints = out->mutable_hints();
  for (const auto& [key, mode, impulse] : cache.rows) {
    const auto& [kind, index, slot] = key;
    v1::RowHint* row = hints->add_rows();
    row->set_kind(kSavedKinds.at(static_cast<size_t>(kind)));
    row->set_index(index);
    row->set_slot(slot);
    row->set_mode(kSavedModes.at(static_cast<size_t>(mode)));
    row->set_impulse(impulse);
  }
  hints->mutable_last_change()->Assign(cache.velocity_change.begin(), cache.velocity_change.end());
  if (energy_credit) hints->set_energy_credit(*energy_credit);
  const auto& [residual, residual_time, inaccurate_steps, substeps] = monitor;
  const auto& [debt, share] = budget;
  out->mutable_coupling()->set_residual(residual);
  out->mutable_coupling()->set_inaccurate_steps(inaccurate_steps);
  out->mutable_coupling()->set_substeps(substeps);
  hints->set_residual_time(residual_time);
  hints->set_substep_debt(debt);
  hints->set_substep_share(share);
}

absl::StatusOr<RoverState> LoadRover(const RoverModel& model, const v1::SavedMotion& in,
                                     const WorldSize& size, const std::string& path) {
  if (in.links_size() != model.link_count || in.wheels_size() != std::ssize(model.wheels)) {
    return InvalidField(path, " has ", in.links_size(), " links and ", in.wheels_size(),
                        " wheels, but its rover has ", model.link_count, " and ",
                        model.wheels.size());
  }
  RODASOLO_RETURN_IF_ERROR(UnderField(CheckMagnitudes(in), path));
  RODASOLO_RETURN_IF_ERROR(CheckRules(in.chassis(), path + ".chassis"));

  RoverState state;
  auto& [body, wheels, coupling, sensors, stats, bodies, steers_swivels] = state;
  auto& [chassis, positions, rates, servo_targets, cache, frozen, asleep, rest_time] = body;
  auto& [energy_credit, monitor, budget, deepest_cut] = coupling;
  auto& [imu, odometry] = sensors;
  auto& [step_time, chassis_contact, missed, solver_misses, distance, motor_energy, contacts] =
      stats;
  Merge(in.chassis(), chassis);
  RODASOLO_RETURN_IF_ERROR(LoadJoints(model, in, path, state));
  for (int w = 0; w < in.wheels_size(); ++w) {
    RODASOLO_ASSIGN_OR_RETURN(wheels.emplace_back(),
                              LoadWheel(in.wheels(w), size, ItemPath(path, "wheels", w)));
  }
  step_time = in.step_time();
  if (in.has_chassis_contact()) {
    RODASOLO_ASSIGN_OR_RETURN(chassis_contact,
                              LoadObstacle(in.chassis_contact(), size, path + ".chassis_contact"));
  }
  missed = in.missed();
  solver_misses = in.solver_misses();
  distance = in.distance();
  if (in.has_felt_acceleration()) imu.specific_force = FromProto(in.felt_acceleration());
  const v1::Odometry& saved = in.odometry();
  odometry = {{saved.x(), saved.y()}, saved.heading(), saved.distance()};
  motor_energy = in.motor_energy();
  frozen = in.out_of_bounds();
  asleep = in.asleep() && model.is_loose();
  rest_time = in.rest_time();
  steers_swivels = in.steers_links();
  deepest_cut = std::max(0.0, in.deepest_cut());
  if (in.colliders_size() != 0 && in.colliders_size() != std::ssize(model.bodies())) {
    return InvalidField(path + ".colliders", " has ", in.colliders_size(), ", but its rover has ",
                        model.bodies().size());
  }
  for (const v1::SavedCollider& collider : in.colliders()) {
    bodies.push_back({LoadSoilHistory(collider.exchange(), collider.hints()), collider.touched(),
                      LoadTilt(collider)});
  }
  for (int i = 0; i < in.contacts_size(); ++i) {
    RODASOLO_ASSIGN_OR_RETURN(contacts.emplace_back(), LoadTally(model, in.contacts(i), size,
                                                                 ItemPath(path, "contacts", i)));
  }

  const v1::RoverHints& hints = in.hints();
  for (const v1::RowHint& row : hints.rows()) {
    const auto kind = FromSavedForm<ConstraintKind>(kSavedKinds, row.kind());
    const auto mode = FromSavedForm<ConstraintMode>(kSavedModes, row.mode());
    if (kind && mode)
      cache.rows.push_back({{*kind, row.index(), row.slot()}, *mode, row.impulse()});
  }
  if (hints.last_change_size() == model.dofs()) {
    cache.velocity_change.assign(hints.last_change().begin(), hints.last_change().end());
  }
  if (hints.has_energy_credit()) energy_credit = hints.energy_credit();
  const v1::CouplingReport& report = in.coupling();
  monitor = {report.residual(), hints.residual_time(), report.inaccurate_steps(),
             report.substeps()};
  budget = {hints.substep_debt(), hints.has_substep_share() ? hints.substep_share() : 1};
  return state;
}

uint64_t HashRovers(std::span<const Rover> rovers) {
  uint64_t hash = 0xcbf29ce484222325;
  const auto add = [&hash](double value) {
    const auto bits = std::bit_cast<uint64_t>(value);
    for (int shift = 0; shift < 64; shift += 8) {
      hash = (hash ^ ((bits >> shift) & 0xff)) * 0x100000001b3;
    }
  };
  const auto add_vector = [&add](const Vec3& vector) {
    for (const double value : vector) add(value);
  };
  for (const Rover& rover : rovers) {
    const RoverState& state = rover.state;
    const auto add_joint = [&](std::optional<int> joint) {
      if (!joint) return;
      add(state.body.positions[*joint]);
      add(state.body.rates[*joint]);
    };
    const Motion& chassis = state.body.base;
    add_vector(chassis.position);
    add(chassis.orientation.w());
    add_vector(chassis.orientation.vec());
    add_vector(chassis.linear_velocity);
    add_vector(chassis.angular_velocity);
    for (int j = 0; j < rover.model->link_count; ++j) add_joint(j);
    for (size_t w = 0; w < state.wheels.size(); ++w) {
      const WheelModel& wheel = rover.model->wheels[w];
      add_joint(wheel.spin);
      add_joint(wheel.strut);
      add_joint(wheel.steer);
      add_vector(state.wheels[w].impulses.applied.force);
    }
  }
  return hash;
}

}  // namespace rodasolo
