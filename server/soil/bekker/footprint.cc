#include "soil/bekker/footprint.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "soil/bekker/rut_loads.h"
#include "soil/bekker/tyre.h"

namespace rodasolo {
namespace {

// Spin only stirs the soil, so it counts as this share of travel in bringing new soil.
constexpr double kSpinFeed = 0.1;
constexpr double kMaxDigDepth = 0.9;        // Radii; a deeper wheel cannot throw soil out.
constexpr double kSupportTolerance = 1.02;  // A step's mean force differs from its last.
constexpr double kMinPit = 0.1;             // Of a wheel's depth; less digging leaves only a rut.

class FootprintUpdate {
 public:
  FootprintUpdate(const FootprintQuery& query, Footprint& state)
      : query_(query), soil_(query.soil), wheel_(query.wheel), state_(state) {
    // With no ground in range, the wheel is taken to be a radius above its last plane.
    plane_ = wheel_.ground
                 ? ContactPlaneOf(wheel_)
                 : ContactPlane{FrameOf(wheel_.Axle(), state.normal), -wheel_.radius, Vec3::Zero()};
    speeds_ = SpeedsOf(wheel_, plane_.frame, plane_.velocity);
    // The side force acts on the rim, which moves when the wheel tilts.
    const Vec3 rim = HubToRim(wheel_.Axle(), plane_.frame.normal, wheel_.radius);
    speeds_.side += wheel_.angular_velocity.cross(rim).dot(plane_.frame.side);
    travel_ = std::sqrt(Square(speeds_.hub) + Square(speeds_.side));
    sign_ = speeds_.hub + kStalled * speeds_.rim >= 0 ? 1 : -1;

    state.ground_shift += plane_.velocity.head<2>() * state.dt;
    axle_.center = (wheel_.position + rim).head<2>() - state.ground_shift;
    const Vec2 heading = plane_.frame.heading.head<2>();
    if (heading.squaredNorm() > 1e-12) axle_.heading = heading.normalized();
    half_width_ = wheel_.width / 2 * plane_.frame.side.head<2>().norm();
  }

  void Run(ContactResult& contact) {
    state_.stamp.added_depth = 0;
    const bool is_placed = state_.dt == 0 || Jumped();
    if (is_placed) {
      Reinitialize();
    } else {
      FollowSoil();
    }
    if (wheel_.radial_stiffness && wheel_.ground) Flatten(is_placed);

    const double sunk = std::max(plane_.sinkage, state_.bottom);
    const Vec2 depths(sunk - state_.sides[0].depth, sunk - state_.sides[1].depth);
    const int lead = sign_ > 0 ? 0 : 1;
    const Penetration penetration{.depth = depths.maxCoeff(),
                                  .compaction = Highest().compaction,
                                  .deflection = tyre_.deflection()};
    const double pressed =
        state_.dug > 0 ? 1 - state_.dug / std::max(penetration.depth, state_.dug) : 1;
    const Vec2 downhill = plane_.Downhill().cwiseProduct(Vec2(sign_, 1));
    const double behind = 1 - ArcChange(travel_, sign_ * speeds_.rim);
    const Penetration leading{
        std::lerp(depths[lead], depths[1 - lead], behind),
        std::lerp(state_.sides[lead].compaction, state_.sides[1 - lead].compaction, behind),
        pressed, downhill, tyre_.deflection()};
    const WheelSpeeds onward{sign_ * speeds_.hub, sign_ * speeds_.rim, speeds_.side};
    ArcLoads arc = LeadingArc(soil_, wheel_, leading, onward, kRestSpeed);
    const BearingModel bearing(soil_, wheel_, penetration, arc.normal, FeedSpeed(), StepSinkage());
    arc = LaterPass(soil_, wheel_, leading, arc, bearing.rolling(), onward, kRestSpeed);
    if (leading.depth < penetration.depth) {
      // The wheel is reversing in its rut, and the arc behind it still grips.
      const ArcLoads deep = LeadingArc(soil_, wheel_, penetration, {}, kRestSpeed);
      arc.max_drive = std::max(arc.max_drive, deep.max_drive);
      arc.max_brake = std::max(arc.max_brake, deep.max_brake);
      arc.max_side = std::max(arc.max_side, deep.max_side);
      arc.shear_modulus = deep.shear_modulus;
      arc.tyre_length = deep.tyre_length;
    }
    if (is_placed) {
      Settle(bearing, arc);
    } else {
      IntegrateLoad(bearing);
      if (state_.load > 0) {
        AddClimbing(bearing.Climb(state_.load), speeds_, arc);
        AddSideWall(soil_, wheel_.radius, sunk - DepthBeside(), leading.depth, speeds_, arc);
      }
    }
    Vec2 arc_depths = depths;
    arc_depths[lead] = std::max(depths[lead], leading.depth);
    const JanosiShear shear(soil_, wheel_, arc, last_force_, sign_, arc_depths, speeds_,
                            TwistRate());
    if (is_placed) {
      if (state_.load > 0) state_.grip = shear.Steady();
    } else {
      state_.grip = state_.load > 0 ? shear.Advance(state_.grip, state_.dt) : ShearState{};
      Dig(arc, penetration.depth);
      UpdateStamp();
    }
    SetContact(bearing, shear, contact);

    state_.axle = axle_;
    state_.stamp.radius = wheel_.radius;
    state_.stamp.half_width = half_width_;
    state_.dt = query_.dt;
    state_.position = TreadCenter();
    state_.normal = plane_.frame.normal;
    state_.speed = wheel_.linear_velocity.norm();
  }

