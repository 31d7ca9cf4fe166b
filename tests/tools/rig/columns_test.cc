#include "support/files.h"
#include "tools/rig/measurements/measurements.h"
#include "tools/rig/soil_bin.h"

namespace rodasolo::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;

absl::StatusOr<Measurements> ReadColumns(const std::string& text,
                                         const std::vector<std::string>& columns = {}) {
  RODASOLO_ASSIGN_OR_RETURN(const std::vector<ColumnFlag> flags, ParseColumnFlags(columns));
  return ReadMeasurements({"m.csv", {{"m.csv", text}}, flags}, Must(LoadRig("load: 150")).rig);
}

TEST(MeasuredColumns, ForcesNamedByAxisAreReadWithAWarning) {
  const std::string text = "Slip ratio [-],Sinkage [mm],Fx [N],Fz [N],My [Nm]\n0.05,21,4,200,9\n";
  const Measurements read = Must(ReadColumns(text));
  EXPECT_EQ(read.rows[0].point.load, 200);
  EXPECT_THAT(read.rows[0].readings, testing::ElementsAre(0.021, 4, 9, std::nullopt));
  EXPECT_THAT(read.warnings, Contains(HasSubstr("Fz [N]")));
  EXPECT_THAT(Must(ReadColumns(text, {"drawbar=Fx", "load=Fz", "torque=My"})).warnings, IsEmpty());
}

TEST(MeasuredColumns, AxesThatCannotBeTheWheelsAreNamedAndNotUsed) {
  for (const char* text :
       {"slip,sinkage_mm,Fy,Fz\n0.1,21,4,-200\n", "slip,pull,Fy,Fx\n0.1,21,4,7\n"}) {
    const Measurements read = Must(ReadColumns(text));
    EXPECT_EQ(read.rows[0].point.load, 150) << text;
    EXPECT_FALSE(read.rows[0].readings[3]) << text;
    EXPECT_THAT(read.warnings, Contains(HasSubstr("\"Fy\""))) << text;
  }
}

TEST(MeasuredColumns, AMeanIsReadAndItsDeviationIsNamed) {
  const Measurements read =
      Must(ReadColumns("slip,sinkage std (mm),sinkage mean (mm),drawbar (N),\n0.05,1,21,4,7\n"));
  EXPECT_EQ(read.rows[0].readings[0], 0.021);
  EXPECT_THAT(read.warnings, Contains(HasSubstr("\"sinkage std (mm)\", column E")));
  EXPECT_THAT(read.summary, HasSubstr("sinkage std (mm)"));
}

TEST(MeasuredColumns, EveryWayOfNamingThemGivesTheSameRows) {
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases = {
      {"slip;Pull, left [kN];z_mm\n0,1;0,002;12\n0,6;0,04;20",
       {"drawbar=Pull, left [kN]", "sinkage=z_mm"}},
      {"s,F,z\n%,N,cm\n10,-2,1.2\n60,-40,2", {"slip=s", "drawbar=-F", "sinkage=z"}},
      {"s,F,z\n%,N,cm\n10,-2,1.2\n60,-40,2", {"slip=1", "drawbar=-2", "sinkage=C"}},
      {"0,1;2;12\n0,6;40;20", {"slip=A", "drawbar=B", "sinkage_mm=C"}},
      {"Run 4\n10 2 12\n60 40 20", {"slip_pct=1", "drawbar=2", "sinkage (mm)=3"}},
      {"slip,B,A\n0.1,12,2\n0.6,20,40", {"drawbar=A", "sinkage_mm=B"}},
      {"slip,pull,pull,sinkage\n0.1,9,2,0.012\n0.6,9,40,0.02", {"drawbar=C"}},
      {"slip,pull,DP,sinkage\n0.1,9,2,0.012\n0.6,9,40,0.02", {"ignore=PULL"}},
      {"slip,Fx/Fz,Fz,sinkage\n0.1,0.01,200,0.012\n0.6,0.2,200,0.02", {"drawbar=B"}},
      {"slip pull (N) sinkage (mm)\n0.1 2 12\n0.6 40 20", {}},
      {"Slip, drawbar, May\npull,slip,sinkage\n2,0.1,0.012\n40,0.6,0.02", {}},
      {"Slip（％）,pull,sinkage\n１０,２,０．０１２\n60,40,0.02", {}},
      {"run,slip,pull,sinkage\n#REF!,0.1,2,0.012\nb,0.6,40,0.02", {}},
  };
  for (const auto& [text, flags] : cases) {
    SCOPED_TRACE(text);
    const std::vector<Measurement> rows = Must(ReadColumns(text, flags)).rows;
    ASSERT_EQ(rows.size(), 2);
    EXPECT_NEAR(rows[0].point.slip, 0.1, 1e-12);
    EXPECT_NEAR(rows[0].readings[0].value(), 0.012, 1e-12);
    EXPECT_NEAR(rows[0].readings[1].value(), 2, 1e-12);
    EXPECT_NEAR(rows[1].readings[1].value(), 40, 1e-12);
  }
}

TEST(MeasuredColumns, AnErrorOrWarningShowsTheFlagToType) {
  EXPECT_THAT(ReadColumns("slip,t,Cell [N]\n0.1,1,2"), FailsWith("--column drawbar=\"Cell [N]\""));
  EXPECT_THAT(ReadColumns("slip,pull [-]\n0.1,0.2"), FailsWith("--column drawbar_over_load="));
  EXPECT_THAT(ReadColumns("slip,pull,W_kg\n0.1,2,20", {"load=C"}),
              FailsWith("--column load_kgf=W_kg"));
  EXPECT_THAT(ReadColumns("slip,pull,pull\n0.1,1,2"), FailsWith("--column drawbar=C"));
  EXPECT_THAT(ReadColumns("slip,pull,load\n0.1,1,-200"), FailsWith("--column load=-load"));
  EXPECT_THAT(ReadColumns("slip,pull,load\n%,daN,N\n10,1,200"),
              FailsWith("--column drawbar_N=pull"));
  EXPECT_THAT(Must(ReadColumns("slip,pull\n0.1,-5\n0.5,-40")).warnings,
              Contains(HasSubstr("--column drawbar=-pull")));
  EXPECT_THAT(Must(ReadColumns("slip,pull\n0.1,-40\n0.5,-5")).warnings, IsEmpty());
}

TEST(MeasuredColumns, WhatCouldBeMisreadIsRefused) {
  const std::string text = "slip,pull,z\n0.1,1,2\n";
  for (const char* flag : {"drawbar", "drawbra=z", "sinkage_N=z", "sinkage=D", "slope=z"}) {
    EXPECT_THAT(ReadColumns(text, {flag}), FailsWith("--column")) << flag;
  }
  EXPECT_THAT(ReadColumns(text, {"drawbar=B", "pull=C"}), FailsWith("--column"));
  EXPECT_THAT(ReadColumns(text, {"drawbar=B", "torque=pull"}), FailsWith("--column"));
  EXPECT_THAT(ReadColumns(text + "slip,z,pull\n0.2,2,1"), FailsWith("m.csv:3: "));
  EXPECT_THAT(ReadColumns("slip sinkage std pull\n0.1 0.001 2"), FailsWith("--column"));
}

}  // namespace
}  // namespace rodasolo::test
