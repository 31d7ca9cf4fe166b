// Each injected fault is reported, and no other.
#include "tools/check/expectations.h"
#include "tools/check/fake_soil.h"

namespace rodasolo::test {
namespace {

using check::Topic;
using Before = std::function<void(WheelState&)>;
using After = std::function<void(const WheelState&, ContactResult&)>;
using Make = std::function<void(FakeSoil&)>;

// In a soft and a stiff soil, with and without a set-up.
void ExpectCaught(const Make& make, Topic topic, const std::string& words) {
  for (const double stiffness : {5e3, 1e7}) {
    for (const bool has_set_up : {true, false}) {
      SCOPED_TRACE(testing::Message()
                   << words << ": " << stiffness << " N/m, set-up " << has_set_up);
      FakeSoil soil;
      soil.stiffness = stiffness;
      soil.damping = stiffness / 50;
      soil.has_set_up = has_set_up;
      make(soil);
      ExpectOnly(soil.Check(), topic, words);
    }
  }
}

Make Misreads(const Before& before) {
  return [before](FakeSoil& soil) { soil.before = before; };
}

Make Misanswers(const After& after) {
  return [after](FakeSoil& soil) {
    soil.after = [after](const WheelState& wheel, ContactResult& contact) {
      if (!contact.force.isZero(0)) after(wheel, contact);
    };
  };
}

void Turn(const Mat3& rotation, ContactResult& contact) {
  contact.force = rotation * contact.force;
  contact.torque = rotation * *contact.torque;
}

Mat3 ToContactAxes(const WheelState& wheel) {
  const ContactFrame frame = FrameOf(wheel.Axle(), wheel.ground->normal);
  Mat3 axes;
  axes << frame.heading, frame.side, frame.normal;
  return axes.transpose();
}

TEST(CheckSoil, NamesAWrongSign) {
  ExpectCaught(Misanswers([](auto&, auto& c) { Turn(-Mat3::Identity(), c); }), Topic::kNormal,
               "pulls the wheel down");
  ExpectCaught(Misreads([](WheelState& w) { w.ground->gap *= -1; }), Topic::kNormal,
               "gap has the wrong sign");
  ExpectCaught(Misanswers([](auto&, auto& c) { c.normal = -Vec3::UnitZ(); }), Topic::kNormal,
               "`normal` is (0, 0, -1)");
  ExpectCaught(Misanswers([](auto& w, auto& c) { c.sinkage = w.ground->gap; }), Topic::kNormal,
               "`sinkage` has the wrong sign");
  ExpectCaught([](FakeSoil& s) { s.signs[0] = -1; }, Topic::kTraction, "wrong sign:");
  ExpectCaught([](FakeSoil& s) { s.signs[1] = -1; }, Topic::kSide, "wrong sign:");
  ExpectCaught([](FakeSoil& s) { s.signs[2] = -1; }, Topic::kResistance, "wrong sign:");
  ExpectCaught(Misanswers([](auto&, auto& c) { *c.torque *= -1; }), Topic::kTorque, "wrong sign");
}

TEST(CheckSoil, NamesResistanceThatAlwaysPointsBackward) {
  const Make make = [](FakeSoil& soil) {
    soil.resistance = 0;
    soil.after = [](const WheelState& wheel, ContactResult& contact) {
      const Vec3& normal = wheel.ground->normal;
      contact.force -= 0.1 * contact.force.dot(normal) * wheel.Axle().cross(normal);
    };
  };
  ExpectCaught(make, Topic::kResistance, "wrong sign in reverse");
}

TEST(CheckSoil, NamesYUp) {
  ExpectCaught(Misreads([](WheelState& w) {
                 w.ground = Ground{.normal = Vec3::UnitY(), .gap = w.position.y() - w.radius};
               }),
               Topic::kFrames, "takes Y to be up");
  ExpectCaught(Misanswers([](auto&, auto& c) { std::swap(c.force.y(), c.force.z()); }),
               Topic::kFrames, "takes Y to be up");
}

TEST(CheckSoil, NamesTheAxesThatAForceCameIn) {
  ExpectCaught(Misanswers([](auto& w, auto& c) { Turn(w.orientation.conjugate().matrix(), c); }),
               Topic::kFrames, "in the wheel's axes");
  ExpectCaught(Misanswers([](auto& w, auto& c) { Turn(ToContactAxes(w), c); }), Topic::kFrames,
               "in the contact's axes");
  ExpectCaught(Misanswers([](auto& w, auto& c) { c.torque = ToContactAxes(w) * *c.torque; }),
               Topic::kTorque, "not in world axes");
}

TEST(CheckSoil, NamesWhatWasAssumedOfTheGround) {
  ExpectCaught(Misreads([](WheelState& w) { w.ground->gap = w.position.z() - w.radius; }),
               Topic::kFrames, "at z = 0");
  ExpectCaught(Misreads([](WheelState& w) {
                 w.ground->gap = w.position.z() - w.radius - w.ground->point.z();
               }),
               Topic::kFrames, "to be level");
  ExpectCaught(Misreads([](WheelState& w) { w.ground->velocity.setZero(); }), Topic::kFrames,
               "to be at rest");
  ExpectCaught(Misanswers([](auto& w, auto& c) {
                 c = {.wheel_id = w.id, .force = {0, 0, c.force.dot(w.ground->normal)}};
               }),
               Topic::kFrames, "pushes along +Z on slopes");
}

TEST(CheckSoil, NamesARateOfSinkingThatIsTakenAlongZ) {
  FakeSoil soil;
  soil.damping = 0;
  Misanswers([](auto& w, auto& c) {
    Scale(std::max(0.1, 1 - 50 * (w.linear_velocity - w.ground->velocity).z()), c);
  })(soil);
  ExpectOnly(soil.Check(), Topic::kFrames, "to be level");
}

TEST(CheckSoil, NamesAMisreadOrientation) {
  const auto misread = [](Quat (*how)(const Quat&)) {
    return Misreads([how](WheelState& w) { w.orientation = how(w.orientation); });
  };
  ExpectCaught(misread([](const Quat&) { return Quat::Identity(); }), Topic::kFrames,
               "head along +x");
  ExpectCaught(misread([](const Quat& q) { return Quat(q.x(), q.y(), q.z(), q.w()); }),
               Topic::kFrames, "x, y, z, w as if they were w, x, y, z");
  ExpectCaught(misread([](const Quat& q) { return Quat(q.z(), q.w(), q.x(), q.y()); }),
               Topic::kFrames, "w, x, y, z as if they were x, y, z, w");
  ExpectCaught(misread([](const Quat& q) { return q.conjugate(); }), Topic::kFrames, "inverse");
  ExpectCaught(Misanswers([](const WheelState& w, ContactResult& c) {
                 const Vec3 local = ToContactAxes(w) * c.force;
                 c.force =
                     w.orientation * Vec3(local.x(), local.y(), 0) + local.z() * w.ground->normal;
               }),
               Topic::kFrames, "turns as the wheel rolls");
}

TEST(CheckSoil, NamesForcesThatGoToTheWrongWheel) {
  const auto relabel = [](uint32_t (*id)(const ContactQuery&, size_t)) -> Make {
    return [id](FakeSoil& soil) {
      soil.after_all = [id](const ContactQuery& query, Contacts& contacts) {
        for (size_t i = 0; i < contacts.size(); ++i) contacts[i].wheel_id = id(query, i);
      };
    };
  };
  ExpectCaught(relabel([](const ContactQuery&, size_t i) { return static_cast<uint32_t>(i); }),
               Topic::kWheelIds, "take ids for indices");
  ExpectCaught(relabel([](const ContactQuery& q, size_t i) { return q.wheels[i].id + 1; }),
               Topic::kWheelIds, "wheel_id 1");
  ExpectCaught(
      relabel([](const ContactQuery& q, size_t i) { return q.wheels[q.wheels.size() - 1 - i].id; }),
      Topic::kWheelIds, "only 12 touches the ground, but it gave a force to 21");
}

TEST(CheckSoil, NamesATorqueAboutTheWrongPoint) {
  ExpectCaught(Misanswers([](auto& w, auto& c) { *c.torque += w.position.cross(c.force); }),
               Topic::kTorque, "about the world's origin");
  ExpectCaught(Misanswers([](auto& w, auto& c) {
                 *c.torque += (w.position - w.ground->point).cross(c.force);
               }),
               Topic::kTorque, "about the contact point");
  ExpectCaught(Misanswers([](auto&, auto& c) { c.torque = Vec3::Zero(); }), Topic::kTorque, "zero");
  ExpectCaught(Misanswers([](auto& w, auto& c) { c.point = w.ground->point - w.position; }),
               Topic::kTorque, "far from the wheel");
}

TEST(CheckSoil, NamesAForceInTheAir) {
  const auto in_air = [](double (*push)(const WheelState&)) -> Make {
    return [push](FakeSoil& soil) {
      soil.after = [push](const WheelState& wheel, ContactResult& contact) {
        if (wheel.ground->gap > 0) contact.force = push(wheel) * wheel.ground->normal;
      };
    };
  };
  ExpectCaught(in_air([](const WheelState& w) { return -5000 * w.ground->gap; }), Topic::kAir,
               "at rest, 200 mm above the ground, gets (0, 0, -1000) N");
  ExpectCaught(in_air([](const WheelState&) { return 0.5; }), Topic::kAir, "(0, 0, 0.5) N");
  ExpectCaught(in_air([](const WheelState& w) { return -100 * w.linear_velocity.z(); }),
               Topic::kAir, "that is falling");

  FakeSoil stale;
  stale.traits.memory = SoilMemory::kForwardOnly;
  stale.unloading = 1;
  stale.after = [&](const WheelState& wheel, ContactResult& contact) {
    if (wheel.ground->gap > 0.01 && stale.pending[wheel.id].deepest > 0) contact.force.x() = -1;
  };
  ExpectOnly(stale.Check(), Topic::kAir, "has left the soil");
}

TEST(CheckSoil, NamesEnergyThatIsGained) {
  ExpectCaught([](FakeSoil& s) { s.damping = -s.stiffness / 1000; }, Topic::kEnergy,
               "pressed in and lifted out");
  ExpectCaught(
      [](FakeSoil& s) {
        s.damping = 0;
        s.after = [](const WheelState& w, ContactResult& c) {
          if (w.linear_velocity.dot(w.ground->normal) > 1e-12) c.force *= 1.2;
        };
      },
      Topic::kEnergy, "pressed in and lifted out");
  // Traction by the size of the slip, so that it drives a wheel that brakes.
  ExpectCaught(Misreads([](WheelState& w) {
                 const WheelSpeeds v =
                     SpeedsOf(w, FrameOf(w.Axle(), w.ground->normal), w.ground->velocity);
                 w.angular_velocity = w.Axle() * (v.hub + std::abs(v.rim - v.hub)) / w.radius;
               }),
               Topic::kEnergy, "W into a wheel that brakes");
}

TEST(CheckSoil, NamesAnswersThatChange) {
  const auto check = [](const Make& make, const char* words) {
    SCOPED_TRACE(words);
    // Noise is no fault, and must not hide one.
    for (const double noise : {0.0, 0.01}) {
      FakeSoil soil;
      soil.noise = noise;
      make(soil);
      ExpectOnly(soil.Check(), Topic::kRepeats, words);
    }
  };
  check([](FakeSoil& s) { s.MakePlastic(SoilMemory::kForwardOnly), s.set_up_clears = false; },
        "After a fresh set-up");
  check([](FakeSoil& s) { s.MakePlastic(SoilMemory::kRollback), s.rolls_back = false; },
        "an attempt that was replaced");
  check([](FakeSoil& s) { s.unloading = 100; }, "stateless, but has memory");
  check([](FakeSoil& s) { s.shear_modulus = 0.02; }, "stateless, but has memory");
  check([](FakeSoil& s) { s.unloading = 100, s.set_up_clears = false; },
        "stateless, but has memory");
}

TEST(CheckSoil, NamesAMalformedAnswerAndTheStateThatGaveIt) {
  ExpectCaught(Misanswers([](auto& w, auto& c) {
                 c.force += 0 * w.angular_velocity / w.angular_velocity.norm();
               }),
               Topic::kAnswers, "a NaN force for a wheel that neither rolls nor slides");
  ExpectCaught(Misanswers([](auto&, auto& c) { c.normal = Vec3(0, 0, 2); }), Topic::kAnswers,
               "a normal of length 2");
  ExpectCaught(Misanswers([](auto&, auto& c) { c.response.side.damping = -1; }), Topic::kAnswers,
               "a negative damping");
  ExpectCaught([](FakeSoil& s) { s.stiffness = s.damping = 0; }, Topic::kNormal, "bears nothing");
}

TEST(CheckSoil, NamesASlopeThatIsFarFromTheRealOne) {
  for (const double error : {0.1, 10.0}) {
    ExpectCaught(
        [error](FakeSoil& s) {
          s.after = [error, &s](auto&, ContactResult& contact) {
            contact.response.normal = {error * s.stiffness, error * s.damping};
          };
        },
        Topic::kSlopes, error < 1 ? "normal` is far too soft" : "normal` is far too stiff");
  }
  // The real slope is friction × load / 0.05 m/s = 353 N·s/m.
  ExpectCaught(Misanswers([](auto&, auto& c) { c.response.traction.damping = 20; }), Topic::kSlopes,
               "really changes by 353 N·s/m");
  ExpectCaught(Misanswers([](auto&, auto& c) { c.response.side.damping = 35000; }), Topic::kSlopes,
               "side` is far too stiff");
}

TEST(CheckSoil, NamesASaveThatDoesNotRoundTrip) {
  struct Forgetful : FakeSoil {
    absl::StatusOr<std::string> Save() override { return std::string(); }
  } forgetful;
  forgetful.MakePlastic(SoilMemory::kForwardOnly);
  ExpectOnly(forgetful.Check(), Topic::kSaving, "into a fresh set-up");

  FakeSoil merging;
  merging.MakePlastic(SoilMemory::kRollback);
  merging.saves = merging.restore_merges = true;
  ExpectOnly(merging.Check(), Topic::kSaving, "into soil that had moved on");
}

TEST(CheckSoil, LatencyIsAFaultOnlyPastAGivenLimit) {
  FakeSoil soil;
  const auto clock = [&soil] { return 0.001 * soil.queries; };
  EXPECT_EQ(soil.Check({.clock = clock}).Count(check::Verdict::kFault), 0);
  ExpectOnly(soil.Check({.max_latency = 0.0005, .clock = clock}), Topic::kLatency,
             "limit of 500 µs");
}

TEST(CheckSoil, NamesFaultsThatHaveNothingToDoWithEachOther) {
  FakeSoil soil;
  soil.signs[1] = -1;
  soil.before = [](WheelState& wheel) { wheel.ground->velocity.setZero(); };
  const check::Report report = soil.Check();
  EXPECT_EQ(report.Count(check::Verdict::kFault), 2) << report.ToText();
  EXPECT_TRUE(report.HasFault(Topic::kSide) && report.HasFault(Topic::kFrames));
}

TEST(CheckSoil, NamesALeverThatIsOutByAFactorOfTwo) {
  for (const double factor : {0.5, 2.0}) {
    FakeSoil soil;
    soil.friction = 1;
    Misanswers([=](auto&, auto& c) { *c.torque *= factor; })(soil);
    const check::Report report = soil.Check();
    EXPECT_TRUE(report.HasFault(Topic::kEnergy) || report.HasFault(Topic::kTorque))
        << report.ToText();
  }
}

TEST(CheckSoil, NamesADamperThatActsInTheAir) {
  FakeSoil soil;
  soil.after = [](const WheelState& wheel, ContactResult& contact) {
    if (wheel.ground->gap <= 0) return;
    const double load =
        -1e5 * wheel.ground->gap - 2000 * wheel.linear_velocity.dot(wheel.ground->normal);
    contact.force = std::max(0.0, load) * wheel.ground->normal;
  };
  ExpectOnly(soil.Check(), Topic::kAir, "falling fast");
}

TEST(CheckSoil, NotesAPushOnAStandingWheel) {
  FakeSoil soil;
  Misanswers([](auto& w, auto& c) { c.force += 0.1 * c.force.dot(w.ground->normal) * w.Axle(); })(
      soil);
  EXPECT_NE(soil.Check().ToText().find("parked"), std::string::npos);
}

}  // namespace
}  // namespace rodasolo::test
