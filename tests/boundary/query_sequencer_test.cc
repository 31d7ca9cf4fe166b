#include "boundary/query_sequencer.h"

#include <gtest/gtest.h>

namespace rodasolo {
namespace {

TEST(QuerySequencer, AnyQueryIsTheFirstUntilOneIsAccepted) {
  const QuerySequencer sequencer;
  EXPECT_EQ(sequencer.Classify({}), QueryOrder::kFirst);
  EXPECT_EQ(sequencer.Classify({3, 70, 1, 2}), QueryOrder::kFirst);
  EXPECT_FALSE(sequencer.last());
}

TEST(QuerySequencer, OrdersByEpochThenStepThenSubstepWhateverTheAttempt) {
  QuerySequencer sequencer;
  sequencer.Accept({5, 5, 5, 5});
  for (const QueryId& id : {QueryId{6, 0, 0, 0}, QueryId{5, 6, 0, 0}, QueryId{5, 5, 6, 0}}) {
    EXPECT_EQ(sequencer.Classify(id), QueryOrder::kNextSubstep);
  }
  for (const QueryId& id : {QueryId{4, 9, 9, 9}, QueryId{5, 4, 9, 9}, QueryId{5, 5, 4, 9}}) {
    EXPECT_EQ(sequencer.Classify(id), QueryOrder::kStaleSubstep);
  }
}

TEST(QuerySequencer, OrdersByAttemptWithinASubstep) {
  QuerySequencer sequencer;
  sequencer.Accept({5, 5, 5, 5});
  EXPECT_EQ(sequencer.Classify({5, 5, 5, 4}), QueryOrder::kStaleAttempt);
  EXPECT_EQ(sequencer.Classify({5, 5, 5, 7}), QueryOrder::kNextAttempt);
  EXPECT_EQ(sequencer.Classify({5, 5, 5, 5}), QueryOrder::kRepeat);
  sequencer.Accept({5, 5, 5, 7});
  EXPECT_EQ(sequencer.Classify({5, 5, 5, 5}), QueryOrder::kStaleAttempt);
}

TEST(MinSubsteps, IsTheStepOverTheSoilsLimitRoundedUp) {
  EXPECT_EQ(MinSubsteps({}, 10), 1);
  EXPECT_EQ(MinSubsteps({.max_dt = 1}, 0.01), 1);
  EXPECT_EQ(MinSubsteps({.max_dt = 0.001}, 1.0 / 60), 17);
  // In doubles, 0.07 / 0.01 is slightly above 7.
  EXPECT_EQ(MinSubsteps({.max_dt = 0.01}, 0.07), 7);
}

}  // namespace
}  // namespace rodasolo
