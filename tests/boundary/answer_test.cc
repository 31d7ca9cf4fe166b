#include "boundary/answer.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <vector>

#include "boundary/wheel_geometry.h"

namespace rodasolo {
namespace {

// A wheel of radius 0.25 m at x = 1 m, sunk 0.02 m into level ground.
WheelState SunkenWheel(uint32_t id = 0) {
  WheelState wheel;
  wheel.id = id;
  wheel.radius = 0.25;
  wheel.position = {1, 0, 0.23};
  wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
  return wheel;
}

TEST(CheckAnswer, AcceptsAnyNumberOfContactsForAWheelInAnyOrder) {
  const std::vector<WheelState> wheels = {SunkenWheel(4), SunkenWheel(5), SunkenWheel(9)};
  const std::vector<ContactResult> contacts = {{.wheel_id = 9, .force = {0, 0, 1}},
                                               {.wheel_id = 4, .rigid = Ground{.friction = 0}},
                                               {.wheel_id = 9}};
  EXPECT_TRUE(CheckAnswer({.wheels = wheels}, contacts).ok());
  EXPECT_TRUE(CheckAnswer({.wheels = wheels}, {}).ok());
}

TEST(CheckAnswer, RejectsEachInvalidValueAndNamesTheFieldAndTheWheel) {
  const auto rejects = [](const char* field, const ContactResult& contact) {
    const WheelState wheel = SunkenWheel();
    const absl::Status status = CheckAnswer({.wheels = {&wheel, 1}}, {&contact, 1},
                                            [](const auto&) { return "wheel cart/left"; });
    EXPECT_TRUE(absl::IsInternal(status)) << field;
    EXPECT_THAT(std::string(status.message()), testing::HasSubstr(field));
    EXPECT_THAT(std::string(status.message()), testing::HasSubstr("cart/left"));
  };
  for (const double bad : {std::nan(""), kInfinity, -kInfinity, 1e200}) {
    const Vec3 vector(0, bad, 0);
    rejects("force", {.force = vector});
    rejects("torque", {.torque = vector});
    rejects("point", {.point = vector});
    rejects("normal", {.normal = vector});
    rejects("sinkage", {.sinkage = bad});
    rejects("velocity", {.ground_velocity = vector});
    rejects("stiffness", {.response = {.normal = {.stiffness = bad}}});
    rejects("damping", {.response = {.twist = {.damping = bad}}});
    rejects("point", {.rigid = Ground{.point = vector, .friction = 1}});
    rejects("normal", {.rigid = Ground{.normal = vector, .friction = 1}});
    rejects("gap", {.rigid = Ground{.gap = bad, .friction = 1}});
    rejects("velocity", {.rigid = Ground{.velocity = vector, .friction = 1}});
    rejects("friction", {.rigid = Ground{.friction = bad}});
  }
  rejects("normal", {.normal = Vec3(0, 0, 1.01)});
  rejects("stiffness", {.response = {.traction = {.stiffness = -1}}});
  rejects("force", {.response = {.side = {.min_force = 2, .max_force = 1}}});
  rejects("friction", {.rigid = Ground{}});
  rejects("friction", {.rigid = Ground{.friction = -0.1}});
}

TEST(CheckAnswer, RejectsAnUnknownWheelAndAnUnboundedNumberOfContacts) {
  const std::vector<WheelState> wheels = {SunkenWheel(0)};
  const std::vector<ContactResult> unknown = {{.wheel_id = 1}};
  EXPECT_TRUE(absl::IsInternal(CheckAnswer({.wheels = wheels}, unknown)));
  EXPECT_TRUE(absl::IsInternal(CheckAnswer({.wheels = wheels}, std::vector<ContactResult>(1000))));
}

TEST(CheckContact, AForceNeedsASinkageWhereTheQueryHadNoGround) {
  const WheelState wheel;
  EXPECT_TRUE(CheckContact(wheel, {}).ok());
  EXPECT_FALSE(CheckContact(wheel, {.force = {0, 0, 1}}).ok());
  EXPECT_TRUE(CheckContact(wheel, {.force = {0, 0, 1}, .sinkage = 0.01}).ok());
}

TEST(WheelWithId, FindsConsecutiveSparseAndUnsortedIds) {
  for (const std::vector<uint32_t>& ids : {std::vector<uint32_t>{3, 4, 5}, {1, 4, 9}, {9, 1, 4}}) {
    std::vector<WheelState> wheels(ids.size());
    for (size_t i = 0; i < ids.size(); ++i) wheels[i].id = ids[i];
    for (size_t i = 0; i < ids.size(); ++i) EXPECT_EQ(WheelWithId(wheels, ids[i]), &wheels[i]);
    for (const uint32_t absent : {0, 2, 10}) EXPECT_EQ(WheelWithId(wheels, absent), nullptr);
  }
  EXPECT_EQ(WheelWithId({}, 0), nullptr);
}

TEST(CompleteContact, ABareForceActsAtTheBottomOfTheRim) {
  ContactResult contact{.force = {40, 8, 100}};
  CompleteContact(SunkenWheel(), contact);
  EXPECT_EQ(contact.normal, Vec3(0, 0, 1));
  EXPECT_TRUE(contact.point->isApprox(Vec3(1, 0, -0.02)));
  // (0, 0, -r) × F = (r Fy, -r Fx, 0).
  EXPECT_TRUE(contact.torque->isApprox(Vec3(2, -10, 0)));
  EXPECT_NEAR(*contact.sinkage, 0.02, 1e-15);
  EXPECT_EQ(contact.in_contact, true);
}

TEST(CompleteContact, KeepsWhatTheSoilGaveAndNormalisesItsNormal) {
  const ContactResult given{.force = {0, 0, 100},
                            .torque = Vec3(1, 2, 3),
                            .point = Vec3(4, 5, 6),
                            .normal = Vec3(0, 0, 1.0005),
                            .sinkage = 0.5,
                            .in_contact = false};
  ContactResult contact = given;
  CompleteContact(SunkenWheel(), contact);
  EXPECT_EQ(contact.torque, given.torque);
  EXPECT_EQ(contact.point, given.point);
  EXPECT_EQ(contact.sinkage, given.sinkage);
  EXPECT_EQ(contact.in_contact, false);
  EXPECT_DOUBLE_EQ(contact.normal->z(), 1);
}

TEST(CompleteContact, NoForceMeansNoContact) {
  ContactResult contact;
  CompleteContact(SunkenWheel(), contact);
  EXPECT_EQ(contact.in_contact, false);
}

TEST(CompleteContact, ARigidContactTakesItsGeometryFromItsSurface) {
  for (const double gap : {-0.01, 0.0, 0.01}) {
    ContactResult contact{.rigid = Ground{{1, 2, 3}, {0.6, 0, 0.8}, gap}};
    CompleteContact(SunkenWheel(), contact);
    EXPECT_EQ(contact.point, Vec3(1, 2, 3));
    EXPECT_TRUE(contact.normal->isApprox(Vec3(0.6, 0, 0.8)));
    EXPECT_EQ(contact.sinkage, -gap);
    EXPECT_EQ(contact.in_contact, gap <= 0);
  }
}

}  // namespace
}  // namespace rodasolo
