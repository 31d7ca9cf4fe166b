// Whole runs in `rodasolo serve`, on a solver that listens and on one that dials in.
#include <algorithm>
#include <future>
#include <map>
#include <set>

#include "io/builtin_soils/soils.h"
#include "io/wire/deformation.h"
#include "net/grpc/grpc.h"
#include "net/served.h"
#include "rodasolo/v1/wheel_contact_service.grpc.pb.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

constexpr const char* kStraightOn = "rovers: [{preset: cart, commands: [{wheel_speed: 4}]}]\n";

absl::StatusOr<std::unique_ptr<Soil>> MakeDrySand() {
  return MakeBuiltinSoil(Proto<v1::Soil>("bekker {preset: 'dry_sand'}"), kNoLimits);
}

// A viewer's copy of a simulation's surface.
class SurfaceCopy {
 public:
  SurfaceCopy(const std::string& server, const RemoteSimulation& simulation)
      : stub_(Dial(Must(ParseAddress(server)))) {
    request_.set_simulation(simulation.id());
  }

  // Returns what came.
  Deformation Update() {
    grpc::ClientContext context;
    const auto reader = stub_.GetDeformation(&context, request_);
    Deformation changes;
    bool first = true;
    for (v1::GetDeformationResponse part; reader->Read(&part); first = false) {
      if (first) *request_.mutable_since() = part.mark();
      Must(AddDeformation(part, first, changes));
    }
    Must(FromGrpc(reader->Finish()));
    if (changes.whole) nodes_.clear();
    for (const SurfacePatch& patch : changes.patches) {
      for (int i = 0; i < patch.columns * patch.rows; ++i) {
        const int row = i / patch.columns;
        const Vec2 at = patch.corner + patch.cell.cwiseProduct(Vec2(i % patch.columns, row));
        nodes_[{at.x(), at.y()}] = patch.offsets[i];
      }
    }
    return changes;
  }

  const auto& nodes() const { return nodes_; }

  // m below the undisturbed surface, at most, within a cell of a point.
  double DepthNear(double x, double y) const {
    double depth = 0;
    for (const auto& [at, offset] : nodes_) {
      if (std::hypot(at.first - x, at.second - y) < 0.02) depth = std::max<double>(depth, -offset);
    }
    return depth;
  }

 private:
  v1::WheelContactService::Stub stub_;
  v1::GetDeformationRequest request_;
  std::map<std::pair<double, double>, float> nodes_;
};

class RemoteRun : public ServedOverLink {
 protected:
  SurfaceCopy WholeSurface(const RemoteSimulation& simulation) const {
    SurfaceCopy surface(address_, simulation);
    surface.Update();
    return surface;
  }
};
ON_BOTH_LINKS(RemoteRun);

TEST_P(RemoteRun, SimulationsThatShareASolverEachGetTheEmbeddedBitsAndRuts) {
  const LinkedSolver solver(GetParam(), MakeDrySand, SolverAddress());
  const auto drive = [&](const std::string& yaml) {
    RemoteSimulation simulation = Create(yaml + kStraightOn);
    Must(simulation.Step(90));
    return std::pair(Bits(simulation), WholeSurface(simulation).nodes());
  };
  const std::array<std::string, 4> settings = {"", "solver: {attempts: 3}\n",
                                               "solver: {substeps: 3}\n",
                                               "solver: {attempts: 2, substeps: 2}\n"};
  std::vector<std::future<decltype(drive(""))>> runs;
  runs.reserve(settings.size());
  for (const std::string& setting : settings) {
    runs.push_back(std::async(std::launch::async, drive, solver.Yaml() + setting));
  }
  std::set<std::string> different;
  for (size_t i = 0; i < settings.size(); ++i) {
    const auto embedded = drive(kSand + settings[i]);
    EXPECT_FALSE(embedded.second.empty());
    EXPECT_TRUE(runs[i].get() == embedded) << settings[i];
    different.insert(embedded.first);
  }
  EXPECT_EQ(different.size(), settings.size());
}

