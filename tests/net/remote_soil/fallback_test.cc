// The soil that takes over from a solver.
#include "sim/fallback_soil.h"

#include "io/builtin_soils/soils.h"
#include "net/queries.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

constexpr const char* kWithSand = "remote {name: 'any' fallback {bekker {}}}";

// A solver that is this process's own, so that no library checks its answers on the way.
class UncheckedSolver final : public Soil {
 public:
  UncheckedSolver(SoilTraits traits, std::vector<ContactResult> answer)
      : traits_(traits), answer_(std::move(answer)) {}

  std::string Name() const override { return "unchecked"; }
  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& /*setup*/) override { return traits_; }
  absl::Status QueryWheelContact(const ContactQuery& /*query*/,
                                 std::vector<ContactResult>& contacts) override {
    contacts.insert(contacts.end(), answer_.begin(), answer_.end());
    return absl::OkStatus();
  }

 private:
  const SoilTraits traits_;
  const std::vector<ContactResult> answer_;
};

class FallingBack : public testing::Test {
 protected:
  SoilFactory Behind(const SoilMaker& solver) {
    return WithFallbacks(
        [solver](const v1::Soil& soil, const ResourceLimits& /*limits*/) {
          return soil.has_remote() ? solver() : MakeBuiltinSoil(soil, kNoLimits);
        },
        [this](const std::string& line) { log_.push_back(line); });
  }

  std::unique_ptr<Soil> SandBehind(const LinkedSolver& solver, const std::string& more = "") {
    return Must(Behind([&] { return solver.Remote(more); })(Proto<v1::Soil>(kWithSand), kNoLimits));
  }

  absl::StatusOr<std::unique_ptr<Soil>> BehindUnchecked(
      const std::string& soil, const SoilTraits& traits = {},
      const std::vector<ContactResult>& answer = {}) {
    return Behind([&] { return std::make_unique<UncheckedSolver>(traits, answer); })(
        Proto<v1::Soil>(soil), kNoLimits);
  }

  // N on SunkWheel, from sand that first meets it at that step.
  static double FreshSand(uint64_t step) {
    return Must(LoadFrom(*Ready(Must(MakeBuiltinSoil(Proto<v1::Soil>("bekker {}"), kNoLimits))),
                         {0, step}));
  }

  std::vector<std::string> log_;
};

TEST_F(FallingBack, ItAnswersTheQueryThatFailedAndAllAfterIt) {
  for (const auto& [fault, text] :
       {std::pair(Fault::kHang, "soil.remote.timeout"), std::pair(Fault::kNan, "NaN force"),
        std::pair(Fault::kError, "particles escaped"), std::pair(Fault::kNone, "went away")}) {
    const char* limit = fault == Fault::kHang ? "timeout: 0.5" : "connect_timeout: 0.3";
    std::optional<ScriptedSolver> solver;
    std::unique_ptr<Soil> soil;
    // On a busy machine a healthy query may be late too, and the fallback then stays.
    ASSERT_TRUE(Eventually([&] {
      soil.reset();
      log_.clear();
      soil = Ready(SandBehind(solver.emplace(SoilMemory::kForwardOnly), limit));
      return Must(LoadFrom(*soil, {0, 0})) == kSpringLoad;
    }));
    EXPECT_EQ(FallbackOf(*soil), nullptr);
    solver->script.fault = fault;
    if (fault == Fault::kNone) solver->Stop();
    EXPECT_EQ(Must(LoadFrom(*soil, {0, 1})), FreshSand(1));

    solver->script.fault = Fault::kNone;
    Must(LoadFrom(*soil, {1, 2}));
    EXPECT_LE(solver->script.queries, 2);  // The good one, and the one that failed.
    ASSERT_NE(FallbackOf(*soil), nullptr);
    EXPECT_EQ(FallbackOf(*soil)->since_step(), 1);
    EXPECT_THAT(FallbackOf(*soil)->reason(), testing::HasSubstr(text));
    EXPECT_THAT(log_, testing::ElementsAre(testing::HasSubstr(text)));
  }
}

TEST_F(FallingBack, EveryAnswerThatAStepWouldRefuseIsReplaced) {
  const ContactResult sound{.force = {0, 0, 1}};
  for (const std::vector<ContactResult>& answer :
       {std::vector{sound, ContactResult{.force = {0, 0, NAN}}},
        std::vector{ContactResult{.wheel_id = 9}},
        std::vector{ContactResult{.normal = Vec3(0, 0, 2)}}, std::vector(65, sound)}) {
    EXPECT_EQ(Must(LoadFrom(*Ready(Must(BehindUnchecked(kWithSand, {}, answer))), {})),
              FreshSand(0));
  }
  EXPECT_EQ(
      Must(LoadFrom(*Ready(Must(BehindUnchecked(kWithSand, {}, std::vector(64, sound)))), {})), 1);
}

