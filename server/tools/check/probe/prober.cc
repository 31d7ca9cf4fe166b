#include "tools/check/probe/prober.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "boundary/answer.h"
#include "boundary/soil.h"
#include "boundary/wheel_geometry.h"

namespace rodasolo::check {
namespace {

// With a shorter max_dt, probes cover less time rather than take more queries.
constexpr double kMaxStride = 8;
// m. Most grids' cells divide it, so that each patch of ground meets a grid in the same way.
constexpr double kPitch = 0.6;

// m. It keeps the wheels off round numbers, where a grid's cells meet.
Vec3 OffGrid() { return {0.0037, 0.0023, 0}; }

// Completes "a wheel that ...".
std::string DescribeMotion(const WheelResult& result) {
  const WheelState& wheel = result.wheel;
  const double hub = result.speeds[kResistanceAxis];
  const double rim = hub - result.speeds[kTractionAxis];
  std::string text = "neither rolls nor slides";
  if (hub != 0 || rim != 0 || result.speeds[kSideAxis] != 0) {
    text = absl::StrCat("moves at ", Digits(hub), " m/s forward and ",
                        Digits(result.speeds[kSideAxis]), " m/s left, with its rim at ",
                        Digits(rim), " m/s");
  }
  if (!wheel.ground) return text + ", with no `ground`";
  return absl::StrCat(text, ", ", Metres(std::abs(wheel.ground->gap)),
                      wheel.ground->gap > 0 ? " above" : " into", " the ground");
}

}  // namespace

int Prober::stride() const { return static_cast<int>(std::min(parts_, kMaxStride)); }

bool Prober::HasOwnGround() const {
  return std::ranges::any_of(own_ground_, [](const auto& plane) { return plane.has_value(); });
}

bool Prober::HasPlaneGround() const {
  if (!HasOwnGround()) return true;
  return std::ranges::all_of(own_ground_, [&](const std::optional<GroundPlane>& plane) {
    const std::optional<GroundPlane>& first = own_ground_[0];
    return plane && first &&
           std::abs((plane->point - first->point).dot(first->normal)) < 0.02 * options_.radius;
  });
}

double Prober::Pitch() const {
  return kPitch * std::ceil(4 * std::max(options_.radius, options_.width) / kPitch);
}

uint32_t Prober::FirstWheelId() const {
  return static_cast<uint32_t>(new_ids_ ? 100 + kWheels * epoch_ : 0);
}

void Prober::StartEpoch(int patches) {
  trace_.clear();
  if (set_ups_ > 0) ++epoch_;
  if (!resets_) patch_ += patches;
  first_step_ = resets_ ? 0 : next_step_;
  queried_ = false;
}

DriveFrame Prober::BeginDrive(bool same_ground) {
  // A drive is a little longer than one patch.
  StartEpoch(std::exchange(has_driven_, true) && same_ground ? 0 : 2);
  GroundPlane plane{options_.place + Vec3(2 * Pitch() * patch_, 0, 0), Vec3::UnitZ()};
  plane.point += OffGrid();
  if (const std::optional<GroundPlane>& own = own_ground_[0]) {
    plane.normal = own->normal;
    plane.point.z() -= (plane.point - own->point).dot(own->normal) / own->normal.z();
  }
  return {Eigen::Translation3d(plane.point) * Quat::FromTwoVectors(Vec3::UnitZ(), plane.normal),
          FirstWheelId()};
}

absl::StatusOr<SoilTraits> Prober::SetUpDrive(SoilSetup setup) {
  setup.epoch = epoch_;
  setup.surface = GroundPlane{options_.place, Vec3::UnitZ()};
  ++set_ups_;
  return soil_.SetUp(setup);
}

absl::Status Prober::QueryDrive(ContactQuery query, std::vector<ContactResult>& contacts) {
  if (options_.stop.stop_requested()) return absl::CancelledError("was interrupted");
  query.id.epoch = epoch_;
  query.id.step += first_step_;
  next_step_ = query.id.step + 1;
  ++queries_;
  on_step();
  return soil_.QueryWheelContact(query, contacts);
}

absl::Status Prober::Begin(const ProbeScene& scene) {
  scene_ = scene;
  StartEpoch(scene.same_ground ? 0 : 1);

  const double pitch = Pitch();
  const GroundPlane plane{options_.place + Vec3(2 * pitch * patch_, 0, scene.height), scene.normal};
  for (int i = 0; i < kWheels; ++i) {
    Vec3 offset = OffGrid() + pitch * Vec3(i % 2 - 0.5, i < 2 ? -0.5 : 0.5, 0);
    offset.z() = -offset.dot(plane.normal) / plane.normal.z();
    const GroundPlane under =
        own_ground_[i].value_or(GroundPlane{plane.point + offset, plane.normal});
    const ContactFrame frame = FrameOf(Vec3::UnitY(), under.normal);
    Mat3 axes;
    axes << frame.heading, frame.side, frame.normal;
    carriages_[i] = {.id = scene.ids.empty() ? FirstWheelId() + i : scene.ids[i],
                     .base = under.point,
                     .axes = axes * Eigen::AngleAxisd(scene.heading, Vec3::UnitZ()).matrix(),
                     .spin = scene.spin};
  }
  return resets_ ? SetUp(plane) : absl::OkStatus();
}

absl::Status Prober::SetUp(const GroundPlane& plane) {
  SoilSetup setup{.simulation = options_.simulation,
                  .epoch = epoch_,
                  .gravity = options_.gravity,
                  .dt = 1 / kRate,
                  .surface = plane};
  // They are named as two rovers, because a partial query has whole rovers.
  for (int i = 0; i < kWheels; ++i) {
    const uint32_t id = carriages_[i].id;
    setup.wheels.push_back(
        {id, absl::StrCat("check", i / 2 + 1, "/", id), options_.radius, options_.width, {}});
  }
  const double start = options_.clock();
  const absl::StatusOr<SoilTraits> traits = soil_.SetUp(setup);
  RODASOLO_RETURN_IF_ERROR(traits.status());
  longest_set_up_ = std::max(longest_set_up_, options_.clock() - start);
  if (set_ups_++ > 0) return absl::OkStatus();

  if (traits->max_dt && !(*traits->max_dt >= 1e-9)) {
    return Invalid("declared a max_dt of ", *traits->max_dt, " s");
  }
  traits_ = *traits;
  resets_ = options_.offers_set_up();
  parts_ = MinSubsteps(traits_, 1 / kRate);
  return absl::OkStatus();
}

// Integrates as the simulator does: the wheel reached its position at its current velocity.
WheelResult Prober::Advance(Carriage& carriage, const ProbeStep& motion, double sinkage) const {
  const Vec3 normal = carriage.axes.col(2);
  const double rising = trace_.empty() ? 0 : (carriage.sinkage - sinkage) / dt();
  const double rim = traits_.holds_suspension ? 0 : motion.rim;
  const Vec3 ground_velocity =
      carriage.axes * Vec3(scene_.ground_velocity.x(), scene_.ground_velocity.y(), 0);
  const Vec3 along = carriage.axes * Vec3(motion.hub, motion.side, 0) + ground_velocity;
  carriage.base += along * dt();
  carriage.spin += rim / options_.radius * dt();
  carriage.sinkage = sinkage;

  WheelResult result;
  result.axes = carriage.axes;
  result.speeds = {rising, motion.hub - rim, motion.hub, motion.side};
  WheelState& wheel = result.wheel;
  wheel.id = carriage.id;
  wheel.radius = options_.radius;
  wheel.width = options_.width;
  wheel.carried_mass = options_.load / options_.gravity;
  wheel.position = carriage.base + (wheel.radius - sinkage) * normal;
  wheel.orientation = Quat(carriage.axes) * Quat(Eigen::AngleAxisd(carriage.spin, Vec3::UnitY()));
  if (scene_.reorient) wheel.orientation = scene_.reorient(wheel.orientation);
  wheel.linear_velocity = along + rising * normal;
  wheel.angular_velocity = carriage.axes.col(1) * (rim / wheel.radius);
  // Such a soil takes its drive from the throttle, not from the rim's slip.
  if (traits_.holds_suspension && motion.rim != motion.hub) {
    wheel.throttle = motion.rim > motion.hub ? 1 : -1;
  }
  if (motion.has_ground && !traits_.owns_geometry) {
    wheel.ground = {
        .point = carriage.base, .normal = normal, .gap = -sinkage, .velocity = ground_velocity};
  }
  return result;
}

absl::Status Prober::Step(std::span<const ProbeStep> motions, bool one_query) {
  for (int left = one_query ? 1 : stride(); left > 0; --left) {
    Sample sample;
    for (size_t i = 0; i < motions.size(); ++i) {
      Carriage& carriage = carriages_[i];
      const double share = trace_.empty() ? 1 : 1.0 / left;
      WheelResult& result = sample.emplace_back(
          Advance(carriage, motions[i], std::lerp(carriage.sinkage, motions[i].sinkage, share)));
      if (trace_.empty()) continue;
      result.wheel.applied = trace_.back()[i].WrenchAt(result.speeds, dt());
      result.wheel.drive_torque = -result.wheel.applied.torque.dot(result.axes.col(1));
    }
    RODASOLO_RETURN_IF_ERROR(Query(sample, trace_.size(), 0));
    trace_.push_back(std::move(sample));
  }
  return absl::OkStatus();
}

absl::StatusOr<Sample> Prober::Replay(Sample sample, size_t index, uint32_t attempt,
                                      const QueryPart& part) {
  for (WheelResult& result : sample) result = {result.wheel, result.axes, result.speeds};
  RODASOLO_RETURN_IF_ERROR(Query(sample, index, attempt, part));
  return sample;
}

absl::Status Prober::Query(Sample& sample, size_t index, uint32_t attempt, const QueryPart& part) {
  if (options_.stop.stop_requested()) return absl::CancelledError("was interrupted");
  const auto parts = static_cast<uint64_t>(parts_);
  const QueryId id{epoch_, first_step_ + index / parts,
                   static_cast<uint32_t>(index % parts) * part.count + part.index, attempt};
  next_step_ = id.step + 1;
  std::vector<WheelState> wheels;
  for (const WheelResult& result : sample) wheels.push_back(result.wheel);

  std::vector<ContactResult> contacts;
  const double start = options_.clock();
  absl::Status status = soil_.QueryWheelContact({id, dt() * part.dt_share, wheels}, contacts);
  // A probe's first query may have to open a stream.
  if (std::exchange(queried_, true) && status.ok() && sample.size() == kWheels) {
    latencies_.push_back(options_.clock() - start);
  }
  ++queries_;
  on_step();
  if (status.ok()) return Collect(contacts, sample);
  if (sample.size() > 1) return status;
  return {status.code(),
          absl::StrCat(status.message(), ", on a wheel that ", DescribeMotion(sample[0]))};
}

absl::Status Prober::Collect(std::vector<ContactResult>& contacts, Sample& sample) {
  for (ContactResult& contact : contacts) {
    const auto result = std::ranges::find(sample, contact.wheel_id,
                                          [](const WheelResult& each) { return each.wheel.id; });
    saw_unknown_id_ = result == sample.end();
    if (saw_unknown_id_) {
      return Invalid("returned a contact with wheel_id ", contact.wheel_id,
                     ", which the query did not have");
    }
    // A force with no ground is then reported as a force in the air.
    if (!traits_.owns_geometry && !result->wheel.ground && !contact.sinkage) {
      contact.sinkage = -options_.radius;
    }
    if (const absl::Status fault = CheckContact(result->wheel, contact); !fault.ok()) {
      return Invalid("returned ", fault.message(), " for a wheel that ", DescribeMotion(*result));
    }
    result->Add(std::move(contact), RigidStiffness(options_));
  }
  return absl::OkStatus();
}

}  // namespace rodasolo::check
