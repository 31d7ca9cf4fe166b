// Whatever is done to a simulation, a snapshot or a recording from any moment repeats the rest.
#include <google/protobuf/text_format.h>

#include <map>
#include <random>

#include "base/error.h"
#include "io/builtin_soils/soils.h"
#include "io/snapshot/bytes.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

// A built-in soil, some of whose queries fail: half before it has seen them, and half after.
class FlakySoil final : public Soil {
 public:
  explicit FlakySoil(std::unique_ptr<Soil> soil) : soil_(std::move(soil)) {}

  std::string Name() const override { return soil_->Name(); }
  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override { return soil_->SetUp(setup); }
  absl::StatusOr<std::string> Save() override { return soil_->Save(); }
  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    return soil_->Restore(saved, epoch);
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    const uint64_t hash = (7 * query.id.step + 11 * query.id.substep + 5 * query.id.attempt) % 29;
    if (hash == 3) return absl::UnavailableError("went away");
    RODASOLO_RETURN_IF_ERROR(soil_->QueryWheelContact(query, contacts));
    return hash == 17 ? absl::DeadlineExceededError("was late") : absl::OkStatus();
  }

 private:
  std::unique_ptr<Soil> soil_;
};

absl::StatusOr<std::unique_ptr<Soil>> MakeFlakySoil(const v1::Soil& settings,
                                                    const ResourceLimits& /*limits*/) {
  RODASOLO_ASSIGN_OR_RETURN(std::unique_ptr<Soil> soil, MakeBuiltinSoil(settings, kNoLimits));
  return std::make_unique<FlakySoil>(std::move(soil));
}

template <typename Message>
Message Parsed(const std::string& text) {
  Message message;
  if (!google::protobuf::TextFormat::ParseFromString(text, &message)) Must(Invalid("bad: ", text));
  return message;
}

template <typename Message>
google::protobuf::RepeatedPtrField<Message> One(const std::string& text) {
  google::protobuf::RepeatedPtrField<Message> list;
  *list.Add() = Parsed<Message>(text);
  return list;
}

using Action = std::function<void(Simulation&)>;

Action RandomAction(std::mt19937& random, const std::string& rover) {
  const auto pick = [&](const std::vector<std::string>& texts) {
    return texts[random() % texts.size()];
  };
  const auto kind = random() % 200;
  if (kind < 8) {
    const auto commands = One<v1::RoverCommand>(
        absl::StrCat("command {",
                     pick({"speed: 0.5 yaw_rate: 0.4", "torque: 1", "throttle: 0.6 steer: 0.5",
                           "brake: 1", "wheel_speed: -3", ""}),
                     "}"));
    return [=](Simulation& simulation) { Must(simulation.SetCommands(commands)); };
  }
  if (kind < 12) {
    const auto changes = One<v1::RoverChange>(absl::StrCat(
        "rover: '", rover, "' chassis {",
        pick({"linear_velocity {z: 1.5}", "linear_velocity {y: 0.5}", "angular_velocity {x: 6}"}),
        "}"));
    return [=](Simulation& simulation) { Must(simulation.SetState(changes)); };
  }
  if (kind < 13) {
    const auto soil = Parsed<v1::Soil>(pick({"rigid {}", "bekker {preset: 'lunar'}"}));
    return [=](Simulation& simulation) { Must(simulation.SetSoil(soil, kNoLimits)); };
  }
  if (kind < 14) return [](Simulation& simulation) { Must(simulation.Reset()); };
  return [](Simulation& simulation) { std::ignore = simulation.Step(); };
}

std::vector<std::string> VariedScenarios() {
  const std::string sand = "soil: {bekker: {preset: dry_sand}}\n";
  const std::string rough =
      "terrain: {generated: {seed: 5, size: 8, cell: 0.2, craters: 2, "
      "crater_diameter: 2, rocks: 30, clear_radius: 1}}\n";
  return {
      sand +
          "rovers: [{preset: cart, start: {drop: 0.3}, commands: [{time: 0.6, torque: 0.8}, "
          "{time: 1.5, brake: 1}]}]",
      sand + rough + "rovers: [{preset: curiosity, commands: [{speed: 0.1, yaw_rate: 0.05}]}]",
      sand +
          "solver: {attempts: 3, substeps: 2}\nrovers: [{preset: leo, commands: [{speed: 0.3}]}]",
      rough + "soil: {prototype: {}}\nrovers: [{preset: prototype, commands: [{throttle: 0.3}]}]",
      R"(terrain: {bodies: [{box: [3, 3, 0.2], velocity: [0.2, 0, 0], angular_velocity: [0, 0, 0.5]},
                           {sphere: 0.5, position: [0.9, 0, 0.3], sensor: true, name: goal}]}
rovers:
  - {preset: cart, every_wheel: {probe_every: 3}, commands: [{speed: 1}]}
  - {preset: cart, start: {x: 1.1, heading_deg: 180}, commands: [{speed: 1}]}
  - {preset: leo, start: {x: 0.1}}
  - {preset: tracked, start: {y: 5}, commands: [{throttle: 0.5, steer: 0.7}]})",
      sand +
          "rate: 20\nrovers: [{preset: cart, commands: [{wheel_speed: 30}]}]\n"
          "terrain: {bodies: [{box: [0.2, 3, 2], position: [0.6, 0, 0], friction: 0}]}",
      sand + "coupling: explicit\nrate: 1000\nrovers: [{preset: buggy, commands: [{throttle: 1}]}]",
      sand + "rovers: [{urdf: '" + SourcePath("examples/scenarios/rocker.urdf").string() + "'}]",
  };
}

