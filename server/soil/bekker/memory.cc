#include "soil/bekker/memory.h"

#include <algorithm>
#include <utility>

#include "soil/saved/archive.h"

namespace rodasolo {
namespace {

struct SavedTile {
  RutMap::Index index;
  RutMap::Tile cells;
};

void Bind(Archive& io, SavedTile& tile) {
  auto* const cells = reinterpret_cast<char*>(tile.cells.data());
  std::string bytes(cells, sizeof tile.cells);
  io("index", tile.index, "cells", bytes);
  io.Require(bytes.size() == sizeof tile.cells);
  bytes.copy(cells, sizeof tile.cells);
}

// Loading keeps the map's cell size.
void BindTiles(Archive& io, RutMap& map) {
  std::vector<SavedTile> tiles;
  for (const auto& [index, tile] : map.Tiles()) tiles.push_back({index, *tile});
  io("tiles", tiles);
  if (!io.loading()) return;
  for (const SavedTile& tile : tiles) io.Require(map.SetTile(tile.index, tile.cells));
}

}  // namespace

namespace bekker {

void Bind(Archive& io, Earthworks& earthworks) {
  double cell = earthworks.map.cell();
  std::vector<int32_t> unstable;
  for (const auto& [x, y] : earthworks.unstable) unstable.insert(unstable.end(), {x, y});
  io("cell", cell, "highest", earthworks.highest, "dt", earthworks.dt, "unstable", unstable);
  io("ground_point", earthworks.plane.point, "ground_normal", earthworks.plane.normal);
  if (io.loading()) earthworks.map = RutMap(cell);
  BindTiles(io, earthworks.map);
  if (!io.loading()) return;
  io.Require(unstable.size() % 2 == 0);
  for (size_t i = 1; i < unstable.size(); i += 2) {
    const RutMap::Index& tile =
        earthworks.unstable.emplace_back(RutMap::Index{unstable[i - 1], unstable[i]});
    constexpr int32_t kMaxTile = INT32_MAX / RutMap::kTileSide - 2;
    for (const int32_t index : tile) io.Require(index > -kMaxTile && index < kMaxTile);
  }
}

}  // namespace bekker

void Bind(Archive& io, Rut& rut) { io("depth", rut.depth, "compaction", rut.compaction); }
void Bind(Archive& io, Axle& axle) { io("center", axle.center, "heading", axle.heading); }

void Bind(Archive& io, ShearState& grip) {
  io("traction", grip.traction, "side", grip.side, "resistance", grip.resistance);
  io("resistance_gain", grip.resistance_gain, "twist", grip.twist);
}

void Bind(Archive& io, Stamp& stamp) {
  io("from", stamp.from, "to", stamp.to, "radius", stamp.radius, "half_width", stamp.half_width);
  io("depth", stamp.depth, "added_depth", stamp.added_depth, "packing", stamp.packing);
  io("berm", stamp.berm, "lifted", stamp.lifted, "pit", stamp.pit);
}

void Bind(Archive& io, Footprint& state) {
  io("dt", state.dt, "position", state.position, "normal", state.normal, "speed", state.speed);
  io("ground_shift", state.ground_shift, "ahead", state.sides[0], "behind", state.sides[1]);
  io("bottom", state.bottom, "load", state.load, "unsupported", state.unsupported);
  io("dug", state.dug, "packing", state.packing, "backfill", state.backfill, "grip", state.grip);
  io("force", state.line.force, "force_per_speed", state.line.per_speed);
  io("predicted_force", state.predicted, "axle", state.axle, "written", state.written);
  io("stamp", state.stamp);
}

void Bind(Archive& io, WheelMemory& wheel) {
  io("id", wheel.id, "queried", wheel.queried);
  io("committed", wheel.committed, "pending", wheel.pending);
}

void Bind(Archive& io, BekkerMemory& memory) {
  double cell = memory.map.cell();
  io("cell", cell, "last_query", memory.queries, "new_epoch", memory.new_epoch);
  if (io.loading()) memory.map = RutMap(cell);
  BindTiles(io, memory.map);
  io("wheels", memory.wheels, "bodies", memory.bodies.bodies, "links", memory.bodies.links);
  io("queried_bodies", memory.bodies.queried, "earthworks", memory.earthworks);
  if (!io.loading()) return;
  const auto unsorted =
      std::ranges::adjacent_find(memory.wheels, std::greater_equal(), &WheelMemory::id);
  io.Require(cell > 0 && unsorted == memory.wheels.end());
  io.Require(!memory.earthworks || memory.earthworks->map.cell() == cell);
}

absl::StatusOr<bool> BekkerMemory::Begin(const QueryId& id) {
  const QueryOrder order = queries.Classify(id);
  const std::optional<QueryId>& last = queries.last();
  if (order == QueryOrder::kStaleSubstep) {
    return absl::FailedPreconditionError(
        absl::StrCat("is at step ", last->step, ", substep ", last->substep, " of epoch ",
                     last->epoch, ", and cannot go back to step ", id.step, ", substep ",
                     id.substep, " of epoch ", id.epoch, "; restore it, or set it up again"));
  }
  const bool commits = order == QueryOrder::kNextSubstep;
  if (commits) new_epoch = id.epoch != last->epoch || (new_epoch && id.step == last->step);
  for (WheelMemory& wheel : wheels) {
    if (!std::exchange(wheel.queried, false) || !commits) continue;
    ApplyStamp(wheel.pending.stamp, map);
    wheel.committed = wheel.pending;
  }
  queries.Accept(id);
  return commits;
}

WheelMemory& BekkerMemory::Wheel(uint32_t id) {
  if (id < wheels.size() && wheels[id].id == id) return wheels[id];
  const auto place = std::ranges::lower_bound(wheels, id, {}, &WheelMemory::id);
  return place != wheels.end() && place->id == id ? *place : *wheels.insert(place, {.id = id});
}

}  // namespace rodasolo