 private:
  const Rut& Highest() const {
    return state_.sides[state_.sides[0].depth <= state_.sides[1].depth ? 0 : 1];
  }

  // The permanent sinkage that this wheel has caused, in m.
  double OwnDepth() const { return std::max(0.0, state_.bottom - Highest().depth); }

  // The speed at which new soil comes under the wheel, in m/s.
  double FeedSpeed() const { return travel_ + kSpinFeed * std::abs(speeds_.rim); }

  // The steering rate, in rad/s.
  double TwistRate() const {
    return wheel_.angular_velocity.dot(plane_.frame.heading.cross(wheel_.Axle()));
  }

  // The rut depth (m) beside the wheel, on the side that it drifts to. It is sampled ahead of the
  // axle, to avoid the wheel's own berm.
  double DepthBeside() const {
    const RutMap& map = query_.map;
    const double ahead = sign_ * std::max(RenewalLength(), map.cell());
    const double aside = std::copysign(half_width_ + map.cell(), speeds_.side);
    return map.At(map.IndexOf(axle_.center + ahead * axle_.heading + aside * axle_.Side())).depth;
  }

  // The rut that the wheel leaves in `soil`, where it is `own` (m) deeper than that.
  Rut RutIn(const Rut& soil, double own) const {
    return {soil.depth + own * (1 - state_.backfill), soil.compaction + own * state_.packing};
  }

  // m/s of the tread into the ground.
  double SinkingSpeed() const {
    return (plane_.velocity - wheel_.linear_velocity).dot(plane_.frame.normal) - tyre_.rate();
  }

  // m; where the hub of a rigid wheel with the same sinkage would be.
  Vec3 TreadCenter() const { return wheel_.position + tyre_.deflection() * plane_.frame.normal; }

  // m that the tread has sunk in the last step, or since it touched. Under load it follows the
  // hub's motion, as the reported slope assumed. The spring is too stiff for the jumps in depth
  // between the terrain's facets.
  double LastSinking() const {
    return state_.load > 0
               ? (state_.position + plane_.velocity * state_.dt - TreadCenter()).dot(state_.normal)
               : plane_.sinkage - state_.bottom;
  }

