#include "sim/commands/command_arrays.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <string>
#include <utility>

#include "absl/strings/str_join.h"
#include "base/error.h"
#include "sim/names.h"
#include "vehicle/rover_model.h"

namespace rodasolo {

absl::StatusOr<CommandArrays> CommandArrays::Open(
    const google::protobuf::RepeatedPtrField<v1::NamedArray>& arrays, size_t simulations) {
  CommandArrays commands;
  for (const v1::NamedArray& array : arrays) {
    RODASOLO_ASSIGN_OR_RETURN(const Column column, OpenColumn(array, simulations));
    if (std::ranges::count(commands.columns_, column.field, &Column::field) > 0) {
      return InvalidField("commands", " has \"", array.name(), "\" twice; give it once");
    }
    commands.columns_.push_back(column);
  }
  return commands;
}

absl::StatusOr<CommandArrays::Column> CommandArrays::OpenColumn(const v1::NamedArray& array,
                                                                size_t simulations) {
  using google::protobuf::FieldDescriptor;
  struct Name {
    std::string name;
    Target target;
    const FieldDescriptor* field;
  };
  // Found by reflection, so that a new numeric field of a command is also a new array.
  static const std::vector<Name> names = [] {
    std::vector<Name> all;
    const auto add = [&](const char* prefix, Target target, const auto* message) {
      for (int i = 0; i < message->field_count(); ++i) {
        const FieldDescriptor* field = message->field(i);
        if (field->type() != FieldDescriptor::TYPE_DOUBLE || field->name() == "time") continue;
        all.push_back({prefix + std::string(field->name()), target, field});
      }
    };
    add("", Target::kRover, v1::Command::descriptor());
    add("wheels.", Target::kWheels, v1::WheelCommand::descriptor());
    add("joints.", Target::kLinks, v1::JointCommand::descriptor());
    return all;
  }();
  const auto named = std::ranges::find(names, array.name(), &Name::name);
  if (named == names.end()) {
    return InvalidField("commands", " has \"", array.name(), "\"; each must be one of ",
                        JoinNames(names));
  }

  const auto& shape = array.shape();
  const auto bad_shape = [&](const auto&... rest) {
    return InvalidField("commands", " \"", array.name(), "\" has the shape [",
                        absl::StrJoin(shape, ", "), "]", rest...);
  };
  const bool per_rover = named->target == Target::kRover;
  if (shape.size() != (per_rover ? 2 : 3) || shape[0] != simulations) {
    return bad_shape("; it must be [", simulations, " simulations, rovers",
                     per_rover                          ? "]"
                     : named->target == Target::kWheels ? ", wheels]"
                                                        : ", links]");
  }
  double bytes = sizeof(double);  // A double cannot overflow, and is exact at any real size.
  for (const uint32_t length : shape) bytes *= length;
  if (bytes != static_cast<double>(array.doubles().size())) {
    return bad_shape(" and ", array.doubles().size(), " bytes; each number takes 8");
  }
  if (bytes == 0 && simulations > 0) return bad_shape(", which has no numbers; leave it out");
  return Column{&array, named->target, named->field, shape[1], per_rover ? 1 : shape[2]};
}

double CommandArrays::Column::At(size_t simulation, size_t rover, size_t part) const {
  if (rovers == 1) rover = 0;
  if (parts == 1) part = 0;
  double value = std::numeric_limits<double>::quiet_NaN();
  if (rover >= rovers || part >= parts) return value;
  const size_t index = (simulation * rovers + rover) * parts + part;
  std::memcpy(&value, array->doubles().data() + index * sizeof value, sizeof value);
  return value;
}

// An array may be padded with NaN, as the readings are. A number in the padding, or an array that
// is too short, means that the commands are for different rovers.
absl::Status CommandArrays::CheckFits(const Column& column, size_t index, const Scene& scene) {
  const auto& rovers = scene.rovers();
  const auto mismatch = [&](size_t given, const char* kind, size_t actual) {
    return InvalidField("commands", " \"", column.array->name(), "\" is for ", given, " ", kind,
                        ", and there are ", actual,
                        "; give a number for each, and NaN for any more");
  };
  if (column.rovers != 1 && column.rovers < rovers.size()) {
    return mismatch(column.rovers, "rovers", rovers.size());
  }
  for (size_t r = 0; r < std::max(column.rovers, rovers.size()); ++r) {
    const auto has_number_from = [&](size_t first) {
      for (size_t part = first; part < column.parts; ++part) {
        if (!std::isnan(column.At(index, r, part))) return true;
      }
      return false;
    };
    if (r >= rovers.size()) {
      if (has_number_from(0)) return mismatch(column.rovers, "rovers", rovers.size());
    } else if (column.target != Target::kRover) {
      const bool wheels = column.target == Target::kWheels;
      const size_t parts = wheels ? rovers[r]->wheels.size() : rovers[r]->link_count;
      if (column.parts == 1 && parts > 0) continue;
      if (has_number_from(column.parts < parts ? 0 : parts)) {
        return mismatch(column.parts, wheels ? "wheels" : "links", parts);
      }
    }
  }
  return absl::OkStatus();
}

template <typename Make>
void CommandArrays::Fill(Target target, const std::array<size_t, 3>& at, const Make& make) const {
  google::protobuf::Message* message = nullptr;
  for (const Column& column : columns_) {
    if (column.target != target) continue;
    const double value = column.At(at[0], at[1], at[2]);
    if (std::isnan(value)) continue;
    if (message == nullptr) message = make();
    message->GetReflection()->SetDouble(message, column.field, value);
  }
}

absl::StatusOr<RoverCommands> CommandArrays::For(size_t index, const Scene& scene) const {
  for (const Column& column : columns_) RODASOLO_RETURN_IF_ERROR(CheckFits(column, index, scene));
  RoverCommands commands;
  for (size_t r = 0; r < scene.rovers().size(); ++r) {
    const RoverModel& model = *scene.rovers()[r];
    v1::RoverCommand* added = nullptr;
    const auto command = [&] {
      if (added == nullptr) (added = commands.Add())->set_rover(scene.names()[r]);
      return added->mutable_command();
    };
    const auto named = [](auto* part, const std::string& name) {
      part->set_name(name);
      return part;
    };
    Fill(Target::kRover, {index, r, 0}, command);
    for (size_t w = 0; w < model.wheels.size(); ++w) {
      Fill(Target::kWheels, {index, r, w},
           [&] { return named(command()->add_wheels(), model.wheels[w].name); });
    }
    for (size_t j = 0; std::cmp_less(j, model.link_count); ++j) {
      Fill(Target::kLinks, {index, r, j},
           [&] { return named(command()->add_joints(), model.joints[j].name); });
    }
  }
  return commands;
}

}  // namespace rodasolo
