#include "sim/builders/world_builder.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "io/wire/geometry.h"
#include "multibody/collision/placement.h"
#include "sim/builders/collider_builder.h"
#include "sim/builders/rover_builder.h"
#include "sim/builders/rover_warnings.h"
#include "sim/terrain_builder.h"
#include "vehicle/placement.h"

namespace rodasolo {
namespace {

// Rovers whose keys are equal have the same model.
std::string ModelKey(v1::Rover rover) {
  rover.clear_name();
  rover.clear_start();
  rover.clear_commands();
  return rover.SerializeAsString();
}

WorldSettings SettingsOf(const v1::Scenario& scenario) {
  const v1::SolverSettings& solver = scenario.solver();
  WorldSettings settings;
  settings.gravity = scenario.gravity();
  settings.max_iterations = static_cast<int>(solver.max_iterations());
  settings.tolerance = solver.tolerance();
  settings.floor_depth = solver.floor_depth();
  settings.explicit_coupling = scenario.coupling() == v1::COUPLING_EXPLICIT;
  settings.rovers_collide = !solver.has_rovers_collide() || solver.rovers_collide();
  settings.substeps = static_cast<int>(solver.substeps());
  settings.attempts = static_cast<int>(solver.attempts());
  return settings;
}

// The field that gives a collider, and the advice for one whose lengths are in another unit.
std::pair<std::string, const char*> FieldOfCollider(const v1::Rover& rover, const std::string& path,
                                                    const std::string& name) {
  constexpr const char* kMetres = "its size and position are in metres";
  for (int link = -1; link < rover.links_size(); ++link) {
    const auto& colliders = link < 0 ? rover.chassis().colliders() : rover.links(link).colliders();
    for (int i = 0; i < colliders.size(); ++i) {
      if (colliders[i].name() != name) continue;
      return {
          ItemPath(link < 0 ? path + ".chassis" : ItemPath(path, "links", link), "colliders", i),
          colliders[i].has_hull()
              ? "lengths are in metres, so set mesh_scale: 0.001 for a mesh in millimetres"
              : kMetres};
    }
  }
  return {path + ".chassis.size",
          "the wheels are inside this box, so lower their `position`, or set its size in metres"};
}

// Refuses a level rover with a collider that reaches further down than placement would lift it.
absl::Status CheckColliderDepths(const v1::Rover& in, const std::string& path, Rover& rover) {
  for (const Collider& collider : rover.model->bodies()) {
    const double depth = DepthBelowBase(rover.Body(), collider);
    if (depth <= 2 * rover.model->length) continue;
    const auto [field, advice] = FieldOfCollider(in, path, collider.name);
    return InvalidField(
        field, absl::StrFormat(" (\"%s\") reaches %.4g m below a rover whose wheels span about "
                               "%.2g m; %s",
                               collider.name, depth, 2 * rover.model->length, advice));
  }
  return absl::OkStatus();
}

absl::Status PlaceAtStart(const v1::Rover& in, const Terrain& terrain, const std::string& path,
                          Rover& rover) {
  const v1::Start& start = in.start();
  const Placement placement =
      PlaceOnGround(terrain, {start.x(), start.y()}, Radians(start.heading_deg()), rover);
  if (placement == Placement::kAcrossAWall) {
    // The search has tilted and lifted the rover, so it is put back level to find what it was in.
    const Vec2 at(start.x(), start.y());
    const double height = terrain.HeightAt(at).value_or(0) + rover.model->length / 2;
    rover.state.body.base = {{at.x(), at.y(), height},
                             Quat(Eigen::AngleAxisd(Radians(start.heading_deg()), Vec3::UnitZ()))};
    rover.UpdateKinematics();
    RODASOLO_RETURN_IF_ERROR(CheckColliderDepths(in, path, rover));
    if (const std::optional<uint32_t> obstacle = ObstacleAround(terrain, rover)) {
      return InvalidField(path + ".start", " is at (", start.x(), ", ", start.y(),
                          "), where the rover is partly in a wall, \"", terrain.NameOf(*obstacle),
                          "\"; move it clear");
    }
  }
  if (placement != Placement::kDone) {
    return InvalidField(path + ".start", " is at (", start.x(), ", ", start.y(), "), where ",
                        placement == Placement::kNoGround
                            ? "there is no ground; move it onto the terrain"
                            : "the rover is partly in a wall; move it clear");
  }
  Motion& chassis = rover.state.body.base;
  chassis.position.z() += start.drop();
  chassis.linear_velocity = chassis.orientation * FromProto(start.velocity());
  chassis.angular_velocity = chassis.orientation * FromProto(start.angular_velocity());
  rover.UpdateKinematics();
  return absl::OkStatus();
}

absl::Status StartsInside(const v1::Scenario& scenario, const Rover& member,
                          const std::string& other) {
  const int body = static_cast<int>(member.model->surface_id) - 1;
  const std::string path = body < 0 ? IndexPath("rovers", member.workspace.index) + ".start"
                           : body < scenario.terrain().bodies_size()
                               ? IndexPath("terrain.bodies", body) + ".position"
                               : "terrain";
  return InvalidField(path, " puts \"", member.name, "\" inside \"", other,
                      "\"; move one of them clear");
}

}  // namespace

absl::StatusOr<std::unique_ptr<World>> BuildWorld(LoadedScenario& loaded,
                                                  const ResourceLimits& limits,
                                                  const Terrain* terrain,
                                                  std::optional<MapFrame>* frame) {
  const v1::Scenario& scenario = loaded.scenario;
  std::map<std::string, std::shared_ptr<const RoverModel>> models;
  std::vector<Rover> rovers;
  uint64_t wheels = 0;
  for (int i = 0; i < scenario.rovers_size(); ++i) {
    const v1::Rover& rover = scenario.rovers(i);
    // The loader has checked the count, but this also checks the memory that is free now.
    wheels += rover.wheels_size();
    RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckWheels(wheels), "rovers", " "));
    std::shared_ptr<const RoverModel>& shared = models[ModelKey(rover)];
    if (shared == nullptr) {
      RODASOLO_ASSIGN_OR_RETURN(RoverModel model,
                                BuildRover(rover, scenario.gravity(), IndexPath("rovers", i)));
      shared = std::make_shared<const RoverModel>(std::move(model));
    }
    rovers.emplace_back(rover.name(), shared);
  }
  std::ranges::move(RoverWarnings(scenario, rovers), std::back_inserter(loaded.warnings));
  RODASOLO_ASSIGN_OR_RETURN(
      Terrain ground,
      terrain != nullptr ? *terrain : BuildTerrain(scenario, loaded.warnings, limits, frame));
  RODASOLO_RETURN_IF_ERROR(BuildLooseBodies(ground, rovers));
  return std::make_unique<World>(std::move(ground), std::move(rovers), SettingsOf(scenario));
}