  // Splits the hub's drop between the tyre and the soil. All that follows sees only the soil's
  // part.
  void Flatten(bool is_placed) {
    if (is_placed) {
      const auto load_at = [&](double deflection) {
        const Penetration sunk{.depth = plane_.sinkage - deflection - state_.bottom,
                               .compaction = Highest().compaction,
                               .deflection = deflection};
        const WheelSpeeds onward{sign_ * speeds_.hub, sign_ * speeds_.rim, speeds_.side};
        return Moves() ? LeadingArc(soil_, wheel_, sunk, onward, kRestSpeed).normal
                       : BothArcs(soil_, wheel_, sunk).load;
      };
      tyre_ = {wheel_, BalanceDeflection(wheel_, load_at)};
    } else if (state_.load > 0) {
      // So far LastSinking is the hub's, from where the tread was, so it includes the old
      // deflection.
      const double sunk = state_.dt * (plane_.velocity - wheel_.linear_velocity).dot(state_.normal);
      tyre_ = {wheel_, state_.line, LastSinking() - sunk, sunk, state_.dt};
      const double drop = plane_.sinkage - Highest().depth;
      const Penetration tread{.depth = drop - tyre_.deflection(),
                              .compaction = Highest().compaction,
                              .deflection = tyre_.deflection()};
      tyre_.FollowFloor(drop, BearingModel(soil_, wheel_, tread, 0, 0, 0).elastic(), state_.load);
    } else {
      tyre_ = {wheel_, {0, state_.line.per_speed}, 0, LastSinking(), state_.dt};
    }
    plane_.sinkage -= tyre_.deflection();
  }

  bool Moves() const { return std::max(travel_, std::abs(speeds_.rim)) > kRestSpeed; }

  // How far the wheel may sink in the coming step, in m.
  double StepSinkage() const {
    const double gap = std::max(0.0, state_.bottom - plane_.sinkage);
    const double fall = state_.load > 0 ? 0 : soil_.gravity * Square(query_.dt);
    return std::max(0.0, SinkingSpeed() * query_.dt + fall - (state_.load > 0 ? 0 : gap));
  }

  // The travel after which the soil under the wheel has been replaced, in m.
  double RenewalLength() const {
    return std::max(HalfChord(wheel_.radius, OwnDepth()), 0.1 * wheel_.radius) / 2;
  }

  bool Jumped() const {
    const double max_travel = 2 * std::max(state_.speed, wheel_.linear_velocity.norm()) * state_.dt;
    const Vec3 flattening = DeflectionUnder(wheel_, state_.load) * state_.normal;
    return (wheel_.position + flattening - state_.position).norm() >
           max_travel + (query_.new_epoch ? 0.02 : 1) * wheel_.radius;
  }

  Stamp StampTo(const Axle& axle) const {
    const double recovered = soil_.rut_firming * Highest().compaction;
    const double kept = std::max(1 - state_.backfill, state_.packing);
    const double added_depth = kept * std::max(0.0, OwnDepth() - state_.unsupported - recovered);
    return {.from = state_.written,
            .to = axle,
            .radius = wheel_.radius,
            .half_width = half_width_,
            .depth = Highest().depth + added_depth,
            .added_depth = added_depth,
            .packing = added_depth > 0 ? state_.packing / kept : 1,
            .berm = soil_.berm,
            .pit = in_pit_ ? 1.0 : 0.0};
  }

  // Starts a new footprint, and stamps the whole of the old one into the map.
  void Reinitialize() {
    Footprint initial{
        .ground_shift = state_.ground_shift, .written = axle_, .stamp = StampTo(state_.written)};
    initial.stamp.lifted = 1;
    initial.sides.fill(MeanRutAcross(query_.map, axle_, Vec2::Zero(), half_width_));
    initial.bottom = initial.sides[0].depth;
    state_ = initial;
  }

  // A wheel that is placed in the soil starts in equilibrium with it.
  void Settle(const BearingModel& bearing, const ArcLoads& arc) {
    const double depth = plane_.sinkage - state_.bottom;
    if (depth <= 0) return;
    state_.load =
        std::min(Moves() ? bearing.rolling() : bearing.standing(), bearing.elastic() * depth);
    state_.bottom = plane_.sinkage - state_.load / bearing.elastic();
    last_force_ = state_.load;
    state_.unsupported = OwnDepth();
    state_.packing = arc.packing;
    state_.backfill = arc.backfill;
  }