TEST_P(RemoteRun, RutsLieWhereTheWheelsDroveAndPartsAddUpToTheWhole) {
  const LinkedSolver solver(GetParam(), MakeDrySand, SolverAddress());
  RemoteSimulation simulation = Create(solver.Yaml() + kStraightOn);
  SurfaceCopy surface(address_, simulation);
  EXPECT_TRUE(surface.Update().whole);
  Deformation last;
  for (int read = 0; read < 8; ++read) {
    Must(simulation.Step(60));
    last = surface.Update();
    EXPECT_FALSE(last.whole);
  }
  EXPECT_TRUE(surface.Update().patches.empty());
  SurfaceCopy whole(address_, simulation);
  EXPECT_LT(last.patches.size(), whole.Update().patches.size());
  EXPECT_TRUE(surface.nodes() == whole.nodes());

  // Behind the rear wheels, the rut is as deep as they sank, less the soil's small rebound.
  const double x = RoverOf(simulation).chassis().position().x();
  const double sinkage = RoverOf(simulation).wheels(2).sinkage();
  ASSERT_GT(sinkage, 0.005);
  for (const double y : {-0.25, 0.25}) {
    EXPECT_NEAR(surface.DepthNear(x - 0.6, y), sinkage, 0.1 * sinkage);
    EXPECT_EQ(surface.DepthNear(x + 0.5, y), 0);
    EXPECT_EQ(surface.DepthNear(x - 0.6, 2 * y), 0);
  }
  EXPECT_EQ(surface.DepthNear(x - 0.6, 0), 0);

  Must(simulation.Reset());
  EXPECT_TRUE(surface.Update().whole);
  EXPECT_TRUE(surface.nodes().empty());
}

TEST_P(RemoteRun, TheSolversRutsGiveWayToTheFallbacks) {
  LinkedSolver solver(GetParam(), MakeDrySand, SolverAddress());
  RemoteSimulation simulation =
      Create(solver.Yaml(1000, ", connect_timeout: 1, fallback: {bekker: {}}") + kStraightOn);
  SurfaceCopy surface(address_, simulation);
  Must(simulation.Step(240));
  surface.Update();
  EXPECT_GT(surface.DepthNear(0, 0.25), 0.005);
  solver.Stop();
  Must(simulation.Step(480));
  EXPECT_TRUE(surface.Update().whole);
  EXPECT_EQ(surface.DepthNear(0, 0.25), 0);
  EXPECT_GT(surface.DepthNear(RoverOf(simulation).chassis().position().x(), 0.25), 0.005);
  EXPECT_FALSE(surface.Update().whole);
}

TEST_P(RemoteRun, ASolverThatHangsExitsOrReturnsNanAtStep100LeavesStep99) {
  ScriptedSolver solver(GetParam(), SoilMemory::kStateless, SolverAddress());
  RemoteSimulation clean = Create(solver.Yaml());
  Must(clean.Step(99));
  solver.script.fault_from_step = 99;
  for (const auto& [fault, code, text] :
       {std::tuple(Fault::kHang, Code::kDeadlineExceeded, " did not answer within 0.2 s"),
        std::tuple(Fault::kNan, Code::kInternal, " failed: soil scripted returned a NaN force"),
        std::tuple(Fault::kNone, Code::kUnavailable, " went away")}) {
    RemoteSimulation simulation = Create(solver.Yaml(0.2));
    // On a busy machine a healthy query may be late too; a failure is atomic, so continue.
    ASSERT_TRUE(Eventually([&] { return simulation.Step(99 - simulation.state().step()).ok(); }));
    solver.script.fault = fault;
    if (fault == Fault::kNone) solver.Stop();
    const absl::Status status = simulation.Step(10);
    if (!absl::IsDeadlineExceeded(status) || fault == Fault::kHang) {
      EXPECT_THAT(status, FailsAs(code, "step 100: soil " + solver.Name() + text));
    }
    EXPECT_EQ(LatestStep(simulation), 99);
    EXPECT_TRUE(Bits(simulation) == Bits(clean));
  }
}

