// Soils that return only forces, and the guards on them.
#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

#include "boundary/wheel_geometry.h"
#include "support/test_run.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

constexpr const char* kNoSuspension = "every_wheel: {suspension: none}";

double Sinkage(const WheelState& wheel) { return -wheel.ground->gap; }

SoilFactory SpringSoil(double stiffness, double damping) {
  return ForceSoil([=](const WheelState& wheel, double) -> Vec3 {
    return {0, 0, std::max(0.0, stiffness * Sinkage(wheel) - damping * wheel.linear_velocity.z())};
  });
}

TEST(Coupling, AForceWithNoTorqueActsAtTheRim) {
  TestRun run(Cart("", "commands: [{brake: 1}]"),
              ForceSoil([](const WheelState&, double) { return Vec3(10, 0, 30); }));
  run.Run(0.1);
  EXPECT_LT((FromProto(run.wheel(0).returned().torque()) - Vec3(0, -1, 0)).norm(), 1e-6);
}

TEST(Coupling, ExplicitCouplingAppliesTheWholeWrenchAsItComes) {
  const Wrench given{{1, -2, 20}, {0.03, -0.05, 0.07}};
  TestRun run(Cart("coupling: explicit"),
              SoilOf([&](const ContactQuery&, std::vector<ContactResult>& out) {
                out.push_back({0, given.force, given.torque});
                return absl::OkStatus();
              }));
  run.Run(0.2);
  EXPECT_LT((FromProto(run.wheel(0).applied().force()) - given.force).norm(), 1e-9);
  EXPECT_LT((FromProto(run.wheel(0).applied().torque()) - given.torque).norm(), 1e-9);
}

TEST(Coupling, AStiffSoilSettlesAtItsOwnSinkageWhereExplicitCouplingLaunches) {
  TestRun run(Cart("", kNoSuspension), SpringSoil(1e5, 200));
  run.Run(3, [&] { EXPECT_LE(run.Position().z(), 0.23); });
  EXPECT_NEAR(run.wheel(0).sinkage(), 3 * kG / 1e5, 1e-6);
  EXPECT_LT(run.Velocity().norm(), 1e-5);

  TestRun launched(Cart("coupling: explicit", kNoSuspension), SpringSoil(1e5, 200));
  double highest = 0;
  launched.Run(3, [&] { highest = std::max(highest, launched.Position().z()); });
  EXPECT_GT(highest, 1);
}

TEST(Coupling, PassiveSoilsKeepTheirOwnSteadyStateAndTriggerNoGuard) {
  std::mt19937 random(1);
  for (int i = 0; i < 60; ++i) {
    const double exponent = LogUniform(random, 0.5, 2);
    const double depth = LogUniform(random, 1e-4, 0.04);
    const double mass = LogUniform(random, 2, 900);
    TestRun run(
        Cart("",
             Substitute("chassis: {mass: $0, collides: false}, every_wheel: {suspension: $1}", mass,
                        i % 2 == 0 ? "none" : "{frequency: 2, damping_ratio: 0.7, travel: 0.2}")),
        ForceSoil([=](const WheelState& wheel, double) -> Vec3 {
          return {0, 0, mass * kG / 4 * std::pow(Sinkage(wheel) / depth, exponent)};
        }));
    run.Run(8);
    EXPECT_NEAR(run.wheel(0).sinkage(), depth, 1e-3 * depth) << i;
    EXPECT_EQ(run.wheel(0).guards_size(), 0) << i;
  }
}

// Linear on first loading, and 100 times stiffer on unloading and reloading.
SoilFactory PlasticSoil(double rut, double damping = 1500) {
  auto deepest = std::make_shared<std::map<uint32_t, double>>();
  return ForceSoil([=](const WheelState& wheel, double) -> Vec3 {
    constexpr double kStiffness = 2e4;
    double& max_sinkage = deepest->try_emplace(wheel.id, rut).first->second;
    max_sinkage = std::max(max_sinkage, Sinkage(wheel));
    const double spring = kStiffness * (max_sinkage - 100 * (max_sinkage - Sinkage(wheel)));
    return {0, 0, spring > 0 ? std::max(0.0, spring - damping * wheel.linear_velocity.z()) : 0};
  });
}

TEST(Coupling, APlasticSoilBringsARoverToRestAsAFineStepDoes) {
  for (const double rut : {0.0, 0.03}) {
    const auto settle = [&](int rate) {
      TestRun run(
          Cart(Substitute("rate: $0", rate), Substitute("chassis: {mass: 100}, $0", kNoSuspension)),
          PlasticSoil(rut));
      run.Change(Substitute("chassis { position { z: $0 } }", 0.23 - 0.99 * rut)).Run(4);
      EXPECT_LT(run.Velocity().norm(), 1e-4) << rate << " " << rut;
      return run.wheel(0).sinkage();
    };
    const double fine = settle(10000);
    EXPECT_NEAR(settle(60), fine, 0.1 * fine) << rut;
  }
}

