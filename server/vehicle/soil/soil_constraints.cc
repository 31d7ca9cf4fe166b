#include "vehicle/soil/soil_constraints.h"

#include <algorithm>
#include <utility>

#include "boundary/answer.h"
#include "coupling/body_coupling.h"
#include "coupling/guards.h"
#include "vehicle/soil/body_constraints.h"
#include "vehicle/soil/law_rows.h"

namespace rodasolo {
namespace {

// The surface under a wheel that has no terrain, as its deepest contact describes it.
Ground SurfaceFromAnswer(const Rover& rover, int wheel) {
  const auto id = [](const ContactResult* contact) { return contact->wheel_id; };
  const auto own = std::ranges::equal_range(rover.workspace.soil_contacts,
                                            rover.workspace.wheels[wheel].id, {}, id);
  const ContactResult& deepest = **std::ranges::max_element(own, {}, &ContactResult::sinkage);
  return {.normal = *deepest.normal, .gap = -*deepest.sinkage, .velocity = deepest.ground_velocity};
}

}  // namespace

void SoilConstraints::Linearize(const Substep& substep, double island_mass, Rover& rover) {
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
  bodies_.Linearize(substep_, island_mass, rover, laws_);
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

void SoilConstraints::AddUnguarded(Rover& rover, ConstraintBuilder& builder) {
  for (size_t w = 0; w < law_counts_.size(); ++w) {
    for (int i = 0; i < law_counts_[w]; ++i) AddLaw(rover.model->colliders[w], i, builder);
  }
  bodies_.AddLaws(rover, laws_, first_rows_, builder);
}

void SoilConstraints::AddGuarded(Rover& rover, const StepSettings& settings,
                                 ConstraintBuilder& builder) {
  std::vector<FrictionGroup>& groups = builder.rows.groups;
  // Wheels follow a belly down, and drive into what a tool has dug.
  const double cut = std::max(settings.deepest_cut, rover.state.coupling.deepest_cut);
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
    const double floor = settings.floor_depth * rover.workspace.wheels[w].radius + cut;
    if (const std::optional<Ground>& terrain = rover.workspace.wheels[w].ground) {
      if (!history.rigid) AddFloor(rover, w, *terrain, floor, builder);
    } else if (history.coupling.normal.sinkage > 0) {
      AddFloor(rover, w, SurfaceFromAnswer(rover, w), floor, builder);
    }
  }
  if (rover.workspace.queried.empty()) return;
  const size_t first = first_rows_.size();
  bodies_.AddLaws(rover, laws_, first_rows_, builder);
  terrain_sinkage_ = std::max(terrain_sinkage_, bodies_.AddFloors(rover, settings, builder));
  deepest_sinkage_ = std::max(deepest_sinkage_, terrain_sinkage_);
  for (const ContactLaw& law : std::span(laws_).subspan(first)) {
    deepest_sinkage_ = std::max(deepest_sinkage_, law.depth);
  }
}

void SoilConstraints::AddFloor(const Rover& rover, int wheel, const Ground& surface, double floor,
                               ConstraintBuilder& builder) {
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
  const double gap = floor - depth;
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
    ConstraintRow* own = &rows.rows[first_rows_[i]];
    const bool sheared =
        laws_[i].axes.of_body &&
        LimitShearLift(std::array{own[0].impulse, own[1].impulse, own[2].impulse},
                       std::array{own[0].next_velocity, own[1].next_velocity, own[2].next_velocity},
                       substep_.gravity, laws_[i]);
    if (!rodasolo::LimitLift(own->impulse, own->next_velocity, substep_.max_slope, laws_[i]) &&
        !sheared) {
      continue;
    }
    CopyLaws(laws_[i], own);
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
  for (const ContactResult* contact : rover.workspace.soil_contacts) {
    WheelData& wheel = wheels[contact->wheel_id - rover.workspace.wheels.front().id];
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
  bodies_.Record(rows, std::span(laws_).subspan(end), std::span(first_rows_).subspan(end), rover);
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
  for (size_t b = 0; b < rover.state.bodies.size(); ++b) {
    const Vec3 sum = std::exchange(rover.state.bodies[b].soil.window_residual, Vec3::Zero());
    worst = std::max(
        worst, ResidualShare(EquivalentWheel(rover.workspace.bodies[b], 1), sum, dt, gravity));
  }
  rover.state.coupling.monitor.EndWindow(worst);
}

}  // namespace rodasolo