TEST_P(RemoteRun, AStiffSoilAndAPlasticOneBringTheRoverToRest) {
  const LinkedSolver stiff(
      GetParam(),
      SoilFromLaw("stiff",
                  [](const WheelState& wheel, double /*dt*/) {
                    const double load = -1e5 * wheel.ground->gap - 200 * wheel.linear_velocity.z();
                    return ContactResult{
                        .force = {0, 0, wheel.ground->gap < 0 ? std::max(0.0, load) : 0}};
                  }),
      SolverAddress());
  RemoteSimulation light =
      Create(stiff.Yaml() + "rovers: [{preset: cart, every_wheel: {suspension: none}}]");
  Must(light.Step(180));
  EXPECT_NEAR(RoverOf(light).wheels(0).sinkage(), 3 * 9.81 / 1e5, 1e-6);

  // 100 times stiffer on reloading. In a rut deeper than its load would press, the wheel rests on
  // that reloading spring.
  class Plastic final : public Soil {
    std::string Name() const override { return "plastic"; }
    absl::Status QueryWheelContact(const ContactQuery& query,
                                   std::vector<ContactResult>& contacts) override {
      for (const WheelState& wheel : query.wheels) {
        const double sinkage = wheel.ground ? -wheel.ground->gap : 0;
        double& rut = ruts_.try_emplace(wheel.id, 0.03).first->second;
        rut = std::max(rut, sinkage);
        const double spring = 2e4 * (rut - 100 * (rut - sinkage));
        const double load = spring > 0 ? spring - 1500 * wheel.linear_velocity.z() : 0;
        contacts.push_back({wheel.id, {0, 0, std::max(0.0, load)}});
      }
      return absl::OkStatus();
    }
    std::map<uint32_t, double> ruts_;
  };
  const LinkedSolver plastic(
      GetParam(), [] { return std::make_unique<Plastic>(); }, SolverAddress());
  RemoteSimulation heavy =
      Create(plastic.Yaml() +
             "rovers: [{preset: cart, chassis: {mass: 100}, every_wheel: {suspension: none}}]");
  Must(heavy.SetState({Proto<v1::RoverChange>("chassis {position {z: 0.2003}}")}));
  Must(heavy.Step(240));
  EXPECT_NEAR(RoverOf(heavy).wheels(0).sinkage(), 0.99 * 0.03 + 25 * 9.81 / 2e6, 0.003);
  EXPECT_NEAR(RoverOf(heavy).chassis().linear_velocity().z(), 0, 1e-4);
}

TEST_P(RemoteRun, TenRunsHaveOneStateWhateverTheResetsPausesViewersAndNeighbours) {
  const LinkedSolver solver(GetParam(), MakeDrySand, SolverAddress());
  const auto run = [&](int variant) {
    RemoteSimulation simulation = Create(solver.Yaml() + kStraightOn);
    const std::jthread viewer([&, handle = simulation](const std::stop_token& stop) {
      if (variant % 2 == 0) return;
      SurfaceCopy surface(address_, handle);
      const auto look = [&](const v1::WatchResponse& /*state*/) { return surface.Update(), true; };
      std::ignore = handle.Watch(look, 60, stop);
    });
    if (variant % 3 == 1) {
      Must(simulation.Step(10 + variant));
      Must(simulation.Reset());
    }
    if (variant % 3 == 2) {  // A few steps by the wall clock, then a pause.
      Must(simulation.SetPacing(Proto<v1::Pacing>("speed: 0.05")));
      EXPECT_TRUE(Eventually([&] { return LatestStep(simulation) > 0; }));
      Must(simulation.SetPacing(Proto<v1::Pacing>("paused: true")));
      Must(simulation.Refresh());
    }
    Must(simulation.Step(100 - simulation.state().step()));
    return Bits(simulation);
  };
  std::set<std::string> states = {run(0), run(1)};
  std::array<std::future<std::string>, 8> at_once;
  for (int i = 0; i < 8; ++i) at_once[i] = std::async(std::launch::async, run, 2 + i);
  for (auto& state : at_once) states.insert(state.get());
  EXPECT_EQ(states.size(), 1);
}