TEST(Coupling, ALandingOnAViscousSoilSinksAsDeepAsAtAFineStep) {
  for (const double damping : {300, 1500, 6000}) {
    for (const char* start : {"drop: 0.1", "drop: 0.2", "drop: 0.5", "velocity: [0, 0, -2]"}) {
      const auto land = [&](const char* world) {
        TestRun run(Cart(world, Substitute("chassis: {mass: 100, collides: false}, $0, start: {$1}",
                                           kNoSuspension, start)),
                    PlasticSoil(0, damping));
        return run.Run(1.5).wheel(0).sinkage();
      };
      const double error = land("rate: 60") / land("rate: 10000, coupling: explicit") - 1;
      EXPECT_NEAR(error, 0, 0.05) << damping << " N·s/m, " << start;
      std::cout << damping << " N·s/m, " << start << ": " << 100 * error << "%\n";
    }
  }
}

TEST(Coupling, ALandingSinksAsDeepWhereverInTheStepItFalls) {
  std::vector<double> depths;
  for (int phase = 0; phase < 8; ++phase) {
    TestRun run(Cart("gravity: 0.1",
                     Substitute("chassis: {mass: 100}, $0, start: {velocity: [0, 0, -2], drop: $1}",
                                kNoSuspension, 0.2 + phase * 2.0 / 60 / 8)),
                PlasticSoil(0));
    double deepest = 0;
    run.Run(0.5, [&] { deepest = std::max(deepest, 0.23 - run.Position().z()); });
    depths.push_back(deepest);
  }
  const auto [lowest, highest] = std::ranges::minmax(depths);
  RecordProperty("depths_m", Substitute("$0 $1", lowest, highest));
  EXPECT_LT(highest - lowest, 0.1 * highest);
}

TEST(Coupling, ThePrototypesGripEjectsUnderExplicitCouplingAlone) {
  for (const double gain : {12.0, 20.0, 30.0}) {
    const SoilFactory soil = ForceSoil([=](const WheelState& wheel, double) -> Vec3 {
      const double load = std::max(0.0, 3000 * Sinkage(wheel) - 100 * wheel.linear_velocity.z());
      const Vec3 side = FrameOf(wheel.Axle(), Vec3::UnitZ()).side;
      return load * (Vec3::UnitZ() - gain * wheel.linear_velocity.dot(side) * side);
    });
    const std::string rover = Substitute("$0, start: {velocity: [0, 0.3, 0]}", kNoSuspension);
    TestRun guarded(Cart("", rover), soil);
    EXPECT_LT(guarded.Run(5).Velocity().norm(), 1e-3) << gain;
    TestRun unguarded(Cart("coupling: explicit", rover), soil);
    double fastest = 0;
    while (unguarded.simulation().step() < 300 && unguarded.simulation().Step().ok()) {
      fastest = std::max(fastest, unguarded.Velocity().norm());
    }
    EXPECT_GT(fastest, 3) << gain;
  }
}

TEST(Coupling, ASteepCoulombSoilDoesNotChatter) {
  for (const double stick_speed : {0.001, 0.01}) {
    TestRun run(Cart("", "commands: [{wheel_speed: 4}]"),
                ForceSoil([=](const WheelState& wheel, double) -> Vec3 {
                  Vec3 sliding = wheel.VelocityAt(wheel.position - wheel.radius * Vec3::UnitZ());
                  const double load =
                      std::max(0.0, 2e4 * Sinkage(wheel) - 100 * std::exchange(sliding.z(), 0));
                  return load *
                         (Vec3::UnitZ() - kMu * sliding / std::max(sliding.norm(), stick_speed));
                }));
    run.Run(8).Run(1, [&] { EXPECT_NEAR(run.wheel(0).torque(), 0, 1e-3) << stick_speed; });
    EXPECT_NEAR(run.Position().y(), 0, 1e-4) << stick_speed;
  }
}

