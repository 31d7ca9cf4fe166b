// Bodies on the hybrid soil with no rover, for the tests of both its backends.
#pragma once

#include <bit>
#include <cmath>
#include <stdexcept>

#include "boundary/answer.h"
#include "boundary/wheel_geometry.h"
#include "soil/saved/archive.h"
#include "soil/sph/soil.h"
#include "soil/sph/state.h"

namespace rodasolo::sph {

inline constexpr double kSandDensity = 1600;  // kg/m³.

inline Settings DrySand(double friction_angle_deg, double spacing) {
  return {.continuum = {.spacing = spacing,
                        .density = kSandDensity,
                        .friction = std::tan(Radians(friction_angle_deg))},
          .scales_stiffness = true,
          .bekker = {.n = 1.1, .kphi = 1.5e6, .friction_angle_deg = friction_angle_deg}};
}

struct ToolPart {
  Geometry geometry;
  Vec3 offset = Vec3::Zero();  // m, in the tool's axes.
};

// Four walls of 2 mm on a floor, which is at the tool's origin.
inline std::vector<ToolPart> Bucket(double side, double height) {
  const double half = side / 2;
  std::vector<ToolPart> parts = {{BoxGeometry{{half, half, 0.001}}}};
  for (const double sign : {-1, 1}) {
    parts.push_back({BoxGeometry{{half, 0.001, height / 2}}, {0, sign * half, height / 2}});
    parts.push_back({BoxGeometry{{0.001, half, height / 2}}, {sign * half, 0, height / 2}});
  }
  return parts;
}

inline HullGeometry Octahedron(const Vec3& half) {
  IndexedMesh mesh;
  for (int k = 0; k < 6; ++k) {
    mesh.vertices.emplace_back(Vec3::Unit(k / 2) * half[k / 2] * (k % 2 == 0 ? 1 : -1));
  }
  for (uint32_t k = 0; k < 8; ++k) {
    std::array<uint32_t, 3> corners = {k & 1, 2 + (k >> 1 & 1), 4 + (k >> 2)};
    if (std::popcount(k) % 2 == 1) std::swap(corners[0], corners[1]);
    mesh.triangles.push_back(corners);
  }
  return HullGeometry(mesh);
}

// The tread and the sides of a smooth wheel.
inline std::shared_ptr<const IndexedMesh> DrumMesh(double radius, double width) {
  constexpr uint32_t kFacets = 64;
  IndexedMesh mesh{.vertices = {{0, -width / 2, 0}, {0, width / 2, 0}}};
  for (uint32_t k = 0; k < kFacets; ++k) {
    const double angle = 2 * kPi * k / kFacets;
    for (const double y : {-width / 2, width / 2}) {
      mesh.vertices.emplace_back(radius * std::cos(angle), y, radius * std::sin(angle));
    }
    const uint32_t a = 2 + 2 * k;
    const uint32_t b = 2 + 2 * ((k + 1) % kFacets);
    mesh.triangles.insert(mesh.triangles.end(),
                          {{a, a + 1, b}, {b, a + 1, b + 1}, {0, a, b}, {1, b + 1, a + 1}});
  }
  return std::make_shared<const IndexedMesh>(mesh);
}

// One rigid tool, whose motion over level ground is prescribed. Wheels may be added beside it.
struct ToolRig {
  static constexpr double kDt = 1.0 / 60;

  ToolRig(const Settings& settings, std::vector<ToolPart> tool_parts, double friction,
          std::unique_ptr<Backend> backend = nullptr)
      : soil(MakeHybridSoil(settings, std::move(backend))), parts(std::move(tool_parts)) {
    for (uint32_t id = 0; id < parts.size(); ++id) {
      setup.bodies.push_back({id, "rig/tool", parts[id].geometry, friction});
    }
    SetUp();
  }

  static void Check(const absl::Status& status) {
    if (!status.ok()) throw std::runtime_error(status.ToString());
  }

  // Again, after a change to `setup`.
  void SetUp() { Check(soil->SetUp(setup).status()); }

  // Returns the force on the tool (N), and leaves everything where it is.
  Vec3 Query(uint32_t attempt = 0) {
    std::vector<BodyState> bodies(parts.size());
    for (uint32_t id = 0; id < parts.size(); ++id) {
      const Vec3 at = tool.position + tool.orientation * parts[id].offset;
      bodies[id] = {{at, tool.orientation, tool.VelocityAt(at), tool.angular_velocity}, id};
      bodies[id].carried_mass = mass;
      bodies[id].belt_speed = belt_speed;
    }
    const ContactQuery query{
        .id = {.step = step, .attempt = attempt}, .dt = kDt, .wheels = wheels, .bodies = bodies};
    contacts.clear();
    Check(soil->QueryWheelContact(query, contacts));
    Check(CheckAnswer(query, contacts));
    Vec3 force = Vec3::Zero();
    for (const ContactResult& contact : contacts) {
      if (contact.body_id) force += contact.force;
    }
    return force;
  }

  void Move() {
    ++step;
    const auto move = [](Motion& motion) {
      const Vec3 turn = motion.angular_velocity * kDt;
      motion.position += motion.linear_velocity * kDt;
      motion.orientation = Eigen::AngleAxisd(turn.norm(), turn.normalized()) * motion.orientation;
    };
    move(tool);
    for (WheelState& wheel : wheels) move(wheel);
  }

