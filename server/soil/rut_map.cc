#include "soil/rut_map.h"

#include <algorithm>
#include <cmath>

namespace rodasolo {
namespace {

constexpr int kTileBits = 4;
constexpr int32_t kMaxCellIndex = 1'000'000'000;
static_assert(1 << kTileBits == RutMap::kTileSide);

uint64_t TileKey(int32_t x, int32_t y) {
  return uint64_t{static_cast<uint32_t>(x)} << 32 | static_cast<uint32_t>(y);
}

RutMap::Index TileOfKey(uint64_t key) {
  return {static_cast<int32_t>(key >> 32), static_cast<int32_t>(key)};
}

uint64_t KeyOfCell(const RutMap::Index& cell) {
  return TileKey(cell[0] >> kTileBits, cell[1] >> kTileBits);
}

int OffsetInTile(const RutMap::Index& cell) {
  constexpr int kMask = RutMap::kTileSide - 1;
  return 2 * ((cell[1] & kMask) * RutMap::kTileSide + (cell[0] & kMask));
}

// Maps NaN to 0, so that the result can be cast to an integer.
double ClampMagnitude(double value, double limit) {
  return std::isnan(value) ? 0 : std::clamp(value, -limit, limit);
}

int16_t ToUnits(double metres) {
  // Truncation must not change a value that was read from a cell.
  constexpr double kNudge = 1 + 1e-9;
  return static_cast<int16_t>(ClampMagnitude(metres * (kNudge / RutMap::kUnit), 32767));
}

}  // namespace

RutMap::Index RutMap::IndexOf(const Vec2& point) const {
  const auto index = [this](double metres) {
    return static_cast<int32_t>(std::floor(ClampMagnitude(metres / cell_, kMaxCellIndex)));
  };
  return {index(point.x()), index(point.y())};
}

Rut RutMap::At(const Index& index) const {
  const auto found = tiles_.find(KeyOfCell(index));
  if (found == tiles_.end()) return {};
  const int16_t* cell = found->second.tile->data() + OffsetInTile(index);
  return {cell[0] * kUnit, cell[1] * kUnit};
}

std::pair<RutMap::Index, Vec2> RutMap::CellsAround(const Vec2& point) const {
  const Index first = IndexOf(point - Vec2::Constant(cell_ / 2));
  const Vec2 place = (point - CenterOf(first)) / cell_;
  return {first, {std::abs(ClampMagnitude(place.x(), 1)), std::abs(ClampMagnitude(place.y(), 1))}};
}

RutMap::Index RutMap::TileOf(const Index& cell) { return TileOfKey(KeyOfCell(cell)); }

bool RutMap::HasTile(const Index& index) const {
  return tiles_.contains(TileKey(index[0], index[1]));
}

Rut RutMap::Interpolate(const Vec2& point) const {
  if (tiles_.empty()) return {};
  const auto [first, place] = CellsAround(point);
  Rut mean;
  uint64_t key = KeyOfCell(first);
  auto found = tiles_.find(key);
  for (int corner = 0; corner < 4; ++corner) {
    const Index index = {first[0] + corner % 2, first[1] + corner / 2};
    if (std::exchange(key, KeyOfCell(index)) != KeyOfCell(index)) found = tiles_.find(key);
    if (found == tiles_.end()) continue;
    const int16_t* cell = found->second.tile->data() + OffsetInTile(index);
    const double weight = kUnit * (corner % 2 == 1 ? place.x() : 1 - place.x()) *
                          (corner / 2 == 1 ? place.y() : 1 - place.y());
    mean.depth += weight * cell[0];
    mean.compaction += weight * cell[1];
  }
  return mean;
}

void RutMap::Set(const Index& index, const Rut& rut) {
  auto& [tile, version] = tiles_[KeyOfCell(index)];
  version = ++version_;
  if (tile == nullptr) {
    tile = std::make_shared<Tile>();
  } else if (tile.use_count() > 1) {
    tile = std::make_shared<Tile>(*tile);
  }
  int16_t* cell = tile->data() + OffsetInTile(index);
  cell[0] = ToUnits(rut.depth);
  cell[1] = ToUnits(rut.compaction);
}

std::vector<std::pair<RutMap::Index, const RutMap::Tile*>> RutMap::Tiles(uint64_t since) const {
  std::vector<std::pair<Index, const Tile*>> tiles;
  for (const auto& [key, entry] : tiles_) {
    if (entry.version > since) tiles.emplace_back(TileOfKey(key), entry.tile.get());
  }
  std::ranges::sort(tiles);
  return tiles;
}

RutMap::Tile RutMap::TileAt(const Index& index) const {
  const auto found = tiles_.find(TileKey(index[0], index[1]));
  return found == tiles_.end() ? Tile{} : *found->second.tile;
}

bool RutMap::SetTile(const Index& index, const Tile& tile) {
  constexpr int32_t kMaxTile = INT32_MAX / kTileSide;
  if (std::ranges::any_of(index, [](int32_t i) { return i < -kMaxTile || i > kMaxTile; })) {
    return false;
  }
  tiles_[TileKey(index[0], index[1])] = {std::make_shared<Tile>(tile), ++version_};
  return true;
}

std::vector<SurfacePatch> RutMap::ChangedSince(uint64_t version) const {
  std::vector<SurfacePatch> patches;
  for (const auto& [index, tile] : Tiles(version)) {
    const Vec2 corner = CenterOf({index[0] * kTileSide, index[1] * kTileSide});
    SurfacePatch& patch =
        patches.emplace_back(SurfacePatch{kTileSide, kTileSide, {cell_, cell_}, corner});
    patch.offsets.resize(tile->size() / 2);
    for (size_t i = 0; i < patch.offsets.size(); ++i) {
      patch.offsets[i] = static_cast<float>(-kUnit * (*tile)[2 * i]);
    }
  }
  return patches;
}

}  // namespace rodasolo
