#include "sim/fallback_soil.h"

#include <gtest/gtest.h>

#include "support/test_run.h"

namespace rodasolo::test {
namespace {

TEST(FallbackSoil, OnceCancelledItRefusesItsNextQueryWhicheverSoilIsActive) {
  for (const bool solver_fails : {false, true}) {
    // The solver and its fallback both follow this law, which ignores Cancel.
    int queries = 0;
    const QueryLaw law = [&](const ContactQuery&, std::vector<ContactResult>&) {
      return ++queries == 1 && solver_fails ? absl::UnavailableError("down") : absl::OkStatus();
    };
    v1::Soil settings;
    settings.mutable_remote()->mutable_fallback()->mutable_rigid();
    const SoilFactory soils = WithFallbacks(SoilOf(law), [](const std::string& /*line*/) {});
    const std::unique_ptr<Soil> soil = Must(soils(settings, kNoLimits));
    Must(soil->SetUp({}));
    std::vector<ContactResult> contacts;
    Must(soil->QueryWheelContact({.dt = 0.01}, contacts));

    const int before = queries;
    soil->Cancel();
    EXPECT_THAT(soil->QueryWheelContact({.id = {0, 1}, .dt = 0.01}, contacts),
                HasCode(absl::StatusCode::kCancelled));
    EXPECT_EQ(queries, before);
    EXPECT_EQ(FallbackOf(*soil) != nullptr, solver_fails);
  }
}

}  // namespace
}  // namespace rodasolo::test
