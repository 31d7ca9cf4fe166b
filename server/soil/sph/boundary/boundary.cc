#include "soil/sph/boundary/boundary.h"

#include <algorithm>
#include <cmath>

#include "boundary/wheel_geometry.h"

namespace rodasolo::sph {
namespace {

// In spacings. With fewer particles around it, a plate acts as a bump that the wheel must roll
// over, and predicts measured pull worse than the subgrid model does.
constexpr double kMinPlateHeight = 2;
constexpr double kMinPlatePitch = 3;

InterfaceStrength SmoothStrength(const Settings& settings) {
  if (settings.wheel_friction) return {*settings.wheel_friction, *settings.wheel_friction};
  const Continuum& continuum = settings.continuum;
  const double ratio = settings.interface_ratio;
  return {ratio * continuum.friction, ratio * continuum.ResidualFriction(),
          ratio * continuum.ResidualCohesion()};
}

// The strength of a surface with this fraction covered by soil.
InterfaceStrength Covered(const InterfaceStrength& bare, const Continuum& continuum,
                          double coverage) {
  const auto mix = [&](double own, double soil) {
    return std::lerp(own, std::max(own, soil), coverage);
  };
  return {mix(bare.friction, continuum.friction),
          mix(bare.residual_friction, continuum.ResidualFriction()),
          mix(bare.adhesion, continuum.ResidualCohesion())};
}

// A grouser of height h traps a passive Rankine wedge of length h tan(45° + φ/2) ahead of it. So
// grousers at a pitch p cover this fraction of the surface with soil, which shears against soil:
//   coverage = min(1, h tan(45° + φ/2) / p)
double CoverageOf(double height, double pitch, const Continuum& continuum) {
  const double wedge = height * (continuum.friction + std::sqrt(1 + Square(continuum.friction)));
  return std::min(1.0, wedge / pitch);
}

// The trapped soil is a layer of mean thickness coverage × h that moves with the rim. A layer of
// particles, one spacing s thick, has the same volume flux at coverage × h / s of the rim's speed.
// That flux is what digs a slipping wheel in.
BoundarySurface SurfaceOf(const WheelState& wheel, const Settings& settings) {
  const Continuum& continuum = settings.continuum;
  const InterfaceStrength smooth = SmoothStrength(settings);
  BoundarySurface surface{.smooth = smooth, .rim = smooth};
  if (wheel.grousers.count > 0) {
    const double height = wheel.grousers.height;
    const double pitch = 2 * kPi * wheel.radius / wheel.grousers.count;
    if (height >= kMinPlateHeight * continuum.spacing &&
        pitch >= kMinPlatePitch * continuum.spacing) {
      surface.plates = wheel.grousers.count;
    } else {
      const double coverage = CoverageOf(height, pitch, continuum);
      surface.rim = Covered(smooth, continuum, coverage);
      surface.entrainment = std::min(1.0, coverage * height / continuum.spacing);
    }
  }
  // A coefficient that the scenario gives holds in every direction.
  surface.sideways = settings.wheel_friction ? surface.rim : Covered(smooth, continuum, 1);
  return surface;
}

}  // namespace

Reaction& Reaction::operator+=(const Reaction& other) {
  impulse.force += other.impulse.force;
  impulse.torque += other.impulse.torque;
  area += other.area;
  fabric += other.fabric;
  normals += other.normals;
  arms += other.arms;
  return *this;
}

double Reaction::FabricAlong(const Vec3& axis) const {
  return std::max(0.0, axis.dot(fabric * axis)) / std::max(area, 1e-300);
}

Boundary::Boundary(const WheelState& wheel, const Shape* mesh, const Motion& motion,
                   const Settings& settings)
    : path(motion),
      spacing(settings.continuum.spacing),
      shape(mesh),
      radius(static_cast<float>(wheel.radius)),
      half_width(static_cast<float>(wheel.width / 2)),
      tip(static_cast<float>(wheel.TipRadius())),
      surface(mesh == nullptr ? SurfaceOf(wheel, settings)
                              : BoundarySurface{.smooth = SmoothStrength(settings)}) {}

Boundary::Boundary(const ColliderShape& body, const Shape& outline, const Motion& motion,
                   double belt, const Settings& settings)
    : path(motion),
      spacing(settings.continuum.spacing),
      shape(&outline),
      belt_speed(static_cast<float>(belt)),
      patch_count(kPatches),
      surface{.smooth = {body.friction, body.friction}} {
  if (body.grousers.count <= 0) return;
  const double pitch = outline.bounds.sizes().x() / static_cast<double>(body.grousers.count);
  surface.smooth = Covered(surface.smooth, settings.continuum,
                           CoverageOf(body.grousers.height, pitch, settings.continuum));
}

void Boundary::Flatten(const Tyre& tyre, const Vec3& normal) {
  const Vec3 to_rim = HubToRim(path.orientation * Vec3::UnitY(), normal, 1);
  down = to_rim.normalized();
  flat_distance = (shape != nullptr || surface.plates > 0 ? tip : radius) - tyre.deflection;
  flat_rate = static_cast<float>(tyre.rate);
}

double Boundary::Speed() const {
  if (shape != nullptr) {
    return path.linear_velocity.norm() + path.angular_velocity.norm() * shape->radius;
  }
  return path.linear_velocity.norm() +
         (surface.plates > 0 ? path.angular_velocity.norm() * tip : 0);
}

Boundary::Pose Boundary::PoseAt(double time) const {
  const Vec3 turned = path.angular_velocity * time;
  const Mat3 exact_axes =
      (Eigen::AngleAxisd(turned.norm(), turned.normalized()) * path.orientation).matrix();
  const Eigen::Matrix3f axes = exact_axes.cast<float>();
  return {exact_axes,
          axes,
          (path.position + path.linear_velocity * time).cast<float>(),
          axes.transpose() * path.linear_velocity.cast<float>(),
          axes.transpose() * path.angular_velocity.cast<float>(),
          axes.transpose() * down.cast<float>(),
          static_cast<float>(flat_distance - flat_rate * time)};
}

}  // namespace rodasolo::sph
