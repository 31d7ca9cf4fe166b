// AttachSolver, with the solver's end played by hand; and solvers that lack the optional calls.
#include <future>
#include <map>
#include <optional>

#include "net/grpc/grpc.h"
#include "net/queries.h"
#include "net/remote_soil/solver.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

// The solver's end of one stream.
class HandSolver {
 public:
  HandSolver(const std::string& server, const std::string& first)
      : stub_(Dial(Must(ParseAddress(server)))), stream_(stub_.AttachSolver(&context_)) {
    stream_->Write(Proto<FromSolver>(first));
    ToSolver welcome;
    if (stream_->Read(&welcome)) {
      EXPECT_TRUE(welcome.has_welcome());
    } else {
      refusal_ = FromGrpc(stream_->Finish());
    }
  }
  ~HandSolver() { HangUp(); }

  const absl::Status& refusal() const { return refusal_; }
  void HangUp() { context_.TryCancel(); }

  // Of no kind once the stream has ended.
  ToSolver Next() {
    ToSolver call;
    return stream_->Read(&call) ? call : ToSolver();
  }

  bool Reply(const ToSolver& call, FromSolver reply) {
    reply.set_call(call.call());
    return stream_->Write(reply);
  }
  bool Reply(const ToSolver& call, const std::string& text) {
    return Reply(call, Proto<FromSolver>(text));
  }

 private:
  v1::WheelContactService::Stub stub_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::ClientReaderWriter<FromSolver, ToSolver>> stream_;
  absl::Status refusal_;
};

constexpr const char* kHello = "hello {name: 'hand'}";
constexpr const char* kRollsBack = "set_up {traits {memory: SOIL_MEMORY_ROLLBACK}}";
constexpr const char* kNotOffered = "error {code: 12}";

std::string Lift(int newtons) {
  return absl::StrCat("query {contacts {wheel_id: 0 force {z: ", newtons, "}}}");
}

template <typename Work>
auto Meanwhile(Work work) {
  return std::async(std::launch::async, std::move(work));
}

SoilSetup OnAGrid(int side) {
  SoilSetup setup = SetupOf("grid");
  HeightGrid grid{side, side};
  grid.heights.assign(size_t{1} * side * side, 0.5);
  setup.surface = std::make_shared<const HeightGrid>(std::move(grid));
  return setup;
}

class Attaching : public testing::Test {
 protected:
  std::unique_ptr<Soil> Named(const std::string& more = "", const std::string& name = "hand") {
    return Must(MakeRemoteSoil(Proto<v1::RemoteSoil>("name: '" + name + "' " + more), kNoLimits, {},
                               port_->solvers()));
  }

  std::unique_ptr<Soil> SetUpBy(HandSolver& solver, const std::string& reply,
                                const std::string& more = "") {
    auto soil = Meanwhile([&] { return Ready(Named(more)); });
    solver.Reply(solver.Next(), reply);
    return soil.get();
  }

  const ReservedPort reserved_;
  std::unique_ptr<SolverPort> port_ = Must(SolverPort::Start(reserved_.address()));
  const std::string address_ = port_->address();
};

TEST_F(Attaching, ANameIsHeldUntilItsStreamEnds) {
  HandSolver first(address_, kHello);
  Must(first.refusal());
  EXPECT_THAT(HandSolver(address_, kHello).refusal(), FailsAs(Code::kAlreadyExists, "hand"));
  first.HangUp();
  EXPECT_TRUE(Eventually([&] { return HandSolver(address_, kHello).refusal().ok(); }));
}

TEST_F(Attaching, BadHellosAndNamesAreRefused) {
  EXPECT_THAT(HandSolver(address_, "query {}").refusal(), FailsAs(Code::kInvalidArgument, "hello"));
  EXPECT_THAT(HandSolver(address_, "hello {}").refusal(),
              FailsAs(Code::kInvalidArgument, "hello.name"));
  EXPECT_THAT(HandSolver(address_, "hello {name: 'a\\nb'}").refusal(),
              FailsAs(Code::kInvalidArgument, "hello.name"));
  EXPECT_THAT(MakeRemoteSoil(Proto<v1::RemoteSoil>("name: ''"), kNoLimits, {}, port_->solvers()),
              RejectsField("soil.remote.name"));
  EXPECT_THAT(MakeRemoteSoil(Proto<v1::RemoteSoil>("name: 'a'"), kNoLimits),
              RejectsField("soil.remote.name"));

  const ScriptedSolver no_server;
  EXPECT_THAT(DialIn({no_server.address(), "a"}, {}, {}),
              FailsAs(Code::kFailedPrecondition, no_server.address()));
}

