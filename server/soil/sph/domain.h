// An SPH domain: the particles of one window, or of several that overlap.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "boundary/geometry.h"
#include "boundary/surface.h"
#include "boundary/wheel_state.h"
#include "soil/rut_map.h"
#include "soil/sph/particles.h"
#include "soil/sph/settings.h"

namespace rodasolo::sph {

using Cell = RutMap::Index;

// The soil height (m) that each cell has gained in the pending query.
using Deposits = std::map<Cell, double>;

// The surface that particles are seeded from and deposited into.
struct HeightMap {
  const Surface& surface;
  const RutMap& map;
  Deposits& deposits;

  // World z of the undisturbed terrain, in m. The plane is used where there is no terrain.
  double Height(const Vec2& point, const GroundPlane& plane) const;
  // The tangent plane of that terrain, if it has one there.
  std::optional<GroundPlane> PlaneAt(const Vec2& point) const;
  // The present surface's height above that, in m.
  double Offset(const Cell& cell) const;
};

// m; the highest berm and the deepest rut that the map holds.
inline constexpr double kMaxMapOffset = 0.8;

// Leaves in `deposits` only what is beyond that.
void MoveToMap(Deposits& deposits, RutMap& map);

// The soil of one cell of the map.
struct Column {
  double ground = 0;     // m; world z of the undisturbed terrain.
  double withdrawn = 0;  // m of soil that became particles, but is still in the map.
  double layers = 0;  // Spacings from that terrain to the underside of its floor; 0 if not in use.

  // m; world z under which a particle has fallen through its floor.
  double Bottom(double spacing) const { return ground - (layers + 1) * spacing; }
};

struct ResidentParticles;  // In a GPU's memory.

struct Domain {
  std::vector<uint32_t> wheels;  // The sorted ids of those that have a window in it.
  std::vector<uint32_t> bodies;  // The same.
  Vec3 origin = Vec3::Zero();    // m; it is at the outer corner of the first cell.
  GroundPlane plane;             // Its first window's.
  Cell first = {};
  Cell size = {};
  std::vector<Column> columns;  // Along x, then row by row along y.
  Particles particles;          // Those in the host's memory.
  // Those that only the backend can read. Copies of the domain share them.
  std::shared_ptr<const ResidentParticles> resident;

  // Returns null unless the column is in use.
  const Column* Find(const Cell& cell) const;
  Column* Find(const Cell& cell);

  Cell CellOfColumn(size_t index) const;
  Cell CellAt(float x, float y, double spacing) const;

  // Calls add(cell, m of soil) for the four cells that share a particle's volume.
  template <typename Visitor>
  void Spread(const Particle& particle, double spacing, Visitor add) const {
    const Vec2 place = Vec2(particle[kX], particle[kY]).array() / spacing - 0.5;
    const Vec2 low = place.array().floor();
    for (int corner = 0; corner < 4; ++corner) {
      const Vec2 at = low + Vec2(corner & 1, corner >> 1);
      add(Cell{first[0] + static_cast<int>(at.x()), first[1] + static_cast<int>(at.y())},
          (1 - (place - at).array().abs()).prod() * particle[kVolume] * spacing);
    }
  }
};

// m²/s²; the square of the speed above which a loose particle is flying. `gravity` is in m/s².
double SquaredFlyingSpeed(double spacing, double gravity);

// Whether the particle has separated from the soil, and is moving.
bool IsFlying(const Particle& particle, double spacing, double gravity);

// A body, as the seeder sees it.
struct Obstacle {
  const Geometry* geometry;
  double radius;  // m, of its bounding sphere.
  Motion pose;
};

// Creates a column's particles, in equilibrium under their own weight.
struct Seeder {
  const HeightMap& height_map;
  const Continuum& continuum;
  double gravity;                      // m/s².
  std::span<const WheelState> wheels;  // No particle is seeded inside these.
  std::span<const Obstacle> bodies;    // Or above the undersides of these.

  // Creates the column, or lowers its floor, so that it has at least `layers`.
  void Seed(Domain& domain, size_t index, double layers) const;
};

// For each column, the world z (m) below which particles are fixed as the floor. It is infinite in
// a wall, where all but airborne particles are fixed.
std::vector<double> FloorHeights(const Domain& domain, double spacing);

void FixBoundary(Domain& domain, double spacing, double gravity);

}  // namespace rodasolo::sph
