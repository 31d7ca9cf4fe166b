#include "io/urdf/parts/frame.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <map>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/error.h"
#include "io/wire/geometry.h"

namespace rodasolo {
namespace {

// These bound the search, whose cost would otherwise grow with the cube of the number of wheels.
constexpr size_t kMaxSupports = 8;
constexpr size_t kMaxLandmarks = 64;
constexpr size_t kMaxGroundLevels = 16;

// From 1 for something on the ground, to 0 at half a wheel's radius from it.
double Closeness(double clearance, double radius) {
  return std::max(0.0, 1 - 2 * std::abs(clearance) / radius);
}

// The unit vectors in which the wheels' names say that the front and the left are, or zero.
struct NamedSides {
  NamedSides(const UrdfBodies& bodies, const UrdfWheels& wheels) {
    static const std::map<std::string, std::pair<int, int>> kSigns = {
        {"front", {1, 0}},  {"rear", {-1, 0}}, {"back", {-1, 0}}, {"left", {0, 1}},
        {"right", {0, -1}}, {"l", {0, 1}},     {"r", {0, -1}},    {"fl", {1, 1}},
        {"lf", {1, 1}},     {"fr", {1, -1}},   {"rf", {1, -1}},   {"rl", {-1, 1}},
        {"lr", {-1, 1}},    {"bl", {-1, 1}},   {"lb", {-1, 1}},   {"rr", {-1, -1}},
        {"br", {-1, -1}},   {"rb", {-1, -1}}};
    Vec3 middle = Vec3::Zero();
    for (const UrdfWheel& wheel : wheels) middle += wheel.hub / static_cast<double>(wheels.size());
    for (const UrdfWheel& wheel : wheels) {
      for (const std::string& word : WordsOfName(bodies[wheel.body].name)) {
        const auto signs = kSigns.find(word);
        if (signs == kSigns.end()) continue;
        front += signs->second.first * (wheel.hub - middle);
        left += signs->second.second * (wheel.hub - middle);
      }
    }
    for (Vec3* side : {&front, &left})
      *side = side->norm() > 1e-3 ? side->normalized() : Vec3::Zero();
  }

  Vec3 front = Vec3::Zero();
  Vec3 left = Vec3::Zero();
};

// A shape, a joint or a centre of mass, which belongs above the ground.
struct Landmark {
  double BottomAlong(const Vec3& up) const {
    double bottom = kInfinity;
    for (const Vec3& point : points) bottom = std::min(bottom, point.dot(up));
    return bottom - radius;
  }

  std::vector<Vec3> points;  // m.
  double radius = 0;         // m, around the points.
  bool may_be_caster = false;
};

// Only the chassis and what carries wheels count, since a drill or a blade may be in the ground.
std::vector<Landmark> FindLandmarks(const UrdfBodies& bodies, const UrdfWheels& wheels,
                                    UrdfMeshes& meshes) {
  std::set<int> frame = {0};
  for (const UrdfWheel& wheel : wheels) {
    for (int i = wheel.carrier; frame.insert(i).second;) i = bodies[i].parent;
  }
  const double radius = NominalRadius(wheels);
  std::vector<Landmark> landmarks;
  for (const int i : frame) {
    const UrdfBody& body = bodies[i];
    if (body.mass.mass > 0) landmarks.push_back({{body.mass.center}});
    if (i > 0 && !body.joint.is_prismatic) landmarks.push_back({{body.joint.position}});
    for (const UrdfShape& shape : body.collisions.empty() ? body.visuals : body.collisions) {
      if (landmarks.size() >= kMaxLandmarks) return landmarks;
      if (body.collisions.empty() && shape.kind == UrdfShape::Kind::kMesh) continue;
      const bool is_sphere = shape.kind == UrdfShape::Kind::kSphere;
      const double size = shape.half.maxCoeff();
      Landmark landmark{meshes.PointsOf(shape), is_sphere ? size : 0,
                        size > radius / 10 && size < 1.1 * radius};
      if (!landmark.points.empty()) landmarks.push_back(std::move(landmark));
    }
  }
  return landmarks;
}

// The wheels on the ground, if that is at right angles to `up`.
UrdfWheels StandingWheels(const UrdfWheels& wheels, const Vec3& up) {
  UrdfWheels standing;
  const std::optional<double> ground = FindGroundLevel(wheels, up);
  const double radius = NominalRadius(wheels);
  for (const UrdfWheel& wheel : wheels) {
    const std::optional<double> bottom = BottomOfWheel(wheel, up);
    if (bottom && std::abs(*bottom - *ground) < 1.5 * radius) standing.push_back(wheel);
  }
  return standing;
}

// The root's axis that `up` stands for, if the difference is a rounding error, or a rake such as
// unequal wheels or an extended strut give.
std::optional<Vec3> RootAxisNear(const Vec3& up) {
  const double along = up.cwiseAbs().maxCoeff();
  const bool is_rake = along > std::cos(Radians(10)) && up.cwiseAbs().minCoeff() < 0.01;
  if (!is_rake && along < std::cos(Radians(1.5))) return std::nullopt;
  return NearestAxis(up);
}

// Tries the root's axes and the planes on which three wheels or balls could stand.
class UpSearch {
 public:
  UpSearch(const UrdfBodies& bodies, const UrdfWheels& wheels, UrdfMeshes& meshes)
      : bodies_(bodies),
        wheels_(wheels),
        landmarks_(FindLandmarks(bodies, wheels, meshes)),
        radius_(NominalRadius(wheels)) {
    const NamedSides sides(bodies, wheels);
    named_up_ = sides.front.cross(sides.left);
  }

