// Checkpoints and recordings, as a user's shell makes and opens them.

#include "absl/strings/str_split.h"
#include "net/served.h"
#include "support/files.h"

namespace rodasolo::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::MatchesRegex;
using testing::Not;

// It drives in a circle, and crosses its own ruts after step 1000.
constexpr const char* kCircling = R"(
rate: 100
duration: 20
terrain: {generated: {seed: 3, size: 12, craters: 3}}
rovers: [{preset: cart, start: {drop: 0.05}, commands: [{time: 0.5, speed: 0.5, yaw_rate: 1.5}]}]
)";

std::string NewFile(const std::string& content = "") {
  return WriteTempFile(RandomId(""), content);
}

std::string SoilAt(const std::string& address, const std::string& more = "") {
  return "soil: {remote: {address: '" + address + "'" + more + "}}\n";
}

// Returns stdout.
std::string Succeed(const std::vector<std::string>& arguments) {
  Process process("rodasolo", arguments);
  EXPECT_EQ(process.Wait(), 0) << process.err();
  EXPECT_THAT(process.err(), Not(ContainsRegex("warning|error")));
  return process.out();
}

void ExpectRefusal(const std::vector<std::string>& arguments, const std::string& text) {
  Process process("rodasolo", arguments);
  EXPECT_EQ(process.Wait(), 1);
  EXPECT_THAT(process.err(), AllOf(MatchesRegex("error: [^\n]*\n"), HasSubstr(text)));
}

// The rows from `first` on, without the header.
std::vector<std::string> RowsOf(const std::string& csv, size_t first = 0) {
  const std::vector<std::string> lines = absl::StrSplit(ReadFile(csv), '\n', absl::SkipEmpty());
  return {lines.begin() + static_cast<ptrdiff_t>(std::min(1 + first, lines.size())), lines.end()};
}

struct SandSolver {
  Process process{"rodasolo", {"soil", NewFile(kSand), "--listen", kAnyPort}};
  std::string address = process.Address();
};

TEST(Checkpoint, SavedAtStep1000ItGivesTheSameBitsToStep2000InANewProcess) {
  const std::string scenario = NewFile(std::string(kSand) + kCircling);
  const std::string whole = NewFile();
  Succeed({"run", scenario, "--csv", whole});
  ASSERT_EQ(RowsOf(whole).size(), 2001);

  const std::string saved = NewFile();
  const std::string rest = NewFile();
  EXPECT_THAT(Succeed({"run", scenario, "--duration", "10", "--save", saved}), HasSubstr(saved));
  EXPECT_THAT(Succeed({"run", saved, "--duration", "20", "--csv", rest, "--save", saved}),
              HasSubstr("step 2000"));
  EXPECT_TRUE(RowsOf(rest) == RowsOf(whole, 1000));

  // With a served soil, whose process is new too.
  const std::string served = NewFile();
  {
    const SandSolver solver;
    Succeed(
        {"run", NewFile(SoilAt(solver.address) + kCircling), "--duration", "10", "--save", served});
  }
  const SandSolver moved;
  Succeed({"run", served, "--duration", "20", "--solver", moved.address, "--csv", rest});
  EXPECT_TRUE(RowsOf(rest) == RowsOf(whole, 1000));
}

TEST(Checkpoint, ASignalLetsASolverFinishItsStepAndSavesIt) {
  ScriptedSolver solver(SoilMemory::kForwardOnly);
  solver.script.fault_from_step = 30;
  solver.script.fault = Fault::kHang;
  const std::string scenario = NewFile(solver.Yaml() + "duration: 1e6");
  const std::string saved = NewFile();
  Process run("rodasolo", {"run", scenario, "--save", saved});
  ASSERT_TRUE(Eventually([&] { return solver.script.hanging == 1; }));
  run.Signal(SIGTERM);
  // Leaves time for the signal to cancel the query, which it must not do.
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  solver.script.fault = Fault::kNone;
  ASSERT_EQ(run.Wait(), 128 + SIGTERM) << run.err();
  const size_t step = std::stoul(run.err().substr(run.err().rfind(' ')));
  EXPECT_GT(step, 30);

  const std::string end = absl::StrCat(step / 60 + 2);
  const std::string whole = NewFile();
  const std::string rest = NewFile();
  Succeed({"run", scenario, "--duration", end, "--csv", whole});
  Succeed({"run", saved, "--duration", end, "--csv", rest});
  EXPECT_TRUE(RowsOf(rest) == RowsOf(whole, step));
}

