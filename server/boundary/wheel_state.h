// A query's input. proto/rodasolo/v1/contact.proto has the same fields.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/math.h"

namespace rodasolo {

// A piece of undisturbed ground near a wheel, as its tangent plane. World frame.
struct Ground {
  Vec3 point = Vec3::Zero();       // m; the point of the surface nearest the wheel.
  Vec3 normal = Vec3::UnitZ();     // Unit, out of the ground.
  double gap = 0;                  // m from the surface to the rim; negative when below it.
  Vec3 velocity = Vec3::Zero();    // m/s, of the surface at `point`.
  uint32_t surface_id = 0;         // 0 for the terrain, then the bodies in order.
  uint64_t feature_id = 0;         // Which part of that surface.
  std::optional<double> friction;  // Coulomb coefficient; present only on rigid ground.
};

struct Grousers {
  int count = 0;
  double height = 0;  // m beyond the rim.
};

// A limit that the body side puts on a soil's answer. The values are those of the wire.
enum class Guard : uint8_t { kLift = 1, kFloor, kPassivity, kShear, kContact };

class GuardSet {
 public:
  void Add(Guard guard) { bits_ |= Bit(guard); }
  void Add(GuardSet other) { bits_ |= other.bits_; }
  bool Has(Guard guard) const { return (bits_ & Bit(guard)) != 0; }
  bool Any() const { return bits_ != 0; }

 private:
  static uint32_t Bit(Guard guard) { return 1U << static_cast<unsigned>(guard); }
  uint32_t bits_ = 0;
};

// One wheel at the start of a substep. The Motion is its hub's, spin included.
struct WheelState : Motion {
  uint32_t id = 0;
  double radius = 0;  // m, of the rim, without grousers.
  double width = 0;   // m.
  Grousers grousers;
  std::optional<Ground> ground;     // The terrain nearest the wheel, if any is in range.
  std::vector<Ground> more_ground;  // Other terrain in range, nearest first.
  double carried_mass = 0;          // kg; its share of the rover, at rest on level ground.
  double drive_torque = 0;          // N·m about the axle in the last substep; positive forward.
  Wrench applied;                   // Applied by the soil in the last substep; about the hub.
  GuardSet guards;                  // Those that acted in the last substep.
  double throttle = 0;              // -1 to 1; only for a soil that holds the suspension.
  std::optional<double> radial_stiffness;  // N/m of a tyre; only for a soil that flattens tyres.

  Vec3 Axle() const { return orientation * Vec3::UnitY(); }
  double TipRadius() const { return radius + (grousers.count > 0 ? grousers.height : 0); }  // m.

  // Callers clear the ground, then add each piece, nearest first.
  void ClearGround() {
    ground.reset();
    more_ground.clear();
  }
  void AddGround(const Ground& terrain) {
    if (ground) {
      more_ground.push_back(terrain);
    } else {
      ground = terrain;
    }
  }
};

}  // namespace rodasolo
