#include "io/wire/shapes.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "base/error.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"

namespace rodasolo {
namespace {

// By Euler's formula, a closed convex mesh of V vertices has 2 V - 4 triangles.
constexpr size_t kMaxHullTriangles = 2 * kMaxHullVertices - 4;

// How far a point may lie outside a hull's face, as a share of the hull's radius. It allows for
// vertices that were rounded to single precision.
constexpr double kHullTolerance = 1e-5;

// In a closed mesh whose triangles all face the same way, each edge is used once in each direction.
absl::Status CheckClosed(const IndexedMesh& mesh, const std::string& path) {
  std::vector<std::pair<uint32_t, uint32_t>> edges;
  edges.reserve(3 * mesh.triangles.size());
  for (const auto& [a, b, c] : mesh.triangles) edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
  std::ranges::sort(edges);
  for (size_t i = 0; i < edges.size(); ++i) {
    const auto [from, to] = edges[i];
    if (from == to || (i > 0 && edges[i] == edges[i - 1]) ||
        !std::ranges::binary_search(edges, std::pair(to, from))) {
      return InvalidField(path, " is not closed at the edge from vertex ", from, " to vertex ", to,
                          "; two triangles must share each edge, in opposite directions");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckConvex(const HullGeometry& hull, const std::string& path) {
  const std::vector<Vec3>& vertices = hull.mesh().vertices;
  const double radius = BoundingRadius(hull);
  double volume = 0;
  for (const auto& [a, b, c] : hull.mesh().triangles) {
    volume += vertices[a].dot(vertices[b].cross(vertices[c])) / 6;
  }
  if (volume <= 0 || hull.planes().size() < 4) {
    return InvalidField(path, " encloses a volume of ", volume,
                        " m³; it must be solid, with its triangles anticlockwise from outside");
  }
  for (size_t i = 0; i < hull.mesh().triangles.size(); ++i) {
    const auto& [a, b, c] = hull.mesh().triangles[i];
    // The test is on volumes, not distances, since a sliver's normal is poorly known.
    const Vec3 normal = (vertices[b] - vertices[a]).cross(vertices[c] - vertices[a]);
    const double limit = normal.dot(vertices[a]) +
                         kHullTolerance * radius * std::max(normal.norm(), 0.1 * Square(radius));
    for (size_t k = 0; k < vertices.size(); ++k) {
      if (normal.dot(vertices[k]) <= limit) continue;
      return InvalidField(path, " is not convex: vertex ", k, " is outside the plane of triangle ",
                          i, "; send its convex hull, or split it into convex parts");
    }
    if (limit < 0) {
      return InvalidField(path, " does not contain the origin; centre its vertices on the origin, ",
                          "and move the body instead");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Geometry> HullFromProto(const v1::Mesh& in, const std::string& path) {
  const size_t vertices = in.vertices().size() / 3;
  const size_t triangles = in.triangles().size() / 3;
  if (vertices < 4 || vertices > kMaxHullVertices || triangles < 4 ||
      triangles > kMaxHullTriangles) {
    return InvalidField(path, " has ", vertices, " vertices and ", triangles,
                        " triangles; a hull has 4 to ", kMaxHullVertices, " vertices, and 4 to ",
                        kMaxHullTriangles, " triangles");
  }
  RODASOLO_ASSIGN_OR_RETURN(IndexedMesh mesh, MeshFromProto(in, path));
  RODASOLO_RETURN_IF_ERROR(CheckClosed(mesh, path));
  HullGeometry hull(std::move(mesh));
  RODASOLO_RETURN_IF_ERROR(CheckConvex(hull, path));
  return hull;
}

}  // namespace

void ToProto(const IndexedMesh& in, v1::Mesh* out) {
  out->Clear();
  out->mutable_vertices()->Reserve(static_cast<int>(3 * in.vertices.size()));
  out->mutable_triangles()->Reserve(static_cast<int>(3 * in.triangles.size()));
  for (const Vec3& vertex : in.vertices) {
    for (int axis = 0; axis < 3; ++axis) out->add_vertices(vertex[axis]);
  }
  for (const auto& triangle : in.triangles) {
    for (const uint32_t corner : triangle) out->add_triangles(corner);
  }
}

void ToProto(const Geometry& in, v1::Geometry* out) {
  out->Clear();
  if (const auto* box = std::get_if<BoxGeometry>(&in)) {
    ToProto(Vec3(2 * box->half_size), out->mutable_box());
  } else if (const auto* sphere = std::get_if<SphereGeometry>(&in)) {
    out->set_sphere(sphere->radius);
  } else if (const auto* cylinder = std::get_if<CylinderGeometry>(&in)) {
    out->mutable_cylinder()->set_radius(cylinder->radius);
    out->mutable_cylinder()->set_length(2 * cylinder->half_length);
  } else {
    ToProto(std::get<HullGeometry>(in).mesh(), out->mutable_hull());
  }
}

absl::StatusOr<IndexedMesh> MeshFromProto(const v1::Mesh& in, const std::string& path) {
  if (in.vertices_size() % 3 != 0) {
    return InvalidField(JoinPath(path, "vertices"), " has ", in.vertices_size(),
                        " numbers; it must have x, y and z for each vertex");
  }
  if (in.triangles_size() % 3 != 0) {
    return InvalidField(JoinPath(path, "triangles"), " has ", in.triangles_size(),
                        " indices; it must have three for each triangle");
  }
  IndexedMesh out;
  out.vertices.resize(in.vertices_size() / 3);
  for (int i = 0; i < in.vertices_size(); ++i) {
    if (!(std::abs(in.vertices(i)) <= kMaxMagnitude)) {
      return InvalidField(ItemPath(path, "vertices", i), " is ", in.vertices(i),
                          "; it must be a finite number within ±", kMaxMagnitude, " (metres)");
    }
    out.vertices[i / 3][i % 3] = in.vertices(i);
  }
  out.triangles.resize(in.triangles_size() / 3);
  for (int i = 0; i < in.triangles_size(); ++i) {
    if (in.triangles(i) >= out.vertices.size()) {
      return InvalidField(ItemPath(path, "triangles", i), " is ", in.triangles(i),
                          "; it must be below ", out.vertices.size(), ", the number of vertices");
    }
    out.triangles[i / 3][i % 3] = in.triangles(i);
  }
  return out;
}

absl::StatusOr<Geometry> GeometryFromProto(const v1::Geometry& in, const std::string& path) {
  if (in.has_hull()) return HullFromProto(in.hull(), JoinPath(path, "hull"));
  RODASOLO_RETURN_IF_ERROR(CheckRules(in, path));
  if (in.has_box()) return BoxGeometry{FromProto(in.box()) / 2};
  if (in.has_sphere()) return SphereGeometry{in.sphere()};
  if (in.has_cylinder()) {
    return CylinderGeometry{in.cylinder().radius(), in.cylinder().length() / 2};
  }
  return InvalidField(path, " is empty; give a `box`, a `sphere`, a `cylinder` or a `hull`");
}

}  // namespace rodasolo
