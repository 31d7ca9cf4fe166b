// Bodies that a client owns and integrates, on the server's forces.
#include "sim/mirror/client_body.h"

#include <gtest/gtest.h>

#include <cmath>

#include "sim/wong_reece.h"
#include "support/status.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

constexpr double kTick = 1.0 / 60;

std::unique_ptr<ClientBody> OpenBody(const std::string& yaml,
                                     const SoilFactory& soils = BuiltinSoils(),
                                     double damping = 0) {
  v1::OpenBodyRequest request;
  request.mutable_scenario()->set_text(yaml);
  request.set_linear_damping(damping);
  v1::OpenBodyResponse response;
  return Must(ClientBody::Open(request, soils, "body", kNoLimits, &response));
}

// The cart's chassis, in an engine of its own, with four rays onto a plane through the origin.
struct RayCart {
  explicit RayCart(TestRun& start) {
    Merge(start.rover().chassis(), motion);
    normal = motion.orientation * Vec3::UnitZ();
  }

  v1::QueryChassisForcesRequest Request() const {
    v1::QueryChassisForcesRequest request;
    request.set_step(step);
    request.set_dt(kTick);
    MotionToProto(motion, request.mutable_body()->mutable_chassis());
    const Vec3 down = motion.orientation * -Vec3::UnitZ();
    for (uint32_t w = 0; w < 4; ++w) {
      const Vec3 from = motion.position +
                        motion.orientation * Vec3(w < 2 ? 0.3 : -0.3, w % 2 == 0 ? 0.25 : -0.25, 0);
      v1::RayHit* hit = request.add_hits();
      hit->set_wheel_id(w);
      ToProto(Vec3(from - down * from.dot(normal) / down.dot(normal)),
              hit->mutable_ground()->mutable_point());
      ToProto(normal, hit->mutable_ground()->mutable_normal());
    }
    return request;
  }

  void Integrate(const Wrench& wrench, double damping = 0) {
    const Vec3 inertia(0.4 * 0.4 + 0.01, 0.6 * 0.6 + 0.01, 0.6 * 0.6 + 0.4 * 0.4);
    motion.linear_velocity *= 1 - damping * kTick;
    motion.linear_velocity += kTick * (wrench.force / kCartMass - kG * Vec3::UnitZ());
    const Vec3 torque = motion.orientation.conjugate() * wrench.torque;
    motion.angular_velocity += kTick * (motion.orientation * torque.cwiseQuotient(inertia));
    motion.position += kTick * motion.linear_velocity;
    const Vec3 turn = kTick * motion.angular_velocity;
    motion.orientation =
        (Quat(Eigen::AngleAxisd(turn.norm(), turn.normalized())) * motion.orientation).normalized();
    ++step;
  }

  Motion motion;
  Vec3 normal;
  uint64_t step = 0;
};

TEST(ClientBody, OneBodyWithRaysDrivesAsTheServersOwn) {
  for (const char* soil : {"soil: {rigid: {}}", "soil: {bekker: {}}"}) {
    const std::string yaml =
        Cart(soil, "every_wheel: {probe: ray}, commands: [{speed: 0.5, yaw_rate: 0.2}]");
    TestRun own(yaml);
    RayCart cart(own);
    const auto body = OpenBody(yaml);
    v1::QueryChassisForcesResponse response;
    while (cart.step < 300) {
      v1::QueryChassisForcesRequest request = cart.Request();
      if (cart.step == 0)
        *request.mutable_body()->mutable_command() =
            own.simulation().scenario().rovers(0).commands(0);
      Must(body->QueryChassisForces(request, &response));
      cart.Integrate(FromProto(response.wrench()));
    }
    own.Run(5);
    EXPECT_GT(own.rover().distance(), 1);
    EXPECT_LT((cart.motion.position - own.Position()).norm(), 0.01 * own.rover().distance())
        << soil;
  }
}

