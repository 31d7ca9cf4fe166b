// The engine by itself, with no rover and no soil.
#include <gtest/gtest.h>

#include <cmath>
#include <deque>
#include <numeric>
#include <vector>

#include "multibody/collision/pair_contacts.h"
#include "multibody/collision/placement.h"
#include "multibody/collision/self_collision.h"
#include "multibody/collision/terrain_contacts.h"
#include "multibody/contact_constraints.h"
#include "multibody/island.h"

namespace rodasolo {
namespace {

constexpr double kDt = 1.0 / 240;

Collider BoxCollider(int id, int link, const Vec3& center, const Vec3& half_size, double friction) {
  return {.id = id,
          .link = link,
          .friction = friction,
          .margin = 0.01,
          .solid = std::make_shared<ConvexSolid>(BoxGeometry{half_size}),
          .position = center};
}

// A uniform cube.
MultibodyModel Cube(double mass, double side, double friction) {
  MultibodyModel model{
      .base_mass = mass, .base_inertia = Mat3::Identity() * mass * side * side / 6, .length = side};
  model.colliders = {BoxCollider(-1, kBase, Vec3::Zero(), Vec3::Constant(side / 2), friction)};
  return model;
}

// Runs the engine's stages on some multibodies over a level plane.
class Bodies {
 public:
  explicit Bodies(double gravity = kEarthGravity) : settings_{gravity, 40, 1e-6} {}

  MultibodyState& Add(MultibodyModel model, const Motion& base) {
    Entry& entry = entries_.emplace_back(std::move(model));
    CompleteModel(entry.model);
    entry.state.base = base;
    entry.state.positions = entry.state.rates = entry.state.servo_targets =
        std::vector<double>(entry.model.joints.size());
    entry.workspace.index = static_cast<int>(views_.size());
    views_.push_back({entry.model, entry.state, entry.workspace});
    return entry.state;
  }

  void Run(double seconds) {
    std::vector<int> all(views_.size());
    std::iota(all.begin(), all.end(), 0);
    Islands islands(static_cast<int>(all.size()));
    for (Entry& entry : entries_) entry.workspace.kinematics.Update(entry.model, entry.state);
    for (int step = 0; step < std::lround(seconds / kDt); ++step) {
      for (const MultibodyView& body : views_) {
        body.workspace.contacts.clear();
        const TerrainProbe probe{terrain_, settings_, SpeedBound(body), 0, kDt};
        for (const Collider& collider : body.model.colliders) {
          for (const Ground& ground : probe(body, collider, Place(body, collider)))
            AddRigidContact(body, {&collider, ground});
        }
        CollideWithSelf(body, settings_, kDt);
      }
      islands.Group(all, pairs_.Collide(views_, all, settings_, kDt));
      for (int i = 0; i < islands.size(); ++i) Advance(islands.Members(i));
    }
  }

  double Energy(int index) const {
    const MultibodyView& body = views_[index];
    return body.workspace.kinematics.Energy(body.model, body.state, settings_.gravity);
  }

 private:
  struct Entry {
    MultibodyModel model;
    MultibodyState state;
    MultibodyWorkspace workspace;
  };

  void Advance(std::span<const int> members) {
    island_.Begin(views_, members, settings_, kDt);
    island_.BuildConstraints([](int /*member*/, ConstraintBuilder& builder) {
      AddContactConstraints(
          builder, [](ConstraintBuilder& /*same*/, const ContactManifold& /*manifold*/) {});
    });
    island_.BuildMassMatrix();
    island_.Solve();
    for (int pass = 0; pass < kMaxRefinements && island_.RefineInertialForces(); ++pass)
      island_.Solve();
    for (int i = 0; i < std::ssize(members); ++i)
      island_.Integrate(i, true, entries_[members[i]].state);
  }

