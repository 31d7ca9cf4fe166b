// Writes each change to a simulation as an entry of a recording.
#pragma once

#include <map>
#include <string>

#include "boundary/soil.h"
#include "rodasolo/v1/recording.pb.h"
#include "sim/simulation.h"

namespace rodasolo {

// While a recording runs, it is a proxy for the soil, so that it sees each answer.
class Recorder final : private Soil {
 public:
  explicit Recorder(const Simulation& simulation) : simulation_(simulation) {}

  // Returns the proxy that the world should query in place of `soil`.
  Soil& WrapSoil(Soil& soil);

  void Start(const std::string& name, RecordingSink sink);
  bool Stop(const std::string& name);
  void StopAll();
  bool idle() const { return sinks_.empty(); }

  // Fill the entry in, then commit it. Commit returns whether any sink wants more.
  v1::RecordingEntry& entry() { return entry_; }
  bool Commit();

  // Makes the entry a step, with the answers received since the previous one.
  void EndStep(const absl::Status& status, v1::RecordingEntry& entry);

 private:
  std::string Name() const override { return soil_->Name(); }
  absl::Status QueryWheelContact(const ContactQuery& query,
                                 std::vector<ContactResult>& contacts) override;

  // Adds the simulation's current state to the entry, encodes it, and clears it.
  std::string_view TakeFrame();

  const Simulation& simulation_;
  Soil* soil_ = nullptr;
  std::map<std::string, RecordingSink> sinks_;
  v1::RecordedStep step_;
  v1::RecordingEntry entry_;
  std::string frame_;
};

}  // namespace rodasolo
