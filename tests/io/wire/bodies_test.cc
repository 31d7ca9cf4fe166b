// Bodies, their shapes and wheels' meshes, to and from messages.
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <random>

#include "io/wire/contact.h"
#include "io/wire/parse_cost.h"
#include "io/wire/setup.h"
#include "io/wire/shapes.h"
#include "support/shapes.h"
#include "support/status.h"

namespace rodasolo::test::bodies {
namespace {

template <typename Message>
Message FromText(const std::string& text) {
  Message message;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &message)) << text;
  return message;
}

absl::Status ReadBodies(const std::string& text) {
  std::vector<WheelState> wheels;
  std::vector<BodyState> bodies;
  return QueryFromProto(FromText<v1::QueryWheelContactRequest>(text), wheels, &bodies).status();
}

absl::Status ReadShapes(const std::string& text) {
  return SetupFromProto(FromText<v1::SoilSetup>("simulation: 'a' dt: 1 " + text)).status();
}

absl::Status ReadHull(const IndexedMesh& mesh) {
  v1::Geometry message;
  ToProto(mesh, message.mutable_hull());
  return GeometryFromProto(message, "shape").status();
}

auto AllOf(const BodyState& b) {
  std::vector<Ground> grounds = b.more_ground;
  if (b.ground) grounds.push_back(*b.ground);
  std::vector<std::tuple<Vec3, Vec3, double>> planes;
  planes.reserve(grounds.size());
  for (const Ground& ground : grounds) planes.emplace_back(ground.point, ground.normal, ground.gap);
  return std::tuple(b.id, b.position, b.orientation.coeffs(), b.linear_velocity, b.angular_velocity,
                    b.carried_mass, b.applied.force, b.applied.torque, b.guards.Has(Guard::kLift),
                    b.belt_speed, b.ground.has_value(), planes);
}

TEST(WireBodies, AQueryKeepsEveryBitThoughItsBuffersAreReused) {
  std::mt19937 engine(4);
  const auto number = [&] { return std::uniform_real_distribution(-3.0, 3.0)(engine); };
  const auto vector = [&] { return Vec3{number(), number(), number()}; };
  const auto ground = [&] { return Ground{vector(), vector().normalized(), number()}; };
  v1::QueryWheelContactRequest message;
  std::vector<WheelState> wheels;
  std::vector<BodyState> bodies;
  for (uint32_t trial = 0; trial < 100; ++trial) {
    std::vector<BodyState> sent(trial % 4);
    for (uint32_t i = 0; i < sent.size(); ++i) {
      BodyState& body = sent[i];
      static_cast<Motion&>(body) = {
          vector(), Quat{number(), number(), number(), number()}.normalized(), vector(), vector()};
      body.id = 9 - i;
      if (number() > 0) body.ground = ground();
      if (number() > 0) body.more_ground = {ground(), ground()};
      if (number() > 0) body.guards.Add(Guard::kLift);
      body.carried_mass = std::abs(number());
      body.applied = {vector(), vector()};
      body.belt_speed = number();
    }
    WheelState wheel;
    wheel.radius = wheel.width = 1;
    if (trial % 2 == 0) wheel.radial_stiffness = 4 + number();
    QueryToProto({.dt = 1, .wheels = {&wheel, 1}, .bodies = sent}, "sim", &message);
    ASSERT_TRUE(message.ParseFromString(message.SerializeAsString()));
    const ContactQuery got = Must(QueryFromProto(message, wheels, &bodies));
    ASSERT_EQ(got.wheels[0].radial_stiffness, wheel.radial_stiffness);
    ASSERT_EQ(got.bodies.size(), sent.size());
    for (size_t i = 0; i < sent.size(); ++i) ASSERT_TRUE(AllOf(got.bodies[i]) == AllOf(sent[i]));
  }
}

