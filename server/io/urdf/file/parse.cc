#include "io/urdf/file/parse.h"

#include <console_bridge/console.h>
#include <urdf_parser/urdf_parser.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <ranges>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/text/text.h"
#include "io/urdf/file/extensions.h"
#include "io/urdf/file/format.h"
#include "io/urdf/file/numbers.h"

namespace rodasolo {
namespace {

// urdfdom reports through one handler for the whole process.
class UrdfErrorLog : public console_bridge::OutputHandler {
 public:
  static urdf::ModelInterfaceSharedPtr Parse(const std::string& xml,
                                             std::vector<std::string>& errors) {
    static std::mutex mutex;
    static UrdfErrorLog handler;
    const std::scoped_lock lock(mutex);
    console_bridge::useOutputHandler(&handler);
    urdf::ModelInterfaceSharedPtr model;
    try {
      model = urdf::parseURDF(xml);
    } catch (const std::exception& error) {
      handler.errors_.emplace_back(error.what());
    }
    console_bridge::restorePreviousOutputHandler();
    errors = std::exchange(handler.errors_, {});
    return model;
  }

  void log(const std::string& text, console_bridge::LogLevel level, const char* /*file*/,
           int /*line*/) override {
    if (level < console_bridge::CONSOLE_BRIDGE_LOG_ERROR || errors_.size() > 100) return;
    errors_.push_back(DecodeText(text).value_or("an unreadable name"));
  }