absl::Status PlaceRovers(const LoadedScenario& loaded, const ResourceLimits& limits, World& world) {
  for (int i = 0; i < loaded.scenario.rovers_size(); ++i) {
    const std::string path = IndexPath("rovers", i);
    RODASOLO_RETURN_IF_ERROR(AtField(limits.CheckCancelled(), path, " "));
    RODASOLO_RETURN_IF_ERROR(
        PlaceAtStart(loaded.scenario.rovers(i), world.terrain(), path, world.rovers()[i]));
  }
  return absl::OkStatus();
}

absl::Status CheckStarts(LoadedScenario& loaded, bool refuses, World& world) {
  const Terrain& terrain = world.terrain();
  for (Rover& member : world.members()) {
    const std::optional<uint32_t> obstacle =
        refuses ? ObstacleAround(terrain, member) : std::nullopt;
    if (obstacle) return StartsInside(loaded.scenario, member, terrain.NameOf(*obstacle));
  }
  if (!world.settings().rovers_collide && world.loose_bodies().empty()) return absl::OkStatus();
  constexpr size_t kMaxNearPairs = 500'000;  // Each pair costs time in every step.
  if (world.pair_collider().HasMorePairsThan(kMaxNearPairs, world.bodies())) {
    return InvalidField(
        "rovers", " has over ", kMaxNearPairs,
        " pairs that start within reach of each other; give each its own start, or set "
        "solver.rovers_collide to false");
  }
  BodyPairs pairs = world.pair_collider().ExcludeOverlappingRovers(world.bodies());
  const auto has_loose_body = [&](const auto& pair) {
    return world.members()[pair.second].model->is_loose();
  };
  if (const auto pair = std::ranges::find_if(pairs, has_loose_body);
      refuses && pair != pairs.end()) {
    return StartsInside(loaded.scenario, world.members()[pair->first],
                        world.members()[pair->second].name);
  }
  std::erase_if(pairs, has_loose_body);
  if (pairs.empty()) return absl::OkStatus();
  const auto name = [&](int rover) { return world.rovers()[rover].name; };
  loaded.warnings.push_back(absl::StrCat(
      "rovers \"", name(pairs[0].first), "\" and \"", name(pairs[0].second), "\"",
      pairs.size() > 1 ? absl::StrCat(", and ", pairs.size() - 1, " more pairs,") : "",
      " start inside each other, so they pass through each other; give each its own start"));
  return absl::OkStatus();
}

}  // namespace rodasolo