  Vec3 Find() {
    TryBothWays(Mat3::Identity());
    TryPlanes();
    // Two wheels alone leave the pitch open, so take it from the chassis's first shape.
    if (!bodies_[0].collisions.empty()) TryBothWays(bodies_[0].collisions[0].axes);
    return RootAxisNear(best_).value_or(best_);
  }

 private:
  struct Support {
    Vec3 center;
    Vec3 axle;  // Zero for a ball.
    double radius;
  };

  void TryBothWays(const Mat3& axes) {
    for (int i = 2; i >= 0; --i) {
      Try(axes.col(i));
      Try(-axes.col(i));
    }
  }

  void TryPlanes() {
    std::vector<Support> supports;
    for (const UrdfWheel& wheel : wheels_)
      supports.push_back({wheel.hub, wheel.axle, wheel.radius});
    for (const Landmark& ball : landmarks_) {
      if (ball.may_be_caster && ball.radius > 0) {
        supports.push_back({ball.points[0], Vec3::Zero(), ball.radius});
      }
    }
    std::ranges::sort(supports, std::greater(), &Support::radius);
    const size_t count = std::min(supports.size(), kMaxSupports);
    for (size_t a = 0; a < count; ++a) {
      for (size_t b = a + 1; b < count; ++b) {
        for (size_t c = b + 1; c < count; ++c) {
          TryPlaneUnder({supports[a], supports[b], supports[c]});
          TryPlaneUnder({supports[a], supports[c], supports[b]});
        }
      }
    }
  }

  // A fixed-point iteration: the normal gives the lowest points, and they give the next normal.
  void TryPlaneUnder(const std::array<Support, 3>& three) {
    constexpr int kIterations = 30;
    Vec3 up = Vec3::Zero();
    for (int iteration = 0; iteration < kIterations; ++iteration) {
      std::array<Vec3, 3> lowest;
      for (size_t i = 0; i < 3; ++i) {
        const auto& [center, axle, radius] = three[i];
        lowest[i] = center - radius * (up - axle * axle.dot(up)).normalized();
      }
      const Vec3 normal = (lowest[1] - lowest[0]).cross(lowest[2] - lowest[0]);
      if (!(normal.norm() > 0.1 * Square(radius_))) return;
      const Vec3 last = std::exchange(up, normal.normalized());
      if ((up - last).norm() < 1e-14) break;
    }
    Try(up);
  }

  void Try(const Vec3& up) {
    if (std::ranges::any_of(tried_, [&up](const Vec3& old) { return (old - up).norm() < 1e-9; })) {
      return;
    }
    tried_.push_back(up);
    if (const double score = Score(up); score > best_score_) {
      best_score_ = score;
      best_ = up;
    }
  }

