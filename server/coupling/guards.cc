#include "coupling/guards.h"
#include "coupling/tuning.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// m. A soil's surface may lie above the terrain, as a berm does, up to `max_bed_height`.
double ClampedSinkage(const WheelState& wheel, const ContactResult& contact) {
  if (!wheel.ground) return *contact.sinkage;
  return std::clamp(*contact.sinkage, -wheel.ground->gap,
                    kTuning.max_bed_height * wheel.radius - wheel.ground->gap);
}

// A steep surface that slides upward could throw a wheel by friction. This slows it to rise at no
// more than `margin` (m/s). With no terrain, a gentler one is taken for an inclined conveyor.
bool ClampSlidingUpward(const WheelState& wheel, const Vec3& normal, double margin,
                        Vec3& velocity) {
  constexpr double kSteepCosine = 0.7;
  if (!wheel.ground && normal.z() > kSteepCosine) return false;
  const Ground terrain = wheel.ground.value_or(Ground{});
  const Vec3 relative = velocity - terrain.velocity;
  const Vec3 sliding = relative - relative.dot(normal) * normal;
  const double rise = sliding.dot(terrain.normal);
  if (rise <= margin) return false;
  velocity -= (1 - margin / rise) * sliding;
  return true;
}

}  // namespace

void SetGuardLimits(const WheelState& wheel, const ContactResult& contact, double gravity,
                    ContactLaw& law) {
  law.depth = std::max(0.0, ClampedSinkage(wheel, contact) + wheel.grousers.height);
  law.max_lift_speed = std::sqrt(gravity * law.depth);
  law.max_shear_ratio = kTuning.max_shear;
  law.max_moment_arm = kTuning.max_shear * std::max(wheel.radius, wheel.width / 2);
}

bool LimitLift(double impulse, double next_velocity, double max_slope, ContactLaw& law) {
  ImpulseLaw& normal = law.laws[kNormal];
  const double speed = law.max_lift_speed;
  if (law.lift_limited && normal.target == speed) return false;
  if (impulse <= 0 || next_velocity <= speed + 1e-9) return false;
  // The constraint may push no harder than the soil would at that speed.
  const double bound = law.lift_limited ? normal.upper : normal.At(speed);
  normal = {.target = speed, .slope = max_slope, .lower = 0, .upper = bound};
  law.lift_limited = true;
  if (!law.guards.Has(Guard::kPassivity)) law.guards.Add(Guard::kLift);
  return true;
}

double NextEnergyCredit(double credit, double gain, bool uncertain) {
  const double share = uncertain && gain < 0 ? kTuning.uncertain_credit : 1;
  return std::max(0.0, credit - share * gain);
}

void MakePassive(ContactLaw& law) {
  law.max_lift_speed = 0;
  law.guards.Add(Guard::kPassivity);
  // A normal law that can pull is treated as the tangential ones are.
  for (int axis = law.laws[kNormal].lower < 0 ? kNormal : kTraction; axis < law.axes.count;
       ++axis) {
    ImpulseLaw& shear = law.laws[axis];
    shear.impulse_at_target = 0;
    shear.lower = std::min(shear.lower, 0.0);
    shear.upper = std::max(shear.upper, 0.0);
  }
}

bool ClampSurfaceVelocity(const WheelState& wheel, double gravity, double dt,
                          std::span<ContactResult> contacts, RisingSurfaces& memory) {
  std::vector<Vec3>& surfaces = memory.points;
  bool clamped = false;
  size_t count = 0;
  for (ContactResult& contact : contacts) {
    if (!contact.rigid && wheel.ground) continue;
    Vec3& velocity = contact.rigid ? contact.rigid->velocity : contact.ground_velocity;
    const Vec3& normal = *contact.normal;
    if (velocity.isZero(0)) continue;
    const double margin = std::sqrt(2 * gravity * kTuning.rising_margin * wheel.radius);
    clamped |= ClampSlidingUpward(wheel, normal, margin, velocity);
    const double reported = velocity.dot(normal);
    if (reported <= 0) continue;
    double allowed = wheel.ground ? std::max(0.0, wheel.ground->velocity.dot(normal)) : 0;
    if (reported <= allowed) continue;

    const Vec3 surface = *contact.point + (contact.rigid ? 0 : *contact.sinkage) * normal;
    if (count < surfaces.size()) {
      allowed = std::max(allowed, (surface - surfaces[count]).dot(normal) / memory.dt);
      surfaces[count] = surface;
    } else {
      surfaces.push_back(surface);
    }
    ++count;
    allowed += margin;
    if (reported <= allowed) continue;
    velocity -= (reported - allowed) * normal;
    clamped = true;
  }
  surfaces.resize(count);
  memory.dt = count > 0 ? dt : 0;
  return clamped;
}

}  // namespace rodasolo
