// A force-only soil that behaves as Project Chrono's SCM does: a grid, fixed in the world, of
// elasto-plastic Bekker springs with damping and Janosi shear. It takes planes only. Its force
// ripples as a wheel passes over the nodes.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <unordered_map>
#include <variant>

#include "boundary/soil.h"

namespace rodasolo::test {

class GridSoil : public Soil {
 public:
  // `cell` is in m, and `elastic` in Pa/m.
  explicit GridSoil(double cell, bool partial_queries = false, double elastic = 4e7)
      : cell_(cell), elastic_(elastic), partial_queries_(partial_queries) {}

  std::string Name() const override { return "grid"; }

  absl::StatusOr<SoilTraits> SetUp(const SoilSetup& setup) override {
    const auto& plane = std::get<GroundPlane>(setup.surface);
    const Vec3 x = Vec3::UnitY().cross(plane.normal).normalized();
    to_grid_ << x.transpose(), plane.normal.cross(x).transpose(), plane.normal.transpose();
    origin_ = plane.point;
    nodes_.clear();
    return SoilTraits{.ignores_grousers = true, .partial_queries = partial_queries_};
  }

  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override {
    for (const WheelState& wheel : query.wheels) {
      if (wheel.ground && wheel.ground->gap < 0) contacts.push_back(Press(wheel, query.dt));
    }
    return absl::OkStatus();
  }

 private:
  struct Node {
    double plastic = 0;  // m of permanent sinkage.
    double shear = 0;    // m of shear displacement.
  };

  ContactResult Press(const WheelState& wheel, double dt) {
    const double r = wheel.radius;
    const Vec3 hub = to_grid_ * (wheel.position - origin_);
    const Vec3 axle = to_grid_ * wheel.Axle();
    const Vec3 velocity = to_grid_ * wheel.linear_velocity;
    const Vec3 spin = to_grid_ * wheel.angular_velocity;
    const double extent = std::hypot(std::sqrt(-2 * r * wheel.ground->gap), wheel.width / 2);
    const int64_t span = std::llround(extent / cell_) + 2;
    const int64_t column = std::llround(hub.x() / cell_);
    const int64_t row = std::llround(hub.y() / cell_);
    Wrench sum;
    for (int64_t i = column - span; i <= column + span; ++i) {
      for (int64_t j = row - span; j <= row + span; ++j) {
        const double dx = static_cast<double>(i) * cell_ - hub.x();
        const double dy = static_cast<double>(j) * cell_ - hub.y();
        const double ahead = dx * axle.y() - dy * axle.x();
        const double across = dx * axle.x() + dy * axle.y();
        const double depth =
            std::sqrt(std::max(r * r - ahead * ahead, 0.0)) - hub.z() - axle.z() * across;
        if (std::abs(across) >= wheel.width / 2 || depth <= 0) continue;
        const Vec3 arm(dx, dy, -depth - hub.z());
        const Vec3 force =
            Load(nodes_[i * (int64_t{1} << 32) + j], depth, velocity + spin.cross(arm), dt);
        sum.force += force;
        sum.torque += arm.cross(force);
      }
    }
    return {wheel.id, to_grid_.transpose() * sum.force, to_grid_.transpose() * sum.torque};
  }

  // N on the wheel from one node, over which the rim moves at `velocity`.
  Vec3 Load(Node& node, double depth, const Vec3& velocity, double dt) const {
    if (depth <= node.plastic) return Vec3::Zero();
    const double stress =
        std::min(elastic_ * (depth - node.plastic), 1533380 * std::pow(depth, 1.1));
    node.plastic = depth - stress / elastic_;
    const double speed = velocity.head<2>().norm() + 1e-12;
    node.shear += speed * dt;
    const double area = cell_ * cell_;
    const double normal_force = (stress - 3e4 * velocity.z()) * area;
    const double drag =
        (1040 * area + 0.5317 * normal_force) * -std::expm1(-node.shear / 0.025) / speed;
    return {-drag * velocity.x(), -drag * velocity.y(), normal_force};
  }

  double cell_;
  double elastic_;
  bool partial_queries_;
  Mat3 to_grid_ = Mat3::Identity();
  Vec3 origin_ = Vec3::Zero();
  std::unordered_map<int64_t, Node> nodes_;
};

}  // namespace rodasolo::test
