// The state that the checks share, and the checks in running order. Each relies on those before it,
// and omits what an earlier fault explains. An error comes from the soil, and ends them all.
#pragma once

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "tools/check/probe/body_prober.h"
#include "tools/check/probe/deviation.h"
#include "tools/check/probe/slip_probe.h"

namespace rodasolo::check {

struct CheckContext {
  const Options& options;
  Prober& prober;
  Report& report;

  bool halted = false;  // A finding would distort every later check.
  double margin = 0;    // Fraction of the load: the tolerance, or any larger bias between probes.
  double sinkage = 0;   // m at which the soil supports the load, or as much of it as it can.
  double deepest = 0;   // m that the search for it reached.
  double load = 0;      // N at `sinkage`.
  bool rigid = false;   // It answers with surfaces.

  // Root mean squares, as fractions of the load.
  double noise = 0;                 // Of the force between equal states.
  double travelling_variation = 0;  // Of the force at constant depth: the ripple and the noise.
  double direction_variation = 0;   // Of the other forces, for a given normal force.
  bool varies_by_place = false;     // It has no SetUp, and repeats itself only on the same ground.

  SlipRun forward;                     // In the baseline scene.
  std::optional<SlipRun> transformed;  // In a scene that differs in every way, if its forces held.
  bool has_traction = true;            // Enough to drive a rover.
  bool follows_spin = false;           // Its forces turn as the wheel rolls, so signs mean nothing.

  // The noise and ripple left in a slip probe's mean force, as a fraction of the load.
  double Uncertainty() const {
    return margin + std::max(forward.DirectionRange(), 3 * direction_variation);
  }

  // RMS, as a fraction of the load. Variances add, so ripple² = variation² - noise².
  double Ripple() const {
    // Both are estimates, so a small excess over the noise is not significant.
    constexpr double kSamplingError = 1.3;  // Three standard errors of an RMS of 64 samples.
    if (travelling_variation <= kSamplingError * kSamplingError * noise) return 0;
    return std::sqrt(travelling_variation * travelling_variation - noise * noise);
  }

  // Whether two runs differ by no more than the tolerance, or than the noise already measured.
  bool IsWithinNoise(const Deviation& deviation) const {
    if (deviation.largest() <= options.tolerance * load) return true;
    // The noise was measured on some wheels, and may be greater on others.
    return deviation.EquivalentNoise() <= (deviation.LooksRandom() ? 4 : 2) * noise;
  }

  // A force under this share of the load counts as none.
  double Negligible() const { return 1e-3 + margin; }
  // Whether a wheel carried enough load for the ratios of its forces to be meaningful.
  bool IsLoaded(const Vec3& local_force) const { return local_force.z() > (0.02 + margin) * load; }

  void Halt(Topic topic, const std::string& text, const std::string& fix) {
    report.Fault(topic, text, fix);
    halted = true;
  }
};

inline bool IsFatal(const absl::Status& status) {
  return absl::IsDeadlineExceeded(status) || absl::IsUnavailable(status) ||
         absl::IsCancelled(status);
}

// Replays the forward run's queries in [begin, end), and returns how the answers differ.
absl::StatusOr<Deviation> ReplayPart(CheckContext& context, size_t begin, size_t end);

absl::Status FindOwnGround(CheckContext& context);
absl::Status CheckSupport(CheckContext& context);  // Finds the sinkage.
absl::Status CheckWheelIds(CheckContext& context);
absl::Status MeasureVariation(CheckContext& context);
absl::Status CheckRepeats(CheckContext& context);  // Sets `forward`, and may raise `noise`.
absl::Status ReportVariation(CheckContext& context);
absl::Status CheckPartialQueries(CheckContext& context);
absl::Status CheckFrames(CheckContext& context);
absl::Status CheckSigns(CheckContext& context);  // Also runs the next two.
void CheckTorque(CheckContext& context);
absl::Status CheckEnergy(CheckContext& context, const SlipRun& backward);
absl::Status CheckSlopes(CheckContext& context);
absl::Status CheckSaving(CheckContext& context);
absl::Status CheckDrive(CheckContext& context);
absl::Status CheckBodies(CheckContext& context);  // Also runs the next.
// Replays the probe that `bodies` has just run. A plate bears the load at `depth` (m).
absl::Status CheckBodyMemory(CheckContext& context, BodyProber& bodies, double depth);
void CheckLatency(CheckContext& context);

}  // namespace rodasolo::check
