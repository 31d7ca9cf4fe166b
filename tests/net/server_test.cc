// The rest of `rodasolo serve`, through the C++ client.
#include <future>
#include <set>

#include "net/served.h"
#include "service/simulation/state_publisher.h"
#include "support/files.h"

namespace rodasolo::test {
namespace {

using testing::HasSubstr;

class Hosting : public Served {};

class Paced : public Served {
 protected:
  RemoteSimulation CreatePaced(const std::string& yaml, const std::string& pacing) {
    auto request = Proto<v1::CreateSimulationRequest>("pacing {" + pacing + "}");
    request.mutable_scenario()->set_text(yaml);
    return Must(client_.Create(request));
  }

  static bool Comes(RemoteSimulation& simulation, const std::function<bool()>& condition) {
    return Eventually([&] { return simulation.Refresh().ok() && condition(); });
  }

  static double Spin(const RemoteSimulation& simulation, int rover = 0) {
    return simulation.state().rovers(rover).wheels(0).spin();
  }
};

TEST_F(Hosting, SimulationsAreListedOldestFirstAndIdsAreNeverReused) {
  std::set<std::string> ids;
  for (int i = 0; i < 20; ++i) {
    RemoteSimulation brief = Create();
    ids.insert(brief.id());
    Must(brief.Delete());
    EXPECT_THAT(brief.Step(), FailsAs(Code::kNotFound, brief.id()));
    EXPECT_THAT(brief.Delete(), FailsAs(Code::kNotFound, "ListSimulations"));
  }
  EXPECT_EQ(ids.size(), 20);

  const RemoteSimulation first =
      Must(client_.Create(Proto<v1::CreateSimulationRequest>("name: 'one'")));
  Must(Create("{rate: 30, rovers: [{name: a}, {name: b, start: {y: 5}}]}").Step(4));
  const std::vector<v1::SimulationInfo> list = Must(client_.List());
  ASSERT_EQ(list.size(), 2);
  EXPECT_TRUE(list[0].simulation() == first.id() && list[0].name() == "one");
  EXPECT_TRUE(list[1].rate() == 30 && list[1].step() == 4 && list[1].soil() == "rigid");
  EXPECT_THAT(list[1].rovers(), testing::ElementsAre("a", "b"));
  EXPECT_EQ(first.scenario().rovers(0).wheels_size(), 4);
}

TEST_F(Hosting, ManySimulationsAtOnceEachGiveTheBitsOfOneAlone) {
  const auto drive = [this] {
    RemoteSimulation simulation = Create(kSand);
    for (int call = 0; call < 20; ++call)
      Must(simulation.Step(10, Proto<v1::Command>("wheel_speed: 3")));
    return Bits(simulation);
  };
  const std::string alone = drive();
  std::array<std::future<std::string>, 8> runs;
  for (auto& run : runs) run = std::async(std::launch::async, drive);
  for (auto& run : runs) EXPECT_TRUE(run.get() == alone);
}

TEST_F(Hosting, BadRequestsAreRefusedByNameAndChangeNothing) {
  const auto bad = [](const char* text) { return FailsAs(Code::kInvalidArgument, text); };
  EXPECT_THAT(client_.CreateFromText("rate: 60\ngravty: 3"), bad("gravity"));
  EXPECT_THAT(client_.CreateFromText("rovers: [{"), bad(""));
  EXPECT_THAT(client_.Create(Proto<v1::Scenario>("gravity: nan")), bad("gravity is NaN"));
  EXPECT_THAT(client_.Create(Proto<v1::CreateSimulationRequest>("pacing {speed: 0}")),
              bad("pacing.speed is 0"));
  EXPECT_THAT(client_.CreateFromFile(WriteTempFile("bad.yaml", "\nrate: -1")), bad("bad.yaml:2"));
  EXPECT_THAT(client_.Attach("sim-0"), FailsAs(Code::kNotFound, "sim-0"));

  RemoteSimulation simulation = Create();
  Must(simulation.Step(5));
  const std::string before = simulation.state().SerializeAsString();
  const auto change = [&](const char* text) {
    return simulation.SetState({Proto<v1::RoverChange>(text)});
  };
  EXPECT_THAT(simulation.Step(0), bad("steps is 0"));
  EXPECT_THAT(simulation.Step(1, Proto<v1::Command>("torque: nan")), bad("torque is NaN"));
  EXPECT_THAT(simulation.Step(1, Proto<v1::Command>("wheels {name: 'spare'}")), bad("spare"));
  EXPECT_THAT(simulation.SendCommands({Proto<v1::RoverCommand>("rover: 'ghost'")}), bad("ghost"));
  EXPECT_THAT(change("chassis {position {x: nan}}"), bad("position.x is NaN"));
  EXPECT_THAT(change("chassis {position {x: 1} orientation {w: 2}}"), bad("has length 2"));
  EXPECT_THAT(change("rover: 'ghost'"), bad("ghost"));
  EXPECT_THAT(simulation.SetSoil("rate: 10"), bad("no `soil` key"));
  EXPECT_THAT(simulation.SetSoil("soil: {bekker: {preset: cheese}}"), bad("cheese"));
  EXPECT_THAT(simulation.SetSoil(Proto<v1::Soil>("rigid {friction: -1}")), bad("friction is -1"));
  EXPECT_THAT(simulation.SetPacing(Proto<v1::Pacing>("speed: nan")), bad("pacing.speed is NaN"));
  EXPECT_THAT(simulation.Watch([](const v1::WatchResponse&) { return false; }, -1),
              bad("max_rate"));
  Must(simulation.Refresh());
  EXPECT_TRUE(simulation.state().SerializeAsString() == before);
  EXPECT_EQ(Must(client_.List()).size(), 1);
}

TEST_F(Hosting, AnAbsentSolverIsNamedAndTheOldSoilStays) {
  const ReservedPort port;
  const std::string yaml =
      "soil: {remote: {address: '" + port.address() + "', connect_timeout: 0.1}}";
  const auto absent =
      FailsAs(Code::kUnavailable, "soil at " + port.address() + " could not be reached");
  EXPECT_THAT(client_.CreateFromText(yaml), absent);
  RemoteSimulation simulation = Create();
  EXPECT_THAT(simulation.SetSoil(yaml), absent);
  EXPECT_TRUE(simulation.Step().ok());
  EXPECT_EQ(Must(client_.List()).at(0).soil(), "rigid");
}

TEST_F(Hosting, SettingOnlyThePositionLeavesTheVelocityTheStepAndThePause) {
  RemoteSimulation simulation = Create();
  Must(simulation.Step(60, Proto<v1::Command>("wheel_speed: 5")));
  Must(simulation.SetPacing(Proto<v1::Pacing>("paused: true")));
  v1::Motion expected = RoverOf(simulation).chassis();
  ASSERT_GT(expected.linear_velocity().x(), 0.4);
  Must(simulation.SetState({Proto<v1::RoverChange>("chassis {position {x: 7 y: 8 z: 9}}")}));
  Must(simulation.Refresh());
  *expected.mutable_position() = Proto<v1::Vec3>("x: 7 y: 8 z: 9");
  EXPECT_EQ(RoverOf(simulation).chassis().DebugString(), expected.DebugString());
  EXPECT_TRUE(simulation.state().step() == 60 && simulation.state().epoch() == 1);
  EXPECT_TRUE(simulation.info().pacing().paused());
}

TEST_F(Hosting, AResetRunsAgainToTheSameBitsOnFreshSoil) {
  const ScriptedSolver solver(SoilMemory::kForwardOnly);
  RemoteSimulation simulation = Create(solver.Yaml());
  Must(simulation.Step(20));
  const std::string first = Bits(simulation);
  Must(simulation.Reset());
  Must(simulation.Step(20));
  EXPECT_TRUE(Bits(simulation) == first);
  EXPECT_EQ(simulation.state().epoch(), 1);
}

TEST_F(Hosting, TheSoilChangesBetweenStepsAndTheOldOneIsTornDown) {
  const ScriptedSolver solver(SoilMemory::kRollback);
  RemoteSimulation simulation = Create();
  for (int twice = 0; twice < 2; ++twice) {
    Must(simulation.SetSoil(solver.Yaml()));
    Must(simulation.Step(5));
    EXPECT_EQ(solver.script.live, 1);
  }
  EXPECT_EQ(simulation.info().soil(), "at " + solver.address());
  Must(simulation.SetSoil(Proto<v1::Soil>("bekker {}")));
  EXPECT_EQ(solver.script.live, 0);
  Must(simulation.Step(120));
  EXPECT_TRUE(simulation.state().step() == 130 && simulation.state().epoch() == 3);
  EXPECT_GT(RoverOf(simulation).wheels(0).sinkage(), 0.001);
}

TEST_F(Hosting, TheTerrainComesAsItIsInItsFileBesideTheScenario) {
  WriteTempFile(
      "yard/ramp.asc",
      "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 10\n0.4 0.5 0.6\n0.1 0.2 0.3\n");
  const auto scenario = WriteTempFile("yard/ramp.yaml", "terrain: {heightfield: {file: ramp.asc}}");
  const auto grid = std::get<2>(Must(Must(client_.CreateFromFile(scenario)).GetTerrain()));
  EXPECT_THAT(grid->heights, testing::ElementsAre(0.1, 0.2, 0.3, 0.4, 0.5, 0.6));
  const auto plane = std::get<1>(Must(Create("terrain: {plane: {slope_deg: 30}}").GetTerrain()));
  EXPECT_NEAR(plane.normal.x(), -0.5, 1e-15);
}

TEST_F(Hosting, AWatcherGetsThePresentStateThenTheLastAndEndsWithTheSimulation) {
  RemoteSimulation simulation = Create();
  Must(simulation.Step(3));
  std::vector<uint64_t> steps;
  const absl::Status status = RemoteSimulation(simulation)
                                  .Watch(
                                      [&](const v1::WatchResponse& next) {
                                        steps.push_back(next.state().step());
                                        if (steps.size() > 1) return true;
                                        for (int call = 0; call < 10; ++call)
                                          Must(simulation.Step());
                                        return simulation.Delete().ok();
                                      },
                                      /*max_rate=*/1e-300);
  EXPECT_TRUE(status.ok());
  EXPECT_THAT(steps, testing::ElementsAre(3, 13));
}

TEST(StatePublisher, AWatcherThatBlocksSkipsStatesAndDelaysNoPublisher) {
  StatePublisher publisher([] { return std::optional<double>(); });
  const auto publish = [&publisher](uint64_t step) {
    auto published = std::make_shared<v1::WatchResponse>();
    published->mutable_state()->set_step(step);
    publisher.Publish(published);
  };
  publish(0);
  std::vector<uint64_t> steps;
  publisher.Watch(Call{}, 1e6, [&](const v1::WatchResponse& next) {
    steps.push_back(next.state().step());
    for (uint64_t i = 1; i <= 100; ++i) publish(steps.back() + i);
    return steps.size() < 3;
  });
  EXPECT_THAT(steps, testing::ElementsAre(0, 100, 200));
}

TEST_F(Hosting, AnOpenedBodyIsCarriedByItsStrutsUntilItIsTornDown) {
  // The soil is this very server's, asked over the wire.
  v1::OpenBodyRequest open;
  open.mutable_scenario()->set_text("soil: {remote: {address: '" + address_ + "'}}");
  open.set_probe_terrain(true);
  const v1::OpenBodyResponse body = Must(client_.OpenBody(open));
  ASSERT_EQ(body.wheels_size(), 4);

  auto frame = Proto<v1::QueryChassisForcesRequest>("dt: 0.01 body {chassis {position {z: 0.23}}}");
  frame.set_simulation(body.simulation());
  v1::Motion& chassis = *frame.mutable_body()->mutable_chassis();
  double lift = 0;
  for (uint64_t step = 0; step < 300; ++step) {
    frame.set_step(step);
    lift = Must(client_.QueryChassisForces(frame)).wrench().force().z();
    const double rising = chassis.linear_velocity().z() + frame.dt() * (lift / 12 - 9.81);
    chassis.mutable_linear_velocity()->set_z(rising);
    chassis.mutable_position()->set_z(chassis.position().z() + frame.dt() * rising);
  }
  EXPECT_NEAR(lift, 12 * 9.81, 0.01);
  EXPECT_LT(chassis.position().z(), 0.23 - 0.02943);  // The struts' sag, and some sinkage.

  Must(client_.TearDown(body.simulation()));
  EXPECT_THAT(client_.QueryChassisForces(frame), FailsAs(Code::kNotFound, "OpenBody"));
}

TEST_F(Paced, TheClockNeverRunsAheadOfTheWallAndGivesTheBitsOfLockStep) {
  const std::string yaml = "rovers: [{commands: [{wheel_speed: 3}]}]";
  const WallClock::time_point start = WallClock::now();
  RemoteSimulation paced = CreatePaced(yaml, "speed: 4");
  ASSERT_TRUE(Comes(paced, [&] { return paced.state().time() > 1; }));
  EXPECT_LE(paced.state().time(), 4 * SecondsSince(start));
  EXPECT_GT(paced.info().real_time_factor(), 0);
  EXPECT_THAT(paced.Step(), FailsAs(Code::kFailedPrecondition, "SetPacing"));

  Must(paced.SetPacing(Proto<v1::Pacing>("paused: true")));
  Must(paced.Step());
  RemoteSimulation stepped = Create(yaml);
  Must(stepped.Step(paced.state().step()));
  EXPECT_TRUE(Bits(paced) == Bits(stepped));
  EXPECT_EQ(LatestStep(paced), stepped.state().step());
}

TEST_F(Paced, ASoilTooSlowForTheClockSlowsItAndStarvesNoCall) {
  const ScriptedSolver solver(SoilMemory::kForwardOnly);
  RemoteSimulation paced = CreatePaced(solver.Yaml(), "speed: 1e6");
  ASSERT_TRUE(Comes(paced, [&] { return paced.state().step() > 50; }));
  EXPECT_LT(paced.info().real_time_factor(), 1e5);
  Must(paced.SetPacing(std::nullopt));
  EXPECT_FALSE(paced.info().has_pacing());
  // This soil grows stronger with each query, so a skipped step would show.
  RemoteSimulation stepped = Create(solver.Yaml());
  Must(stepped.Step(paced.state().step()));
  EXPECT_TRUE(Bits(paced) == Bits(stepped));
}

TEST_F(Paced, AClientsCommandLapsesToABrakeButAScenariosDoesNot) {
  RemoteSimulation paced = CreatePaced(
      "rovers: [{name: driven}, {name: scripted, start: {y: 5}, commands: [{wheel_speed: 2}]}]",
      "speed: 5 command_timeout: 0.1");
  const auto drive = Proto<v1::RoverCommand>("rover: 'driven' command {wheel_speed: 4}");
  ASSERT_TRUE(Comes(paced, [&] { return paced.SendCommands({drive}).ok() && Spin(paced) > 3.9; }));
  ASSERT_TRUE(Comes(paced, [&] { return std::abs(Spin(paced)) < 1e-6; }));
  EXPECT_NEAR(Spin(paced, 1), 2, 1e-3);
}

TEST_F(Paced, ALapseDoesNotOverrideTheScenariosLaterCommand) {
  RemoteSimulation paced =
      CreatePaced("rovers: [{commands: [{time: 0.1, wheel_speed: 2}]}]", "paused: true");
  Must(paced.Step(30, Proto<v1::Command>("wheel_speed: 4")));
  Must(paced.SetPacing(Proto<v1::Pacing>("speed: 10 command_timeout: 0.01")));
  ASSERT_TRUE(Comes(paced, [&] { return paced.state().time() > 2; }));
  EXPECT_NEAR(Spin(paced), 2, 1e-3);
}

TEST_F(Paced, AFailurePausesTheClockAndShowsUntilItIsResumed) {
  ScriptedSolver solver;
  solver.script.fault_from_step = 10;
  solver.script.fault = Fault::kError;
  RemoteSimulation paced = CreatePaced(solver.Yaml(), "speed: 100");
  ASSERT_TRUE(Comes(paced, [&] { return paced.info().pacing().paused(); }));
  EXPECT_THAT(paced.info().error(), HasSubstr("the particles escaped"));
  EXPECT_EQ(paced.state().step(), 10);

  solver.script.fault = Fault::kNone;
  Must(paced.SetPacing(v1::Pacing()));
  EXPECT_TRUE(Comes(paced, [&] { return paced.state().step() > 10; }));
  EXPECT_EQ(paced.info().error(), "");
}

TEST_F(Hosting, TheExampleClientStopsAtItsGoal) {
  Process example("example_client", {address_});
  ASSERT_EQ(example.Wait(), 0) << example.err();
  EXPECT_NEAR(std::stod(example.out().substr(std::string("x = ").size())), 2, 0.02);
  EXPECT_TRUE(Must(client_.List()).empty());
}

TEST(Client, AnAbsentServerGetsAnErrorWithTheFix) {
  const ReservedPort port;
  EXPECT_THAT(Client::Connect(port.address(), {.connect_timeout = 0.1}),
              FailsAs(Code::kUnavailable, "rodasolo serve --listen " + port.address()));
  EXPECT_THAT(Client::Connect("localhost"), FailsWith("HOST:PORT"));
}

}  // namespace
}  // namespace rodasolo::test
