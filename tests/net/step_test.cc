// Step over a real socket: retries, races, cancellation and failing solvers.
#include <future>
#include <random>

#include "net/grpc/grpc.h"
#include "net/served.h"
#include "rodasolo/v1/simulation_service.grpc.pb.h"

namespace rodasolo::test {
namespace {

struct StepOutcome {
  absl::Status status;
  std::string steps_done;  // The trailer.
  v1::SimulationState state;
};

class Stepping : public Served {
 protected:
  StepOutcome RawStep(const RemoteSimulation& simulation, const std::string& fields,
                      grpc::ClientContext&& context = {}) {
    auto request = Proto<v1::StepRequest>(fields);
    request.set_simulation(simulation.id());
    v1::StepResponse response;
    StepOutcome outcome{FromGrpc(stub_.Step(&context, request, &response)), "", response.state()};
    for (const auto& [key, value] : context.GetServerTrailingMetadata()) {
      if (key == kStepsDoneTrailer) outcome.steps_done.assign(value.data(), value.size());
    }
    return outcome;
  }

  // After a failure in step `step`, it must be as a clean run that stopped there.
  void ExpectWholeAt(uint32_t step, RemoteSimulation simulation, const std::string& clean_yaml) {
    RemoteSimulation clean = Create(clean_yaml);
    Must(clean.Step(step));
    Must(simulation.Refresh());
    EXPECT_EQ(simulation.state().step(), step);
    EXPECT_TRUE(Bits(simulation) == Bits(clean));
  }

  v1::SimulationService::Stub stub_{Dial(Must(ParseAddress(address_)))};
};

// Passes calls on to the server, and loses one Step's reply in a hundred.
class LossyRelay final : public v1::SimulationService::Service {
 public:
  explicit LossyRelay(v1::SimulationService::Stub& server) : server_(server) {}

  grpc::Status GetState(grpc::ServerContext* /*context*/, const v1::GetStateRequest* request,
                        v1::GetStateResponse* response) override {
    grpc::ClientContext onward;
    return server_.GetState(&onward, *request, response);
  }

  grpc::Status Step(grpc::ServerContext* /*context*/, const v1::StepRequest* request,
                    v1::StepResponse* response) override {
    grpc::ClientContext onward;
    grpc::Status status = server_.Step(&onward, *request, response);
    if (dice_() % 100 != 0) return status;
    ++dropped;
    return {grpc::StatusCode::UNAVAILABLE, "the reply was lost"};
  }

  std::atomic<int> dropped = 0;