TEST(Coupling, GivenSlopesAndLimitsMakeTrueStiction) {
  // It pushes as it last did, resists any motion, and lets go at half the load.
  const SoilFactory soil = SoilOf([](const ContactQuery& query, std::vector<ContactResult>& out) {
    for (const WheelState& wheel : query.wheels) {
      const ContactFrame frame = FrameOf(wheel.Axle(), wheel.ground->normal);
      const double load = 1e4 * std::max(0.0, Sinkage(wheel));
      ContactResult& contact = out.emplace_back(ContactResult{wheel.id});
      contact.force = load * frame.normal + wheel.applied.force.dot(frame.heading) * frame.heading;
      contact.response.normal.stiffness = 1e4;
      contact.response.traction = {.stiffness = 1e8, .min_force = -load / 2, .max_force = load / 2};
    }
    return absl::OkStatus();
  });
  TestRun held(Cart("terrain: {plane: {slope_deg: 20}}", "commands: [{brake: 1}]"), soil);
  const Vec3 settled = held.Run(5).Position();
  EXPECT_LT((held.Run(30).Position() - settled).norm(), 1e-6);
  TestRun sliding(Cart("terrain: {plane: {slope_deg: 30}}", "commands: [{brake: 1}]"), soil);
  const double speed = sliding.Run(3).Velocity().norm();
  EXPECT_NEAR(sliding.Run(1).Velocity().norm() - speed, kG * (0.5 - std::cos(Radians(30)) / 2),
              0.01);
}

TEST(Guards, TheFloorCarriesARoverThatTheSoilDoesNot) {
  TestRun run(Cart("solver: {floor_depth: 0.5}", kNoSuspension), SpringSoil(0, 0));
  run.Run(1);
  EXPECT_NEAR(run.wheel(0).sinkage(), 0.05, 1e-6);
  EXPECT_THAT(run.wheel(0).guards(), testing::ElementsAre(v1::GUARD_FLOOR));
}

TEST(Guards, ABedAboveTheTerrainKeepsItsOwnSinkage) {
  TestRun run(Cart("", "start: {drop: 0.012}"),
              SoilOf([](const ContactQuery& query, std::vector<ContactResult>& out) {
                for (const WheelState& wheel : query.wheels) {
                  const double sinkage = 0.01 + wheel.radius - wheel.position.z();
                  out.push_back({.wheel_id = wheel.id,
                                 .force = {0, 0, 1e4 * std::max(0.0, sinkage)},
                                 .sinkage = sinkage});
                }
                return absl::OkStatus();
              }));
  EXPECT_NEAR(run.Run(4).wheel(0).sinkage(), 3 * kG / 1e4, 1e-6);
  EXPECT_EQ(run.wheel(0).guards_size(), 0);
}

TEST(Guards, GroundThatOnlyClaimsToRiseThrowsNoRover) {
  for (const bool rigid : {true, false}) {
    const auto law = [=](const ContactQuery& query, std::vector<ContactResult>& out) {
      const Vec3 claim(0, 0, query.id.step == 30 || query.id.step > 60 ? 20 : 0);
      for (const WheelState& wheel : query.wheels) {
        Ground ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
        ground.velocity = claim;
        ground.friction = 1;
        const Vec3 force(0, 0, 5000 * std::max(0.0, -ground.gap));
        out.push_back(rigid ? ContactResult{.wheel_id = wheel.id, .rigid = ground}
                            : ContactResult{.wheel_id = wheel.id,
                                            .force = force,
                                            .sinkage = -ground.gap,
                                            .ground_velocity = claim});
      }
      return absl::OkStatus();
    };
    TestRun run(Cart("", kNoSuspension), SoilOf(law, {.owns_geometry = !rigid}));
    run.Run(3, [&] { EXPECT_LT(run.Position().z(), 0.23 + 0.02) << rigid; });
    EXPECT_GT(run.wheel(0).guarded_steps(), 0);
  }
}

TEST(Guards, NormalsThatPointAnywhereGiveNoEnergy) {
  for (uint32_t seed = 0; seed < 30; ++seed) {
    auto random = std::make_shared<std::mt19937>(seed);
    TestRun run(
        Cart(), SoilOf([random](const ContactQuery& query, std::vector<ContactResult>& out) {
          const auto any = [&] { return static_cast<double>((*random)()) / 0x1p31 - 1; };
          for (const WheelState& wheel : query.wheels) {
            if (!wheel.ground || Sinkage(wheel) <= 0) continue;
            const Vec3 normal = Vec3{any(), any(), any() + 0.2}.normalized();
            out.push_back(
                {.wheel_id = wheel.id, .force = 1.2e6 * Sinkage(wheel) * normal, .normal = normal});
          }
          return absl::OkStatus();
        }));
    const double start = run.rover().energy();
    double peak = start;
    run.Run(2, [&] { peak = std::max(peak, run.rover().energy()); });
    EXPECT_LT((peak - start) / (kCartMass * kG), 1e-3) << seed;
  }
}

