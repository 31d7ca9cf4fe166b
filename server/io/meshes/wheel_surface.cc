#include "io/meshes/wheel_surface.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/error.h"
#include "io/meshes/collider_bounds.h"
#include "io/meshes/mesh_keys.h"

namespace rodasolo {
namespace {

absl::Status CheckTriangleCount(uint64_t count) {
  if (count == 0) return Invalid("has no triangles");
  if (count <= kMaxWheelTriangles) return absl::OkStatus();
  return absl::ResourceExhaustedError(absl::StrCat(
      "has ", count, " triangles; it may have at most ", kMaxWheelTriangles, ", so decimate it"));
}

absl::StatusOr<std::vector<Triangle>> ListedTriangles(const v1::Mesh& in, double scale) {
  if (in.vertices_size() % 3 != 0 || in.triangles_size() % 3 != 0) {
    return Invalid("must have three numbers for each vertex, and three indices for each triangle");
  }
  RODASOLO_RETURN_IF_ERROR(CheckTriangleCount(in.triangles_size() / 3));
  const uint32_t vertices = in.vertices_size() / 3;
  std::vector<Triangle> triangles(in.triangles_size() / 3);
  for (int i = 0; i < in.triangles_size(); ++i) {
    if (in.triangles(i) >= vertices) {
      return Invalid("uses vertex ", in.triangles(i), ", but has only ", vertices,
                     "; indices count from 0");
    }
    triangles[i / 3][i % 3] = scale * Vec3(in.vertices().data() + size_t{3} * in.triangles(i));
  }
  return triangles;
}

// An STL file repeats each vertex, and the two sides of a seam may differ by rounding. Vertices are
// numbered in order of appearance, and triangles that collapse are dropped.
v1::Mesh WeldTriangles(const std::vector<Triangle>& triangles) {
  constexpr double kWeldDistance = 0x1p-24;  // m; about 60 nm.
  using Key = std::array<double, 3>;
  std::map<Key, uint32_t> indices;
  v1::Mesh mesh;
  for (const Triangle& corners : triangles) {
    std::array<Key, 3> keys{};
    for (int i = 0; i < 9; ++i) {
      keys[i / 3][i % 3] = std::round(corners[i / 3][i % 3] / kWeldDistance);
    }
    if (keys[0] == keys[1] || keys[1] == keys[2] || keys[2] == keys[0]) continue;
    for (int i = 0; i < 3; ++i) {
      const auto [entry, is_new] = indices.try_emplace(keys[i], mesh.vertices_size() / 3);
      if (is_new) mesh.mutable_vertices()->Add(corners[i].data(), corners[i].data() + 3);
      mesh.add_triangles(entry->second);
    }
  }
  return mesh;
}

// By the divergence theorem, V = Σ a · (b × c) / 6, which is negative if the triangles face inward.
void FaceOutward(std::vector<Triangle>& triangles) {
  double volume = 0;
  for (const auto& [a, b, c] : triangles) volume += a.dot(b.cross(c)) / 6;
  if (volume >= 0) return;
  for (Triangle& corners : triangles) std::swap(corners[1], corners[2]);
}

// A closed surface uses each edge equally often in both directions. That allows several shells,
// such as a rim and its grousers.
absl::Status CheckSurfaceIsClosed(const v1::Mesh& mesh) {
  using Edge = std::pair<uint32_t, uint32_t>;
  std::vector<std::pair<Edge, int>> uses;
  for (int i = 0; i < mesh.triangles_size(); ++i) {
    const uint32_t from = mesh.triangles(i);
    const uint32_t to = mesh.triangles(i % 3 == 2 ? i - 2 : i + 1);
    uses.emplace_back(Edge(std::min(from, to), std::max(from, to)), from < to ? 1 : -1);
  }
  std::sort(uses.begin(), uses.end());
  int balance = 0;
  for (size_t i = 0; i < uses.size(); ++i) {
    const auto& [edge, direction] = uses[i];
    balance += direction;
    if (balance == 0 || (i + 1 < uses.size() && uses[i + 1].first == edge)) continue;
    const double* at = mesh.vertices().data() + size_t{3} * edge.first;
    const std::string place = absl::StrFormat("(%.4g, %.4g, %.4g) m", at[0], at[1], at[2]);
    if (balance % 2 != 0) {
      return Invalid("is not closed: it has a hole at ", place, "; export it as a solid");
    }
    return Invalid("has triangles that face opposite ways at ", place,
                   "; recalculate its normals, and export it again");
  }
  return absl::OkStatus();
}

// A mesh, measured as a wheel about one axis through the middle of its bounds.
struct WheelMeasure {
  double radius = 0;  // m, to its furthest vertex.
  double width = 0;   // m.
  bool is_round = false;
};

WheelMeasure MeasureAbout(int axis, const v1::Mesh& mesh, const Eigen::AlignedBox3d& bounds) {
  WheelMeasure measure{.width = bounds.sizes()[axis]};
  for (int i = 0; i < mesh.vertices_size(); i += 3) {
    Vec3 arm = Vec3(mesh.vertices().data() + i) - bounds.center();
    arm[axis] = 0;
    measure.radius = std::max(measure.radius, arm.norm());
  }
  // Seen from the wrong side, a wheel is a rectangle, whose short side is at most 1/√2 of its
  // diagonal.
  const double across = std::min(bounds.sizes()[(axis + 1) % 3], bounds.sizes()[(axis + 2) % 3]);
  measure.is_round = across > 0.75 * 2 * measure.radius;
  return measure;
}

// The mesh may have grousers and a hub that the wheel's own keys leave out.
bool FitsWheel(const WheelMeasure& measure, double factor, const v1::Wheel& wheel) {
  const double radius = factor * measure.radius;
  const double width = factor * measure.width;
  const double tips = wheel.radius() + wheel.grousers().height();
  return measure.is_round && radius >= 0.9 * wheel.radius() &&
         radius <= std::max(1.3 * wheel.radius(), 1.1 * tips) && width >= 0.75 * wheel.width() &&
         width <= 1.5 * wheel.width();
}

// Looks for a unit and an axle with which it would fit.
std::optional<std::string> LikelyMisfit(const v1::Mesh& mesh, const Eigen::AlignedBox3d& bounds,
                                        const v1::Wheel& wheel) {
  constexpr std::array<std::pair<double, const char*>, 4> kUnits = {
      {{1, "metres"}, {0.001, "millimetres"}, {0.01, "centimetres"}, {0.0254, "inches"}}};
  const double scale = wheel.mesh().has_scale() ? wheel.mesh().scale() : 1;
  for (const int axis : {1, 2, 0}) {
    const WheelMeasure measure = MeasureAbout(axis, mesh, bounds);
    std::vector<std::string> causes;
    if (axis != 1) {
      causes.push_back(absl::StrCat(
          "its axle seems to be along ", axis == 0 ? "X" : "Z", ", so ",
          wheel.mesh().has_rotation_deg() ? "turn it further by " : "set rotation_deg: ",
          axis == 0 ? "[0, 0, 90]" : "[90, 0, 0]"));
    }
    if (FitsWheel(measure, 1, wheel)) return absl::StrJoin(causes, "");
    for (const auto& [metres, name] : kUnits) {
      if (!FitsWheel(measure, metres / scale, wheel)) continue;
      causes.push_back(absl::StrCat("it seems to be in ", name, ", so set scale: ", metres));
      return absl::StrJoin(causes, ", and ");
    }
  }
  return std::nullopt;
}

absl::Status CheckFitsWheel(const v1::Mesh& mesh, const v1::Wheel& wheel) {
  const Eigen::AlignedBox3d bounds = BoundsOfVertices(mesh);
  if (bounds.isEmpty()) return Invalid("has no triangle of any size; check its scale");
  if (!FitsWheel(MeasureAbout(1, mesh, bounds), 1, wheel)) {
    const Vec3 size = bounds.sizes();
    return Invalid(
        absl::StrFormat("measures %.4g × %.4g × %.4g m, which does not fit a wheel of radius %g "
                        "and width %g; ",
                        size.x(), size.y(), size.z(), wheel.radius(), wheel.width()),
        LikelyMisfit(mesh, bounds, wheel)
            .value_or("give the wheel the mesh's radius and width, with the axle along Y"));
  }
  const Vec3 middle = bounds.center();
  if (std::hypot(middle.x(), middle.z()) <= 0.1 * wheel.radius() &&
      std::abs(middle.y()) <= 0.25 * wheel.width()) {
    return absl::OkStatus();
  }
  return Invalid(absl::StrFormat(
      "is centred on (%.4g, %.4g, %.4g) m; export it with the wheel's centre at the origin",
      middle.x(), middle.y(), middle.z()));
}

}  // namespace

absl::StatusOr<const v1::Mesh*> WheelSurfaceReader::Read(const v1::Wheel& wheel,
                                                         const std::string& path,
                                                         const ResourceLimits& limits) {
  const v1::WheelMesh& in = wheel.mesh();
  if (!in.has_surface() && in.file().empty()) {
    return InvalidField(path, " has no file; write it as {file: wheel.stl}");
  }
  const auto blame = [&](const absl::Status& status) {
    return in.has_file() ? AtField(status, path + ".file", ": ", in.file(), " ")
                         : AtField(status, path + ".surface", " ");
  };
  std::string key = in.SerializeAsString();
  if (const auto known = surfaces_.find(key); known != surfaces_.end()) {
    RODASOLO_RETURN_IF_ERROR(blame(CheckFitsWheel(known->second, wheel)));
    return &known->second;
  }

  const double scale = in.has_scale() ? in.scale() : 1;
  absl::StatusOr<std::vector<Triangle>> triangles =
      in.has_file() ? files_.ReadTriangles(in.file(), {.scale = scale, .y_is_up = false}, limits)
                    : ListedTriangles(in.surface(), scale);
  if (!triangles.ok()) {
    return in.has_file() ? AtField(triangles.status(), path + ".file", ": ")
                         : blame(triangles.status());
  }
  RODASOLO_RETURN_IF_ERROR(blame(CheckTriangleCount(triangles->size())));
  if (in.has_rotation_deg()) {
    const Mat3 rotation = OrientationOfAngles(in.rotation_deg()).toRotationMatrix();
    for (Triangle& corners : *triangles) {
      for (Vec3& corner : corners) corner = rotation * corner;
    }
  }
  FaceOutward(*triangles);
  v1::Mesh surface = WeldTriangles(*triangles);
  RODASOLO_RETURN_IF_ERROR(blame(CheckFitsWheel(surface, wheel)));
  RODASOLO_RETURN_IF_ERROR(blame(CheckSurfaceIsClosed(surface)));
  return &surfaces_.emplace(std::move(key), std::move(surface)).first->second;
}

}  // namespace rodasolo
