// A real `rodasolo serve`, and a client of it.
#pragma once

#include <gtest/gtest.h>

#include <csignal>

#include "net/scripted_soil.h"
#include "rodasolo/client.h"
#include "support/process.h"

namespace rodasolo::test {

inline constexpr uint32_t kEndlessSteps = 4'000'000'000;
inline constexpr const char* kSand = "soil: {bekker: {preset: dry_sand}}\n";

class Served : public testing::Test {
 protected:
  // Whatever a test did to it, the server must still answer, and then leave cleanly.
  void TearDown() override {
    if (stopped_) return;
    EXPECT_TRUE(client_.List().ok());
    Stop(SIGTERM);
  }

  void Stop(int signal) {
    stopped_ = true;
    server_.Signal(signal);
    EXPECT_EQ(server_.Wait(), 0);
    EXPECT_EQ(server_.out(), "listening on " + address_ + "\n");
    EXPECT_THAT(server_.err(), testing::Not(testing::HasSubstr("still running")));
  }

  RemoteSimulation Create(const std::string& yaml = "{}") {
    return Must(InTime([&] { return client_.CreateFromText(yaml); }));
  }

  Process server_{"rodasolo",
                  {"serve", "--listen", kAnyPort, "--data-dir", "/", "--max-steps",
                   std::to_string(kEndlessSteps)}};
  const std::string address_ = server_.Address();
  const Client client_ = Must(Client::Connect(address_));
  bool stopped_ = false;
};

// Its tests run once with a solver that listens, and once with one that dials in.
class ServedOverLink : public Served, public testing::WithParamInterface<Link> {
 protected:
  // For a LinkedSolver that this server is to use.
  std::string SolverAddress() const { return GetParam() == Link::kListens ? kAnyPort : address_; }
};

inline const v1::RoverState& RoverOf(const RemoteSimulation& simulation) {
  return simulation.state().rovers(0);
}

// Equal only if every number has the same bits.
inline std::string Bits(const RemoteSimulation& simulation) {
  return RoverOf(simulation).SerializeAsString();
}

inline uint64_t LatestStep(RemoteSimulation simulation) {
  Must(simulation.Refresh());
  return simulation.state().step();
}

}  // namespace rodasolo::test
