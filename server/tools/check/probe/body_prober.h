// Moves bodies through a soil along prescribed paths, as the Prober moves wheels.
#pragma once

#include <array>
#include <initializer_list>
#include <vector>

#include "tools/check/probe/prober.h"

namespace rodasolo::check {

// Each stands level. The plate is a box, the blade is a thin box across X, and the belt is a hull.
// The slabs are loose bodies of the plate's shape, and the others are colliders of a rover.
enum ProbeBody : uint8_t { kPlate, kBlade, kBelt, kBall, kFootpad, kSlab, kTwinSlab, kProbeBodies };

inline constexpr double kBodyClearance = 0.2;  // Radii above the ground, where a probe starts.

// As in "a plate".
const char* NameOfBody(ProbeBody body);

// What a body does over the next step.
struct BodyMove {
  ProbeBody body = kPlate;
  double sinkage = 0;            // m at the step's end; negative across a gap.
  Vec2 velocity = Vec2::Zero();  // m/s along its own X and Y.
  double belt_speed = 0;         // m/s.
  bool has_ground = true;
};

// One body's answer, summed over its contacts.
struct BodyResult {
  ProbeBody body = kPlate;
  BodyState state;                      // As it was sent.
  std::vector<ContactResult> contacts;  // With their defaults filled.
  Wrench wrench;                        // About its position.

  // N in its own axes, of which Z is the ground's normal.
  Vec3 LocalForce() const { return state.orientation.conjugate() * wrench.force; }
};

// A query's bodies, in order.
using BodySample = std::vector<BodyResult>;
using BodyTrace = std::vector<BodySample>;

// Every set-up lists all the bodies, and one wheel, which every query holds high in the air. An
// error continues the sentence "It ...".
class BodyProber {
 public:
  explicit BodyProber(Prober& prober);

  // Starts a probe on fresh soil, with the bodies `height` (m) above it.
  absl::Status Begin(double height);

  // The bodies that have no move are left out of the query.
  absl::Status Step(std::initializer_list<BodyMove> moves);

  // Sends a recorded query as this probe's `index`th.
  absl::StatusOr<BodySample> Replay(BodySample sample, size_t index, uint32_t attempt = 0);

  const BodyTrace& trace() const { return trace_; }
  const Geometry& geometry(ProbeBody body) const { return shapes_[body].geometry; }

 private:
  struct Carriage {
    Vec3 base;           // m; the point of the ground under the body's origin.
    double sinkage = 0;  // m.
    Wrench applied;
  };

  // The body's state at the start of a query, which it ends at `sinkage`.
  BodyState Advance(const BodyMove& move, double sinkage);
  absl::Status Collect(const ContactQuery& query, std::vector<ContactResult>& contacts,
                       BodySample& sample) const;

  Prober& prober_;
  std::vector<ColliderShape> shapes_;  // In the order of ProbeBody.
  std::array<Carriage, kProbeBodies> carriages_;
  Quat orientation_ = Quat::Identity();  // Of every body.
  WheelState wheel_;
  BodyTrace trace_;
};

}  // namespace rodasolo::check
