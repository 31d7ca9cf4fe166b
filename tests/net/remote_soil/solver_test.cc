// The remote soil and the soil service, joined by a real socket.
#include <gtest/gtest.h>

#include <cstdlib>
#include <future>
#include <random>

#include "boundary/answer.h"
#include "net/grpc/grpc.h"
#include "net/queries.h"
#include "net/remote_soil/remote_soil.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"
#include "support/process.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

class OverALink : public testing::TestWithParam<Link> {};
ON_BOTH_LINKS(OverALink);

std::unique_ptr<Soil> RemoteAt(const std::string& address, const std::string& more = "") {
  return Must(
      MakeRemoteSoil(Proto<v1::RemoteSoil>("address: '" + address + "' " + more), kNoLimits));
}

// A minimal solver.
class UnaryOnlyService final : public v1::WheelContactService::Service {
 public:
  grpc::Status QueryWheelContact(grpc::ServerContext* context,
                                 const v1::QueryWheelContactRequest* request,
                                 v1::QueryWheelContactResponse* response) override {
    while (hang && !context->IsCancelled()) std::this_thread::sleep_for(kCancelPoll);
    v1::ContactResult& contact = *response->add_contacts();
    if (!nameless) contact.set_wheel_id(request->wheels(0).id());
    contact.mutable_force()->set_z(7);
    return grpc::Status::OK;
  }

  std::atomic<bool> hang = false;
  std::atomic<bool> nameless = false;
};

struct UnaryOnlySolver {
  std::shared_ptr<UnaryOnlyService> service = std::make_shared<UnaryOnlyService>();
  ReservedPort port;
  std::unique_ptr<Listener> listener = Must(Listener::Start(port.address(), {{"unary", service}}));
};

TEST(RemoteSoil, TheUnaryCallAloneIsEnough) {
  const UnaryOnlySolver solver;
  const auto soil = RemoteAt(solver.listener->address());
  EXPECT_EQ(soil->Name(), "at " + solver.listener->address());
  EXPECT_EQ(Must(soil->SetUp(SetupOf("a"))).memory, SoilMemory::kForwardOnly);
  for (uint64_t step = 0; step < 3; ++step) EXPECT_EQ(Must(LoadFrom(*soil, {0, step})), 7);
  EXPECT_THAT(soil->Save(), FailsAs(Code::kUnimplemented, "SaveSoil"));
  EXPECT_THAT(soil->Restore("", 1), FailsAs(Code::kUnimplemented, "RestoreSoil"));
  EXPECT_EQ(Must(LoadFrom(*soil, {0, 3})), 7);

  solver.service->nameless = true;
  EXPECT_EQ(LoadFrom(*soil, {0, 4}).status().message(),
            "returned a contact with no wheel_id or body_id");
}

TEST(RemoteSoil, AUnaryOnlySolverThatHangsTimesOutAndCanBeAskedAgain) {
  const UnaryOnlySolver solver;
  const auto soil = Ready(RemoteAt(solver.listener->address(), "timeout: 0.2"));
  solver.service->hang = true;
  EXPECT_THAT(LoadFrom(*soil, {}), FailsAs(Code::kDeadlineExceeded, "soil.remote.timeout"));
  solver.service->hang = false;
  EXPECT_TRUE(LoadInTime(*soil, {}).ok());
}

TEST(RemoteSoil, ASolverWithNoSetUpIsNotTrustedAfterItWentAway) {
  UnaryOnlySolver solver;
  const std::string address = solver.listener->address();
  const auto soil = Ready(RemoteAt(address, "connect_timeout: 0.3"));
  Must(LoadFrom(*soil, {0, 0}));
  solver.listener.reset();
  EXPECT_EQ(LoadFrom(*soil, {0, 1}).status().code(), Code::kUnavailable);

  solver.listener =
      Must(Listener::Start(address, {{"unary", std::make_shared<UnaryOnlyService>()}}));
  EXPECT_THAT(LoadFrom(*soil, {0, 1}),
              testing::AllOf(FailsAs(Code::kDataLoss, ""), FailsWith("SOIL_MEMORY_STATELESS"),
                             FailsWith("reset the simulation")));
  ASSERT_TRUE(Eventually([&] { return soil->SetUp(SetupOf("a", 1)).ok(); }));
  EXPECT_EQ(Must(LoadFrom(*soil, {1, 0})), 7);
}