 private:
  v1::SimulationService::Stub& server_;
  std::minstd_rand dice_{5};
};

TEST_F(Stepping, DroppedRepliesLeaveTheBitsOfACleanRun) {
  const auto relay = std::make_shared<LossyRelay>(stub_);
  const auto listener = Must(Listener::Start(kAnyPort, {{"relay", relay}}));
  RemoteSimulation clean = Create();
  RemoteSimulation lossy = Must(Must(Client::Connect(listener->address())).Attach(Create().id()));
  for (int call = 0; call < 2500; ++call) {
    v1::Command command;
    command.set_wheel_speed(4 * std::sin(0.1 * call));
    Must(lossy.Step(40, command));
    Must(clean.Step(40, command));
  }
  EXPECT_GE(relay->dropped, 10);
  EXPECT_EQ(lossy.state().step(), 100'000);
  EXPECT_TRUE(Bits(lossy) == Bits(clean));
}

TEST_F(Stepping, ARetryGetsTheStoredReplyAndAStaleCallerIsAborted) {
  RemoteSimulation simulation = Create();
  const StepOutcome first = RawStep(simulation, "from_step: 0 steps: 3 request_id: 'a'");
  const StepOutcome again = RawStep(simulation, "from_step: 0 steps: 3 request_id: 'a'");
  EXPECT_TRUE(again.status.ok());
  EXPECT_TRUE(again.state.SerializeAsString() == first.state.SerializeAsString());
  EXPECT_THAT(RawStep(simulation, "from_step: 0 steps: 3 request_id: 'b'").status,
              FailsAs(Code::kAborted, ""));
  EXPECT_THAT(RawStep(simulation, "from_step: 0 steps: 3").status, FailsAs(Code::kAborted, ""));
  EXPECT_EQ(LatestStep(simulation), 3);

  // After a reset the step fits again, but neither a late retry nor a stale epoch may step.
  Must(simulation.Reset());
  EXPECT_EQ(RawStep(simulation, "from_step: 0 steps: 3 request_id: 'a'").state.step(), 3);
  EXPECT_THAT(RawStep(simulation, "from_step: 0 epoch: 0").status,
              FailsAs(Code::kAborted, "epoch"));
  EXPECT_EQ(LatestStep(simulation), 0);
  EXPECT_EQ(RawStep(simulation, "").state.step(), 1);
}

TEST_F(Stepping, OfTwoClientsThatNameOneStepOneAdvancesAndOneIsAborted) {
  RemoteSimulation first = Create();
  RemoteSimulation second = Must(Must(Client::Connect(address_)).Attach(first.id()));
  for (uint64_t round = 1; round <= 50; ++round) {
    auto other = std::async(std::launch::async, [&] { return second.Step(); });
    EXPECT_THAT((std::array{first.Step().code(), other.get().code()}),
                testing::UnorderedElementsAre(Code::kOk, Code::kAborted));
    Must(first.Refresh());
    Must(second.Refresh());
    ASSERT_EQ(first.state().step(), round);
  }
}

TEST_F(Stepping, ACommandShowsInTheReplyOfTheStepThatCarriedIt) {
  RemoteSimulation simulation = Create();
  Must(simulation.Step(120));
  Must(simulation.Step(1, Proto<v1::Command>("torque: 0.1")));
  EXPECT_NEAR(RoverOf(simulation).wheels(0).torque(), 0.1, 1e-6);
  // Four rim forces of 1 N, on 12 kg and four spin inertias of 0.001 kg·m².
  EXPECT_NEAR(RoverOf(simulation).chassis().linear_velocity().x(), 4 / 12.4 / 60,
              0.1 * 4 / 12.4 / 60);
}

TEST_F(Stepping, EachCallTakesOneStepWhateverTheDelays) {
  RemoteSimulation simulation = Create("{rate: 100, rovers: [{preset: cart}]}");
  Must(simulation.Step(300));
  Must(simulation.SetState({Proto<v1::RoverChange>(R"(chassis {linear_velocity {x: 1}}
      wheels {name: 'fl' spin: 10} wheels {name: 'fr' spin: 10}
      wheels {name: 'rl' spin: 10} wheels {name: 'rr' spin: 10})")}));
  std::minstd_rand dice(3);
  for (int call = 0; call < 1000; ++call) {
    const double before = RoverOf(simulation).chassis().position().x();
    if (dice() % 10 == 0) std::this_thread::sleep_for(std::chrono::microseconds(dice() % 15000));
    Must(simulation.Step());
    ASSERT_NEAR(RoverOf(simulation).chassis().position().x() - before, 0.010, 1e-6);
  }
  EXPECT_EQ(simulation.state().time(), 3.0 + 10.0);
}

TEST_F(Stepping, ALongStepBlocksNoReaderAndNoOtherSimulationAndEndsWithItsDeletion) {
  RemoteSimulation simulation = Create();
  auto endless = std::async(std::launch::async, [&] {
    return RawStep(simulation, absl::StrCat("steps: ", kEndlessSteps));
  });
  ASSERT_TRUE(Eventually([&] { return LatestStep(simulation) > 0; }));
  const uint64_t seen = Must(client_.List()).at(0).step();
  EXPECT_TRUE(Create().Step(10).ok());
  Must(
      simulation.Watch([&](const v1::WatchResponse& next) { return next.state().step() <= seen; }));

  Must(RemoteSimulation(simulation).Delete());
  const StepOutcome outcome = endless.get();
  EXPECT_THAT(outcome.status,
              FailsAs(Code::kNotFound, "was deleted (" + outcome.steps_done + " of"));
  EXPECT_GT(std::stoull(outcome.steps_done), seen);
}

TEST_F(Stepping, ACancelledStepStopsAndItsRetryFinishesIt) {
  ScriptedSolver solver;
  solver.script.fault_from_step = 20;
  solver.script.fault = Fault::kHang;
  const RemoteSimulation simulation = Create(solver.Yaml());
  const std::string request = "from_step: 0 steps: 50 request_id: 'a'";
  grpc::ClientContext context;
  auto first = std::async(std::launch::async,
                          [&] { return RawStep(simulation, request, std::move(context)); });
  ASSERT_TRUE(Eventually([&] { return solver.script.hanging == 1; }));
  context.TryCancel();
  EXPECT_EQ(first.get().status.code(), Code::kCancelled);
  // The server reads this call after the cancellation, which went on the same connection.
  EXPECT_THAT(RawStep(simulation, "steps: 0").status, FailsAs(Code::kInvalidArgument, "steps"));
  solver.script.fault = Fault::kNone;
  Must(RemoteSimulation(simulation)
           .SendCommands(std::vector<v1::RoverCommand>()));  // Waits for the lock.
  EXPECT_LT(LatestStep(simulation), 50);

  const StepOutcome retry = RawStep(simulation, request);
  EXPECT_EQ(retry.steps_done, "50");
  ExpectWholeAt(50, simulation, solver.Yaml());
}

TEST_F(Stepping, ASolverThatHangsFailsItsStepByNameAndTheRunCanGoOn) {
  ScriptedSolver solver;
  RemoteSimulation simulation = Create(solver.Yaml(0.2));
  solver.script.fault_from_step = 99;
  solver.script.fault = Fault::kHang;
  // On a busy machine a healthy query may be late too; a failure is atomic, so continue.
  StepOutcome outcome;
  ASSERT_TRUE(Eventually([&] {
    outcome = RawStep(simulation, "steps: 500");
    return solver.script.hanging == 1;
  }));
  EXPECT_THAT(outcome.status, FailsAs(Code::kDeadlineExceeded, "soil at " + solver.address() +
                                                                   " did not answer within 0.2 s"));
  solver.script.fault = Fault::kNone;
  ExpectWholeAt(99, simulation, solver.Yaml());
  EXPECT_TRUE(Eventually([&] { return RawStep(simulation, "from_step: 99").status.ok(); }));
  ExpectWholeAt(100, simulation, solver.Yaml());
}

TEST_F(Stepping, ASolverThatReturnsNanFailsItsStepByNameAndSaysHowManyStand) {
  ScriptedSolver solver;
  RemoteSimulation simulation = Create(solver.Yaml());
  solver.script.fault_from_step = 99;
  solver.script.fault = Fault::kNan;
  for (int twice = 0; twice < 2; ++twice) {
    const StepOutcome outcome = RawStep(simulation, "steps: 500 request_id: 'a'");
    EXPECT_THAT(outcome.status, FailsWith("soil at " + solver.address()));
    EXPECT_THAT(outcome.status, FailsWith("NaN force"));
    EXPECT_THAT(outcome.status, FailsWith("(99 of 500 steps done)"));
    EXPECT_EQ(outcome.steps_done, "99");
  }
  ExpectWholeAt(99, simulation, solver.Yaml());

  // The client does not retry a soil's failure, and learns where the simulation stands.
  Must(simulation.Reset());
  EXPECT_THAT(simulation.Step(500), FailsWith("NaN force"));
  EXPECT_EQ(simulation.state().step(), 99);
}

TEST_F(Stepping, ASolverThatIsKilledFailsItsStepAndIsSetUpAgainWhenItReturns) {
  const ReservedPort port;
  std::optional<Process> solver(std::in_place, "example_soil", std::vector{port.address()});
  const std::string address = solver->Address();
  const std::string yaml = "soil: {remote: {address: '" + address + "', connect_timeout: 1}}";
  RemoteSimulation simulation = Create(yaml);
  Must(simulation.Step(99));
  solver.reset();
  EXPECT_THAT(simulation.Step(10),
              FailsAs(Code::kUnavailable, "soil at " + address + " went away"));

  solver.emplace("example_soil", std::vector{address});
  solver->Address();
  ExpectWholeAt(99, simulation, yaml);
  Must(InTime([&] { return simulation.Step(10); }));
  ExpectWholeAt(109, simulation, yaml);
}

TEST_F(Stepping, AHungSolverBlocksNoReaderAndNoDeletion) {
  ScriptedSolver solver;
  solver.script.fault_from_step = 7;
  solver.script.fault = Fault::kHang;
  const RemoteSimulation simulation = Create(solver.Yaml());
  auto hung = std::async(std::launch::async, [&] { return RawStep(simulation, "steps: 10"); });
  ASSERT_TRUE(Eventually([&] { return solver.script.hanging == 1; }));
  EXPECT_EQ(LatestStep(simulation), 7);
  EXPECT_TRUE(Create(solver.Yaml()).Step(5).ok());

  Must(RemoteSimulation(simulation).Delete());
  EXPECT_THAT(hung.get().status, FailsAs(Code::kNotFound, "was deleted (7 of 10 steps done)"));
  EXPECT_TRUE(Eventually([&] { return solver.script.live == 1; }));
}

TEST_F(Stepping, ASignalEndsTheServerThoughStreamsAreOpenAndSolversHang) {
  ScriptedSolver solver;
  const RemoteSimulation on_solver = Create(solver.Yaml());
  const RemoteSimulation busy = Create();
  solver.script.fault = Fault::kHang;
  solver.script.hang_in_setup = true;
  std::atomic<bool> watching = false;
  std::array calls = {
      std::async(std::launch::async, [&] { return RawStep(on_solver, "").status; }),
      std::async(std::launch::async,
                 [&] { return client_.CreateFromText(solver.Yaml()).status(); }),
      std::async(std::launch::async,
                 [&] { return RawStep(busy, absl::StrCat("steps: ", kEndlessSteps)).status; }),
      std::async(std::launch::async,
                 [&] {
                   return busy.Watch(
                       [&](const v1::WatchResponse& /*state*/) { return watching = true; });
                 }),
  };
  EXPECT_TRUE(
      Eventually([&] { return solver.script.hanging == 2 && watching && LatestStep(busy) > 0; }));
  Stop(SIGINT);
  for (auto& call : calls) EXPECT_FALSE(call.get().ok());
}

}  // namespace
}  // namespace rodasolo::test
