#include "tools/check/site_soil.h"

#include "boundary/answer.h"

namespace rodasolo::check {
namespace {

void MoveGround(const Eigen::Isometry3d& by, Ground& ground) {
  ground.point = by * ground.point;
  ground.normal = by.linear() * ground.normal;
  ground.velocity = by.linear() * ground.velocity;
}

void MoveWheel(const Eigen::Isometry3d& by, WheelState& wheel) {
  wheel.position = by * wheel.position;
  wheel.orientation = Quat(by.linear()) * wheel.orientation;
  for (Vec3* vector : {&wheel.linear_velocity, &wheel.angular_velocity, &wheel.applied.force,
                       &wheel.applied.torque}) {
    *vector = by.linear() * *vector;
  }
  if (wheel.ground) MoveGround(by, *wheel.ground);
  for (Ground& ground : wheel.more_ground) MoveGround(by, ground);
}

void MoveContact(const Eigen::Isometry3d& by, ContactResult& contact) {
  contact.force = by.linear() * contact.force;
  contact.ground_velocity = by.linear() * contact.ground_velocity;
  if (contact.torque) contact.torque = Vec3(by.linear() * *contact.torque);
  if (contact.normal) contact.normal = Vec3(by.linear() * *contact.normal);
  if (contact.point) contact.point = by * *contact.point;
  if (contact.rigid) MoveGround(by, *contact.rigid);
}

}  // namespace

absl::StatusOr<SoilTraits> SiteSoil::SetUp(const SoilSetup& setup) {
  if (!bench_.resets()) return bench_.traits();
  absl::StatusOr<SoilTraits> traits = bench_.SetUpSite(setup);
  failure_ = traits.status();
  return traits;
}

absl::Status SiteSoil::QueryWheelContact(const ContactQuery& query,
                                         std::vector<ContactResult>& contacts) {
  wheels_.assign(query.wheels.begin(), query.wheels.end());
  for (WheelState& wheel : wheels_) {
    wheel.id += site_.first_wheel_id;
    MoveWheel(site_.pose, wheel);
  }
  const size_t first = contacts.size();
  QueryId id = query.id;
  id.step += first_step_;
  next_step_ = id.step + 1;
  failure_ = bench_.QuerySite({id, query.dt, wheels_}, contacts);
  const std::span<ContactResult> answer = std::span(contacts).subspan(first);
  if (failure_.ok()) failure_ = CheckAnswer(wheels_, answer);
  if (!failure_.ok()) return failure_;

  const Eigen::Isometry3d back = site_.pose.inverse();
  for (ContactResult& contact : answer) {
    contact.wheel_id -= site_.first_wheel_id;
    MoveContact(back, contact);
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::check
