#include "soil/bekker/bodies/footprint.h"

#include <algorithm>
#include <cmath>

#include "soil/bekker/arc.h"
#include "soil/bekker/bodies/contact_laws.h"
#include "soil/bekker/bodies/wedge.h"

namespace rodasolo::bekker {
namespace {

constexpr double kMinBodyDepth = 1e-5;  // m; stiffnesses are evaluated no shallower.
// m by which soil that would yield less than that deflects under a body's weight. With less, the
// slightest tilt would lift most of a face clear, and it would chatter.
constexpr double kHardDeflection = 3e-4;
constexpr double kMinPressed = 1e-3;      // Keeps the stiffness above 0.
constexpr double kMinPathSpeed = 1e-2;    // m/s; a slower sphere keeps its heading.
constexpr double kReversalTravel = 0.02;  // m over which a belt's trailing arc starts to bear.
// 1/s at which soil fills a gap under the raised side of a loaded body. Otherwise a body that has
// landed askew would rock in its imprint, on two quadrants, with almost no loss.
constexpr double kCrumblingRate = 10;
// The sine of the slope from which a leading face rides fully onto the soil. Assumed.
constexpr double kRidingSlope = 0.3;
// Soil shears within itself rather than slide on a rough face at more than this share of its
// friction angle, which is the usual design value for steel on sand.
constexpr double kMaxWallFriction = 2.0 / 3;

class BodyUpdate {
 public:
  BodyUpdate(const BodyQuery& query, BodyFootprint& state, std::vector<ContactResult>& contacts)
      : query_(query),
        soil_(query.soil),
        body_(query.body),
        placed_(query.placed),
        shape_(query.placed.shape()),
        state_(state),
        contacts_(contacts),
        dt_(state.dt) {}

  void Run(PatchIntegrator& integrator) {
    if (state_.elapsed > 0) FinishLastStep(state_.elapsed);
    const double fall = IsLoaded() ? 0 : soil_.gravity * Square(dt_);
    const StepSinkage sinkage{placed_, dt_, std::max(0.0, fall - std::max(0.0, placed_.deepest()))};
    Bear(integrator.Integrate(soil_, placed_, sinkage), sinkage, fall / dt_);
    PushWedges();
  }

 private:
  bool IsLoaded() const {
    return std::ranges::any_of(state_.quadrants, [](const BodyContact& c) { return c.load > 0; });
  }

  // m/s of the surface into the soil, and along it.
  double Approach(const BodyContact& contact) const {
    return -body_.VelocityAt(body_.position + contact.arm).dot(contact.normal);
  }
  Vec3 Sliding(const BodyContact& contact) const {
    const Vec3 velocity = body_.SurfaceVelocity(body_.position + contact.arm, contact.normal);
    return velocity - velocity.dot(contact.normal) * contact.normal;
  }

  Vec3 AlongGround(const Vec3& vector) const { return vector - vector.dot(state_.up) * state_.up; }

  // m/s of its outline along the ground.
  Vec3 Travel(const BodyContact& contact) const {
    return AlongGround(placed_.OutlineVelocity(contact.arm));
  }

  // m; the patch's extent along a direction.
  double LengthAlong(const Vec3& direction) const {
    const Vec2 along(direction.dot(state_.heading), direction.dot(placed_.side()));
    const Vec2 crossings = state_.half_size.cwiseQuotient(along.cwiseAbs().cwiseMax(1e-12));
    return std::max(2 * along.norm() * crossings.minCoeff(), kMinBodyDepth);
  }

  BeltStep BeltMotion() const {
    BeltStep step{body_.belt_speed, 2 * state_.half_size.x(), {}, query_.upstream};
    for (int q = 0; q < kQuadrants; ++q) step.sliding[q] = Sliding(state_.quadrants[q]).norm();
    return step;
  }

  // m; j after `dt` (s) more. A rolling body renews its surface within half the patch, on average.
  double NextSlip(const BodyContact& contact, double dt) const {
    const double renewal = std::max(state_.half_size.minCoeff(), kMinBodyDepth);
    return (contact.slip + Sliding(contact).norm() * dt) /
           (1 + placed_.rolling_speed() * dt / renewal);
  }

