#include "io/urdf/parts/links.h"

#include <algorithm>
#include <map>
#include <set>

#include "io/urdf/wheels/motors.h"
#include "io/wire/geometry.h"

namespace rodasolo {
namespace {

using LeaderMap = std::map<int, int>;  // From a follower's index to its leader's.

LeaderMap FindMimics(const UrdfBodies& bodies, const std::set<int>& links, ImportNotes& notes) {
  LeaderMap pairs;
  for (const int i : links) {
    const auto& mimic = bodies[i].joint.mimic;
    if (!mimic) continue;
    const auto leader = std::ranges::find_if(
        links, [&](int other) { return other != i && bodies[other].joint.name == mimic->joint; });
    if (leader != links.end()) {
      pairs[i] = *leader;
    } else {
      notes.Add("ignored mimics of a joint that is missing, fixed or part of a wheel",
                bodies[i].joint.name);
    }
  }
  return pairs;
}

// The file's mimics, and the scenario's couplings.
LeaderMap FindCouplings(const UrdfBodies& bodies, const std::set<int>& links,
                        const v1::Rover& changes, LeaderMap pairs) {
  std::map<std::string, int> by_name;
  for (const int i : links) by_name[bodies[i].name] = i;
  for (const v1::JointCoupling& coupling : changes.couplings()) {
    if (by_name.contains(coupling.link()) && by_name.contains(coupling.follows())) {
      pairs[by_name[coupling.link()]] = by_name[coupling.follows()];
    }
  }
  return pairs;
}

std::set<int> FindFreeLinks(const UrdfBodies& bodies, const std::set<int>& links,
                            const UrdfWheels& wheels, const LeaderMap& couplings,
                            std::set<int> free) {
  for (const int i : links) {
    if (IsRocker(bodies, i, wheels)) free.insert(i);
  }
  for (size_t count = 0; count != free.size();) {
    count = free.size();
    for (const auto& [follower, leader] : couplings) {
      if (free.contains(follower)) free.insert(leader);
      if (free.contains(leader)) free.insert(follower);
    }
  }
  return free;
}

// A chassis that hangs between two free rockers swings about their common axis.
std::optional<v1::JointCoupling> MissingDifferential(const UrdfBodies& bodies,
                                                     const std::set<int>& free,
                                                     const UrdfWheels& wheels,
                                                     const LeaderMap& couplings) {
  std::set<int> supports;
  for (const UrdfWheel& wheel : wheels) {
    int top = wheel.carrier;
    while (top > 0 && bodies[top].parent > 0) top = bodies[top].parent;
    supports.insert(top);
  }
  if (supports.size() != 2) return std::nullopt;
  const int first = *supports.begin();
  const int second = *supports.rbegin();
  const double alignment = bodies[first].joint.axis.dot(bodies[second].joint.axis);
  if (!free.contains(first) || !free.contains(second) || couplings.contains(first) ||
      couplings.contains(second) || std::abs(alignment) < 0.9 ||
      IsSwivelJoint(bodies[first].joint)) {
    return std::nullopt;
  }
  v1::JointCoupling differential;
  differential.set_link(bodies[second].name);
  differential.set_follows(bodies[first].name);
  differential.set_ratio(alignment > 0 ? -1 : 1);
  return differential;
}

v1::Link LinkOf(const UrdfBody& body, ImportNotes& notes) {
  const UrdfJoint& joint = body.joint;
  v1::Link link;
  link.set_name(body.name);
  link.set_joint(joint.is_prismatic ? v1::JOINT_KIND_PRISMATIC : v1::JOINT_KIND_REVOLUTE);
  ToProto(joint.position, link.mutable_position());
  ToProto(joint.axis, link.mutable_axis());
  link.set_mass(body.mass.mass);
  if (body.mass.mass > 0) ToProto(body.mass.center, link.mutable_center_of_mass());
  if (const Mat3& inertia = body.mass.inertia; inertia.trace() > 0) {
    // A rod or a point has a moment of 0, which is possible for a link.
    if (IsPositiveDefinite(inertia + 1e-9 * inertia.trace() * Mat3::Identity(), 0)) {
      ToProto(inertia, link.mutable_inertia());
    } else {
      notes.Add("took links whose inertia is impossible as point masses", body.name);
    }
  }
  if (joint.lower > -1e6) link.set_lower(joint.lower);
  if (joint.upper < 1e6) link.set_upper(joint.upper);
  if (joint.damping > 0) link.set_damping(joint.damping);
  if (joint.friction > 0) link.set_friction(joint.friction);
  return link;
}

}  // namespace

// Sylvester's criterion: the tensor is positive definite if its leading minors are positive.
bool IsPositiveDefinite(const Mat3& inertia, double margin) {
  const double minor = inertia(0, 0) * inertia(1, 1) - Square(inertia(0, 1));
  const Vec3 across = inertia.col(1).cross(inertia.col(2));
  return inertia(0, 0) > 0 && minor > 0 &&
         inertia.col(0).dot(across) > margin * std::pow(inertia.trace(), 3);
}

void ToProto(const Mat3& inertia, v1::Inertia* out) {
  // Rotating a thin rod's tensor can round a zero moment to a negative one.
  out->set_xx(std::max(inertia(0, 0), 0.0));
  out->set_yy(std::max(inertia(1, 1), 0.0));
  out->set_zz(std::max(inertia(2, 2), 0.0));
  out->set_xy(inertia(0, 1));
  out->set_xz(inertia(0, 2));
  out->set_yz(inertia(1, 2));
}

std::optional<v1::JointCoupling> AddUrdfLinks(const UrdfBodies& bodies, const UrdfWheels& wheels,
                                              const std::set<int>& free_swivels,
                                              const v1::Rover& changes, v1::Rover& rover,
                                              ImportNotes& notes) {
  const std::set<int> links = LinkBodies(bodies, wheels);
  const LeaderMap mimics = FindMimics(bodies, links, notes);
  const LeaderMap couplings = FindCouplings(bodies, links, changes, mimics);
  const std::set<int> free = FindFreeLinks(bodies, links, wheels, couplings, free_swivels);

  for (const int i : links) {
    const UrdfBody& body = bodies[i];
    v1::Link& link = *rover.add_links() = LinkOf(body, notes);
    if (body.parent > 0) link.set_parent(bodies[body.parent].name);
    if (const auto& mimic = body.joint.mimic; mimic && mimics.contains(i)) {
      v1::JointCoupling& coupling = *rover.add_couplings();
      coupling.set_link(body.name);
      coupling.set_follows(bodies[mimics.at(i)].name);
      coupling.set_ratio(mimic->ratio);
      coupling.set_offset(mimic->offset);
    }
    const v1::Link* change = FindNamed(changes.links(), body.name);
    if (free.contains(i) || couplings.contains(i) ||
        (change != nullptr && change->stiffness() > 0)) {
      continue;
    }
    v1::Servo& servo = *link.mutable_servo();
    const MotorLimits limits = LimitsOfMotor(body.joint);
    if (limits.effort) servo.set_max_effort(*limits.effort);
    if (limits.speed) servo.set_max_speed(*limits.speed);
    if (change != nullptr) continue;
    notes.Add(IsSwivelJoint(body.joint) && CarriesWheels(bodies, i, wheels)
                  ? "took these links as steering (servo: none frees one)"
                  : "servos hold these links (servo: none frees one)",
              body.name);
  }
  return MissingDifferential(bodies, free, wheels, couplings);
}

}  // namespace rodasolo
