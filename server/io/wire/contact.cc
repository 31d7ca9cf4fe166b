#include "io/wire/contact.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "boundary/wheel_geometry.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

// A normal that is unit length within rounding keeps its bits. So does one that is far from unit
// length, which validation then rejects.
Vec3 UnitFromProto(const v1::Vec3& in) {
  const Vec3 normal = FromProto(in);
  const double error = std::abs(normal.squaredNorm() - 1);
  return error < 1e-12 || error > 2.1e-3 ? normal : normal.normalized();
}

Ground UncheckedGround(const v1::Ground& in) {
  Ground out{.point = FromProto(in.point()),
             .gap = in.gap(),
             .velocity = FromProto(in.velocity()),
             .surface_id = in.surface_id(),
             .feature_id = in.feature_id()};
  if (in.has_normal()) out.normal = UnitFromProto(in.normal());
  if (in.has_friction()) out.friction = in.friction();
  return out;
}

Ground GroundUnderWheel(const WheelState& wheel, const v1::Ground& in) {
  Ground out = UncheckedGround(in);
  if (!in.has_gap()) {
    const Ground plane = GroundOfPlane(wheel, out.point, out.normal);
    out.point = plane.point;
    out.gap = plane.gap;
  }
  return out;
}

void GroundToProto(const Ground& in, v1::Ground* out) {
  ToProto(in.point, out->mutable_point());
  ToProto(in.normal, out->mutable_normal());
  out->set_gap(in.gap);
  if (!in.velocity.isZero(0)) ToProto(in.velocity, out->mutable_velocity());
  out->set_surface_id(in.surface_id);
  out->set_feature_id(in.feature_id);
  if (in.friction) out->set_friction(*in.friction);
}

// The fields that wheels and bodies have in common.
template <typename State, typename Message>
void SharedStateToProto(const State& in, Message* out) {
  out->set_id(in.id);
  MotionToProto(in, out);
  if (in.ground) GroundToProto(*in.ground, out->mutable_ground());
  for (const Ground& ground : in.more_ground) GroundToProto(ground, out->add_more_ground());
  out->set_carried_mass(in.carried_mass);
  ToProto(in.applied, out->mutable_applied());
  ToProto(in.guards, out->mutable_guards());
}

template <typename Message, typename State, typename ReadGround>
void SharedStateFromProto(const Message& in, State& out, const ReadGround& read_ground) {
  out.id = in.id();
  out.position = FromProto(in.position());
  out.orientation = in.has_orientation() ? FromProto(in.orientation()) : Quat::Identity();
  out.linear_velocity = FromProto(in.linear_velocity());
  out.angular_velocity = FromProto(in.angular_velocity());
  out.ground.reset();
  if (in.has_ground()) out.ground = read_ground(in.ground());
  out.more_ground.clear();
  for (const v1::Ground& ground : in.more_ground()) out.more_ground.push_back(read_ground(ground));
  out.carried_mass = in.carried_mass();
  out.applied = FromProto(in.applied());
  out.guards = {};
  for (const int guard : in.guards()) {
    if (v1::Guard_IsValid(guard)) out.guards.Add(static_cast<Guard>(guard));
  }
}

void WheelToProto(const WheelState& in, v1::WheelState* out) {
  SharedStateToProto(in, out);
  out->set_radius(in.radius);
  out->set_width(in.width);
  GrousersToProto(in.grousers, out);
  out->set_drive_torque(in.drive_torque);
  out->set_throttle(in.throttle);
  if (in.radial_stiffness) out->set_radial_stiffness(*in.radial_stiffness);
}

void WheelFromProto(const v1::WheelState& in, WheelState& out) {
  out.radius = in.radius();
  out.width = in.width();
  out.grousers = FromProto(in.grousers());
  out.drive_torque = in.drive_torque();
  out.throttle = in.throttle();
  out.radial_stiffness.reset();
  if (in.has_radial_stiffness()) out.radial_stiffness = in.radial_stiffness();
  SharedStateFromProto(in, out,
                       [&](const v1::Ground& ground) { return GroundUnderWheel(out, ground); });
}

void BodyStateToProto(const BodyState& in, v1::BodyState* out) {
  SharedStateToProto(in, out);
  out->set_belt_speed(in.belt_speed);
}

// These fast checks run on every query. If one fails, the slower CheckRules builds the error.
bool PassesFastCheck(const Ground& ground) {
  const double sum = ground.point.cwiseAbs().sum() + ground.velocity.cwiseAbs().sum() +
                     std::abs(ground.gap) + ground.friction.value_or(0);
  return sum < kMaxMagnitude && std::abs(ground.normal.norm() - 1) <= kUnitTolerance &&
         ground.friction.value_or(0) >= 0;
}