TEST(RemoteSoil, AServerThatIsNoSolverIsNamedAsSuch) {
  const auto listener = Must(
      Listener::Start(kAnyPort, {{"empty", std::make_shared<v1::WheelContactService::Service>()}}));
  EXPECT_THAT(LoadFrom(*Ready(RemoteAt(listener->address())), {}),
              FailsWith("does not offer QueryWheelContact"));
}

TEST(RemoteSoil, AnAbsentSolverGetsAnErrorWithTheFix) {
  const ReservedPort port;
  EXPECT_THAT(RemoteAt(port.address(), "connect_timeout: 0.1")->SetUp(SetupOf("a")),
              FailsAs(Code::kUnavailable, "soil.remote.address"));
}

TEST(RemoteSoil, ASolverThatStartsLateIsAwaited) {
  const ReservedPort port;
  const auto soil = RemoteAt(port.address(), "connect_timeout: 30");
  auto traits = std::async(std::launch::async, [&] { return soil->SetUp(SetupOf("a")); });
  std::this_thread::sleep_for(std::chrono::milliseconds(300));
  const ScriptedSolver solver(SoilMemory::kRollback, port.address());
  EXPECT_EQ(Must(traits.get()).memory, SoilMemory::kRollback);
}

TEST(RemoteSoil, ABadAddressIsRefusedByName) {
  const auto make = [](const char* text) {
    return MakeRemoteSoil(Proto<v1::RemoteSoil>(text), kNoLimits);
  };
  for (const char* text : {"", "address: '50061'", "address: 'http://localhost:1'",
                           "address: 'localhost:70000'", "address: 'localhost:0'"}) {
    EXPECT_THAT(make(text), RejectsField("soil.remote.address")) << text;
  }
  EXPECT_THAT(make("address: 'localhost:1' timeout: 0"),
              FailsAs(Code::kInvalidArgument, "soil.remote.timeout"));
  EXPECT_EQ(Must(make("address: '[::1]:50061'"))->Name(), "at [::1]:50061");
}

TEST(RemoteSoil, NoProxyStandsBetweenItAndTheSolver) {
  const ScriptedSolver solver;
  const ReservedPort proxy;
  setenv("grpc_proxy", ("http://" + proxy.address()).c_str(), 1);
  setenv("no_grpc_proxy", "", 1);
  EXPECT_TRUE(RemoteAt(solver.address())->SetUp(SetupOf("a")).ok());
  unsetenv("grpc_proxy");
  unsetenv("no_grpc_proxy");
}

TEST_P(OverALink, EachQueryHasItsOwnDeadline) {
  ScriptedSolver solver(GetParam(), SoilMemory::kForwardOnly);
  const auto soil = Ready(solver.Remote("timeout: 0.5"));
  Must(LoadInTime(*soil, {0, 0}));
  std::this_thread::sleep_for(std::chrono::milliseconds(600));  // An idle stream is not late.
  Must(LoadInTime(*soil, {0, 1}));

  solver.script.fault = Fault::kHang;
  EXPECT_THAT(LoadFrom(*soil, {0, 2}), FailsAs(Code::kDeadlineExceeded, "soil.remote.timeout"));
  // The solver finishes that query after all, so the retry gets its answer and digs no second rut.
  solver.script.fault = Fault::kNone;
  EXPECT_EQ(Must(LoadInTime(*soil, {0, 2})), kSpringLoad + 2);
  EXPECT_EQ(Must(LoadInTime(*soil, {0, 3})), kSpringLoad + 3);
}

TEST_P(OverALink, SetUpHasADeadlineOfItsOwn) {
  ScriptedSolver solver(GetParam());
  solver.script.hang_in_setup = true;
  EXPECT_THAT(solver.Remote("setup_timeout: 0.1")->SetUp(SetupOf("a")),
              FailsAs(Code::kDeadlineExceeded, "soil.remote.setup_timeout"));

  const auto soil = solver.Remote("timeout: 0.01");
  auto slow = std::async(std::launch::async, [&] { return soil->SetUp(SetupOf("b")); });
  std::this_thread::sleep_for(std::chrono::milliseconds(200));
  solver.script.hang_in_setup = false;
  EXPECT_TRUE(slow.get().ok());
}

