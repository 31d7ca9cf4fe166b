// Finds contacts and loose bodies in a run's state.

#pragma once

#include <string>

#include "support/test_run.h"

namespace rodasolo::test {

// N; the sum over a collider's contacts with `other`, or with anything.
inline Vec3 ForceOn(const google::protobuf::RepeatedPtrField<v1::ContactReport>& contacts,
                    const std::string& collider, const std::string& other = "") {
  Vec3 sum = Vec3::Zero();
  for (const v1::ContactReport& contact : contacts) {
    if (contact.collider() == collider && (other.empty() || contact.other() == other)) {
      sum += FromProto(contact.force());
    }
  }
  return sum;
}

inline Vec3 BodyPosition(TestRun& run, int body = 0) {
  return FromProto(run.state().bodies(body).motion().position());
}

inline Vec3 BodyVelocity(TestRun& run, int body = 0) {
  return FromProto(run.state().bodies(body).motion().linear_velocity());
}

inline Vec3 BodySpin(TestRun& run, int body = 0) {
  return FromProto(run.state().bodies(body).motion().angular_velocity());
}

// A scenario whose only rover is parked far from the terrain's `bodies`.
inline std::string Loose(const std::string& bodies, const std::string& world = "",
                         const std::string& surface = "") {
  return absl::Substitute(
      "{terrain: {bodies: [$0], $2}, rovers: [{start: {y: 15}, commands: [{brake: 1}]}], $1}",
      bodies, world, surface);
}

}  // namespace rodasolo::test