TEST(WireBodies, EachBadFieldOfAQueryIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"bodies {} bodies {id: 1 position {y: nan}}", "bodies[1].position.y"},
      {"bodies {orientation {w: 2}}", "bodies[0].orientation"},
      {"bodies {belt_speed: inf}", "bodies[0].belt_speed"},
      {"bodies {carried_mass: -1}", "bodies[0].carried_mass"},
      {"bodies {applied {torque {z: nan}}}", "bodies[0].applied.torque.z"},
      {"bodies {ground {}}", "bodies[0].ground.gap"},
      {"bodies {more_ground {gap: 0} more_ground {}}", "bodies[0].more_ground[1].gap"},
      {"bodies {more_ground {gap: 0 normal {z: 3}}}", "bodies[0].more_ground[0].normal"},
      {"wheels {radius: 1 width: 1 radial_stiffness: 0}", "wheels[0].radial_stiffness"},
      {"wheels {radius: 1 width: 1 radial_stiffness: nan}", "wheels[0].radial_stiffness"}};
  for (const auto& [text, path] : cases) EXPECT_THAT(ReadBodies(text), FailsAtField(path));
  EXPECT_THAT(ReadBodies("bodies {id: 3} bodies {} bodies {id: 3}"), FailsWith("the id 3"));
  // Wheels and bodies are numbered separately.
  Must(ReadBodies("wheels {id: 3 radius: 1 width: 1} bodies {id: 3}"));
}

TEST(WireBodies, AContactBelongsToEitherAWheelOrABody) {
  const std::vector<ContactResult> sent = {{.force = {1, 2, 3}, .body_id = 0}, {.wheel_id = 0}};
  v1::QueryWheelContactResponse message;
  AnswerToProto(sent, &message);
  std::vector<ContactResult> got;
  Must(AnswerFromProto(message, {}, got));
  EXPECT_EQ(got.at(0).body_id, 0U);
  EXPECT_EQ(got.at(0).force, sent[0].force);
  EXPECT_FALSE(got.at(1).body_id);

  const auto read = [&](const char* text) {
    return AnswerFromProto(FromText<v1::QueryWheelContactResponse>(text), {}, got);
  };
  EXPECT_THAT(read("contacts {wheel_id: 0 body_id: 0}"), FailsWith("body_id"));
  EXPECT_THAT(read("contacts {body_id: 0 rigid {friction: 1}}"), FailsWith("gap"));
}

TEST(WireBodies, TheNewTraitsCrossSeparately) {
  for (const SoilTraits& traits :
       {SoilTraits{.takes_bodies = true}, SoilTraits{.flattens_tyres = true}}) {
    v1::SoilTraits message;
    ToProto(traits, "soil", &message);
    EXPECT_EQ(Must(TraitsFromProto(message)), traits);
  }
}

TEST(WireShapes, ASetUpKeepsEveryBitAndSendsEachMeshOnce) {
  const auto mesh = std::make_shared<const IndexedMesh>(Bipyramid(50));
  const auto copy = std::make_shared<const IndexedMesh>(*mesh);
  const auto other = std::make_shared<const IndexedMesh>(Bipyramid(50, 0.2));
  SoilSetup sent{.simulation = "a", .dt = 1};
  for (const auto& each : {mesh, other, {}, copy, mesh}) {
    sent.wheels.push_back({static_cast<uint32_t>(sent.wheels.size()), "w", 1, 1, {}, each});
  }
  sent.bodies = {{7, "box", BoxGeometry{{0.1, 1.0 / 3, 0.7}}, 0.3, 2},
                 {3, "ball", SphereGeometry{0.1}},
                 {4, "pad", CylinderGeometry{0.3, 1.0 / 7}},
                 {5, "belt", HullGeometry(Bipyramid(254)), 0.9, 6, true, {12, 0.01}}};
  v1::SoilSetup message;
  ToProto(sent, &message);
  EXPECT_EQ(message.meshes_size(), 2);
  EXPECT_FALSE(message.shapes_withheld());
  EXPECT_EQ(EstimateParseCost(message, message.SerializeAsString())->bodies, 4);

  const SoilSetup got = Must(SetupFromProto(message));
  EXPECT_TRUE(SameMesh(*got.wheels[0].mesh, *mesh) && SameMesh(*got.wheels[1].mesh, *other));
  EXPECT_EQ(got.wheels[2].mesh, nullptr);
  EXPECT_EQ(got.wheels[3].mesh, got.wheels[0].mesh);
  const auto fields = [](const ColliderShape& s) {
    return std::tuple(s.id, s.name, s.friction, s.link, s.is_belt, s.grousers.count,
                      s.grousers.height);
  };
  ASSERT_EQ(got.bodies.size(), 4);
  for (int i = 0; i < 4; ++i) EXPECT_EQ(fields(got.bodies[i]), fields(sent.bodies[i]));
  EXPECT_EQ(std::get<BoxGeometry>(got.bodies[0].geometry).half_size, Vec3(0.1, 1.0 / 3, 0.7));
  EXPECT_EQ(std::get<SphereGeometry>(got.bodies[1].geometry).radius, 0.1);
  EXPECT_EQ(std::get<CylinderGeometry>(got.bodies[2].geometry).radius, 0.3);
  EXPECT_EQ(std::get<CylinderGeometry>(got.bodies[2].geometry).half_length, 1.0 / 7);
  EXPECT_TRUE(SameMesh(std::get<HullGeometry>(got.bodies[3].geometry).mesh(), Bipyramid(254)));
}