TEST_P(OverALink, AStatefulSolverIsNotTrustedAfterAResetThatFailed) {
  ScriptedSolver solver(GetParam(), SoilMemory::kRollback);
  const auto soil = Ready(solver.Remote("setup_timeout: 0.5"));
  Must(LoadFrom(*soil, {0, 0}));
  solver.script.hang_in_setup = true;
  EXPECT_FALSE(soil->SetUp(SetupOf("a", 1)).ok());
  solver.script.hang_in_setup = false;
  EXPECT_THAT(LoadFrom(*soil, {0, 1}), FailsAs(Code::kDataLoss, ""));
}

TEST_P(OverALink, CancelEndsAWaitingCallAndAllLaterOnes) {
  ScriptedSolver solver(GetParam());
  auto soil = Ready(solver.Remote("timeout: 1000"));
  solver.script.fault = Fault::kHang;
  auto load = std::async(std::launch::async, [&] { return LoadFrom(*soil, {}); });
  ASSERT_TRUE(Eventually([&] { return solver.script.hanging == 1; }));
  soil->Cancel();
  EXPECT_THAT(load.get(), FailsAs(Code::kCancelled, ""));
  EXPECT_THAT(LoadFrom(*soil, {}), FailsAs(Code::kCancelled, ""));
  soil.reset();  // Its tear-down still goes, and frees the hung soil.
  EXPECT_TRUE(Eventually([&] { return solver.script.live == 0; }));
}

TEST_P(OverALink, AStatelessSolverThatRestartsIsSetUpAgain) {
  ScriptedSolver solver(GetParam());
  const auto soil = Ready(solver.Remote("connect_timeout: 0.5"));
  Must(LoadFrom(*soil, {0, 0}));
  solver.Stop();
  EXPECT_THAT(LoadFrom(*soil, {0, 1}), FailsAs(Code::kUnavailable, ""));
  solver.Start();
  EXPECT_EQ(Must(LoadInTime(*soil, {0, 1})), kSpringLoad);
  EXPECT_EQ(solver.script.live, 1);
}

TEST_P(OverALink, AStatefulSolverThatRestartsHasLostItsStateUntilARestore) {
  ScriptedSolver solver(GetParam(), SoilMemory::kRollback);
  const auto soil = Ready(solver.Remote("connect_timeout: 0.5"));
  Must(LoadFrom(*soil, {0, 0}));
  const std::string saved = Must(soil->Save());
  solver.Stop();
  EXPECT_EQ(LoadFrom(*soil, {0, 1}).status().code(), Code::kUnavailable);
  solver.Start();
  EXPECT_THAT(LoadInTime(*soil, {0, 1}), FailsAs(Code::kDataLoss, ""));
  EXPECT_THAT(soil->Save(), FailsAs(Code::kDataLoss, ""));
  Must(soil->Restore(saved, 1));
  EXPECT_EQ(Must(LoadFrom(*soil, {1, 1})), kSpringLoad + 1);
}

TEST_P(OverALink, AQueryWaitsForASolverThatRestartsUnderIt) {
  for (const SoilMemory memory : {SoilMemory::kStateless, SoilMemory::kRollback}) {
    ScriptedSolver solver(GetParam(), memory);
    const auto soil = Ready(solver.Remote("connect_timeout: 30 timeout: 30"));
    Must(LoadFrom(*soil, {0, 0}));
    solver.script.fault = Fault::kHang;
    auto load = std::async(std::launch::async, [&] { return LoadFrom(*soil, {0, 1}); });
    ASSERT_TRUE(Eventually([&] { return solver.script.hanging == 1; }));
    solver.Stop();
    solver.script.fault = Fault::kNone;
    solver.Start();
    if (memory == SoilMemory::kStateless) {
      EXPECT_EQ(Must(load.get()), kSpringLoad);
    } else {
      EXPECT_THAT(load.get(), FailsAs(Code::kDataLoss, ""));
    }
  }
}

