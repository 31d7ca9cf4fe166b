// The programs, as a user's shell runs them.
#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "absl/strings/str_split.h"
#include "net/grpc/signals.h"
#include "net/served.h"
#include "support/files.h"

namespace rodasolo::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::EndsWith;
using testing::MatchesRegex;
using testing::StartsWith;

constexpr const char* kDriving = R"(
duration: 3
terrain: {generated: {seed: 3, size: 12, craters: 3}}
rovers: [{preset: cart, start: {drop: 0.05}, commands: [{time: 0.5, speed: 0.4, yaw_rate: 0.2}]}]
)";

// `rodasolo run` on a scenario, with a CSV.
struct ScenarioRun {
  explicit ScenarioRun(const std::string& yaml, const std::string& terminal = "")
      : csv(WriteTempFile(RandomId("") + ".csv", "an earlier run")),
        process("rodasolo", {"run", WriteTempFile(RandomId("") + ".yaml", yaml), "--csv", csv},
                terminal) {}

  std::vector<std::string> Lines() const {
    return absl::StrSplit(ReadFile(csv), '\n', absl::SkipEmpty());
  }

  std::string csv;
  Process process;
};

void ExpectOneLineOfError(const std::vector<std::string>& arguments, int code,
                          const std::string& text) {
  Process process("rodasolo", arguments);
  EXPECT_EQ(process.Wait(), code);
  EXPECT_EQ(process.out(), "");
  EXPECT_THAT(process.err(), AllOf(MatchesRegex("error: [^\n]*\n"), testing::HasSubstr(text)));
}

TEST(Program, GivesItsVersionAndHelpWithExamples) {
  Process version("rodasolo", {"--version"});
  EXPECT_EQ(version.Wait(), 0);
  EXPECT_THAT(version.out(), MatchesRegex("rodasolo [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  for (const std::string name : {"run", "serve", "soil"}) {
    Process help("rodasolo", {name, "--help"});
    EXPECT_EQ(help.Wait(), 0);
    EXPECT_THAT(help.out(), ContainsRegex("Example.*rodasolo " + name));
  }
}

TEST(Program, EachMistakeGetsOneLineThatNamesIt) {
  const std::string sand = WriteTempFile("sand.yaml", kSand);
  ExpectOneLineOfError({"fly"}, 2, "fly");
  ExpectOneLineOfError({"run"}, 2, "SCENARIO");
  ExpectOneLineOfError({"run", "absent.yaml"}, 1, "absent.yaml");
  ExpectOneLineOfError({"run", WriteTempFile("typo.yaml", "\nrat: 3")}, 1, "typo.yaml:2");
  ExpectOneLineOfError({"run", sand, "--csv", sand + "/out.csv"}, 1, "cannot write " + sand);
  ExpectOneLineOfError({"run", sand, "--csv", sand}, 1, "this command reads");
  ExpectOneLineOfError({"soil", WriteTempFile("none.yaml", "rate: 3")}, 1, "no `soil` key");
  ExpectOneLineOfError({"soil", WriteTempFile("cheese.yaml", "soil: {bekker: {preset: cheese}}")},
                       1, "cheese.yaml:1");
  ExpectOneLineOfError({"soil", sand, "--connect", "127.0.0.1:1"}, 1, "--name NAME");
  ExpectOneLineOfError({"soil", sand, "--connect", "a:1", "--listen", "a:2"}, 1, "not both");
  ExpectOneLineOfError({"soil", sand, "--connect", "50051", "--name", "a"}, 1, "HOST:PORT");
  ExpectOneLineOfError({"run", WriteTempFile("named.yaml", "soil: {remote: {name: a}}")}, 1,
                       "named.yaml:1: soil.remote.name is \"a\", but nothing here listens");
  ExpectOneLineOfError({"serve", "--listen", "50051"}, 1, "HOST:PORT");
  ExpectOneLineOfError({"serve", "--listen", "127.0.0.1:99999"}, 1, "0 to 65535");
  ExpectOneLineOfError({"serve", "--listen", kAnyPort, "--soil", "absent.yaml"}, 1, "absent.yaml");
}

TEST(Program, AUsedPortIsRefusedAndItsServerStaysUp) {
  Process first("rodasolo", {"serve", "--listen", kAnyPort});
  const std::string address = first.Address();
  const std::string used = "cannot listen on " + address + ": the port is already in use";
  ExpectOneLineOfError({"serve", "--listen", address}, 1, used);
  ExpectOneLineOfError({"soil", WriteTempFile("sand.yaml", kSand), "--listen", address}, 1, used);
  EXPECT_TRUE(Must(Client::Connect(address)).List().ok());
}

TEST(ProgramDeathTest, AServerWhoseSoilNeverReturnsStillExitsOnASignal) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto serve = [] {
    const StopSignals signals;
    raise(SIGTERM);
    const auto hang = [] { std::this_thread::sleep_for(std::chrono::minutes(1)); };
    signals.AnnounceAndWait(kAnyPort, "");
    signals.Run(hang, {.seconds = 0.1});
  };
  EXPECT_EXIT(serve(), testing::ExitedWithCode(0), "still running");
}

