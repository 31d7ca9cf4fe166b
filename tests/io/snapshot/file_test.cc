// What the files hold, and what happens to one that is truncated, damaged or foreign.
#include <algorithm>
#include <random>
#include <stop_token>

#include "io/snapshot/bytes.h"
#include "io/text/text.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;

auto IsInvalid() { return HasCode(absl::StatusCode::kInvalidArgument); }

auto DiffersAtStep(int step) {
  return AllOf(HasCode(absl::StatusCode::kFailedPrecondition),
               FailsWith(absl::StrCat("step ", step, ":")));
}

constexpr const char* kSmall = R"(
terrain: {heightfield: {heights: [0, 0, 0, 0], columns: 2, cell: [9, 9]}}
rovers: [{wheels: [{position: [0, 0, -0.1]}], commands: [{wheel_speed: 2}]}])";

constexpr const char* kOnSand =
    "{soil: {bekker: {preset: dry_sand}}, rovers: [{preset: cart, commands: [{speed: 0.4}]}]}";

Snapshot SnapshotAfter(const std::string& yaml, int steps) {
  const auto simulation = Must(Create(yaml));
  Advance(*simulation, steps);
  return Must(simulation->TakeSnapshot());
}

// The same recording, with each entry passed through `change`; from `version`, if one is given.
std::string Rewritten(const std::string& bytes,
                      const std::function<void(v1::RecordingEntry&)>& change,
                      const std::string& version = "") {
  FrameReader frames(SourceOf(bytes), kNoLimits);
  Snapshot start = Must(ReadSnapshot(frames, FileKind::kRecording));
  if (!version.empty()) start.header.mutable_build()->set_version(version);
  std::string out = BytesOf(start, FileKind::kRecording);
  for (v1::RecordingEntry entry; Must(frames.Read(&entry));) {
    change(entry);
    AppendFrame(entry, out);
  }
  return out;
}

TEST(SnapshotFile, TruncatedOrChangedAtAnyByteItIsRefused) {
  const std::string bytes = BytesOf(SnapshotAfter(kSmall, 5));
  ASSERT_TRUE(SnapshotOf(bytes).ok());
  for (size_t at = 0; at < bytes.size(); ++at) {
    ASSERT_THAT(SnapshotOf(bytes.substr(0, at)), IsInvalid()) << at;
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ (1 << at % 8));
    ASSERT_THAT(SnapshotOf(changed), IsInvalid()) << at;
  }
  EXPECT_THAT(SnapshotOf(bytes + "x"), IsInvalid());
}

TEST(SnapshotFile, AnotherKindOrANewerFormatIsNamedWithTheFix) {
  Snapshot snapshot = SnapshotAfter(kSmall, 0);
  EXPECT_THAT(SnapshotOf(BytesOf(snapshot, FileKind::kRecording)), FailsWith("rodasolo replay"));
  EXPECT_THAT(PlayAll(BytesOf(snapshot)), FailsWith("rodasolo run"));
  std::string newer = BytesOf(snapshot);
  newer[16] = 2;
  EXPECT_THAT(SnapshotOf(newer), AllOf(IsInvalid(), FailsWith("format 2")));

  // A kind of soil from a later release must not be taken for rigid ground.
  ASSERT_TRUE(snapshot.soil.mutable_soil()->ParseFromString({"\xfa\x07\x00", 3}));
  EXPECT_THAT(SnapshotOf(BytesOf(snapshot)),
              AllOf(IsInvalid(), FailsWith(snapshot.header.build().version())));
}

TEST(SnapshotFile, TheWarningOfAnotherBuildIsUtf8WhateverItsId) {
  Snapshot snapshot = Must(TestRun(kOnSand).simulation().TakeSnapshot());
  snapshot.header.mutable_build()->set_id("1234567é");
  EXPECT_TRUE(IsUtf8(ResumeThroughAFile(snapshot)->warnings().at(0)));
}

