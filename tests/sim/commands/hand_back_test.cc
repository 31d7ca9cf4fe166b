// A spectator's commands are undone when control is handed back.
#include <gtest/gtest.h>

#include "io/snapshot/snapshot.h"
#include "support/status.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

void BrakeTemporarily(Simulation& simulation) {
  google::protobuf::RepeatedPtrField<v1::RoverCommand> commands;
  commands.Add()->mutable_command()->set_brake(1);
  ASSERT_TRUE(simulation.SetCommands(commands, CommandKind::kTemporary).ok());
}

TEST(HandBack, ReturnsToTheClientsCommandEvenAfterARestore) {
  TestRun run(Cart());
  BrakeTemporarily(run.Command("speed: 0.3").simulation());
  EXPECT_NEAR(run.Run(1).Velocity().x(), 0, 1e-3);
  const Snapshot snapshot = run.simulation().TakeSnapshot().value();
  ASSERT_TRUE(run.simulation().Reset().ok());
  ASSERT_TRUE(run.simulation().Restore(snapshot, kNoLimits).ok());

  ASSERT_TRUE(run.simulation().HandBack().ok());
  EXPECT_NEAR(run.Run(1).Velocity().x(), 0.3, 0.01);
  EXPECT_TRUE(run.simulation().FollowsClient(0));
}

TEST(HandBack, ReturnsToTheScenariosLatestCommandWhichDoesNotLapse) {
  TestRun run(Cart("", "commands: [{speed: 0.1}, {time: 1, speed: 0.4}, {time: 9, speed: 0}]"));
  run.Command("speed: 0.3").Run(2);
  BrakeTemporarily(run.simulation());
  run.Run(1);

  ASSERT_TRUE(run.simulation().HandBack().ok());
  EXPECT_NEAR(run.Run(1).Velocity().x(), 0.4, 0.01);
  EXPECT_FALSE(run.simulation().FollowsClient(0));
}

}  // namespace
}  // namespace rodasolo::test