  // At these velocities. Returns the mean force.
  Vec3 Run(double seconds, const Vec3& velocity, const Vec3& spin = Vec3::Zero()) {
    tool.linear_velocity = velocity;
    tool.angular_velocity = spin;
    const auto steps = std::lround(seconds / kDt);
    Vec3 sum = Vec3::Zero();
    for (int i = 0; i < steps; ++i) {
      sum += Query();
      Move();
    }
    return sum / static_cast<double>(steps);
  }

  // The same, but its mass is free to sink: the implicit step on the slopes that the soil declares.
  Vec3 RunUnderItsWeight(double seconds, double speed) {
    tool.linear_velocity.x() = speed;
    const auto steps = std::lround(seconds / kDt);
    Vec3 sum = Vec3::Zero();
    for (int i = 0; i < steps; ++i) {
      const Vec3 force = Query();
      double damping = mass / kDt;
      double stiffness = 0;
      for (const ContactResult& contact : contacts) {
        const double upright = contact.body_id ? Square(contact.normal->z()) : 0;
        damping += upright * contact.response.normal.damping.value_or(0);
        stiffness += upright * contact.response.normal.stiffness.value_or(0);
      }
      double& rising = tool.linear_velocity.z();
      rising = (force.z() - mass * kEarthGravity + damping * rising) / (damping + stiffness * kDt);
      sum += force;
      Move();
    }
    return sum / static_cast<double>(steps);
  }

  Deformation Surface() const { return *soil->ReadDeformation(0); }

  SoilSetup setup{.dt = kDt, .surface = GroundPlane{}};
  std::unique_ptr<Soil> soil;
  std::vector<ToolPart> parts;
  Motion tool;
  double mass = 0;        // kg.
  double belt_speed = 0;  // m/s.
  std::vector<WheelState> wheels;
  std::vector<ContactResult> contacts;  // The last answer.
  uint64_t step = 0;
};

// The soil that stands above the undisturbed surface, beyond some x.
struct Heap {
  Heap(const Deformation& surface, double from_x) {
    std::vector<Vec3> tops;
    double area = 0;
    for (const SurfacePatch& patch : surface.patches) {
      area = patch.cell.prod();
      for (int i = 0; i < std::ssize(patch.offsets); ++i) {
        const Eigen::Vector2i node(i % patch.columns, i / patch.columns);
        const Vec2 at = patch.corner + patch.cell.cwiseProduct(node.cast<double>());
        net_volume += patch.offsets[i] * area;
        if (at.x() < from_x) continue;
        volume += patch.offsets[i] * area;
        tops.emplace_back(at.x(), at.y(), patch.offsets[i]);
        if (patch.offsets[i] > peak.z()) peak = tops.back();
      }
    }
    // The flank's slope, from the equivalent radii of the contours at a quarter and three quarters
    // of the height. The toe and the rounded top are left out.
    const auto radius_at = [&](double share) {
      const auto above = [&](const Vec3& top) { return top.z() > share * peak.z(); };
      return std::sqrt(static_cast<double>(std::ranges::count_if(tops, above)) * area / kPi);
    };
    angle_deg = Degrees(std::atan2(peak.z() / 2, radius_at(0.25) - radius_at(0.75)));
  }

  double volume = 0;      // m³.
  double net_volume = 0;  // m³ over the whole ground, less what was dug.
  Vec3 peak = Vec3::Zero();
  double angle_deg = 0;
};

// A bucket with no front wall, just above the ground. Its soil is put into the saved state, which
// is quicker than digging: a block of these many particles along x, y and z, against the back wall.
inline ToolRig LoadedScoop(const Settings& settings, double side, const Eigen::Array3i& block) {
  const double spacing = settings.continuum.spacing;
  std::vector<ToolPart> parts = Bucket(side, block.z() * spacing);
  parts.pop_back();
  ToolRig rig(settings, parts, 0.4);
  rig.tool.position.z() = spacing / 4;
  rig.Run(ToolRig::kDt, Vec3::Zero());
  Memory memory = *LoadSoilState<Memory>("hybrid", *rig.soil->Save(), 0);
  Domain& domain = memory.pending.domains.at(0);
  for (int k = 0; k < block.prod(); ++k) {
    const Eigen::Array3i index(k % block.x(), k / block.x() % block.y(), k / block.x() / block.y());
    const Vec3 corner(-side / 2, -block.y() * spacing / 2, rig.tool.position.z());
    const Vec3 at = (corner - domain.origin).array() + (index.cast<double>() + 0.5) * spacing;
    Particle particle = {};
    for (int axis = 0; axis < 3; ++axis) {
      particle[kX + axis] = particle[kRefX + axis] = static_cast<float>(at[axis]);
    }
    particle[kVolume] = particle[kFree] = particle[kDamage] = 1;
    particle[kContactRadius] = static_cast<float>(spacing / 2);
    domain.particles.Add(particle);
  }
  ToolRig::Check(rig.soil->Restore(*SaveSoilState("hybrid", memory), 0));
  return rig;
}

// Tips the scoop forward by an angle (rad) about its lip, which rises by `lift` (m).
inline void Pour(ToolRig& rig, double side, double seconds, double angle, double lift) {
  const Vec3 spin(0, angle / seconds, 0);
  for (int i = 0; i < std::lround(seconds / ToolRig::kDt); ++i) {
    const Vec3 to_lip = rig.tool.orientation * Vec3(side / 2, 0, 0);
    rig.Run(ToolRig::kDt, Vec3(0, 0, lift / seconds) - spin.cross(to_lip), spin);
  }
}

}  // namespace rodasolo::sph
