// Soils that return only forces for bodies, and the guards on them.

#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>

#include "shapes/readings.h"

namespace rodasolo::test {
namespace {

using absl::Substitute;

constexpr SoilTraits kTakesBodies{.memory = SoilMemory::kForwardOnly, .takes_bodies = true};

// The wheels meet rigid ground, and `law` answers for each body.
SoilFactory BodySoil(const std::function<void(const BodyState&, double dt, ContactResult&)>& law) {
  return SoilOf(
      [law](const ContactQuery& query, std::vector<ContactResult>& out) {
        for (const WheelState& wheel : query.wheels) {
          if (!wheel.ground) continue;
          out.emplace_back(wheel.id).rigid = wheel.ground;
          out.back().rigid->friction = 0.8;
        }
        for (const BodyState& body : query.bodies) {
          if (body.ground) law(body, query.dt, out.emplace_back(ContactResult{.body_id = body.id}));
        }
        return absl::OkStatus();
      },
      kTakesBodies);
}

// A bed of 5 × 5 springs under the bottom face of a box, on level ground. Each loads with
// `stiffness` (N/m for all of them), unloads `ratio` times as stiffly, and has Janosi-like elastic
// friction.
SoilFactory SpringBed(const Vec3& half_size, double stiffness, double ratio) {
  struct Node {
    double deepest = 0;
    Vec3 shear = Vec3::Zero();
  };
  auto nodes = std::make_shared<std::array<Node, 25>>();
  return BodySoil([=](const BodyState& body, double dt, ContactResult& contact) {
    contact.torque = Vec3::Zero();
    for (int i = 0; i < 25; ++i) {
      const int row = i / 5;
      const Vec3 arm =
          body.orientation * half_size.cwiseProduct(Vec3((i % 5 - 2) / 2.5, (row - 2) / 2.5, -1));
      Node& node = (*nodes)[i];
      const double depth = -(body.position + arm).z();
      node.deepest = std::max(node.deepest, depth);
      const double load =
          stiffness / 25 * std::max(0.0, node.deepest - ratio * (node.deepest - depth));
      const Vec3 sliding = body.VelocityAt(body.position + arm);
      node.shear += dt * Vec3(sliding.x(), sliding.y(), 0) / 0.005;
      if (node.shear.norm() > 1) node.shear.normalize();
      const Vec3 force = load * (Vec3::UnitZ() - 0.5 * node.shear);
      contact.force += force;
      *contact.torque += arm.cross(force);
    }
  });
}

// The load is off-centre by e, so the plate sinks by W / k and tilts by W e / (k <x²>).
TEST(BodyCoupling, APlateOnAForceOnlySoilSinksAndTiltsAsItsSpringsSay) {
  for (const double sinkage : {1e-4, 1e-3, 1e-2, 5e-2}) {
    const double stiffness = 50 * kG / sinkage;
    TestRun run(
        "{rovers: [{preset: none, chassis: {mass: 50, size: [0.6, 0.4, 0.02], box_center: [-0.03, "
        "0, 0]}}]}",
        SpringBed({0.3, 0.2, 0.01}, stiffness, 1));
    run.Run(8);
    const Vec3 middle = run.Position() + run.Orientation() * Vec3(-0.03, 0, -0.01);
    EXPECT_NEAR(-middle.z(), sinkage, 0.02 * sinkage);
    const double tilt = 50 * kG * 0.03 / (stiffness * 0.32 * Square(0.3));
    EXPECT_NEAR(-(run.Orientation() * Vec3::UnitX()).z(), tilt, 0.05 * tilt) << sinkage;
    EXPECT_LT(run.Spin().norm() + run.Velocity().norm(), 1e-3) << sinkage;
    EXPECT_EQ(run.rover().coupling().inaccurate_steps(), 0) << sinkage;
    EXPECT_THAT(run.rover().contacts(0).guards(), testing::IsEmpty());
  }
}

// With no damping, a load that is put on suddenly sinks plastic soil twice as deep as a slow one.
TEST(BodyCoupling, ABoxOnPlasticSoilComesToRestNoDeeperThanItsEnergyAllows) {
  for (const double sinkage : {1e-3, 1e-2, 5e-2}) {
    TestRun run(
        Loose("{box: [0.6, 0.4, 0.2], position: [0, 0, 0.1], mass: 50, velocity: [0.05, 0, 0]}"),
        SpringBed({0.3, 0.2, 0.1}, 50 * kG / sinkage, 50));
    run.Run(10);
    EXPECT_TRUE(run.state().bodies(0).asleep()) << sinkage;
    EXPECT_GT(0.1 - BodyPosition(run).z(), 0.98 * sinkage);
    EXPECT_LT(0.1 - BodyPosition(run).z(), 2.05 * sinkage);
  }
}

constexpr const char* kLoweredBlade = R"(chassis: {mass: 40}, every_wheel: {suspension: none},
    links: [{name: blade, joint: prismatic, position: [0.5, 0, -0.12], mass: 0.1, servo: {max_speed: 0.1},
             colliders: [{box: [0.02, 0.4, 0.2]}]}],
    commands: [{brake: 1, joints: [{name: blade, position: -0.06}]}, {time: 1, speed: 0.3}])";

// Its thrust is far above its vertical force, which may even pull it down.
TEST(BodyCoupling, ABladeGetsTheThrustThatAForceOnlySoilReturns) {
  for (const double lift : {-20.0, 0.0, 20.0}) {
    TestRun run(Cart("", kLoweredBlade),
                BodySoil([=](const BodyState& body, double, ContactResult& contact) {
                  if (body.ground->gap >= 0) return;
                  const double cutting = std::tanh(body.linear_velocity.x() / 0.01);
                  contact.force = {-150 * cutting, 0, lift * std::abs(cutting)};
                }));
    run.Run(4);
    const Vec3 force = ForceOn(run.rover().contacts(), "blade", "terrain");
    EXPECT_NEAR(force.x(), -150, 1.5) << lift;
    EXPECT_NEAR(force.z(), lift, 0.5);
    EXPECT_NEAR(run.rover().contacts(0).sinkage(), 0.05, 1e-3);
    EXPECT_NEAR(run.Velocity().x(), 0.3, 0.005);
  }
}

TEST(BodyCoupling, TheFloorHoldsABodyThatTheSoilDoesNot) {
  TestRun run(Loose("{sphere: 0.1, position: [0, 0, 0.1], mass: 5}"),
              BodySoil([](auto&, double, auto&) {}));
  run.Run(2);
  // It is buried under the floor of the cart's wheels.
  EXPECT_NEAR(BodyPosition(run).z(), -0.1 - kCartRadius, 1e-4);
  EXPECT_THAT(run.state().bodies(0).contacts(0).guards(), testing::Contains(v1::GUARD_FLOOR));
}

TEST(BodyCoupling, ASoilThatTakesNoBodiesGetsNoneAndTheRunSaysSo) {
  const SoilFactory wheels_only =
      SoilOf([](const ContactQuery& query, std::vector<ContactResult>&) {
        EXPECT_TRUE(query.bodies.empty());
        EXPECT_FALSE(query.wheels.empty());
        return absl::OkStatus();
      });
  TestRun run(Loose("{sphere: 0.1, position: [0, 0, 0.1], mass: 5}"), wheels_only);
  EXPECT_NEAR(BodyPosition(run.Run(1)).z(), 0.1, 1e-6);
  EXPECT_THAT(run.simulation().warnings(),
              testing::ElementsAre(testing::HasSubstr("takes_bodies")));

  TestRun("{rovers: [{preset: lander}]}", wheels_only).Run(0.1);

  TestRun belly(Cart("", "chassis: {box_center: [0, 0, -0.15]}"), wheels_only);
  EXPECT_THAT(belly.simulation().warnings(), testing::IsEmpty());
  EXPECT_THAT(belly.Run(0.3).rover().coupling().warning(), testing::HasSubstr("rigid ground"));
}

// It is stiff and nonlinear. By the seed, it also pumps energy in, spikes, is noisy, answers late,
// lies about its geometry and its slopes, or pushes bodies that are in the air.
SoilFactory HostileToBodies(uint32_t seed) {
  auto random = std::make_shared<std::mt19937>(seed);
  const auto unit = [random] { return static_cast<double>((*random)()) / 0x1p31 - 1; };
  const double stiffness = std::pow(10, 5 + 3 * unit());
  const double pump = std::pow(10, 2 + 2 * unit());
  auto late = std::make_shared<std::map<uint32_t, ContactResult>>();
  return SoilOf(
      [=](const ContactQuery& query, std::vector<ContactResult>& out) {
        for (const BodyState& body : query.bodies) {
          const double depth = body.ground ? std::max(0.0, -body.ground->gap) : 0;
          const Vec3 noise{unit(), unit(), unit()};
          ContactResult contact{.force = {0, 0, stiffness * Square(depth) / 0.01},
                                .body_id = body.id};
          if (seed % 7 == 0) contact.force += pump * body.linear_velocity;
          if (seed % 7 == 1 && unit() > 0.9) contact.force += 1e20 * noise;
          if (seed % 7 == 2) contact.force += contact.force.norm() * noise;
          if (seed % 7 == 3) std::swap(contact, late->try_emplace(body.id, contact).first->second);
          if (seed % 7 == 4) contact.torque = pump * body.angular_velocity + noise;
          if (seed % 7 == 5) contact.force += pump * Vec3(1, 0, 10);
          if (seed % 7 == 6)
            contact.force.z() = body.linear_velocity.z() < 0 ? -10 * pump : 10 * pump;
          if (seed % 5 == 0)
            contact.response.normal.stiffness = contact.response.traction.damping = 0;
          if (seed % 11 < 3) {
            contact.normal = Vec3{unit(), unit(), unit() + 0.2}.normalized();
            contact.force += contact.force.norm() * *contact.normal;
            contact.point = body.position + noise;
            contact.sinkage = 10 * unit();
            contact.response.side = {.damping = 0, .min_force = pump, .max_force = 2 * pump};
          }
          out.push_back(contact);
        }
        return absl::OkStatus();
      },
      kTakesBodies);
}

TEST(BodyGuards, NoHostileSoilGivesARoverEnergyThroughABellyABladeAFootpadOrABelt) {
  const std::array<const char*, 4> rovers = {
      "preset: cart, chassis: {box_center: [0, 0, -0.17]}",
      "preset: cart, chassis: {colliders: [{box: [0.02, 0.6, 0.3], position: [0.5, 0, -0.07]}]}",
      "preset: lander", "preset: tracked"};
  double worst = 0;
  for (uint32_t seed = 0; seed < 400; ++seed) {
    TestRun run(Substitute("{terrain: {plane: {slope_deg: $0}}, rovers: [{$1, start: {drop: $2, "
                           "velocity: [$3, 0.2, 0]}}]}",
                           seed % 3 * 8, rovers[seed % 4], seed % 9 * 0.03, seed % 13 * 0.2),
                HostileToBodies(seed));
    const double weight = kG * TotalMass(run.simulation().scenario().rovers(0));
    const double start = run.rover().energy();
    double gain = 0;
    run.Run(1.2, [&] { gain = std::max(gain, (run.rover().energy() - start) / weight); });
    EXPECT_LT(gain, 1e-3) << seed;
    EXPECT_GT(run.Position().z() - run.Position().x() * std::tan(Radians(seed % 3 * 8)), -2)
        << seed;
    worst = std::max(worst, gain);
  }
  RecordProperty("worst_gain_m", Substitute("$0", worst));
}

TEST(BodyGuards, GroundThatClaimsToSlideUpwardOrToBeInTheAirLiftsNoRover) {
  const Vec3 up(0, 0, 50);
  const auto wall = [&](double side) {
    return ContactResult{
        .rigid = Ground{.normal = {side, 0, 0}, .gap = -0.005, .velocity = up, .friction = 1}};
  };
  const std::array<std::vector<ContactResult>, 3> answers = {
      {{{.force = {0, 0, 1e4}, .normal = Vec3::UnitX(), .ground_velocity = up}},
       {wall(1), wall(-1)},
       {{.rigid = Ground{.gap = -1, .friction = 1}}}}};
  for (size_t i = 0; i < answers.size(); ++i) {
    for (const double height : {0.3, -0.08}) {
      TestRun run(
          Cart("",
               Substitute("chassis: {colliders: [{box: [0.1, 0.3, 0.1], position: [0, 0, $0]}]}",
                          height)),
          SoilOf(
              [&](const ContactQuery& query, std::vector<ContactResult>& out) {
                const BodyState& body = query.bodies.back();
                for (ContactResult contact : answers[i]) {
                  contact.body_id = body.id;
                  if (contact.rigid) contact.rigid->point = body.position;
                  out.push_back(contact);
                }
                return absl::OkStatus();
              },
              kTakesBodies));
      const double start = run.Position().z();
      run.Run(2, [&] { ASSERT_LT(run.Position().z(), start + 0.02) << i << ", " << height; });
    }
  }
}

TEST(BodyGuards, ARigidSurfaceThatClaimsToBeHighAndRisingThrowsNoBody) {
  TestRun run(Loose("{sphere: 0.1, position: [0, 0, 0.1], mass: 5}"),
              BodySoil([](const BodyState& body, double, ContactResult& contact) {
                contact.rigid = Ground{.point = {0, 0, 100},
                                       .gap = body.position.z() - 100.1,
                                       .velocity = {0, 0, 50},
                                       .friction = 1};
              }));
  run.Run(3, [&] { ASSERT_LT(BodyPosition(run).z(), 0.15); });
}

}  // namespace
}  // namespace rodasolo::test