TEST(ProgramDeathTest, LeavingWithoutACallIsToldToTheLog) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  const auto run = [] {
    const StopSignals signals;
    raise(SIGTERM);
    const auto log = [](const std::string& line) { std::fprintf(stderr, "<%s>", line.c_str()); };
    signals.Run([] { std::this_thread::sleep_for(std::chrono::minutes(1)); }, {0, 3, log});
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(3), "<a call is still running[^\n]*>$");
}

TEST(Program, ServeAnswersAnonymousQueriesOnDrySandOrOnTheSoilGiven) {
  const auto query = Proto<v1::QueryWheelContactRequest>(
      "wheels {radius: 0.25 width: 0.2 position {z: 0.23} ground {}}");
  const auto answer = [&](std::vector<std::string> arguments) {
    arguments.insert(arguments.end(), {"--listen", kAnyPort});
    const Process server("rodasolo", arguments);
    return Must(Must(Client::Connect(server.Address())).QueryWheelContact(query)).contacts().at(0);
  };
  const v1::ContactResult sand = answer({"soil", WriteTempFile("sand.yaml", kSand)});
  EXPECT_GT(sand.force().z(), 0);
  EXPECT_EQ(answer({"serve"}).force().z(), sand.force().z());
  const std::string ice = WriteTempFile("ice.yaml", "soil: {rigid: {friction: 0.1}}");
  EXPECT_EQ(answer({"serve", "--soil", ice}).rigid().friction(), 0.1);
}

TEST(Run, TheCsvHasTheFixedColumnsAndEveryBitOfTheState) {
  ScenarioRun run(std::string(kSand) + kDriving);
  ASSERT_EQ(run.process.Wait(), 0) << run.process.err();
  EXPECT_EQ(run.process.err(), "");
  EXPECT_THAT(run.Lines().at(0),
              StartsWith("step,time,rover,x,y,z,qw,qx,qy,qz,vx,vy,vz,wx,wy,wz,fl.load,fl.sinkage,"
                         "fl.slip,fl.spin,fl.torque,fl.compression,fr.load,"));
  const std::vector<CsvRow> rows = ReadCsv(run.csv);
  ASSERT_EQ(rows.size(), 181);
  for (size_t step = 0; step < rows.size(); ++step) ASSERT_EQ(rows[step].at("time"), step / 60.0);

  const Process server("rodasolo", {"serve", "--listen", kAnyPort});
  RemoteSimulation simulation =
      Must(Must(Client::Connect(server.Address())).CreateFromText(std::string(kSand) + kDriving));
  Must(simulation.Step(180));
  const v1::Motion& body = RoverOf(simulation).chassis();
  const v1::WheelReport& wheel = RoverOf(simulation).wheels(3);
  const CsvRow expected = {
      {"x", body.position().x()},         {"z", body.position().z()},
      {"qw", body.orientation().w()},     {"qz", body.orientation().z()},
      {"vy", body.linear_velocity().y()}, {"wx", body.angular_velocity().x()},
      {"rr.load", wheel.load()},          {"rr.sinkage", wheel.sinkage()},
      {"rr.slip", wheel.slip()},          {"rr.spin", wheel.spin()},
      {"rr.torque", wheel.torque()},      {"rr.compression", wheel.compression()}};
  for (const auto& [column, value] : expected) EXPECT_EQ(rows.back().at(column), value) << column;
}

TEST(Run, TheSummaryTellsWhatHappened) {
  // Rolling without slip, 0.1 m wheels at 5 rad/s cover 5 m in 10 s, less 2 cm to start at 0.6 g.
  ScenarioRun run(
      "{soil: {rigid: {friction: 0.6}}, rovers: [{name: cart, start: {heading_deg: 90}, commands: "
      "[{wheel_speed: 5}]}]}");
  ASSERT_EQ(run.process.Wait(), 0);
  EXPECT_THAT(
      run.process.out(),
      AllOf(ContainsRegex("simulated 10 s \\(600 steps\\) on soil rigid in .* real time"),
            ContainsRegex("cart\n +distance +4\\.9[0-9]+ m"), ContainsRegex("heading 90\\.0°"),
            ContainsRegex("solver misses +0\n +events +none")));
}

