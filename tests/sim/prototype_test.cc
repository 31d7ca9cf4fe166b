// The `prototype` soil, against traces of the Godot prototype itself.
#include <gtest/gtest.h>

#include "sim/mirror/client_body.h"
#include "support/files.h"
#include "support/status.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

constexpr const char* kPrototypeRover = "gravity: 9.8\nrovers: [{preset: prototype}]\n";

// Godot's Y is up, and its -Z forward.
Vec3 FromGodot(const CsvRow& row, const std::string& prefix) {
  return {-row.at(prefix + "z"), -row.at(prefix + "x"), row.at(prefix + "y")};
}

v1::QueryChassisForcesRequest TickOf(const CsvRow& row) {
  const Vec3 axis = FromGodot(row, "q");
  const Motion body{FromGodot(row, "p"),
                    Quat(row.at("qw"), axis.x(), axis.y(), axis.z()).normalized(),
                    FromGodot(row, "v"), FromGodot(row, "w")};
  v1::QueryChassisForcesRequest request;
  request.set_step(static_cast<uint64_t>(row.at("step")));
  request.set_dt(1.0 / 60);
  MotionToProto(body, request.mutable_body()->mutable_chassis());
  request.mutable_body()->mutable_command()->set_throttle(row.at("throttle"));
  request.mutable_body()->mutable_command()->set_steer(-row.at("steer"));
  for (uint32_t w = 0; w < 4; ++w) {
    // Only the plane of a hit matters, and the law finds whether the ray reaches it.
    v1::RayHit* hit = request.add_hits();
    hit->set_wheel_id(w);
    hit->mutable_ground()->set_friction(1);
  }
  return request;
}

TEST(Prototype, EachWheelsForceIsTheOneThatGodotApplied) {
  SKIP_WITHOUT_DATA("godot-traces");
  for (const std::string name : {"drop", "straight", "steer", "slide", "slide_chatter"}) {
    v1::OpenBodyRequest open;
    open.mutable_scenario()->set_text(absl::StrCat(kPrototypeRover, "soil: {prototype: {",
                                                   name == "slide_chatter" ? "grip_mass: 12" : "",
                                                   "}}"));
    v1::OpenBodyResponse opened;
    const auto body = Must(ClientBody::Open(open, BuiltinSoils(), "body", kNoLimits, &opened));
    double worst = 0;
    for (const CsvRow& row : ReadCsv(DataPath("godot-traces/" + name + ".csv"))) {
      v1::QueryChassisForcesResponse response;
      Must(body->QueryChassisForces(TickOf(row), &response));
      Vec3 sum = Vec3::Zero();
      for (const v1::WheelReport& wheel : response.wheels()) {
        const Vec3 traced = FromGodot(row, wheel.name() + "_f");
        worst = std::max(worst, (FromProto(wheel.applied().force()) - traced).norm());
        sum += traced;
      }
      worst = std::max(worst, (FromProto(response.wrench().force()) - sum).norm() / 4);
    }
    EXPECT_LT(worst, 0.01) << name;  // N; Godot's floats round by that much.
  }
}

TEST(Prototype, TheServersOwnRoverSagsAndSpeedsUpAsTheLawSays) {
  TestRun run(absl::StrCat(kPrototypeRover, "soil: {prototype: {}}"));
  const double sag = 0.5 * (3 * 9.8) / 80;
  EXPECT_NEAR(run.Run(6).Position().z(), 0.5 - sag, 1e-5);
  EXPECT_NEAR(run.wheel(0).compression(), sag, 1e-5);
  EXPECT_NEAR(run.wheel(0).load(), 3 * 9.8, 1e-3);

  run.Command("throttle: 0.2").Run(2);
  EXPECT_NEAR(run.Velocity().x(), 2 * (4 * 25 * 0.2) / 12, 1e-3);
  EXPECT_NEAR(run.wheel(0).spin(), run.Velocity().x() / 0.1, 0.5);
  EXPECT_LT(run.Command("brake: 1").Run(3).Velocity().norm(), 1e-3);
  EXPECT_NEAR(run.Command("speed: 1").Run(3).Velocity().x(), 1, 1e-3);
  EXPECT_GT(run.Command("throttle: 0 steer: 0.5").Run(0.5).Spin().z(), 0.05);
}

TEST(Prototype, ItsRaysStandOnRocksToo) {
  TestRun run(absl::StrCat(kPrototypeRover, "soil: {prototype: {}}\n",
                           "terrain: {bodies: [{box: [9, 9, 1], position: [0, 0, 0.5]}]}"));
  EXPECT_NEAR(run.Run(6).Position().z(), 1.5 - 0.5 * (3 * 9.8) / 80, 1e-5);
}

TEST(Prototype, WithOnlyTheSoilChangedTheSameRoverDrivesOnRealWheels) {
  TestRun run(absl::StrCat(kPrototypeRover, "soil: {prototype: {}}"));
  run.Run(3);
  v1::Soil sand;
  sand.mutable_bekker();
  Must(run.simulation().SetSoil(sand, kNoLimits));
  run.Command("throttle: 1").Run(4);
  EXPECT_GT(run.Position().x(), 2);
  EXPECT_GT(run.wheel(0).sinkage(), 1e-3);
  EXPECT_GT(run.wheel(0).slip(), 0);
}

}  // namespace
}  // namespace rodasolo::test