 private:
  std::vector<std::string> errors_;
};

// Returns the errors that urdfdom would only log.
absl::StatusOr<std::shared_ptr<urdf::ModelInterface>> ParseUrdf(const std::string& xml,
                                                                ImportNotes& notes) {
  std::vector<std::string> errors;
  urdf::ModelInterfaceSharedPtr model = UrdfErrorLog::Parse(xml, errors);
  if (!errors.empty()) {
    if (absl::StrContains(xml, "${")) {
      return Invalid("it has ${…}, as a xacro template does; if it is one, end its name in .xacro");
    }
    RODASOLO_ASSIGN_OR_RETURN(const std::optional<std::string> corrected, CheckUrdfNumbers(xml));
    if (corrected) model = UrdfErrorLog::Parse(*corrected, errors);
  }
  // urdfdom skips the bad parts of a link. A missing shape can be estimated, but a mass cannot.
  const bool lost_mass = absl::StrContains(absl::StrJoin(errors, ""), "parse inertial");
  errors.resize(std::min<size_t>(errors.size(), 4));
  if (model == nullptr || lost_mass) {
    return Invalid("it is not valid URDF: ", absl::StrJoin(errors, "; "));
  }
  if (!errors.empty()) notes.Add("skipped what could not be read", absl::StrJoin(errors, "; "));
  return model;
}

// Files for Gazebo write a continuous joint as a revolute one with huge limits.
constexpr double kContinuousRange = 100;  // rad.

Vec3 FromUrdf(const urdf::Vector3& v) { return {v.x, v.y, v.z}; }

// The XML parser may expand a character reference such as &#233; to Latin-1.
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

UrdfShape ShapeOf(const urdf::Geometry& geometry, const UrdfFrame& frame, const std::string& link) {
  UrdfShape shape{.center = frame.origin, .axes = frame.axes, .link = link};
  if (const auto* box = dynamic_cast<const urdf::Box*>(&geometry)) {
    shape.kind = UrdfShape::Kind::kBox;
    shape.half = FromUrdf(box->dim) / 2;
  } else if (const auto* cylinder = dynamic_cast<const urdf::Cylinder*>(&geometry)) {
    shape.kind = UrdfShape::Kind::kCylinder;
    shape.half = {cylinder->radius, cylinder->radius, cylinder->length / 2};
  } else if (const auto* sphere = dynamic_cast<const urdf::Sphere*>(&geometry)) {
    shape.kind = UrdfShape::Kind::kSphere;
    shape.half.setConstant(sphere->radius);
  } else if (const auto* mesh = dynamic_cast<const urdf::Mesh*>(&geometry)) {
    shape.mesh = Utf8Name(mesh->filename);
    shape.mesh_scale = FromUrdf(mesh->scale);
  }
  return shape;
}

absl::Status AddUrdfLink(const urdf::Link& link, const UrdfFrame& frame,
                         const UrdfExtensions& extensions, UrdfBody& body) {
  const std::string name = Utf8Name(link.name);
  const auto friction = extensions.friction.find(name);
  bool has_only_spheres = true;
  const auto old_collisions = std::ssize(body.collisions);
  const auto old_visuals = std::ssize(body.visuals);
  for (const auto& part : link.collision_array) {
    if (!part->geometry) continue;
    UrdfShape& shape =
        body.collisions.emplace_back(ShapeOf(*part->geometry, frame.Then(part->origin), name));
    has_only_spheres &= shape.kind == UrdfShape::Kind::kSphere;
    shape.is_slippery = friction != extensions.friction.end() &&
                        std::max(friction->second.along, friction->second.across) <= 0.1;
  }
  for (const auto& part : link.visual_array) {
    if (!part->geometry) continue;
    body.visuals.push_back(ShapeOf(*part->geometry, frame.Then(part->origin), name));
    body.visuals.back().may_be_read = has_only_spheres;
  }
  // Sums of lengths near the largest double would overflow.
  const auto is_vast = [](const UrdfShape& shape) {
    return !(shape.center.norm() + shape.half.norm() < 1e9);
  };
  if (std::ranges::any_of(body.collisions | std::views::drop(old_collisions), is_vast) ||
      std::ranges::any_of(body.visuals | std::views::drop(old_visuals), is_vast)) {
    return Invalid("link ", Quoted(name), " has a shape whose size or position is over 1e9 m");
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

// Returns the joint's child body, without its mass or shapes, or nothing if the joint is fixed.
absl::StatusOr<std::optional<UrdfBody>> MovingBody(const urdf::Joint& in, const UrdfFrame& frame,
                                                   ImportNotes& notes) {
  UrdfBody body{.name = Utf8Name(in.child_link_name)};
  UrdfJoint& joint = body.joint;
  joint = {.name = Utf8Name(in.name),
           .is_prismatic = in.type == urdf::Joint::PRISMATIC,
           .position = frame.origin};
  if (in.type == urdf::Joint::FIXED) {
    if ((in.limits && in.limits->upper > in.limits->lower) || in.mimic) {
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
  joint.axis = frame.axes * FromUrdf(in.axis).stableNormalized();
  if (in.dynamics) {
    joint.damping = in.dynamics->damping;
    joint.friction = in.dynamics->friction;
  }
  if (in.mimic)
    joint.mimic = {Utf8Name(in.mimic->joint_name), in.mimic->multiplier, in.mimic->offset};
  if (in.limits == nullptr) return body;
  joint.has_limits = true;
  joint.effort = in.limits->effort;
  joint.velocity = in.limits->velocity;

  const double range = in.limits->upper - in.limits->lower;
  if (in.type == urdf::Joint::CONTINUOUS || (!joint.is_prismatic && range > kContinuousRange))
    return body;
  if (range < 0) return Invalid("joint ", Quoted(in.name), " has its lower limit above its upper");
  if (range == 0) {
    joint.lower = joint.upper = 0;
    return body;
  }
  if (in.limits->lower > 0 || in.limits->upper < 0) {
    notes.Add("widened limits to reach 0, where joints start", joint.name);
  }
  joint.lower = std::min(in.limits->lower, 0.0);
  joint.upper = std::max(in.limits->upper, 0.0);
  return body;
}

struct PlacedLink {
  const urdf::Link* link;
  UrdfFrame frame;
  int body;
};

using PlacedLinks = std::map<std::string, PlacedLink>;

void AddGazeboGrips(const UrdfExtensions& extensions, const PlacedLinks& links,
                    UrdfBodies& bodies) {
  for (const auto& [name, friction] : extensions.friction) {
    const auto own = links.find(name);
    const auto [low, high] = std::minmax(friction.along, friction.across);
    if (own == links.end() || !friction.direction || !(low < 0.25 * high)) continue;
    const auto& shapes = own->second.link->collision_array;
    UrdfFrame frame = own->second.frame;
    if (const auto named = links.find(friction.frame); named != links.end()) {
      frame = named->second.frame;
    } else if (!shapes.empty()) {
      frame = frame.Then(shapes[0]->origin);
    }
    bodies[own->second.body].grip = {frame.axes * *friction.direction,
                                     friction.along > friction.across};
  }
}

void MarkControlledJoints(const UrdfExtensions& extensions, UrdfBodies& bodies) {
  std::set<std::string> leaders;
  for (const UrdfBody& body : bodies) {
    if (body.joint.mimic) leaders.insert(body.joint.mimic->joint);
  }
  for (size_t i = 1; i < bodies.size(); ++i) {
    UrdfJoint& joint = bodies[i].joint;
    joint.is_mimicked = leaders.contains(joint.name);
    joint.is_actuated = extensions.actuated.contains(joint.name);
    joint.is_mecanum = extensions.mecanum.contains(joint.name);
  }
}

}  // namespace

absl::StatusOr<UrdfBodies> ReadUrdfBodies(const std::string& bytes, ImportNotes& notes) {
  RODASOLO_ASSIGN_OR_RETURN(const std::string xml, UrdfTextOf(bytes));
  RODASOLO_ASSIGN_OR_RETURN(const auto model, ParseUrdf(xml, notes));
  const UrdfExtensions extensions = ReadUrdfExtensions(xml);
  std::vector<PlacedLink> visits = {{model->getRoot().get(), {}, 0}};
  UrdfBodies bodies = {{.name = Utf8Name(model->getRoot()->name)}};
  PlacedLinks reached = {{model->getRoot()->name, visits[0]}};

  for (size_t next = 0; next < visits.size(); ++next) {
    const PlacedLink visit = visits[next];
    RODASOLO_RETURN_IF_ERROR(AddUrdfLink(*visit.link, visit.frame, extensions, bodies[visit.body]));
    for (const auto& joint : visit.link->child_joints) {
      if (reached.contains(joint->child_link_name)) {
        return Invalid("link ", Quoted(joint->child_link_name), " has two parents; open the loop, ",
                       "and close it with a mimic or a coupling");
      }
      const UrdfFrame frame = visit.frame.Then(joint->parent_to_joint_origin_transform);
      if (!(frame.origin.norm() < 1e9)) {
        return Invalid("joint ", Quoted(joint->name), " is over 1e9 m from the root link");
      }
      RODASOLO_ASSIGN_OR_RETURN(std::optional<UrdfBody> body, MovingBody(*joint, frame, notes));
      const int index = body ? static_cast<int>(bodies.size()) : visit.body;
      if (body) {
        body->parent = visit.body;
        bodies[visit.body].children.push_back(index);
        bodies.push_back(*std::move(body));
      }
      visits.push_back({model->getLink(joint->child_link_name).get(), frame, index});
      reached.emplace(joint->child_link_name, visits.back());
    }
  }
  for (const auto& [name, link] : model->links_) {
    if (!reached.contains(name))
      return Invalid("link ", Quoted(name), " is not joined to the root");
  }
  AddGazeboGrips(extensions, reached, bodies);
  MarkControlledJoints(extensions, bodies);
  return bodies;
}

}  // namespace rodasolo