TEST(SnapshotFile, AnotherBuildWarnsAndWithoutTheSolversHintsThePhysicsIsTheSame) {
  TestRun first(kOnSand);
  first.Run(2);
  Snapshot snapshot = Must(first.simulation().TakeSnapshot());
  EXPECT_THAT(ResumeThroughAFile(snapshot)->warnings(), testing::IsEmpty());
  snapshot.header.mutable_build()->set_target("NEON");
  snapshot.state.mutable_rovers(0)->mutable_motion()->clear_hints();
  for (auto& wheel : *snapshot.state.mutable_rovers(0)->mutable_motion()->mutable_wheels()) {
    wheel.clear_hints();
  }
  const auto again = ResumeThroughAFile(snapshot);
  EXPECT_THAT(again->warnings(), ElementsAre(testing::HasSubstr("NEON")));
  Advance(*again, 120);
  v1::SimulationState state;
  again->ReadState(&state);
  EXPECT_NEAR(state.rovers(0).distance(), first.Run(2).rover().distance(), 1e-3);
}

// Changes one field, at any depth, to a value that a careless writer might give it.
void Corrupt(google::protobuf::Message& message, std::mt19937& random) {
  using Field = google::protobuf::FieldDescriptor;
  const auto& reflection = *message.GetReflection();
  const auto& type = *message.GetDescriptor();
  const Field* field = type.field(static_cast<int>(random() % type.field_count()));
  const auto number =
      std::array<double, 8>{NAN, INFINITY, 0, -1, 1e14, -1e90, 1e-300, 7}[random() % 8];
  const auto count = std::array<uint32_t, 4>{0, 1, 1000, UINT32_MAX}[random() % 4];
  if (field->is_repeated()) {
    const int size = reflection.FieldSize(message, field);
    if (size == 0) return;
    if (field->message_type() == nullptr || random() % 10 == 0) {
      reflection.RemoveLast(&message, field);
    } else {
      Corrupt(
          *reflection.MutableRepeatedMessage(&message, field, static_cast<int>(random() % size)),
          random);
    }
  } else if (field->message_type() != nullptr && random() % 10 != 0) {
    Corrupt(*reflection.MutableMessage(&message, field), random);
  } else if (field->cpp_type() == Field::CPPTYPE_DOUBLE) {
    reflection.SetDouble(&message, field, number);
  } else if (field->cpp_type() == Field::CPPTYPE_UINT32) {
    reflection.SetUInt32(&message, field, count);
  } else if (field->cpp_type() == Field::CPPTYPE_INT32) {
    reflection.SetInt32(&message, field, static_cast<int32_t>(count));
  } else if (field->cpp_type() == Field::CPPTYPE_UINT64) {
    reflection.SetUInt64(&message, field, uint64_t{count} * count);
  } else if (field->cpp_type() == Field::CPPTYPE_ENUM) {
    reflection.SetEnumValue(&message, field, static_cast<int>(count));
  } else {
    reflection.ClearField(&message, field);
  }
}

TEST(SnapshotFile, ABadValueUnderAGoodChecksumIsRefusedWithNoChangeOrElseRuns) {
  const auto simulation = Must(Create(R"(
soil: {bekker: {preset: dry_sand}}
terrain: {generated: {size: 6, cell: 0.5, craters: 0},
          bodies: [{box: [0.2, 3, 2], position: [0.52, 0, 0]}, {sphere: 1, sensor: true}]}
rovers: [{preset: cart, every_wheel: {probe_every: 4}, commands: [{speed: 0.4}]}])"));
  Advance(*simulation, 10);
  const Snapshot valid = Must(simulation->TakeSnapshot());
  ASSERT_GT(valid.state.events_size(), 0);
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 1500; ++round) {
    Snapshot snapshot = valid;
    v1::SavedMotion& motion = *snapshot.state.mutable_rovers(0)->mutable_motion();
    const std::array<google::protobuf::Message*, 3> parts = {&snapshot.state, &motion,
                                                             motion.mutable_wheels(round % 4)};
    Corrupt(*parts[round % 3], random);
    Must(simulation->Restore(valid, kNoLimits));
    const std::string before = StateBits(*simulation, true);
    if (const absl::Status status = simulation->Restore(snapshot, kNoLimits).status();
        !status.ok()) {
      ++refused;
      ASSERT_THAT(status, IsInvalid());
      ASSERT_TRUE(StateBits(*simulation, true) == before);
      continue;
    }
    StateBits(*simulation);
    for (int i = 0; i < 2; ++i) std::ignore = simulation->Step();
  }
  EXPECT_GT(refused, 100);
}