template <typename Message, typename State>
bool SharedStatePassesFastCheck(const Message& in, const State& state) {
  const v1::Quaternion& q = in.orientation();
  const double length = in.has_orientation() ? Quat(q.w(), q.x(), q.y(), q.z()).norm() : 1;
  const double sum = state.position.cwiseAbs().sum() + state.linear_velocity.cwiseAbs().sum() +
                     state.angular_velocity.cwiseAbs().sum() + state.carried_mass +
                     state.applied.force.cwiseAbs().sum() + state.applied.torque.cwiseAbs().sum();
  return sum < kMaxMagnitude && std::abs(length - 1) <= kUnitTolerance && state.carried_mass >= 0 &&
         (!state.ground || PassesFastCheck(*state.ground)) &&
         std::ranges::all_of(state.more_ground, [](const Ground& g) { return PassesFastCheck(g); });
}

bool PassesFastCheck(const v1::WheelState& in, const WheelState& wheel) {
  const double stiffness = wheel.radial_stiffness.value_or(1);
  const double sum =
      wheel.radius + wheel.width + wheel.grousers.height + std::abs(wheel.drive_torque) + stiffness;
  return sum < kMaxMagnitude && wheel.radius > 0 && wheel.width > 0 && stiffness > 0 &&
         wheel.grousers.height >= 0 && in.grousers().count() <= 1000 &&
         std::abs(wheel.throttle) <= 1 && SharedStatePassesFastCheck(in, wheel);
}

absl::Status BodyStateFromProto(const v1::BodyState& in, int index, BodyState& out) {
  // A wheel's gap follows from its radius, but a query does not have a body's shape.
  const auto missing_gap = [index](const std::string& ground) {
    return InvalidField(absl::StrCat("bodies[", index, "].", ground, ".gap"),
                        " is missing; give the height of the body's point above it (metres)");
  };
  if (in.has_ground() && !in.ground().has_gap()) return missing_gap("ground");
  for (int i = 0; i < in.more_ground_size(); ++i) {
    if (!in.more_ground(i).has_gap()) return missing_gap(IndexPath("more_ground", i));
  }
  SharedStateFromProto(in, out, UncheckedGround);
  out.belt_speed = in.belt_speed();
  const bool valid =
      std::abs(out.belt_speed) < kMaxMagnitude && SharedStatePassesFastCheck(in, out);
  return valid ? absl::OkStatus() : CheckRules(in, IndexPath("bodies", index));
}

template <typename State>
absl::Status CheckUniqueIds(const std::vector<State>& states, const char* what) {
  if (std::ranges::adjacent_find(states, std::greater_equal(), &State::id) == states.end()) {
    return absl::OkStatus();
  }
  std::vector<uint32_t> ids;
  ids.reserve(states.size());
  for (const State& state : states) ids.push_back(state.id);
  std::ranges::sort(ids);
  const auto duplicate = std::ranges::adjacent_find(ids);
  if (duplicate == ids.end()) return absl::OkStatus();
  return Invalid("two ", what, " have the id ", *duplicate, "; give each its own");
}

bool HasAnyValue(const AxisResponse& axis) {
  return axis.stiffness || axis.damping || axis.min_force != -kInfinity ||
         axis.max_force != kInfinity;
}

void AxisToProto(const AxisResponse& in, v1::AxisResponse* out) {
  if (in.stiffness) out->set_stiffness(*in.stiffness);
  if (in.damping) out->set_damping(*in.damping);
  if (in.min_force != -kInfinity) out->set_min_force(in.min_force);
  if (in.max_force != kInfinity) out->set_max_force(in.max_force);
}

AxisResponse AxisFromProto(const v1::AxisResponse& in) {
  AxisResponse out;
  if (in.has_stiffness()) out.stiffness = in.stiffness();
  if (in.has_damping()) out.damping = in.damping();
  if (in.has_min_force()) out.min_force = in.min_force();
  if (in.has_max_force()) out.max_force = in.max_force();
  return out;
}

void ContactToProto(const ContactResult& in, v1::ContactResult* out) {
  if (in.body_id) {
    out->set_body_id(*in.body_id);
  } else {
    out->set_wheel_id(in.wheel_id);
  }
  if (in.rigid) {
    GroundToProto(*in.rigid, out->mutable_rigid());
  } else {
    ToProto(in.force, out->mutable_force());
  }
  if (in.torque) ToProto(*in.torque, out->mutable_torque());
  if (in.point) ToProto(*in.point, out->mutable_point());
  if (in.normal) ToProto(*in.normal, out->mutable_normal());
  if (in.sinkage) out->set_sinkage(*in.sinkage);
  if (in.in_contact) out->set_in_contact(*in.in_contact);
  if (!in.ground_velocity.isZero(0)) ToProto(in.ground_velocity, out->mutable_ground_velocity());
  const auto& [normal, traction, resistance, side, twist] = in.response;
  if (HasAnyValue(normal)) AxisToProto(normal, out->mutable_response()->mutable_normal());
  if (HasAnyValue(traction)) AxisToProto(traction, out->mutable_response()->mutable_traction());
  if (HasAnyValue(resistance))
    AxisToProto(resistance, out->mutable_response()->mutable_resistance());
  if (HasAnyValue(side)) AxisToProto(side, out->mutable_response()->mutable_side());
  if (HasAnyValue(twist)) AxisToProto(twist, out->mutable_response()->mutable_twist());
}

}  // namespace

