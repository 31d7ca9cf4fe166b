// The commands of the scenario and of clients. Each sets targets that hold until the next.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "rodasolo/v1/scenario.pb.h"
#include "rodasolo/v1/snapshot.pb.h"
#include "sim/commands/checked_command.h"
#include "sim/commands/command_kind.h"

namespace rodasolo {

// A command sets the targets in a rover's state, which hold until the next command.
class CommandSchedule {
 public:
  // Warns of the first command that exceeds a motor's top speed.
  static absl::StatusOr<CommandSchedule> Build(const v1::Scenario& scenario,
                                               std::span<const Rover> rovers,
                                               std::vector<std::string>& warnings);

  void Rewind();

  // Applies the scenario's commands that are due. A client's come later, and so override them.
  void ApplyTimelines(uint64_t step, std::span<Rover> rovers);

  // Applies all of a client's commands, or none.
  absl::Status ApplyClientCommands(const RoverCommands& commands, CommandKind kind,
                                   std::span<Rover> rovers);

  // Returns each rover that follows a client to its latest standing command, and lists those.
  absl::StatusOr<RoverCommands> HandBack(const v1::Scenario& scenario, std::span<Rover> rovers);

  bool FollowsClient(int rover) const { return rovers_[rover].follows_client; }

  // The message has an entry for each rover.
  void Save(v1::SavedState* out) const;
  void Load(const v1::SavedState& in);

 private:
  struct PerRover {
    std::vector<std::pair<double, CheckedCommand>> timeline;  // Each with its first step.
    size_t next = 0;
    bool follows_client = false;
    // The latest client command that was not temporary, since the timeline's last.
    std::optional<v1::Command> standing;
  };

  std::vector<PerRover> rovers_;
};

}  // namespace rodasolo