TEST(ClientBody, OnSoilThatMovesSteadilyItDrivesAsOnSoilAtRest) {
  const std::string yaml = Cart("terrain: {plane: {slope_deg: 3}}", "start: {heading_deg: 30}");
  const auto drive = [&](const Vec3& belt, const SoilFactory& soil) -> Vec3 {
    TestRun start(yaml);
    RayCart cart(start);
    cart.motion.linear_velocity = belt;
    const auto body = OpenBody(yaml, soil);
    v1::QueryChassisForcesResponse response;
    while (cart.step < 240) {
      const Vec3 moved = static_cast<double>(cart.step) * kTick * belt;
      cart.motion.position -= moved;
      v1::QueryChassisForcesRequest request = cart.Request();
      cart.motion.position += moved;
      ToProto(cart.motion.position, request.mutable_body()->mutable_chassis()->mutable_position());
      for (v1::RayHit& hit : *request.mutable_hits()) {
        ToProto(Vec3(FromProto(hit.ground().point()) + moved),
                hit.mutable_ground()->mutable_point());
        ToProto(belt, hit.mutable_ground()->mutable_velocity());
      }
      request.mutable_body()->mutable_command()->set_wheel_speed(5);
      Must(body->QueryChassisForces(request, &response));
      cart.Integrate(FromProto(response.wrench()));
    }
    return cart.motion.position - 240 * kTick * belt;
  };
  const Vec3 at_rest = drive(Vec3::Zero(), WongReeceSoil());
  EXPECT_GT(at_rest.norm(), 0.5);
  EXPECT_LT((drive({2, -1, 0.5}, WongReeceSoil()) - at_rest).norm(), 1e-3);
}

TEST(ClientBody, ABodyThatIsOpenedWhileItDrivesOnSandDrivesOn) {
  const std::string yaml = Cart("soil: {bekker: {}}");
  TestRun start(yaml);
  RayCart cart(start);
  v1::QueryChassisForcesResponse response;
  const auto drive = [&](ClientBody& body, int ticks) {
    const double from = cart.motion.position.x();
    for (int i = 0; i < ticks; ++i) {
      v1::QueryChassisForcesRequest request = cart.Request();
      request.mutable_body()->mutable_command()->set_speed(0.5);
      Must(body.QueryChassisForces(request, &response));
      cart.Integrate(FromProto(response.wrench()));
    }
    return cart.motion.position.x() - from;
  };
  const auto first = OpenBody(yaml);
  drive(*first, 180);
  const double steady = drive(*first, 60);
  EXPECT_NEAR(drive(*OpenBody(yaml), 60), steady, 0.1 * steady);
}

TEST(ClientBody, AParkedBodyThatIsDampedAndPushedDoesNotCreep) {
  const std::string yaml = Cart("terrain: {plane: {slope_deg: 20}}", "start: {heading_deg: 30}");
  TestRun start(yaml);
  RayCart cart(start);
  const auto body = OpenBody(yaml, BuiltinSoils(), 0.1);
  const Vec3 wind(0, 8, 0);
  Vec3 settled = Vec3::Zero();
  v1::QueryChassisForcesResponse response;
  while (cart.step < 900) {
    v1::QueryChassisForcesRequest request = cart.Request();
    request.mutable_body()->mutable_command()->set_brake(1);
    ToProto(wind, request.mutable_body()->mutable_other_wrench()->mutable_force());
    Must(body->QueryChassisForces(request, &response));
    cart.Integrate(
        {FromProto(response.wrench().force()) + wind, FromProto(response.wrench().torque())}, 0.1);
    if (cart.step == 300) settled = cart.motion.position;
  }
  EXPECT_LT((cart.motion.position - settled).norm(), 1e-6);
}

v1::QueryWheelContactRequest HubsOf(TestRun& run) {
  v1::QueryWheelContactRequest request;
  request.set_simulation("body");
  request.set_step(run.state().step());
  request.set_dt(kTick);
  for (const v1::WheelReport& report : run.rover().wheels()) {
    Motion hub;
    Merge(report.hub(), hub);
    v1::WheelState* wheel = request.add_wheels();
    MotionToProto(hub, wheel);
    wheel->set_id(request.wheels_size() - 1);
    wheel->set_radius(0.1);
    wheel->set_width(0.08);
    wheel->mutable_ground();
  }
  return request;
}

