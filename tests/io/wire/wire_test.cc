#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>
#include <utility>

#include "io/wire/contact.h"
#include "io/wire/rules.h"
#include "io/wire/setup.h"
#include "rodasolo/v1/scenario.pb.h"
#include "rodasolo/v1/wheel_contact_service.pb.h"
#include "support/status.h"

namespace rodasolo {
namespace {

using test::FailsAtField;
using test::FailsWith;
using test::kNoLimits;
using test::Must;

template <typename Message>
Message Parse(const std::string& text) {
  Message message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) ADD_FAILURE() << text;
  return message;
}

template <typename Message>
Message ThroughBytes(const Message& message) {
  Message copy;
  EXPECT_TRUE(copy.ParseFromString(message.SerializeAsString()));
  return copy;
}

class RandomValues {
 public:
  double Number() { return std::uniform_real_distribution(-3.0, 3.0)(engine_); }
  double Positive() { return std::abs(Number()) + 0.01; }
  Vec3 Vector() { return {Number(), Number(), Number()}; }
  bool Coin() { return Number() > 0; }

  Ground AnyGround() {
    return {Vector(), Vector().normalized(), Number(), Vector(), 7, uint64_t{1} << 40, Positive()};
  }

  WheelState AnyWheel(uint32_t id) {
    WheelState wheel;
    static_cast<Motion&>(wheel) = {
        Vector(), Quat{Number(), Number(), Number(), Number()}.normalized(), Vector(), Vector()};
    wheel.id = id;
    wheel.radius = Positive();
    wheel.width = Positive();
    if (Coin()) wheel.grousers = {24, Positive()};
    if (Coin()) wheel.ground = AnyGround();
    if (Coin()) wheel.more_ground = {AnyGround(), AnyGround()};
    wheel.carried_mass = Positive();
    wheel.drive_torque = Number();
    wheel.applied = {Vector(), Vector()};
    if (Coin()) wheel.guards.Add(Guard::kLift);
    if (Coin()) wheel.guards.Add(Guard::kContact);
    return wheel;
  }

 private:
  std::mt19937 engine_{2};
};

auto Fields(const Ground& g) {
  return std::tie(g.point, g.normal, g.gap, g.velocity, g.surface_id, g.feature_id, g.friction);
}

auto Fields(const WheelState& w) {
  return std::tuple(w.id, w.position, w.orientation.coeffs(), w.linear_velocity, w.angular_velocity,
                    w.radius, w.width, w.grousers.count, w.grousers.height, w.carried_mass,
                    w.drive_torque, w.applied.force, w.applied.torque, w.guards.Has(Guard::kLift),
                    w.guards.Has(Guard::kContact), w.ground.has_value(), w.more_ground.size());
}

auto Fields(const AxisResponse& a) {
  return std::tie(a.stiffness, a.damping, a.min_force, a.max_force);
}

auto Fields(const ContactResult& c) {
  return std::tuple(c.wheel_id, c.force, c.torque, c.point, c.normal, c.sinkage, c.in_contact,
                    Fields(c.response.normal), Fields(c.response.traction),
                    Fields(c.response.resistance), Fields(c.response.side), c.rigid.has_value());
}

absl::Status ReadQuery(const std::string& text) {
  std::vector<WheelState> wheels;
  return QueryFromProto(Parse<v1::QueryWheelContactRequest>(text), wheels).status();
}

absl::Status ReadWheel(const std::string& fields) {
  return ReadQuery("wheels {radius: 1 width: 1} wheels {id: 1 radius: 1 width: 1 " + fields + "}");
}

TEST(WireQuery, KeepsEveryBitThoughItsBuffersAreReused) {
  RandomValues random;
  v1::QueryWheelContactRequest message;
  std::vector<WheelState> read;
  for (uint32_t trial = 0; trial < 200; ++trial) {
    std::vector<WheelState> sent;
    for (uint32_t id = 0; id <= trial % 5; ++id) sent.push_back(random.AnyWheel(9 - id));
    const ContactQuery query{{3, trial, 2, 1}, random.Positive(), sent};
    QueryToProto(query, "sim", &message);
    const ContactQuery got = Must(QueryFromProto(ThroughBytes(message), read));
    ASSERT_TRUE(got.id == query.id && got.dt == query.dt && read.size() == sent.size());
    for (size_t i = 0; i < sent.size(); ++i) {
      ASSERT_TRUE(Fields(read[i]) == Fields(sent[i]));
      ASSERT_TRUE(!sent[i].ground || Fields(*read[i].ground) == Fields(*sent[i].ground));
      for (size_t k = 0; k < sent[i].more_ground.size(); ++k) {
        ASSERT_TRUE(Fields(read[i].more_ground[k]) == Fields(sent[i].more_ground[k]));
      }
    }
  }
}

TEST(WireQuery, AGroundWithNoGapIsAPlaneUnderTheRim) {
  std::vector<WheelState> wheels;
  Must(QueryFromProto(Parse<v1::QueryWheelContactRequest>(R"(wheels {
      position {x: 2 z: 0.23} radius: 0.25 width: 0.2 ground {point {x: 50 y: 7}} })"),
                      wheels));
  EXPECT_NEAR(wheels[0].ground->gap, -0.02, 1e-15);
  EXPECT_LT((wheels[0].ground->point - Vec3(2, 0, 0)).norm(), 1e-15);
  EXPECT_TRUE(wheels[0].orientation.isApprox(Quat::Identity()));
}