TEST_P(OverALink, ASoilThatReplacesAnotherOnOneSolverOutlivesItsTearDown) {
  const ScriptedSolver solver(GetParam(), SoilMemory::kRollback);
  auto old_soil = solver.Remote();
  Must(old_soil->SetUp(SetupOf("a")));
  Must(LoadFrom(*old_soil, {0, 0}));
  const auto new_soil = solver.Remote();
  Must(new_soil->SetUp(SetupOf("a", 1)));
  EXPECT_EQ(Must(LoadFrom(*old_soil, {0, 1})), kSpringLoad + 1);
  old_soil.reset();
  EXPECT_EQ(solver.script.live, 1);
  EXPECT_EQ(Must(LoadFrom(*new_soil, {1, 2})), kSpringLoad);
}

TEST_P(OverALink, TerrainAndStateLargerThanAnyMessageArriveWhole) {
  const ScriptedSolver solver(GetParam(), SoilMemory::kRollback);
  HeightGrid grid{1024, 1024};
  for (int i = 0; i < 1024 * 1024; ++i) grid.heights.push_back(std::sin(i));
  SoilSetup setup = SetupOf("a");
  setup.surface = std::make_shared<const HeightGrid>(grid);
  const auto soil = solver.Remote();
  Must(soil->SetUp(setup));
  EXPECT_TRUE(std::get<2>(solver.script.last_setup.surface)->heights == grid.heights);

  std::string state(5'000'001, 0);
  std::ranges::generate(state, std::minstd_rand(1));
  for (const std::string& saved : {state, std::string()}) {
    Must(soil->Restore(saved, 1));
    EXPECT_TRUE(Must(soil->Save()) == saved);
  }
}

TEST_P(OverALink, AnIdenticalQueryGetsTheStoredAnswerAndAnOlderOneIsRefused) {
  const ScriptedSolver solver(GetParam(), SoilMemory::kRollback);
  const auto soil = Ready(solver.Remote());
  EXPECT_EQ(Must(LoadFrom(*soil, {0, 5})), kSpringLoad);
  EXPECT_EQ(Must(LoadFrom(*soil, {0, 5})), kSpringLoad);
  EXPECT_EQ(solver.script.queries, 1);

  WheelState moved = SunkWheel();
  moved.position.x() = 1;
  EXPECT_THAT(LoadFrom(*soil, {0, 5}, moved), FailsWith("raise its attempt"));
  EXPECT_THAT(LoadFrom(*soil, {0, 4}), FailsWith("is older than the last"));
  EXPECT_EQ(solver.script.queries, 1);
  EXPECT_TRUE(LoadFrom(*soil, {0, 5, 0, 1}, moved).ok());
  EXPECT_TRUE(LoadFrom(*soil, {1, 0}).ok());  // A new epoch may go back.
}

TEST_P(OverALink, AForwardOnlySoilGetsNoSecondAttempt) {
  ScriptedSolver solver(GetParam(), SoilMemory::kForwardOnly);
  const auto soil = Ready(solver.Remote());
  Must(LoadFrom(*soil, {0, 0}));
  EXPECT_THAT(LoadFrom(*soil, {0, 0, 0, 1}), FailsWith("forward-only"));
  EXPECT_EQ(Must(LoadFrom(*soil, {0, 0, 1})), kSpringLoad + 1);

  solver.script.fault = Fault::kNan;
  EXPECT_THAT(LoadFrom(*soil, {0, 1}), FailsWith("NaN"));
  solver.script.fault = Fault::kNone;
  EXPECT_THAT(LoadFrom(*soil, {0, 1}), FailsAs(Code::kDataLoss, ""));
  EXPECT_EQ(solver.script.queries, 3);
}

TEST_P(OverALink, AStatelessSoilMayBeAskedInAnyOrder) {
  const ScriptedSolver solver(GetParam());
  const auto soil = Ready(solver.Remote());
  Must(LoadFrom(*soil, {0, 5, 3}));
  EXPECT_EQ(Must(LoadFrom(*soil, {0, 5, 0})), kSpringLoad);
}

