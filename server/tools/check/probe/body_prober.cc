#include "tools/check/probe/body_prober.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/error.h"
#include "boundary/answer.h"

namespace rodasolo::check {
namespace {

// rad about the normal. Past a right angle, a force given in the body's own axes assists sliding.
constexpr double kBodyHeading = 2;
// They are neither the bodies' indices, nor in order.
constexpr std::array<uint32_t, kProbeBodies> kBodyIds = {9, 4, 12, 7, 15, 10, 6};

HullGeometry HullOfBox(const Vec3& half_size) {
  IndexedMesh mesh;
  for (const double z : {-1, 1}) {
    for (const double y : {-1, 1}) {
      for (const double x : {-1, 1})
        mesh.vertices.emplace_back(half_size.cwiseProduct(Vec3(x, y, z)));
    }
  }
  using Face = std::array<uint32_t, 4>;
  for (const auto& [a, b, c, d] : {Face{0, 2, 3, 1}, Face{4, 5, 7, 6}, Face{0, 1, 5, 4},
                                   Face{2, 6, 7, 3}, Face{0, 4, 6, 2}, Face{1, 3, 7, 5}}) {
    mesh.triangles.push_back({a, b, c});
    mesh.triangles.push_back({a, c, d});
  }
  return HullGeometry(std::move(mesh));
}

// m, in the shape's axes: the points that get a `ground` when it stands level.
std::vector<Vec3> LowPointsOf(const Geometry& geometry) {
  if (std::holds_alternative<SphereGeometry>(geometry)) {
    return {SupportPoint(geometry, -Vec3::UnitZ())};
  }
  return {SupportPoint(geometry, {1, 1, -1}), SupportPoint(geometry, {-1, -1, -1}),
          SupportPoint(geometry, {1, -1, -1}), SupportPoint(geometry, {-1, 1, -1})};
}

}  // namespace

const char* NameOfBody(ProbeBody body) {
  return std::array{"plate", "blade", "belt", "sphere", "cylinder", "slab1", "slab2"}[body];
}

BodyProber::BodyProber(Prober& prober) : prober_(prober) {
  const Options& options = prober.options();
  const double r = options.radius;
  const Vec3 plate(r / 2, options.width / 2, r / 4);
  const BoxGeometry blade{{r / 10, options.width / 2, r / 2}};
  const std::array<Geometry, kProbeBodies> geometries = {BoxGeometry{plate},
                                                         blade,
                                                         HullOfBox(plate),
                                                         SphereGeometry{r / 2},
                                                         CylinderGeometry{r / 2, r / 4},
                                                         BoxGeometry{plate},
                                                         BoxGeometry{plate}};
  for (uint32_t i = 0; i < kProbeBodies; ++i) {
    const char* rover = i < kSlab ? "check/" : "";
    shapes_.push_back({.id = kBodyIds[i],
                       .name = absl::StrCat(rover, NameOfBody(static_cast<ProbeBody>(i))),
                       .geometry = geometries[i],
                       .friction = 0.6,
                       .link = i,
                       .is_belt = i == kBelt,
                       .is_loose = i >= kSlab});
  }
  wheel_.radius = r;
  wheel_.width = options.width;
}

absl::Status BodyProber::Begin(double height) {
  const Options& options = prober_.options();
  const Eigen::Isometry3d ground = prober_.BeginDrive(/*same_ground=*/false).pose;
  orientation_ = Quat(ground.linear()) * Quat(Eigen::AngleAxisd(kBodyHeading, Vec3::UnitZ()));
  // They stand where the wheels did. No probe has two bodies that share a place.
  constexpr std::array<int, kProbeBodies> kPlaces = {0, 2, 1, 3, 2, 0, 1};
  for (int i = 0; i < kProbeBodies; ++i) {
    const Vec3 offset(kPlaces[i] % 2 - 0.5, kPlaces[i] < 2 ? -0.5 : 0.5, 0);
    carriages_[i] = {.base = ground * Vec3(prober_.Pitch() * offset), .sinkage = -height};
  }
  wheel_.position = ground * Vec3(0, 0, 5 * options.radius);
  trace_.clear();
  return prober_
      .SetUpDrive({.simulation = options.simulation,
                   .gravity = options.gravity,
                   .dt = 1 / kRate,
                   .wheels = {{wheel_.id, "check/wheel", wheel_.radius, wheel_.width}},
                   .bodies = shapes_})
      .status();
}

// The velocity is the one that takes the body to its next pose, so that a soil that moves it within
// a query finds it in the same place at the next.
BodyState BodyProber::Advance(const BodyMove& move, double sinkage) {
  Carriage& carriage = carriages_[move.body];
  const Vec3 normal = orientation_ * Vec3::UnitZ();
  const Vec3 along = orientation_ * Vec3(move.velocity.x(), move.velocity.y(), 0);
  const std::vector<Vec3> low_points = LowPointsOf(geometry(move.body));
  BodyState state;
  state.id = kBodyIds[move.body];
  state.position = carriage.base - (low_points[0].z() + carriage.sinkage) * normal;
  state.orientation = orientation_;
  state.linear_velocity = along + (carriage.sinkage - sinkage) / prober_.dt() * normal;
  state.carried_mass = prober_.options().load / prober_.options().gravity;
  state.applied = carriage.applied;
  state.belt_speed = move.belt_speed;
  if (move.has_ground && !prober_.traits().owns_geometry) {
    for (const Vec3& low : low_points) {
      const Vec3 point = carriage.base + orientation_ * Vec3(low.x(), low.y(), 0);
      state.more_ground.push_back({.point = point, .normal = normal, .gap = -carriage.sinkage});
    }
    state.ground = state.more_ground.back();
    state.more_ground.pop_back();
  }
  carriage.base += along * prober_.dt();
  carriage.sinkage = sinkage;
  return state;
}

absl::Status BodyProber::Step(std::initializer_list<BodyMove> moves) {
  for (int left = prober_.stride(); left > 0; --left) {
    BodySample sample;
    for (const BodyMove& move : moves) {
      const double sinkage = std::lerp(carriages_[move.body].sinkage, move.sinkage, 1.0 / left);
      sample.push_back({.body = move.body, .state = Advance(move, sinkage)});
    }
    RODASOLO_ASSIGN_OR_RETURN(sample, Replay(std::move(sample), trace_.size()));
    for (const BodyResult& result : sample) carriages_[result.body].applied = result.wrench;
    trace_.push_back(std::move(sample));
  }
  return absl::OkStatus();
}

absl::StatusOr<BodySample> BodyProber::Replay(BodySample sample, size_t index, uint32_t attempt) {
  std::vector<BodyState> bodies;
  for (BodyResult& result : sample) {
    result = {.body = result.body, .state = result.state};
    bodies.push_back(result.state);
  }
  const auto parts = static_cast<uint64_t>(prober_.parts());
  const ContactQuery query{.id = {0, index / parts, static_cast<uint32_t>(index % parts), attempt},
                           .dt = prober_.dt(),
                           .wheels = {&wheel_, 1},
                           .bodies = bodies};
  std::vector<ContactResult> contacts;
  RODASOLO_RETURN_IF_ERROR(prober_.QueryDrive(query, contacts));
  RODASOLO_RETURN_IF_ERROR(Collect(query, contacts, sample));
  return sample;
}

absl::Status BodyProber::Collect(const ContactQuery& query, std::vector<ContactResult>& contacts,
                                 BodySample& sample) const {
  const Options& options = prober_.options();
  RODASOLO_RETURN_IF_ERROR(CheckAnswer(query, contacts));
  for (ContactResult& contact : contacts) {
    if (!contact.body_id) {
      if (contact.force.isZero(0) && !(contact.rigid && contact.rigid->gap < 0)) continue;
      return Invalid("returned a force for wheel_id ", wheel_.id, ", which is in the air");
    }
    BodyResult& result = sample[BodyWithId(query.bodies, *contact.body_id) - query.bodies.data()];
    CompleteContact(result.state, contact);
    if (const std::optional<Ground>& rigid = contact.rigid) {
      const Vec3 point = rigid->point + rigid->gap * rigid->normal;
      contact.force = ForceOfRigid(*rigid, result.state.SurfaceVelocity(point, rigid->normal),
                                   RigidStiffness(options));
      contact.torque = (point - result.state.position).cross(contact.force);
    }
    result.wrench.force += contact.force;
    result.wrench.torque += *contact.torque;
    result.contacts.push_back(std::move(contact));
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::check