  const DynamicsSettings settings_;
  const Terrain terrain_{GroundPlane{}};
  std::deque<Entry> entries_;
  std::vector<MultibodyView> views_;
  PairCollider pairs_;
  Island island_;
};

TEST(Multibody, ASlidingBoxStopsInTheCoulombDistance) {
  constexpr double kFriction = 0.4;
  constexpr double kSpeed = 2;
  Bodies bodies;
  const MultibodyState& box = bodies.Add(
      Cube(3, 0.2, kFriction), {.position = {0, 0, 0.1}, .linear_velocity = {kSpeed, 0, 0}});
  bodies.Run(1);
  EXPECT_NEAR(box.base.position.x(), kSpeed * kSpeed / (2 * kFriction * kEarthGravity),
              kSpeed * kDt);
  EXPECT_LT(box.base.linear_velocity.norm(), 1e-6);
}

TEST(Multibody, ASlidingBallEndsUpRollingAtFiveSeventhsOfItsSpeed) {
  constexpr double kRadius = 0.1;
  MultibodyModel model{.base_mass = 2,
                       .base_inertia = Mat3::Identity() * 0.4 * 2 * kRadius * kRadius,
                       .length = kRadius};
  model.colliders = {{.friction = 0.5,
                      .margin = 0.01,
                      .solid = std::make_shared<ConvexSolid>(SphereGeometry{kRadius})}};
  Bodies bodies;
  const MultibodyState& ball =
      bodies.Add(model, {.position = {0, 0, kRadius}, .linear_velocity = {1.4, 0, 0}});
  bodies.Run(1);
  EXPECT_NEAR(ball.base.linear_velocity.x(), 1, 1e-4);
  EXPECT_NEAR(ball.base.angular_velocity.y() * kRadius, 1, 1e-4);
}

TEST(Multibody, AnInelasticCollisionKeepsMomentum) {
  Bodies bodies(/*gravity=*/0);
  const MultibodyState& light =
      bodies.Add(Cube(1, 0.2, 0.5), {.position = {0, 0, 5}, .linear_velocity = {2, 0, 0}});
  const MultibodyState& heavy = bodies.Add(Cube(3, 0.4, 0.5), {.position = {1, 0, 5}});
  bodies.Run(1);
  EXPECT_NEAR(light.base.linear_velocity.x(), 0.5, 1e-4);
  EXPECT_NEAR(heavy.base.linear_velocity.x(), 0.5, 1e-4);
}

// The contact is between a link of one multibody and the base of another. Either may come first.
TEST(Multibody, ALoadOnASprungLinkCompressesItByItsWeightOverTheStiffness) {
  constexpr double kStiffness = 2000;
  constexpr double kLoad = 5;
  constexpr double kTable = 1;
  MultibodyModel scales = Cube(50, 0.4, 0.8);
  scales.joints = {{.prismatic = true,
                    .origin = {0, 0, 0.5},
                    .axis = Vec3::UnitZ(),
                    .mass = kTable,
                    .inertia = 0.01 * Mat3::Identity(),
                    .stiffness = kStiffness,
                    .damping = 200}};
  scales.link_count = 1;
  scales.colliders.push_back(BoxCollider(-2, 0, Vec3::Zero(), {0.2, 0.2, 0.02}, 0.8));
  for (const bool load_first : {false, true}) {
    Bodies bodies;
    const auto add_load = [&] {
      return &bodies.Add(Cube(kLoad, 0.1, 0.8), {.position = {0, 0, 0.77}});
    };
    const MultibodyState* load = load_first ? add_load() : nullptr;
    const MultibodyState& state = bodies.Add(scales, {.position = {0, 0, 0.2}});
    if (!load_first) load = add_load();
    bodies.Run(2);
    const double sag = (kLoad + kTable) * kEarthGravity / kStiffness;
    EXPECT_NEAR(state.positions[0], -sag, 1e-5);
    EXPECT_NEAR(load->base.position.z(), 0.77 - sag, 1e-4);
  }
}

TEST(Multibody, APendulumSwingsWithThePeriodOfItsLength) {
  constexpr double kLength = 0.25;
  constexpr double kAmplitude = 0.05;
  MultibodyModel model = Cube(1000, 1, 1);
  model.joints = {{.mass = 1, .center_of_mass = {0, 0, -kLength}}};
  model.link_count = 1;
  Bodies bodies;
  MultibodyState& state = bodies.Add(model, {.position = {0, 0, 0.5}});
  state.positions[0] = kAmplitude;
  bodies.Run(1.25);
  EXPECT_NEAR(state.positions[0], kAmplitude * std::cos(1.25 * std::sqrt(kEarthGravity / kLength)),
              0.02 * kAmplitude);
}

TEST(Multibody, ABodyThatTumblesAboutItsMiddleAxisKeepsItsEnergy) {
  Bodies bodies(/*gravity=*/0);
  bodies.Add({.base_mass = 1, .base_inertia = Vec3(1, 2, 3).asDiagonal(), .length = 1},
             {.position = {0, 0, 5}, .angular_velocity = {0.1, 3, 0.1}});
  bodies.Run(5);
  const double start = (1 * 0.01 + 2 * 9 + 3 * 0.01) / 2;
  EXPECT_NEAR(bodies.Energy(0), start, 0.01 * start);
}

}  // namespace
}  // namespace rodasolo
