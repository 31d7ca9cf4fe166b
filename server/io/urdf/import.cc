#include "io/urdf/import.h"

#include <algorithm>

#include "base/error.h"
#include "io/urdf/file/parse.h"
#include "io/urdf/parts/chassis.h"
#include "io/urdf/parts/links.h"
#include "io/urdf/parts/missing_keys.h"
#include "io/urdf/parts/simplify.h"
#include "io/urdf/parts/swivels.h"
#include "io/urdf/wheels/find_wheels.h"
#include "io/urdf/wheels/motors.h"
#include "io/urdf/wheels/mounts.h"
#include "io/urdf/wheels/rollers.h"
#include "io/urdf/wheels/tracks.h"

namespace rodasolo {

absl::StatusOr<v1::Rover> ImportUrdf(const std::filesystem::path& file, const v1::Rover& changes,
                                     UrdfShapes shapes, HullReader& hulls,
                                     std::vector<std::string>& warnings,
                                     const ResourceLimits& limits) {
  ImportNotes notes;
  RODASOLO_ASSIGN_OR_RETURN(const UrdfSource source, UrdfSource::Read(changes, notes, limits));
  RODASOLO_ASSIGN_OR_RETURN(UrdfBodies bodies, ReadUrdfBodies(source.bytes(), notes));
  UrdfMeshes meshes(source, hulls, limits);
  SimplifyBodies(changes, bodies, notes);
  RODASOLO_ASSIGN_OR_RETURN(UrdfWheels wheels, FindUrdfWheels(changes, bodies, meshes, notes));
  const std::set<int> free_swivels = FindFreeSwivels(bodies, wheels, changes, notes);
  SetUrdfMotors(bodies, free_swivels, changes, wheels, notes);
  MountUrdfWheels(free_swivels, changes, bodies, wheels, notes);
  SetUrdfRollers(bodies, changes, wheels, notes);

  v1::Rover rover;
  if (FindUrdfTracks(wheels, bodies, meshes, notes)) rover.set_drive(v1::DRIVE_TRACKS);
  const std::optional<v1::JointCoupling> differential =
      AddUrdfLinks(bodies, wheels, free_swivels, changes, rover, notes);
  RODASOLO_RETURN_IF_ERROR(CheckMissingKeys(bodies[0], wheels, differential, changes, notes));
  AddUrdfChassisAndShapes(bodies, wheels, changes, shapes, meshes, rover, notes);
  RODASOLO_RETURN_IF_ERROR(meshes.status());
  for (const UrdfWheel& found : wheels) {
    v1::Wheel& wheel = *rover.add_wheels() = found.wheel;
    if (found.carrier > 0) wheel.set_parent(bodies[found.carrier].name);
  }

  for (const std::string& note : notes.lines()) {
    const std::string warning = absl::StrCat(file.filename().string(), ": ", note);
    // Several rovers may share the file.
    if (std::ranges::count(warnings, warning) == 0) warnings.push_back(warning);
  }
  return rover;
}

}  // namespace rodasolo