TEST(SnapshotFile, AWriteThatFailsLeavesTheOldFileAndNoOther) {
  const fs::path folder = WriteTempFile("replace", "");
  fs::remove(folder);
  fs::create_directory(folder);
  const std::string path = folder / "run.snap";
  Must(SaveSnapshotFile(SnapshotAfter(kSmall, 3), path));
  EXPECT_THAT(ReplaceFile(path,
                          [&](const ByteSink& write) {
                            Must(write("half"));
                            EXPECT_EQ(Must(LoadSnapshotFile(path, kNoLimits)).state.step(), 3);
                            return absl::UnavailableError("no space");
                          }),
              HasCode(absl::StatusCode::kUnavailable));
  Must(CheckReplaceable(path));
  EXPECT_EQ(Must(LoadSnapshotFile(path, kNoLimits)).state.step(), 3);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder), {}), 1);

  fs::create_symlink(path, folder / "latest");
  Must(SaveSnapshotFile(SnapshotAfter(kSmall, 4), folder / "latest"));
  EXPECT_EQ(Must(LoadSnapshotFile(path, kNoLimits)).state.step(), 4);
  EXPECT_THAT(CheckReplaceable(folder), FailsWith(folder.string()));
}

TEST(Snapshots, TheyShareTheirTerrainAndOneOfAnotherScenarioIsRefusedByName) {
  const auto simulation = Must(Create(kSmall));
  const Snapshot one = Must(simulation->TakeSnapshot());
  const Snapshot two = Must(simulation->TakeSnapshot());
  using Grid = std::shared_ptr<const HeightGrid>;
  EXPECT_EQ(one.scenario, two.scenario);
  EXPECT_EQ(
      std::get<Grid>(Must(Simulation::Resume(two, BuiltinSoils(), "b", kNoLimits))->surface()),
      std::get<Grid>(simulation->surface()));

  const std::string yaml = kSmall;
  EXPECT_TRUE(simulation->Restore(SnapshotAfter("duration: 3" + yaml, 2), kNoLimits).ok());
  EXPECT_THAT(simulation->Restore(SnapshotAfter("rate: 30" + yaml, 1), kNoLimits),
              FailsWith("`rate`"));
  std::string higher = yaml;
  higher.replace(higher.find("[0, 0, 0, 0]"), 2, "[1");
  EXPECT_THAT(simulation->Restore(SnapshotAfter(higher, 1), kNoLimits), FailsWith("`terrain`"));
  EXPECT_EQ(simulation->step(), 2);
}

TEST(Snapshots, ASoilThatCannotSaveIsRefusedByNameUnlessItIsStateless) {
  const QueryLaw air = [](const ContactQuery&, std::vector<ContactResult>&) {
    return absl::OkStatus();
  };
  for (const SoilMemory memory : {SoilMemory::kRollback, SoilMemory::kForwardOnly}) {
    const auto status = Must(Create("{}", SoilOf(air, {memory})))->TakeSnapshot().status();
    EXPECT_TRUE(absl::IsFailedPrecondition(status));
    EXPECT_THAT(status, FailsWith("under test"));
  }
  const SoilFactory stateless = SoilOf(air, {SoilMemory::kStateless});
  const Snapshot snapshot = Must(Must(Create("{}", stateless))->TakeSnapshot());
  EXPECT_EQ(ResumeThroughAFile(snapshot, stateless)->epoch(), 1);
  EXPECT_THAT(Simulation::Resume(snapshot, SoilOf(air), "b", kNoLimits), FailsWith("RestoreSoil"));
}

