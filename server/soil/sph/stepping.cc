#include "soil/sph/stepping.h"

#include <algorithm>
#include <cmath>

namespace rodasolo::sph {
namespace {

constexpr double kCourant = 0.8;  // The CFL number: spacings that sound travels in a substep.

}  // namespace

double SubstepsFor(const Continuum& continuum, double dt, std::span<const Boundary> boundaries) {
  double speed = 0;
  for (const Boundary& boundary : boundaries) speed = std::max(speed, boundary.Speed());
  const double sound = continuum.SoundSpeed();
  const double max_speed = std::max(sound, 4 * std::min(speed, sound));
  return std::max(1.0, std::ceil(dt * max_speed / (kCourant * continuum.spacing)));
}

SolverConstants ConstantsOf(const Continuum& continuum, const Vec3& gravity, double substep) {
  const Eigen::Vector3f pull = gravity.cast<float>();
  return {.spacing = static_cast<float>(continuum.spacing),
          .dt = static_cast<float>(substep),
          .density = static_cast<float>(continuum.density),
          .bulk = static_cast<float>(continuum.BulkModulus()),
          .shear = static_cast<float>(continuum.ShearModulus()),
          .friction = static_cast<float>(continuum.friction),
          .residual_friction = static_cast<float>(continuum.ResidualFriction()),
          .cohesion = static_cast<float>(continuum.cohesion),
          .residual_cohesion = static_cast<float>(continuum.ResidualCohesion()),
          .lode_weight = static_cast<float>(continuum.LodeWeight()),
          .sound_speed = static_cast<float>(continuum.SoundSpeed()),
          .gravity = {pull.x(), pull.y(), pull.z()}};
}

CellGrid::CellGrid(const Eigen::AlignedBox3f& box, int count, float spacing) {
  // A widely scattered domain gets larger cells, which bounds their number.
  float side = kSearchRadius * spacing;
  while ((box.sizes().array() / side + 3).prod() > 8.0F * static_cast<float>(count) + 4096) {
    side *= 1.25F;
  }
  cells_per_metre = 1 / side;
  last = (box.sizes().array() / side).cast<int>().max(0);
  z_stride = last.x() + 3;
  y_stride = z_stride * (last.z() + 3);
  cells = static_cast<size_t>(y_stride) * (last.y() + 3);
}

}  // namespace rodasolo::sph
