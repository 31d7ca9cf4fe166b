// The granular continuum alone, with no wheel. tests/tools/gpu runs this file too, on its backend.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <numeric>

#include "soil/sph/particle_block.h"

namespace rodasolo::sph {
namespace {

// The largest relative error of the vertical stress against the overburden, in a bed's middle.
double LithostaticError(const ParticleBlock& bed, double gravity) {
  const double spacing = bed.continuum.spacing;
  double worst = -1;
  for (int i = 0; i < bed.particles.size(); ++i) {
    const Vec3 at = bed.Position(i);
    if (at.head<2>().norm() > 4 * spacing || bed.particles[kFree][i] == 0) continue;
    // The soil above is whole layers, however they have settled.
    const double weight =
        bed.continuum.density * gravity * (std::floor(-at.z() / spacing) + 0.5) * spacing;
    worst = std::max(worst, std::abs(-bed.particles[kSzz][i] / weight - 1));
  }
  return worst < 0 ? kInfinity : worst;
}

TEST(HybridBed, StaysAtRestUnderTheLithostaticPressure) {
  ParticleBlock bed = Bed(Sand(), 0, 0.4, 6);
  const double before = bed.MeanOfFree().z();
  bed.Run(TestedBackend(), 5);
  std::printf("error after 5 s: %.2g\n", LithostaticError(bed, kEarthGravity));
  EXPECT_LT(LithostaticError(bed, kEarthGravity), 0.05);
  EXPECT_NEAR(bed.MeanOfFree().z(), before, 1e-6);
}

// So the pressure is not merely the one that it was seeded with.
TEST(HybridBed, FindsTheLithostaticPressureAsGravityRisesFromNothing) {
  Continuum sand = Sand();
  sand.stiffness = 1e6;  // So that the layers stay where they are.
  ParticleBlock bed = Bed(sand, 0, 0.64, 5);
  for (int field = kSxx; field <= kSyz; ++field) std::ranges::fill(bed.particles.fields[field], 0);
  const double before = bed.MeanOfFree().z();
  for (int step = 1; step <= 60; ++step)
    bed.Run(TestedBackend(), 1.0 / 60, kEarthGravity * step / 60);
  bed.Run(TestedBackend(), 0.5);
  // Two layers push on each other with the mean of their stresses. Each alone zigzags about it.
  std::array<double, 6> stress = {};
  for (int i = 0; i < bed.particles.size(); ++i) {
    const Vec3 at = bed.Position(i) / bed.continuum.spacing;
    if (at.head<2>().cwiseAbs().maxCoeff() > 4) continue;
    stress.at(static_cast<size_t>(-at.z())) -= bed.particles[kSzz][i] / 64;
  }
  double worst = 0;
  for (int above = 1; above <= 5; ++above) {
    const double weight = bed.continuum.density * kEarthGravity * above * bed.continuum.spacing;
    worst = std::max(worst, std::abs((stress[above - 1] + stress[above]) / 2 / weight - 1));
  }
  std::printf("error: %.2g between layers, %.2g at a particle\n", worst,
              LithostaticError(bed, kEarthGravity));
  EXPECT_LT(worst, 0.05);
  EXPECT_LT(bed.MeanOfFree().z(), before);
}

TEST(HybridSlope, StandsFiveDegreesUnderTheFrictionAngleAndFailsFiveOver) {
  for (const double friction : {30.0, 40.0}) {
    for (const double excess : {-5.0, 5.0}) {
      ParticleBlock slope = Bed(Sand(friction), Radians(friction + excess), 0.64, 4);
      const double before = slope.MeanOfFree().x();
      slope.Run(TestedBackend(), 1.5);
      const double slid = before - slope.MeanOfFree().x();
      std::printf("friction %g°, slope %g°: slides %.3g mm\n", friction, friction + excess,
                  1e3 * slid);
      if (excess < 0) {
        EXPECT_LT(std::abs(slid), 0.01 * slope.continuum.spacing) << friction;
      } else {
        EXPECT_GT(slid, 0.5 * slope.continuum.spacing) << friction;
      }
    }
  }
}

// m; the mean over sixteen sectors of how far the soil reaches.
double FrontOf(const ParticleBlock& block) {
  std::array<double, 16> sectors = {};
  for (int i = 0; i < block.particles.size(); ++i) {
    if (block.particles[kFree][i] == 0) continue;
    const Vec3 at = block.Position(i);
    double& reach = sectors[static_cast<size_t>(16 + 8 * std::atan2(at.y(), at.x()) / kPi) % 16];
    reach = std::max(reach, at.head<2>().norm() + block.continuum.spacing / 2);
  }
  return std::accumulate(sectors.begin(), sectors.end(), 0.0) / 16;
}

// Lube, Huppert, Sparks and Hallworth, J. Fluid Mech. 508 (2004), at second hand: a cylinder of
// sand whose height is `a` radii runs out by 1.24 a radii, or by 1.6 √a once a passes 1.7.
double RunOutOverLubes(double aspect, int spacings_in_radius) {
  const double radius = spacings_in_radius * Sand().spacing;
  const double measured = radius * (aspect < 1.7 ? 1.24 * aspect : 1.6 * std::sqrt(aspect));
  Continuum sand = Sand();
  sand.stiffness = 20 * sand.density * kEarthGravity * aspect * radius;  // 5% strain at its foot.
  ParticleBlock column = Pile(sand, radius + 1.3 * measured, aspect * radius,
                              [&](const Vec3& at) { return at.head<2>().norm() < radius; });
  column.Run(TestedBackend(), 5 * std::sqrt(aspect * radius / kEarthGravity));
  const double ratio = (FrontOf(column) - radius) / measured;
  std::printf("aspect %g, radius of %d spacings: %.3f\n", aspect, spacings_in_radius, ratio);
  return ratio;
}

TEST(HybridColumn, RunsOutAsFarAsLubeMeasured) { EXPECT_NEAR(RunOutOverLubes(1, 14), 1, 0.15); }

// Half a minute; scripts/hybrid_validation.py runs it.
TEST(HybridColumn, DISABLED_RunsOutAsFarAsLubeMeasuredAtOtherHeights) {
  EXPECT_NEAR(RunOutOverLubes(0.5, 24), 1, 0.15);
  EXPECT_NEAR(RunOutOverLubes(1, 20), 1, 0.15);
  EXPECT_NEAR(RunOutOverLubes(2.5, 12), 1, 0.15);
}

TEST(HybridSolver, ConservesMomentumInFreeFall) {
  ParticleBlock lump = SmallColumn();
  Particles& particles = lump.particles;
  const auto momentum = [&] {
    Vec3 sum = Vec3::Zero();
    for (int i = 0; i < particles.size(); ++i) {
      sum += particles[kVolume][i] * Vec3(particles[kVx][i], particles[kVy][i], particles[kVz][i]);
    }
    return sum;
  };
  double volume = 0;
  for (int i = 0; i < particles.size(); ++i) {
    particles[kFree][i] = 1;
    volume += particles[kVolume][i] = 0.9F + 0.1F * static_cast<float>(i % 3);
    particles[kVx][i] = particles[kX][i] < 0.1F ? 0.7F : -0.3F;  // Its two parts collide.
  }
  const Vec3 before = momentum();
  lump.Run(TestedBackend(), 0.25);
  EXPECT_LT(((momentum() - before) / volume - Vec3(0, 0, -kEarthGravity / 4)).norm(), 1e-4);
}

}  // namespace
}  // namespace rodasolo::sph
