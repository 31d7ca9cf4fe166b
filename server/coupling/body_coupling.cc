#include "coupling/body_coupling.h"

#include <algorithm>
#include <cmath>

#include "coupling/tuning.h"

namespace rodasolo {
namespace {

double TerrainDepth(const BodyState& body) {
  return body.ground ? std::max(0.0, -body.ground->gap) : 0;
}

bool DeclaresSlopes(const ContactResult& contact) {
  const ContactResponse& response = contact.response;
  return response.normal.HasSlopes() || response.traction.HasSlopes() ||
         response.side.HasSlopes() || response.twist.HasSlopes();
}

// Appends a law with the contact's axes. An absurd force is cut down before it enters any estimate.
ContactLaw& AppendLaw(const BodyState& body, double size, const ContactResult& contact,
                      double max_force, std::vector<ContactLaw>& laws) {
  ContactLaw& law = laws.emplace_back(ContactAxes(body, size, contact));
  law.point = *contact.point;
  for (int axis = 0; axis < kAxes; ++axis) {
    const double limit = max_force * (axis >= kTwist ? size : 1);
    double& force = law.axes.force[axis];
    if (std::abs(force) <= limit) continue;
    force = std::copysign(limit, force);
    law.guards.Add(Guard::kShear);
  }
  return law;
}

void SetDeclaredLaws(const ContactResult& contact, double size, const Substep& substep,
                     ContactLaw& law) {
  static constexpr AxisResponse kUndeclared;
  const ContactResponse& all = contact.response;
  const std::array responses = {&all.normal,  &all.traction, &all.side,
                                &kUndeclared, &all.twist,    &kUndeclared};
  const double dt = substep.dt;
  for (int axis = 0; axis < law.axes.count; ++axis) {
    const AxisResponse& declared = *responses[axis];
    const double force = law.axes.force[axis];
    const double velocity = law.axes.velocity[axis];
    ImpulseLaw& line = law.laws[axis];
    line.lower = dt * declared.min_force;
    line.upper = dt * declared.max_force;
    if (axis == kNormal && force == 0 && *contact.sinkage < 0 && declared.stiffness) {
      // The spring acts once the gap has closed.
      line.SetLine(dt, *declared.stiffness * *contact.sinkage, 0, *declared.stiffness, 0);
    } else if (declared.HasSlopes()) {
      line.SetDeclaredLine(dt, force, velocity, declared);
    } else if (axis == kNormal) {
      const double secant = std::abs(force) / std::max(*contact.sinkage, 1e-3 * size);
      line.SetLine(dt, force, velocity, kTuning.secant_margin * secant, 0);
    } else if (force * velocity < 0) {
      // The secant from rest stops a resisting force there, and cannot overshoot.
      line.SetLine(dt, force, velocity, 0, -force / velocity);
    } else {
      line.SetLine(dt, force, velocity, 0, 0);
    }
    if (axis == kNormal) {
      if (declared.min_force == -kInfinity) line.lower = dt * std::min(0.0, force);
      line.lower = std::min(line.lower, 0.0);
      line.upper = std::max(line.upper, 0.0);
    }
    line.LimitSlope(substep.max_slope, dt * force);
  }
}

// The sum of the contacts with no slopes, at their centre of force, in the ground's frame.
ContactResult SumEstimated(const BodyState& body, WheelContacts contacts) {
  ContactResult sum{.torque = Vec3::Zero(), .sinkage = body.ground ? -body.ground->gap : 0};
  Vec3 center = Vec3::Zero();
  double weights = 0;
  for (const ContactResult* contact : contacts) {
    if (DeclaresSlopes(*contact)) continue;
    const double weight = contact->force.norm();
    sum.sinkage = weights > 0 ? std::max(*sum.sinkage, *contact->sinkage) : *contact->sinkage;
    sum.force += contact->force;
    *sum.torque += *contact->torque;
    sum.ground_velocity = contact->ground_velocity;
    center += weight * (*contact->point - body.position);
    weights += weight;
  }
  sum.normal = body.ground ? body.ground->normal : Vec3::UnitZ();
  sum.point = body.position + (weights > 0 ? Vec3(center / weights) : Vec3::Zero());
  return sum;
}

// The part of a body that bears on the soil, as its low corners describe it. A corner counts fully
// once it is half as deep as the deepest, so the patch changes smoothly as the body rocks.
struct SupportPatch {
  explicit SupportPatch(const BodyState& body) {
    const Ground& deepest = *body.ground;
    const auto for_each_corner = [&](const auto& visit) {
      visit(deepest, deepest.point + deepest.gap * deepest.normal, 1.0);
      for (const Ground& corner : body.more_ground) {
        const double weight = deepest.gap < 0
                                  ? std::min(1.0, 2 * corner.gap / deepest.gap)
                                  : 1 - (corner.gap - deepest.gap) / (deepest.gap + 1e-9);
        if (weight > 0) visit(corner, corner.point + corner.gap * corner.normal, weight);
      }
    };
    double weights = 0;
    for_each_corner([&](const Ground& corner, const Vec3& point, double weight) {
      weights += weight;
      middle += weight / weights * (point - middle);
      rise += weight / weights * (corner.gap - deepest.gap - rise);
    });
    for_each_corner([&](const Ground& /*corner*/, const Vec3& point, double weight) {
      spread += weight / weights * (point - middle) * (point - middle).transpose();
    });
  }

