#include "io/urdf/links.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "io/wire/geometry.h"

namespace rodasolo {
namespace {

using LeaderMap = std::map<int, int>;  // From a follower's index to its leader's.

bool Carries(const UrdfBodies& bodies, int body, const UrdfWheel& wheel) {
  int above = wheel.carrier;
  while (above > body) above = bodies[above].parent;
  return above == body;
}

// Whether it has wheels on both sides of its pivot, so that it needs no motor to stay up.
bool IsRocker(const UrdfBodies& bodies, int body, const UrdfWheels& wheels) {
  const UrdfJoint& joint = bodies[body].joint;
  if (joint.is_prismatic || std::abs(joint.axis.z()) > 0.5) return false;
  bool raises = false;
  bool lowers = false;
  for (const UrdfWheel& wheel : wheels) {
    if (!Carries(bodies, body, wheel)) continue;
    const double lever = joint.axis.cross(wheel.hub - joint.position).z();
    raises |= lever > 0.1 * wheel.radius;
    lowers |= lever < -0.1 * wheel.radius;
  }
  return raises && lowers;
}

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
                            const UrdfWheels& wheels, const LeaderMap& couplings) {
  std::set<int> free;
  for (const int i : links) {
    if (IsRocker(bodies, i, wheels) || IsCaster(bodies[i])) free.insert(i);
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
void NoteMissingDifferential(const UrdfBodies& bodies, const std::set<int>& free,
                             const UrdfWheels& wheels, const LeaderMap& couplings,
                             ImportNotes& notes) {
  std::set<int> supports;
  for (const UrdfWheel& wheel : wheels) {
    int top = wheel.carrier;
    while (top > 0 && bodies[top].parent > 0) top = bodies[top].parent;
    supports.insert(top);
  }
  if (supports.size() != 2) return;
  const int first = *supports.begin();
  const int second = *supports.rbegin();
  const double alignment = bodies[first].joint.axis.dot(bodies[second].joint.axis);
  if (!free.contains(first) || !free.contains(second) || couplings.contains(first) ||
      couplings.contains(second) || std::abs(alignment) < 0.9) {
    return;
  }
  notes.Add(
      absl::StrCat("nothing keeps the chassis level between its rockers; for a differential, ",
                   "add couplings: [{link: ", bodies[second].name,
                   ", follows: ", bodies[first].name, ", ratio: ", alignment > 0 ? -1 : 1, "}]"));
}

v1::Link LinkOf(const UrdfBody& body) {
  const UrdfJoint& joint = body.joint;
  v1::Link link;
  link.set_name(body.name);
  link.set_joint(joint.is_prismatic ? v1::JOINT_KIND_PRISMATIC : v1::JOINT_KIND_REVOLUTE);
  ToProto(joint.position, link.mutable_position());
  ToProto(joint.axis, link.mutable_axis());
  link.set_mass(body.mass.mass);
  if (body.mass.mass > 0) ToProto(body.mass.center, link.mutable_center_of_mass());
  if (body.mass.inertia.trace() > 0) ToProto(body.mass.inertia, link.mutable_inertia());
  if (joint.lower > -1e6) link.set_lower(joint.lower);
  if (joint.upper < 1e6) link.set_upper(joint.upper);
  if (joint.damping > 0) link.set_damping(joint.damping);
  return link;
}

}  // namespace

void ToProto(const Mat3& inertia, v1::Inertia* out) {
  // Rotating a thin rod's tensor can round a zero moment to a negative one.
  out->set_xx(std::max(inertia(0, 0), 0.0));
  out->set_yy(std::max(inertia(1, 1), 0.0));
  out->set_zz(std::max(inertia(2, 2), 0.0));
  out->set_xy(inertia(0, 1));
  out->set_xz(inertia(0, 2));
  out->set_yz(inertia(1, 2));
}

void AddUrdfLinks(const UrdfBodies& bodies, const UrdfWheels& wheels, const v1::Rover& changes,
                  v1::Rover& rover, ImportNotes& notes) {
  const std::set<int> links = LinkBodies(bodies, wheels);
  const LeaderMap mimics = FindMimics(bodies, links, notes);
  const LeaderMap couplings = FindCouplings(bodies, links, changes, mimics);
  const std::set<int> free = FindFreeLinks(bodies, links, wheels, couplings);
  NoteMissingDifferential(bodies, free, wheels, couplings, notes);

  for (const int i : links) {
    const UrdfBody& body = bodies[i];
    v1::Link& link = *rover.add_links() = LinkOf(body);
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
    if (body.joint.effort > 0) servo.set_max_effort(body.joint.effort);
    if (body.joint.velocity > 0) servo.set_max_speed(body.joint.velocity);
    if (change == nullptr) notes.Add("servos hold these links (servo: none frees one)", body.name);
  }
}

}  // namespace rodasolo