  void FinishLastStep(double dt) {
    if (shape_.is_belt) {
      state_.belt_slip = AdvanceBeltSlip(state_.belt_slip, BeltMotion(), dt);
      const double travel = body_.linear_velocity.dot(state_.heading) * dt;
      state_.travel_sign = std::clamp(state_.travel_sign + travel / kReversalTravel, -1.0, 1.0);
    }
    const double crumbling = IsLoaded() ? kCrumblingRate : 0;
    double sunk = 0;    // The greatest of the quadrants', over its depth.
    double moved = 0;   // The same, up or down.
    double travel = 0;  // m.
    double lead = 0;    // The sine of the steepest face that bears and slopes up ahead.
    for (BodyContact& contact : state_.quadrants) {
      if (contact.normal.isZero(0)) continue;
      const double speed = Approach(contact);
      const double descent = -placed_.OutlineVelocity(contact.arm).dot(state_.up) * dt;
      const double share = descent / std::max(contact.depth, 1e-3);
      sunk = std::max(sunk, share);
      moved = std::max(moved, std::abs(share));
      const Vec3 velocity = Travel(contact);
      travel = std::max(travel, velocity.norm() * dt);
      if (contact.load > 0) lead = std::max(lead, -contact.normal.dot(velocity.normalized()));
      AdvanceNormal(speed, dt, contact);
      contact.gap /= 1 + dt * (2 * velocity.norm() / LengthAlong(velocity) + crumbling);
      AdvanceShear(Sliding(contact), dt, contact);
      contact.slip = NextSlip(contact, dt);
    }
    constexpr double kDepthTolerance = 0.02;
    state_.unwritten += moved / kDepthTolerance + 2 * travel / placed_.surface().cell();

    // A face that is long for its depth presses the soil under itself, as a sledge does. A short
    // one, such as a blade's edge, runs on the floor that it cuts, and bears only as it descends.
    // A compact body that slopes up ahead, such as a ball, needs only a quarter of that length.
    const Vec3 size = placed_.mesh().bounds.sizes();
    const double riding =
        2 * size.minCoeff() < size.maxCoeff() ? 0 : std::min(1.0, Square(lead / kRidingSlope));
    double pressed = 1;
    double renewed = travel / LengthAlong(body_.linear_velocity);
    const double cell = placed_.surface().cell();
    for (BodyContact& wall : state_.walls) {
      if (wall.normal.isZero(0)) continue;
      AdvanceNormal(Approach(wall), dt, wall);
      wall.gap = std::min(wall.gap, kProbeCells * cell);  // The map shows any wider gap.
      if (wall.gap > cell / 10) wall.slip = 0;
      if (wall.force == 0) continue;
      const double advance = std::max(0.0, -Travel(wall).dot(wall.normal)) * dt;
      const double length = LengthAlong(wall.normal);
      wall.slip += advance;
      const double aspect = length / std::max(wall.depth, kMinBodyDepth);
      pressed = std::min(pressed, (1 + 3 * riding) * aspect / 2 - 1);
      renewed = std::max(renewed, advance / length);
    }
    if (shape_.is_belt) return;
    state_.pressed =
        (state_.pressed + renewed * std::max(pressed, kMinPressed) + sunk) / (1 + renewed + sunk);
  }

  // The unit normal of the soil's present surface, across the patch.
  Vec3 SurfaceNormal() const {
    const auto across = [&](const Vec3& axis, double half) {
      const Vec3 step = std::max(half, 1e-4) * axis;
      const auto offset = [&](const Vec3& point) {
        return placed_.surface().At(point.head<2>()).offset;
      };
      return Vec3(2 * step +
                  (offset(state_.center + step) - offset(state_.center - step)) * Vec3::UnitZ());
    };
    return across(state_.heading, state_.half_size.x())
        .cross(across(placed_.side(), state_.half_size.y()))
        .normalized();
  }