TEST(WireQuery, EachBadFieldIsNamed) {
  EXPECT_THAT(ReadWheel("position {y: nan}"), FailsAtField("wheels[1].position.y"));
  EXPECT_THAT(ReadWheel("angular_velocity {x: -inf}"),
              FailsAtField("wheels[1].angular_velocity.x"));
  EXPECT_THAT(ReadWheel("linear_velocity {x: 1e200}"), FailsAtField("wheels[1].linear_velocity.x"));
  EXPECT_THAT(ReadWheel("orientation {w: 2}"), FailsAtField("wheels[1].orientation"));
  EXPECT_THAT(ReadWheel("orientation {}"), FailsAtField("wheels[1].orientation"));
  EXPECT_THAT(ReadWheel("ground {normal {z: 3}}"), FailsAtField("wheels[1].ground.normal"));
  EXPECT_THAT(ReadWheel("ground {gap: nan}"), FailsAtField("wheels[1].ground.gap"));
  EXPECT_THAT(ReadWheel("more_ground {friction: -1}"),
              FailsAtField("wheels[1].more_ground[0].friction"));
  EXPECT_THAT(ReadWheel("grousers {count: 4000000000}"), FailsAtField("wheels[1].grousers.count"));
  EXPECT_THAT(ReadWheel("applied {torque {z: nan}}"), FailsAtField("wheels[1].applied.torque.z"));
  EXPECT_THAT(ReadWheel("carried_mass: -1"), FailsAtField("wheels[1].carried_mass"));
  EXPECT_THAT(ReadQuery("wheels {width: 1}"), FailsAtField("wheels[0].radius"));
  EXPECT_THAT(ReadQuery("wheels {radius: 1 width: 1} wheels {radius: 1 width: 1}"),
              FailsWith("id 0"));
}

TEST(WireQuery, OnlyOneThatNamesNoSimulationMayLastNoTime) {
  EXPECT_TRUE(ReadQuery("dt: 0").ok());
  EXPECT_THAT(ReadQuery("simulation: 'a' dt: 0"), FailsAtField("dt"));
  EXPECT_THAT(ReadQuery("dt: -1"), FailsAtField("dt"));
  EXPECT_THAT(ReadQuery("dt: nan"), FailsAtField("dt"));
}

TEST(WireAnswer, KeepsEveryBitAndLeavesAbsentWhatWasAbsent) {
  RandomValues random;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<ContactResult> sent(2);
    sent[0].force = random.Vector();
    if (random.Coin()) sent[0].torque = random.Coin() ? random.Vector() : Vec3::Zero();
    if (random.Coin()) sent[0].point = random.Vector();
    if (random.Coin()) sent[0].normal = random.Vector().normalized();
    if (random.Coin()) sent[0].sinkage = random.Coin() ? random.Number() : 0;
    if (random.Coin()) sent[0].in_contact = random.Coin();
    if (random.Coin()) sent[0].response.normal = {random.Positive(), 0, 0, kInfinity};
    if (random.Coin()) sent[0].response.traction.max_force = random.Number();
    if (random.Coin()) sent[0].response.resistance.damping = random.Positive();
    if (random.Coin()) sent[0].response.side.min_force = random.Number();
    sent[1] = {.wheel_id = 5, .rigid = random.AnyGround()};

    v1::QueryWheelContactResponse message;
    AnswerToProto(sent, &message);
    std::vector<ContactResult> read;
    Must(AnswerFromProto(ThroughBytes(message), {}, read));
    ASSERT_EQ(read.size(), 2);
    ASSERT_TRUE(Fields(read[0]) == Fields(sent[0]) && Fields(read[1]) == Fields(sent[1]));
    ASSERT_TRUE(Fields(*read[1].rigid) == Fields(*sent[1].rigid));
  }
}

