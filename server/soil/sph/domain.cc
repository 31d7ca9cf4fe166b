#include "soil/sph/domain.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rodasolo::sph {
namespace {

constexpr double kMinCover = 2;  // Spacings of soil above a newly seeded floor.

double HeightOfPlane(const GroundPlane& plane, const Vec2& point) {
  constexpr double kMinUpright = 0.1;  // A wall is treated as a steep slope.
  return plane.point.z() - plane.normal.head<2>().dot(point - plane.point.head<2>()) /
                               std::max(plane.normal.z(), kMinUpright);
}

// NaN off the grid, and in its holes.
double HeightOfGrid(const HeightGrid& grid, const Vec2& point) {
  const Vec2 place = (point - grid.corner).cwiseQuotient(grid.cell);
  if (!(place.minCoeff() >= 0 && place.x() < grid.columns - 1 && place.y() < grid.rows - 1)) {
    return std::numeric_limits<double>::quiet_NaN();
  }
  const auto x = static_cast<int>(place.x());
  const auto y = static_cast<int>(place.y());
  const double u = place.x() - x;
  const double v = place.y() - y;
  const double between = u > v ? grid.At(x + 1, y) : grid.At(x, y + 1);
  return (1 - std::max(u, v)) * grid.At(x, y) + std::abs(u - v) * between +
         std::min(u, v) * grid.At(x + 1, y + 1);
}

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

double Underside(const Obstacle& body, const Vec2& point) {
  const Vec2 offset = point - body.pose.position.head<2>();
  if (offset.squaredNorm() > Square(body.radius)) return kInfinity;
  const Quat to_body = body.pose.orientation.conjugate();
  const std::optional<Chord> chord = ChordThrough(
      *body.geometry, to_body * Vec3(offset.x(), offset.y(), 0), to_body * Vec3::UnitZ());
  return chord ? body.pose.position.z() + chord->entry : kInfinity;
}

// The stress in an infinite slope, per unit of overburden. It has the minimum shear that carries
// the weight, so it is within the soil's strength up to the friction angle.
Mat3 StressPerWeight(const Vec3& normal) {
  const double upright = normal.z();
  const Vec3 uphill = Vec3::UnitZ() - upright * normal;
  return -upright *
         (upright * Mat3::Identity() + normal * uphill.transpose() + uphill * normal.transpose());
}

}  // namespace

double HeightMap::Height(const Vec2& point, const GroundPlane& plane) const {
  if (const auto* whole = std::get_if<GroundPlane>(&surface)) return HeightOfPlane(*whole, point);
  if (const auto* grid = std::get_if<std::shared_ptr<const HeightGrid>>(&surface)) {
    const double height = HeightOfGrid(**grid, point);
    if (std::isfinite(height)) return height;
  }
  return HeightOfPlane(plane, point);
}

std::optional<GroundPlane> HeightMap::PlaneAt(const Vec2& point) const {
  if (const auto* whole = std::get_if<GroundPlane>(&surface)) return *whole;
  const auto* grid = std::get_if<std::shared_ptr<const HeightGrid>>(&surface);
  if (grid == nullptr) return std::nullopt;
  const auto height = [&](double x, double y) { return HeightOfGrid(**grid, point + Vec2(x, y)); };
  const double step = map.cell();
  const double z = height(0, 0);
  const Vec3 normal(z - height(step, 0), z - height(0, step), step);
  if (!normal.allFinite()) return std::nullopt;
  return GroundPlane{{point.x(), point.y(), z}, normal.normalized()};
}

double HeightMap::Offset(const Cell& cell) const {
  const auto deposit = deposits.find(cell);
  return (deposit == deposits.end() ? 0 : deposit->second) - map.At(cell).depth;
}

void MoveToMap(Deposits& deposits, RutMap& map) {
  for (const auto& [cell, height] : std::exchange(deposits, {})) {
    Rut rut = map.At(cell);
    const double depth = rut.depth - height;
    const double held = std::clamp(depth, -kMaxMapOffset, kMaxMapOffset);
    if (held != depth) deposits[cell] = held - depth;
    // To the nearest unit: the map's own rounding, toward zero, would shrink every rut and berm.
    rut.depth = std::round(held / RutMap::kUnit) * RutMap::kUnit;
    map.Set(cell, rut);
  }
}

const Column* Domain::Find(const Cell& cell) const {
  const int x = cell[0] - first[0];
  const int y = cell[1] - first[1];
  if (x < 0 || x >= size[0] || y < 0 || y >= size[1]) return nullptr;
  const Column& column = columns[static_cast<size_t>(y) * size[0] + x];
  return column.layers > 0 ? &column : nullptr;
}

Column* Domain::Find(const Cell& cell) {
  return const_cast<Column*>(std::as_const(*this).Find(cell));
}

Cell Domain::CellOfColumn(size_t index) const {
  return {first[0] + static_cast<int>(index % size[0]),
          first[1] + static_cast<int>(index / size[0])};
}

