#include "absl/strings/str_cat.h"
#include "sim/grid_soil.h"
#include "support/files.h"
#include "support/status.h"
#include "tools/rig/soil_bin.h"

namespace rodasolo::test {
namespace {

// One wheel of the cart, on a linear soil.
std::string LinearBin(const std::string& soil, const std::string& more = "") {
  return "wheel: {radius: 0.1, width: 0.08}\nload: 29.43\n"
         "soil: {bekker: {n: 1, kc: 0, kphi: 1e6, cohesion: 0, " +
         soil + "}}\n" + more;
}

TEST(Rig, OnASoilThatRipplesGivesThePullOfAFineStepAndCallsItSteady) {
  for (const double cell : {0.02, 0.04}) {
    for (const double slip : {0.0, 0.2, 0.5}) {
      const auto run = [&](const char* more) {
        const v1::Rig rig = Must(LoadRig(absl::StrCat("{load: 245, speed: 0.5, ", more, "}"))).rig;
        GridSoil soil(cell);
        return Must(RunRig(rig, {slip, 0, 245}, soil, "test"));
      };
      const RigReading fine = run("rate: 2000");
      for (const char* more : {"rate: 60", "rate: 60, tolerance: 0.01"}) {
        SCOPED_TRACE(absl::StrCat(cell, " m, slip ", slip, ", ", more));
        const RigReading reading = run(more);
        EXPECT_NEAR(reading.drawbar, fine.drawbar, 0.02 * 245);
        EXPECT_TRUE(reading.steady);
      }
    }
  }
}

TEST(Rig, GivesTheWongReeceWheelAtAnySpeedRateAndCell) {
  SKIP_WITHOUT_DATA("wheel-tests/wong_reece_dry_sand.csv");
  for (const char* text :
       {"soil: {bekker: {n: 1.1, kc: 990, kphi: 1528430, cohesion: 1040, friction_angle_deg: 28,"
        " shear_modulus: 0.025}}",
        "{speed: 5, soil: {bekker: {textbook: true, cell: 0.1}}}",
        "{speed: 2, rate: 1000, soil: {bekker: {textbook: true}}}"}) {
    const v1::Rig rig = Must(LoadRig(text)).rig;
    for (const CsvRow& row : ReadCsv(DataPath("wheel-tests/wong_reece_dry_sand.csv"))) {
      const RigReading reading = RunInBin(rig, {row.at("slip"), 0, row.at("load_N")});
      EXPECT_TRUE(reading.steady);
      EXPECT_NEAR(reading.drawbar, row.at("drawbar_N"), 0.001 * row.at("load_N"));
      EXPECT_NEAR(reading.sinkage / row.at("sinkage_m"), 1, 0.002);
      EXPECT_NEAR(reading.torque / row.at("torque_Nm"), 1, 0.002);
    }
  }
}

TEST(Rig, SinkingCostsBekkersResistance) {
  const RigReading reading =
      RunInBin(LinearBin("friction_angle_deg: 0, peak_stress_c1: 0, peak_stress_c2: 0"), 0);
  EXPECT_NEAR(reading.sinkage, 0.01164, 2e-5);
  EXPECT_NEAR(reading.drawbar, -0.08 * 1e6 * Square(0.01164) / 2, 0.02);
}

TEST(Rig, HalvingTheGridOrTheStepDoesNotMoveThePull) {
  const double pull = RunInBin(LinearBin("friction_angle_deg: 30"), 0.4).drawbar;
  EXPECT_NEAR(RunInBin(LinearBin("friction_angle_deg: 30, cell: 0.01"), 0.4).drawbar, pull, 0.003);
  EXPECT_NEAR(RunInBin(LinearBin("friction_angle_deg: 30", "rate: 120"), 0.4).drawbar, pull, 0.003);
}

TEST(Rig, TheSameMassSinksAlikeOnTheMoonWhereStiffnessGoesWithGravity) {
  const std::string soil = "soil: {bekker: {kc: 0, cohesion: 0, gravity_exponent: 1}}\n";
  const RigReading earth = RunInBin(soil + "load: 98.1", 0.3);
  const RigReading moon = RunInBin(soil + "load: 16.2\ngravity: moon\nspeed: 0.04064", 0.3);
  EXPECT_NEAR(moon.sinkage, earth.sinkage, 1e-5);
  EXPECT_NEAR(moon.drawbar / 16.2, earth.drawbar / 98.1, 1e-3);
}

TEST(Rig, GrousersAddPullAndMoreOfThemAddMore) {
  double last = RunInBin("load: 200", 0.4).drawbar;
  for (const char* count : {"4", "24"}) {
    const double pull =
        RunInBin(absl::StrCat("wheel: {grousers: {height: 0.02, count: ", count, "}}"), 0.4)
            .drawbar;
    EXPECT_GT(pull, last + 1);
    last = pull;
  }
}

TEST(Rig, TheSideForceIsOddInTheSlipAngleAndOpposesTheDrift) {
  const RigReading left = RunInBin("slip_angle_deg: 20", 0.1);
  const RigReading right = RunInBin("slip_angle_deg: -20", 0.1);
  EXPECT_GT(left.side_force, 20);
  EXPECT_NEAR(right.side_force, -left.side_force, 1e-6);
  EXPECT_NEAR(right.drawbar, left.drawbar, 1e-6);
}

TEST(Rig, RigidGroundGivesCoulombsFriction) {
  const RigReading reading = RunInBin("soil: {rigid: {friction: 0.6}}", 0.2);
  EXPECT_NEAR(reading.drawbar, 0.6 * 200, 1e-9);
  EXPECT_NEAR(reading.torque, 0.6 * 200 * 0.25, 1e-9);
  EXPECT_NEAR(reading.sinkage, 0, 1e-12);
}

// It gives only a force: a spring, and a pull that follows the slip.
struct LinearSpringSoil : Soil {
  std::string Name() const override { return "spring"; }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    const WheelState& wheel = query.wheels[0];
    const double load = stiffness * std::max(0.0, -wheel.ground->gap);
    const double slip = Slip(SpeedsOf(wheel, FrameOf(wheel.Axle(), Vec3::UnitZ()), Vec3::Zero()));
    contacts.push_back({.force = {slip * load, 0, load}});
    return absl::OkStatus();
  }

