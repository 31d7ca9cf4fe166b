// The checks of bodies pass correct soils, and report each injected fault and no other.
#include "tools/check/expectations.h"
#include "tools/check/fake_soil.h"

namespace rodasolo::test::bodies {
namespace {

using check::Topic;
using check::Verdict;

// The fake soil, with a spring and friction under each low point of a body. If it has memory, the
// friction builds as the body slides, and the spring hardens while it rests.
struct BodySoil : FakeSoil {
  struct Memory {
    double slid = 0;    // m.
    double rested = 0;  // s.
  };
  using Memories = std::map<uint32_t, Memory>;

  BodySoil() { traits.takes_bodies = true; }

  bool remembers = false;
  double hardening = 0.4;  // s.
  bool clears_bodies = true;
  bool rolls_bodies_back = true;
  bool saves_bodies = true;
  bool forgets_missing = false;
  std::function<void(BodyState&)> before_body = [](BodyState&) {};
  std::function<void(const BodyState&, ContactResult&)> after_body = [](auto&, auto&) {};

  std::map<uint32_t, ColliderShape> shapes;
  Memories committed_bodies;
  Memories pending_bodies;
  Memories saved_bodies;

  void Remember(SoilMemory memory) {
    traits.memory = memory;
    remembers = saves = true;
  }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    for (const ColliderShape& shape : setup.bodies) shapes[shape.id] = shape;
    if (clears_bodies) committed_bodies = pending_bodies = {};
    return FakeSoil::SetUp(setup);
  }

  absl::Status QueryWheelContact(const ContactQuery& query, Contacts& contacts) override {
    const QueryOrder order =
        sequencer.Classify({0, query.id.step, query.id.substep, query.id.attempt});
    if (order != QueryOrder::kRepeat && (order != QueryOrder::kNextAttempt || !rolls_bodies_back)) {
      committed_bodies = pending_bodies;
    }
    pending_bodies = forgets_missing ? Memories{} : committed_bodies;
    for (const BodyState& given : query.bodies) {
      BodyState body = given;
      if (traits.owns_geometry) {
        const Vec3 low =
            body.position +
            body.orientation * SupportPoint(shapes.at(body.id).geometry, -Vec3::UnitZ());
        const double gap = (low - plane.point).dot(plane.normal);
        body.ground = {low - gap * plane.normal, plane.normal, gap};
      }
      before_body(body);
      std::vector<Ground> grounds = body.more_ground;
      if (body.ground) grounds.push_back(*body.ground);
      Memory& memory = pending_bodies[body.id] = committed_bodies[body.id];
      for (const Ground& ground : grounds) {
        if (ground.gap >= 0) continue;
        ContactResult contact = BodyLaw(body, ground, query.dt / grounds.size(), memory);
        after_body(given, contact);
        contacts.push_back(contact);
      }
    }
    return FakeSoil::QueryWheelContact(query, contacts);
  }

  ContactResult BodyLaw(const BodyState& body, const Ground& ground, double dt, Memory& memory) {
    const Vec3 point = ground.point + ground.gap * ground.normal;
    const Vec3 velocity = body.SurfaceVelocity(point, ground.normal);
    const Vec3 sliding = velocity - velocity.dot(ground.normal) * ground.normal;
    double load = std::max(
        0.0, stiffness * std::pow(-ground.gap, exponent) - damping * velocity.dot(ground.normal));
    load *= 1 + noise * std::uniform_real_distribution(-1.0, 1.0)(random);
    double grip = friction;
    if (remembers) {
      memory.slid += sliding.norm() * dt;
      memory.rested += dt;
      grip *= 1 - std::exp(-memory.slid / 0.02);
      load *= std::min(1.0, Square(memory.rested / hardening));
    }
    return {.force = load * (ground.normal - grip * sliding / std::hypot(sliding.norm(), 0.05)),
            .point = point,
            .body_id = body.id};
  }

  absl::StatusOr<std::string> Save() override {
    if (saves_bodies) saved_bodies = pending_bodies;
    return FakeSoil::Save();
  }

  absl::Status Restore(const std::string& saved, uint64_t epoch) override {
    pending_bodies = saved_bodies;
    return FakeSoil::Restore(saved, epoch);
  }

