#include "io/urdf/parts/chassis.h"

#include <algorithm>

#include "io/meshes/collider_bounds.h"
#include "io/urdf/parts/colliders.h"
#include "io/urdf/parts/links.h"
#include "io/wire/geometry.h"

namespace rodasolo {
namespace {

using Bounds3 = Eigen::AlignedBox3d;

constexpr const char* kGuessedBoxNote =
    "the chassis's box is a guess (see chassis.size and chassis.box_center)";

Bounds3 BoundsOf(const UrdfShape& shape) {
  Vec3 half_extent = shape.half;
  if (shape.kind == UrdfShape::Kind::kBox) half_extent = shape.axes.cwiseAbs() * shape.half;
  if (shape.kind == UrdfShape::Kind::kCylinder) {
    for (int i = 0; i < 3; ++i) {
      const double along = std::abs(shape.axes(i, 2));
      half_extent[i] = shape.half.z() * along + shape.half.x() * shape.axes.row(i).head<2>().norm();
    }
  }
  return {Vec3(shape.center - half_extent), Vec3(shape.center + half_extent)};
}

// A box between the wheels and above their hubs, centred vertically on the centre of mass.
Bounds3 GuessChassisBounds(const Bounds3& hubs, double radius, const Vec3& center_of_mass) {
  const double bottom = hubs.min().z() + radius / 2;
  const Vec3 half(std::max(hubs.sizes().x() / 2, radius),
                  std::max(0.4 * hubs.sizes().y(), radius / 2),
                  std::max(center_of_mass.z() - bottom, radius / 2));
  const Vec3 center(hubs.center().x(), hubs.center().y(), bottom + half.z());
  return {Vec3(center - half), Vec3(center + half)};
}

// The box that stands for the chassis's shapes, if they do not become colliders.
Bounds3 ChassisBounds(const UrdfBody& chassis, const WheelBase& base, ImportNotes& notes) {
  Bounds3 box;
  bool has_mesh = false;
  for (const UrdfShape& shape : chassis.collisions) {
    has_mesh |= shape.kind == UrdfShape::Kind::kMesh;
    if (shape.kind != UrdfShape::Kind::kMesh) box.extend(BoundsOf(shape));
  }
  if (has_mesh || box.isEmpty() || box.volume() == 0) {
    notes.Add(kGuessedBoxNote);
    box.extend(GuessChassisBounds(base.hubs, base.radius, chassis.mass.center));
  }
  if (const double lowest = base.clear_height(); box.min().z() < lowest) {
    notes.Add("raised the chassis's box off the ground");
    box.min().z() = lowest;
    box.max().z() = std::max(box.max().z(), lowest + base.radius);
  }
  return box;
}

// Such a chassis needs no collider, since the chassis's own box is the same and is faster.
bool IsOneUprightBox(const UrdfBody& chassis) {
  if (chassis.collisions.size() != 1) return false;
  const UrdfShape& shape = chassis.collisions[0];
  // Files round π/2.
  return shape.kind == UrdfShape::Kind::kBox && shape.axes.cwiseAbs().sum() < 3.01;
}

// Gives the chassis its colliders, and returns its box. That collides only if they are incomplete.
Bounds3 AddChassisShapes(const UrdfBody& body, const WheelBase& base, UrdfColliderReader& reader,
                         v1::Chassis& chassis, ImportNotes& notes) {
  const UrdfColliders found = reader.Read(body, true);
  // Beside a guess at the body, an antenna adds nothing but cost. A caster or a mesh does.
  const auto matters = [&base](const v1::Collider& collider) {
    return collider.has_hull() || BoundsOfCollider(collider).min().z() < base.clear_height();
  };
  if (found.lacks_a_mesh && !base.hubs.isEmpty() &&
      std::ranges::none_of(found.colliders, matters)) {
    return ChassisBounds(body, base, notes);
  }
  chassis.mutable_colliders()->Add(found.colliders.begin(), found.colliders.end());
  if (base.hubs.isEmpty() || !(found.colliders.empty() || found.lacks_a_mesh)) {
    chassis.set_collides(false);
    return BoundsOfColliders(found.colliders, Vec3::Zero());
  }
  notes.Add(kGuessedBoxNote);
  return GuessChassisBounds(base.hubs, base.radius, body.mass.center);
}

// Returns the chassis's box. The rover must have its links.
Bounds3 AddShapes(const UrdfBodies& bodies, const UrdfWheels& wheels, const v1::Rover& changes,
                  UrdfShapes shapes, UrdfColliderReader& reader, v1::Rover& rover,
                  ImportNotes& notes) {
  const WheelBase base = MeasureWheelBase(wheels);
  const std::set<int> links = LinkBodies(bodies, wheels);
  if (shapes == UrdfShapes::kAll && IsOneUprightBox(bodies[0])) shapes = UrdfShapes::kOfLinks;
  size_t count = shapes == UrdfShapes::kAll ? bodies[0].collisions.size() : 0;
  for (const int i : links) count += bodies[i].collisions.size();
  if (count > kMaxRoverColliders) {
    notes.Add(absl::StrCat("it has ", count, " collision shapes, and a rover may have ",
                           kMaxRoverColliders, ", so only the wheels and a box collide"));
    shapes = UrdfShapes::kNone;
  }

  // A chassis with no mass has no centre for a guessed box, so put that at its rockers' pivots.
  UrdfBody chassis = bodies[0];
  for (const int i : links) {
    if (chassis.mass.mass > 0 || bodies[i].parent > 0 || !CarriesWheels(bodies, i, wheels))
      continue;
    chassis.mass.center.z() = std::max(chassis.mass.center.z(), bodies[i].joint.position.z());
  }
  Bounds3 box;
  if (shapes == UrdfShapes::kAll) {
    box = AddChassisShapes(chassis, base, reader, *rover.mutable_chassis(), notes);
  } else if (!wheels.empty() || IsOneUprightBox(bodies[0])) {
    ImportNotes unused;
    box = ChassisBounds(chassis, base, changes.chassis().has_size() ? unused : notes);
  }
  if (shapes == UrdfShapes::kNone) return box;
  int index = 0;
  for (const int i : links) {
    const UrdfColliders found = reader.Read(bodies[i], CarriesWheels(bodies, i, wheels));
    rover.mutable_links(index++)->mutable_colliders()->Add(found.colliders.begin(),
                                                           found.colliders.end());
  }
  return box;
}

// Wheels in one line need a caster or a skid, which may be absent or in a mesh that was not found.
void NoteIfFreeToTip(const UrdfBodies& bodies, const UrdfWheels& wheels, UrdfMeshes& meshes,
                     ImportNotes& notes) {
  const WheelBase base = MeasureWheelBase(wheels);
  if (wheels.empty() || base.is_stable || bodies[0].mass.center.z() < base.hubs.min().z()) return;
  std::set<int> parts = LinkBodies(bodies, wheels);
  parts.insert(0);
  for (const int i : parts) {
    for (const UrdfShape& shape : bodies[i].collisions) {
      const double radius = shape.kind == UrdfShape::Kind::kSphere ? shape.half.x() : 0;
      for (const Vec3& point : meshes.PointsOf(shape)) {
        if (point.z() - radius < base.ground + base.radius / 2) return;
      }
    }
  }
  notes.Add(
      "its wheels are in one line and it has no caster, so it tips over unless your controller "
      "balances it");
}

// An empty `box` leaves the size to the loader.
void SetChassis(const UrdfBody& body, const Bounds3& box, const v1::Chassis& changes,
                v1::Chassis& chassis, ImportNotes& notes) {
  if (!box.isEmpty()) {
    ToProto(Vec3(box.sizes()), chassis.mutable_size());
    ToProto(Vec3(box.center()), chassis.mutable_box_center());
  }
  ToProto(body.mass.mass > 0 ? body.mass.center : FromProto(chassis.box_center()),
          chassis.mutable_center_of_mass());
  if (body.mass.mass > 0) {
    chassis.set_mass(body.mass.mass);
  } else if (!changes.has_center_of_mass()) {
    notes.Add(
        "put the chassis's centre of mass in the middle of its box (see chassis.center_of_mass)");
  }

  if (IsPositiveDefinite(body.mass.inertia, 1e-9)) {
    ToProto(body.mass.inertia, chassis.mutable_inertia());
  } else if (body.mass.mass > 0 && !changes.has_inertia()) {
    notes.Add("the chassis's inertia is missing or impossible, so it is that of its box");
  }
}

}  // namespace

void AddUrdfChassisAndShapes(const UrdfBodies& bodies, const UrdfWheels& wheels,
                             const v1::Rover& changes, UrdfShapes shapes, UrdfMeshes& meshes,
                             v1::Rover& rover, ImportNotes& notes) {
  UrdfColliderReader reader(wheels, meshes, notes);
  const Bounds3 box = AddShapes(bodies, wheels, changes, shapes, reader, rover, notes);
  if (changes.chassis().colliders().empty()) NoteIfFreeToTip(bodies, wheels, meshes, notes);
  SetChassis(bodies[0], box, changes.chassis(), *rover.mutable_chassis(), notes);
}

}  // namespace rodasolo
