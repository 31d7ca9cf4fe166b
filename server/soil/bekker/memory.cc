#include "soil/bekker/memory.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <tuple>
#include <utility>

#include "base/error.h"
#include "soil/bytes.h"

namespace rodasolo {
namespace {

// The saved form is the tag, the version, the memory's numbers in little-endian order, and a
// checksum of all that. Any change to it, or to Footprint, needs a new version.
constexpr std::string_view kTag = "rodasolo.bekker\n";
constexpr uint32_t kVersion = 2;
static_assert(sizeof(Footprint) == 52 * sizeof(double));

// Calls `visit` on each of a footprint's numbers that a version saves.
template <typename Print, typename Visit>
void ForEachNumber(Print& print, uint32_t version, Visit visit) {
  const auto each = [&](auto&... numbers) { (visit(numbers), ...); };
  auto& stamp = print.stamp;
  for (int i = 0; i < 3; ++i) each(print.position[i], print.normal[i]);
  for (int i = 0; i < 2; ++i) {
    each(print.carried[i], print.sides[i].depth, print.sides[i].compaction);
    for (auto* axle : {&print.written, &stamp.from, &stamp.to})
      each(axle->center[i], axle->heading[i]);
  }
  each(print.dt, print.speed, print.bottom, print.load, print.unearned, print.dug, print.packing);
  each(print.grip.traction, print.grip.side, print.grip.resistance, print.grip.resistance_gain);
  each(print.line.force, print.line.per_speed);
  each(stamp.radius, stamp.half_width, stamp.depth, stamp.fresh, stamp.packing, stamp.berm,
       stamp.whole);
  if (version < 2) return;
  each(print.backfill, print.grip.twist, stamp.pit, print.predicted);
  for (int i = 0; i < 2; ++i) each(print.axle.center[i], print.axle.heading[i]);
}

bool TakeMemory(std::string_view in, uint32_t version, BekkerMemory& memory) {
  QueryId id;
  uint8_t is_pending = 0;
  uint8_t new_epoch = 0;
  uint64_t wheels = 0;
  if (!TakeBytes(in, is_pending, new_epoch, id.step, id.substep, id.attempt, wheels)) return false;
  if (is_pending != 0) memory.pending = id;
  memory.new_epoch = new_epoch != 0;
  for (uint64_t i = 0; i < wheels; ++i) {
    WheelMemory wheel;
    uint8_t asked = 0;
    bool sound = TakeBytes(in, wheel.id, asked);
    for (Footprint* print : {&wheel.committed, &wheel.pending}) {
      ForEachNumber(*print, version, [&](double& number) {
        sound = sound && TakeBytes(in, number) && std::isfinite(number);
      });
      // Version 1 did not save where the wheel is, so it has no hollow until its next query.
      if (version < 2) print->axle.heading.setZero();
    }
    if (!sound) return false;
    wheel.asked = asked != 0;
    memory.Wheel(wheel.id) = wheel;
  }
  RutMap::Index index;
  RutMap::Tile tile;
  while (TakeBytes(in, index, tile)) {
    if (!memory.map.SetTile(index, tile)) return false;
  }
  return in.empty();
}

}  // namespace

absl::StatusOr<bool> BekkerMemory::Begin(const QueryId& id) {
  bool commits = false;
  if (const std::optional<QueryId>& last = pending) {
    const auto order = std::tie(id.epoch, id.step, id.substep) <=>
                       std::tie(last->epoch, last->step, last->substep);
    if (order < 0) {
      return absl::FailedPreconditionError(
          absl::StrCat("is at step ", last->step, ", substep ", last->substep, " of epoch ",
                       last->epoch, ", and cannot go back to step ", id.step, ", substep ",
                       id.substep, " of epoch ", id.epoch, "; restore it, or set it up again"));
    }
    commits = order > 0;
    if (commits) {
      Commit();
      new_epoch = id.epoch != last->epoch || (new_epoch && id.step == last->step);
    }
    for (WheelMemory& wheel : wheels) wheel.asked = false;
  }
  pending = id;
  return commits;
}

void BekkerMemory::Commit() {
  for (WheelMemory& wheel : wheels) {
    if (!std::exchange(wheel.asked, false)) continue;
    Press(wheel.pending.stamp, map);
    wheel.committed = wheel.pending;
  }
}

WheelMemory& BekkerMemory::Wheel(uint32_t id) {
  if (id < wheels.size() && wheels[id].id == id) return wheels[id];
  const auto place = std::ranges::lower_bound(wheels, id, {}, &WheelMemory::id);
  return place != wheels.end() && place->id == id ? *place : *wheels.insert(place, {.id = id});
}

std::string SaveMemory(const BekkerMemory& memory) {
  const QueryId id = memory.pending.value_or(QueryId{});
  std::string out(kTag);
  PutBytes(out, kVersion, memory.map.cell(), memory.pending.has_value(), memory.new_epoch, id.step,
           id.substep, id.attempt, uint64_t{memory.wheels.size()});
  for (const WheelMemory& wheel : memory.wheels) {
    PutBytes(out, wheel.id, wheel.asked);
    for (const Footprint* print : {&wheel.committed, &wheel.pending}) {
      ForEachNumber(*print, kVersion, [&](double number) { PutBytes(out, number); });
    }
  }
  for (const auto& [index, tile] : memory.map.Tiles()) PutBytes(out, index, *tile);
  Seal(out);
  return out;
}

absl::StatusOr<BekkerMemory> RestoreMemory(const std::string& saved, std::optional<double> cell) {
  uint32_t version = 0;
  RODASOLO_ASSIGN_OR_RETURN(std::string_view in, Unseal(saved, "bekker", kTag, kVersion, version));
  double saved_cell = 0;
  if (!TakeBytes(in, saved_cell) || !(saved_cell > 0 && saved_cell < kInfinity))
    return SavedSoilIsDamaged();
  if (cell && saved_cell != *cell) {
    return Invalid("the saved soil has cells of ", saved_cell, " m, and this one of ", *cell,
                   " m; give soil.bekker.cell the same value");
  }
  BekkerMemory memory{RutMap(saved_cell)};
  if (!TakeMemory(in, version, memory)) return SavedSoilIsDamaged();
  return memory;
}

}  // namespace rodasolo