TEST_F(FallingBack, ARestoreBringsBackWhicheverSoilWasAnswering) {
  ScriptedSolver solver(SoilMemory::kRollback);
  const auto soil = Ready(SandBehind(solver));
  // It rolls on and rises, so that the sand's answers depend on the rut that it has made.
  const auto loads = [](Soil& ground, uint64_t epoch, uint64_t from) {
    std::vector<double> newtons;
    for (uint64_t step = from; step < from + 5; ++step) {
      WheelState wheel = SunkWheel();
      const auto time = 0.01 * static_cast<double>(step);
      wheel.linear_velocity = {0.1, 0, 0.001};
      wheel.position += time * wheel.linear_velocity;
      wheel.ground->point.x() = wheel.position.x();
      wheel.ground->gap += time * wheel.linear_velocity.z();
      newtons.push_back(Must(LoadFrom(ground, {epoch, step}, wheel)));
    }
    return newtons;
  };
  loads(*soil, 0, 0);
  const std::string on_solver = Must(soil->Save());
  solver.script.fault_from_step = 7;
  solver.script.fault = Fault::kError;
  const std::vector<double> across = loads(*soil, 0, 5);
  const std::string on_sand = Must(soil->Save());
  const std::vector<double> after = loads(*soil, 0, 10);

  const auto other = Ready(SandBehind(solver));
  Must(other->Restore(on_sand, 1));
  ASSERT_NE(FallbackOf(*other), nullptr);
  EXPECT_EQ(FallbackOf(*other)->since_step(), 7);
  EXPECT_EQ(loads(*other, 1, 10), after);

  Must(soil->Restore(on_solver, 1));
  EXPECT_EQ(FallbackOf(*soil), nullptr);
  EXPECT_EQ(loads(*soil, 1, 5), across);
  for (const char* bad : {"", "x", "5:", "2:\xff\xff"}) {
    EXPECT_THAT(soil->Restore(bad, 2), FailsWith("not of a solver with a fallback"));
  }
}

TEST_F(FallingBack, ItHidesNoAbsentSolverAndNoCancellation) {
  ScriptedSolver solver;
  const auto cancelled = Ready(SandBehind(solver));
  cancelled->Cancel();
  EXPECT_EQ(LoadFrom(*cancelled, {}).status().code(), Code::kCancelled);

  const auto soil = Ready(SandBehind(solver, "connect_timeout: 0.5"));
  solver.Stop();
  EXPECT_EQ(SandBehind(solver, "connect_timeout: 0.05")->SetUp(SetupOf("a")).status().code(),
            Code::kUnavailable);
  EXPECT_TRUE(log_.empty());
  // A reset that fails leaves the fallback in place.
  Must(LoadFrom(*soil, {}));
  EXPECT_EQ(soil->SetUp(SetupOf("a", 1)).status().code(), Code::kUnavailable);
  EXPECT_TRUE(LoadFrom(*soil, {0, 1}).ok());
}

TEST_F(FallingBack, OneThatCouldNotStandInIsRefusedAtTheStart) {
  EXPECT_THAT(BehindUnchecked("remote {fallback {remote {}}}"), FailsWith("must be built in"));
  EXPECT_THAT(BehindUnchecked("remote {fallback {bekker {preset: 'cheese'}}}"),
              FailsWith("soil.remote.fallback.bekker.preset"));
  const auto traits_with = [&](const SoilTraits& traits) {
    return Must(BehindUnchecked(kWithSand, traits))->SetUp(SetupOf("a"));
  };
  EXPECT_THAT(traits_with({.owns_geometry = true}), FailsWith("remove soil.remote.fallback"));
  EXPECT_THAT(traits_with({.holds_suspension = true}), FailsWith("`prototype`"));
  const SoilTraits both = Must(traits_with({SoilMemory::kStateless, 0.001}));
  EXPECT_EQ(both.memory, SoilMemory::kRollback);
  EXPECT_EQ(both.max_dt, 0.001);
  EXPECT_EQ(Must(traits_with({})).memory, SoilMemory::kForwardOnly);
}

}  // namespace
}  // namespace rodasolo::test
