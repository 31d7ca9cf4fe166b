#include "tools/rig/calibration/calibration.h"

#include <cmath>

#include "absl/strings/str_cat.h"
#include "io/builtin_soils/bekker.h"
#include "io/text/text.h"
#include "support/files.h"
#include "tools/rig/soil_bin.h"

namespace rodasolo::test {
namespace {

absl::StatusOr<Measurements> ReadTable(const std::string& text) {
  return ReadMeasurements({"m.csv", {{"m.csv", Must(DecodeText(text))}}},
                          Must(LoadRig("load: 200")).rig);
}

TEST(MeasurementTable, EveryWayOfSavingItGivesTheSameRows) {
  for (const char* text : {
           "slip,drawbar,sinkage\n0.1,-2.5,0.012\n0.6,1250,0.02\n",
           "Slip ratio (%),drawbar,sinkage\n10,-2.5,0.012\n60,1250,0.02\n",
           "slip ratio,drawbar,sinkage\n10,-2.5,0.012\n60,1250,0.02\n",
           "slip|drawbar|sinkage\n0.1|2.5-|0.012\n0.6|1,250|0.02\n",
           ("\xEF\xBB\xBFTest 4; dry\r\n\r\nSlip (%);Operator;Drawbar pull [N];Sinkage, mm\r\n"
            "10;\"A; B\";-2,5;12\r\n;;;\r\n60;C;1.250,0;20\r\nMean;;3;4\r\n"),
           "slip\tdrawbar_kN\tsinkage\n10\t-2.5e-3\t0.012\n60\t1.25\t0.02",
           "slip,drawbar,sinkage\n%,N,cm\n10,\"-2,5\",\"1,2\"\n60,1250,2\n",
           "# slip  drawbar_over_load  sinkage\n 10%  −0.0125  .012\n 60%  6.25  .02\n",
       }) {
    const std::vector<Measurement> rows = Must(ReadTable(text)).rows;
    ASSERT_EQ(rows.size(), 2) << text;
    EXPECT_NEAR(rows[0].point.slip, 0.1, 1e-12) << text;
    EXPECT_NEAR(rows[1].point.slip, 0.6, 1e-12) << text;
    EXPECT_NEAR(*rows[0].readings[0], 0.012, 1e-12) << text;
    EXPECT_NEAR(*rows[0].readings[1], -2.5, 1e-12) << text;
    EXPECT_NEAR(*rows[1].readings[1], 1250, 1e-9) << text;
  }
}

TEST(MeasurementTable, WhatCouldBeMisreadIsRefusedByLine) {
  EXPECT_THAT(ReadTable("a,b\n1,2"), FailsWith("m.csv: "));
  EXPECT_THAT(ReadTable("slip,drawbar\n"), FailsWith("m.csv:1: "));
  EXPECT_THAT(ReadTable("slip,drawbar\n0.1,2\n0.2,3o"), FailsWith("m.csv:3: drawbar"));
  EXPECT_THAT(ReadTable("slip,drawbar\n0,1,2,5"), FailsWith("m.csv:2: "));
  EXPECT_THAT(ReadTable("slip,drawbar\n0.1,2\n0.2,3\n30,4"), FailsWith("m.csv:4: slip"));
  EXPECT_THAT(ReadTable("slip,sinkage\n0.1,12"), FailsWith("sinkage_mm"));
  EXPECT_THAT(ReadTable("slip,drawbar (stone)\n0.1,12"), FailsWith("drawbar (stone)"));
  EXPECT_THAT(ReadTable("slip,drawbar,pull\n0.1,1,2"), FailsWith("\"pull\""));
  EXPECT_THAT(ReadTable("slip,slip_angle,drawbar\n0.1,1,2"), FailsWith("slip_angle_deg"));
}

Measurement Measured(const v1::Rig& rig, const RigPoint& point) {
  const RigReading reading = RunInBin(rig, point);
  return {point, {reading.sinkage, reading.drawbar, reading.torque, reading.side_force}};
}

TEST(Calibration, FindsTheSoilThatMadeTheDataAndSaysWhatItCannot) {
  const std::string wheel =
      "speed: 1\nwheel: {radius: 0.15, width: 0.12, grousers: {count: 18, height: 0.01}}\n";
  const v1::Rig truth = Must(LoadRig(wheel + "soil: {bekker: {shear_modulus_share: 0.11, "
                                             "friction_angle_deg: 35, excavation: 0.8}}"))
                            .rig;
  std::vector<Measurement> rows;
  for (const double slip : {0.0, 0.1, 0.2, 0.4, 0.6, 0.8})
    rows.push_back(Measured(truth, {slip, 0, 90}));
  const LoadedRig start = Must(LoadRig(wheel));

  const WheelCalibration named = Must(CalibrateWheel(
      start, rows, {"shear_modulus_share", "friction_angle_deg", "excavation", "bulldozing"}));
  EXPECT_NEAR(named.parameters[0].value, 0.11, 1e-3);
  EXPECT_NEAR(named.parameters[1].value, 35, 0.1);
  EXPECT_NEAR(named.parameters[2].value, 0.8, 0.01);
  EXPECT_TRUE(named.parameters[0].constrained);
  EXPECT_FALSE(named.parameters[3].constrained);
  EXPECT_NEAR(named.parameters[3].value, 1, 1e-3);
  EXPECT_LT(*Must(CalibrateWheel(start, rows, {})).errors[1].held_out, 0.02);
  EXPECT_THAT(CalibrateWheel(start, rows, {"cohesian"}), FailsWith("cohesion"));
}

TEST(Calibration, TwoPointsGiveACurveThatHoldsBetweenAndBeyondThem) {
  const v1::Rig truth = Must(LoadRig("{speed: 1, soil: {bekker: {preset: grc1}}}")).rig;
  std::vector<Measurement> rows;
  for (const double slip : {0.1, 0.5})
    rows.push_back({{slip, 0, 200}, {std::nullopt, RunInBin(truth, {slip, 0, 200}).drawbar}});
  LoadedRig fitted = Must(LoadRig("speed: 1"));
  Must(CalibrateWheel(fitted, rows, {})).WriteTo(*fitted.rig.mutable_soil()->mutable_bekker());
  for (const double slip : {0.0, 0.3, 0.8}) {
    EXPECT_NEAR(RunInBin(fitted.rig, {slip, 0, 200}).drawbar,
                RunInBin(truth, {slip, 0, 200}).drawbar, 0.04 * 200);
  }
}

TEST(Calibration, CleanDataOverruleADistantPresetWithAWarning) {
  for (const char* preset : {"lete_sand", "snow", "clayey_soil", "cmu_sand", "lunar"}) {
    const v1::Rig truth =
        Must(LoadRig(absl::StrCat("{speed: 1, soil: {bekker: {preset: ", preset, "}}}"))).rig;
    std::vector<Measurement> rows;
    for (const double slip : {0.0, 0.2, 0.4, 0.6, 0.8}) {
      const RigReading reading = RunInBin(truth, {slip, 0, 200});
      rows.push_back({{slip, 0, 200}, {reading.sinkage, reading.drawbar}});
    }
    LoadedRig fitted = Must(LoadRig("speed: 1"));
    const WheelCalibration calibration = Must(CalibrateWheel(fitted, rows, {}));
    calibration.WriteTo(*fitted.rig.mutable_soil()->mutable_bekker());
    for (const double slip : {0.1, 0.5, 0.9}) {
      const RigReading expected = RunInBin(truth, {slip, 0, 200});
      const RigReading found = RunInBin(fitted.rig, {slip, 0, 200});
      EXPECT_NEAR(found.sinkage / expected.sinkage, 1, 0.03) << preset;
      EXPECT_NEAR(found.drawbar, expected.drawbar, 0.01 * 200) << preset;
    }
    if (preset == std::string("lete_sand")) {
      EXPECT_THAT(calibration.warnings, testing::ElementsAre(testing::HasSubstr("kphi is far")));
    }
  }
}

TEST(Calibration, WarnsOfAReadingThatNoSoilWouldGive) {
  const auto warnings = [](const std::string& text) {
    return Must(CalibrateWheel(Must(LoadRig("load: 200")), Must(ReadTable(text)).rows, {}))
        .warnings;
  };
  EXPECT_THAT(warnings("slip,drawbar,sinkage_mm\n0.1,5,20\n0.3,30,22\n0.5,40,25\n0.7,45,27"),
              testing::IsEmpty());
  EXPECT_THAT(warnings("slip,drawbar\n0.1,-5\n0.3,60\n0.5,-40\n0.7,45"),
              testing::Contains(testing::HasSubstr("drawbar fits poorly")));
  EXPECT_THAT(warnings("slip,sinkage_mm\n0.1,4\n0.3,1\n0.5,5\n0.7,1"),
              testing::Contains(testing::HasSubstr("sinkage fits poorly")));
}

TEST(Calibration, FittingTheShearModulusKeepsTheSoilOnItsModel) {
  const std::vector<Measurement> rows = Must(ReadTable("slip,drawbar\n0.1,15\n0.4,45")).rows;
  for (const bool textbook : {false, true}) {
    LoadedRig rig = Must(LoadRig(textbook ? "soil: {bekker: {shear_modulus: 0.01}}" : "load: 200"));
    v1::BekkerSoil soil = rig.rig.soil().bekker();
    Must(CalibrateWheel(rig, rows, {"shear_modulus", "cohesion"})).WriteTo(soil);
    EXPECT_TRUE(soil.has_shear_modulus());
    EXPECT_EQ(IsTextbook(soil), textbook);
  }
  EXPECT_THAT(CalibrateWheel(Must(LoadRig("soil: {bekker: {textbook: true}}")), rows,
                             {"shear_modulus_share"}),
              FailsWith("shear_modulus_share"));
}

TEST(Calibration, AFittedSoilStillFollowsGravity) {
  const LoadedRig given =
      Must(LoadRig("{soil: {bekker: {preset: lunar}}, gravity: moon, speed: 1}"));
  v1::Rig fitted = given.rig;
  Must(CalibrateWheel(given, {Measured(given.rig, {0.3, 0, 200})}, {"kphi"}))
      .WriteTo(*fitted.mutable_soil()->mutable_bekker());
  v1::Rig preset = given.rig;
  for (const double gravity : {1.62, 9.81}) {
    preset.set_gravity(gravity);
    fitted.set_gravity(gravity);
    EXPECT_NEAR(RunInBin(fitted, {0.3, 0, 200}).sinkage / RunInBin(preset, {0.3, 0, 200}).sinkage,
                1, 1e-3);
  }
}

TEST(Calibration, SaysWhetherAFitTransfersFromLoadToLoad) {
  const LoadedRig rig = Must(LoadRig("speed: 1"));
  const auto calibrate = [&](const std::vector<double>& loads, double gain_when_heavy) {
    std::vector<Measurement> rows;
    for (const double load : loads) {
      for (const double slip : {0.1, 0.3, 0.5}) {
        const double gain = load > 200 ? gain_when_heavy * load : 0;
        rows.push_back(
            {{slip, 0, load}, {std::nullopt, RunInBin(rig.rig, {slip, 0, load}).drawbar + gain}});
      }
    }
    return Must(CalibrateWheel(rig, rows, {}));
  };
  using testing::HasSubstr;
  EXPECT_THAT(calibrate({100}, 0).transfer, HasSubstr("Nothing tests the fit at another load"));
  EXPECT_THAT(calibrate({100, 300}, 0).transfer, HasSubstr("The fit transfers"));
  EXPECT_THAT(calibrate({100, 300}, 0).warnings, testing::IsEmpty());
  EXPECT_THAT(calibrate({100, 300}, 0.15).warnings,
              testing::Contains(HasSubstr("drawbar does not transfer from load to load")));
}

// Fits every other slip and runs the rig at the rest, both ways round or only with the lowest slip
// fitted. Root mean squares, of sinkage in metres and of forces over the load.
std::array<double, kReadings> HeldOut(const std::string& text, const std::string& file,
                                      double min_slip, double max_slip, double max_angle = 10,
                                      int ways = 2) {
  const LoadedRig given = Must(LoadRig(text));
  std::vector<Measurement> rows =
      Must(
          ReadMeasurements(
              Must(LoadTableSource(DataPath("wheel-tests/" + file), "", {}, kNoLimits)), given.rig))
          .rows;
  std::erase_if(rows, [&](const Measurement& row) {
    return row.point.slip < min_slip || row.point.slip > max_slip ||
           row.point.slip_angle_deg > max_angle;
  });
  std::ranges::sort(rows, {}, [](const Measurement& row) { return row.point.slip; });
  std::array<std::vector<Measurement>, 2> halves;
  for (size_t i = 0, rank = 0; i < rows.size(); ++i) {
    if (i > 0 && rows[i].point.slip > rows[i - 1].point.slip + 0.01) ++rank;
    halves[rank % 2].push_back(rows[i]);
  }
  std::array<double, kReadings> errors = {};
  const size_t scored = ways == 2 ? rows.size() : halves[1].size();
  for (int shown = 0; shown < ways; ++shown) {
    v1::Rig rig = given.rig;
    Must(CalibrateWheel(given, halves[shown], {})).WriteTo(*rig.mutable_soil()->mutable_bekker());
    for (const Measurement& row : halves[1 - shown]) {
      const Measurement model = Measured(rig, row.point);
      for (int i = 0; i < kReadings; ++i) {
        const double error =
            (*model.readings[i] - row.readings[i].value_or(NAN)) / (i == 0 ? 1 : row.point.load);
        errors[i] = std::hypot(errors[i], error / std::sqrt(scored));
      }
    }
  }
  return errors;
}

TEST(Calibration, TheTextbooksRefinementsPredictTheSlipsThatTheyWereNotShown) {
  SKIP_WITHOUT_DATA("wheel-tests/cmu_pavlov_smooth.csv");
  const std::string cmu =
      "{soil: {bekker: {preset: cmu_sand, textbook: true}}, wheel: {radius: 0.058, width: 0.05}, "
      "slip_along: "
      "travel}";
  const auto driving = HeldOut(cmu, "cmu_pavlov_smooth.csv", -0.1, 1);
  EXPECT_LT(driving[0], 0.003);
  EXPECT_LT(driving[1], 0.025);
  const auto skidding = HeldOut(cmu, "cmu_pavlov_smooth.csv", -1, -0.1);
  EXPECT_LT(skidding[0], 0.003);
  // The textbook's. The locked wheel's three trials scatter by 0.1 among themselves.
  EXPECT_LT(skidding[1], 0.079);
  EXPECT_LT(HeldOut(cmu, "cmu_pavlov_smooth.csv", -1, -0.1, 10, 1)[1], 0.06);
  EXPECT_LT(HeldOut(cmu, "cmu_pavlov_smooth.csv", -1, 1, 61)[3], 0.08);
  EXPECT_LT(HeldOut("{soil: {bekker: {preset: grc3_scm, textbook: true}}, wheel: {radius: 0.225, "
                    "grousers: {count: 24, "
                    "height: 0.025}}}",
                    "nasa_trec_grc3.csv", -1, 1)[1],
            0.06);
  EXPECT_LT(HeldOut("{soil: {bekker: {preset: lunar_simulant, textbook: true}}, wheel: {radius: "
                    "0.09, width: 0.11,"
                    " grousers: {count: 16, height: 0.01}}, slip_along: travel}",
                    "tohoku_ishigami2007_fjs1.csv", -1, 1)[1],
            0.017);
}

}  // namespace
}  // namespace rodasolo::test
