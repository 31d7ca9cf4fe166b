// A wheel as the particles meet it: a rigid cylinder with plates for grousers, on a set path.
#pragma once

#include <vector>

#include "boundary/wheel_state.h"
#include "soil/sph/kernels.h"
#include "soil/sph/medium.h"
#include "soil/sph/wheel_surface.h"

namespace rodasolo::hybrid {

// What a wheel has felt, summed over time.
struct Felt {
  Wrench impulse;              // N·s and N·m·s, about the hub.
  double area = 0;             // m²·s of soil against it.
  Mat3 facing = Mat3::Zero();  // m²·s; that area times its normal's outer product.
};

class Tread {
 public:
  using Vec3f = Eigen::Vector3f;

  struct Pose {
    Mat3 exact_axes;       // From the wheel's axes to the world's.
    Eigen::Matrix3f axes;  // The same, rounded.
    Vec3f hub;             // m from the particles' origin.
    Vec3f velocity;        // m/s, in the wheel's axes.
    Vec3f spin;            // rad/s, in the wheel's axes.
  };

  // `path` is the wheel's pose at time 0, from the particles' origin, and its steady velocities.
  Tread(const WheelState& wheel, const Motion& path, const Medium& medium,
        const WheelSurface& surface);

  // m/s; the most at which any part of it moves into the soil.
  double Speed() const;

  // `time` is in s from the start of the step.
  Pose PoseAt(double time) const;

  // Lists the particles that it could touch between two times (s), if none moves over `drift` (m).
  void FindNear(const KernelData& data, double from, double to, double drift);

  // Takes back as much of the substep that began at `time` (s) as carried particles into it.
  void Push(const KernelData& data, double time);

  Felt& felt() { return felt_; }
  float radius() const { return radius_; }
  float half_width() const { return half_width_; }
  float tip() const { return tip_; }
  const WheelSurface& surface() const { return surface_; }

 private:
  // In the wheel's axes.
  struct Touch {
    float gap;         // m.
    Vec3f normal;      // Unit, out of the wheel.
    Vec3f arm;         // m from the hub to where the force acts.
    float on_rim = 0;  // 1 on the rim, and 0 on a side face or a plate.
  };

  Touch RimTouch(const Vec3f& at, float reach) const;
  Touch GrouserTouch(const Vec3f& at, float reach) const;

  Motion path_;
  Medium medium_;
  float radius_;      // m.
  float half_width_;  // m.
  float tip_;         // m; the radius of the grousers' tips, resolved or not.
  int plates_;        // Grousers that are resolved.
  WheelSurface surface_;
  std::vector<int> near_;
  Felt felt_;
};

}  // namespace rodasolo::hybrid
