// One rigid link on a Bekker soil. It is either driven, or free under the laws that the soil
// declares.
#pragma once

#include <algorithm>
#include <map>

#include "boundary/answer.h"
#include "boundary/wheel_geometry.h"
#include "soil/bekker/presets.h"
#include "soil/bekker/soil.h"
#include "support/status.h"

namespace rodasolo::test {

inline BekkerParameters PresetParameters(const std::string& name) {
  return FindBekkerPreset(name)->WithFittedConstants();
}

struct RigPart {
  ColliderShape shape;
  Vec3 offset = Vec3::Zero();  // m from the link's origin.
};

inline RigPart BoxPart(const Vec3& size, const Vec3& offset = Vec3::Zero(), double friction = 2) {
  return {{.geometry = BoxGeometry{size / 2}, .friction = friction}, offset};
}

struct BodyRig {
  BodyRig(const BekkerParameters& parameters, std::vector<RigPart> link,
          const GroundPlane& terrain = {})
      : soil(MakeBekkerSoil({.soils = {parameters}})), parts(std::move(link)), plane(terrain) {
    setup = {.dt = dt, .surface = plane};
    for (RigPart& part : parts) {
      part.shape.id = static_cast<uint32_t>(setup.bodies.size());
      setup.bodies.push_back(part.shape);
      radius = std::max(radius, part.offset.norm() + BoundingRadius(part.shape.geometry));
    }
    Must(soil->SetUp(setup));
  }

  void Query() {
    bodies.clear();
    for (const RigPart& part : parts) {
      BodyState& body = bodies.emplace_back();
      const Vec3 origin = motion.position + motion.orientation * part.offset;
      static_cast<Motion&>(body) = {origin, motion.orientation, motion.VelocityAt(origin),
                                    motion.angular_velocity};
      body.id = part.shape.id;
      body.carried_mass = mass / static_cast<double>(parts.size());
      body.belt_speed = belt_speed;
      const Vec3 down = motion.orientation.conjugate() * -plane.normal;
      const Vec3 lowest = origin + motion.orientation * SupportPoint(part.shape.geometry, down);
      const double gap = (lowest - plane.point).dot(plane.normal);
      if (gap < 0.06) body.ground = Ground{lowest - gap * plane.normal, plane.normal, gap};
    }
    contacts.clear();
    const ContactQuery query{.id = id, .dt = dt, .wheels = wheels, .bodies = bodies};
    Must(soil->QueryWheelContact(query, contacts));
    Must(CheckAnswer(query, contacts));
  }

  // Solves the declared laws by projected Gauss-Seidel. `mobility` scales the response of the three
  // linear and three angular velocities, so a 0 drives that one.
  void Step() {
    Query();
    using Vec6 = Eigen::Matrix<double, 6, 1>;
    struct Row {
      Vec6 jacobian;
      double at_rest;  // N, if the link were still.
      double slope;
      const AxisResponse* law;
      double force = 0;
    };
    Vec6 velocity;
    velocity << motion.linear_velocity, motion.angular_velocity;
    std::vector<Row> rows;
    for (const ContactResult& contact : contacts) {
      if (!contact.body_id || contact.rigid) continue;
      const BodyState& body = bodies[*contact.body_id];
      const ContactFrame frame = FrameOf(body.Axle(), *contact.normal);
      const Vec3 surface = body.SurfaceVelocity(*contact.point, frame.normal);
      const ContactResponse& laws = contact.response;
      for (const auto& [axis, law] : {std::pair(frame.normal, &laws.normal),
                                      {frame.heading, &laws.traction},
                                      {frame.side, &laws.side}}) {
        Row& row =
            rows.emplace_back(Row{Vec6::Zero(), 0, *law->damping + dt * *law->stiffness, law});
        row.jacobian << axis, (*contact.point - motion.position).cross(axis);
        const double belt = surface.dot(axis) - row.jacobian.dot(velocity);
        row.at_rest =
            contact.force.dot(axis) + *law->damping * surface.dot(axis) - row.slope * belt;
        if (law == &laws.normal) row.at_rest += *law->stiffness * std::min(0.0, *contact.sinkage);
      }
    }

    const double inertia = 0.4 * Square(radius);  // For each kg.
    Vec6 response = mobility * dt / mass;
    response.tail<3>() /= inertia;
    velocity.head<3>() +=
        response.head<3>().cwiseProduct(push - mass * kEarthGravity * Vec3::UnitZ());
    for (int iteration = 0; iteration < 2000; ++iteration) {
      double changed = 0;
      for (Row& row : rows) {
        const Vec6 effect = response.cwiseProduct(row.jacobian);
        const double error = row.at_rest - row.slope * row.jacobian.dot(velocity) - row.force;
        const double next =
            std::clamp(row.force + error / (1 + row.slope * row.jacobian.dot(effect)),
                       row.law->min_force, row.law->max_force);
        velocity += (next - row.force) * effect;
        changed += std::abs(next - std::exchange(row.force, next));
      }
      if (changed < 1e-7 * mass) break;
    }

    applied = {};
    for (const Row& row : rows) {
      applied.force += row.force * row.jacobian.head<3>();
      applied.torque += row.force * row.jacobian.tail<3>();
    }
    motion.linear_velocity = velocity.head<3>();
    motion.angular_velocity = velocity.tail<3>();
    motion.position += dt * motion.linear_velocity;
    const Vec3 turn = dt * motion.angular_velocity;
    motion.orientation =
        (Eigen::AngleAxisd(turn.norm(), turn.normalized()) * motion.orientation).normalized();
    ++id.step;
  }

