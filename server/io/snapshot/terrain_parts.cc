#include "io/snapshot/terrain_parts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "collision/heightfield/grid.h"
#include "io/scenario/size_limits.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

absl::Status WriteMesh(const TriangleMesh& mesh, uint32_t index, const PartSink& write) {
  constexpr size_t kPerPart = kChunkBytes / (9 * sizeof(double));
  v1::SnapshotPart part;
  v1::SavedTriangles* triangles = part.mutable_triangles();
  triangles->set_mesh(index);
  for (uint32_t face = 0; face < mesh.size(); ++face) {
    if (face > 0 && face % kPerPart == 0) {
      RODASOLO_RETURN_IF_ERROR(write(part));
      triangles->clear_corners();
    }
    for (const Vec3& corner : mesh.CornersOf(face)) {
      triangles->mutable_corners()->Add(corner.data(), corner.data() + 3);
    }
  }
  return write(part);
}

absl::Status WriteBodies(const std::vector<TerrainBody>& bodies, const PartSink& write) {
  std::map<const TriangleMesh*, uint32_t> meshes;
  for (const TerrainBody& body : bodies) {
    const auto* mesh = std::get_if<std::shared_ptr<const TriangleMesh>>(&body.shape);
    const auto index = static_cast<uint32_t>(meshes.size());
    if (mesh == nullptr || !meshes.emplace(mesh->get(), index).second) continue;
    RODASOLO_RETURN_IF_ERROR(WriteMesh(**mesh, index, write));
  }
  for (const auto& [shape, motion, friction, sensor, name, mass] : bodies) {
    v1::SnapshotPart part;
    v1::SavedBody* out = part.mutable_body();
    if (const auto* box = std::get_if<BoxGeometry>(&shape)) {
      ToProto(box->half_size, out->mutable_half_box());
    } else if (const auto* sphere = std::get_if<SphereGeometry>(&shape)) {
      out->set_sphere(sphere->radius);
    } else if (const auto* cylinder = std::get_if<CylinderGeometry>(&shape)) {
      out->mutable_cylinder()->set_radius(cylinder->radius);
      out->mutable_cylinder()->set_length(2 * cylinder->half_length);
    } else {
      out->set_mesh(meshes[std::get<std::shared_ptr<const TriangleMesh>>(shape).get()]);
    }
    MotionToProto(motion, out->mutable_motion());
    out->set_friction(friction);
    out->set_sensor(sensor);
    out->set_name(name);
    if (mass) out->set_mass(*mass);
    RODASOLO_RETURN_IF_ERROR(write(part));
  }
  return absl::OkStatus();
}

std::string SerializeWithoutHeights(const Terrain& terrain) {
  v1::Surface surface;
  ToProto(terrain.surface(), &surface);
  std::string bytes = surface.SerializeAsString();
  std::ignore = WriteBodies(terrain.bodies(), [&bytes](const v1::SnapshotPart& part) {
    part.AppendToString(&bytes);
    return absl::OkStatus();
  });
  return bytes;
}

}  // namespace

absl::Status WriteTerrain(const Terrain& terrain, const PartSink& write) {
  v1::SnapshotPart part;
  ToProto(terrain.surface(), part.mutable_surface());
  absl::Status status = write(part);
  RODASOLO_RETURN_IF_ERROR(status);
  SendHeights(terrain.surface(), part.mutable_heights(), [&] {
    status = write(part);
    return status.ok();
  });
  RODASOLO_RETURN_IF_ERROR(status);
  return WriteBodies(terrain.bodies(), write);
}

bool SameTerrain(const Terrain& a, const Terrain& b) {
  if (&a.bodies() == &b.bodies()) return true;  // One is a copy of the other.
  if (SerializeWithoutHeights(a) != SerializeWithoutHeights(b)) return false;
  using Grid = std::shared_ptr<const HeightGrid>;
  if (!std::holds_alternative<Grid>(a.surface())) return true;
  const std::vector<double>& first = std::get<Grid>(a.surface())->heights;
  const std::vector<double>& second = std::get<Grid>(b.surface())->heights;
  return std::ranges::equal(
      first, second, [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); });
}