  Vec3 middle = Vec3::Zero();  // m, world frame.
  double rise = 0;             // m from the deepest corner up to the middle.
  Mat3 spread = Mat3::Zero();  // m²; the mean of r·rᵀ over the corners r, from the middle.
};

// Soil that does work on a body along the ground is springing back, which the estimated dampers
// would let ring for ever. A true damper takes their place, so that the body creeps back and stops.
void DampSpringBack(double size, const Substep& substep, WheelCoupling& coupling, ContactLaw& law) {
  // The speed at which that damper's force equals a typical grip, as a share of √(g r).
  constexpr double kReturnSpeed = 0.005;
  constexpr std::array<int, 3> kAlongGround = {kBodyHeading, kBodySide, kTwist};
  const auto power = [&](int axis) { return law.axes.force[axis] * law.axes.velocity[axis]; };
  double shear = 0;
  for (const int axis : kAlongGround) shear += power(axis);
  // A ball's traction may do work, but less than its rolling resistance takes.
  if (shear + std::min(0.0, power(kBodyPitch) + power(kTilt)) <= 0) return;
  const double damping =
      kTuning.prior_grip * law.axes.Load() / (kReturnSpeed * std::sqrt(substep.gravity * size));
  for (const int axis : kAlongGround) {
    ImpulseLaw& line = law.laws[axis];
    line.impulse_at_target = substep.dt * law.axes.force[axis];
    line.slope =
        std::min(substep.max_slope, substep.dt * damping * (axis == kTwist ? Square(size) / 4 : 1));
    law.branches[axis] = {};
    coupling.residual[axis] = 0;
  }
}

void LinearizeEstimated(const BodyState& body, double size, ContactResult sum, double max_force,
                        const Substep& substep, WheelCoupling& coupling, TiltModel& tilt,
                        std::vector<ContactLaw>& laws) {
  // The centre of force wanders from one answer to the next, and the estimates need a steady point.
  Mat3 spread = Mat3::Identity() * Square(size) / 4;
  if (body.ground) {
    const SupportPatch patch(body);
    *sum.sinkage -= patch.rise;
    sum.point = patch.middle;
    spread = patch.spread;
  }
  ContactLaw& law = AppendLaw(body, size, sum, max_force, laws);
  law.axes.count = kAxes;
  const double last_dt = coupling.dt;
  coupling.LinearizeWrench(EquivalentWheel(body, size), sum, substep, law);
  const NormalModel& normal = coupling.normal;
  const double secant =
      std::max(normal.force, tilt.last[0]) / std::max(normal.sinkage, 1e-6 * size);
  tilt.Update(law.axes, spread, secant, last_dt);
  if (normal.landing)
    tilt.stiffness = std::max(
        tilt.stiffness, normal.estimator.slopes[NormalModel::kUnloading] / kTuning.tilt_margin);
  tilt.SetLaws(spread, secant, substep, law);
  DampSpringBack(size, substep, coupling, law);
  if (const double pull = law.axes.force[kNormal]; pull < 0) {
    // A downward force is usually the weight of soil on the body, whose inertia is made implicit.
    ImpulseLaw& line = law.laws[kNormal] = {.upper = 0};
    line.SetLine(substep.dt, pull, law.axes.velocity[kNormal], 0,
                 -pull / (substep.gravity * substep.dt));
    line.LimitSlope(substep.max_slope, substep.dt * pull);
    law.branches[kNormal] = {};
  }
}

// Keeps what step control and the reports need, when there is nothing to estimate.
void TrackDeclared(std::span<const ContactLaw> laws, double sinkage, const Substep& substep,
                   WheelCoupling& coupling) {
  double load = 0;
  double sinking = 0;
  for (const ContactLaw& law : laws) {
    load += std::max(0.0, law.axes.force[kNormal]);
    sinking = std::max(sinking, -law.axes.velocity[kNormal] * law.axes.wrench[kNormal].force.z());
  }
  const bool has_landed =
      load > 0 && sinking <= kTuning.landed_speed * std::sqrt(substep.gravity * sinkage);
  coupling.normal = {
      .force = load, .sinkage = sinkage, .landing = coupling.normal.landing && !has_landed};
}

}  // namespace

WheelState EquivalentWheel(const BodyState& body, double size) {
  WheelState wheel;
  static_cast<Motion&>(wheel) = body;
  if (const std::optional<Ground>& ground = wheel.ground = body.ground) {
    wheel.linear_velocity = body.VelocityAt(ground->point + ground->gap * ground->normal);
  }
  wheel.radius = wheel.width = size;
  wheel.carried_mass = body.carried_mass;
  wheel.applied = body.applied;
  return wheel;
}

void LinearizeBody(const BodyState& body, double size, WheelContacts contacts,
                   const Substep& substep, double max_force, WheelCoupling& coupling,
                   TiltModel& tilt, std::vector<ContactLaw>& laws) {
  const size_t first = laws.size();
  double sinkage = 0;
  bool estimates = false;
  const bool was_landing = coupling.normal.landing;
  for (const ContactResult* contact : contacts) {
    sinkage = std::max(sinkage, *contact->sinkage);
    if (!substep.is_explicit && !DeclaresSlopes(*contact)) {
      estimates = true;
      continue;
    }
    ContactLaw& law =
        AppendLaw(body, size, *contact, substep.is_explicit ? kInfinity : max_force, laws);
    if (!substep.is_explicit) SetDeclaredLaws(*contact, size, substep, law);
    for (int axis = 0; substep.is_explicit && axis < kAxes; ++axis) {
      law.laws[axis].SetLine(substep.dt, law.axes.force[axis], 0, 0, 0);
    }
  }
  // After a hop, or a bounce inside its pit, the body lands on the same soil.
  const bool hops = contacts.empty() &&
                    coupling.normal.estimator.slopes[NormalModel::kUnloading] > 0 && body.ground &&
                    body.ground->gap < kTuning.max_hop * size;
  if (estimates || hops) {
    LinearizeEstimated(body, size, SumEstimated(body, contacts), max_force, substep, coupling, tilt,
                       laws);
  } else if (contacts.empty()) {
    coupling.LeaveSoil();
    tilt = {};
  } else {
    TrackDeclared(std::span(laws).subspan(first), TerrainDepth(body), substep, coupling);
  }

  // The rounding error of a body that starts on the surface is not yet a landing.
  if (was_landing && coupling.normal.force < 1e-6 * body.carried_mass * substep.gravity)
    coupling.normal.landing = true;

  if (substep.is_explicit) return;
  for (ContactLaw& law : std::span(laws).subspan(first)) {
    // Declared limits must not force it either.
    for (ImpulseLaw& line : law.laws) {
      line.lower = std::min(line.lower, substep.dt * max_force);
      line.upper = std::max(line.upper, -substep.dt * max_force);
    }
    law.depth = std::max(TerrainDepth(body), std::min(sinkage, kTuning.max_heap_depth * size));
    // Soil that lies on a body follows it down at any speed.
    const bool pushes_down = law.axes.wrench[kNormal].force.z() < -0.5;
    // Rising out of stiff soil in one substep would take more energy than the passivity guard
    // allows.
    const double speed =
        std::min(std::sqrt(substep.gravity * law.depth), law.depth / (3 * substep.dt));
    law.max_lift_speed = pushes_down ? kInfinity : speed;
  }
}

bool LimitShearLift(std::span<const double, kBodyForces> impulse,
                    std::span<const double, kBodyForces> next_velocity, double gravity,
                    ContactLaw& law) {
  if (law.guards.Has(Guard::kPassivity)) return false;
  double lift = 0;
  double rising = 0;
  for (int axis = 0; axis < kBodyForces; ++axis) {
    const double up = law.axes.wrench[axis].force.z();
    // A force that opposes the sliding does no work on the body.
    if (axis != kNormal && impulse[axis] * next_velocity[axis] > 0) lift += up * impulse[axis];
    rising += up * next_velocity[axis];
  }
  if (lift <= 0 || rising <= std::sqrt(gravity * law.depth) + 1e-9) return false;
  MakePassive(law);
  return true;
}

bool LimitRigidDepth(const BodyState& body, double size, Ground& surface) {
  // Far from the terrain, a surface may hold a body but not lift it.
  const double min_gap = body.ground ? body.ground->gap - kTuning.max_heap_depth * size : 0;
  const double excess = min_gap - surface.gap;
  if (excess <= 0) return false;
  surface.point -= excess * surface.normal;
  surface.gap += excess;
  return true;
}

}  // namespace rodasolo