TEST(WireAnswer, WheelZeroIsNotTheSameAsNoWheel) {
  std::vector<ContactResult> read;
  using Response = v1::QueryWheelContactResponse;
  EXPECT_TRUE(AnswerFromProto(Parse<Response>("contacts {wheel_id: 0}"), {}, read).ok());
  EXPECT_THAT(AnswerFromProto(Parse<Response>("contacts {force {z: 1}}"), {}, read),
              FailsWith("wheel_id"));
}

TEST(WireRules, AnErrorGivesThePathTheValueTheRangeAndTheUnit) {
  const auto check = [](const char* text) { return CheckRules(Parse<v1::Scenario>(text)); };
  const absl::Status status = check("rovers {wheels {} wheels {} wheels {radius: -0.1}}");
  EXPECT_THAT(status, FailsAtField("rovers[0].wheels[2].radius"));
  for (const char* part : {"-0.1", "above 0", "metres"}) EXPECT_THAT(status, FailsWith(part));
  EXPECT_THAT(check("rate: 0.5"), FailsAtField("rate"));
  EXPECT_THAT(check("gravity: 1001"), FailsAtField("gravity"));
  EXPECT_THAT(check("terrain {plane {slope_deg: 90}}"), FailsAtField("terrain.plane.slope_deg"));
  EXPECT_THAT(check("terrain {bodies {box {x: 1 y: 1}}}"), FailsAtField("terrain.bodies[0].box.z"));
  EXPECT_THAT(check("solver {max_iterations: 0}"), FailsAtField("solver.max_iterations"));
  EXPECT_THAT(check("coupling: 17"), FailsAtField("coupling"));
  EXPECT_TRUE(check("rate: 1 gravity: 1000 duration: 0").ok());
}

TEST(WireRules, DefaultsFillOnlyAbsentNumbersOfPresentMessages) {
  auto scenario = Parse<v1::Scenario>("gravity: 0 solver {} rovers {wheels {width: 0.3}}");
  FillDefaults(scenario);
  EXPECT_EQ(scenario.gravity(), 0);
  EXPECT_EQ(scenario.rate(), 60);
  EXPECT_EQ(scenario.solver().max_iterations(), 100);
  EXPECT_EQ(scenario.rovers(0).wheels(0).radius(), 0.1);
  EXPECT_EQ(scenario.rovers(0).wheels(0).width(), 0.3);
  EXPECT_FALSE(scenario.has_soil() || scenario.rovers(0).wheels(0).has_steering());
}

TEST(WireRules, EveryFieldThatNamesAFileIsVisited) {
  auto scenario = Parse<v1::Scenario>(R"(
      terrain {heightfield {file: "a"} bodies {name: "x" sphere: 1} bodies {mesh: "b"}}
      rovers {urdf: "c"})");
  std::string visited;
  ForEachFilePath(scenario, [&](std::string& path) { visited += std::exchange(path, "new"); });
  EXPECT_EQ(visited, "abc");
  EXPECT_EQ(scenario.terrain().bodies(1).mesh(), "new");
  EXPECT_TRUE(scenario.terrain().bodies(0).has_sphere());
}

TEST(WireSetup, AGridKeepsEveryBitAndItsHolesInMessagesOfAtMostOneMebibyte) {
  RandomValues random;
  HeightGrid grid{700, 400, {0.1, 0.3}, {-7, 2}};
  for (int i = 0; i < 700 * 400; ++i) grid.heights.push_back(i % 1001 == 0 ? NAN : random.Number());
  const Surface sent = std::make_shared<const HeightGrid>(grid);

  v1::Surface layout;
  ToProto(sent, &layout);
  SurfaceReader reader = Must(SurfaceReader::Begin(ThroughBytes(layout), "surface", kNoLimits));
  v1::SetUpRequest part;
  int parts = 0;
  EXPECT_TRUE(SendHeights(sent, part.mutable_heights(), [&] {
    ++parts;
    return part.ByteSizeLong() <= 1 << 20 && reader.Add(ThroughBytes(part).heights()).ok();
  }));
  EXPECT_EQ(parts, 3);  // 2.14 MiB.

  const auto read = std::get<std::shared_ptr<const HeightGrid>>(Must(reader.Finish()));
  EXPECT_TRUE(std::tie(read->columns, read->rows, read->cell, read->corner) ==
              std::tie(grid.columns, grid.rows, grid.cell, grid.corner));
  const auto bits = [](double value) { return std::bit_cast<uint64_t>(value); };
  EXPECT_TRUE(std::ranges::equal(read->heights, grid.heights, {}, bits, bits));
}

