// Bodies and meshes between a remote soil and a solver, joined by a real socket.
#include <gtest/gtest.h>

#include "boundary/answer.h"
#include "io/builtin_soils/soils.h"
#include "io/snapshot/answers.h"
#include "io/wire/contact.h"
#include "io/wire/setup.h"
#include "net/grpc/grpc.h"
#include "net/queries.h"
#include "net/served.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"
#include "sim/fallback_soil.h"
#include "support/files.h"
#include "support/shapes.h"

namespace rodasolo::test::bodies {
namespace {

class BodiesOverALink : public testing::TestWithParam<Link> {};
ON_BOTH_LINKS(BodiesOverALink);

using Answer = std::vector<ContactResult>;

SoilSetup SetupWithPlate() {
  SoilSetup setup = SetupOf(RandomId("test-"));
  setup.bodies = {PlateShape(3)};
  return setup;
}

// 400 wheels share 200,000 triangles, among 10,000 rocks on a grid. The shapes take 8 MB.
SoilSetup LargeSetup() {
  SoilSetup setup = SetupOf("large");
  setup.surface = std::make_shared<const HeightGrid>(
      HeightGrid{.columns = 2, .rows = 2, .cell = {1, 1}, .heights = {1, 2, 3, 4}});
  const auto mesh = std::make_shared<const IndexedMesh>(Bipyramid(100'000));
  setup.wheels.clear();
  for (uint32_t id = 0; id < 400; ++id) setup.wheels.push_back({id, "wheel", 0.1, 0.1, {}, mesh});
  for (uint32_t id = 0; id < 10'000; ++id) {
    setup.bodies.push_back({id, "rock", HullGeometry(Bipyramid(10, 0.1 + 1e-5 * id))});
  }
  return setup;
}

absl::StatusOr<Answer> AnswerFor(Soil& soil, const QueryId& id, const BodyState& body) {
  const WheelState wheel = SunkWheel();
  Answer contacts;
  RODASOLO_RETURN_IF_ERROR(
      soil.QueryWheelContact({id, 0.01, {&wheel, 1}, {}, {&body, 1}}, contacts));
  return contacts;
}

// Its force is the plate's sinkage times its friction, so that it shows both the state and the
// shape.
SoilMaker PlateLaw() {
  return SoilFromLaw(
      "law", [](const WheelState&, double) { return ContactResult{}; },
      [](const BodyState& body, const ColliderShape& shape, double) {
        return Answer{{.force = {0, 0, -body.ground->gap * shape.friction}}};
      });
}

TEST_P(BodiesOverALink, AFunctionAnswersForEachBodyThatHasGround) {
  const LinkedSolver solver(GetParam(), PlateLaw());
  const auto soil = solver.Remote();
  EXPECT_TRUE(Must(soil->SetUp(SetupWithPlate())).takes_bodies);
  // The second query differs from the first only in its body, so it is not a repeat.
  for (const double sinkage : {0.01, 0.02}) {
    const Answer answer = Must(AnswerFor(*soil, {}, SunkPlate(3, sinkage)));
    ASSERT_EQ(answer.size(), 2);
    EXPECT_FALSE(answer[0].body_id);
    EXPECT_EQ(answer[1].body_id, 3U);
    EXPECT_EQ(answer[1].force.z(), sinkage * 0.4);
  }
  BodyState in_air = SunkPlate(3, 0);
  in_air.ground.reset();
  EXPECT_EQ(Must(AnswerFor(*soil, {0, 1}, in_air)).size(), 1);
  EXPECT_THAT(AnswerFor(*soil, {0, 2}, SunkPlate(4, 0.01)), FailsWith("bodies[0].id"));
}

TEST(ServedBodies, AreRefusedWithoutASetUpOrTheTrait) {
  const LinkedSolver solver(Link::kListens, PlateLaw());
  EXPECT_THAT(AnswerFor(*solver.Remote(), {}, SunkPlate(3, 0.01)), FailsWith("takes_bodies"));
  const ScriptedSolver wheels_only;
  const auto soil = wheels_only.Remote();
  EXPECT_FALSE(Must(soil->SetUp(SetupWithPlate())).takes_bodies);
  EXPECT_THAT(AnswerFor(*soil, {}, SunkPlate(3, 0.01)), FailsWith("takes_bodies"));
}

TEST_P(BodiesOverALink, ALargeSetUpArrivesWholeWithItsMeshShared) {
  const ScriptedSolver solver(GetParam());
  const SoilSetup sent = LargeSetup();
  const auto soil = solver.Remote();
  Must(soil->SetUp(sent));
  const SoilSetup& got = solver.script.last_setup;
  EXPECT_EQ(solver.script.live, 1);
  ASSERT_EQ(got.wheels.size(), 400);
  EXPECT_EQ(got.wheels[0].mesh, got.wheels[399].mesh);
  EXPECT_TRUE(SameMesh(*got.wheels[0].mesh, *sent.wheels[0].mesh));
  const auto mesh_of = [](const ColliderShape& rock) -> const IndexedMesh& {
    return std::get<HullGeometry>(rock.geometry).mesh();
  };
  EXPECT_TRUE(std::ranges::equal(got.bodies, sent.bodies, SameMesh, mesh_of, mesh_of));
  EXPECT_THAT(std::get<std::shared_ptr<const HeightGrid>>(got.surface)->heights,
              testing::ElementsAre(1, 2, 3, 4));
}

// It knows only the parts of a set-up that release 0.1 had, unless it `asks`.
class StrictSetUpService final : public v1::WheelContactService::Service {
 public:
  grpc::Status SetUp(grpc::ServerContext* /*context*/, grpc::ServerReader<v1::SetUpRequest>* reader,
                     v1::SetUpResponse* response) override {
    ++calls;
    for (v1::SetUpRequest part; reader->Read(&part);) {
      largest = std::max(largest.load(), part.ByteSizeLong());
      total += part.ByteSizeLong();
      if (part.has_shapes() && !asks) return {grpc::StatusCode::INVALID_ARGUMENT, "not heights"};
      if (part.setup().shapes_withheld()) response->set_send_shapes(asks);
    }
    return grpc::Status::OK;
  }

  std::atomic<bool> asks = false;
  std::atomic<int> calls = 0;
  std::atomic<size_t> largest = 0;  // Bytes.
  std::atomic<size_t> total = 0;
};

TEST(LargeShapes, GoOnlyToASolverThatAsksAndInMessagesOfAtMostOneMebibyte) {
  const SoilSetup setup = LargeSetup();
  for (const bool asks : {false, true}) {
    const auto service = std::make_shared<StrictSetUpService>();
    service->asks = asks;
    const auto listener = Must(Listener::Start(kAnyPort, {{"strict", service}}));
    const auto settings = Proto<v1::RemoteSoil>("address: '" + listener->address() + "'");
    Must(Must(MakeRemoteSoil(settings, kNoLimits))->SetUp(setup));
    EXPECT_EQ(service->calls, asks ? 2 : 1);
    EXPECT_LE(service->largest, 1 << 20);
    EXPECT_LT(service->total, asks ? 9'000'000 : 20'000);
  }
}

TEST(LargeShapes, AreCountedAndCheckedByTheHost) {
  const auto set_up = [](const LimitSettings& settings, uint64_t declared,
                         const std::string& bytes) {
    Limits limits(settings);
    SoilHost host(PlateLaw(), {.limits = limits});
    std::vector<v1::SetUpRequest> parts(2);
    ToProto(SetupOf("a"), parts[0].mutable_setup());
    parts[0].mutable_setup()->set_shape_bytes(declared);
    parts[1].set_shapes(bytes);
    size_t read = 0;
    const auto next = [&](v1::SetUpRequest* part) {
      if (read < parts.size()) *part = parts[read];
      return read++ < parts.size();
    };
    Call call;
    v1::SetUpResponse response;
    return host.SetUp(call, next, &response);
  };
  const std::string two =
      Proto<v1::SoilSetup>("bodies {geometry {sphere: 1}} bodies {id: 1 geometry {sphere: 1}}")
          .SerializeAsString();
  Must(set_up({.wheels = 2}, two.size(), two));
  EXPECT_THAT(set_up({.wheels = 1}, two.size(), two),
              FailsAs(Code::kResourceExhausted, "--max-wheels"));
  EXPECT_THAT(set_up({.memory_mb = 1000}, 1 << 30, two),
              FailsAs(Code::kResourceExhausted, "--max-memory-mb"));
  for (const uint64_t declared : {two.size() - 1, two.size() + 1, ~uint64_t{0}}) {
    EXPECT_THAT(set_up({}, declared, two), RejectsField("setup.shape_bytes"));
  }
  EXPECT_THAT(set_up({}, 3, two.substr(0, 3)), FailsAs(Code::kInvalidArgument, "`shapes`"));
}

// As the body side sees an answer: with its defaults, and to the last bit.
std::string CompletedBytes(Answer contacts, const BodyState& body) {
  for (ContactResult& contact : contacts) {
    contact.body_id ? CompleteContact(body, contact) : CompleteContact(SunkWheel(), contact);
  }
  v1::QueryWheelContactResponse message;
  AnswerToProto(contacts, &message);
  return message.SerializeAsString();
}

absl::StatusOr<std::unique_ptr<Soil>> Sand() {
  return MakeBuiltinSoil(Proto<v1::Soil>("bekker {preset: 'dry_sand'}"), kNoLimits);
}

TEST_P(BodiesOverALink, AServedOrRecordedSoilGivesTheBitsOfABuiltInOne) {
  const LinkedSolver solver(GetParam(), Sand);
  const auto served = solver.Remote();
  const auto built_in = Must(Sand());
  const SoilSetup setup = SetupWithPlate();
  ASSERT_TRUE(Must(built_in->SetUp(setup)).takes_bodies);
  ASSERT_TRUE(Must(served->SetUp(setup)).takes_bodies);
  for (uint64_t step = 0; step < 20; ++step) {
    BodyState plate = SunkPlate(3, 0.002 * step, 1 + 0.003 * step);
    plate.linear_velocity = {0.3, 0, -0.2};
    const Answer answer = Must(AnswerFor(*built_in, {0, step}, plate));
    EXPECT_TRUE(step == 0 ||
                std::ranges::count(answer, std::optional(3U), &ContactResult::body_id) > 0);
    const std::string expected = CompletedBytes(answer, plate);
    EXPECT_TRUE(CompletedBytes(Must(AnswerFor(*served, {0, step}, plate)), plate) == expected);

    v1::RecordedAnswer recorded;
    RecordAnswer({}, absl::OkStatus(), answer, &recorded);
    Answer played;
    Must(PlayAnswer(recorded, {}, played));
    EXPECT_TRUE(CompletedBytes(played, plate) == expected);
  }
}

std::unique_ptr<Soil> WithFallback(const LinkedSolver& solver, const SoilMaker& fallback) {
  const SoilFactory soils = [&](const v1::Soil& soil,
                                const ResourceLimits&) -> absl::StatusOr<std::unique_ptr<Soil>> {
    if (soil.has_remote()) return solver.Remote("connect_timeout: 0.2");
    return fallback();
  };
  return Must(WithFallbacks(soils, [](const std::string&) {})(
      Proto<v1::Soil>("remote {fallback {rigid {}}}"), kNoLimits));
}

TEST(FallbackForBodies, DoesNotGiveBodiesToASolverThatTakesNone) {
  const ScriptedSolver solver;
  EXPECT_FALSE(Must(WithFallback(solver, PlateLaw())->SetUp(SetupWithPlate())).takes_bodies);
}

TEST(FallbackForBodies, TakesThemOverOrElseTheyMeetRigidGround) {
  for (const bool fallback_takes_bodies : {true, false}) {
    const LinkedSolver solver(
        Link::kListens, SoilFromLaw(
                            "law", [](const WheelState&, double) { return ContactResult{}; },
                            [](const BodyState& body, const ColliderShape&, double) {
                              return Answer{{.force = {0, 0, body.ground->gap < -0.015 ? NAN : 7}}};
                            }));
    const SoilMaker wheels_only =
        SoilFromLaw("wheels", [](const WheelState&, double) { return ContactResult{}; });
    const auto soil = WithFallback(solver, fallback_takes_bodies ? PlateLaw() : wheels_only);
    EXPECT_TRUE(Must(soil->SetUp(SetupWithPlate())).takes_bodies);
    EXPECT_EQ(Must(AnswerFor(*soil, {0, 0}, SunkPlate(3, 0.01))).back().force.z(), 7);

    Answer answer = Must(AnswerFor(*soil, {0, 1}, SunkPlate(3, 0.02)));
    EXPECT_NE(FallbackOf(*soil), nullptr);
    EXPECT_EQ(std::erase_if(answer, [](const ContactResult& each) { return !each.body_id; }), 1);
    ASSERT_EQ(answer.size(), fallback_takes_bodies ? 1 : 4);
    if (fallback_takes_bodies) {
      EXPECT_EQ(answer[0].force.z(), 0.02 * 0.4);
    } else {
      EXPECT_EQ(answer[3].rigid.value().gap, -0.02);
      EXPECT_EQ(answer[3].rigid.value().friction, 0.4);
    }
  }
}

using BodiesOnTheExampleSoil = Served;

TEST_F(BodiesOnTheExampleSoil, ACrateSinksByItsWeightOverFourSpringsAndItsRecordingReplays) {
  Process solver("example_soil", {kAnyPort});
  RemoteSimulation simulation = Create(
      "terrain: {plane: {}, bodies: [{box: [0.2, 0.2, 0.1], position: [2, 0, 0.08], mass: 8}]}\n"
      "soil: {remote: {address: '" +
      solver.Address() + "'}}");
  const std::string path = WriteTempFile(RandomId("") + ".rec", "");
  Recording recording = Must(simulation.Record(path));
  Must(simulation.Step(120));
  Must(recording.Stop());
  EXPECT_NEAR(simulation.state().bodies(0).motion().position().z(), 0.05 - 8 * 9.81 / (4 * 5000),
              1e-4);
  Process replay("rodasolo", {"replay", path, "--strict"});
  EXPECT_EQ(replay.Wait(), 0) << replay.err();
}

}  // namespace
}  // namespace rodasolo::test::bodies
