#include "io/urdf/parts/simplify.h"

#include <algorithm>
#include <cmath>

#include "io/urdf/wheels/tyres.h"
#include "io/urdf/wheels/wheel.h"

namespace rodasolo {
namespace {

bool IsNamedByScenario(const UrdfBody& body, const v1::Rover& changes) {
  return FindNamed(changes.links(), body.name) != nullptr ||
         FindNamed(changes.wheels(), body.name) != nullptr;
}

// Files for viewers have no collision shapes. Primitives alone are often only a sketch.
void UseVisualsIfNothingCollides(UrdfBodies& bodies) {
  bool has_mesh = false;
  for (const UrdfBody& body : bodies) {
    if (!body.collisions.empty()) return;
    has_mesh |= std::ranges::count(body.visuals, UrdfShape::Kind::kMesh, &UrdfShape::kind) > 0;
  }
  if (!has_mesh) return;
  for (UrdfBody& body : bodies) body.collisions = body.visuals;
}

// Planners move a base by a chain of joints from the world, whose links are empty.
void MergeVirtualBase(const v1::Rover& changes, UrdfBodies& bodies, ImportNotes& notes) {
  std::vector<bool> marked(bodies.size());
  for (const UrdfBody* body = bodies.data(); body->children.size() == 1;) {
    const UrdfBody& child = bodies[body->children[0]];
    if (body->mass.mass > 0 || !body->collisions.empty() || !body->visuals.empty() ||
        child.children.empty() || IsNamedByScenario(child, changes)) {
      break;
    }
    marked[body->children[0]] = true;
    notes.Add("took the joints between the world and the chassis as fixed", child.joint.name);
    body = &child;
  }
  MergeBodies(marked, bodies);
}

// A locked joint that shares its parent's axis holds a hub cap.
std::vector<bool> PossibleAxles(const v1::Rover& changes, const UrdfBodies& bodies) {
  const auto is_cap = [&bodies](int i) {
    const UrdfJoint& joint = bodies[i].joint;
    const UrdfJoint& above = bodies[bodies[i].parent].joint;
    return joint.is_locked() && bodies[i].parent > 0 && above.IsAlong(joint.axis) &&
           above.RadialTo(joint.position).norm() < 1e-3 && bodies[i].children.empty() &&
           (!bodies[i].NameContains({"wheel"}) || bodies[bodies[i].parent].NameContains({"wheel"}));
  };
  std::vector<bool> possible(bodies.size());
  for (int i = 1; i < std::ssize(bodies); ++i) {
    const UrdfBody& body = bodies[i];
    const bool is_last = std::ranges::all_of(body.children, is_cap);
    possible[i] =
        !body.joint.is_prismatic && (FindNamed(changes.wheels(), body.name) != nullptr ||
                                     (!is_cap(i) && (is_last || body.NameContains({"wheel"}))));
  }
  return possible;
}

// Rollers are three or more free parts on a circle about the axle, whose axes are tangent to a
// cylinder about it. For the axle a and the direction ρ to a roller, the wheel's heading is ρ × a
// when that roller is on the ground, so the roller's axis u has  tan(angle) = u·a / u·(ρ × a).
std::optional<double> AngleOfRollers(const UrdfBody& wheel, const UrdfBodies& bodies,
                                     const v1::Rover& changes) {
  if (wheel.children.size() < 3 || wheel.joint.is_prismatic) return std::nullopt;
  const UrdfJoint& axle = wheel.joint;
  std::vector<double> distances;
  double sum = 0;
  bool is_ring = false;  // The axles of a trailer or a turntable are all parallel.
  for (const int i : wheel.children) {
    const UrdfBody& roller = bodies[i];
    const UrdfJoint& joint = roller.joint;
    if (!roller.children.empty() || !joint.turns_fully() || joint.is_actuated ||
        IsNamedByScenario(roller, changes) || std::abs(joint.axis.dot(axle.axis)) > 0.95) {
      return std::nullopt;
    }
    // The common normal of the two axes does not depend on where the joint is along its own.
    Vec3 radial = axle.axis.cross(joint.axis).normalized();
    const double distance = radial.dot(joint.position - axle.position);
    if (distance < 0) radial = -radial;
    const Vec3& first = bodies[wheel.children[0]].joint.axis;
    is_ring |= std::abs(radial.dot(axle.axis.cross(first).normalized())) < 0.9;
    distances.push_back(std::abs(distance));
    sum += std::atan(joint.axis.dot(axle.axis) / joint.axis.dot(radial.cross(axle.axis)));
  }
  const auto [nearest, furthest] = std::ranges::minmax(distances);
  if (!is_ring || !(nearest > 0.9 * furthest) || nearest < 1e-3) return std::nullopt;
  return sum / static_cast<double>(distances.size());
}

void MergeRollers(const v1::Rover& changes, UrdfBodies& bodies) {
  std::vector<bool> marked(bodies.size());
  for (size_t i = 1; i < bodies.size(); ++i) {
    bodies[i].roller_angle = AngleOfRollers(bodies[i], bodies, changes);
    if (!bodies[i].roller_angle) continue;
    for (const int roller : bodies[i].children) marked[roller] = true;
  }
  MergeBodies(marked, bodies);
}

// m; a rough size for the largest wheel, before any mesh is read.
double LargestSpinningShape(const UrdfBodies& bodies) {
  double largest = 0;
  for (const UrdfBody& body : bodies) {
    if (body.parent < 0 || !body.children.empty() || !body.joint.turns_fully()) continue;
    for (const UrdfShape& shape : body.collisions) largest = std::max(largest, shape.half.x());
  }
  return largest;
}

// The ball's own body, and those above it that turn freely about its centre.
std::vector<int> GimbalOf(int ball, const UrdfShape& sphere, const UrdfBodies& bodies,
                          const v1::Rover& changes) {
  std::vector<int> gimbal;
  for (int i = ball; i > 0 && bodies[i].children.size() <= 1; i = bodies[i].parent) {
    const UrdfJoint& joint = bodies[i].joint;
    if (!joint.turns_fully() || joint.RadialTo(sphere.center).norm() > 0.1 * sphere.half.x()) break;
    if (joint.is_actuated || bodies[i].NameContains({"steer"}) ||
        IsNamedByScenario(bodies[i], changes)) {
      return {};
    }
    gimbal.push_back(i);
  }
  return gimbal;
}

// A sphere on three joints can only be a ball. On two it could be a steered wheel, and on one any
// wheel, so its size, its friction or its name must tell.
void MergeBallCasters(const v1::Rover& changes, UrdfBodies& bodies) {
  const double largest = LargestSpinningShape(bodies);
  std::vector<bool> marked(bodies.size());
  for (int i = 1; i < std::ssize(bodies); ++i) {
    const UrdfBody& body = bodies[i];
    const double radius = RadiusOfSphereOnAxis(body);
    if (!body.children.empty() || radius == 0) continue;
    const UrdfShape& sphere = *std::ranges::find_if(body.collisions, [&](const UrdfShape& shape) {
      return shape.kind == UrdfShape::Kind::kSphere && shape.half.x() == radius;
    });
    const std::vector<int> gimbal = GimbalOf(i, sphere, bodies, changes);
    const bool is_hinted = sphere.is_slippery || body.NameContains({"caster", "castor", "ball"});
    const bool is_on_a_fork = body.parent > 0 && bodies[body.parent].joint.turns_fully();
    if (gimbal.size() >= 3 || (gimbal.size() == 2 && (is_hinted || radius < 0.75 * largest)) ||
        (gimbal.size() == 1 && is_hinted && !is_on_a_fork)) {
      for (const int part : gimbal) marked[part] = true;
    }
  }
  MergeBodies(marked, bodies);
}

}  // namespace

std::vector<int> MergeLockedJoints(const std::vector<bool>& is_axle, UrdfBodies& bodies,
                                   ImportNotes& notes) {
  std::vector<bool> marked(bodies.size());
  for (size_t i = 1; i < bodies.size(); ++i) {
    marked[i] = bodies[i].joint.is_locked() && !is_axle[i];
    if (marked[i])
      notes.Add("took joints whose two limits are equal as fixed", bodies[i].joint.name);
  }
  return MergeBodies(marked, bodies);
}

void SimplifyBodies(const v1::Rover& changes, UrdfBodies& bodies, ImportNotes& notes) {
  UseVisualsIfNothingCollides(bodies);
  MergeLockedJoints(PossibleAxles(changes, bodies), bodies, notes);
  MergeVirtualBase(changes, bodies, notes);
  MergeRollers(changes, bodies);
  MergeBallCasters(changes, bodies);
}

}  // namespace rodasolo