  // Returns the soil's mean force.
  Vec3 Run(double seconds) {
    const int steps = std::max(1, static_cast<int>(std::lround(seconds / dt)));
    Vec3 sum = Vec3::Zero();
    for (int i = 0; i < steps; ++i) {
      Step();
      sum += applied.force;
    }
    return sum / steps;
  }

  Vec3 Drive(const Vec3& velocity, double seconds, const Vec3& spin = Vec3::Zero()) {
    mobility.setZero();
    motion.linear_velocity = velocity;
    motion.angular_velocity = spin;
    return Run(seconds);
  }

  std::unique_ptr<Soil> soil;
  std::vector<RigPart> parts;
  GroundPlane plane;
  SoilSetup setup;
  double dt = 1.0 / 60;
  double mass = 10;
  double radius = 0;
  double belt_speed = 0;
  Motion motion;
  Vec3 push = Vec3::Zero();  // N.
  Eigen::Matrix<double, 6, 1> mobility = Eigen::Matrix<double, 6, 1>::Ones();
  QueryId id;
  std::vector<WheelState> wheels;
  std::vector<BodyState> bodies;
  std::vector<ContactResult> contacts;
  Wrench applied;
};

// The surface that clients see, on cells of 2 cm.
struct ShownGround {
  static constexpr double kCell = 0.02;

  explicit ShownGround(Soil& soil) {
    const Deformation deformation = Must(soil.ReadDeformation(0));
    for (const SurfacePatch& patch : deformation.patches) {
      for (int y = 0; y < patch.rows; ++y) {
        for (int x = 0; x < patch.columns; ++x) {
          const double offset = patch.offsets[y * patch.columns + x];
          const Vec2 point = patch.corner + kCell * Vec2(x, y);
          if (offset != 0) offsets[IndexOf(point)] = offset;
          (offset > 0 ? heaped : dug) += std::abs(offset) * Square(kCell);
          if (offset > height) std::tie(height, peak) = std::pair(offset, point);
        }
      }
    }
  }

  static std::pair<int, int> IndexOf(const Vec2& point) {
    return {static_cast<int>(std::floor(point.x() / kCell)),
            static_cast<int>(std::floor(point.y() / kCell))};
  }

  // m above the undisturbed surface; bilinear.
  double At(const Vec2& point) const {
    const auto [x, y] = IndexOf(point - Vec2::Constant(kCell / 2));
    const Vec2 place = point / kCell - Vec2(x + 0.5, y + 0.5);
    const auto cell = [&](int i, int j) {
      const auto found = offsets.find({i, j});
      return found == offsets.end() ? 0 : found->second;
    };
    return std::lerp(std::lerp(cell(x, y), cell(x + 1, y), place.x()),
                     std::lerp(cell(x, y + 1), cell(x + 1, y + 1), place.x()), place.y());
  }

  std::map<std::pair<int, int>, double> offsets;
  double heaped = 0;  // m³.
  double dug = 0;     // m³.
  double height = 0;  // m, of the peak.
  Vec2 peak = Vec2::Zero();
};

}  // namespace rodasolo::test
