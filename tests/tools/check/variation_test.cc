// Ripple and noise are measured, are no fault up to 30%, and hide no gross fault.
#include "tools/check/expectations.h"
#include "tools/check/fake_soil.h"

namespace rodasolo::test {
namespace {

using check::Topic;
using check::Verdict;

std::string VariationText(const check::Report& report, Verdict verdict = Verdict::kNote) {
  return ExpectFinding(report, Topic::kVariation, verdict, "ripples by").text;
}

// Each kind of memory, and none that can be reset.
std::vector<Case> MemoryCases() {
  return {{"stateless", [](FakeSoil&) {}},
          {"rollback", [](FakeSoil& s) { s.MakePlastic(SoilMemory::kRollback), s.saves = true; }},
          {"forward-only, with partial queries",
           [](FakeSoil& s) {
             s.MakePlastic(SoilMemory::kForwardOnly);
             s.saves = s.traits.partial_queries = true;
           }},
          {"no set-up", [](FakeSoil& s) { s.has_set_up = false; }}};
}

double Uniform(FakeSoil& soil) { return std::uniform_real_distribution(-1.0, 1.0)(soil.random); }

TEST(Variation, ASmoothSoilHasNeither) {
  for (const Case& memory : MemoryCases()) {
    FakeSoil soil;
    memory.make(soil);
    EXPECT_THAT(VariationText(soil.Check(), Verdict::kPass),
                ::testing::ContainsRegex("by under 0.01%.* is under 0.01%"));
  }
}

TEST(Variation, ASineIsMeasuredAsRippleOfItsAmplitudeOverRootTwo) {
  for (const double amplitude : {0.05, 0.3}) {
    FakeSoil soil;
    soil.MakeRippled(amplitude, 0.02);
    const std::string text = VariationText(soil.Check());
    EXPECT_NEAR(NumberAfter(text, "ripples by "), 100 * amplitude / std::sqrt(2), 10 * amplitude);
    EXPECT_THAT(text, ::testing::HasSubstr("equal states is under 0.01%"));
  }
}

TEST(Variation, UniformNoiseIsMeasuredAsItsAmplitudeOverRootThree) {
  for (const double amplitude : {0.05, 0.3}) {
    FakeSoil soil;
    soil.noise = amplitude;
    const std::string text = VariationText(soil.Check());
    EXPECT_NEAR(NumberAfter(text, "equal states is "), 100 * amplitude / std::sqrt(3),
                12 * amplitude);
    EXPECT_THAT(text, ::testing::HasSubstr("ripples by under 0.01%"));
  }
}

TEST(Variation, ACorrectSoilPassesWithThirtyPercentOfEither) {
  const std::vector<Case> kinds = {
      {"noise in the size", [](FakeSoil& s) { s.noise = 0.3; }},
      {"normally distributed noise",
       [](FakeSoil& s) {
         s.after = [&s](auto&, ContactResult& contact) {
           Scale(std::max(0.05, std::normal_distribution(1.0, 0.3)(s.random)), contact);
         };
       }},
      {"noise on every axis",
       [](FakeSoil& s) {
         s.after = [&s](auto&, ContactResult& contact) {
           if (!contact.torque) return;
           const double size = 0.3 * contact.force.norm();
           for (int axis = 0; axis < 3; ++axis) {
             contact.force[axis] += size * Uniform(s);
             (*contact.torque)[axis] += 0.1 * size * Uniform(s);
           }
         };
       }},
      {"noise in the shear alone",
       [](FakeSoil& s) { s.before = [&s](auto&) { s.friction = 0.6 * (1 + 0.3 * Uniform(s)); }; }},
      {"noise that lasts for several queries",
       [](FakeSoil& s) {
         s.after = [&s, level = std::map<uint32_t, double>()](const WheelState& wheel,
                                                              ContactResult& contact) mutable {
           level[wheel.id] = 0.8 * level[wheel.id] + 0.6 * 0.3 * Uniform(s);
           Scale(1 + level[wheel.id], contact);
         };
       }},
      {"ripple", [](FakeSoil& s) { s.MakeRippled(0.3, 0.035 + 0.025 * Uniform(s)); }},
      {"ripple and noise",
       [](FakeSoil& s) { s.noise = 0.3, s.MakeRippled(0.3, 0.035 + 0.025 * Uniform(s)); }},
      {"noise, with true slopes",
       [](FakeSoil& s) {
         s.noise = 0.3;
         s.after = [](auto&, ContactResult& contact) { contact.response.normal = {5000, 100}; };
       }},
  };
  for (const Case& kind : kinds) {
    for (const Case& memory : MemoryCases()) {
      for (unsigned seed = 0; seed < 20; ++seed) {
        SCOPED_TRACE(testing::Message() << kind.name << ", " << memory.name << ", seed " << seed);
        FakeSoil soil;
        soil.random.seed(seed);
        memory.make(soil);
        kind.make(soil);
        const check::Report report = soil.Check();
        ExpectPasses(report);
        ExpectFinding(report, Topic::kTraction, Verdict::kPass, "opposes");
      }
    }
  }
}

TEST(Variation, NoiseThatRestartsAtEachSetUpIsStillMeasured) {
  struct Seeded : FakeSoil {
    absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
      random.seed(7);
      return FakeSoil::SetUp(setup);
    }
  } soil;
  soil.traits.memory = SoilMemory::kForwardOnly;
  soil.noise = 0.3;
  const check::Report report = soil.Check();
  ExpectPasses(report);
  EXPECT_NEAR(NumberAfter(VariationText(report), "equal states is "), 30 / std::sqrt(3), 4);
}

TEST(Variation, GrossFaultsAreFoundThroughThirtyPercentOfEither) {
  struct Injected {
    std::function<void(FakeSoil&)> make;
    Topic topic;
    const char* words;
  };
  const std::vector<Injected> faults = {
      {[](FakeSoil& s) { s.signs[0] = -1; }, Topic::kTraction, "wrong sign"},
      {[](FakeSoil& s) { s.signs[1] = -1; }, Topic::kSide, "wrong sign"},
      {[](FakeSoil& s) { s.signs[2] = -1; }, Topic::kResistance, "wrong sign"},
      {[](FakeSoil& s) { s.before = [](WheelState& w) { w.orientation.setIdentity(); }; },
       Topic::kFrames, "head along +x"},
      {[](FakeSoil& s) {
         s.before = [](WheelState& w) { w.ground->gap = w.position.z() - w.radius; };
       },
       Topic::kFrames, "at z = 0"},
      {[](FakeSoil& s) {
         s.after_all = [](auto&, Contacts& contacts) {
           for (ContactResult& each : contacts) each = {each.wheel_id, {0, 0, each.force.norm()}};
         };
       },
       Topic::kFrames, "pushes along +Z"},
  };
  for (const Injected& fault : faults) {
    for (const bool noisy : {true, false}) {
      FakeSoil soil;
      soil.noise = noisy ? 0.3 : 0;
      soil.MakeRippled(noisy ? 0 : 0.3, 0.02);
      fault.make(soil);
      ExpectOnly(soil.Check(), fault.topic, fault.words);
    }
  }
}

TEST(Variation, FarMoreNoiseIsAFaultThatAveragingClears) {
  const auto check_with = [](int samples) {
    FakeSoil soil;
    soil.after = [&](auto&, ContactResult& contact) {
      double mean = 0;
      for (int i = 0; i < samples; ++i) mean += (soil.random() % 2 == 0 ? 0.3 : 1.7) / samples;
      Scale(mean, contact);
    };
    return soil.Check();
  };
  EXPECT_THAT(ExpectOnly(check_with(1), Topic::kVariation, "too noisy"),
              ::testing::HasSubstr("mean force over the query's `dt`"));
  ExpectPasses(check_with(16));
}

TEST(Variation, ASoilThatDiffersAtEachSetUpIsAFaultThatTheAdvisedToleranceClears) {
  const auto check_with = [](double tolerance) {
    FakeSoil soil;
    soil.traits.memory = SoilMemory::kForwardOnly;
    soil.after = [&](auto&, ContactResult& contact) {
      Scale(1 + 0.03 * (soil.set_ups % 2), contact);
    };
    return soil.Check({.tolerance = tolerance});
  };
  const std::string fix = ExpectOnly(check_with(1e-6), Topic::kRepeats, "After a fresh set-up");
  ExpectPasses(check_with(NumberAfter(fix, "--tolerance ")));
}

TEST(Variation, StateThatEveryQueryAdvancesIsNotTakenForNoise) {
  const auto check_as = [](SoilMemory memory) {
    FakeSoil soil;
    soil.MakePlastic(memory);
    soil.after_all = [&](auto&, auto&) { soil.committed = soil.pending; };
    return soil.Check();
  };
  EXPECT_THAT(ExpectOnly(check_as(SoilMemory::kRollback), Topic::kRepeats, "An identical query"),
              ::testing::HasSubstr("declare it forward_only"));
  ExpectPasses(check_as(SoilMemory::kForwardOnly));
}

}  // namespace
}  // namespace rodasolo::test
