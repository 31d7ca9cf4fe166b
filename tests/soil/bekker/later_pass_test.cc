#include "soil/bekker/rut_loads.h"

#include "soil/bekker/presets.h"
#include "soil/bekker/steady.h"
#include "soil/wheels.h"

namespace rodasolo::test {
namespace {

ArcLoads InRut(const Material& soil, const Penetration& penetration, const WheelSpeeds& speeds) {
  const WheelState wheel = SunkWheel(0, {});
  const ArcLoads arc = LeadingArc(soil, wheel, penetration, speeds, 1e-9);
  return LaterPass(soil, wheel, penetration, arc, arc.normal, speeds, 1e-9);
}

TEST(LaterPass, PullsAsAFirstPassDoesForLessTorque) {
  const WheelState wheel = SunkWheel(0, {});
  for (const BekkerPreset& preset : BekkerPresets()) {
    const Material soil(preset.parameters, 9.81);
    for (const double slip : {0.4, 0.9}) {
      const WheelSpeeds speeds{1 - slip, 1};
      const ArcLoads later = InRut(soil, {0.003, 0.01}, speeds);
      const SteadyLoads first =
          LoadsAtDepth(soil, wheel, SinkageUnder(soil, wheel, later.normal, speeds), speeds);
      EXPECT_NEAR(later.traction - later.resistance, first.drawbar, 0.002 * later.normal)
          << preset.name;
      EXPECT_LT(later.traction, first.traction) << preset.name;
    }
  }
}

TEST(LaterPass, NeverDoesWorkOnAWheel) {
  for (const BekkerPreset& preset : BekkerPresets()) {
    const Material soil(preset.parameters, 9.81);
    for (const double depth : {1e-5, 0.003, 0.1}) {
      for (int percent = -100; percent <= 200; ++percent) {
        const WheelSpeeds speeds{1, percent / 100.0};
        const ArcLoads arc = InRut(soil, {depth, 0.03}, speeds);
        ASSERT_LE((arc.traction - arc.resistance) * speeds.hub, arc.traction * speeds.rim + 1e-9)
            << preset.name << " " << depth << " " << percent;
      }
    }
  }
}

}  // namespace
}  // namespace rodasolo::test