TEST_P(OverALink, EachSimulationHasItsOwnSoilAndAnAnonymousQueryHasNoMemory) {
  const ScriptedSolver solver(GetParam(), SoilMemory::kForwardOnly);
  const auto first = Ready(solver.Remote());
  const auto second = Ready(solver.Remote());
  const auto anonymous = solver.Remote();
  for (uint64_t step = 0; step < 3; ++step) {
    EXPECT_EQ(Must(LoadFrom(*first, {0, step})), kSpringLoad + step);
    EXPECT_EQ(Must(LoadFrom(*anonymous, {0, 9 - step})), kSpringLoad);
  }
  EXPECT_EQ(Must(LoadFrom(*second, {})), kSpringLoad);
  Must(first->SetUp(SetupOf("ignored", 1)));
  EXPECT_EQ(Must(LoadFrom(*first, {1, 0})), kSpringLoad);
  EXPECT_EQ(solver.script.live, 2);
}

TEST_P(OverALink, AHungSoilDelaysNoOther) {
  ScriptedSolver solver(GetParam());
  const auto hung = Ready(solver.Remote());
  const auto hung_anonymous = solver.Remote();
  solver.script.fault_from_step = 100;
  solver.script.fault = Fault::kHang;
  auto first = std::async(std::launch::async, [&] { return LoadFrom(*hung, {0, 100}); });
  auto second = std::async(std::launch::async, [&] { return LoadFrom(*hung_anonymous, {0, 100}); });
  ASSERT_TRUE(Eventually([&] { return solver.script.hanging == 2; }));
  EXPECT_TRUE(LoadFrom(*Ready(solver.Remote()), {}).ok());
  EXPECT_TRUE(LoadFrom(*solver.Remote(), {}).ok());
  EXPECT_EQ(solver.script.hanging, 2);
  solver.script.fault = Fault::kNone;
  EXPECT_TRUE(first.get().ok() && second.get().ok());
}

// The hung thread is the one that was polling the solver's sockets.
TEST_P(OverALink, ASoilThatHangsAmidQuickStepsDelaysNoOther) {
  constexpr uint64_t kLast = 200;
  ScriptedSolver solver(GetParam());
  const auto hung = Ready(solver.Remote("timeout: 100"));
  solver.script.fault_from_step = kLast;
  solver.script.fault = Fault::kHang;
  auto steps = std::async(std::launch::async, [&] {
    absl::Status status;
    for (uint64_t step = 0; step <= kLast; ++step) {
      status.Update(LoadFrom(*hung, {0, step}).status());
    }
    return status;
  });
  EXPECT_TRUE(Eventually([&] { return solver.script.hanging == 1; }));
  EXPECT_TRUE(LoadFrom(*Ready(solver.Remote("timeout: 100")), {}).ok());
  EXPECT_EQ(solver.script.hanging, 1);
  solver.script.fault = Fault::kNone;
  Must(steps.get());
}

TEST_P(OverALink, ASoilsFaultIsNamedAndTheSolverStaysUp) {
  ScriptedSolver solver(GetParam());
  const auto soil = Ready(solver.Remote());
  for (const auto& [fault, text] :
       {std::pair(Fault::kNan, "failed: soil scripted returned a NaN force for wheel 0"),
        std::pair(Fault::kError, "failed: soil scripted: the particles escaped"),
        std::pair(Fault::kThrow, "an exception was thrown: no such tile"),
        std::pair(Fault::kStrangeWheel, "wheel_id 100")}) {
    solver.script.fault = fault;
    EXPECT_THAT(LoadFrom(*soil, {}), FailsAs(Code::kInternal, text));
  }
  solver.script.fault = Fault::kNone;
  EXPECT_EQ(Must(LoadFrom(*soil, {})), kSpringLoad);
}

