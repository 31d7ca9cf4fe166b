// One body of particles: the soil of a window, or of several that overlap.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "boundary/wheel_state.h"
#include "soil/sph/land.h"
#include "soil/sph/medium.h"
#include "soil/sph/particles.h"

namespace rodasolo::hybrid {

// The soil of one cell of the map.
struct Column {
  double ground = 0;  // m; world z of the undisturbed terrain.
  double owed = 0;    // m of soil that became particles, and that the map still shows.
  double layers = 0;  // Spacings from that terrain to the underside of its floor; 0 if not in use.

  // m; world z under which a particle has fallen through its floor.
  double Bottom(double spacing) const { return ground - (layers + 1) * spacing; }
};

struct ResidentParticles;  // In a GPU's memory.

struct Plot {
  std::vector<uint32_t> wheels;  // By rising id.
  Vec3 origin = Vec3::Zero();    // m; it is at the outer corner of the first cell.
  GroundPlane plane;             // Its first window's.
  Cell first = {};
  Cell size = {};
  std::vector<Column> columns;  // Along x, then row by row along y.
  Particles particles;          // Those in the host's memory.
  // The others, which only the back end can read. A copy of the plot shares them.
  std::shared_ptr<const ResidentParticles> resident;

  // Null unless it is in use.
  const Column* Find(const Cell& cell) const;
  Column* Find(const Cell& cell);

  Cell CellOfColumn(size_t index) const;
  Cell CellAt(float x, float y, double spacing) const;

  // Calls visit(cell, m of soil) for the four cells that share a particle's volume.
  template <typename Visit>
  void Spread(const Particle& particle, double spacing, Visit visit) const {
    const Vec2 place = Vec2(particle[kX], particle[kY]).array() / spacing - 0.5;
    const Vec2 low = place.array().floor();
    for (int corner = 0; corner < 4; ++corner) {
      const Vec2 at = low + Vec2(corner & 1, corner >> 1);
      visit(Cell{first[0] + static_cast<int>(at.x()), first[1] + static_cast<int>(at.y())},
            (1 - (place - at).array().abs()).prod() * particle[kVolume] * spacing);
    }
  }
};

// m²/s²; the square of the speed above which a loose particle is flying. `gravity` is in m/s².
double SquaredFlyingSpeed(double spacing, double gravity);

// Whether it has come loose and is on the move. `gravity` is in m/s².
bool IsFlying(const Particle& particle, double spacing, double gravity);

// Makes a column's particles, at rest under their own weight.
struct Seeder {
  const Land& land;
  const Medium& medium;
  double gravity;                      // m/s².
  std::span<const WheelState> wheels;  // No soil is put where one of these is.

  // Starts the column, or moves its floor down, so that it has at least so many layers.
  void Seed(Plot& plot, size_t index, double layers) const;
};

// For each column, the world z (m) under which its particles are held as a floor. It is infinite in
// a wall, which holds all that are not flying.
std::vector<double> HoldHeights(const Plot& plot, double spacing);

// Holds still the particles of its floor and its walls, and frees the rest.
void HoldEdges(Plot& plot, double spacing, double gravity);

}  // namespace rodasolo::hybrid