TEST(WireShapes, EachBadFieldOfASetUpIsNamed) {
  const std::pair<const char*, const char*> cases[] = {
      {"bodies {}", "setup.bodies[0].geometry"},
      {"bodies {geometry {sphere: 0}}", "setup.bodies[0].geometry.sphere"},
      {"bodies {geometry {box {x: 1 y: 1}}}", "setup.bodies[0].geometry.box.z"},
      {"bodies {geometry {cylinder {radius: 1}}}", "setup.bodies[0].geometry.cylinder.length"},
      {"bodies {geometry {hull {}}}", "setup.bodies[0].geometry.hull"},
      {"bodies {geometry {sphere: 1} friction: -1}", "setup.bodies[0].friction"},
      {"wheels {radius: 1 width: 1 mesh_index: 0}", "setup.wheels[0].mesh_index"},
      {"meshes {vertices: [0, 0, 0]}", "setup.meshes[0]"},
      {"meshes {vertices: [0, 0]}", "setup.meshes[0].vertices"},
      {"meshes {vertices: [0, nan, 0]}", "setup.meshes[0].vertices[1]"},
      {"meshes {vertices: [0, 0, 0] triangles: [0, 0]}", "setup.meshes[0].triangles"},
      {"meshes {vertices: [0, 0, 0] triangles: [0, 0, 1]}", "setup.meshes[0].triangles[2]"}};
  for (const auto& [text, path] : cases) EXPECT_THAT(ReadShapes(text), FailsAtField(path));
  EXPECT_THAT(ReadShapes("bodies {geometry {sphere: 1}} bodies {geometry {sphere: 2}}"),
              FailsWith("the id 0"));
}

TEST(WireShapes, AHullMustBeClosedConvexAndAroundTheOriginAtAnyScale) {
  for (const double radius : {1e-3, 1.0, 1e3}) {
    const auto changed = [&](const std::function<void(IndexedMesh&)>& change) {
      IndexedMesh mesh = Bipyramid(12, radius);
      change(mesh);
      return ReadHull(mesh);
    };
    Must(changed([](IndexedMesh& m) {
      for (Vec3& vertex : m.vertices) vertex = vertex.cast<float>().cast<double>();
    }));
    Must(changed([](IndexedMesh& m) { m.vertices[12].z() *= 1e-3, m.vertices[13].z() *= 1e-3; }));
    EXPECT_THAT(changed([](IndexedMesh& m) { m.triangles.pop_back(); }), FailsWith("closed"));
    EXPECT_THAT(changed([](IndexedMesh& m) { std::swap(m.triangles[0][0], m.triangles[0][1]); }),
                FailsWith("closed"));
    EXPECT_THAT(changed([](IndexedMesh& m) { m.vertices[3] *= 0.85; }), FailsWith("convex"));
    EXPECT_THAT(changed([](IndexedMesh& m) { std::swap(m.vertices[12], m.vertices[13]); }),
                FailsWith("anticlockwise"));
    EXPECT_THAT(changed([](IndexedMesh& m) { m.vertices[12] = m.vertices[13] = Vec3::Zero(); }),
                FailsWith("solid"));
    EXPECT_THAT(changed([&](IndexedMesh& m) {
                  for (Vec3& vertex : m.vertices) vertex.x() += 1.1 * radius;
                }),
                FailsWith("origin"));
  }
  EXPECT_THAT(ReadHull(Bipyramid(255)), FailsWith("256"));
}

}  // namespace
}  // namespace rodasolo::test::bodies
