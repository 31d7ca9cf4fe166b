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
  TestRun trial(Cart());
  BrakeTemporarily(trial.Command("speed: 0.3").simulation());
  EXPECT_NEAR(trial.Run(1).Velocity().x(), 0, 1e-3);
  const Snapshot snapshot = trial.simulation().TakeSnapshot().value();
  ASSERT_TRUE(trial.simulation().Reset().ok());
  ASSERT_TRUE(trial.simulation().Restore(snapshot, kNoLimits).ok());

  ASSERT_TRUE(trial.simulation().HandBack().ok());
  EXPECT_NEAR(trial.Run(1).Velocity().x(), 0.3, 0.01);
  EXPECT_TRUE(trial.simulation().FollowsClient(0));
}

TEST(HandBack, ReturnsToTheScenariosLatestCommandWhichDoesNotLapse) {
  TestRun trial(Cart("", "commands: [{speed: 0.1}, {time: 1, speed: 0.4}, {time: 9, speed: 0}]"));
  trial.Command("speed: 0.3").Run(2);
  BrakeTemporarily(trial.simulation());
  trial.Run(1);

  ASSERT_TRUE(trial.simulation().HandBack().ok());
  EXPECT_NEAR(trial.Run(1).Velocity().x(), 0.4, 0.01);
  EXPECT_FALSE(trial.simulation().FollowsClient(0));
}

}  // namespace
}  // namespace rodasolo::test
