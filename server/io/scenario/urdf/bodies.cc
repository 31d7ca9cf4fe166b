#include "io/scenario/urdf/bodies.h"

#include <urdf_model/model.h>

#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/error.h"
#include "io/scenario/text.h"
#include "io/scenario/urdf/parse.h"

namespace rodasolo {
namespace {

// Files for Gazebo write an endless joint as a revolute one with huge limits.
constexpr double kEndlessRange = 100;  // rad.

Vec3 FromUrdf(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

// A character reference can leave a name in Latin-1.
std::string Utf8Name(const std::string& name) { return DecodeText(name).value_or("unreadable"); }

struct UrdfFrame {
  Vec3 origin = Vec3::Zero();
  Mat3 axes = Mat3::Identity();

  UrdfFrame Then(const urdf::Pose& pose) const {
    const urdf::Rotation& q = pose.rotation;
    return {origin + axes * FromUrdf(pose.position),
            axes * Quat(q.w, q.x, q.y, q.z).toRotationMatrix()};
  }
};

UrdfShape ShapeOf(const urdf::Geometry& geometry, const UrdfFrame& frame) {
  UrdfShape shape{.center = frame.origin, .axes = frame.axes};
  if (const auto* box = dynamic_cast<const urdf::Box*>(&geometry)) {
    shape.kind = UrdfShape::Kind::kBox;
    shape.half = FromUrdf(box->dim) / 2;
  } else if (const auto* cylinder = dynamic_cast<const urdf::Cylinder*>(&geometry)) {
    shape.kind = UrdfShape::Kind::kCylinder;
    shape.half = {cylinder->radius, cylinder->radius, cylinder->length / 2};
  } else if (const auto* sphere = dynamic_cast<const urdf::Sphere*>(&geometry)) {
    shape.kind = UrdfShape::Kind::kSphere;
    shape.half.setConstant(sphere->radius);
  }
  return shape;
}

absl::Status AddUrdfLink(const urdf::Link& link, const UrdfFrame& frame, UrdfBody& body) {
  for (const auto& part : link.collision_array) {
    if (part->geometry)
      body.collisions.push_back(ShapeOf(*part->geometry, frame.Then(part->origin)));
  }
  for (const auto& part : link.visual_array) {
    if (part->geometry) body.visuals.push_back(ShapeOf(*part->geometry, frame.Then(part->origin)));
  }
  if (link.inertial == nullptr) return absl::OkStatus();
  const urdf::Inertial& in = *link.inertial;
  if (in.mass < 0 || in.ixx < 0 || in.iyy < 0 || in.izz < 0) {
    return Invalid("link ", Quoted(link.name), " has a negative mass or moment of inertia");
  }
  Mat3 inertia;
  inertia << in.ixx, in.ixy, in.ixz, in.ixy, in.iyy, in.iyz, in.ixz, in.iyz, in.izz;
  const UrdfFrame own = frame.Then(in.origin);
  body.mass.Add({in.mass, own.origin, own.axes * inertia * own.axes.transpose()});
  return absl::OkStatus();
}

// The body that the joint moves, still with no mass or shape; none if it cannot move.
absl::StatusOr<std::optional<UrdfBody>> MovingBody(const urdf::Joint& in, const UrdfFrame& frame,
                                                   ImportNotes& notes) {
  UrdfBody body{.name = Utf8Name(in.child_link_name)};
  UrdfJoint& joint = body.joint;
  joint = {.name = Utf8Name(in.name),
           .slides = in.type == urdf::Joint::PRISMATIC,
           .position = frame.origin};
  if (in.type == urdf::Joint::FIXED) {
    if (in.limits || in.mimic) {
      notes.Add("ignored the limits and mimics of fixed joints (make them revolute to free them)",
                joint.name);
    }
    return std::nullopt;
  }
  if (in.type == urdf::Joint::FLOATING || in.type == urdf::Joint::PLANAR) {
    notes.Add("took floating and planar joints as fixed", joint.name);
    return std::nullopt;
  }
  if (FromUrdf(in.axis).norm() == 0) return Invalid("joint ", Quoted(in.name), " has a zero axis");
  joint.axis = frame.axes * FromUrdf(in.axis).normalized();
  if (in.dynamics) {
    joint.damping = in.dynamics->damping;
    joint.friction = in.dynamics->friction;
  }
  if (in.mimic)
    joint.mimic = {Utf8Name(in.mimic->joint_name), in.mimic->multiplier, in.mimic->offset};
  if (in.limits == nullptr) return body;
  joint.effort = in.limits->effort;
  joint.velocity = in.limits->velocity;

  const double range = in.limits->upper - in.limits->lower;
  if (in.type == urdf::Joint::CONTINUOUS || (!joint.slides && range > kEndlessRange)) return body;
  if (range < 0) return Invalid("joint ", Quoted(in.name), " has its lower limit above its upper");
  // CAD exporters write a wheel's joint as revolute, with limits of 0 or of one turn.
  const bool is_axle = !joint.slides && joint.IsAlong(Vec3::UnitY()) && body.IsCalled("wheel");
  if (is_axle && (range == 0 || range > 6)) return body;
  if (range == 0) {
    notes.Add("took joints whose two limits are equal as fixed", joint.name);
    return std::nullopt;
  }
  if (in.limits->lower > 0 || in.limits->upper < 0) {
    notes.Add("widened limits to reach 0, where joints start", joint.name);
  }
  joint.lower = std::min(in.limits->lower, 0.0);
  joint.upper = std::max(in.limits->upper, 0.0);
  return body;
}

}  // namespace

bool UrdfBody::IsCalled(const char* word) const {
  return absl::StrContains(absl::AsciiStrToLower(name + " " + joint.name), word);
}

absl::StatusOr<std::vector<UrdfBody>> ReadUrdfBodies(const std::string& bytes, ImportNotes& notes) {
  RODASOLO_ASSIGN_OR_RETURN(const auto model, ParseUrdf(bytes, notes));
  struct Visit {
    const urdf::Link* link;
    UrdfFrame frame;
    int body;
  };
  std::vector<Visit> visits = {{model->getRoot().get(), {}, 0}};
  std::vector<UrdfBody> bodies = {{.name = Utf8Name(model->getRoot()->name)}};
  std::set<std::string> reached = {model->getRoot()->name};

  for (size_t next = 0; next < visits.size(); ++next) {
    const Visit visit = visits[next];
    RODASOLO_RETURN_IF_ERROR(AddUrdfLink(*visit.link, visit.frame, bodies[visit.body]));
    for (const auto& joint : visit.link->child_joints) {
      if (!reached.insert(joint->child_link_name).second) {
        return Invalid("link ", Quoted(joint->child_link_name), " has two parents; open the loop, ",
                       "and close it with a mimic or a coupling");
      }
      const UrdfFrame frame = visit.frame.Then(joint->parent_to_joint_origin_transform);
      RODASOLO_ASSIGN_OR_RETURN(std::optional<UrdfBody> body, MovingBody(*joint, frame, notes));
      const int index = body ? static_cast<int>(bodies.size()) : visit.body;
      if (body) {
        body->parent = visit.body;
        bodies[visit.body].children.push_back(index);
        bodies.push_back(*std::move(body));
      }
      visits.push_back({model->getLink(joint->child_link_name).get(), frame, index});
    }
  }
  for (const auto& [name, link] : model->links_) {
    if (!reached.contains(name))
      return Invalid("link ", Quoted(name), " is not joined to the root");
  }
  return bodies;
}

}  // namespace rodasolo
