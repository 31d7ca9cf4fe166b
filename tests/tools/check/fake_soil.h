// A soil whose law, and whose handling of queries, a test can change a piece at a time.
#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <cstring>
#include <functional>
#include <map>
#include <random>

#include "boundary/query_sequencer.h"
#include "boundary/wheel_geometry.h"
#include "support/status.h"
#include "tools/check/check.h"

namespace rodasolo::test {

using Contacts = std::vector<ContactResult>;

inline void Scale(double factor, ContactResult& contact) {
  contact.force *= factor;
  if (contact.torque) *contact.torque *= factor;
}

struct WheelMemory {
  double deepest = 0;  // m.
  double shear = 0;    // m of slip along the heading.
};

// A damped spring with friction and rolling resistance. It refuses queries that are out of order.
struct FakeSoil : Soil {
  SoilTraits traits{.memory = SoilMemory::kStateless};
  double stiffness = 5000;  // N/m.
  double exponent = 1;      // Of the sinkage.
  double damping = 100;     // N·s/m.
  double friction = 0.6;
  double resistance = 0.1;
  double unloading = 0;      // If not 0, it is plastic, and this many times stiffer on the way out.
  double shear_modulus = 0;  // m. If not 0, traction builds over this much slip.
  double noise = 0;          // Of the force.
  Vec3 signs = Vec3::Ones();  // Of traction, side force and resistance.
  bool has_set_up = true;
  bool set_up_clears = true;
  bool rolls_back = true;
  bool saves = false;
  bool restore_merges = false;
  bool drives = false;  // Whether Check runs the drive, which takes far longer than the probes.
  std::optional<GroundPlane> own_ground;  // With owns_geometry. Absent: the set-up's.
  std::function<void(WheelState&)> before = [](WheelState&) {};
  std::function<void(const WheelState&, ContactResult&)> after = [](auto&, auto&) {};
  std::function<void(const ContactQuery&, Contacts&)> after_all = [](auto&, auto&) {};

  std::map<uint32_t, WheelMemory> committed;
  std::map<uint32_t, WheelMemory> pending;
  QuerySequencer sequencer;
  GroundPlane plane;
  std::mt19937 random{1};
  int set_ups = 0;
  int queries = 0;

  std::string Name() const override { return "fake"; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    if (!has_set_up) return traits = SoilTraits{};
    ++set_ups;
    plane = own_ground.value_or(std::get<GroundPlane>(setup.surface));
    sequencer = {};
    if (set_up_clears) committed = pending = {};
    return traits;
  }

  absl::Status QueryWheelContact(const ContactQuery& query, Contacts& contacts) override {
    ++queries;
    EXPECT_LE(query.dt, traits.max_dt.value_or(1));
    // Only a set-up or a restore lets the steps go back, so a new epoch alone does not count.
    QueryId id = query.id;
    id.epoch = 0;
    const QueryOrder order = sequencer.Classify(id);
    sequencer.Accept(id);
    const bool later = order == QueryOrder::kFirst || order == QueryOrder::kNextSubstep;
    if (traits.memory == SoilMemory::kForwardOnly) {
      EXPECT_TRUE(later && id.attempt == 0) << "step " << id.step;
    } else {
      EXPECT_TRUE(later || order == QueryOrder::kNextAttempt || order == QueryOrder::kRepeat);
    }
    if (later || (!rolls_back && order != QueryOrder::kRepeat)) committed = pending;
    pending = committed;
    for (WheelState wheel : query.wheels) {
      if (traits.owns_geometry) {
        EXPECT_FALSE(wheel.ground);
        wheel.ground = GroundOfPlane(wheel, plane.point, plane.normal);
      }
      const WheelState given = wheel;
      if (!wheel.ground) continue;
      before(wheel);
      ContactResult contact = Law(wheel, query.dt, pending[wheel.id]);
      after(given, contact);
      contacts.push_back(contact);
    }
    after_all(query, contacts);
    return absl::OkStatus();
  }

  ContactResult Law(const WheelState& wheel, double dt, WheelMemory& memory) {
    const Ground& ground = *wheel.ground;
    const double z = -ground.gap;
    ContactResult contact{.wheel_id = wheel.id};
    if (traits.owns_geometry) {
      contact.point = ground.point;
      contact.normal = ground.normal;
      contact.sinkage = z;
    }
    if (z <= 0) {
      memory.shear = 0;
      return contact;
    }
    double load = stiffness * std::pow(z, exponent);
    if (unloading > 0) {
      const double deepest = memory.deepest = std::max(memory.deepest, z);
      load = stiffness * std::pow(deepest, exponent) * (1 - unloading * (deepest - z) / deepest);
    }
    if (load > 0) load -= damping * (wheel.linear_velocity - ground.velocity).dot(ground.normal);
    load = std::max(0.0, load) * (1 + noise * std::uniform_real_distribution(-1.0, 1.0)(random));

    const ContactFrame frame = FrameOf(wheel.Axle(), ground.normal);
    const WheelSpeeds speeds = SpeedsOf(wheel, frame, ground.velocity);
    Vec2 grip(speeds.rim - speeds.hub, -speeds.side);
    grip /= std::hypot(grip.norm(), 0.05);
    if (shear_modulus > 0) {
      memory.shear =
          std::clamp(memory.shear + (speeds.rim - speeds.hub) * dt, -shear_modulus, shear_modulus);
      grip.x() = memory.shear / shear_modulus;
    }
    const Vec3 shear =
        friction * load * (signs[0] * grip.x() * frame.heading + signs[1] * grip.y() * frame.side);
    const double drag = signs[2] * resistance * load * std::tanh(speeds.hub / 0.002);
    contact.force = load * frame.normal + shear - drag * frame.heading;
    contact.torque = (-wheel.radius * frame.normal).cross(shear);
    return contact;
  }

  // Only the pending state is needed, since the checks go on with a later step.
  absl::StatusOr<std::string> Save() override {
    if (!saves) return Soil::Save();
    std::string saved;
    for (const auto& [id, memory] : pending) {
      saved.append(reinterpret_cast<const char*>(&id), sizeof id);
      saved.append(reinterpret_cast<const char*>(&memory), sizeof memory);
    }
    return saved;
  }

  absl::Status Restore(const std::string& saved, uint64_t /*epoch*/) override {
    for (size_t at = 0; at < saved.size(); at += sizeof(uint32_t) + sizeof(WheelMemory)) {
      uint32_t id = 0;
      std::memcpy(&id, &saved[at], sizeof id);
      if (restore_merges && pending.contains(id)) continue;
      std::memcpy(&pending[id], &saved[at + sizeof id], sizeof(WheelMemory));
    }
    sequencer = {};
    return absl::OkStatus();
  }

  // Scales the whole answer by a sine of the hub's x, as a grid that is fixed in the world would.
  void MakeRippled(double amplitude, double wavelength) {
    after = [=](const WheelState& wheel, ContactResult& contact) {
      Scale(1 + amplitude * std::sin(2 * kPi * wheel.position.x() / wavelength), contact);
    };
  }

  void MakePlastic(SoilMemory memory) {
    traits.memory = memory;
    unloading = 100;
    shear_modulus = 0.02;
  }

  check::Report Check(check::Options options = {}) {
    options.offers_set_up = [this] { return has_set_up; };
    if (!drives) options.max_drive_time = 0;
    return Must(check::CheckSoil(*this, options));
  }
};

// A soil, by the changes that make it from the plain one.
struct Case {
  const char* name;
  std::function<void(FakeSoil&)> make;
};

}  // namespace rodasolo::test
