#include "vehicle/wheels/tyre_spring.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "boundary/speculative_margin.h"
#include "boundary/tyre.h"

namespace rodasolo {
namespace {

// The slots of the rolling resistance's rows count down from this, below those of twist friction.
constexpr int kRollingSlot = -1000;

// A contact whose normal is within 6° of the axle is on the wheel's side, which is rigid.
constexpr double kMinRadialShare = 0.1;

// The spring along a contact's normal. Two tyres act in series.
struct NormalSpring {
  double compliance = 0;  // m/N; 0 if the contact is rigid.
  double lag = 0;         // s; the damping over the stiffness.
  double travel = 0;      // m, until it bottoms out.
  double own_share = 0;   // The radial deflection of the contact's own wheel, over the depth.
};

// A tyre yields only radially. If the normal's radial part is ρ, a normal force N flattens it by
// ρ·N / k, and the surfaces approach by ρ²·N / k.
NormalSpring SpringAlong(const Vec3& normal, const Collider& wheel, const Vec3& axle) {
  const double radial = normal.cross(axle).norm();
  if (!wheel.spring || radial < kMinRadialShare) return {};
  const RadialSpring& spring = *wheel.spring;
  return {Square(radial) / spring.stiffness, spring.damping / spring.stiffness,
          radial * kMaxTyreDeflection * wheel.radius, 1 / radial};
}

NormalSpring SpringOf(const Contact& contact, const Vec3& axle,
                      std::span<const MultibodyView> all_bodies) {
  if (contact.on_rim) return {};
  const Vec3& normal = contact.surface.normal;
  const NormalSpring own = SpringAlong(normal, *contact.collider, axle);
  if (!contact.other || !contact.other->collider->spring) return own;
  const auto& [body, wheel] = *contact.other;
  const NormalSpring other = SpringAlong(normal, *wheel, all_bodies[body].link(wheel->link).axis);
  if (other.compliance == 0) return own;
  const double compliance = own.compliance + other.compliance;
  const double share = own.compliance / compliance;
  return {compliance, std::lerp(other.lag, own.lag, share), own.travel + other.travel,
          share * own.own_share};
}

NormalSpring SpringOf(const Contact& contact, const ConstraintBuilder& builder) {
  return SpringOf(contact, builder.body.link(contact.collider->link).axis, builder.all_bodies);
}

// The contact points of one wheel, as springs.
//
// Points whose normals agree lie in one flattened patch, and share one stiffness, so that the load
// does not depend on their number. Point i has the share
//   wᵢ = sᵢ / Σⱼ aᵢⱼ·sⱼ,   sᵢ = xᵢ·(2 - xᵢ),
// where xᵢ is its depth over the greatest, and aᵢⱼ falls from 1 to 0 as the angle between two
// normals grows from 10° to 30°. A point that comes or goes therefore causes no jump in the load.
// Since s is flat at x = 1, the shares of a level wheel do not change as it begins to rock.
class TyrePoints {
 public:
  TyrePoints(const ConstraintBuilder& builder, std::span<const ContactRow> rows)
      : builder_(builder), rows_(rows) {
    ForEach([&](const ContactRow& row, const NormalSpring& /*spring*/) {
      nearest_ = std::min(nearest_, row.rigid->surface.gap);
      span_ = std::max(kMinSpan * row.rigid->collider->radius, -nearest_);
    });
  }

  template <typename Visit>
  void ForEach(const Visit& visit) const {
    for (const ContactRow& row : rows_) {
      if (!row.is_normal) continue;
      const NormalSpring spring = SpringOf(*row.rigid, builder_);
      if (spring.compliance > 0) visit(row, spring);
    }
  }

  // N/m.
  double Stiffness(const Ground& point, const NormalSpring& spring) const {
    double sum = 0;
    for (const ContactRow& row : rows_) {
      if (!row.is_normal || row.rigid->on_rim) continue;
      const Ground& other = row.rigid->surface;
      const double overlap =
          (point.normal.dot(other.normal) - kApartCosine) / (kTogetherCosine - kApartCosine);
      sum += std::clamp(overlap, 0.0, 1.0) * Weight(other);
    }
    return Weight(point) / (sum * spring.compliance);
  }