// It is stiff and nonlinear. By the seed, it is also plastic, and pumps energy in, spikes, is
// noisy, or answers late.
SoilFactory AdversarialSoil(uint32_t seed) {
  auto random = std::make_shared<std::mt19937>(seed);
  const auto signed_unit = [random] { return static_cast<double>((*random)()) / 0x1p31 - 1; };
  const double stiffness = std::pow(10, 5 + 3 * signed_unit());
  const double exponent = 1.6 + 1.4 * signed_unit();
  const double pump = std::pow(10, 2 + 2 * signed_unit());
  auto late = std::make_shared<std::map<uint32_t, ContactResult>>();
  auto deepest = std::make_shared<std::map<uint32_t, double>>();
  const double reloading = seed % 13 < 4 ? 100 : 1;
  const SoilTraits traits{.memory = SoilMemory::kRollback};
  return SoilOf(
      [=](const ContactQuery& query, std::vector<ContactResult>& out) {
        for (const WheelState& wheel : query.wheels) {
          if (!wheel.ground) continue;
          double& max_sinkage = (*deepest)[wheel.id];
          max_sinkage = std::max(max_sinkage, Sinkage(wheel));
          const double depth =
              std::max(0.0, max_sinkage - reloading * (max_sinkage - Sinkage(wheel)));
          const Vec3 noise(signed_unit(), signed_unit(), signed_unit());
          ContactResult contact{
              wheel.id, 0.01 * stiffness * std::pow(depth / 0.01, exponent) * wheel.ground->normal};
          if (seed % 5 == 0) contact.force += pump * wheel.linear_velocity;
          if (seed % 5 == 1 && signed_unit() > 0.9) contact.force += 1e7 * noise;
          if (seed % 5 == 2) contact.force += contact.force.norm() * noise;
          if (seed % 5 == 3) std::swap(contact, late->try_emplace(wheel.id, contact).first->second);
          if (seed % 5 == 4) {
            contact.torque = pump * wheel.angular_velocity + noise;
            contact.response.normal.stiffness = contact.response.traction.damping = 0;
          }
          if (seed % 19 < 3) {
            // The other fields of the answer are garbage too.
            contact.normal = Vec3{signed_unit(), signed_unit(), signed_unit() + 0.2}.normalized();
            contact.force += contact.force.norm() * *contact.normal;
            contact.point = wheel.position + wheel.radius * noise;
            contact.sinkage = signed_unit();
            contact.response.side = {.min_force = pump, .max_force = 2 * pump};
          }
          out.push_back(contact);
        }
        return absl::OkStatus();
      },
      traits);
}

TEST(Guards, NoAdversarialSoilGivesARoverEnergyOrLetsItThroughTheFloor) {
  const std::array<const char*, 4> rovers = {"preset: cart",
                                             "preset: cart, every_wheel: {suspension: none}",
                                             "preset: leo", "preset: curiosity"};
  double worst_gain = 0;
  double worst_depth = 0;
  for (uint32_t seed = 0; seed < 1000; ++seed) {
    TestRun run(Substitute("{terrain: {plane: {slope_deg: $0}}, rovers: [{$1, start: {drop: $2, "
                           "velocity: [$3, 0.2, 0]}}], solver: {attempts: $4}}",
                           seed % 3 * 8, rovers[seed % 4], seed % 7 * 0.03, seed % 11 * 0.2,
                           seed % 17 == 0 ? 3 : 1),
                AdversarialSoil(seed));
    const v1::Rover& rover = run.simulation().scenario().rovers(0);
    const double weight = kG * TotalMass(rover);
    const double slope = Radians(seed % 3 * 8);
    const double start = run.rover().energy();
    double gain = 0;
    double depth = 0;
    run.Run(1.5, [&] {
      gain = std::max(gain, (run.rover().energy() - start) / weight);
      for (const v1::WheelReport& wheel : run.rover().wheels()) {
        // The floor is one radius down.
        const Vec3 normal(-std::sin(slope), 0, std::cos(slope));
        const Vec3 axle = FromProto(wheel.hub().orientation()) * Vec3::UnitY();
        const double radius = rover.wheels(0).radius();
        const Vec3 rim = FromProto(wheel.hub().position()) + HubToRim(axle, normal, radius);
        depth = std::max(depth, -rim.dot(normal) - radius);
      }
    });
    // The rim starts on the surface, so the grousers start below it.
    gain -= rover.wheels(0).grousers().height();
    EXPECT_LT(gain, 1e-3) << seed;
    EXPECT_LT(depth, 5e-3) << seed;
    worst_gain = std::max(worst_gain, gain);
    worst_depth = std::max(worst_depth, depth);
  }
  RecordProperty("worst_gain_and_depth_m", Substitute("$0 $1", worst_gain, worst_depth));
}

}  // namespace
}  // namespace rodasolo::test
