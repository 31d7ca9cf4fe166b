#include "io/wire/setup.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "base/error.h"
#include "io/wire/contact.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"
#include "io/wire/shapes.h"

namespace rodasolo {
namespace {

constexpr uint64_t kMaxStreamedNodes = uint64_t{1} << 29;  // 4 GiB of heights.

absl::Status CheckGridLayout(const v1::Grid& grid, const std::string& path,
                             const ResourceLimits& limits) {
  if (grid.columns() < 2 || grid.rows() < 2 ||
      uint64_t{grid.columns()} * grid.rows() > kMaxStreamedNodes) {
    return InvalidField(path, " has ", grid.columns(), " × ", grid.rows(),
                        " nodes; it must have at least 2 × 2, and at most ", kMaxStreamedNodes,
                        " in all");
  }
  RODASOLO_RETURN_IF_ERROR(
      AtField(limits.CheckTerrainNodes(uint64_t{grid.columns()} * grid.rows()), path, " "));
  if (grid.cell().x() <= 0 || grid.cell().y() <= 0) {
    return InvalidField(path + ".cell", " is ", grid.cell().x(), " × ", grid.cell().y(),
                        "; both must be above 0 (metres)");
  }
  return absl::OkStatus();
}

template <typename Element>
std::string_view ArrayBytes(const std::vector<Element>& array) {
  return {reinterpret_cast<const char*>(array.data()), array.size() * sizeof(Element)};
}

// Returns the distinct meshes, which the wheels' `mesh_index` refers to.
std::vector<const IndexedMesh*> ToProtoWithoutShapes(const SoilSetup& in, v1::SoilSetup* out) {
  out->Clear();
  out->set_simulation(in.simulation);
  out->set_epoch(in.epoch);
  out->set_gravity(in.gravity);
  out->set_dt(in.dt);
  ToProto(in.surface, out->mutable_surface());
  std::vector<const IndexedMesh*> meshes;
  std::map<const IndexedMesh*, uint32_t> by_address;
  std::map<std::pair<std::string_view, std::string_view>, uint32_t> by_content;
  for (const WheelShape& wheel : in.wheels) {
    v1::WheelShape* shape = out->add_wheels();
    ToProto(wheel, shape);
    const IndexedMesh* mesh = wheel.mesh.get();
    if (mesh == nullptr) continue;
    if (!by_address.contains(mesh)) {
      const auto [entry, is_new] = by_content.try_emplace(
          {ArrayBytes(mesh->vertices), ArrayBytes(mesh->triangles)}, meshes.size());
      if (is_new) meshes.push_back(mesh);
      by_address[mesh] = entry->second;
    }
    shape->set_mesh_index(by_address[mesh]);
  }
  return meshes;
}

// A v1::SoilSetup with only these. It stops early once it has over `max_bytes`. Serialized messages
// merge when they are joined, so only one shape at a time is held as a message.
std::string SerializeShapes(const std::vector<ColliderShape>& bodies,
                            const std::vector<const IndexedMesh*>& meshes, size_t max_bytes) {
  std::string bytes;
  v1::SoilSetup one;
  const auto append = [&] {
    one.AppendToString(&bytes);
    one.Clear();
    return bytes.size() <= max_bytes;
  };
  for (const ColliderShape& body : bodies) {
    v1::ColliderShape* out = one.add_bodies();
    out->set_id(body.id);
    out->set_name(body.name);
    ToProto(body.geometry, out->mutable_geometry());
    out->set_friction(body.friction);
    out->set_link(body.link);
    out->set_is_belt(body.is_belt);
    out->set_is_loose(body.is_loose);
    GrousersToProto(body.grousers, out);
    if (!append()) return bytes;
  }
  for (const IndexedMesh* mesh : meshes) {
    ToProto(*mesh, one.add_meshes());
    if (!append()) return bytes;
  }
  return bytes;
}

absl::StatusOr<std::vector<WheelShape>> WheelShapesFromProto(const v1::SoilSetup& in) {
  std::vector<std::shared_ptr<const IndexedMesh>> meshes;
  for (int i = 0; i < in.meshes_size(); ++i) {
    const std::string path = IndexPath("setup.meshes", i);
    RODASOLO_ASSIGN_OR_RETURN(IndexedMesh mesh, MeshFromProto(in.meshes(i), path));
    if (mesh.triangles.empty()) {
      return InvalidField(path, " has no triangles; give the wheel's surface, or leave it out");
    }
    meshes.push_back(std::make_shared<const IndexedMesh>(std::move(mesh)));
  }
  std::vector<WheelShape> wheels;
  std::set<uint32_t> ids;
  for (int i = 0; i < in.wheels_size(); ++i) {
    const v1::WheelShape& wheel = in.wheels(i);
    if (wheel.radius() <= 0 || wheel.width() <= 0) {
      return InvalidField(IndexPath("setup.wheels", i), " has a radius of ", wheel.radius(),
                          " and a width of ", wheel.width(), "; both must be above 0 (metres)");
    }
    if (wheel.has_mesh_index() && wheel.mesh_index() >= meshes.size()) {
      return InvalidField(IndexPath("setup.wheels", i) + ".mesh_index", " is ", wheel.mesh_index(),
                          "; it must be below ", meshes.size(), ", the number of setup.meshes");
    }
    if (!ids.insert(wheel.id()).second) {
      return Invalid("two of setup.wheels have the id ", wheel.id(), "; give each its own");
    }
    wheels.push_back({wheel.id(), wheel.name(), wheel.radius(), wheel.width(),
                      FromProto(wheel.grousers()),
                      wheel.has_mesh_index() ? meshes[wheel.mesh_index()] : nullptr});
  }
  return wheels;
}

absl::StatusOr<std::vector<ColliderShape>> ColliderShapesFromProto(const v1::SoilSetup& in) {
  std::vector<ColliderShape> bodies;
  std::set<uint32_t> ids;
  std::map<std::string, Geometry> known;  // By their serialized messages.
  for (int i = 0; i < in.bodies_size(); ++i) {
    const v1::ColliderShape& body = in.bodies(i);
    const std::string path = IndexPath("setup.bodies", i);
    if (body.friction() < 0) {
      return InvalidField(path + ".friction", " is ", body.friction(), "; it must be at least 0");
    }
    if (!ids.insert(body.id()).second) {
      return Invalid("two of setup.bodies have the id ", body.id(), "; give each its own");
    }
    const auto [entry, is_new] = known.try_emplace(body.geometry().SerializeAsString());
    if (is_new) {
      RODASOLO_ASSIGN_OR_RETURN(entry->second,
                                GeometryFromProto(body.geometry(), path + ".geometry"));
    }
    bodies.push_back({body.id(), body.name(), entry->second, body.friction(), body.link(),
                      body.is_belt(), FromProto(body.grousers()), body.is_loose()});
  }
  return bodies;
}

}  // namespace

void ToProto(const WheelShape& in, v1::WheelShape* out) {
  out->Clear();
  out->set_id(in.id);
  out->set_name(in.name);
  out->set_radius(in.radius);
  out->set_width(in.width);
  GrousersToProto(in.grousers, out);
}

void ToProto(const SoilTraits& in, const std::string& name, v1::SoilTraits* out) {
  out->Clear();
  out->set_name(name);
  out->set_memory(in.memory == SoilMemory::kStateless  ? v1::SOIL_MEMORY_STATELESS
                  : in.memory == SoilMemory::kRollback ? v1::SOIL_MEMORY_ROLLBACK
                                                       : v1::SOIL_MEMORY_FORWARD_ONLY);
  if (in.max_dt) out->set_max_dt(*in.max_dt);
  out->set_owns_geometry(in.owns_geometry);
  out->set_holds_suspension(in.holds_suspension);
  out->set_ignores_grousers(in.ignores_grousers);
  out->set_partial_queries(in.partial_queries);
  out->set_takes_bodies(in.takes_bodies);
  out->set_flattens_tyres(in.flattens_tyres);
}

absl::StatusOr<SoilTraits> TraitsFromProto(const v1::SoilTraits& in) {
  SoilTraits out{.owns_geometry = in.owns_geometry(),
                 .holds_suspension = in.holds_suspension(),
                 .ignores_grousers = in.ignores_grousers(),
                 .partial_queries = in.partial_queries(),
                 .takes_bodies = in.takes_bodies(),
                 .flattens_tyres = in.flattens_tyres()};
  // An unknown kind from a later release is treated as forward-only, the weakest guarantee.
  if (in.memory() == v1::SOIL_MEMORY_STATELESS) out.memory = SoilMemory::kStateless;
  if (in.memory() == v1::SOIL_MEMORY_ROLLBACK) out.memory = SoilMemory::kRollback;
  if (in.has_max_dt()) {
    if (!(in.max_dt() > 0)) {
      return Invalid("a max_dt of ", in.max_dt(), "; it must be above 0 (seconds), or absent");
    }
    if (std::isfinite(in.max_dt())) out.max_dt = in.max_dt();
  }
  return out;
}

void ToProto(const Surface& in, v1::Surface* out) {
  out->Clear();
  if (const auto* plane = std::get_if<GroundPlane>(&in)) {
    ToProto(plane->point, out->mutable_plane()->mutable_point());
    ToProto(plane->normal, out->mutable_plane()->mutable_normal());
  } else if (const auto* grid = std::get_if<std::shared_ptr<const HeightGrid>>(&in)) {
    out->mutable_grid()->set_columns((*grid)->columns);
    out->mutable_grid()->set_rows((*grid)->rows);
    ToProto((*grid)->cell, out->mutable_grid()->mutable_cell());
    ToProto((*grid)->corner, out->mutable_grid()->mutable_corner());
  }
}

void ToProto(const SoilSetup& in, v1::SoilSetup* out) {
  const std::vector<const IndexedMesh*> meshes = ToProtoWithoutShapes(in, out);
  if (meshes.empty() && in.bodies.empty()) return;
  const size_t room = kChunkBytes - std::min(kChunkBytes, out->ByteSizeLong());
  const std::string shapes = SerializeShapes(in.bodies, meshes, room);
  out->set_shapes_withheld(shapes.size() > room || !out->MergeFromString(shapes));
}

std::string ToProtoWithShapesApart(const SoilSetup& in, v1::SoilSetup* out) {
  std::string shapes = SerializeShapes(in.bodies, ToProtoWithoutShapes(in, out), SIZE_MAX);
  out->set_shape_bytes(shapes.size());
  return shapes;
}

bool SendHeights(const Surface& surface, v1::HeightChunk* chunk,
                 const std::function<bool()>& send) {
  const auto* grid = std::get_if<std::shared_ptr<const HeightGrid>>(&surface);
  if (grid == nullptr) return true;
  for (std::span<const double> rest = (*grid)->heights; !rest.empty();) {
    const auto part = rest.first(std::min(rest.size(), kChunkBytes / sizeof(double)));
    chunk->mutable_heights()->Assign(part.begin(), part.end());
    if (!send()) return false;
    rest = rest.subspan(part.size());
  }
  return true;
}

absl::StatusOr<SurfaceReader> SurfaceReader::Begin(const v1::Surface& in, const std::string& path,
                                                   const ResourceLimits& limits) {
  RODASOLO_RETURN_IF_ERROR(CheckRules(in, path));
  SurfaceReader reader;
  if (in.has_plane()) {
    GroundPlane plane{.point = FromProto(in.plane().point())};
    if (in.plane().has_normal()) plane.normal = FromProto(in.plane().normal());
    // A normal that is unit length within rounding keeps its bits.
    if (std::abs(plane.normal.squaredNorm() - 1) >= 1e-12) plane.normal.normalize();
    reader.surface_ = plane;
  } else if (in.has_grid()) {
    RODASOLO_RETURN_IF_ERROR(CheckGridLayout(in.grid(), path + ".grid", limits));
    // The heights are not reserved, so a declared size alone allocates nothing.
    reader.grid_ = std::make_shared<HeightGrid>(HeightGrid{
        .columns = static_cast<int>(in.grid().columns()),
        .rows = static_cast<int>(in.grid().rows()),
        .cell = FromProto(in.grid().cell()),
        .corner = FromProto(in.grid().corner()),
    });
    reader.surface_ = reader.grid_;
  }
  return reader;
}

size_t SurfaceReader::Nodes() const {
  return static_cast<size_t>(grid_->columns) * static_cast<size_t>(grid_->rows);
}

absl::Status SurfaceReader::Add(const v1::HeightChunk& chunk) {
  if (grid_ == nullptr) return Invalid("heights came, but the surface is not a grid");
  std::vector<double>& heights = grid_->heights;
  if (heights.size() + chunk.heights().size() > Nodes()) {
    return Invalid("more heights came than the grid's ", grid_->columns, " × ", grid_->rows);
  }
  for (const double height : chunk.heights()) {
    if (std::abs(height) > kMaxMagnitude) {
      return InvalidField(absl::StrCat("heights[", heights.size(), "]"), " is ", height,
                          "; it must be within ±", kMaxMagnitude, " (metres), or NaN for a hole");
    }
    heights.push_back(height);
  }
  return absl::OkStatus();
}

absl::StatusOr<Surface> SurfaceReader::Finish() const {
  if (grid_ != nullptr && grid_->heights.size() != Nodes()) {
    return Invalid(grid_->heights.size(), " heights came, but a grid of ", grid_->columns, " × ",
                   grid_->rows, " needs ", Nodes());
  }
  return surface_;
}

absl::StatusOr<SoilSetup> SetupFromProto(const v1::SoilSetup& in) {
  RODASOLO_RETURN_IF_ERROR(CheckRules(in, "setup"));
  if (in.simulation().empty())
    return InvalidField("setup.simulation", " is empty; give it a unique name");
  if (in.gravity() < 0) {
    return InvalidField("setup.gravity", " is ", in.gravity(),
                        "; it must be at least 0 (m/s², along -Z)");
  }
  if (in.dt() <= 0)
    return InvalidField("setup.dt", " is ", in.dt(), "; it must be above 0 (seconds)");
  SoilSetup out{
      .simulation = in.simulation(), .epoch = in.epoch(), .gravity = in.gravity(), .dt = in.dt()};
  RODASOLO_ASSIGN_OR_RETURN(out.wheels, WheelShapesFromProto(in));
  RODASOLO_ASSIGN_OR_RETURN(out.bodies, ColliderShapesFromProto(in));
  return out;
}

}  // namespace rodasolo
