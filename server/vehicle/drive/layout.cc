#include "vehicle/drive/layout.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "vehicle/drive/plan_kinematics.h"
#include "vehicle/drive/skid_turn.h"
#include "vehicle/drive/wheel_odometry.h"

namespace rodasolo {
namespace {

constexpr double kMinSwivelRange = 0.1;  // rad; a joint with less only has play.
constexpr double kMaxSkidFactor = 101;

Vec2 ContactOf(const PlanView& part) { return part.pivot + part.trail; }

// m; a joint's origin in the chassis's frame, with every joint at 0.
Vec3 PlaceOfJoint(const RoverModel& model, int joint) {
  Vec3 place = Vec3::Zero();
  for (int j = joint; j != kBase; j = model.joints[j].parent) place += model.joints[j].origin;
  return place;
}

// m; where a joint's axis passes through the height `z`.
Vec2 PivotAt(const RoverModel& model, int joint, double z) {
  const Vec3 place = PlaceOfJoint(model, joint);
  const Vec3& axis = model.joints[joint].axis;
  return (place + (z - place.z()) / axis.z() * axis).head<2>();
}

PlanView PlanOfWheel(const RoverModel& model, const WheelModel& wheel) {
  const Vec3 heading = wheel.axle.cross(Vec3::UnitZ()).normalized();
  const Vec3 contact = wheel.position - wheel.radius * heading.cross(wheel.axle);
  const Vec2 pivot = wheel.steer ? PivotAt(model, *wheel.steer, contact.z()) : contact.head<2>();
  return {pivot, contact.head<2>() - pivot, heading.head<2>()};
}

bool IsUpright(const JointModel& joint) {
  return !joint.prismatic && std::abs(joint.axis.z()) > 0.7 &&
         joint.upper - joint.lower >= kMinSwivelRange;
}

// By link, how a servo moves it, if one does.
std::vector<std::optional<Gearing>> FindGearings(const RoverModel& model) {
  std::vector<std::optional<Gearing>> gearings(model.link_count);
  std::vector<std::vector<const CouplingModel*>> coupled(model.link_count);
  for (const CouplingModel& coupling : model.couplings) {
    if (coupling.ratio == 0) continue;
    coupled[coupling.joint].push_back(&coupling);
    coupled[coupling.follows].push_back(&coupling);
  }
  std::vector<int> reached;
  for (int j = 0; j < model.link_count; ++j) {
    if (!model.joints[j].servo) continue;
    gearings[j] = Gearing{j};
    reached.push_back(j);
  }
  for (size_t i = 0; i < reached.size(); ++i) {
    const Gearing from = gearings[reached[i]].value_or(Gearing{});
    for (const CouplingModel* coupling : coupled[reached[i]]) {
      const auto& [joint, follows, ratio, offset] = *coupling;
      const int other = joint == reached[i] ? follows : joint;
      if (gearings[other]) continue;
      gearings[other] =
          other == joint ? Gearing{from.servo, ratio * from.ratio, ratio * from.offset + offset}
                         : Gearing{from.servo, from.ratio / ratio, (from.offset - offset) / ratio};
      reached.push_back(other);
    }
  }
  return gearings;
}

// Swivels that share a servo cannot each have their own angle. With the ratios g, the weights
// sign(g) / Σ|g| keep the sum of their angles, which sets the curvature.
void WeighSwivels(RoverModel& model) {
  std::vector<double> sums(model.link_count);
  for (const Swivel& swivel : model.drive.swivels) {
    if (swivel.steering) sums[swivel.steering->servo] += std::abs(swivel.steering->ratio);
  }
  for (Swivel& swivel : model.drive.swivels) {
    if (!swivel.steering) continue;
    swivel.weight = std::copysign(1 / sums[swivel.steering->servo], swivel.steering->ratio);
  }
}

// The nearest upright joint among this one and those above it, or kBase.
int UprightAbove(const RoverModel& model, int joint) {
  while (joint != kBase && !IsUpright(model.joints[joint])) joint = model.joints[joint].parent;
  return joint;
}

// A link is a swivel if it turns wheels that do not steer themselves. A servo that turns all the
// wheels together is a turret's, and does not steer.
void FindSwivels(bool may_steer, RoverModel& model) {
  std::vector<std::vector<const WheelModel*>> turned(model.joints.size());
  for (const WheelModel& wheel : model.wheels) {
    const int joint = UprightAbove(model, wheel.carrier);
    if (joint != kBase && !wheel.steer) turned[joint].push_back(&wheel);
  }
  const std::vector<std::optional<Gearing>> gearings = FindGearings(model);
  std::vector<std::optional<int>> nearest(model.joints.size());
  for (int j = 0; j < model.link_count; ++j) {
    const JointModel& joint = model.joints[j];
    if (joint.parent != kBase) nearest[j] = nearest[joint.parent];
    const bool is_held = gearings[j].has_value();
    if (turned[j].empty() || turned[j].size() == model.wheels.size() || (is_held && !may_steer)) {
      continue;
    }
    Vec2 middle = Vec2::Zero();
    for (const WheelModel* wheel : turned[j]) middle += ContactOf(wheel->plan);
    middle /= static_cast<double>(turned[j].size());
    const WheelModel& first = *turned[j].front();
    const Vec2 pivot = PivotAt(model, j, first.position.z() - first.radius);
    model.drive.swivels.push_back(
        {{pivot, middle - pivot, first.plan.heading}, j, nearest[j], gearings[j]});
    nearest[j] = static_cast<int>(model.drive.swivels.size()) - 1;
  }
  for (WheelModel& wheel : model.wheels) {
    if (wheel.carrier != kBase) wheel.swivel = nearest[wheel.carrier];
  }
  WeighSwivels(model);
}

WheelRole RoleOf(const RoverModel& model, const WheelModel& wheel, bool is_driven) {
  if (wheel.rollers && !is_driven) return WheelRole::kFollows;
  for (auto s = wheel.swivel; s; s = model.drive.swivels[*s].parent) {
    if (!model.drive.swivels[*s].steering) return WheelRole::kFollows;
  }
  if (wheel.steer) return WheelRole::kSteered;
  return wheel.swivel ? WheelRole::kCarried : WheelRole::kFixed;
}

using Wheels = std::vector<const WheelModel*>;

template <typename Predicate>
Wheels WheelsWhere(const RoverModel& model, Predicate is_wanted) {
  Wheels wheels;
  for (const WheelModel& wheel : model.wheels) {
    if (is_wanted(wheel)) wheels.push_back(&wheel);
  }
  return wheels;
}

Vec2 MiddleOf(const Wheels& wheels) {
  Vec2 sum = Vec2::Zero();
  for (const WheelModel* wheel : wheels) sum += ContactOf(wheel->plan);
  return sum / static_cast<double>(wheels.size());
}

// m; the x of the fixed axle that does not slide sideways in a steered turn. The others do, and
// their side forces must balance about the steered axle at xₛ. Each has the weight N·|x - xₛ|.
// Coulomb friction balances at the weighted median, and tyres, whose force grows with slip, at the
// mean.
double TurningAxle(Wheels fixed, const Wheels& steered) {
  const auto x_of = [](const WheelModel* wheel) { return ContactOf(wheel->plan).x(); };
  const double middle = MiddleOf(fixed).x();
  const auto is_ahead = [&](const WheelModel* wheel) { return x_of(wheel) > middle; };
  if (std::ranges::any_of(steered, is_ahead) && !std::ranges::all_of(steered, is_ahead)) {
    return middle;
  }
  const double steering = MiddleOf(steered).x();
  const auto weight_of = [&](const WheelModel* wheel) {
    return wheel->carried_mass * std::abs(x_of(wheel) - steering);
  };
  double total = 0;
  double moment = 0;
  for (const WheelModel* wheel : fixed) {
    total += weight_of(wheel);
    moment += weight_of(wheel) * x_of(wheel);
  }
  if (!(total > 0)) return middle;
  if (fixed.front()->tyre) return moment / total;
  std::ranges::sort(fixed, {}, x_of);
  double behind = 0;
  for (const WheelModel* wheel : fixed) {
    behind += weight_of(wheel);
    if (behind >= total / 2) return x_of(wheel);
  }
  return middle;
}

// rad, or m; how far a joint can move from 0, both ways.
double RangeOf(const JointModel& joint) {
  return std::max(0.0, std::min(-joint.lower, joint.upper));
}

// With its pivot at (x, y) from the centre and its wheels d ahead of that, a part reaches the angle
// δ at the curvature  κ = sin δ / (|y|·sin δ + |x·cos δ + d|),  when it is on the inside of the
// turn.
void DescribeSteering(std::optional<DriveKind> kind, RoverModel& model) {
  DriveModel& drive = model.drive;
  bool turns_on_the_spot = true;
  double curvature = kInfinity;
  const auto add = [&](const PlanView& part, const JointModel& joint, double limit) {
    const Vec2 arm = part.pivot - drive.center;
    const double ahead = part.trail.dot(part.heading);
    if (std::abs(arm.x() + ahead) < 1e-6) return;
    const double needed = RollingAngle(part, {{Vec2::Zero(), 1}, drive.center}).value_or(kInfinity);
    turns_on_the_spot &= std::abs(needed) <= limit + Radians(2) && std::abs(ahead) < arm.norm();
    const double angle = std::abs(AngleAt(joint, part, std::min(limit, Radians(80))));
    const double sine = std::sin(angle);
    curvature = std::min(
        curvature, sine / (std::abs(arm.y()) * sine + std::abs(arm.x() * std::cos(angle) + ahead)));
  };
  for (const WheelModel& wheel : model.wheels) {
    if (wheel.role != WheelRole::kSteered) continue;
    const JointModel& joint = model.joints[*wheel.steer];
    add(wheel.plan, joint, RangeOf(joint));
  }
  for (const Swivel& swivel : drive.swivels) {
    if (!swivel.steering) continue;
    const JointModel& joint = model.joints[swivel.joint];
    const double geared =
        std::abs(swivel.steering->ratio) * RangeOf(model.joints[swivel.steering->servo]);
    add(swivel, joint, std::min(RangeOf(joint), geared));
  }
  drive.max_curvature = curvature < kInfinity ? curvature : 0;
  drive.kind = kind.value_or(turns_on_the_spot ? DriveKind::kCorners : DriveKind::kAckermann);
}

// A unit gradient of rim speed about the centre gives the twist (vx, vy, ω). So the rims need 1 / ω
// times the gradient, about a line that cancels vx, and the rover turns where vy + ω·x is 0.
void DescribeSkid(RoverModel& model) {
  DriveModel& drive = model.drive;
  drive.skid_neutral = drive.center.y();
  if (!DrivesBothSides(model)) return;
  const PlanarTwist turn = SteadySkidTurn(model, drive.center);
  if (!(turn.yaw_rate > 1 / kMaxSkidFactor)) {
    drive.skid_factor = kMaxSkidFactor;
    return;
  }
  drive.skid_factor = 1 / turn.yaw_rate;
  drive.skid_neutral -= turn.velocity.x();
  drive.center.x() -= turn.velocity.y() / turn.yaw_rate;
}

// Whether the wheels all have rollers, and between them hold the chassis in every direction.
bool AreHolonomic(const Wheels& wheels) {
  const Vec2 center = MiddleOf(wheels);
  double reach = 1e-9;
  for (const WheelModel* wheel : wheels) {
    if (!wheel->rollers) return false;
    reach = std::max(reach, (ContactOf(wheel->plan) - center).norm());
  }
  Mat3 normal = Mat3::Zero();
  for (const WheelModel* wheel : wheels) {
    const Vec2 grip = GripDirection(*wheel);
    const Vec3 row(grip.x(), grip.y(), grip.dot(LeftOf(ContactOf(wheel->plan) - center)) / reach);
    normal += row * row.transpose() / static_cast<double>(wheels.size());
  }
  return normal.determinant() > 1e-5;
}

bool Guides(const WheelModel& wheel) { return wheel.role != WheelRole::kFollows; }
bool IsAimed(const WheelModel& wheel) { return Guides(wheel) && wheel.role != WheelRole::kFixed; }

}  // namespace

std::vector<bool> DrivenWheels(const RoverModel& model) {
  std::vector<bool> driven(model.wheels.size());
  for (const MotorModel& motor : model.motors) {
    for (const int wheel : motor.wheels) driven[wheel] = true;
  }
  return driven;
}

bool DrivesBothSides(const RoverModel& model) {
  const std::vector<bool> driven = DrivenWheels(model);
  double left = -kInfinity;
  double right = kInfinity;
  for (size_t w = 0; w < driven.size(); ++w) {
    const WheelModel& wheel = model.wheels[w];
    if (!driven[w] || !Guides(wheel)) continue;
    left = std::max(left, wheel.position.y() - wheel.width / 4);
    right = std::min(right, wheel.position.y() + wheel.width / 4);
  }
  return left > right;
}

bool CanSteer(const RoverModel& model) { return std::ranges::any_of(model.wheels, IsAimed); }

bool CanMoveSideways(const RoverModel& model) {
  const auto holds_it_back = [&](const WheelModel& wheel) {
    return wheel.role == WheelRole::kFixed && !(wheel.rollers && model.drive.Steers());
  };
  return model.drive.kind == DriveKind::kOmni || std::ranges::none_of(model.wheels, holds_it_back);
}

void DescribeDrive(std::optional<DriveKind> kind, RoverModel& model) {
  DriveModel& drive = model.drive = {};
  if (kind) drive.kind = *kind;
  const bool may_steer = !kind || drive.Steers();
  for (WheelModel& wheel : model.wheels) wheel.plan = PlanOfWheel(model, wheel);
  FindSwivels(may_steer, model);
  const std::vector<bool> driven = DrivenWheels(model);
  for (size_t w = 0; w < driven.size(); ++w) {
    model.wheels[w].role = RoleOf(model, model.wheels[w], driven[w]);
  }

  Wheels guides = WheelsWhere(model, Guides);
  if (guides.empty()) guides = WheelsWhere(model, [](const WheelModel& /*any*/) { return true; });
  drive.center = MiddleOf(guides);
  if (may_steer && CanSteer(model)) {
    const Wheels fixed = WheelsWhere(model, [](const WheelModel& wheel) {
      return wheel.role == WheelRole::kFixed && !wheel.rollers;
    });
    if (!fixed.empty()) drive.center.x() = TurningAxle(fixed, WheelsWhere(model, IsAimed));
    DescribeSteering(kind, model);
  } else if (kind.value_or(DriveKind::kOmni) == DriveKind::kOmni && AreHolonomic(guides)) {
    drive.kind = DriveKind::kOmni;
  } else {
    if (!drive.Skids()) drive.kind = DriveKind::kSkid;
    DescribeSkid(model);
  }
  DescribeOdometry(model);
}

}  // namespace rodasolo
