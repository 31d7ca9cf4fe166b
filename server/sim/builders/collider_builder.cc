#include "sim/builders/collider_builder.h"

#include <map>
#include <memory>
#include <set>

#include "base/error.h"
#include "collision/convex/hull.h"
#include "collision/mesh/mesh.h"
#include "io/meshes/mesh_keys.h"
#include "io/wire/geometry.h"
#include "io/wire/shapes.h"

namespace rodasolo {
namespace {

// A solid, and where its origin lies in the frame that the user gave its shape in.
struct PlacedSolid {
  std::shared_ptr<const ConvexSolid> solid;
  Vec3 origin = Vec3::Zero();  // m.
};

PlacedSolid Centred(Geometry geometry) {
  return {std::make_shared<ConvexSolid>(std::move(geometry))};
}

absl::StatusOr<PlacedSolid> HullAround(std::span<const Vec3> points, const std::string& path) {
  const absl::StatusOr<PlacedHull> hull = ConvexHullOf(points);
  if (!hull.ok()) return AtField(hull.status(), path, "");
  return PlacedSolid{std::make_shared<ConvexSolid>(hull->geometry), hull->centroid};
}

absl::StatusOr<PlacedSolid> SolidOf(const v1::Collider& in, const std::string& path) {
  if (in.has_box()) return Centred(BoxGeometry{FromProto(in.box()) / 2});
  if (in.has_sphere()) return Centred(SphereGeometry{in.sphere()});
  if (in.has_cylinder())
    return Centred(CylinderGeometry{in.cylinder().radius(), in.cylinder().length() / 2});
  if (!in.has_hull())
    return InvalidField(path, " has no shape; give it a box, a sphere, a cylinder or a mesh");
  RODASOLO_ASSIGN_OR_RETURN(const IndexedMesh mesh, MeshFromProto(in.hull(), path + ".hull"));
  return HullAround(mesh.vertices, path + ".hull");
}

class ColliderBuilder {
 public:
  ColliderBuilder(const v1::Chassis& chassis, RoverModel& model)
      : chassis_(chassis), model_(model) {
    for (const WheelModel& wheel : model.wheels) names_.insert(wheel.name);
    if (model.box_collides) names_.insert("chassis");
  }

  // `origin` (m) is where the colliders' positions start from, in the link's frame.
  absl::Status Add(const google::protobuf::RepeatedPtrField<v1::Collider>& colliders, int link,
                   const Vec3& origin, const std::string& path) {
    for (int i = 0; i < colliders.size(); ++i) {
      const v1::Collider& in = colliders[i];
      const std::string item = ItemPath(path, "colliders", i);
      RODASOLO_ASSIGN_OR_RETURN(const PlacedSolid shape, SolidOf(in, item));
      const std::string& name = in.name();
      if (!names_.insert(name).second) {
        return InvalidField(item + ".name", " is \"", name,
                            "\", as another collider or a wheel is named; give it its own name");
      }
      const Mat3 rotation = OrientationOfAngles(in.rotation_deg()).toRotationMatrix();
      model_.colliders.push_back(
          {.link = link,
           .friction = in.has_friction() ? in.friction() : chassis_.friction(),
           .solid = shape.solid,
           .position = origin + FromProto(in.position()) + rotation * shape.origin,
           .rotation = rotation,
           .name = name});
    }
    return absl::OkStatus();
  }

 private:
  const v1::Chassis& chassis_;
  RoverModel& model_;
  std::set<std::string> names_;
};

absl::StatusOr<PlacedSolid> SolidOf(const TerrainBody& body, const std::string& path,
                                    std::map<const TriangleMesh*, PlacedSolid>& hulls) {
  if (const auto* box = std::get_if<BoxGeometry>(&body.shape)) return Centred(*box);
  if (const auto* sphere = std::get_if<SphereGeometry>(&body.shape)) return Centred(*sphere);
  if (const auto* cylinder = std::get_if<CylinderGeometry>(&body.shape)) return Centred(*cylinder);
  const TriangleMesh& mesh = *std::get<std::shared_ptr<const TriangleMesh>>(body.shape);
  if (const auto known = hulls.find(&mesh); known != hulls.end()) return known->second;
  std::vector<Vec3> points;
  for (uint32_t face = 0; face < mesh.size(); ++face) {
    for (const Vec3& corner : mesh.CornersOf(face)) points.push_back(corner);
  }
  RODASOLO_ASSIGN_OR_RETURN(hulls[&mesh], HullAround(points, path + ".mesh"));
  return hulls[&mesh];
}

}  // namespace

absl::Status BuildColliders(const v1::Rover& rover, const std::string& path, RoverModel& model) {
  const v1::Chassis& chassis = rover.chassis();
  ColliderBuilder builder(chassis, model);
  RODASOLO_RETURN_IF_ERROR(builder.Add(chassis.colliders(), kBase,
                                       -FromProto(chassis.center_of_mass()), path + ".chassis"));
  for (int j = 0; j < rover.links_size(); ++j) {
    const v1::Link& link = rover.links(j);
    RODASOLO_RETURN_IF_ERROR(
        builder.Add(link.colliders(), j, Vec3::Zero(), ItemPath(path, "links", j)));
  }
  if (model.wheels.empty() && model.colliders.empty() && !model.box_collides) {
    return InvalidField(path, " has nothing to stand on; give it wheels or colliders");
  }
  return absl::OkStatus();
}

absl::Status BuildLooseBodies(const Terrain& terrain, std::vector<Rover>& members) {
  std::map<const TriangleMesh*, PlacedSolid> hulls;
  for (uint32_t i = 0; i < terrain.bodies().size(); ++i) {
    const TerrainBody& body = terrain.bodies()[i];
    if (!body.mass) continue;
    RODASOLO_ASSIGN_OR_RETURN(
        const PlacedSolid shape,
        SolidOf(body, IndexPath("terrain.bodies", static_cast<int>(i)), hulls));
    const std::string name = terrain.NameOf(i + 1);
    auto model = std::make_shared<RoverModel>();
    model->base_mass = *body.mass;
    model->base_inertia = *body.mass * MassPropertiesOf(shape.solid->geometry()).inertia;
    model->surface_id = i + 1;
    model->box_collides = false;
    model->colliders = {{.friction = body.friction, .solid = shape.solid, .name = name}};
    model->shape_origin = -shape.origin;
    CompleteRoverModel(*model);

    Rover& member = members.emplace_back(name, std::move(model));
    Motion& motion = member.state.body.base = body.motion;
    motion.position += motion.orientation * shape.origin;
    motion.linear_velocity = body.motion.VelocityAt(motion.position);
    member.UpdateKinematics();
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
