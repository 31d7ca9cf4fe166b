// A sparse height map of ruts and berms, which allocates tiles only along the tracks.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "base/math.h"
#include "boundary/deformation.h"

namespace rodasolo {

struct Rut {
  double depth = 0;       // m below the undisturbed surface; negative on a berm.
  double compaction = 0;  // m of compression; the rest of the depth was displaced.
};

// A grid over the world's XY. A copy shares its tiles until either side writes to them.
class RutMap {
 public:
  static constexpr int kTileSide = 16;
  static constexpr double kUnit = 25e-6;  // m; so a cell holds up to 0.8 m.

  using Index = std::array<int32_t, 2>;                         // Along x, then y.
  using Tile = std::array<int16_t, 2 * kTileSide * kTileSide>;  // Depth and compaction, in units.

  explicit RutMap(double cell) : cell_(cell) {}

  double cell() const { return cell_; }

  // The cell that contains a point, clamped to a billion cells from the origin.
  Index IndexOf(const Vec2& point) const;
  Vec2 CenterOf(const Index& index) const { return Vec2(index[0] + 0.5, index[1] + 0.5) * cell_; }

  // The first of the four cells whose centres surround a point, and its place among them, from 0
  // to 1.
  std::pair<Index, Vec2> CellsAround(const Vec2& point) const;
  // The tile that contains a cell.
  static Index TileOf(const Index& cell);

  Rut At(const Index& index) const;
  // Bilinear, between the cells' centres.
  Rut Interpolate(const Vec2& point) const;
  // Rounds toward the undisturbed soil.
  void Set(const Index& index, const Rut& rut);

  // The tiles written after that version, sorted by tile index.
  std::vector<std::pair<Index, const Tile*>> Tiles(uint64_t since = 0) const;
  bool HasTile(const Index& index) const;
  // All zero where nothing has been written.
  Tile TileAt(const Index& index) const;
  // Returns false if the index is out of range.
  bool SetTile(const Index& index, const Tile& tile);

  // Increases with every write.
  uint64_t version() const { return version_; }
  // Marks a change to something that is displayed with the map.
  void MarkChanged() { ++version_; }
  // A patch for each tile written after that version.
  std::vector<SurfacePatch> ChangedSince(uint64_t version) const;

 private:
  struct Entry {
    std::shared_ptr<Tile> tile;
    uint64_t version = 0;  // Of the last write.
  };

  double cell_;  // m.
  uint64_t version_ = 0;
  absl::flat_hash_map<uint64_t, Entry> tiles_;
};

}  // namespace rodasolo
