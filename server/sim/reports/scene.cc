#include "sim/reports/scene.h"

#include "collision/mesh/mesh.h"
#include "io/wire/geometry.h"
#include "io/wire/setup.h"
#include "rodasolo/v1/simulation_service.pb.h"
#include "sim/soil_query.h"
#include "sim/world.h"

namespace rodasolo {
namespace {

void DescribeRover(const std::string& name, const RoverModel& model, uint32_t& next_wheel,
                   v1::RoverShape* out) {
  out->set_name(name);
  ToProto(Vec3(2 * model.box.half_size), out->mutable_size());
  ToProto(model.box.center, out->mutable_box_center());
  out->set_mass(model.mass);
  for (int j = 0; j < model.link_count; ++j) {
    const JointModel& joint = model.joints[j];
    v1::LinkShape* link = out->add_links();
    link->set_name(joint.name);
    if (joint.parent != kBase) link->set_parent(joint.parent);
    link->set_joint(joint.prismatic ? v1::JOINT_KIND_PRISMATIC : v1::JOINT_KIND_REVOLUTE);
    Vec3 position = Vec3::Zero();
    for (const int above : joint.chain) position += model.joints[above].origin;
    ToProto(position, link->mutable_position());
    ToProto(joint.axis, link->mutable_axis());
  }
  for (const WheelModel& wheel : model.wheels) {
    v1::MountedWheel* mounted = out->add_wheels();
    ToProto(ShapeOf(name, wheel, next_wheel++), mounted->mutable_shape());
    if (wheel.carrier != kBase) mounted->set_parent(wheel.carrier);
    ToProto(wheel.position, mounted->mutable_position());
  }
}

bool SendTriangles(const TriangleMesh& mesh, const SceneSink& send) {
  constexpr size_t kPerChunk = kChunkBytes / (9 * sizeof(float));
  v1::GetSceneResponse part;
  for (uint32_t face = 0; face < mesh.size(); ++face) {
    for (const Vec3& corner : mesh.CornersOf(face)) {
      for (const double x : corner) part.mutable_triangles()->add_corners(static_cast<float>(x));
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
  MotionToProto(body.motion, out->mutable_motion());
  if (const auto* mesh = std::get_if<std::shared_ptr<const TriangleMesh>>(&body.shape)) {
    out->set_triangles(static_cast<uint32_t>((*mesh)->size()));
    return send(part) && SendTriangles(**mesh, send);
  }
  if (const auto* box = std::get_if<BoxGeometry>(&body.shape)) {
    ToProto(Vec3(2 * box->half_size), out->mutable_box());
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