  // `fall_speed` (m/s) is what gravity adds to a body that nothing holds.
  void Bear(const Patch& patch, const StepSinkage& sinkage, double fall_speed) {
    PatchLoads total;
    for (int q = 0; q < kQuadrants; ++q) {
      const PatchLoads& loads = patch.quadrants[q];
      total.area += loads.area;
      total.volume += loads.volume;
      total.load += loads.load;
      total.stiffness += loads.stiffness;
      if (loads.force.norm() > 0) continue;
      state_.quadrants[q] = {};
      std::fill_n(&state_.belt_slip[FirstStationOf(q)], kBeltStations / 2, 0);
    }
    state_.supported = 0;
    if (!(total.load > 0)) {
      if (!state_.half_size.isZero(0)) state_.unwritten = 1;
      state_.half_size.setZero();
      return;
    }
    const Vec2 middle = patch.bounds.center();
    state_.center = body_.position + middle.x() * state_.heading + middle.y() * placed_.side() +
                    state_.up.dot(Deepest(patch)) * state_.up;
    state_.half_size = patch.bounds.sizes() / 2;

    // The yield's viscosity is set by the stiffness at the depth that would carry the body, so that
    // a sudden load comes to rest there without overshooting.
    const double mass = body_.carried_mass > 0 ? body_.carried_mass : total.load / soil_.gravity;
    const double weight = mass * soil_.gravity;
    const double mean_depth = std::max(total.volume / total.area, kMinBodyDepth);
    const double rest_depth = mean_depth * std::pow(weight / total.load, 1 / soil_.n);
    const double rest_stiffness =
        std::max(total.stiffness, soil_.n * weight / std::max(rest_depth, kMinBodyDepth));
    const double pressed = std::pow(state_.pressed, soil_.n);
    const double viscosity = 2 * soil_.damping_ratio * std::sqrt(pressed * rest_stiffness * mass);
    const double hardness = 1 / (1 + Square(Square(rest_depth / kMinBodyDepth)));
    const double elastic =
        pressed / (std::min(soil_.n / soil_.unloading_ratio, 1.0) / rest_stiffness +
                   hardness * kHardDeflection / weight);
    const Vec3 surface_normal = SurfaceNormal();

    for (int q = 0; q < kQuadrants; ++q) {
      const PatchLoads& loads = patch.quadrants[q];
      if (!(loads.force.norm() > 0)) continue;
      BodyContact& contact = state_.quadrants[q];
      contact.normal = loads.force.normalized();
      contact.arm = loads.moment / loads.load;
      if (std::holds_alternative<SphereGeometry>(shape_.geometry)) {
        contact.arm = -contact.arm.norm() * contact.normal;
      }
      contact.depth = loads.depth;
      if (loads.depth <= 0) {
        contact.load = 0;
        contact.gap = -loads.depth;
      }
      const double share = loads.stiffness / total.stiffness;
      contact.stiffness = share * elastic;
      contact.lag = std::sqrt(mass / elastic);
      const Vec3 velocity = placed_.OutlineVelocity(contact.arm);
      contact.feed_speed =
          -(velocity - velocity.dot(surface_normal) * surface_normal).dot(contact.normal);
      // The law is linearised about the depth at the end of the step.
      const double ahead = std::min(sinkage.At(contact.arm), loads.next_depth);
      contact.yield_force = pressed * std::max(0.0, loads.force.norm() - loads.stiffness * ahead);
      if (state_.elapsed == 0 && loads.depth > 0) {
        // A body that is placed in the soil starts in equilibrium with it.
        contact.force = contact.load = contact.yield_force * std::min(1.0, weight / total.load);
      }
      SetYieldingLine({pressed * loads.stiffness, share * viscosity},
                      Approach(contact) + fall_speed, dt_, contact);
      if (contact.load > 0) {
        const double ratio = contact.load / std::max(contact.load, contact.yield_force);
        state_.supported = std::max(state_.supported, std::pow(ratio, 1 / soil_.n));
      }
    }
    state_.supported *= state_.pressed;

    const BeltSlip belt_slip =
        shape_.is_belt ? AdvanceBeltSlip(state_.belt_slip, BeltMotion(), dt_) : BeltSlip{};
    for (int q = 0; q < kQuadrants; ++q) {
      const PatchLoads& loads = patch.quadrants[q];
      if (!(loads.force.norm() > 0)) continue;
      AnswerQuadrant(q, loads.area, mass * loads.stiffness / total.stiffness, belt_slip);
    }
  }

