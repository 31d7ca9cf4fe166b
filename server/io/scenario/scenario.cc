#include "io/scenario/scenario.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "io/scenario/overrides.h"
#include "io/scenario/presets.h"
#include "io/scenario/rover_shapes.h"
#include "io/scenario/size_limits.h"
#include "io/text/text.h"
#include "io/urdf/import.h"
#include "io/urdf/source.h"
#include "io/wire/rules.h"
#include "io/yaml/yaml.h"

namespace rodasolo {
namespace {

template <typename Parts>
absl::Status CheckUniqueNames(const Parts& parts, const std::string& path) {
  std::map<std::string, int> seen;
  for (int i = 0; i < parts.size(); ++i) {
    const auto [first, is_new] = seen.emplace(parts[i].name(), i);
    if (is_new || parts[i].name().empty()) continue;
    return InvalidField(IndexPath(path, i) + ".name", " is ", Quoted(parts[i].name()),
                        ", as is that of ", IndexPath(path, first->second), "; each needs its own");
  }
  return absl::OkStatus();
}

// Returns `stem`, or else the first free name of stem2, stem3 and so on. `taken` maps each name in
// use to the last suffix that was tried for it.
std::string TakeFreeName(const std::string& stem, const char* separator,
                         std::map<std::string, int>& taken) {
  std::string name = stem;
  while (!taken.emplace(name, 1).second) name = absl::StrCat(stem, separator, ++taken[stem]);
  return name;
}

absl::Status NameParts(v1::Rover& rover, const std::string& path) {
  RODASOLO_RETURN_IF_ERROR(CheckUniqueNames(rover.wheels(), path + ".wheels"));
  RODASOLO_RETURN_IF_ERROR(CheckUniqueNames(rover.links(), path + ".links"));
  if (!rover.every_wheel().name().empty() || rover.every_wheel().has_position()) {
    return InvalidField(
        path + ".every_wheel." + (rover.every_wheel().has_position() ? "position" : "name"),
        " cannot be the same for every wheel; set it under wheels");
  }
  for (int i = 0; i < rover.links_size(); ++i) {
    if (!rover.links(i).name().empty()) continue;
    return InvalidField(IndexPath(path + ".links", i),
                        " has no name; give it one, so that other parts can refer to it");
  }
  std::map<std::string, int> taken;
  for (const v1::Wheel& wheel : rover.wheels()) taken.emplace(wheel.name(), 1);
  for (int i = 0; i < rover.wheels_size(); ++i) {
    if (!rover.wheels(i).name().empty()) continue;
    rover.mutable_wheels(i)->set_name(TakeFreeName(absl::StrCat("w", i), "_", taken));
  }
  return absl::OkStatus();
}

// An unnamed collider takes its link's name, with a number if it is not the link's only shape. The
// builder checks that the user's own names are unique.
void NameColliders(v1::Rover& rover) {
  if (CountColliders(rover) == 0) return;
  std::map<std::string, int> taken = {{"chassis", 1}};
  for (const v1::Wheel& wheel : rover.wheels()) taken.emplace(wheel.name(), 1);
  const auto for_each_part = [&rover](const auto& visit) {
    visit("chassis", *rover.mutable_chassis()->mutable_colliders());
    for (v1::Link& link : *rover.mutable_links()) visit(link.name(), *link.mutable_colliders());
  };
  for_each_part([&](const std::string& /*part*/, const auto& colliders) {
    for (const v1::Collider& collider : colliders) taken.emplace(collider.name(), 1);
  });
  for_each_part([&](const std::string& part, auto& colliders) {
    for (int i = 0; i < colliders.size(); ++i) {
      if (!colliders[i].name().empty()) continue;
      const bool is_alone = colliders.size() == 1 && !taken.contains(part);
      colliders[i].set_name(
          TakeFreeName(is_alone ? part : absl::StrCat(part, "_", i + 1), "_", taken));
    }
  });
}

// A scenario that describes the chassis's shapes replaces the file's with a box.
UrdfShapes UrdfShapesFor(const v1::Chassis& chassis, const std::string& path,
                         const SourceMap& source) {
  const bool is_described = chassis.has_size() || chassis.has_collides() ||
                            !chassis.colliders().empty() ||
                            source.removed.contains(path + ".chassis.colliders");
  return is_described ? UrdfShapes::kOfLinks : UrdfShapes::kAll;
}

absl::StatusOr<v1::Rover> LoadBase(const v1::Rover& rover, const std::string& path,
                                   LoadedScenario& loaded, HullReader& hulls,
                                   const ResourceLimits& limits) {
  if (rover.has_urdf()) {
    if (rover.urdf().empty()) return InvalidField(path + ".urdf", " is empty; it must name a file");
    absl::StatusOr<v1::Rover> base =
        ImportUrdf(rover.urdf(), rover, UrdfShapesFor(rover.chassis(), path, loaded.source), hulls,
                   loaded.warnings, limits);
    if (!base.ok()) return AtField(base.status(), path + ".urdf", ": ", rover.urdf(), ": ");
    return base;
  }
  const char* stray = !rover.xacro_args().empty()      ? ".xacro_args"
                      : !rover.package_paths().empty() ? ".package_paths"
                      : !rover.skip_packages().empty() ? ".skip_packages"
                      : rover.has_urdf_up()            ? ".urdf_up"
                      : rover.has_urdf_forward()       ? ".urdf_forward"
                                                       : nullptr;
  if (stray != nullptr) return InvalidField(path + stray, " applies only to a rover with a urdf");
  const bool has_no_base =
      rover.has_preset()
          ? absl::EqualsIgnoreCase(rover.preset(), kNoPreset)
          : !rover.wheels().empty() || loaded.source.set_to_none.contains(path + ".preset");
  if (has_no_base) return v1::Rover();
  const v1::Rover* preset = FindRoverPreset(rover.has_preset() ? rover.preset() : "cart");
  if (preset == nullptr) {
    return InvalidField(path + ".preset", " is ", Quoted(rover.preset()),
                        ", which is not a built-in rover; ",
                        Suggest(rover.preset(), RoverPresetNames()));
  }
  SourceMap unused;
  return ApplyOverrides({}, *preset, "", unused);
}

// `parent: chassis` lets an override move a part from a link to the chassis.
void ResolveChassisAsParent(v1::Rover& rover) {
  for (const v1::Link& link : rover.links()) {
    if (link.name() == "chassis") return;
  }
  for (v1::Link& link : *rover.mutable_links()) {
    if (link.parent() == "chassis") link.clear_parent();
  }
  for (v1::Wheel& wheel : *rover.mutable_wheels()) {
    if (wheel.parent() == "chassis") wheel.clear_parent();
  }
}

// The preset keeps it from becoming the cart when the loaded scenario is loaded again.
absl::Status MarkAsHavingNoWheels(v1::Rover& rover, const std::string& path) {
  const v1::Chassis& chassis = rover.chassis();
  const bool box_collides = chassis.has_size() && (!chassis.has_collides() || chassis.collides());
  if (!box_collides && CountColliders(rover) == 0) {
    return InvalidField(path,
                        " has no wheel and no collider, so nothing would hold it up; give it ",
                        "wheels, a chassis.size, or colliders on its chassis or links");
  }
  rover.set_preset(kNoPreset);
  return absl::OkStatus();
}

// An unnamed rover gets its base's name, which the caller must make unique.
absl::Status CompleteRover(v1::Rover& rover, const std::string& path, LoadedScenario& loaded,
                           HullReader& hulls, const ResourceLimits& limits) {
  RODASOLO_RETURN_IF_ERROR(CheckRoverSize(rover, path));
  RODASOLO_RETURN_IF_ERROR(NameParts(rover, path));
  RODASOLO_ASSIGN_OR_RETURN(v1::Rover base, LoadBase(rover, path, loaded, hulls, limits));
  RODASOLO_RETURN_IF_ERROR(CheckEveryWheelSurface(rover, base, path, limits));
  RODASOLO_ASSIGN_OR_RETURN(rover, ApplyOverrides(std::move(base), rover, path, loaded.source));
  RODASOLO_RETURN_IF_ERROR(CheckRoverSize(rover, path));
  for (int i = 0; i < rover.wheels_size(); ++i) {
    if (rover.wheels(i).has_position()) continue;
    return InvalidField(IndexPath(path + ".wheels", i),
                        " has no position; give its hub as position: ",
                        "[x, y, z] (metres), or name a preset that has this wheel");
  }
  ResolveChassisAsParent(rover);
  rover.mutable_chassis();
  rover.mutable_start();
  NameColliders(rover);
  return rover.wheels().empty() ? MarkAsHavingNoWheels(rover, path) : absl::OkStatus();
}

// An empty file with any other extension is most likely a snapshot that a full disk truncated.
absl::Status CheckMayBeEmpty(const std::filesystem::path& path) {
  const std::string extension = absl::AsciiStrToLower(path.extension().string());
  if (path.empty() || extension == ".yaml" || extension == ".yml" || extension == ".json") {
    return absl::OkStatus();
  }
  return Invalid(path.string(),
                 " is empty. If it was a snapshot, use another copy; for the default ",
                 "scenario, write {} in it, or end its name in .yaml");
}

}  // namespace

absl::Status CompleteScenario(LoadedScenario& loaded, const ResourceLimits& limits) {
  v1::Scenario& scenario = loaded.scenario;
  if (scenario.terrain().surface_case() == v1::Terrain::SURFACE_NOT_SET) {
    scenario.mutable_terrain()->mutable_plane();
  }
  if (scenario.soil().kind_case() == v1::Soil::KIND_NOT_SET)
    scenario.mutable_soil()->mutable_rigid();
  scenario.mutable_solver();
  if (scenario.rovers().empty()) scenario.add_rovers();

  const UrdfSource::Cache sources;
  RODASOLO_RETURN_IF_ERROR(CheckLooseBodies(scenario.terrain()));
  RODASOLO_RETURN_IF_ERROR(PrecheckFleet(scenario, limits));
  RODASOLO_RETURN_IF_ERROR(CheckUniqueNames(scenario.rovers(), "rovers"));
  std::map<std::string, int> taken;
  for (const v1::Rover& rover : scenario.rovers()) taken.emplace(rover.name(), 1);
  HullReader hulls;
  uint64_t wheels = 0;
  uint64_t triangles = 0;
  for (int i = 0; i < scenario.rovers_size(); ++i) {
    v1::Rover& rover = *scenario.mutable_rovers(i);
    const bool is_named = !rover.name().empty();
    const std::string path = IndexPath("rovers", i);
    RODASOLO_RETURN_IF_ERROR(CompleteRover(rover, path, loaded, hulls, limits));
    for (const v1::Wheel& wheel : rover.wheels()) triangles += SizeOfSurface(wheel);
    RODASOLO_RETURN_IF_ERROR(CheckWheelTriangleTotal(triangles, path, limits));
    wheels += CountWheelsAndColliders(rover);
    RODASOLO_RETURN_IF_ERROR(CheckWheelTotal(wheels, i, limits));
    RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckCancelled(), "rovers", " "));
    if (is_named) continue;
    rover.set_name(TakeFreeName(rover.name().empty() ? "rover" : rover.name(), "", taken));
  }
  FillDefaults(scenario);
  RODASOLO_RETURN_IF_ERROR(CheckRules(scenario));  // A URDF's values have not yet been checked.
  RODASOLO_RETURN_IF_ERROR(CheckScenarioSize(scenario, limits));
  return CompleteRoverShapes(scenario, hulls, loaded.warnings, limits);
}

