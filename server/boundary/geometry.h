// Convex shapes as plain data, each in its own frame, and what a soil needs to know of them.

#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "base/math.h"

namespace rodasolo {

struct IndexedMesh {
  std::vector<Vec3> vertices;                      // m.
  std::vector<std::array<uint32_t, 3>> triangles;  // Anticlockwise, as seen from outside.
};

// These three are centred on the origin.
struct BoxGeometry {
  Vec3 half_size = Vec3::Zero();  // m.
};

struct SphereGeometry {
  double radius = 0;  // m.
};

struct CylinderGeometry {
  double radius = 0;       // m.
  double half_length = 0;  // m, along Z.
};

inline constexpr size_t kMaxHullVertices = 256;

// A closed, convex mesh that contains the origin. Copies share their data.
class HullGeometry {
 public:
  // The inside is where normal · x <= offset.
  struct Plane {
    Vec3 normal;        // Unit, outward.
    double offset = 0;  // m.
  };

  // The triangles' indices must be in range.
  explicit HullGeometry(IndexedMesh mesh);

  const IndexedMesh& mesh() const { return data_->mesh; }
  // One for each flat face, however many triangles it has.
  const std::vector<Plane>& planes() const { return data_->planes; }

 private:
  struct Data {
    IndexedMesh mesh;
    std::vector<Plane> planes;
  };
  std::shared_ptr<const Data> data_;
};

using Geometry = std::variant<BoxGeometry, SphereGeometry, CylinderGeometry, HullGeometry>;

// m from the origin to its furthest point.
double BoundingRadius(const Geometry& geometry);

// Its furthest point along a direction.
Vec3 SupportPoint(const Geometry& geometry, const Vec3& direction);

struct SurfaceDistance {
  double distance = 0;  // m; negative inside.
  Vec3 normal;          // Unit, outward.
};

// The signed distance of a point. Beyond a hull's edges and corners it is a lower bound.
SurfaceDistance DistanceTo(const Geometry& geometry, const Vec3& point);

// The part of the line  origin + t · direction  that is inside a shape.
struct Chord {
  double entry = -kInfinity;  // t.
  double exit = kInfinity;
  Vec3 entry_normal = Vec3::Zero();  // Unit, outward.
  Vec3 exit_normal = Vec3::Zero();
};

// Absent if the line misses it. The direction is a unit vector.
std::optional<Chord> ChordThrough(const Geometry& geometry, const Vec3& origin,
                                  const Vec3& direction);

}  // namespace rodasolo