  // The unit is one wheel on the ground. Wheels count most, then what would be under the ground;
  // conventions and names decide only between choices that are otherwise about equal.
  double Score(const Vec3& up) const {
    const std::optional<double> ground = FindGroundLevel(wheels_, up);
    if (!ground) return -kInfinity;
    const std::optional<Vec3> root_axis = RootAxisNear(up);
    const bool is_z = root_axis && root_axis->z() > 0;
    double contacts = 0;
    double hub_height = 0;
    bool has_track = false;
    const UrdfWheel* first = nullptr;
    for (const UrdfWheel& wheel : wheels_) {
      const double closeness =
          Closeness(BottomOfWheel(wheel, up).value_or(kInfinity) - *ground, radius_);
      if (closeness == 0) continue;
      if (first == nullptr) first = &wheel;
      has_track |= std::abs(first->axle.dot(wheel.hub - first->hub)) > radius_ / 2;
      contacts += closeness;
      hub_height = std::max(hub_height, wheel.hub.dot(up) - *ground);
    }
    // Rotors are discs in one plane, which would be a bicycle if it were stood on edge.
    if (!has_track && !is_z) return -kInfinity;

    double buried = 0;
    double caster = 0;
    for (const Landmark& landmark : landmarks_) {
      const double clearance = landmark.BottomAlong(up) - *ground;
      buried += std::clamp(-clearance / radius_, 0.0, 1.0) / static_cast<double>(landmarks_.size());
      if (landmark.may_be_caster) caster = std::max(caster, Closeness(clearance, radius_));
    }
    const LumpedMass& chassis = bodies_[0].mass;
    const bool is_above_hubs =
        chassis.mass > 0 && chassis.center.dot(up) - *ground > hub_height + radius_ / 10;
    const bool matches_names = named_up_.dot(up) > 0.7 && (is_z || is_above_hubs);
    double score = std::min(contacts + caster, 4.0) - 3 * buried;
    if (matches_names) score += 0.75;
    if (is_above_hubs) score += 0.1;
    if (is_z) score += 0.25;
    if (root_axis) score += root_axis->sum() > 0 ? 0.06 : 0.05;
    return score;
  }