TEST(WireSetup, APlaneTheWheelsAndTheTraitsKeepEveryBit) {
  const GroundPlane plane{{1, 2, 3}, Vec3(0.3, 0.1, 0.7).normalized()};
  v1::SoilSetup message;
  ToProto(SoilSetup{"sim", 4, 1.62, 1.0 / 60, plane, {{3, "a/b", 0.25, 0.2, {24, 0.025}}}},
          &message);
  const SoilSetup read = Must(SetupFromProto(ThroughBytes(message)));
  EXPECT_TRUE(read.simulation == "sim" && read.epoch == 4 && read.gravity == 1.62 &&
              read.dt == 1.0 / 60);
  const WheelShape& wheel = read.wheels.at(0);
  EXPECT_TRUE(wheel.id == 3 && wheel.name == "a/b" && wheel.radius == 0.25 && wheel.width == 0.2 &&
              wheel.grousers.count == 24 && wheel.grousers.height == 0.025);
  const auto got = std::get<GroundPlane>(
      Must(Must(SurfaceReader::Begin(message.surface(), "", kNoLimits)).Finish()));
  EXPECT_TRUE(got.point == plane.point && got.normal == plane.normal);

  for (const SoilMemory memory :
       {SoilMemory::kStateless, SoilMemory::kRollback, SoilMemory::kForwardOnly}) {
    v1::SoilTraits declared;
    ToProto(SoilTraits{memory, 0.001, true}, "mine", &declared);
    const SoilTraits traits = Must(TraitsFromProto(ThroughBytes(declared)));
    EXPECT_TRUE(traits.memory == memory && traits.max_dt == 0.001 && traits.owns_geometry);
  }
}

TEST(WireSetup, ASolverThatDeclaresNothingIsForwardOnly) {
  const SoilTraits traits = Must(TraitsFromProto({}));
  EXPECT_TRUE(traits.memory == SoilMemory::kForwardOnly && !traits.max_dt && !traits.owns_geometry);
  EXPECT_THAT(TraitsFromProto(Parse<v1::SoilTraits>("max_dt: 0")), FailsWith("max_dt"));
  EXPECT_THAT(TraitsFromProto(Parse<v1::SoilTraits>("max_dt: nan")), FailsWith("max_dt"));
}

TEST(WireSetup, ABadSurfaceIsRefused) {
  const auto read = [](const std::string& surface, const char* heights) -> absl::Status {
    auto reader = SurfaceReader::Begin(Parse<v1::Surface>(surface), "surface", kNoLimits);
    if (!reader.ok()) return reader.status();
    const absl::Status added = reader->Add(Parse<v1::HeightChunk>(heights));
    return added.ok() ? reader->Finish().status() : added;
  };
  const std::string square = "grid {columns: 2 rows: 2 cell {x: 1 y: 1}}";
  EXPECT_TRUE(read(square, "heights: [1, 2, nan, 4]").ok());
  EXPECT_THAT(read(square, "heights: [1, 2, 3]"), FailsWith("3 heights came"));
  EXPECT_THAT(read(square, "heights: [1, 2, 3, 4, 5]"), FailsWith("more heights"));
  EXPECT_THAT(read(square, "heights: [1, inf, 3, 4]"), FailsAtField("heights[1]"));
  EXPECT_THAT(read("grid {columns: 2 rows: 2}", ""), FailsAtField("surface.grid.cell"));
  EXPECT_THAT(read("grid {columns: 1 rows: 9}", ""), FailsAtField("surface.grid"));
  EXPECT_THAT(read("grid {columns: 4000000000 rows: 4000000000}", ""),
              FailsAtField("surface.grid"));
  EXPECT_THAT(read("plane {normal {z: 2}}", ""), FailsAtField("surface.plane.normal"));
  EXPECT_THAT(read("plane {}", "heights: [1]"), FailsWith("not a grid"));
}

TEST(WireSetup, ABadSetUpIsRefused) {
  const auto read = [](const char* text) { return SetupFromProto(Parse<v1::SoilSetup>(text)); };
  EXPECT_THAT(read("dt: 1"), FailsAtField("setup.simulation"));
  EXPECT_THAT(read("simulation: 'a'"), FailsAtField("setup.dt"));
  EXPECT_THAT(read("simulation: 'a' dt: 1 gravity: -9.81"), FailsAtField("setup.gravity"));
  EXPECT_THAT(read("simulation: 'a' dt: 1 wheels {radius: 1}"), FailsAtField("setup.wheels[0]"));
  EXPECT_THAT(read("simulation: 'a' dt: 1 wheels {radius: 1 width: 1} wheels {radius: 1 width: 1}"),
              FailsWith("id 0"));
}

}  // namespace
}  // namespace rodasolo