TEST_F(Attaching, ALateSolverIsAwaitedAndAnAbsentOneIsNamedBesideThoseAttached) {
  EXPECT_THAT(Named("connect_timeout: 0.05")->SetUp(SetupOf("a")),
              FailsAs(Code::kUnavailable, "connect_timeout"));
  auto soil = Meanwhile([&] { return Ready(Named("connect_timeout: 30")); });
  const HandSolver other(address_, "hello {name: 'other'}");
  HandSolver late(address_, kHello);
  late.Reply(late.Next(), kNotOffered);
  EXPECT_EQ(soil.get()->Name(), "\"hand\"");
  EXPECT_THAT(Named("connect_timeout: 0.05", "hadn")->SetUp(SetupOf("a")),
              FailsWith("attached: \"hand\", \"other\""));

  const auto cancelled = Named("connect_timeout: 1000", "never");
  auto waiting = Meanwhile([&] { return cancelled->SetUp(SetupOf("a")); });
  cancelled->Cancel();
  EXPECT_THAT(waiting.get(), FailsAs(Code::kCancelled, ""));
}

TEST_F(Attaching, RepliesFindTheirCallsInAnyOrderAndALateOneIsDropped) {
  HandSolver solver(address_, kHello);
  const auto hasty = SetUpBy(solver, kNotOffered, "timeout: 1");
  const auto patient = SetUpBy(solver, kNotOffered, "timeout: 1000");
  auto slow = Meanwhile([&] { return LoadFrom(*patient, {}); });
  const ToSolver oldest = solver.Next();
  auto load = Meanwhile([&] { return LoadFrom(*hasty, {}); });
  const ToSolver missed = solver.Next();
  EXPECT_THAT(load.get(), FailsAs(Code::kDeadlineExceeded, "soil.remote.timeout"));

  const auto ask_again = [&] {
    load = Meanwhile([&] { return LoadFrom(*hasty, {}); });
    const ToSolver retry = solver.Next();
    EXPECT_TRUE(oldest.call() < missed.call() && missed.call() < retry.call());
    solver.Reply(missed, Lift(1));
    solver.Reply(retry, Lift(2));
    return load.get();
  };
  EXPECT_EQ(Must(InTime(ask_again)), 2);
  solver.Reply(oldest, Lift(3));
  EXPECT_EQ(Must(slow.get()), 3);
}

TEST_F(Attaching, AMalformedReplyFailsItsCallAlone) {
  HandSolver solver(address_, kHello);
  const auto soil = SetUpBy(solver, kNotOffered);
  for (const auto& [reply, text] : {std::pair("tear_down {}", "neither `query` nor `error`"),
                                    std::pair("", "neither `query` nor `error`"),
                                    std::pair("more: true query {}", "one message"),
                                    std::pair("error {message: 'no code'}", "failed: no code"),
                                    std::pair("error {code: 99 message: 'odd'}", "failed: odd")}) {
    auto load = Meanwhile([&] { return LoadFrom(*soil, {}); });
    solver.Reply(solver.Next(), reply);
    EXPECT_THAT(load.get(), FailsAs(Code::kInternal, text));
  }
}

TEST_F(Attaching, ASolverThatStopsReadingBlocksNoDeadlineNorShutdownAndNothingPilesUp) {
  HandSolver solver(address_, kHello);
  const auto soil = SetUpBy(solver, kNotOffered, "timeout: 0.002");
  // 128 MiB of heights, which is more than the stream's buffers hold.
  EXPECT_THAT(Named("setup_timeout: 1")->SetUp(OnAGrid(4096)),
              FailsAs(Code::kDeadlineExceeded, "setup_timeout"));
  for (int i = 0; i < 50; ++i) {
    EXPECT_EQ(LoadFrom(*soil, {}).status().code(), Code::kDeadlineExceeded);
  }
  port_.reset();
  int messages = 0;
  while (solver.Next().call() != 0) ++messages;
  EXPECT_LT(messages, 50);
}

