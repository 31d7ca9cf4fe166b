// A soil that has been set up, under a wheel whose path is prescribed.
#include <random>

#include "boundary/answer.h"
#include "soil/bekker/memory.h"
#include "soil/bekker/presets.h"
#include "soil/saved/archive.h"
#include "soil/wheels.h"
#include "support/files.h"
#include "support/status.h"

namespace rodasolo::test {
namespace {

constexpr double kDt = 1.0 / 60;

// Holds a wheel at a set sinkage, and applies what the soil returns.
struct Carriage {
  explicit Carriage(const v1::Soil& description = {}) {
    v1::Soil soft = description;
    soft.mutable_bekker();
    soil = Must(MakeBuiltinSoil(soft, kNoLimits));
    Must(soil->SetUp({.dt = kDt}));
  }

  ContactResult Step() {
    wheel.position += wheel.linear_velocity * kDt;
    wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
    ContactResult contact = QueryWheel(*soil, wheel, id);
    ++id.step;
    wheel.applied = {applied_share * contact.force, applied_share * *contact.torque};
    return contact;
  }

  // In a new epoch, from `start` at 0.6 m/s and 20% slip.
  ContactResult Roll(const Vec2& start, double sinkage, int steps, double heading = 0) {
    const Quat turn(Eigen::AngleAxisd(heading, Vec3::UnitZ()));
    wheel = SunkWheel(sinkage, {0.6, 0.75});
    wheel.position.head<2>() = start;
    wheel.orientation = turn;
    wheel.linear_velocity = turn * wheel.linear_velocity;
    wheel.angular_velocity = turn * wheel.angular_velocity;
    ++id.epoch;
    for (int i = 1; i < steps; ++i) Step();
    return Step();
  }

  // m below the undisturbed surface, as a wheel that hangs over the place finds it.
  double SurfaceAt(const Vec2& place) { return -*Roll(place, -0.1, 1).sinkage - 0.1; }