  bool Is(const BodyState& body, const char* name) const {
    return shapes.at(body.id).name.ends_with(name);
  }
};

using Change = std::function<void(BodySoil&)>;

check::Report Checked(const Change& change) {
  BodySoil soil;
  change(soil);
  return soil.Check();
}

Change Answers(const std::function<void(const BodyState&, ContactResult&)>& after) {
  return [after](BodySoil& soil) { soil.after_body = after; };
}

Change Reads(const std::function<void(BodyState&)>& before) {
  return [before](BodySoil& soil) { soil.before_body = before; };
}

TEST(CheckBodies, ASoilThatTakesNoneGetsOneLine) {
  const check::Report report = FakeSoil().Check();
  EXPECT_EQ(std::ranges::count(report.findings, Topic::kBodies, &check::Finding::topic), 1);
  ExpectFinding(report, Topic::kBodies, Verdict::kPass, "takes_bodies");
}

TEST(CheckBodies, PassesCorrectSoilsOfEveryKind) {
  const std::pair<const char*, Change> cases[] = {
      {"plain", [](BodySoil&) {}},
      {"driven on", [](BodySoil& s) { s.drives = true; }},
      {"stiff", [](BodySoil& s) { s.stiffness = 1e9; }},
      {"too soft", [](BodySoil& s) { s.stiffness = 100; }},
      {"softening", [](BodySoil& s) { s.exponent = 0.1, s.stiffness = 50; }},
      {"noisy", [](BodySoil& s) { s.noise = 0.3; }},
      {"rollback", [](BodySoil& s) { s.Remember(SoilMemory::kRollback); }},
      {"forward-only", [](BodySoil& s) { s.Remember(SoilMemory::kForwardOnly); }},
      {"short steps",
       [](BodySoil& s) { s.Remember(SoilMemory::kRollback), s.traits.max_dt = 0.005; }},
      {"its own slope",
       [](BodySoil& s) {
         s.traits.owns_geometry = true;
         s.own_ground = GroundPlane{{0, 0, -0.4}, Vec3(0.2, -0.1, 1).normalized()};
       }},
      {"rigid", Answers([](const BodyState& body, ContactResult& c) {
         c.rigid = Ground{
             .point = {c.point->x(), c.point->y(), 0}, .gap = body.ground->gap, .friction = 0.5};
       })}};
  for (const auto& [name, change] : cases) {
    SCOPED_TRACE(name);
    const check::Report report = Checked(change);
    ExpectPasses(report);
    ExpectFinding(report, Topic::kBodies, Verdict::kPass, "a blade is resisted");
    ExpectFinding(report, Topic::kBodies, Verdict::kPass, "left alone");
  }
}

TEST(CheckBodies, NotesWhatASoilCannotDo) {
  for (const auto& [words, change] : std::initializer_list<std::pair<const char*, Change>>{
           {"no shear", [](BodySoil& s) { s.friction = 0; }},
           {"settles again",
            [](BodySoil& s) {
              s.Remember(SoilMemory::kRollback), s.forgets_missing = true, s.hardening = 0.08;
            }},
           {"tracks cannot drive", Reads([](BodyState& body) { body.belt_speed = 0; })}}) {
    const check::Report report = Checked(change);
    ExpectPasses(report);
    ExpectFinding(report, Topic::kBodies, Verdict::kNote, words);
  }
}

TEST(CheckBodies, ReportsEachWrongForce) {
  const std::pair<const char*, Change> cases[] = {
      {"above the ground", Reads([](BodyState& b) {
         if (b.ground) b.ground->gap *= -1;
       })},
      {"no `ground`", Reads([](BodyState& b) {
         if (!b.ground) b.ground = {.gap = -0.01};
       })},
      {"bears none", Reads([](BodyState& b) { b.ground.reset(), b.more_ground.clear(); })},
      {"does not push", Answers([](auto&, ContactResult& c) { c.force *= -1; })},
      {"does not push",
       Answers([](auto&, ContactResult& c) { std::swap(c.force.y(), c.force.z()); })},
      {"more as it sinks", Answers([](auto&, ContactResult& c) { c.force.z() = 3; })},
      {"`normal`", Answers([](auto&, ContactResult& c) { c.normal = -Vec3::UnitZ(); })},
      {"`point`", Answers([](const BodyState& b, ContactResult& c) { *c.point -= b.position; })},
      {"torque", Answers([](auto&, ContactResult& c) { c.torque = c.point->cross(c.force); })},
      {"assists sliding", Answers([](auto&, ContactResult& c) { c.force.head<2>() *= -1; })},
      {"assists sliding", Answers([](const BodyState& b, ContactResult& c) {
         c.force = b.orientation.conjugate() * c.force;
       })},
      {"pushed backward", Reads([](BodyState& b) { b.belt_speed *= -1; })},
      {"blade is not resisted",
       [](BodySoil& s) {
         s.after_body = [&s](const BodyState& b, ContactResult& c) {
           if (s.Is(b, "blade")) c.force.head<2>().setZero();
         };
       }},
      {"bear a sphere",
       [](BodySoil& s) {
         s.before_body = [&s](BodyState& b) {
           if (s.Is(b, "sphere")) b.ground.reset();
         };
       }},
      {"body_id 0", Answers([](auto&, ContactResult& c) { c.body_id = 0; })},
      {"wheel_id 0", Answers([](auto&, ContactResult& c) { c.body_id.reset(), c.sinkage = 0.01; })},
      {"NaN", Answers([](const BodyState& b, ContactResult& c) {
         c.force.x() /= b.linear_velocity.norm();
       })}};
  for (const auto& [words, change] : cases) ExpectOnly(Checked(change), Topic::kBodies, words);
}

TEST(CheckBodies, ReportsEachWrongMemory) {
  const std::pair<const char*, Change> cases[] = {
      {"fresh set-up", [](BodySoil& s) { s.clears_bodies = false; }},
      {"replaced attempt", [](BodySoil& s) { s.rolls_bodies_back = false; }},
      {"stateless", [](BodySoil& s) { s.traits.memory = SoilMemory::kStateless; }},
      {"restored", [](BodySoil& s) { s.saves_bodies = false; }},
      {"left out", [](BodySoil& s) { s.forgets_missing = true; }},
      {"identical query", [](BodySoil& s) {
         s.after_all = [last = QueryId{}](const ContactQuery& query, Contacts& contacts) mutable {
           if (std::exchange(last, query.id) != query.id) return;
           for (ContactResult& contact : contacts) contact.force *= contact.body_id ? 1.01 : 1;
         };
       }}};
  for (const auto& [words, change] : cases) {
    BodySoil soil;
    soil.Remember(SoilMemory::kRollback);
    change(soil);
    ExpectOnly(soil.Check(), Topic::kBodies, words);
  }
}

}  // namespace
}  // namespace rodasolo::test::bodies
