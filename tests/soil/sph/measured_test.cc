// The hybrid soil against measured wheels, from bulk properties alone, and the fit of its interface
// ratio. scripts/hybrid_validation.py runs the disabled tests and plots their output.
#include <cstdio>
#include <map>

#include "io/builtin_soils/hybrid.h"
#include "soil/sph/soil.h"
#include "support/files.h"
#include "tools/rig/soil_bin.h"

namespace rodasolo::test {
namespace {

constexpr double kTargetError = 0.10;  // Of the load; the mean over the sets of the RMS error.

struct MeasuredSet {
  std::string name;
  std::string laboratory;
  std::string file;
  std::string soil;  // Keys of soil.hybrid.
  std::string
      rig;  // The other keys of a rig file. The rig's own speed stands in for a missing one.
  std::vector<double> loads;  // N; a measurement is compared with the curve of the nearest.
  std::vector<double> slips;  // Those that are simulated; the rest are interpolated.
  double carriage_speed = 0;  // m/s, where the laboratory held that and not the rim's speed.
};

// The cohesion published for CMU's sand was tuned to these very wheels, so it is not used.
// Yoshida's density, and the number of Yoshida's, Ishigami's and CMU's grousers, are assumed.
std::vector<MeasuredSet> MeasuredSets() {
  const std::string cmu = "density: 1330, friction_angle_deg: 29, cohesion: 0";
  const std::string ding = "density: 1605, friction_angle_deg: 31.9, cohesion: 250";
  const std::string rashid =
      "wheel: {radius: 0.1, width: 0.08, grousers: {count: 14, height: 0.02}}, speed: 0.024";
  // clang-format off
  return {
      {"CMU smooth", "CMU", "cmu_pavlov_smooth.csv", cmu,
       "wheel: {radius: 0.058, width: 0.05}", {24.5}, {0, 0.23, 0.5, 0.9}, 0.01},
      {"CMU grousers", "CMU", "cmu_grousered.csv", cmu,
       "wheel: {radius: 0.058, width: 0.05, grousers: {count: 24, height: 0.005}}",
       {24.5}, {0, 0.23, 0.5, 0.9}, 0.01},
      {"Ding smooth", "Ding", "ding2011_smooth.csv", ding,
       "wheel: {radius: 0.15735, width: 0.165}", {80}, {0, 0.1, 0.3, 0.6}},
      {"Ding lugs", "Ding", "ding2011_lugs.csv", ding,
       "wheel: {radius: 0.15735, width: 0.165, grousers: {count: 30, height: 0.01}}",
       {80}, {0, 0.1, 0.3, 0.6}},
      {"NASA TREC", "NASA", "nasa_trec_grc3.csv",
       "density: 1627, friction_angle_deg: 37.8, cohesion: 0",
       "wheel: {radius: 0.225, width: 0.2, grousers: {count: 24, height: 0.025}}, speed: 0.2",
       {171.7}, {0, 0.1, 0.3, 0.55, 0.8}},
      {"Rashid Toyoura", "Rashid", "rashid_toyoura.csv",
       "density: 1425, friction_angle_deg: 34.3, cohesion: 0", rashid, {24.5}, {0.16, 0.4, 0.66}},
      {"Rashid FJS-1", "Rashid", "rashid_fjs1.csv",
       "density: 1740, friction_angle_deg: 38, cohesion: 0", rashid, {24.5}, {0.25, 0.59}},
      {"Ishigami", "Tohoku", "tohoku_ishigami2007_fjs1.csv",
       "density: 1600, friction_angle_deg: 37.2, cohesion: 800",
       "wheel: {radius: 0.09, width: 0.11, grousers: {count: 16, height: 0.01}}, "
       "slip_angle_deg: 5, slip_along: travel", {64.7}, {0.08, 0.35, 0.79}},
      {"Yoshida", "Tohoku", "yoshida2003_three_loads.csv",
       "density: 1600, friction_angle_deg: 27.5, cohesion: 0",
       "wheel: {radius: 0.09, width: 0.1, grousers: {count: 24, height: 0.01}}",
       {24.5, 34.3, 53.9}, {0.03, 0.4, 0.85}},
  };
  // clang-format on
}

struct MeasuredPull {
  double slip;
  double load;  // N.
  double pull;  // Over the load.
};

// The rows of a wheel that is driven at the rig's slip angle.
std::vector<MeasuredPull> ReadDrivingRows(const std::string& file, double slip_angle_deg) {
  std::vector<MeasuredPull> rows;
  for (CsvRow& row : ReadCsv(DataPath("wheel-tests/" + file))) {
    const double angle = Radians(row["slip_angle_deg"] - slip_angle_deg) + row["slip_angle_rad"];
    if (row["slip"] < -0.01 || std::abs(angle) > 0.01) continue;
    rows.push_back(
        {row["slip"], row["load_N"], row["drawbar_over_load"] + row["drawbar_N"] / row["load_N"]});
  }
  return rows;
}

enum class RigSpeed : uint8_t {
  kPublished,  // The laboratory's speed, until the hub has gone three radii.
  kQuick,      // A Froude number of at least 0.08, and at most twelve radii of the rim's travel.
};

RigReading SimulateSet(const MeasuredSet& set, v1::Rig rig, const RigPoint& point,
                       double interface_ratio, RigSpeed mode) {
  if (set.carriage_speed > 0) rig.set_speed(set.carriage_speed / (1 - point.slip));
  rig.set_max_distance(std::max(4.0, 3 / (1 - point.slip)));
  if (mode == RigSpeed::kQuick) {
    rig.set_speed(std::max(rig.speed(), 0.08 * std::sqrt(rig.gravity() * rig.wheel().radius())));
    rig.set_max_distance(std::min(12.0, rig.max_distance()));
  }
  sph::Settings settings = Must(HybridSettingsOf(rig.soil().hybrid()));
  settings.interface_ratio = interface_ratio;
  return Must(RunRig(rig, point, *MakeHybridSoil(settings), "test"));
}

// The RMS error in pull over load. At the published pace it also prints the curves.
double PullError(const MeasuredSet& set, double interface_ratio, RigSpeed mode) {
  const v1::Rig rig =
      Must(LoadRig("{soil: {hybrid: {threads: 1, " + set.soil + "}}, " + set.rig + "}")).rig;
  const bool prints = mode == RigSpeed::kPublished;
  std::map<double, std::vector<double>> curves;
  for (const double load : set.loads) {
    for (const double slip : set.slips) {
      const RigReading reading =
          SimulateSet(set, rig, {slip, rig.slip_angle_deg(), load}, interface_ratio, mode);
      curves[load].push_back(reading.drawbar / load);
      if (!prints) continue;
      std::printf("simulated,%s,%g,%g,%.3f,%.3f\n", set.name.c_str(), load, slip,
                  reading.drawbar / load, reading.sinkage / rig.wheel().radius());
    }
  }
  const std::vector<MeasuredPull> rows = ReadDrivingRows(set.file, rig.slip_angle_deg());
  double sum = 0;
  for (const MeasuredPull& row : rows) {
    const double load =
        std::ranges::min(set.loads, {}, [&](double each) { return std::abs(each - row.load); });
    size_t above = 1;
    while (above + 1 < set.slips.size() && set.slips[above] < row.slip) ++above;
    const double part =
        (row.slip - set.slips[above - 1]) / (set.slips[above] - set.slips[above - 1]);
    sum += Square(std::lerp(curves[load][above - 1], curves[load][above], part) - row.pull);
    if (prints) std::printf("measured,%s,%g,%g,%.3f\n", set.name.c_str(), load, row.slip, row.pull);
  }
  return std::sqrt(sum / static_cast<double>(rows.size()));
}

double MeanPullError(RigSpeed mode) {
  const std::vector<MeasuredSet> sets = MeasuredSets();
  double mean = 0;
  for (const MeasuredSet& set : sets) {
    const double error = PullError(set, sph::Settings().interface_ratio, mode);
    std::printf("error,%s,%.3f\n", set.name.c_str(), error);
    mean += error / static_cast<double>(sets.size());
  }
  std::printf("error,mean,%.3f\n", mean);
  return mean;
}

TEST(HybridMeasured, PullIsWithinATenthOfTheLoadFromBulkProperties) {
  SKIP_WITHOUT_DATA("wheel-tests");
  EXPECT_LE(MeanPullError(RigSpeed::kQuick), kTargetError);
}

TEST(HybridMeasured, DISABLED_PullIsWithinATenthOfTheLoadAtThePublishedSpeeds) {
  SKIP_WITHOUT_DATA("wheel-tests");
  EXPECT_LE(MeanPullError(RigSpeed::kPublished), kTargetError);
}

// The ratio is chosen by quick runs of the other laboratories' sets, and is scored at the published
// speeds.
TEST(HybridMeasured, DISABLED_TheFitHoldsWithEachLaboratoryLeftOut) {
  SKIP_WITHOUT_DATA("wheel-tests");
  const std::vector<MeasuredSet> sets = MeasuredSets();
  std::map<double, std::vector<double>> errors;
  for (const double ratio : {0.5, 0.6, 0.7, 0.8, 0.9}) {
    std::printf("candidate,%g", ratio);
    for (const MeasuredSet& set : sets) {
      std::printf(",%.3f", errors[ratio].emplace_back(PullError(set, ratio, RigSpeed::kQuick)));
    }
    std::printf("\n");
  }
  const auto best_without = [&](const std::string& laboratory) {
    const auto total = [&](const auto& entry) {
      double sum = 0;
      for (size_t i = 0; i < sets.size(); ++i) {
        if (sets[i].laboratory != laboratory) sum += entry.second[i];
      }
      return sum;
    };
    return std::ranges::min_element(errors, {}, total)->first;
  };
  std::printf("fit,%g\n", best_without(""));

  double mean = 0;
  for (const MeasuredSet& set : sets) {
    const double ratio = best_without(set.laboratory);
    const double error = PullError(set, ratio, RigSpeed::kPublished);
    std::printf("held out,%s,%g,%.3f\n", set.name.c_str(), ratio, error);
    mean += error / static_cast<double>(sets.size());
  }
  std::printf("held out,mean,%.3f\n", mean);
  EXPECT_LE(mean, kTargetError);
}

}  // namespace
}  // namespace rodasolo::test