  // The leading side relaxes toward the map's soil, and the trailing side toward the new rut.
  void FollowSoil() {
    if (travel_ <= kRestSpeed) return;
    const double renewal = RenewalLength();
    const double cell = query_.map.cell();
    const double ahead = std::max(renewal, 0.75 * cell);
    const Vec2 offset(
        std::copysign(ahead, speeds_.hub),
        (wheel_.width / 2 + cell) * speeds_.side / travel_ * Square(speeds_.side / travel_));
    const Rut met = MeanRutAcross(query_.map, axle_, offset, half_width_);
    const auto close = [&](Rut& rut, const Rut& target, double speed) {
      const double share = -std::expm1(-std::abs(speed) * state_.dt / renewal);
      rut.depth += share * (target.depth - rut.depth);
      rut.compaction += share * (target.compaction - rut.compaction);
    };
    Rut& lead = state_.sides[speeds_.hub >= 0 ? 0 : 1];
    Rut& trail = state_.sides[speeds_.hub >= 0 ? 1 : 0];
    const double own = std::max(0.0, state_.bottom - state_.unsupported - lead.depth);
    close(trail, RutIn(lead, own), speeds_.hub);
    if (speeds_.side != 0) close(trail, met, Square(speeds_.side) / travel_);
    close(lead, met, travel_);
    state_.bottom = std::max(state_.bottom, Highest().depth);
  }

  // Whether unsupported sinkage is pushing the wheel back out.
  bool SpringsBack(const BearingModel& bearing) const {
    return state_.unsupported > 0 && state_.load >= 0.99 * bearing.standing();
  }

  void IntegrateLoad(const BearingModel& bearing) {
    const double dt = state_.dt;
    const double sunk = LastSinking();
    const double climb = bearing.slope() * travel_ * dt;
    const double within = plane_.sinkage - Highest().depth;
    const double force =
        tyre_.Bound((state_.load > 0 ? state_.line.force : 0) + state_.line.per_speed * sunk / dt);
    // If the wheel rose instead of sinking, the soil does not follow it.
    const double rise = bearing.slope() * FeedSpeed() * dt + state_.unsupported;
    const double load =
        std::min({bearing.SpringLoad(state_.load, force, dt), bearing.elastic() * within,
                  state_.load + bearing.elastic() * (sunk + rise)});
    if (force <= 0 || load <= 0) {
      state_.load = 0;
      state_.bottom = std::max(state_.bottom - climb, Highest().depth);
      state_.unsupported = std::min(state_.unsupported, OwnDepth());
      return;
    }
    const double before = state_.bottom;
    state_.load = load;
    state_.bottom = plane_.sinkage - state_.load / bearing.elastic();
    last_force_ = force;

    const double applied = wheel_.applied.force.dot(state_.normal);
    const double supported = std::clamp(kSupportTolerance * applied / force, 0.0, 1.0);
    state_.unsupported = std::clamp(state_.unsupported + state_.bottom - before + climb, 0.0,
                                    (1 - supported) * OwnDepth());
  }

  // A wheel that spins in place excavates a layer of soil, and travel refills it.
  void Dig(const ArcLoads& arc, double depth) {
    const double dt = state_.dt;
    const double renewal = RenewalLength();
    const double spin = std::abs(speeds_.rim);
    const double distance = std::max(travel_, spin) * dt;
    state_.packing = std::lerp(state_.packing, arc.packing, distance / (distance + renewal));

    // On firm ground, grousers scrape and do not scoop.
    const double scoop = (wheel_.TipRadius() - wheel_.radius) *
                         Looseness(HalfChord(wheel_.radius, depth) / wheel_.radius);
    const double layer = soil_.digging * (arc.shear_modulus + scoop);
    const double stalled = std::max(0.0, spin - travel_ / kStalled);
    // Soil is redeposited only behind a moving wheel, so a stalled wheel's pit stays open.
    const double advanced = travel_ * dt;
    state_.backfill =
        (renewal * state_.backfill + advanced * arc.backfill) / (renewal + advanced + stalled * dt);
    in_pit_ = state_.dug > kMinPit * depth || arc.backfill > state_.backfill + kMinPit;
    const double room = std::max(0.0, 1 - plane_.sinkage / (kMaxDigDepth * wheel_.radius));
    const double scooped =
        layer * std::min(1.0, std::abs(state_.grip.traction)) * room * stalled * dt / (4 * renewal);
    state_.dug = std::min((state_.dug + scooped) / (1 + travel_ * dt / (2 * renewal)),
                          0.95 * std::max(0.0, depth));
    if (state_.dug < 1e-12) state_.dug = 0;
  }

