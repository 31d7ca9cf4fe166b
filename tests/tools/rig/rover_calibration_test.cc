#include "tools/rig/calibration/calibration.h"

#include "io/text/text.h"
#include "tools/rig/rover_run.h"
#include "tools/rig/slope.h"

namespace rodasolo::test {
namespace {

TableSource SlopeSource(const std::string& text) {
  return {"s.csv", {{"s.csv", Must(DecodeText(text))}}};
}

TEST(SlopeTable, EveryWayOfSavingItGivesTheSameRows) {
  for (const char* text : {
           "slope_deg,slip\n5,0.2\n10,0.45\n",
           "Dune test\r\n\r\nSlip (%);Notes;Slope\r\n20;a;5\r\n;;\r\n45;b;10,0\r\n",
           "inclination (rad)\tslip\tsinkage\n0.0872665\t0.2\t12\n0.174533\t0.45\t20\n",
       }) {
    const std::vector<SlopeMeasurement> rows = Must(ReadSlopeMeasurements(SlopeSource(text))).rows;
    ASSERT_EQ(rows.size(), 2) << text;
    EXPECT_NEAR(rows[1].slope_deg, 10, 1e-4) << text;
    EXPECT_NEAR(rows[1].slip, 0.45, 1e-12) << text;
  }
}

TEST(SlopeTable, WhatCouldBeMisreadIsRefusedByLine) {
  const auto read = [](const char* text) { return ReadSlopeMeasurements(SlopeSource(text)); };
  EXPECT_THAT(read("slope (%),slip\n10,0.2"), FailsWith("slope (%)"));
  EXPECT_THAT(read("slope,slip\n5,0.2\n75,0.3"), FailsWith("s.csv:3: "));
  EXPECT_THAT(read("heading,slope,slip\n90,5,0.2\n30,5,0.1"), FailsWith("s.csv:3: "));
  EXPECT_THAT(ReadMeasurements(SlopeSource("slope,slip\n5,0.2"), {}),
              FailsWith("rover's scenario"));
}

TEST(RoverCalibration, PredictsTheSlopesThatItWasNotShown) {
  const std::string cart =
      "rovers: [{preset: cart, every_wheel: {grousers: {count: 16, height: 0.01}}}]\n";
  const LoadedScenario truth =
      ScenarioOf(cart + "soil: {bekker: {friction_angle_deg: 36, shear_modulus_share: 0.3}}");
  const auto slip_on = [](const LoadedScenario& scenario, double slope) {
    return Must(RunSlope(scenario, {slope, 0.3}, MakeBuiltinSoil, "test")).slip;
  };
  std::vector<SlopeMeasurement> rows;
  for (const double slope : {0, 6, 12, 18}) rows.push_back({slope, slip_on(truth, slope)});

  LoadedScenario fitted = ScenarioOf(cart + "soil: {bekker: {}}");
  const RoverCalibration calibration = Must(CalibrateRover(fitted, rows, {}, 0.3));
  EXPECT_GT(calibration.slip.before, 0.04);
  EXPECT_LT(calibration.slip.fitted, 0.015);
  calibration.WriteTo(*fitted.scenario.mutable_soil()->mutable_bekker());
  for (const double slope : {3, 9, 15})
    EXPECT_NEAR(slip_on(fitted, slope), slip_on(truth, slope), 0.02);
  EXPECT_THAT(CalibrateRover(ScenarioOf(cart), rows, {}, 0.3), FailsWith("soil: {bekker"));
}

TEST(RoverCalibration, TheFittedRoverStallsWhereTheMeasuredOneDid) {
  LoadedScenario cart = ScenarioOf("{rovers: [{preset: cart}], soil: {bekker: {}}}");
  Must(CalibrateRover(cart, {{0, 0.04}, {3, 0.15}, {7, 1}}, {}, 0.3))
      .WriteTo(*cart.scenario.mutable_soil()->mutable_bekker());
  EXPECT_EQ(Must(RunSlope(cart, {7, 0.3}, MakeBuiltinSoil, "test")).outcome, SlopeOutcome::kStuck);
}

TEST(RoverCalibration, GroundThatCountsAsRigidIsRefused) {
  const std::string clay = "soil: {bekker: {preset: heavy_clay}}\n";
  EXPECT_THAT(CalibrateRover(ScenarioOf(clay + "rovers: [{preset: leo}]"), {{10, 0.1}}, {}, 0.3),
              FailsWith("counts as rigid ground"));
  EXPECT_THAT(CalibrateWheel(Must(LoadRig(clay)), {{{0.1, 0, 100}, {std::nullopt, 30}}}, {}),
              FailsWith("counts as rigid ground"));
}

}  // namespace
}  // namespace rodasolo::test
