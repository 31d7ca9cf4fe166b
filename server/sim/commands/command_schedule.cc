#include "sim/commands/command_schedule.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "sim/names.h"

namespace rodasolo {

absl::StatusOr<CommandSchedule> CommandSchedule::Build(const v1::Scenario& scenario,
                                                       std::span<const Rover> rovers,
                                                       std::vector<std::string>& warnings) {
  CommandSchedule schedule;
  std::optional<std::string> warning;
  for (int r = 0; r < scenario.rovers_size(); ++r) {
    const auto& commands = scenario.rovers(r).commands();
    auto& timeline = schedule.rovers_.emplace_back().timeline;
    for (int i = 0; i < commands.size(); ++i) {
      const std::string item = ItemPath(IndexPath("rovers", r), "commands", i);
      const double time = commands[i].time();
      if (i > 0 && time <= commands[i - 1].time()) {
        return InvalidField(item + ".time", " is ", time, "; it must be after the one before, ",
                            commands[i - 1].time(), " (seconds), since each replaces the last");
      }
      RODASOLO_ASSIGN_OR_RETURN(CheckedCommand built,
                                CheckedCommand::Build(commands[i], rovers[r], item));
      if (!warning) warning = built.TopSpeedWarning(*rovers[r].model, item);
      timeline.emplace_back(std::ceil(time * scenario.rate() - 1e-6), std::move(built));
    }
  }
  if (warning) warnings.push_back(*std::move(warning));
  return schedule;
}

void CommandSchedule::Rewind() {
  for (PerRover& rover : rovers_) rover = {std::move(rover.timeline)};
}

void CommandSchedule::ApplyTimelines(uint64_t step, std::span<Rover> rovers) {
  for (size_t i = 0; i < rovers_.size(); ++i) {
    auto& [timeline, next, follows_client, standing] = rovers_[i];
    for (; next < timeline.size() && timeline[next].first <= static_cast<double>(step); ++next) {
      timeline[next].second.Apply(rovers[i]);
      follows_client = false;
      standing.reset();
    }
  }
}

absl::Status CommandSchedule::ApplyClientCommands(const RoverCommands& commands, CommandKind kind,
                                                  std::span<Rover> rovers) {
  std::vector<std::tuple<Rover*, CheckedCommand, const v1::Command*>> checked;
  for (int i = 0; i < commands.size(); ++i) {
    const v1::RoverCommand& command = commands[i];
    const std::string path = IndexPath("commands", i);
    if (command.command().has_time()) {
      return InvalidField(path + ".command.time",
                          " is for scenarios; a client's command starts at once");
    }
    std::span<Rover> targets = rovers;
    if (!command.rover().empty()) {
      RODASOLO_ASSIGN_OR_RETURN(const int index,
                                FindRover(rovers, command.rover(), path + ".rover"));
      targets = rovers.subspan(index, 1);
    }
    if (checked.size() > 2 * rovers.size() + 1000) {
      return InvalidField(path, " is one too many; each replaces the last, so give a rover one");
    }
    for (Rover& rover : targets) {
      RODASOLO_ASSIGN_OR_RETURN(CheckedCommand built,
                                CheckedCommand::Build(command.command(), rover, path + ".command"));
      checked.emplace_back(&rover, std::move(built), &command.command());
    }
  }
  for (const auto& [rover, built, command] : checked) {
    built.Apply(*rover);
    PerRover& own = rovers_[rover - rovers.data()];
    own.follows_client = true;
    if (kind == CommandKind::kStanding) own.standing = *command;
  }
  return absl::OkStatus();
}

absl::StatusOr<RoverCommands> CommandSchedule::HandBack(const v1::Scenario& scenario,
                                                        std::span<Rover> rovers) {
  RoverCommands commands;
  for (int i = 0; i < scenario.rovers_size(); ++i) {
    const PerRover& own = rovers_[i];
    if (!own.follows_client) continue;
    v1::RoverCommand& command = *commands.Add();
    command.set_rover(rovers[i].name);
    if (own.standing) {
      *command.mutable_command() = *own.standing;
    } else if (own.next > 0) {
      *command.mutable_command() = scenario.rovers(i).commands(static_cast<int>(own.next) - 1);
      command.mutable_command()->clear_time();
    }
  }
  RODASOLO_RETURN_IF_ERROR(ApplyClientCommands(commands, CommandKind::kTemporary, rovers));
  for (PerRover& own : rovers_) own.follows_client = own.standing.has_value();
  return commands;
}

void CommandSchedule::Save(v1::SavedState* out) const {
  for (int i = 0; i < out->rovers_size(); ++i) {
    out->mutable_rovers(i)->set_follows_client(rovers_[i].follows_client);
    if (const auto& standing = rovers_[i].standing)
      *out->mutable_rovers(i)->mutable_client_command() = *standing;
  }
}

void CommandSchedule::Load(const v1::SavedState& in) {
  const auto is_past = [step = static_cast<double>(in.step())](auto& entry) {
    return entry.first <= step;
  };
  Rewind();
  for (int i = 0; i < in.rovers_size(); ++i) {
    PerRover& own = rovers_[i];
    own.next = std::ranges::count_if(own.timeline, is_past);
    own.follows_client = in.rovers(i).follows_client();
    if (in.rovers(i).has_client_command()) own.standing = in.rovers(i).client_command();
  }
}

}  // namespace rodasolo