absl::Status TerrainReader::Add(const v1::SnapshotPart& part) {
  if (part.has_surface()) {
    const v1::Surface& surface = part.surface();
    if (uint64_t{surface.grid().columns()} * surface.grid().rows() > kMaxGridNodes) {
      return InvalidField("surface.grid", " has over ", kMaxGridNodes, " nodes");
    }
    RODASOLO_ASSIGN_OR_RETURN(surface_, SurfaceReader::Begin(surface, "surface", limits_));
  } else if (part.has_heights()) {
    return surface_ ? surface_->Add(part.heights()) : Invalid("heights came before their grid");
  } else if (part.has_triangles()) {
    return AddTriangles(part.triangles());
  } else if (part.has_body()) {
    return AddBody(part.body());
  }
  return absl::OkStatus();
}

absl::Status TerrainReader::AddTriangles(const v1::SavedTriangles& in) {
  if (in.mesh() == triangles_.size()) triangles_.emplace_back();
  if (uint64_t{in.mesh()} + 1 != triangles_.size() || !bodies_.empty()) {
    return Invalid("the triangles of mesh ", in.mesh(), " are out of order");
  }
  const auto in_range = [](double x) { return std::abs(x) <= kMaxMagnitude; };
  if (in.corners_size() % 9 != 0 || !std::ranges::all_of(in.corners(), in_range)) {
    return Invalid("mesh ", in.mesh(), " has a corner that is missing or not finite");
  }
  const uint64_t count = triangles_.back().size() + in.corners_size() / 9;
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits_.CheckTerrainNodes(count), "a mesh "));
  RODASOLO_RETURN_IF_ERROR(Prefixed(limits_.CheckMemory(count * kBytesPerTriangle), "a mesh "));
  for (int i = 0; i < in.corners_size(); i += 9) {
    const double* xyz = in.corners().data() + i;
    triangles_.back().push_back({Vec3(xyz), Vec3(xyz + 3), Vec3(xyz + 6)});
  }
  return absl::OkStatus();
}

absl::Status TerrainReader::AddBody(const v1::SavedBody& in) {
  while (meshes_.size() < triangles_.size()) {
    meshes_.push_back(
        std::make_shared<const TriangleMesh>(std::exchange(triangles_[meshes_.size()], {})));
  }
  const std::string path = IndexPath("bodies", static_cast<int>(bodies_.size()));
  RODASOLO_RETURN_IF_ERROR(CheckRules(in, path));
  TerrainBody body{.friction = in.friction(), .sensor = in.sensor(), .name = in.name()};
  Merge(in.motion(), body.motion);
  if (in.has_mass()) {
    if (in.sensor()) return InvalidField(path, " is a sensor with a mass");
    if (++loose_ > kMaxLooseBodies) {
      return absl::ResourceExhaustedError(
          absl::StrCat("it has over ", kMaxLooseBodies, " loose bodies"));
    }
    RODASOLO_RETURN_IF_ERROR(
        Prefixed(limits_.CheckWheels(loose_), "counting loose bodies as wheels, it "));
    body.mass = in.mass();
  }
  if (in.has_half_box()) {
    body.shape = BoxGeometry{FromProto(in.half_box())};
  } else if (in.has_sphere()) {
    body.shape = SphereGeometry{in.sphere()};
  } else if (in.has_cylinder()) {
    body.shape = CylinderGeometry{in.cylinder().radius(), in.cylinder().length() / 2};
  } else if (in.has_mesh() && in.mesh() < meshes_.size() && meshes_[in.mesh()]->size() > 0) {
    body.shape = meshes_[in.mesh()];
  } else {
    return InvalidField(path, " has no shape");
  }
  bodies_.push_back(std::move(body));
  return absl::OkStatus();
}

absl::StatusOr<Terrain> TerrainReader::Finish() {
  if (!surface_) return Invalid("it has no surface");
  RODASOLO_ASSIGN_OR_RETURN(const Surface surface, surface_->Finish());
  return Terrain(surface, std::move(bodies_));
}

}  // namespace rodasolo