  const UrdfBodies& bodies_;
  const UrdfWheels& wheels_;
  const std::vector<Landmark> landmarks_;
  const double radius_;
  Vec3 named_up_;
  std::vector<Vec3> tried_;
  Vec3 best_ = Vec3::UnitZ();
  double best_score_ = -kInfinity;
};

// The horizontal direction that most fixed axles share, in either sense. Absent for an omni base.
std::optional<Vec3> CommonAxle(const UrdfBodies& bodies, const UrdfWheels& wheels, const Vec3& up) {
  const auto swivels = [&](const UrdfWheel& wheel) { return CanSwivel(bodies, wheel, up); };
  const bool all_swivel = std::ranges::all_of(wheels, swivels);
  std::vector<Vec3> axles;
  for (const UrdfWheel& wheel : wheels) {
    if (all_swivel || !swivels(wheel)) {
      axles.push_back((wheel.axle - up * up.dot(wheel.axle)).normalized());
    }
  }
  for (const Vec3& candidate : axles) {
    Vec3 sum = Vec3::Zero();
    size_t count = 0;
    for (const Vec3& axle : axles) {
      const double alignment = axle.dot(candidate);
      if (std::abs(alignment) < std::cos(Radians(25))) continue;
      sum += alignment > 0 ? axle : -axle;
      ++count;
    }
    if (2 * count > axles.size()) return sum.normalized();
  }
  return std::nullopt;
}

// Positive if the layout suggests that the rover faces `forward`: casters and trailers are drawn
// behind their pivots, and most vehicles steer at the front.
double VoteOfSwivels(const UrdfBodies& bodies, const UrdfWheels& wheels, const Vec3& up,
                     const Vec3& forward) {
  double middle = 0;
  for (const UrdfWheel& wheel : wheels) {
    middle += wheel.hub.dot(forward) / static_cast<double>(wheels.size());
  }
  const double radius = NominalRadius(wheels);
  double vote = 0;
  for (const UrdfWheel& wheel : wheels) {
    const int i = NearestSwivel(bodies, wheel.carrier, up);
    if (i == 0) continue;
    const double trail = -bodies[i].joint.RadialTo(wheel.hub).dot(forward);
    const double lead =
        std::abs(trail) > 0.15 * wheel.radius ? trail : wheel.hub.dot(forward) - middle;
    if (std::abs(lead) > radius / 100) vote += lead > 0 ? 1 : -1;
  }
  return std::clamp(vote, -1.0, 1.0);
}

struct Heading {
  Vec3 forward;
  const char* reason;  // It ends a sentence about the choice.
};

Heading FindHeading(const UrdfBodies& bodies, const UrdfWheels& wheels, const Vec3& up) {
  const bool is_up_a_root_axis = up.cwiseAbs().maxCoeff() == 1;
  const std::optional<Vec3> axle = CommonAxle(bodies, wheels, up);
  if (!axle) {
    const Vec3 nearest = std::abs(up.x()) < 0.9 ? Vec3::UnitX() : Vec3::UnitZ();
    return {(nearest - up * up.dot(nearest)).normalized(), "a guess"};
  }
  Vec3 forward = axle->cross(up);
  for (int i = 0; i < 3 && is_up_a_root_axis; ++i) {
    if (std::abs(forward[i]) > std::cos(Radians(5))) forward = Vec3::Unit(i);
  }
  // By convention +X is forward, or else it is to the left, as in glTF and Blender.
  const bool is_along_x = std::abs(forward.x()) > 0.996;
  if ((is_along_x ? forward.x() : up.cross(forward).dot(Vec3(1, 0.01, 0.001))) < 0) {
    forward = -forward;
  }
  const NamedSides sides(bodies, wheels);
  const double names =
      std::round(sides.front.dot(forward)) + std::round(sides.left.dot(up.cross(forward)));
  // Files that follow ROS's axes sometimes swap left and right, so both names must object.
  if (names <= (is_along_x && up.z() == 1 ? -2 : -1)) return {-forward, "from the wheels' names"};
  if (names > 0) return {forward, "from the wheels' names"};
  if (is_along_x) return {forward, "as is usual"};
  const double vote = VoteOfSwivels(bodies, wheels, up, forward);
  if (vote == 0) return {forward, "a guess"};
  return {vote * forward, "a guess from the steering and casters"};
}

std::string NameOfDirection(const Vec3& direction) {
  Eigen::Index largest = 0;
  if (direction.cwiseAbs().maxCoeff(&largest) > 1 - 1e-9) {
    return {direction[largest] > 0 ? '+' : '-', "XYZ"[largest]};
  }
  return absl::StrFormat("(%.3f, %.3f, %.3f)", direction.x(), direction.y(), direction.z());
}

}  // namespace

std::optional<double> BottomOfWheel(const UrdfWheel& wheel, const Vec3& up) {
  const double sin_camber = wheel.axle.dot(up);
  if (std::abs(sin_camber) > std::sin(Radians(30))) return std::nullopt;
  return wheel.hub.dot(up) - wheel.radius * std::sqrt(1 - Square(sin_camber));
}

std::optional<double> FindGroundLevel(const UrdfWheels& wheels, const Vec3& up) {
  std::vector<double> bottoms;
  for (const UrdfWheel& wheel : wheels) {
    if (const std::optional<double> bottom = BottomOfWheel(wheel, up)) bottoms.push_back(*bottom);
  }
  std::ranges::sort(bottoms);
  const double radius = NominalRadius(wheels);
  // The lowest level wins, unless one thing hangs below the wheels, as an arm's tool may.
  for (size_t i = 0; i + 1 < std::min(bottoms.size(), kMaxGroundLevels); ++i) {
    if (bottoms[i + 1] - bottoms[i] < 1.5 * radius) return bottoms[i];
  }
  if (bottoms.empty()) return std::nullopt;
  return bottoms[0];
}

absl::StatusOr<Mat3> FindRoverAxes(const UrdfBodies& bodies, const UrdfWheels& wheels,
                                   const v1::Rover& changes, UrdfMeshes& meshes,
                                   ImportNotes& notes) {
  Vec3 up = Vec3::UnitZ();
  if (changes.has_urdf_up()) {
    up = FromProto(changes.urdf_up()).normalized();
    if (up.isZero()) return Invalid("urdf_up is zero; give a direction, such as [0, 0, -1]");
  } else if (!wheels.empty()) {
    up = UpSearch(bodies, wheels, meshes).Find();
  }
  Heading heading = FindHeading(bodies, StandingWheels(wheels, up), up);
  if (changes.has_urdf_forward()) {
    const Vec3 given = FromProto(changes.urdf_forward()).normalized();
    if (given.cross(up).norm() < 0.5) {
      return Invalid("urdf_forward must be a direction across the root link's ",
                     NameOfDirection(up), ", which is up; change it, or set urdf_up");
    }
    heading = {(given - up * up.dot(given)).normalized(), "as given"};
  }
  const auto& [forward, reason] = heading;
  Mat3 axes;
  axes << forward.transpose(), up.cross(forward).transpose(), up.transpose();
  if (!axes.isIdentity(0) && !(changes.has_urdf_up() && changes.has_urdf_forward())) {
    notes.Add(absl::StrCat(
        "took the root link's ", NameOfDirection(up), " as up, and its ", NameOfDirection(forward),
        " as forward (", reason,
        "); set urdf_up and urdf_forward if not. The other keys have X forward and Z up"));
  }
  return axes;
}

}  // namespace rodasolo
