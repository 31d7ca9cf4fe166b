#include "sim/commands/rover_change.h"

#include <map>

#include "base/error.h"
#include "io/wire/geometry.h"
#include "io/wire/rules.h"
#include "sim/names.h"

namespace rodasolo {
namespace {

absl::Status SetJointPosition(const RoverModel& model, std::optional<int> joint, double position,
                              const std::string& path, RoverState& state) {
  constexpr double kSlop = 1e-4;  // So that a state that was read at a limit can be set again.
  const double lower = joint ? model.joints[*joint].lower : 0;
  const double upper = joint ? model.joints[*joint].upper : 0;
  if (position < lower - kSlop || position > upper + kSlop) {
    return InvalidField(path, " is ", position, "; it must be between the stops, ", lower, " and ",
                        upper);
  }
  if (joint) state.body.positions[*joint] = position;
  return absl::OkStatus();
}

absl::Status ChangeWheel(const v1::WheelChange& change, const RoverModel& model,
                         const std::string& path, RoverState& state) {
  RODASOLO_ASSIGN_OR_RETURN(const int index, FindWheel(model, change.name(), path + ".name"));
  const WheelModel& wheel = model.wheels[index];
  if (change.has_spin()) state.body.rates[wheel.spin] = change.spin();
  if (change.has_compression()) {
    RODASOLO_RETURN_IF_ERROR(
        SetJointPosition(model, wheel.strut, change.compression(), path + ".compression", state));
  }
  if (!change.has_steer_angle()) return absl::OkStatus();
  return SetJointPosition(model, wheel.steer, change.steer_angle(), path + ".steer_angle", state);
}

absl::Status ApplyChange(const v1::RoverChange& change, const RoverModel& model,
                         const std::string& path, RoverState& state) {
  RODASOLO_RETURN_IF_ERROR(CheckSettings(change, path));
  Merge(change.chassis(), state.body.base);
  state.body.frozen = false;
  for (int i = 0; i < change.wheels_size(); ++i) {
    RODASOLO_RETURN_IF_ERROR(
        ChangeWheel(change.wheels(i), model, ItemPath(path, "wheels", i), state));
  }
  for (int i = 0; i < change.joints_size(); ++i) {
    const v1::JointState& joint = change.joints(i);
    const std::string item = ItemPath(path, "joints", i);
    RODASOLO_ASSIGN_OR_RETURN(const int index, FindLink(model, joint.name(), item + ".name"));
    if (joint.has_velocity()) state.body.rates[index] = joint.velocity();
    if (joint.has_position()) {
      RODASOLO_RETURN_IF_ERROR(
          SetJointPosition(model, index, joint.position(), item + ".position", state));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status ApplyChanges(const google::protobuf::RepeatedPtrField<v1::RoverChange>& changes,
                          std::span<Rover> rovers) {
  std::map<int, RoverState> changed;
  for (int i = 0; i < changes.size(); ++i) {
    const std::string path = IndexPath("rovers", i);
    int index = 0;
    if (!changes[i].rover().empty() || rovers.size() > 1) {
      RODASOLO_ASSIGN_OR_RETURN(index, FindRover(rovers, changes[i].rover(), path + ".rover"));
    }
    RoverState& state = changed.try_emplace(index, rovers[index].state).first->second;
    RODASOLO_RETURN_IF_ERROR(ApplyChange(changes[i], *rovers[index].model, path, state));
  }
  for (auto& [index, state] : changed) {
    rovers[index].state = std::move(state);
    rovers[index].ClearContactHistory();
  }
  return absl::OkStatus();
}

}  // namespace rodasolo