Cell Domain::CellAt(float x, float y, double spacing) const {
  return {first[0] + static_cast<int>(std::floor(x / spacing)),
          first[1] + static_cast<int>(std::floor(y / spacing))};
}

double SquaredFlyingSpeed(double spacing, double gravity) {
  constexpr double kMinFall = 0.02;  // Spacings; the threshold is the speed after this free fall.
  return 2 * gravity * kMinFall * spacing;
}

bool IsFlying(const Particle& particle, double spacing, double gravity) {
  return particle[kOpening] > 0 && Vec3(particle[kVx], particle[kVy], particle[kVz]).squaredNorm() >
                                       SquaredFlyingSpeed(spacing, gravity);
}

void Seeder::Seed(Domain& domain, size_t index, double layers) const {
  Column& column = domain.columns[index];
  if (layers <= column.layers) return;
  const double spacing = continuum.spacing;
  const Cell cell = domain.CellOfColumn(index);
  const Vec2 center = height_map.map.CenterOf(cell);
  const auto rise = [&](const Vec2& step) {
    return height_map.Height(center + step, domain.plane) -
           height_map.Height(center - step, domain.plane);
  };
  const Vec3 normal = Vec3(-rise({spacing, 0}), -rise({0, spacing}), 2 * spacing).normalized();
  const Mat3 stress = continuum.density * gravity * StressPerWeight(normal);

  // Heights are from the undisturbed terrain.
  double top = height_map.Offset(cell);
  const auto add = [&](double bottom, double thickness) {
    const double z = bottom + thickness / 2;
    const Eigen::Vector3f at =
        (Vec3(center.x(), center.y(), column.ground + z) - domain.origin).cast<float>();
    const Eigen::Matrix3f s = (stress * std::max(0.0, top - z)).cast<float>();
    domain.particles.Add({at.x(), at.y(), at.z(), at.x(), at.y(), at.z(), 0, 0, 0, s(0, 0), s(1, 1),
                          s(2, 2), s(0, 1), s(0, 2), s(1, 2), 0,
                          static_cast<float>(thickness / spacing),
                          static_cast<float>(normal.z() * thickness / 2), 0});
    column.withdrawn += thickness;
  };

  if (column.layers == 0) {
    column.ground = height_map.Height(center, domain.plane);
    const double uncut = top;
    for (const WheelState& wheel : wheels) {
      top = std::min(top, std::max(Underside(wheel, center) - column.ground, -layers * spacing));
    }
    // A wheel that is already in the soil has displaced this much.
    if (top < uncut) height_map.deposits[cell] += top - uncut;
    // What a body overlaps stays in the map, so a rock that wakes again and again removes no soil.
    for (const Obstacle& body : bodies) {
      top = std::min(top, std::max(Underside(body, center) - column.ground, -layers * spacing));
    }
    // Whole layers share the lattice of the neighbouring columns. Those above are stretched to
    // meet the surface, so that it has no steps and the volume is exact.
    column.layers = std::ceil(kMinCover - top / spacing - 1e-6);
    const double cover = top + column.layers * spacing;
    const auto count = static_cast<int>(std::lround(cover / spacing));
    for (int k = 0; k < count; ++k) add(top - cover * (k + 1) / count, cover / count);
    layers = std::max(layers, column.layers + 1);
  }
  while (column.layers < layers) add(-++column.layers * spacing, spacing);
}

std::vector<double> FloorHeights(const Domain& domain, double spacing) {
  std::vector<double> heights(domain.columns.size());
  for (size_t index = 0; index < heights.size(); ++index) {
    const Cell cell = domain.CellOfColumn(index);
    // The minimum layers over the column and its neighbours, which is 0 in a wall.
    double layers = kInfinity;
    for (int k = 0; k < 9; ++k) {
      const Column* other = domain.Find({cell[0] + k % 3 - 1, cell[1] + k / 3 - 1});
      layers = other == nullptr ? 0 : std::min(layers, other->layers);
    }
    heights[index] =
        layers == 0 ? kInfinity : domain.columns[index].ground - (layers - 1) * spacing;
  }
  return heights;
}

void FixBoundary(Domain& domain, double spacing, double gravity) {
  const std::vector<double> heights = FloorHeights(domain, spacing);
  Particles& particles = domain.particles;
  for (int i = 0; i < particles.size(); ++i) {
    const Column* own = domain.Find(domain.CellAt(particles[kX][i], particles[kY][i], spacing));
    if (own == nullptr) continue;
    const double height = heights[own - domain.columns.data()];
    const bool is_fixed = height == kInfinity ? !IsFlying(particles.At(i), spacing, gravity)
                                              : domain.origin.z() + particles[kZ][i] < height;
    particles[kFree][i] = is_fixed ? 0 : 1;
    if (is_fixed) particles[kVx][i] = particles[kVy][i] = particles[kVz][i] = 0;
  }
}

}  // namespace rodasolo::sph