TEST_F(Attaching, ASolverThatStopsReadingAfterAnAnswerBlocksNoDeadline) {
  for (const size_t count : {1, 100'000}) {  // The second is more than the stream's buffers hold.
    HandSolver solver(address_, absl::StrCat("hello {name: '", count, "'}"));
    const auto patient = Named("timeout: 100", absl::StrCat(count));
    auto load = Meanwhile([&] { return LoadFrom(*patient, {}); });
    solver.Reply(solver.Next(), Lift(7));
    EXPECT_EQ(Must(load.get()), 7);

    const std::vector<WheelState> wheels(count, SunkWheel());
    std::vector<ContactResult> contacts;
    const auto hasty = Named("timeout: 0.3", absl::StrCat(count));
    EXPECT_THAT(hasty->QueryWheelContact({{}, 0.01, wheels}, contacts),
                FailsAs(Code::kDeadlineExceeded, "soil.remote.timeout"));
    EXPECT_THAT(port_->solvers()->Names(), testing::Contains(absl::StrCat(count)));
  }
}

TEST_F(Attaching, ASetUpThatIsAnsweredEarlySendsNoMoreHeights) {
  HandSolver solver(address_, kHello);
  auto soil = Named();
  auto traits = Meanwhile([&] { return soil->SetUp(OnAGrid(4096)); });
  const ToSolver first = solver.Next();
  EXPECT_TRUE(first.more());
  solver.Reply(first, kRollsBack);
  EXPECT_EQ(Must(traits.get()).memory, SoilMemory::kRollback);
  auto load = Meanwhile([&] { return LoadFrom(*soil, {}); });
  int chunks = 0;
  ToSolver call;
  while ((call = solver.Next()).has_set_up()) ++chunks;
  solver.Reply(call, Lift(4));
  EXPECT_EQ(Must(load.get()), 4);
  EXPECT_LT(chunks, 128);
  solver.HangUp();
}

TEST_F(Attaching, ASolverThatOnlyDroppedItsConnectionGetsTheSameQueryAgain) {
  HandSolver before(address_, kHello);
  const auto soil = SetUpBy(before, kRollsBack, "connect_timeout: 30 timeout: 30");
  auto load = Meanwhile([&] { return LoadFrom(*soil, {0, 7}); });
  const ToSolver unanswered = before.Next();
  before.HangUp();
  ASSERT_TRUE(Eventually([&] { return port_->solvers()->Names().empty(); }));
  HandSolver after(address_, kHello);
  const ToSolver again = after.Next();
  EXPECT_EQ(again.query().SerializeAsString(), unanswered.query().SerializeAsString());
  after.Reply(again, Lift(5));
  EXPECT_EQ(Must(load.get()), 5);
}

TEST_F(Attaching, ASolverWithNoSetUpThatDialsInAgainIsNotTrusted) {
  HandSolver before(address_, kHello);
  const auto soil = SetUpBy(before, kNotOffered);
  auto load = Meanwhile([&] { return LoadFrom(*soil, {}); });
  before.Reply(before.Next(), Lift(1));
  Must(load.get());
  before.HangUp();
  ASSERT_TRUE(Eventually([&] { return port_->solvers()->Names().empty(); }));
  const HandSolver after(address_, kHello);
  EXPECT_THAT(LoadFrom(*soil, {0, 1}), FailsAs(Code::kUnavailable, "SOIL_MEMORY_STATELESS"));
  EXPECT_THAT(LoadFrom(*soil, {0, 1}), FailsAs(Code::kDataLoss, ""));
}

TEST_F(Attaching, TheLibraryKeepsItsSoilsWhileItWaitsForTheServerToComeBack) {
  port_.reset();
  Script script{SoilMemory::kForwardOnly};
  std::atomic<int> waits = 0;
  DialInSettings settings{address_, "hand"};
  settings.on_waiting = [&](const std::string& /*why*/) { ++waits; };
  const std::jthread solver([&](const std::stop_token& stop) {
    EXPECT_TRUE(
        DialIn(settings, [&] { return std::make_unique<ScriptedSoil>(script); }, stop).ok());
  });
  ASSERT_TRUE(Eventually([&] { return waits == 1; }));

  // One list of solvers behind one port after another: the connection breaks, and nothing else.
  const auto solvers = std::make_shared<AttachedSolvers>();
  SoilHost host({}, {.solvers = solvers});
  const auto soil = Must(MakeRemoteSoil(Proto<v1::RemoteSoil>("name: 'hand' connect_timeout: 30"),
                                        kNoLimits, {}, solvers));
  for (uint64_t step = 0; step < 3; ++step) {
    const auto listener = Must(Listener::Start(address_, {SoilService(host)}));
    if (step == 0) Must(soil->SetUp(SetupOf("a")));
    EXPECT_EQ(Must(LoadFrom(*soil, {0, step})), kSpringLoad + step);
  }
}

// Answers the calls that it is given replies for, and offers no others. It never offers the stream.
class PartialSolver {
 public:
  PartialSolver(Link link, std::map<ToSolver::KindCase, std::string> replies)
      : replies_(std::move(replies)) {
    replies_[ToSolver::kQuery] = Lift(7);
    if (link == Link::kListens) {
      listener_ = Must(Listener::Start(kAnyPort, {{"partial", std::make_shared<Service>(*this)}}));
      return;
    }
    port_ = Must(SolverPort::Start(kAnyPort));
    hand_.emplace(port_->address(), kHello);
    thread_ = std::jthread([this] {
      for (ToSolver call; (call = hand_->Next()).call() != 0;) {
        hand_->Reply(call, ReplyTo(call.kind_case()));
      }
    });
  }
  ~PartialSolver() {
    if (hand_) hand_->HangUp();
  }

  std::unique_ptr<Soil> Remote() const {
    const std::string key = port_ ? "name: 'hand'" : "address: '" + listener_->address() + "'";
    return Must(MakeRemoteSoil(Proto<v1::RemoteSoil>(key), kNoLimits, {},
                               port_ ? port_->solvers() : nullptr));
  }

  int surfaces_asked() const { return surfaces_asked_; }

 private:
  struct Service final : v1::WheelContactService::Service {
    explicit Service(PartialSolver& owner) : solver(owner) {}

    static grpc::Status StatusIn(const FromSolver& reply) {
      return {static_cast<grpc::StatusCode>(reply.error().code()), reply.error().message()};
    }

    grpc::Status QueryWheelContact(grpc::ServerContext* /*context*/,
                                   const v1::QueryWheelContactRequest* /*request*/,
                                   v1::QueryWheelContactResponse* response) override {
      *response = solver.ReplyTo(ToSolver::kQuery).query();
      return grpc::Status::OK;
    }

    grpc::Status SetUp(grpc::ServerContext* /*context*/,
                       grpc::ServerReader<v1::SetUpRequest>* /*reader*/,
                       v1::SetUpResponse* response) override {
      const FromSolver reply = solver.ReplyTo(ToSolver::kSetUp);
      *response = reply.set_up();
      return StatusIn(reply);
    }

    grpc::Status GetDeformation(grpc::ServerContext* /*context*/,
                                const v1::GetDeformationRequest* /*request*/,
                                grpc::ServerWriter<v1::GetDeformationResponse>* writer) override {
      const FromSolver reply = solver.ReplyTo(ToSolver::kGetDeformation);
      if (reply.has_get_deformation()) writer->Write(reply.get_deformation());
      return StatusIn(reply);
    }

    PartialSolver& solver;
  };

  FromSolver ReplyTo(ToSolver::KindCase kind) {
    if (kind == ToSolver::kGetDeformation) ++surfaces_asked_;
    return Proto<FromSolver>(replies_.contains(kind) ? replies_.at(kind) : kNotOffered);
  }

  std::map<ToSolver::KindCase, std::string> replies_;
  std::atomic<int> surfaces_asked_ = 0;
  std::unique_ptr<Listener> listener_;
  std::unique_ptr<SolverPort> port_;
  std::optional<HandSolver> hand_;
  std::jthread thread_;
};

class OptionalCalls : public testing::TestWithParam<Link> {};
ON_BOTH_LINKS(OptionalCalls);

TEST_P(OptionalCalls, ASolverWithMemoryRunsWithoutThemAndIsRefusedASaveByName) {
  for (const auto& [set_up, memory] : {std::pair(kNotOffered, SoilMemory::kForwardOnly),
                                       std::pair(kRollsBack, SoilMemory::kRollback)}) {
    const PartialSolver solver(GetParam(), {{ToSolver::kSetUp, set_up}});
    const auto soil = solver.Remote();
    EXPECT_EQ(Must(soil->SetUp(OnAGrid(600))).memory, memory);
    EXPECT_EQ(Must(LoadFrom(*soil, {0, 0})), 7);
    EXPECT_THAT(soil->Save(), FailsAs(Code::kUnimplemented, "SaveSoil"));
    EXPECT_THAT(soil->Restore(std::string(3 << 20, 'x'), 1),
                FailsAs(Code::kUnimplemented, "RestoreSoil"));
    for (int twice = 0; twice < 2; ++twice) {
      EXPECT_EQ(soil->ReadDeformation(0).status().code(), Code::kUnimplemented);
    }
    EXPECT_EQ(solver.surfaces_asked(), 1);
    EXPECT_EQ(Must(LoadFrom(*soil, {0, 1})), 7);
    Ready(solver.Remote());  // Its tear-down, which is not offered either, harms no other.
    EXPECT_EQ(Must(LoadFrom(*soil, {0, 2})), 7);
  }
}

TEST_P(OptionalCalls, AStatelessSolverNeedsNoSaveOrRestore) {
  const PartialSolver solver(
      GetParam(), {{ToSolver::kSetUp, "set_up {traits {memory: SOIL_MEMORY_STATELESS}}"}});
  const auto soil = Ready(solver.Remote());
  Must(soil->Restore(Must(soil->Save()), 1));
  EXPECT_EQ(Must(LoadFrom(*soil, {1, 0})), 7);
}

TEST_P(OptionalCalls, ASurfaceThatFailsHarmsNoQuery) {
  for (const auto& [surface, text] :
       {std::pair("error {code: 14 message: 'busy'}", "busy"),
        std::pair("error {code: 5 message: 'who?'}", "who?"),
        std::pair("error {code: 15 message: 'torn'}", "torn"),
        std::pair("get_deformation {patches {grid {columns: 2 rows: 2} offsets: 1}}",
                  "returned a patch of 2 × 2 nodes with 1 offsets")}) {
    const PartialSolver solver(GetParam(), {{ToSolver::kGetDeformation, surface}});
    const auto soil = Ready(solver.Remote());
    Must(LoadFrom(*soil, {0, 0}));
    EXPECT_THAT(soil->ReadDeformation(0), FailsWith(text));
    EXPECT_EQ(Must(LoadFrom(*soil, {0, 1})), 7);
  }
}

TEST_F(Attaching, ASurfaceWithNoEndIsCutOff) {
  HandSolver solver(address_, kHello);
  const auto soil = SetUpBy(solver, kNotOffered, "timeout: 100");
  auto part = Proto<FromSolver>(
      "more: true get_deformation {patches {grid {columns: 500 rows: 500 cell {x: 1 y: 1}}}}");
  part.mutable_get_deformation()->mutable_patches(0)->mutable_offsets()->Resize(500 * 500, 0);
  auto surface = Meanwhile([&] { return soil->ReadDeformation(0).status(); });
  const ToSolver call = solver.Next();
  for (int megabytes = 0; megabytes < 280; ++megabytes) solver.Reply(call, part);
  EXPECT_THAT(surface.get(), FailsAs(Code::kInternal, "256 MiB"));
  auto load = Meanwhile([&] { return LoadFrom(*soil, {}); });
  solver.Reply(solver.Next(), Lift(6));
  EXPECT_EQ(Must(load.get()), 6);
}

}  // namespace
}  // namespace rodasolo::test