TEST(Snapshots, ASoilThatRefusesItsStateLeavesTheRunAsItWas) {
  TestRun run(kOnSand);
  TestRun untouched(kOnSand);
  run.Run(0.5);
  for (const char* yaml : {kOnSand,
                           "{soil: {bekker: {preset: lunar}}, rovers: [{preset: cart, "
                           "commands: [{speed: 0.4}]}]}"}) {
    Snapshot snapshot = SnapshotAfter(yaml, 5);
    snapshot.soil_state.pop_back();
    EXPECT_THAT(run.simulation().Restore(snapshot, kNoLimits), FailsWith("soil bekker"));
  }
  EXPECT_TRUE(StateBits(run.Run(0.5).simulation(), true) ==
              StateBits(untouched.Run(1).simulation(), true));
}

TEST(RecordingFile, TruncatedAtAnyByteItPlaysToItsLastWholeStep) {
  const auto simulation = Must(Create(kSmall));
  std::string bytes;
  RecordInto(*simulation, "r", bytes);
  std::vector<size_t> ends = {bytes.size()};  // Of the start, and of each step.
  for (int i = 0; i < 4; ++i) {
    Must(simulation->Step());
    ends.push_back(bytes.size());
  }
  simulation->StopRecordings();
  for (size_t at = 1; at <= bytes.size(); ++at) {
    const auto whole = std::ranges::upper_bound(ends, at) - ends.begin();
    const absl::StatusOr<uint64_t> step = PlayAll(bytes.substr(0, at));
    if (whole == 0) {
      ASSERT_THAT(step, IsInvalid()) << at;
    } else {
      ASSERT_EQ(Must(step), whole - 1) << at;
    }
  }
  for (size_t at = ends[2]; at < ends[3]; ++at) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ 0x10);
    ASSERT_THAT(PlayAll(changed), FailsWith(absl::StrCat("byte ", ends[2], ", after step 2")));
  }
}

TEST(RecordingFile, AStepThatWasCancelledBeforeItsQueryIsReplayed) {
  const auto simulation = Must(Create(kOnSand));
  std::string bytes;
  RecordInto(*simulation, "r", bytes);
  Advance(*simulation, 5);
  std::stop_source source;
  source.request_stop();
  EXPECT_THAT(simulation->Step(source.get_token()), HasCode(absl::StatusCode::kCancelled));
  Advance(*simulation, 5);
  simulation->StopRecordings();
  EXPECT_EQ(Must(PlayAll(bytes)), 10);
}

TEST(RecordingFile, TheFirstStepThatDiffersIsNamed) {
  const auto simulation = Must(Create(kOnSand));
  std::string bytes;
  RecordInto(*simulation, "r", bytes);
  Advance(*simulation, 60);
  simulation->StopRecordings();
  const auto with_step_41 = [&](const std::function<void(v1::RecordedStep&)>& change) {
    return PlayAll(Rewritten(bytes, [&](v1::RecordingEntry& entry) {
      if (entry.steps_done() == 41) change(*entry.mutable_step());
    }));
  };
  EXPECT_EQ(Must(with_step_41([](v1::RecordedStep&) {})), 60);
  EXPECT_THAT(with_step_41([](v1::RecordedStep& step) {
                v1::Vec3& force = *step.mutable_answers(0)->mutable_contacts(2)->mutable_force();
                force.set_z(force.z() * (1 + 1e-12));
              }),
              DiffersAtStep(41));
  EXPECT_THAT(with_step_41([](v1::RecordedStep& step) { step.clear_answers(); }),
              DiffersAtStep(41));
  EXPECT_THAT(with_step_41([](v1::RecordedStep& step) {
                step.mutable_answers(0)->mutable_contacts(0)->set_wheel_id(99);
              }),
              DiffersAtStep(41));
}

