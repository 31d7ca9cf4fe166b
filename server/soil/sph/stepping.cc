#include "soil/sph/stepping.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::hybrid {
namespace {

constexpr double kCourant = 0.8;  // Spacings that sound travels in a substep.

}  // namespace

double SubstepsFor(const Medium& medium, double dt, std::span<const Tread> treads) {
  double speed = 0;
  for (const Tread& tread : treads) speed = std::max(speed, tread.Speed());
  const double sound = medium.SoundSpeed();
  const double pace = std::max(sound, 4 * std::min(speed, sound));
  return std::max(1.0, std::ceil(dt * pace / (kCourant * medium.spacing)));
}

FlowConstants ConstantsOf(const Medium& medium, const Vec3& gravity, double substep) {
  const Eigen::Vector3f pull = gravity.cast<float>();
  return {.spacing = static_cast<float>(medium.spacing),
          .dt = static_cast<float>(substep),
          .density = static_cast<float>(medium.density),
          .bulk = static_cast<float>(medium.BulkModulus()),
          .shear = static_cast<float>(medium.ShearModulus()),
          .friction = static_cast<float>(medium.friction),
          .residual_friction = static_cast<float>(medium.ResidualFriction()),
          .cohesion = static_cast<float>(medium.cohesion),
          .residual_cohesion = static_cast<float>(medium.ResidualCohesion()),
          .lode_weight = static_cast<float>(medium.LodeWeight()),
          .sound_speed = static_cast<float>(medium.SoundSpeed()),
          .gravity = {pull.x(), pull.y(), pull.z()}};
}

CellGrid::CellGrid(const Eigen::AlignedBox3f& box, int count, float spacing) {
  // Particles that are thrown far get larger cells, and not more.
  float side = kNeighbourhood * spacing;
  while ((box.sizes().array() / side + 3).prod() > 8.0F * static_cast<float>(count) + 4096) {
    side *= 1.25F;
  }
  cells_per_metre = 1 / side;
  last = (box.sizes().array() / side).cast<int>().max(0);
  z_stride = last.x() + 3;
  y_stride = z_stride * (last.z() + 3);
  cells = static_cast<size_t>(y_stride) * (last.y() + 3);
}

}  // namespace rodasolo::hybrid
