// A soil that accepts partial queries must answer a wheel alike, whichever others it is asked
// about.
#include "tools/check/expectations.h"
#include "tools/check/fake_soil.h"

namespace rodasolo::test {
namespace {

using check::Topic;
using check::Verdict;

TEST(PartialQueries, GoOnlyToASoilThatIsStatelessOrDeclaresThem) {
  for (const SoilMemory memory :
       {SoilMemory::kStateless, SoilMemory::kRollback, SoilMemory::kForwardOnly}) {
    for (const bool declares : {false, true}) {
      FakeSoil soil;
      if (memory != SoilMemory::kStateless) soil.MakePlastic(memory);
      soil.traits.partial_queries = declares;
      soil.traits.max_dt = 0.005;
      bool got_one = false;
      soil.after_all = [&](const ContactQuery& query, auto&) {
        got_one |= query.wheels.size() == 2;
      };
      ExpectPasses(soil.Check());
      EXPECT_EQ(got_one, declares || memory == SoilMemory::kStateless);
    }
  }
}

TEST(PartialQueries, MemoryThatOtherWheelsQueriesChangeIsAFaultThatEitherFixClears) {
  const std::vector<Case> faults = {
      {"it forgets the wheels that are left out",
       [](FakeSoil& s) {
         s.after_all = [&s](const ContactQuery& query, auto&) {
           std::erase_if(s.pending, [&](const auto& entry) {
             return std::ranges::count(query.wheels, entry.first, &WheelState::id) == 0;
           });
         };
       }},
      {"every query relaxes every wheel's shear",
       [](FakeSoil& s) {
         s.after_all = [&s](const ContactQuery& query, auto&) {
           for (auto& [id, memory] : s.pending) memory.shear *= std::exp(-query.dt / 0.5);
         };
       }},
  };
  for (const Case& fault : faults) {
    SCOPED_TRACE(fault.name);
    FakeSoil soil;
    soil.MakePlastic(SoilMemory::kForwardOnly);
    soil.traits.partial_queries = true;
    fault.make(soil);
    EXPECT_THAT(ExpectOnly(soil.Check(), Topic::kPartialQueries, "a wheel's answers change"),
                ::testing::HasSubstr("do not declare `partial_queries`"));
    soil.traits.partial_queries = false;
    ExpectPasses(soil.Check());

    soil.traits.partial_queries = true;
    soil.after_all = [&](const ContactQuery& query, auto&) {
      for (const WheelState& wheel : query.wheels) {
        soil.pending[wheel.id].shear *= std::exp(-query.dt / 0.5);
      }
    };
    ExpectPasses(soil.Check());
  }
}

TEST(PartialQueries, AStatelessSoilThatMixesItsWheelsIsAFaultThatDeclaringRollbackClears) {
  FakeSoil soil;
  soil.after_all = [](const ContactQuery& query, Contacts& contacts) {
    for (ContactResult& contact : contacts) Scale(1 + 0.01 * query.wheels.size(), contact);
  };
  EXPECT_THAT(ExpectOnly(soil.Check(), Topic::kPartialQueries, "It is stateless"),
              ::testing::HasSubstr("declare it rollback"));
  soil.traits.memory = SoilMemory::kRollback;
  ExpectPasses(soil.Check());
}

TEST(PartialQueries, AnErrorIsNamedAsTheirsAndTheOtherChecksGoOn) {
  struct Refusing : FakeSoil {
    absl::Status QueryWheelContact(const ContactQuery& query, Contacts& contacts) override {
      if (query.wheels.size() == 2) return absl::InternalError("failed: a wheel is missing");
      return FakeSoil::QueryWheelContact(query, contacts);
    }
  } soil;
  soil.traits = {.partial_queries = true};
  const check::Report report = soil.Check();
  ExpectOnly(report, Topic::kPartialQueries, "Given such a query, it failed: a wheel is missing.");
  ExpectFinding(report, Topic::kEnergy, Verdict::kPass, "None is gained");
  soil.traits.partial_queries = false;
  ExpectPasses(soil.Check());
}

}  // namespace
}  // namespace rodasolo::test
