#include "boundary/answer.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "boundary/wheel_geometry.h"

namespace rodasolo {
namespace {

// Far beyond any soil, and small enough that products of such numbers stay finite.
constexpr double kMaxMagnitude = 1e30;
constexpr size_t kMaxContactsEach = 64;  // For each wheel and each body.

absl::Status CheckNumber(double value, const char* name) {
  if (std::abs(value) < kMaxMagnitude) return absl::OkStatus();
  if (std::isnan(value)) return Invalid("a NaN ", name);
  return std::isinf(value) ? Invalid("an infinite ", name) : Invalid("a ", name, " of ", value);
}

absl::Status CheckVector(const Vec3& value, const char* name) {
  for (int i = 0; i < 3; ++i) RODASOLO_RETURN_IF_ERROR(CheckNumber(value[i], name));
  return absl::OkStatus();
}

absl::Status CheckNormal(const Vec3& normal) {
  RODASOLO_RETURN_IF_ERROR(CheckVector(normal, "normal"));
  if (std::abs(normal.norm() - 1) <= 1e-3) return absl::OkStatus();
  return Invalid("a normal of length ", normal.norm(), " (it must be 1)");
}

absl::Status CheckSlope(const std::optional<double>& slope, const char* name) {
  if (!slope) return absl::OkStatus();
  RODASOLO_RETURN_IF_ERROR(CheckNumber(*slope, name));
  return *slope >= 0 ? absl::OkStatus() : Invalid("a negative ", name);
}

absl::Status CheckAxis(const AxisResponse& axis) {
  RODASOLO_RETURN_IF_ERROR(CheckSlope(axis.stiffness, "stiffness"));
  RODASOLO_RETURN_IF_ERROR(CheckSlope(axis.damping, "damping"));
  if (axis.min_force <= axis.max_force && axis.min_force < kMaxMagnitude &&
      axis.max_force > -kMaxMagnitude) {
    return absl::OkStatus();
  }
  return Invalid("force limits of ", axis.min_force, " to ", axis.max_force);
}

// The fast path for valid rigid contacts. If it fails, CheckRigid finds the cause.
bool PassesFastCheck(const Ground& ground) {
  const double friction = ground.friction.value_or(-1);
  const double size = ground.point.lpNorm<1>() + ground.velocity.lpNorm<1>() + std::abs(ground.gap);
  return friction >= 0 && size + friction < kMaxMagnitude &&
         std::abs(ground.normal.squaredNorm() - 1) < 1e-3;
}

absl::Status CheckRigid(const Ground& ground) {
  RODASOLO_RETURN_IF_ERROR(CheckVector(ground.point, "point"));
  RODASOLO_RETURN_IF_ERROR(CheckNormal(ground.normal));
  RODASOLO_RETURN_IF_ERROR(CheckNumber(ground.gap, "gap"));
  RODASOLO_RETURN_IF_ERROR(CheckVector(ground.velocity, "surface velocity"));
  if (!ground.friction) return Invalid("a rigid contact with no friction");
  return CheckSlope(ground.friction, "friction");
}

absl::Status CheckValues(const ContactResult& contact) {
  if (contact.rigid) {
    return PassesFastCheck(*contact.rigid) ? absl::OkStatus() : CheckRigid(*contact.rigid);
  }
  RODASOLO_RETURN_IF_ERROR(CheckVector(contact.force, "force"));
  if (contact.torque) RODASOLO_RETURN_IF_ERROR(CheckVector(*contact.torque, "torque"));
  if (contact.point) RODASOLO_RETURN_IF_ERROR(CheckVector(*contact.point, "point"));
  if (contact.sinkage) RODASOLO_RETURN_IF_ERROR(CheckNumber(*contact.sinkage, "sinkage"));
  if (contact.normal) RODASOLO_RETURN_IF_ERROR(CheckNormal(*contact.normal));
  RODASOLO_RETURN_IF_ERROR(CheckVector(contact.ground_velocity, "ground velocity"));
  const ContactResponse& response = contact.response;
  for (const AxisResponse* axis : {&response.normal, &response.traction, &response.resistance,
                                   &response.side, &response.twist}) {
    RODASOLO_RETURN_IF_ERROR(CheckAxis(*axis));
  }
  return absl::OkStatus();
}

// For wheels and bodies alike. Ids are usually consecutive, and in a partial query ascend with
// gaps.
template <typename Part>
const Part* PartWithId(std::span<const Part> parts, uint32_t id) {
  const size_t guess = parts.empty() ? 0 : id - parts.front().id;
  if (guess < parts.size() && parts[guess].id == id) return &parts[guess];
  auto found = std::ranges::lower_bound(parts, id, {}, &Part::id);
  if (found == parts.end() || found->id != id) found = std::ranges::find(parts, id, &Part::id);
  return found == parts.end() ? nullptr : &*found;
}

void CompleteRigidContact(ContactResult& contact) {
  Vec3& normal = contact.rigid->normal;
  if (std::abs(normal.squaredNorm() - 1) > 1e-15) normal.normalize();
  contact.point = contact.rigid->point;
  contact.normal = contact.rigid->normal;
  contact.sinkage = -contact.rigid->gap;
  contact.in_contact = contact.rigid->gap <= 0;
}

Vec3 NormalOf(const ContactResult& contact, const std::optional<Ground>& ground) {
  if (contact.normal) return contact.normal->normalized();
  return ground ? ground->normal : Vec3::UnitZ();
}

}  // namespace

absl::Status CheckContact(const WheelState& wheel, const ContactResult& contact) {
  RODASOLO_RETURN_IF_ERROR(CheckValues(contact));
  if (!contact.rigid && !wheel.ground && !contact.sinkage && !contact.force.isZero(0)) {
    return Invalid("a force with no sinkage, where the query had no ground,");
  }
  return absl::OkStatus();
}

std::string NameById(const ContactResult& contact) {
  return contact.body_id ? absl::StrCat("body ", *contact.body_id)
                         : absl::StrCat("wheel ", contact.wheel_id);
}

absl::Status CheckAnswer(const ContactQuery& query, std::span<const ContactResult> contacts,
                         ContactNamer name_of) {
  const auto fault = [](const auto&... parts) {
    return absl::InternalError(absl::StrCat("returned ", parts...));
  };
  if (contacts.size() > kMaxContactsEach * (query.wheels.size() + query.bodies.size())) {
    return fault(contacts.size(), " contacts; the limit is ", kMaxContactsEach, " a wheel or body");
  }
  for (const ContactResult& contact : contacts) {
    absl::Status status;
    if (contact.body_id) {
      const BodyState* body = BodyWithId(query.bodies, *contact.body_id);
      if (body == nullptr) {
        return fault("a contact for body_id ", *contact.body_id, ", which is not in the query");
      }
      status = CheckValues(contact);
    } else {
      const WheelState* wheel = WheelWithId(query.wheels, contact.wheel_id);
      if (wheel == nullptr) {
        return fault("a contact for wheel_id ", contact.wheel_id, ", which is not in the query");
      }
      status = CheckContact(*wheel, contact);
    }
    if (!status.ok()) return fault(status.message(), " for ", name_of(contact));
  }
  return absl::OkStatus();
}

absl::Status WithSoilName(const Soil& soil, const absl::Status& status) {
  if (status.ok()) return status;
  return Prefixed(status, "soil ", soil.Name(), soil.IsRemote() ? " " : ": ");
}

const WheelState* WheelWithId(std::span<const WheelState> wheels, uint32_t id) {
  return PartWithId(wheels, id);
}

const BodyState* BodyWithId(std::span<const BodyState> bodies, uint32_t id) {
  return PartWithId(bodies, id);
}

void CompleteContact(const BodyState& body, ContactResult& contact) {
  if (contact.rigid) return CompleteRigidContact(contact);
  const std::optional<Ground>& ground = body.ground;
  contact.normal = NormalOf(contact, ground);
  if (!contact.point) {
    contact.point = ground ? Vec3(ground->point + ground->gap * ground->normal) : body.position;
  }
  if (!contact.torque) contact.torque = (*contact.point - body.position).cross(contact.force);
  if (!contact.sinkage) contact.sinkage = ground ? -ground->gap : 0;
  if (!contact.in_contact) contact.in_contact = !contact.force.isZero(0);
}

void CompleteContact(const WheelState& wheel, ContactResult& contact) {
  if (contact.rigid) return CompleteRigidContact(contact);
  const Vec3 normal = NormalOf(contact, wheel.ground);
  contact.normal = normal;
  if (!contact.point) contact.point = wheel.position + HubToRim(wheel.Axle(), normal, wheel.radius);
  if (!contact.torque) contact.torque = (*contact.point - wheel.position).cross(contact.force);
  if (!contact.sinkage) contact.sinkage = wheel.ground ? -wheel.ground->gap : -wheel.radius;
  if (!contact.in_contact) contact.in_contact = !contact.force.isZero(0);
}

}  // namespace rodasolo