TEST(RecordingFile, AnotherBuildWithDifferentResultsStillGivesEveryStateAsRecorded) {
  const auto simulation = Must(Create(kOnSand));
  std::string bytes;
  RecordInto(*simulation, "r", bytes);
  std::vector<std::string> states;
  for (int i = 0; i < 60; ++i) {
    Must(i == 50 ? simulation->Reset() : simulation->Step());
    states.push_back(StateBits(*simulation, true));
  }
  simulation->StopRecordings();
  const auto change_hashes = [](v1::RecordingEntry& entry) {
    if (entry.steps_done() >= 41) entry.set_state_hash(entry.state_hash() + 1);
  };
  const std::string foreign = Rewritten(bytes, change_hashes, "0.0.1");

  const auto replay = Must(Replay::Open(SourceOf(foreign)));
  for (int i = 0; i < 60; ++i) {
    ASSERT_EQ(Must(replay->Next()),
              i == 50 ? Replay::Event::kResetOrRestore : Replay::Event::kStep);
    ASSERT_TRUE(StateBits(*replay, true) == states[i]) << i;
    ASSERT_EQ(replay->difference().ok(), i < 40) << i;
  }
  EXPECT_EQ(Must(replay->Next()), Replay::Event::kEnd);
  EXPECT_THAT(replay->difference(), DiffersAtStep(41));
  EXPECT_THAT(PlayAll(foreign, /*strict=*/true), DiffersAtStep(41));
  EXPECT_THAT(PlayAll(Rewritten(bytes, change_hashes)), DiffersAtStep(41));
}

TEST(RecordingFile, AStoredStateThatDoesNotMatchItsStepIsRefused) {
  const auto simulation = Must(Create(kSmall));
  std::string bytes;
  RecordInto(*simulation, "r", bytes);
  Advance(*simulation, 5);
  simulation->StopRecordings();
  const auto rover_at_3 = [](const std::function<void(v1::RoverState&)>& change) {
    return [change](v1::RecordingEntry& entry) {
      if (entry.steps_done() == 3) change(*entry.mutable_state()->mutable_rovers(0));
    };
  };
  const auto moved = rover_at_3([](v1::RoverState& rover) { rover.set_distance(7); });
  EXPECT_THAT(PlayAll(Rewritten(bytes, moved)), DiffersAtStep(3));
  const auto wheelless = rover_at_3([](v1::RoverState& rover) { rover.clear_wheels(); });
  EXPECT_THAT(PlayAll(Rewritten(bytes, wheelless, "0.0.1")),
              AllOf(IsInvalid(), FailsWith("step 3")));
}

TEST(LaterReleases, AnUnknownSettingIsRefusedAndNotDropped) {
  const std::string field_127("\xfa\x07\x00", 3);
  v1::ScenarioSource source;
  v1::Soil& soil = *source.mutable_scenario()->mutable_soil();
  ASSERT_TRUE(soil.ParseFromString(field_127));
  const auto refusal = AllOf(FailsWith("soil "), FailsWith("127"));
  EXPECT_THAT(LoadScenario(source, kNoLimits), refusal);
  const auto simulation = Must(Create(kSmall));
  EXPECT_THAT(simulation->SetSoil(soil, kNoLimits), refusal);
  ASSERT_TRUE(source.mutable_scenario()->ParseFromString(field_127));
  EXPECT_THAT(LoadScenario(source, kNoLimits), AllOf(IsInvalid(), FailsWith("127")));

  v1::SendCommandsRequest send;
  ASSERT_TRUE(send.add_commands()->mutable_command()->ParseFromString(field_127));
  EXPECT_THAT(simulation->SetCommands(send.commands()), FailsAtField("commands[0].command"));
  v1::SetStateRequest set;
  ASSERT_TRUE(set.add_rovers()->mutable_chassis()->ParseFromString(field_127));
  EXPECT_THAT(simulation->SetState(set.rovers()), FailsAtField("rovers[0].chassis"));
}

TEST(RecordingFile, ARigidSurfaceKeepsTheBitsThatTheWireWouldRound) {
  const auto simulation = Must(Create(
      "rovers: [{commands: [{speed: 1}]}]", SoilOf([](const ContactQuery& query, auto& contacts) {
        for (const WheelState& wheel : query.wheels) {
          if (!wheel.ground) continue;
          Ground ground = *wheel.ground;
          ground.normal = Vec3(0.01, 0.02, 1.0003);
          ground.velocity = -Vec3::Zero();
          ground.friction = 0.5;
          contacts.push_back({.wheel_id = wheel.id, .rigid = ground});
        }
        return absl::OkStatus();
      })));
  std::string bytes;
  RecordInto(*simulation, "r", bytes);
  Advance(*simulation, 60);
  simulation->StopRecordings();
  EXPECT_EQ(Must(PlayAll(bytes)), 60);
}

}  // namespace
}  // namespace rodasolo::test