void ToProto(GuardSet guards, google::protobuf::RepeatedField<int>* out) {
  for (int guard = 1; guards.Any() && guard <= v1::Guard_MAX; ++guard) {
    if (guards.Has(static_cast<Guard>(guard))) out->Add(guard);
  }
}

absl::StatusOr<Ground> GroundFromProto(const v1::Ground& in, const std::string& path) {
  Ground ground = UncheckedGround(in);
  if (!PassesFastCheck(ground)) RODASOLO_RETURN_IF_ERROR(CheckRules(in, path));
  return ground;
}

void QueryToProto(const ContactQuery& query, const std::string& simulation,
                  v1::QueryWheelContactRequest* out) {
  out->Clear();
  out->set_simulation(simulation);
  out->set_epoch(query.id.epoch);
  out->set_step(query.id.step);
  out->set_substep(query.id.substep);
  out->set_attempt(query.id.attempt);
  out->set_dt(query.dt);
  for (const WheelState& wheel : query.wheels) WheelToProto(wheel, out->add_wheels());
  for (const BodyState& body : query.bodies) BodyStateToProto(body, out->add_bodies());
}

absl::StatusOr<ContactQuery> QueryFromProto(const v1::QueryWheelContactRequest& in,
                                            std::vector<WheelState>& wheels,
                                            std::vector<BodyState>* bodies) {
  const bool named = !in.simulation().empty();
  if (!(named ? in.dt() > 0 : in.dt() >= 0) || in.dt() >= kMaxMagnitude) {
    return InvalidField("dt", " is ", in.dt(), "; it must be finite and above 0 (seconds)");
  }
  wheels.resize(in.wheels_size());
  for (int i = 0; i < in.wheels_size(); ++i) {
    WheelFromProto(in.wheels(i), wheels[i]);
    if (!PassesFastCheck(in.wheels(i), wheels[i])) {
      RODASOLO_RETURN_IF_ERROR(CheckRules(in.wheels(i), IndexPath("wheels", i)));
    }
  }
  RODASOLO_RETURN_IF_ERROR(CheckUniqueIds(wheels, "wheels"));
  ContactQuery query{{in.epoch(), in.step(), in.substep(), in.attempt()}, in.dt(), wheels};
  if (bodies == nullptr) {
    if (in.bodies().empty()) return query;
    return InvalidField("bodies",
                        " is not empty; send bodies only after a SetUp whose traits have "
                        "`takes_bodies`");
  }
  bodies->resize(in.bodies_size());
  for (int i = 0; i < in.bodies_size(); ++i) {
    RODASOLO_RETURN_IF_ERROR(BodyStateFromProto(in.bodies(i), i, (*bodies)[i]));
  }
  RODASOLO_RETURN_IF_ERROR(CheckUniqueIds(*bodies, "bodies"));
  query.bodies = *bodies;
  return query;
}

void AnswerToProto(std::span<const ContactResult> contacts, v1::QueryWheelContactResponse* out) {
  out->Clear();
  for (const ContactResult& contact : contacts) ContactToProto(contact, out->add_contacts());
}

absl::Status AnswerFromProto(const v1::QueryWheelContactResponse& in,
                             std::span<const WheelState> wheels,
                             std::vector<ContactResult>& contacts) {
  for (const v1::ContactResult& contact : in.contacts()) {
    if (contact.has_wheel_id() == contact.has_body_id()) {
      return Invalid(contact.has_body_id() ? "a contact with both a wheel_id and a body_id"
                                           : "a contact with no wheel_id or body_id");
    }
    if (contact.has_body_id() && contact.has_rigid() && !contact.rigid().has_gap()) {
      return Invalid("a rigid contact with no gap for body_id ", contact.body_id());
    }
    ContactResult& out = contacts.emplace_back();
    out.wheel_id = contact.wheel_id();
    if (contact.has_body_id()) out.body_id = contact.body_id();
    out.force = FromProto(contact.force());
    if (contact.has_torque()) out.torque = FromProto(contact.torque());
    if (contact.has_point()) out.point = FromProto(contact.point());
    if (contact.has_normal()) out.normal = FromProto(contact.normal());
    if (contact.has_sinkage()) out.sinkage = contact.sinkage();
    if (contact.has_in_contact()) out.in_contact = contact.in_contact();
    out.ground_velocity = FromProto(contact.ground_velocity());
    if (contact.has_response()) {
      const v1::ContactResponse& response = contact.response();
      out.response = {AxisFromProto(response.normal()), AxisFromProto(response.traction()),
                      AxisFromProto(response.resistance()), AxisFromProto(response.side()),
                      AxisFromProto(response.twist())};
    }
    if (contact.has_rigid()) {
      const auto wheel = contact.rigid().has_gap()
                             ? wheels.end()
                             : std::ranges::find(wheels, out.wheel_id, &WheelState::id);
      out.rigid = wheel == wheels.end() ? UncheckedGround(contact.rigid())
                                        : GroundUnderWheel(*wheel, contact.rigid());
    }
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
