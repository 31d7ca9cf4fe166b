#include "tools/rig/wheel_rig.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "base/error.h"
#include "boundary/answer.h"
#include "coupling/step_control.h"
#include "tools/rig/steady_detector.h"

namespace rodasolo {
namespace {

constexpr double kWindowRadii = 0.5;      // Radii of travel, over which a mean is taken.
constexpr double kMinSteps = 20;          // Per window.
constexpr double kMaxSteps = 1e7;         // Per window.
constexpr double kMaxSinkPerStep = 0.01;  // Radii in a step; the wheel is lowered, not dropped.

// The wheel heads along +x, and the carriage moves it obliquely.
class Carriage {
 public:
  Carriage(const v1::Rig& rig, const RigPoint& point, double dt, const SoilTraits& traits)
      : wheel_(WheelShapeOf(rig.wheel())),
        speeds_(SpeedsAt(rig, point)),
        load_(point.load),
        step_(dt),
        substep_{.dt = dt, .gravity = rig.gravity(), .has_inertia = false},
        gives_ground_(!traits.owns_geometry) {
    if (traits.ignores_grousers) wheel_.grousers = {};
    wheel_.carried_mass = load_ / rig.gravity();
    wheel_.position.z() = wheel_.radius;
    wheel_.linear_velocity = {speeds_.hub, speeds_.side, 0};
    wheel_.angular_velocity.y() = speeds_.rim / wheel_.TipRadius();
    UpdateGround();
  }

  const WheelState& wheel() const { return wheel_; }
  double Sinkage() const { return wheel_.radius - wheel_.position.z(); }
  bool bottomed() const { return bottomed_; }

  // The applied force, the torque, the sinkage, and the normal force that the soil returned beyond
  // the applied one, in units of the load and the radius.
  RunSample Sample() const {
    const Vec3 force = wheel_.applied.force / load_;
    return {force.x(),
            force.y(),
            force.z(),
            wheel_.drive_torque / (load_ * wheel_.radius),
            Sinkage() / wheel_.radius,
            (coupling_.normal.force - coupling_.applied[kNormal]) / load_};
  }

  // Returns the number of substeps in the next step: one, or two under ripple.
  int PlanStep() {
    substep_.dt = ResolveRipple(coupling_, step_, step_);
    substep_.share = substep_.dt / step_;
    return static_cast<int>(std::lround(1 / substep_.share));
  }

  // One substep under these contacts, which are complete.
  void Advance(const std::vector<ContactResult>& contacts) {
    wheel_.applied = {};
    const auto rigid = std::ranges::find_if(
        contacts, [](const ContactResult& contact) { return contact.rigid.has_value(); });
    if (rigid != contacts.end()) {
      coupling_.LeaveSoil();
      Slide(*rigid->rigid);
    } else {
      Couple(contacts);
    }
    wheel_.drive_torque = -wheel_.applied.torque.y();
    wheel_.position += wheel_.linear_velocity * substep_.dt;
    spin_angle_ += wheel_.angular_velocity.y() * substep_.dt;
    wheel_.orientation = Eigen::AngleAxisd(spin_angle_, Vec3::UnitY());
    UpdateGround();
  }

 private:
  void UpdateGround() {
    if (gives_ground_) wheel_.ground = GroundOfPlane(wheel_, Vec3::Zero(), Vec3::UnitZ());
  }

  void Slide(const Ground& ground) {
    const Vec2 sliding(speeds_.hub - speeds_.rim, speeds_.side);
    const Vec2 friction = sliding.norm() > 1e-12
                              ? Vec2(-*ground.friction * load_ * sliding.normalized())
                              : Vec2(0, 0);
    wheel_.applied.force << friction, load_;
    wheel_.applied.torque = Vec3(0, 0, -wheel_.radius).cross(wheel_.applied.force);
    wheel_.linear_velocity.z() = -ground.gap / substep_.dt;
  }

  // The carriage prescribes every velocity but the vertical one, so only that is solved for.
  void Couple(const std::vector<ContactResult>& contacts) {
    contacts_.clear();
    for (const ContactResult& contact : contacts) contacts_.push_back(&contact);
    laws_.clear();
    coupling_.Linearize(wheel_, contacts_, substep_, laws_);
    double rise = SolveRise();
    bool switched = false;
    for (ContactLaw& law : laws_) switched |= law.SwitchBranch(kNormal, rise);
    if (switched) rise = SolveRise();
    const double to_hub = (Sinkage() - wheel_.radius) / substep_.dt;
    bottomed_ = rise <= to_hub;
    wheel_.linear_velocity.z() = std::max(rise, to_hub);

    for (ContactLaw& law : laws_) {
      for (int axis = 0; axis < law.axes.count; ++axis) {
        const double velocity =
            axis == kNormal ? wheel_.linear_velocity.z() : law.axes.velocity[axis];
        law.impulse[axis] = law.laws[axis].At(velocity);
        const double force = law.impulse[axis] / substep_.dt;
        wheel_.applied.force += force * law.axes.wrench[axis].force;
        wheel_.applied.torque += force * law.axes.wrench[axis].torque;
      }
    }
    coupling_.Record(laws_, substep_.dt, bottomed_);
  }

