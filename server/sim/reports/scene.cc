#include "sim/reports/scene.h"

#include "collision/mesh/mesh.h"
#include "io/wire/geometry.h"
#include "io/wire/setup.h"
#include "io/wire/shapes.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "sim/soil_query.h"
#include "sim/world.h"

namespace rodasolo {
namespace {

// m, with every joint at 0.
Vec3 OriginOf(const RoverModel& model, int link) {
  Vec3 origin = Vec3::Zero();
  if (link == kBase) return origin;
  for (const int above : model.joints[link].chain) origin += model.joints[above].origin;
  return origin;
}

void DescribeRover(const std::string& name, const RoverModel& model, uint32_t& next_wheel,
                   v1::RoverShape* out) {
  out->set_name(name);
  ToProto(Vec3(2 * model.box.half_size), out->mutable_size());
  ToProto(model.box.center, out->mutable_box_center());
  out->set_mass(model.mass);
  out->set_box_is_bounds(!model.box_collides &&
                         std::ranges::any_of(model.bodies(), [](const Collider& body) {
                           return body.link == kBase && !body.span;
                         }));
  for (int j = 0; j < model.link_count; ++j) {
    const JointModel& joint = model.joints[j];
    v1::LinkShape* link = out->add_links();
    link->set_name(joint.name);
    if (joint.parent != kBase) link->set_parent(joint.parent);
    link->set_joint(joint.prismatic ? v1::JOINT_KIND_PRISMATIC : v1::JOINT_KIND_REVOLUTE);
    ToProto(OriginOf(model, j), link->mutable_position());
    ToProto(joint.axis, link->mutable_axis());
  }
  for (const WheelModel& wheel : model.wheels) {
    v1::MountedWheel* mounted = out->add_wheels();
    ToProto(ShapeOf(name, wheel, next_wheel++), mounted->mutable_shape());
    if (wheel.carrier != kBase) mounted->set_parent(wheel.carrier);
    ToProto(wheel.position, mounted->mutable_position());
    if (wheel.axle != Vec3::UnitY()) ToProto(wheel.axle, mounted->mutable_axle());
  }
  for (const Collider& collider : model.bodies()) {
    if (collider.is_envelope || collider.span) continue;
    v1::MountedCollider* mounted = out->add_colliders();
    mounted->set_name(collider.name);
    ToProto(collider.solid->geometry(), mounted->mutable_geometry());
    if (collider.link != kBase) mounted->set_parent(collider.link);
    ToProto(Vec3(OriginOf(model, collider.link) + collider.position), mounted->mutable_position());
    ToProto(Quat(collider.rotation.value_or(Mat3::Identity())), mounted->mutable_orientation());
  }
  for (const BeltModel& belt : model.belts) {
    v1::BeltShape* shape = out->add_belts();
    shape->mutable_wheels()->Assign(belt.wheels.begin(), belt.wheels.end());
    shape->set_width(belt.width);
  }
}

// m, in the body's frame. Triangles are sent in single precision, so a mesh in map coordinates is
// sent about its middle. A body that turns keeps its origin, which its motion refers to.
Vec3 DrawingOriginOf(const TerrainBody& body) {
  constexpr double kMapDistance = 1000;  // m.
  const auto* mesh = std::get_if<std::shared_ptr<const TriangleMesh>>(&body.shape);
  if (mesh == nullptr || body.mass || !body.motion.angular_velocity.isZero(0)) return Vec3::Zero();
  const Bounds bounds = (*mesh)->bounds();
  if (bounds.OffsetFrom(Vec3::Zero()).norm() < kMapDistance) return Vec3::Zero();
  return (bounds.low + bounds.high) / 2;
}

bool SendTriangles(const TriangleMesh& mesh, const Vec3& origin, const SceneSink& send) {
  constexpr size_t kPerChunk = kChunkBytes / (9 * sizeof(float));
  v1::GetSceneResponse part;
  for (uint32_t face = 0; face < mesh.size(); ++face) {
    for (const Vec3& corner : mesh.CornersOf(face)) {
      for (const double x : Vec3(corner - origin)) {
        part.mutable_triangles()->add_corners(static_cast<float>(x));
      }
    }
    if ((face + 1) % kPerChunk != 0 && face + 1 < mesh.size()) continue;
    if (!send(part)) return false;
    part.Clear();
  }
  return true;
}

bool SendBody(const TerrainBody& body, const std::string& name, const SceneSink& send) {
  v1::GetSceneResponse part;
  v1::BodyShape* out = part.mutable_body();
  out->set_name(name);
  out->set_sensor(body.sensor);
  out->set_loose(body.mass.has_value());
  const Vec3 origin = DrawingOriginOf(body);
  Motion motion = body.motion;
  motion.position += motion.orientation * origin;
  MotionToProto(motion, out->mutable_motion());
  if (const auto* mesh = std::get_if<std::shared_ptr<const TriangleMesh>>(&body.shape)) {
    out->set_triangles(static_cast<uint32_t>((*mesh)->size()));
    return send(part) && SendTriangles(**mesh, origin, send);
  }
  if (const auto* box = std::get_if<BoxGeometry>(&body.shape)) {
    ToProto(Vec3(2 * box->half_size), out->mutable_box());
  } else if (const auto* cylinder = std::get_if<CylinderGeometry>(&body.shape)) {
    out->mutable_cylinder()->set_radius(cylinder->radius);
    out->mutable_cylinder()->set_length(2 * cylinder->half_length);
  } else {
    out->set_sphere(std::get<SphereGeometry>(body.shape).radius);
  }
  return send(part);
}

}  // namespace

Scene::Scene(const World& world) : terrain_(std::make_shared<Terrain>(world.terrain())) {
  for (const Rover& rover : world.rovers()) {
    rovers_.push_back(rover.model);
    names_.push_back(rover.name);
  }
  for (const Rover& body : world.loose_bodies()) loose_bodies_.push_back(body.model);
}

bool Scene::Send(const SceneSink& send) const {
  uint32_t next_wheel = 0;
  for (size_t i = 0; i < rovers_.size(); ++i) {
    v1::GetSceneResponse part;
    DescribeRover(names_[i], *rovers_[i], next_wheel, part.mutable_rover());
    if (!send(part)) return false;
  }
  uint32_t surface_id = 0;
  for (const TerrainBody& body : terrain_->bodies()) {
    if (!SendBody(body, terrain_->NameOf(++surface_id), send)) return false;
  }
  return true;
}

}  // namespace rodasolo