TEST_P(RemoteRun, AFallbackIsFlaggedAndLoggedUntilAResetOrAChangeOfSoil) {
  ScriptedSolver solver(GetParam(), SoilMemory::kRollback, SolverAddress());
  const std::string yaml = solver.Yaml(1000, ", fallback: {rigid: {}}");
  solver.script.fault_from_step = 99;
  solver.script.fault = Fault::kError;
  RemoteSimulation simulation = Create(yaml);
  Must(simulation.Step(99));
  EXPECT_FALSE(simulation.state().has_fallback());
  Must(simulation.Step(200));
  const v1::Fallback fallback = simulation.state().fallback();
  EXPECT_EQ(fallback.since_step(), 99);
  EXPECT_EQ(fallback.soil(), "rigid");
  EXPECT_EQ(fallback.reason(),
            "soil " + solver.Name() + " failed: soil scripted: the particles escaped");
  EXPECT_THAT(server_.err(),
              testing::HasSubstr(simulation.id() + " falls back to soil rigid from step 99: soil"));
  EXPECT_NEAR(RoverOf(simulation).chassis().position().z(), 0.23 - 0.02943, 1e-4);

  Must(simulation.Reset());
  EXPECT_FALSE(simulation.state().has_fallback());
  Must(simulation.Step(100));
  EXPECT_TRUE(simulation.state().has_fallback());
  Must(simulation.SetSoil(kSand));
  EXPECT_FALSE(simulation.state().has_fallback());
}

TEST_P(RemoteRun, AClientsBodyStandsOnTheSolverThenOnItsFallbackAndIsTold) {
  ScriptedSolver solver(GetParam(), SoilMemory::kStateless, SolverAddress());
  solver.script.fault_from_step = 2;
  solver.script.fault = Fault::kNan;
  v1::OpenBodyRequest open;
  open.mutable_scenario()->set_text(solver.Yaml(1000, ", fallback: {bekker: {}}"));
  open.set_probe_terrain(true);
  auto query = Proto<v1::QueryWheelContactRequest>(
      "dt: 0.01 wheels {radius: 0.1 width: 0.08 position {z: 0.09}}");
  auto frame = Proto<v1::QueryChassisForcesRequest>("dt: 0.01 body {chassis {position {z: 0.2}}}");
  query.set_simulation(Must(client_.OpenBody(open)).simulation());
  frame.set_simulation(Must(client_.OpenBody(open)).simulation());
  for (uint64_t step = 0; step < 4; ++step) {
    query.set_step(step);
    frame.set_step(step);
    const v1::QueryWheelContactResponse answer = Must(client_.QueryWheelContact(query));
    const double load = answer.contacts(0).force().z();
    EXPECT_GT(load, 0);
    EXPECT_EQ(std::abs(load - 0.01 * ScriptedSoil::kStiffness) < 1e-9, step < 2);
    EXPECT_EQ(answer.fallback().since_step(), step < 2 ? 0 : 2);
    EXPECT_EQ(Must(client_.QueryChassisForces(frame)).has_fallback(), step >= 2);
  }
  EXPECT_EQ(solver.script.live, 2);
  Stop(SIGTERM);
  EXPECT_TRUE(Eventually([&] { return solver.script.live == 0; }));
}

}  // namespace
}  // namespace rodasolo::test
