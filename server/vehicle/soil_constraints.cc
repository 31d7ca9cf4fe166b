#include "vehicle/soil_constraints.h"

#include <algorithm>
#include <utility>

#include "boundary/answer.h"
#include "coupling/guards.h"

namespace rodasolo {
namespace {

void CopyLaws(const ContactLaw& law, ConstraintRow* rows) {
  for (int axis = 0; axis < law.axes.count; ++axis) {
    const auto& [target, impulse_at_target, slope, lower, upper] = law.laws[axis];
    ConstraintRow& row = rows[axis];
    row.target = target;
    row.impulse_at_target = impulse_at_target;
    row.slope = slope;
    row.lower = lower;
    row.upper = upper;
  }
}

// Copies the impulses of a contact's rows into its law. Returns their linear sum (N·s).
Vec3 ReadImpulses(const ConstraintRow* rows, ContactLaw& law) {
  Vec3 sum = Vec3::Zero();
  for (int axis = 0; axis < law.axes.count; ++axis) {
    law.impulse[axis] = rows[axis].impulse;
    sum += rows[axis].impulse * law.axes.wrench[axis].force;
    if (rows[axis].mode == ConstraintMode::kFrictionBound && rows[kNormal].impulse > 0) {
      law.guards.Add(Guard::kShear);
    }
  }
  return sum;
}

// The surface under a wheel that has no terrain, as its deepest contact describes it.
Ground SurfaceFromAnswer(const Rover& rover, int wheel) {
  const auto id = [](const ContactResult* contact) { return contact->wheel_id; };
  const auto own = std::ranges::equal_range(rover.workspace.soil_contacts,
                                            rover.workspace.wheels[wheel].id, {}, id);
  const ContactResult& deepest = **std::ranges::max_element(own, {}, &ContactResult::sinkage);
  return {.normal = *deepest.normal, .gap = -*deepest.sinkage, .velocity = deepest.ground_velocity};
}

}  // namespace

void SoilConstraints::Linearize(const Substep& substep, Rover& rover) {
  substep_ = substep;
  laws_.clear();
  first_rows_.clear();
  floors_.clear();
  law_counts_.resize(rover.workspace.wheels.size());
  deepest_sinkage_ = terrain_sinkage_ = 0;
  passive_ = false;

  WheelContacts rest = rover.workspace.soil_contacts;
  for (size_t w = 0; w < law_counts_.size(); ++w) {
    const WheelState& wheel = rover.workspace.wheels[w];
    SoilHistory& history = rover.state.wheels[w].soil;
    size_t count = 0;
    while (count < rest.size() && rest[count]->wheel_id == wheel.id) ++count;
    if (history.rigid && count == 0) {
      history.guards = {};
      history.coupling.LeaveSoil();
      law_counts_[w] = 0;
      continue;
    }
    const size_t before = laws_.size();
    history.guards = history.coupling.Linearize(wheel, rest.first(count), substep_, laws_);
    law_counts_[w] = static_cast<int>(laws_.size() - before);
    rest = rest.subspan(count);
  }
}

ConstraintRow* SoilConstraints::AddLaw(const Collider& wheel, int index,
                                       ConstraintBuilder& builder) {
  const ContactLaw& law = laws_[first_rows_.size()];
  first_rows_.push_back(builder.rows.size());
  const ContactSite site{
      .collider = &wheel, .surface_velocity = law.axes.ground_velocity, .from_soil = true};
  ConstraintRow* rows =
      builder.AddContactRows({ConstraintKind::kSoil, wheel.id, index * kAxes}, site,
                             std::span(law.axes.wrench).first(law.axes.count));
  CopyLaws(law, rows);
  return rows;
}

void SoilConstraints::AddUnguarded(const Rover& rover, ConstraintBuilder& builder) {
  for (size_t w = 0; w < law_counts_.size(); ++w) {
    for (int i = 0; i < law_counts_[w]; ++i) AddLaw(rover.model->colliders[w], i, builder);
  }
}

void SoilConstraints::AddGuarded(const Rover& rover, double floor_depth,
                                 ConstraintBuilder& builder) {
  std::vector<FrictionGroup>& groups = builder.rows.groups;
  for (int w = 0; w < std::ssize(law_counts_); ++w) {
    for (int i = 0; i < law_counts_[w]; ++i) {
      const ContactLaw& law = laws_[first_rows_.size()];
      const int begin = builder.rows.size();
      ConstraintRow* rows = AddLaw(rover.model->colliders[w], i, builder);
      deepest_sinkage_ = std::max(deepest_sinkage_, law.depth);
      for (int axis = kTraction; axis < law.axes.count; ++axis) {
        rows[axis].group = static_cast<int>(groups.size());
        rows[axis].ratio = axis >= kTwist ? law.max_moment_arm : law.max_shear_ratio;
      }
      groups.push_back({begin, begin + 1, begin + law.axes.count,
                        builder.dt * std::max(0.0, law.axes.force[kNormal])});
    }
    // Where there is terrain, the guards trust it over the soil.
    const SoilHistory& history = rover.state.wheels[w].soil;
    if (const std::optional<Ground>& terrain = rover.workspace.wheels[w].ground) {
      if (!history.rigid) AddFloor(rover, w, *terrain, floor_depth, builder);
    } else if (history.coupling.normal.sinkage > 0) {
      AddFloor(rover, w, SurfaceFromAnswer(rover, w), floor_depth, builder);
    }
  }
}

void SoilConstraints::AddFloor(const Rover& rover, int wheel, const Ground& surface,
                               double floor_depth, ConstraintBuilder& builder) {
  const Vec3& normal = surface.normal;
  const double depth = -surface.gap;
  const WheelState& state = rover.workspace.wheels[wheel];
  terrain_sinkage_ = std::max(terrain_sinkage_, depth + state.grousers.height);
  deepest_sinkage_ = std::max(deepest_sinkage_, terrain_sinkage_);
  floors_.push_back({builder.rows.size(), normal});
  const Vec3 rim = HubToRim(state.Axle(), normal, state.radius);
  const ContactSite site{.collider = &rover.model->colliders[wheel],
                         .surface_velocity = surface.velocity,
                         .from_soil = true};
  const double gap = floor_depth * state.radius - depth;
  builder
      .AddContactRows({ConstraintKind::kFloor, wheel}, site,
                      std::array{Wrench{normal, rim.cross(normal)}})
      ->SetHard(substep_.max_slope, builder.ClosingVelocity(gap), 0, kInfinity);
}

bool SoilConstraints::SwitchBranches(ConstraintSet& rows) {
  bool changed = false;
  for (size_t i = 0; i < laws_.size(); ++i) {
    ConstraintRow* first = &rows.rows[first_rows_[i]];
    for (int axis = 0; axis < laws_[i].axes.count; ++axis) {
      if (!laws_[i].SwitchBranch(axis, first[axis].next_velocity)) continue;
      CopyLaws(laws_[i], first);
      changed = true;
    }
  }
  return changed;
}

bool SoilConstraints::LimitLift(ConstraintSet& rows) {
  bool changed = false;
  for (size_t i = 0; i < laws_.size(); ++i) {
    ConstraintRow& normal = rows.rows[first_rows_[i]];
    if (!rodasolo::LimitLift(normal.impulse, normal.next_velocity, substep_.max_slope, laws_[i])) {
      continue;
    }
    CopyLaws(laws_[i], &normal);
    changed = true;
  }
  return changed;
}

bool SoilConstraints::MakePassive(ConstraintSet& rows) {
  if (passive_ || laws_.empty()) return false;
  passive_ = true;
  for (size_t i = 0; i < laws_.size(); ++i) {
    rodasolo::MakePassive(laws_[i]);
    CopyLaws(laws_[i], &rows.rows[first_rows_[i]]);
  }
  LimitLift(rows);
  return true;
}

void SoilConstraints::Record(const ConstraintSet& rows, Rover& rover) {
  std::vector<WheelData>& wheels = rover.state.wheels;
  const uint32_t first_id = rover.workspace.wheels.front().id;
  for (const ContactResult* contact : rover.workspace.soil_contacts) {
    WheelData& wheel = wheels[contact->wheel_id - first_id];
    const Vec3 returned = substep_.dt * contact->force;
    wheel.soil.window_residual += returned;
    wheel.impulses.returned.force += returned;
    wheel.impulses.returned.torque += substep_.dt * *contact->torque;
    wheel.returned_impulse += returned;
  }
  for (const auto& [floor, normal] : floors_) {
    const ConstraintRow& row = rows.rows[floor];
    if (row.impulse <= 0) continue;
    SoilHistory& history = wheels[row.key.index].soil;
    history.guards.Add(Guard::kFloor);
    history.window_residual -= row.impulse * normal;
  }
  size_t end = 0;
  for (int w = 0; w < std::ssize(wheels); ++w) {
    SoilHistory& history = wheels[w].soil;
    const size_t first = end;
    for (; end < first + law_counts_[w]; ++end) {
      history.window_residual -= ReadImpulses(&rows.rows[first_rows_[end]], laws_[end]);
      history.guards.Add(laws_[end].guards);
    }
    if (history.rigid && first == end) continue;
    history.coupling.Record(std::span(laws_).subspan(first, end - first), substep_.dt,
                            history.guards.Any());
  }
  UpdateResidualMonitor(substep_.dt, substep_.gravity, rover);
}

void UpdateResidualMonitor(double dt, double gravity, Rover& rover) {
  if (!rover.state.coupling.monitor.AddSubstep(dt)) return;
  std::vector<WheelData>& wheels = rover.state.wheels;
  double worst = 0;
  for (size_t w = 0; w < wheels.size(); ++w) {
    const Vec3 sum = std::exchange(wheels[w].soil.window_residual, Vec3::Zero());
    worst = std::max(worst, ResidualShare(rover.workspace.wheels[w], sum, dt, gravity));
  }
  rover.state.coupling.monitor.EndWindow(worst);
}

void AcceptSoilAnswer(std::span<ContactResult> answer, SurfaceVelocity surface_velocity,
                      const StepSettings& settings, double dt, Rover& rover) {
  RoverWorkspace& workspace = rover.workspace;
  auto contact =
      std::ranges::lower_bound(answer, workspace.wheels.front().id, {}, &ContactResult::wheel_id);
  workspace.soil_contacts.clear();
  for (int w = 0; w < std::ssize(workspace.wheels); ++w) {
    const WheelState& wheel = workspace.wheels[w];
    WheelData& data = rover.state.wheels[w];
    data.soil.rigid = false;
    auto end = contact;
    for (; end != answer.end() && end->wheel_id == wheel.id; ++end) CompleteContact(wheel, *end);
    if (surface_velocity == SurfaceVelocity::kClamp &&
        ClampSurfaceVelocity(wheel, settings.ScaleGravity(), dt, {contact, end},
                             data.soil.rising)) {
      data.impulses.guards.Add(Guard::kLift);
    }
    for (; contact != end; ++contact) {
      if (const std::optional<Ground>& rigid = contact->rigid) {
        data.soil.rigid = true;
        workspace.contacts.emplace_back(&rover.model->colliders[w], *rigid, std::nullopt, true);
        if (!data.support) data.support = {rigid->normal, rigid->velocity};
      } else {
        workspace.soil_contacts.push_back(&*contact);
        if (!data.support && *contact->in_contact) {
          data.support = {*contact->normal, contact->ground_velocity, settings.ignores_grousers};
        }
      }
    }
  }
}

}  // namespace rodasolo
