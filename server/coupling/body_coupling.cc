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

// The middle of the body's lowest face, and the mean of r·rᵀ over its corners r from there.
struct SupportPatch {
  SupportPatch(const BodyState& body, double size) {
    // A corner further than this above the deepest one cannot touch in the next step.
    const double highest = std::max(body.ground->gap, 0.0) + 0.02 * size;
    const auto for_each_corner = [&](const auto& visit) {
      visit(body.ground->point + body.ground->gap * body.ground->normal);
      for (const Ground& ground : body.more_ground) {
        if (ground.gap <= highest) visit(ground.point + ground.gap * ground.normal);
      }
    };
    double count = 0;
    for_each_corner([&](const Vec3& corner) { middle += (corner - middle) / ++count; });
    for_each_corner([&](const Vec3& corner) {
      spread += (corner - middle) * (corner - middle).transpose() / count;
    });
  }

  Vec3 middle = Vec3::Zero();  // m, world frame.
  Mat3 spread = Mat3::Zero();  // m².
};

// A bed of springs of total stiffness k resists tilting about an axis with k·<r²>, where r is the
// distance from that axis. Without this implicit term, a plate would rock.
void AddTiltStiffness(const Mat3& spread, double max_slope, ContactLaw& law) {
  const Branch& other = law.branches[kNormal];
  const double slope = std::max(law.laws[kNormal].slope, other.slope);
  for (const int axis : {int{kBodyPitch}, int{kTilt}}) {
    const Vec3 lever = law.axes.wrench[axis].torque.cross(law.axes.wrench[kNormal].force);
    ImpulseLaw& line = law.laws[axis];
    line.slope = std::min(max_slope, line.slope + slope * lever.dot(spread * lever));
    law.branches[axis] = {};
  }
}

void LinearizeEstimated(const BodyState& body, double size, ContactResult sum,
                        const Substep& substep, WheelCoupling& coupling,
                        std::vector<ContactLaw>& laws) {
  // The centre of force wanders from one answer to the next, and the estimates need a steady point.
  Mat3 spread = Mat3::Identity() * Square(size) / 4;
  if (body.ground) {
    const SupportPatch patch(body, size);
    sum.point = patch.middle;
    spread = patch.spread;
  }
  ContactLaw& law = laws.emplace_back(ContactAxes(body, size, sum));
  law.axes.count = kAxes;
  law.point = *sum.point;
  coupling.LinearizeWrench(EquivalentWheel(body, size), sum, substep, law);
  if (const double pull = law.axes.force[kNormal]; pull < 0) {
    // A downward force is usually the weight of soil on the body, whose inertia is made implicit.
    ImpulseLaw& line = law.laws[kNormal] = {.upper = 0};
    line.SetLine(substep.dt, pull, law.axes.velocity[kNormal], 0,
                 -pull / (substep.gravity * substep.dt));
    line.LimitSlope(substep.max_slope, substep.dt * pull);
    law.branches[kNormal] = {};
  } else {
    AddTiltStiffness(spread, substep.max_slope, law);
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

// Returns whether it changed the law.
bool LimitForces(double max_force, double size, double dt, ContactLaw& law) {
  bool limited = false;
  for (int axis = 0; axis < law.axes.count; ++axis) {
    const double limit = dt * max_force * (axis >= kTwist ? size : 1);
    ImpulseLaw& line = law.laws[axis];
    line.lower = std::clamp(line.lower, -limit, limit);
    line.upper = std::clamp(line.upper, -limit, limit);
    limited |= dt * std::abs(law.axes.force[axis]) > limit;
  }
  return limited;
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

GuardSet LinearizeBody(const BodyState& body, double size, WheelContacts contacts,
                       const Substep& substep, double max_force, WheelCoupling& coupling,
                       std::vector<ContactLaw>& laws) {
  const size_t first = laws.size();
  double sinkage = 0;
  bool estimates = false;
  for (const ContactResult* contact : contacts) {
    sinkage = std::max(sinkage, *contact->sinkage);
    if (!substep.is_explicit && !DeclaresSlopes(*contact)) {
      estimates = true;
      continue;
    }
    ContactLaw& law = laws.emplace_back(ContactAxes(body, size, *contact));
    law.point = *contact->point;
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
    LinearizeEstimated(body, size, SumEstimated(body, contacts), substep, coupling, laws);
  } else if (contacts.empty()) {
    coupling.LeaveSoil();
  } else {
    TrackDeclared(std::span(laws).subspan(first), sinkage, substep, coupling);
  }

  GuardSet guards;
  if (substep.is_explicit) return guards;
  for (ContactLaw& law : std::span(laws).subspan(first)) {
    if (LimitForces(max_force, size, substep.dt, law)) guards.Add(Guard::kShear);
    law.depth = std::max(TerrainDepth(body), std::min(sinkage, kTuning.max_heap_depth * size));
    // Soil that lies on a body follows it down at any speed.
    const bool pushes_down = law.axes.wrench[kNormal].force.z() < -0.5;
    law.max_lift_speed = pushes_down ? kInfinity : std::sqrt(substep.gravity * law.depth);
  }
  return guards;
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
  const double terrain_gap = body.ground ? body.ground->gap : 0;
  const double excess = terrain_gap - surface.gap - kTuning.max_heap_depth * size;
  if (excess <= 0) return false;
  surface.point -= excess * surface.normal;
  surface.gap += excess;
  return true;
}

}  // namespace rodasolo
