#include "io/urdf/import.h"

#include <algorithm>

#include "base/error.h"
#include "io/meshes/collider_bounds.h"
#include "io/text/text.h"
#include "io/urdf/colliders.h"
#include "io/urdf/links.h"
#include "io/urdf/wheels.h"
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
absl::StatusOr<Bounds3> AddChassisShapes(const UrdfBody& body, const WheelBase& base,
                                         UrdfColliderReader& reader, v1::Chassis& chassis,
                                         ImportNotes& notes) {
  RODASOLO_ASSIGN_OR_RETURN(const UrdfColliders found, reader.Read(body));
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
absl::StatusOr<Bounds3> AddShapes(const UrdfBodies& bodies, const UrdfWheels& wheels,
                                  const v1::Rover& changes, UrdfShapes shapes,
                                  UrdfColliderReader& reader, v1::Rover& rover,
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

  Bounds3 box;
  if (shapes == UrdfShapes::kAll) {
    RODASOLO_ASSIGN_OR_RETURN(
        box, AddChassisShapes(bodies[0], base, reader, *rover.mutable_chassis(), notes));
  } else if (!wheels.empty() || IsOneUprightBox(bodies[0])) {
    ImportNotes unused;
    box = ChassisBounds(bodies[0], base, changes.chassis().has_size() ? unused : notes);
  }
  if (shapes == UrdfShapes::kNone) return box;
  int index = 0;
  for (const int i : links) {
    RODASOLO_ASSIGN_OR_RETURN(const UrdfColliders found, reader.Read(bodies[i]));
    rover.mutable_links(index++)->mutable_colliders()->Add(found.colliders.begin(),
                                                           found.colliders.end());
  }
  return box;
}

// An empty `box` leaves the size to the loader.
absl::Status SetChassis(const UrdfBody& body, const Bounds3& box, const v1::Chassis& changes,
                        v1::Chassis& chassis, ImportNotes& notes) {
  if (body.mass.mass == 0 && !changes.has_mass()) {
    return Invalid("link ", Quoted(body.name), " and those fixed to it have no mass; give them ",
                   "an <inertial>, or beside urdf set chassis: {mass: M} (kilograms)");
  }
  if (!box.isEmpty()) {
    ToProto(Vec3(box.sizes()), chassis.mutable_size());
    ToProto(Vec3(box.center()), chassis.mutable_box_center());
  }
  ToProto(body.mass.mass > 0 ? body.mass.center : FromProto(chassis.box_center()),
          chassis.mutable_center_of_mass());
  if (body.mass.mass > 0) chassis.set_mass(body.mass.mass);

  const Mat3& inertia = body.mass.inertia;
  // Sylvester's criterion: the tensor is positive definite if its leading minors are positive.
  const double minor = inertia(0, 0) * inertia(1, 1) - Square(inertia(0, 1));
  const Vec3 across = inertia.col(1).cross(inertia.col(2));
  if (minor > 0 && inertia.col(0).dot(across) > 1e-9 * std::pow(inertia.trace(), 3)) {
    ToProto(inertia, chassis.mutable_inertia());
  } else if (!changes.has_inertia()) {
    notes.Add("the chassis's inertia is missing or impossible, so it is that of its box");
  }
  return absl::OkStatus();
}

// A URDF describes tracks with mimic joints that leave one driven wheel on each side.
void ApplyWheelMimics(const UrdfBodies& bodies, const UrdfWheels& wheels, v1::Rover& rover,
                      ImportNotes& notes) {
  std::vector<const UrdfJoint*> followers;
  bool are_tracks = true;
  for (const UrdfWheel& wheel : wheels) {
    const UrdfJoint& joint = bodies[wheel.body].joint;
    are_tracks &= !wheel.wheel.has_steering();
    if (!joint.mimic) continue;
    followers.push_back(&joint);
    const UrdfMimic& mimic = *joint.mimic;
    are_tracks &= std::ranges::any_of(wheels, [&](const UrdfWheel& leader) {
      const UrdfJoint& lead = bodies[leader.body].joint;
      const double rim_ratio =
          mimic.ratio * joint.axis.dot(lead.axis) * wheel.radius / leader.radius;
      return lead.name == mimic.joint && std::abs(rim_ratio - 1) < 0.02 &&
             std::abs(leader.hub.y() - wheel.hub.y()) < wheel.radius;
    });
  }
  if (are_tracks && !followers.empty() && followers.size() + 2 == wheels.size()) {
    rover.set_drive(v1::DRIVE_TRACKS);
    return;
  }
  for (const UrdfJoint* joint : followers) {
    notes.Add("ignored mimics on axles, since the drive sets each wheel's speed", joint->name);
  }
}

}  // namespace

absl::StatusOr<v1::Rover> ImportUrdf(const std::filesystem::path& file, const v1::Rover& changes,
                                     UrdfShapes shapes, HullReader& hulls,
                                     std::vector<std::string>& warnings,
                                     const ResourceLimits& limits) {
  ImportNotes notes;
  RODASOLO_ASSIGN_OR_RETURN(const UrdfSource source, UrdfSource::Read(changes, notes, limits));
  RODASOLO_ASSIGN_OR_RETURN(UrdfBodies bodies, ReadUrdfBodies(source.bytes(), notes));
  RODASOLO_ASSIGN_OR_RETURN(const auto wheels, FindUrdfWheels(bodies, changes, notes));

  v1::Rover rover;
  AddUrdfLinks(bodies, wheels, changes, rover, notes);
  UrdfColliderReader reader(source, wheels, hulls, notes, limits);
  RODASOLO_ASSIGN_OR_RETURN(const Bounds3 box,
                            AddShapes(bodies, wheels, changes, shapes, reader, rover, notes));
  RODASOLO_RETURN_IF_ERROR(
      SetChassis(bodies[0], box, changes.chassis(), *rover.mutable_chassis(), notes));
  for (const UrdfWheel& found : wheels) {
    v1::Wheel& wheel = *rover.add_wheels() = found.wheel;
    if (found.carrier > 0) wheel.set_parent(bodies[found.carrier].name);
  }
  ApplyWheelMimics(bodies, wheels, rover, notes);
  for (const UrdfBody& body : bodies) {
    if (body.joint.friction > 0) notes.Add("ignored the friction of joints", body.joint.name);
  }

  for (const std::string& note : notes.lines()) {
    const std::string warning = absl::StrCat(file.filename().string(), ": ", note);
    // Several rovers may share the file.
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  return rover;
}

}  // namespace rodasolo