  void UpdateStamp() {
    if ((axle_.center - state_.written.center).norm() < query_.map.cell() / 2) return;
    state_.stamp = StampTo(axle_);
    state_.written = axle_;
  }

  void SetContact(const BearingModel& bearing, const JanosiShear& shear, ContactResult& contact) {
    const double dt = query_.dt;
    const double gap = state_.load > 0 ? 0 : std::max(0.0, state_.bottom - plane_.sinkage);
    const double sinking = state_.load > 0 ? SinkingSpeed() : StepSinkage() / dt;
    const bool yields = SpringsBack(bearing) || bearing.WillYield(state_.load, sinking, dt);
    state_.line = bearing.StepLine(state_.load, dt, yields);
    const BearingModel::Line line = tyre_.OnHub(state_.line, dt);
    const double speed = sinking + tyre_.rate();  // Of the hub.

    ContactResponse& response = contact.response;
    SteadyLoads loads;
    const double predicted = std::exchange(state_.predicted, 0);
    if (state_.load > 0) {
      // A caller that ignores the slopes needs a damped force, so the line is evaluated at the
      // speed that a free wheel would keep. A caller that uses them applies more while the wheel
      // sinks. Adding its last excess over the prediction makes the two agree.
      const double at_speed = line.force + line.per_speed * speed;
      const double applied = wheel_.applied.force.dot(plane_.frame.normal);
      const double beyond = applied > 0 && predicted > 0 ? applied - predicted : 0;
      state_.predicted = std::lerp(line.force, at_speed, bearing.KeptSpeed(line, dt));
      const auto [low, high] = std::minmax(line.force, at_speed);
      // The force stays positive, because zero would mean a gap.
      const double expected =
          std::max(std::clamp(state_.predicted + beyond, low, high), 1e-3 * line.force);
      const double normal =
          SetLine(line.force, line.per_speed, -speed, expected, expected, dt, response.normal);
      // Shear scales with the last step's load, so the two impulses stay in proportion.
      const double limit = 2 * std::max(normal, at_speed);
      loads = shear.Loads(state_.grip, std::min(last_force_, limit), dt, response);
      loads.normal = normal;
    } else if (wheel_.ground) {
      response.normal.stiffness = line.per_speed / dt;
      response.traction = response.resistance = response.side = {0, 0, 0, 0};
    }
    response.normal.min_force = 0;
    SetWrench(wheel_, plane_.frame, loads, contact);
    // On a berm, sinkage is measured from the berm's top.
    const double surface = std::min(0.0, Highest().depth);
    contact.sinkage = !wheel_.ground ? -wheel_.radius : gap > 0 ? -gap : plane_.sinkage - surface;
  }

  const FootprintQuery& query_;
  const Material& soil_;
  const WheelState& wheel_;
  Footprint& state_;
  ContactPlane plane_;
  TyreInSeries tyre_;
  WheelSpeeds speeds_;
  double travel_;          // m/s, of the hub along the ground.
  double sign_;            // 1 if the arc ahead of the hub leads, else -1.
  double last_force_ = 0;  // N; the normal force over the last step.
  bool in_pit_ = false;    // Deeper than its steady rut.
  Axle axle_;
  double half_width_;  // m, seen from above.
};

}  // namespace

Stamp ImprintOf(const Footprint& footprint) {
  if (footprint.axle.heading.isZero(0)) return {};
  const double depth = footprint.bottom - footprint.unsupported;
  const double surface = std::min(footprint.sides[0].depth, footprint.sides[1].depth);
  return {.from = footprint.axle,
          .to = footprint.axle,
          .radius = footprint.stamp.radius,
          .half_width = footprint.stamp.half_width,
          .depth = depth,
          .added_depth = depth - surface,
          .lifted = 1};
}

void AdvanceFootprint(const FootprintQuery& query, Footprint& footprint, ContactResult& contact) {
  FootprintUpdate(query, footprint).Run(contact);
}

}  // namespace rodasolo