// The server's own rover stands in for an engine whose wheels are bodies on joints.
TEST(ClientBody, ResolvedWrenchesAreThoseOnTheSameBodyInTheServer) {
  const std::string yaml = Cart("",
                                "every_wheel: {probe: ray, mass: 1}, wheels: [{name: fl, steering: "
                                "{}}, {name: fr, steering: {}}]");
  TestRun engine(yaml);
  engine.Command("steer: 0.5").Run(1).Command("steer: 0.5 torque: 0.2");
  const auto body = OpenBody(yaml);
  for (int step = 0; step < 60; ++step) {
    v1::QueryWheelContactRequest request = HubsOf(engine);
    for (v1::WheelState& wheel : *request.mutable_wheels()) wheel.set_drive_torque(0.2);
    *request.mutable_resolve()->mutable_chassis() = engine.rover().chassis();
    v1::QueryWheelContactResponse response;
    Must(body->QueryWheelContact(request, &response));
    engine.Step();
    ASSERT_EQ(response.contacts_size(), 4);
    for (int w = 0; w < 4 && step > 5; ++w) {
      const v1::Wrench& applied = engine.wheel(w).applied();
      EXPECT_LT((FromProto(response.contacts(w).force()) - FromProto(applied.force())).norm(),
                0.05);
      EXPECT_LT((FromProto(response.contacts(w).torque()) - FromProto(applied.torque())).norm(),
                0.005);
    }
  }
}

TEST(ClientBody, RawQueriesReachTheSoilOnceAndInOrder) {
  int calls = 0;
  const auto body =
      OpenBody(Cart(), SoilOf([&](const ContactQuery& query, std::vector<ContactResult>& out) {
                 ++calls;
                 for (const WheelState& wheel : query.wheels) {
                   if (wheel.ground) out.push_back({wheel.id, {10, 0, 30}});
                 }
                 return absl::OkStatus();
               }));
  TestRun start(Cart());
  v1::QueryWheelContactRequest request = HubsOf(start);
  request.set_step(5);
  request.mutable_wheels(3)->mutable_ground()->set_friction(0.7);
  v1::QueryWheelContactResponse response;
  for (int i = 0; i < 2; ++i) {
    Must(body->QueryWheelContact(request, &response));
    ASSERT_EQ(response.contacts_size(), 4);
    EXPECT_NEAR(response.contacts(0).torque().y(), -1, 1e-12);
    EXPECT_EQ(response.contacts(3).rigid().friction(), 0.7);
  }
  EXPECT_EQ(calls, 1);
  request.set_attempt(1);
  EXPECT_THAT(body->QueryWheelContact(request, &response),
              HasCode(absl::StatusCode::kFailedPrecondition));
  request.set_step(4);
  EXPECT_THAT(body->QueryWheelContact(request, &response), HasCode(absl::StatusCode::kAborted));
  request.set_epoch(1);
  Must(body->QueryWheelContact(request, &response));
  request.mutable_wheels(1)->set_id(7);
  EXPECT_THAT(body->QueryWheelContact(request, &response), FailsAtField("wheels[1].id"));
}

TEST(ClientBody, ATickThatIsRetriedOrRefusedLeavesNoTrace) {
  TestRun start(Cart());
  std::array<v1::QueryChassisForcesResponse, 2> responses;
  for (int retries = 0; retries < 2; ++retries) {
    RayCart cart(start);
    const auto body = OpenBody(Cart());
    while (cart.step < 30) {
      v1::QueryChassisForcesRequest request = cart.Request();
      v1::Command* command = request.mutable_body()->mutable_command();
      if (retries == 1) {
        command->set_torque(NAN);
        EXPECT_THAT(body->QueryChassisForces(request, &responses[1]),
                    FailsAtField("body.command.torque"));
        command->set_torque(-5);
        Must(body->QueryChassisForces(request, &responses[1]));
      }
      command->set_torque(0.3);
      Must(body->QueryChassisForces(request, &responses[retries]));
      cart.Integrate(FromProto(responses[retries].wrench()));
    }
  }
  EXPECT_EQ(responses[0].SerializeAsString(), responses[1].SerializeAsString());
}

}  // namespace
}  // namespace rodasolo::test