  // m from the body's origin to the centre of pressure of its most loaded quadrant.
  static Vec3 Deepest(const Patch& patch) {
    const PatchLoads& most = *std::ranges::max_element(patch.quadrants, {}, &PatchLoads::load);
    return most.moment / most.load;
  }

  // N; the greatest tangential force under a normal one.
  double ShearStrength(double normal, double area) const {
    if (!shape_.is_belt) {
      return std::min(soil_.cohesion * area + soil_.tan_friction * normal,
                      std::min(shape_.friction, kMaxGrip) * normal);
    }
    // Bekker's terms for a track of width b with grousers of height h:
    //   c' = c (1 + 2h/b),   tan φ' = tan φ (1 + 0.64 (h/b) acot(h/b))
    const double height = shape_.grousers.count > 0 ? shape_.grousers.height : 0;
    const double aspect = height / std::max(2 * state_.half_size.y(), height + kMinBodyDepth);
    const double friction = soil_.tan_friction * (1 + 0.64 * aspect * std::atan2(1, aspect));
    return std::min(soil_.cohesion * (1 + 2 * aspect) * area + friction * normal,
                    kMaxGrip * normal);
  }

  // m; K. As for a wheel, it shrinks with a patch that is smaller than a shear box.
  double PatchShearModulus() const {
    if (shape_.is_belt || soil_.shear_modulus_share == 0) return soil_.shear_modulus;
    const double length = 2 * state_.half_size.maxCoeff();
    return std::min(soil_.shear_modulus, std::max(soil_.shear_modulus_share * length, 1e-4));
  }

  // `mass` (kg) is its share of the body's.
  void AnswerQuadrant(int quadrant, double area, double mass, const BeltSlip& belt_slip) {
    BodyContact& contact = state_.quadrants[quadrant];
    const double speed = Approach(contact);
    const double reach = std::max(speed, 0.0) + 2 * soil_.gravity * dt_;
    if (contact.line_force + contact.per_speed * reach <= 0) {
      contact.line_force = contact.per_speed = contact.max_force = contact.max_shear = 0;
      return;
    }
    ContactResult& result = AddContact(contact);
    const double force = DeclareNormal(contact, speed, dt_, result);

    // Shear scales with the last step's load. A new contact takes that on a free body.
    const double normal =
        contact.force > 0 ? contact.force : force * mass / (mass + dt_ * contact.per_speed);
    const double strength = ShearStrength(normal, area);
    const double modulus = PatchShearModulus();
    double mobilised = 0;
    if (shape_.is_belt) {
      for (int k = 0; k < kBeltStations / 2; ++k) {
        mobilised -=
            std::expm1(-belt_slip[FirstStationOf(quadrant) + k] / modulus) / (kBeltStations / 2.0);
      }
    } else {
      // Looking ahead damps the slide, so a body that is set on a slope does not overshoot.
      const double damping_time = std::sqrt(2 * modulus / soil_.gravity);
      mobilised = -std::expm1(-NextSlip(contact, dt_ + damping_time) / modulus);
    }
    const double elastic_length = modulus / soil_.unloading_ratio;
    contact.max_shear = mobilised * strength;
    contact.shear_stiffness = strength / elastic_length;
    contact.shear -= contact.shear.dot(contact.normal) * contact.normal;
    const Vec3 shear =
        DeclareShear(contact, FrameOf(body_.Axle(), contact.normal), Sliding(contact),
                     2 * std::sqrt(elastic_length / soil_.gravity), dt_, result.response);
    result.force = force * contact.normal + shear;
  }