absl::StatusOr<LoadedScenario> LoadScenario(const v1::ScenarioSource& source,
                                            const ResourceLimits& limits) {
  LoadedScenario loaded;
  loaded.source.file = source.path();
  if (source.has_text()) {
    if (source.text().empty()) RODASOLO_RETURN_IF_ERROR(CheckMayBeEmpty(source.path()));
    RODASOLO_RETURN_IF_ERROR(loaded.source.Locate(PrecheckFleetText(source.text(), limits)));
    RODASOLO_ASSIGN_OR_RETURN(loaded.source,
                              ReadYaml(source.text(), source.path(), loaded.scenario, limits));
  } else {
    loaded.scenario = source.scenario();
    RODASOLO_RETURN_IF_ERROR(loaded.source.Locate(CheckSettings(loaded.scenario)));
    MakePathsAbsolute(source.path(), loaded.scenario, limits);
  }
  RODASOLO_RETURN_IF_ERROR(loaded.source.Locate(CompleteScenario(loaded, limits)));
  return loaded;
}

absl::StatusOr<LoadedScenario> LoadScenarioFile(const std::filesystem::path& path,
                                                const ResourceLimits& limits) {
  LoadedScenario loaded;
  // For a pipe or a device, file_size returns -1, not 0.
  if (std::error_code error; std::filesystem::file_size(path, error) == 0) {
    RODASOLO_RETURN_IF_ERROR(CheckMayBeEmpty(path));
  }
  RODASOLO_ASSIGN_OR_RETURN(loaded.source, ReadYamlFile(path, loaded.scenario, limits));
  RODASOLO_RETURN_IF_ERROR(loaded.source.Locate(CompleteScenario(loaded, limits)));
  return loaded;
}

}  // namespace rodasolo
