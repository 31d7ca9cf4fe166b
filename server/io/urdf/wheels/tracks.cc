#include "io/urdf/wheels/tracks.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

// Whether all wheels but two follow another on their side, at the same rim speed.
bool AreMimicsTracks(const UrdfBodies& bodies, const UrdfWheels& wheels) {
  const auto follows_its_side = [&](const UrdfWheel& wheel) {
    const UrdfJoint& joint = bodies[wheel.body].joint;
    return std::ranges::any_of(wheels, [&](const UrdfWheel& leader) {
      const UrdfJoint& lead = bodies[leader.body].joint;
      const double rim_ratio =
          joint.mimic->ratio * joint.axis.dot(lead.axis) * wheel.radius / leader.radius;
      return lead.name == joint.mimic->joint && std::abs(rim_ratio - 1) < 0.02 &&
             std::abs(leader.hub.y() - wheel.hub.y()) < wheel.radius;
    });
  };
  size_t followers = 0;
  for (const UrdfWheel& wheel : wheels) {
    if (!bodies[wheel.body].joint.mimic) continue;
    if (!follows_its_side(wheel)) return false;
    ++followers;
  }
  return followers > 0 && followers + 2 == wheels.size();
}

// Returns whether there were any. Fixed to the chassis, they would drag.
bool RemoveTrackShapes(const UrdfWheels& wheels, UrdfBodies& bodies, UrdfMeshes& meshes,
                       ImportNotes& notes) {
  const WheelBase base = MeasureWheelBase(wheels);
  const auto is_track = [&](const UrdfShape& shape) {
    return HasWord(shape.link, {"track", "tracks", "belt", "crawler", "caterpillar"}) &&
           std::ranges::any_of(meshes.PointsOf(shape), [&base](const Vec3& point) {
             return point.z() < base.clear_height();
           });
  };
  std::set<int> carriers;  // A digger's belt, on a boom, is no track.
  for (const UrdfWheel& wheel : wheels) carriers.insert(wheel.carrier);
  size_t removed = 0;
  for (const int i : carriers) {
    removed += std::erase_if(bodies[i].collisions, [&](const UrdfShape& shape) {
      if (!is_track(shape)) return false;
      notes.Add("took these shapes as tracks, and put belts around the wheels instead", shape.link);
      return true;
    });
  }
  return removed > 0;
}

}  // namespace

bool FindUrdfTracks(const UrdfWheels& wheels, UrdfBodies& bodies, UrdfMeshes& meshes,
                    ImportNotes& notes) {
  const auto swivels = [&bodies](const UrdfWheel& wheel) { return CanSwivel(bodies, wheel); };
  if (wheels.size() >= 4 && std::ranges::none_of(wheels, swivels)) {
    const bool had_shapes = RemoveTrackShapes(wheels, bodies, meshes, notes);
    if (had_shapes || AreMimicsTracks(bodies, wheels)) return true;
  }
  for (const UrdfWheel& wheel : wheels) {
    const UrdfJoint& joint = bodies[wheel.body].joint;
    if (!joint.mimic) continue;
    notes.Add("ignored mimics on axles, since the drive sets each wheel's speed", joint.name);
  }
  return false;
}

}  // namespace rodasolo