  // Returns the vertical speed u (m/s). The slide has a damper and no mass, so it never overshoots
  // into a plastic soil, and the damper's force is zero in the steady state:
  //   Σ F(u) = W (1 + u / u_max)
  // with normal forces F and load W. Each F is bounded and falls with u, so bisection solves it.
  double SolveRise() const {
    const double max_rise = kMaxSinkPerStep * wheel_.radius / step_;
    double low = -max_rise;
    double high = max_rise;
    for (int i = 0; i < std::numeric_limits<double>::digits; ++i) {
      const double rise = std::midpoint(low, high);
      double impulse = 0;
      for (const ContactLaw& law : laws_) {
        impulse += law.laws[kNormal].At(rise) * law.axes.wrench[kNormal].force.z();
      }
      (impulse > substep_.dt * load_ * (1 + rise / max_rise) ? low : high) = rise;
    }
    return std::midpoint(low, high);
  }

  WheelState wheel_;
  WheelSpeeds speeds_;
  double load_;  // N.
  double step_;  // s.
  Substep substep_;
  bool gives_ground_;
  double spin_angle_ = 0;  // rad.
  bool bottomed_ = false;
  WheelCoupling coupling_;
  std::vector<const ContactResult*> contacts_;
  std::vector<ContactLaw> laws_;
};

absl::Status QueryRigWheel(Soil& soil, const ContactQuery& query,
                           std::vector<ContactResult>& contacts) {
  contacts.clear();
  RODASOLO_RETURN_IF_ERROR(soil.QueryWheelContact(query, contacts));
  RODASOLO_RETURN_IF_ERROR(CheckAnswer(query, contacts));
  for (ContactResult& contact : contacts) CompleteContact(query.wheels[0], contact);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<RigReading> RunRig(const v1::Rig& rig, const RigPoint& point, Soil& soil,
                                  const std::string& simulation, uint64_t epoch,
                                  const std::stop_token& stop) {
  const WheelState shape = WheelShapeOf(rig.wheel());
  const double r = shape.radius;
  const absl::StatusOr<SoilTraits> traits =
      soil.SetUp({.simulation = simulation,
                  .epoch = epoch,
                  .gravity = rig.gravity(),
                  .dt = 1 / rig.rate(),
                  .surface = GroundPlane{},
                  .wheels = {{0, "rig/wheel", r, shape.width, shape.grousers}}});
  if (!traits.ok()) return Prefixed(traits.status(), "soil ", soil.Name(), " ");
  if (traits->holds_suspension) {
    return absl::FailedPreconditionError(
        absl::StrCat("soil ", soil.Name(),
                     " holds the suspension and the drive, so it has no wheel to "
                     "put in a bin; try it on a whole rover, with `rodasolo slope`"));
  }

  const double parts = MinSubsteps(*traits, 1 / rig.rate());
  const auto substeps = static_cast<uint32_t>(std::min(parts, 1e6));
  const double dt = 1 / (rig.rate() * substeps);
  const double steps = std::clamp(kWindowRadii * r / (rig.speed() * dt), kMinSteps, kMaxSteps);
  SteadyDetector detector(static_cast<int64_t>(steps),
                          static_cast<int64_t>(rig.max_distance() / kWindowRadii), rig.tolerance());

  Carriage carriage(rig, point, dt, *traits);
  const WheelState& wheel = carriage.wheel();
  std::vector<ContactResult> contacts;
  RunSample sample = RunSample::Zero();
  QueryId id{epoch};
  uint64_t count = 0;
  do {
    if (stop.stop_requested()) return absl::CancelledError("interrupted");
    if (count % substeps == 0) id = {epoch, count / substeps};
    const int splits = carriage.PlanStep();
    sample.setZero();
    for (int i = 0; i < splits; ++i, ++id.substep) {
      const absl::Status status = QueryRigWheel(soil, {id, dt / splits, {&wheel, 1}}, contacts);
      if (!status.ok()) return Prefixed(status, "step ", id.step, ": soil ", soil.Name(), " ");
      carriage.Advance(contacts);
      sample += carriage.Sample() / splits;
    }
    ++count;
  } while (!detector.Add(sample));

  const RunSample& mean = detector.value();
  return RigReading{.sinkage = mean[4] * r,
                    .drawbar = mean[0] * point.load,
                    .torque = mean[3] * point.load * r,
                    .side_force = mean[1] * point.load,
                    .steady = detector.steady() && std::abs(mean[5]) < kTuning.residual_limit,
                    .bottomed = carriage.bottomed()};
}

}  // namespace rodasolo
