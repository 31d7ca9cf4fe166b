// Bekker's pressure p = (kc / b + kphi) z^n, integrated over the faces of a body that bear. The
// depth z includes the soil's earlier compaction, and b is the smaller side of the patch.
#pragma once

#include <array>
#include <vector>

#include "soil/bekker/bodies/placed_body.h"
#include "soil/bekker/material.h"

namespace rodasolo::bekker {

// The integrals over some part of a patch.
struct PatchLoads {
  double area = 0;             // m².
  double volume = 0;           // m³; ∫ z dA.
  double load = 0;             // N; ∫ p dA.
  double stiffness = 0;        // N/m; the load's slope against the depth.
  Vec3 force = Vec3::Zero();   // N on the body.
  Vec3 moment = Vec3::Zero();  // N·m; ∫ p x dA, where x is measured from the body's origin.
  double depth = -kInfinity;   // m; the greatest at present, which is negative across a gap.
  double next_depth = 0;       // m; the greatest at the end of the step.
};

// How far a body is expected to sink in the coming step.
struct StepSinkage {
  const PlacedBody& body;
  double dt = 0;    // s.
  double fall = 0;  // m, due to gravity.

  double At(const Vec3& arm) const {
    return std::max(0.0, fall - dt * body.OutlineVelocity(arm).dot(body.up()));
  }
};

struct Patch {
  std::array<PatchLoads, kQuadrants> quadrants;
  Eigen::AlignedBox2d bounds;  // m from the body's origin, along its heading and side.
};

class PatchIntegrator {
 public:
  // The patch is that at the end of the step, so a contact is known before it closes.
  Patch Integrate(const Material& soil, const PlacedBody& body, const StepSinkage& sinkage);

 private:
  struct Piece {
    PatchLoads loads;  // For a modulus of 1.
    Eigen::AlignedBox2d bounds;
  };
  std::vector<Piece> pieces_;
  std::vector<double> next_depths_;  // m, of each vertex.
};

}  // namespace rodasolo::bekker
