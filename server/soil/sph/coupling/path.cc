#include "soil/sph/coupling/path.h"

#include <algorithm>

namespace rodasolo::sph {
namespace {

constexpr double kMaxLagTime = 1.0 / 60;  // s; the longest time over which a lag is removed.

}  // namespace

double PathTracker::ExcessSinking(double sinking, double clearance, double next_dt) {
  const double max_sinking = clearance > 0 ? clearance / next_dt : 2 * std::max(0.0, sinking_speed);
  sinking_speed = sinking;
  return std::max(0.0, sinking - max_sinking);
}

Motion PathTracker::Follow(const Motion& part, double next_dt, double step_dt, double max_lag,
                           const Vec3& correction) {
  Vec3 lag = part.position - hub;
  turn_lag += (part.angular_velocity - spin) * dt;
  if (dt == 0 || lag.norm() >= max_lag) lag = turn_lag = Vec3::Zero();
  const double rate = 1 / std::max(next_dt, std::min(step_dt, kMaxLagTime));
  Motion path{part.position - lag,
              Eigen::AngleAxisd(-turn_lag.norm(), turn_lag.normalized()) * part.orientation,
              part.linear_velocity + lag * rate + correction,
              part.angular_velocity + turn_lag * rate};
  dt = next_dt;
  hub = path.position + path.linear_velocity * dt;
  spin = part.angular_velocity;
  turn_lag *= 1 - rate * dt;
  return path;
}

}  // namespace rodasolo::sph
