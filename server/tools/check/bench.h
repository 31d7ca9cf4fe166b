// Moves wheels through a soil along given paths, whatever the forces, and keeps the order of
// queries that the soil's traits ask for.
#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/check/check.h"
#include "tools/check/reading.h"

namespace rodasolo::check {

inline constexpr int kWheels = 4;    // On the corners of a square, clear of each other's tracks.
inline constexpr double kRate = 60;  // Steps per second.

// Where a probe happens. A sound soil gives the same forces, in the contact's axes, in any scene.
struct Scene {
  double spin = 0;                      // rad that each wheel has already rolled.
  double heading = 0;                   // rad about the normal, from +x.
  double height = 0;                    // m that the ground is raised.
  Vec3 normal = Vec3::UnitZ();          // Of the ground.
  Vec2 ground_velocity = Vec2::Zero();  // m/s, along the ground.
  std::vector<uint32_t> ids;            // Empty: the bench's own.
  bool same_ground = false;             // Where the last probe was, though it cannot be reset.
  // Rewrites each orientation that is sent, to cancel a way of misreading it.
  std::function<Quat(const Quat&)> garble;
};

// What a wheel does next. Speeds are relative to the ground, and upright on it.
struct Move {
  double sinkage = 0;  // m; negative across a gap.
  double hub = 0;      // m/s along the heading.
  double rim = 0;      // m/s about the hub.
  double side = 0;     // m/s to the left.
  bool has_ground = true;
};

// One of several queries that stand for a whole one.
struct QueryPart {
  uint32_t index = 0;
  uint32_t count = 1;
  double dt_share = 1;  // Of the whole query's.
};

// Where a simulation runs on the soil.
struct Site {
  Eigen::Isometry3d pose;  // From the simulation's world, whose ground is z = 0, to the soil's.
  uint32_t first_wheel_id = 0;
};

class Bench {
 public:
  Bench(Soil& soil, const Options& options) : soil_(soil), options_(options) {}

  // Starts a probe on fresh soil.
  absl::Status Begin(const Scene& scene = {});

  // Takes the first wheels through one step, a move each, and adds its queries to the trace. A
  // short `max_dt` makes it several queries, unless `one_query`.
  absl::Status Step(std::span<const Move> moves, bool one_query = false);

  // Sends another probe's query as this one's `index`th.
  absl::StatusOr<Sample> Replay(const Sample& sample, size_t index, uint32_t attempt = 0);

  // The same, with some of its wheels, in a substep of its own.
  absl::StatusOr<Sample> ReplayPartial(const Sample& sample, size_t index, const QueryPart& part);

  // Starts a simulation's turn, in place of a probe. A soil that cannot be reset gets new ground,
  // or with `same_ground`, that of the last site.
  Site TakeSite(bool same_ground);
  // These pass on the simulation's calls, with the epoch and the steps that the soil expects next.
  absl::StatusOr<SoilTraits> SetUpSite(SoilSetup setup);
  absl::Status QuerySite(ContactQuery query, std::vector<ContactResult>& contacts);

  absl::StatusOr<std::string> Save() { return soil_.Save(); }
  absl::Status Restore(const std::string& saved) { return soil_.Restore(saved, ++epoch_); }

  // For a soil that owns the geometry: this is the ground under a wheel, in place of the scene's.
  void SetOwnGround(int wheel, const GroundPlane& plane) { own_ground_[wheel] = plane; }
  bool HasOwnGround() const;
  bool HasPlaneGround() const;  // Whether the ground under every wheel is one plane.
  // Later probes of a soil that cannot be reset get wheel ids that it has not seen.
  void AllowNewIds() { new_ids_ = !resets_; }

  const Soil& soil() const { return soil_; }
  const Trace& trace() const { return trace_; }
  const SoilTraits& traits() const { return traits_; }
  bool resets() const { return resets_; }
  double dt() const { return 1 / (kRate * parts_); }  // s; of a query.
  double parts() const { return parts_; }             // Queries in a step of a simulation.
  int stride() const;                                 // Queries in a Step.
  int set_ups() const { return set_ups_; }
  int queries() const { return queries_; }
  const std::vector<double>& latencies() const { return latencies_; }  // s, with every wheel.
  double longest_set_up() const { return longest_set_up_; }            // s.
  // Of the last failure: whether it was an answer for a wheel that was not asked about.
  bool met_stranger() const { return met_stranger_; }

  std::function<void()> on_step = [] {};

 private:
  struct Carriage {
    uint32_t id = 0;
    Vec3 foot;  // m; the point of the ground under the hub.
    Mat3 axes;
    double spin = 0;     // rad.
    double sinkage = 0;  // m.
  };

  double Pitch() const;  // m between the wheels.
  uint32_t FirstWheelId() const;
  void StartEpoch(int plots_onward);
  absl::Status SetUp(const GroundPlane& plane);
  Reading Advance(Carriage& carriage, const Move& move, double sinkage) const;
  absl::Status Ask(Sample& sample, size_t index, uint32_t attempt, const QueryPart& part = {});
  absl::Status Read(std::vector<ContactResult>& contacts, Sample& sample);

  Soil& soil_;
  const Options& options_;
  SoilTraits traits_;
  bool resets_ = true;
  double parts_ = 1;
  std::array<std::optional<GroundPlane>, kWheels> own_ground_;
  bool new_ids_ = false;

  Scene scene_;
  std::array<Carriage, kWheels> carriages_;
  Trace trace_;
  uint64_t epoch_ = 0;
  uint64_t first_step_ = 0;  // Of this probe.
  uint64_t next_step_ = 0;   // Later than any so far in this probe.
  int plot_ = 0;             // Which piece of ground, where it cannot be reset.
  bool has_site_ = false;
  bool asked_ = false;  // In this probe.

  int set_ups_ = 0;
  int queries_ = 0;
  std::vector<double> latencies_;
  double longest_set_up_ = 0;
  bool met_stranger_ = false;
};

}  // namespace rodasolo::check