 private:
  static constexpr double kTogetherCosine = 0.985;
  static constexpr double kApartCosine = 0.866;
  static constexpr double kMinSpan = 0.002;  // Radii; the scale of x until the tyre is that flat.
  static constexpr double kMinWeight = 1e-9;

  double Weight(const Ground& point) const {
    const double x = std::clamp(1 - (point.gap - nearest_) / span_, 0.0, 1.0);
    return std::max(x * (2 - x), kMinWeight);
  }

  const ConstraintBuilder& builder_;
  std::span<const ContactRow> rows_;
  double nearest_ = kInfinity;  // m; the least gap.
  double span_ = 0;             // m.
};

// A depth that no force has produced holds no energy. It comes from a start inside the ground, or
// from a ray that has met a kerb. This is the share of the depth that the last load accounts for.
double LoadedShare(const TyrePoints& points, const ConstraintSet& set, double last_load) {
  double elastic = 0;
  double held = last_load;
  points.ForEach([&](const ContactRow& row, const NormalSpring& spring) {
    const Ground& point = row.rigid->surface;
    if (point.gap >= 0) return;
    const double stiffness = points.Stiffness(point, spring);
    elastic += stiffness * std::min(-point.gap, spring.travel);
    held += stiffness * spring.lag * std::max(0.0, set.rows[row.row].velocity);
  });
  return elastic > held ? std::max(0.0, held) / elastic : 1;
}

// An implicit spring and damper, where δ is the depth, u' the next separating speed and h the step:
//   F = max(0, k·(δ - h·u') - c·u').
// Across a gap, both act only once it has closed. The depth that is not `loaded` (m) is removed as
// gently as a rigid contact's. A spring that is stiffer than a hard constraint stays one.
void SetSpring(const ConstraintBuilder& builder, double stiffness, const NormalSpring& spring,
               double gap, double loaded, ConstraintRow& row) {
  const double dt = builder.dt;
  const double slope = dt * stiffness * (dt + spring.lag);
  if (slope >= row.slope) return;
  row.slope = slope;
  row.DropMultiplier();
  if (gap >= 0) return;
  const double unloaded = std::min(-gap, spring.travel) - loaded;
  row.target = 0;
  row.impulse_at_target = dt * stiffness * (loaded + dt * builder.ClosingVelocity(-unloaded));
}

// N·m. The tread is a bed of radial springs of modulus κ, flattened by δ over the half-length
// a = √(δ·(2r - δ)). It bears N = 4/3·κ·a·δ, and each metre that rolls through the patch stores
// κ·δ² / 2, of which the share H is lost. The rolling resistance is therefore
//   R = 3/8·H·N·δ / a,
// and acts as the moment R·r against the spin.
double RollingMoment(const Collider& wheel, double load, double deflection) {
  const double flat = std::min(deflection, kMaxTyreDeflection * wheel.radius);
  return 0.375 * wheel.spring->hysteresis * load * wheel.radius *
         std::sqrt(flat / (2 * wheel.radius - flat));
}

// It is dry friction, so it holds a parked wheel without creep.
void AddRollingRow(const ContactSite& site, int index, double moment, ConstraintBuilder& builder) {
  if (!(moment > 0)) return;
  const Collider& wheel = *site.collider;
  const Wrench torque{Vec3::Zero(), builder.body.link(wheel.link).axis};
  builder
      .AddContactRows({ConstraintKind::kFriction, wheel.id, kRollingSlot - index}, site,
                      {&torque, 1})
      ->SetHard(builder.body.model.HardSlope(wheel.radius), 0, -builder.dt * moment,
                builder.dt * moment);
}

// The wheel's contact rows are [begin, end).
void SoftenWheel(const Rover& rover, size_t begin, size_t end, ConstraintBuilder& builder) {
  // Each body that the wheel rolls on gets a row. Those must not move the rows that are being read.
  builder.contact_rows.reserve(builder.contact_rows.size() + (end - begin));
  const std::span<const ContactRow> rows(builder.contact_rows.data() + begin, end - begin);
  const Collider& wheel = *rows.front().rigid->collider;
  const TyrePoints points(builder, rows);
  const double share = LoadedShare(points, builder.rows, rover.state.wheels[wheel.id].load);

  ContactSite site{.collider = &wheel};
  double moment = 0;
  int bodies = 0;
  points.ForEach([&](const ContactRow& row, const NormalSpring& spring) {
    const Ground& point = row.rigid->surface;
    const double stiffness = points.Stiffness(point, spring);
    const double loaded = share * std::clamp(-point.gap, 0.0, spring.travel);
    SetSpring(builder, stiffness, spring, point.gap, loaded, builder.rows.rows[row.row]);
    if (loaded == 0 || spring.own_share == 0) return;
    if (row.rigid->other != site.other) {
      AddRollingRow(site, ++bodies, moment, builder);
      site.other = row.rigid->other;
      moment = 0;
    }
    moment += RollingMoment(wheel, stiffness * loaded, spring.own_share * loaded);
  });
  AddRollingRow(site, ++bodies, moment, builder);
}

bool IsFlattenedBySoil(const Rover& rover, int wheel) {
  return rover.workspace.wheels[wheel].radial_stiffness && !rover.model->wheels[wheel].span;
}

// m/s; the change of the hub's velocity along `direction` in the last substep.
double LastSpeedChange(const Rover& rover, const Collider& wheel, const Vec3& direction) {
  const std::vector<double>& change = rover.state.body.cache.velocity_change;
  if (change.empty()) return 0;
  const Vec6 push = Vec6::Of(direction, rover.link(wheel.link).origin.cross(direction));
  double sum = push.Dot(Vec6::Load(change.data()));
  for (const int j : rover.model->joints[wheel.link].chain) {
    sum += rover.link(j).motion.Dot(push) * change[kBaseDofs + j];
  }
  return sum;
}

// Backward Euler damps a spring of angular frequency ω by the ratio ω·h / 2, so the peak of a
// bounce is low by the share π·ω·h / 4. With v and a the hub's speed and acceleration along the
// normal, the load swings by A = √((v·ω)² + a²) / g times the weight. The substep keeps A·ω·h
// small.
double ResolveImpact(const Rover& rover, const Collider& wheel, const Ground& ground,
                     double compliance, double part, double gravity) {
  constexpr double kMinSwing = 0.2;    // Weights; a smaller bounce may as well be damped.
  constexpr double kMaxError = 0.1;    // A·ω·h.
  constexpr double kMinPhase = 0.02;   // ω·h; the peak is then low by under 2%.
  constexpr double kMaxResolved = 16;  // ω·part; no substep is short enough for a stiffer tyre.
  const double frequency = 1 / std::sqrt(compliance * rover.model->wheels[wheel.id].carried_mass);
  const double approach =
      (ground.velocity - rover.link(wheel.link).linear_velocity).dot(ground.normal);
  if (!(frequency * part < kMaxResolved) || (ground.gap > 0 && approach <= 0)) return kInfinity;
  const double acceleration =
      LastSpeedChange(rover, wheel, ground.normal) / (rover.state.coupling.budget.share * part);
  const double swing = Vec2(approach * frequency, acceleration).norm() / gravity;
  if (swing < kMinSwing) return kInfinity;
  const double resolved = std::max(kMinPhase, kMaxError / swing) / frequency;
  return ground.gap > 0 ? std::max(resolved, ground.gap / approach) : resolved;
}

}  // namespace

// Rhyne (2005), "Development of a vertical stiffness relationship for belted radial tires", Tire
// Science and Technology 33(3), in SI units, for a pressure p, a width b and a diameter D:
//   k = 2.75·p·√(b·D).
// His constant term, 34 kN/m, is the carcass of a road tyre. It does not scale, and is left out.
double StiffnessAtPressure(double pressure, double radius, double width) {
  return 2.75 * pressure * std::sqrt(2 * radius * width);
}

RadialSpring MakeRadialSpring(double stiffness, double hysteresis, double carried_mass) {
  return {stiffness, TyreDamping(stiffness, hysteresis, carried_mass), hysteresis};
}

void AddRimContacts(const ConstraintBuilder& builder) {
  std::vector<Contact>& contacts = builder.body.workspace.contacts;
  for (size_t i = 0, count = contacts.size(); i < count; ++i) {
    if (!HasTyre(contacts[i])) continue;
    Contact rim = contacts[i];
    Ground& surface = rim.surface;
    const double travel = SpringOf(rim, builder).travel;
    const Vec3 approach = surface.velocity - builder.body.link(rim.collider->link).linear_velocity;
    const double reach = TravelBound(std::max(0.0, approach.dot(surface.normal)), builder.dt,
                                     builder.settings.ScaleGravity());
    if (travel == 0 || reach - surface.gap < travel / 2) continue;
    rim.on_rim = true;
    surface.gap += travel;
    surface.point -= travel * surface.normal;
    contacts.push_back(rim);
  }
}

void SoftenTyreContacts(const Rover& rover, size_t first, ConstraintBuilder& builder) {
  const std::vector<ContactRow>& rows = builder.contact_rows;
  for (size_t begin = first, count = rows.size(); begin < count;) {
    size_t end = begin + 1;
    while (end < count && rows[end].collider_id == rows[begin].collider_id) ++end;
    if (rows[begin].collider_id >= 0) SoftenWheel(rover, begin, end, builder);
    begin = end;
  }
}

void AddHysteresisOnSoil(const Rover& rover, ConstraintBuilder& builder) {
  for (int w = 0; w < std::ssize(rover.model->wheels); ++w) {
    const SoilHistory& soil = rover.state.wheels[w].soil;
    const double load = soil.coupling.applied[kNormal];
    if (soil.rigid || !(load > 0) || !IsFlattenedBySoil(rover, w)) continue;
    const Collider& wheel = rover.model->colliders[w];
    AddRollingRow({.collider = &wheel}, 0,
                  RollingMoment(wheel, load, load / wheel.spring->stiffness), builder);
  }
}

double DeflectionOf(const Rover& rover, int wheel) {
  const WheelModel& model = rover.model->wheels[wheel];
  const RoverState& state = rover.state;
  if (!model.spring || !(state.stats.step_time > 0)) return 0;
  const WheelData& data = state.wheels[wheel];
  // A push on the wheel's side is part of its load, but does not flatten it.
  const double radial = data.impulses.applied.force.cross(rover.link(model.spin).axis).norm();
  double load = std::min(data.impulses.normal, radial) / state.stats.step_time;
  if (!data.soil.rigid && !IsFlattenedBySoil(rover, wheel)) {
    const auto is_pressed = [&](const CachedConstraint& row) {
      return row.key.kind == ConstraintKind::kNormal && row.key.index == wheel && row.impulse > 0;
    };
    if (std::ranges::none_of(state.body.cache.rows, is_pressed)) return 0;
    load -= data.soil.coupling.applied[kNormal];
  }
  return std::clamp(load / model.spring->stiffness, 0.0, kMaxTyreDeflection * model.radius);
}

double ResolveTyreImpacts(const Rover& rover, std::span<const MultibodyView> all_bodies,
                          double part, double gravity) {
  double longest = kInfinity;
  const auto resolve = [&](const Contact& contact) {
    const Collider& wheel = *contact.collider;
    const double compliance = SpringOf(contact, rover.link(wheel.link).axis, all_bodies).compliance;
    if (compliance == 0) return;
    longest =
        std::min(longest, ResolveImpact(rover, wheel, contact.surface, compliance, part, gravity));
  };
  for (const Contact& contact : rover.workspace.contacts) {
    if (HasTyre(contact)) resolve(contact);
  }
  if (!rover.model->has_tyres) return longest;
  // The soil has not answered yet. It is taken to be rigid if it was, or if the wheel is landing.
  for (size_t w = 0; w < rover.workspace.wheels.size(); ++w) {
    const WheelState& wheel = rover.workspace.wheels[w];
    if (!wheel.ground || !(rover.state.wheels[w].soil.rigid || wheel.ground->gap > 0)) continue;
    resolve({&rover.model->colliders[w], *wheel.ground});
    for (const Ground& ground : wheel.more_ground) resolve({&rover.model->colliders[w], ground});
  }
  return longest;
}

}  // namespace rodasolo
