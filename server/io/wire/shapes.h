// Converts convex shapes and meshes to and from messages. A round trip is bit-exact.
#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "boundary/geometry.h"
#include "rodasolo/v1/shape.pb.h"

namespace rodasolo {

// Both replace all of `out`.
void ToProto(const IndexedMesh& in, v1::Mesh* out);
void ToProto(const Geometry& in, v1::Geometry* out);

// Checks that the vertices are finite and the indices in range. The mesh may be open, and may have
// no triangles. `path` names it in errors.
absl::StatusOr<IndexedMesh> MeshFromProto(const v1::Mesh& in, const std::string& path);

// Checks the sizes, and that a hull is closed, is convex, contains the origin and has at most
// kMaxHullVertices.
absl::StatusOr<Geometry> GeometryFromProto(const v1::Geometry& in, const std::string& path);

}  // namespace rodasolo