TEST(Run, RoversWithDifferentWheelsShareAHeaderAndNamesAreQuoted) {
  ScenarioRun run(R"(
duration: 0.025
rate: 100
rovers:
  - {name: 'a "b", c', wheels: [{name: 'x,y', position: [0, 0, -0.1]}]}
  - {name: d, start: {y: 5}, wheels: [{name: z, position: [0, 0, -0.1]}]})");
  ASSERT_EQ(run.process.Wait(), 0) << run.process.err();
  const std::vector<std::string> lines = run.Lines();
  ASSERT_EQ(lines.size(), 1 + 2 * 4);  // 2.5 steps round to 3.
  EXPECT_THAT(lines[0], AllOf(ContainsRegex(",wz,\"x,y.load\","), EndsWith(",z.compression")));
  EXPECT_THAT(lines[1], AllOf(StartsWith(R"(0,0,"a ""b"", c",)"), ContainsRegex("[0-9],{6}$")));
  EXPECT_THAT(lines[8], AllOf(StartsWith("3,0.03,d,"), ContainsRegex("[0-9],{7}[-0-9]")));
}

TEST(Run, AServedSoilGivesTheBitsOfTheEmbeddedOne) {
  for (const std::string soil : {kSand, "soil: {rigid: {friction: 0.6}}\n"}) {
    Process solver("rodasolo", {"soil", WriteTempFile("soil.yaml", soil), "--listen", kAnyPort});
    ScenarioRun embedded(soil + kDriving);
    ScenarioRun served("soil: {remote: {address: '" + solver.Address() + "'}}" + kDriving);
    ASSERT_EQ(embedded.process.Wait(), 0);
    ASSERT_EQ(served.process.Wait(), 0) << served.process.err();
    EXPECT_TRUE(embedded.Lines() == served.Lines()) << soil;
    solver.Signal(SIGINT);
    EXPECT_EQ(solver.Wait(), 0);
    EXPECT_EQ(solver.err(), "");
  }
}

TEST(Run, ASoilThatDialsInGivesTheEmbeddedBitsToOneRunAfterAnother) {
  ScenarioRun embedded(std::string(kSand) + kDriving);
  ASSERT_EQ(embedded.process.Wait(), 0);
  const ReservedPort port;
  Process solver("rodasolo", {"soil", WriteTempFile("sand.yaml", kSand), "--connect",
                              port.address(), "--name", "sand"});
  ASSERT_TRUE(Eventually([&] { return solver.err().starts_with("waiting: nothing listens at"); }));
  const std::string scenario = WriteTempFile(
      "dial.yaml", std::string("soil: {remote: {name: sand, connect_timeout: 30}}") + kDriving);
  for (int twice = 0; twice < 2; ++twice) {
    const std::string csv = WriteTempFile("dial.csv", "");
    Process run("rodasolo", {"run", scenario, "--listen", port.address(), "--csv", csv});
    ASSERT_EQ(run.Wait(), 0) << run.err();
    EXPECT_THAT(run.out(), StartsWith("listening on " + port.address() + "\nsimulated 3 s"));
    EXPECT_TRUE(ReadFile(csv) == ReadFile(embedded.csv));
  }
  solver.Signal(SIGINT);
  EXPECT_EQ(solver.Wait(), 0);
  const std::string attached = "attached to " + port.address() + " as sand\n";
  EXPECT_EQ(solver.out(), attached + attached);
}

TEST(Run, AFallbackFinishesTheRunAndIsWarnedOf) {
  ScriptedSolver solver;
  solver.script.fault_from_step = 99;
  solver.script.fault = Fault::kNan;
  ScenarioRun run(solver.Yaml(1000, ", fallback: {bekker: {preset: dry_sand}}"));
  EXPECT_EQ(run.process.Wait(), 0);
  EXPECT_THAT(run.process.err(),
              MatchesRegex("warning: .* falls back to soil bekker from step 99: .*NaN force.*\n"));
  EXPECT_EQ(ReadCsv(run.csv).back().at("step"), 600);
}

