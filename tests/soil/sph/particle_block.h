// Blocks of particles with no wheel, for testing the continuum.
#pragma once

#include <functional>
#include <stdexcept>

#include "soil/sph/cpu/kernels.h"
#include "soil/sph/layout.h"
#include "soil/sph/stepping.h"

namespace rodasolo::sph {

struct ParticleBlock {
  Continuum continuum;
  Particles particles;
  Vec3 origin = Vec3::Zero();

  Vec3 Position(int i) const {
    return origin + Vec3(particles[kX][i], particles[kY][i], particles[kZ][i]);
  }

  Vec3 MeanOfFree() const {
    Eigen::Vector4d sum = Eigen::Vector4d::Zero();
    for (int i = 0; i < particles.size(); ++i)
      sum += particles[kFree][i] * Eigen::Vector4d(Position(i).homogeneous());
    return sum.hnormalized();
  }

  // Returns the particle-steps that it took.
  double Run(Backend& backend, double seconds, double gravity = kEarthGravity) {
    Domain domain{.particles = std::move(particles)};
    DomainStep own{&domain, continuum};
    const auto steps = std::lround(60 * seconds);
    absl::Status status = backend.Upload({&domain, 1});
    for (int step = 0; step < steps && status.ok(); ++step) {
      status = backend.Advance({{&own, 1}, {0, 0, -gravity}, 1.0 / 60});
    }
    if (status.ok()) status = backend.Download({&domain, 1});
    if (!status.ok()) throw std::runtime_error(status.ToString());
    particles = std::move(domain.particles);
    return SubstepsFor(continuum, 1.0 / 60) * static_cast<double>(steps) * particles.size();
  }
};

// A square window on a plane that rises along +x, seeded as under a wheel.
inline ParticleBlock Bed(const Continuum& continuum, double slope, double half_side, int layers) {
  const Surface surface = GroundPlane{.normal = {-std::sin(slope), 0, std::cos(slope)}};
  const RutMap map(continuum.spacing);
  Deposits deposits;
  const HeightMap height_map{surface, map, deposits};
  const WindowRequest request{.window = {.half = {half_side, half_side}, .layers = layers + 1.0}};
  std::vector<Domain> domains;
  LayOut({&request, 1}, {height_map, continuum, kEarthGravity, {}}, *MakeCpuBackend(1), domains)
      .IgnoreError();
  return {continuum, domains[0].particles, domains[0].origin};
}

// Soil with no stress in it, wherever `holds` says, on a round and rough floor at z = 0.
inline ParticleBlock Pile(const Continuum& continuum, double floor_radius, double height,
                          const std::function<bool(const Vec3&)>& holds) {
  ParticleBlock block{continuum};
  const double spacing = continuum.spacing;
  const auto reach = static_cast<int>(floor_radius / spacing);
  for (int i = 0; i < 4 * reach * reach; ++i) {
    for (int layer = -2; layer * spacing < height; ++layer) {
      const int row = i / (2 * reach);
      const Vec3 at = (Vec3(i % (2 * reach) - reach, row - reach, layer).array() + 0.5) * spacing;
      if (layer < 0 ? at.head<2>().norm() > floor_radius : !holds(at)) continue;
      Particle particle = {};
      for (int axis = 0; axis < 3; ++axis) {
        particle[kX + axis] = particle[kRefX + axis] = static_cast<float>(at[axis]);
      }
      particle[kVolume] = 1;
      particle[kFree] = layer < 0 ? 0 : 1;
      block.particles.Add(particle);
    }
  }
  return block;
}

inline Continuum Sand(double friction_angle_deg = 30) {
  return {.friction = std::tan(Radians(friction_angle_deg))};
}

inline ParticleBlock SmallColumn() {
  return Pile(Sand(), 0.4, 0.3, [](const Vec3& at) { return at.head<2>().norm() < 0.2; });
}

// Each test program that has continuum_test.cc defines it.
Backend& TestedBackend();

}  // namespace rodasolo::sph