TEST(Checkpoint, AKillLeavesTheLastWholeCheckpointAndARecordingToItsLastWholeStep) {
  const std::string scenario = NewFile(std::string(kSand) + kCircling);
  const std::string saved = NewFile();
  const std::string recording = NewFile();
  Process run("rodasolo", {"run", scenario, "--duration", "3000", "--record", recording, "--save",
                           saved, "--save-every", "0.001"});
  ASSERT_TRUE(Eventually([&] { return std::filesystem::file_size(recording) > 400'000; }));
  run.Signal(SIGKILL);
  ASSERT_EQ(run.Wait(), -SIGKILL);

  const std::string replayed = NewFile();
  Process replay("rodasolo", {"replay", recording, "--csv", replayed});
  ASSERT_EQ(replay.Wait(), 0) << replay.err();
  const size_t steps = RowsOf(replayed).size() - 1;
  EXPECT_THAT(replay.err(), ContainsRegex(absl::StrCat("warning: .* ", steps)));
  const std::string end = absl::StrCat(steps, "e-2");
  const std::string whole = NewFile();
  Succeed({"run", scenario, "--duration", end, "--csv", whole});
  EXPECT_TRUE(ReadFile(replayed) == ReadFile(whole));

  // A checkpoint comes after its step's entry, so the recording is never the one that is behind.
  const std::string rest = NewFile();
  Process again("rodasolo", {"run", saved, "--duration", end, "--csv", rest});
  ASSERT_EQ(again.Wait(), 0) << again.err();
  EXPECT_TRUE(RowsOf(rest) == RowsOf(whole, static_cast<size_t>(ReadCsv(rest).at(0).at("step"))));
}

TEST(Checkpoint, EachMistakeIsNamedBeforeTheRunAndLosesNothing) {
  const std::string scenario = NewFile("duration: 1");
  const std::string saved = NewFile();
  const std::string recording = NewFile();
  Succeed({"run", scenario, "--save", saved, "--record", recording});
  const std::string before = ReadFile(saved) + ReadFile(recording);

  ExpectRefusal({"run", scenario, "--save", scenario}, "--save");
  ExpectRefusal({"run", saved, "--record", saved}, "--record");
  ExpectRefusal({"run", scenario, "--csv", saved, "--save", saved}, "--csv");
  ExpectRefusal({"run", scenario, "--record", recording, "--save", saved + "/x"}, saved + "/x");
  ExpectRefusal({"run", scenario, "--save-every", "1"}, "--save-every");
  ExpectRefusal({"run", scenario, "--duration", "-1"}, "--duration");
  ExpectRefusal({"run", scenario, "--solver", "sand"}, "--solver");
  ExpectRefusal({"run", saved, "--duration", "2", "--solver", "sand"}, "built in");
  ExpectRefusal({"run", saved, "--duration", "0.5"}, "1 s");
  ExpectRefusal({"run", recording}, "rodasolo replay");
  const std::string truncated = NewFile(ReadFile(saved).substr(0, 500));
  ExpectRefusal({"run", truncated}, truncated);
  ExpectRefusal({"replay", saved}, "rodasolo run");
  ExpectRefusal({"replay", scenario}, scenario);
  ExpectRefusal({"replay", scenario + ".absent"}, scenario + ".absent");
  ExpectRefusal({"replay", recording, "--csv", recording}, "--csv");
  EXPECT_TRUE(ReadFile(saved) + ReadFile(recording) == before);
}

// It is forward-only, and offers no Save.
class UnsaveableSoil final : public Soil {
 public:
  std::string Name() const override { return "unsaveable"; }
  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    for (const WheelState& wheel : query.wheels) {
      if (!wheel.ground || wheel.ground->gap >= 0) continue;
      contacts.push_back({wheel.id, wheel.ground->normal * (++stiffness_ * -wheel.ground->gap)});
    }
    return absl::OkStatus();
  }

 private:
  double stiffness_ = 5000;  // N/m.
};

TEST(Replay, WithItsSolverGoneItWritesTheSameCsvThoughThatSolverCouldNotSave) {
  auto solver =
      Must(SoilServer::Start(kAnyPort, [] { return std::make_unique<UnsaveableSoil>(); }));
  const std::string scenario = NewFile(SoilAt(solver->address()) + kCircling);
  const std::string first = NewFile("an earlier run");
  ExpectRefusal({"run", scenario, "--csv", first, "--save", NewFile()}, solver->address());
  EXPECT_EQ(ReadFile(first), "an earlier run");

  const std::string recording = NewFile();
  const std::string summary =
      Succeed({"run", scenario, "--duration", "3", "--csv", first, "--record", recording});
  solver.reset();
  const std::string second = NewFile();
  EXPECT_THAT(Succeed({"replay", recording, "--csv", second}),
              testing::EndsWith(summary.substr(summary.find('\n')) +
                                "all 300 steps have the bits of the recording\n"));
  EXPECT_TRUE(ReadFile(first) == ReadFile(second));
}

TEST(Replay, ARunThatItsSolverEndedPlaysUpToThatFailure) {
  ScriptedSolver solver;
  solver.script.fault_from_step = 20;
  solver.script.fault = Fault::kNan;
  const std::string recording = NewFile();
  ExpectRefusal({"run", NewFile(solver.Yaml()), "--record", recording}, "NaN");
  Process replay("rodasolo", {"replay", recording});
  EXPECT_EQ(replay.Wait(), 0);
  EXPECT_THAT(replay.err(), MatchesRegex("warning: .*step 21: .*NaN[^\n]*\n"));
  EXPECT_THAT(replay.out(), HasSubstr("all 20 steps"));
}

TEST(Replay, AFallbackTakesOverAtTheSameStepInAReplayAndStaysInACheckpoint) {
  ScriptedSolver solver;
  solver.script.fault_from_step = 82;
  solver.script.fault = Fault::kError;
  const std::string scenario =
      NewFile(SoilAt(solver.address(), ", fallback: {bekker: {}}") + kCircling);
  const auto expect_failover = [](const std::vector<std::string>& arguments) {
    Process process("rodasolo", arguments);
    EXPECT_EQ(process.Wait(), 0) << process.err();
    EXPECT_THAT(process.out(), ContainsRegex("fallback.*bekker.*step 82.*particles escaped"));
  };
  const std::string whole = NewFile();
  const std::string again = NewFile();
  const std::string file = NewFile();
  expect_failover({"run", scenario, "--duration", "3", "--csv", whole, "--record", file});
  expect_failover({"replay", file, "--csv", again});
  EXPECT_TRUE(ReadFile(again) == ReadFile(whole));
  const std::string saved = NewFile();
  const std::string rest = NewFile();
  expect_failover({"run", scenario, "--duration", "2", "--save", saved});
  expect_failover({"run", saved, "--duration", "3", "--csv", rest});
  EXPECT_TRUE(RowsOf(rest) == RowsOf(whole, 200));
}

TEST(Summary, OnSoilEachWheelsImpulseCarriesItsShareOfTheWeightAndRigidGroundHasNone) {
  // A quarter of 12 kg for 10 s is 294.3 N·s.
  const ScriptedSolver solver;
  EXPECT_THAT(Succeed({"run", NewFile(solver.Yaml())}),
              ContainsRegex("impulse, N·s +returned x +y +z +applied x +y +z +apart\n +fl +0.00 "
                            "+0.00 +29[34]\\.[0-9]+ +0.00 +0.00 +294\\.30 +0\\.[0-9]%"));
  EXPECT_THAT(Succeed({"run", NewFile("duration: 1")}), Not(HasSubstr("impulse")));
}

}  // namespace
}  // namespace rodasolo::test
