// What the checks share, and the checks in the order that they run. Each relies on those before it,
// and keeps quiet about what an earlier fault explains. An error is the soil's, and ends them all.
#pragma once

#include <algorithm>

#include "base/error.h"
#include "tools/check/deviation.h"
#include "tools/check/gaits.h"

namespace rodasolo::check {

struct Inquiry {
  const Options& options;
  Bench& bench;
  Report& report;

  bool halted = false;  // What is wrong would cloud every later check.
  double margin = 0;    // Of the load: the tolerance, or any larger bias between equal probes.
  double sinkage = 0;   // m at which the soil bears the load, or as much of it as it can.
  double deepest = 0;   // m that the search for it reached.
  double load = 0;      // N at `sinkage`.
  bool rigid = false;   // It answers with surfaces.

  // Root mean squares, as shares of the load.
  double noise = 0;                 // Of the force between equal states.
  double travelling_variation = 0;  // Of the force at constant depth: the ripple and the noise.
  double direction_variation = 0;   // Of the other forces, for a given normal force.
  bool varies_by_place = false;     // It has no SetUp, and repeats itself only on the same ground.

  GaitRun forward;                   // In the plain scene.
  std::optional<GaitRun> elsewhere;  // In a scene that differs in every way, if its forces held.
  bool has_traction = true;          // Enough to drive a rover.
  bool follows_spin = false;         // Its forces turn as the wheel rolls, so signs mean nothing.

  // Of the load: what may be left in a gait's mean force, of noise and of a grid's ripple.
  double Blur() const {
    return margin + std::max(forward.DirectionRange(), 3 * direction_variation);
  }

  // Of the load, as a root mean square.
  double Ripple() const;

  // Whether two runs differ by no more than the tolerance, or than the noise already measured.
  bool IsWithinNoise(const Deviation& deviation) const;

  // Whether a wheel bore enough for the ratios of its forces to mean something.
  bool Bears(const Vec3& local_force) const { return local_force.z() > (0.02 + margin) * load; }

  void Halt(Topic topic, std::string seen, std::string fix) {
    report.Fault(topic, std::move(seen), std::move(fix));
    halted = true;
  }
};

// Whether the soil has hung or gone, or the check was stopped, so that nothing more can be asked.
inline bool EndsTheCheck(const absl::Status& status) {
  return absl::IsDeadlineExceeded(status) || absl::IsUnavailable(status) ||
         absl::IsCancelled(status);
}

// Whether its force depends on where the wheel is, through ripple or through ruts. It may probe.
absl::StatusOr<bool> IsFixedInTheWorld(Inquiry& inquiry);

// Sends the forward run's queries again, from index `begin` up to `end`, and returns how the
// answers differ.
absl::StatusOr<Deviation> ReplayPart(Inquiry& inquiry, size_t begin, size_t end);

absl::Status FindOwnGround(Inquiry& inquiry);
absl::Status CheckSupport(Inquiry& inquiry);  // Finds the sinkage.
absl::Status CheckWheelIds(Inquiry& inquiry);
absl::Status MeasureVariation(Inquiry& inquiry);
absl::Status CheckRepeats(Inquiry& inquiry);  // Runs the gaits forward, and may find more noise.
absl::Status JudgeVariation(Inquiry& inquiry);
absl::Status CheckPartialQueries(Inquiry& inquiry);
absl::Status CheckFrames(Inquiry& inquiry);
absl::Status CheckSigns(Inquiry& inquiry);  // With the two below.
void CheckTorque(Inquiry& inquiry);
absl::Status CheckEnergy(Inquiry& inquiry, const GaitRun& backward);
absl::Status CheckSlopes(Inquiry& inquiry);
absl::Status CheckSaving(Inquiry& inquiry);
absl::Status CheckDrive(Inquiry& inquiry);
void CheckLatency(Inquiry& inquiry);

}  // namespace rodasolo::check