  void PushWedges() {
    const std::array<WallLoads, kWalls> walls = IntegrateWalls(soil_, placed_, state_.walls, dt_);
    const double max_friction =
        std::min(std::atan(shape_.friction), kMaxWallFriction * Radians(soil_.friction_angle_deg));
    for (int i = 0; i < kWalls; ++i) {
      const WallLoads& loads = walls[i];
      BodyContact& wall = state_.walls[i];
      // The wedge must slide along the face to mobilise friction, so a sinking plate meets none.
      const Vec3 force =
          loads.thrust > 0
              ? WedgeForce(soil_, loads, state_.up,
                           -max_friction * std::expm1(-wall.slip / soil_.shear_modulus))
              : Vec3::Zero();
      if (!(force.norm() > 0)) {
        wall.load = wall.yield_force = 0;
        continue;
      }
      wall.normal = force.normalized();
      wall.arm = loads.moment / loads.thrust;
      wall.depth = loads.depth;
      // The heap grows a row of cells at a time, so the force is averaged over a cell of travel.
      const double cells =
          placed_.OutlineVelocity(wall.arm).norm() * state_.elapsed / placed_.surface().cell();
      const double averaged = (wall.yield_force + cells * force.norm()) / (1 + cells);
      wall.yield_force = wall.load > 0
                             ? std::clamp(averaged, 0.8 * force.norm(), 1.2 * force.norm())
                             : force.norm();
      const double elastic_length = std::max(loads.depth / soil_.unloading_ratio, kMinBodyDepth);
      wall.stiffness = wall.yield_force / elastic_length;
      wall.lag = std::sqrt(elastic_length / soil_.gravity);
      SetPlasticLine(dt_, wall);

      ContactResult& result = AddContact(wall);
      result.force = DeclareNormal(wall, Approach(wall), dt_, result) * wall.normal;
      result.response.traction = result.response.side = {0, 0, 0, 0};
    }
  }

  ContactResult& AddContact(const BodyContact& contact) {
    return contacts_.emplace_back(ContactResult{
        .point = body_.position + contact.arm, .normal = contact.normal, .body_id = body_.id});
  }

  const BodyQuery& query_;
  const Material& soil_;
  const BodyState& body_;
  const PlacedBody& placed_;
  const ColliderShape& shape_;
  BodyFootprint& state_;
  std::vector<ContactResult>& contacts_;
  double dt_;  // s of the coming step.
};

}  // namespace

void TurnHeading(const ColliderShape& shape, const BodyState& body, BodyFootprint& state) {
  const Vec3& up = state.up;
  if (shape.is_belt) {
    state.heading = FrameOf(body.Axle(), up).heading;
    return;
  }
  const Mat3 axes = body.orientation.toRotationMatrix();
  Vec3 guide = state.heading;
  if (std::holds_alternative<SphereGeometry>(shape.geometry)) {
    if (body.linear_velocity.cross(up).norm() > kMinPathSpeed) guide = body.linear_velocity;
  } else if (std::holds_alternative<CylinderGeometry>(shape.geometry)) {
    guide = axes.col(std::abs(axes.col(2).dot(up)) > 0.999 ? 0 : 2);
  } else {
    int flattest = 0;
    (axes.transpose() * up).cwiseAbs().minCoeff(&flattest);
    guide = axes.col(flattest);
  }
  const ContactFrame frame = FrameOf(guide, up);
  const double along = frame.heading.dot(state.heading);
  const double across = frame.side.dot(state.heading);
  state.heading = std::abs(along) > std::abs(across) ? std::copysign(1, along) * frame.heading
                                                     : std::copysign(1, across) * frame.side;
}

void AdvanceBodyFootprint(const BodyQuery& query, PatchIntegrator& integrator, BodyFootprint& state,
                          std::vector<ContactResult>& contacts) {
  BodyUpdate(query, state, contacts).Run(integrator);
}

}  // namespace rodasolo::bekker
