#include "io/urdf/parts/find_wheels.h"

#include <algorithm>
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
  if (wheels.empty() && !IsMeantToHaveNoWheels(bodies)) return NoWheelsError(bodies);
  if (wheels.empty()) notes.Add("it has no wheel, so it stands on its collision shapes");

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
