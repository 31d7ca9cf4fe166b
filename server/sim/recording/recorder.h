// Writes each change to a simulation as an entry of a recording.
#pragma once

#include <map>
#include <string>

#include "absl/functional/function_ref.h"
#include "rodasolo/v1/recording.pb.h"
#include "sim/simulation.h"

namespace rodasolo {

// It is a proxy for the soil, so that it sees each answer. With no sinks, it records nothing.
class Recorder final : public Soil {
 public:
  Recorder(const Simulation& simulation, const SoilSlot& soil)
      : simulation_(simulation), soil_(soil) {}

  void Start(const std::string& name, RecordingSink sink);
  bool Stop(const std::string& name);
  void StopAll();

  // `fill` writes what has just been done into the entry.
  void Record(absl::FunctionRef<void(v1::RecordingEntry&)> fill);
  void RecordCommands(const RoverCommands& commands);
  // The entry includes the answers since the previous step.
  void RecordStep(const absl::Status& status);

  std::string Name() const override { return soil_.get()->Name(); }
  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override;

 private:
  // Encodes the entry with the simulation's current state, and clears it.
  std::string_view TakeFrame();

  const Simulation& simulation_;
  const SoilSlot& soil_;
  std::map<std::string, RecordingSink> sinks_;
  v1::RecordedStep step_;
  v1::RecordingEntry entry_;
  std::string frame_;
};

}  // namespace rodasolo