TEST_F(Served, TheExampleSoilDialsInAndIsSetUpAgainAfterItIsKilled) {
  const std::vector<std::string> arguments = {address_, "springy"};
  std::optional<Process> solver(std::in_place, "example_soil", arguments);
  const std::string yaml = "soil: {remote: {name: springy, connect_timeout: 30, timeout: 30}}";
  RemoteSimulation clean = Create(yaml);
  RemoteSimulation simulation = Create(yaml);
  Must(clean.Step(20));
  Must(simulation.Step(10));
  solver.emplace("example_soil", arguments);
  Must(simulation.Step(10));
  EXPECT_TRUE(Bits(simulation) == Bits(clean));
  EXPECT_THAT(server_.err(), ContainsRegex("solver \"springy\" has left"));
}

TEST(Run, OnTheExampleSoilACartSinksByItsWeightOverTheStiffnessAndDrives) {
  Process solver("example_soil", {kAnyPort});
  ScenarioRun run(
      "{duration: 4, rovers: [{commands: [{wheel_speed: 3}]}], soil: {remote: {address: '" +
      solver.Address() + "'}}}");
  ASSERT_EQ(run.process.Wait(), 0) << run.process.err();
  const CsvRow end = ReadCsv(run.csv).back();
  EXPECT_NEAR(end.at("fl.sinkage"), 12 * 9.81 / 4 / 5000, 1e-5);
  EXPECT_NEAR(end.at("vx"), 3 * 0.1, 1e-3);
  solver.Signal(SIGTERM);
  EXPECT_EQ(solver.Wait(), 0);
}

TEST(Run, AFailureKeepsTheRowsSoFar) {
  ScriptedSolver solver;
  solver.script.fault_from_step = 99;
  solver.script.fault = Fault::kNan;
  ScenarioRun run(solver.Yaml());
  EXPECT_EQ(run.process.Wait(), 1);
  EXPECT_THAT(run.process.err(), ContainsRegex("^error: .*soil at .*NaN force.*step 99"));
  EXPECT_EQ(ReadCsv(run.csv).back().at("step"), 99);
  EXPECT_EQ(solver.script.live, 0);
}

TEST(Run, ABadScenarioLeavesAnEarlierCsv) {
  ScenarioRun run("rovers: [{preset: tank}]");
  EXPECT_EQ(run.process.Wait(), 1);
  EXPECT_EQ(ReadFile(run.csv), "an earlier run");
}

TEST(Run, AFullDiskIsAnErrorHoweverShortTheRun) {
  if (!std::filesystem::exists("/dev/full")) GTEST_SKIP() << "there is no /dev/full";
  for (const char* yaml : {"duration: 0", "duration: 1e9"}) {
    ExpectOneLineOfError({"run", WriteTempFile("full.yaml", yaml), "--csv", "/dev/full"}, 1,
                         "cannot write /dev/full: No space left");
  }
}

TEST(Run, ASignalEndsItWithWholeRowsThoughItsSolverHangs) {
  ScriptedSolver solver;
  solver.script.fault_from_step = 30;
  solver.script.fault = Fault::kHang;
  for (const int signal : {SIGINT, SIGTERM}) {
    ScenarioRun run(solver.Yaml());
    ASSERT_TRUE(Eventually([&] { return solver.script.hanging == 1; }));
    run.process.Signal(signal);
    EXPECT_EQ(run.process.Wait(), 128 + signal);
    EXPECT_EQ(run.process.err(), "interrupted at step 30\n");
    EXPECT_EQ(run.Lines().size(), 1 + 31);
    EXPECT_THAT(ReadFile(run.csv), EndsWith("\n"));
    ASSERT_TRUE(Eventually([&] { return solver.script.hanging == 0; }));
  }
}

TEST(Run, ALongRunShowsABarOnlyOnATerminal) {
  const int terminal = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
  if (terminal < 0 || grantpt(terminal) != 0 || unlockpt(terminal) != 0) {
    GTEST_SKIP() << "there are no pseudo-terminals";
  }
  const std::vector<std::string> endless = {"run", WriteTempFile("endless.yaml", "duration: 1e9")};
  Process on_file("rodasolo", endless);
  Process on_terminal("rodasolo", endless, ptsname(terminal));
  std::string shown;
  EXPECT_TRUE(Eventually([&] {
    std::array<char, 256> bytes{};
    shown.append(bytes.data(), std::max<ssize_t>(read(terminal, bytes.data(), bytes.size()), 0));
    return std::ranges::count(shown, '%') >= 3;
  }));
  close(terminal);
  on_file.Signal(SIGINT);
  EXPECT_EQ(on_file.Wait(), 128 + SIGINT);
  EXPECT_THAT(on_file.err(), MatchesRegex("interrupted at step [0-9]+\n"));
}

}  // namespace
}  // namespace rodasolo::test
