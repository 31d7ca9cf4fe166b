// Terrain from a message in protobuf's text form, as a scenario would give it.
#pragma once

#include <google/protobuf/text_format.h>

#include <filesystem>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/error.h"
#include "io/wire/rules.h"
#include "sim/terrain_builder.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {

inline absl::StatusOr<Terrain> Build(const std::string& text, std::string* warnings = nullptr,
                                     const Vec2& start = Vec2::Zero()) {
  v1::Scenario scenario;
  v1::Start& rover = *scenario.add_rovers()->mutable_start();
  rover.set_x(start.x());
  rover.set_y(start.y());
  v1::Terrain& message = *scenario.mutable_terrain();
  if (!google::protobuf::TextFormat::ParseFromString(text, &message))
    throw std::runtime_error(text);
  RODASOLO_RETURN_IF_ERROR(CheckRules(message, "terrain"));
  FillDefaults(message);
  std::vector<std::string> list;
  absl::StatusOr<Terrain> terrain = BuildTerrain(scenario, list, kNoLimits);
  for (const std::string& warning : list) {
    if (warnings != nullptr) *warnings += warning + "\n";
  }
  return terrain;
}

inline const HeightGrid& GridOf(const Terrain& terrain) {
  return *std::get<std::shared_ptr<const HeightGrid>>(terrain.surface());
}

// What lies under a point of the map, whether surface or body.
inline std::optional<Ground> TopAt(const Terrain& terrain, double x, double y) {
  GroundList hits;
  terrain.ProbeWheel({.kind = ProbeKind::kRay, .hub = {x, y, 100}, .margin = 1000}, 0, hits);
  if (hits.empty()) return std::nullopt;
  hits[0].point = Vec3(x, y, 100 - hits[0].gap / hits[0].normal.z());
  return hits[0];
}

}  // namespace rodasolo::test