  std::unique_ptr<Soil> soil;
  WheelState wheel;
  QueryId id;
  double applied_share = 1;
};

TEST(SoilMemory, AFirstPassIsTheSteadyWheelAtAnyCellAndHeading) {
  const ContactResult steady = QueryWheel(*PresetSoil("dry_sand"), SunkWheel(0.02, {0.6, 0.75}));
  for (const double cell : {0.005, 0.02, 0.3}) {
    for (const double heading : {0.0, 0.7, 3.0}) {
      v1::Soil soil;
      soil.mutable_bekker()->set_cell(cell);
      const ContactResult contact = Carriage(soil).Roll({-0.3, 0.1}, 0.02, 200, heading);
      EXPECT_NEAR(contact.force.z(), steady.force.z(), 1e-6);
      EXPECT_NEAR(contact.force.head<2>().norm(), steady.force.x(), 1e-6);
      EXPECT_NEAR(contact.torque->norm(), steady.torque->norm(), 1e-6);
    }
  }
}

TEST(SoilMemory, ARutIsAsDeepAsTheWheelLessItsReboundAndSurvivesAJump) {
  v1::Soil textbook;  // Its wheel puts no soil back.
  textbook.mutable_bekker()->set_textbook(true);
  Carriage carriage(textbook);
  carriage.Roll({0, 0}, 0.02, 200);
  EXPECT_NEAR(carriage.SurfaceAt({1, 0}), 0.02, 0.02 / 50);
  EXPECT_NEAR(carriage.SurfaceAt({1, 0.5}), 0, 1e-12);
  EXPECT_EQ(carriage.Roll({0.5, 0}, 0.015, 30).force.z(), 0);
}

TEST(SoilMemory, DepthThatNoLoadSupportedLeavesNoRut) {
  Carriage carriage;
  carriage.applied_share = 0;
  EXPECT_GT(carriage.Roll({0, 0}, 0.02, 200).force.z(), 150);
  EXPECT_NEAR(carriage.SurfaceAt({1, 0}), 0, 1e-12);

  carriage.applied_share = 0.25;
  carriage.Roll({0, 2}, 0.02, 200);
  EXPECT_GT(carriage.SurfaceAt({1, 2}), 0);
  EXPECT_LT(carriage.SurfaceAt({1, 2}), 0.02 * std::pow(0.25, 1 / 1.6));
}

TEST(SoilMemory, BothArcsBearUnderAWheelThatIsPressedStraightIn) {
  // With a linear pressure the load is the modulus times the volume displaced.
  v1::Soil linear;
  linear.mutable_bekker()->set_n(1);
  linear.mutable_bekker()->set_kc(0);
  linear.mutable_bekker()->set_kphi(1e6);
  for (const double sinkage : {0.002, 0.05, 0.25}) {
    const double angle = 2 * std::acos(1 - sinkage / 0.25);
    const double load = 1e6 * 0.2 * Square(0.25) * (angle - std::sin(angle)) / 2;
    const auto soil = Must(MakeBuiltinSoil(linear, kNoLimits));
    Must(soil->SetUp({}));
    EXPECT_NEAR(QueryWheel(*soil, SunkWheel(sinkage, {})).force.z(), load, 0.005 * load);
  }
}

TEST(SoilMemory, ALiftedWheelIsClearOnceItsElasticSinkageIsGone) {
  Carriage carriage;
  carriage.wheel = SunkWheel(0.02, {});
  const double load = carriage.Step().force.z();
  carriage.Step();
  carriage.wheel.position.z() += 0.02 / 50 * 1.1;
  for (int i = 0; i < 10; ++i) carriage.Step();
  EXPECT_GT(load, 0);
  EXPECT_EQ(carriage.Step().force.z(), 0);
}

TEST(SoilMemory, BermsHoldTheirShareOfTheRut) {
  RutMap map(0.005);
  ApplyStamp({.from = {},
              .to = {{1, 0}},
              .radius = 0.25,
              .half_width = 0.1,
              .depth = 0.02,
              .added_depth = 0.02,
              .berm = 0.3},
             map);
  double rut = 0;
  double berms = 0;
  for (int y = -40; y < 40; ++y) {
    const double depth = map.At({50, y}).depth;
    (depth > 0 ? rut : berms) += std::abs(depth) * 0.005;
  }
  EXPECT_NEAR(rut, 0.02 * 0.2, 1e-9);
  EXPECT_NEAR(berms / rut, 0.3, 0.01);
}

TEST(SoilMemory, ACopyOfAMapDoesNotSeeLaterRuts) {
  RutMap map(0.02);
  map.Set({-1, 5}, {0.01, 0.005});
  const RutMap copy = map;
  EXPECT_EQ(copy.Tiles()[0].second, map.Tiles()[0].second);
  map.Set({-1, 5}, {0.03, 0.005});
  EXPECT_NEAR(copy.At({-1, 5}).depth, 0.01, 1e-12);
  EXPECT_NEAR(map.At({-1, 5}).depth, 0.03, 1e-12);
}

TEST(SoilMemory, AnAttemptThatIsReplacedLeavesNoTrace) {
  Carriage plain;
  Carriage retried;
  plain.Roll({0, 0}, 0.02, 50);
  retried.Roll({0, 0}, 0.02, 50);
  for (int step = 0; step < 20; ++step) {
    WheelState wild = retried.wheel;
    wild.position += Vec3(0.1, 0, -0.05);
    const ContactResult first = QueryWheel(*retried.soil, wild, retried.id);
    EXPECT_EQ(QueryWheel(*retried.soil, wild, retried.id).force, first.force);
    EXPECT_EQ(retried.Step().force, plain.Step().force);
  }
  EXPECT_TRUE(Must(retried.soil->Save()) == Must(plain.soil->Save()));
  std::vector<ContactResult> contacts;
  EXPECT_TRUE(absl::IsFailedPrecondition(
      plain.soil->QueryWheelContact({{.epoch = 1, .step = 3}, kDt, {&plain.wheel, 1}}, contacts)));
}

TEST(SoilMemory, ARestoredSoilGoesOnWithTheSameBits) {
  Carriage first;
  first.Roll({0, 0}, 0.02, 100);
  first.Roll({-0.3, 0.02}, 0.025, 40);
  Carriage second;
  second.wheel = first.wheel;
  second.id = {.epoch = 9, .step = first.id.step};
  Must(second.soil->Restore(Must(first.soil->Save()), 9));
  for (int step = 0; step < 100; ++step) ASSERT_EQ(second.Step().force, first.Step().force);
  EXPECT_TRUE(Must(second.soil->Save()) == Must(first.soil->Save()));
}

TEST(SoilMemory, AFailedRestoreChangesNothing) {
  Carriage carriage;
  carriage.Roll({0, 0}, 0.02, 100);
  const std::string saved = Must(carriage.soil->Save());
  std::string flipped = saved;
  flipped[saved.size() / 2] ^= 1;
  EXPECT_TRUE(absl::IsDataLoss(carriage.soil->Restore(flipped, 5)));
  EXPECT_TRUE(absl::IsInvalidArgument(carriage.soil->Restore("", 5)));
  EXPECT_EQ(Must(carriage.soil->Save()), saved);

  v1::Soil coarse;
  coarse.mutable_bekker()->set_cell(0.05);
  EXPECT_THAT(Carriage(coarse).soil->Restore(saved, 5), FailsWith("soil.bekker.cell"));
}

TEST(SoilMemory, ARestoredResistanceThatIsNegativeActsAsNone) {
  const auto next_force = [](double gain) {
    Carriage carriage;
    carriage.Roll({0, 0}, 0.02, 30);
    auto memory = Must(LoadSoilState<BekkerMemory>("bekker", Must(carriage.soil->Save()), 0));
    memory.wheels[0].pending.grip.resistance_gain = gain;
    Must(carriage.soil->Restore(Must(SaveSoilState("bekker", memory)), carriage.id.epoch));
    return carriage.Step().force;
  };
  EXPECT_EQ(next_force(-1e3), next_force(-1e6));
  EXPECT_GT(next_force(-1e3).x(), next_force(1).x());
}

TEST(SoilMemory, AStampWithNoWidthOrNoPlaceLeavesNoRut) {
  RutMap map(0.02);
  const Axle from{.center = {0, 0}, .heading = {0, 0}};
  const Axle to{.center = {1e7, 0}, .heading = {0, 0}};
  ApplyStamp(
      {.from = from, .to = to, .radius = 0.25, .depth = 0.01, .added_depth = 0.01, .lifted = 1},
      map);
  EXPECT_TRUE(map.Tiles().empty());
  map.Set(map.IndexOf({NAN, NAN}), {NAN, NAN});
  EXPECT_EQ(map.At({0, 0}).depth, 0);
}

TEST(SoilMemory, TenKilometresOfTwoTracksTakeFarUnder500Megabytes) {
  Carriage carriage;
  carriage.Roll({1e5, -1e5}, 0.02, 10000, Radians(45));
  EXPECT_LT(2 * 100 * Must(carriage.soil->Save()).size(), 250e6);
}

TEST(SoilMemory, AnyMotionGetsAValidContactThatNeverPullsTheWheelDown) {
  std::mt19937 random(1);
  const auto any = [&](double limit) {
    const double size = limit * std::pow(10, -static_cast<double>(random() % 6));
    return random() % 4 == 0 ? 0 : std::uniform_real_distribution(-size, size)(random);
  };
  const auto any_vector = [&](double limit) { return Vec3{any(limit), any(limit), any(limit)}; };
  for (const BekkerPreset& preset : BekkerPresets()) {
    const auto soil = PresetSoil(std::string(preset.name));
    Must(soil->SetUp({.gravity = std::abs(any(30))}));
    WheelState wheel = SunkWheel(0, {});
    for (uint64_t step = 0; step < 5000; ++step) {
      wheel.position += any_vector(0.3);
      wheel.position.z() = 0.25 + any(0.6);
      wheel.orientation = Eigen::AngleAxisd(any(4), (Vec3::UnitX() + any_vector(3)).normalized());
      wheel.linear_velocity = any_vector(20);
      wheel.angular_velocity = any_vector(100);
      wheel.carried_mass = std::abs(any(500));
      wheel.grousers = {static_cast<int>(random() % 30), std::abs(any(0.05))};
      wheel.applied.force = any_vector(1e4);
      wheel.ground = GroundOfPlane(wheel, Vec3::Zero(), Vec3::UnitZ());
      if (random() % 50 == 0) wheel.ground.reset();
      std::vector<ContactResult> contacts;
      Must(soil->QueryWheelContact({{.epoch = step / 100, .step = step}, kDt, {&wheel, 1}},
                                   contacts));
      for (const ContactResult& contact : contacts) {
        ASSERT_EQ(CheckContact(wheel, contact), absl::OkStatus()) << preset.name << " " << step;
        ASSERT_GE(contact.force.z(), 0);
      }
    }
    Must(soil->Restore(Must(soil->Save()), 99));
  }
}

TEST(SoilMap, EachWheelIsOnTheSoilUnderItsHub) {
  const auto file = WriteTempFile(
      "soils.asc", "ncols 2\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 2\n0 7\n0 0\n");
  for (const bool from_file : {false, true}) {
    v1::Soil soil;
    v1::SoilMap& map = *soil.mutable_bekker()->mutable_map();
    if (from_file) {
      map.set_file(file);
    } else {
      for (const char* row : {"07", "00"}) map.add_rows(row);
      map.mutable_size()->set_x(4);
      map.mutable_size()->set_y(4);
    }
    map.mutable_center()->set_x(10);
    v1::MappedSoil& snow = *map.add_soils();
    snow.set_value(7);
    snow.mutable_bekker()->set_preset("snow");
    auto made = MakeBuiltinSoil(soil, kNoLimits);
    if (from_file && absl::IsUnimplemented(made.status())) {
      GTEST_SKIP() << "the inline map was checked, but an engine-only build reads no map file";
    }
    const auto mapped = Must(std::move(made));
    for (const auto& [place, preset] : {std::pair(Vec2(11, 1), "snow"),
                                        {{9, 1}, "dry_sand"},
                                        {{11, -1}, "dry_sand"},
                                        {{13, 1}, "dry_sand"}}) {
      WheelState wheel = SunkWheel(0.02, {1, 1});
      wheel.position.head<2>() = place;
      EXPECT_EQ(QueryWheel(*mapped, wheel).force, QueryWheel(*PresetSoil(preset), wheel).force);
    }
    snow.set_value(3);
    EXPECT_EQ(FieldError::From(MakeBuiltinSoil(soil, kNoLimits).status()).path,
              "soil.bekker.map.soils[0].value");
  }
}

}  // namespace
}  // namespace rodasolo::test
