// Moves wheels through a soil along prescribed paths, with queries in the order that the soil's
// traits require. A probe is one such sequence, on fresh soil.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/check/check.h"
#include "tools/check/probe/wheel_result.h"

namespace rodasolo::check {

inline constexpr int kWheels = 4;    // On the corners of a square, clear of each other's tracks.
inline constexpr double kRate = 60;  // Steps per second.

// N/m of the spring that stands in for a rigid contact: it bears the load at 0.01 radii.
inline double RigidStiffness(const Options& options) {
  return options.load / (0.01 * options.radius);
}

// The setting of a probe. A correct soil gives the same contact-frame forces in any scene.
struct ProbeScene {
  double spin = 0;                      // rad that each wheel has already rolled.
  double heading = 0;                   // rad about the normal, from +x.
  double height = 0;                    // m that the ground is raised.
  Vec3 normal = Vec3::UnitZ();          // Of the ground.
  Vec2 ground_velocity = Vec2::Zero();  // m/s, along the ground.
  std::vector<uint32_t> ids;            // Empty for the default ids.
  bool same_ground = false;  // Reuse the last probe's ground, if the soil cannot be reset.
  // Transforms each orientation that is sent, to cancel a suspected misreading.
  std::function<Quat(const Quat&)> reorient;
};

// A wheel's next step. It is upright on the ground, and speeds are relative to the ground.
struct ProbeStep {
  double sinkage = 0;  // m; negative across a gap.
  double hub = 0;      // m/s along the heading.
  double rim = 0;      // m/s about the hub.
  double side = 0;     // m/s to the left.
  bool has_ground = true;
};

// One of the partial queries that replace a whole one.
struct QueryPart {
  uint32_t index = 0;
  uint32_t count = 1;
  double dt_share = 1;  // Of the whole query's.
};

// Where a simulation runs on the soil.
struct DriveFrame {
  Eigen::Isometry3d pose;  // From the simulation's world, whose ground is z = 0, to the soil's.
  uint32_t first_wheel_id = 0;
};

class Prober {
 public:
  Prober(Soil& soil, const Options& options) : soil_(soil), options_(options) {}

  // Starts a probe on fresh soil.
  absl::Status Begin(const ProbeScene& scene = {});

  // Steps one wheel for each motion, and adds the queries to the trace. A short `max_dt` splits the
  // step into several queries, unless `one_query`.
  absl::Status Step(std::span<const ProbeStep> motions, bool one_query = false);

  absl::Status StepAll(const ProbeStep& motion) { return Step(std::vector(kWheels, motion)); }

  // Sends a recorded query as this probe's `index`th, or as one part of that.
  absl::StatusOr<Sample> Replay(Sample sample, size_t index, uint32_t attempt = 0,
                                const QueryPart& part = {});

  // Starts a simulated drive, or a probe of bodies. A soil that cannot be reset gets new ground, or
  // with `same_ground`, that of the last drive.
  DriveFrame BeginDrive(bool same_ground);
  // These forward the simulation's calls, with the epoch and steps that the soil expects next.
  absl::StatusOr<SoilTraits> SetUpDrive(SoilSetup setup);
  absl::Status QueryDrive(ContactQuery query, std::vector<ContactResult>& contacts);
  // Makes the simulation's step 0 follow the last query so far.
  void RestartStepCount() { first_step_ = next_step_; }

  absl::StatusOr<std::string> Save() { return soil_.Save(); }
  absl::Status Restore(const std::string& saved) { return soil_.Restore(saved, ++epoch_); }

  // For a soil that owns the geometry: this is the ground under a wheel, in place of the scene's.
  void SetOwnGround(int wheel, const GroundPlane& plane) { own_ground_[wheel] = plane; }
  bool HasOwnGround() const;
  bool HasPlaneGround() const;  // Whether the ground under every wheel is one plane.
  // Later probes of a soil that cannot be reset get wheel ids that it has not seen.
  void AllowNewIds() { new_ids_ = !resets_; }

  const Options& options() const { return options_; }
  const Soil& soil() const { return soil_; }
  const Trace& trace() const { return trace_; }
  const SoilTraits& traits() const { return traits_; }
  bool resets() const { return resets_; }
  double dt() const { return 1 / (kRate * parts_); }  // s; of a query.
  double parts() const { return parts_; }             // Queries in a step of a simulation.
  int stride() const;                                 // Queries in a Step.
  double Pitch() const;                               // m between the wheels.
  int set_ups() const { return set_ups_; }
  int queries() const { return queries_; }
  const std::vector<double>& latencies() const { return latencies_; }  // s, with every wheel.
  double longest_set_up() const { return longest_set_up_; }            // s.
  // Whether the last failure was a contact for a wheel that was not in the query.
  bool saw_unknown_id() const { return saw_unknown_id_; }

  std::function<void()> on_step = [] {};

 private:
  struct Carriage {
    uint32_t id = 0;
    Vec3 base;  // m; the point of the ground under the hub.
    Mat3 axes;
    double spin = 0;     // rad.
    double sinkage = 0;  // m.
  };

  uint32_t FirstWheelId() const;
  void StartEpoch(int patches);
  absl::Status SetUp(const GroundPlane& plane);
  WheelResult Advance(Carriage& carriage, const ProbeStep& motion, double sinkage) const;
  absl::Status Query(Sample& sample, size_t index, uint32_t attempt, const QueryPart& part = {});
  absl::Status Collect(std::vector<ContactResult>& contacts, Sample& sample);

  Soil& soil_;
  const Options& options_;
  SoilTraits traits_;
  bool resets_ = true;
  double parts_ = 1;
  std::array<std::optional<GroundPlane>, kWheels> own_ground_;
  bool new_ids_ = false;

  ProbeScene scene_;
  std::array<Carriage, kWheels> carriages_;
  Trace trace_;
  uint64_t epoch_ = 0;
  uint64_t first_step_ = 0;  // Of this probe.
  uint64_t next_step_ = 0;   // Later than any so far in this probe.
  int patch_ = 0;            // Which patch of ground, for a soil that cannot be reset.
  bool has_driven_ = false;
  bool queried_ = false;  // Whether this probe has sent a query.

  int set_ups_ = 0;
  int queries_ = 0;
  std::vector<double> latencies_;
  double longest_set_up_ = 0;
  bool saw_unknown_id_ = false;
};

}  // namespace rodasolo::check