// The state in a snapshot, without its epoch.
std::string SavedBits(Simulation& simulation) {
  Snapshot snapshot = Must(simulation.TakeSnapshot());
  snapshot.state.clear_epoch();
  return snapshot.state.SerializeAsString() + snapshot.soil_state;
}

constexpr int kActions = 200;

TEST(Snapshots, FromAnyMomentOfAnyRunTheRestHasTheSameBits) {
  constexpr int kCompared = 25;
  int interrupted = 0;
  int teleported = 0;
  int with_events = 0;
  uint32_t seed = 0;
  for (const std::string& yaml : VariedScenarios()) {
    SCOPED_TRACE(yaml);
    std::mt19937 random(++seed);
    const auto first = Must(Create(yaml, MakeFlakySoil));
    std::vector<Action> actions;
    std::vector<std::string> bits;
    std::map<int, Snapshot> snapshots;  // By the action that came last.
    std::map<int, std::string> saved_later;
    for (int i = 0; i < kActions + kCompared; ++i) {
      actions.push_back(RandomAction(random, first->scenario().rovers(0).name()));
      actions[i](*first);
      bits.push_back(StateBits(*first));
      if (snapshots.contains(i - kCompared)) saved_later[i - kCompared] = SavedBits(*first);
      Snapshot snapshot = Must(first->TakeSnapshot());
      const bool midway = snapshot.state.interruption().ticks() > 0;
      const bool rare = midway || snapshot.state.soil_awaits_jump();
      if (i >= kActions || random() % (rare ? 2 : 25) != 0) continue;
      interrupted += midway ? 1 : 0;
      teleported += snapshot.state.soil_awaits_jump() ? 1 : 0;
      with_events += snapshot.state.event_count() > 0 ? 1 : 0;
      snapshots.emplace(i, std::move(snapshot));
    }

    for (const auto& [at, snapshot] : snapshots) {
      const auto fresh = ResumeThroughAFile(snapshot, MakeFlakySoil);
      const uint64_t epoch = first->epoch();
      EXPECT_THAT(Must(first->Restore(Must(SnapshotOf(BytesOf(snapshot))), kNoLimits)),
                  testing::IsEmpty());
      EXPECT_GT(first->epoch(), epoch);
      for (Simulation* again : {fresh.get(), first.get()}) {
        for (int i = at; i <= at + kCompared; ++i) {
          if (i > at) actions[i](*again);
          ASSERT_TRUE(StateBits(*again) == bits[i]) << "saved after " << at << ", differs at " << i;
        }
        EXPECT_TRUE(SavedBits(*again) == saved_later[at]) << "saved after " << at;
      }
    }
  }
  EXPECT_GT(interrupted, 5);
  EXPECT_GT(teleported, 5);
  EXPECT_GT(with_events, 5);
}

TEST(Recordings, FromAnyMomentOfAnyRunTheReplayHasTheSameBitsWithNoSoil) {
  std::map<Replay::Event, int> seen;
  uint32_t seed = 100;
  for (const std::string& yaml : VariedScenarios()) {
    SCOPED_TRACE(yaml);
    std::mt19937 random(++seed);
    const auto first = Must(Create(yaml, MakeFlakySoil));
    const auto unrecorded = Must(Create(yaml, MakeFlakySoil));
    const Snapshot start = Must(first->TakeSnapshot());
    // Two overlap, and the second begins part-way through the run.
    const std::map<int, int> spans = {{0, 120}, {1 + static_cast<int>(random() % 60), kActions}};
    std::map<int, std::string> files;
    std::vector<std::string> bits;
    for (int i = 0; i <= kActions; ++i) {
      bits.push_back(StateBits(*first, true));
      for (const auto& [from, to] : spans) {
        if (i == from) RecordInto(*first, absl::StrCat(from), files[from]);
        EXPECT_TRUE(i != to || first->StopRecording(absl::StrCat(from)));
      }
      const Action act = i == 100 ? [&](Simulation& each) { Must(each.Restore(start, kNoLimits)); }
                                  : RandomAction(random, first->scenario().rovers(0).name());
      act(*first);
      act(*unrecorded);
    }
    EXPECT_TRUE(StateBits(*first) == StateBits(*unrecorded));

    for (const auto& [from, to] : spans) {
      const auto replay = Must(Replay::Open(SourceOf(files[from])));
      for (int i = from; i <= to; ++i) {
        if (i > from) ++seen[Must(replay->Next())];
        ASSERT_TRUE(StateBits(*replay, true) == bits[i]) << "from " << from << ", differs at " << i;
      }
      EXPECT_EQ(Must(replay->Next()), Replay::Event::kEnd);
      EXPECT_TRUE(replay->difference().ok());
    }
  }
  EXPECT_THAT(seen, testing::SizeIs(4));  // Steps, failed steps, changes, and resets or restores.
}

}  // namespace
}  // namespace rodasolo::test