TEST(SoilService, BadRequestsAreRefusedByName) {
  const ScriptedSolver solver;
  const auto soil = RemoteAt(solver.address());
  Must(soil->SetUp(SetupOf("a")));
  v1::WheelContactService::Stub stub(Dial(Must(ParseAddress(solver.address()))));
  const auto ask = [&](const std::string& text) {
    grpc::ClientContext context;
    v1::QueryWheelContactResponse response;
    return FromGrpc(
        stub.QueryWheelContact(&context, Proto<v1::QueryWheelContactRequest>(text), &response));
  };
  const std::string wheel = "wheels {radius: 0.1 width: 0.1 ";
  EXPECT_THAT(ask("simulation: 'b' dt: 1"), FailsAs(Code::kNotFound, "SetUp"));
  EXPECT_THAT(ask("simulation: '" + std::string(100000, 'b') + "' dt: 1"),
              FailsAs(Code::kNotFound, "SetUp"));
  EXPECT_THAT(ask(wheel + "position {x: nan}}"), FailsAs(Code::kInvalidArgument, "position.x"));
  EXPECT_THAT(ask(wheel + "orientation {w: 2}}"), FailsAs(Code::kInvalidArgument, "length 2"));
  EXPECT_THAT(ask("simulation: 'a' dt: 1 " + wheel + "id: 4}"),
              FailsAs(Code::kInvalidArgument, "wheels[0].id"));
  EXPECT_THAT(ask("resolve {}"), FailsAs(Code::kFailedPrecondition, "OpenBody"));
  EXPECT_TRUE(ask(wheel + "}").ok());
}

TEST(SoilService, AForceAloneComesBackWithItsMomentAboutTheHub) {
  const auto server = Must(SoilServer::Start(
      kAnyPort, SoilFromLaw("push", [](const WheelState& /*wheel*/, double /*dt*/) {
        return ContactResult{.force = {10, 0, 30}};
      })));
  std::vector<WheelState> wheels(2, SunkWheel());
  wheels[0].ground.reset();
  wheels[1].id = 8;
  std::vector<ContactResult> contacts;
  Must(RemoteAt(server->address())->QueryWheelContact({{}, 0, wheels}, contacts));
  ASSERT_EQ(contacts.size(), 1);
  EXPECT_EQ(contacts[0].wheel_id, 8);
  EXPECT_LT((*contacts[0].torque - Vec3(0, -1, 0)).norm(), 1e-12);
  EXPECT_EQ(contacts[0].sinkage, 0.01);
  EXPECT_EQ(contacts[0].in_contact, true);
}

TEST(SoilService, AServedAnswerCompletesToTheSameBitsAsAnEmbeddedOne) {
  const WheelLaw law = [](const WheelState& wheel, double /*dt*/) {
    ContactResult contact{.force = 30 * wheel.ground->normal + wheel.linear_velocity};
    if (wheel.position.x() > 0) contact.normal = (contact.force.normalized() * 1.0001).eval();
    return contact;
  };
  const auto server = Must(SoilServer::Start(kAnyPort, SoilFromLaw("law", law)));
  const auto soil = Ready(RemoteAt(server->address()));
  for (uint64_t step = 0; step < 200; ++step) {
    WheelState wheel = SunkWheel();
    wheel.position.x() = std::sin(3.0 * step);
    wheel.linear_velocity = {std::sin(step), std::cos(step), 0};
    wheel.ground->normal = Vec3(std::sin(2.0 * step), std::cos(5.0 * step), 2).normalized();
    std::vector<ContactResult> served;
    Must(soil->QueryWheelContact({{0, step}, 0.01, {&wheel, 1}}, served));
    ContactResult embedded = law(wheel, 0.01);
    CompleteContact(wheel, embedded);
    CompleteContact(wheel, served.at(0));
    ASSERT_TRUE(served[0].normal == embedded.normal && served[0].point == embedded.point &&
                served[0].torque == embedded.torque && served[0].sinkage == embedded.sinkage);
  }
}

TEST(Errors, AMessageIsMadeValidAndShortEnoughForATrailer) {
  EXPECT_EQ(SendableMessage(absl::InternalError("1 N·m \xff \xed\xa0\x80 \xc2")), "1 N·m ? ??? ?");
  const std::string cut = SendableMessage(absl::InternalError(std::string(9000, 'a') + "the fix"));
  EXPECT_LT(3 * cut.size(), 8000);
  EXPECT_TRUE(cut.ends_with("the fix"));
}

}  // namespace
}  // namespace rodasolo::test
