#include "io/urdf/bodies.h"

#include <console_bridge/console.h>
#include <urdf_parser/urdf_parser.h>

#include <mutex>
#include <set>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/text/text.h"

namespace rodasolo {
namespace {

// The XML parser recurses on nesting, and a model's destructor on a chain of links.
constexpr int kMaxXmlDepth = 100;
constexpr int kMaxUrdfLinks = 2000;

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

std::string WithoutXmlComments(const std::string& xml) {
  std::string rest;
  for (size_t at = 0; at < xml.size();) {
    const size_t open = std::min(xml.find("<!--", at), xml.size());
    rest.append(xml, at, open - at);
    at = std::min(xml.find("-->", open), xml.size()) + 3;
  }
  return rest;
}

absl::Status CheckXmlSize(const std::string& xml) {
  int depth = 0;
  int links = 0;
  for (size_t i = 0; i + 1 < xml.size(); ++i) {
    if (xml[i] == '<' && xml[i + 1] != '?' && xml[i + 1] != '!')
      depth += xml[i + 1] == '/' ? -1 : 1;
    if (xml[i] == '/' && xml[i + 1] == '>') depth = std::max(depth - 1, 0);
    if (depth > kMaxXmlDepth)
      return Invalid("its elements are nested over ", kMaxXmlDepth, " deep");
    if (xml[i] == '<' && xml.compare(i, 5, "<link") == 0 && ++links > kMaxUrdfLinks) {
      return Invalid("it has over ", kMaxUrdfLinks, " links");
    }
  }
  return absl::OkStatus();
}

absl::Status XacroError() {
  return Invalid("it is a xacro template; expand it first, as in xacro rover.xacro > rover.urdf");
}

// Returns the errors that urdfdom would only log.
absl::StatusOr<std::shared_ptr<urdf::ModelInterface>> ParseUrdf(const std::string& bytes,
                                                                ImportNotes& notes) {
  RODASOLO_ASSIGN_OR_RETURN(const std::string text, DecodeText(bytes));
  const std::string xml = WithoutXmlComments(text);
  if (absl::StrContains(xml, "<xacro:")) return XacroError();
  if (!absl::StrContains(xml, "<robot")) {
    if (absl::StrContains(xml, "<sdf")) return Invalid("it is SDF; convert it to URDF");
    return Invalid("it has no <robot> element, so it is not URDF");
  }
  RODASOLO_RETURN_IF_ERROR(CheckXmlSize(xml));

  std::vector<std::string> errors;
  urdf::ModelInterfaceSharedPtr model = UrdfErrorLog::Parse(xml, errors);
  if (!errors.empty() && absl::StrContains(xml, "${")) return XacroError();
  // urdfdom skips the bad parts of a link. A missing shape can be estimated, but a mass cannot.
  const bool lost_mass = absl::StrContains(absl::StrJoin(errors, ""), "parse inertial");
  errors.resize(std::min<size_t>(errors.size(), 4));
  if (model == nullptr || lost_mass) {
    return Invalid("it is not valid URDF: ", absl::StrJoin(errors, "; "));
  }
  if (!errors.empty()) notes.Add("skipped what could not be read", absl::StrJoin(errors, "; "));
  for (const char* tag : {"<gazebo", "<transmission", "<ros2_control"}) {
    if (absl::StrContains(xml, tag)) notes.Add("ignored the elements", absl::StrCat(tag, ">"));
  }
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

absl::Status AddUrdfLink(const urdf::Link& link, const UrdfFrame& frame, UrdfBody& body) {
  const std::string name = link.collision_array.empty() ? "" : Utf8Name(link.name);
  for (const auto& part : link.collision_array) {
    if (!part->geometry) continue;
    body.collisions.push_back(ShapeOf(*part->geometry, frame.Then(part->origin), name));
  }
  for (const auto& part : link.visual_array) {
    if (!part->geometry) continue;
    body.visuals.push_back(ShapeOf(*part->geometry, frame.Then(part->origin), ""));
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
  if (in.type == urdf::Joint::CONTINUOUS || (!joint.is_prismatic && range > kContinuousRange))
    return body;
  if (range < 0) return Invalid("joint ", Quoted(in.name), " has its lower limit above its upper");
  // CAD exporters write a wheel's joint as revolute, with limits of 0 or of one turn.
  const bool is_axle =
      !joint.is_prismatic && joint.IsAlong(Vec3::UnitY()) && body.NameContains("wheel");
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

bool UrdfBody::NameContains(const char* word) const {
  return absl::StrContains(absl::AsciiStrToLower(name + " " + joint.name), word);
}

absl::StatusOr<UrdfBodies> ReadUrdfBodies(const std::string& bytes, ImportNotes& notes) {
  RODASOLO_ASSIGN_OR_RETURN(const auto model, ParseUrdf(bytes, notes));
  struct Visit {
    const urdf::Link* link;
    UrdfFrame frame;
    int body;
  };
  std::vector<Visit> visits = {{model->getRoot().get(), {}, 0}};
  UrdfBodies bodies = {{.name = Utf8Name(model->getRoot()->name)}};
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