  double stiffness = 0;
};

TEST(Rig, AForceOnlySoilSettlesAtItsOwnLawHoweverStiff) {
  const v1::Rig rig = Must(LoadRig("speed: 0.01")).rig;
  LinearSpringSoil soil;
  for (const double stiffness : {2e3, 1e5, 1e9}) {
    soil.stiffness = stiffness;
    const RigReading reading = Must(RunRig(rig, {0.3, 0, 200}, soil, "test"));
    EXPECT_NEAR(reading.sinkage * stiffness, 200, 0.01);
    EXPECT_NEAR(reading.drawbar, 60, 0.01);
    EXPECT_NEAR(reading.torque, 15, 0.01);
  }
  soil.stiffness = 100;
  EXPECT_TRUE(Must(RunRig(rig, {0.3, 0, 200}, soil, "test")).bottomed);
  soil.stiffness = NAN;
  EXPECT_THAT(RunRig(rig, {0.3, 0, 200}, soil, "test"),
              FailsWith("soil spring returned a NaN force"));
}

TEST(Rig, ASoilThatHoldsTheSuspensionIsRefused) {
  const v1::Rig rig = Must(LoadRig("soil: {prototype: {}}")).rig;
  EXPECT_THAT(RunRig(rig, {0.3, 0, 200}, *Must(MakeBuiltinSoil(rig.soil(), kNoLimits)), "test"),
              FailsWith("soil prototype holds the suspension"));
}

TEST(Rig, ABadFileNamesItsLine) {
  EXPECT_THAT(LoadRig("load: 1\nslips: [0, 20]", "r.yaml"), FailsWith("r.yaml:2: slips[1]"));
  EXPECT_THAT(LoadRig("slip_angle_deg: 90", "r.yaml"), FailsWith("r.yaml:1: slip_angle_deg"));
  EXPECT_THAT(LoadRig("load: 1\nslip_angles_deg: [0, 90]", "r.yaml"),
              FailsWith("r.yaml:2: slip_angles_deg[1]"));
  const v1::Rig blank = Must(LoadRig("soil: {bekker: {map: {soils: [{value: 1}]}}}")).rig;
  EXPECT_THAT(MakeBuiltinSoil(blank.soil(), kNoLimits), FailsWith("soil.bekker.map.file"));
}

}  // namespace
}  // namespace rodasolo::test
