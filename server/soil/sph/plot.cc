#include "soil/sph/plot.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rodasolo::hybrid {
namespace {

constexpr double kMinCover = 2;  // Spacings of soil over a floor, when it is laid.

// m; world z at which a vertical line enters the wheel from below, or infinity.
double Underside(const WheelState& wheel, const Vec2& point) {
  const Vec3 axle = wheel.Axle();
  const Vec3 offset(point.x() - wheel.position.x(), point.y() - wheel.position.y(), 0);
  const Vec3 out = offset - offset.dot(axle) * axle;
  const Vec3 up = Vec3::UnitZ() - axle.z() * axle;
  const double room =
      Square(out.dot(up)) - up.squaredNorm() * (out.squaredNorm() - Square(wheel.radius));
  if (room <= 0) return kInfinity;
  const double z = -(out.dot(up) + std::sqrt(room)) / up.squaredNorm();
  const bool within = std::abs(offset.dot(axle) + z * axle.z()) <= wheel.width / 2;
  return within ? wheel.position.z() + z : kInfinity;
}

// Stress over the weight of soil above, in an endless slope. It bears that weight exactly, and has
// no more shear than that takes, so it is within the soil's strength up to the angle of friction.
Mat3 StressPerWeight(const Vec3& normal) {
  const double upright = normal.z();
  const Vec3 uphill = Vec3::UnitZ() - upright * normal;
  return -upright *
         (upright * Mat3::Identity() + normal * uphill.transpose() + uphill * normal.transpose());
}

}  // namespace

const Column* Plot::Find(const Cell& cell) const {
  const int x = cell[0] - first[0];
  const int y = cell[1] - first[1];
  if (x < 0 || x >= size[0] || y < 0 || y >= size[1]) return nullptr;
  const Column& column = columns[static_cast<size_t>(y) * size[0] + x];
  return column.layers > 0 ? &column : nullptr;
}

Column* Plot::Find(const Cell& cell) {
  return const_cast<Column*>(std::as_const(*this).Find(cell));
}

Cell Plot::CellOfColumn(size_t index) const {
  return {first[0] + static_cast<int>(index % size[0]),
          first[1] + static_cast<int>(index / size[0])};
}

Cell Plot::CellAt(float x, float y, double spacing) const {
  return {first[0] + static_cast<int>(std::floor(x / spacing)),
          first[1] + static_cast<int>(std::floor(y / spacing))};
}

double SquaredFlyingSpeed(double spacing, double gravity) {
  constexpr double kMinFall = 0.02;  // Spacings; it is at least as fast as after this.
  return 2 * gravity * kMinFall * spacing;
}

bool IsFlying(const Particle& particle, double spacing, double gravity) {
  return particle[kSlack] > 0 && Vec3(particle[kVx], particle[kVy], particle[kVz]).squaredNorm() >
                                     SquaredFlyingSpeed(spacing, gravity);
}

void Seeder::Seed(Plot& plot, size_t index, double layers) const {
  Column& column = plot.columns[index];
  if (layers <= column.layers) return;
  const double spacing = medium.spacing;
  const Cell cell = plot.CellOfColumn(index);
  const Vec2 center = land.map.CenterOf(cell);
  const auto rise = [&](const Vec2& step) {
    return land.Height(center + step, plot.plane) - land.Height(center - step, plot.plane);
  };
  const Vec3 normal = Vec3(-rise({spacing, 0}), -rise({0, spacing}), 2 * spacing).normalized();
  const Mat3 stress = medium.density * gravity * StressPerWeight(normal);

  // Heights are from the undisturbed terrain.
  double top = land.Offset(cell);
  const auto add = [&](double bottom, double thickness) {
    const double z = bottom + thickness / 2;
    const Eigen::Vector3f at =
        (Vec3(center.x(), center.y(), column.ground + z) - plot.origin).cast<float>();
    const Eigen::Matrix3f s = (stress * std::max(0.0, top - z)).cast<float>();
    plot.particles.Add({at.x(), at.y(), at.z(), at.x(), at.y(), at.z(), 0, 0, 0, s(0, 0), s(1, 1),
                        s(2, 2), s(0, 1), s(0, 2), s(1, 2), 0,
                        static_cast<float>(thickness / spacing),
                        static_cast<float>(normal.z() * thickness / 2), 0});
    column.owed += thickness;
  };

  if (column.layers == 0) {
    column.ground = land.Height(center, plot.plane);
    const double uncut = top;
    for (const WheelState& wheel : wheels) {
      top = std::min(top, std::max(Underside(wheel, center) - column.ground, -layers * spacing));
    }
    // A wheel that is in the soil already has pressed this much away.
    if (top < uncut) land.heaps[cell] += top - uncut;
    // Whole layers lie on the lattice of the neighbouring columns. Those above are stretched to
    // reach the surface, so that it has no steps and no volume is left over.
    column.layers = std::ceil(kMinCover - top / spacing - 1e-6);
    const double cover = top + column.layers * spacing;
    const auto count = static_cast<int>(std::lround(cover / spacing));
    for (int k = 0; k < count; ++k) add(top - cover * (k + 1) / count, cover / count);
    layers = std::max(layers, column.layers + 1);
  }
  while (column.layers < layers) add(-++column.layers * spacing, spacing);
}

std::vector<double> HoldHeights(const Plot& plot, double spacing) {
  std::vector<double> heights(plot.columns.size());
  for (size_t index = 0; index < heights.size(); ++index) {
    const Cell cell = plot.CellOfColumn(index);
    // The fewest layers of the column and those around it, which is 0 in a wall.
    double layers = kInfinity;
    for (int k = 0; k < 9; ++k) {
      const Column* other = plot.Find({cell[0] + k % 3 - 1, cell[1] + k / 3 - 1});
      layers = other == nullptr ? 0 : std::min(layers, other->layers);
    }
    heights[index] = layers == 0 ? kInfinity : plot.columns[index].ground - (layers - 1) * spacing;
  }
  return heights;
}

void HoldEdges(Plot& plot, double spacing, double gravity) {
  const std::vector<double> heights = HoldHeights(plot, spacing);
  Particles& particles = plot.particles;
  for (int i = 0; i < particles.size(); ++i) {
    const Column* own = plot.Find(plot.CellAt(particles[kX][i], particles[kY][i], spacing));
    if (own == nullptr) continue;
    const double height = heights[own - plot.columns.data()];
    const bool held = height == kInfinity ? !IsFlying(particles.At(i), spacing, gravity)
                                          : plot.origin.z() + particles[kZ][i] < height;
    particles[kFree][i] = held ? 0 : 1;
    if (held) particles[kVx][i] = particles[kVy][i] = particles[kVz][i] = 0;
  }
}

}  // namespace rodasolo::hybrid
