#include "io/urdf/wheels/find_wheels.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "base/error.h"
#include "io/urdf/parts/frame.h"
#include "io/urdf/parts/simplify.h"

namespace rodasolo {
namespace {

// Its size is left absent where neither the file nor the scenario gives it.
UrdfWheel SizeWheel(const UrdfBody& body, int index, const v1::Rover& changes, UrdfMeshes& meshes) {
  UrdfWheel found{.body = index,
                  .carrier = body.parent,
                  .axle = body.joint.axis,
                  .tyre = MeasureTyre(body, meshes)};
  v1::Wheel& wheel = found.wheel;
  wheel.set_name(body.name);
  if (found.tyre.source == UrdfTyre::Source::kSphere) wheel.set_probe(v1::PROBE_SPHERE);
  if (found.tyre.radius > 0) wheel.set_radius(found.tyre.radius);
  if (found.tyre.width > 0) wheel.set_width(found.tyre.width);
  for (const v1::Wheel* change : {&changes.every_wheel(), FindNamed(changes.wheels(), body.name)}) {
    if (change != nullptr && change->has_radius()) wheel.set_radius(change->radius());
    if (change != nullptr && change->has_width()) wheel.set_width(change->width());
  }
  found.hub = body.joint.position + found.tyre.offset * body.joint.axis;
  found.radius = wheel.radius();
  return found;
}

// The bodies that spin and have nothing beyond them. Propellers and paddles are not round.
UrdfWheels FindCandidates(const UrdfBodies& bodies, const v1::Rover& changes, UrdfMeshes& meshes) {
  UrdfWheels wheels;
  for (int i = 1; i < std::ssize(bodies); ++i) {
    const UrdfBody& body = bodies[i];
    const UrdfJoint& joint = body.joint;
    if (!joint.is_prismatic && body.children.empty() &&
        FindNamed(changes.links(), body.name) == nullptr &&
        (joint.turns_fully() || joint.is_locked() ||
         FindNamed(changes.wheels(), body.name) != nullptr)) {
      wheels.push_back(SizeWheel(body, i, changes, meshes));
    }
  }
  const bool has_tyres =
      std::ranges::any_of(wheels, [](const UrdfWheel& found) { return found.tyre.radius > 0; });
  std::erase_if(wheels, [&](const UrdfWheel& found) {
    const UrdfBody& body = bodies[found.body];
    if (found.tyre.radius > 0 || body.NameContains({"wheel"}) ||
        FindNamed(changes.wheels(), body.name) != nullptr) {
      return false;
    }
    if (!body.joint.is_continuous()) return true;
    return found.tyre.source == UrdfTyre::Source::kNotRound && (has_tyres || found.radius == 0);
  });
  return wheels;
}

// A camera's tilt joint, a steering wheel or an arm's tool can spin like a wheel, but it is off the
// ground. So may a track's idlers be, but they come in pairs.
void DropWheelsInTheAir(const UrdfBodies& bodies, const v1::Rover& changes, UrdfWheels& wheels) {
  const Vec3 up = Vec3::UnitZ();
  const double ground = FindGroundLevel(wheels, up).value_or(0);
  const double radius = NominalRadius(wheels);
  double max_clearance = 1.5 * radius;
  for (const UrdfWheel& found : wheels) {
    max_clearance = std::max(max_clearance, 0.1 * (found.hub - wheels[0].hub).head<2>().norm());
  }
  const UrdfWheels all = wheels;
  std::erase_if(wheels, [&](const UrdfWheel& found) {
    const UrdfBody& body = bodies[found.body];
    const std::optional<double> bottom = BottomOfWheel(found, up);
    if (!bottom) return true;
    if (FindNamed(changes.wheels(), body.name) != nullptr) return false;
    const double clearance = std::abs(*bottom - ground);
    if (IsCrosswise(found.axle)) return clearance > (found.radius > 0 ? 0.25 : 1.1) * radius;
    if (body.NameContains({"wheel"}) && !body.NameContains({"steering_wheel", "reaction", "fly"})) {
      return false;
    }
    const bool is_paired = std::ranges::any_of(all, [&](const UrdfWheel& other) {
      return other.body != found.body && other.axle.dot(found.axle) > 0.9 &&
             (other.hub - found.hub).cross(Vec3::UnitY()).norm() < radius / 2;
    });
    const bool may_be_raised = is_paired || found.radius == 0 || found.carrier > 0;
    return clearance > (may_be_raised ? max_clearance : radius / 2);
  });
}

// A sweeper's brush or a digger's drum spins near the ground. One that is on it must roll, or it
// would drag.
void DropRaisedTools(const UrdfBodies& bodies, const v1::Rover& changes, UrdfWheels& wheels,
                     ImportNotes& notes) {
  const WheelBase base = MeasureWheelBase(wheels);
  std::erase_if(wheels, [&](const UrdfWheel& found) {
    const std::string& name = bodies[found.body].name;
    if (!HasWord(name, {"auger", "broom", "brush", "bucket", "cutter", "drum", "reel"}) ||
        FindNamed(changes.wheels(), name) != nullptr) {
      return false;
    }
    if (found.hub.z() - found.radius > base.clear_height()) return true;
    notes.Add("took these tools as wheels, since they are on the ground (or list one under links)",
              name);
    return false;
  });
}

// The body with only the shapes whose centres are from `low` to `high` along `axle`, and with half
// of its mass and motor.
UrdfBody PartOfAxle(UrdfBody body, const Vec3& axle, double low, double high) {
  const auto is_outside = [&](const UrdfShape& shape) {
    return shape.center.dot(axle) < low || shape.center.dot(axle) > high;
  };
  std::erase_if(body.collisions, is_outside);
  std::erase_if(body.visuals, is_outside);
  UrdfJoint& joint = body.joint;
  for (double* value : {&body.mass.mass, &joint.effort, &joint.damping, &joint.friction})
    *value /= 2;
  body.mass.inertia /= 2;
  return body;
}

// One link with a tyre at each end would otherwise be a roller as wide as the rover. Dual tyres,
// which are less than a radius apart, stay one wheel.
void SplitSolidAxles(const v1::Rover& changes, UrdfBodies& bodies, UrdfMeshes& meshes,
                     UrdfWheels& wheels, ImportNotes& notes) {
  for (size_t w = 0, count = wheels.size(); w < count; ++w) {
    const UrdfWheel whole = wheels[w];
    const UrdfBody body = bodies[whole.body];
    if (body.collisions.empty() || FindNamed(changes.wheels(), body.name) != nullptr) continue;
    const auto along = [&whole](const UrdfShape& shape) { return shape.center.dot(whole.axle); };
    const double low = along(*std::ranges::min_element(body.collisions, {}, along));
    const double high = along(*std::ranges::max_element(body.collisions, {}, along));
    const double quarter = (high - low) / 4;
    if (high - low <= whole.tyre.radius) continue;
    std::array ends = {PartOfAxle(body, whole.axle, high - quarter, kInfinity),
                       PartOfAxle(body, whole.axle, -kInfinity, low + quarter)};
    const UrdfBody shaft = PartOfAxle(body, whole.axle, low + quarter, high - quarter);
    const UrdfTyre left = MeasureTyre(ends[0], meshes);
    const UrdfTyre right = MeasureTyre(ends[1], meshes);
    const double radius = std::min(left.radius, right.radius);
    const double gap = std::abs(left.offset - right.offset) - (left.width + right.width) / 2;
    if (gap <= radius || MeasureTyre(shaft, meshes).radius >= 0.8 * radius) continue;

    ends[0].name += "_left";
    ends[1].name += "_right";
    const int added = static_cast<int>(bodies.size());
    bodies[whole.body] = std::move(ends[0]);
    bodies.push_back(std::move(ends[1]));
    bodies[body.parent].children.push_back(added);
    wheels[w] = SizeWheel(bodies[whole.body], whole.body, changes, meshes);
    wheels.push_back(SizeWheel(bodies[added], added, changes, meshes));
    wheels[w].axle = wheels.back().axle = whole.axle;
    notes.Add("split these solid axles into two wheels, which may turn at different speeds",
              body.name);
  }
}

// Files for viewers often fix their wheels to the chassis.
void NoteNoWheels(const UrdfBody& chassis, ImportNotes& notes) {
  notes.Add("it has no wheel, so it stands on its collision shapes");
  for (const UrdfShape& shape : chassis.collisions) {
    if (!HasWord(shape.link, {"wheel"})) continue;
    notes.Add("these links are on fixed joints (make them continuous, to drive it)", shape.link);
  }
}

// A lander has shapes to stand on, and nothing that may have been meant as a wheel.
bool IsMeantToHaveNoWheels(const UrdfBodies& bodies) {
  const auto is_like_a_wheel = [](const UrdfBody& body) {
    const bool may_roll = body.joint.is_continuous() && !IsSwivelJoint(body.joint);
    return body.parent >= 0 && (may_roll || body.NameContains({"wheel"}));
  };
  const auto has_shapes = [](const UrdfBody& body) { return !body.collisions.empty(); };
  return std::ranges::none_of(bodies, is_like_a_wheel) && std::ranges::any_of(bodies, has_shapes);
}

absl::Status NoWheelsError(const UrdfBodies& bodies) {
  std::vector<std::string> continuous;
  for (size_t i = 1; i < bodies.size(); ++i) {
    if (bodies[i].joint.is_continuous()) continuous.push_back(bodies[i].joint.name);
  }
  return Invalid("it has no wheel, which is a link that is round about the axis of a continuous ",
                 "joint, with no moving part beyond it",
                 continuous.empty() ? "" : "; check the <axis> of ", ShortList(continuous),
                 ". To take a link as a wheel whatever its shape, beside urdf add wheels: [{name: ",
                 "LINK, radius: R, width: W}] (metres)");
}

void NoteSize(const v1::Rover& changes, UrdfWheel& found, ImportNotes& notes) {
  v1::Wheel& wheel = found.wheel;
  constexpr double kMaxLikelyRadius = 2.5;  // m; a mining truck's tyres have about 2.
  if (wheel.radius() > kMaxLikelyRadius && wheel.radius() == found.tyre.radius) {
    notes.Add(absl::StrCat("these wheels have a radius of over ", kMaxLikelyRadius,
                           " m; URDF's lengths are in metres, so convert a file that is in "
                           "millimetres or centimetres"),
              wheel.name());
  }
  if (found.tyre.radius > 0 && !wheel.has_width()) {
    // The wheels of TurtleBot3, MiR100 and Husky are 0.55, 0.51 and 0.69 radii wide.
    constexpr double kWidthOverRadius = 0.6;
    wheel.set_width(kWidthOverRadius * wheel.radius());
    notes.Add(absl::StrCat("a sphere gives a wheel no width, so guessed ", kWidthOverRadius,
                           " of its radius (see every_wheel.width)"),
              wheel.name());
  }
  if (found.tyre.source == UrdfTyre::Source::kHull && wheel.radius() == found.tyre.radius &&
      !changes.every_wheel().has_radius()) {
    notes.Add("took a wheel's radius from its outermost point, which includes any grousers",
              wheel.name());
  }
}

}  // namespace

absl::StatusOr<UrdfWheels> FindUrdfWheels(const v1::Rover& changes, UrdfBodies& bodies,
                                          UrdfMeshes& meshes, ImportNotes& notes) {
  ChooseGltfAxes(bodies, meshes);
  UrdfWheels wheels = FindCandidates(bodies, changes, meshes);
  RODASOLO_ASSIGN_OR_RETURN(const Mat3 axes, FindRoverAxes(bodies, wheels, changes, meshes, notes));
  RODASOLO_RETURN_IF_ERROR(meshes.status());
  if (!axes.isIdentity(0)) RotateBodies(axes, bodies);
  for (UrdfWheel& found : wheels) {
    found.hub = axes * found.hub;
    const Vec3 axle = axes * found.axle;
    const bool points_left = std::abs(axle.y()) > 0.01 ? axle.y() > 0 : axle.x() > 0;
    found.axle = points_left ? axle : -axle;
  }
  DropWheelsInTheAir(bodies, changes, wheels);
  DropRaisedTools(bodies, changes, wheels, notes);
  SplitSolidAxles(changes, bodies, meshes, wheels, notes);
  if (wheels.empty() && !IsMeantToHaveNoWheels(bodies)) return NoWheelsError(bodies);
  if (wheels.empty()) NoteNoWheels(bodies[0], notes);

  std::vector<bool> is_axle(bodies.size());
  for (const UrdfWheel& found : wheels) is_axle[found.body] = true;
  const std::vector<int> moved = MergeLockedJoints(is_axle, bodies, notes);
  // Compare to the millimetre, so that rounding does not put a right wheel before its left.
  std::ranges::sort(wheels, [](const UrdfWheel& a, const UrdfWheel& b) {
    return std::tuple(std::round(a.hub.x() * 1000 + 0.01), a.hub.y(), a.body) >
           std::tuple(std::round(b.hub.x() * 1000 + 0.01), b.hub.y(), b.body);
  });
  for (UrdfWheel& found : wheels) {
    found.body = moved[found.body];
    found.carrier = moved[found.carrier];
    NoteSize(changes, found, notes);
  }
  return wheels;
}

}  // namespace rodasolo
